package inspect

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane/inspect/protocol"
)

const (
	// frameShare is the time after which an Update starts no more jobs.
	frameShare = time.Millisecond
	// After a job that overruns, some frames run none, so that jobs cost at most meanShare a frame on average.
	meanShare, maxDebt = 2 * frameShare, 250 * time.Millisecond
	// stalledAfter is how long a request waits for a frame, and longestWait for the frames that it asked for.
	stalledAfter, longestWait = 5 * time.Second, time.Minute
)

var (
	errStalled   = refusal(http.StatusServiceUnavailable, "the game has run no frame for %v", stalledAfter)
	errTooLong   = refusal(http.StatusServiceUnavailable, "gave up after %v", longestWait)
	errNextWorld = refusal(http.StatusServiceUnavailable, "the game has gone on to another world")
)

// The states of a job. The frame and the request race to move it out of waiting, so a job that has been given up
// never runs, and the request waits for one that is running.
const (
	waiting = iota
	running
	givenUp
)

// job is the part of a request that needs the world.
type job struct {
	// run is called again in the next frame if it returns protocol.ErrLater.
	run   func(*protocol.Session) error
	state atomic.Int32
	done  chan error
}

// queue takes jobs from any goroutine to the one that updates the world.
type queue struct {
	jobs chan *job
	// pending has the jobs that have been received and not finished, oldest first. Only the frame uses it.
	pending []*job
	// debt is the time that jobs have taken beyond meanShare a frame. None runs until it is 0.
	debt time.Duration
	// frames counts the calls of serve, so that a request can tell a busy game from a stalled one.
	frames atomic.Uint64
}

func newQueue() *queue { return &queue{jobs: make(chan *job, maxClients)} }

// ask has the frame call run, and returns its error. When it has returned, run is not running and never will be.
func (q *queue) ask(ctx context.Context, run func(*protocol.Session) error) error {
	j := &job{run: run, done: make(chan error, 1)}
	select {
	case q.jobs <- j:
	default:
		return errStalled // it is full of jobs that have been given up
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestWait, errTooLong)
	defer cancel()
	pulse := time.NewTicker(stalledAfter)
	defer pulse.Stop()
	for frames := q.frames.Load(); ; {
		select {
		case err := <-j.done:
			return err
		case <-ctx.Done():
			return j.giveUp(context.Cause(ctx))
		case <-pulse.C:
			if frames == q.frames.Load() {
				return j.giveUp(errStalled)
			}
			frames = q.frames.Load()
		}
	}
}

func (j *job) giveUp(why error) error {
	if j.state.Swap(givenUp) == running {
		if err := <-j.done; !errors.Is(err, protocol.ErrLater) {
			return err
		}
	}
	return why
}

// serve runs jobs in turn while there is time, each at most once.
func (q *queue) serve(session *protocol.Session) {
	q.frames.Add(1)
	for len(q.jobs) > 0 && len(q.pending) < maxClients {
		q.pending = append(q.pending, <-q.jobs)
	}
	if q.debt = max(0, q.debt-meanShare); q.debt > 0 || len(q.pending) == 0 {
		return
	}
	ran, due, started := 0, len(q.pending), time.Now()
	for ; ran == 0 || ran < due && time.Since(started) < frameShare; ran++ {
		q.run(q.pending[ran], session)
	}
	q.pending, q.debt = slices.Delete(q.pending, 0, ran), min(maxDebt, time.Since(started))
}

func (q *queue) run(j *job, session *protocol.Session) {
	if !j.state.CompareAndSwap(waiting, running) {
		return
	}
	if err := j.run(session); errors.Is(err, protocol.ErrLater) && j.state.CompareAndSwap(running, waiting) {
		q.pending = append(q.pending, j)
	} else {
		j.done <- err
	}
}

// abandon fails the jobs that have been taken.
func (q *queue) abandon() {
	for _, j := range q.pending {
		j.done <- errNextWorld
	}
	q.pending = nil
}
