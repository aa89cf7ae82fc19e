package zones

import (
	"fmt"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

// phase is how a server stands with a landblock. It goes round in this order.
type phase uint8

const (
	// foreign is for one that is another server's, or nobody's.
	foreign phase = iota
	held
	// vacating waits for its entities to leave. It may still be edited.
	vacating
	// releasing waits for the save that has its last changes.
	releasing
)

// tenure is what a server knows of a landblock that it has near, is to change, or has not yet given up.
type tenure struct {
	phase phase
	lock  lockPhase
	near  bool
	// open is true while this server may edit and damage it.
	open bool
	// Holding is as of the last round.
	store.Holding
	// unread is true if entities may have been handed to it since it was last read.
	unread bool
}

func (s *Server) tenureOf(id landblock.ID) *tenure {
	if s.land[id] == nil {
		s.land[id] = new(tenure)
	}
	return s.land[id]
}

// holding reports whether the server has a landblock, and has yet to begin the save after which it gives that up.
func (t *tenure) holding() bool { return t != nil && (t.phase == held || t.phase == vacating) }

// lockedOut reports whether another server than me has the landblock's lock, or has asked for it.
func (t *tenure) lockedOut(me uint64) bool { return t.Locker != 0 && t.Locker != me }

// mayOpen reports whether a landblock's edits and damage are the server me's to change.
func (t *tenure) mayOpen(me uint64) bool {
	return !t.lockedOut(me) && (t.holding() || t.lock == asking && t.Granted)
}

// Holds reports whether this server runs a landblock's entities. It may then edit and damage it too, except during another
// server's [Server.Change].
func (s *Server) Holds(id landblock.ID) bool {
	t := s.land[id]
	return t != nil && t.phase == held
}

// gaining reports whether the store has given this server a near landblock that it has yet to open.
func (s *Server) gaining() bool {
	for _, t := range s.land {
		if t.phase == foreign && t.near && t.Fence == s.shared.Fence() {
			return true
		}
	}
	return false
}

// Holder returns the name of the server that held a landblock in the last round, which may be this one. It is empty if
// none did, or this server does not have the landblock near.
func (s *Server) Holder(id landblock.ID) string {
	if t := s.land[id]; t != nil {
		return t.Holder
	}
	return ""
}

// NotHeldError is the error for an edit or a blast in a landblock that this server may not change. It wraps [store.ErrNotHeld].
type NotHeldError struct {
	Landblock landblock.ID
	// Holder is the name of the other server that holds it, to which the game can pass the request on. It is empty if this
	// server knows of none.
	Holder string
	// Locked is true if this server does hold it, and has let another change it for a moment. [Server.Change] waits for that.
	Locked bool
}

func (e *NotHeldError) Error() string {
	if e.Locked {
		return fmt.Sprintf("%v %v for a moment, while another server changes it", store.ErrNotHeld, e.Landblock)
	}
	if e.Holder == "" {
		return fmt.Sprintf("%v %v: it holds only those that it has had near for a moment", store.ErrNotHeld, e.Landblock)
	}
	return fmt.Sprintf("%v %v: the server %q does", store.ErrNotHeld, e.Landblock, e.Holder)
}

func (e *NotHeldError) Unwrap() error { return store.ErrNotHeld }

// refusal returns why a landblock is not open.
func (s *Server) refusal(id landblock.ID) error {
	refusal := &NotHeldError{Landblock: id}
	if t := s.land[id]; t != nil && t.Fence != s.shared.Fence() {
		refusal.Holder = t.Holder
	} else {
		refusal.Locked = t.holding()
	}
	return refusal
}

// checkRecord refuses one of the game's records that the store would, since that would fail every later save.
func (s *Server) checkRecord(home landblock.ID) error {
	if s.land[home].holding() {
		return nil
	}
	return s.refusal(home)
}

// setGate tells the world where it may change the land. Workers ask too, so the answers are a copy.
func (s *Server) setGate() {
	refusals := make(map[landblock.ID]error, len(s.land))
	for id, t := range s.land {
		if refusals[id] = nil; !t.open {
			refusals[id] = s.refusal(id)
		}
	}
	s.world.Streamer().SetGate(func(id landblock.ID) error {
		if err, known := refusals[id]; known {
			return err
		}
		return &NotHeldError{Landblock: id}
	})
}

// vacate has the entities leave the landblocks that are no longer near, or that their owners have asked for. It returns
// those that they have left.
func (s *Server) vacate() (empty []*tenure) {
	var occupied map[landblock.ID]bool
	for id, t := range s.land {
		wanted := (t.near || t.lock == asking) && (!t.Asked || s.zone.has(id))
		if t.phase == held && !wanted {
			t.phase = vacating
			s.refresh(id)
		} else if t.phase == vacating && wanted {
			t.phase = held
			s.refresh(id)
		}
		if t.phase != vacating {
			continue
		}
		if occupied == nil && s.entities != nil {
			occupied = s.entities.Occupied()
		}
		if !occupied[id] {
			empty = append(empty, t)
		}
	}
	return empty
}

func (s *Server) refresh(id landblock.ID) {
	if s.entities != nil {
		s.entities.Refresh(id)
	}
}

// readArrivals has the entities of a landblock read again, if some have been handed to it. A read that is under way ends
// first, or a busy border would let none end.
func (s *Server) readArrivals(id landblock.ID, t *tenure, saving bool) {
	if !t.unread || t.phase != held || s.entities == nil {
		return
	}
	if ready, _ := s.entities.Ready(id); ready {
		// A save in hand may hide an entity that it hands over, and that has already been handed back.
		t.unread = saving
		s.entities.Refresh(id)
	}
}
