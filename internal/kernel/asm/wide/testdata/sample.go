// Package wide is a bundle with every kind of memory. The tests add kernels to it.
package wide

import (
	"math"
	"math/rand/v2"
)

type Body struct{ F [12]float32 }

// Record is no whole number of quads, and holds more than float32s.
type Record struct {
	Name int32
	F    [11]float32
	Last float32
}

type Settings struct{ F [3]float32 }

type Step struct {
	Bodies   []Body
	Movable  int32
	Settings *Settings
	On       bool
	Scale    float64
}

type Bundle struct {
	records [8]*Record
	a, b    [8]int32
	lanes   int32
	count   int
	kind    int8
	flags   uint32
	rows    [8]struct{ f [12]float32 }
}

// Written has the source of each flat kernel.
var Written = map[string]func(*Bundle, *Step, int32){"Language": (*Bundle).language}

// AsWritten runs one of those on every lane.
func AsWritten(name string) func(*Bundle, *Step) {
	return func(b *Bundle, s *Step) {
		for l := range b.lanes {
			Written[name](b, s, l)
		}
	}
}

// number returns a random one. For half of the seeds some are zeros, denormals, infinities or NaNs.
func number(r *rand.Rand, seed uint64) float64 {
	edges := []float64{0, 0, 1e-42, 1e-310, math.Inf(1), math.NaN()}
	if seed%2 == 0 && r.IntN(2+int(seed%20)) == 0 {
		return math.Copysign(edges[r.IntN(1+int(seed/2)%len(edges))], r.NormFloat64())
	}
	return r.NormFloat64()
}

// bitsOf gives all NaNs the same bits, since their sign and payload differ by CPU and by the order of operands.
func bitsOf(x float64) uint64 {
	if x != x {
		return 1
	}
	return math.Float64bits(x)
}

// Run calls a kernel twice on random numbers, copies out the rows, and returns all that can have changed.
func Run(seed uint64, kernel func(*Bundle, *Step)) (bits []uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	s := &Step{Bodies: make([]Body, 17), Movable: 16, Settings: &Settings{}, On: r.IntN(2) == 0}
	b := &Bundle{lanes: 1 + r.Int32N(8), count: r.IntN(5), kind: int8(r.IntN(5) - 1), flags: r.Uint32()}
	numbers := [][]float32{s.Settings.F[:]}
	for i := range s.Bodies {
		numbers = append(numbers, s.Bodies[i].F[:])
	}
	records := make([]Record, b.lanes)
	for l := range int32(8) {
		b.records[l], b.a[l], b.b[l] = &records[0], s.Movable, s.Movable
		if l < b.lanes {
			b.records[l], b.a[l], b.b[l] = &records[l], min(l+8+8*r.Int32N(2), s.Movable), l
			numbers = append(numbers, records[l].F[:])
		}
	}
	for _, list := range numbers {
		for i := range list {
			list[i] = float32(number(r, seed))
		}
	}
	for _, pass := range []func(*Bundle, *Step){kernel, kernel, func(b *Bundle, _ *Step) { b.CopyRows() }} {
		pass(b, s)
		for _, list := range numbers {
			for _, x := range list {
				bits = append(bits, bitsOf(float64(x)))
			}
		}
		for _, record := range records {
			bits = append(bits, bitsOf(float64(record.Last)), uint64(record.Name))
		}
	}
	return bits
}

//wide:kernel CopyRows
func (b *Bundle) copyRows(l int32) {
	for i := range b.records[l].F {
		b.records[l].F[i] = b.rows[l].f[i]
	}
}

type pair struct{ x, y float32 }

func (p pair) sum() float32     { return p.x + p.y }
func (p *pair) scale(k float32) { p.x, p.y = float32(p.x*k), float32(p.y*k) }

type wrapper struct {
	n int
	*pair
}

func (b *Bundle) byKind(x, y float32) (first, second float32) {
	switch b.kind {
	case -1:
		return y, x
	default:
		first = 7
	case 0, 2:
		if b.flags&(1<<31) != 0 {
			return
		}
		second = -y
	}
	return first + x, second
}

func twice(f func(float32)) {
	f(2)
	f(3)
}

//wide:kernel Language flat
func (b *Bundle) language(s *Step, l int32) {
	r := b.records[l]
	w := wrapper{pair: &pair{y: r.F[0], x: s.Settings.F[2]}}
	twice(w.scale)
	total := pair.sum(*w.pair)
	twice(func(k float32) { total += k })
	items := [4]float32{1: r.F[1], r.F[2]}
	for i, x := range items {
		items[(i+1)%4] = x + total
	}
	var last *float32
	for i := 0; i < min(b.count, 4); i++ {
		if i == 1 && !s.On {
			continue
		}
		items[i]++
		w.x -= items[3-i]
	}
	if s.On {
		last = &r.Last
	}
	for i, x := range items[1:] {
		r.F[i+4] = x / 3
	}
	for _, x := range items[:b.count] {
		total += abs(x)
	}
	r.F[0], r.F[1] = b.byKind(total, w.sum())
	if s.On && b.count != 2 {
		*last = ifAboveElse(total, 3, r.F[0], r.F[9]) + r.Last
	}
}

// Mixed is a record of a kernel with four lanes.
type Mixed struct {
	F     [5]float64
	Small float32
	Count int32
	Kind  uint8
	On    bool
	Last  float64
}

type Doubles struct {
	first, second [4]*Mixed
	lanes         int32
}

// RunDoubles is Run for those.
func RunDoubles(seed uint64, kernel func(*Doubles, *Step)) (bits []uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	b, s := &Doubles{lanes: 1 + r.Int32N(4)}, &Step{Scale: r.NormFloat64()}
	records := make([]Mixed, 8)
	for i := range records {
		records[i] = Mixed{Small: float32(number(r, seed)), Count: r.Int32N(5) - 2, Kind: uint8(r.IntN(3) * r.IntN(100)), On: r.IntN(2) == 0}
		for k := range records[i].F {
			records[i].F[k] = number(r, seed)
		}
	}
	for l := range b.lanes {
		b.first[l], b.second[l] = &records[l], &records[4+l]
	}
	kernel(b, s)
	for _, m := range records {
		for _, x := range append(m.F[:], m.Last, float64(m.Small), float64(m.Count), float64(m.Kind), map[bool]float64{true: 1}[m.On]) {
			bits = append(bits, bitsOf(x))
		}
	}
	return bits
}
