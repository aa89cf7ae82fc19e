package destruction

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// A source knows nothing of added objects, rubble and craters. So the root is told where they are in each column, and
// answers unknown there while they are absent.

// boundsMargin covers the rounding of a static's place, in metres.
const boundsMargin = 0.01

// spread brings the reach of some landblocks up to date with their objects and rubble. It returns the landblocks, in
// order, with the others that this changes.
func (s *System) spread(in *scenery, homes []landblock.ID) []landblock.ID {
	homes = sortedIDs(homes)
	changed := slices.Clip(homes)
	for _, id := range homes {
		at, home, now := placeOf(id), s.space.InID(id), geom.EmptyBox()
		if all := in.homes.Get(at).Bounds().Union(in.site(at).bounds); !all.Empty() {
			now = s.space.InBox(all).Shift(s.space.Origin(home).Neg()).Grow(boundsMargin)
		}
		was := in.reachOf(at)
		if was == now {
			continue
		}
		s.space.EachVisit(home, was, now, func(column landblock.Square, v landblock.Visit) {
			host := s.space.OutID(column)
			in.visits.Set(placeOf(host), in.visits.Get(placeOf(host)).WithVisit(v))
			changed = append(changed, host)
		})
		if now.Empty() {
			now = geom.Box{}
		}
		in.reach.Set(at, now)
	}
	return sortedIDs(changed)
}

func (in *scenery) reachOf(at place) geom.Box {
	if box := in.reach.Get(at); box != (geom.Box{}) {
		return box
	}
	return geom.EmptyBox()
}

// Bound implements streamer.Overlay.
func (o overlay) Bound(bounds *collision.EditBounds) {
	space := o.system.space
	at := placeOf(space.OutID(bounds.ID))
	if own := o.scenery.reachOf(at); !own.Empty() {
		bounds.IncludeParts(bounds.ID, own.Shift(space.Origin(bounds.ID)))
	}
	bounds.Include(space, o.scenery.visits.Get(at))
	site := o.scenery.site(at)
	bounds.Sunk, bounds.Raised = bounds.Sunk+site.sunk, bounds.Raised+site.raised
}
