package neon

import "fmt"

// Go's assembler lacks most of NEON's arithmetic, so every instruction between vector registers is written as a WORD,
// with Arm's own syntax in a comment.

// shape is how an instruction divides a register: its lanes have 1<<shape bytes.
type shape uint32

const (
	bytes16 shape = iota
	shorts8
	words4
	doubles2
)

func (s shape) String() string { return [...]string{"16b", "8h", "4s", "2d"}[s] }
func (s shape) letter() string { return s.String()[len(s.String())-1:] }
func (s shape) bits() int      { return 8 << s }

// element is the field that names a lane of this shape.
func (s shape) element(lane int) uint32 { return uint32(2*lane+1) << s }

// The encodings of instructions on whole registers, for the narrowest lanes that each has.
var (
	threeRegisters = map[string]uint32{
		"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00,
		"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400,
		"add": 0x4e208400, "sub": 0x6e208400, "mul": 0x4e209c00, "cmeq": 0x6e208c00, "cmgt": 0x4e203400,
		"smax": 0x4e206400, "smin": 0x4e206c00, "umax": 0x6e206400, "umin": 0x6e206c00,
		"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00,
		"bsl": 0x6e601c00, "bit": 0x6ea01c00, "bif": 0x6ee01c00,
		"zip1": 0x4e003800, "zip2": 0x4e007800, "uzp1": 0x4e001800, "uzp2": 0x4e005800, "trn1": 0x4e002800, "trn2": 0x4e006800,
	}
	twoRegisters = map[string]uint32{
		"fsqrt": 0x6ea1f800, "frintm": 0x4e219800, "fcvtzs": 0x4ea1b800, "scvtf": 0x4e21d800,
		"mvn": 0x6e205800, "rev64": 0x4e200800, "cnt": 0x4e205800,
	}
	acrossLanes = map[string]uint32{"addv": 0x4e31b800, "umaxv": 0x6e30a800}
	shifts      = map[string]uint32{"shl": 0x4f005400, "ushr": 0x6f000400, "sshr": 0x4f000400}
	widenings   = map[string]uint32{"uxtl": 0x2f00a400, "sxtl": 0x0f00a400}
)

// upperBit makes an instruction that reads or writes half a register take the upper half.
const upperBit = 1 << 30

// word puts the registers of an encoded instruction in their fields.
func (in *instruction) word() uint32 {
	word := in.bits
	for i, shift := range []int{0, 5, 16}[:min(3, len(in.operands))] {
		word |= uint32(in.operands[i].register) << shift
	}
	return word
}

func (t *translator) encoded(bits uint32, format string, args ...any) *instruction {
	in := t.emit(format, args...)
	in.bits = bits
	return in
}

// sized returns an instruction's encoding for a shape. One on floats has a single bit for that.
func sized(table map[string]uint32, name string, s shape) uint32 {
	if name[0] == 'f' || name == "scvtf" {
		s -= words4
	}
	return table[name] | uint32(s)<<22
}

func (t *translator) binary(name string, s shape, to, a, b *variable) {
	t.encoded(sized(threeRegisters, name, s), "%s v%v.%v, v%v.%v, v%v.%v", name, out(to), s, a, s, b, s)
}

func (t *translator) unary(name string, s shape, to, a *variable) {
	t.encoded(sized(twoRegisters, name, s), "%s v%v.%v, v%v.%v", name, out(to), s, a, s)
}

// reduce folds all lanes into the first, and clears the others.
func (t *translator) reduce(name string, s shape, to, a *variable) {
	t.encoded(sized(acrossLanes, name, s), "%s %s%v, v%v.%v", name, s.letter(), out(to), a, s)
}

func (t *translator) shift(name string, s shape, to, a *variable, count int) {
	field := 2*s.bits() - count
	if name == "shl" {
		field = s.bits() + count
	}
	if count < 1 || count >= s.bits() {
		panic(refusal(fmt.Sprint("a shift by ", count, " is out of range")))
	}
	t.encoded(shifts[name]|uint32(field)<<16, "%s v%v.%v, v%v.%v, #%d", name, out(to), s, a, s, count)
}

// choose takes the bits of yes where the mask's are set, and elsewhere those of no. NEON overwrites one of the three.
func (t *translator) choose(to, mask, yes, no *variable) {
	name, a, b := "bsl", yes, no
	switch to {
	case yes:
		name, a, b = "bif", no, mask
	case no:
		name, a, b = "bit", yes, mask
	default:
		t.copy(to, mask)
	}
	t.encoded(threeRegisters[name], "%s v%v.16b, v%v.16b, v%v.16b", name, inOut(to), a, b)
}

func (t *translator) zero(to *variable) { t.encoded(0x6f00e400, "movi v%v.2d, #0", out(to)) }

func (t *translator) ones(to *variable) {
	t.encoded(0x6f07e7e0, "movi v%v.2d, #0xffffffffffffffff", out(to))
}

// widen doubles the size of the lanes in one half of a register, which have shape s. Its name is fcvtl or one of the widenings.
func (t *translator) widen(name string, s shape, to, a *variable, half int) {
	bits, from := widenings[name]|uint32(s.bits())<<16, fmt.Sprint(64/s.bits(), s.letter())
	if name == "fcvtl" {
		bits = 0x0e617800
	}
	if half == upper {
		bits, name, from = bits|upperBit, name+"2", s.String()
	}
	t.encoded(bits, "%s v%v.%v, v%v.%s", name, out(to), s+1, a, from)
}

// narrow rounds two float64s into one half of a register. Writing the lower clears the upper.
func (t *translator) narrow(to *variable, half int, a *variable) {
	if half == lower {
		t.encoded(0x0e616800, "fcvtn v%v.2s, v%v.2d", out(to), a)
	} else {
		t.encoded(0x0e616800|upperBit, "fcvtn2 v%v.4s, v%v.2d", inOut(to), a)
	}
}

// extract takes the upper half of a, and then the lower of b.
func (t *translator) extract(to, a, b *variable) {
	t.encoded(0x6e004000, "ext v%v.16b, v%v.16b, v%v.16b, #8", out(to), a, b)
}

func (t *translator) duplicate(s shape, to, a *variable, lane int) {
	t.encoded(0x4e000400|s.element(lane)<<16, "dup v%v.%v, v%v.%s[%d]", out(to), s, a, s.letter(), lane)
}

func (t *translator) insert(s shape, to *variable, lane int, a *variable, from int) {
	t.encoded(0x6e000400|s.element(lane)<<16|uint32(from)<<s<<11, "mov v%v.%s[%d], v%v.%s[%d]", inOut(to), s.letter(), lane, a, s.letter(), from)
}

// lookUp gives each byte the one of a table that its index names. A table of two registers needs them side by side.
func (t *translator) lookUp(to *variable, table []*variable, indexes *variable) {
	if len(table) == 1 {
		t.encoded(0x4e000000, "tbl v%v.16b, {v%v.16b}, v%v.16b", out(to), table[0], indexes)
		return
	}
	t.encoded(0x4e002000, "tbl v%[1]v.16b, {v%[2]v.16b, v%[4]v.16b}, v%[3]v.16b", out(to), table[0], indexes, table[1])
}
