package landblock

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
)

// ErrInvalid is wrapped by every error that says a grid or some content is not usable.
var ErrInvalid = errors.New("invalid landblock")

// ID addresses a landblock. I counts along x. J counts along z, or along y in a Z-up world.
type ID struct{ I, J int32 }

// String returns "[i,j]".
func (id ID) String() string { return fmt.Sprintf("[%d,%d]", id.I, id.J) }

// Compare orders landblocks by row: by J, and then by I.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.J, other.J), cmp.Compare(id.I, other.I))
}

// InWorld reports whether both indices are within ±[MaxIndex].
func (id ID) InWorld() bool { return max(id.I, id.J) <= MaxIndex && min(id.I, id.J) >= -MaxIndex }

// Axis names the direction that is up.
type Axis uint8

// The up axes. Both are right-handed.
const (
	YUp Axis = iota
	ZUp
)

// DefaultSize is the side of a landblock, in metres, if a grid gives none.
const DefaultSize = 192

// Grid divides a world into landblocks. The zero value has landblocks of 192 m, with Y up.
type Grid struct {
	// Size is the side of a landblock, from 1 m to 65,536 m.
	Size float64
	Up   Axis
}

// Side returns the side of a landblock.
func (g Grid) Side() float64 { return cmp.Or(g.Size, DefaultSize) }

// Err says why the grid cannot be used, or is nil.
func (g Grid) Err() error {
	if side := g.Side(); !(side >= 1 && side <= 1<<16) {
		return fmt.Errorf("%w: the size must be from 1 to 65536 m, not %g", ErrInvalid, side)
	}
	if g.Up > ZUp {
		return fmt.Errorf("%w: the up axis must be YUp or ZUp", ErrInvalid)
	}
	return nil
}

// At returns the landblock that holds a position. A landblock includes its low borders and not its high ones.
func (g Grid) At(p geom.Vec3) ID {
	s := g.Space()
	return s.OutID(s.At(s.In(p)))
}

// Origin returns the low corner of a landblock, at height 0.
func (g Grid) Origin(id ID) geom.Vec3 {
	s := g.Space()
	return s.Out(s.Origin(s.InID(id)))
}

// Point returns the position that is a along the axis of I, b along that of J, and height up.
func (g Grid) Point(a, b, height float64) geom.Vec3 {
	if g.Up == ZUp {
		return geom.V(a, b, height)
	}
	return geom.V(a, height, b)
}

// Split undoes [Grid.Point].
func (g Grid) Split(p geom.Vec3) (a, b, height float64) {
	if g.Up == ZUp {
		return p.X, p.Y, p.Z
	}
	return p.X, p.Z, p.Y
}

// Space returns the inner axes of the grid.
func (g Grid) Space() Space { return Space{Size: g.Side(), ZUp: g.Up == ZUp} }
