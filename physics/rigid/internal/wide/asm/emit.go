package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const rowBytes = 32

// kernel writes one function.
type kernel struct {
	bundle, step Register
	names        int
}

func generate(name string, body func(*kernel)) {
	TEXT(name+"AVX2", 0, "func(b, s *byte)")
	k := &kernel{bundle: Load(Param("b"), GP64()), step: Load(Param("s"), GP64())}
	body(k)
	VZEROUPPER()
	RET()
}

func (k *kernel) name(prefix string) string {
	k.names++
	return fmt.Sprint(prefix, k.names)
}

var constants = map[float32]Mem{}

// constant returns a number from a table that holds it eight times.
func constant(x float32) num {
	if _, ok := constants[x]; !ok {
		constants[x] = GLOBL(fmt.Sprintf("k%08x", math.Float32bits(x)), RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(uint64(math.Float32bits(x))*(1<<32+1)))
		}
	}
	return &node{at: constants[x]}
}

// path names a field of the constraints, by the offsets in go_asm.h. Each counts eight times, once for each lane.
type path struct {
	k            *kernel
	offset, kind string
}

func (k *kernel) rows() path { return path{k, "Bundle_constraints", "constraint"} }

func (p path) field(name, kind string) path {
	return path{p.k, p.offset + "+8*" + p.kind + "_" + name, kind}
}

func (p path) index(i int) path {
	return path{p.k, fmt.Sprintf("%s+%d*%s__size", p.offset, 8*i, p.kind), p.kind}
}

func (p path) num(name string) num { return p.element(name, 0) }

func (p path) element(name string, i int) num {
	return &node{at: Mem{Symbol: Symbol{Name: p.field(name, "").offset}, Disp: i * rowBytes, Base: p.k.bundle}}
}

func (p path) vec(name string) vec { return each(func(i int) num { return p.element(name, i) }) }

func (k *kernel) bundleField(name string, offset int) Mem {
	return Mem{Symbol: Symbol{Name: "Bundle_" + name}, Disp: offset, Base: k.bundle}
}

func (k *kernel) stepField(offset string) Mem {
	return Mem{Symbol: Symbol{Name: "Step_" + offset}, Base: k.step}
}

// setting returns a field of the step.
func (k *kernel) setting(name string) num {
	return &node{at: k.stepField(name), shared: true}
}

func (k *kernel) softness(which, name string) num {
	return &node{at: k.stepField(which + "+Softness_" + name), shared: true}
}

// operand computes a, unless it is already a place that an instruction can read.
func (k *kernel) operand(a num) Op {
	if a.op == "" && !a.shared {
		return a.at
	}
	out := YMM()
	k.compute(a, out)
	return out
}

func (k *kernel) register(a num) Op {
	op := k.operand(a)
	if IsMem(op) {
		out := YMM()
		VMOVUPS(op, out)
		return out
	}
	return op
}

var binary = map[string]func(...Op){"+": VADDPS, "-": VSUBPS, "*": VMULPS, "/": VDIVPS, "greater": VMAXPS, "lesser": VMINPS}

func (k *kernel) compute(a num, out Op) {
	switch a.op {
	case "":
		if a.shared {
			VBROADCASTSS(a.at, out)
		} else {
			VMOVUPS(a.at, out)
		}
	case "sqrt":
		VSQRTPS(k.operand(a.args[0]), out)
	case "ifAbove":
		const above = 0x1e
		mask, left := YMM(), k.register(a.args[0])
		VCMPPS(U8(above), k.operand(a.args[1]), left, mask)
		VANDPS(k.operand(a.args[2]), mask, out)
	default:
		// Working out the right side first, when the left is a mere place, holds one register less.
		if a.args[0].op == "" {
			right := k.operand(a.args[1])
			binary[a.op](right, k.register(a.args[0]), out)
		} else {
			left := k.register(a.args[0])
			binary[a.op](k.operand(a.args[1]), left, out)
		}
	}
}

func (k *kernel) set(place, value num) {
	if IsMem(place.at) {
		VMOVUPS(k.register(value), place.at)
	} else {
		k.compute(value, place.at)
	}
}

func (k *kernel) setVec(place, value vec) {
	for i := range place {
		k.set(place[i], value[i])
	}
}

func (k *kernel) declare(at Op, value num) num {
	v := &node{at: at}
	k.set(v, value)
	return v
}

// hold names a value and keeps it in a register; keep puts it on the stack.
func (k *kernel) hold(value num) num { return k.declare(YMM(), value) }
func (k *kernel) keep(value num) num { return k.declare(AllocLocal(rowBytes), value) }

func (k *kernel) keepVec(value vec) vec { return each(func(i int) num { return k.keep(value[i]) }) }

func (k *kernel) holdVec(value vec) vec { return each(func(i int) num { return k.hold(value[i]) }) }

func (k *kernel) point(i int) path { return k.rows().field("point", "pointConstraint").index(i) }

// ifPoints runs body if the fullest contact of the bundle has more than n points.
func (k *kernel) ifPoints(n int, body func()) {
	skip := k.name("skip")
	CMPL(k.bundleField("points", 0), U32(n))
	JLE(LabelRef(skip))
	body()
	Label(skip)
	NOP() // two labels may not meet
}

// eachPoint repeats body for as many points as the fullest contact of the bundle has.
func (k *kernel) eachPoint(body func(i int, p path)) {
	body(0, k.point(0))
	for i := 1; i < maxPoints; i++ {
		k.ifPoints(i, func() { body(i, k.point(i)) })
	}
}

func (k *kernel) repeat(times int, body func()) {
	again, left := k.name("again"), GP64()
	MOVQ(U32(times), left)
	Label(again)
	body()
	DECQ(left)
	JNZ(LabelRef(again))
}
