package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// maxDepth is how deeply calls may nest. It stops a recursion that no constant ends.
const maxDepth = 100

// evaluator turns one kernel into a graph.
type evaluator struct {
	*program
	path
	*frame
	width
	ids       int
	constants map[uint64]*node
	objects   map[origin]cell
	unwritten map[cell]written // not yet scattered
	guard     *guard
	// running is the mask of the lanes that take the arm being evaluated, or nil for all.
	running *node
	// flat makes the graph one of a single lane, for flat.go.
	flat bool
}

// path is the state that each arm of a branch has a copy of.
type path struct {
	block    block
	cells    map[cell]scalar // all variables, and what is known of real memory
	computed map[formula]*node
	facts    []fact
}

// frame is a call that is being evaluated.
type frame struct {
	caller    *frame
	depth     int
	position  token.Pos
	pkg       *packages.Package
	info      *types.Info
	variables map[types.Object]place
	results   []place
	loops     int
}

// refusal is the panic with which the evaluator gives up.
type refusal string

func (e *evaluator) fail(format string, args ...any) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", e.positions.Position(e.position), fmt.Sprintf(format, args...))
	for f := e.caller; f != nil && f.depth > 0; f = f.caller {
		fmt.Fprintf(&text, "\n\tcalled from %s", e.positions.Position(f.position))
	}
	panic(refusal(text.String()))
}

func (e *evaluator) refuseIfFlat(action string) {
	if e.flat {
		e.fail("a flat kernel cannot %s", action)
	}
}

func (p *program) evaluate(k kernel, flat bool) (graph block, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = errors.New(string(r))
		default:
			panic(r)
		}
	}()
	e := &evaluator{
		program: p, path: path{cells: map[cell]scalar{}, computed: map[formula]*node{}}, frame: &frame{position: k.Pos()},
		flat: flat, width: k.Width, ids: 1, constants: map[uint64]*node{}, objects: map[origin]cell{}, unwritten: map[cell]written{},
	}
	args := value{cell{object: &object{origin{storage: parameter}, 0}}}
	if k.Step != "" {
		args = append(args, cell{object: &object{origin{storage: parameter}, 1}})
	}
	e.inline(e.declared(k.pkg.TypesInfo.Defs[k.Name].(*types.Func)), append(args, laneNumber{}))
	e.scatter()
	return removeDead(e.block), nil
}

func (e *evaluator) declared(f *types.Func) *function {
	if f.Pkg() != nil && f.Pkg().Path() == "math" {
		return &function{name: f.FullName(), signature: f.Signature()}
	}
	d, ok := e.functions[f]
	if !ok || f.Signature().Variadic() || f.Signature().TypeParams() != nil {
		e.fail("a kernel cannot call %s", f.FullName())
	}
	for _, err := range d.pkg.TypeErrors {
		if err.Pos >= d.Pos() && err.Pos < d.End() {
			panic(refusal(err.Error()))
		}
	}
	return &function{name: f.Name(), pkg: d.pkg, signature: f.Signature(), body: d.Body}
}

func (e *evaluator) call(x *ast.CallExpr) value {
	callee := e.info.Types[x.Fun]
	switch radicand := e.radicand(x); {
	case radicand != nil:
		return value{number{node: e.intrinsic("math.Sqrt", e.eval(radicand))}}
	case callee.IsType():
		return e.convert(e.eval(x.Args[0]), callee.Type)
	case callee.IsBuiltin():
		return value{e.builtin(types.ExprString(x.Fun), e.evalAll(x.Args))}
	}
	f := as[*function](e, e.eval(x.Fun))
	args := slices.Concat(f.receiver, e.evalAll(x.Args))
	if f.body == nil || f.pkg.Name == "wide" && f.signature.Recv() == nil {
		if n := e.intrinsic(f.name, args); n != nil {
			return value{number{node: n}}
		}
	}
	if f.body == nil {
		e.fail("a kernel cannot call %s", f.name)
	}
	return e.inline(f, args)
}

// radicand returns the x of float32(math.Sqrt(float64(x))), which is how Go writes a root in single precision, or else nil.
func (e *evaluator) radicand(x ast.Expr) ast.Expr {
	for _, name := range []string{"float32", "math.Sqrt", "float64"} {
		call, ok := x.(*ast.CallExpr)
		if !ok || e.width != single || types.ExprString(call.Fun) != name {
			return nil
		}
		x = call.Args[0]
	}
	return x
}

// inline evaluates a function's body. A method's receiver comes first in args.
func (e *evaluator) inline(f *function, args value) (results value) {
	if e.depth == maxDepth {
		e.fail("calls nest too deeply")
	}
	e.frame = &frame{caller: e.frame, depth: e.depth + 1, position: f.body.Pos(), pkg: f.pkg, info: f.pkg.TypesInfo, variables: map[types.Object]place{}}
	for v, p := range f.variables {
		e.variables[v] = p
	}
	parameters := slices.Collect(f.signature.Params().Variables())
	if receiver := f.signature.Recv(); receiver != nil {
		parameters = slices.Insert(parameters, 0, receiver)
	}
	for _, v := range parameters {
		e.variables[v] = e.newVariable(v.Type(), take(&args, v.Type()))
	}
	for v := range f.signature.Results().Variables() {
		e.variables[v] = e.newVariable(v.Type(), nil)
		e.results = append(e.results, e.variables[v])
	}
	e.run(f.body.List, nothing)
	for _, p := range e.results {
		results = append(results, e.load(p)...)
	}
	e.frame = e.caller
	return results
}

// take removes the scalars of a t from the front of v.
func take(v *value, t types.Type) value {
	n := len(leavesOf(t, 0))
	first := (*v)[:n:n]
	*v = (*v)[n:]
	return first
}

// intrinsic returns the instructions for one of package math's functions or of those in wide's intrinsic.go, or nil.
func (e *evaluator) intrinsic(name string, args value) *node {
	arg := func(i int) *node { return as[number](e, args[i:i+1]).node }
	switch {
	case e.flat && name == "abs":
		return e.apply(opAbs, arg(0))
	case e.flat && name == "ifAbove":
		return e.apply(opSelect, arg(0), arg(1), arg(2), e.constantBits(0))
	case e.flat && name == "ifAboveElse":
		return e.apply(opSelect, arg(0), arg(1), arg(2), arg(3))
	}
	switch strings.ToLower(name) {
	case "greater":
		return e.apply(opGreater, arg(0), arg(1))
	case "lesser":
		return e.apply(opLesser, arg(0), arg(1))
	case "math.sqrt":
		return e.apply(opSqrt, arg(0))
	case "abs", "math.abs":
		return e.apply(opAnd, arg(0), e.constantBits(e.signBit()-1))
	case "math.copysign":
		return e.apply(opOr, e.intrinsic("abs", args), e.apply(opAnd, arg(1), e.constantBits(e.signBit())))
	case "ifabove":
		return e.apply(opAnd, e.compare(above, arg(0), arg(1)).node, arg(2))
	case "ifaboveelse":
		return e.apply(opBlend, arg(3), arg(2), e.compare(above, arg(0), arg(1)).node)
	}
	return nil
}

func (e *evaluator) builtin(name string, args value) scalar {
	if s, ok := args[0].(slice); ok && name == "len" && s.length != nil {
		return s.length
	}
	if (name != "min" && name != "max") || len(args) != 2 {
		e.fail("a kernel cannot use %s like this", name)
	}
	if a, ok := args[0].(number); ok {
		e.refuseIfFlat("use " + name + " on numbers")
		b := as[number](e, args[1:])
		if name == "max" {
			return number{node: e.negate(e.least(e.negate(a.node), e.negate(b.node)))}
		}
		return number{node: e.least(a.node, b.node)}
	}
	if _, ok := args[1].(uniform); ok {
		args = value{args[1], args[0]}
	}
	k := int64(as[integer](e, args[1:]))
	limit := func(x int64) int64 {
		if name == "min" {
			return min(x, k)
		}
		return max(x, k)
	}
	if u, ok := args[0].(uniform); ok {
		return uniform{u.source, limit(u.low), limit(u.high)}
	}
	return integer(limit(int64(as[integer](e, args[:1]))))
}

// least is Go's min. The CPU's gives its second argument for two zeros or a NaN, so it is taken both ways.
func (e *evaluator) least(a, b *node) *node {
	return e.apply(opOr, e.apply(opLesser, a, b), e.apply(opLesser, b, a))
}

func (e *evaluator) convert(v value, to types.Type) value {
	if _, ok := to.Underlying().(*types.Basic); !ok {
		return v
	}
	switch x := v[0].(type) {
	case number:
		if e.isNumber(to) {
			return value{number{node: x.node}}
		}
		if e.holds(to) {
			return value{number{node: e.apply(opWiden, e.narrow(x.node))}}
		}
	case integer:
		if e.isNumber(to) {
			return value{e.constant(float64(x))}
		}
		if isBasic(to, types.IsInteger) {
			return value{wrap(x, to)}
		}
	case uniform, laneIndex, laneNumber:
		if to.Underlying() == types.Typ[types.Int] {
			return v
		}
	}
	e.fail("a kernel cannot convert %s to %s", v[0].description(), to)
	return nil
}

// wrap returns what is left of x in an integer of type t.
func wrap(x integer, t types.Type) integer {
	spare := 64 - 8*sizes.Sizeof(t)
	if isBasic(t, types.IsUnsigned) {
		return integer(uint64(x) << spare >> spare)
	}
	return x << spare >> spare
}
