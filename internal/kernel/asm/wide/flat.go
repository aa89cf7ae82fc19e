package main

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Go's compiler unrolls no loop and inlines only small functions, so a kernel as it is written spends most of its time on calls,
// copies and indexes. Flat code is the kernel's graph written back as Go, for one lane and one operation to a line. It goes through
// the allocator because Go never reloads a number from where it came: it would copy each to the stack first.

// flatRegisters is about how many Go has for numbers on amd64 and wasm.
const flatRegisters = 14

const flatLint = "//nolint:staticcheck,wastedassign // A number may be fetched and then not needed. Go drops those lines."

var flatForms = map[operation]string{
	opAdd: "%s + %s", opSubtract: "%s - %s", opMultiply: "float32(%s * %s)", opDivide: "float32(%s / %s)", opNegate: "-%s",
	opGreater: "greater(%s, %s)", opLesser: "lesser(%s, %s)", opAbs: "abs(%s)", opSelect: "ifAboveElse(%s, %s, %s, %s)",
	// Go orders instructions by their lines, so that of an inlined sqrt would come late and hold up all that needs it.
	opSqrt: "float32(math.Sqrt(float64(%s)))",
}

// writeFlat writes the flat code of a file's kernels, if any asks for it.
func (p *program) writeFlat(path string, file kernelFile) error {
	var functions string
	for _, k := range file.Kernels {
		if k.Flat == "" {
			continue
		}
		graph, err := p.evaluate(k, true)
		if err != nil {
			return err
		}
		functions += flatFunction(k, graph)
	}
	if functions == "" {
		return nil
	}
	if strings.Contains(functions, "math.") {
		functions = "\nimport \"math\"\n" + functions
	}
	return writeGo(path, fmt.Appendf(nil, "// %s\n\n%s\npackage %s\n%s", generatedBy, flatLint, file.Package, functions))
}

// flatWriter writes the body of one function.
type flatWriter struct {
	strings.Builder
	signature *types.Signature
	// variables are the numbers that the body uses, and records the objects that it has a pointer to.
	variables []string
	records   []*object
}

func flatFunction(k kernel, graph block) string {
	w := &flatWriter{signature: k.pkg.TypesInfo.Defs[k.Name].(*types.Func).Signature()}
	code, _ := allocate(graph, flatRegisters)
	w.block(code)
	var head, step string
	for i, o := range w.records {
		address, _ := w.record(o)
		head += fmt.Sprintf("r%d := %s\n", i, address)
	}
	if w.variables != nil {
		head += fmt.Sprintf("var %s float32\n", strings.Join(w.variables, ", "))
	}
	if k.Step != "" {
		step = "s *" + k.Step + ", "
	}
	return fmt.Sprintf("\nfunc (b *%s) %s(%sl int32) {\n%s%s}\n", k.Bundle, k.Flat, step, head, w)
}

func (w *flatWriter) block(code []instruction) {
	for _, in := range code {
		var args []any
		for _, arg := range in.args {
			args = append(args, w.operand(arg))
		}
		switch {
		case in.step == nil:
			fmt.Fprintf(w, "%s = %s\n", w.operand(in.out), args[0])
		case in.step.op == opBranch:
			w.branch(in)
		case in.step.op == opBroadcast:
			fmt.Fprintf(w, "%s = %s\n", w.operand(in.out), w.scalar(in.step.at))
		default:
			fmt.Fprintf(w, "%s = %s\n", w.operand(in.out), fmt.Sprintf(flatForms[in.step.op], args...))
		}
	}
}

func (w *flatWriter) branch(in instruction) {
	if n := in.step; n.condition != nil {
		fmt.Fprintf(w, "if %s {\n", w.condition(n.condition, true))
	} else {
		fmt.Fprintf(w, "if %s < %s {\n", w.ofLane(n.at), w.scalar(n.limit.at))
	}
	if w.block(in.arms[0]); len(in.arms[1]) > 0 {
		w.WriteString("} else {\n")
		w.block(in.arms[1])
	}
	w.WriteString("}\n")
}

// condition returns a test that holds if a condition has an outcome.
func (w *flatWriter) condition(c *condition, outcome bool) string {
	switch {
	case c.op == token.NOT:
		return w.condition(c.a, !outcome)
	case c.op == token.LAND && outcome:
		return w.condition(c.a, true) + " && " + w.condition(c.b, true)
	case c.op == token.LAND:
		return "(" + w.condition(c.a, false) + " || " + w.condition(c.b, false) + ")"
	}
	text, t := w.find(c.source.at, isScalar)
	if isBasic(t, types.IsBoolean) { // it is only ever compared with 0
		return map[bool]string{true: "!"}[outcome] + text
	}
	if text = "int64(" + text + ")"; c.source.mask != -1 {
		text += fmt.Sprint("&", c.source.mask)
	}
	op := c.op
	if !outcome {
		op = map[token.Token]token.Token{token.EQL: token.NEQ, token.GTR: token.LEQ}[op]
	}
	return fmt.Sprint(text, " ", op, " ", c.k)
}

func (w *flatWriter) operand(l location) string {
	name := fmt.Sprint("x", l.index)
	switch l.kind {
	case inRow:
		return w.scalar(l.row)
	case inConstant:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(l.index))), 'g', -1, 32)
	case inSlot:
		name = fmt.Sprint("t", l.index)
	case inRegister, unset:
	}
	if !slices.Contains(w.variables, name) {
		w.variables = append(w.variables, name)
	}
	return name
}

func isScalar(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return false
	}
	return true
}

func (w *flatWriter) scalar(c cell) string {
	text, _ := w.find(c, isScalar)
	return text
}

// ofLane returns the lane's element of the array at a cell.
func (w *flatWriter) ofLane(array cell) string {
	text, _ := w.find(array, isLaneArray)
	return text + "[l]"
}

func isLaneArray(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && array.Len() == int64(single)
}

// record returns the address and the type of what a lane has to itself.
func (w *flatWriter) record(o *object) (string, types.Type) {
	switch o.storage { //nolint:exhaustive // The others are not a lane's own.
	case pointed:
		return w.ofLane(o.from), o.record
	case indexed:
		array, _ := w.find(o.base, func(t types.Type) bool { return types.Identical(t, o.record) })
		return fmt.Sprintf("&%s[%s]", strings.TrimSuffix(array, "[0]"), w.ofLane(o.from)), o.record
	}
	_, array := w.find(o.from, isLaneArray)
	return "&" + w.ofLane(o.from), array.Underlying().(*types.Array).Elem()
}

// root returns an expression for an object, or for a pointer to it, and its type.
func (w *flatWriter) root(o *object) (string, types.Type) {
	switch {
	case o.storage == parameter && o.id == 0:
		return "b", pointee(w.signature.Recv().Type()).Type()
	case o.storage == parameter:
		return "s", pointee(w.signature.Params().At(0).Type()).Type()
	case o.storage == shared:
		text, t := w.find(o.from, isScalar)
		if items, ok := t.Underlying().(*types.Slice); ok {
			return text, types.NewArray(items.Elem(), math.MaxInt32)
		}
		return "(*" + text + ")", t.Underlying().(*types.Pointer).Elem()
	}
	if !slices.Contains(w.records, o) {
		w.records = append(w.records, o)
	}
	name := fmt.Sprint("r", slices.Index(w.records, o))
	_, t := w.record(o)
	if isScalar(t) {
		name = "*" + name
	}
	return name, t
}

// find returns the outermost field or element that begins at a cell and has a type that is wanted.
func (w *flatWriter) find(c cell, wanted func(types.Type) bool) (string, types.Type) {
	text, t := w.root(c.object)
	for offset := c.offset; offset > 0 || !wanted(t); {
		if array, ok := t.Underlying().(*types.Array); ok {
			size := sizes.Sizeof(array.Elem())
			text, t, offset = fmt.Sprintf("%s[%d]", text, offset/size), array.Elem(), offset%size
			continue
		}
		fields := t.Underlying().(*types.Struct)
		i := fields.NumFields() - 1
		for offsetOf(fields, i) > offset {
			i--
		}
		text, t, offset = text+"."+fields.Field(i).Name(), fields.Field(i).Type(), offset-offsetOf(fields, i)
	}
	return text, t
}
