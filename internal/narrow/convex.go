package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

type kind uint8

// A kind says how a Convex is stored. A capsule has closed forms against the kinds up to box.
const (
	capsule kind = iota // or a sphere, or a point
	triangle
	box
	cylinder
	general   // any shape, by its own support function
	ellipsoid // a sphere or a capsule that is scaled unevenly
)

// Convex is a placed convex shape: a core, and all within a radius of it. The zero value is a point at the origin.
type Convex struct {
	kind   kind
	radius float64
	// v is a capsule's two ends, a triangle's corners, the unit axes of a box or a cylinder, or the scaled axes of the others.
	v [3]geom.Vec3
	// origin is where the axes meet.
	origin geom.Vec3
	// half is, in lengths of the axes, half the size of a box or a cylinder, or half of an ellipsoid's segment.
	half  geom.Vec3
	shape *shape.Shape // of the general kind
}

// Set makes c a placed shape, which may not be a mesh.
func (c *Convex) Set(s *shape.Shape, f *shape.Frame) { c.place(s, &f.Rot, f.Scale, f.Pos) }

func (c *Convex) place(s *shape.Shape, rot *geom.Mat3, scale, pos geom.Vec3) {
	size := scale.Abs()
	c.radius, c.origin = 0, pos
	switch s.Kind() {
	case shape.KindSphere, shape.KindCapsule:
		if size.X == size.Y && size.X == size.Z {
			end := rot.Y.Scale(s.Half().Y * size.Y)
			c.SetCapsule(pos.Sub(end), pos.Add(end), float64(s.Radius()*size.X))
		} else {
			c.kind, c.half = ellipsoid, geom.V(0, s.Half().Y/s.Radius(), 0)
			c.setAxes(rot, size.Scale(s.Radius()))
		}
	case shape.KindBox:
		c.kind, c.half = box, s.Half().Mul(size)
		c.v[0], c.v[1], c.v[2] = rot.X, rot.Y, rot.Z
	case shape.KindCylinder:
		c.kind, c.half = cylinder, s.Half().Mul(size)
		c.v[0], c.v[1], c.v[2] = rot.X, rot.Y, rot.Z
	case shape.KindHull, shape.KindMesh:
		c.kind, c.shape = general, s
		c.setAxes(rot, scale)
	}
}

// polytope returns the faces of a general shape that has them, or nil.
func (c *Convex) polytope() *shape.Polytope {
	if c.kind != general {
		return nil
	}
	return c.shape.Polytope()
}

func (c *Convex) setAxes(rot *geom.Mat3, scale geom.Vec3) {
	c.v[0], c.v[1], c.v[2] = rot.X.Scale(scale.X), rot.Y.Scale(scale.Y), rot.Z.Scale(scale.Z)
}

// SetCapsule makes c the points within radius of a segment. The ends may be equal, and the radius 0.
func (c *Convex) SetCapsule(a, b geom.Vec3, radius float64) {
	c.kind, c.radius, c.v[0], c.v[1] = capsule, radius, a, b
}

// Capsule returns c's segment and radius, if it is a capsule, a sphere or a point.
func (c *Convex) Capsule() (a, b geom.Vec3, radius float64, ok bool) {
	return c.v[0], c.v[1], c.radius, c.kind == capsule
}

// SetTriangle makes c a triangle, both of whose faces collide. It need not have an area.
func (c *Convex) SetTriangle(p, q, r geom.Vec3) {
	c.kind, c.radius, c.v[0], c.v[1], c.v[2] = triangle, 0, p, q, r
}

// Translate moves c.
func (c *Convex) Translate(offset geom.Vec3) {
	if c.kind <= triangle {
		c.v[0], c.v[1], c.v[2] = c.v[0].Add(offset), c.v[1].Add(offset), c.v[2].Add(offset)
	} else {
		c.origin = c.origin.Add(offset)
	}
}

// Support returns a point of c that is farthest along dir, which may have any length.
func (c *Convex) Support(dir geom.Vec3) geom.Vec3 {
	p := c.core(dir, geom.Vec3{})
	if c.radius > 0 {
		return p.AddScaled(dir.Unit(), c.radius)
	}
	return p
}

// along returns the product of a vector with each axis.
func (c *Convex) along(d geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: c.v[0].Dot(d), Y: c.v[1].Dot(d), Z: c.v[2].Dot(d)}
}

// combine returns a sum of the axes.
func (c *Convex) combine(k geom.Vec3) geom.Vec3 {
	return c.v[0].Scale(k.X).AddScaled(c.v[1], k.Y).AddScaled(c.v[2], k.Z)
}

// core is Support without the radius. It is measured from a point nearby, to keep its digits far from the origin.
func (c *Convex) core(dir, from geom.Vec3) geom.Vec3 {
	if c.kind <= triangle {
		best := 0
		if c.v[1].Sub(c.v[0]).Dot(dir) > 0 {
			best = 1
		}
		if c.kind == triangle && c.v[2].Sub(c.v[best]).Dot(dir) > 0 {
			best = 2
		}
		return c.v[best].Sub(from)
	}
	d := geom.Vec3{X: c.v[0].Dot(dir), Y: c.v[1].Dot(dir), Z: c.v[2].Dot(dir)}
	var p geom.Vec3
	switch c.kind {
	case box:
		p = geom.V(math.Copysign(c.half.X, d.X), math.Copysign(c.half.Y, d.Y), math.Copysign(c.half.Z, d.Z))
	case cylinder:
		p = rimPoint(c.half, d)
	case general:
		p = c.shape.Support(d)
	case capsule, triangle: // above
	case ellipsoid:
		p = d.Unit()
		p.Y += math.Copysign(c.half.Y, d.Y)
	}
	return c.origin.Sub(from).AddScaled(c.v[0], p.X).AddScaled(c.v[1], p.Y).AddScaled(c.v[2], p.Z)
}

// middle returns some point of c's core, away from its surface if it has an inside.
func (c *Convex) middle() geom.Vec3 {
	if c.kind <= triangle {
		return c.v[0].Add(c.v[1]).Scale(0.5)
	}
	if h := c.polytope(); h != nil {
		return c.origin.Add(c.combine(h.Centre))
	}
	return c.origin
}

// FaceNormal returns, of the faces of c that touch point, the outward unit normal that is most along normal.
// If c is round, or no face is near the point, that is normal itself.
func (c *Convex) FaceNormal(point, normal geom.Vec3) geom.Vec3 {
	best, most := normal, -unlimited
	offer := func(n geom.Vec3) {
		if along := n.Dot(normal); along > most {
			best, most = n, along
		}
	}
	switch c.kind {
	case triangle:
		if n, _, ok := areaNormal(c.v[1].Sub(c.v[0]), c.v[2].Sub(c.v[1])); ok {
			n = n.Unit()
			offer(n)
			offer(n.Neg())
		}
	case box:
		p := c.along(point.Sub(c.origin))
		for i, axis := range [...][2]float64{{p.X, c.half.X}, {p.Y, c.half.Y}, {p.Z, c.half.Z}} {
			if axis[0] >= axis[1]-shape.Slack {
				offer(c.v[i])
			}
			if -axis[0] >= axis[1]-shape.Slack {
				offer(c.v[i].Neg())
			}
		}
	case cylinder:
		return c.cylinderNormal(point, normal)
	case capsule, ellipsoid:
	case general:
		h := c.shape.Polytope()
		if h == nil {
			break
		}
		// The axes are orthogonal, so dividing each by its square inverts them.
		per := geom.V(1/c.v[0].LenSq(), 1/c.v[1].LenSq(), 1/c.v[2].LenSq())
		p := c.along(point.Sub(c.origin)).Mul(per)
		slack := float64(shape.Slack*math.Sqrt(max(per.X, per.Y, per.Z))) + float64(2*shape.FaceTolerance(c.shape.Bounds().Half()))
		for i := range h.Planes {
			if plane := &h.Planes[i]; plane.Normal.Dot(p)-plane.Offset >= -slack {
				offer(c.combine(plane.Normal.Mul(per)).Unit())
			}
		}
	}
	return best
}

// BoxConvex returns a box along the axes as a convex shape.
func BoxConvex(b geom.Box) Convex {
	return Convex{kind: box, origin: b.Centre(), half: b.Half(), v: [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}}
}
