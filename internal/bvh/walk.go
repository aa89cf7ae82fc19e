package bvh

import (
	"math"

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

	lanes uint32 // of the last packet
	stack [(Width-1)*maxDepth + 3]entry
}

type entry struct {
	child    int32
	distance int32 // the bits of a float32 that is not negative
}

const rowBytes = Width * 4

// roundoff bounds the error of the slab test, relative to the coordinates that go into it.
const roundoff = 0x1p-21

// Aim starts at the root, for a box of the given half size whose centre is at origin + t·dir for t in
// [0, limit]. The margin for rounding grows with |origin| + limit·|dir|, so keep the line short.
func (w *Walk) Aim(origin, dir, half geom.Vec3, limit float64) {
	w.aimAxis(0, origin.X, dir.X, half.X, limit)
	w.aimAxis(1, origin.Y, dir.Y, half.Y, limit)
	w.aimAxis(2, origin.Z, dir.Z, half.Z, limit)
	w.limit = float32(limit)
	w.Restart(0)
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
	o, d, size := origin, dir, dir.Abs()
	const stride = 3 * rowBytes
	w.axis = [3]uint32{0, stride, 2 * stride}
	if size.X >= size.Y && size.X >= size.Z {
		o, d, w.axis = geom.V(o.Y, o.Z, o.X), geom.V(d.Y, d.Z, d.X), [3]uint32{stride, 2 * stride, 0}
	} else if size.Y >= size.Z {
		o, d, w.axis = geom.V(o.Z, o.X, o.Y), geom.V(d.Z, d.X, d.Y), [3]uint32{2 * stride, 0, stride}
	}
	w.origin = [3]float32{float32(o.X), float32(o.Y), float32(o.Z)}
	w.shear = [2]float32{float32(d.X) / float32(d.Z), float32(d.Y) / float32(d.Z)}
	reach := math.Abs(o.X) + math.Abs(o.Y) + math.Abs(o.Z) + float64(math.Abs(d.Z)*limit)
	w.slack = float32(4 * (slack + float64(roundoff*reach)))
}

// Restart begins again at a node, with the same aim and limit.
func (w *Walk) Restart(node int) {
	w.stack[0] = entry{child: int32(node)}
	w.top = 1
}

// Limit skips whatever the moving box reaches only after t.
func (w *Walk) Limit(t float64) { w.limit = min(w.limit, float32(t)) }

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
