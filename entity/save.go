package entity

import (
	"cmp"
	"sync/atomic"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

// restless is the stamp of an entity that is taken to have changed whenever the simulation has touched it.
const restless = 0

// stamp returns a number that changes whenever an entity does. Whatever changes a dynamic body wakes it, and it then moves before it
// sleeps again. Only its frame can go while it sleeps. Other bodies have no such rule, and are hashed.
func (s *System) stamp(e *entry) uint64 {
	stamp := uint64(1)
	for _, b := range e.bodies {
		o, i := s.table.Owners.Find(b), int32(b.Index)
		switch {
		case o == nil:
		case s.table.Kind(i) != physics.DynamicBody && s.table.InMotion(i):
			return restless
		case s.table.Kind(i) != physics.DynamicBody:
			s.table.Digest(&s.tally, i)
			stamp, s.tally.Hash = stamp*31+s.tally.Hash, 0
		case s.table.Bodies[i].State != physics.Asleep:
			return restless
		default:
			stamp = stamp*31 + 2*(o.Since+1)
			if s.solver.HasFrame(b) {
				stamp++
			}
		}
	}
	for _, id := range e.joints {
		if _, ok := s.solver.Joint(id); ok {
			stamp++
		}
	}
	return stamp
}

// unsaved is the entities that may have changed since the last save, besides those whose bodies the simulation has touched.
type unsaved struct {
	slotSet
	// changed is those that a save writes, and leaders a union-find forest of their groups, by their places.
	changed slotSet
	leaders []int32
	// spare is the copy of an earlier save, once that has been encoded.
	spare atomic.Pointer[captured]
}

// noteOwner has the next save look at the entity that has, or last had, a body with an index.
func (s *System) noteOwner(index int32) {
	if int(index) < len(s.index.byOwner) && s.index.byOwner[index].slot != 0 {
		s.unsaved.add(s.index.byOwner[index].slot - 1)
	}
}

// cut copies the live groups that have changed since they were written, for a save. It changes nothing that the simulation or the hash
// can tell, so peers in lockstep may save when they like.
func (s *System) cut() store.Share {
	touched, complete := s.table.Owners.TakeUnsaved()
	for _, index := range touched {
		s.noteOwner(index)
	}
	for slot := 0; !complete && slot < len(s.live); slot++ {
		s.unsaved.add(int32(slot))
	}
	s.storeNewStrays()
	var changes []store.Change
	if s.serial != s.savedSerial {
		changes = append(changes, store.Change{Record: numberRecord(serialKind, uint64(s.server), store.Nowhere, serialForm, s.serial)})
		s.savedSerial = s.serial
	}
	changes = s.findChanged(changes)
	held := s.transit.share()
	if len(changes)+len(s.unsaved.changed.slots) == 0 && held == nil {
		return nil
	}
	c := cmp.Or(s.unsaved.spare.Swap(nil), new(captured))
	s.capture(c, s.unsaved.changed.slots, s.unsaved.leaderOf)
	var err error
	if c.joints, err = s.solver.CaptureInto(&c.assembly, c.owners); err != nil {
		s.fail(0, store.Nowhere, err)
		return nil
	}
	for k := range c.entities {
		if c.entities[k].first {
			s.noteWritten(c, int32(k))
		}
	}
	return func() []store.Change {
		defer s.unsaved.spare.Store(c)
		if held != nil {
			changes = append(changes, held()...)
		}
		return appendGroups(changes, c.groups())
	}
}

// findChanged lists the entities that have changed, and all that belong with one or share a record with one. It appends the removals
// of those of which nothing is left.
func (s *System) findChanged(removals []store.Change) []store.Change {
	u := &s.unsaved
	u.changed.clear()
	u.leaders = u.leaders[:0]
	for next := 0; len(u.slots) > 0; {
		removals = s.takeUnsaved(removals)
		for ; next < len(u.changed.slots); next++ {
			s.outdate(u.changed.slots[next])
			s.eachLinked(&s.live[u.changed.slots[next]], rigid.ByContacts, func(other int32) { s.unite(int32(next), u.include(other)) })
		}
	}
	return removals
}

// takeUnsaved moves to the changed entities those that have indeed changed.
func (s *System) takeUnsaved(removals []store.Change) []store.Change {
	for u := &s.unsaved; len(u.slots) > 0; {
		slot := u.pop()
		switch e := &s.live[slot]; {
		case e.id == 0 || !e.dirty && e.stamp != restless && s.stamp(e) == e.stamp:
		case s.remains(e):
			u.include(slot)
		default:
			s.outdate(slot)
			removals = append(removals, e.removal(true))
		}
	}
	return removals
}

// include adds a slot to the changed ones, and returns its place.
func (u *unsaved) include(slot int32) int32 {
	place := u.changed.add(slot)
	if int(place) == len(u.leaders) {
		u.leaders = append(u.leaders, place)
	}
	return place
}

func (u *unsaved) leaderOf(place int32) int32 {
	for ; u.leaders[place] != place; place = u.leaders[place] {
		u.leaders[place] = u.leaders[u.leaders[place]]
	}
	return place
}

// unite makes one group of those of two changed entities. The lowest id leads it.
func (s *System) unite(a, b int32) {
	u := &s.unsaved
	if a, b = u.leaderOf(a), u.leaderOf(b); s.live[u.changed.slots[a]].id < s.live[u.changed.slots[b]].id {
		u.leaders[b] = a
	} else {
		u.leaders[a] = b
	}
}

// noteWritten notes the record of a captured group. One that has strayed to where the gate refuses it stays changed.
func (s *System) noteWritten(c *captured, first int32) {
	leader := &c.entities[first]
	stray := !s.allows(leader.home)
	leader.withheld = stray && !s.keepBack(c, first)
	for k := first; k >= 0; k = c.entities[k].next {
		saved := &c.entities[k]
		e := &s.live[saved.slot]
		if e.dirty = stray; stray {
			s.unsaved.add(saved.slot)
		}
		if leader.withheld {
			continue
		}
		e.written, e.stamp = written{exists: true, home: leader.home}, s.stamp(e)
		s.addMate(leader.slot, saved.slot)
	}
}

// appendGroups encodes groups, off the frame.
func appendGroups(changes []store.Change, groups []group) []store.Change {
	var c codec
	var records []store.Record
	for k := range groups {
		records, _ = c.appendRecords(records[:0], &groups[k])
		changes = appendPuts(changes, records)
	}
	return changes
}

func appendPuts(changes []store.Change, records []store.Record) []store.Change {
	for _, r := range records {
		changes = append(changes, store.Change{Record: r})
	}
	return changes
}
