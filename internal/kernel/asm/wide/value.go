package main

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/packages"
)

// value is what an expression gives: its scalars in the order of memory, however its structs and arrays nest.
type value []scalar

// scalar is what the evaluator knows of a number, pointer or the like. Its description is for messages.
type scalar interface{ description() string }

// number is one in each lane. In double precision it may also stand for a float32 or a small integer, which it holds exactly.
type number struct {
	*node
	// fusable marks a product that has not been converted, which Go may fuse with a sum on some CPUs.
	fusable bool
}

// mask is a bool in each lane, with all its bits set or none.
type mask struct{ *node }

// integer is known when compiling, such as the counter of an unrolled loop.
type integer int64

// laneNumber is the kernel's last parameter.
type laneNumber struct{}

// laneIndex is an int32 in each lane, from the array at a cell.
type laneIndex struct{ array cell }

// indexBelow is the comparison that guards a store to the records at an index.
type indexBelow struct {
	index laneIndex
	limit uniform
}

// slice is part of an array, or a shared slice, whose length is then nil.
type slice struct {
	first  cell
	length scalar
}

// function is a declared function, a method with or without its receiver, or a literal with the variables that it sees.
type function struct {
	name      string
	pkg       *packages.Package
	signature *types.Signature
	body      *ast.BlockStmt
	receiver  value
	variables map[types.Object]place
}

// null is a nil pointer, slice or function.
type null struct{}

// conflict is in a variable, other than a number, to which the arms of a branch gave different values.
type conflict struct{}

func (number) description() string     { return "a number" }
func (mask) description() string       { return "a condition that differs by lane" }
func (integer) description() string    { return "a constant integer" }
func (uniform) description() string    { return "an integer of the whole bundle" }
func (*condition) description() string { return "a condition on the whole bundle" }
func (laneNumber) description() string { return "the lane's number" }
func (laneIndex) description() string  { return "an integer that differs by lane" }
func (indexBelow) description() string { return "a test of a lane's index" }
func (cell) description() string       { return "a pointer" }
func (slice) description() string      { return "a slice" }
func (*function) description() string  { return "a function" }
func (null) description() string       { return "nil" }
func (conflict) description() string {
	return "a value that depends on an earlier branch, as only a number may"
}

// as returns a value's only scalar, which must be a T.
func as[T scalar](e *evaluator, v value) T {
	var want T
	if len(v) != 1 {
		e.fail("expected %s, but found a struct or an array", want.description())
	}
	got, ok := v[0].(T)
	if !ok {
		e.fail("expected %s, but found %s", want.description(), v[0].description())
	}
	return got
}

var sizes = types.SizesFor("gc", "amd64")

// leaf is where one scalar lies in a type.
type leaf struct {
	offset int64
	typ    types.Type
}

func leavesOf(t types.Type, offset int64) (leaves []leaf) {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			leaves = append(leaves, leavesOf(u.Field(i).Type(), offset+offsetOf(u, i))...)
		}
	case *types.Array:
		for i := range u.Len() {
			leaves = append(leaves, leavesOf(u.Elem(), offset+i*sizes.Sizeof(u.Elem()))...)
		}
	default:
		leaves = []leaf{{offset, t}}
	}
	return leaves
}

func offsetOf(s *types.Struct, field int) int64 {
	fields := make([]*types.Var, field+1)
	for i := range fields {
		fields[i] = s.Field(i)
	}
	return sizes.Offsetsof(fields)[field]
}

func kindOf(t types.Type) types.BasicKind {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

// isNumber reports whether t is the type in which a kernel of this width does arithmetic.
func (w width) isNumber(t types.Type) bool {
	return isBasic(t, types.IsFloat) && sizes.Sizeof(t) == w.numberSize()
}

// holds reports whether its numbers can stand for the floats of type t.
func (w width) holds(t types.Type) bool { return w.isNumber(t) || kindOf(t) == types.Float32 }

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}
