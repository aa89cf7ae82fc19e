package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// tightHullVertices is the most vertices that BoundsIn will visit to bound a hull exactly.
const tightHullVertices = 8

// BoundsIn returns a box that holds the placed shape.
func (s *Shape) BoundsIn(f *Frame) geom.Box {
	low, high := s.Corners(f)
	return geom.Box{Min: low, Max: high}
}

// Corners returns those of [Shape.BoundsIn], in registers. Round shapes and small hulls are bounded exactly, and any
// other by its own box.
func (s *Shape) Corners(f *Frame) (low, high geom.Vec3) {
	x, y, z := f.Rot.X.Scale(f.Scale.X), f.Rot.Y.Scale(f.Scale.Y), f.Rot.Z.Scale(f.Scale.Z)
	if s.kind == KindSphere || s.kind == KindCapsule {
		sphere := geom.V(geom.V(x.X, y.X, z.X).Len(), geom.V(x.Y, y.Y, z.Y).Len(), geom.V(x.Z, y.Z, z.Z).Len())
		half := sphere.Scale(s.radius).AddScaled(y.Abs(), s.half.Y)
		return f.Pos.Sub(half), f.Pos.Add(half)
	}
	if s.kind == KindHull && len(s.polytope.Vertices) <= tightHullVertices {
		low = geom.V(miss, miss, miss)
		high = low.Neg()
		for _, v := range s.polytope.Vertices {
			p := x.Scale(v.X).AddScaled(y, v.Y).AddScaled(z, v.Z)
			low, high = low.Min(p), high.Max(p)
		}
		return low.Add(f.Pos), high.Add(f.Pos)
	}
	c, h := s.bounds.Min.Add(s.bounds.Max).Scale(0.5), s.bounds.Max.Sub(s.bounds.Min).Scale(0.5)
	c = x.Scale(c.X).AddScaled(y, c.Y).AddScaled(z, c.Z).Add(f.Pos)
	h = x.Abs().Scale(h.X).AddScaled(y.Abs(), h.Y).AddScaled(z.Abs(), h.Z)
	if s.cylinder.radius > 0 {
		h = h.Min(s.cylinder.half(x, y, z))
	}
	return c.Sub(h), c.Add(h)
}

// boundingCylinder is a cylinder about the centre of a shape's bounds, along one of its axes. Trees, rocks and pillars
// are round, and are turned any way about their stems. The zero value is none.
type boundingCylinder struct {
	axis           int
	radius, length float64 // length is from the centre to an end
}

// fitCylinder returns the smallest cylinder around points that have the given bounds, or none if their box is as good.
func fitCylinder(bounds geom.Box, points func(yield func(geom.Vec3) bool)) (best boundingCylinder) {
	centre, half := bounds.Centre(), bounds.Half()
	across := func(p geom.Vec3) geom.Vec3 { p = p.Mul(p); return geom.V(p.Y+p.Z, p.Z+p.X, p.X+p.Y) }
	var squares geom.Vec3
	for p := range points {
		squares = squares.Max(across(p.Sub(centre)))
	}
	corner, least := across(half), 0.9
	for axis, d := range [...][3]float64{{squares.X, corner.X, half.X}, {squares.Y, corner.Y, half.Y}, {squares.Z, corner.Z, half.Z}} {
		if share := d[0] / d[1]; share < least {
			best, least = boundingCylinder{axis, float64(math.Sqrt(d[0]) * (1 + 0x1p-40)), d[2]}, share
		}
	}
	return best
}

// half returns half the size of the box around the cylinder, given where the shape's axes are taken to.
func (c *boundingCylinder) half(x, y, z geom.Vec3) geom.Vec3 {
	switch c.axis {
	case 1:
		x, y = y, x
	case 2:
		x, z = z, x
	}
	squares := y.Mul(y).Add(z.Mul(z))
	return geom.V(math.Sqrt(squares.X), math.Sqrt(squares.Y), math.Sqrt(squares.Z)).Scale(c.radius).AddScaled(x.Abs(), c.length)
}

// OuterSphere returns a sphere that holds the shape. For a hull it is often far tighter than a box that has been turned.
func (s *Shape) OuterSphere() (centre geom.Vec3, radius float64) {
	centre = s.bounds.Min.Add(s.bounds.Max).Scale(0.5)
	if s.kind == KindHull && s.polytope != nil {
		return centre, s.polytope.outerRadius
	}
	return centre, s.bounds.Max.Sub(centre).Len()
}

// CoreReach returns a distance from the origin that holds the core of a shape when it is moved by offset. The
// core is the shape less its [Shape.Radius].
func (s *Shape) CoreReach(offset geom.Vec3) (reach float64) {
	if s.kind == KindCylinder {
		return cylinder{s}.reach(offset)
	}
	if s.kind == KindMesh {
		return offset.Add(s.bounds.Centre()).Abs().Add(s.bounds.Half()).Len()
	}
	if s.polytope == nil {
		return offset.Abs().Add(s.half).Len()
	}
	for _, v := range s.polytope.Vertices {
		reach = max(reach, v.Add(offset).Len())
	}
	return reach
}
