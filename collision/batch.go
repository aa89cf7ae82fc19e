package collision

import (
	"fmt"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/landblock"
)

// Ray is one of a batch of rays. Its fields are the arguments of [Querier.Raycast].
type Ray struct {
	From, Dir geom.Vec3
	Distance  float64
	// Any asks for whichever hit is found first, as [Querier.RaycastAny] does.
	Any bool
}

// Sweep is one of a batch of sweeps. Its fields are the arguments of [Querier.Sweep].
type Sweep struct {
	Probe    Probe
	Dir      geom.Vec3
	Distance float64
	// Any asks for whichever hit is found first, as [Querier.SweepAny] does.
	Any bool
}

// RaycastBatch sets answers[i] to exactly what a single call would give for rays[i]. It casts a batch of 2,048 or more in
// an order that saves trips to memory. A bad ray is Refused in its own answer, and the others are cast. If there are fewer
// answers than rays, none is cast, and the error is an [ErrArgument].
func (w *Querier) RaycastBatch(rays []Ray, filter Filter, answers []Answer) error {
	return runBatch(w, rays, answers, func(i int) geom.Vec3 { return rays[i].From }, func(i int) {
		r, a := &rays[i], &answers[i]
		q := Search{Any: r.Any}
		*a = Answer{}
		a.Err = w.ray(&q, r.From, r.Dir, r.Distance, &filter)
		a.conclude(w.Searcher(), &q, r.Distance)
	})
}

// SweepBatch is [Querier.RaycastBatch] for sweeps.
func (w *Querier) SweepBatch(sweeps []Sweep, filter Filter, answers []Answer) error {
	return runBatch(w, sweeps, answers, func(i int) geom.Vec3 { return sweeps[i].Probe.Position }, func(i int) {
		s, a := &sweeps[i], &answers[i]
		q := Search{Any: s.Any}
		*a = Answer{}
		a.Err = w.sweep(&q, &s.Probe, s.Dir, s.Distance, &filter)
		a.conclude(w.Searcher(), &q, s.Distance)
	})
}

// What fewer queries than leastOrdered read stays in the cache in any order. The room to order mostOrdered is on the stack.
const leastOrdered, mostOrdered = 1 << 11, 1 << 15

// runBatch runs every query, given where each starts. The functions take an index, since a pointer would send the caller's slices
// to the heap.
func runBatch[Q any](w *Querier, queries []Q, answers []Answer, start func(int) geom.Vec3, run func(int)) error {
	n := len(queries)
	if len(answers) < n {
		return fmt.Errorf("%w: a batch of %d has room for only %d answers", ErrArgument, n, len(answers))
	}
	if n < leastOrdered {
		for i := range n {
			run(i)
		}
		return nil
	}
	// The order goes to and fro in the two slices.
	prefetch := func(i int) {
		q, a := bvh.Address(&queries[i]), bvh.Address(&answers[i])
		bvh.PrefetchLines(&[8]uintptr{q, q + 64, q + unsafe.Sizeof(queries[i]) - 1, a, a + 64, a + 128, a + unsafe.Sizeof(answers[i]) - 1, a})
	}
	for first, shares := 0, (n+mostOrdered-1)/mostOrdered; shares > 0; shares-- {
		count := (n - first) / shares
		runOrdered(w.search.space, first, count, start, prefetch, run)
		first += count
	}
	return nil
}

// runOrdered runs some of a batch. Queries that start near each other go one after another, so that each finds in the cache the
// nodes, parts and heights that the last ones read.
func runOrdered(space landblock.Space, first, count int, start func(int) geom.Vec3, prefetch, run func(int)) {
	const samples = 64
	bounds := geom.EmptyBox()
	for i := range samples {
		if p := space.In(start(first + i*count/samples)); space.Holds(p) {
			bounds = bounds.Include(p)
		}
	}
	var order zOrder
	order.cover(bounds)
	for i := range count {
		order.add(i, space.In(start(first+i)))
	}
	for i, next := order.take(), order.take(); i >= 0; i, next = next, order.take() {
		prefetch(first + max(0, next))
		run(first + i)
	}
}

// zOrderSide is how many squares a zOrder has along a side.
const zOrderSide = 64

// zOrder sorts numbered points by the square of a grid that each is in, seen from above. It takes the squares along a Z-order
// curve, which stays near where it has just been.
type zOrder struct {
	corner geom.Vec3
	per    float64 // squares in a metre
	// Each square has a list. A link is a point's number plus one, or 0 at the end.
	first  [zOrderSide * zOrderSide]uint16
	next   [mostOrdered]uint16
	square int
	link   uint16
}

// cover lays the grid over a box. It repeats beyond that, so every point is in some square.
func (z *zOrder) cover(box geom.Box) {
	z.corner, z.per = box.Min, zOrderSide/(max(box.Max.X-box.Min.X, box.Max.Z-box.Min.Z)+1)
}

func (z *zOrder) add(number int, p geom.Vec3) {
	// spread puts a zero after each bit of a column or a row.
	spread := func(metres float64) uint {
		v := uint(int(metres*z.per)) % zOrderSide
		v = (v | v<<4) & 0x0f0f
		v = (v | v<<2) & 0x3333
		return (v | v<<1) & 0x5555
	}
	first := &z.first[spread(p.X-z.corner.X)|spread(p.Z-z.corner.Z)<<1]
	z.next[number], *first = *first, uint16(number+1)
}

// take returns the number of the next point, or -1 after the last.
func (z *zOrder) take() int {
	for ; z.link == 0 && z.square < len(z.first); z.square++ {
		z.link = z.first[z.square]
	}
	number := int(z.link) - 1
	if number >= 0 {
		z.link = z.next[number]
	}
	return number
}
