// Package submerged measures the part of a convex shape that is in a box of water. Y is up.
//
// By the divergence theorem, the volume beneath the plane y = 0 is the flux of the field (0, y, 0) out of its surface. That
// field is zero on the plane, and runs along any upright wall. So only the shape's own faces count, clipped to the water,
// and the cuts need no caps. The moments follow likewise, from (0, x·y, 0), (0, y²/2, 0) and (0, z·y, 0).
package submerged

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

type vec = geom.Vec3

// Part is what is under water of a shape.
type Part struct {
	// Moment is the Volume times its centre.
	Volume float64
	Moment geom.Vec3
	// Area is that of the waterplane, which the top of the box cuts from the shape, less what the bottom cuts. XX, XZ and
	// ZZ are the integrals of x², x·z and z² over it.
	Area, XX, XZ, ZZ float64
}

func (p Part) minus(q Part) Part {
	return Part{p.Volume - q.Volume, p.Moment.Sub(q.Moment), p.Area - q.Area, p.XX - q.XX, p.XZ - q.XZ, p.ZZ - q.ZZ}
}

// Of returns the part of a shape that is in a box. The frame must not scale it. A mesh has none.
func Of(s *shape.Shape, f *shape.Frame, water geom.Box) Part {
	low, high := s.Corners(f)
	bounds := geom.Box{Min: low, Max: high}
	if !bounds.Overlaps(water) {
		return Part{}
	}
	if water.Contains(bounds) && s.Kind() != shape.KindHull { // a hull's mass costs more than its faces
		volume := s.MassProperties().Mass
		return Part{Volume: volume, Moment: f.Pos.Scale(volume)}
	}
	var c clipper
	c.addWall(vec{X: -1}, -water.Min.X, water.Min.X > low.X)
	c.addWall(vec{X: 1}, water.Max.X, water.Max.X < high.X)
	c.addWall(vec{Z: -1}, -water.Min.Z, water.Min.Z > low.Z)
	c.addWall(vec{Z: 1}, water.Max.Z, water.Max.Z < high.Z)
	top := water.Max.Y
	if top >= high.Y {
		top = high.Y + (high.Y - low.Y) // well above even the polygons that stand for a round shape
	}
	part := c.beneath(s, f, top)
	if water.Min.Y > low.Y {
		part = part.minus(c.beneath(s, f, water.Min.Y))
	}
	return part
}

// beneath returns the part of a shape that is within the walls and beneath a level.
func (c *clipper) beneath(s *shape.Shape, f *shape.Frame, level float64) Part {
	c.sum = Part{}
	pos := f.Pos.Sub(vec{Y: level})
	switch s.Kind() {
	case shape.KindSphere, shape.KindCapsule:
		if s.Half().Y == 0 && c.count == 0 {
			c.sum = sphereCap(pos, s.Radius())
		} else {
			c.addCapsule(pos, f.Rot.Y, s.Radius(), s.Half().Y)
		}
	case shape.KindCylinder:
		r, h := s.Half().X, s.Half().Y
		c.addLathe(pos, f.Rot.Y, []ring{{0, -h}, {r, -h}, {r, h}, {0, h}})
	case shape.KindBox:
		c.addBox(pos, f.Rot.X.Scale(s.Half().X), f.Rot.Y.Scale(s.Half().Y), f.Rot.Z.Scale(s.Half().Z))
	case shape.KindHull:
		vertices, triangles := s.Triangles()
		at := func(i uint32) vec { return f.Rot.Apply(vertices[i].Wide()).Add(pos) }
		for _, t := range triangles {
			c.addFace([]vec{at(t[0]), at(t[1]), at(t[2])})
		}
	case shape.KindMesh:
	}
	c.sum.Moment.Y += float64(level * c.sum.Volume)
	return c.sum
}

// sphereCap returns the part of a sphere beneath y = 0. A cap of depth d has the volume π·d²·(r - d/3), and a moment about
// the sphere's centre of π·a⁴/4, where a² = d·(2r - d) is the square of the waterplane's radius.
func sphereCap(centre vec, r float64) Part {
	d := max(0, min(r+r, r-centre.Y))
	square := float64(d * (r + r - d))
	volume, area, own := float64(math.Pi*d*d*(r-float64(d/3))), float64(math.Pi*square), float64(math.Pi/4*square*square)
	return Part{
		volume, centre.Scale(volume).Sub(vec{Y: own}), area,
		own + float64(area*centre.X*centre.X), float64(area * centre.X * centre.Z), own + float64(area*centre.Z*centre.Z),
	}
}

// addBox adds the box with three half edges, which are right-handed.
func (c *clipper) addBox(centre, x, y, z vec) {
	for range 3 {
		top, bottom := centre.Add(z), centre.Sub(z)
		p, q := x.Add(y), y.Sub(x)
		c.addFace([]vec{top.Add(p), top.Add(q), top.Sub(p), top.Sub(q)})
		c.addFace([]vec{bottom.Add(p), bottom.Sub(q), bottom.Sub(p), bottom.Add(q)})
		x, y, z = y, z, x
	}
}
