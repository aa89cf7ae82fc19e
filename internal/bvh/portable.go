package bvh

import (
	"math"
	mathbits "math/bits"
	"unsafe"

	"github.com/terrane/terrane/geom"
)

// These are the twins of the kernels that internal/kernel/asm/tree generates. They yield the same leaves in the same order.

func bits(f float32) int32 { return int32(math.Float32bits(f)) }

// aim readies the slab test, and returns the sum over the axes of its margins for rounding.
func (w *Walk) aim(origin, dir, half geom.Vec3, limit float64) float64 {
	w.limit = float32(limit)
	margin := origin.Abs().Add(half).AddScaled(dir.Abs(), limit).Scale(roundoff)
	w.aimAxis(0, origin.X, dir.X, half.X+margin.X)
	w.aimAxis(1, origin.Y, dir.Y, half.Y+margin.Y)
	w.aimAxis(2, origin.Z, dir.Z, half.Z+margin.Z)
	return margin.X + margin.Z + margin.Y
}

// sides is 1 and -1, by the sign bit of a direction.
var sides = [2]float64{1, -1}

func (w *Walk) aimAxis(axis uint32, origin, dir, pad float64) {
	back := uint32(math.Float64bits(dir) >> 63)
	pad = float64(pad * sides[back])
	// Adding a speck keeps the reciprocal finite, so that 0·∞ never arises.
	w.near[axis], w.far[axis], w.inverse[axis] = float32(origin+pad), float32(origin-pad), 1/float32(dir+float64(0x1p-60*sides[back]))
	w.plane[axis] = (2*axis + back) * rowBytes
}

// following is the axis after each, going round.
var following = [...]uint32{1, 2, 0, 1, 2}

// aimRay also readies the projection along the ray's greatest axis.
func (w *Walk) aimRay(origin, dir geom.Vec3, slack, limit float64) {
	w.slack = float32(4 * (slack + w.aim(origin, dir, geom.V(slack, slack, slack), limit)))
	var o, d [4]float32
	o[0], o[1], o[2], d[0], d[1], d[2] = float32(origin.X), float32(origin.Y), float32(origin.Z), float32(dir.X), float32(dir.Y), float32(dir.Z)
	// The axis is chosen without a branch, since rays come in no order.
	rank := func(axis int32) int32 { return bits(d[axis])&(math.MaxInt32&^3) | axis }
	z := uint32(max(rank(0), rank(1), rank(2)) & 3)
	x, y := following[z]&3, following[z+1]&3
	const stride = 3 * rowBytes
	w.axis[0], w.axis[1], w.axis[2] = x*stride, y*stride, z*stride
	w.origin[0], w.origin[1], w.origin[2] = o[x], o[y], o[z]
	w.shear[0], w.shear[1], w.shear[2] = d[x]/d[z], d[y]/d[z], 1/d[z]
}

// pop returns the nearest child on the stack that is within the limit.
func (w *Walk) pop() (child int32, ok bool) {
	for w.top > 0 {
		if w.top--; w.ranks[w.top]&^laneBits <= bits(w.limit) {
			return w.children[w.top], true
		}
	}
	return 0, false
}

// descend returns the nearest of a node's children in some lanes, and stacks the others with the next nearest on top. With
// none, it pops.
func (w *Walk) descend(children, enter *[Width]int32, lanes uint32) (child int32, ok bool) {
	if lanes == 0 {
		return w.pop()
	}
	rankOfFirst := func(lanes uint32) int32 {
		lane := mathbits.TrailingZeros32(lanes) & laneBits
		return (enter[lane] | laneBits) ^ int32(lane)
	}
	nearest, base := rankOfFirst(lanes), w.top
	for lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1 {
		i, rank := w.top, rankOfFirst(lanes)
		for nearest, rank = min(nearest, rank), max(nearest, rank); i > base && w.ranks[i-1] < rank; i-- {
			w.children[i], w.ranks[i] = w.children[i-1], w.ranks[i-1]
		}
		w.children[i], w.ranks[i] = children[^rank&laneBits], rank
		w.top++
	}
	w.ranks[w.top] = nearest
	return children[^nearest&laneBits], true
}

// next goes down to the next leaf.
func (w *Walk) next(nodes []FloatNode) int {
	var enter [Width]int32
	child, ok := w.pop()
	for ok && child >= 0 {
		node := &nodes[child]
		child, ok = w.descend(&node.Child, &enter, w.slabs(&node.Planes, &enter))
	}
	return leafOrNone(child, ok)
}

func leafOrNone(child int32, ok bool) int {
	if !ok {
		return -1
	}
	return int(^child)
}

// slabs returns the lanes whose boxes are touched, and where each is entered. Floats are compared by their bits: that order
// is wrong only among negative numbers, which the bound of 0 makes alike.
func (w *Walk) slabs(planes *[6][Width]float32, enter *[Width]int32) (touched uint32) {
	// Copying the rows in order costs less than the loop would lose by keeping six pointers.
	type row = [Width]float32
	base, x, y, z := unsafe.Pointer(planes), w.plane[0], w.plane[1], w.plane[2]
	nearX, nearY, nearZ := *(*row)(unsafe.Add(base, x)), *(*row)(unsafe.Add(base, y)), *(*row)(unsafe.Add(base, z))
	farX, farY, farZ := *(*row)(unsafe.Add(base, x^rowBytes)), *(*row)(unsafe.Add(base, y^rowBytes)), *(*row)(unsafe.Add(base, z^rowBytes))
	limit, _ := bits(w.limit), enter[0]
	for i := Width - 1; i >= 0; i-- {
		in := max(int32(math.Float32bits((nearX[i]-w.near[0])*w.inverse[0])), int32(math.Float32bits((nearY[i]-w.near[1])*w.inverse[1])),
			int32(math.Float32bits((nearZ[i]-w.near[2])*w.inverse[2])), 0)
		out := min(int32(math.Float32bits((farX[i]-w.far[0])*w.inverse[0])), int32(math.Float32bits((farY[i]-w.far[1])*w.inverse[1])),
			int32(math.Float32bits((farZ[i]-w.far[2])*w.inverse[2])), limit)
		enter[i], touched = in, 2*touched+bit(in <= out)
	}
	return touched
}

// backward returns, for each axis, 1 if the walk comes to a box's high plane first, and otherwise 0.
func (w *Walk) backward() (x, y, z uint32) {
	return w.plane[0] / rowBytes & 1, w.plane[1] / rowBytes & 1, w.plane[2] / rowBytes & 1
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func (c *Crossings) find(nodes []FloatNode, packets []Packet, origin, dir geom.Vec3, slack, limit float64) (int, float32) {
	var w Walk
	w.Restart(0)
	w.aimRay(origin, dir, slack, limit)
	found := w.cross(nodes, packets, c)
	return found, w.limit
}

func (w *Walk) cross(nodes []FloatNode, packets []Packet, crossings *Crossings) (found int) {
	for found < mostCrossings {
		leaf := w.next(nodes)
		if leaf < 0 {
			break
		}
		c := &crossings[found]
		if c.Packet = uint32(leaf); w.crossed(&packets[leaf], c) {
			found++
		}
	}
	return found
}

// crossed shears space so that the ray is an axis, and keeps the triangles whose three signed areas about that
// axis agree in sign. An area is an edge's length times its distance, so the margin scales with the packet.
//
// The areas weigh the corners' times into that of the hit. Each is out by at most the margin, so that time is out
// by at most three margins' share of their sum, times the spread of the corners' times.
func (w *Walk) crossed(p *Packet, found *Crossing) bool {
	// A row of rows is corner 0 of each lane, and then corners 1 and 2.
	rows := func(axis int) *[3 * Width]float32 {
		return (*[3 * Width]float32)(unsafe.Add(unsafe.Pointer(&p.Corners), w.axis[axis]))
	}
	px, py, pz := rows(0), rows(1), rows(2)
	blur := w.slack + float32(p.Span*roundoff)
	margin, lag := float32(blur*p.Span), float32(blur*abs(w.shear[2]))
	above, below := bits(margin), math.Float32bits(-margin)
	found.Lanes, found.Inside = 0, 0
	for i := range min(mathbits.Len32(p.Used), Width) {
		z0, z1, z2 := pz[i]-w.origin[2], pz[i+Width]-w.origin[2], pz[i+2*Width]-w.origin[2]
		x0, y0 := px[i]-w.origin[0]-float32(z0*w.shear[0]), py[i]-w.origin[1]-float32(z0*w.shear[1])
		x1, y1 := px[i+Width]-w.origin[0]-float32(z1*w.shear[0]), py[i+Width]-w.origin[1]-float32(z1*w.shear[1])
		x2, y2 := px[i+2*Width]-w.origin[0]-float32(z2*w.shear[0]), py[i+2*Width]-w.origin[1]-float32(z2*w.shear[1])
		a, b, c := float32(x0*y1)-float32(y0*x1), float32(x1*y2)-float32(y1*x2), float32(x2*y0)-float32(y2*x0)
		// One branch is taken, on whether the areas disagree by more than the margin. Of their bits, the greatest with a
		// sign is the most positive, and the greatest without is the most negative.
		ua, ub, uc := math.Float32bits(a), math.Float32bits(b), math.Float32bits(c)
		if (int64(above)-int64(max(int32(ua), int32(ub), int32(uc))))&(int64(below)-int64(max(ua, ub, uc))) < 0 {
			continue
		}
		t0, t1, t2 := float32(z0*w.shear[2]), float32(z1*w.shear[2]), float32(z2*w.shear[2])
		o0, o1, o2 := order(t0), order(t1), order(t2)
		per := 1 / (a + b + c)
		t := float32((float32(a*t2) + float32(b*t0) + float32(c*t1)) * per)
		doubt := float32(float32((max(o0, o1, o2).float()-min(o0, o1, o2).float()+lag)*float32(4*margin))*abs(per)) + lag
		if t+doubt < 0 {
			continue
		}
		found.Lanes, found.Earliest[i] = found.Lanes|1<<i, 0
		if t-doubt > 0 {
			found.Earliest[i] = t - doubt
		}
		if min(int32(ua), int32(ub), int32(uc)) > above || min(ua, ub, uc) > below {
			if found.Inside |= 1 << i; t-doubt > 0 && t+doubt < w.limit {
				w.limit = t + doubt
			}
		}
	}
	for lanes := found.Lanes; lanes != 0; lanes &= lanes - 1 {
		if i := mathbits.TrailingZeros32(lanes) & laneBits; found.Earliest[i] > w.limit {
			found.Lanes &^= 1 << i
		}
	}
	found.Inside &= found.Lanes
	return found.Lanes != 0
}

func abs(f float32) float32 { return math.Float32frombits(math.Float32bits(f) &^ (1 << 31)) }

func (w *Walk) nextTouched(nodes []FloatNode, packets []Packet) int {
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
