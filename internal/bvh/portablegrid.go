package bvh

import (
	"math"
	mathbits "math/bits"
)

// gridWalk is a walk's aim in the lines of a grid.
type gridWalk struct {
	near, far, inverse [3]float32
	sieve
}

// nextOnGrid is the twin of the kernel of that name. The kernel tests every lane, and this only those that a sieve
// lets through.
func (w *Walk) nextOnGrid(nodes []Node, g *grid) int {
	child, ok := w.pop()
	if !ok || child < 0 {
		return leafOrNone(child, ok)
	}
	var on gridWalk
	var ranks [Width]int32
	on.fit(w, g)
	for ok && child >= 0 {
		node := &nodes[child]
		child, ok = w.descend(&node.child, &ranks, on.slabs(w, node, &ranks))
	}
	return leafOrNone(child, ok)
}

func (on *gridWalk) fit(w *Walk, g *grid) {
	for axis := range 3 {
		on.near[axis], on.far[axis] = float32((w.near[axis]-g.origin[axis])*g.perStep[axis]), float32((w.far[axis]-g.origin[axis])*g.perStep[axis])
		on.inverse[axis] = float32(w.inverse[axis] * g.step[axis])
	}
	on.sieve.set(on, w.limit)
}

// slabs is [Walk.slabs] for a Node.
func (on *gridWalk) slabs(w *Walk, n *Node, ranks *[Width]int32) (count uint) {
	x, y, z := w.plane[0]/rowBytes&1, w.plane[1]/rowBytes&1, w.plane[2]/rowBytes&1
	lanes := on.inBox(n)
	if on.long {
		lanes &= on.ahead.passes(&n.planes[x], &n.planes[4+z^1]) & on.behind.passes(&n.planes[x^1], &n.planes[4+z])
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		at := uint(mathbits.TrailingZeros64(lanes))
		i := (at/16 + at%2*4) % Width
		time := func(row uint32, from float32, axis int) int32 {
			return bits(float32((float32(int32(n.planes[row][i])) - from) * on.inverse[axis]))
		}
		in := max(0, time(x, on.near[0], 0), time(2+y, on.near[1], 1), time(4+z, on.near[2], 2))
		out := min(bits(w.limit), time(x^1, on.far[0], 0), time(2+y^1, on.far[1], 1), time(4+z^1, on.far[2], 2))
		ranks[count%Width] = (in | laneBits) ^ int32(i)
		count += bit(in <= out) & bit(n.child[i] != 0)
	}
	return count
}

// sieve turns down most of the lanes that the slab test would, and no other. It works on several lanes at once, in
// the parts of a 64-bit word. In the sets that it returns, lanes i and i+4 are bits 16i and 16i+1.
type sieve struct {
	// The box around the whole walk. Each has four copies of a number, such that high - plane and low + plane have
	// their top bits set if the plane is not beyond that side.
	low, high [3]uint64
	// long is true if that box is a poor fit, seen from above. The walk then also keeps between two lines.
	long          bool
	ahead, behind line
}

const (
	everyFourth = 0x0001_0001_0001_0001
	everyHalf   = 0x0000_0001_0000_0001
)

func (s *sieve) set(on *gridWalk, limit float32) {
	var travel [3]float32
	for axis := range 3 {
		travel[axis] = limit / on.inverse[axis]
		from, to := on.far[axis], on.near[axis]+travel[axis]
		// The slop outweighs all rounding, and a NaN becomes the end of the grid.
		slop := 2 + float32((abs(travel[axis])+abs(from))*0x1p-20)
		sign := bits(on.inverse[axis]) >> 31
		swap := (bits(from) ^ bits(to)) & sign
		from, to = math.Float32frombits(uint32(bits(from)^swap))-slop, math.Float32frombits(uint32(bits(to)^swap))+slop
		first, last := uint64(0), uint64(lastLine)
		if from > 0 {
			first = uint64(int32(min(from, lastLine)))
		}
		if to < lastLine {
			last = uint64(int32(max(to, 0)))
		}
		s.low[axis], s.high[axis] = (1<<15-first)*everyFourth, (1<<15+last)*everyFourth
	}
	if s.long = abs(travel[0])+abs(travel[2]) > lastLine/32; s.long {
		scale := (1 << 14) / max(abs(on.inverse[0]), abs(on.inverse[2]))
		x, z := float32(on.inverse[0]*scale), float32(on.inverse[2]*scale)
		s.ahead.set(-x, on.near[0], z, on.far[2])
		s.behind.set(x, on.far[0], -z, on.near[2])
	}
}

func four(row *[Width]uint16, half int) uint64 {
	return uint64(row[4*half]) | uint64(row[4*half+1])<<16 | uint64(row[4*half+2])<<32 | uint64(row[4*half+3])<<48
}

func (s *sieve) inBox(n *Node) uint64 {
	p := &n.planes
	half := func(h int) uint64 {
		return (s.high[0] - four(&p[0], h)) & (s.low[0] + four(&p[1], h)) & (s.high[1] - four(&p[2], h)) & (s.low[1] + four(&p[3], h)) &
			(s.high[2] - four(&p[4], h)) & (s.low[2] + four(&p[5], h)) & (everyFourth << 15)
	}
	return half(0)>>15 | half(1)>>14
}

// line passes the corners for which perX·x + perZ·z + bias has bit 31 set. That says that a box is entered on one axis
// before it is left on the other.
type line struct{ perX, perZ, bias uint64 }

// set makes it pass where perX·(x - x0) + perZ·(z - z0) is not negative. Neither rate is over 2¹⁴.
func (l *line) set(perX, x0, perZ, z0 float32) {
	// Dropping a rate's fraction costs less than 2¹⁵.
	a, b := float32(perX*x0), float32(perZ*z0)
	offset, bias := 3<<15+float32((abs(a)+abs(b))*0x1p-20)-a-b, int64(1<<30)
	if offset < 1<<30 {
		bias = int64(max(offset, -1<<30))
	}
	l.perX, l.perZ, l.bias = uint64(int64(perX)), uint64(int64(perZ)), uint64(1<<31+bias)*everyHalf
}

func (l *line) passes(xs, zs *[Width]uint16) uint64 {
	two := func(x, z uint64) uint64 {
		return (x&(0xffff*everyHalf)*l.perX + z&(0xffff*everyHalf)*l.perZ + l.bias) & (everyHalf << 31)
	}
	x0, z0, x1, z1 := four(xs, 0), four(zs, 0), four(xs, 1), four(zs, 1)
	return two(x0, z0)>>31 | two(x0>>16, z0>>16)>>15 | two(x1, z1)>>30 | two(x1>>16, z1>>16)>>14
}
