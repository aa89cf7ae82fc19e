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
	// the byte offset in a node of the near plane.
	near, far, inverse [3]float32
	plane              [3]uint32
	limit              float32
	top                uint32

	// The projection along a ray: the byte offsets in a packet of the two lesser axes and the greatest, the
	// origin in that order, and the shears that make the ray the third axis.
	axis   [3]uint32
	origin [3]float32
	shear  [2]float32
	slack  float32

	lanes, inside uint32 // of the last packet
	// The stack of children to come, and the rank of each. A kernel writes a whole row at the top.
	children, ranks [(Width-1)*maxDepth + Width + 3]int32
}

// A rank is the bits of the distance at which a child is entered, which is not negative, with the last three
// replaced by the complement of its lane. No two children of a node tie, so every sort gives one order.
const laneBits = Width - 1

const rowBytes = Width * 4

// roundoff bounds the error of the slab test, relative to the coordinates that go into it.
const roundoff = 0x1p-21

// Aim starts at the root, for a box of the given half size whose centre is at origin + t·dir for t in
// [0, limit]. The margin for rounding grows with |origin| + limit·|dir|, so keep the line short.
func (w *Walk) Aim(origin, dir, half geom.Vec3, limit float64) {
	w.Reaim(origin, dir, half, limit)
	w.Restart(0)
}

// Reaim is [Walk.Aim] for a walk that is under way, and goes on with a box that is within the last.
func (w *Walk) Reaim(origin, dir, half geom.Vec3, limit float64) {
	w.aimAxis(0, origin.X, dir.X, half.X, limit)
	w.aimAxis(1, origin.Y, dir.Y, half.Y, limit)
	w.aimAxis(2, origin.Z, dir.Z, half.Z, limit)
	w.limit = float32(limit)
}

func (w *Walk) aimAxis(axis int, origin, dir, half, limit float64) {
	pad := math.Copysign(half+float64(roundoff*(math.Abs(origin)+half+float64(math.Abs(dir)*limit))), dir)
	w.near[axis], w.far[axis] = float32(origin+pad), float32(origin-pad)
	// Adding a speck keeps the reciprocal finite, so that 0·∞ never arises.
	w.inverse[axis] = 1 / float32(dir+math.Copysign(0x1p-60, dir))
	w.plane[axis] = (2*uint32(axis) + uint32(math.Float64bits(dir)>>63)) * rowBytes
}

// AimBox starts at the root, for a box that does not move.
func (w *Walk) AimBox(b geom.Box) {
	o := outward(b)
	w.near = [3]float32{o.hi.x.float(), o.hi.y.float(), o.hi.z.float()}
	w.far = [3]float32{o.lo.x.float(), o.lo.y.float(), o.lo.z.float()}
	w.inverse = [3]float32{1, 1, 1}
	w.plane = [3]uint32{0, 2 * rowBytes, 4 * rowBytes}
	w.limit = 0
	w.Restart(0)
}

// AimRay is [Walk.Aim] for a ray that may miss by slack. It readies [Walk.NextCrossed].
func (w *Walk) AimRay(origin, dir geom.Vec3, slack, limit float64) {
	w.Aim(origin, dir, geom.V(slack, slack, slack), limit)
	// The greatest axis is chosen without a branch, since rays come in no order.
	var o, d [3]float64
	o[0], o[1], o[2], d[0], d[1], d[2] = origin.X, origin.Y, origin.Z, dir.X, dir.Y, dir.Z
	rank := func(f float64, axis uint64) uint64 { return math.Float64bits(f)<<1&^3 | axis }
	z := uint32(max(rank(dir.X, 0), rank(dir.Y, 1), rank(dir.Z, 2)) & 3)
	x, y := (z+1)%3, (z+2)%3
	const stride = 3 * rowBytes
	w.axis[0], w.axis[1], w.axis[2] = x*stride, y*stride, z*stride
	w.origin[0], w.origin[1], w.origin[2] = float32(o[x]), float32(o[y]), float32(o[z])
	w.shear[0], w.shear[1] = float32(d[x])/float32(d[z]), float32(d[y])/float32(d[z])
	reach := math.Abs(origin.X) + math.Abs(origin.Y) + math.Abs(origin.Z) + float64(math.Abs(d[z])*limit)
	w.slack = float32(4 * (slack + float64(roundoff*reach)))
}

// Restart begins again at a node, with the same aim and limit.
func (w *Walk) Restart(node int) {
	w.children[0], w.ranks[0] = int32(node), 0
	w.top = 1
}

// Limit skips whatever the moving box reaches only after t.
func (w *Walk) Limit(t float64) { w.limit = min(w.limit, float32(t)) }

// Prefetch starts to bring the 256 bytes at p into the cache, so that other work can be done while they come. It
// reads nothing, and p may be nil.
func Prefetch[T any](p *T) {
	if kernel.AVX2 {
		prefetch((*byte)(unsafe.Pointer(p)))
	}
}

// Next returns the next leaf whose box is touched, or -1. nodes may not be empty.
func (w *Walk) Next(nodes []Node) int {
	if kernel.AVX2 {
		return nextAVX2(w, &nodes[0])
	}
	return w.next(nodes)
}

// NextCrossed returns the next packet with triangles that the line of the ray may cross, and their lanes as
// bits; or nil.
func (w *Walk) NextCrossed(nodes []Node, packets []Packet) (*Packet, uint32) {
	if kernel.AVX2 {
		return w.packet(packets, nextCrossedAVX2(w, &nodes[0], &packets[0]))
	}
	return w.packet(packets, w.nextCrossed(nodes, packets))
}

// Inside returns those lanes of the last [Walk.NextCrossed] that the line crosses for certain, well within their edges.
func (w *Walk) Inside() uint32 { return w.inside }

// NextTouched returns the next packet with triangles whose boxes are touched, and their lanes as bits; or nil.
func (w *Walk) NextTouched(nodes []Node, packets []Packet) (*Packet, uint32) {
	if kernel.AVX2 {
		return w.packet(packets, nextTouchedAVX2(w, &nodes[0], &packets[0]))
	}
	return w.packet(packets, w.nextTouched(nodes, packets))
}

func (w *Walk) packet(packets []Packet, index int) (*Packet, uint32) {
	if index < 0 {
		return nil, 0
	}
	return &packets[index], w.lanes
}
