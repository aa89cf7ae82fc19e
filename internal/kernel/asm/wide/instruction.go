package main

import (
	"go/types"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// step writes the instructions of one step of the graph.
func (a *assembler) step(in instruction) {
	// Go's assembler takes the arguments backward, and then the result.
	var ops []Op
	for i := range in.args {
		ops = append(ops, a.operand(in.args[len(in.args)-1-i]))
	}
	if in.out.kind != unset {
		ops = append(ops, a.operand(in.out))
	}
	if a.arithmetic(in.step, ops) {
		return
	}
	switch n, far := in.step, in.step.lane+int(a.width/2); n.op { //nolint:exhaustive // The rest are arithmetic, or are left to the allocator.
	case opShuffle:
		a.VSHUFPS(U8(n.bits), ops[0], ops[1], ops[2])
	case opUnpack:
		a.VSHUFPD(U8(15*n.bits), ops[0], ops[1], ops[2])
	case opNarrow:
		a.VCVTPD2PSY(ops[0], lowerHalf(in.out))
	case opWiden:
		a.VCVTPS2PD(lowerHalf(in.args[0]), ops[1])
	case opUpper:
		a.VEXTRACTF128(U8(1), ops[0], lowerHalf(in.out))
	case opBroadcast:
		map[width]func(...Op){single: a.VBROADCASTSS, double: a.VBROADCASTSD}[a.width](a.address(n.at), ops[0])
	case opLoadPair:
		a.VMOVUPS(a.record(n, n.lane), lowerHalf(in.out))
		a.VINSERTF128(U8(1), a.record(n, far), ops[0], ops[0])
	case opLoadSmall:
		a.loadSmall(n, in.out)
	case opStorePair:
		a.VEXTRACTF128(U8(1), ops[0], a.record(n, far))
		a.VMOVUPS(lowerHalf(in.args[0]), a.record(n, n.lane))
	case opStoreNumber:
		for lane := int(single) - 1; lane >= 0; lane-- {
			to := a.record(n, lane)
			a.MOVL(ops[0].(Mem).Offset(lane*floatSize), reg.EAX)
			a.MOVL(reg.EAX, to)
		}
	case opStoreHalf:
		a.storeHalf(n, lowerHalf(in.args[0]))
	default:
		panic("the allocator left a step that is no instruction")
	}
}

func lowerHalf(l location) reg.Register { return vectors[l.index].AsX() }

// arithmetic writes a step that treats each lane alike, and reports whether it is one.
func (a *assembler) arithmetic(n *node, ops []Op) bool {
	blend := func(write func(_, _, _, _ Op)) func(...Op) {
		return func(ops ...Op) { write(ops[0], ops[1], ops[2], ops[3]) }
	}
	forms, ok := map[operation][2]func(...Op){
		opAdd: {a.VADDPS, a.VADDPD}, opSubtract: {a.VSUBPS, a.VSUBPD}, opMultiply: {a.VMULPS, a.VMULPD}, opDivide: {a.VDIVPS, a.VDIVPD},
		opGreater: {a.VMAXPS, a.VMAXPD}, opLesser: {a.VMINPS, a.VMINPD}, opSqrt: {a.VSQRTPS, a.VSQRTPD}, opCompare: {a.VCMPPS, a.VCMPPD},
		opAnd: {a.VANDPS, a.VANDPD}, opOr: {a.VORPS, a.VORPD}, opXor: {a.VXORPS, a.VXORPD}, opBlend: {blend(a.VBLENDVPS), blend(a.VBLENDVPD)},
	}[n.op]
	if !ok {
		return false
	}
	if n.op == opCompare {
		ops = append([]Op{U8(n.bits)}, ops...)
	}
	if a.width == single {
		forms[0](ops...)
	} else {
		forms[1](ops...)
	}
	return true
}

// loadSmall puts the four numbers side by side as float32s or int32s, and widens them.
func (a *assembler) loadSmall(n *node, out location) {
	half, kind := lowerHalf(out), types.BasicKind(n.bits)
	if kind == types.Uint8 || kind == types.Bool {
		a.VXORPS(half, half, half)
		for lane := range int(double) {
			a.VPINSRB(U8(floatSize*lane), a.record(n, lane), half, half)
		}
	} else {
		a.VMOVSS(a.record(n, 0), half)
		for lane := 1; lane < int(double); lane++ {
			a.VINSERTPS(U8(lane<<4), a.record(n, lane), half, half)
		}
	}
	if kind == types.Float32 {
		a.VCVTPS2PD(half, a.operand(out))
	} else {
		a.VCVTDQ2PD(half, a.operand(out))
	}
}

func (a *assembler) storeHalf(n *node, half reg.Register) {
	switch types.BasicKind(n.bits) { //nolint:exhaustive // A kernel writes no other kind.
	case types.Float32:
		for lane := int(double) - 1; lane >= 0; lane-- {
			a.VEXTRACTPS(U8(lane), half, a.record(n, lane))
		}
	case types.Bool:
		a.VPEXTRB(U8(8), half, a.record(n, n.lane+1))
		a.VPEXTRB(U8(0), half, a.record(n, n.lane))
	default:
		a.VMOVHPD(half, a.record(n, n.lane+1))
		a.VMOVSD(half, a.record(n, n.lane))
	}
}
