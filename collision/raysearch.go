package collision

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// maxColumns ends a search that would go on for ever through an endless, empty sky. What is beyond is unknown.
const maxColumns = 1 << 16

// maxDistance caps the length of a cast, in metres. It is beyond any height that something can have.
const maxDistance = 1e10

// raySearch is a ray that is being traced through the columns, nearest first.
type raySearch struct {
	origin, dir geom.Vec3 // in the world
	absDir      geom.Vec3 // |dir| on each axis, raised enough to outweigh rounding
	near, far   float64   // within the present column
	end         float64   // of the whole ray
	// nextRecord is the record of the column that the ray enters next, or nil.
	nextRecord *landblock.Record
	// searched holds the last few records whose parts have been searched for all the rest of the ray.
	searched [4]*landblock.Record
	searches uint
}

// localRay writes the ray relative to a landblock's origin.
func (r *raySearch) localRay(ray *shape.Ray, origin geom.Vec3, near, far float64) {
	ray.Origin, ray.Dir, ray.Near, ray.Far = r.origin.Sub(origin), r.dir, near, far
}

// Raycast searches along a unit direction, up to limit.
func (s *Searcher) Raycast(q *Search, origin, dir geom.Vec3, limit float64) {
	q.begin(limit)
	if q.Ago > 0 {
		s.rayPast(q, origin, dir)
	}
	var r raySearch
	r.origin, r.dir, r.absDir = origin, dir, dir.Abs().Scale(1+0x1p-48)
	end := q.limit
	if end > s.space.Size {
		extent := s.extent.Grow(1)
		if r.near, end = clipToBox(&extent, origin, dir, 0, min(end, maxDistance)); r.near > end {
			return
		}
	}
	r.end = end
	id := s.space.At(origin.AddScaled(dir, r.near))
	c, o := s.column(id), origin.Sub(s.space.Origin(id))
	start := o.AddScaled(dir, r.near)
	if c != nil {
		s.fetch(c, start)
	}
	if s.bordersNear(start) > 0 {
		s.rayBorders(q, &r, r.near)
	}
	for count := 0; ; count++ {
		next := id
		if r.far = end; s.bordersNear(o.AddScaled(dir, end)) > 0 {
			next = s.exitColumn(q, &r, id, o)
		}
		if r.nextRecord = nil; next == id || s.leavesExtent(id, next) {
			s.rayColumn(q, &r, c, id, o)
			break
		}
		ahead, beyond := s.column(next), origin.Sub(s.space.Origin(next))
		if ahead != nil {
			r.nextRecord = ahead.Record
			s.fetch(ahead, beyond.AddScaled(dir, r.far))
		}
		if s.rayColumn(q, &r, c, id, o); r.far > q.limit+shape.Slack {
			break
		}
		if count == maxColumns || max(next.X, next.Z, -next.X, -next.Z) > landblock.MaxIndex {
			q.unknownAt(r.far)
			break
		}
		if c != nil && ahead != nil && c.Quads != ahead.Quads {
			s.raySeam(q, &r, id, next)
		}
		id, c, o, r.near = next, ahead, beyond, r.far
	}
	q.end()
}

// leavesExtent reports whether a step from one column to another leaves behind everything that there is.
func (s *Searcher) leavesExtent(from, to landblock.Square) bool {
	low, e, size := s.space.Origin(to), &s.extent, s.space.Size
	if low.X > e.Min.X && low.X < e.Max.X && low.Z > e.Min.Z && low.Z < e.Max.Z {
		return false
	}
	return to.X > from.X && low.X >= e.Max.X && low.X > s.bounds.Max.X || to.Z > from.Z && low.Z >= e.Max.Z && low.Z > s.bounds.Max.Z ||
		to.X < from.X && low.X+size <= e.Min.X && low.X+size < s.bounds.Min.X ||
		to.Z < from.Z && low.Z+size <= e.Min.Z && low.Z+size < s.bounds.Min.Z
}

// exitColumn cuts the ray where it leaves a column, and returns the next one; or id if it ends here.
func (s *Searcher) exitColumn(q *Search, r *raySearch, id landblock.Square, o geom.Vec3) landblock.Square {
	// Rays come in no order, so this does not branch on their signs. The two tiny terms avoid 0/0: on an axis
	// that the ray does not move along, they put the exit at 2²⁰⁰ or more.
	exit := func(origin, dir float64) (float64, int32) {
		ahead := bit(dir >= 0)
		return (math.Abs(float64(float64(ahead)*s.space.Size)-origin) + 0x1p-200) / (math.Abs(dir) + 0x1p-400), 2*ahead - 1
	}
	tx, stepX := exit(o.X, r.dir.X)
	tz, stepZ := exit(o.Z, r.dir.Z)
	expected := int32(0)
	if t := min(tx, tz); t < r.far {
		r.far, expected = max(t, r.near), 1
		id.X, id.Z = id.X+stepX*bit(tx <= tz), id.Z+stepZ*bit(tz <= tx)
	}
	if s.bordersNear(o.AddScaled(r.dir, r.far)) > expected {
		s.rayBorders(q, r, r.far)
	}
	return id
}

// rayBorders tests the terrain of each landblock that meets at a point of the ray. A ray that runs along a border,
// passes a corner, or starts or ends on a border touches columns that it never enters.
func (s *Searcher) rayBorders(q *Search, r *raySearch, t float64) {
	p := r.origin.AddScaled(r.dir, t)
	var ray shape.Ray
	for id := range s.space.Under(geom.Box{Min: p, Max: p}.Grow(4 * shape.Slack)).All {
		if b := s.Record(id); b != nil {
			r.localRay(&ray, s.space.Origin(id), 0, min(q.limit, maxDistance))
			s.rayGround(q, r, b, &ray)
		}
	}
}

// rayColumn searches one column, which is nil if nothing is there. o is the ray's origin, local to the column.
func (s *Searcher) rayColumn(q *Search, r *raySearch, c *column.Column, id landblock.Square, o geom.Vec3) {
	var box geom.Box
	r.remainingBounds(&box, q, o)
	allKnown := c != nil && c.Plain && (c.Surrounded() || s.overhang == 0) || s.quickKnown(c, &box, q.Kinds)
	if !allKnown && q.Any { // it stops at the first hit, so it must already know where unknown space begins
		s.rayUnknown(q, r, c, id, o)
	}
	if c != nil {
		s.rayContent(q, r, c, o, &box)
	}
	if !allKnown && !q.Any {
		s.rayUnknown(q, r, c, id, o)
	}
}

// remainingBounds writes the local box around what is left of the ray in the present column.
func (r *raySearch) remainingBounds(box *geom.Box, q *Search, o geom.Vec3) {
	far := r.far
	if q.limit < far {
		far = max(r.near, q.limit)
	}
	half := float64((far - r.near) / 2)
	middle, reach := o.AddScaled(r.dir, r.near+half), r.absDir.Scale(half)
	box.Min, box.Max = middle.Sub(reach), middle.Add(reach)
}

func (s *Searcher) rayContent(q *Search, r *raySearch, c *column.Column, o geom.Vec3, box *geom.Box) {
	guests := q.Kinds&Parts != 0 && c.NearGuests(box, s.space.Size)
	if guests {
		bvh.Prefetch(&c.Guests[0])
	}
	if b := c.Record; b != nil {
		var ray shape.Ray
		ray.Origin, ray.Dir, ray.Near, ray.Far = o, r.dir, r.near, r.far
		if q.Kinds&Parts != 0 && b.MayTouch(box) && r.firstVisit(b) {
			s.rayParts(q, r, b, &ray)
		} else {
			s.rayGround(q, r, b, &ray)
		}
	}
	if guests {
		s.rayGuests(q, r, c, o, box)
	}
	if c.OwnerTree != 0 && q.Kinds&^Fixed != 0 {
		s.rayOwners(q, r, c, o)
	}
}

// segmentBounds returns the corners of the box around a segment of a line.
func segmentBounds(origin, dir geom.Vec3, near, far float64) (low, high geom.Vec3) {
	a, b := origin.AddScaled(dir, near), origin.AddScaled(dir, far)
	return a.Min(b), a.Max(b)
}

func segmentBox(origin, dir geom.Vec3, near, far float64) geom.Box {
	low, high := segmentBounds(origin, dir, near, far)
	return geom.Box{Min: low, Max: high}
}

// rayUnknown notes where the ray first reaches absent content in the present column.
func (s *Searcher) rayUnknown(q *Search, r *raySearch, c *column.Column, id landblock.Square, o geom.Vec3) {
	var local geom.Box
	if r.remainingBounds(&local, q, o); s.quickKnown(c, &local, q.Kinds) {
		return
	}
	// The margins keep rounding from hiding a column whose border the ray runs along.
	s.eachUnknown(id, local.Shift(s.space.Origin(id)).Grow(shape.Slack), q.Kinds, func(absent geom.Box) {
		wide := absent.Grow(shape.Slack)
		if in, out := clipToBox(&wide, r.origin, r.dir, r.near, r.far); in <= out {
			q.unknownAt(in)
		}
	})
}

func (s *Searcher) rayOwners(q *Search, r *raySearch, c *column.Column, o geom.Vec3) {
	var walk bvh.Walk
	walk.Aim(o.AddScaled(r.dir, r.near), r.dir, geom.Vec3{}, max(0, min(r.far, q.limit)-r.near))
	walk.Restart(int(c.OwnerTree))
	for i := s.owners.Next(&walk); i >= 0 && !q.done(); i = s.owners.Next(&walk) {
		if owner := s.owners.At(i); s.owners.Unchanged(owner, q.Ago) {
			r.testOwner(q, ownerRef(i, owner), owner)
			walk.Limit(max(0, q.limit-r.near))
		}
	}
}

// rayPast tests the owners that have changed in the last q.Ago ticks, as they were before.
func (s *Searcher) rayPast(q *Search, origin, dir geom.Vec3) {
	r := raySearch{origin: origin, dir: dir, far: min(q.limit, maxDistance)}
	s.owners.EachPast(q.Ago, segmentBox(origin, dir, 0, r.far).Grow(shape.Slack), func(index int32, o *shadow.Placement) { r.testOwner(q, pastOwnerRef(index, o), o) })
}

func (r *raySearch) testOwner(q *Search, thing Ref, owner *shadow.Placement) {
	bounds := owner.Bounds.Grow(shape.Slack)
	in, out := clipToBox(&bounds, r.origin, r.dir, 0, q.limit)
	if in > out || !q.accepts(thing, owner.Surface) {
		return
	}
	rot, ray := owner.Rot.Matrix(), shape.Ray{Origin: r.origin.Sub(owner.Pos), Dir: r.dir, Near: r.near, Far: r.far}
	owner.EachPieceAlong(&rot, ray.Origin.AddScaled(r.dir, in), r.dir, geom.Vec3{}, out-in, func(p *shadow.Piece, number int32) {
		var found shape.RayHit
		if f := p.Placed(&rot, geom.Vec3{}); p.Shape.Raycast(&f, &ray, q.limit, &found) {
			q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), found.Facing(&f, r.dir), thing, owner.OfTriangle(p.Shape, found.Triangle), number+max(found.Triangle, 0))
		}
	})
}
