package main

import (
	"go/types"
	"maps"
	"slices"
)

// smallRecord is the size up to which all of an indexed record is gathered at once, so that its addresses are
// worked out only once. The quads that nothing uses are dead code.
const smallRecord = 128

// written is a row that has been assigned to a cell of the records, and the type of that.
type written struct {
	*node
	kind types.BasicKind
}

// readRecord returns what a cell of the records holds.
func (e *evaluator) readRecord(c cell, t types.Type) scalar {
	kind := kindOf(t)
	if e.isNumber(t) && e.flat {
		return number{node: e.emit(formula{op: opLoadRow, at: c})}
	}
	if e.isNumber(t) {
		e.gather(c)
		return e.cells[c]
	}
	if e.width == single {
		e.fail("only the float32s of a lane's record can be read, and this is a %s", t)
	}
	if !slices.Contains([]types.BasicKind{types.Float32, types.Int32, types.Uint8, types.Bool}, kind) {
		e.fail("a kernel cannot read a %s from a lane's record", t)
	}
	n := e.emit(formula{op: opLoadSmall, at: c, bits: uint64(kind)})
	if kind == types.Bool {
		return e.compare(above, n, e.constantBits(0))
	}
	return number{node: n}
}

// gather reads the quad that holds a cell from the records of all lanes.
func (e *evaluator) gather(c cell) {
	size, leaves := c.size(), leavesOf(c.record, 0)
	if size < quadSize {
		e.fail("a lane's record must have at least %d bytes", quadSize)
	}
	from, to := c.offset/quadSize*quadSize, c.offset+1
	if c.storage == indexed && size <= smallRecord {
		from, to = 0, size
	}
	for offset := from; offset < to; offset += quadSize {
		quad, pairs := cell{c.object, min(offset, size-quadSize)}, make([]*node, e.width/2)
		for lane := range pairs {
			pairs[lane] = e.emit(formula{op: opLoadPair, at: quad, lane: lane})
		}
		for i, n := range e.transpose(pairs) {
			at := quad.plus(int64(i) * e.numberSize())
			if e.cells[at] == nil && slices.ContainsFunc(leaves, func(l leaf) bool { return l.offset == at.offset && e.isNumber(l.typ) }) {
				e.cells[at] = number{node: n}
			}
		}
	}
}

// scatter writes out what has been assigned to records, as whole quads where it can.
func (e *evaluator) scatter() {
	var limit *uniform
	if e.guard != nil {
		limit = &e.guard.limit
	}
	for cells := slices.SortedFunc(maps.Keys(e.unwritten), compareCells); len(cells) > 0; {
		c, quad := cells[0], e.quadAt(cells[0])
		if quad == nil {
			e.scatterOne(c, limit)
			cells = cells[1:]
			continue
		}
		// Unused lanes may point at the first lane's record, so that is written last.
		for lane, pair := range slices.Backward(e.transpose(quad)) {
			e.emit(formula{op: opStorePair, at: c, lane: lane, limit: limit, args: [4]*node{pair}})
		}
		cells = cells[len(quad):]
	}
	if limit != nil {
		// Some lanes have kept their old numbers.
		maps.DeleteFunc(e.cells, func(c cell, _ scalar) bool { return e.unwritten[c].node != nil })
	}
	clear(e.unwritten)
}

// quadAt returns the numbers that are to be written from a cell on, if they fill a quad.
func (e *evaluator) quadAt(c cell) (quad []*node) {
	for offset := int64(0); offset < quadSize; offset += e.numberSize() {
		w := e.unwritten[c.plus(offset)]
		if !e.isNumber(types.Typ[w.kind]) {
			return nil
		}
		quad = append(quad, w.node)
	}
	return quad
}

func (e *evaluator) scatterOne(c cell, limit *uniform) {
	w := e.unwritten[c]
	half := func(lane int, n *node) {
		e.emit(formula{op: opStoreHalf, at: c, lane: lane, limit: limit, bits: uint64(w.kind), args: [4]*node{n}})
	}
	switch {
	case e.width == single:
		e.emit(formula{op: opStoreNumber, at: c, limit: limit, args: [4]*node{w.node}})
	case w.kind == types.Float32:
		half(0, e.narrow(w.node))
	default:
		if w.kind == types.Bool {
			w.node = e.apply(opAnd, w.node, e.constantBits(1))
		}
		half(2, e.apply(opUpper, w.node))
		half(0, w.node)
	}
}

// narrow rounds float64s to float32s.
func (e *evaluator) narrow(n *node) *node {
	if n.op == opWiden {
		return n.args[0]
	}
	return e.apply(opNarrow, n)
}

// transpose swaps the rows and columns of the square matrix in each half.
func (e *evaluator) transpose(in []*node) []*node {
	out := make([]*node, len(in))
	if e.width == double {
		for i := range out {
			out[i] = e.compute(formula{op: opUnpack, args: [4]*node{in[0], in[1]}, bits: uint64(i)})
		}
		return out
	}
	shuffle := func(a, b *node, a0, a1, b0, b1 uint64) *node {
		return e.compute(formula{op: opShuffle, args: [4]*node{a, b}, bits: a0 | a1<<2 | b0<<4 | b1<<6})
	}
	for i := uint64(0); i < 4; i += 2 {
		upper := shuffle(in[0], in[1], i, i+1, i, i+1)
		if in[2] == in[3] {
			out[i], out[i+1] = shuffle(upper, in[2], 0, 2, i, i), shuffle(upper, in[2], 1, 3, i+1, i+1)
			continue
		}
		lower := shuffle(in[2], in[3], i, i+1, i, i+1)
		out[i], out[i+1] = shuffle(upper, lower, 0, 2, 0, 2), shuffle(upper, lower, 1, 3, 1, 3)
	}
	return out
}

// guard is an `if index < limit` that is being evaluated.
type guard struct {
	indexBelow
	firstID int // objects with greater ids were declared inside it
}

// guarded evaluates the body of a guard. In assembly all lanes run it, and those that fail the test store to scratch space.
func (e *evaluator) guarded(test indexBelow, body func()) {
	if e.guard != nil || test.limit.isLimited() {
		e.fail("a lane's index can be tested only once, against a plain field")
	}
	e.scatter()
	if e.guard = (&guard{test, e.ids}); e.flat {
		e.fork(e.emit(formula{op: opBranch, at: test.index.array, limit: &test.limit}), body, nothing)
	} else {
		body()
		e.scatter()
	}
	e.guard = nil
}
