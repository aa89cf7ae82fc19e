package main

import (
	"math"
	"slices"
)

const (
	lanes     = 8
	floatSize = 4
	quadSize  = 4 * floatSize
	rowSize   = lanes * floatSize
)

type operation int

const (
	opAdd operation = iota
	opSubtract
	opMultiply
	opDivide
	opGreater
	opLesser
	opSqrt
	opAbove // all bits set where the first argument is above the second
	opAnd
	opXor
	opBlend   // the second argument where the third has its bits set, and elsewhere the first
	opShuffle // in each half, two numbers of each argument, picked by bits

	opConstant  // bits, in every lane
	opBroadcast // the shared number at a cell
	opLoadRow   // the row at a cell
	opLoadPair  // the quads at a cell of the records of lane and of lane+4
	opMerge     // its first argument if its branch was taken, and otherwise its second

	// These have an effect and no value.
	opStoreRow
	opStorePair
	opStoreNumber // each lane's number to a cell of its record
	opBranch
)

func (op operation) commutes() bool {
	return op == opAdd || op == opMultiply || op == opAnd || op == opXor
}

// formula is an operation on eight lanes. Equal formulas of arithmetic give equal values.
type formula struct {
	op   operation
	args [3]*node
	bits uint32
	at   cell
	lane int
	// limit, if set, keeps a store from the records at that index and beyond.
	limit *uniform
}

// node is one step of a kernel, and the value that it gives.
type node struct {
	formula
	id int

	// A branch runs its first arm if the condition holds, and otherwise its second.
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

func (e *evaluator) constantBits(bits uint32) *node {
	if e.constants[bits] == nil {
		e.constants[bits] = e.newNode(formula{op: opConstant, bits: bits})
	}
	return e.constants[bits]
}

func (e *evaluator) constant(x float32) number {
	return number{node: e.constantBits(math.Float32bits(x))}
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
