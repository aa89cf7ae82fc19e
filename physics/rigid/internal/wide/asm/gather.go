package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// records is one struct for each lane.
type records struct {
	kind    string
	address [8]Register
}

// bodies finds the motions or the frames of one side of the contacts. Both are 64 bytes long.
func (k *kernel) bodies(kind, side string) records {
	r := records{kind: kind}
	for lane := range r.address {
		at := GP64()
		MOVL(k.bundleField(side, 4*lane), at.As32())
		SHLQ(U8(6), at)
		ADDQ(k.stepField(kind+"s"), at)
		r.address[lane] = at
	}
	return r
}

func (k *kernel) contacts() records {
	r := records{kind: "Contact"}
	for lane := range r.address {
		r.address[lane] = GP64()
		MOVQ(k.bundleField("contacts", 8*lane), r.address[lane])
	}
	return r
}

func (r records) point(i int) records {
	r.kind = fmt.Sprintf("Contact_Points+%d*Point__size+Point", i)
	return r
}

func (r records) mem(field string, lane int) Mem {
	return Mem{Symbol: Symbol{Name: r.kind + "_" + field}, Base: r.address[lane]}
}

// gather transposes the first count numbers of a quad of each record into registers.
func (k *kernel) gather(r records, field string, count int) []num {
	var in [4]VecVirtual
	for i := range in {
		in[i] = YMM()
		VBROADCASTF128(r.mem(field, i), in[i])
		VINSERTF128(U8(1), r.mem(field, i+4), in[i], in[i])
	}
	var pairs [2][2]VecVirtual // x and y, then z and w, of two records each
	for i := range 2 {
		pairs[0][i], pairs[1][i] = YMM(), YMM()
		VUNPCKLPS(in[2*i+1], in[2*i], pairs[0][i])
		VUNPCKHPS(in[2*i+1], in[2*i], pairs[1][i])
	}
	out := make([]num, count)
	for i := range out {
		out[i] = &node{at: YMM()}
		VSHUFPS(U8([]int{0x44, 0xee}[i%2]), pairs[i/2][1], pairs[i/2][0], out[i].at)
	}
	return out
}

// spill moves gathered numbers to the stack.
func spill(values []num) []num {
	for _, v := range values {
		slot := AllocLocal(rowBytes)
		VMOVUPS(v.at, slot)
		v.at = slot
	}
	return values
}

// quad gathers a vector and its fourth number onto the stack.
func (k *kernel) quad(r records, field string) (vec, num) {
	q := spill(k.gather(r, field, 4))
	return vec(q[:3]), q[3]
}

func (k *kernel) vector(r records, field string) vec { return vec(spill(k.gather(r, field, 3))) }

// scatter writes the velocities of the movable bodies of one side. The others go to scratch space on the stack, so that
// workers never write what they share.
func (k *kernel) scatter(side string, vel, spin vec) {
	r, scratch := records{kind: "Motion"}, GP64()
	LEAQ(AllocLocal(rowBytes), scratch)
	for lane := range r.address {
		index, at := GP64(), GP64()
		MOVL(k.bundleField(side, 4*lane), index.As32())
		MOVQ(index, at)
		SHLQ(U8(6), at)
		ADDQ(k.stepField("Motions"), at)
		CMPL(index.As32(), k.stepField("Movable"))
		CMOVQGE(scratch, at)
		r.address[lane] = at
	}
	for i, v := range []vec{vel, spin} {
		field := []string{"Vel", "Spin"}[i]
		xy := [2]VecVirtual{YMM(), YMM()}
		VUNPCKLPS(v[1].at, v[0].at, xy[0])
		VUNPCKHPS(v[1].at, v[0].at, xy[1])
		for lane := range 4 {
			out := YMM()
			VSHUFPS(U8([]int{0x04, 0x0e}[lane%2]|lane*0x50), v[2].at, xy[lane/2], out)
			VMOVUPS(out.AsX(), r.mem(field, lane))
			VEXTRACTF128(U8(1), out, r.mem(field, lane+4))
		}
	}
}

// scatterNumber writes one number of a quad of each contact, from memory. Unused lanes point at the first lane's
// contact, so that is written last.
func (k *kernel) scatterNumber(r records, field string, axis int, value num) {
	for lane := len(r.address) - 1; lane >= 0; lane-- {
		bits := GP32()
		MOVL(value.at.(Mem).Offset(4*lane), bits)
		MOVL(bits, r.mem(field, lane).Offset(4*axis))
	}
}
