package main

import (
	"go/types"
	"math"
	"slices"
)

type storage int

const (
	local     storage = iota // a variable, which exists only in the evaluator
	parameter                // the bundle or the step, which all lanes share and only read
	shared                   // what the shared pointer at from points at
	rows                     // the transposed array at from
	indexes                  // the array of int32s at from
	pointers                 // the array of pointers at from
	pointed                  // a record for each lane, by the array of pointers at from
	indexed                  // a record for each lane of the array at base, by the array of int32s at from
)

// origin says where an object is. Objects of equal origin are the same.
type origin struct {
	storage    storage
	from, base cell
	record     types.Type
}

func (o *origin) size() int64 { return sizes.Sizeof(o.record) }

// object is a piece of memory, as one lane sees it. The ids of the parameters are their positions.
type object struct {
	origin
	id int
}

// cell is the address of a scalar.
type cell struct {
	*object
	offset int64
}

func (c cell) plus(offset int64) cell { return cell{c.object, c.offset + offset} }

func compareCells(a, b cell) int {
	if a.id != b.id {
		return a.id - b.id
	}
	return int(a.offset - b.offset)
}

// place is a variable, or a field or an element of one.
type place struct {
	cell
	typ types.Type
}

func (e *evaluator) newObject(o origin) cell {
	e.ids++
	return cell{object: &object{o, e.ids}}
}

func (e *evaluator) objectAt(o origin) cell {
	if _, ok := e.objects[o]; !ok {
		e.objects[o] = e.newObject(o)
	}
	return e.objects[o]
}

// newVariable returns a variable that holds v, or zero if v is nil.
func (e *evaluator) newVariable(t types.Type, v value) place {
	p := place{e.newObject(origin{}), t}
	if v == nil {
		for _, leaf := range leavesOf(t, 0) {
			v = append(v, e.zero(leaf.typ))
		}
	}
	e.store(p, v)
	return p
}

func (e *evaluator) zero(t types.Type) scalar {
	switch {
	case e.holds(t):
		return e.constant(0)
	case isBasic(t, types.IsInteger):
		return integer(0)
	case isBasic(t, types.IsBoolean):
		return never
	}
	return null{}
}

func (e *evaluator) load(p place) value {
	v := value{}
	for _, leaf := range leavesOf(p.typ, 0) {
		c := p.plus(leaf.offset)
		if e.cells[c] == nil {
			e.cells[c] = e.read(c, leaf.typ)
		}
		v = append(v, e.cells[c])
	}
	return v
}

// read returns what a cell of real memory holds.
func (e *evaluator) read(c cell, t types.Type) scalar {
	switch c.storage {
	case parameter, shared:
		return e.readShared(c, t)
	case rows:
		return number{node: e.emit(formula{op: opLoadRow, at: c})}
	case indexes:
		return laneIndex{c.from}
	case pointers:
		return e.objectAt(origin{storage: pointed, from: c.from, record: t.Underlying().(*types.Pointer).Elem()})
	case pointed, indexed:
		return e.readRecord(c, t)
	case local:
	}
	return conflict{}
}

func (e *evaluator) readShared(c cell, t types.Type) scalar {
	whole := uniform{source{c, sizes.Sizeof(t), isBasic(t, types.IsUnsigned), -1}, math.MinInt64, math.MaxInt64}
	switch t.Underlying().(type) {
	case *types.Pointer:
		return e.objectAt(origin{storage: shared, from: c})
	case *types.Slice:
		return slice{first: e.objectAt(origin{storage: shared, from: c})}
	}
	switch {
	case e.isNumber(t):
		return number{node: e.emit(formula{op: opBroadcast, at: c})}
	case isBasic(t, types.IsBoolean):
		return whole.equals(0).negated()
	case isBasic(t, types.IsInteger) && (!whole.unsigned || whole.size < 8):
		return whole
	}
	e.fail("a kernel cannot read a %s", t)
	return nil
}

func (e *evaluator) store(p place, v value) {
	if g := e.guard; g != nil {
		isOwnVariable := p.storage == local && p.id > g.firstID
		if !isOwnVariable && (p.storage != indexed || p.from != g.index.array) {
			e.fail("under a test of a lane's index, only the record at that index can be written")
		}
	}
	v = slices.Clone(v)
	for i, leaf := range leavesOf(p.typ, 0) {
		c := p.plus(leaf.offset)
		switch c.storage {
		case local:
		case rows:
			e.emit(formula{op: opStoreRow, at: c, args: [4]*node{e.storedAt(place{c, leaf.typ}, &v[i])}})
		case pointed, indexed:
			if c.storage == indexed && e.guard == nil {
				e.fail("a record that is found by index must be written under `if index < limit`, since lanes share the others")
			}
			if n := e.storedAt(place{c, leaf.typ}, &v[i]); e.flat {
				e.emit(formula{op: opStoreRow, at: c, args: [4]*node{n}})
			} else {
				e.unwritten[c] = written{n, kindOf(leaf.typ)}
			}
		case parameter, shared, indexes, pointers:
			e.fail("a kernel can write only to its lane's constraint and records")
		}
		e.cells[c] = v[i]
	}
}

// storedAt returns the row that real memory is given for a scalar. Lanes that are not running keep what they had, and so it
// may change the scalar.
func (e *evaluator) storedAt(p place, s *scalar) *node {
	if e.running != nil {
		*s = e.blend(e.load(p)[0], *s, e.running)
	}
	if e.width == double && isBasic(p.typ, types.IsBoolean) {
		return e.maskOf(*s).node
	}
	if !e.holds(p.typ) {
		e.fail("a kernel cannot write a %s", p.typ)
	}
	return as[number](e, value{*s}).node
}

// element returns one element of the array at first.
func (e *evaluator) element(first cell, length int64, t types.Type, index value) place {
	isShared := first.storage == parameter || first.storage == shared
	switch i := index[0].(type) {
	case laneNumber:
		if first.storage != parameter || length != int64(e.width) {
			e.fail("the lane's number can index only an array of %d in the bundle", e.width)
		}
		return place{e.objectAt(origin{storage: e.laneStorage(t), from: first}), t}
	case laneIndex:
		if !isShared {
			e.fail("an integer that differs by lane can index only what all lanes share")
		}
		return place{e.objectAt(origin{indexed, i.array, first, t}), t}
	}
	i := int64(as[integer](e, index))
	if i < 0 || i >= length {
		e.fail("index %d is out of range", i)
	}
	return place{first.plus(i * sizes.Sizeof(t)), t}
}

// laneStorage says how a bundle keeps an array with a t for each lane.
func (e *evaluator) laneStorage(t types.Type) storage {
	if _, ok := t.Underlying().(*types.Pointer); ok {
		return pointers
	}
	if t.Underlying() == types.Typ[types.Int32] {
		return indexes
	}
	for _, leaf := range leavesOf(t, 0) {
		if !e.isNumber(leaf.typ) {
			e.fail("a lane may have an int32, a pointer, or nothing but numbers, and this holds a %s", leaf.typ)
		}
	}
	return rows
}
