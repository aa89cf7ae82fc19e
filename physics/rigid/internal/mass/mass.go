// Package mass works out the volume, centre and inertia of shapes, and holds the symmetric matrices they need.
package mass

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Properties describes matter of some density.
type Properties struct {
	Mass    float64
	Centre  geom.Vec3
	Inertia Tensor // about Centre
}

// Of returns the properties of a convex solid of density 1, in its own axes.
func Of(s *shape.Shape) Properties {
	switch s.Kind() {
	case shape.KindBox:
		m, q := float64(8*s.Half().X*s.Half().Y*s.Half().Z), s.Half().Mul(s.Half())
		return Properties{Mass: m, Inertia: Tensor{XX: q.Y + q.Z, YY: q.X + q.Z, ZZ: q.X + q.Y}.Scale(m / 3)}
	case shape.KindHull:
		return ofHull(s)
	}
	// A cylinder, and two half balls whose centres of mass lie 3r/8 beyond its ends.
	r, h := s.Radius(), s.Half().Y
	tube, ball := float64(2*math.Pi*r*r*h), float64(4*math.Pi/3*r*r*r)
	across := float64(tube*(float64(r*r/4)+float64(h*h/3))) + float64(ball*(float64(0.4*r*r)+float64(h*h)+float64(0.75*r*h)))
	along := float64(tube*(r*r/2)) + float64(ball*(0.4*r*r))
	return Properties{Mass: tube + ball, Inertia: Tensor{XX: across, YY: along, ZZ: across}}
}

// ofHull sums the tetrahedra from an inner point to each triangle. One with corners 0, a, b and c has the second
// moment ∫xxᵀ = V/20·(aaᵀ + bbᵀ + ccᵀ + ssᵀ), where s = a + b + c; inertia is linear in that.
func ofHull(s *shape.Shape) Properties {
	var p Properties
	h := s.Polytope()
	_, triangles := s.Triangles()
	for _, t := range triangles {
		a, b, c := h.Vertices[t[0]].Sub(h.Centre), h.Vertices[t[1]].Sub(h.Centre), h.Vertices[t[2]].Sub(h.Centre)
		volume, sum := float64(a.Dot(b.Cross(c))/6), a.Add(b).Add(c)
		p.Mass += volume
		p.Centre = p.Centre.AddScaled(sum, float64(volume/4))
		p.Inertia = p.Inertia.Add(point(a).Add(point(b)).Add(point(c)).Add(point(sum)).Scale(volume / 20))
	}
	p.Centre = p.Centre.Scale(1 / p.Mass)
	return Properties{p.Mass, p.Centre.Add(h.Centre), p.Inertia.Add(point(p.Centre).Scale(-p.Mass))}
}

// point returns the inertia of a unit mass at r.
func point(r geom.Vec3) Tensor {
	q := r.Mul(r)
	return Tensor{q.Y + q.Z, q.X + q.Z, q.X + q.Y, float64(-r.X * r.Y), float64(-r.X * r.Z), float64(-r.Y * r.Z)}
}

// Placed returns p turned and then moved.
func (p Properties) Placed(rot *geom.Mat3, pos geom.Vec3) Properties {
	return Properties{p.Mass, rot.Apply(p.Centre).Add(pos), p.Inertia.Rotated(rot)}
}

// Scale returns p at k times the density.
func (p Properties) Scale(k float64) Properties {
	return Properties{float64(p.Mass * k), p.Centre, p.Inertia.Scale(k)}
}

// Add returns p and q joined, by the parallel axis theorem. Where they overlap, both count.
func (p Properties) Add(q Properties) Properties {
	if p.Mass == 0 {
		return q
	}
	m, apart := p.Mass+q.Mass, q.Centre.Sub(p.Centre)
	return Properties{m, p.Centre.AddScaled(apart, q.Mass/m), p.Inertia.Add(q.Inertia).Add(point(apart).Scale(p.Mass * q.Mass / m))}
}
