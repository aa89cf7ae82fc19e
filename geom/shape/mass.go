package shape

import (
	"github.com/terrane/terrane/geom"
)

// MassProperties describes matter of some density.
type MassProperties struct {
	Mass    float64
	Centre  geom.Vec3
	Inertia geom.Tensor // about Centre
}

// pointInertia returns the inertia of a unit mass at r.
func pointInertia(r geom.Vec3) geom.Tensor {
	q := r.Mul(r)
	return geom.Tensor{
		XX: q.Y + q.Z, YY: q.X + q.Z, ZZ: q.X + q.Y,
		XY: float64(-r.X * r.Y), XZ: float64(-r.X * r.Z), YZ: float64(-r.Y * r.Z),
	}
}

// Placed returns p turned and then moved.
func (p MassProperties) Placed(rot *geom.Mat3, pos geom.Vec3) MassProperties {
	return MassProperties{p.Mass, rot.Apply(p.Centre).Add(pos), p.Inertia.Rotated(rot)}
}

// Scale returns p at k times the density.
func (p MassProperties) Scale(k float64) MassProperties {
	return MassProperties{float64(p.Mass * k), p.Centre, p.Inertia.Scale(k)}
}

// Add returns p and q joined, by the parallel axis theorem. Where they overlap, both count.
func (p MassProperties) Add(q MassProperties) MassProperties {
	if p.Mass == 0 {
		return q
	}
	m, apart := p.Mass+q.Mass, q.Centre.Sub(p.Centre)
	return MassProperties{m, p.Centre.AddScaled(apart, q.Mass/m), p.Inertia.Add(q.Inertia).Add(pointInertia(apart).Scale(p.Mass * q.Mass / m))}
}
