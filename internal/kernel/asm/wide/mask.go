package main

import (
	"go/token"
	"maps"
	"math"
	"slices"
)

// Where a condition differs by lane, all lanes run one arm and then the other. What an arm has changed is blended with what was
// there before, so that each lane keeps only the effects of its own. A costly arm is skipped if no lane needs it.

// cheapArm is the most steps in an arm that is not worth a branch.
const cheapArm = 40

func (e *evaluator) compare(predicate uint64, a, b *node) mask {
	e.refuseIfFlat("compare numbers, except with ifAbove and ifAboveElse")
	return mask{e.compute(formula{op: opCompare, args: [4]*node{a, b}, bits: predicate})}
}

// isTruth reports whether a scalar is a mask, or a constant that can be made one.
func isTruth(s scalar) bool {
	_, isMask := s.(mask)
	return isMask || s == always || s == never
}

func (e *evaluator) maskOf(s scalar) mask {
	switch s {
	case always:
		return mask{e.constantBits(math.MaxUint64)}
	case never:
		return mask{e.constantBits(0)}
	}
	return as[mask](e, value{s})
}

func (e *evaluator) not(s scalar) scalar {
	m, differs := s.(mask)
	if !differs {
		return as[*condition](e, value{s}).negated()
	}
	ones := e.maskOf(always).node
	if at := slices.Index(m.args[:], ones); m.op == opXor && at >= 0 {
		return mask{m.args[1-at]}
	}
	return mask{e.apply(opXor, m.node, ones)}
}

// combine applies && or || to two truths that have been evaluated.
func (e *evaluator) combine(op token.Token, a, b scalar) scalar {
	x, shared := a.(*condition)
	y, alsoShared := b.(*condition)
	switch {
	case shared && alsoShared && op == token.LAND:
		return both(x, y)
	case shared && alsoShared:
		return either(x, y)
	case op == token.LAND:
		return mask{e.apply(opAnd, e.maskOf(a).node, e.maskOf(b).node)}
	}
	return mask{e.apply(opOr, e.maskOf(a).node, e.maskOf(b).node)}
}

// choose evaluates the two arms of a test of any kind.
func (e *evaluator) choose(test scalar, then, otherwise func()) {
	lanes, differs := test.(mask)
	if !differs {
		e.branch(as[*condition](e, value{test}), then, otherwise)
		return
	}
	e.inLanes(lanes, then)
	e.inLanes(e.not(lanes).(mask), otherwise)
}

// blend returns next in some lanes, and old in the others.
func (e *evaluator) blend(old, next scalar, lanes *node) scalar {
	x, isNumber := old.(number)
	y, alsoNumber := next.(number)
	switch {
	case old == next:
		return old
	case isNumber && alsoNumber:
		return number{e.blendRows(x.node, y.node, lanes), x.fusable || y.fusable}
	case isTruth(old) && isTruth(next):
		return mask{e.blendRows(e.maskOf(old).node, e.maskOf(next).node, lanes)}
	}
	return conflict{}
}

func (e *evaluator) blendRows(old, next, lanes *node) *node {
	opposite := slices.Index(lanes.args[:], e.maskOf(always).node)
	switch {
	case lanes.formula == formula{op: opCompare, args: [4]*node{next, old}, bits: above}:
		return e.apply(opGreater, next, old)
	case lanes.formula == formula{op: opCompare, args: [4]*node{old, next}, bits: above}:
		return e.apply(opLesser, next, old)
	case old == e.constantBits(0), old == lanes:
		return e.apply(opAnd, next, lanes)
	case lanes.op != opXor || opposite < 0:
		return e.apply(opBlend, old, next, lanes)
	}
	// This is a second arm, so old matters only where the first has set it.
	lanes = lanes.args[1-opposite]
	if at := slices.Index(old.args[:], lanes); old.op == opBlend && at == 2 {
		old = old.args[1]
	} else if old.op == opAnd && at >= 0 {
		old = old.args[1-at]
	}
	return e.apply(opBlend, next, old, lanes)
}

// inLanes evaluates an arm that only some of the running lanes take.
func (e *evaluator) inLanes(lanes mask, arm func()) {
	if e.guard != nil {
		e.fail("under a test of a lane's index, lanes cannot branch apart")
	}
	e.scatter()
	outer, running := e.running, lanes.node
	if outer != nil {
		running = e.apply(opAnd, outer, running)
	}
	before := e.path
	e.path, e.running = path{cells: maps.Clone(before.cells), computed: maps.Clone(before.computed), facts: before.facts}, running
	arm()
	e.scatter()
	e.running = outer
	costly := len(e.block) > cheapArm || slices.ContainsFunc(e.block, func(n *node) bool { return n.op == opDivide || n.op == opSqrt || n.op == opBranch })
	for _, c := range slices.SortedFunc(maps.Keys(before.cells), compareCells) {
		if c.storage == local {
			e.cells[c] = e.blend(before.cells[c], e.cells[c], lanes.node)
		}
	}
	if !costly {
		e.block = append(before.block, e.block...)
		return
	}
	after := e.path
	e.path = before
	n := e.emit(formula{op: opBranch, args: [4]*node{running}})
	n.arms[0] = after.block
	e.merge(n, [2]map[cell]scalar{after.cells, maps.Clone(before.cells)})
}
