package collision

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Feature identifies a triangle or a convex shape: the thing that it is part of, and its surface.
type Feature struct {
	Ref               `wire:"Thing"`
	landblock.Surface `wire:"Surface"`
	// Number is that of the triangle, or of an owner's piece, counted as in [Answer.Triangle]; else -1.
	Number int32 `wire:"Number"`
}

// boxCast finds what a moving box may touch: the broad phase of everything but rays. The box's centre is at
// origin + centre + t·dir, for t from near to far. What it finds is given relative to origin, so that it is the
// same whichever column it was found from.
type boxCast struct {
	origin, centre, half, dir geom.Vec3
	near, far                 float64

	// probe is the query's shape, or nil. Each candidate is tested against it, and hits are offered to the search.
	// It is swept if dir is not zero.
	probe *SearchShape
	// If radius is not 0, the probe fits in a capsule of that radius around centre ± halfSegment.
	halfSegment geom.Vec3
	radius      float64
	// Without a probe, gathered receives the candidates.
	gathered *Gathered
}

// bounds writes the whole swept box, in the world.
func (b *boxCast) bounds(box *geom.Box) {
	low, high := segmentBounds(b.origin.Add(b.centre), b.dir, b.near, b.far)
	box.Min, box.Max = low.Sub(b.half), high.Add(b.half)
}

// startWalk starts a traversal of a tree whose origin is at offset from the cast's.
func (b *boxCast) startWalk(walk *bvh.Walk, offset geom.Vec3) {
	walk.Aim(b.centre.Sub(offset).AddScaled(b.dir, b.near), b.dir, b.half, max(0, b.far-b.near))
}

// castIn visits each triangle and convex shape in a box once, given the landblocks under that. For a gathering,
// the static ones come in an order that depends only on what is resident.
func (s *Searcher) castIn(b *boxCast, q *Search, rect landblock.Rect, box *geom.Box) {
	var local geom.Box
	if q.Ago > 0 {
		s.owners.EachPast(q.Ago, *box, func(index int32, o *shadow.Placement) { b.visitOwner(q, pastOwnerRef(index, o), o) })
	}
	if rect.Min != rect.Max && q.Kinds&Terrain != 0 {
		s.castSeams(b, q, rect, box)
	}
	for id := range rect.All {
		c := s.column(id)
		if c == nil || q.done() {
			continue
		}
		origin := s.space.Origin(id)
		localise(&local, box, origin)
		if home := c.Record; home != nil {
			s.fetch(c, local.Min)
			if q.Kinds&Parts != 0 && home.MayTouch(&local) {
				s.castParts(b, q, home, &local)
			} else {
				s.castTerrain(b, q, home, origin.Sub(b.origin), &local)
			}
		}
		if q.Kinds&Parts != 0 && (rect.Min != rect.Max || c.NearGuests(&local, s.space.Size)) {
			for i := range c.Guests {
				if g := &c.Guests[i]; g.Overlaps(&local) && g.Takes(rect, id) && s.mayTouchGuest(g, box) {
					s.castParts(b, q, g.Record, nil)
				}
			}
		}
		if c.OwnerTree != 0 && q.Kinds&^Fixed != 0 {
			s.castOwners(b, q, c, rect, box)
		}
	}
}

// mayTouchGuest reports whether a box of the world may touch a guest's parts.
func (s *Searcher) mayTouchGuest(g *column.Guest, box *geom.Box) bool {
	var local geom.Box
	localise(&local, box, s.space.Origin(g.ID))
	return g.Record.MayTouch(&local)
}

func (s *Searcher) castTerrain(b *boxCast, q *Search, home *landblock.Record, offset geom.Vec3, local *geom.Box) {
	if q.Kinds&Terrain == 0 {
		return
	}
	g := home.Heightfield()
	if b.gathered == nil {
		b.visitTerrain(q, home, offset, local, s.space.ZUp)
	} else if low, high := g.Range(); local.Min.Y <= high+shape.Slack && local.Max.Y >= low-shape.Slack && q.accepts(terrainRef(home), g.Surface()) {
		b.gathered.terrains = append(b.gathered.terrains, terrain{home, s.space.Origin(home.Square())})
	}
}

func (b *boxCast) visitTerrain(q *Search, home *landblock.Record, offset geom.Vec3, local *geom.Box, zUp bool) {
	g := home.Heightfield()
	var f Feature
	var triangles [2][3]geom.Vec3
	f.Ref, f.Surface = terrainRef(home), g.Surface()
	filtered, accepted := b.gathered != nil, true
	g.Walk(b.centre.Sub(offset), b.dir, b.half, b.near, &b.far, func(col, row int) {
		if !filtered {
			filtered, accepted = true, q.accepts(f.Ref, f.Surface)
		}
		if !accepted {
			return
		}
		if !g.Plain() {
			f.Material, f.Friction = g.Material(col, row)
		}
		g.SetTriangles(&triangles, col, row, offset)
		for halves := g.Halves(col, row, local); halves != 0; halves &= halves - 1 {
			half := bits.TrailingZeros(halves) & 1
			f.Number = g.TriangleNumber(col, row, half, zUp)
			b.visitTriangle(q, &triangles[half], &f)
		}
	})
}

// castParts searches a record's parts. In the record's own column, local is the cast's box there, and the terrain is searched
// while the first part is on its way to the cache.
func (s *Searcher) castParts(b *boxCast, q *Search, home *landblock.Record, local *geom.Box) {
	var walk bvh.Walk
	offset, first := s.space.Origin(home.Square()).Sub(b.origin), -1
	if home.Tree() != nil {
		b.startWalk(&walk, offset)
		if first = home.NextStored(&walk); first >= 0 {
			home.PrefetchShapes()
		}
	}
	if local != nil {
		s.castTerrain(b, q, home, offset, local)
	}
	if b.findParts(q, home, offset, &walk, first); b.gathered == nil {
		return
	}
	// What is gathered, and in what order, reaches the simulation. So it must not depend on the shape of the tree, which
	// for an edited record is an accident of when that was folded.
	parts := b.gathered.parts
	slices.SortFunc(parts, func(p, q landblock.Part) int { return cmp.Compare(p.Key, q.Key) })
	for i := range parts {
		b.visitPart(q, home, &parts[i], offset)
	}
	clear(parts)
	b.gathered.parts = parts[:0]
}

// findParts meets the parts of a record that the cast may touch. offset is the record's origin. The walk of its tree has come
// to its first leaf, which is -1 if there is none.
func (b *boxCast) findParts(q *Search, home *landblock.Record, offset geom.Vec3, walk *bvh.Walk, first int) {
	if home.HasRecent() {
		start, half := b.centre.Sub(offset), b.half.Add(geom.V(shape.Slack, shape.Slack, shape.Slack))
		home.EachRecent(func(box *geom.Box) bool {
			in, out := clipToBox(&geom.Box{Min: box.Min.Sub(half), Max: box.Max.Add(half)}, start, b.dir, b.near, max(b.near, b.far))
			return in <= out && !q.done()
		}, func(p *landblock.Part) { b.meetPart(q, home, p, offset) })
	}
	var p landblock.Part
	walk.Limit(max(0, b.far-b.near))
	for leaf := first; leaf >= 0 && !q.done(); leaf = home.NextStored(walk) {
		if walk.Entered() <= walk.Reach() && home.ReadStored(leaf, &p) {
			b.meetPart(q, home, &p, offset)
			walk.Limit(max(0, b.far-b.near))
		}
	}
}

// meetPart visits a part, or keeps it for a gathering to visit in order.
func (b *boxCast) meetPart(q *Search, home *landblock.Record, p *landblock.Part, offset geom.Vec3) {
	if b.gathered == nil {
		b.visitPart(q, home, p, offset)
	} else if home.Base() == home || p.Bounds().Overlaps(geom.BoxAround(b.centre.Sub(offset), b.half)) {
		b.gathered.parts = append(b.gathered.parts, *p)
	}
}

func (b *boxCast) visitPart(q *Search, home *landblock.Record, p *landblock.Part, offset geom.Vec3) {
	var f Feature
	var frame shape.Frame
	if f.Ref, f.Surface, f.Number = partRef(home, p), p.Surface(), -1; q.accepts(f.Ref, f.Surface) {
		p.SetFrame(&frame)
		frame.Pos = frame.Pos.Add(offset)
		b.visitShape(q, p.Shape, &frame, &f)
	}
}

func (b *boxCast) visitTriangle(q *Search, corners *[3]geom.Vec3, f *Feature) {
	if b.probe == nil {
		b.gather(corners, f)
	} else {
		b.probeTriangle(q, corners, f)
	}
}

func (b *boxCast) visitShape(q *Search, s *shape.Shape, frame *shape.Frame, f *Feature) {
	switch {
	case s.Kind() == shape.KindMesh && s.Nodes() == nil: // none of its triangles has an area
	case b.probe == nil:
		b.gathered.list(s, frame, f)
	case b.needless(q, f):
	case s.Nodes() != nil:
		b.visitMesh(q, s, frame, f)
		if s.IsSolidMesh() {
			b.probeInside(q, s, frame, f)
		}
	default:
		var other narrow.Convex
		other.Set(s, frame)
		b.probeConvex(q, &other, f)
	}
}

// localHalf returns half the size of the cast's box in a frame's axes. Rotating a box enlarges its bounds, so for a
// sphere or a capsule they are computed from the segment and the radius instead.
func (b *boxCast) localHalf(frame *shape.Frame) geom.Vec3 {
	if b.radius == 0 {
		return frame.LocalHalf(b.half)
	}
	round := geom.V(b.radius, b.radius, b.radius)
	return frame.Rot.ApplyTransposed(b.halfSegment).Abs().Add(round).Mul(frame.InverseScale().Abs())
}

// visitMesh numbers the triangles from the mesh's own number, if it has one.
func (b *boxCast) visitMesh(q *Search, s *shape.Shape, frame *shape.Frame, mesh *Feature) {
	var walk bvh.Walk
	f := *mesh
	dir := frame.Rot.ApplyTransposed(b.dir).Mul(frame.InverseScale())
	start, half := frame.Local(b.centre).AddScaled(dir, b.near), b.half
	walk.Aim(start, dir, b.localHalf(frame), max(0, b.far-b.near))
	var m geom.Mat3
	var corners [3]geom.Vec3
	m.X, m.Y, m.Z = frame.Rot.X.Scale(frame.Scale.X), frame.Rot.Y.Scale(frame.Scale.Y), frame.Rot.Z.Scale(frame.Scale.Z)
	var cull narrow.Cull
	culls := b.radius > 0 && kernel.SIMD // one lane at a time, the cull costs more than it saves
	if culls {
		cull.Aim(&b.probe.Convex, b.dir, s, &m, frame.Pos)
	}
	for {
		p, lanes := walk.NextTouched(s.Nodes(), s.Packets())
		if p == nil || b.far < 0 {
			return
		}
		if culls {
			lanes &= cull.Test(p, q.limit)
		}
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) & (bvh.Width - 1)
			if culls && !cull.Reaches(lane, q.limit) {
				continue
			}
			f.Number = max(mesh.Number, 0) + int32(p.Triangle[lane])
			if s.HasMaterials() {
				f.Surface = mesh.OfTriangle(s, int32(p.Triangle[lane]))
			}
			for i := range corners {
				corners[i] = m.Apply(p.Corner(i, lane)).Add(frame.Pos)
			}
			b.visitTriangle(q, &corners, &f)
		}
		if half != b.half {
			half = b.half
			walk.Reaim(start, dir, b.localHalf(frame), 0)
		}
		walk.Limit(max(0, b.far-b.near))
	}
}

func (s *Searcher) castOwners(b *boxCast, q *Search, c *column.Column, rect landblock.Rect, box *geom.Box) {
	var walk bvh.Walk
	b.startWalk(&walk, s.space.Origin(c.ID).Sub(b.origin))
	walk.Restart(int(c.OwnerTree))
	for i := s.owners.Next(&walk); i >= 0 && !q.done(); i = s.owners.Next(&walk) {
		if o := s.owners.At(i); landblock.Overlap(&o.Bounds, box) && s.owners.FirstColumn(i, rect) == c.ID && s.owners.Unchanged(o, q.Ago) {
			b.visitOwner(q, ownerRef(i, o), o)
			walk.Limit(max(0, b.far-b.near))
		}
	}
}

func (b *boxCast) visitOwner(q *Search, thing Ref, o *shadow.Placement) {
	f := Feature{Ref: thing, Surface: o.Surface}
	if !q.accepts(f.Ref, f.Surface) {
		return
	}
	rot := o.Rot.Matrix()
	pos := o.Pos.Sub(b.origin)
	o.EachPieceAlong(&rot, b.centre.Sub(pos).AddScaled(b.dir, b.near), b.dir, b.half, max(0, b.far-b.near), func(p *shadow.Piece, number int32) {
		frame := p.Placed(&rot, pos)
		f.Number = number
		b.visitShape(q, p.Shape, &frame, &f)
	})
}
