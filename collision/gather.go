package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// Triangle is a triangle of terrain or of a mesh. Both its faces collide. One of terrain winds anticlockwise
// seen from above.
type Triangle struct {
	Corners [3]geom.Vec3
	Feature
}

// PlacedShape is a placed sphere, capsule, cylinder, box or hull.
type PlacedShape struct {
	Shape *shape.Shape
	Frame shape.Frame
	Feature
}

// Gathered is a piece of the world, relative to an origin. Reuse one, and gathering stops allocating.
type Gathered struct {
	Triangles []Triangle
	Shapes    []PlacedShape

	// These are what a survey found: the terrain and the meshes, whose triangles are yet to be picked, and all else.
	terrains []terrain
	meshes   []PlacedShape
	slivers  []Triangle
	convex   []PlacedShape
	// bounds has those of the meshes and then of the convex shapes.
	bounds []geom.Box
	origin geom.Vec3
	zUp    bool

	// box is that of the cast under way, which ends once there are most triangles.
	box   geom.Box
	most  int
	parts []landblock.Part
}

// terrain is that of a landblock with some origin.
type terrain struct {
	home   *landblock.Record
	origin geom.Vec3
}

// Gather fills p with what q accepts and may overlap a box, which is relative to origin. It says nothing
// of what is absent: ask Known. The order depends only on what is there, and a feature of one version of a leaf
// always has the same Ref and Number.
func (s *Searcher) Gather(p *Gathered, q *Search, origin geom.Vec3, box geom.Box) {
	s.list(p, q, origin, &box)
	p.addTriangles(&box, math.MaxInt)
	p.Release()
}

// Any reports whether Gather would find anything, and stops when it does. It uses p as scratch.
func (s *Searcher) Any(p *Gathered, q *Search, origin geom.Vec3, box geom.Box) bool {
	return !s.GatherTriangles(p, q, origin, box, 0)
}

// GatherTriangles is Gather for a box that holds no more than some triangles, and no convex shape. It reports false, and
// stops early, for any other.
func (s *Searcher) GatherTriangles(p *Gathered, q *Search, origin geom.Vec3, box geom.Box, most int) bool {
	s.list(p, q, origin, &box)
	if len(p.Shapes) == 0 {
		p.addTriangles(&box, most+1)
	}
	p.Release()
	return len(p.Shapes) == 0 && len(p.Triangles) <= most
}

// Survey prepares to gather from many small boxes within a large one, by [Gathered.Select]. It finds the things in the
// large box once, and leaves their triangles alone. It returns a height, from origin, that none of them is above. Call
// [Gathered.Release] afterwards.
func (s *Searcher) Survey(p *Gathered, q *Search, origin geom.Vec3, box geom.Box) (top float64) {
	s.list(p, q, origin, &box)
	p.slivers, p.Triangles = p.Triangles, p.slivers
	p.convex, p.Shapes = p.Shapes, p.convex
	for _, things := range [...][]PlacedShape{p.meshes, p.convex} {
		for i := range things {
			p.bounds = append(p.bounds, things[i].Shape.BoundsIn(&things[i].Frame).Grow(shape.Slack))
		}
	}
	top = -endless
	for i := range p.bounds {
		top = max(top, p.bounds[i].Max.Y)
	}
	for i := range p.slivers {
		t := &p.slivers[i].Corners
		top = max(top, t[0].Y, t[1].Y, t[2].Y)
	}
	for _, t := range p.terrains {
		_, high := t.home.Heightfield().Range()
		top = max(top, high-origin.Y)
	}
	return top
}

// Surveyed returns the meshes and the convex shapes that a survey found.
func (p *Gathered) Surveyed() (meshes, convex []PlacedShape) { return p.meshes, p.convex }

// Select is Gather for a box within the one that was surveyed.
func (p *Gathered) Select(box *geom.Box) {
	p.Triangles, p.Shapes = p.Triangles[:0], p.Shapes[:0]
	for i := range p.slivers {
		if triangleMayOverlap(&p.slivers[i].Corners, box) {
			p.Triangles = append(p.Triangles, p.slivers[i])
		}
	}
	p.addTriangles(box, math.MaxInt)
	for i := range p.convex {
		if landblock.Overlap(&p.bounds[len(p.meshes)+i], box) {
			p.Shapes = append(p.Shapes, p.convex[i])
		}
	}
}

// SetMesh makes p those triangles of one placed mesh that may overlap a box.
func (p *Gathered) SetMesh(s *shape.Shape, frame *shape.Frame, box *geom.Box) {
	p.Triangles, p.Shapes = p.Triangles[:0], p.Shapes[:0]
	if s.Nodes() != nil {
		var b boxCast
		p.setCast(&b, box, math.MaxInt)
		b.visitMesh(nil, s, frame, &Feature{})
	}
}

// Release ends a survey, so that it keeps no landblock in memory.
func (p *Gathered) Release() {
	for i := range p.terrains {
		p.terrains[i].home = nil
	}
	for i := range p.meshes {
		p.meshes[i].Shape = nil
	}
	p.terrains, p.meshes, p.bounds = p.terrains[:0], p.meshes[:0], p.bounds[:0]
}

// list finds the things in a box. It gathers the convex shapes, and the slivers between landblocks.
func (s *Searcher) list(p *Gathered, q *Search, origin geom.Vec3, box *geom.Box) {
	p.Triangles, p.Shapes, p.origin, p.zUp = p.Triangles[:0], p.Shapes[:0], origin, s.space.ZUp
	var b boxCast
	p.setCast(&b, box, math.MaxInt)
	var inWorld geom.Box
	inWorld.Min, inWorld.Max = box.Min.Add(origin), box.Max.Add(origin)
	s.castIn(&b, q, s.space.Between(inWorld.Min, inWorld.Max), &inWorld)
	if q.Kinds&^Fixed != 0 {
		// Owners are listed in the order in which they came to a column.
		order := func(a, b PlacedShape) int { return cmp.Or(a.Compare(b.Ref), cmp.Compare(a.Number, b.Number)) }
		slices.SortFunc(p.Shapes, order)
		slices.SortFunc(p.meshes, order)
	}
}

func (p *Gathered) setCast(b *boxCast, box *geom.Box, most int) {
	b.origin, b.centre, b.half, b.gathered = p.origin, box.Min.Add(box.Max).Scale(0.5), box.Max.Sub(box.Min).Scale(0.5), p
	p.box.Min, p.box.Max, p.most = box.Min, box.Max, most
}

// list takes a shape that a cast has come to.
func (p *Gathered) list(s *shape.Shape, frame *shape.Frame, f *Feature) {
	to := &p.Shapes
	if s.Kind() == shape.KindMesh {
		to = &p.meshes
	}
	*to = slices.Grow(*to, 1)[:len(*to)+1]
	added := &(*to)[len(*to)-1]
	added.Shape, added.Frame, added.Feature = s, *frame, *f
}

// gather takes a triangle that a cast has come to. It copies a field at a time, as [shape.Frame.Place] explains.
func (b *boxCast) gather(corners *[3]geom.Vec3, f *Feature) {
	if p := b.gathered; triangleMayOverlap(corners, &p.box) {
		p.Triangles = slices.Grow(p.Triangles, 1)[:len(p.Triangles)+1]
		t := &p.Triangles[len(p.Triangles)-1]
		t.Corners[0], t.Corners[1], t.Corners[2] = corners[0], corners[1], corners[2]
		t.Ref, t.Surface, t.Number = f.Ref, f.Surface, f.Number
		if len(p.Triangles) >= p.most {
			b.far = -1
		}
	}
}

// addTriangles adds those of the listed terrain and meshes that may overlap a box. It may stop once there are most.
func (p *Gathered) addTriangles(box *geom.Box, most int) {
	var b boxCast
	p.setCast(&b, box, most)
	for _, t := range p.terrains {
		var local geom.Box
		local.Min, local.Max = box.Min.Add(p.origin).Sub(t.origin), box.Max.Add(p.origin).Sub(t.origin)
		b.visitTerrain(nil, t.home, t.origin.Sub(p.origin), &local, p.zUp)
	}
	for i := range p.meshes {
		if m := &p.meshes[i]; b.far == 0 && (len(p.bounds) == 0 || landblock.Overlap(&p.bounds[i], box)) {
			b.visitMesh(nil, m.Shape, &m.Frame, &m.Feature)
		}
	}
}

// triangleMayOverlap reports whether a triangle's bounds and its plane both overlap a box.
func triangleMayOverlap(t *[3]geom.Vec3, box *geom.Box) bool {
	apart := func(a, b, c, low, high float64) bool {
		return a < low && b < low && c < low || a > high && b > high && c > high
	}
	if apart(t[0].Y, t[1].Y, t[2].Y, box.Min.Y, box.Max.Y) || apart(t[0].X, t[1].X, t[2].X, box.Min.X, box.Max.X) ||
		apart(t[0].Z, t[1].Z, t[2].Z, box.Min.Z, box.Max.Z) {
		return false
	}
	n := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
	return math.Abs(n.Dot(box.Min.Add(box.Max).Scale(0.5).Sub(t[0]))) <= n.Abs().Dot(box.Max.Sub(box.Min).Scale(0.5))*(1+1e-9)
}
