package main

import (
	"maps"
	"slices"
)

// smallRecord is the size up to which all of an indexed record is gathered at once, so that its eight addresses are
// worked out only once. The quads that nothing uses are dead code.
const smallRecord = 128

// gather reads the quad that holds a cell from the records of all lanes.
func (e *evaluator) gather(c cell) {
	if c.size < quadSize {
		e.fail("a lane's record must have at least %d bytes", quadSize)
	}
	from, to := c.offset/quadSize*quadSize, c.offset+1
	if c.storage == indexed && c.size <= smallRecord {
		from, to = 0, c.size
	}
	for offset := from; offset < to; offset += quadSize {
		quad := cell{c.object, min(offset, c.size-quadSize)}
		var pairs [4]*node
		for lane := range pairs {
			pairs[lane] = e.emit(formula{op: opLoadPair, at: quad, lane: lane})
		}
		for i, n := range e.transpose(pairs) {
			if at := quad.plus(int64(i) * floatSize); e.cells[at] == nil {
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
		c := cells[0]
		if len(cells) < 4 || cells[3] != c.plus(3*floatSize) {
			e.emit(formula{op: opStoreNumber, at: c, limit: limit, args: [3]*node{e.unwritten[c]}})
			cells = cells[1:]
			continue
		}
		pairs := e.transpose([4]*node{e.unwritten[c], e.unwritten[cells[1]], e.unwritten[cells[2]], e.unwritten[cells[3]]})
		// Unused lanes may point at the first lane's record, so that is written last.
		for lane, pair := range slices.Backward(pairs[:]) {
			e.emit(formula{op: opStorePair, at: c, lane: lane, limit: limit, args: [3]*node{pair}})
		}
		cells = cells[4:]
	}
	if limit != nil {
		// Some lanes have kept their old numbers.
		maps.DeleteFunc(e.cells, func(c cell, _ scalar) bool { return e.unwritten[c] != nil })
	}
	clear(e.unwritten)
}

// transpose swaps the rows and columns of the 4×4 matrix in each half.
func (e *evaluator) transpose(in [4]*node) (out [4]*node) {
	shuffle := func(a, b *node, a0, a1, b0, b1 uint32) *node {
		return e.compute(formula{op: opShuffle, args: [3]*node{a, b}, bits: a0 | a1<<2 | b0<<4 | b1<<6})
	}
	for i := uint32(0); i < 4; i += 2 {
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

// guarded evaluates the body of a guard. All lanes run it, and those that fail the test store to scratch space.
func (e *evaluator) guarded(test indexBelow, body func()) {
	if e.guard != nil || test.limit.isLimited() {
		e.fail("a lane's index can be tested only once, against a plain field")
	}
	e.scatter()
	e.guard = &guard{test, e.ids}
	body()
	e.scatter()
	e.guard = nil
}
