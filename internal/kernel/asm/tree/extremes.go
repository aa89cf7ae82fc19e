package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These are the twins of extremes.ofCorners and extremes.ofCentres.

const entryBytes = 16

// highCorner moves an entry's high corner to the lanes of its low one.
var highCorner Mem

func generateExtremes() {
	highCorner = rowOf("highCorner", func(lane int) int { return (lane + 3) % 8 })
	generateExtremesOf("cornersSIMD", false)
	generateExtremesOf("centresSIMD", true)
}

// generateExtremesOf takes each entry as a row of eight numbers, of which the first six are its corners.
func generateExtremesOf(name string, centres bool) {
	TEXT(name, NOSPLIT, "func(e, first, last *byte)")
	entry, last := Load(Param("first"), GP64()), Load(Param("last"), GP64())
	least, most, v, high, shift := YMM(), YMM(), YMM(), YMM(), YMM()
	if centres {
		VMOVDQU(highCorner, shift)
	}
	load := func(to VecVirtual, from Register) {
		VPMOVZXWD(Mem{Base: from}, to)
		if centres {
			VPERMD(to, shift, high)
			VPADDD(high, to, to)
		}
	}
	load(least, last)
	VMOVDQU(least, most)
	Label("next")
	load(v, entry)
	VPMINSD(v, least, least)
	VPMAXSD(v, most, most)
	ADDQ(U8(entryBytes), entry)
	CMPQ(entry, last)
	JB(LabelRef("next"))
	e := Load(Param("e"), GP64())
	VMOVDQU(least, Mem{Base: e})
	VMOVDQU(most, Mem{Base: e, Disp: row})
	VZEROUPPER()
	RET()
}
