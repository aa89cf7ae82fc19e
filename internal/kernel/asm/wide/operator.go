package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

func (e *evaluator) unary(x *ast.UnaryExpr) scalar {
	if x.Op == token.AND {
		return e.place(x.X).cell
	}
	v := e.eval(x.X)
	i, isInteger := v[0].(integer)
	switch {
	case x.Op == token.NOT:
		return e.not(v[0])
	case x.Op == token.ADD:
		return v[0]
	case x.Op == token.SUB && isInteger:
		return wrap(-i, e.info.TypeOf(x))
	case x.Op == token.SUB:
		n := as[number](e, v)
		return number{e.negate(n.node), n.fusable}
	}
	e.fail("a kernel cannot use %s", x.Op)
	return nil
}

func (e *evaluator) negate(n *node) *node {
	if e.flat {
		return e.apply(opNegate, n)
	}
	return e.apply(opXor, n, e.constantBits(e.signBit()))
}

// logical evaluates the right side of && or || only where Go would.
func (e *evaluator) logical(x *ast.BinaryExpr) scalar {
	left, right := e.eval(x.X)[0], scalar(truth(x.Op == token.LOR))
	undecided := left
	if x.Op == token.LOR {
		undecided = e.not(left)
	}
	if lanes, differs := undecided.(mask); differs {
		result := e.newVariable(types.Typ[types.Bool], value{left})
		e.inLanes(lanes, func() { e.store(result, e.eval(x.Y)) })
		return e.load(result)[0]
	}
	c := as[*condition](e, value{undecided})
	e.branch(c, func() { right = e.eval(x.Y)[0] }, nothing)
	if _, differs := right.(mask); differs && e.simplify(c) == always {
		return right
	}
	return e.combine(x.Op, left, right)
}

var (
	arithmetic = map[token.Token]operation{token.ADD: opAdd, token.SUB: opSubtract, token.MUL: opMultiply, token.QUO: opDivide}
	predicates = map[token.Token]uint64{token.GTR: above, token.GEQ: atLeast, token.EQL: equal, token.NEQ: unequal}
	// mirrored gives the operator that does the same with its sides swapped.
	mirrored = map[token.Token]token.Token{
		token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
		token.EQL: token.EQL, token.NEQ: token.NEQ, token.AND: token.AND,
	}
)

// binary applies an operator. t is the type of its result, which a comparison does not need.
func (e *evaluator) binary(op token.Token, a, b value, t types.Type) value {
	if op == token.NEQ && len(a) > 1 {
		return value{e.not(e.binary(token.EQL, a, b, t)[0])}
	}
	if len(a) > 1 {
		return value{e.combine(token.LAND, e.binary(op, a[:1], b[:1], t)[0], e.binary(op, a[1:], b[1:], t)[0])}
	}
	switch x := a[0].(type) {
	case number:
		if k, ok := b[0].(integer); ok {
			b = value{e.constant(float64(k))}
		}
		return value{e.onNumbers(op, x, as[number](e, b), t)}
	case integer:
		if u, ok := b[0].(uniform); ok && mirrored[op] != token.ILLEGAL {
			return value{e.onUniform(mirrored[op], u, int64(x))}
		}
		return value{e.onIntegers(op, x, as[integer](e, b), t)}
	case uniform:
		return value{e.onUniform(op, x, int64(as[integer](e, b)))}
	case laneIndex:
		if op == token.LSS {
			return value{indexBelow{x, as[uniform](e, b)}}
		}
	}
	e.fail("a kernel cannot use %s on %s", op, a[0].description())
	return nil
}

func (e *evaluator) onNumbers(operator token.Token, a, b number, t types.Type) scalar {
	if operator == token.LSS || operator == token.LEQ {
		operator, a, b = mirrored[operator], b, a
	}
	if predicate, ok := predicates[operator]; ok {
		return e.compare(predicate, a.node, b.node)
	}
	op, ok := arithmetic[operator]
	if !ok || !e.isNumber(t) {
		e.fail("a kernel of %d lanes cannot use %s on a %s", e.width, operator, t)
	}
	if (op == opAdd || op == opSubtract) && (a.fusable || b.fusable) {
		e.fail("a product is added unconverted, so some CPUs would fuse the two: write %s(a*b)", t)
	}
	// Go may turn a division by a constant into a product.
	return number{e.apply(op, a.node, b.node), op == opMultiply || op == opDivide && b.op == opConstant}
}

func (e *evaluator) onIntegers(op token.Token, a, b integer, t types.Type) scalar {
	x, y := constant.MakeInt64(int64(a)), constant.MakeInt64(int64(b))
	switch {
	case op != token.AND && mirrored[op] != token.ILLEGAL:
		return truth(constant.Compare(x, op, y))
	case op == token.SHL:
		return wrap(a<<uint64(b), t)
	case op == token.SHR:
		return a >> uint64(b)
	case b == 0 && (op == token.QUO || op == token.REM):
		e.fail("division by zero")
	case op == token.QUO:
		return a / b
	}
	result, _ := constant.Int64Val(constant.BinaryOp(x, op, y))
	return wrap(integer(result), t)
}

func (e *evaluator) onUniform(op token.Token, u uniform, k int64) scalar {
	switch {
	case op == token.GTR:
		return u.exceeds(k)
	case op == token.GEQ:
		return u.exceeds(k - 1)
	case op == token.LSS:
		return u.exceeds(k - 1).negated()
	case op == token.LEQ:
		return u.exceeds(k).negated()
	case op == token.EQL:
		return u.equals(k)
	case op == token.NEQ:
		return u.equals(k).negated()
	case op == token.AND && !u.isClamped():
		u.mask &= k
		return u
	}
	e.fail("an integer of the whole bundle can only be masked, limited, and compared with a constant")
	return nil
}
