package streamer

import (
	"slices"
	"time"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// claim is a reason for a landblock to be resident.
type claim uint8

const (
	nearRing claim = iota
	farRing
	// reaching is content that reaches into a near ring.
	reaching
	// keepNear and keepFar do not load a landblock, but stop it being unloaded.
	keepNear
	keepFar
	// essential stops it being evicted.
	essential
	claims
)

// The wait before a failed load is tried again doubles from the first of these to the second.
const firstRetry, lastRetry = 250 * time.Millisecond, 30 * time.Second

// content is a prepared landblock, and what came with it.
type content struct {
	record  *landblock.Record
	asked   landblock.Detail
	shapes  []*shape.Shape
	bytes   int64 // without the shapes
	payload any
}

// entry is the streamer's state for one landblock that is claimed, resident or busy.
type entry struct {
	id landblock.Square
	standing
	// rankedBy is the window that rank is measured from.
	rankedBy *window
	resident content
	// invited are the visitors whose homes this entry claims.
	invited []landblock.Visit
	job     *job

	// wanted and loaded are what it adds to the counters.
	wanted, loaded bool
	listed         bool // in the schedule
	hung           int  // loads that timed out and have not returned

	// last and err, which is why a load has failed since, are only for Status.
	last CommitCost
	err  error
}

// standing is the plain numbers of an entry, which a snapshot copies.
type standing struct {
	claims [claims]int32 `wire:"claims"`
	// rank is about twice a distance in landblocks. The least loads first.
	rank   uint8 `wire:"rank"`
	urgent bool  `wire:"urgent"` // part of a teleport's destination

	put      bool `wire:"put"`   // by the game, so the source is not asked and it is never unloaded
	stale    bool `wire:"stale"` // the source should be asked again
	retiring bool `wire:"retiring"`
	// due is the frame in which lockstep commits its load, at dueDetail; or 0.
	due       uint64           `wire:"due"`
	dueDetail landblock.Detail `wire:"dueDetail"`

	failures int           `wire:"failures"`
	retryAt  time.Duration `wire:"retryAt"` // 0 unless it waits in retries
	// starvedRank is its rank when there was no room for starvedBytes; those are 0 unless it waits in starved.
	starvedRank  uint8 `wire:"starvedRank"`
	starvedBytes int64 `wire:"starvedBytes"`
}

func (s *Streamer) entry(id landblock.Square) *entry {
	e := s.entries[id]
	if e == nil {
		e = &entry{id: id, standing: standing{rank: lastRank}}
		s.entries[id] = e
	}
	return e
}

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
	c := &e.claims
	want = level(e.put || c[nearRing]+c[reaching] > 0, c[farRing] > 0)
	return want, max(want, level(c[keepNear] > 0, c[keepFar] > 0))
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

// review brings everything about an entry into line with its claims. It may forget the entry.
func (s *Streamer) review(e *entry) {
	s.changed()
	s.count(e)
	s.invite(e)
	next := e.next()
	if s.config.Lockstep > 0 && s.loader != nil && (next != e.dueDetail || e.due == 0) {
		if e.due, e.dueDetail = 0, next; next != landblock.Absent {
			s.setDue(e, s.stats.Frames+uint64(s.config.Lockstep))
		}
	}
	if e.job != nil && e.job.detail != next {
		s.cancelJob(e)
	}
	if next == landblock.Absent {
		s.stopWaiting(e)
	} else if e.job == nil && e.retryAt == 0 && e.starvedBytes == 0 && s.loader != nil {
		s.request(e, next)
	}
	switch _, keep := e.detail(); {
	case keep > landblock.Absent || e.retiring:
	case e.resident.record != nil:
		e.retiring = true
		s.retirements.push(e)
	case e.claims == [claims]int32{} && e.hung == 0 && s.entries[e.id] == e:
		delete(s.entries, e.id)
	}
}

// changed says that some entry has, so a snapshot must copy them again. No version is used twice.
func (s *Streamer) changed() {
	s.versions++
	s.version = s.versions
}

func (s *Streamer) count(e *entry) {
	set := func(flag *bool, counter *int, value bool) {
		if value && !*flag {
			*counter++
		} else if *flag && !value {
			*counter--
		}
		*flag = value
	}
	set(&e.wanted, &s.stats.Wanted, e.put || e.claims[nearRing]+e.claims[farRing] > 0)
	set(&e.loaded, &s.stats.Loaded, e.wanted && e.resident.record != nil)
}

// invite claims the homes of what reaches into a landblock of a near ring, for as long as it is kept near.
func (s *Streamer) invite(e *entry) {
	var visitors []landblock.Visit
	if e.resident.record != nil && (e.claims[nearRing] > 0 || e.invited != nil && e.claims[keepNear] > 0) {
		visitors = e.resident.record.Visits()
	}
	if len(visitors) == len(e.invited) && (len(visitors) == 0 || &visitors[0] == &e.invited[0]) {
		return
	}
	old := e.invited
	e.invited = visitors
	for _, v := range visitors {
		home := s.entry(v.Home)
		home.claims[reaching]++
		home.rank, home.urgent = min(home.rank, e.rank), home.urgent || e.urgent
		s.review(home)
		s.requeue(home)
	}
	for _, v := range old {
		home := s.entries[v.Home]
		home.claims[reaching]--
		s.review(home)
	}
}

func (s *Streamer) stopWaiting(e *entry) {
	isIt := func(other *entry) bool { return other == e }
	if e.retryAt != 0 {
		e.retryAt, s.retries = 0, slices.DeleteFunc(s.retries, isIt)
	}
	if e.starvedBytes != 0 {
		e.starvedBytes, s.starved = 0, slices.DeleteFunc(s.starved, isIt)
	}
}

// fail reports a load, and sets when to try again.
func (s *Streamer) fail(e *entry, err error) {
	have := e.resident.record.Detail()
	s.gathering = append(s.gathering, Event{Kind: Failed, ID: s.space.OutID(e.id), Detail: have, Was: have, Err: err})
	s.stats.Failures++
	e.retryAt = s.now + min(lastRetry, firstRetry<<min(e.failures, 10))
	e.failures, e.err = e.failures+1, err
	s.retries = append(s.retries, e)
}

// maxHung is how many goroutines one landblock's loads may leave stuck before it is not asked for again.
const maxHung = 3

func (s *Streamer) retryFailures() {
	s.retries = slices.DeleteFunc(s.retries, func(e *entry) bool {
		if e.retryAt > s.now || e.hung >= maxHung {
			return false
		}
		e.retryAt = 0
		s.request(e, e.next())
		return true
	})
}
