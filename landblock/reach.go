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

// reachMargin is how near a border content counts as over it, in metres. It covers rounding.
const reachMargin = 0.01

// EachVisit is for when some content of a landblock has new local bounds. It yields each other landblock that either
// bounds reach into, with what that must now list of the content. The visit's bounds are empty if that is nothing.
func (s Space) EachVisit(home Square, was, now geom.Box, yield func(host Square, v Visit)) {
	if was == now {
		return
	}
	var reach [2]Rect
	for i, bounds := range [...]geom.Box{was, now} {
		if reach[i] = NoRect(); !bounds.Empty() {
			reach[i] = s.Under(bounds.Shift(s.Origin(home)))
		}
	}
	for host := range reach[0].All {
		if host != home && !reach[1].Has(host) {
			yield(host, Visit{home, geom.EmptyBox()})
		}
	}
	for host := range reach[1].All {
		if host != home {
			bounds := now.Shift(s.Origin(home).Sub(s.Origin(host)))
			bounds.Min.X, bounds.Max.X = max(bounds.Min.X, -reachMargin), min(bounds.Max.X, s.Size+reachMargin)
			bounds.Min.Z, bounds.Max.Z = max(bounds.Min.Z, -reachMargin), min(bounds.Max.Z, s.Size+reachMargin)
			yield(host, Visit{home, bounds})
		}
	}
}

// Visits returns the content of other landblocks that reaches into r's.
func (r *Record) Visits() []Visit { return r.visits }

// Reach returns the landblocks that r's parts, rooms and placed layers lie over.
func (r *Record) Reach() Rect { return r.reach }

// Prefetch starts to bring into the cache what a commit reads of r.
func (r *Record) Prefetch() {
	bvh.Prefetch(r)
	bvh.Prefetch(&r.reach)
}
