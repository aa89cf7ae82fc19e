package streamer

import (
	"cmp"
	"errors"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// Gate says why a world may not edit or damage a landblock, as when another server holds it, or returns nil. Its answers
// never change, and any goroutine may ask. Package zones sets it.
type Gate func(landblock.ID) error

// Check is calling the gate. A nil one allows everything.
func (g Gate) Check(id landblock.ID) error {
	if g == nil {
		return nil
	}
	return g(id)
}

// Gate returns the last that was set, or nil.
func (s *Streamer) Gate() Gate { return s.gate }

// SetGate replaces the gate. Save first what has been changed in a landblock that it closes: later saves leave that out.
func (s *Streamer) SetGate(gate Gate) { s.gate = gate }

// checkEdits refuses a change to a landblock's own edits. Those of others may reach into it.
func (g Gate) checkEdits(was, now edit.Set, changed []landblock.ID) error {
	for _, id := range changed {
		if refusal := g.Check(id); refusal != nil {
			if a, b := was.Outline(id), now.Outline(id); a.Parts != b.Parts || a.Terrain != b.Terrain {
				return refusal
			}
		}
	}
	return nil
}

// explain puts its refusal in place of a failure to read a landblock's edits, which another server may just have replaced.
func (g Gate) explain(err error) error {
	if unread, ok := errors.AsType[*edit.ReadError](err); ok {
		return cmp.Or(g.Check(unread.Landblock), err)
	}
	return err
}

// Revise takes up another server's edits, whatever the gate, and commits at once. It returns the landblocks that it could
// not take up, and the first reason.
func (s *Streamer) Revise(r edit.Revision) (failed []landblock.ID, err error) {
	if err := s.enter(guard.Change); err != nil {
		return r.Landblocks(), err
	}
	defer s.guard.Leave()
	was := s.Overlays()
	edits, failed, err := was.edits.Revised(r)
	if err := s.show(was.withEdits(edits), editsName, edits.AppendChanged(nil, was.edits), nil); err != nil {
		return r.Landblocks(), err
	}
	return failed, err
}
