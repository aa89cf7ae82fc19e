package bvh

import (
	"math"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
)

// Walk is a traversal that can be resumed. It yields leaves roughly nearest first, and [Walk.Limit] prunes it
// as hits are found. It lives on its caller's stack. The assembly kernels read its fields by name.
type Walk struct {
	// For each axis: what is subtracted from a box's near and far planes, the reciprocal of the direction, and
	// the byte offset in a node of the near plane. The fourth of each is room for a kernel's wide write.
	near, far, inverse [4]float32
	plane              [4]uint32
	limit              float32
	top                uint32

	// The projection along a ray: the byte offsets in a packet of the two lesser axes and the greatest, the
	// origin in that order, and the shears that make the ray the third axis, followed by the reciprocal of its rate.
	axis   [4]uint32
	origin [4]float32
	shear  [4]float32
	slack  float32

	lanes uint32 // of the last packet touched
	// onGrid is the portable walk's.
	onGrid gridWalk
	// The stack of children to come, and the rank of each. A kernel writes a whole row at the top.
	children, ranks [(Width-1)*maxDepth + Width + 3]int32
}

// Crossing is the triangles of one packet that may be a ray's first hit.
type Crossing struct {
	// Earliest is, for each of Lanes, a time before which it is not hit.
	Earliest [Width]float32
	Packet   uint32
	// Lanes has a bit for each. Those also in Inside are crossed for certain, well within their edges.
	Lanes, Inside uint32
}

// Crossings is as many as a walk finds before it stops.
type Crossings [mostCrossings]Crossing

const mostCrossings = 4

// The kernel behind [Crossings.Find] has this much room for a Walk.
const _ = 1024 - unsafe.Sizeof(Walk{})

// A rank is the bits of the distance at which a child is entered, which is not negative, with the last three
// replaced by the complement of its lane. No two children of a node tie, so every sort gives one order.
const laneBits = Width - 1

const rowBytes = Width * 4

// roundoff bounds the error of the slab test, relative to the coordinates that go into it.
const roundoff = 0x1p-21

// Aim starts at the root, for a box of the given half size whose centre is at origin + t·dir for t in
// [0, limit]. The margin for rounding grows with |origin| + limit·|dir|, so keep the line short.
func (w *Walk) Aim(origin, dir, half geom.Vec3, limit float64) {
	if w.Restart(0); kernel.SIMD {
		aimSIMD(w, origin, dir, half, limit)
	} else {
		w.aim(origin, dir, half, limit)
	}
}

// Reaim is [Walk.Aim] for a walk that is under way, and goes on with a box that is within the last.
func (w *Walk) Reaim(origin, dir, half geom.Vec3, limit float64) {
	w.aim(origin, dir, half, limit)
	w.onGrid.fitted = false
}

// AimBox starts at the root, for a box that does not move.
func (w *Walk) AimBox(b geom.Box) {
	o := outward(b)
	w.near = [4]float32{o.hi.x.float(), o.hi.y.float(), o.hi.z.float()}
	w.far = [4]float32{o.lo.x.float(), o.lo.y.float(), o.lo.z.float()}
	w.inverse = [4]float32{1, 1, 1}
	w.plane = [4]uint32{0, 2 * rowBytes, 4 * rowBytes}
	w.limit = 0
	w.Restart(0)
}

// AimRay is [Walk.Aim] for a ray that may miss by slack. It readies [Walk.Cross].
func (w *Walk) AimRay(origin, dir geom.Vec3, slack, limit float64) {
	if w.Restart(0); kernel.SIMD {
		aimRaySIMD(w, origin, dir, slack, limit)
	} else {
		w.aimRay(origin, dir, slack, limit)
	}
}

// Restart begins again at a node, with the same aim and limit.
func (w *Walk) Restart(node int) {
	w.children[0], w.ranks[0] = int32(node), 0
	w.top, w.onGrid.fitted = 1, false
}

// Limit skips whatever the moving box reaches only after t.
func (w *Walk) Limit(t float64) { w.limit = min(w.limit, float32(t)) }

// Next returns the next leaf whose box is touched, or -1. The tree may not be empty.
func (w *Walk) Next(tree []Node) int { return w.NextOf(tree, Address(&tree[0]), 0) }

// NextOf is [Walk.Next] for leaves that stand for the items of an array, given its address and their size. It starts to
// bring the next few into the cache.
func (w *Walk) NextOf(tree []Node, items, itemBytes uintptr) int {
	g, nodes := open(tree)
	if kernel.SIMD {
		return nextOnGridSIMD(w, &nodes[0], g, items, itemBytes)
	}
	return w.nextOnGrid(nodes, g)
}

// Entered returns a time before which the last leaf's box is not touched.
func (w *Walk) Entered() float32 { return math.Float32frombits(uint32(w.ranks[w.top] &^ laneBits)) }

// NextIn is [Walk.Next] for a tree of a forest.
func (w *Walk) NextIn(f *Forest) int {
	if kernel.SIMD {
		return nextSIMD(w, &f.Nodes[0])
	}
	return w.next(f.Nodes)
}

// Cross walks on to the end, or until it has found a few crossings. It lowers the limit past each triangle that is
// certain to be hit, so most often there is one, and the last is the nearest.
func (w *Walk) Cross(nodes []FloatNode, packets []Packet, c *Crossings) []Crossing {
	if kernel.SIMD {
		return c[:crossSIMD(w, &nodes[0], &packets[0], c)]
	}
	return c[:w.cross(nodes, packets, c)]
}

// Find is [Walk.AimRay] and the first [Walk.Cross], for less than it costs to clear a Walk. It returns how many
// crossings there are, and the lowered limit. If they fill c there may be more, and it takes a Walk to find them all.
func (c *Crossings) Find(nodes []FloatNode, packets []Packet, origin, dir geom.Vec3, slack, limit float64) (int, float32) {
	if kernel.SIMD {
		return crossAllSIMD(&nodes[0], &packets[0], c, origin, dir, slack, limit)
	}
	return c.find(nodes, packets, origin, dir, slack, limit)
}

// Ended reports whether there is nothing more to walk.
func (w *Walk) Ended() bool { return w.top == 0 }

// Reach returns the limit.
func (w *Walk) Reach() float32 { return w.limit }

// NextTouched returns the next packet with triangles whose boxes are touched, and their lanes as bits; or nil.
func (w *Walk) NextTouched(nodes []FloatNode, packets []Packet) (*Packet, uint32) {
	var index int
	if kernel.SIMD {
		index = nextTouchedSIMD(w, &nodes[0], &packets[0])
	} else {
		index = w.nextTouched(nodes, packets)
	}
	if index < 0 {
		return nil, 0
	}
	return &packets[index], w.lanes
}
