package main

import "github.com/mmcloughlin/avo/operand"

// num is a number in each of eight lanes: an operation on others, or a place that holds one.
type num = *node

type node struct {
	op   string
	args []num
	// at is a place. If shared, it holds one number for all lanes.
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
func sqrt(a num) num       { return apply("sqrt", a) }

// ifAbove is x where a > b, and 0 elsewhere.
func ifAbove(a, b, x num) num { return apply("ifAbove", a, b, x) }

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
