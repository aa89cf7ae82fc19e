package landblock

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Visit is content of another landblock that reaches into this one.
type Visit struct {
	Home   Square   `wire:"Home"`
	Bounds geom.Box `wire:"Bounds"`
}

// Visits returns the content of other landblocks that reaches into r's.
func (r *Record) Visits() []Visit { return r.visits }

// Reach returns the landblocks that r's parts and rooms lie over.
func (r *Record) Reach() Rect { return r.reach }

// Prefetch starts to bring into the cache what a commit reads of r.
func (r *Record) Prefetch() {
	bvh.Prefetch(r)
	bvh.Prefetch(&r.reach)
}
