package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These are the twins of Collector.overlapping, FloatNode.enclose and FloatNode.bestLane.

func generateBoxes() {
	generateOverlapping()
	generateEnclose()
	generateBestLane()
}

// reorder turns floats into integers that sort the same way, or back.
func reorder(v VecVirtual, scratch VecVirtual) {
	VPSRAD(U8(31), v, scratch)
	VPSRLD(U8(1), scratch, scratch)
	VPXOR(scratch, v, v)
}

// broadcastBounds loads the bounds that the parameter b points to.
func broadcastBounds() (low, high [3]VecVirtual) {
	b := Load(Param("b"), GP64())
	for axis := range 3 {
		for side, corner := range []*[3]VecVirtual{&low, &high} {
			corner[axis] = YMM()
			VPBROADCASTD(Mem{Base: b, Disp: 4 * (3*side + axis)}, corner[axis])
			reorder(corner[axis], YMM())
		}
	}
	return low, high
}

func generateOverlapping() {
	// For each set of lanes, their numbers, a byte each.
	packings := GLOBL("packings", RODATA|NOPTR)
	for set := range 256 {
		numbers := uint64(0)
		for lane := 7; lane >= 0; lane-- {
			if set>>lane&1 != 0 {
				numbers = numbers<<8 | uint64(lane)
			}
		}
		DATA(8*set, U64(numbers))
	}

	TEXT("overlappingSIMD", NOSPLIT, "func(nodes, b, queue, leaves *byte) int")
	low, high := broadcastBounds()
	nodes, next, leaves := Load(Param("nodes"), GP64()), Load(Param("queue"), GP64()), Load(Param("leaves"), GP64())
	end, found, table, ones := GP64(), GP64(), GP64(), YMM()
	LEAQ(Mem{Base: next, Disp: 4}, end)
	XORQ(found, found)
	LEAQ(packings, table)
	VPCMPEQD(ones, ones, ones)

	Label("visit")
	node, apart, t, children := GP64(), YMM(), YMM(), YMM()
	MOVLQSX(Mem{Base: next}, node)
	IMUL3Q(U32(nodeBytes), node, node)
	ADDQ(nodes, node)
	VPXOR(apart, apart, apart)
	for axis := range 3 {
		VSUBPS(Mem{Base: node, Disp: 2 * axis * row}, high[axis], t)
		VPOR(t, apart, apart)
		VMOVUPS(Mem{Base: node, Disp: (2*axis + 1) * row}, t)
		VSUBPS(low[axis], t, t)
		VPOR(t, apart, apart)
	}
	VMOVDQU(Mem{Base: node, Disp: childRow}, children)
	pack := func(to Mem) GPVirtual {
		lanes := GP64()
		VPANDN(children, apart, t)
		VMOVMSKPS(t, lanes.As32())
		VPXOR(ones, children, children)
		VPMOVZXBD(Mem{Base: table, Index: lanes, Scale: 8}, t)
		VPERMD(children, t, t)
		VMOVDQU(t, to)
		POPCNTL(lanes.As32(), lanes.As32())
		return lanes
	}
	Comment("Append the complements of the touched children that are negative, twice: first leaves, then nodes.")
	ADDQ(pack(Mem{Base: leaves, Index: found, Scale: 4}), found)
	LEAQ(Mem{Base: end, Index: pack(Mem{Base: end}), Scale: 4}, end)
	ADDQ(U8(4), next)
	CMPQ(next, end)
	JB(LabelRef("visit"))
	Store(found, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func generateEnclose() {
	TEXT("encloseSIMD", NOSPLIT, "func(node, b *byte)")
	node, b := Load(Param("node"), GP64()), Load(Param("b"), GP64())
	for side, fold := range []func(...Op){VMINPS, VMAXPS} {
		x, y, z, low, high := YMM(), YMM(), YMM(), YMM(), YMM()
		for axis, v := range []VecVirtual{x, y, z} {
			VMOVUPS(Mem{Base: node, Disp: (2*axis + side) * row}, v)
		}
		Comment("Fold the rows into xyxy and zzzz, those into xyzz, and then the two halves.")
		VUNPCKLPS(y, x, low)
		VUNPCKHPS(y, x, high)
		fold(low, high, x)
		VPSHUFD(U8(neighbours), z, y)
		fold(y, z, z)
		VUNPCKLPD(z, x, low)
		VUNPCKHPD(z, x, high)
		fold(low, high, x)
		corner := XMM()
		VEXTRACTF128(U8(1), x, corner)
		fold(x.AsX(), corner, corner)
		reorder(corner, XMM())
		VMOVQ(corner, Mem{Base: b, Disp: 12 * side})
		VPEXTRD(U8(2), corner, Mem{Base: b, Disp: 12*side + 8})
	}
	VZEROUPPER()
	RET()
}

func generateBestLane() {
	credit := rowOf("areaCredit", func(int) int { return int(math.Float32bits(0.999)) })
	TEXT("bestLaneSIMD", NOSPLIT, "func(node, b *byte) int")
	low, high := broadcastBounds()
	node := Load(Param("node"), GP64())
	var size [3]VecVirtual
	for axis := range 3 {
		from, to := Mem{Base: node, Disp: 2 * axis * row}, Mem{Base: node, Disp: (2*axis + 1) * row}
		size[axis] = YMM()
		VMOVUPS(to, size[axis])
		VSUBPS(from, size[axis], size[axis])
		VMINPS(from, low[axis], low[axis])
		VMAXPS(to, high[axis], high[axis])
		VSUBPS(low[axis], high[axis], high[axis])
	}
	area := func(side [3]VecVirtual) VecVirtual {
		sum, t := YMM(), YMM()
		VMULPS(side[0], side[1], sum)
		for axis := 1; axis < 3; axis++ {
			VMULPS(side[axis], side[(axis+1)%3], t)
			VADDPS(t, sum, sum)
		}
		return sum
	}
	rank, before, unused := area(high), area(size), YMM()
	VMULPS(credit, before, before)
	VSUBPS(before, rank, rank)
	VPOR(laneBits, rank, rank)
	VPXOR(laneNumbers, rank, rank)
	VPXOR(unused, unused, unused)
	VPCMPEQD(Mem{Base: node, Disp: childRow}, unused, unused)
	VPOR(unused, rank, rank)
	Store(leastLane(rank), ReturnIndex(0))
	VZEROUPPER()
	RET()
}
