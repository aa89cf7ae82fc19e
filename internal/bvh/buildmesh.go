package bvh

import (
	"cmp"
	"math"
	mathbits "math/bits"
	"slices"
	"sync"

	"github.com/terrane/terrane/geom"
)

// BuildMesh returns a tree whose leaves are packets of the triangles. Triangles with no area are left out, and
// with none left the tree is nil.
func BuildMesh(vertices []geom.Vec3f, triangles [][3]uint32) ([]FloatNode, []Packet) {
	b := newBuilder()
	defer builders.Put(b)
	for i, t := range triangles {
		p, q, r := vertices[t[0]].Wide(), vertices[t[1]].Wide(), vertices[t[2]].Wide()
		if q.Sub(p).Cross(r.Sub(p)).LenSq() > 0 {
			b.addItem(i, p.Min(q).Min(r), p.Max(q).Max(r))
		}
	}
	if len(b.items) == 0 {
		return nil, nil
	}
	b.node(b.span(0, len(b.items)), 0)
	packets := make([]Packet, len(b.leaves))
	for i, leaf := range b.leaves {
		packets[i].fill(b.items[leaf.from:leaf.to], vertices, triangles)
		x, y, z := leaf.size()
		packets[i].Span = x + y + z
	}
	return slices.Clone(b.nodes), packets
}

func (p *Packet) fill(items []item, vertices []geom.Vec3f, triangles [][3]uint32) {
	p.Used = 1<<len(items) - 1
	for lane := range Width {
		index := items[0].index
		if lane < len(items) {
			index = items[lane].index
		}
		p.Triangle[lane] = uint32(index)
		for c, v := range triangles[index] {
			p.Corners[0][c][lane], p.Corners[1][c][lane], p.Corners[2][c][lane] = vertices[v].X, vertices[v].Y, vertices[v].Z
		}
	}
}

type item struct {
	bounds
	centre [3]float32 // doubled
	index  int32
}

// span is a run of items and their box.
type span struct {
	bounds
	from, to int
}

func (s *span) count() int { return s.to - s.from }

type builder struct {
	items  []item
	nodes  []FloatNode
	leaves []span
}

var builders = sync.Pool{New: func() any { return new(builder) }}

func newBuilder() *builder {
	b := builders.Get().(*builder)
	*b = builder{items: b.items[:0], nodes: b.nodes[:0], leaves: b.leaves[:0]}
	return b
}

func (b *builder) addItem(index int, low, high geom.Vec3) {
	b.items = append(b.items, item{})
	it, c := &b.items[len(b.items)-1], low.Add(high).Narrow()
	it.lo, it.hi = outwardCorners(low, high)
	it.centre[0], it.centre[1], it.centre[2], it.index = c.X, c.Y, c.Z, int32(index)
}

func (b *builder) span(from, to int) span {
	s := span{nothing, from, to}
	for i := from; i < to; i++ {
		s.add(&b.items[i].bounds)
	}
	return s
}

// node builds the subtree over all, and returns its index.
func (b *builder) node(all span, depth int) int32 {
	index := int32(len(b.nodes))
	b.nodes = append(b.nodes, emptyNode())
	var storage [Width]span
	parts := b.divide(append(storage[:0], all), depth)

	for lane, part := range parts {
		child := ^int32(len(b.leaves))
		if part.count() <= Width {
			b.leaves = append(b.leaves, part)
		} else {
			child = b.node(part, depth+1)
		}
		b.nodes[index].set(lane, child, part.bounds)
	}
	return index
}

// divide splits the one span in parts until there are Width of them, or none is larger than Width.
func (b *builder) divide(parts []span, depth int) []span {
	halve := mustHalve(parts[0].count(), depth)
	// A part's weight is its claim to be split next, or -1 if it needs no split.
	var weights [Width]float32
	weigh := func(i int) {
		switch n := parts[i].count(); {
		case n <= Width:
			weights[i] = -1
		case halve:
			weights[i] = float32(n)
		default:
			weights[i] = parts[i].area()
		}
	}
	for weigh(0); len(parts) < Width; {
		widest, most := -1, float32(-1)
		for i, weight := range weights[:len(parts)] {
			if weight > most {
				widest, most = i, weight
			}
		}
		if widest < 0 {
			break
		}
		left, right, ok := span{}, span{}, false
		if !halve {
			left, right, ok = b.splitByArea(&parts[widest])
		}
		if !ok {
			left, right = b.splitInHalf(&parts[widest])
		}
		parts[widest] = left
		parts = append(parts, right)
		weigh(widest)
		weigh(len(parts) - 1)
	}
	return parts
}

// mustHalve reports whether a lopsided split of some items might leave a child with more than fit in the levels below
// it. With k levels left a subtree can hold 8ᵏ.
func mustHalve(items, depth int) bool { return int64(items) > 1<<(3*(maxDepth-depth-1)) }

func (s *span) longestAxis() int {
	switch x, y, z := s.size(); {
	case x >= y && x >= z:
		return 0
	case z >= y:
		return 2
	}
	return 1
}

func (b *builder) splitInHalf(s *span) (left, right span) {
	axis := s.longestAxis()
	if items := b.items[s.from:s.to]; len(items) <= 2*Width {
		sortFew(items, axis)
	} else {
		slices.SortFunc(items, func(p, q item) int { return cmp.Compare(p.rank(axis), q.rank(axis)) })
	}
	middle := s.from + s.count()/2
	return b.span(s.from, middle), b.span(middle, s.to)
}

// rank orders items along an axis, with no ties.
func (it *item) rank(axis int) int64 {
	return int64(order(it.centre[axis]))<<31 | int64(it.index&math.MaxInt32)
}

// sortFew puts each item in its place by counting those before it, which takes no branch.
func sortFew(items []item, axis int) {
	var were [2 * Width]item
	var storage [2 * Width]int64
	ranks := storage[:copy(were[:], items)]
	for i := range ranks {
		ranks[i] = were[i].rank(axis)
	}
	for i, rank := range ranks {
		place := int64(0)
		for _, other := range ranks {
			place -= (other - rank) >> 63
		}
		items[place] = were[i]
	}
}

const maxBins = 16

// cut is a plane between two bins of one axis.
type cut struct {
	axis, bin   int
	start, per  float32
	cost        float32
	left, right bounds
}

func (c *cut) binOf(it *item) int { return int((it.centre[c.axis]-c.start)*c.per) & (maxBins - 1) }

// splitByArea applies the binned surface area heuristic. Meshes are built once and shared, so it tries every axis.
func (b *builder) splitByArea(s *span) (left, right span, ok bool) {
	items := b.items[s.from:s.to]
	best := cut{cost: math.MaxFloat32}
	for k, first := 0, s.longestAxis(); k < 3; k++ {
		tryAxis(items, (first+k)%3, &best)
	}
	if best.bin == 0 {
		return left, right, false
	}
	middle := 0
	for i := range items {
		// Swapping an item that goes right does no harm, and costs less than a branch that cannot be predicted.
		left := uint(best.binOf(&items[i])-best.bin) >> (mathbits.UintSize - 1)
		items[i], items[middle] = items[middle], items[i]
		middle += int(left)
	}
	return span{best.left, s.from, s.from + middle}, span{best.right, s.from + middle, s.to}, true
}

func tryAxis(items []item, axis int, best *cut) {
	low, high := greatest, ^greatest
	for i := range items {
		c := order(items[i].centre[axis])
		low, high = min(low, c), max(high, c)
	}
	width := high.float() - low.float()
	if width < 1e-20 {
		return
	}
	bins := min(maxBins, 4+len(items)/8)
	c := cut{axis: axis, start: low.float(), per: (float32(bins) - 0.01) / width}

	var boxes, after [maxBins]bounds
	var counts [maxBins]int
	for i := range bins {
		boxes[i] = nothing
	}
	for i := range items {
		bin := c.binOf(&items[i])
		boxes[bin].add(&items[i].bounds)
		counts[bin]++
	}
	c.left, c.right = nothing, nothing
	for i := bins - 1; i > 0; i-- {
		c.right.add(&boxes[i])
		after[i] = c.right
	}
	// Work comes in eights, so a side costs its area times its packets.
	eights := func(n int) float32 { return float32((n + Width - 1) / Width) }
	before := 0
	for c.bin = 1; c.bin < bins; c.bin++ {
		c.left.add(&boxes[c.bin-1])
		before += counts[c.bin-1]
		c.right = after[c.bin]
		if c.cost = float32(c.left.area()*eights(before)) + float32(c.right.area()*eights(len(items)-before)); c.cost < best.cost {
			*best = c
		}
	}
}
