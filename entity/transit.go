package entity

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

// A group that is too large for one tick comes and goes over several, and nothing else does meanwhile.
//
// It arrives in tiers, from the ground up. To leave, it is first surveyed. Then it is taken out in parts, those are merged and
// encoded on a goroutine, and its records are put. Either way, what is not live is held here and not in the records: a look-up finds
// it here, and a save writes it from here.

// largeGroup is the most entities that one look at a group takes in.
const largeGroup = 48

type phase uint8

const (
	idle phase = iota
	arriving
	takingOut
	putting
)

// transit is the large group that is coming or going. What it points to never changes, so snapshots share that.
type transit struct {
	phase phase `wire:"phase"`
	// parts have yet to arrive, or have been taken out. A save writes them at home, which this server holds.
	parts []group      `wire:"-"`
	home  landblock.ID `wire:"home"`
	// gated is true if the records are all to have one home.
	gated bool `wire:"gated"`
	// records returns those of the merged parts, and their hash. By the tick due, the goroutine has had time for that.
	records func() ([]store.Record, uint64) `wire:"-"`
	due     uint64                          `wire:"due"`
	// put counts those that have been put. If saved, a save has them all.
	put   int  `wire:"put"`
	saved bool `wire:"saved"`
}

func (t *transit) busy() bool { return t.phase != idle }

// find returns the part that has an entity, or nil.
func (t *transit) find(id ID) *group {
	for k := range t.parts {
		if t.parts[k].member(id) != nil {
			return &t.parts[k]
		}
	}
	return nil
}

// share returns what a save must write of it, or nil.
func (t *transit) share() store.Share {
	if len(t.parts) == 0 || t.saved {
		return nil
	}
	now := *t
	if t.phase == putting {
		t.saved = true // and they may then be another server's
		return func() []store.Change {
			records, _ := now.records()
			return appendPuts(nil, records)
		}
	}
	return func() []store.Change {
		parts := slices.Clone(now.parts)
		for k := range parts {
			parts[k].home, parts[k].homes = now.home, slices.Repeat([]landblock.ID{now.home}, len(parts[k].homes))
		}
		return appendGroups(nil, parts)
	}
}

func (t *transit) merge() {
	parts, gated := t.parts, t.gated
	t.records = sync.OnceValues(func() ([]store.Record, uint64) { return new(codec).appendRecords(nil, merged(parts, gated)) })
}

// goOnInTransit does as much as there is time for.
func (s *System) goOnInTransit() error {
	switch s.transit.phase {
	case arriving:
		s.goOnArriving()
	case takingOut:
		s.goOnTakingOut()
	case putting:
		return s.goOnPutting()
	case idle:
	}
	return nil
}

// finishTransit does the rest now, whatever the budget.
func (s *System) finishTransit() (err error) {
	defer func(was meter) { s.meter = was }(s.meter)
	for s.meter.begin(unlimited); s.transit.busy() && err == nil; {
		err = s.goOnInTransit()
	}
	return err
}

// goOnTakingOut takes out all that moves, and then in each tick as much as there is time for of what is at rest.
func (s *System) goOnTakingOut() {
	t, v, w := &s.transit, &s.survey, &s.walk
	s.meter.spent += min(time.Duration(len(v.bodies))*laterCost, s.meter.limit/2)
	ids := v.moving
	if v.moving = nil; len(ids) > 0 {
		s.meter.spent += time.Duration(len(ids)) * dropBodyCost
	} else {
		rest := len(v.resting) - s.meter.takeSome(len(v.resting), dropBodyCost)
		ids, v.resting = v.resting[rest:], v.resting[:rest]
	}
	w.reset()
	for _, id := range ids {
		if slot, live := s.index.byID[id]; live && s.remains(&s.live[slot]) {
			w.add(slot)
		}
	}
	if s.advance(w, rigid.NotAtAll, math.MaxInt); len(w.slots) > 0 {
		s.takePart(w)
	}
	if len(v.resting) > 0 {
		return
	}
	if s.endSurvey(); len(t.parts) == 0 {
		*t = transit{}
		return
	}
	t.phase, t.due = putting, s.world.Physics().Tick()+uint64(len(t.parts))/2
	if t.merge(); !s.reader.synchronous {
		records := t.records
		s.reader.running.Go(func() { records() })
	}
}

// takePart takes out some of a large group, unless it has come to be held since the survey.
func (s *System) takePart(w *walk) {
	if (w.tied || s.followed(w)) && s.wanted(w) {
		return
	}
	part, err := s.takeOut(w, s.survey.bodies)
	if err != nil {
		s.fail(0, s.transit.home, err)
		return
	}
	s.transit.parts = append(s.transit.parts, *part)
}

func (s *System) goOnPutting() error {
	t := &s.transit
	if s.meter.limit != unlimited && s.world.Physics().Tick() < t.due {
		return nil
	}
	records, hash := t.records()
	for n := s.meter.takeSome(len(records)-t.put, putCost); n > 0; n, t.put = n-1, t.put+1 {
		if r := records[t.put]; t.saved {
			s.noteWrite(ID(r.ID), false)
		} else if err := s.write(store.Change{Record: r}); err != nil {
			return err
		}
	}
	if t.put >= len(records) {
		s.storedHash, *t = s.storedHash+hash, transit{}
	}
	return nil
}
