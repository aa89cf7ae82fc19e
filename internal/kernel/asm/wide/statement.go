package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
)

// maxIterations is how far a loop may be unrolled.
const maxIterations = 256

func nothing() {}

// run evaluates statements and then calls next, which evaluates the rest of the function or of the loop's body. So
// return and continue only have to leave next uncalled.
func (e *evaluator) run(list []ast.Stmt, next func()) {
	if len(list) == 0 {
		next()
		return
	}
	rest := func() { e.run(list[1:], next) }
	if leaves(list[0]) {
		e.statement(list[0], rest) // each arm that goes on has its own copy of the rest
		return
	}
	e.statement(list[0], nothing)
	rest()
}

// leaves reports whether a statement may skip those after it.
func leaves(s ast.Stmt) (found bool) {
	ast.Inspect(s, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			found = true
		case *ast.FuncLit, *ast.ForStmt, *ast.RangeStmt:
			return false
		}
		return true
	})
	return found
}

func (e *evaluator) statement(s ast.Stmt, next func()) {
	if s == nil {
		next()
		return
	}
	e.position = s.Pos()
	switch s := s.(type) {
	case *ast.BlockStmt:
		e.run(s.List, next)
	case *ast.IfStmt:
		e.ifStatement(s, next)
	case *ast.SwitchStmt:
		e.switchStatement(s, next)
	case *ast.ReturnStmt:
		e.returnStatement(s)
	case *ast.BranchStmt:
		if s.Tok != token.CONTINUE || s.Label != nil {
			e.fail("a kernel cannot use %s like this", s.Tok)
		}
	default:
		e.plainStatement(s)
		next()
	}
}

// plainStatement evaluates a statement after which the next one always runs.
func (e *evaluator) plainStatement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		e.eval(s.X)
	case *ast.AssignStmt:
		e.assignment(s)
	case *ast.IncDecStmt:
		p, op := e.place(s.X), map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		e.store(p, e.binary(op, e.load(p), e.convert(value{integer(1)}, p.typ), p.typ))
	case *ast.DeclStmt:
		e.declaration(s.Decl.(*ast.GenDecl))
	case *ast.ForStmt:
		e.forStatement(s)
	case *ast.RangeStmt:
		e.rangeStatement(s)
	default:
		e.fail("a kernel cannot have this statement")
	}
}

func (e *evaluator) ifStatement(s *ast.IfStmt, next func()) {
	e.statement(s.Init, nothing)
	test := e.eval(s.Cond)
	if below, ok := test[0].(indexBelow); ok && s.Else == nil && !leaves(s) {
		e.guarded(below, func() { e.statement(s.Body, nothing) })
		next()
		return
	}
	e.choose(test[0], func() { e.statement(s.Body, next) }, func() { e.statement(s.Else, next) })
}

func (e *evaluator) switchStatement(s *ast.SwitchStmt, next func()) {
	e.statement(s.Init, nothing)
	var tag value
	if s.Tag != nil {
		tag = e.eval(s.Tag)
	}
	var try func(clauses, otherwise []ast.Stmt)
	try = func(clauses, otherwise []ast.Stmt) {
		if len(clauses) == 0 {
			e.run(otherwise, next)
			return
		}
		clause, matches := clauses[0].(*ast.CaseClause), scalar(never)
		if clause.List == nil {
			otherwise = clause.Body
		}
		for _, x := range clause.List {
			test := e.eval(x)
			if tag != nil {
				test = e.binary(token.EQL, tag, test, nil)
			}
			matches = e.combine(token.LOR, matches, test[0])
		}
		e.choose(matches, func() { e.run(clause.Body, next) }, func() { try(clauses[1:], otherwise) })
	}
	try(s.Body.List, nil)
}

func (e *evaluator) returnStatement(s *ast.ReturnStmt) {
	if e.loops > 0 {
		e.fail("a kernel cannot return from inside a loop")
	}
	if s.Results != nil {
		v := e.evalAll(s.Results)
		for _, p := range e.results {
			e.store(p, take(&v, p.typ))
		}
	}
}

func (e *evaluator) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		v := e.evalAll(spec.Values)
		for _, name := range spec.Names {
			variable := e.info.Defs[name]
			e.variables[variable] = e.newVariable(variable.Type(), nil)
			if spec.Values != nil {
				e.store(e.variables[variable], take(&v, variable.Type()))
			}
		}
	}
}

func (e *evaluator) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		p, v := e.place(s.Lhs[0]), e.eval(s.Rhs[0])
		e.store(p, e.binary(s.Tok-token.ADD_ASSIGN+token.ADD, e.load(p), v, p.typ))
		return
	}
	v := e.evalAll(s.Rhs)
	targets := make([]place, len(s.Lhs))
	for i, x := range s.Lhs {
		t := e.info.TypeOf(s.Rhs[min(i, len(s.Rhs)-1)])
		if tuple, ok := t.(*types.Tuple); ok {
			t = tuple.At(i).Type()
		}
		targets[i] = e.target(x, t)
	}
	for _, p := range targets {
		e.store(p, take(&v, p.typ))
	}
}

// target returns where a t that is assigned to x goes, and declares x if it is new.
func (e *evaluator) target(x ast.Expr, t types.Type) place {
	if name, ok := x.(*ast.Ident); ok {
		if name.Name == "_" {
			return e.newVariable(t, nil)
		}
		if variable := e.info.Defs[name]; variable != nil {
			e.variables[variable] = e.newVariable(variable.Type(), nil)
		}
	}
	return e.place(x)
}

// unroll evaluates a loop. Each iteration whose test is not decided lies in a branch, inside that of the one before.
func (e *evaluator) unroll(loop ast.Stmt, test func(i integer) *condition, body func(i integer)) {
	var iterate func(i integer)
	iterate = func(i integer) {
		if e.position = loop.Pos(); i > maxIterations {
			e.fail("this loop needs a constant bound of at most %d: range over part of an array, or use min", maxIterations)
		}
		e.branch(test(i), func() {
			body(i)
			iterate(i + 1)
		}, nothing)
	}
	e.loops++
	iterate(0)
	e.loops--
}

func (e *evaluator) forStatement(s *ast.ForStmt) {
	if s.Cond == nil {
		e.fail("a loop needs a condition")
	}
	e.statement(s.Init, nothing)
	e.unroll(s, func(integer) *condition { return as[*condition](e, e.eval(s.Cond)) }, func(integer) {
		e.statement(s.Body, nothing)
		e.statement(s.Post, nothing)
	})
}

func (e *evaluator) rangeStatement(s *ast.RangeStmt) {
	var items sequence
	switch t := e.info.TypeOf(s.X); t.Underlying().(type) {
	case *types.Basic:
		items.length = e.eval(s.X)[0]
	case *types.Array:
		if items = e.sequence(e.place(s.X)); s.Value != nil {
			items = e.sequence(e.newVariable(t, e.load(place{items.first, t}))) // Go ranges over a copy
		}
	default:
		items = e.sequence(e.place(s.X))
	}
	if u, ok := items.length.(uniform); items.length == nil || ok && u.high == math.MaxInt64 {
		e.fail("this loop needs a constant bound: range over part of an array, or use min")
	}
	test := func(i integer) *condition {
		return as[*condition](e, e.binary(token.LSS, value{i}, value{items.length}, nil))
	}
	e.unroll(s, test, func(i integer) {
		if s.Key != nil {
			e.store(e.target(s.Key, types.Typ[types.Int]), value{i})
		}
		if s.Value != nil {
			e.store(e.target(s.Value, items.element), e.load(e.element(items.first, items.bound(), items.element, value{i})))
		}
		e.statement(s.Body, nothing)
	})
}
