package dynamics

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// precess returns the spin, in the body's own axes, that a body of inertia t has after dt without torque.
//
// It takes one Newton step of the implicit midpoint rule for Euler's equation, I·w' = -w × Iw, and then restores
// the energy, so that no speed of spin makes it gain any.
func precess(t *geom.Tensor, spin geom.Vec3, dt float64) geom.Vec3 {
	momentum, h := t.Apply(spin), float64(dt/2)
	column := func(axis, inertia geom.Vec3) geom.Vec3 {
		return inertia.AddScaled(spin.Cross(inertia).Sub(momentum.Cross(axis)), h)
	}
	x := column(geom.V(1, 0, 0), geom.V(t.XX, t.XY, t.XZ))
	y := column(geom.V(0, 1, 0), geom.V(t.XY, t.YY, t.YZ))
	z := column(geom.V(0, 0, 1), geom.V(t.XZ, t.YZ, t.ZZ))
	torque, yz := momentum.Cross(spin), y.Cross(z)
	next := spin.AddScaled(geom.V(torque.Dot(yz), torque.Dot(z.Cross(x)), torque.Dot(x.Cross(y))), dt/x.Dot(yz))
	energy := next.Dot(t.Apply(next))
	if !(energy > 0 && energy <= math.MaxFloat64) {
		return spin
	}
	return next.Scale(math.Sqrt(spin.Dot(momentum) / energy))
}
