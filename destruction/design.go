package destruction

import (
	"slices"
	"sync"

	"github.com/terrane/terrane/destruction/internal/support"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

const (
	// safetyFactor is how many times the stress that it was authored with a chunk bears at least.
	safetyFactor = 1.5
	// fineLinks is how far from damage a large structure is not coarsened. That reaches the next columns of a frame.
	fineLinks = 3
	// maxDesigns is how many a model keeps before it drops them all.
	maxDesigns = 32
)

// design is what follows from a group as it was authored, so that a scratch does not bring down a bridge that is longer
// than its material allows.
type design struct {
	// limits has the utilisation that each chunk bears, which is at least 1.
	limits     []float64
	coarseness int
}

// designs caches those of the groups that begin with one model, by a hash of all that they follow from. It is no part
// of the state, and any goroutine may use it.
type designs struct {
	mu    sync.Mutex
	known map[uint64]*design
}

func (d *designs) get(key uint64, find func() *design) *design {
	d.mu.Lock()
	found := d.known[key]
	d.mu.Unlock()
	if found != nil {
		return found
	}
	found = find()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.known == nil || len(d.known) == maxDesigns {
		d.known = map[uint64]*design{}
	}
	d.known[key] = found
	return found
}

// design returns that of a group. If the solver must coarsen it, that has the same fine chunks as it will have with its damage.
func (j *job) design(structure *support.Structure, g *group, removed []geom.Box) *design {
	d := j.weighWhole(structure, g, removed)
	if d.coarseness > 0 {
		g.refine()
		d = j.weighWhole(structure, g, removed)
	}
	return d
}

// refine marks as fine the chunks that are within a few links of damage.
func (g *group) refine() {
	g.fine = make([]bool, 0, g.chunks)
	for _, t := range g.targets {
		for i := range t.left {
			g.fine = append(g.fine, t.left[i] != t.Model.chunks[i].Whole)
		}
	}
	for range fineLinks {
		was := slices.Clone(g.fine)
		for _, link := range g.links {
			if was[link[0]] || was[link[1]] {
				g.fine[link[0]], g.fine[link[1]] = true, true
			}
		}
	}
}

// weighWhole weighs a group when it is whole, has no rubble on it, and is still held by what has been removed.
func (j *job) weighWhole(structure *support.Structure, g *group, removed []geom.Box) *design {
	k := j.skeleton(g, true)
	members := j.members(g, k)
	var key uint64
	for i, is := range g.fine {
		if is {
			key = rng.Hash(key, uint64(i))
		}
	}
	for _, t := range g.targets {
		at := j.placed(g, t)
		key = rng.Hash(key, t.Model.hash, hashPose(at.Pos, geom.Quat{}), hashPose(at.Rot.X, geom.Quat{}), hashPose(at.Rot.Y, geom.Quat{}), hashPose(at.Rot.Z, geom.Quat{}))
	}
	for i := range members {
		footing := &members[i].Footing
		for _, box := range removed {
			*footing = k.fragments[i].heldBy(box, *footing)
		}
		if k.anchored[i] = footing.Count() > 0; k.anchored[i] {
			bits := footing.Bits()
			key = rng.Hash(key, uint64(i), rng.Hash(bits[:]...))
		}
	}
	return g.targets[0].Model.designs.get(key, func() *design {
		k.held = support.Held(k.anchored, k.pairs)
		held := members[:0]
		for i := range members {
			if k.held[i] {
				held = append(held, members[i])
			}
		}
		k.keepHeld()
		structure.Build(held, k.pairs)
		d := &design{limits: make([]float64, g.chunks), coarseness: structure.Solve(0, nil)}
		for i := range d.limits {
			d.limits[i] = 1
		}
		for i, utilisation := range structure.Utilisations() {
			limit := &d.limits[k.fragments[i].of.first+k.fragments[i].chunk]
			*limit = max(*limit, float64(safetyFactor*utilisation))
		}
		return d
	})
}

// heldBy returns a footing of the fragment, with the voxels added that touch a box. What is wholly inside the box has
// none added, since that only bounds what was there.
func (f *fragment) heldBy(box geom.Box, footing voxel.Range) voxel.Range {
	if bounds := f.bounds(); !bounds.Overlaps(box.Grow(voxel.Gap)) || box.Contains(bounds) {
		return footing
	}
	c := &f.of.Model.chunks[f.chunk]
	lattice := f.of.frame.Holding(&c.Frame)
	world := new(voxel.FrameOf(geom.Vec3{}, geom.Identity())).Within(&lattice)
	touched := f.bits.And(c.Covered(world.Box(box).Grow(voxel.Gap)).Bits())
	if touched.Empty() {
		return footing
	}
	r := touched.Bounds()
	for k := 0; k < 3 && footing.Count() > 0; k++ {
		r.Low[k], r.High[k] = min(r.Low[k], footing.Low[k]), max(r.High[k], footing.High[k])
	}
	return r
}
