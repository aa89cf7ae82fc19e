// Package loader runs loads on worker goroutines, nearest first, and contains those that panic or hang.
package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/landblock"
)

const (
	// MaxLoads is the most loads that run at once.
	MaxLoads = 64
	// A load that has run for stallAfter is taken to be waiting, and another worker starts.
	stallAfter = 20 * time.Millisecond
	closeGrace = 2 * time.Second
)

// RetryDelay returns how long to wait after a failed load, given the failures in a row before it. It doubles each time.
func RetryDelay(failures int) time.Duration {
	return min(30*time.Second, 250*time.Millisecond<<min(failures, 10))
}

// Job is one load. Task is the caller's own state for it.
type Job[T any] struct {
	ID   landblock.ID
	Task T
	// Err is why the load failed, and Late says that it ran out of time. Read them once it has been collected.
	Err  error
	Late bool

	// These are under the loader's lock.
	moves          int // within the queue
	taken, stalled bool
	started        time.Time
	ctx            context.Context
	cancel         context.CancelFunc
}

// Loader runs jobs. One goroutine at a time may call it.
type Loader[T any] struct {
	// Turn counts the jobs that have left the queue. It may be saved and restored if there are no workers.
	Turn int

	load    func(context.Context, T) error
	timeout time.Duration
	ctx     context.Context
	stop    context.CancelFunc
	// outstanding is the jobs that are running, or done and not collected. While it is 0 nobody need lock.
	outstanding atomic.Int32

	mu      sync.Mutex
	wake    sync.Cond
	queue   jobQueue[T]
	running []*Job[T]
	done    []*Job[T]
	// room is how many more jobs may finish before the workers rest.
	room    int
	workers int
	paused  bool
	gone    chan struct{} // closed when the last worker ends
}

// New starts workers that call load for each job. With none, jobs run only in RunNext and Run. room is as in Collect.
func New[T any](load func(context.Context, T) error, workers, room int, timeout time.Duration) *Loader[T] {
	l := &Loader[T]{load: load, timeout: timeout, workers: workers, room: room, gone: make(chan struct{})}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.wake.L = &l.mu
	for range workers {
		go l.work()
	}
	if workers == 0 {
		close(l.gone)
	}
	return l
}

// Idle reports, without locking, that no job is running or waits to be collected.
func (l *Loader[T]) Idle() bool { return l.outstanding.Load() == 0 }

// Started reports whether a job has left the queue.
func (l *Loader[T]) Started(j *Job[T]) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return j.taken
}

// run turns a panic in the source into an error.
func (l *Loader[T]) run(j *Job[T]) {
	defer func() {
		if p := recover(); p != nil {
			j.Err = fmt.Errorf("landblock %v: the source panicked: %v", j.ID, p)
		}
	}()
	j.Err = l.load(j.ctx, j.Task)
}

// Push queues a job, or moves one that is still queued to another place.
func (l *Loader[T]) Push(j *Job[T], rank uint8, urgent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !j.taken {
		l.queue.push(j, rank, urgent)
		if !l.paused {
			l.wake.Signal()
		}
	}
}

// Pause stops the workers from taking jobs, or lets them again, so that a batch can be queued in any order.
func (l *Loader[T]) Pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.paused = paused; !paused {
		l.wake.Broadcast()
	}
}

// Cancel keeps a job from starting, or ends its context.
func (l *Loader[T]) Cancel(j *Job[T]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if j.taken = true; j.cancel != nil {
		j.cancel()
	}
}

func (l *Loader[T]) work() {
	var j *Job[T]
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if j != nil {
			// The source called runtime.Goexit.
			j.Err = fmt.Errorf("landblock %v: the source ended its goroutine", j.ID)
			l.finish(j)
			if !j.stalled {
				go l.work()
				return
			}
		}
		if l.workers--; l.workers == 0 {
			close(l.gone)
		}
	}()
	for j = l.take(); j != nil; j = l.take() {
		l.run(j)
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
func (l *Loader[T]) take() *Job[T] {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.ctx.Err() == nil {
		if !l.paused && len(l.done) < l.room {
			if j := l.queue.pop(&l.Turn); j != nil {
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

func (l *Loader[T]) finish(j *Job[T]) {
	j.cancel()
	l.running, l.done = slices.DeleteFunc(l.running, func(other *Job[T]) bool { return other == j }), append(l.done, j)
}

// Collect appends the jobs that have finished to done, and those that have just run out of time to late. It
// replaces the workers of loads that stall, so that they hold up no other. The workers rest once room more jobs
// have finished, counting those returned now.
func (l *Loader[T]) Collect(done, late []*Job[T], room int) (_, _ []*Job[T]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	done = append(done, l.done...)
	l.outstanding.Add(-int32(len(l.done)))
	l.room = room - len(l.done)
	clear(l.done)
	l.done = l.done[:0]

	now, live := time.Now(), l.workers
	for _, j := range l.running {
		if !j.Late && now.Sub(j.started) > l.timeout {
			j.Late, late = true, append(late, j)
			j.cancel()
		}
		if j.Late {
			live--
		}
	}
	for _, j := range l.running {
		if !j.stalled && (j.Late || live < MaxLoads && now.Sub(j.started) > stallAfter) {
			j.stalled = true
			l.workers++
			live++
			go l.work()
		}
	}
	l.wake.Broadcast()
	return done, late
}

// RunNext runs the first job of the queue on the caller's goroutine and returns it, or nil. There must be no workers.
func (l *Loader[T]) RunNext() *Job[T] {
	j := l.queue.pop(&l.Turn)
	if j != nil {
		l.Run(j)
	}
	return j
}

// Run runs a job on the caller's goroutine.
func (l *Loader[T]) Run(j *Job[T]) {
	j.ctx, j.cancel = context.WithTimeout(l.ctx, l.timeout)
	defer j.cancel()
	j.taken = true
	l.run(j)
}

// Close ends the loads and waits for them. Its error names those that do not return.
func (l *Loader[T]) Close() error {
	l.mu.Lock()
	l.stop()
	l.wake.Broadcast()
	l.mu.Unlock()
	select {
	case <-l.gone:
		return nil
	case <-time.After(closeGrace):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	for _, j := range l.running {
		errs = append(errs, fmt.Errorf("the source is still loading landblock %v, and ignores its context", j.ID))
	}
	return errors.Join(errs...)
}
