package streamer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/collision"

	"github.com/terrane/terrane/landblock"
)

const (
	// A load that has run for stallAfter is taken to be waiting, and another worker starts, up to maxLoads.
	stallAfter = 20 * time.Millisecond
	maxLoads   = 64
	// Workers rest while this many frames' worth of finished loads wait to be published.
	framesAhead = 4
	closeGrace  = 2 * time.Second
)

// loader runs jobs on workers, in order of rank.
type loader struct {
	source    landblock.Source
	residency *collision.Residency // for its manifests alone
	overlays  *atomic.Pointer[Overlays]
	config    Config
	ctx       context.Context
	stop      context.CancelFunc
	// outstanding is the jobs that are running, or done and not collected. While it is 0 nobody need lock.
	outstanding atomic.Int32

	mu      sync.Mutex
	wake    sync.Cond
	queue   jobQueue
	running []*job
	done    []*job
	// deferred is the number of collected jobs that wait to be published, and ahead the most that there may be.
	deferred, ahead int
	workers         int
	paused          bool
	gone            chan struct{} // closed when the last worker ends
}

func newLoader(source landblock.Source, root *collision.Root, overlays *atomic.Pointer[Overlays], config Config) *loader {
	l := &loader{
		source: source, residency: &root.Searcher().Residency, overlays: overlays, config: config,
		ahead: framesAhead * config.Budget.Completions, gone: make(chan struct{}),
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.wake.L = &l.mu
	if !config.Synchronous {
		l.workers = config.Workers
		for range l.workers {
			go l.work()
		}
	}
	return l
}

// push queues a job, or moves one that is still queued to another place.
func (l *loader) push(j *job, rank uint8, urgent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !j.taken {
		l.queue.push(j, rank, urgent)
		if !l.paused {
			l.wake.Signal()
		}
	}
}

// pause keeps the workers from taking jobs while many are queued in no order, or lets them again.
func (l *loader) pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.paused = paused; !paused {
		l.wake.Broadcast()
	}
}

func (l *loader) cancel(j *job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if j.taken = true; j.cancel != nil {
		j.cancel()
	}
}

func (l *loader) work() {
	var j *job
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if j != nil {
			// The source called runtime.Goexit.
			j.err = fmt.Errorf("landblock %v: the source ended its goroutine", j.id)
			if l.finish(j); !j.stalled {
				go l.work()
				return
			}
		}
		if l.workers--; l.workers == 0 {
			close(l.gone)
		}
	}()
	for j = l.take(); j != nil; j = l.take() {
		j.run(l)
		l.mu.Lock()
		l.finish(j)
		replaced := j.stalled
		l.mu.Unlock()
		if j = nil; replaced {
			return
		}
	}
}

// take waits for a job, and returns nil when the loader closes.
func (l *loader) take() *job {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.ctx.Err() == nil {
		if !l.paused && len(l.done)+l.deferred < l.ahead {
			if j := l.queue.pop(); j != nil {
				j.ctx, j.cancel = context.WithCancel(l.ctx)
				j.started = time.Now()
				l.running = append(l.running, j)
				l.outstanding.Add(1)
				return j
			}
		}
		l.wake.Wait()
	}
	return nil
}

func (l *loader) finish(j *job) {
	j.cancel()
	l.running, l.done = slices.DeleteFunc(l.running, func(other *job) bool { return other == j }), append(l.done, j)
}

// collect appends the jobs that have finished to done, and those that have just run out of time to late. It
// replaces the workers of loads that stall, so that they hold up no other.
func (l *loader) collect(done, late []*job, deferred, completions int) (_, _ []*job) {
	l.mu.Lock()
	defer l.mu.Unlock()
	done = append(done, l.done...)
	l.outstanding.Add(-int32(len(l.done)))
	l.deferred, l.ahead = deferred+len(l.done), framesAhead*completions
	clear(l.done)
	l.done = l.done[:0]

	now, live := time.Now(), l.workers
	for _, j := range l.running {
		if !j.late && now.Sub(j.started) > l.config.LoadTimeout {
			j.late, late = true, append(late, j)
			j.cancel()
		}
		if j.late {
			live--
		}
	}
	for _, j := range l.running {
		if !j.stalled && (j.late || live < maxLoads && now.Sub(j.started) > stallAfter) {
			j.stalled = true
			l.workers++
			live++
			go l.work()
		}
	}
	l.wake.Broadcast()
	return done, late
}

// runNow runs a job on the caller's goroutine.
func (l *loader) runNow(j *job) {
	j.ctx, j.cancel = context.WithTimeout(l.ctx, l.config.LoadTimeout)
	defer j.cancel()
	j.taken = true
	j.run(l)
}

func (l *loader) close() error {
	l.mu.Lock()
	l.stop()
	l.wake.Broadcast()
	l.mu.Unlock()
	if l.config.Synchronous {
		return nil
	}
	select {
	case <-l.gone:
		return nil
	case <-time.After(closeGrace):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	for _, j := range l.running {
		errs = append(errs, fmt.Errorf("the source is still loading landblock %v, and ignores its context", j.id))
	}
	return errors.Join(errs...)
}
