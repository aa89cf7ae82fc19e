package main

import (
	"math"
	"slices"
)

const (
	// nowhere is the next use of a value that has none.
	nowhere = math.MaxInt
	// cleanBias is how much sooner a value is evicted if it is in memory already, since that takes no store.
	cleanBias = 4
)

// location is a register, or a place in memory that an instruction can read a row from.
type location struct {
	kind  locationKind
	index int  // of a register or a slot; the bits of a constant
	row   cell // of a row
}

type locationKind int

const (
	unset locationKind = iota
	inRegister
	inSlot // on the stack
	inRow  // in the bundle
	inConstant
)

func register(i int) location { return location{kind: inRegister, index: i} }

// instruction is a step of the graph with locations for its values, or a move if it has no step.
type instruction struct {
	step *node
	args []location
	out  location
	arms [2][]instruction
}

// placement says where the live values are. A value may be both in a register and at a home in memory.
type placement struct {
	held  []*node // by register
	homes map[*node]location
	code  []instruction
}

func (p *placement) home(v *node) location {
	if v.op == opConstant {
		return location{kind: inConstant, index: int(v.bits)}
	}
	return p.homes[v]
}

// find returns a value's register, or else its home.
func (p *placement) find(v *node) location {
	if i := slices.Index(p.held, v); i >= 0 {
		return register(i)
	}
	return p.home(v)
}

func (p *placement) move(from, to location) {
	p.code = append(p.code, instruction{args: []location{from}, out: to})
}

// allocator goes through the steps in order. When it runs out of registers, it evicts the value whose next use is
// furthest away.
type allocator struct {
	placement
	now      int
	times    map[*node]int    // of each step
	ends     map[*node][2]int // of each branch's arms
	uses     map[*node][]int
	skipped  [][2]int // the second arms of the branches whose first arms are being allocated
	slots    map[*node]int
	reserved []int // until when each slot is taken
	lastUse  map[*node]int
}

// allocate returns the instructions of a graph, and how many slots they use.
func allocate(graph block, registers int) ([]instruction, int) {
	a := &allocator{
		placement: placement{held: make([]*node, registers), homes: map[*node]location{}},
		times:     map[*node]int{}, ends: map[*node][2]int{}, uses: map[*node][]int{}, slots: map[*node]int{}, lastUse: map[*node]int{},
	}
	a.number(graph)
	a.block(graph)
	return a.code, len(a.reserved)
}

// number gives each step a time, and notes when each value is used.
func (a *allocator) number(b block) {
	for _, n := range b {
		a.now++
		a.times[n] = a.now
		for _, arg := range n.arguments() {
			a.uses[arg], a.lastUse[arg] = append(a.uses[arg], a.now), a.now
		}
		if n.op != opBranch {
			continue
		}
		var ends [2]int
		for i, arm := range n.arms {
			a.number(arm)
			a.now++
			ends[i] = a.now
			for _, m := range n.merges {
				a.uses[m.args[i]] = append(a.uses[m.args[i]], a.now)
			}
		}
		a.ends[n] = ends
		for _, m := range n.merges {
			a.lastUse[m.args[0]], a.lastUse[m.args[1]] = a.now, a.now
		}
	}
}

func (a *allocator) nextUse(v *node) int {
	for _, t := range a.uses[v] {
		if t > a.now && !slices.ContainsFunc(a.skipped, func(arm [2]int) bool { return t > arm[0] && t <= arm[1] }) {
			return t
		}
	}
	return nowhere
}

func (a *allocator) releaseIfDead(v *node) {
	if a.nextUse(v) == nowhere {
		delete(a.homes, v)
		if i := slices.Index(a.held, v); i >= 0 {
			a.held[i] = nil
		}
	}
}

// slot returns a value's place on the stack, which is the same in every arm.
func (a *allocator) slot(v *node) location {
	if _, ok := a.slots[v]; !ok {
		a.slots[v] = a.reserve(a.lastUse[v])
	}
	return location{kind: inSlot, index: a.slots[v]}
}

func (a *allocator) reserve(until int) int {
	i := slices.IndexFunc(a.reserved, func(t int) bool { return t < a.now })
	if i < 0 {
		i, a.reserved = len(a.reserved), append(a.reserved, 0)
	}
	a.reserved[i] = until
	return i
}

// spill gives a value that is in a register a home, if it has none.
func (a *allocator) spill(v *node) {
	if a.home(v).kind == unset {
		a.homes[v] = a.slot(v)
		a.move(a.find(v), a.homes[v])
	}
}

// claim gives v a register, and leaves those of the pinned values alone.
func (a *allocator) claim(v *node, pinned []*node) location {
	best := slices.Index(a.held, nil)
	if best < 0 {
		furthest := -1
		for i, other := range a.held {
			if slices.Contains(pinned, other) {
				continue
			}
			distance := a.nextUse(other) - a.now
			if a.home(other).kind != unset {
				distance *= cleanBias
			}
			if distance > furthest {
				best, furthest = i, distance
			}
		}
		a.spill(a.held[best])
	}
	a.held[best] = v
	return register(best)
}

func (a *allocator) fetch(v *node, pinned []*node) location {
	if home := a.find(v); home.kind != inRegister {
		a.move(home, a.claim(v, pinned))
	}
	return a.find(v)
}

func (a *allocator) block(b block) {
	for _, n := range b {
		a.now = a.times[n]
		row := location{kind: inRow, row: n.at}
		switch n.op { //nolint:exhaustive // Every other operation is one instruction.
		case opBranch:
			a.branch(n)
		case opLoadRow:
			a.homes[n] = row
		case opStoreRow:
			a.storeRow(n.args[0], row)
		default:
			a.step(n)
		}
	}
}

// storeRow first saves the values that have their home in the row, which then becomes the home of v.
func (a *allocator) storeRow(v *node, row location) {
	if a.home(v) != row {
		for _, other := range a.live() {
			if a.homes[other] == row {
				a.fetch(other, []*node{v})
				delete(a.homes, other)
			}
		}
		a.move(a.fetch(v, nil), row)
		if a.home(v).kind == unset {
			a.homes[v] = row
		}
	}
	a.releaseIfDead(v)
}

func (a *allocator) step(n *node) {
	args := slices.Clone(n.arguments())
	if n.op.commutes() && a.find(args[0]).kind != inRegister &&
		(a.find(args[1]).kind == inRegister || a.nextUse(args[1]) < a.nextUse(args[0])) {
		args[0], args[1] = args[1], args[0]
	}
	for i, arg := range args {
		if n.op != opStoreNumber && i != memoryOperand(n.op) {
			a.fetch(arg, args)
		}
	}
	out := instruction{step: n}
	for _, arg := range args {
		out.args = append(out.args, a.find(arg))
	}
	if n.op == opStoreNumber {
		a.spill(args[0])
		out.args[0] = a.home(args[0])
	}
	for _, arg := range args {
		a.releaseIfDead(arg)
	}
	if n.op < opStoreRow {
		out.out = a.claim(n, nil)
	}
	a.code = append(a.code, out)
}

// live returns the values that are somewhere, in a fixed order.
func (p *placement) live() (values []*node) {
	for v := range p.homes {
		values = append(values, v)
	}
	for _, v := range p.held {
		if v != nil {
			values = append(values, v)
		}
	}
	slices.SortFunc(values, func(a, b *node) int { return a.id - b.id })
	return slices.Compact(values)
}
