package narrow

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Collider is a Convex with its vertices and faces worked out in world axes, as SAT and clipping need them. Setting
// it again reuses its memory.
type Collider struct {
	convex   Convex
	sphere   bool // a capsule of no length
	mirrored bool // its faces run clockwise
	centre   geom.Vec3
	// A capsule has two vertices and no faces, and a smooth shape has neither. A triangle has one face, which is turned
	// toward the body.
	vertices []geom.Vec3
	planes   []shape.Plane
	faces    [][]uint16
	edges    []shape.Edge
	// hull is that of one that is not scaled, or nil. Most tests of a hull of many vertices end with only a few of them seen. So
	// it starts folded, with no vertices or planes placed, and top is where the last climb over it ended.
	hull   *shape.Polytope
	folded bool
	top    uint16
}

// fewVertices is the most that a hull may have and be placed at once.
const fewVertices = 8

// The corners of a box are numbered by their bits, x first, and its faces run +x, +y, +z, -x, -y, -z.
var (
	boxFaces = [][]uint16{{1, 3, 7, 5}, {2, 6, 7, 3}, {4, 5, 7, 6}, {0, 4, 6, 2}, {0, 1, 5, 4}, {0, 2, 3, 1}}
	boxEdges = []shape.Edge{
		edge(0, 1, 4, 5), edge(2, 3, 5, 1), edge(4, 5, 2, 4), edge(6, 7, 1, 2),
		edge(0, 2, 5, 3), edge(1, 3, 0, 5), edge(4, 6, 3, 2), edge(5, 7, 2, 0),
		edge(0, 4, 3, 4), edge(1, 5, 4, 0), edge(2, 6, 1, 3), edge(3, 7, 0, 1),
	}
	boxSpokes     = spokesOf(boxEdges, 8)
	triangleFaces = [][]uint16{{0, 1, 2}}
	triangleEdges = []shape.Edge{edge(0, 1, 0, 0), edge(1, 2, 0, 0), edge(2, 0, 0, 0)}
)

func edge(a, b, left, right uint16) shape.Edge {
	return shape.Edge{A: a, B: b, Left: left, Right: right}
}

// spokesOf lists the neighbours of each vertex. It leaves out the faces.
func spokesOf(edges []shape.Edge, vertices int) [][]shape.Spoke {
	spokes := make([][]shape.Spoke, vertices)
	for _, e := range edges {
		spokes[e.A], spokes[e.B] = append(spokes[e.A], shape.Spoke{To: e.B}), append(spokes[e.B], shape.Spoke{To: e.A})
	}
	return spokes
}

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, 8))
	}
	return s[:n]
}

// extend adds an item to a slice, and returns it. It holds whatever was last there.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = slices.Grow(*s, 1)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

func (c *Collider) isCapsule() bool { return c.convex.kind == capsule }

// smooth reports whether c has no vertices, like an ellipsoid or a cylinder.
func (c *Collider) smooth() bool { return len(c.vertices) == 0 && !c.folded }

// Set places a convex shape, unscaled.
func (c *Collider) Set(s *shape.Shape, rot *geom.Mat3, pos geom.Vec3) {
	c.place(s, rot, geom.Vec3{X: 1, Y: 1, Z: 1}, pos)
}

// SetScaled places a convex shape by a frame.
func (c *Collider) SetScaled(s *shape.Shape, f *shape.Frame) { c.place(s, &f.Rot, f.Scale, f.Pos) }

func (c *Collider) place(s *shape.Shape, rot *geom.Mat3, scale, pos geom.Vec3) {
	c.convex.place(s, rot, scale, pos)
	c.sphere, c.mirrored, c.centre, c.hull, c.folded = false, false, pos, nil, false
	switch h := c.convex.polytope(); {
	case c.isCapsule():
		c.setEnds(s.Half().Y == 0)
	case c.convex.kind == box:
		c.setBox(c.convex.half, rot, pos)
	case c.isCylinder():
		c.setCylinder()
	case h != nil:
		c.setHull(h, rot, scale)
	default:
		c.vertices, c.planes = c.vertices[:0], c.planes[:0]
	}
}

// borrow makes c a hull in its own axes. It shares the hull's memory, and so may never be Set.
func (c *Collider) borrow(hull *shape.Shape) {
	h := hull.Polytope()
	c.convex.place(hull, &identity, geom.V(1, 1, 1), geom.Vec3{})
	c.centre, c.vertices, c.planes, c.faces, c.edges = h.Centre, h.Vertices, h.Planes, h.Faces, h.Edges
}

// SetSphere makes c a sphere.
func (c *Collider) SetSphere(centre geom.Vec3, radius float64) {
	c.convex.SetCapsule(centre, centre, radius)
	c.centre, c.hull, c.folded = centre, nil, false
	c.setEnds(true)
}

func (c *Collider) setEnds(sphere bool) {
	c.sphere, c.vertices, c.planes = sphere, resize(c.vertices, 2), c.planes[:0]
	c.vertices[0], c.vertices[1] = c.convex.v[0], c.convex.v[1]
}

func (c *Collider) setBox(half geom.Vec3, rot *geom.Mat3, pos geom.Vec3) {
	c.faces, c.edges = boxFaces, boxEdges
	c.vertices, c.planes = resize(c.vertices, 8), resize(c.planes, 6)
	v, p := (*[8]geom.Vec3)(c.vertices), (*[6]shape.Plane)(c.planes)
	x, y, z := rot.X.Scale(half.X), rot.Y.Scale(half.Y), rot.Z.Scale(half.Z)
	low, high, sum, diff := pos.Sub(z), pos.Add(z), x.Add(y), x.Sub(y)
	v[0], v[1], v[2], v[3] = low.Sub(sum), low.Add(diff), low.Sub(diff), low.Add(sum)
	v[4], v[5], v[6], v[7] = high.Sub(sum), high.Add(diff), high.Sub(diff), high.Add(sum)
	at := rot.ApplyTransposed(pos)
	p[0].Normal, p[0].Offset, p[3].Normal, p[3].Offset = rot.X, half.X+at.X, rot.X.Neg(), half.X-at.X
	p[1].Normal, p[1].Offset, p[4].Normal, p[4].Offset = rot.Y, half.Y+at.Y, rot.Y.Neg(), half.Y-at.Y
	p[2].Normal, p[2].Offset, p[5].Normal, p[5].Offset = rot.Z, half.Z+at.Z, rot.Z.Neg(), half.Z-at.Z
}

func (c *Collider) setHull(h *shape.Polytope, rot *geom.Mat3, scale geom.Vec3) {
	c.faces, c.edges, c.centre = h.Faces, h.Edges, c.convex.combine(h.Centre).Add(c.convex.origin)
	if scale == geom.V(1, 1, 1) {
		c.hull, c.folded, c.top, c.vertices, c.planes = h, true, 0, c.vertices[:0], c.planes[:0]
		if len(h.Vertices) <= fewVertices {
			c.unfold()
		}
		return
	}
	c.mirrored, c.planes = scale.X*scale.Y*scale.Z < 0, resize(c.planes, len(h.Planes))
	c.placeVertices(h.Vertices)
	for i := range h.Planes {
		n := h.Planes[i].Normal.Mul(geom.V(1/scale.X, 1/scale.Y, 1/scale.Z))
		normal := rot.Apply(n.Unit())
		c.planes[i].Normal, c.planes[i].Offset = normal, h.Planes[i].Offset/n.Len()+normal.Dot(c.convex.origin)
	}
}

// unfold places the vertices and planes of a hull that is folded.
func (c *Collider) unfold() {
	if c.folded {
		c.placeHull()
	}
}

func (c *Collider) placeHull() {
	c.folded, c.planes = false, resize(c.planes, len(c.hull.Planes))
	c.placeVertices(c.hull.Vertices)
	own, axes := c.hull.Planes, &c.convex.v
	planes := c.planes[:len(own)]
	for i := range own {
		n := own[i].Normal
		n = axes[0].Scale(n.X).AddScaled(axes[1], n.Y).AddScaled(axes[2], n.Z)
		planes[i].Normal, planes[i].Offset = n, own[i].Offset+n.Dot(c.convex.origin)
	}
}

func (c *Collider) placeVertices(own []geom.Vec3) {
	c.vertices = resize(c.vertices, len(own))
	vertices, axes := c.vertices[:len(own)], &c.convex.v
	for i := range own {
		vertices[i] = c.convex.origin.AddScaled(axes[0], own[i].X).AddScaled(axes[1], own[i].Y).AddScaled(axes[2], own[i].Z)
	}
}

// setTriangle makes c a triangle, and reports whether it has an area.
func (c *Collider) setTriangle(corners *[3]geom.Vec3) bool {
	n := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	size := n.Len()
	if !(size > 1e-14) {
		return false
	}
	if c.convex.kind != triangle { // most features were triangles the last time too
		c.convex.kind, c.convex.radius, c.sphere, c.hull, c.folded = triangle, 0, false, nil, false
		c.faces, c.edges, c.vertices, c.planes = triangleFaces, triangleEdges, resize(c.vertices, 3), resize(c.planes, 1)
	}
	c.convex.v = *corners
	*(*[3]geom.Vec3)(c.vertices) = *corners
	c.mirrored, c.centre = false, corners[0].Add(corners[1]).Add(corners[2]).Scale(1.0/3)
	n = n.Scale(1 / size)
	c.planes[0].Normal, c.planes[0].Offset = n, n.Dot(corners[0])
	return true
}

// turnToward turns a triangle's one face toward a point.
func (c *Collider) turnToward(p geom.Vec3) {
	if c.convex.kind == triangle && height(&c.planes[0], p) < 0 {
		c.turnOver()
	}
}

func (c *Collider) turnOver() {
	c.planes[0], c.mirrored = shape.Plane{Normal: c.planes[0].Normal.Neg(), Offset: -c.planes[0].Offset}, !c.mirrored
}

// setShifted makes c a moved copy of from.
func (c *Collider) setShifted(from *Collider, by geom.Vec3) {
	vertices, planes := resize(c.vertices, len(from.vertices)), resize(c.planes, len(from.planes))
	*c = *from
	c.vertices, c.planes, c.centre = vertices, planes, from.centre.Add(by)
	c.convex.Translate(by)
	for i, v := range from.vertices {
		vertices[i] = v.Add(by)
	}
	for i, p := range from.planes {
		planes[i] = shape.Plane{Normal: p.Normal, Offset: p.Offset + p.Normal.Dot(by)}
	}
}

func height(p *shape.Plane, v geom.Vec3) float64 { return p.Normal.Dot(v) - p.Offset }

// minAlong returns how far back along n the shape's core reaches.
func (c *Collider) minAlong(n geom.Vec3) float64 {
	v := &c.convex.v
	if c.isCapsule() {
		return min(n.Dot(v[0]), n.Dot(v[1]))
	}
	if c.convex.kind == box {
		return n.Dot(c.centre) - geom.V(n.Dot(v[0]), n.Dot(v[1]), n.Dot(v[2])).Abs().Dot(c.convex.half)
	}
	if c.isCylinder() {
		return n.Dot(c.centre) - c.convex.cylinderReach(n)
	}
	if c.folded {
		own := c.convex.along(n)
		c.top = climb(c.hull, c.top, own.Neg())
		return own.Dot(c.hull.Vertices[c.top]) + n.Dot(c.convex.origin)
	}
	if c.smooth() {
		return n.Dot(c.convex.Support(n.Neg()))
	}
	least := math.MaxFloat64
	for i := range c.vertices {
		least = min(least, n.Dot(c.vertices[i]))
	}
	return least
}

// lowestVertex returns the vertex that is farthest back along n.
func (c *Collider) lowestVertex(n geom.Vec3) geom.Vec3 {
	if c.convex.kind == box {
		p := c.planes[:3]
		return c.vertices[bit(n.Dot(p[0].Normal) < 0)|bit(n.Dot(p[1].Normal) < 0)<<1|bit(n.Dot(p[2].Normal) < 0)<<2]
	}
	if c.isCylinder() {
		return c.convex.Support(n.Neg())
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

// separationFrom returns the separation between the shape and a plane.
func (c *Collider) separationFrom(p *shape.Plane) float64 {
	return c.minAlong(p.Normal) - p.Offset - c.convex.radius
}

// winding returns the normal about which a face runs anticlockwise.
func (c *Collider) winding(face int) geom.Vec3 {
	if c.mirrored {
		return c.planes[face].Normal.Neg()
	}
	return c.planes[face].Normal
}

// overFace reports whether p lies over a face, or at most slack outside it.
func (c *Collider) overFace(face int, p geom.Vec3, slack float64) bool {
	if c.isCylinder() {
		return c.overCap(p, slack)
	}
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
