package collision

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
)

// quickKnown reports cheaply that a column has nothing unknown in a local box. If it is false, ask eachUnknown.
func (s *Residency) quickKnown(c *column.Column, box *geom.Box, kinds Kind) bool {
	if c == nil || c.Record == nil {
		return kinds&Fixed == 0
	}
	if kinds&Parts == 0 {
		return true
	}
	near, far := s.overhang, s.space.Size-s.overhang
	return c.Plain && (c.Surrounded() || near == 0 || box.Min.X > near && box.Min.Z > near && box.Max.X < far && box.Max.Z < far || s.wholeAround(c.ID, box))
}

// Settled reports cheaply that a box is over one resident landblock, and that all of it is known until a commit says
// otherwise. It may be false of a box that is [Residency.Known].
func (s *Residency) Settled(box geom.Box) bool {
	rect := s.space.Between(box.Min, box.Max)
	localise(&box, &box, s.space.Origin(rect.Min))
	return rect.Min == rect.Max && s.quickKnown(s.column(rect.Min), &box, Fixed)
}

// wholeAround reports whether the neighbours that may overhang a local box are all [Residency.Whole]. It is false
// if landblocks beyond those may overhang the box too.
func (s *Residency) wholeAround(id landblock.Square, box *geom.Box) bool {
	near := s.overhang + 2*shape.Slack
	far := s.space.Size - near
	around := landblock.Rect{
		Min: landblock.Square{X: id.X - bit(box.Min.X <= near), Z: id.Z - bit(box.Min.Z <= near)},
		Max: landblock.Square{X: id.X + bit(box.Max.X >= far), Z: id.Z + bit(box.Max.Z >= far)},
	}
	for other := range around.All {
		if other != id && !s.Whole(other) {
			return false
		}
	}
	return far > 0
}

func bit(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// eachUnknown yields the boxes of the world where content of the given kinds may be absent, and that overlap a
// box of the world within one column. There are three sorts: the column itself with its edits, a visitor (a part of
// another landblock that this record lists as reaching in) whose own landblock is not whole, and the band that a
// neighbour which is not whole may overhang.
func (s *Residency) eachUnknown(id landblock.Square, box geom.Box, kinds Kind, yield func(geom.Box)) {
	b := s.Record(id)
	yieldColumn := func(home landblock.Square, reach float64) {
		if absent := s.overhanging(home, id, reach); absent.Overlaps(box) {
			yield(absent)
		}
	}
	if b == nil && kinds&Fixed != 0 || b != nil && b.Detail() != landblock.Near && kinds&Parts != 0 {
		yieldColumn(id, 0)
		s.eachAbsentEdit(id, box, kinds, yield)
		return
	}
	if b == nil || kinds&Parts == 0 {
		return
	}
	origin := s.space.Origin(id)
	for i := range b.Visits() {
		v := &b.Visits()[i]
		if bounds := v.Bounds.Shift(origin); bounds.Overlaps(box) && !s.Whole(v.Home) {
			yield(bounds)
		}
	}
	if s.overhang > 0 {
		for other := range s.space.Under(intersect(box, s.square(id)).Grow(s.overhang)).All {
			if other != id && !s.Whole(other) {
				yieldColumn(other, s.overhang)
			}
		}
	}
}

// overhanging returns a box that holds all that one landblock may have over another, or over itself, if it reaches some
// metres beyond its borders. It overlaps nothing if there is nothing.
func (s *Residency) overhanging(home, over landblock.Square, reach float64) geom.Box {
	box := s.square(home).Grow(reach)
	if box.Min.Y, box.Max.Y = s.Heights(home); box.Min.Y > box.Max.Y {
		return geom.Box{Min: geom.V(math.Inf(1), 0, 0), Max: geom.V(math.Inf(-1), 0, 0)}
	}
	if home != over {
		// What hangs over a column is in that column's manifest, and need not be in its home's.
		low, high := s.Heights(over)
		box.Min.Y, box.Max.Y = min(box.Min.Y, low), max(box.Max.Y, high)
	}
	return box
}

func intersect(a, b geom.Box) geom.Box { return geom.Box{Min: a.Min.Max(b.Min), Max: a.Max.Min(b.Max)} }

// Whole reports whether a landblock is resident with all its content.
func (s *Residency) Whole(id landblock.Square) bool {
	c := s.column(id)
	return c != nil && c.Whole
}

// EachUnknown yields boxes that together hold all the absent content of the given kinds in a box. They may
// overlap each other, and have no top or bottom.
func (s *Residency) EachUnknown(box geom.Box, kinds Kind, yield func(geom.Box)) {
	s.eachUnknownIn(s.space.Between(box.Min, box.Max), &box, kinds, yield)
}

// eachUnknownIn is EachUnknown, given the landblocks under the box.
func (s *Residency) eachUnknownIn(rect landblock.Rect, box *geom.Box, kinds Kind, yield func(geom.Box)) {
	var local geom.Box
	for id := range rect.All {
		if localise(&local, box, s.space.Origin(id)); !s.quickKnown(s.column(id), &local, kinds) {
			s.eachUnknown(id, *box, kinds, yield)
		}
	}
}

// localise writes a box as it is seen from an origin.
func localise(local, box *geom.Box, origin geom.Vec3) {
	local.Min, local.Max = box.Min.Sub(origin), box.Max.Sub(origin)
}

// Known reports whether all content of the given kinds in a box is resident.
func (s *Residency) Known(box geom.Box, kinds Kind) bool {
	known := true
	s.EachUnknown(box, kinds, func(geom.Box) { known = false })
	return known
}

// PlacedLayersKnown reports whether every placed layer that may be in a box is resident. Far detail is enough for that.
func (s *Residency) PlacedLayersKnown(box geom.Box) bool {
	for id := range s.space.Under(box).All {
		b := s.Record(id)
		if b == nil {
			continue
		}
		for _, v := range b.Visits() {
			if v.Bounds.Shift(s.space.Origin(id)).Overlaps(box) && s.Record(v.Home) == nil {
				return false
			}
		}
		for other := range s.space.Under(intersect(box, s.square(id)).Grow(s.overhang)).All {
			if s.Record(other) == nil && s.overhanging(other, id, s.overhang).Overlaps(box) {
				return false
			}
		}
	}
	return s.Known(box, Terrain)
}

// Beneath reports whether a point is under all that an absent landblock may hold. Nothing there is unknown, but
// terrain may yet arrive overhead and lift what is there, so a body there must wait as if it were unknown.
func (s *Residency) Beneath(p geom.Vec3) bool {
	id := s.space.At(p)
	if s.Record(id) != nil {
		return false
	}
	low, high := s.Heights(id)
	return p.Y < low && low <= high
}

// clipToBox returns the range of t for which origin + t·dir is in a box, within near to far. If there is
// none, in > out.
func clipToBox(box *geom.Box, origin, dir geom.Vec3, near, far float64) (in, out float64) {
	near, far = clipToSlab(box.Min.X, box.Max.X, origin.X, dir.X, near, far)
	near, far = clipToSlab(box.Min.Z, box.Max.Z, origin.Z, dir.Z, near, far)
	return clipToSlab(box.Min.Y, box.Max.Y, origin.Y, dir.Y, near, far)
}

func clipToSlab(low, high, origin, dir, near, far float64) (float64, float64) {
	if dir == 0 {
		if origin < low || origin > high {
			return endless, -endless
		}
		return near, far
	}
	if dir < 0 {
		low, high = high, low
	}
	if t := (low - origin) / dir; t > near {
		near = t
	}
	if t := (high - origin) / dir; t < far {
		far = t
	}
	return near, far
}

// Ready is Known for a rectangle of landblocks, at every height.
func (s *Residency) Ready(rect landblock.Rect, kinds Kind) bool {
	return s.Known(s.square(rect.Min).Union(s.square(rect.Max)).Grow(float64(-s.space.Size*0x1p-20)), kinds)
}
