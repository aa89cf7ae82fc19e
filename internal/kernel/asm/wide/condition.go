package main

import (
	"go/token"
	"maps"
	"math"
	"slices"
)

// source is some bits of an integer in shared memory.
type source struct {
	at       cell
	size     int64
	unsigned bool
	mask     int64
}

// uniform is an integer that all lanes share, but which is not known when compiling: its source, clamped to a range.
type uniform struct {
	source
	low, high int64
}

func (u uniform) isClamped() bool { return u.low != math.MinInt64 || u.high != math.MaxInt64 }
func (u uniform) isLimited() bool { return u.isClamped() || u.mask != -1 }

// condition compares a source with k (GTR, EQL), or combines others (NOT, LAND).
type condition struct {
	op     token.Token
	source source
	k      int64
	a, b   *condition
}

var always, never = &condition{}, &condition{}

func truth(holds bool) *condition {
	if holds {
		return always
	}
	return never
}

func (u uniform) exceeds(k int64) *condition {
	if k < u.low || k >= u.high {
		return truth(k < u.low)
	}
	return &condition{op: token.GTR, source: u.source, k: k}
}

func (u uniform) equals(k int64) *condition {
	if k <= u.low || k >= u.high {
		return both(u.exceeds(k-1), u.exceeds(k).negated())
	}
	return &condition{op: token.EQL, source: u.source, k: k}
}

func (c *condition) negated() *condition {
	switch {
	case c == always || c == never:
		return truth(c == never)
	case c.op == token.NOT:
		return c.a
	}
	return &condition{op: token.NOT, a: c}
}

func both(a, b *condition) *condition {
	switch {
	case a == never || b == always:
		return a
	case b == never || a == always:
		return b
	}
	return &condition{op: token.LAND, a: a, b: b}
}

func either(a, b *condition) *condition { return both(a.negated(), b.negated()).negated() }

// fact is the outcome of a comparison in a branch that is being evaluated.
type fact struct {
	*condition
	holds bool
}

func (e *evaluator) assume(c *condition, holds bool) {
	switch {
	case c.op == token.NOT:
		e.assume(c.a, !holds)
	case c.op != token.LAND:
		e.facts = append(e.facts, fact{c, holds})
	case holds:
		e.assume(c.a, true)
		e.assume(c.b, true)
	}
}

// simplify removes from a condition what the branches around it have decided.
func (e *evaluator) simplify(c *condition) *condition {
	switch {
	case c == always || c == never:
		return c
	case c.op == token.NOT:
		return e.simplify(c.a).negated()
	case c.op == token.LAND:
		return both(e.simplify(c.a), e.simplify(c.b))
	}
	u := uniform{c.source, math.MinInt64, math.MaxInt64}
	for _, f := range e.facts {
		switch {
		case f.source != c.source:
		case *f.condition == *c:
			return truth(f.holds)
		case f.op == token.GTR && f.holds:
			u.low = max(u.low, f.k+1)
		case f.op == token.GTR:
			u.high = min(u.high, f.k)
		case f.holds:
			u.low, u.high = f.k, f.k
		}
	}
	if c.op == token.GTR {
		return u.exceeds(c.k)
	}
	return u.equals(c.k)
}

// branch evaluates an if, or only the arm that is taken if its condition is decided.
func (e *evaluator) branch(c *condition, then, otherwise func()) {
	switch c = e.simplify(c); c {
	case always:
		then()
		return
	case never:
		otherwise()
		return
	}
	if e.running != nil {
		e.fail("where lanes have branched apart, a kernel cannot branch on what they share")
	}
	e.scatter()
	n := e.emit(formula{op: opBranch})
	n.condition = c
	e.fork(n, then, otherwise)
}

// fork evaluates both arms of a branch from the same state, and merges what they leave.
func (e *evaluator) fork(n *node, then, otherwise func()) {
	before := e.path
	var after [2]map[cell]scalar
	for i, arm := range []func(){then, otherwise} {
		e.path = path{cells: maps.Clone(before.cells), computed: maps.Clone(before.computed), facts: slices.Clone(before.facts)}
		if n.condition != nil {
			e.assume(n.condition, i == 0)
		}
		arm()
		e.scatter()
		n.arms[i], after[i] = e.block, e.cells
	}
	e.path = before
	e.merge(n, after)
}

func (e *evaluator) merge(branch *node, after [2]map[cell]scalar) {
	var changed []cell
	for c, old := range e.cells {
		if after[0][c] != old || after[1][c] != old {
			changed = append(changed, c)
		}
	}
	slices.SortFunc(changed, compareCells)
	merges := map[formula]*node{}
	merged := func(a, b *node) *node {
		f := formula{op: opMerge, args: [4]*node{a, b}}
		if merges[f] == nil {
			merges[f] = e.newNode(f)
			branch.merges = append(branch.merges, merges[f])
		}
		return merges[f]
	}
	for _, c := range changed {
		a, b := after[0][c], after[1][c]
		x, isNumber := a.(number)
		y, alsoNumber := b.(number)
		_, isMask := a.(mask)
		switch {
		case c.storage != local:
			delete(e.cells, c)
		case a == b || b == null{}: // the Go code would panic if it used the nil
			e.cells[c] = a
		case a == null{}:
			e.cells[c] = b
		case isNumber && alsoNumber:
			e.cells[c] = number{merged(x.node, y.node), x.fusable || y.fusable}
		case isMask && isTruth(b):
			e.cells[c] = mask{merged(e.maskOf(a).node, e.maskOf(b).node)}
		default:
			e.cells[c] = conflict{}
		}
	}
}
