package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/landblock"
)

// Querier answers queries: about the world as it is, if it is a [Root]'s, or as it was, if it came from
// [Root.View].
type Querier scene.Handle

func (w *Querier) scene() *scene.Scene { return (*scene.Handle)(w).Scene() }

// Grid returns the world's grid.
func (w *Querier) Grid() landblock.Grid { return w.scene().Space.Grid() }

// Record returns what is installed for a landblock, or nil.
func (w *Querier) Record(id landblock.ID) *landblock.Record {
	return w.scene().Record(w.scene().Space.InID(id))
}

// Ready reports whether all that may lie in a box is resident, so that no query within it answers Unknown. A box
// that is not finite, or covers over a million landblocks, is not ready.
func (w *Querier) Ready(box geom.Box) bool {
	s := w.scene()
	box = s.Space.InBox(box)
	return s.Space.Holds(box.Min) && s.Space.Holds(box.Max) && s.Space.Under(box).Count() <= 1<<20 && s.Known(box, scene.FixedKinds)
}
