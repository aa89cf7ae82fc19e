package entity

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/store"
)

const (
	// patrolled is how many live entities each tick looks at, for those that have travelled out of the rings or lost their bodies.
	// When a landblock leaves, it looks at all of them.
	patrolled = 256
	// reviewTicks is how long a group that is partly outside the rings is let be, unless they change.
	reviewTicks = physics.TickRate
)

// suspect has the next tick look at an entity first.
func (s *System) suspect(id ID) {
	if slot, live := s.index.byID[id]; live {
		s.live[slot].staying = 0
	}
	s.suspects = append(s.suspects, id)
}

func (s *System) suspectAll(g *group) {
	for k := range g.members {
		s.suspect(g.members[k].id)
	}
}

// leave stores the groups that are no longer wanted. If sharing, it leaves half of the budget to arrivals.
func (s *System) leave(sharing bool) error {
	if limit := s.meter.limit; sharing {
		s.meter.limit /= 2
		defer func() { s.meter.limit = limit }()
	}
	if len(s.surveying.slots) > 0 {
		s.goOnSurveying()
		return nil
	}
	if done, err := s.reviewSuspects(0); !done {
		return err
	}
	for ; s.unchecked > 0 && len(s.live) > 0; s.unchecked, s.patrol = s.unchecked-1, s.patrol+1 {
		if s.patrol >= len(s.live) {
			s.patrol = 0
		}
		if s.live[s.patrol].id != 0 {
			if done, err := s.review(int32(s.patrol)); !done {
				return err
			}
		}
	}
	s.unchecked = 0
	return nil
}

// reviewSuspects reviews all but the first few, and reports whether there was time.
func (s *System) reviewSuspects(first int) (bool, error) {
	if len(s.suspects) > first {
		s.epoch++
	}
	for last := len(s.suspects) - 1; last >= first; last-- {
		if slot, live := s.index.byID[s.suspects[last]]; live {
			if done, err := s.review(slot); !done {
				return false, err
			}
		}
		s.suspects = s.suspects[:last]
	}
	return true, nil
}

// isNear reports whether entities are wanted in a landblock.
func (s *System) isNear(id landblock.ID) bool { return s.near.Get(keyOf(id)) && s.allows(id) }

// review stores an entity's group unless it is wanted, and ends an entity of which nothing is left. It reports false if there is no time.
func (s *System) review(slot int32) (done bool, err error) {
	e := &s.live[slot]
	switch {
	case !s.meter.check():
		return false, nil
	case !s.locate(e):
		err = s.remove(slot, true)
		return err == nil, err
	case s.isNear(e.home) || e.staying > s.epoch:
		return true, nil
	}
	w, most := &s.walk, math.MaxInt
	if s.meter.limit != unlimited {
		most = largeGroup
	}
	if w.begin(slot); !s.advance(w, rigid.ByBounds, most) {
		s.meter.spent += largeGroup * linkCost
		s.surveying.begin(slot)
		return false, nil
	}
	bodies := time.Duration(s.countBodies(w))
	wanted, cost := s.wanted(w), bodies*linkCost
	if !wanted {
		cost += leaveGroupCost + bodies*leaveBodyCost
	}
	if !s.meter.take(cost) {
		return false, nil
	}
	s.stay(w, 1)
	if !wanted {
		s.report(e.id, e.home, s.putAway(w))
	}
	return true, nil
}

func (s *System) countBodies(w *walk) (n int) {
	for _, slot := range w.slots {
		n += len(s.live[slot].bodies)
	}
	return n
}

// stay has a walk's entities let be for some epochs.
func (s *System) stay(w *walk, epochs uint64) {
	for _, slot := range w.slots {
		s.live[slot].staying = s.epoch + epochs
	}
}

// wanted reports whether the group that a walk has found should stay live.
func (s *System) wanted(w *walk) bool {
	near, leader := false, &s.live[w.slots[0]]
	for _, slot := range w.slots {
		e := &s.live[slot]
		if near = s.locate(e) && s.near.Get(keyOf(e.home)) || near; e.id < leader.id {
			leader = e
		}
	}
	return s.allows(leader.home) && (w.tied || near || s.followed(w))
}

// takeOut takes the entities of a walk out of the world, and returns them as a group. It lets sleep the bodies that will follow.
func (s *System) takeOut(w *walk, later []shadow.Owner) (_ *group, err error) {
	slices.SortFunc(w.slots, func(a, b int32) int { return cmp.Compare(s.live[a].id, s.live[b].id) })
	var c captured
	s.capture(&c, w.slots, func(int32) int32 { return 0 })
	if c.joints, err = s.solver.Take(&c.assembly, c.owners, later); err != nil {
		return nil, err
	}
	for _, slot := range w.slots {
		s.outdate(slot)
		s.forget(slot, Left)
	}
	s.stats.Left += uint64(len(w.slots))
	return &c.groups()[0], nil
}

// putAway stores the group that a walk has found, and takes it out of the world.
func (s *System) putAway(w *walk) error {
	g, err := s.takeOut(w, nil)
	if err != nil {
		return err
	}
	return s.store(g)
}

// store puts the records of a group that is not live.
func (s *System) store(g *group) (err error) {
	records, hash := s.codec.appendRecords(nil, g)
	for _, r := range records {
		err = cmp.Or(err, s.write(store.Change{Record: r}))
	}
	s.storedHash += hash
	return err
}

// write changes a record, and outdates what any read in hand has of it.
func (s *System) write(c store.Change) error {
	s.noteWrite(ID(c.ID), c.Delete)
	if c.Delete {
		return s.saver.Delete(c.Kind, c.ID)
	}
	return s.saver.Put(c.Record)
}

func (s *System) noteWrite(id ID, deleted bool) {
	s.saver.Forget(lookUpKey{id, s.era})
	if s.writes++; slices.ContainsFunc(s.reads, func(r read) bool { return r.job != nil }) {
		s.rewritten.Set(id, rewrite{s.writes, deleted})
	}
}

// removal returns what becomes of the record of an entity that is removed. If taken, its marker is not spawned again.
func (e *entry) removal(taken bool) store.Change {
	if taken && e.origin != nil {
		return store.Change{Record: seal(RecordKind, uint64(e.id), e.home, takenForm, nil)}
	}
	return store.Change{Record: store.Record{Kind: RecordKind, ID: uint64(e.id)}, Delete: true}
}

// remove removes a live entity for good, with what is left of its bodies and joints.
func (s *System) remove(slot int32, taken bool) error {
	e := &s.live[slot]
	s.locate(e)
	change := e.removal(taken)
	if err := s.write(change); err != nil {
		return err
	}
	if !change.Delete {
		s.storedHash += takenHash(e.id)
	}
	if err := s.removeParts(e); err != nil {
		return err
	}
	s.outdate(slot)
	s.forget(slot, Removed)
	return nil
}

func takenHash(id ID) uint64 { return rng.Hash(uint64(id), uint64(takenForm)) }

func (s *System) removeParts(e *entry) error {
	for _, id := range e.joints {
		if j, ok := s.solver.Joint(id); ok {
			if err := j.Remove(); err != nil {
				return err
			}
		}
	}
	for _, b := range s.appendBodies(nil, e) {
		if err := b.Remove(); err != nil {
			return err
		}
	}
	return nil
}
