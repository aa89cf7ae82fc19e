package destruction

import (
	"slices"

	"github.com/terrane/terrane/destruction/internal/support"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

// group is objects that touch each other when they are whole, and the pairs of their chunks that do.
type group struct {
	targets []*target
	chunks  int32
	links   [][2]int32
	// fine has the chunks that the solver should not coarsen, and is nil unless it must coarsen some.
	fine []bool
}

// fragment is voxels of one chunk that are joined.
type fragment struct {
	of    *target
	chunk int32
	bits  voxel.Bits
}

func (g *group) add(t *target) {
	t.first, t.grouped = g.chunks, true
	g.targets, g.chunks = append(g.targets, t), g.chunks+int32(len(t.left))
	for _, link := range t.Model.links() {
		g.links = append(g.links, [2]int32{t.first + link[0], t.first + link[1]})
	}
}

func (g *group) bounds() geom.Box {
	all := geom.EmptyBox()
	for _, t := range g.targets {
		all = all.Union(t.bounds)
	}
	return all
}

func (j *job) group(seed *target) *group {
	g := new(group)
	g.add(seed)
	for i := 0; i < len(g.targets); i++ {
		a := g.targets[i]
		for _, b := range j.within(a.bounds.Grow(voxel.Gap)) {
			if b.grouped && (b.first <= a.first || !slices.Contains(g.targets[i:], b)) {
				continue
			}
			for _, link := range linksBetween(a.object, b.object) {
				if !b.grouped {
					g.add(b)
				}
				g.links = append(g.links, [2]int32{a.first + link[0], b.first + link[1]})
			}
		}
	}
	return g
}

// linksBetween returns the pairs of a chunk of a and one of b that touch when they are whole.
func linksBetween(a, b *object) (links [][2]int32) {
	aInB, bInA := a.frame.Within(&b.frame), b.frame.Within(&a.frame)
	var boxes []geom.Box // in a's axes
	var chunks []int32
	gather := func(m *Model, other geom.Box, into *voxel.Frame) {
		for i := range m.chunks {
			if m.chunks[i].bounds.Overlaps(other) {
				boxes, chunks = append(boxes, into.Box(m.chunks[i].bounds)), append(chunks, int32(i))
			}
		}
	}
	gather(a.Model, bInA.Box(b.Model.bounds).Grow(voxel.Gap), new(voxel.FrameOf(geom.Vec3{}, geom.Identity())))
	ofA := int32(len(chunks))
	gather(b.Model, aInB.Box(a.Model.bounds).Grow(voxel.Gap), &bInA)
	for _, pair := range voxel.Pairs(boxes, voxel.Gap) {
		if i, k := chunks[pair[0]], chunks[pair[1]]; pair[0] < ofA && pair[1] >= ofA && touch(a, i, &a.Model.chunks[i].Whole, b, k, &b.Model.chunks[k].Whole) {
			links = append(links, [2]int32{i, k})
		}
	}
	return links
}

func touch(a *object, i int32, ofA *voxel.Bits, b *object, k int32, ofB *voxel.Bits) bool {
	p, q := &a.Model.chunks[i].Chunk, &b.Model.chunks[k].Chunk
	if a != b && p.Lattice == q.Lattice {
		q = new(*q) // two objects of one model are still two solids
		q.Lattice = new(*q.Lattice)
	}
	return voxel.Touch(p, ofA, new(a.frame.Holding(&p.Frame)), q, ofB, new(b.frame.Holding(&q.Frame)))
}

// skeleton is the fragments of a group, and how they are held.
type skeleton struct {
	fragments []fragment
	// pairs are those that touch. An anchored one touches something firm, and a held one has a path to that.
	pairs          [][2]int32
	anchored, held []bool
}

// skeleton returns a group's as it stands, or as it was when whole.
func (j *job) skeleton(g *group, whole bool) *skeleton {
	k := &skeleton{fragments: make([]fragment, 0, g.chunks), anchored: make([]bool, 0, g.chunks)}
	starts := make([]int32, 1, g.chunks+1)
	for _, t := range g.targets {
		if t.grounded == nil {
			t.grounded = j.grounded(t.object)
		}
		for i := range t.Model.chunks {
			left := &t.left[i]
			if whole {
				left = &t.Model.chunks[i].Whole
			}
			for island := range left.Islands {
				k.fragments = append(k.fragments, fragment{t, int32(i), island})
				k.anchored = append(k.anchored, t.grounded[i] && j.anchored(&k.fragments[len(k.fragments)-1]))
			}
			starts = append(starts, int32(len(k.fragments)))
		}
	}
	k.pairs = touching(g.links, starts, k.fragments)
	k.held = support.Held(k.anchored, k.pairs)
	return k
}

// keepHeld takes out the fragments that nothing holds, and returns them.
func (k *skeleton) keepHeld() (loose []fragment) {
	numbers, kept := make([]int32, len(k.fragments)), int32(0)
	for i, f := range k.fragments {
		if numbers[i] = kept; k.held[i] {
			k.fragments[kept], k.anchored[kept], kept = f, k.anchored[i], kept+1
		} else {
			loose = append(loose, f)
		}
	}
	k.pairs = slices.DeleteFunc(k.pairs, func(p [2]int32) bool { return !k.held[p[0]] })
	for i, p := range k.pairs {
		k.pairs[i] = [2]int32{numbers[p[0]], numbers[p[1]]}
	}
	k.fragments, k.anchored, k.held = k.fragments[:kept], k.anchored[:kept], nil
	return loose
}

// letFall takes fragments out of their objects, to become pieces.
func (j *job) letFall(fragments []fragment) {
	for _, f := range fragments {
		if !f.of.foreign {
			j.take(f.of, f.chunk, &f.bits)
			f.of.falling = append(f.of.falling, f)
		}
	}
}

// touching returns the pairs of fragments that do. starts has the index of each chunk's first.
func touching(links [][2]int32, starts []int32, fragments []fragment) [][2]int32 {
	pairs := make([][2]int32, 0, len(links))
	whole := func(f *fragment) bool { return f.bits == f.of.Model.chunks[f.chunk].Whole }
	for _, link := range links {
		for i := starts[link[0]]; i < starts[link[0]+1]; i++ {
			for k := starts[link[1]]; k < starts[link[1]+1]; k++ {
				if a, b := &fragments[i], &fragments[k]; whole(a) && whole(b) || touch(a.of.object, a.chunk, &a.bits, b.of.object, b.chunk, &b.bits) {
					pairs = append(pairs, [2]int32{i, k})
				}
			}
		}
	}
	return pairs
}
