package entity

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// restless is the stamp of an entity that is taken to change in every tick.
const restless = 0

// stamp returns a number that changes whenever an entity does. Whatever changes a dynamic body wakes it, and it then moves before it
// sleeps again. Only its frame can go while it sleeps. Other bodies have no such rule, and are hashed.
func (s *System) stamp(e *entry) uint64 {
	stamp := uint64(1)
	for _, b := range e.bodies {
		o, i := s.table.Owners.Find(b), int32(b.Index)
		switch {
		case o == nil:
		case s.table.Kind(i) != physics.DynamicBody:
			s.table.Digest(&s.tally, i)
			stamp, s.tally.Hash = stamp*31+s.tally.Hash, 0
		case s.table.Bodies[i].State != physics.Asleep:
			return restless
		default:
			stamp = stamp*31 + 2*(o.Since+1)
			body, _ := s.world.Physics().Body(b)
			if _, framed := s.solver.Frame(body); framed {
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

// cut copies the live groups that have changed since they were written, for a save. It changes nothing that the simulation or the hash
// can tell, so peers in lockstep may save when they like.
func (s *System) cut() store.Share {
	s.storeNewStrays()
	var changes []store.Change
	if s.serial != s.savedSerial {
		changes = append(changes, store.Change{Record: numberRecord(serialKind, uint64(s.server), store.Nowhere, serialForm, s.serial)})
		s.savedSerial = s.serial
	}
	var changed []int32
	for slot := range s.live {
		if e := &s.live[slot]; e.id != 0 && (e.dirty || e.stamp == restless || s.stamp(e) != e.stamp) {
			changed = append(changed, int32(slot))
		}
	}
	var groups []*group
	firstWalk := s.walk.number + 1
	for next := 0; next < len(changed); next++ {
		slot := changed[next]
		if int(slot) < len(s.walk.seen) && s.walk.seen[slot] >= firstWalk {
			continue
		}
		w := s.findGroup(slot)
		changed = s.appendRecordMates(changed, w)
		if _, there := s.position(&s.live[slot]); !there {
			changes = append(changes, s.live[slot].removal(true))
		} else if g, err := s.capture(w); err != nil {
			s.fail(s.live[slot].id, s.live[slot].home, err)
		} else if stray := !s.allows(g.home); !stray || s.keepBack(w, g) {
			groups = append(groups, g)
			s.noteWritten(w, g, stray)
		}
	}
	if len(changes)+len(groups) == 0 {
		return nil
	}
	return func() []store.Change { return appendGroups(changes, groups) }
}

// appendRecordMates appends the slots of the entities that were last written with those of a walk, and so must be written again.
func (s *System) appendRecordMates(slots []int32, w *walk) []int32 {
	for _, slot := range w.slots {
		record := s.live[slot].written
		if record == nil || len(record.members) < 2 {
			continue
		}
		for _, id := range record.members {
			if mate, live := s.index.byID[id]; live {
				slots = append(slots, mate)
			}
		}
		s.outdate(record)
	}
	return slots
}

func (s *System) noteWritten(w *walk, g *group, stray bool) {
	record := &written{home: g.home}
	for k := 0; k < len(g.members) && len(g.members) > 1; k++ {
		record.members = append(record.members, g.members[k].id)
	}
	for _, slot := range w.slots {
		e := &s.live[slot]
		e.written, e.dirty, e.stamp = record, stray, s.stamp(e)
	}
}

// appendGroups encodes groups, off the frame.
func appendGroups(changes []store.Change, groups []*group) []store.Change {
	var c codec
	var records []store.Record
	for _, g := range groups {
		records, _ = c.appendRecords(records[:0], g)
		for _, r := range records {
			changes = append(changes, store.Change{Record: r})
		}
	}
	return changes
}
