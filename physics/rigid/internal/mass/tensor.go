package mass

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Tensor is a symmetric 3×3 matrix.
type Tensor struct {
	XX float64 `wire:"XX"`
	YY float64 `wire:"YY"`
	ZZ float64 `wire:"ZZ"`
	XY float64 `wire:"XY"`
	XZ float64 `wire:"XZ"`
	YZ float64 `wire:"YZ"`
}

// Add returns t + u.
func (t Tensor) Add(u Tensor) Tensor {
	return Tensor{t.XX + u.XX, t.YY + u.YY, t.ZZ + u.ZZ, t.XY + u.XY, t.XZ + u.XZ, t.YZ + u.YZ}
}

// Scale returns t times k.
func (t Tensor) Scale(k float64) Tensor {
	return Tensor{float64(t.XX * k), float64(t.YY * k), float64(t.ZZ * k), float64(t.XY * k), float64(t.XZ * k), float64(t.YZ * k)}
}

// Apply returns t·v.
func (t *Tensor) Apply(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(t.XX*v.X) + float64(t.XY*v.Y) + float64(t.XZ*v.Z), Y: float64(t.XY*v.X) + float64(t.YY*v.Y) + float64(t.YZ*v.Z), Z: float64(t.XZ*v.X) + float64(t.YZ*v.Y) + float64(t.ZZ*v.Z)}
}

// Rotated returns r·t·rᵀ.
func (t *Tensor) Rotated(r *geom.Mat3) Tensor {
	x, y, z := geom.V(r.X.X, r.Y.X, r.Z.X), geom.V(r.X.Y, r.Y.Y, r.Z.Y), geom.V(r.X.Z, r.Y.Z, r.Z.Z)
	tx, ty := t.Apply(x), t.Apply(y)
	return Tensor{tx.Dot(x), ty.Dot(y), t.Apply(z).Dot(z), tx.Dot(y), tx.Dot(z), ty.Dot(z)}
}

// Inverse returns t⁻¹, for a positive definite t.
func (t *Tensor) Inverse() Tensor {
	c := Tensor{
		float64(t.YY*t.ZZ) - float64(t.YZ*t.YZ), float64(t.XX*t.ZZ) - float64(t.XZ*t.XZ), float64(t.XX*t.YY) - float64(t.XY*t.XY),
		float64(t.XZ*t.YZ) - float64(t.XY*t.ZZ), float64(t.XY*t.YZ) - float64(t.XZ*t.YY), float64(t.XY*t.XZ) - float64(t.XX*t.YZ),
	}
	return c.Scale(1 / (float64(t.XX*c.XX) + float64(t.XY*c.XY) + float64(t.XZ*c.XZ)))
}

// Even reports whether t is the same about every axis, as for a ball or a cube.
func (t *Tensor) Even() bool {
	return math.Abs(t.XX-t.YY)+math.Abs(t.XX-t.ZZ)+math.Abs(t.XY)+math.Abs(t.XZ)+math.Abs(t.YZ) <= 1e-9*t.XX
}

// Precess returns the spin, in the body's own axes, that a body of inertia t has after dt without torque.
//
// It takes one Newton step of the implicit midpoint rule for Euler's equation, I·w' = -w × Iw, and then restores
// the energy, so that no speed of spin makes it gain any.
func (t *Tensor) Precess(spin geom.Vec3, dt float64) geom.Vec3 {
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

// Turn returns the rotation by a rotation vector of up to about π, from the series for sine and cosine. Its
// length is near 1 but not exactly so.
func Turn(v geom.Vec3) geom.Quat {
	q := float64(v.LenSq() / 4)
	sine := 1 - float64(q*(1.0/6-float64(q*(1.0/120-float64(q*(1.0/5040))))))
	v = v.Scale(sine / 2)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: 1 - float64(q*(0.5-float64(q*(1.0/24-float64(q*(1.0/720))))))}
}
