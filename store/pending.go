package store

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrPending is wrapped by the error of a call that would have held up a frame until the store answered. It has changed nothing,
// and what it needs is being read. Make it again in a later frame, as [Saver.Soon] does, or within [Saver.Await].
var ErrPending = errors.New("the store has yet to answer")

// ReadTimeout is how long a read behind the frame may take before it counts as failed.
const ReadTimeout = 30 * time.Second

const (
	// aheadReaders is how many reads for pending calls run at once, and maxAhead how many may be kept.
	aheadReaders, maxAhead = 4, 1 << 16
	// Their results are dropped once no read has run for aheadIdle, and at the latest after aheadLife.
	aheadIdle, aheadLife = time.Second, 30 * time.Second
)

// ahead reads for the calls that may not wait. It belongs to the goroutine that may change the world.
type ahead struct {
	reads map[any]*aheadRead
	// now counts the time of the frames. busy is when a read was last seen to run, and swept when old results were last dropped.
	now, busy, swept time.Duration
	// framed is true once there has been a frame, and patient if calls wait even then. awaited is the context of an Await.
	framed, patient bool
	awaited         context.Context //nolint:containedctx // it is that of the call in hand

	// retries are the calls of Soon. While they are being made, round is above 0 and is never the same twice.
	retries       []retry
	round, rounds uint64

	open    context.Context //nolint:containedctx // it ends the reads when the saver is closed
	cancel  context.CancelFunc
	turns   chan struct{}
	running sync.WaitGroup
}

type aheadRead struct {
	done  chan struct{}
	value any
	err   error
	began time.Duration
	// refusedIn is the last round in which a call found it under way. Later calls of that round do too, so that they keep their order.
	refusedIn uint64
}

func (r *aheadRead) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

type retry struct {
	call   func() error
	result chan<- error
}

type (
	// saverKey has the saver of a context that came from NoWait.
	saverKey struct{}
	// memoryKey marks a context with which a view gives ErrPending instead of waiting.
	memoryKey struct{}
)

var memoryOnly = context.WithValue(context.Background(), memoryKey{}, true)

func mayWait(ctx context.Context) bool { return ctx.Value(memoryKey{}) == nil }

// NoWait returns the context to give [Read] on the goroutine that may change the world.
func (s *Saver) NoWait() context.Context { return s.noWait }

// SetPatient makes every call wait for the store, so that no clock decides what it does. A terrane.World sets that if its streaming is
// synchronous or in lockstep.
func (s *Saver) SetPatient(patient bool) { s.ahead.patient = patient }

// Waits reports whether a call would now wait for the store: before the first frame, within Await, and if the saver is patient.
func (s *Saver) Waits() bool {
	return s.writer == nil || s.closed || s.ahead.patient || !s.ahead.framed || s.ahead.awaited != nil
}

// Await runs a function in which calls wait for the store, until the context ends, and never give [ErrPending]. It is for a tool, a
// test or a loading screen.
func (s *Saver) Await(ctx context.Context, calls func() error) error {
	defer func(was context.Context) { s.ahead.awaited = was }(s.ahead.awaited)
	s.ahead.awaited = ctx
	return calls()
}

// Soon runs a function at the end of the next frame, and of each later one for as long as it returns [ErrPending]. The channel gets
// what it then returns, and need not be read. Those that wait for the same record run in the order given. Close runs any that are left.
func (s *Saver) Soon(calls func() error) <-chan error {
	result := make(chan error, 1)
	if s.closed {
		result <- ErrClosed
	} else {
		s.ahead.retries = append(s.ahead.retries, retry{calls, result})
	}
	return result
}

// Read calls a function that reads from views. With a context from [Saver.NoWait] it does not wait for the store: it calls the
// function again on another goroutine, and returns [ErrPending] until that has ended. The key is comparable, and stands for all that
// decides the result. That is kept for at least a second of frames, or until [Saver.Forget].
func Read[T any](ctx context.Context, key any, read func(context.Context) (T, error)) (value T, err error) {
	s, _ := ctx.Value(saverKey{}).(*Saver)
	switch {
	case s == nil:
		return read(ctx)
	case s.ahead.awaited != nil:
		return read(s.ahead.awaited)
	case s.Waits():
		return read(context.Background())
	}
	a := &s.ahead
	r := a.reads[key]
	if r != nil && a.round != 0 && r.refusedIn == a.round {
		return value, ErrPending
	}
	if value, err = read(memoryOnly); !errors.Is(err, ErrPending) {
		return value, err
	}
	if r == nil {
		a.begin(key, func(ctx context.Context) (any, error) { return read(ctx) })
		return value, ErrPending
	}
	if !r.ended() {
		r.refusedIn = a.round
		return value, ErrPending
	}
	if r.err != nil {
		delete(a.reads, key) // the next call tries again
		return value, r.err
	}
	value, _ = r.value.(T)
	return value, nil
}

// Forget drops what [Read] has for a key, since the records have changed.
func (s *Saver) Forget(key any) {
	if len(s.ahead.reads) > 0 {
		delete(s.ahead.reads, key)
	}
}

func (a *ahead) begin(key any, read func(context.Context) (any, error)) {
	if a.reads == nil {
		a.reads, a.turns = map[any]*aheadRead{}, make(chan struct{}, aheadReaders)
		a.open, a.cancel = context.WithCancel(context.Background())
	}
	if len(a.reads) >= maxAhead {
		return
	}
	r := &aheadRead{done: make(chan struct{}), began: a.now, refusedIn: a.round}
	a.reads[key], a.busy = r, a.now
	a.running.Go(func() {
		defer close(r.done)
		a.turns <- struct{}{}
		defer func() { <-a.turns }()
		ctx, cancel := context.WithTimeout(a.open, ReadTimeout)
		defer cancel()
		r.value, r.err = read(ctx)
	})
}

// update ends a frame.
func (a *ahead) update(elapsed time.Duration) {
	a.framed, a.now = true, a.now+elapsed
	if len(a.retries) > 0 {
		a.retry()
	}
	if len(a.reads) == 0 || a.now-a.swept < aheadIdle/4 {
		return
	}
	a.swept = a.now
	for _, r := range a.reads {
		if !r.ended() {
			a.busy = a.now
		}
	}
	for key, r := range a.reads {
		if r.ended() && (a.now-a.busy > aheadIdle+aheadIdle/4 || a.now-r.began > aheadLife && len(a.retries) == 0) {
			delete(a.reads, key)
		}
	}
}

func (a *ahead) retry() {
	a.rounds++
	due := a.retries
	a.retries, a.round = nil, a.rounds
	defer func() { a.round = 0 }()
	due = slices.DeleteFunc(due, func(r retry) bool {
		err := r.call()
		if errors.Is(err, ErrPending) {
			return false
		}
		r.result <- err
		return true
	})
	a.retries = append(due, a.retries...)
}

// finish makes the calls that still wait, whatever that takes.
func (a *ahead) finish() {
	for a.patient = true; len(a.retries) > 0; {
		r := a.retries[0]
		a.retries = a.retries[1:]
		r.result <- r.call()
	}
	if a.cancel != nil {
		a.cancel()
	}
	a.running.Wait()
}
