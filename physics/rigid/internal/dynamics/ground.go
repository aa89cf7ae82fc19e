package dynamics

import (
	"math"

	"github.com/terrane/terrane/geom"

	"github.com/terrane/terrane/collision"
)

// ground is a body's contacts with the static world, and how they were found.
type ground struct {
	// origin is where the body's centre was. It stands for the static world's centre in the contacts.
	origin vec `wire:"origin"`
	memo   `wire:"memo"`
	first  int32 `wire:"first"`
	// gap is minus its deepest overlap with anything static, or 0.
	gap float32 `wire:"gap"`
	// box is what was gathered, about origin, and seen a hash of what was in it.
	box  geom.Box `wire:"box"`
	seen uint64   `wire:"seen"`
}

func (e *Engine) groundHolds(i int32) bool {
	g, p := &e.bodies[i].ground, &e.poses[i]
	return g.holds(p.centre.Sub(g.origin), p.rot, p.core, p.travel.Len()+p.sway)
}

// gather fills w.patch with what a body collides with in a box about origin.
func (e *Engine) gather(w *worker, i int32, kinds collision.Kind, origin vec, box geom.Box) {
	w.query.Kinds, w.query.Layers = kinds&e.bodies[i].Kinds, e.World.Bodies[i].Mask
	e.World.Search.Gather(&w.patch, &w.query, origin, box)
}

// placeFeatures gives the finder what was gathered. Sources count the triangles and then the convex shapes.
func (w *worker) placeFeatures() {
	w.finder.Reset()
	for k := range w.patch.Triangles {
		t := &w.patch.Triangles[k]
		w.finder.AddTriangle(group(&t.Feature), k, t.Kind == collision.Terrain, t.Corners[0], t.Corners[1], t.Corners[2])
	}
	for k := range w.patch.Shapes {
		c := &w.patch.Shapes[k]
		w.finder.Add(group(&c.Feature), len(w.patch.Triangles)+k).SetScaled(c.Shape, &c.Frame)
	}
}

func (w *worker) feature(source int) *collision.Feature {
	if n := len(w.patch.Triangles); source >= n {
		return &w.patch.Shapes[source-n].Feature
	}
	return &w.patch.Triangles[source].Feature
}

// group is the same for the features of one leaf, and for terrain of one friction on both sides of a border.
func group(f *collision.Feature) uint64 {
	if f.Kind == collision.Terrain {
		return uint64(math.Float32bits(f.Friction))
	}
	return mix(mix(1, f.Key), uint64(uint32(f.Home.X))<<32|uint64(uint32(f.Home.Z)))
}

func mix(h, word uint64) uint64 {
	h = (h ^ word) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func mixVec(h uint64, v vec) uint64 {
	return mix(mix(mix(h, math.Float64bits(v.X)), math.Float64bits(v.Y)), math.Float64bits(v.Z))
}

// hash covers the shape, the place and the friction of one thing that was gathered.
func (w *worker) hash(source int) uint64 {
	h := uint64(math.Float32bits(w.feature(source).Friction)) + 1
	if n := len(w.patch.Triangles); source >= n {
		c := &w.patch.Shapes[source-n]
		return mixVec(mixVec(mixVec(mixVec(mix(h, c.Shape.Hash()), c.Frame.Pos), c.Frame.Scale), c.Frame.Rot.X), c.Frame.Rot.Y)
	}
	t := &w.patch.Triangles[source].Corners
	return mixVec(mixVec(mixVec(h, t[0]), t[1]), t[2])
}

func (w *worker) hashAll() (sum uint64) {
	for source := range len(w.patch.Triangles) + len(w.patch.Shapes) {
		sum += w.hash(source) ^ group(w.feature(source))
	}
	return sum
}

// collideGround finds a body's contacts with the static world.
func (e *Engine) collideGround(w *worker, i int32) {
	b, p, o := &e.bodies[i], &e.poses[i], e.World.Owners.At(i)
	g := &b.ground
	g.origin, g.box, g.gap = p.centre, p.sweep.Grow(margin/2).Shift(p.centre.Neg()), 0
	e.gather(w, i, collision.Fixed, g.origin, g.box)
	g.seen = w.hashAll()
	g.set(vec{}, p.rot, 0, b.inner, p.travel.Len()+p.sway)
	w.collided++

	start := len(w.fresh)
	if w.placeFeatures(); len(w.finder.Features) > 0 {
		for k := range o.Pieces {
			place(&w.piece, &o.Pieces[k], &p.axes, o.Pos.Sub(p.centre))
			g.gap = float32(min(float64(g.gap), w.finder.Find(&w.piece, p.travel, margin+p.sway)))
			for n := range w.finder.Manifolds {
				patch := &w.finder.Manifolds[n]
				f := w.feature(w.finder.Features[patch.Feature].Source)
				w.addDraft(patch, &identity, &p.axes, vec{}, k, &surface{f.Friction, e.World.Bodies[i].Restitution, f.Ref}, o.Friction)
			}
		}
	}
	if g.first != none || len(w.fresh) > start {
		e.settle(w, i, g.first, start, false)
	}
}

// recheckGround drops what a body remembers of the static world if a commit has changed that. Whether the commit
// came near enough to ask then makes no difference to the result.
func (e *Engine) recheckGround(i int32) {
	w, g := &e.workers[0], &e.bodies[i].ground
	if g.slack == 0 {
		return
	}
	if e.gather(w, i, collision.Fixed, g.origin, g.box); w.hashAll() != g.seen || !e.World.Search.Known(g.box.Shift(g.origin), e.bodies[i].Kinds) {
		g.slack = 0
	}
}

// bed hashes the static things that a body at rest touches, and the terrain over it.
func (e *Engine) bed(i int32) (sum uint64) {
	w, p, o := &e.workers[0], &e.poses[i], e.World.Owners.At(i)
	e.gather(w, i, collision.Fixed, p.centre, o.Bounds.Grow(margin).Shift(p.centre.Neg()))
	w.placeFeatures()
	for k := range o.Pieces {
		place(&w.piece, &o.Pieces[k], &p.axes, o.Pos.Sub(p.centre))
		for n := range w.finder.Features {
			if w.finder.Within(n, &w.piece, margin) {
				sum += w.hash(w.finder.Features[n].Source)
			}
		}
	}
	if hit, ok := e.World.Search.TerrainAt(p.centre); ok && hit.Distance < 0 && e.outdoors(i) {
		sum += mix(1, math.Float64bits(hit.Distance))
	}
	return sum + e.wheelBed(i)
}
