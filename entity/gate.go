package entity

import (
	"github.com/terrane/terrane/landblock"
)

// Gate reports whether a landblock's entities may be live in this world, as when servers share a store and each holds some of the land.
// It is called often, on the goroutine that changes the world, and must not wait.
//
// A group is live only if the gate allows its home, which is that of the entity with the lowest id. One that travels to where it is
// refused is stored there.
type Gate func(landblock.ID) bool

// SetGate sets the gate. With nil, as at first, every landblock is allowed. Call [System.Refresh] whenever an answer changes.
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
	s.history.forget()
	s.reread(id, s.near.Get(keyOf(id)))
}

// Abandon takes out of the world, without storing them, the live entities that the store last had in a landblock, and those there that
// it has never had. It is for a server that has lost the landblock to another, which goes on from the last save. Have the gate refuse
// the landblock first.
func (s *System) Abandon(id landblock.ID) error {
	if err := s.changing(); err != nil {
		return err
	}
	for slot := range s.live {
		e := &s.live[slot]
		if s.locate(e); e.id == 0 || e.written != nil && e.written.home != id || e.written == nil && e.home != id {
			continue
		}
		if err := s.removeParts(e); err != nil {
			return err
		}
		s.noteWrite(e.id, false)
		s.forget(int32(slot), Left)
	}
	s.Refresh(id)
	return nil
}
