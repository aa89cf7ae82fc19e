package neon

import (
	"strings"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// In Go's syntax for AVX2, `OP b, a, to` works out a OP b, and only b may be in memory.

// equivalent is an instruction of NEON that does to half a row what one of AVX2 does to all of it.
type equivalent struct {
	name  string
	shape shape
}

var (
	binaries = map[string]equivalent{
		"VADDPS": {"fadd", words4}, "VSUBPS": {"fsub", words4}, "VMULPS": {"fmul", words4}, "VDIVPS": {"fdiv", words4},
		"VADDPD": {"fadd", doubles2}, "VSUBPD": {"fsub", doubles2}, "VMULPD": {"fmul", doubles2}, "VDIVPD": {"fdiv", doubles2},
		"VPADDD": {"add", words4}, "VPSUBD": {"sub", words4}, "VPMULLD": {"mul", words4},
		"VPCMPEQD": {"cmeq", words4}, "VPCMPGTD": {"cmgt", words4},
		"VPMAXSD": {"smax", words4}, "VPMINSD": {"smin", words4}, "VPMAXUD": {"umax", words4}, "VPMINUD": {"umin", words4},
		"VANDPS": {"and", bytes16}, "VANDPD": {"and", bytes16}, "VPAND": {"and", bytes16},
		"VANDNPS": {"bic", bytes16}, "VANDNPD": {"bic", bytes16}, "VPANDN": {"bic", bytes16},
		"VORPS": {"orr", bytes16}, "VORPD": {"orr", bytes16}, "VPOR": {"orr", bytes16},
		"VXORPS": {"eor", bytes16}, "VXORPD": {"eor", bytes16}, "VPXOR": {"eor", bytes16},
	}
	// These work on the first lane, and keep the others of a.
	firstLanes = map[string]equivalent{
		"VADDSS": {"fadd", words4}, "VSUBSS": {"fsub", words4}, "VMULSS": {"fmul", words4}, "VDIVSS": {"fdiv", words4},
		"VADDSD": {"fadd", doubles2}, "VSUBSD": {"fsub", doubles2}, "VMULSD": {"fmul", doubles2}, "VDIVSD": {"fdiv", doubles2},
	}
	unaries = map[string]equivalent{
		"VSQRTPS": {"fsqrt", words4}, "VSQRTPD": {"fsqrt", doubles2}, "VCVTDQ2PS": {"scvtf", words4}, "VCVTTPS2DQ": {"fcvtzs", words4},
	}
	laneShifts = map[string]equivalent{"VPSLLD": {"shl", words4}, "VPSRLD": {"ushr", words4}, "VPSRAD": {"sshr", words4}}
)

// floatsOf returns the shape of an instruction whose name ends in PS or PD.
func floatsOf(opcode string) shape {
	if strings.HasSuffix(opcode, "PD") {
		return doubles2
	}
	return words4
}

// eachHalf calls write with each half of the last operand, which is the result.
func (t *translator) eachHalf(ops []Op, write func(to *variable, half int)) {
	to := ops[len(ops)-1]
	for _, half := range halvesOf(to) {
		write(t.halves(to)[half], half)
	}
}

// lanewise translates an instruction that treats each lane alike, and reports whether it is one.
func (t *translator) lanewise(opcode string, ops []Op) bool {
	if e, ok := binaries[opcode]; ok {
		t.combine(e, ops)
	} else if e, ok := firstLanes[opcode]; ok {
		result := temporary(vector)
		t.binary(e.name, e.shape, result, t.variable(ops[1]), t.number(e.shape, ops[0]))
		t.replaceFirst(e.shape, ops[2], ops[1], result)
	} else if e, ok := unaries[opcode]; ok {
		t.apply(e, ops)
	} else if e, ok := laneShifts[opcode]; ok && IsIMM8(ops[0]) {
		t.eachHalf(ops, func(to *variable, half int) { t.shift(e.name, e.shape, to, t.halves(ops[1])[half], immediate(ops[0])) })
	} else {
		return t.selection(opcode, ops) || t.conversion(opcode, ops)
	}
	return true
}

func (t *translator) apply(e equivalent, ops []Op) {
	a := t.wholeSource(ops[0], ops[1])
	t.eachHalf(ops, func(to *variable, half int) { t.unary(e.name, e.shape, to, a(half)) })
}

func (t *translator) combine(e equivalent, ops []Op) {
	// Of a register with itself, these two give constants. It may hold nothing yet, so it must not be read.
	if fill := map[string]func(*variable){"eor": t.zero, "cmeq": t.ones}[e.name]; fill != nil && isOneRegister(ops[0], ops[1]) {
		row := t.halves(ops[2])
		fill(row[lower])
		t.copy(row[upper], row[lower])
		return
	}
	a, b := t.source(ops[1]), t.wholeSource(ops[0], ops[2])
	if e.name == "bic" { // AVX2 complements the first, and NEON the second
		a, b = b, a
	}
	t.eachHalf(ops, func(to *variable, half int) { t.binary(e.name, e.shape, to, a(half), b(half)) })
}

// replaceFirst gives to the first lane of first, and the other lanes of rest.
func (t *translator) replaceFirst(s shape, to, rest Op, first *variable) {
	t.copy(t.variable(to), t.variable(rest))
	t.insert(s, t.variable(to), 0, first, 0)
}

// comparisons is by the predicate of VCMPPS, without the bit that only says whether a NaN signals. Every comparison of NEON is
// false for a NaN, so one that is true for it is a negation.
var comparisons = map[int]struct {
	name             string
	swapped, negated bool
}{
	0x0: {"fcmeq", false, false}, 0x1: {"fcmgt", true, false}, 0x2: {"fcmge", true, false}, 0xd: {"fcmge", false, false}, 0xe: {"fcmgt", false, false},
	0x4: {"fcmeq", false, true}, 0x5: {"fcmgt", true, true}, 0x6: {"fcmge", true, true}, 0x9: {"fcmge", false, true}, 0xa: {"fcmgt", false, true},
}

// selection translates an instruction that makes or uses a mask, and reports whether it is one.
func (t *translator) selection(opcode string, ops []Op) bool {
	switch s := floatsOf(opcode); opcode {
	case "VCMPPS", "VCMPPD":
		t.compare(s, ops)
	case "VMAXPS", "VMAXPD", "VMINPS", "VMINPD":
		// AVX2 gives b unless a is beyond it. NEON's own fmax and fmin differ from that for a NaN, and for zeros of both signs.
		a, b := t.source(ops[1]), t.source(ops[0])
		t.eachHalf(ops, func(to *variable, half int) {
			beyond, greater, lesser := temporary(vector), a(half), b(half)
			if strings.HasPrefix(opcode, "VMIN") {
				greater, lesser = lesser, greater
			}
			t.binary("fcmgt", s, beyond, greater, lesser)
			t.choose(to, beyond, a(half), b(half))
		})
	case "VBLENDVPS", "VBLENDVPD":
		t.blend(s, ops)
	case "VMOVMSKPS":
		t.signsToBits(ops[0], t.variable(ops[1]))
	case "VTESTPS", "VPTEST":
		t.testRows(opcode, ops)
	default:
		return false
	}
	return true
}

func (t *translator) compare(s shape, ops []Op) {
	c, ok := comparisons[immediate(ops[0])&0xf]
	if !ok {
		panic(refusal("package neon has no translation of its predicate"))
	}
	a, b := t.source(ops[2]), t.wholeSource(ops[1], ops[3])
	if c.swapped {
		a, b = b, a
	}
	t.eachHalf(ops, func(to *variable, half int) {
		t.binary(c.name, s, to, a(half), b(half))
		if c.negated {
			t.unary("mvn", bytes16, to, to)
		}
	})
}

func (t *translator) blend(s shape, ops []Op) {
	writer := t.writers[ops[0].(reg.Register).ID()]
	isWhole := t.WholeMasks || writer != nil && strings.HasPrefix(writer.Opcode, "VCMP") && floatsOf(writer.Opcode) == s
	yes := t.source(ops[1])
	if isWhole {
		yes = t.wholeSource(ops[1], ops[3])
	}
	t.eachHalf(ops, func(to *variable, half int) {
		mask := t.halves(ops[0])[half]
		if !isWhole {
			signs := mask
			mask = temporary(vector)
			t.shift("sshr", s, mask, signs, s.bits()-1)
		}
		t.choose(to, mask, yes(half), t.halves(ops[2])[half])
	})
}

// signsToBits packs the top of each lane into one register, weighs each sign by its lane, and adds them up.
func (t *translator) signsToBits(from Op, to *variable) {
	row, tops, weights := t.halves(from), temporary(vector), words(1|2<<16, 4|8<<16, 16|32<<16, 64|128<<16)
	if IsXMM(from) {
		row[upper], weights = row[lower], words(1|2<<16, 4|8<<16, 0, 0)
	}
	t.binary("uzp2", shorts8, tops, row[lower], row[upper])
	t.shift("sshr", shorts8, tops, tops, 15)
	t.binary("and", bytes16, tops, tops, t.constant(weights))
	t.reduce("addv", shorts8, tops, tops)
	t.emit("FMOVS F%v, %v", tops, out(to))
}

// testRows sets the zero flag if two rows have no bit in common, or for VTESTPS no sign.
func (t *translator) testRows(opcode string, ops []Op) {
	var common []*variable
	for _, half := range halvesOf(ops[1]) {
		both := t.halves(ops[1])[half]
		if !isOneRegister(ops[0], ops[1]) {
			both = temporary(vector)
			t.binary("and", bytes16, both, t.halves(ops[1])[half], t.halves(ops[0])[half])
		}
		common = append(common, both)
	}
	all, greatest := temporary(vector), temporary(general)
	t.binary("orr", bytes16, all, common[0], common[len(common)-1])
	t.reduce("umaxv", words4, all, all)
	t.emit("FMOVS F%v, %v", all, out(greatest))
	if opcode == "VTESTPS" {
		t.setFlags(true, "TSTW $0x80000000, %v", greatest)
	} else {
		t.setFlags(true, "CMPW $0, %v", greatest)
	}
}

// conversion translates a change of type, and reports whether the instruction is one.
func (t *translator) conversion(opcode string, ops []Op) bool {
	widen := func(name string, s shape, from *variable) {
		t.eachHalf(ops, func(to *variable, half int) { t.widen(name, s, to, from, half) })
	}
	switch opcode {
	case "VCVTPS2PD":
		widen("fcvtl", words4, t.halfAsWide(ops[0], ops[1]))
	case "VCVTDQ2PD":
		widen("sxtl", words4, t.halfAsWide(ops[0], ops[1]))
		t.apply(equivalent{"scvtf", doubles2}, []Op{ops[1], ops[1]})
	case "VPMOVZXWD":
		widen("uxtl", shorts8, t.halfAsWide(ops[0], ops[1]))
	case "VPMOVZXBD":
		shorts := temporary(vector)
		t.widen("uxtl", bytes16, shorts, t.number(map[bool]shape{true: doubles2, false: words4}[IsYMM(ops[1])], ops[0]), lower)
		widen("uxtl", shorts8, shorts)
	case "VCVTPD2PSY":
		from := t.wholeSource(ops[0], reg.Y0)
		t.narrow(t.variable(ops[1]), lower, from(lower))
		t.narrow(t.variable(ops[1]), upper, from(upper))
	case "VCVTSD2SS":
		rounded := temporary(vector)
		t.narrow(rounded, lower, t.number(doubles2, ops[0]))
		t.replaceFirst(words4, ops[2], ops[1], rounded)
	case "VROUNDPS":
		if immediate(ops[0])&7 != 1 {
			panic(refusal("it is translated only for rounding down"))
		}
		t.apply(equivalent{"frintm", words4}, ops[1:])
	default:
		return false
	}
	return true
}

// halfAsWide returns the operand of a widening, and reads no more of memory than half the size of its result.
func (t *translator) halfAsWide(from, result Op) *variable {
	if IsYMM(result) {
		return t.source(from)(lower)
	}
	return t.number(doubles2, from)
}
