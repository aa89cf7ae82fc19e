package destruction

import (
	"math"
	"slices"

	"github.com/terrane/terrane/destruction/internal/support"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

// strainMargin is how much more than it was built with a member bears, if that was already too much.
const strainMargin = 1.25

// group is objects that touch each other when they are whole, and the pairs of their chunks that do.
type group struct {
	targets []*target
	chunks  int32
	links   [][2]int32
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

// collapse lets fall what a group can no longer hold up.
func (j *job) collapse(g *group) {
	structure, fragments := j.structure(g, false)
	for i := range fragments {
		if structure.Overstrained(i) {
			j.allowForDesign(g, structure, fragments)
			break
		}
	}
	structure.Collapse()
	for i, f := range fragments {
		if !structure.Members[i].Fallen || f.of.foreign {
			continue
		}
		j.take(f.of, f.chunk, &f.bits)
		var standing []fragment
		for _, k := range structure.Touching(i) {
			if !structure.Members[k].Fallen {
				standing = append(standing, fragments[k])
			}
		}
		if standing != nil {
			j.breakAway(&f, standing)
		}
		f.of.falling = append(f.of.falling, f)
	}
}

// breakAway crushes the end of a fragment that has snapped off some that still stand. It would otherwise stay wedged.
func (j *job) breakAway(f *fragment, standing []fragment) {
	c := &f.of.Model.chunks[f.chunk]
	own, boxes := f.of.frame.Holding(&c.Frame), make([]geom.Box, len(standing))
	for i, from := range standing {
		stub := &from.of.Model.chunks[from.chunk]
		placed := from.of.frame.Holding(&stub.Frame)
		placed = placed.Within(&own)
		boxes[i] = placed.Box(stub.Local(from.bits.Bounds())).Grow(voxel.Gap)
	}
	kept := c.Trim(f.bits, boxes)
	if crushed := f.bits.Without(kept); !crushed.Empty() {
		j.vaporise(f.of.ID, burst{f.of.frame.Point(c.Bounds(&crushed).Centre()), volumeOf(&c.Chunk, &crushed), f.of.Model.def.Parts[c.part].Material.Debris})
		f.bits = kept
	}
}

// allowForDesign raises the limits of members that were overstrained as they were authored, so that a scratch does
// not bring down a bridge that is longer than its material allows.
func (j *job) allowForDesign(g *group, structure *support.Structure, fragments []fragment) {
	designed, whole := j.structure(g, true)
	strains := make([]float64, g.chunks)
	for i, f := range whole {
		if strain := &strains[f.of.first+f.chunk]; designed.Strains[i] != support.Loose {
			*strain = max(*strain, designed.Strains[i])
		}
	}
	for i, f := range fragments {
		structure.Members[i].Limit = max(1, float64(strainMargin*strains[f.of.first+f.chunk]))
	}
}

// structure returns a group, solved, as it stands or as it was when whole, and the fragment that each member is.
func (j *job) structure(g *group, whole bool) (*support.Structure, []fragment) {
	space, up := j.system.space, j.system.grid.Point(0, 0, 1)
	// Distances are measured along the first object's own axes if it is upright, so that its heading changes nothing.
	axes := g.targets[0].frame
	if axes.Rot.Apply(up).Dot(up) < 1-1e-9 {
		axes = voxel.FrameOf(axes.Pos, geom.Identity())
	}
	members, fragments, starts := make([]support.Member, 0, g.chunks), make([]fragment, 0, g.chunks), make([]int32, 1, g.chunks+1)
	for _, t := range g.targets {
		m, placed, grounded := t.Model, t.frame.Within(&axes), j.grounded(t.object)
		for i := range m.chunks {
			c, left := &m.chunks[i], &t.left[i]
			if whole {
				left = &c.Whole
			}
			depth := c.Depth(c.Rot.ApplyTransposed(t.frame.Rot.ApplyTransposed(up)))
			for island := range left.Islands {
				fragments = append(fragments, fragment{t, int32(i), island})
				members = append(members, support.Member{
					Bounds: space.InBox(placed.Box(c.Bounds(&island))), Span: float64(m.def.Parts[c.part].Material.Span * math.Sqrt(depth)),
					Depth: depth, Limit: 1, Anchored: grounded[i] && j.anchored(t.object, c, &island),
				})
			}
			starts = append(starts, int32(len(members)))
		}
	}
	structure := support.New(members, touching(g.links, starts, fragments))
	structure.Solve()
	return structure, fragments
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
