// Package loader runs loads off the frame, nearest first, and contains those that panic or hang.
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
	// maxAbandoned is how many loads may go on after they were cancelled, before no more are started.
	maxAbandoned = 3 * MaxLoads
	closeGrace   = 2 * time.Second
)

// RetryDelay returns how long to wait after a failed load, given the failures in a row before it. It doubles each time.
func RetryDelay(failures int) time.Duration {
	return min(30*time.Second, 250*time.Millisecond<<min(failures, 10))
}

// Task is the two halves of a load.
type Task interface {
	// Fetch asks the source. Many may wait in it at once.
	Fetch(ctx context.Context) error
	// Prepare computes. Only as many run at once as there are workers.
	Prepare() error
}

// Job is one load.
type Job[T any] struct {
	ID   landblock.ID
	Task T
	// Err is why the load failed, and Late says that it ran out of time. Read them once it has been collected.
	Err  error
	Late bool

	fetched atomic.Bool
	// These are under the loader's lock.
	links[T]
	taken bool
	// abandoned is true if it has ignored its context for so long that it no longer counts as running.
	abandoned          bool
	started, cancelled time.Time
	cancel             context.CancelFunc
}

// Loader runs jobs. One goroutine at a time may call it.
type Loader[T Task] struct {
	// Turn counts the jobs that have left the queue. It may be saved and restored if there are no workers.
	Turn int

	timeout time.Duration
	ctx     context.Context
	stop    context.CancelFunc
	// workers has a token for each job that is being prepared.
	workers chan struct{}
	// outstanding is the jobs that are running, or done and not collected. While it is 0 nobody need lock.
	outstanding atomic.Int32
	pushed      bool // since the last Start
	scheduler   scheduler

	mu      sync.Mutex
	queue   jobQueue[T]
	running []*Job[T]
	done    []*Job[T]
	// limit is how many jobs may run, apart from the abandoned, and room how many may be running or done.
	limit, abandoned, room int
	gone                   chan struct{} // closed when the loader is, and nothing runs
}

// New returns a loader. With no workers, jobs run only in RunNext and Run. room is as in Collect.
func New[T Task](workers, room int, timeout time.Duration) *Loader[T] {
	l := &Loader[T]{timeout: timeout, workers: make(chan struct{}, workers), limit: workers, room: room, gone: make(chan struct{})}
	l.ctx, l.stop = context.WithCancel(context.Background())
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

// Push queues a job, or moves one that is still queued to another place. Call Start after a batch of them.
func (l *Loader[T]) Push(j *Job[T], rank uint8, urgent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !j.taken {
		l.queue.push(j, rank, urgent)
		l.pushed = true
	}
}

// Start runs the first of the jobs that have been pushed. If there are none it does not lock.
func (l *Loader[T]) Start() {
	if l.pushed {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pushed = false
		l.dispatch()
	}
}

// Cancel takes a job out of the queue, or ends its context.
func (l *Loader[T]) Cancel(j *Job[T]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue.remove(j)
	j.taken = true
	j.abort()
}

func (j *Job[T]) abort() {
	if j.cancel != nil && j.cancelled.IsZero() {
		j.cancelled = time.Now()
		j.cancel()
	}
}

// dispatch gives a goroutine to each job that there is room for.
func (l *Loader[T]) dispatch() {
	for l.queue.count > 0 && l.ctx.Err() == nil {
		if live := len(l.running) - l.abandoned; live >= l.limit || live+len(l.done) >= l.room {
			return
		}
		j := l.queue.pop(&l.Turn)
		l.outstanding.Add(1)
		if l.abandoned >= maxAbandoned {
			j.Err = fmt.Errorf("landblock %v: not asked for, since %d earlier loads ignore their context and have not returned", j.ID, l.abandoned)
			l.done = append(l.done, j)
			continue
		}
		var ctx context.Context
		ctx, j.cancel = context.WithCancel(l.ctx)
		j.started, l.running = time.Now(), append(l.running, j)
		go func() {
			defer l.finish(j)
			l.run(ctx, j)
		}()
	}
}

// run does both halves of a load, and turns a panic or a call of runtime.Goexit into an error.
func (l *Loader[T]) run(ctx context.Context, j *Job[T]) {
	returned := false
	defer func() {
		if p := recover(); p != nil {
			j.Err = fmt.Errorf("landblock %v: the source panicked: %v", j.ID, p)
		} else if !returned {
			j.Err = fmt.Errorf("landblock %v: the source ended its goroutine", j.ID)
		}
	}()
	j.Err = j.Task.Fetch(ctx)
	j.fetched.Store(true)
	if j.Err == nil {
		j.Err = l.prepare(ctx, j)
	}
	returned = true
}

func (l *Loader[T]) prepare(ctx context.Context, j *Job[T]) error {
	if cap(l.workers) > 0 {
		select {
		case l.workers <- struct{}{}:
			defer func() { <-l.workers }()
		case <-ctx.Done():
			return fmt.Errorf("landblock %v: %w", j.ID, ctx.Err())
		}
	}
	return j.Task.Prepare()
}

func (l *Loader[T]) finish(j *Job[T]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	j.cancel()
	if j.abandoned {
		l.abandoned--
	}
	l.running, l.done = slices.DeleteFunc(l.running, func(other *Job[T]) bool { return other == j }), append(l.done, j)
	l.dispatch()
	if l.ctx.Err() != nil && len(l.running) == 0 {
		close(l.gone)
	}
}

// Collect appends the jobs that have finished to done, and those that have just run out of time to late. It then
// decides how many may run at once. No more start once room jobs are running or finished, counting those returned now.
func (l *Loader[T]) Collect(done, late []*Job[T], room int) (_, _ []*Job[T]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	done = append(done, l.done...)
	l.outstanding.Add(-int32(len(l.done)))
	l.room = room - len(l.done)
	clear(l.done)
	l.done = l.done[:0]

	now := time.Now()
	for _, j := range l.running {
		if !j.Late && now.Sub(j.started) > l.timeout {
			j.Late, late = true, append(late, j)
			j.abort()
		}
		if !j.abandoned && !j.cancelled.IsZero() && now.Sub(j.cancelled) > stuckAfter {
			j.abandoned = true
			l.abandoned++
		}
	}
	l.setLimit(now)
	l.dispatch()
	return done, late
}

func (l *Loader[T]) setLimit(now time.Time) {
	workers, live := cap(l.workers), len(l.running)-l.abandoned
	if l.queue.count == 0 {
		// Nothing can be learnt while nothing is queued, so the limit falls slowly to what is safe for any source.
		l.limit = max(workers, l.limit-1)
		return
	}
	if live < l.limit {
		return
	}
	var p pressure
	for _, j := range l.running {
		if j.abandoned || j.fetched.Load() {
			continue
		}
		p.fetching++
		if age := now.Sub(j.started); age > stuckAfter {
			p.slow, p.stuck = p.slow+1, p.stuck+1
		} else if age > slowAfter {
			p.slow++
		}
	}
	l.scheduler.read(&p)
	l.limit = p.limit(workers)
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
	ctx, cancel := context.WithTimeout(l.ctx, l.timeout)
	defer cancel()
	j.taken = true
	l.run(ctx, j)
}

// Close ends the loads and waits for them. Its error names those that do not return.
func (l *Loader[T]) Close() error {
	l.mu.Lock()
	l.stop()
	if len(l.running) == 0 {
		close(l.gone)
	}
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
