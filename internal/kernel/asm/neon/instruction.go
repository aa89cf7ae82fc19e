package neon

import (
	"fmt"
	"maps"
	"strconv"
)

type class int

const (
	general class = iota
	vector
	flags
)

// variable is a value that needs a register.
type variable struct {
	class class
	// temporary marks one that stands for no register of AVX2.
	temporary bool
	// pinned marks one whose register is chosen beforehand.
	pinned   bool
	register int
}

func temporary(c class) *variable { return &variable{class: c, temporary: true} }

// operand is an instruction's use of a variable.
type operand struct {
	*variable
	read, written bool
}

func out(v *variable) *operand   { return &operand{variable: v, written: true} }
func inOut(v *variable) *operand { return &operand{variable: v, read: true, written: true} }

// String gives only the number of a vector register, whose letter depends on the instruction.
func (o *operand) String() string {
	if o.class == general {
		return "R" + strconv.Itoa(o.register)
	}
	return strconv.Itoa(o.register)
}

// instruction is a line of the output.
type instruction struct {
	format   string
	args     []any
	operands []*operand
	// bits, if not 0, is the instruction's encoding without its registers. Its text is then only a comment.
	bits   uint32
	isCopy bool // of one whole variable to another
	// label is the name that it defines, and target the one to which it may jump.
	label, target string
	isFinal       bool // the next line is not reached from it
}

// emit adds an instruction. Of its arguments, a variable or the base of an address is read, and [out] or [inOut] marks a result.
func (t *translator) emit(format string, args ...any) *instruction {
	in := &instruction{format: format, args: args}
	for i, arg := range args {
		switch arg := arg.(type) {
		case *variable:
			args[i] = in.use(&operand{variable: arg, read: true})
		case *operand:
			in.use(arg)
			maps.DeleteFunc(t.windows, func(w window, _ *variable) bool { return w.base == arg.variable })
		case address:
			if arg.base != nil {
				arg.base = in.use(&operand{variable: arg.base.variable, read: true})
			}
			args[i] = arg
		}
	}
	t.code = append(t.code, in)
	return in
}

func (in *instruction) use(o *operand) *operand {
	in.operands = append(in.operands, o)
	return o
}

// copied returns the two variables of a copy. Go's syntax has the source first, and Arm's the result.
func (in *instruction) copied() (to, from *variable) {
	if in.operands[0].written {
		return in.operands[0].variable, in.operands[1].variable
	}
	return in.operands[1].variable, in.operands[0].variable
}

func (t *translator) copy(to, from *variable) {
	switch {
	case to == from:
	case to.class == general:
		t.emit("MOVD %v, %v", from, out(to)).isCopy = true
	default:
		in := t.encoded(threeRegisters["orr"], "mov v%v.16b, v%v.16b", out(to), from)
		in.isCopy = true
		in.use(in.operands[1])
	}
}

func (in *instruction) String() string {
	text := fmt.Sprintf(in.format, in.args...)
	switch {
	case in.label != "":
		return "\n" + text
	case in.bits != 0:
		return fmt.Sprintf("\tWORD $0x%08x // %s", in.word(), text)
	}
	return "\t" + text
}
