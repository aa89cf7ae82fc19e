package main

import (
	"math"
	"slices"
)

const (
	floatSize = 4
	quadSize  = 4 * floatSize
	lineSize  = 64
	rowSize   = 2 * quadSize
)

// width is how many lanes a kernel has. Its numbers are float32s or float64s, whichever fill a row.
type width int

const single, double width = 8, 4

func (w width) numberSize() int64 { return rowSize / int64(w) }

// The predicates of opCompare. Only unequal holds for a NaN.
const above, atLeast, equal, unequal = 0x1e, 0x1d, 0x00, 0x04

type operation int

const (
	opAdd operation = iota
	opSubtract
	opMultiply
	opDivide
	opGreater
	opLesser
	opSqrt
	opCompare // all bits set where the predicate in bits holds
	opAnd
	opOr
	opXor
	opBlend   // the second argument where the third has its bits set, and elsewhere the first
	opSelect  // in flat code, the third argument if the first is above the second, and otherwise the fourth
	opNegate  // in flat code
	opAbs     // in flat code
	opShuffle // in each half, two numbers of each argument, picked by bits
	opUnpack  // in each half, the float64 of each argument that bits picks
	opNarrow  // four float64s as float32s, in the lower half
	opWiden   // the reverse
	opUpper   // the upper half, in the lower

	opConstant  // bits, in every lane
	opBroadcast // the shared number at a cell
	opLoadRow   // the row at a cell; in flat code, any number of the lane
	opLoadPair  // the quads at a cell of the records of lane and of that half a row on
	opLoadSmall // as float64s, the small numbers at a cell of the records, whose types.BasicKind is in bits
	opMerge     // its first argument if its branch was taken, and otherwise its second

	// These have an effect and no value.
	opStoreRow
	opStorePair
	opStoreNumber // each lane's number to a cell of its record
	opStoreHalf   // the same for the lanes in a lower half, from lane on, as the types.BasicKind in bits
	opBranch
)

func (op operation) commutes() bool {
	return op == opAdd || op == opMultiply || op == opAnd || op == opOr || op == opXor
}

// formula is an operation on all lanes. Equal formulas of arithmetic give equal values.
type formula struct {
	op   operation
	args [4]*node
	bits uint64
	at   cell
	lane int
	// limit, if set, keeps a store from the records at that index and beyond.
	limit *uniform
}

// node is one step of a kernel, and the value that it gives.
type node struct {
	formula
	id int

	// A branch runs its first arm if the condition holds, and otherwise its second. With a mask for its argument
	// it has no condition, and runs the first if any lane is set. In flat code a guard is a branch too,
	// which tests the index at its cell against its limit.
	condition *condition
	arms      [2]block
	merges    []*node
}

func (n *node) arguments() []*node {
	if i := slices.Index(n.args[:], nil); i >= 0 {
		return n.args[:i]
	}
	return n.args[:]
}

// block is steps in the order of the source. Constants are in no block.
type block []*node

func (e *evaluator) newNode(f formula) *node {
	e.ids++
	return &node{formula: f, id: e.ids}
}

func (e *evaluator) emit(f formula) *node {
	n := e.newNode(f)
	e.block = append(e.block, n)
	return n
}

// compute emits a formula, unless its value is already known.
func (e *evaluator) compute(f formula) *node {
	if f.op.commutes() && f.args[0].id > f.args[1].id {
		f.args[0], f.args[1] = f.args[1], f.args[0]
	}
	if e.computed[f] == nil {
		e.computed[f] = e.emit(f)
	}
	return e.computed[f]
}

func (e *evaluator) apply(op operation, args ...*node) *node {
	f := formula{op: op}
	copy(f.args[:], args)
	return e.compute(f)
}

// constantBits returns a row of numbers with some bits. In single precision, those are the lowest 32.
func (e *evaluator) constantBits(bits uint64) *node {
	if e.width == single {
		bits = uint64(uint32(bits)) * (1<<32 + 1)
	}
	if e.constants[bits] == nil {
		e.constants[bits] = e.newNode(formula{op: opConstant, bits: bits})
	}
	return e.constants[bits]
}

func (e *evaluator) signBit() uint64 { return 1 << (8*e.numberSize() - 1) }

func (e *evaluator) constant(x float64) number {
	if e.width == single {
		return number{node: e.constantBits(uint64(math.Float32bits(float32(x))))}
	}
	return number{node: e.constantBits(math.Float64bits(x))}
}

// removeDead drops the steps on which no store depends.
func removeDead(b block) block { return keepNeeded(b, map[*node]bool{}) }

func keepNeeded(b block, needed map[*node]bool) (kept block) {
	for _, n := range slices.Backward(b) {
		switch {
		case n.op == opBranch:
			n.merges = keepNeeded(n.merges, needed)
			n.arms = [2]block{keepNeeded(n.arms[0], needed), keepNeeded(n.arms[1], needed)}
			if len(n.merges)+len(n.arms[0])+len(n.arms[1]) == 0 {
				continue
			}
		case n.op < opStoreRow && !needed[n]:
			continue
		}
		for _, arg := range n.arguments() {
			needed[arg] = true
		}
		kept = append(kept, n)
	}
	slices.Reverse(kept)
	return kept
}
