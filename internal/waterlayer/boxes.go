package waterlayer

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// HasVolume reports whether a box has a size along every axis.
func HasVolume(b geom.Box) bool { return b.Min.X < b.Max.X && b.Min.Z < b.Max.Z && b.Min.Y < b.Max.Y }

// Intersect returns what two boxes share.
func Intersect(a, b geom.Box) geom.Box { return geom.Box{Min: a.Min.Max(b.Min), Max: a.Max.Min(b.Max)} }

// Around returns six boxes that fill a box but for a hole, which it holds. They do not overlap, and some may have no volume.
func Around(b, hole geom.Box) [6]geom.Box {
	low, high := hole.Min, hole.Max
	return [...]geom.Box{
		{Min: b.Min, Max: geom.V(low.X, b.Max.Y, b.Max.Z)},
		{Min: geom.V(high.X, b.Min.Y, b.Min.Z), Max: b.Max},
		{Min: geom.V(low.X, b.Min.Y, b.Min.Z), Max: geom.V(high.X, b.Max.Y, low.Z)},
		{Min: geom.V(low.X, b.Min.Y, high.Z), Max: geom.V(high.X, b.Max.Y, b.Max.Z)},
		{Min: geom.V(low.X, b.Min.Y, low.Z), Max: geom.V(high.X, low.Y, high.Z)},
		{Min: geom.V(low.X, high.Y, low.Z), Max: geom.V(high.X, b.Max.Y, high.Z)},
	}
}

// Reach returns the landblocks under a volume of the world, or why it cannot be used.
func Reach(space landblock.Space, v *Volume) (landblock.Rect, error) {
	if err := v.Err(); err != nil {
		return landblock.NoRect(), err
	}
	box := space.InBox(v.Bounds)
	switch rect := space.Under(box); {
	case !space.Holds(box.Min) || !space.Holds(box.Max) || max(-box.Min.Y, box.Max.Y) > landblock.MaxHeight:
		return landblock.NoRect(), fmt.Errorf("its box %v is outside the world", v.Bounds)
	case rect.Count() > landblock.MaxReach:
		return landblock.NoRect(), fmt.Errorf("it covers over %d landblocks: split it, or use a sea", landblock.MaxReach)
	default:
		return rect, nil
	}
}

// Clip returns the part of a volume of the world that is in a landblock, relative to that one's origin. It reports false
// if there is none.
func Clip(space landblock.Space, id landblock.Square, v Volume) (Volume, bool) {
	column := geom.Box{Min: geom.V(0, -landblock.MaxHeight, 0), Max: geom.V(space.Size, landblock.MaxHeight, space.Size)}
	v.Bounds = space.OutBox(Intersect(space.InBox(v.Bounds).Shift(space.Origin(id).Neg()), column))
	return v, HasVolume(v.Bounds)
}
