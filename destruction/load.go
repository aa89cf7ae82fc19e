package destruction

import (
	"math"
	"sync"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/support"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/landblock"
)

const (
	// A fragment that is anchored, and touches amidGround others that are, is fixed as a whole. That saves finding its footing.
	amidGround = 4
	// deepestPile is how far under a piece of rubble its weight is followed, in metres.
	deepestPile = 50
)

// weighing is the part of a job that works out loads.
type weighing struct {
	// strains is the job's own copy of those that wait.
	strains []strain
	// due is the tick that the batch is for, and spare how many more chunks there is time to weigh by then.
	due     uint64
	spare   int
	anchors map[fragment]anchor
}

// structures keeps the solver's memory, which is some megabytes for a building, from one batch to the next.
var structures = sync.Pool{New: func() any { return new(support.Structure) }}

// breakOverloaded weighs a skeleton, lets fall the voxels at the sections that fail first, and reports whether any did.
func (j *job) breakOverloaded(g *group, k *skeleton, removed []geom.Box) bool {
	structure := structures.Get().(*support.Structure) //nolint:forcetypeassert // it holds nothing else
	defer structures.Put(structure)
	design := j.design(structure, g, removed)
	structure.Build(j.members(g, k), k.pairs)
	j.loadRubble(structure, g, k)
	j.out.Weighed += len(k.fragments)
	limits := make([]float64, len(k.fragments))
	for i, f := range k.fragments {
		if limits[i] = design.limits[f.of.first+f.chunk]; f.of.foreign {
			limits[i] = math.Inf(1)
		}
	}
	structure.Solve(design.coarseness, limits)
	failures := structure.Failures()
	for _, each := range failures {
		f := k.fragments[each.Member]
		crushed := f.of.left[f.chunk].And(each.Crushed)
		for f.bits = range crushed.Islands {
			j.letFall([]fragment{f})
		}
	}
	j.out.Failures += len(failures)
	return len(failures) > 0
}

// members returns the fragments of a skeleton, in the inner axes and about the position of the group's first object.
func (j *job) members(g *group, k *skeleton) []support.Member {
	anchoredBeside := make([]int, len(k.fragments))
	for _, p := range k.pairs {
		if k.anchored[p[0]] && k.anchored[p[1]] {
			anchoredBeside[p[0]]++
			anchoredBeside[p[1]]++
		}
	}
	members := make([]support.Member, len(k.fragments))
	for i := range members {
		f, m := &k.fragments[i], &members[i]
		c := &f.of.Model.chunks[f.chunk]
		if m.Chunk, m.Bits = &c.Chunk, f.bits; i > 0 && k.fragments[i-1].of == f.of && members[i-1].Chunk.Lattice == c.Lattice {
			m.Solid = members[i-1].Solid
		} else {
			m.Solid = &support.Solid{Frame: new(j.placed(g, f.of)).Holding(&c.Frame), Material: f.of.Model.def.Parts[c.part].Material.bearing()}
		}
		m.Fine = g.fine != nil && g.fine[f.of.first+f.chunk]
		if anchoredBeside[i] >= amidGround {
			m.Footing = f.bits.Bounds()
		} else if k.anchored[i] {
			m.Footing = j.footing(f)
		}
	}
	return members
}

// placed returns the frame of an object among the members of its group.
func (j *job) placed(g *group, t *target) voxel.Frame {
	in, axes := j.system.space.In, &t.frame.Rot
	return voxel.Frame{Rot: geom.Mat3{X: in(axes.X), Y: in(axes.Y), Z: in(axes.Z)}, Pos: in(t.Position.Sub(g.targets[0].Position))}
}

// bearing returns the point of an object that is straight under a piece of rubble, unless something firm comes first.
func (j *job) bearing(l *lump) (geom.Vec3, bool) {
	notRubble := collision.Filter{Only: collision.Fixed, Accept: func(t collision.Thing, _ landblock.Surface) bool { return !added(j.view, t, rubbleKeys) }}
	hit := j.view.Raycast(l.Position, j.system.grid.Point(0, 0, -1), deepestPile, notRubble)
	return hit.Point, hit.Status == collision.Hit && breakable(j.view, hit.Thing)
}

// loadRubble puts the weight of each piece of rubble on the fragment that is under it.
func (j *job) loadRubble(onto *support.Structure, g *group, k *skeleton) {
	around := g.bounds()
	around.Max = around.Max.Add(j.system.grid.Point(0, 0, deepestPile))
	var boxes []geom.Box
	var tree []bvh.Node
	var walk bvh.Walk
	for _, l := range j.rubbleAround([]geom.Box{around}) {
		if !around.Overlaps(l.bounds) {
			continue
		}
		at, ok := j.bearing(l)
		if !ok {
			continue
		}
		if tree == nil {
			for i := range k.fragments {
				boxes = append(boxes, k.fragments[i].bounds())
			}
			tree = bvh.Build(boxes)
		}
		near, under, nearest := geom.Box{Min: at, Max: at}.Grow(voxel.Gap), -1, math.Inf(1)
		walk.AimBox(near)
		for i := walk.Next(tree); i >= 0; i = walk.Next(tree) {
			if d := k.fragments[i].distanceSq(at); near.Overlaps(boxes[i]) && (d < nearest || d == nearest && i < under) {
				under, nearest = i, d
			}
		}
		if under >= 0 {
			onto.Load(under, j.system.space.In(at.Sub(g.targets[0].Position)), float64(l.Volume*l.Material.Density*gravity))
		}
	}
}

func (f *fragment) bounds() geom.Box {
	return f.of.frame.Box(f.of.Model.chunks[f.chunk].Bounds(&f.bits))
}

// distanceSq is from a point to the fragment's bounds in its lattice.
func (f *fragment) distanceSq(to geom.Vec3) float64 {
	c := &f.of.Model.chunks[f.chunk]
	box, p := c.Local(f.bits.Bounds()), c.Frame.Local(f.of.frame.Local(to))
	return p.Max(box.Min).Min(box.Max).Sub(p).LenSq()
}
