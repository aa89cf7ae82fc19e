package neon

import (
	"fmt"
	"math/bits"
	"strings"

	. "github.com/mmcloughlin/avo/operand"
)

// These are the instructions on general registers, which Go's assembler has for both CPUs. On both, one that writes the
// lower 32 bits of a register clears the rest.

var (
	// By size in bytes.
	unsignedLoads = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}
	stores        = map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}

	extensions = map[string]string{
		"MOVBQSX": "MOVB", "MOVWQSX": "MOVH", "MOVLQSX": "MOVW", "MOVBLZX": "MOVBU", "MOVWLZX": "MOVHU", "MOVBQZX": "MOVBU", "MOVWQZX": "MOVHU",
	}
	arithmetic = map[string]string{"ADD": "ADD", "AND": "AND", "OR": "ORR", "XOR": "EOR", "SHL": "LSL", "SHR": "LSR", "SAR": "ASR"}

	conditions = map[string]string{
		"EQ": "EQ", "Z": "EQ", "NE": "NE", "NZ": "NE", "S": "MI", "MI": "MI", "NS": "PL", "PL": "PL",
		"LT": "LT", "LE": "LE", "GT": "GT", "GE": "GE", "B": "LO", "CS": "LO", "AE": "HS", "CC": "HS", "HI": "HI", "LS": "LS",
	}
)

// integer returns a variable with the value of an operand of so many bytes. Bits above those may be set.
func (t *translator) integer(size int, op Op) *variable {
	if IsRegister(op) {
		return t.variable(op)
	}
	v := temporary(general)
	t.loadInteger(size, v, op)
	return v
}

func (t *translator) loadInteger(size int, to *variable, from Op) {
	switch {
	case IsMem(from):
		t.emit("%s %v, %v", unsignedLoads[size], t.address(from), out(to))
	case !IsRegister(from):
		t.emit("MOVD $%d, %v", truncate(size, immediate(from)), out(to))
	case size == 8:
		t.copy(to, t.variable(from))
	default:
		t.emit("%s %v, %v", unsignedLoads[size], t.variable(from), out(to))
	}
}

func truncate(size, k int) int {
	if size == 4 {
		return int(uint32(k))
	}
	return k
}

// assign has write fill a register, or a variable that is then stored. It returns which.
func (t *translator) assign(size int, to Op, write func(*variable)) *variable {
	if !IsMem(to) {
		write(t.variable(to))
		return t.variable(to)
	}
	v := temporary(general)
	write(v)
	t.emit("%s %v, %v", stores[size], v, t.address(to))
	return v
}

func (t *translator) loadAddress(to *variable, of Op) {
	if a := t.address(of); a.displacement() == "0" {
		t.copy(to, a.base.variable)
	} else {
		t.emit("ADD $(%s), %v, %v", a.displacement(), a.base.variable, out(to))
	}
}

func (t *translator) setFlags(onlySign bool, format string, args ...any) {
	t.emit(format, args...).use(out(t.flags))
	t.onlySign = onlySign
}

// conditional emits an instruction whose format starts with a condition.
func (t *translator) conditional(suffix, format string, args ...any) *instruction {
	c := conditions[suffix]
	if c == "" || t.onlySign && !strings.Contains("EQ NE MI PL", c) {
		panic(refusal("package neon has no translation of its condition, after the instruction that set the flags"))
	}
	in := t.emit(format, append([]any{c}, args...)...)
	in.use(&operand{variable: t.flags, read: true})
	return in
}

// scalar translates a jump or an instruction on general registers, and reports whether it is one.
func (t *translator) scalar(opcode string, ops []Op) bool {
	switch {
	case opcode == "VZEROUPPER": // it comes only before a return
	case opcode == "RET":
		t.emit("RET").isFinal = true
	case opcode == "JMP":
		in := t.emit("B %s", ops[0].Asm())
		in.target, in.isFinal = ops[0].Asm(), true
	case opcode[0] == 'J':
		t.conditional(opcode[1:], "B%s %s", ops[0].Asm()).target = ops[0].Asm()
	case strings.HasPrefix(opcode, "CMOVQ"):
		t.conditional(opcode[len("CMOVQ"):], "CSEL %s, %v, %v, %v", t.integer(8, ops[0]), t.variable(ops[1]), out(t.variable(ops[1])))
	case opcode == "PREFETCHT0":
		a := t.address(ops[0])
		t.emit("PRFM %v, PLDL1KEEP", a.plus(-(a.offset & 7)))
	case extensions[opcode] != "" && IsMem(ops[0]):
		t.emit("%s %v, %v", extensions[opcode], t.address(ops[0]), out(t.variable(ops[1])))
	case extensions[opcode] != "":
		t.emit("%s %v, %v", extensions[opcode], t.variable(ops[0]), out(t.variable(ops[1])))
	case strings.HasSuffix(opcode, "Q"):
		return t.onIntegers(strings.TrimSuffix(opcode, "Q"), 8, "", ops)
	case strings.HasSuffix(opcode, "L"):
		return t.onIntegers(strings.TrimSuffix(opcode, "L"), 4, "W", ops)
	default:
		return false
	}
	return true
}

// onIntegers translates an operation on so many bytes. w is the suffix that arm64 has for that size.
func (t *translator) onIntegers(name string, size int, w string, ops []Op) bool {
	switch {
	case name == "MOV" && (IsXMM(ops[0]) || IsXMM(ops[1])):
		return false
	case name == "MOV" && IsMem(ops[1]):
		t.emit("%s %v, %v", stores[size], t.integer(size, ops[0]), t.address(ops[1]))
	case name == "MOV":
		t.loadInteger(size, t.variable(ops[1]), ops[0])
	case name == "LEA" && size == 8:
		t.loadAddress(t.variable(ops[1]), ops[0])
	case name == "CMP":
		t.setFlags(false, "CMP%s %v, %v", w, t.second(size, ops[1]), t.integer(size, ops[0]))
	case name == "TEST" && isOneRegister(ops[0], ops[1]):
		t.setFlags(false, "CMP%s $0, %v", w, t.variable(ops[0]))
	case name == "TEST":
		t.setFlags(true, "TST%s %v, %v", w, t.second(size, ops[0]), t.integer(size, ops[1]))
	case name == "NOT":
		t.assign(size, ops[0], func(to *variable) { t.emit("MVN%s %v, %v", w, t.integer(size, ops[0]), out(to)) })
	case name == "INC" || name == "DEC":
		return t.onIntegers("ADD", size, w, []Op{map[string]I8{"INC": 1, "DEC": -1}[name], ops[0]})
	case name == "IMUL3":
		t.multiply(size, w, ops)
	case name == "IMUL" && len(ops) == 2:
		t.emit("MUL%s %v, %v, %v", w, t.integer(size, ops[0]), t.variable(ops[1]), out(t.variable(ops[1])))
	case name == "SUB":
		t.assign(size, ops[1], func(to *variable) {
			t.setFlags(false, "SUBS%s %v, %v, %v", w, t.second(size, ops[0]), t.integer(size, ops[1]), out(to))
		})
	case name == "POPCNT":
		counts, s := temporary(vector), map[int]shape{4: words4, 8: doubles2}[size]
		t.emit("%s %v, F%v", moveNumber(s), t.integer(size, ops[0]), out(counts))
		t.unary("cnt", bytes16, counts, counts)
		t.reduce("addv", bytes16, counts, counts)
		t.emit("FMOVS F%v, %v", counts, out(t.variable(ops[1])))
		t.setFlags(true, "CMP $0, %v", t.variable(ops[1]))
	case arithmetic[name] != "" && len(ops) == 2:
		result := t.assign(size, ops[1], func(to *variable) {
			if name == "XOR" && isOneRegister(ops[0], ops[1]) {
				t.loadInteger(size, to, U8(0))
				return
			}
			t.emit("%s%s %v, %v, %v", arithmetic[name], w, t.second(size, ops[0]), t.integer(size, ops[1]), out(to))
		})
		t.setFlags(true, "CMP%s $0, %v", w, result)
	default:
		return false
	}
	return true
}

// second returns the operand of an instruction that can take a constant as it is.
func (t *translator) second(size int, op Op) any {
	if _, ok := op.(Constant); ok {
		return fmt.Sprint("$", truncate(size, immediate(op)))
	}
	return t.integer(size, op)
}

func (t *translator) multiply(size int, w string, ops []Op) {
	k, from, to := immediate(ops[0]), t.integer(size, ops[1]), t.variable(ops[2])
	if k > 0 && k&(k-1) == 0 {
		t.emit("LSL%s $%d, %v, %v", w, bits.TrailingZeros(uint(k)), from, out(to))
	} else {
		t.emit("MUL%s %v, %v, %v", w, t.integer(size, ops[0]), from, out(to))
	}
}
