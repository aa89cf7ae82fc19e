package neon

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	halfSize = 16
	rowSize  = 2 * halfSize
)

// address is a place that arm64 can name: an offset from a register, or a parameter.
type address struct {
	base   *operand // nil for a parameter
	symbol string   // the parameter, or an offset that the assembler knows by name
	offset int
}

func (a address) plus(offset int) address {
	a.offset += offset
	return a
}

func (a address) displacement() string {
	if a.symbol == "" {
		return fmt.Sprint(a.offset)
	}
	return fmt.Sprintf("%s%+d", a.symbol, a.offset)
}

func (a address) String() string {
	if a.base == nil {
		return a.displacement() + "(FP)"
	}
	return fmt.Sprintf("%s(%v)", a.displacement(), a.base)
}

func (t *translator) address(op Op) address {
	m := op.(Mem)
	a, base := address{symbol: m.Symbol.Name, offset: m.Disp}, t.stack
	switch m.Base {
	case reg.FramePointer:
		return a
	case reg.StackPointer:
	case reg.StaticBase:
		a, base = address{offset: t.pool.place(t.pool.globals[m.Symbol.Name]) + m.Disp}, t.constants
	default:
		base = t.variable(m.Base)
	}
	if m.Index != nil {
		base = t.indexed(base, t.variable(m.Index), m.Scale)
	}
	a.base = &operand{variable: base}
	return a
}

func (t *translator) indexed(base, index *variable, scale uint8) *variable {
	sum := temporary(general)
	t.emit("ADD %v<<%d, %v, %v", index, bits.TrailingZeros8(scale), base, out(sum))
	return sum
}

// One instruction loads or stores both halves of a row, but only at a multiple of 16 within 1,024 bytes of its base.
// A window is a base that has been moved so as to reach other places.
type window struct {
	base   *variable
	offset int
}

const windowSize = 2048

func (t *translator) rowAddress(op Op) address {
	a := t.address(op)
	offset := (a.offset+windowSize/2)&^(windowSize-1) + a.offset&(halfSize-1)
	if offset == 0 || a.symbol != "" {
		return a
	}
	w := window{a.base.variable, offset}
	if t.windows[w] == nil {
		moved := temporary(general)
		t.emit("ADD $%d, %v, %v", offset, w.base, out(moved))
		t.windows[w] = moved
	}
	return address{base: &operand{variable: t.windows[w]}, offset: a.offset - offset}
}

// constantAt returns the bytes of an operand that is a constant, from its address on, or nil.
func (t *translator) constantAt(op Op) []byte {
	if m, ok := op.(Mem); ok && m.Base == reg.StaticBase {
		return t.pool.globals[m.Symbol.Name][m.Disp:]
	}
	return nil
}

func (t *translator) loadConstant(to *variable, data [halfSize]byte) {
	if data == [halfSize]byte{} {
		t.zero(to)
		return
	}
	t.emit("FMOVQ %v, F%v", address{base: &operand{variable: t.constants}, offset: t.pool.place(data[:])}, out(to))
}

func (t *translator) constant(data [halfSize]byte) *variable {
	v := temporary(vector)
	t.loadConstant(v, data)
	return v
}

// isRepeated reports whether an operand is a constant whose halves are the same.
func (t *translator) isRepeated(op Op) bool {
	data := t.constantAt(op)
	return len(data) >= rowSize && [halfSize]byte(data) == [halfSize]byte(data[halfSize:])
}

func (t *translator) loadHalf(to *variable, from Op, half int) {
	if data := t.constantAt(from); data != nil {
		t.loadConstant(to, [halfSize]byte(data[half*halfSize:]))
	} else {
		t.emit("FMOVQ %v, F%v", t.address(from).plus(half*halfSize), out(to))
	}
}

// source returns a function that gives each half of an operand. From memory, it loads one when it is first asked for.
func (t *translator) source(op Op) func(half int) *variable {
	var loaded [2]*variable
	return func(half int) *variable {
		if !IsMem(op) {
			return t.halves(op)[half]
		}
		if t.isRepeated(op) {
			half = lower
		}
		if loaded[half] == nil {
			loaded[half] = temporary(vector)
			t.loadHalf(loaded[half], op, half)
		}
		return loaded[half]
	}
}

// wholeSource is [translator.source] for an instruction with no other use for the two spare registers. It loads as much
// as there is of like, at once.
func (t *translator) wholeSource(op, like Op) func(half int) *variable {
	if !IsMem(op) || !IsYMM(like) || t.isRepeated(op) {
		return t.source(op)
	}
	row := [2]*variable{temporary(vector), temporary(vector)}
	t.loadRow(row, op)
	return func(half int) *variable { return row[half] }
}

// loadRow fills two variables from a register or from memory.
func (t *translator) loadRow(to [2]*variable, from Op) {
	switch {
	case !IsMem(from):
		t.copy(to[upper], t.halves(from)[upper])
		t.copy(to[lower], t.halves(from)[lower])
	case t.isRepeated(from):
		t.loadHalf(to[lower], from, lower)
		t.copy(to[upper], to[lower])
	default:
		t.emit("FLDPQ %v, (F%v, F%v)", t.rowAddress(from), out(to[lower]), out(to[upper]))
	}
}
