package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

// num is a number in each of eight lanes: an operation on others, or a place that holds one.
type num = *node

type node struct {
	op   string
	args []num
	// A place is text in Go, and at in assembly. If shared, it is one number for all lanes.
	text   string
	at     operand.Op
	shared bool
}

func apply(op string, args ...num) num { return &node{op: op, args: args} }

func (a *node) plus(b num) num  { return apply("+", a, b) }
func (a *node) minus(b num) num { return apply("-", a, b) }
func (a *node) times(b num) num { return apply("*", a, b) }
func (a *node) over(b num) num  { return apply("/", a, b) }

func greater(a, b num) num { return apply("greater", a, b) }
func lesser(a, b num) num  { return apply("lesser", a, b) }
func root(a num) num       { return apply("root", a) }

// ifAbove is x where a > b, and 0 elsewhere.
func ifAbove(a, b, x num) num { return apply("ifAbove", a, b, x) }

// source returns the Go for one lane. The conversions keep the compiler from fusing operations.
func (a *node) source() string {
	switch a.op {
	case "":
		return a.text
	case "+", "-":
		return fmt.Sprintf("(%s %s %s)", a.args[0].source(), a.op, a.args[1].source())
	case "*", "/":
		return fmt.Sprintf("float32(%s %s %s)", a.args[0].source(), a.op, a.args[1].source())
	}
	call := a.op + "("
	for _, arg := range a.args {
		call += arg.source() + ","
	}
	return call + ")"
}

type vec [3]num

func each(f func(axis int) num) vec { return vec{f(0), f(1), f(2)} }

func (a vec) plus(b vec) vec  { return each(func(i int) num { return a[i].plus(b[i]) }) }
func (a vec) minus(b vec) vec { return each(func(i int) num { return a[i].minus(b[i]) }) }
func (a vec) times(k num) vec { return each(func(i int) num { return k.times(a[i]) }) }
func (a vec) dot(b vec) num   { return a[0].times(b[0]).plus(a[1].times(b[1])).plus(a[2].times(b[2])) }

func (a vec) cross(b vec) vec {
	return each(func(i int) num { return a[(i+1)%3].times(b[(i+2)%3]).minus(a[(i+2)%3].times(b[(i+1)%3])) })
}

// mat is a matrix, as its columns.
type mat [3]vec

func (m mat) apply(v vec) vec { return m[0].times(v[0]).plus(m[1].times(v[1])).plus(m[2].times(v[2])) }
