package neon

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// moveNumber names the instruction that moves the first lane of a shape. As a load, it clears the other lanes.
func moveNumber(s shape) string { return map[shape]string{words4: "FMOVS", doubles2: "FMOVD"}[s] }

// number returns a variable whose first lane is that of a register, or a number in memory.
func (t *translator) number(s shape, op Op) *variable {
	if !IsMem(op) {
		return t.variable(op)
	}
	v := temporary(vector)
	t.emit("%s %v, F%v", moveNumber(s), t.address(op), out(v))
	return v
}

// storeLane writes one lane to memory or to a general register.
func (t *translator) storeLane(s shape, to Op, from *variable, lane int) {
	if IsMem(to) && lane == 0 && s >= words4 {
		t.emit("%s F%v, %v", moveNumber(s), from, t.address(to))
		return
	}
	t.assign(1<<s, to, func(v *variable) { t.emit("VMOV V%v.%c[%d], %v", from, "BHSD"[s], lane, out(v)) })
}

func (t *translator) insertInteger(s shape, to *variable, lane int, from *variable) {
	t.emit("VMOV %v, V%v.%c[%d]", from, inOut(to), "BHSD"[s], lane)
}

// transfer translates a move to or from a vector register, and reports whether the instruction is one.
func (t *translator) transfer(opcode string, ops []Op) bool {
	switch opcode {
	case "VMOVUPS", "VMOVUPD", "VMOVAPS", "VMOVDQU":
		t.moveRow(ops[0], ops[1])
	case "VMOVSS", "VMOVD":
		t.moveFirst(words4, ops)
	case "VMOVSD", "VMOVQ":
		t.moveFirst(doubles2, ops)
	case "MOVSS": // which avo writes to return a float32
		if !IsMem(ops[1]) {
			return false
		}
		t.moveFirst(words4, ops)
	case "VMOVHPS", "VMOVHPD":
		if len(ops) == 2 {
			t.storeLane(doubles2, ops[1], t.variable(ops[0]), 1)
		} else {
			t.binary("zip1", doubles2, t.variable(ops[2]), t.variable(ops[1]), t.number(doubles2, ops[0]))
		}
	case "VEXTRACTPS", "VPEXTRD":
		t.storeLane(words4, ops[2], t.variable(ops[1]), immediate(ops[0])&3)
	case "VPEXTRB":
		t.storeLane(bytes16, ops[2], t.variable(ops[1]), immediate(ops[0])&15)
	case "VPINSRB":
		t.copy(t.variable(ops[3]), t.variable(ops[2]))
		t.insertInteger(bytes16, t.variable(ops[3]), immediate(ops[0])&15, t.integer(1, ops[1]))
	case "VEXTRACTF128", "VEXTRACTI128":
		if half := t.halves(ops[1])[immediate(ops[0])&1]; IsMem(ops[2]) {
			t.emit("FMOVQ F%v, %v", half, t.address(ops[2]))
		} else {
			t.copy(t.variable(ops[2]), half)
		}
	case "VBROADCASTSS", "VPBROADCASTD":
		t.broadcast(words4, ops[0], ops[1])
	case "VBROADCASTSD":
		t.broadcast(doubles2, ops[0], ops[1])
	case "VPGATHERDD":
		t.gather(ops[0], ops[1].(Mem), ops[2])
	default:
		return false
	}
	return true
}

func (t *translator) moveRow(from, to Op) {
	switch {
	case IsYMM(to):
		t.loadRow(t.halves(to), from)
	case IsYMM(from):
		t.emit("FSTPQ (F%v, F%v), %v", t.halves(from)[lower], t.halves(from)[upper], t.rowAddress(to))
	case IsMem(from):
		t.loadHalf(t.variable(to), from, lower)
	case IsMem(to):
		t.emit("FMOVQ F%v, %v", t.variable(from), t.address(to))
	default:
		t.copy(t.variable(to), t.variable(from))
	}
}

func (t *translator) moveFirst(s shape, ops []Op) {
	switch from, to := ops[0], ops[1]; {
	case IsXMM(from) && IsXMM(to):
		panic(refusal("it is translated only to or from memory or a general register"))
	case IsXMM(from):
		t.storeLane(s, to, t.variable(from), 0)
	case IsMem(from):
		t.emit("%s %v, F%v", moveNumber(s), t.address(from), out(t.variable(to)))
	default:
		t.emit("%s %v, F%v", moveNumber(s), t.variable(from), out(t.variable(to)))
	}
}

func (t *translator) broadcast(s shape, from, to Op) {
	row := t.halves(to)
	t.duplicate(s, row[lower], t.number(s, from), 0)
	t.copy(row[upper], row[lower])
}

func (t *translator) gather(mask Op, from Mem, to Op) {
	if w := t.writers[mask.(reg.Register).ID()]; w == nil || w.Opcode != "VPCMPEQD" || !isOneRegister(w.Operands[0], w.Operands[1]) {
		panic(refusal("its mask must have just been set in every lane"))
	}
	if from.Scale != 4 {
		panic(refusal("its scale must be 4"))
	}
	indexes := t.halves(from.Index)
	base, first := temporary(general), from
	first.Index = nil
	t.loadAddress(base, first)
	for _, half := range halvesOf(to) {
		t.zero(t.halves(to)[half])
		for lane := range 4 {
			index, word := temporary(general), temporary(general)
			t.emit("VMOV V%v.S[%d], %v", indexes[half], lane, out(index))
			t.emit("MOVWU (%v)(%v.SXTW<<2), %v", base, index, out(word))
			t.insertInteger(words4, t.halves(to)[half], lane, word)
		}
		t.zero(t.halves(mask)[half])
	}
}

func isOneRegister(a, b Op) bool {
	x, isRegister := a.(reg.Register)
	y, alsoRegister := b.(reg.Register)
	return isRegister && alsoRegister && x.ID() == y.ID()
}
