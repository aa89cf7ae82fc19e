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

// raySearch is a ray that is being traced through the columns, nearest first. What belongs to the present column is kept
// here too, since passing it from call to call costs more than most of the calls do.
type raySearch struct {
	// Ray is the segment in the present column, local to that.
	shape.Ray
	id landblock.Square
	// column is nil if nothing is there.
	column *column.Column
	// box is around what is left of the segment.
	box geom.Box
	// ground is the search of the column's terrain.
	ground landblock.Trace

	origin geom.Vec3 // in the world
	end    float64   // of the whole ray
	// nextRecord is the record of the column that the ray enters next, or nil.
	nextRecord *landblock.Record
	// searched holds the last few records whose parts have been searched for all the rest of the ray.
	searched [4]*landblock.Record
	searches uint
}

// localRay writes the ray relative to a landblock's origin.
func (r *raySearch) localRay(ray *shape.Ray, origin geom.Vec3, near, far float64) {
	ray.Origin, ray.Dir, ray.Near, ray.Far = r.origin.Sub(origin), r.Dir, near, far
}

// at returns a point of the ray, in the world.
func (r *raySearch) at(t float64) geom.Vec3 { return r.origin.AddScaled(r.Dir, t) }

// Raycast searches along a unit direction, up to limit.
func (s *Searcher) Raycast(q *Search, origin, dir geom.Vec3, limit float64) {
	var r raySearch
	r.origin, r.Dir = origin, dir
	if q.begin(limit); q.Ago > 0 {
		s.rayPast(q, &r)
	}
	if r.end = q.limit; r.end > s.space.Size {
		extent := s.extent.Grow(1)
		if r.Near, r.end = clipToBox(&extent, r.origin, r.Dir, 0, min(r.end, maxDistance)); r.Near > r.end {
			return
		}
	}
	onBorder := s.enterColumn(&r)
	if r.column = s.column(r.id); r.column != nil {
		s.fetch(r.column, r.Origin.AddScaled(r.Dir, r.Near))
		if r.column.Quads == 0 && r.column.Record != nil && !q.Any {
			s.rayLevel(q, &r, r.column.Record)
		}
	}
	if onBorder {
		s.rayBorders(q, &r, r.Near)
	}
	for count := 0; ; count++ {
		if r.Far, r.nextRecord = r.end, nil; s.bordersNear(r.Origin.AddScaled(r.Dir, r.end)) == 0 {
			s.rayColumn(q, &r)
			break
		}
		if !s.rayThroughColumn(q, &r, count == maxColumns) {
			break
		}
	}
	q.end()
}

// rayLevel searches the parts of a record with no terrain, in which the ray starts. With no ground to keep pace with, they need
// not wait to learn where the ray leaves the column, and after a hit it seldom does. A search for any hit cannot do this,
// since it must first know where unknown space begins.
func (s *Searcher) rayLevel(q *Search, r *raySearch, b *landblock.Record) {
	boundSegment(&r.box, &r.Ray, r.end)
	if q.Kinds&Parts != 0 && b.MayTouch(&r.box) && r.firstVisit(b) {
		s.rayParts(q, r, b)
		if q.limit < r.end {
			r.end = max(r.Near, q.limit)
		}
	}
}

// enterColumn finds the column in which the ray starts, and reports whether it does so on a border.
func (s *Searcher) enterColumn(r *raySearch) (onBorder bool) {
	// Most rays start where they were cast from, and well within a column. Seeing that takes no division, and does not
	// wait for the one that gave the direction its length.
	i, j := math.Floor(r.origin.X*s.perSize), math.Floor(r.origin.Z*s.perSize)
	r.Origin = r.origin.Sub(geom.V(i, 0, j).Scale(s.space.Size))
	if r.Near == 0 && s.bordersNear(r.Origin) == 0 && float64(i*i)+float64(j*j) < 1<<40 {
		r.id = landblock.Square{X: int32(i), Z: int32(j)}
		return false
	}
	r.id = s.space.At(r.at(r.Near))
	r.Origin = r.origin.Sub(s.space.Origin(r.id))
	return s.bordersNear(r.Origin.AddScaled(r.Dir, r.Near)) > 0
}

// rayThroughColumn searches a column that the ray may leave, and reports whether it has gone on to the next. It does not
// if this is the last that it may search.
func (s *Searcher) rayThroughColumn(q *Search, r *raySearch, last bool) bool {
	next := s.exitColumn(q, r)
	// next == r.id would take a branch for each axis, which could not be predicted.
	if (next.X^r.id.X)|(next.Z^r.id.Z) == 0 || s.leavesExtent(r.id, next) {
		s.rayColumn(q, r)
		return false
	}
	ahead := s.column(next)
	if ahead != nil {
		r.nextRecord = ahead.Record
		s.fetch(ahead, r.at(r.Far).Sub(s.space.Origin(next)))
	}
	if s.rayColumn(q, r); r.Far > q.limit+shape.Slack {
		return false
	}
	if last || max(next.X, next.Z, -next.X, -next.Z) > landblock.MaxIndex {
		q.unknownAt(r.Far)
		return false
	}
	if r.column != nil && ahead != nil && r.column.Quads != ahead.Quads {
		s.raySeam(q, r, r.id, next)
	}
	r.id, r.column, r.Origin, r.Near = next, ahead, r.origin.Sub(s.space.Origin(next)), r.Far
	return true
}

// leavesExtent reports whether a step from one column to another leaves behind everything that there is.
func (s *Searcher) leavesExtent(from, to landblock.Square) bool {
	low, e, size := s.space.Origin(to), &s.extent, s.space.Size
	if bit(low.X > e.Min.X)&bit(low.X < e.Max.X)&bit(low.Z > e.Min.Z)&bit(low.Z < e.Max.Z) != 0 {
		return false
	}
	// Rays come in no order, so this does not branch on the way that they go.
	past := func(step int32, low, extentMin, extentMax, boundsMin, boundsMax float64) int32 {
		return bit(step > 0)&bit(low >= extentMax)&bit(low > boundsMax) | bit(step < 0)&bit(low+size <= extentMin)&bit(low+size < boundsMin)
	}
	return past(to.X-from.X, low.X, e.Min.X, e.Max.X, s.bounds.Min.X, s.bounds.Max.X)|
		past(to.Z-from.Z, low.Z, e.Min.Z, e.Max.Z, s.bounds.Min.Z, s.bounds.Max.Z) != 0
}

// exitColumn cuts the ray where it leaves the present column, and returns the next one; or the same if it ends here.
func (s *Searcher) exitColumn(q *Search, r *raySearch) landblock.Square {
	// Rays come in no order, so this does not branch on their signs. The two tiny terms avoid 0/0: on an axis
	// that the ray does not move along, they put the exit at 2²⁰⁰ or more.
	exit := func(origin, dir float64) (float64, int32) {
		// Both gaps are ready long before the direction has its length.
		gaps, ahead := [2]float64{}, bit(dir >= 0)
		gaps[0], gaps[1] = math.Abs(origin)+0x1p-200, math.Abs(s.space.Size-origin)+0x1p-200
		return gaps[ahead&1] / (math.Abs(dir) + 0x1p-400), 2*ahead - 1
	}
	tx, stepX := exit(r.Origin.X, r.Dir.X)
	tz, stepZ := exit(r.Origin.Z, r.Dir.Z)
	id, expected := r.id, int32(0)
	if t := min(tx, tz); t < r.Far {
		r.Far, expected = max(t, r.Near), 1
		id.X, id.Z = id.X+stepX*bit(tx <= tz), id.Z+stepZ*bit(tz <= tx)
	}
	if s.bordersNear(r.Origin.AddScaled(r.Dir, r.Far)) > expected {
		s.rayBorders(q, r, r.Far)
	}
	return id
}

// rayColumn searches the present column.
func (s *Searcher) rayColumn(q *Search, r *raySearch) {
	c := r.column
	allKnown := c != nil && c.Plain && (c.Surrounded() || s.overhang == 0)
	if allKnown && c.Quads == 0 && c.OwnerTree == 0 && len(c.Guests) == 0 && r.searched[0] == c.Record {
		return // it has only parts, which have been searched
	}
	r.boundRest(q)
	allKnown = allKnown || s.quickKnown(c, &r.box, q.Kinds)
	if !allKnown && q.Any { // it stops at the first hit, so it must already know where unknown space begins
		s.rayUnknown(q, r)
	}
	if c != nil {
		guests := q.Kinds&Parts != 0 && c.NearGuests(&r.box, s.space.Size)
		if guests {
			bvh.Prefetch(&c.Guests[0])
		}
		switch b := c.Record; {
		case b == nil:
		case q.Kinds&Parts != 0 && b.MayTouch(&r.box) && r.firstVisit(b):
			s.rayParts(q, r, b)
		default:
			s.rayGround(q, r, b, &r.Ray)
		}
		if guests {
			s.rayGuests(q, r)
		}
		if c.OwnerTree != 0 && q.Kinds&^Fixed != 0 {
			s.rayOwners(q, r)
		}
	}
	if !allKnown && !q.Any {
		s.rayUnknown(q, r)
	}
}

// boundRest sets the box around what is left of the ray in the present column.
func (r *raySearch) boundRest(q *Search) {
	far := r.Far
	if q.limit < far {
		far = max(r.Near, q.limit)
	}
	boundSegment(&r.box, &r.Ray, far)
}

// boundSegment writes the box around a ray from its Near up to a distance.
func boundSegment(box *geom.Box, r *shape.Ray, far float64) {
	half := float64((far - r.Near) / 2)
	// The reach is raised enough to outweigh rounding.
	middle, reach := r.Origin.AddScaled(r.Dir, r.Near+half), r.Dir.Abs().Scale(half*(1+0x1p-48))
	box.Min, box.Max = middle.Sub(reach), middle.Add(reach)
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
func (s *Searcher) rayUnknown(q *Search, r *raySearch) {
	if r.boundRest(q); s.quickKnown(r.column, &r.box, q.Kinds) {
		return
	}
	// The margins keep rounding from hiding a column whose border the ray runs along.
	s.eachUnknown(r.id, r.box.Shift(s.space.Origin(r.id)).Grow(shape.Slack), q.Kinds, func(absent geom.Box) {
		wide := absent.Grow(shape.Slack)
		if in, out := clipToBox(&wide, r.origin, r.Dir, r.Near, r.Far); in <= out {
			q.unknownAt(in)
		}
	})
}

func (s *Searcher) rayOwners(q *Search, r *raySearch) {
	var walk bvh.Walk
	walk.Aim(r.Origin.AddScaled(r.Dir, r.Near), r.Dir, geom.Vec3{}, max(0, min(r.Far, q.limit)-r.Near))
	walk.Restart(int(r.column.OwnerTree))
	for i := s.owners.Next(&walk); i >= 0 && !q.done(); i = s.owners.Next(&walk) {
		if owner := s.owners.At(i); s.owners.Unchanged(owner, q.Ago) {
			r.testOwner(q, ownerRef(i, owner), owner)
			walk.Limit(max(0, q.limit-r.Near))
		}
	}
}

// rayPast tests the owners that have changed in the last q.Ago ticks, as they were before.
func (s *Searcher) rayPast(q *Search, r *raySearch) {
	r.Far = min(q.limit, maxDistance)
	s.owners.EachPast(q.Ago, segmentBox(r.origin, r.Dir, 0, r.Far).Grow(shape.Slack), func(index int32, o *shadow.Placement) { r.testOwner(q, pastOwnerRef(index, o), o) })
}

func (r *raySearch) testOwner(q *Search, thing Ref, owner *shadow.Placement) {
	bounds := owner.Bounds.Grow(shape.Slack)
	in, out := clipToBox(&bounds, r.origin, r.Dir, 0, q.limit)
	if in > out || !q.accepts(thing, owner.Surface) {
		return
	}
	rot, ray := owner.Rot.Matrix(), shape.Ray{Origin: r.origin.Sub(owner.Pos), Dir: r.Dir, Near: r.Near, Far: r.Far}
	owner.EachPieceAlong(&rot, ray.Origin.AddScaled(r.Dir, in), r.Dir, geom.Vec3{}, out-in, func(p *shadow.Piece, number int32) {
		var found shape.RayHit
		if f := p.Placed(&rot, geom.Vec3{}); p.Shape.Raycast(&f, &ray, q.limit, &found) {
			q.offer(found.Distance, r.at(found.Distance), found.Facing(&f, r.Dir), thing, owner.OfTriangle(p.Shape, found.Triangle), number+max(found.Triangle, 0))
		}
	})
}
