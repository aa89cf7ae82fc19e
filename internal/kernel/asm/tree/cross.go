package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// This is the twin of Walk.crossed. The walk's constants fill most of the registers, so rows wait on the stack.

const (
	roundoff = 0x35000000 // 2⁻²¹ as a float32

	// The layout of a Crossing, and the most that a walk holds.
	packetField, lanesField, insideField, crossingBytes = row, row + 4, row + 8, row + 12
	mostCrossings                                       = 4

	less, lessOrEqual, notLess = 0x11, 0x12, 0x15
)

// projection is where a packet's rows wait: the corners, sheared, and then the areas under the edges.
type projection struct{ rows Mem }

const projectionBytes = 12 * row

func (p projection) corner(axis, corner int) Mem { return p.rows.Offset((3*axis + corner) * row) }
func (p projection) area(edge int) Mem           { return p.corner(3, edge) }

func crossed(k *kernel, packet Register, leaf GPVirtual) {
	p := projection{Mem{Base: k.walk, Disp: walkRoom}}
	if !k.ownsWalk {
		p.rows = AllocLocal(projectionBytes)
	}
	p.shear(k, packet)
	discord := p.weigh()

	blur, margin, kept := XMM(), YMM(), GP32()
	span := Mem{Base: packet, Disp: spanField}
	MOVL(U32(roundoff), kept)
	VMOVD(kept, blur)
	VMULSS(span, blur, blur)
	VADDSS(k.field("slack", 0), blur, blur)
	VXORPS(margin, margin, margin)
	VMULSS(span, blur, margin.AsX())
	VBROADCASTSS(margin.AsX(), margin)
	mask := YMM()
	VCMPPS(U8(lessOrEqual), margin, discord, mask)
	VMOVMSKPS(mask, kept)
	ANDL(Mem{Base: packet, Disp: usedField}, kept)
	JZ(LabelRef("pop"))

	Comment("A lane is inside if its discord is below minus the margin. Its mask waits where the first corner did.")
	inside := p.corner(0, 0)
	VXORPS(signBits, margin, mask)
	VCMPPS(U8(less), mask, discord, mask)
	VMOVUPS(mask, inside)
	earliest, latest := p.time(k, blur, margin)
	k.record(earliest, latest, inside, kept, leaf)
}

func (p projection) shear(k *kernel, packet Register) {
	offset := GP64()
	var z [3]VecVirtual
	MOVL(k.field("axis", 8), offset.As32())
	origin := k.broadcast("origin", 2)
	for c := range z {
		z[c] = YMM()
		VMOVUPS(Mem{Base: packet, Index: offset, Scale: 1, Disp: c * row}, z[c])
		VSUBPS(origin, z[c], z[c])
		VMOVUPS(z[c], p.corner(2, c))
	}
	for axis := range 2 {
		MOVL(k.field("axis", 4*axis), offset.As32())
		origin := k.broadcast("origin", axis)
		for c := range z {
			v := YMM()
			VMOVUPS(Mem{Base: packet, Index: offset, Scale: 1, Disp: c * row}, v)
			VSUBPS(origin, v, v)
			slide := k.broadcast("shear", axis)
			VMULPS(z[c], slide, slide)
			VSUBPS(slide, v, v)
			VMOVUPS(v, p.corner(axis, c))
		}
	}
}

// weigh finds the areas, and returns the lesser of the greatest and minus the least.
func (p projection) weigh() VecVirtual {
	least, most := YMM(), YMM()
	for c := range 3 {
		area, other := YMM(), YMM()
		VMOVUPS(p.corner(0, c), area)
		VMULPS(p.corner(1, (c+1)%3), area, area)
		VMOVUPS(p.corner(1, c), other)
		VMULPS(p.corner(0, (c+1)%3), other, other)
		VSUBPS(other, area, area)
		VMOVUPS(area, p.area(c))
		if c == 0 {
			VMOVAPS(area, least)
			VMOVAPS(area, most)
		} else {
			VMINPS(area, least, least)
			VMAXPS(area, most, most)
		}
	}
	VXORPS(signBits, least, least)
	VMINPS(least, most, most)
	return most
}

// time returns the bounds on the time of each hit.
func (p projection) time(k *kernel, blur, margin VecVirtual) (earliest, latest VecVirtual) {
	lag, fourMargins := p.corner(0, 1), p.corner(0, 2)
	VADDPS(margin, margin, margin)
	VADDPS(margin, margin, margin)
	VMOVUPS(margin, fourMargins)
	rate, r := k.broadcast("shear", 2), YMM()
	VBROADCASTSS(blur, r)
	VMULPS(rate, r, r)
	absolute(r)
	VMOVUPS(r, lag)

	t0, t1, t2, spread, t := YMM(), YMM(), rate, YMM(), YMM()
	VMULPS(p.corner(2, 0), rate, t0)
	VMULPS(p.corner(2, 1), rate, t1)
	VMULPS(p.corner(2, 2), rate, t2)
	VMAXPS(t1, t0, spread)
	VMAXPS(t2, spread, spread)
	VMINPS(t1, t0, t)
	VMINPS(t2, t, t)
	VSUBPS(t, spread, spread)
	VMULPS(p.area(0), t2, t)
	VMULPS(p.area(1), t0, t0)
	VADDPS(t0, t, t)
	VMULPS(p.area(2), t1, t1)
	VADDPS(t1, t, t)

	sum, per := YMM(), YMM()
	VMOVUPS(p.area(0), sum)
	VADDPS(p.area(1), sum, sum)
	VADDPS(p.area(2), sum, sum)
	VMOVUPS(one, per)
	VDIVPS(sum, per, per)
	VMULPS(per, t, t)
	absolute(per)
	doubt := spread
	VADDPS(lag, doubt, doubt)
	VMULPS(fourMargins, doubt, doubt)
	VMULPS(per, doubt, doubt)
	VADDPS(lag, doubt, doubt)
	earliest = YMM()
	VSUBPS(doubt, t, earliest)
	VADDPS(doubt, t, t)
	return earliest, t
}

func absolute(r VecVirtual) {
	VORPS(signBits, r, r)
	VXORPS(signBits, r, r)
}

// record lowers the limit, and adds a crossing if any lane is left. It goes on walking while there is room for more.
func (k *kernel) record(earliest, latest VecVirtual, inside Mem, kept, leaf GPVirtual) {
	zero, mask, other, lanes := YMM(), YMM(), YMM(), GP32()
	VXORPS(zero, zero, zero)
	VCMPPS(U8(notLess), zero, latest, mask)
	VMOVMSKPS(mask, lanes)
	ANDL(lanes, kept)
	VCMPPS(U8(less), earliest, zero, mask)
	VANDPS(mask, earliest, earliest)
	VANDPS(inside, mask, mask)
	VBLENDVPS(mask, latest, k.limit, latest)
	VPERM2F128(U8(1), latest, latest, other)
	VMINPS(other, latest, latest)
	for _, shuffle := range []U8{pairs, neighbours} {
		VPERMILPS(shuffle, latest, other)
		VMINPS(other, latest, latest)
	}
	VMINPS(latest, k.limit, k.limit)
	VMOVSS(k.limit.AsX(), k.field("limit", 0))
	VCMPPS(U8(lessOrEqual), k.limit, earliest, mask)
	VMOVMSKPS(mask, lanes)
	ANDL(lanes, kept)
	JZ(LabelRef("pop"))

	at := GP64()
	IMUL3Q(U32(crossingBytes), k.found, at)
	ADDQ(argument("crossings", ""), at)
	field := func(offset int) Mem { return Mem{Base: at, Disp: offset} }
	VMOVUPS(earliest, field(0))
	MOVL(leaf.As32(), field(packetField))
	MOVL(kept, field(lanesField))
	VMOVUPS(inside, mask)
	VMOVMSKPS(mask, lanes)
	ANDL(lanes, kept)
	MOVL(kept, field(insideField))
	INCQ(k.found)
	CMPQ(k.found, U8(mostCrossings))
	JLT(LabelRef("pop"))
}
