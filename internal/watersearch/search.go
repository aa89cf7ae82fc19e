// Package watersearch finds the water that counts at a place, among the sea and the volumes of landblocks.
package watersearch

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
)

// Endless is beyond every position, and still safe to do arithmetic on.
const Endless = 1e18

// Search finds the resident water for one body or one point. It works in the world, in the inner axes.
type Search struct {
	world *collision.Residency
	// body is the bounds of what the water is for. Whether that is indoors is worked out only if it matters.
	body             geom.Box
	decided, indoors bool
}

// For returns a search for a body with some bounds.
func For(world *collision.Residency, body geom.Box) Search { return Search{world: world, body: body} }

// ForAny returns a search for any body that is indoors, or for any that is not.
func ForAny(world *collision.Residency, indoors bool) Search {
	return Search{world: world, decided: true, indoors: indoors}
}

// Touches reports whether a box touches a volume that is not dry, whether or not a dry one hides that.
func (s *Search) Touches(box geom.Box) (touches bool) {
	s.each(box, func(v waterlayer.Volume, _ rank) { touches = touches || !v.Dry })
	return touches
}

// rank orders volumes, so that exactly one counts where several overlap. The sea is lowest, and edits are highest.
type rank struct {
	layer int
	home  landblock.Square
	index int
}

func (r rank) above(other rank) bool {
	return cmp.Or(r.layer-other.layer, cmp.Compare(r.home.Z, other.home.Z), cmp.Compare(r.home.X, other.home.X), r.index-other.index) > 0
}

// each yields the volumes that touch a box and apply to the body.
func (s *Search) each(box geom.Box, yield func(waterlayer.Volume, rank)) {
	space := s.world.Space()
	if sea := s.world.Sea(); sea != nil && box.Min.Y <= sea.Level && !s.Indoors() {
		bounds := geom.Box{Min: geom.V(-Endless, -Endless, -Endless), Max: geom.V(Endless, sea.Level, Endless)}
		yield(waterlayer.Volume{Bounds: bounds, Density: cmp.Or(sea.Density, waterlayer.DefaultDensity), Current: space.In(sea.Current)}, rank{})
	}
	if !s.world.AnyPlacedLayers() {
		return
	}
	s.world.EachRecord(space.Under(box), func(record *landblock.Record) {
		origin := space.Origin(record.Square())
		for layer, name := range [...]string{waterlayer.Name, waterlayer.EditsName} {
			list := waterlayer.Of(record, name)
			for i := range list.Len() {
				bounds := space.InBox(list.Bounds(i)).Shift(origin)
				if !bounds.Overlaps(box) {
					continue
				}
				if v := list.At(i); !v.Outdoors || !s.Indoors() {
					v.Bounds, v.Current = bounds, space.In(v.Current)
					yield(v, rank{layer + 1, record.Square(), i})
				}
			}
		}
	})
}

// Indoors reports whether the middle of the body is in a cell, or its top is beneath the ground.
func (s *Search) Indoors() bool {
	if !s.decided {
		middle := s.body.Centre()
		_, cell := s.world.CellAt(middle)
		s.decided, s.indoors = true, cell != nil || s.body.Max.Y < s.ground(middle)
	}
	return s.indoors
}

// ground returns the height of the terrain over or under a point. That of a hole is its lowest corner's, so that the sea
// does not rise in a shaft. With no terrain it is below everything.
func (s *Search) ground(p geom.Vec3) float64 {
	if hit, ok := s.world.TerrainAt(p); ok {
		return hit.Point.Y
	}
	id := s.world.Space().At(p)
	record := s.world.Record(id)
	if record == nil || record.Heightfield().Side() == 0 {
		return -Endless
	}
	g, local := record.Heightfield(), p.Sub(s.world.Space().Origin(id))
	quad := func(x float64) int { return max(0, min(g.Side()-1, int(x/g.Step()))) }
	col, row := quad(local.X), quad(local.Z)
	lowest := float64(min(g.Sample(col, row), g.Sample(col+1, row), g.Sample(col, row+1), g.Sample(col+1, row+1)))
	if math.IsNaN(lowest) {
		return -Endless
	}
	return lowest
}

// EachCell yields boxes that hold all the water in a box, and do not overlap. It takes the volume that counts most, and
// then looks again in what is left around that.
func (s *Search) EachCell(box geom.Box, yield func(waterlayer.Volume)) {
	top, best := waterlayer.Volume{}, rank{layer: -1}
	s.each(box, func(v waterlayer.Volume, r rank) {
		if v.Bounds = waterlayer.Intersect(v.Bounds, box); waterlayer.HasVolume(v.Bounds) && r.above(best) {
			top, best = v, r
		}
	})
	if best.layer < 0 {
		return
	}
	if !top.Dry {
		yield(top)
	}
	for _, rest := range waterlayer.Around(box, top.Bounds) {
		if waterlayer.HasVolume(rest) {
			s.EachCell(rest, yield)
		}
	}
}

// At returns the volume that counts at a point, which is Dry if there is none, and the next height above the point at
// which that may change. A volume holds its bottom and not its top.
func (s *Search) At(p geom.Vec3) (top waterlayer.Volume, next float64) {
	top, next = waterlayer.Volume{Dry: true}, Endless
	best := rank{layer: -1}
	s.each(geom.Box{Min: p, Max: geom.V(p.X, Endless, p.Z)}, func(v waterlayer.Volume, r rank) {
		switch {
		case p.Y < v.Bounds.Min.Y:
			next = min(next, v.Bounds.Min.Y)
		case p.Y < v.Bounds.Max.Y:
			if next = min(next, v.Bounds.Max.Y); r.above(best) {
				top, best = v, r
			}
		}
	})
	return top, next
}
