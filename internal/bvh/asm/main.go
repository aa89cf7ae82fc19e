// Command asm generates the AVX2 traversal kernels of package bvh. portable.go there is their twin, and says
// what they compute. The three walks share one loop and differ in what they do at a leaf.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	row         = 32 // bytes in eight lanes
	nodeBytes   = 7 * row
	childRow    = 6 * row
	packetBytes = 11 * row
	spanField   = 10 * row
	usedField   = spanField + 4
)

// leafTest looks at a packet, whose index is in leaf. It jumps to "pop" to go on. Otherwise the kernel returns what
// is then in leaf.
type leafTest func(k *kernel, packet Register, leaf GPVirtual)

const output = "../kernel_amd64.s"

func main() {
	if err := flag.Set("out", output); err != nil {
		log.Fatal(err)
	}
	laneNumbers = rowOf("laneNumbers", func(lane int) int { return lane })
	laneBits = rowOf("laneBits", func(int) int { return 7 })
	signBits = rowOf("signBits", func(int) int { return 1 << 31 })
	one = rowOf("one", func(int) int { return 0x3f800000 })
	generate("nextAVX2", nil, false)
	generate("crossAVX2", crossed, true)
	generate("nextTouchedAVX2", touched, false)
	generateAims()
	generateBoxes()
	TEXT("prefetch", NOSPLIT, "func(at uintptr)")
	prefetch(Load(Param("at"), GP64()), 256)
	RET()
	TEXT("prefetchThree", NOSPLIT, "func(a, b, c uintptr)")
	for _, name := range []string{"a", "b", "c"} {
		prefetch(Load(Param(name), GP64()), 256)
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
	Generate()
	includeOffsets(output)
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

// includeOffsets adds the header in which the compiler gives the offsets of Walk's fields.
func includeOffsets(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	text = bytes.Replace(text, []byte("#include"), []byte("#include \"go_asm.h\"\n#include"), 1)
	if err := os.WriteFile(path, text, 0o644); err != nil {
		log.Fatal(err)
	}
}

// kernel holds what stays in registers for a whole call.
type kernel struct {
	walk               Register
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

// generate makes a walk. One that counts returns the number of crossings, and the others a leaf or -1.
func generate(name string, test leafTest, counts bool) {
	if test == nil {
		TEXT(name, NOSPLIT, "func(w, nodes *byte) int")
	} else {
		TEXT(name, NOSPLIT, "func(w, nodes, packets *byte) int")
	}
	k := &kernel{walk: Load(Param("w"), GP64())}
	for axis := range 3 {
		k.near[axis], k.far[axis] = k.broadcast("near", axis), k.broadcast("far", axis)
		k.inverse[axis] = k.broadcast("inverse", axis)
		k.nearRow[axis], k.farRow[axis] = GP64(), GP64()
		MOVL(k.field("plane", 4*axis), k.nearRow[axis].As32())
		MOVL(k.nearRow[axis].As32(), k.farRow[axis].As32())
		XORL(U32(row), k.farRow[axis].As32())
	}
	k.limit = k.broadcast("limit", 0)
	top, child, scratch := GP64(), GP64(), GP64()
	children, ranks := k.field("children", 0).Idx(top, 4), k.field("ranks", 0).Idx(top, 4)
	MOVL(k.field("top", 0), top.As32())

	if counts {
		k.found = AllocLocal(8)
		MOVQ(U32(0), k.found)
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
	prefetchChild(children.Offset(-4), test != nil)
	JMP(LabelRef("visit"))

	Label("leaf")
	NOTQ(child)
	if test != nil {
		packet := GP64()
		IMUL3Q(U32(packetBytes), child, packet)
		ADDQ(Load(Param("packets"), scratch), packet)
		test(k, packet, child)
	}

	Label("done")
	MOVL(top.As32(), k.field("top", 0))
	if counts {
		MOVQ(k.found, child)
	}
	Store(child, ReturnIndex(0))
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

// prefetchChild asks for the node or the packet that is next but one.
func prefetchChild(entry Mem, packets bool) {
	child, address, other := GP64(), GP64(), GP64()
	MOVLQSX(entry, child)
	IMUL3Q(U32(nodeBytes), child, address)
	ADDQ(Load(Param("nodes"), other), address)
	NOTQ(child)
	size := nodeBytes
	if packets {
		size = packetBytes
		IMUL3Q(U32(packetBytes), child, other)
		ADDQ(Load(Param("packets"), GP64()), other)
	}
	TESTQ(child, child)
	CMOVQPL(other, address)
	prefetch(address, size)
}

// slabs tests six rows of planes. It returns the touched lanes, with the zero flag set if there are none; the
// distance at which each is entered; and a mask of those that are missed.
func (k *kernel) slabs(planes Register) (GPVirtual, VecVirtual, VecVirtual) {
	in, out, t := YMM(), YMM(), YMM()
	VPXOR(in, in, in)
	bound := k.limit
	for axis := range 3 {
		VMOVUPS(Mem{Base: planes, Index: k.nearRow[axis], Scale: 1}, t)
		VSUBPS(k.near[axis], t, t)
		VMULPS(k.inverse[axis], t, t)
		VPMAXSD(t, in, in)
		VMOVUPS(Mem{Base: planes, Index: k.farRow[axis], Scale: 1}, t)
		VSUBPS(k.far[axis], t, t)
		VMULPS(k.inverse[axis], t, t)
		VPMINSD(t, bound, out)
		bound = out
	}
	lanes := GP64()
	VPCMPGTD(out, in, t)
	VMOVMSKPS(t, lanes.As32())
	XORL(U32(0xff), lanes.As32())
	return lanes, in, t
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
