package streamer

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// ErrNotResident is [edit.ErrNotResident].
var ErrNotResident = edit.ErrNotResident

// Edit makes a batch of edits, and commits them at once, all or none. They may be to landblocks that are absent. They
// last through unloading and reloading, keep nothing resident, and disturb only the owners beside them. The function may
// query the world, which is still as it was, and may not change it.
func (s *Streamer) Edit(change func(*edit.Batch)) error {
	if change == nil {
		return fmt.Errorf("%w: the function that makes the edits is nil", collision.ErrArgument)
	}
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	was := s.Overlays()
	batch := was.edits.Begin(s.root)
	change(&batch)
	edits, err := batch.End()
	if err != nil {
		return s.gate.explain(err)
	}
	changed := edits.AppendChanged(make([]landblock.ID, 0, 4), was.edits)
	if err := s.gate.checkEdits(was.edits, edits, changed); err != nil {
		return err
	}
	return s.show(was.withEdits(edits), editsName, changed, nil)
}

// Edits returns all the edits that have been made, to save or to send. Any goroutine may call it.
func (s *Streamer) Edits() edit.Set { return s.Overlays().edits }

// SetEdits puts a set of this world's in place of all edits, and leaves in its store those that are there. It is for a game
// that wires the packages itself: a terrane.World calls it when it opens a store, and after each save.
func (s *Streamer) SetEdits(edits edit.Set) error {
	if err := s.enter(guard.Change); err != nil {
		return err
	}
	defer s.guard.Leave()
	was := s.Overlays()
	if edits.Hash() == was.edits.Hash() {
		s.overlays.Store(was.withEdits(edits))
		return nil
	}
	if s.root.Resident() > 0 {
		return fmt.Errorf("%w: other edits can be set only while nothing is resident", collision.ErrArgument)
	}
	return s.show(was.withEdits(edits), editsName, edits.AppendChanged(nil, was.edits), nil)
}

// OrphanError reports, in a world with a store, edits of statics that the source does not have, as after a patch. The
// landblock has loaded: a static that was moved or replaced is as the game left it. [edit.Batch.Restore] forgets one.
type OrphanError struct {
	Landblock landblock.ID
	Keys      []landblock.Key
}

func (e *OrphanError) Error() string {
	return fmt.Sprintf("landblock %v has edits of %d statics that the source does not have, the first with the key %d", e.Landblock, len(e.Keys), e.Keys[0])
}

// PutStatic is an Edit of one [edit.Batch.PutIn]: the static's position is relative to the landblock's low corner. It
// returns the key. If the landblock is resident, its Status has the work that this did.
func (s *Streamer) PutStatic(id landblock.ID, static landblock.Static) (key landblock.Key, err error) {
	err = s.Edit(func(b *edit.Batch) { key = b.PutIn(id, static).Key })
	return key, err
}

// RemoveStatic is an Edit of one [edit.Batch.Remove].
func (s *Streamer) RemoveStatic(id landblock.ID, key landblock.Key) error {
	return s.Edit(func(b *edit.Batch) { b.Remove(edit.Ref{Landblock: id, Key: key}) })
}
