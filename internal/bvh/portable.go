package bvh

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// These are the twins of the kernels that asm/main.go generates. They yield the same leaves in the same order.

func bits(f float32) int32 { return int32(math.Float32bits(f)) }

// aim readies the slab test, and returns the sum over the axes of its margins for rounding.
func (w *Walk) aim(origin, dir, half geom.Vec3, limit float64) float64 {
	w.limit = float32(limit)
	return w.aimAxis(0, origin.X, dir.X, half.X, limit) + w.aimAxis(2, origin.Z, dir.Z, half.Z, limit) + w.aimAxis(1, origin.Y, dir.Y, half.Y, limit)
}

func (w *Walk) aimAxis(axis int, origin, dir, half, limit float64) (margin float64) {
	margin = float64(roundoff * (math.Abs(origin) + half + float64(math.Abs(dir)*limit)))
	pad := math.Copysign(half+margin, dir)
	w.near[axis], w.far[axis] = float32(origin+pad), float32(origin-pad)
	// Adding a speck keeps the reciprocal finite, so that 0·∞ never arises.
	w.inverse[axis] = 1 / float32(dir+math.Copysign(0x1p-60, dir))
	w.plane[axis] = (2*uint32(axis) + uint32(math.Float64bits(dir)>>63)) * rowBytes
	return margin
}

// aimRay also readies the projection along the ray's greatest axis.
func (w *Walk) aimRay(origin, dir geom.Vec3, slack, limit float64) {
	w.slack = float32(4 * (slack + w.aim(origin, dir, geom.V(slack, slack, slack), limit)))
	var o, d [3]float32
	o[0], o[1], o[2], d[0], d[1], d[2] = float32(origin.X), float32(origin.Y), float32(origin.Z), float32(dir.X), float32(dir.Y), float32(dir.Z)
	// The axis is chosen without a branch, since rays come in no order.
	rank := func(axis int32) int32 { return bits(d[axis])&(math.MaxInt32&^3) | axis }
	z := uint32(max(rank(0), rank(1), rank(2)) & 3)
	x, y := (z+1)%3, (z+2)%3
	const stride = 3 * rowBytes
	w.axis[0], w.axis[1], w.axis[2] = x*stride, y*stride, z*stride
	w.origin[0], w.origin[1], w.origin[2] = o[x], o[y], o[z]
	w.shear[0], w.shear[1] = d[x]/d[z], d[y]/d[z]
}

// next pops entries until one is a leaf. A node's children go on the stack sorted, the nearest on top.
func (w *Walk) next(nodes []Node) int {
	for w.top > 0 {
		w.top--
		child := w.children[w.top]
		if w.ranks[w.top]&^laneBits > bits(w.limit) {
			continue
		}
		if child < 0 {
			return int(^child)
		}
		node, base := &nodes[child], w.top
		var enter [Width]int32
		for lane, touched := 0, w.slabs(&node.Planes, &enter); touched != 0; lane, touched = lane+1, touched>>1 {
			if touched&1 == 0 {
				continue
			}
			i, rank := w.top, (enter[lane]|laneBits)^int32(lane)
			for ; i > base && w.ranks[i-1] < rank; i-- {
				w.children[i], w.ranks[i] = w.children[i-1], w.ranks[i-1]
			}
			w.children[i], w.ranks[i] = node.Child[lane], rank
			w.top++
		}
	}
	return -1
}

// slabs returns the lanes whose boxes are touched, and where each is entered. Floats are compared by their
// bits: that order is wrong only among negative numbers, which the bound of 0 makes alike.
func (w *Walk) slabs(planes *[6][Width]float32, enter *[Width]int32) (touched uint32) {
	x, y, z := w.plane[0]/rowBytes, w.plane[1]/rowBytes, w.plane[2]/rowBytes
	nearX, nearY, nearZ := &planes[x], &planes[y], &planes[z]
	farX, farY, farZ := &planes[x^1], &planes[y^1], &planes[z^1]
	for i := range Width {
		in := max(0, bits(float32((nearX[i]-w.near[0])*w.inverse[0])), bits(float32((nearY[i]-w.near[1])*w.inverse[1])),
			bits(float32((nearZ[i]-w.near[2])*w.inverse[2])))
		out := min(bits(w.limit), bits(float32((farX[i]-w.far[0])*w.inverse[0])), bits(float32((farY[i]-w.far[1])*w.inverse[1])),
			bits(float32((farZ[i]-w.far[2])*w.inverse[2])))
		enter[i] = in
		if in <= out {
			touched |= 1 << i
		}
	}
	return touched
}

func (w *Walk) nextCrossed(nodes []Node, packets []Packet) int {
	for {
		leaf := w.next(nodes)
		if leaf < 0 {
			return leaf
		}
		if w.lanes = w.crossed(&packets[leaf]); w.lanes != 0 {
			return leaf
		}
	}
}

// crossed shears space so that the ray is an axis, and keeps the triangles whose three signed areas about that
// axis agree in sign. An area is an edge's length times its distance, so the margin scales with the packet.
func (w *Walk) crossed(p *Packet) (lanes uint32) {
	const stride = 3 * rowBytes
	px, py, pz := &p.Corners[w.axis[0]/stride], &p.Corners[w.axis[1]/stride], &p.Corners[w.axis[2]/stride]
	margin := float32((w.slack + float32(p.Span*roundoff)) * p.Span)
	w.inside = 0
	for i := range Width {
		var x, y [3]float32
		for c := range 3 {
			z := pz[c][i] - w.origin[2]
			x[c] = px[c][i] - w.origin[0] - float32(z*w.shear[0])
			y[c] = py[c][i] - w.origin[1] - float32(z*w.shear[1])
		}
		a, b, c := float32(x[0]*y[1])-float32(y[0]*x[1]), float32(x[1]*y[2])-float32(y[1]*x[2]), float32(x[2]*y[0])-float32(y[2]*x[0])
		if a >= -margin && b >= -margin && c >= -margin || a <= margin && b <= margin && c <= margin {
			lanes |= 1 << i
		}
		if a > margin && b > margin && c > margin || a < -margin && b < -margin && c < -margin {
			w.inside |= 1 << i
		}
	}
	return lanes & p.Used
}

func (w *Walk) nextTouched(nodes []Node, packets []Packet) int {
	var planes [6][Width]float32
	var enter [Width]int32
	for {
		leaf := w.next(nodes)
		if leaf < 0 {
			return leaf
		}
		p := &packets[leaf]
		for axis := range p.Corners {
			c := &p.Corners[axis]
			for i := range Width {
				planes[2*axis][i], planes[2*axis+1][i] = min(c[0][i], c[1][i], c[2][i]), max(c[0][i], c[1][i], c[2][i])
			}
		}
		if w.lanes = w.slabs(&planes, &enter) & p.Used; w.lanes != 0 {
			return leaf
		}
	}
}
