package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

type vec = geom.Vec3

type colliderKind uint8

const (
	ball         colliderKind = iota // a point with a radius
	rod                              // a segment with a radius
	boxKind                          // this and the next two have faces
	hullKind                         //
	triangleKind                     // its one face is turned toward the body
	oval                             // a sphere or a capsule under an uneven scale
)

// Collider is a placed shape. Setting it again reuses its memory.
type Collider struct {
	kind     colliderKind
	mirrored bool // its faces run clockwise
	radius   float64
	centre   vec
	// A ball or a rod has two vertices, which are the same for a ball.
	vertices []vec
	planes   []shape.Plane
	faces    [][]uint16
	edges    []shape.Edge
	half     vec // of a box
	// solid and frame are kept for hulls and ovals.
	solid *shape.Shape
	frame shape.Frame
}

// The corners of a box are numbered by their bits, x first, and its faces run +x, +y, +z, -x, -y, -z.
var (
	boxFaces = [][]uint16{{1, 3, 7, 5}, {2, 6, 7, 3}, {4, 5, 7, 6}, {0, 4, 6, 2}, {0, 1, 5, 4}, {0, 2, 3, 1}}
	boxEdges = []shape.Edge{
		edge(0, 1, 4, 5), edge(2, 3, 5, 1), edge(4, 5, 2, 4), edge(6, 7, 1, 2),
		edge(0, 2, 5, 3), edge(1, 3, 0, 5), edge(4, 6, 3, 2), edge(5, 7, 2, 0),
		edge(0, 4, 3, 4), edge(1, 5, 4, 0), edge(2, 6, 1, 3), edge(3, 7, 0, 1),
	}
	triangleFaces = [][]uint16{{0, 1, 2}}
	triangleEdges = []shape.Edge{edge(0, 1, 0, 0), edge(1, 2, 0, 0), edge(2, 0, 0, 0)}
)

func edge(a, b, left, right uint16) shape.Edge {
	return shape.Edge{A: a, B: b, Left: left, Right: right}
}

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, 8))
	}
	return s[:n]
}

func (c *Collider) round() bool { return c.kind <= rod }

// Set places a convex solid, unscaled.
func (c *Collider) Set(s *shape.Shape, rot *geom.Mat3, pos vec) {
	switch s.Kind() {
	case shape.KindBox:
		c.setBox(s.Half(), rot, pos)
	case shape.KindHull:
		c.setHull(s, rot, geom.V(1, 1, 1), pos)
	default:
		c.setRound(pos, rot.Y.Scale(s.Half().Y), s.Radius())
	}
}

// SetScaled places a convex solid by a frame.
func (c *Collider) SetScaled(s *shape.Shape, f *shape.Frame) {
	switch size := f.Scale.Abs(); {
	case s.Kind() == shape.KindBox:
		c.setBox(s.Half().Mul(size), &f.Rot, f.Pos)
	case s.Kind() == shape.KindHull:
		c.setHull(s, &f.Rot, f.Scale, f.Pos)
	case size.X == size.Y && size.X == size.Z:
		c.setRound(f.Pos, f.Rot.Y.Scale(s.Half().Y*size.Y), float64(s.Radius()*size.X))
	default:
		c.kind, c.radius, c.centre, c.solid, c.frame = oval, 0, f.Pos, s, *f
		c.vertices, c.planes = c.vertices[:0], c.planes[:0]
	}
}

// SetSphere makes c a sphere.
func (c *Collider) SetSphere(centre vec, radius float64) { c.setRound(centre, vec{}, radius) }

func (c *Collider) setRound(centre, half vec, radius float64) {
	c.kind, c.radius, c.centre = rod, radius, centre
	if half == (vec{}) {
		c.kind = ball
	}
	c.vertices, c.planes = resize(c.vertices, 2), c.planes[:0]
	c.vertices[0], c.vertices[1] = centre.Sub(half), centre.Add(half)
}

func (c *Collider) setBox(half vec, rot *geom.Mat3, pos vec) {
	c.kind, c.mirrored, c.radius, c.centre, c.half = boxKind, false, 0, pos, half
	c.faces, c.edges = boxFaces, boxEdges
	c.vertices, c.planes = resize(c.vertices, 8), resize(c.planes, 6)
	v, p := (*[8]vec)(c.vertices), (*[6]shape.Plane)(c.planes)
	x, y, z := rot.X.Scale(half.X), rot.Y.Scale(half.Y), rot.Z.Scale(half.Z)
	low, high, sum, diff := pos.Sub(z), pos.Add(z), x.Add(y), x.Sub(y)
	v[0], v[1], v[2], v[3] = low.Sub(sum), low.Add(diff), low.Sub(diff), low.Add(sum)
	v[4], v[5], v[6], v[7] = high.Sub(sum), high.Add(diff), high.Sub(diff), high.Add(sum)
	at := rot.ApplyTransposed(pos)
	p[0].Normal, p[0].Offset, p[3].Normal, p[3].Offset = rot.X, half.X+at.X, rot.X.Neg(), half.X-at.X
	p[1].Normal, p[1].Offset, p[4].Normal, p[4].Offset = rot.Y, half.Y+at.Y, rot.Y.Neg(), half.Y-at.Y
	p[2].Normal, p[2].Offset, p[5].Normal, p[5].Offset = rot.Z, half.Z+at.Z, rot.Z.Neg(), half.Z-at.Z
}

func (c *Collider) setHull(s *shape.Shape, rot *geom.Mat3, scale, pos vec) {
	h := s.Polytope()
	c.kind, c.mirrored, c.radius, c.faces, c.edges = hullKind, scale.X*scale.Y*scale.Z < 0, 0, h.Faces, h.Edges
	c.solid, c.frame.Rot, c.frame.Scale, c.frame.Pos = s, *rot, scale, pos
	c.vertices, c.planes = resize(c.vertices, len(h.Vertices)), resize(c.planes, len(h.Planes))
	c.centre = rot.Apply(h.Centre.Mul(scale)).Add(pos)
	vertices, planes := c.vertices[:len(h.Vertices)], c.planes[:len(h.Planes)]
	for i := range h.Vertices {
		vertices[i] = rot.Apply(h.Vertices[i].Mul(scale)).Add(pos)
	}
	scaled := scale != geom.V(1, 1, 1)
	for i := range h.Planes {
		n, offset := h.Planes[i].Normal, h.Planes[i].Offset
		if scaled {
			n = n.Mul(c.frame.InverseScale())
			n, offset = n.Unit(), offset/n.Len()
		}
		n = rot.Apply(n)
		planes[i].Normal, planes[i].Offset = n, offset+n.Dot(pos)
	}
}

// setTriangle makes c a triangle, and reports whether it has an area.
func (c *Collider) setTriangle(p, q, r vec) bool {
	n := q.Sub(p).Cross(r.Sub(p))
	size := n.Len()
	if !(size > 1e-14) {
		return false
	}
	n = n.Scale(1 / size)
	c.kind, c.mirrored, c.radius, c.centre = triangleKind, false, 0, p.Add(q).Add(r).Scale(1.0/3)
	c.faces, c.edges = triangleFaces, triangleEdges
	c.vertices, c.planes = resize(c.vertices, 3), resize(c.planes, 1)
	c.vertices[0], c.vertices[1], c.vertices[2] = p, q, r
	c.planes[0] = shape.Plane{Normal: n, Offset: n.Dot(p)}
	return true
}

// face turns a triangle's one face toward a point.
func (c *Collider) face(p vec) {
	if c.kind == triangleKind && height(&c.planes[0], p) < 0 {
		c.planes[0], c.mirrored = shape.Plane{Normal: c.planes[0].Normal.Neg(), Offset: -c.planes[0].Offset}, !c.mirrored
	}
}

// setShifted makes c a moved copy of from.
func (c *Collider) setShifted(from *Collider, by vec) {
	vertices, planes := resize(c.vertices, len(from.vertices)), resize(c.planes, len(from.planes))
	*c = *from
	c.vertices, c.planes, c.centre, c.frame.Pos = vertices, planes, from.centre.Add(by), from.frame.Pos.Add(by)
	for i, v := range from.vertices {
		vertices[i] = v.Add(by)
	}
	for i, p := range from.planes {
		planes[i] = shape.Plane{Normal: p.Normal, Offset: p.Offset + p.Normal.Dot(by)}
	}
}

func height(p *shape.Plane, v vec) float64 { return p.Normal.Dot(v) - p.Offset }

// least returns how far back along n the shape's core reaches.
func (c *Collider) least(n vec) float64 {
	if c.kind == boxKind {
		p := c.planes[:3]
		return n.Dot(c.centre) - float64(math.Abs(n.Dot(p[0].Normal))*c.half.X) - float64(math.Abs(n.Dot(p[1].Normal))*c.half.Y) - float64(math.Abs(n.Dot(p[2].Normal))*c.half.Z)
	}
	least := math.MaxFloat64
	for i := range c.vertices {
		least = min(least, n.Dot(c.vertices[i]))
	}
	return least
}

// lowest returns the vertex that is farthest back along n.
func (c *Collider) lowest(n vec) vec {
	if c.kind == boxKind {
		p := c.planes[:3]
		return c.vertices[bit(n.Dot(p[0].Normal) < 0)|bit(n.Dot(p[1].Normal) < 0)<<1|bit(n.Dot(p[2].Normal) < 0)<<2]
	}
	least, best := math.MaxFloat64, 0
	for i := range c.vertices {
		if d := n.Dot(c.vertices[i]); d < least {
			least, best = d, i
		}
	}
	return c.vertices[best]
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// above returns the gap between the shape and a plane.
func (c *Collider) above(p *shape.Plane) float64 { return c.least(p.Normal) - p.Offset - c.radius }

// winding returns the normal about which a face runs anticlockwise.
func (c *Collider) winding(face int) vec {
	if c.mirrored {
		return c.planes[face].Normal.Neg()
	}
	return c.planes[face].Normal
}

// over reports whether p lies over a face, or at most slack outside it.
func (c *Collider) over(face int, p vec, slack float64) bool {
	loop, n := c.faces[face], c.winding(face)
	from := c.vertices[loop[len(loop)-1]]
	for _, i := range loop {
		to := c.vertices[i]
		out := to.Sub(from).Cross(n)
		if d := out.Dot(p.Sub(from)); d > 0 && d*d > slack*slack*out.LenSq() {
			return false
		}
		from = to
	}
	return true
}
