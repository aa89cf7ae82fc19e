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
	// frameShare is how long one Update goes on beginning answers.
	frameShare = time.Millisecond
	// An answer that overruns is made up for by frames that give none, so that they cost meanShare at most.
	meanShare, maxDebt = 2 * frameShare, 250 * time.Millisecond
	// stalledAfter is how long a request waits for a frame, and longestWait for the frames that it asked for.
	stalledAfter, longestWait = 5 * time.Second, time.Minute
)

var (
	errStalled   = refusal(http.StatusServiceUnavailable, "the game has run no frame for %v", stalledAfter)
	errTooLong   = refusal(http.StatusServiceUnavailable, "gave up after %v", longestWait)
	errNextWorld = refusal(http.StatusServiceUnavailable, "the game has gone on to another world")
)

// The states of a job. The request and the frame each take it from waiting, so that one which has been given up
// never runs, and one that is running is never given up.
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
	// later belongs to the frame. It has the jobs that it has taken and not finished, in turn.
	later []*job
	// debt is what they have cost beyond the mean share of the frames since.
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
	for len(q.jobs) > 0 && len(q.later) < maxClients {
		q.later = append(q.later, <-q.jobs)
	}
	if q.debt = max(0, q.debt-meanShare); q.debt > 0 || len(q.later) == 0 {
		return
	}
	ran, due, started := 0, len(q.later), time.Now()
	for ; ran == 0 || ran < due && time.Since(started) < frameShare; ran++ {
		q.run(q.later[ran], session)
	}
	q.later, q.debt = slices.Delete(q.later, 0, ran), min(maxDebt, time.Since(started))
}

func (q *queue) run(j *job, session *protocol.Session) {
	if !j.state.CompareAndSwap(waiting, running) {
		return
	}
	if err := j.run(session); errors.Is(err, protocol.ErrLater) && j.state.CompareAndSwap(running, waiting) {
		q.later = append(q.later, j)
	} else {
		j.done <- err
	}
}

// abandon fails the jobs that have been taken.
func (q *queue) abandon() {
	for _, j := range q.later {
		j.done <- errNextWorld
	}
	q.later = nil
}
