// Command tree generates the kernels of package bvh, in AVX2 and from that in NEON. portable.go there is their twin, and says
// what they compute. The walks share one loop and differ in their nodes and in what they do at a leaf.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/terrane/terrane/internal/kernel/asm/neon"
)

const (
	row         = 32 // bytes in eight lanes
	nodeBytes   = 7 * row
	childRow    = 6 * row
	packetBytes = 11 * row
	spanField   = 10 * row
	usedField   = spanField + 4

	// walkRoom is at least the size of a Walk, as walk.go checks.
	walkRoom = 1024

	// A Node, whose rows of planes are half as long as a FloatNode's.
	gridNodeBytes = 4 * row
	gridChildRow  = 3 * row
)

// leafTest looks at a packet, whose index is in leaf. It jumps to "pop" to go on. Otherwise the kernel returns what
// is then in leaf.
type leafTest func(k *kernel, packet Register, leaf GPVirtual)

func main() {
	laneNumbers = rowOf("laneNumbers", func(lane int) int { return lane })
	laneBits = rowOf("laneBits", func(int) int { return 7 })
	signBits = rowOf("signBits", func(int) int { return 1 << 31 })
	one = rowOf("one", func(int) int { return 0x3f800000 })
	generateAims()
	generate(walk{name: "nextSIMD"})
	generate(walk{name: "nextOnGridSIMD", onGrid: true})
	generate(walk{name: "crossSIMD", test: crossed, counts: true})
	generate(walk{name: "crossAllSIMD", test: crossed, counts: true, ownsWalk: true})
	generate(walk{name: "nextTouchedSIMD", test: touched})
	generateBoxes()
	generateExtremes()
	TEXT("prefetch", NOSPLIT, "func(at uintptr)")
	prefetch(Load(Param("at"), GP64()), 256)
	RET()
	TEXT("prefetchThree", NOSPLIT, "func(a, b, c uintptr)")
	for _, name := range []string{"a", "b", "c"} {
		prefetch(Load(Param(name), GP64()), 256)
	}
	RET()
	TEXT("prefetchTwoLines", NOSPLIT, "func(a, b uintptr)")
	for _, name := range []string{"a", "b"} {
		prefetch(Load(Param(name), GP64()), 1)
	}
	RET()
	TEXT("prefetchLines", NOSPLIT, "func(addresses *[8]uintptr)")
	addresses := Load(Param("addresses"), GP64())
	for i := range 8 {
		address := GP64()
		MOVQ(Mem{Base: addresses, Disp: 8 * i}, address)
		prefetch(address, 1)
	}
	RET()
	neon.Generate("../../bvh/kernel", neon.Options{Generator: "internal/kernel/asm/tree"})
}

// Rows of constants.
var laneNumbers, laneBits, signBits, one Mem

func rowOf(name string, value func(lane int) int) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for lane := range 8 {
		DATA(4*lane, U32(value(lane)))
	}
	return m
}

// prefetch asks for the cache lines of so many bytes.
func prefetch(address Register, size int) {
	const line = 64
	for offset := 0; offset < size; offset += line {
		PREFETCHT0(Mem{Base: address, Disp: offset})
	}
}

// kernel holds what stays in registers for a whole call.
type kernel struct {
	walk               Register
	onGrid, ownsWalk   bool
	near, far, inverse [3]VecVirtual
	nearRow, farRow    [3]GPVirtual
	limit              VecVirtual
	found              Mem // the number of crossings
}

// field addresses a field of Walk by the name that the compiler writes to go_asm.h.
func (k *kernel) field(name string, offset int) Mem {
	return Mem{Symbol: Symbol{Name: "Walk_" + name}, Disp: offset, Base: k.walk}
}

func (k *kernel) broadcast(name string, index int) VecVirtual {
	v := YMM()
	VBROADCASTSS(k.field(name, 4*index), v)
	return v
}

// walk describes one of the walks.
type walk struct {
	name string
	// onGrid is true for a tree of Nodes, and false for one of FloatNodes.
	onGrid bool
	// test is nil unless the leaves are packets.
	test leafTest
	// A walk that counts returns the number of crossings, and the others a leaf or -1.
	counts bool
	// ownsWalk is true for one that is not resumed. It aims a Walk in its own frame, which nothing has to clear.
	ownsWalk bool
}

// layout returns the size of the walk's nodes, and where their children are.
func (w walk) layout() (bytes, children int) {
	if w.onGrid {
		return gridNodeBytes, gridChildRow
	}
	return nodeBytes, childRow
}

// fitToGrid is the twin of gridWalk.fit.
func (k *kernel) fitToGrid() {
	g := Load(Param("lines"), GP64())
	for axis := range 3 {
		field := func(name string) VecVirtual {
			v := YMM()
			VBROADCASTSS(Mem{Symbol: Symbol{Name: "grid_" + name}, Disp: 4 * axis, Base: g}, v)
			return v
		}
		origin, perStep := field("origin"), field("perStep")
		for _, v := range []VecVirtual{k.near[axis], k.far[axis]} {
			VSUBPS(origin, v, v)
			VMULPS(perStep, v, v)
		}
		VMULPS(field("step"), k.inverse[axis], k.inverse[axis])
		SHRL(U8(1), k.nearRow[axis].As32())
		SHRL(U8(1), k.farRow[axis].As32())
	}
}

func generate(w walk) {
	switch {
	case w.ownsWalk:
		TEXT(w.name, 0, "func(nodes, packets, crossings *byte, origin, dir "+vector+", slack, limit float64) (int, float32)")
	case w.onGrid:
		TEXT(w.name, NOSPLIT, "func(w, nodes, lines *byte, items, itemBytes uintptr) int")
	case w.counts:
		TEXT(w.name, NOSPLIT, "func(w, nodes, packets, crossings *byte) int")
	case w.test != nil:
		TEXT(w.name, NOSPLIT, "func(w, nodes, packets *byte) int")
	default:
		TEXT(w.name, NOSPLIT, "func(w, nodes *byte) int")
	}
	nodeBytes, childRow := w.layout()
	k := &kernel{walk: GP64(), onGrid: w.onGrid, ownsWalk: w.ownsWalk}
	if w.ownsWalk {
		// Go aligns a frame to eight bytes. A row that crossed cache lines would be slow to read back.
		LEAQ(AllocLocal(walkRoom+projectionBytes+row).Offset(row-1), k.walk)
		ANDQ(I8(-row), k.walk)
		k.aimRay()
	} else {
		Load(Param("w"), k.walk)
	}
	for axis := range 3 {
		k.near[axis], k.far[axis] = k.broadcast("near", axis), k.broadcast("far", axis)
		k.inverse[axis] = k.broadcast("inverse", axis)
		k.nearRow[axis], k.farRow[axis] = GP64(), GP64()
		MOVL(k.field("plane", 4*axis), k.nearRow[axis].As32())
		MOVL(k.nearRow[axis].As32(), k.farRow[axis].As32())
		XORL(U32(row), k.farRow[axis].As32())
	}
	if w.onGrid {
		k.fitToGrid()
	}
	k.limit = k.broadcast("limit", 0)
	top, child, scratch := GP64(), GP64(), GP64()
	children, ranks := k.field("children", 0).Idx(top, 4), k.field("ranks", 0).Idx(top, 4)
	if w.counts {
		k.found = AllocLocal(8)
		MOVQ(U32(0), k.found)
	}
	if w.ownsWalk {
		XORL(top.As32(), top.As32())
		XORL(child.As32(), child.As32())
		JMP(LabelRef("visit"))
	} else {
		MOVL(k.field("top", 0), top.As32())
	}

	Label("pop")
	MOVQ(I32(-1), child)
	TESTQ(top, top)
	JZ(LabelRef("done"))
	DECQ(top)
	MOVL(ranks, scratch.As32())
	ANDL(I8(^7), scratch.As32())
	CMPL(scratch.As32(), k.field("limit", 0))
	JGT(LabelRef("pop"))
	MOVLQSX(children, child)

	Label("visit")
	TESTQ(child, child)
	JS(LabelRef("leaf"))
	node := child
	IMUL3Q(U32(nodeBytes), child, node)
	ADDQ(Load(Param("nodes"), scratch), node)
	lanes, distance, missed := k.slabs(node)
	JZ(LabelRef("pop"))

	Comment("Sort the children so that the nearest ends on top. A lane that was missed has rank -1, and ends beyond it.")
	VPOR(laneBits, distance, distance)
	VPXOR(laneNumbers, distance, distance)
	VPOR(missed, distance, distance)
	nearest := leastLane(distance)
	sortDown(distance)
	VMOVDQU(distance, ranks)
	VPXOR(laneBits, distance, distance)
	VPERMD(Mem{Base: node, Disp: childRow}, distance, distance)
	VMOVDQU(distance, children)
	POPCNTL(lanes.As32(), lanes.As32())
	LEAQ(Mem{Base: top, Index: lanes, Scale: 1, Disp: -1}, top)
	MOVLQSX(Mem{Base: node, Index: nearest, Scale: 4, Disp: childRow}, child)
	w.prefetchChildren(k, top)
	JMP(LabelRef("visit"))

	Label("leaf")
	NOTQ(child)
	if w.test != nil {
		packet := GP64()
		IMUL3Q(U32(packetBytes), child, packet)
		ADDQ(Load(Param("packets"), scratch), packet)
		w.test(k, packet, child)
	}

	Label("done")
	MOVL(top.As32(), k.field("top", 0))
	if w.counts {
		MOVQ(k.found, child)
	}
	Store(child, ReturnIndex(0))
	if w.ownsWalk {
		Store(k.limit.AsX(), ReturnIndex(1))
	}
	VZEROUPPER()
	RET()
}

// leastLane returns the lane of the least rank, sooner than the sort would. Taken as unsigned, -1 is the greatest.
func leastLane(ranks VecVirtual) GPVirtual {
	least, other, lane := XMM(), XMM(), GP64()
	VEXTRACTI128(U8(1), ranks, least)
	VPMINUD(ranks.AsX(), least, least)
	for _, shuffle := range []U8{pairs, neighbours} {
		VPSHUFD(shuffle, least, other)
		VPMINUD(other, least, least)
	}
	VMOVD(least, lane.As32())
	NOTL(lane.As32())
	ANDL(U8(7), lane.As32())
	return lane
}

// Shuffles within four lanes.
const neighbours, pairs, mirror = 0xb1, 0x4e, 0x1b

// sortDown is a bitonic network, which puts the greatest of eight integers first without a branch.
func sortDown(v VecVirtual) {
	for _, stage := range []struct{ shuffle, lesser U8 }{
		{neighbours, 0xaa}, {mirror, 0xcc}, {neighbours, 0xaa}, {mirror, 0xf0}, {pairs, 0xcc}, {neighbours, 0xaa},
	} {
		other, least := YMM(), YMM()
		VPSHUFD(stage.shuffle, v, other)
		if stage.lesser == 0xf0 {
			VPERM2I128(U8(1), other, other, other)
		}
		VPMINSD(other, v, least)
		VPMAXSD(other, v, v)
		VPBLENDD(stage.lesser, least, v, v)
	}
}

// prefetchChildren asks for what the entries at the top of the stack stand for. A landblock's nodes and parts are seldom
// in the cache, so a walk on a grid asks for three. Any other asks for the one that is next but one.
func (w walk) prefetchChildren(k *kernel, top GPVirtual) {
	nodeBytes, _ := w.layout()
	depths := []int{1}
	if w.onGrid {
		depths = []int{0, 1, 2}
	}
	for _, depth := range depths {
		// Under the stack is no child, and asking for an address that is not mapped is slow.
		child, node, leaf := GP64(), GP64(), GP64()
		MOVQ(top, child)
		if depth > 0 {
			SUBQ(U8(depth), child)
			CMOVQLT(top, child)
		}
		MOVLQSX(k.field("children", 0).Idx(child, 4), child)
		IMUL3Q(U32(nodeBytes), child, node)
		ADDQ(argument("nodes", ""), node)
		size := nodeBytes
		if w.onGrid || w.test != nil {
			MOVQ(child, leaf)
			NOTQ(leaf)
			if w.onGrid {
				IMULQ(argument("itemBytes", ""), leaf)
				ADDQ(argument("items", ""), leaf)
			} else {
				size = packetBytes
				IMUL3Q(U32(packetBytes), leaf, leaf)
				ADDQ(argument("packets", ""), leaf)
			}
		} else {
			MOVQ(argument("nodes", ""), leaf)
		}
		TESTQ(child, child)
		CMOVQMI(leaf, node)
		prefetch(node, size)
	}
}

// slabs tests six rows of planes. It returns the touched lanes, with the zero flag set if there are none; the
// distance at which each is entered; and a mask of those that are missed.
func (k *kernel) slabs(planes Register) (GPVirtual, VecVirtual, VecVirtual) {
	in, out, t := YMM(), YMM(), YMM()
	VPXOR(in, in, in)
	bound := k.limit
	for axis := range 3 {
		k.loadRow(planes, k.nearRow[axis], t)
		VSUBPS(k.near[axis], t, t)
		VMULPS(k.inverse[axis], t, t)
		VPMAXSD(t, in, in)
		k.loadRow(planes, k.farRow[axis], t)
		VSUBPS(k.far[axis], t, t)
		VMULPS(k.inverse[axis], t, t)
		VPMINSD(t, bound, out)
		bound = out
	}
	lanes := GP64()
	VPCMPGTD(out, in, t)
	if k.onGrid { // a box as large as the grid touches even a lane that is inside out
		unused := YMM()
		VPXOR(unused, unused, unused)
		VPCMPEQD(Mem{Base: planes, Disp: gridChildRow}, unused, unused)
		VPOR(unused, t, t)
	}
	VMOVMSKPS(t, lanes.As32())
	XORL(U32(0xff), lanes.As32())
	return lanes, in, t
}

func (k *kernel) loadRow(planes, offset Register, to VecVirtual) {
	from := Mem{Base: planes, Index: offset, Scale: 1}
	if k.onGrid {
		VPMOVZXWD(from, to)
		VCVTDQ2PS(to, to)
	} else {
		VMOVUPS(from, to)
	}
}

// touched makes the triangles' boxes, and tests them as a node's.
func touched(k *kernel, packet Register, _ GPVirtual) {
	planes := AllocLocal(6 * row)
	for axis := range 3 {
		corner := func(c int) Mem { return Mem{Base: packet, Disp: (3*axis + c) * row} }
		low, high := YMM(), YMM()
		VMOVUPS(corner(0), low)
		VMAXPS(corner(1), low, high)
		VMINPS(corner(1), low, low)
		VMAXPS(corner(2), high, high)
		VMINPS(corner(2), low, low)
		VMOVUPS(low, planes.Offset(2*axis*row))
		VMOVUPS(high, planes.Offset((2*axis+1)*row))
	}
	address := GP64()
	LEAQ(planes, address)
	lanes, _, _ := k.slabs(address)
	ANDL(Mem{Base: packet, Disp: usedField}, lanes.As32())
	JZ(LabelRef("pop"))
	MOVL(lanes.As32(), k.field("lanes", 0))
}
