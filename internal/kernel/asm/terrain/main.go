// Command terrain generates the kernel that skims a ray over terrain, in AVX2 and from that in NEON. skim.go in package landblock
// is its twin, and says what it computes. Each family of lines is one vector, whose times are clamped to the stretch. So its first lane is
// the start, and in some family the last is the end.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/terrane/terrane/internal/kernel/asm/neon"
)

// The offsets of skimmer's fields.
const (
	u = 4 * iota
	v
	y
	du
	dv
	dy
	length
	well
	safe
	doubt
)

const (
	row               = 32 // bytes in eight lanes
	less, notGreater  = 0x11, 0x1a
	neighbours, pairs = 0xb1, 0x4e
	floor             = 9
	flipToSign        = 23 // the shift for a quad's Flip, which is bit 8
)

func floats(name string, value func(lane int) float32) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for lane := range 8 {
		DATA(4*lane, U32(math.Float32bits(value(lane))))
	}
	return m
}

func all(name string, value float32) Mem { return floats(name, func(int) float32 { return value }) }

// kernel holds what stays in place for a whole call.
type kernel struct {
	s, heights, nextRow, quads Register
	one, signs, samples        Mem
	// last is the terrain's last quad along a side, and width its samples along one.
	last, width VecVirtual
}

func (k *kernel) broadcast(field int) VecVirtual {
	r := YMM()
	VBROADCASTSS(Mem{Base: k.s, Disp: field}, r)
	return r
}

func main() {
	lanes, infinity := floats("lanes", func(lane int) float32 { return float32(lane) }), all("infinity", float32(math.Inf(1)))
	k := &kernel{one: all("one", 1), signs: all("signs", float32(math.Copysign(0, -1))), last: YMM(), width: YMM()}
	speck := all("speck", 0x1p-60)

	TEXT("skimSIMD", NOSPLIT, "func(s, heights, quads *byte, n int)")
	k.s, k.heights, k.quads = Load(Param("s"), GP64()), Load(Param("heights"), GP64()), Load(Param("quads"), GP64())
	n, minusOne := Load(Param("n"), GP64()).(GPVirtual), YMM()
	k.nextRow, k.samples = GP64(), AllocLocal(row)
	LEAQ(Mem{Base: k.heights, Index: n, Scale: 4, Disp: 4}, k.nextRow)
	VMOVD(n.As32(), k.last.AsX())
	VPBROADCASTD(k.last.AsX(), k.last)
	VPCMPEQD(minusOne, minusOne, minusOne)
	VPSUBD(minusOne, k.last, k.width)
	VPADDD(minusOne, k.last, k.last)
	behind, period, end := k.space(speck, lanes)

	times := AllocLocal(4 * row)
	side, first := YMM(), YMM()
	VMOVUPS(infinity, first)
	family := func(i int, flips bool) {
		t, other := YMM(), YMM()
		VBROADCASTSS(behind.Offset(4*i), other)
		VMOVUPS(lanes, t)
		VSUBPS(other, t, t)
		VBROADCASTSS(period.Offset(4*i), other)
		VMULPS(other, t, t)
		VXORPS(other, other, other)
		VMAXPS(other, t, t)
		VMINPS(end, t, t)
		VMOVUPS(t, times.Offset(i*row))
		height := k.height(t, flips)
		if i == 0 {
			VBROADCASTSS(height.AsX(), side)
			VANDPS(k.signs, side, side)
		}
		VXORPS(side, height, height)
		VCMPPS(U8(notGreater), k.broadcast(well), height, height)
		VBLENDVPS(height, t, first, t)
		VMINPS(t, first, first)
	}
	TESTQ(k.quads, k.quads)
	JNZ(LabelRef("flips"))
	for i := range 3 {
		family(i, false)
	}
	JMP(LabelRef("conclude"))
	Label("flips")
	for i := range 4 {
		family(i, true)
	}

	Label("conclude")
	Comment("The doubt is the first time that failed, and safe the last time before it.")
	spread(VMINPS, first)
	VMOVSS(first.AsX(), Mem{Base: k.s, Disp: doubt})
	latest := YMM()
	VXORPS(latest, latest, latest)
	for i := range 5 {
		t, before := YMM(), YMM()
		if i == 4 {
			Label("end")
			t = end
		} else {
			if i == 3 {
				TESTQ(k.quads, k.quads)
				JZ(LabelRef("end"))
			}
			VMOVUPS(times.Offset(i*row), t)
		}
		VCMPPS(U8(less), first, t, before)
		VANDPS(before, t, before)
		VMAXPS(before, latest, latest)
	}
	spread(VMAXPS, latest)
	VMOVSS(latest.AsX(), Mem{Base: k.s, Disp: safe})
	VZEROUPPER()
	RET()
	neon.Generate("../../../landblock/skim", neon.Options{Generator: "internal/kernel/asm/terrain"})
}

// spread gives every lane the least or the greatest of them.
func spread(pick func(...Op), r VecVirtual) {
	other := YMM()
	VPERM2F128(U8(1), r, r, other)
	pick(other, r, r)
	for _, shuffle := range []U8{pairs, neighbours} {
		VPERMILPS(shuffle, r, other)
		pick(other, r, r)
	}
}

// families returns a, b, a-b and a+b in four lanes.
func (k *kernel) families(fieldA, fieldB int) VecVirtual {
	a, b, both := k.broadcast(fieldA).AsX(), k.broadcast(fieldB).AsX(), XMM()
	VADDSUBPS(b, a, both)
	VBLENDPS(U8(1), a, both, both)
	VBLENDPS(U8(2), b, both, both)
	return both
}

// space finds, for each family, how far behind the start its last line is and the time from one to the next; and
// when the first of them runs out of lanes.
func (k *kernel) space(speck, lanes Mem) (behind, period Mem, end VecVirtual) {
	behind, period, end = AllocLocal(16), AllocLocal(16), YMM()
	along, rate, t := k.families(u, v), k.families(du, dv), XMM()
	VANDPS(k.signs, rate, t)
	VXORPS(t, along, along)
	VXORPS(t, rate, rate)
	VROUNDPS(U8(floor), along, t)
	VSUBPS(t, along, along)
	VMOVUPS(along, behind)
	VADDPS(speck, rate, rate)
	VMOVUPS(k.one, t)
	VDIVPS(rate, t, rate)
	VMOVUPS(rate, period)
	VBROADCASTSS(lanes.Offset(4*7), t)
	VSUBPS(along, t, t)
	VMULPS(rate, t, t)
	VINSERTF128(U8(1), t, t.AsY(), end)
	VMINPS(k.broadcast(length), end, end)
	spread(VMINPS, end)
	return behind, period, end
}

// corners returns the heights at the corners of eight quads, given the sample of the first of each. Loading them in
// pairs is faster than gathering them.
func (k *kernel) corners(first VecVirtual) (h00, h10, h01, h11 VecVirtual) {
	VMOVDQU(first, k.samples)
	quad := func(lane int) VecVirtual {
		sample, r := GP64(), YMM()
		VPXOR(r, r, r) // or the allocator takes its upper half to be in use from the start
		MOVL(k.samples.Offset(4*lane), sample.As32())
		VMOVSD(Mem{Base: k.heights, Index: sample, Scale: 4}, r.AsX())
		VMOVHPS(Mem{Base: k.nextRow, Index: sample, Scale: 4}, r.AsX(), r.AsX())
		return r
	}
	// two interleaves the quads of two lanes, and of the lanes four on.
	two := func(lane int) (near, far VecVirtual) {
		a, b, near := quad(lane), quad(lane+1), YMM()
		VINSERTF128(U8(1), quad(lane+4).AsX(), a, a)
		VINSERTF128(U8(1), quad(lane+5).AsX(), b, b)
		VUNPCKLPS(b, a, near)
		VUNPCKHPS(b, a, a)
		return near, a
	}
	near0, far0 := two(0)
	near2, far2 := two(2)
	h00, h01 = YMM(), YMM()
	VUNPCKLPD(near2, near0, h00)
	VUNPCKHPD(near2, near0, near0)
	VUNPCKLPD(far2, far0, h01)
	VUNPCKHPD(far2, far0, far0)
	return h00, near0, h01, far0
}

// flipped returns a sign bit for each of eight quads that is flipped.
func (k *kernel) flipped(quads VecVirtual) VecVirtual {
	mask, r := YMM(), YMM()
	VPCMPEQD(mask, mask, mask)
	VPXOR(r, r, r)
	VPGATHERDD(mask, Mem{Base: k.quads, Index: quads, Scale: 4}, r)
	// A gather's three registers must differ, which the allocator only sees if they are still needed.
	VPTEST(mask, quads)
	VPSLLD(U8(flipToSign), r, r)
	return r
}

// height returns that of the ray over the terrain at eight times.
func (k *kernel) height(t VecVirtual, flips bool) VecVirtual {
	at := func(origin, rate int) VecVirtual {
		r := k.broadcast(rate)
		VMULPS(t, r, r)
		VADDPS(k.broadcast(origin), r, r)
		return r
	}
	split := func(origin, rate int) (whole, share VecVirtual) {
		whole, share, other := YMM(), at(origin, rate), YMM()
		VCVTTPS2DQ(share, whole)
		VPMINUD(k.last, whole, whole)
		VCVTDQ2PS(whole, other)
		VSUBPS(other, share, share)
		return whole, share
	}
	col, x := split(u, du)
	line, z := split(v, dv)
	first := YMM()
	VPMULLD(k.width, line, first)
	VPADDD(col, first, first)
	VPSUBD(line, first, line)
	a, across, down, c := k.corners(first)
	if flips {
		flipped, other := k.flipped(line), YMM()
		for _, pair := range [][2]VecVirtual{{a, across}, {down, c}} {
			VBLENDVPS(flipped, pair[1], pair[0], other)
			VBLENDVPS(flipped, pair[0], pair[1], pair[1])
			VMOVAPS(other, pair[0])
		}
		VMOVUPS(k.one, other)
		VSUBPS(x, other, other)
		VBLENDVPS(flipped, other, x, x)
	}
	b, long := YMM(), YMM()
	VCMPPS(U8(less), x, z, b)
	VBLENDVPS(b, across, down, b)
	VMAXPS(x, z, long)
	VMINPS(x, z, z)
	VSUBPS(b, c, c)
	VSUBPS(a, b, b)
	VMULPS(long, b, b)
	VADDPS(b, a, a)
	VMULPS(z, c, c)
	VADDPS(c, a, a)
	height := at(y, dy)
	VSUBPS(a, height, height)
	return height
}
