package streamer

import (
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// Stage is a part of an Update.
type Stage uint8

// The stages.
const (
	NoStage Stage = iota
	// Planning is following the observers, and deciding what to load and unload.
	Planning
	Admitting
	Sealing
	Committing
)

// String returns "none", "plan", "admit", "seal" or "commit".
func (s Stage) String() string {
	return [...]string{"none", "plan", "admit", "seal", "commit"}[min(s, Committing)]
}

// FrameCost is the cost of one Update.
type FrameCost struct {
	// Time is what it spent, and Budget what it could.
	Time, Budget time.Duration
	// SlowestStage and SlowestTime describe its longest single operation, and SlowestLandblock is what that was
	// for, unless it was Planning.
	SlowestStage     Stage
	SlowestTime      time.Duration
	SlowestLandblock landblock.ID
}

// Stats is a streamer's counters.
type Stats struct {
	// Wanted is the number of landblocks that are in a ring, pinned or put. Loaded is those of them that are
	// resident. Resident adds those that reach into them, and those not yet unloaded.
	Wanted, Loaded, Resident int
	ResidentBytes            int64
	// ResidentNear is those of Resident that have all their content. The rest have only terrain.
	ResidentNear int
	// Failed landblocks wait to be tried again, and Starved ones for room under MaxBytes.
	Failed, Starved int

	// NearBacklog and FarBacklog are the loads that are not finished.
	NearBacklog, FarBacklog int
	// DeferredCompletions are finished loads that wait for budget. DeferredBytes is their size, and
	// OldestDeferred the longest that one has waited.
	DeferredCompletions int
	DeferredBytes       int64
	OldestDeferred      time.Duration
	// PendingPublications are those being sealed, and the retirements that wait for budget. Evictions and reloads under
	// MaxBytes that wait for it count as one.
	PendingPublications int
	// PendingObservers have moved, and wait for budget to plan what that needs. New pins count too, and the ground that
	// has been left counts as one.
	PendingObservers int
	// HeldObservers wait for their own landblock, and LongestHold is how long the first of them has.
	HeldObservers int
	LongestHold   time.Duration

	// Waiting is true if, in lockstep, the last tick could not run.
	Waiting bool

	// These count from the start.
	Frames, Commits, Failures uint64
	// Switches is the number of times that the source has been switched.
	Switches uint64
	// SealedLeaves were visited by publications, and AppliedLeaves installed or removed. Refloods is the owners
	// that they disturbed.
	SealedLeaves, AppliedLeaves, Refloods uint64
	// Overruns is the number of frames that went over their budget.
	Overruns uint64
	// LastFrame is the last Update, and SlowestFrame the one with the longest single operation.
	LastFrame, SlowestFrame FrameCost

	spent stageTimes
}

type stageTimes [Committing + 1]time.Duration

// Spent returns the time that a stage has taken since the start. That of edits counts as Committing.
func (s Stats) Spent(stage Stage) time.Duration {
	if stage > Committing {
		return 0
	}
	return s.spent[stage]
}

// Idle reports whether there is nothing to do until an observer moves or a failed load is due again.
func (s Stats) Idle() bool {
	return s.NearBacklog+s.FarBacklog+s.DeferredCompletions+s.PendingPublications+s.PendingObservers == 0
}

// Stats returns the counters.
func (s *Streamer) Stats() Stats {
	stats := s.stats
	stats.Resident, stats.Commits = s.root.Resident(), s.root.Commits()
	stats.Failed, stats.Starved, stats.ResidentBytes = s.retries.Len(), s.starved.Len(), s.memory.Bytes
	stats.spent = s.meter.totals
	for i := range s.lanes {
		l := &s.lanes[i]
		if l.current != nil {
			stats.PendingPublications++
		}
		for _, j := range l.finished.Items() {
			if j.entry.job == j {
				stats.OldestDeferred = max(stats.OldestDeferred, s.now-j.finishedAt)
				break
			}
		}
	}
	stats.PendingPublications += len(s.retirements.Items()) + len(s.history.redo)
	if s.roomMade && s.starved.Len() > 0 || s.overCap() {
		stats.PendingPublications++
	}
	stats.PendingObservers = s.watch.pinning + min(1, len(s.watch.left.Items()))
	for _, o := range s.watch.observers {
		if o.rings.Moved || len(o.rings.Window.Pending) > 0 {
			stats.PendingObservers++
		}
		if held, since := o.Held(); held {
			stats.HeldObservers, stats.LongestHold = stats.HeldObservers+1, max(stats.LongestHold, since)
		}
	}
	return stats
}

// EventKind says what happened to a landblock.
type EventKind uint8

// The kinds of event.
const (
	// Loaded is a commit that installed a landblock, changed its detail or replaced its content.
	Loaded EventKind = iota + 1
	// Unloaded is a commit that retired one.
	Unloaded
	// Failed is a load that did not succeed, or a Manifest that panicked in a query. Whatever was resident still is.
	Failed
)

// String returns "loaded", "unloaded" or "failed".
func (k EventKind) String() string {
	return [...]string{"none", "loaded", "unloaded", "failed", "none"}[min(k, Failed+1)]
}

// Event is something that happened to a landblock. What is resident there now is the root's Record, which any
// goroutine may read, as to build a render mesh from it.
type Event struct {
	Kind EventKind
	ID   landblock.ID
	// Detail is what is resident now, and Was what was before.
	Detail, Was landblock.Detail
	// Payload came from the source with the new content, and OldPayload with the content that has gone.
	Payload, OldPayload any
	// Work counts what the publication did, and Time is what it cost the frames.
	Work staging.Result
	Time time.Duration
	// Err is why a load failed. A landblock that was Loaded may have an [OrphanError].
	Err error
}

// Events returns what happened in the last Update, after what edits did before it. The next Update reuses the
// slice.
func (s *Streamer) Events() []Event { return s.events }
