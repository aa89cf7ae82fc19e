package main

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// What the general registers hold. RAX and RCX are for passing use.
var (
	parameters = [2]reg.GPPhysical{reg.RDI, reg.RSI}
	stack      = reg.RBX // the slots, aligned to a row
	records    = [single]reg.GPPhysical{reg.RDX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14}
	vectors    = [...]reg.VecPhysical{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
	}
)

// memoryOperand is the argument that an operation can read straight from memory.
func memoryOperand(op operation) int {
	if op == opSqrt {
		return 0
	}
	return 1
}

// assembler writes the functions of one file.
type assembler struct {
	*build.Context
	width
	constants map[int]Mem
	labels    int
	addressed addressed
	// bundleSize is the kernel's, and fetched lists the cache lines of the next bundle that have been prefetched.
	bundleSize int64
	fetched    []int64
	// scratch is where on the stack the stores go that a guard keeps from a record, and frame is where the stack ends.
	scratch, frame int
}

// addressed says which records the registers point at.
type addressed struct {
	object *object
	limit  *uniform
}

func newAssembler(c *build.Context) *assembler {
	return &assembler{Context: c, constants: map[int]Mem{}}
}

func (a *assembler) function(k kernel, graph block, registers int) {
	code, slots := allocate(graph, registers)
	a.labels, a.addressed, a.scratch, a.frame = 0, addressed{}, slots*rowSize, slots*rowSize
	a.width, a.bundleSize, a.fetched = k.Width, k.size, nil
	names, signature := []string{"b"}, "func(b *byte)"
	if k.Step != "" {
		names, signature = []string{"b", "s"}, "func(b, s *byte)"
	}
	a.Function(k.Symbol)
	a.SignatureExpr(signature)
	for i, name := range names {
		a.Load(a.Param(name), parameters[i])
	}
	a.LEAQ(NewStackAddr(rowSize-1), stack)
	a.ANDQ(I8(-rowSize), stack)
	for offset := int64(0); offset < k.head; offset += lineSize {
		a.prefetch(offset)
	}
	a.block(code)
	a.VZEROUPPER()
	a.RET()
	a.AllocLocal(a.frame + rowSize)
}

func (a *assembler) operand(l location) Op {
	switch l.kind {
	case inRegister:
		return vectors[l.index]
	case inSlot:
		return Mem{Base: stack, Disp: l.index * rowSize}
	case inRow:
		at := l.row.from.plus(int64(a.width) * l.row.offset)
		a.prefetch(at.offset)
		return a.address(at)
	case inConstant:
		if _, ok := a.constants[l.index]; !ok {
			a.constants[l.index] = a.StaticGlobal(fmt.Sprintf("k%016x", uint64(l.index)))
			a.DataAttributes(attr.RODATA | attr.NOPTR)
			for range double {
				a.AppendDatum(U64(l.index))
			}
		}
		return a.constants[l.index]
	case unset:
	}
	panic("a value has no location")
}

// prefetch starts to fetch a part of the bundle that follows in memory, which is most often the next to be run. Spread through the
// arithmetic like this, it costs little, where a whole bundle at once would stall.
func (a *assembler) prefetch(offset int64) {
	if line := offset / lineSize; !slices.Contains(a.fetched, line) {
		a.fetched = append(a.fetched, line)
		a.PREFETCHT0(Mem{Base: parameters[0], Disp: int(offset + a.bundleSize)})
	}
}

// address returns a cell of shared memory. It follows pointers in RAX.
func (a *assembler) address(c cell) Mem {
	if c.storage == parameter {
		return Mem{Base: parameters[c.id], Disp: int(c.offset)}
	}
	a.MOVQ(a.address(c.from), reg.RAX)
	return Mem{Base: reg.RAX, Disp: int(c.offset)}
}

func (a *assembler) block(code []instruction) {
	for _, in := range code {
		switch {
		case in.step != nil && in.step.op == opBranch:
			a.branch(in)
		case in.step != nil:
			a.step(in)
		case in.args[0] == location{kind: inConstant}:
			a.VXORPS(a.operand(in.out), a.operand(in.out), a.operand(in.out))
		default:
			a.VMOVUPS(a.operand(in.args[0]), a.operand(in.out))
		}
	}
}

// record returns the cell that a step names in one lane's record.
func (a *assembler) record(n *node, lane int) Mem {
	if want := (addressed{n.at.object, n.limit}); a.addressed != want {
		a.addressed = want
		a.addressRecords(want.object, want.limit)
	}
	return Mem{Base: records[lane], Disp: int(n.at.offset)}
}

func (a *assembler) addressRecords(o *object, limit *uniform) {
	if o.storage == pointed {
		for lane, r := range records[:a.width] {
			a.MOVQ(a.address(o.from.plus(int64(8*lane))), r)
		}
		return
	}
	a.LEAQ(a.address(o.base), reg.RCX)
	for lane, r := range records[:a.width] {
		a.IMUL3L(U32(o.size()), a.address(o.from.plus(int64(4*lane))), r.As32())
		a.ADDQ(reg.RCX, r)
	}
	if limit == nil {
		return
	}
	a.loadInteger(limit.source)
	a.IMUL3Q(U32(o.size()), reg.RAX, reg.RAX)
	a.ADDQ(reg.RCX, reg.RAX)
	a.LEAQ(Mem{Base: stack, Disp: a.scratch}, reg.RCX)
	a.frame = max(a.frame, a.scratch+int(o.size()+7)/8*8)
	for _, r := range records[:a.width] {
		a.CMPQ(r, reg.RAX)
		a.CMOVQCC(reg.RCX, r)
	}
}

// loadInteger puts a source in RAX.
func (a *assembler) loadInteger(s source) {
	signed := map[int64]func(from, to Op){1: a.MOVBQSX, 2: a.MOVWQSX, 4: a.MOVLQSX, 8: a.MOVQ}
	signed[s.size](a.address(s.at), reg.RAX)
	if s.unsigned {
		s.mask &= 1<<(8*s.size) - 1
	}
	if s.mask != -1 {
		a.ANDQ(a.immediate(s.mask), reg.RAX)
	}
}

// immediate returns k as an operand, by way of RCX if it is large.
func (a *assembler) immediate(k int64) Op {
	if k == int64(int32(k)) {
		return I32(k)
	}
	a.MOVQ(I64(k), reg.RCX)
	return reg.RCX
}

func (a *assembler) newLabel() string {
	a.labels++
	return fmt.Sprint("l", a.labels)
}

func (a *assembler) branch(in instruction) {
	otherwise, end, before := a.newLabel(), a.newLabel(), a.addressed
	if in.step.condition != nil {
		a.jump(in.step.condition, false, otherwise)
	} else {
		a.VTESTPS(a.operand(in.args[0]), a.operand(in.args[0]))
		a.JEQ(LabelRef(otherwise))
	}
	fetched := len(a.fetched)
	a.block(in.arms[0])
	after := a.addressed
	a.addressed, a.fetched = before, a.fetched[:fetched]
	if len(in.arms[1]) > 0 {
		a.JMP(LabelRef(end))
		a.Label(otherwise)
		a.block(in.arms[1])
		a.Label(end)
	} else {
		a.Label(otherwise)
	}
	if a.addressed != after {
		a.addressed = addressed{}
	}
}

// jump goes to a label if the condition's outcome is the given one.
func (a *assembler) jump(c *condition, outcome bool, label string) {
	switch {
	case c.op == token.NOT:
		a.jump(c.a, !outcome, label)
	case c.op == token.LAND && outcome:
		skip := a.newLabel()
		a.jump(c.a, false, skip)
		a.jump(c.b, true, label)
		a.Label(skip)
	case c.op == token.LAND:
		a.jump(c.a, false, label)
		a.jump(c.b, false, label)
	default:
		a.loadInteger(c.source)
		a.CMPQ(reg.RAX, a.immediate(c.k))
		jumps := map[bool]func(Op){true: a.JEQ, false: a.JNE}
		if c.op == token.GTR {
			jumps = map[bool]func(Op){true: a.JGT, false: a.JLE}
		}
		jumps[outcome](LabelRef(label))
	}
}
