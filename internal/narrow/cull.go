package narrow

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
)

// Cull spares a capsule the exact tests against most of a mesh's triangles. It takes a packet at a time, in single precision,
// and gives each triangle a lower bound: on how far the capsule moves before it touches it, or for a capsule that is still,
// on their separation. It decides no hit, so no answer depends on it.
//
// Every bound comes from a separating plane. Along any direction n, the gap between the two is
//
//	gap = min(n·p) - |n.y|·half - |n|·radius, over the corners p,
//
// and it closes at the rate n·dir, so they cannot touch sooner than gap / (n·dir). That holds however n was found, so rounding in
// the choice of n costs only tightness. Rounding in the gap itself is covered by a larger radius.
type Cull struct {
	// The kernel's axes have the capsule's middle at their origin, its segment along Y, and its motion in the XY plane. rows and
	// offset take the mesh's vertices there.
	rows   [3]single
	offset single
	half   float32
	radius float32
	// The capsule moves along dir. One that is still grows instead, from its segment, so that the time is a distance.
	dirX, dirY, growth float32
	limit              float32
	lanes              int32
	// earliest is the result: a time before which each triangle is not touched.
	earliest [bvh.Width]float32

	// start is the separation at time 0, for a capsule that is still.
	start float64
}

// cullRoundoff bounds the error of a gap, relative to the coordinates that go into it.
const cullRoundoff = 0x1p-19

// Aim readies c for a capsule that moves along a unit direction, or is still if that is zero. The mesh is placed by
// a matrix and a position.
func (c *Cull) Aim(capsule *Convex, dir geom.Vec3, mesh *shape.Shape, m *geom.Mat3, pos geom.Vec3) {
	segment := capsule.v[1].Sub(capsule.v[0]).Scale(0.5)
	pos = pos.Sub(capsule.v[0].Add(segment))
	half, y := segment.Len(), geom.V(0, 1, 0)
	if half > tolerance {
		y = segment.Scale(1 / half)
	}
	z := dir.Cross(y)
	if square := z.LenSq(); square > 1e-14 {
		z = z.Scale(1 / math.Sqrt(square))
	} else {
		z = perpendicular(y)
	}
	x := y.Cross(z)
	c.rows[0], c.rows[1], c.rows[2] = narrowed(m.ApplyTransposed(x)), narrowed(m.ApplyTransposed(y)), narrowed(m.ApplyTransposed(z))
	c.offset = narrowed(geom.V(pos.Dot(x), pos.Dot(y), pos.Dot(z)))

	bounds := mesh.Bounds()
	far := bounds.Min.Abs().Add(bounds.Max.Abs())
	size := pos.Abs().AddScaled(m.X.Abs(), far.X).AddScaled(m.Y.Abs(), far.Y).AddScaled(m.Z.Abs(), far.Z)
	slack := float64(cullRoundoff*(size.X+size.Y+size.Z+half+capsule.radius)) + 4*tolerance
	c.half, c.dirX, c.dirY = float32(half), float32(dir.Dot(x)), float32(dir.Dot(y))
	if dir != (geom.Vec3{}) {
		c.radius, c.growth, c.start = float32(capsule.radius+slack), 0, 0
	} else {
		c.radius, c.growth, c.start = float32(slack), 1, -capsule.radius
	}
}

// Test finds the bounds for a packet, and returns a bit for each triangle whose bound is within a limit.
func (c *Cull) Test(p *bvh.Packet, limit float64) (lanes uint32) {
	c.lanes, c.limit = int32(bits.Len32(p.Used)), c.timeOf(limit)
	c.bound(p)
	// Times are not negative, so they are in the order of their bits, which can be compared without a branch.
	beyond := math.Float32bits(c.limit) + 1
	for l := range c.earliest {
		lanes |= (math.Float32bits(c.earliest[l]) - beyond) >> 31 << l
	}
	return lanes & p.Used
}

// Reaches reports whether the bound of one of the last packet's triangles is within a limit that has since been lowered.
func (c *Cull) Reaches(lane int, limit float64) bool { return c.earliest[lane] <= c.timeOf(limit) }

// timeOf returns the kernel's time for a travel or a separation.
func (c *Cull) timeOf(limit float64) float32 {
	if limit > c.start {
		return float32(limit - c.start)
	}
	return 0
}

//wide:kernel bound
func (c *Cull) boundLane(p *bvh.Packet, l int32) {
	var t cullTriangle
	t.a, t.b, t.c = c.corner(p, 0, l), c.corner(p, 1, l), c.corner(p, 2, l)
	c.earliest[l] = c.earliestTouch(&t)
}

func (c *Cull) corner(p *bvh.Packet, i int, l int32) single {
	v := single{p.Corners[0][i][l], p.Corners[1][i][l], p.Corners[2][i][l]}
	return single{c.rows[0].dot(v) + c.offset.x, c.rows[1].dot(v) + c.offset.y, c.rows[2].dot(v) + c.offset.z}
}

// cullTriangle is a triangle as it is seen from the capsule's middle at some time.
type cullTriangle struct {
	a, b, c single
	time    float32
}

// earliestTouch is conservative advancement: first up to the triangle's own plane, and then up to the plane that is square to
// the shortest way to its edges. A capsule that has moved by then sees the edges from another side, so it looks again.
func (c *Cull) earliestTouch(t *cullTriangle) float32 {
	reach := c.radius + float32(c.growth*c.limit)
	if t.a.z > reach && t.b.z > reach && t.c.z > reach || t.a.z < -reach && t.b.z < -reach && t.c.z < -reach {
		return math.MaxFloat32
	}
	face := t.b.sub(t.a).cross(t.c.sub(t.a))
	if face.dot(t.a) < 0 {
		face = single{-face.x, -face.y, -face.z}
	}
	if c.advance(t, face); t.time <= c.limit {
		c.advance(t, c.toEdges(t))
		if t.time <= c.limit && t.time > 0 && c.growth == 0 {
			c.advance(t, c.toEdges(t))
		}
	}
	return t.time
}

// advance moves the capsule up to the plane that the triangle lies behind, for a direction of any length.
func (c *Cull) advance(t *cullTriangle, n single) {
	// The specks keep a direction so short that its square is lost from showing a gap, and a division from giving NaN.
	length := float32(math.Sqrt(float64(n.dot(n) + 0x1p-100)))
	gap := least(least(n.dot(t.a), n.dot(t.b)), n.dot(t.c)) - float32(most(n.y, -n.y)*c.half) - float32(length*(c.radius+float32(c.growth*t.time)))
	closing := float32(n.x*c.dirX) + float32(n.y*c.dirY) + float32(length*c.growth)
	step := most(0, gap) / most(0x1p-100, closing)
	t.time += step
	by := single{float32(step * c.dirX), float32(step * c.dirY), 0}
	t.a.x, t.a.y, t.b.x, t.b.y, t.c.x, t.c.y = t.a.x-by.x, t.a.y-by.y, t.b.x-by.x, t.b.y-by.y, t.c.x-by.x, t.c.y-by.y
}

// toEdges returns the shortest vector from the capsule's segment to an edge of the triangle.
func (c *Cull) toEdges(t *cullTriangle) single {
	return shorter(shorter(c.toEdge(t.a, t.b), c.toEdge(t.b, t.c)), c.toEdge(t.c, t.a))
}

// toEdge is betweenSegments for the capsule's segment and the edge from p to q.
func (c *Cull) toEdge(p, q single) single {
	e := q.sub(p)
	level, toward := float32(e.x*e.x)+float32(e.z*e.z)+0x1p-100, float32(p.x*e.x)+float32(p.z*e.z)
	y := c.onSegment(p.y + float32(e.y*share(-toward/level)))
	v := share((float32((y-p.y)*e.y) - toward) / (level + float32(e.y*e.y)))
	y = p.y + float32(e.y*v)
	return single{p.x + float32(e.x*v), y - c.onSegment(y), p.z + float32(e.z*v)}
}

func (c *Cull) onSegment(y float32) float32 { return least(c.half, most(-c.half, y)) }

// single is a vector in single precision.
type single struct{ x, y, z float32 }

func narrowed(v geom.Vec3) single { return single{float32(v.X), float32(v.Y), float32(v.Z)} }

func (a single) sub(b single) single { return single{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a single) dot(b single) float32 { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

func (a single) cross(b single) single {
	return single{float32(a.y*b.z) - float32(a.z*b.y), float32(a.z*b.x) - float32(a.x*b.z), float32(a.x*b.y) - float32(a.y*b.x)}
}

func shorter(a, b single) single {
	if b.dot(b) < a.dot(a) {
		a = b
	}
	return a
}

func share(v float32) float32 { return least(1, most(0, v)) }

// least and most are one instruction in lanes. They return a if b is NaN.
func least(a, b float32) float32 {
	if b < a {
		a = b
	}
	return a
}

func most(a, b float32) float32 {
	if b > a {
		a = b
	}
	return a
}
