package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These are the twins of Walk.aim and Walk.aimRay. The three axes lie in three lanes of four.

const vector = "struct{ X, Y, Z float64 }"

// Constants of four lanes.
var signs, roundoffs, specks, planeRows, rankBits, axisStrides, axisOrders Mem

func doubles(name string, bits uint64) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for lane := range 4 {
		DATA(8*lane, U64(bits))
	}
	return m
}

func words(name string, values ...uint32) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i, v := range values {
		DATA(4*i, U32(v))
	}
	return m
}

func generateAims() {
	const rank, stride = math.MaxInt32 &^ 3, 3 * row
	signs = doubles("signs", 1<<63)
	roundoffs = doubles("roundoffs", math.Float64bits(0x1p-21))
	specks = doubles("specks", math.Float64bits(0x1p-60))
	planeRows = words("planeRows", 0, 2*row, 4*row, 0)
	rankBits = words("rankBits", rank, rank, rank, 0)
	// For each greatest axis: the two others, and then itself.
	axisOrders = words("axisOrders", 1, 2, 0, 0, 2, 0, 1, 0, 0, 1, 2, 0)
	axisStrides = words("axisStrides", stride, 2*stride, 0, 0, 2*stride, 0, stride, 0, 0, stride, 2*stride, 0)

	TEXT("aimSIMD", NOSPLIT, "func(w *byte, origin, dir, half "+vector+", limit float64)")
	k := &kernel{walk: Load(Param("w"), GP64())}
	k.aim(loadVector("origin"), loadVector("dir"), loadVector("half"))
	VZEROUPPER()
	RET()

	TEXT("aimRaySIMD", NOSPLIT, "func(w *byte, origin, dir "+vector+", slack, limit float64)")
	k = &kernel{walk: Load(Param("w"), GP64())}
	k.aimRay()
	VZEROUPPER()
	RET()
}

func (k *kernel) aimRay() {
	origin, dir, slack := loadVector("origin"), loadVector("dir"), YMM()
	VBROADCASTSD(argument("slack", ""), slack)
	margins := k.aim(origin, dir, slack)
	k.project(origin, dir)

	Comment("The slack is 4·(slack + the three margins).")
	sum, y := XMM(), XMM()
	VEXTRACTF128(U8(1), margins, sum)
	VADDSD(sum, margins.AsX(), sum)
	VPERMILPD(U8(1), margins.AsX(), y)
	VADDSD(y, sum, sum)
	VADDSD(slack.AsX(), sum, sum)
	VADDSD(sum, sum, sum)
	VADDSD(sum, sum, sum)
	VCVTSD2SS(sum, sum, sum)
	VMOVSS(sum, k.field("slack", 0))
}

func argument(name, field string) Mem {
	c := Param(name)
	if field != "" {
		c = c.Field(field)
	}
	b, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

// loadVector reads one number at a time, as the caller wrote them. A wider read would wait for those writes.
func loadVector(name string) VecVirtual {
	v, z := YMM(), XMM()
	VMOVSD(argument(name, "X"), v.AsX())
	VMOVHPD(argument(name, "Y"), v.AsX(), v.AsX())
	VMOVSD(argument(name, "Z"), z)
	VINSERTF128(U8(1), z, v, v)
	return v
}

// aim readies the slab test, and returns the margins for rounding.
func (k *kernel) aim(origin, dir, half VecVirtual) VecVirtual {
	signBits, sign, limit, margins, t, narrow := YMM(), YMM(), YMM(), YMM(), YMM(), XMM()
	VMOVUPD(signs, signBits)
	VANDPD(signBits, dir, sign)
	VORPD(specks, sign, t)
	VADDPD(t, dir, t)
	VCVTPD2PSY(t, narrow)
	inverse := XMM()
	VMOVUPS(one, inverse)
	VDIVPS(narrow, inverse, inverse)
	VMOVUPS(inverse, k.field("inverse", 0))
	VPSRLD(U8(31), narrow, narrow)
	VPSLLD(U8(5), narrow, narrow)
	VPADDD(planeRows, narrow, narrow)
	VMOVDQU(narrow, k.field("plane", 0))

	VBROADCASTSD(argument("limit", ""), limit)
	VCVTSD2SS(limit.AsX(), limit.AsX(), narrow)
	VMOVSS(narrow, k.field("limit", 0))
	VANDNPD(origin, signBits, margins)
	VADDPD(half, margins, margins)
	VANDNPD(dir, signBits, t)
	VMULPD(limit, t, t)
	VADDPD(t, margins, margins)
	VMULPD(roundoffs, margins, margins)
	pad := YMM()
	VADDPD(margins, half, pad)
	VORPD(sign, pad, pad)
	VADDPD(pad, origin, t)
	VCVTPD2PSY(t, narrow)
	VMOVUPS(narrow, k.field("near", 0))
	VSUBPD(pad, origin, t)
	VCVTPD2PSY(t, narrow)
	VMOVUPS(narrow, k.field("far", 0))
	return margins
}

// project readies the projection along the ray's greatest axis.
func (k *kernel) project(origin, dir VecVirtual) {
	o, d, ranks, other, greatest, table := XMM(), XMM(), XMM(), XMM(), GP64(), GP64()
	VCVTPD2PSY(origin, o)
	VCVTPD2PSY(dir, d)
	VPAND(rankBits, d, ranks)
	VPOR(axisOrders.Offset(32), ranks, ranks)
	for _, shuffle := range []U8{pairs, neighbours} {
		VPSHUFD(shuffle, ranks, other)
		VPMAXSD(other, ranks, ranks)
	}
	VMOVD(ranks, greatest.As32())
	ANDL(U8(3), greatest.As32())
	SHLL(U8(4), greatest.As32())
	LEAQ(axisStrides, table)
	VMOVDQU(Mem{Base: table, Index: greatest, Scale: 1}, other)
	VMOVDQU(other, k.field("axis", 0))
	LEAQ(axisOrders, table)
	VMOVDQU(Mem{Base: table, Index: greatest, Scale: 1}, other)
	VPERMILPS(other, o, o)
	VMOVUPS(o, k.field("origin", 0))
	VPERMILPS(other, d, d)
	VPERMILPS(U8(0xaa), d, other)
	VBLENDPS(U8(4), one, d, d)
	VDIVPS(other, d, d)
	VMOVUPS(d, k.field("shear", 0))
}
