package collision

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
)

func (r *raySearch) hasSearched(b *landblock.Record) bool {
	return r.searched[0] == b || r.searched[1] == b || r.searched[2] == b || r.searched[3] == b
}

// firstVisit reports whether a record's parts are still to be searched, and notes that they will be. Neighbours overhang
// each other, so a ray that crosses their border meets each from both columns.
func (r *raySearch) firstVisit(b *landblock.Record) bool {
	if r.hasSearched(b) {
		return false
	}
	r.searched[r.searches%uint(len(r.searched))] = b
	r.searches++
	return true
}

// rayGuests searches a column's guests: the records of other landblocks whose parts reach into it.
func (s *Searcher) rayGuests(q *Search, r *raySearch, c *column.Column, o geom.Vec3, box *geom.Box) {
	if q.limit < r.far {
		if r.remainingBounds(box, q, o); !c.NearGuests(box, s.space.Size) {
			return
		}
	}
	for i := range c.Guests {
		if g := &c.Guests[i]; g.Overlaps(box) && s.mayHitGuest(q, r, g, o) && r.firstVisit(g.Record) {
			s.rayParts(q, r, g.Record, nil)
		}
	}
}

// mayHitGuest reports whether a ray may touch a guest's parts in the present column. Only a short segment of it is
// likely to be within the guest, so the guest's footprint can often tell.
func (s *Searcher) mayHitGuest(q *Search, r *raySearch, g *column.Guest, o geom.Vec3) bool {
	if r.hasSearched(g.Record) {
		return false
	}
	if g.Record == r.nextRecord && q.limit > r.far {
		return g.Record.Tree() != nil || g.Record.HasRecent() // it is about to be searched anyway
	}
	var box geom.Box
	box.Min, box.Max = g.Min.Wide(), g.Max.Wide()
	in, out := clipToBox(&box, o, r.dir, r.near, min(r.far, q.limit))
	if in > out {
		return false
	}
	box.Min, box.Max = segmentBounds(r.origin.Sub(s.space.Origin(g.ID)), r.dir, in, out)
	return g.Record.MayTouch(&box)
}

// rayParts searches a record's parts for all the rest of the ray. If the ray is in the record's own column, ground is
// its segment there, which is tested against the terrain while the first part is being prefetched.
func (s *Searcher) rayParts(q *Search, r *raySearch, b *landblock.Record, ground *shape.Ray) {
	var ray shape.Ray
	r.localRay(&ray, s.space.Origin(b.Square()), r.near, min(r.end, q.limit))
	if b.HasRecent() {
		r.testRecent(q, b, &ray)
		if b.Tree() == nil {
			s.rayGround(q, r, b, ground)
			return
		}
	}
	if ground == nil && b.StoredParts() == 1 || ray.Far-ray.Near > 2*s.space.Size {
		ray.Near, ray.Far = clipToBox(b.LocalBounds(), ray.Origin, ray.Dir, ray.Near, ray.Far)
	}
	if ray.Far < ray.Near || b.StoredParts() == 1 { // the record's bounds are all that its tree could tell
		if s.rayGround(q, r, b, ground); ray.Near <= ray.Far {
			r.testStored(q, b, 0, &ray)
		}
		return
	}
	var walk bvh.Walk
	walk.Aim(ray.Origin.AddScaled(ray.Dir, ray.Near), ray.Dir, geom.Vec3{}, ray.Far-ray.Near)
	i := walk.Next(b.Tree())
	if i >= 0 {
		b.PrefetchStored(i)
	}
	for s.rayGround(q, r, b, ground); i >= 0; i = walk.Next(b.Tree()) {
		// A hit in a later column does not end an any-hit search, since unknown space may yet come before it.
		if r.testStored(q, b, i, &ray); q.done() && q.limit <= r.far {
			return
		}
		walk.Limit(max(0, q.limit-ray.Near))
	}
}

// testRecent tests the parts that edits have put in a record since its tree was built.
func (r *raySearch) testRecent(q *Search, b *landblock.Record, ray *shape.Ray) {
	b.EachRecent(func(box *geom.Box) bool {
		in, out := clipToBox(box, ray.Origin, ray.Dir, ray.Near, min(ray.Far, q.limit+shape.Slack))
		return in <= out
	}, func(p *landblock.Part) {
		within := *ray
		within.Near, within.Far = clipToBox(b.LocalBounds(), ray.Origin, ray.Dir, ray.Near, ray.Far)
		r.testPart(q, b, p, &within)
	})
}

func (r *raySearch) testStored(q *Search, b *landblock.Record, index int, ray *shape.Ray) {
	var p landblock.Part
	if b.ReadStored(index, &p) {
		r.testPart(q, b, &p, ray)
	}
}

func (r *raySearch) testPart(q *Search, b *landblock.Record, p *landblock.Part, ray *shape.Ray) {
	if !q.accepts(partRef(b, p), p.Surface()) {
		return
	}
	var found shape.RayHit
	if s := p.Shape; p.Unturned() && s.Kind() == shape.KindMesh {
		if s.RaycastMesh(p.Pos.Wide(), ray, q.limit, &found) {
			q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), found.Normal, partRef(b, p), p.Surface().OfTriangle(p.Shape, found.Triangle), found.Triangle)
		}
		return
	}
	var frame shape.Frame
	if p.SetFrame(&frame); p.Shape.Raycast(&frame, ray, q.limit, &found) {
		q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), found.Facing(&frame, r.dir), partRef(b, p), p.Surface().OfTriangle(p.Shape, found.Triangle), found.Triangle)
	}
}
