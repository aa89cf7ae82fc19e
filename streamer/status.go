package streamer

import (
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Progress says how far a landblock's load has got.
type Progress uint8

// The steps of a load.
const (
	// Settled has no load under way.
	Settled Progress = iota
	// Queued waits for a worker, which is then Preparing it.
	Queued
	Preparing
	// Deferred is prepared and waits for the frame's budget, and then Publishing is being sealed.
	Deferred
	Publishing
	// Retrying has failed, and waits to be tried again. Starved waits for room under MaxBytes.
	Retrying
	Starved
)

// CommitCost is what a landblock's publication did and cost.
type CommitCost struct {
	// Frame is that of Stats.Frames.
	Frame uint64
	Work  staging.Result
	// Time is what it cost the frames. Loading is from the request to the frame that found it prepared, and Deferred
	// from there to the commit. An edit has neither, nor has a commit in lockstep.
	Time, Loading, Deferred time.Duration
}

// Status is how one landblock stands.
type Status struct {
	// Wanted is what the rings and pins ask for, and Resident what is installed.
	Wanted, Resident landblock.Detail
	Progress         Progress
	// Waited is how long the load has been under way, and RetryIn how long until a failed one is tried again.
	Waited, RetryIn time.Duration
	// Failures counts the loads that have failed in a row, and Err is why the last did.
	Failures int
	Err      error
	// Put says that the game put it, so it stays.
	Put bool
	// Last is the commit of what is resident.
	Last CommitCost
}

// Status returns how a landblock stands, or false if it is neither wanted, kept nor resident.
func (s *Streamer) Status(id landblock.ID) (Status, bool) {
	e := s.entries[s.space.InID(id)]
	if e == nil {
		return Status{}, false
	}
	status := Status{Resident: e.resident.record.Detail(), Failures: e.failures, Err: e.err, Put: e.put, Last: e.last}
	status.Wanted, _ = e.detail()
	switch {
	case e.job != nil:
		status.Progress, status.Waited = s.progress(e.job), s.now-e.job.askedAt
	case e.retryAt != 0:
		status.Progress, status.RetryIn = Retrying, max(0, e.retryAt-s.now)
	case e.starvedBytes != 0:
		status.Progress = Starved
	}
	return status, true
}

func (t *table) progress(j *job) Progress {
	switch {
	case j.stage == deferred:
		return Deferred
	case j.stage == publishing:
		return Publishing
	case t.loader.Started(&j.Job):
		return Preparing
	}
	return Queued
}
