package streamer

import (
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer/internal/interest"
	"github.com/terrane/terrane/streamer/internal/queue"
)

// content is a prepared landblock, and what came with it.
type content struct {
	record  *landblock.Record
	asked   landblock.Detail // the detail that the source was asked for
	shapes  []*shape.Shape   // of the record without edits, which keep their own
	bytes   int64            // without the shapes
	payload any
	// reaches is what other landblocks must list as visitors.
	reaches []collision.Reach
	// orphans is as in an OrphanError.
	orphans []landblock.Key
}

// entry is the streamer's state for one landblock that is claimed, resident or busy.
type entry struct {
	id landblock.Square
	entryState
	resident content
	// visitors is the content of other landblocks that reaches into this one. The entry claims their homes.
	visitors []landblock.Visit
	job      *job

	// wanted and loaded say whether it is counted in Stats.Wanted and Stats.Loaded.
	wanted, loaded bool
	notedNear      bool // what table.nearChanges was last told
	listed         bool // in table.scheduled
	hung           int  // loads that timed out and have not returned
	fold           foldTimes
	// These are its places in the table's heaps.
	asVictim, asStarved, asRetry queue.Place[*entry]

	// last and err, which is why a load has failed since, are only for Status.
	last CommitCost
	err  error
}

// entryState is the part of an entry that a snapshot copies.
type entryState struct {
	interest.Demand `wire:"inline"`

	put      bool `wire:"put"`   // by the game, so the source is not asked and it is never unloaded
	stale    bool `wire:"stale"` // the source should be asked again
	retiring bool `wire:"retiring"`
	near     bool `wire:"near"` // as in a NearEvent
	// due is the frame in which lockstep commits its load, at dueDetail; or 0.
	due       uint64           `wire:"due"`
	dueDetail landblock.Detail `wire:"dueDetail"`

	failures int           `wire:"failures"`
	retryAt  time.Duration `wire:"retryAt"` // 0 unless it waits in retries
	// starvedBytes is what did not fit under MaxBytes, or 0, and starvedRank was the entry's rank at the time.
	starvedRank  uint8 `wire:"starvedRank"`
	starvedBytes int64 `wire:"starvedBytes"`
}

var unclaimed = entryState{Demand: interest.Demand{Rank: interest.LastRank}}

// detail returns what should be loaded, and what may stay.
func (e *entry) detail() (want, keep landblock.Detail) {
	level := func(near, far bool) landblock.Detail {
		if near {
			return landblock.Near
		}
		if far {
			return landblock.Far
		}
		return landblock.Absent
	}
	c := &e.Claims
	want = level(e.put || c[interest.NearRing]+c[interest.Reaching] > 0, c[interest.FarRing] > 0)
	return want, max(want, level(c[interest.KeepNear] > 0, c[interest.KeepFar] > 0))
}

// next returns the detail to ask the source for, if any.
func (e *entry) next() landblock.Detail {
	want, keep := e.detail()
	have := e.resident.record.Detail()
	switch {
	case e.put:
		return landblock.Absent
	case have < want || e.stale && have > landblock.Absent:
		return max(want, min(keep, e.resident.asked))
	case e.resident.asked > keep:
		return keep
	}
	return landblock.Absent
}

// stopWaiting ends an entry's wait for a retry or for room. A review must follow.
func (e *entry) stopWaiting() { e.retryAt, e.starvedBytes = 0, 0 }
