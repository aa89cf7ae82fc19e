package streamer

import (
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/landblock"
)

// Listener is a system that is told at once how the land changes, unless that is by a restore. It may read the root,
// and may not change the world.
type Listener interface {
	// Committed says that a landblock has another record. One of the two may be nil.
	Committed(was, now *landblock.Record)
	// EditedAbsent says that the game's edits have changed in a landblock that is not resident at near detail.
	EditedAbsent(id landblock.ID, was, now edit.Set)
}

// AddListener adds one for good.
func (s *Streamer) AddListener(l Listener) { s.listeners = append(s.listeners, l) }

func (t *table) tellCommitted(was, now *landblock.Record) {
	for i := 0; i < len(t.listeners) && !t.restoring && was != now; i++ {
		t.listeners[i].Committed(was, now)
	}
}

func (s *Streamer) tellEdited(ids []landblock.ID, was, now edit.Set) {
	for _, l := range s.listeners {
		for _, id := range ids {
			if s.root.Record(id).Detail() != landblock.Near {
				l.EditedAbsent(id, was, now)
			}
		}
	}
}
