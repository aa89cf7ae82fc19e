package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math"
)

func (e *evaluator) evalAll(list []ast.Expr) value {
	v := value{}
	for _, x := range list {
		v = append(v, e.eval(x)...)
	}
	return v
}

func (e *evaluator) eval(x ast.Expr) value {
	outer := e.position
	e.position = x.Pos()
	v := e.evalHere(x)
	e.position = outer
	return v
}

func (e *evaluator) evalHere(x ast.Expr) value {
	switch t := e.info.Types[x]; {
	case t.Value != nil:
		return value{e.literal(t)}
	case t.IsNil():
		return value{null{}}
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return e.eval(x.X)
	case *ast.Ident:
		if f, ok := e.info.Uses[x].(*types.Func); ok {
			return value{e.declared(f)}
		}
		return e.load(e.place(x))
	case *ast.SelectorExpr:
		if f, ok := e.info.Uses[x.Sel].(*types.Func); ok {
			return value{e.method(f, x)}
		}
		return e.load(e.place(x))
	case *ast.IndexExpr, *ast.StarExpr:
		return e.load(e.place(x))
	case *ast.SliceExpr:
		return value{e.slice(x)}
	case *ast.CompositeLit:
		return e.composite(x)
	case *ast.FuncLit:
		return value{&function{pkg: e.pkg, signature: e.info.TypeOf(x).(*types.Signature), body: x.Body, variables: maps.Clone(e.variables)}}
	case *ast.CallExpr:
		return e.call(x)
	case *ast.UnaryExpr:
		return value{e.unary(x)}
	case *ast.BinaryExpr:
		if x.Op == token.LAND || x.Op == token.LOR {
			return value{e.logical(x)}
		}
		return e.binary(x.Op, e.eval(x.X), e.eval(x.Y), e.info.TypeOf(x))
	}
	e.fail("a kernel cannot have this expression")
	return nil
}

func (e *evaluator) literal(t types.TypeAndValue) scalar {
	switch {
	case e.holds(t.Type):
		x, _ := constant.Float64Val(t.Value) // the type checker has rounded it to its type
		return e.constant(x)
	case isBasic(t.Type, types.IsBoolean):
		return truth(constant.BoolVal(t.Value))
	case isBasic(t.Type, types.IsInteger):
		if x, exact := constant.Int64Val(constant.ToInt(t.Value)); exact {
			return integer(x)
		}
	}
	e.fail("a kernel cannot use this %s", t.Type)
	return nil
}

// place returns where x is. What has no address is put in a new variable.
func (e *evaluator) place(x ast.Expr) place {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		if p, ok := e.variables[e.info.ObjectOf(x)]; ok {
			return p
		}
		if _, ok := e.info.ObjectOf(x).(*types.Const); !ok {
			e.fail("a kernel cannot use the package's variable %s", x.Name)
		}
	case *ast.SelectorExpr:
		if selection := e.info.Selections[x]; selection != nil {
			return e.field(e.place(x.X), selection.Index())
		}
		return e.place(x.Sel)
	case *ast.StarExpr:
		return e.follow(e.place(x.X))
	case *ast.IndexExpr:
		items := e.sequence(e.place(x.X))
		return e.element(items.first, items.bound(), items.element, e.eval(x.Index))
	}
	return e.newVariable(e.info.TypeOf(x), e.eval(x))
}

// follow returns what p points at, or p if it is no pointer.
func (e *evaluator) follow(p place) place {
	if pointer, ok := p.typ.Underlying().(*types.Pointer); ok {
		return place{as[cell](e, e.load(p)), pointer.Elem()}
	}
	return p
}

// field follows a path of fields, which is longer than one through embedded structs.
func (e *evaluator) field(p place, path []int) place {
	for _, i := range path {
		p = e.follow(p)
		fields := p.typ.Underlying().(*types.Struct)
		p = place{p.plus(offsetOf(fields, i)), fields.Field(i).Type()}
	}
	return p
}

// method returns the function that x names, with its receiver if it has one.
func (e *evaluator) method(declared *types.Func, x *ast.SelectorExpr) *function {
	f, selection := e.declared(declared), e.info.Selections[x]
	if selection == nil {
		return f
	}
	path, receiver := selection.Index(), f.signature.Recv().Type()
	if selection.Kind() == types.MethodExpr {
		if !types.Identical(selection.Recv(), receiver) {
			e.fail("name this method by its own receiver, %s", receiver)
		}
		return f
	}
	p := e.follow(e.field(e.place(x.X), path[:len(path)-1]))
	if _, byPointer := receiver.(*types.Pointer); byPointer {
		f.receiver = value{p.cell}
	} else {
		f.receiver = e.load(p)
	}
	return f
}

// sequence is the elements of an array or a slice.
type sequence struct {
	slice
	element types.Type
}

// bound is the greatest length that the sequence may have.
func (s sequence) bound() int64 {
	switch length := s.length.(type) {
	case integer:
		return int64(length)
	case uniform:
		return length.high
	}
	return math.MaxInt64
}

func (e *evaluator) sequence(p place) sequence {
	switch p = e.follow(p); t := p.typ.Underlying().(type) {
	case *types.Array:
		return sequence{slice{p.cell, integer(t.Len())}, t.Elem()}
	case *types.Slice:
		return sequence{as[slice](e, e.load(p)), t.Elem()}
	}
	e.fail("a kernel cannot index a %s", p.typ)
	return sequence{}
}

func (e *evaluator) slice(x *ast.SliceExpr) slice {
	items := e.sequence(e.place(x.X))
	if x.High != nil {
		items.length = e.builtin("min", value{e.eval(x.High)[0], integer(items.bound())})
	}
	if x.Low != nil {
		low := as[integer](e, e.eval(x.Low))
		if items.length == nil {
			e.fail("a kernel cannot cut the front off a shared slice")
		}
		items.slice = slice{items.first.plus(int64(low) * sizes.Sizeof(items.element)), as[integer](e, value{items.length}) - low}
	}
	return items.slice
}

func (e *evaluator) composite(x *ast.CompositeLit) value {
	p := e.newVariable(e.info.TypeOf(x), nil)
	fields, isStruct := p.typ.Underlying().(*types.Struct)
	array, isArray := p.typ.Underlying().(*types.Array)
	if !isStruct && !isArray {
		e.fail("a kernel cannot make a %s", p.typ)
	}
	i := 0
	for _, item := range x.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			if item = pair.Value; isArray {
				i = int(as[integer](e, e.eval(pair.Key)))
			} else {
				for i = 0; fields.Field(i).Name() != pair.Key.(*ast.Ident).Name; i++ {
				}
			}
		}
		if isArray {
			e.store(e.element(p.cell, array.Len(), array.Elem(), value{integer(i)}), e.eval(item))
		} else {
			e.store(e.field(p, []int{i}), e.eval(item))
		}
		i++
	}
	return e.load(p)
}
