package entity

import (
	"github.com/terrane/terrane/landblock"
)

// Gate reports whether a landblock's entities may be live in this world, as when servers share a store and each holds some of the land.
// It is called often, on the goroutine that changes the world, and must not wait.
//
// A group is live only if the gate allows its home, which is that of the entity with the lowest id. One that travels to where it is
// refused is stored there, even if an observer follows it or it is joined to a body that is not kept.
type Gate func(landblock.ID) bool

// SetGate sets the gate. With nil every landblock is allowed, as it is at first unless the store is shared.
// Call [System.Refresh] whenever an answer changes.
func (s *System) SetGate(gate Gate) {
	s.gate = gate
	for key := range s.near.All {
		s.Refresh(landblockOf(key))
	}
}

func (s *System) allows(id landblock.ID) bool { return s.gate == nil || s.gate(id) }

// Refresh has the next ticks look at a landblock again: the gate's answer has changed, another server has stored entities there, or an
// edit or a reload has changed its markers. No entity is doubled.
func (s *System) Refresh(id landblock.ID) {
	s.era++
	s.history.forget()
	s.reread(id, s.near.Get(keyOf(id)))
}

// refreshNear follows a switch of the world's source.
func (s *System) refreshNear(replaced []landblock.ID) {
	for _, id := range replaced {
		if s.near.Get(keyOf(id)) {
			s.Refresh(id)
		}
	}
}

// Occupied returns the landblocks in which a live entity's group stands, or was last written. A server that shares a store must
// hold those until the entities have left, or a save has found them elsewhere. It looks at every live entity.
func (s *System) Occupied() map[landblock.ID]bool {
	occupied := map[landblock.ID]bool{}
	if s.transit.busy() {
		occupied[s.transit.home] = true
	}
	for slot := range s.live {
		if e := &s.live[slot]; e.written.exists {
			occupied[e.written.home] = true
		} else if e.id != 0 {
			occupied[e.home] = true
		}
	}
	return occupied
}

// To write a group in a landblock that the gate refuses is to hand it over, so no save may do that while the group is live.

// storeNewStrays stores the entities that have never been written, and are where the gate refuses them.
func (s *System) storeNewStrays() {
	first := len(s.suspects)
	for k := 0; s.gate != nil && k < len(s.unsaved.slots); k++ {
		if e := &s.live[s.unsaved.slots[k]]; e.id != 0 && !e.written.exists && s.locate(e) && !s.allows(e.home) {
			s.suspect(e.id)
		}
	}
	if len(s.suspects) > first {
		s.report(0, landblock.ID{}, s.releaseSince(first))
	}
}

// keepBack gives a stray group the home that it was last written in, until a tick stores it. It reports false if it has none.
func (s *System) keepBack(c *captured, first int32) bool {
	for k := first; k >= 0; k = c.entities[k].next {
		if record := s.live[c.entities[k].slot].written; record.exists {
			for k := first; k >= 0; k = c.entities[k].next {
				c.entities[k].home = record.home
			}
			return true
		}
	}
	return false
}

// readable reports whether a job's copy of a group may be made live. With a gate, a group that has its home in another landblock
// may have been another server's when it was read, so it is left to the read of its home.
func (s *System) readable(j *job, g *group) bool {
	return s.allows(g.home) && (s.gate == nil || g.home == j.home)
}
