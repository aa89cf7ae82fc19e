package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"

	"github.com/terrane/terrane/landblock"
)

// Querier answers queries: about the world as it is, if it is a [Root]'s, or as it was, if it came from
// [Root.View].
type Querier struct {
	search Searcher
	guard  guard.Guard
}

// Searcher returns what the queries are built on, for the packages that simulate.
func (w *Querier) Searcher() *Searcher { return &w.search }

// Grid returns the world's grid.
func (w *Querier) Grid() landblock.Grid { return w.search.space.Grid() }

// Record returns what is installed for a landblock, or nil.
func (w *Querier) Record(id landblock.ID) *landblock.Record {
	return w.Searcher().Record(w.search.space.InID(id))
}

// Ready reports whether all that may lie in a box is resident, so that no query within it answers Unknown. A box
// that is not finite, or covers over a million landblocks, is not ready.
func (w *Querier) Ready(box geom.Box) bool {
	s := w.Searcher()
	box = s.space.InBox(box)
	return s.space.Holds(box.Min) && s.space.Holds(box.Max) && s.space.Under(box).Count() <= 1<<20 && s.Known(box, Fixed)
}
