package probe

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// sieve is a bundle of triangles that are to be tested against one box.
type sieve struct {
	corners [wide.Doubles]*[3]vec
	// crossing is 1 for those that overlap it, and otherwise 0.
	crossing [wide.Doubles]float64
	lanes    int32
}

type centredBox struct{ centre, half vec }

//wide:kernel test
func (b *sieve) testLane(box *centredBox, l int32) {
	if b.crossing[l] = 0; crosses(b.corners[l], box.centre, box.half) {
		b.crossing[l] = 1
	}
}

// crosses is the separating axis test of a box and a triangle.
func crosses(corners *[3]vec, centre, half vec) bool {
	t := [3]vec{corners[0].Sub(centre), corners[1].Sub(centre), corners[2].Sub(centre)}
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[1]))
	beyond := func(a, b, c, half float64) bool {
		return lesser(lesser(a, b), c) > half || greater(greater(a, b), c) < -half
	}
	apart := math.Abs(n.Dot(t[0])) > n.Abs().Dot(half) ||
		beyond(t[0].X, t[1].X, t[2].X, half.X) || beyond(t[0].Y, t[1].Y, t[2].Y, half.Y) || beyond(t[0].Z, t[1].Z, t[2].Z, half.Z)
	// Seen along each axis, the box may lie wholly beyond an edge. The sign of n says which side is out.
	sign := geom.V(math.Copysign(1, n.X), math.Copysign(1, n.Y), math.Copysign(1, n.Z))
	for k := range t {
		e := t[(k+1)%3].Sub(t[k])
		inside, along := t[k].Cross(e).Mul(sign), e.Abs()
		apart = inside.X+float64(half.Y*along.Z)+float64(half.Z*along.Y) < 0 || inside.Y+float64(half.Z*along.X)+float64(half.X*along.Z) < 0 ||
			inside.Z+float64(half.X*along.Y)+float64(half.Y*along.X) < 0 || apart
	}
	return !apart
}

// lesser and greater are one instruction in lanes, where min and max are several.
func lesser(a, b float64) float64 {
	if b < a {
		a = b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		a = b
	}
	return a
}
