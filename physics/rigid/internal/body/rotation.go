package body

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// mostGain is the factor by which a turn may raise the energy of a spin. Smaller errors go both ways, and cancel.
const mostGain = 1.02

// Turn rotates a pose by a rotation vector, and returns the spin after the gyroscopic torque of a step. A free body
// turns by the mean of its spins before and after, which keeps its angular momentum to second order. Any other turns
// as the solver said. After a blow, that turn is not about the new spin, which may then hold more energy than the solver
// gave it. If so, the spin is slowed.
func (b *Body) Turn(p *Pose, spin, turned vec, seconds float64, free bool) vec {
	if p.Rolls() {
		return b.roll(p, spin, turned, seconds, free)
	}
	return b.Tumble(p, spin, turned, seconds, free)
}

// Tumble is Turn for a body that has no roll axis.
func (b *Body) Tumble(p *Pose, spin, turned vec, seconds float64, free bool) vec {
	var before, own vec
	if !b.Isotropic {
		before = p.Axes.ApplyTransposed(spin)
	}
	turned = Clamp(turned, MaxSpin*dt)
	if free && !b.Isotropic {
		own = precess(&b.Inertia, before, seconds)
		turned = Clamp(turned.AddScaled(p.Axes.Apply(own.Sub(before)), float64(seconds/2)), MaxSpin*dt)
	}
	p.Rot = geom.RotationVector(turned).Mul(p.Rot).Unit()
	axes := p.Rot.Matrix()
	p.Axes.X, p.Axes.Y, p.Axes.Z = axes.X, axes.Y, axes.Z
	if b.Isotropic {
		return spin
	}
	if !free {
		own = p.Axes.ApplyTransposed(spin)
		if given, held := before.Dot(b.Inertia.Apply(before)), own.Dot(b.Inertia.Apply(own)); held > float64(given*mostGain) {
			own = own.Scale(math.Sqrt(given / held))
		}
		own = precess(&b.Inertia, own, seconds)
	}
	return Clamp(p.Axes.Apply(own), MaxSpin)
}

// precess returns the spin, in the body's own axes, that a body of inertia I has after dt without torque.
//
// Euler's equation is I·ẇ = Iw × w. The implicit midpoint rule takes its right side at w + Δw/2, and one Newton step
// from Δw = 0 gives
//
//	J·Δw = dt·(Iw × w),  J = I + (dt/2)·(skew(w)·I - skew(Iw))
//
// which Cramer's rule solves. The result is scaled to keep the energy w·Iw, so that no speed of spin gains any.
func precess(t *geom.Tensor, spin geom.Vec3, dt float64) geom.Vec3 {
	momentum, h := t.Apply(spin), float64(dt/2)
	// The columns of J. Those of skew(Iw) are spelt out, since a third of each is 0.
	w, m := spin.Scale(h), momentum.Scale(h)
	x, y, z := geom.V(t.XX, t.XY, t.XZ), geom.V(t.XY, t.YY, t.YZ), geom.V(t.XZ, t.YZ, t.ZZ)
	x, y, z = x.Add(w.Cross(x)), y.Add(w.Cross(y)), z.Add(w.Cross(z))
	x.Y, x.Z, y.X, y.Z, z.X, z.Y = x.Y-m.Z, x.Z+m.Y, y.X+m.Z, y.Z-m.X, z.X-m.Y, z.Y+m.X
	torque, yz := momentum.Cross(spin), y.Cross(z)
	across := x.Cross(torque)
	next := spin.AddScaled(geom.V(torque.Dot(yz), across.Dot(z), -across.Dot(y)), dt/x.Dot(yz))
	energy := next.Dot(t.Apply(next))
	if !(energy > 0 && energy <= math.MaxFloat64) {
		return spin
	}
	return next.Scale(math.Sqrt(spin.Dot(momentum) / energy))
}
