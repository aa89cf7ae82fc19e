package bvh

import (
	"math"
	mathbits "math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// gridWalk is a walk's aim in the lines of a grid.
type gridWalk struct {
	near, far, inverse [3]float32
	sieve
	fitted bool
}

// nextOnGrid is the twin of the kernel of that name. The kernel tests every lane, and this only those that a sieve
// lets through.
func (w *Walk) nextOnGrid(nodes []Node, g *grid) int {
	child, ok := w.pop()
	if !ok || child < 0 {
		return leafOrNone(child, ok)
	}
	on := &w.onGrid
	if !on.fitted {
		on.fit(w, g)
	}
	var enter [Width]int32
	for ok && child >= 0 {
		node := &nodes[child]
		child, ok = w.descend(&node.child, &enter, on.slabs(w, node, &enter))
	}
	return leafOrNone(child, ok)
}

func (on *gridWalk) fit(w *Walk, g *grid) {
	for axis := range 3 {
		on.near[axis], on.far[axis] = float32((w.near[axis]-g.origin[axis])*g.perStep[axis]), float32((w.far[axis]-g.origin[axis])*g.perStep[axis])
		on.inverse[axis] = float32(w.inverse[axis] * g.step[axis])
	}
	on.set(on, w.limit)
	on.fitted = true
}

// slabs is [Walk.slabs] for a Node.
func (on *gridWalk) slabs(w *Walk, n *Node, enter *[Width]int32) (touched uint32) {
	x, y, z := w.backward()
	words := n.words()
	lanes := on.inBox(words)
	if on.long {
		lanes &= on.ahead.passes(&words[x], &words[5-z]) & on.behind.passes(&words[1-x], &words[4+z])
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		i := firstLane(lanes)
		time := func(row uint32, from float32, axis int) int32 {
			return bits(float32((float32(int32(n.planes[row][i])) - from) * on.inverse[axis]))
		}
		in := max(0, time(x, on.near[0], 0), time(2+y, on.near[1], 1), time(4+z, on.near[2], 2))
		out := min(bits(w.limit), time(1-x, on.far[0], 0), time(3-y, on.far[1], 1), time(5-z, on.far[2], 2))
		enter[i], touched = in, touched|bit(in <= out)&bit(n.child[i] != 0)<<i
	}
	return touched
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
		s.setSides(axis, first, last)
	}
	if s.long = abs(travel[0])+abs(travel[2]) > lastLine/32; s.long {
		scale := (1 << 14) / max(abs(on.inverse[0]), abs(on.inverse[2]))
		x, z := float32(on.inverse[0]*scale), float32(on.inverse[2]*scale)
		s.ahead.set(-x, on.near[0], z, on.far[2])
		s.behind.set(x, on.far[0], -z, on.near[2])
	}
}

// setSides gives the box its first and last line along an axis.
func (s *sieve) setSides(axis int, first, last uint64) {
	s.low[axis], s.high[axis] = (1<<15-first)*everyFourth, (1<<15+last)*everyFourth
}

// firstLane returns a lane of one of a sieve's sets: that of its lowest bit.
func firstLane(set uint64) uint {
	at := uint(mathbits.TrailingZeros64(set))
	lane := (at/16 + at%2*4) % Width
	if cpu.IsBigEndian {
		return lane ^ 3
	}
	return lane
}

// words returns the rows of a node's planes, each as two words of four lanes.
func (n *Node) words() *[6][2]uint64 { return (*[6][2]uint64)(unsafe.Pointer(&n.planes)) }

func (s *sieve) inBox(p *[6][2]uint64) uint64 {
	first := (s.high[0] - p[0][0]) & (s.low[0] + p[1][0]) & (s.high[1] - p[2][0]) & (s.low[1] + p[3][0]) & (s.high[2] - p[4][0]) & (s.low[2] + p[5][0])
	second := (s.high[0] - p[0][1]) & (s.low[0] + p[1][1]) & (s.high[1] - p[2][1]) & (s.low[1] + p[3][1]) & (s.high[2] - p[4][1]) & (s.low[2] + p[5][1])
	return first>>15&everyFourth | second>>14&(everyFourth<<1)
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

func (l *line) passes(xs, zs *[2]uint64) uint64 {
	two := func(x, z uint64) uint64 {
		return (x&(0xffff*everyHalf)*l.perX + z&(0xffff*everyHalf)*l.perZ + l.bias) & (everyHalf << 31)
	}
	x0, z0, x1, z1 := xs[0], zs[0], xs[1], zs[1]
	return two(x0, z0)>>31 | two(x0>>16, z0>>16)>>15 | two(x1, z1)>>30 | two(x1>>16, z1>>16)>>14
}
