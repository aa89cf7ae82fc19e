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
func crosses(t *[3]vec, centre, half vec) bool {
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[1]))
	apart := math.Abs(n.Dot(t[0].Sub(centre))) > n.Abs().Dot(half)
	low, high := t[0].Min(t[1]).Min(t[2]).Sub(centre), t[0].Max(t[1]).Max(t[2]).Sub(centre)
	apart = low.X > half.X || low.Y > half.Y || low.Z > half.Z || high.X < -half.X || high.Y < -half.Y || high.Z < -half.Z || apart
	// Seen along each axis, the box may lie wholly beyond an edge. The sign of n says which side is out.
	sign := geom.V(math.Copysign(1, n.X), math.Copysign(1, n.Y), math.Copysign(1, n.Z))
	for k := range t {
		e := t[(k+1)%3].Sub(t[k])
		inside, along := t[k].Sub(centre).Cross(e).Mul(sign), e.Abs()
		apart = inside.X+float64(half.Y*along.Z)+float64(half.Z*along.Y) < 0 || inside.Y+float64(half.Z*along.X)+float64(half.X*along.Z) < 0 ||
			inside.Z+float64(half.X*along.Y)+float64(half.Y*along.X) < 0 || apart
	}
	return !apart
}
