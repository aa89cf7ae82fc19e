package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// MassProperties describes matter of some density.
type MassProperties struct {
	Mass    float64
	Centre  geom.Vec3
	Inertia geom.Tensor // about Centre
}

// MassProperties returns the properties of a convex solid of density 1, in its own axes.
func (s *Shape) MassProperties() MassProperties {
	switch s.Kind() {
	case KindBox:
		m, q := float64(8*s.Half().X*s.Half().Y*s.Half().Z), s.Half().Mul(s.Half())
		return MassProperties{Mass: m, Inertia: geom.Tensor{XX: q.Y + q.Z, YY: q.X + q.Z, ZZ: q.X + q.Y}.Scale(m / 3)}
	case KindHull:
		return hullMass(s)
	}
	// A cylinder, and two half balls whose centres of mass lie 3r/8 beyond its ends.
	r, h := s.Radius(), s.Half().Y
	tube, ball := float64(2*math.Pi*r*r*h), float64(4*math.Pi/3*r*r*r)
	across := float64(tube*(float64(r*r/4)+float64(h*h/3))) + float64(ball*(float64(0.4*r*r)+float64(h*h)+float64(0.75*r*h)))
	along := float64(tube*(r*r/2)) + float64(ball*(0.4*r*r))
	return MassProperties{Mass: tube + ball, Inertia: geom.Tensor{XX: across, YY: along, ZZ: across}}
}

// hullMass sums the tetrahedra from an inner point to each triangle. One with corners 0, a, b and c has the second
// moment ∫xxᵀ = V/20·(aaᵀ + bbᵀ + ccᵀ + ssᵀ), where s = a + b + c; inertia is linear in that.
func hullMass(s *Shape) MassProperties {
	var p MassProperties
	h := s.Polytope()
	_, triangles := s.Triangles()
	for _, t := range triangles {
		a, b, c := h.Vertices[t[0]].Sub(h.Centre), h.Vertices[t[1]].Sub(h.Centre), h.Vertices[t[2]].Sub(h.Centre)
		volume, sum := float64(a.Dot(b.Cross(c))/6), a.Add(b).Add(c)
		p.Mass += volume
		p.Centre = p.Centre.AddScaled(sum, float64(volume/4))
		p.Inertia = p.Inertia.Add(pointInertia(a).Add(pointInertia(b)).Add(pointInertia(c)).Add(pointInertia(sum)).Scale(volume / 20))
	}
	p.Centre = p.Centre.Scale(1 / p.Mass)
	return MassProperties{p.Mass, p.Centre.Add(h.Centre), p.Inertia.Add(pointInertia(p.Centre).Scale(-p.Mass))}
}

// pointInertia returns the inertia of a unit mass at r.
func pointInertia(r geom.Vec3) geom.Tensor {
	q := r.Mul(r)
	return geom.Tensor{q.Y + q.Z, q.X + q.Z, q.X + q.Y, float64(-r.X * r.Y), float64(-r.X * r.Z), float64(-r.Y * r.Z)}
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

// CoreReach returns how far from the origin the core of a convex shape reaches when it is moved by offset.
func (s *Shape) CoreReach(offset geom.Vec3) (reach float64) {
	if s.kind != KindHull {
		return offset.Abs().Add(s.half).Len()
	}
	for _, v := range s.polytope.Vertices {
		reach = max(reach, v.Add(offset).Len())
	}
	return reach
}

// InnerSphere returns the largest sphere about the centre of mass that fits in a convex shape.
func (s *Shape) InnerSphere() (centre geom.Vec3, radius float64) {
	switch s.kind {
	case KindBox:
		return centre, min(s.half.X, s.half.Y, s.half.Z)
	case KindHull:
		centre, radius = hullMass(s).Centre, math.MaxFloat64
		for _, plane := range s.polytope.Planes {
			radius = min(radius, plane.Offset-plane.Normal.Dot(centre))
		}
		return centre, radius
	}
	return centre, s.radius
}
