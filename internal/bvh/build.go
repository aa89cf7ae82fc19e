package bvh

import (
	"slices"
	"sync"

	"github.com/terrane/terrane/geom"
)

// Build returns a tree whose leaf i has box i, or nil if there are none.
//
// A landblock's tree is built at each load and kept for as long as it is resident, so this is quick and wastes few lanes.
// It only cuts the boxes at multiples of eight, which fills every node of leaves but one.
func Build(boxes []geom.Box) []Node { return BuildIn(Enclose(boxes), boxes) }

// BuildIn is [Build] for a caller that has the box around them all.
func BuildIn(all geom.Box, boxes []geom.Box) []Node {
	if len(boxes) == 0 {
		return nil
	}
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.snap(all, boxes)
	p.tree = append(p.tree[:0], Node{})
	p.node(run{to: len(boxes)}, 0)
	g, _ := open(p.tree)
	*g = p.grid
	return slices.Clone(p.tree)
}

// Enclose returns the box around some boxes. Few of them widen it, so branches cost less here than min and max do.
func Enclose(boxes []geom.Box) geom.Box {
	all := geom.EmptyBox()
	low, high := all.Min, all.Max
	for i := range boxes {
		if b := &boxes[i]; b.Min.X < low.X || b.Min.Y < low.Y || b.Min.Z < low.Z {
			low = low.Min(b.Min)
		}
		if b := &boxes[i]; b.Max.X > high.X || b.Max.Y > high.Y || b.Max.Z > high.Z {
			high = high.Max(b.Max)
		}
	}
	return geom.Box{Min: low, Max: high}
}

// gridBox is a box whose planes are lines of a grid.
type gridBox struct{ lo, hi [3]uint16 }

func (b *gridBox) add(c *gridBox) {
	b.lo[0], b.lo[1], b.lo[2] = min(b.lo[0], c.lo[0]), min(b.lo[1], c.lo[1]), min(b.lo[2], c.lo[2])
	b.hi[0], b.hi[1], b.hi[2] = max(b.hi[0], c.hi[0]), max(b.hi[1], c.hi[1]), max(b.hi[2], c.hi[2])
}

// area is half the surface of a box, in square metres.
func (g *grid) area(b *gridBox) float32 {
	x, y, z := float32(float32(b.hi[0]-b.lo[0])*g.step[0]), float32(float32(b.hi[1]-b.lo[1])*g.step[1]), float32(float32(b.hi[2]-b.lo[2])*g.step[2])
	return float32(x*y) + float32(y*z) + float32(z*x)
}

// entry is a leaf that is waiting for its place. The kernels know its layout.
type entry struct {
	gridBox
	leaf int32
}

// centre is doubled.
func (e *entry) centre(axis int) uint32 { return uint32(e.lo[axis]) + uint32(e.hi[axis]) }

// run is some entries in a row, and their box.
type run struct {
	gridBox
	from, to int
}

func (r *run) count() int { return r.to - r.from }

// eights is the number of nodes that the run's leaves fill.
func (r *run) eights() int { return (r.count() + Width - 1) / Width }

type packer struct {
	grid    grid
	entries []entry
	tree    []Node
	// These are scratch, for sorting a run and for weighing its cuts.
	unsorted      []entry
	buckets       []uint8
	eights, after []gridBox
}

var packers = sync.Pool{New: func() any { return new(packer) }}

// snap lays the grid over the boxes, and makes an entry of each.
func (p *packer) snap(all geom.Box, boxes []geom.Box) {
	p.grid.span(0, all.Min.X, all.Max.X)
	p.grid.span(1, all.Min.Y, all.Max.Y)
	p.grid.span(2, all.Min.Z, all.Max.Z)
	p.entries = slices.Grow(p.entries[:0], len(boxes))[:len(boxes)]
	for i := range boxes {
		b, e := &boxes[i], &p.entries[i]
		e.lo[0], e.hi[0] = p.grid.around(0, b.Min.X, b.Max.X)
		e.lo[1], e.hi[1] = p.grid.around(1, b.Min.Y, b.Max.Y)
		e.lo[2], e.hi[2] = p.grid.around(2, b.Min.Z, b.Max.Z)
		e.leaf = int32(i)
	}
}

// filling is a node whose lanes are being given out.
type filling struct {
	index, depth int
	// lane is the next to be used, and spare is how many no run has a claim to.
	lane  uint
	spare int
}

// node builds the subtree over a run, and returns the index of its root.
func (p *packer) node(all run, depth int) int32 {
	f := filling{index: len(p.tree), depth: depth}
	p.tree = append(p.tree, Node{})
	var storage [Width]run
	runs := p.divide(append(storage[:0], all), mustHalve(all.count(), depth))
	f.spare = Width - len(runs)
	for _, r := range runs {
		p.place(&f, r)
	}
	return int32(f.index - 1)
}

// divide splits the largest run until there are Width of them, or each would fit in two levels of nodes.
func (p *packer) divide(runs []run, halve bool) []run {
	for len(runs) < Width {
		largest, most := -1, float32(-1)
		for i := range runs {
			size := p.grid.area(&runs[i].gridBox)
			if halve {
				size = float32(runs[i].count())
			}
			if runs[i].eights() > Width && !(size <= most) {
				largest, most = i, size
			}
		}
		if largest < 0 {
			break
		}
		left, right := p.split(runs[largest], halve)
		runs[largest], runs = left, append(runs, right)
	}
	return runs
}

// place gives a run one lane, for a node of its own. If there are enough to spare, it saves that node by taking a lane
// for each of its children.
func (p *packer) place(f *filling, r run) {
	switch {
	case r.count() <= 1+f.spare:
		f.spare -= r.count() - 1
		for i := r.from; i < r.to; i++ {
			p.tree[f.index].set(f.lane, ^p.entries[i].leaf, &p.entries[i].gridBox)
			f.lane++
		}
	case r.count() > Width && r.eights() <= 1+f.spare:
		f.spare--
		left, right := p.split(r, false)
		p.place(f, left)
		p.place(f, right)
	default:
		child := p.node(r, f.depth+1)
		p.tree[f.index].set(f.lane, child, &r.gridBox)
		f.lane++
	}
}

// split sorts a run of over Width entries, and cuts it where the surface area heuristic says, or else in half.
func (p *packer) split(r run, halve bool) (left, right run) {
	entries, n := p.entries[r.from:r.to], r.eights()
	p.sort(entries)
	p.eights, p.after = slices.Grow(p.eights[:0], n)[:n], slices.Grow(p.after[:0], n)[:n]
	for i := n - 1; i >= 0; i-- {
		p.eights[i].enclose(entries[i*Width : min(len(entries), (i+1)*Width)])
		if p.after[i] = p.eights[i]; i > 0 && i+1 < n {
			p.after[i].add(&p.after[i+1])
		}
	}
	before, best, least := p.eights[0], 0, float32(0)
	for cut := 1; cut < n; cut++ {
		cost := float32(p.grid.area(&before)*float32(cut)) + float32(p.grid.area(&p.after[cut])*float32(n-cut))
		// Of cuts that cost the same, as they do among equal boxes, the middle one is best.
		if cut == 1 || cut <= n/2 && (halve || cost <= least) || !halve && cost < least {
			best, least, left.gridBox = cut, cost, before
		}
		before.add(&p.eights[cut])
	}
	left.from, left.to = r.from, r.from+best*Width
	return left, run{p.after[best], left.to, r.to}
}

const mostBuckets = 256

// sort puts entries roughly in order along the axis on which their centres are most spread. It counts them into
// buckets, which takes no branch.
func (p *packer) sort(entries []entry) {
	axis, low, width := p.widest(entries)
	buckets := min(mostBuckets, 2*len(entries))
	per := uint32(buckets) << 16 / (width + 1)
	p.unsorted, p.buckets = append(p.unsorted[:0], entries...), slices.Grow(p.buckets[:0], len(entries))
	unsorted, bucketOf := p.unsorted[:len(entries)], p.buckets[:len(entries)]

	var next [mostBuckets]int32
	for i := range entries {
		bucket := uint8((entries[i].centre(axis) - low) * per >> 16)
		bucketOf[i] = bucket
		next[bucket]++
	}
	sum := int32(0)
	for i, count := range next[:buckets] {
		next[i], sum = sum, sum+count
	}
	for i, bucket := range bucketOf {
		entries[next[bucket]] = unsorted[i]
		next[bucket]++
	}
}
