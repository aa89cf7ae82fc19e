package collision

import (
	"math"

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

// rayGuests searches the column's guests: the records of other landblocks whose parts reach into it.
func (s *Searcher) rayGuests(q *Search, r *raySearch) {
	c := r.column
	if q.limit < r.Far {
		if r.boundRest(q); !c.NearGuests(&r.box, s.space.Size) {
			return
		}
	}
	for i := range c.Guests {
		if g := &c.Guests[i]; g.Overlaps(&r.box) && s.mayHitGuest(q, r, g) && r.firstVisit(g.Record) {
			s.rayParts(q, r, g.Record)
		}
	}
}

// mayHitGuest reports whether a ray may touch a guest's parts in the present column. Only a short segment of it is
// likely to be within the guest, so the guest's footprint can often tell.
func (s *Searcher) mayHitGuest(q *Search, r *raySearch, g *column.Guest) bool {
	if r.hasSearched(g.Record) {
		return false
	}
	if g.Record == r.nextRecord && q.limit > r.Far {
		return g.Record.Tree() != nil || g.Record.HasRecent() // it is about to be searched anyway
	}
	var box geom.Box
	box.Min, box.Max = g.Min.Wide(), g.Max.Wide()
	in, out := clipToBox(&box, r.Origin, r.Dir, r.Near, min(r.Far, q.limit))
	if in > out {
		return false
	}
	box.Min, box.Max = segmentBounds(r.origin.Sub(s.space.Origin(g.ID)), r.Dir, in, out)
	return g.Record.MayTouch(&box)
}

// rayParts searches a record's parts for all the rest of the ray. If it is the present column's own record, it searches
// the ground too.
func (s *Searcher) rayParts(q *Search, r *raySearch, b *landblock.Record) {
	var ray shape.Ray
	r.localRay(&ray, s.space.Origin(b.Square()), r.Near, min(r.end, q.limit))
	if b.HasRecent() {
		r.testRecent(q, b, &ray)
	}
	home, parts := b == r.column.Record, b.StoredParts()
	if !home && parts == 1 || ray.Far-ray.Near > 2*s.space.Size {
		ray.Near, ray.Far = clipToBox(b.LocalBounds(), ray.Origin, ray.Dir, ray.Near, ray.Far)
	}
	ground := home && b.Heightfield().Side() > 0
	if parts > 1 && ray.Near <= ray.Far {
		if !shortAndUpright(&ray) || !s.rayUpright(q, r, b, &ray, ground) {
			s.rayTree(q, r, b, &ray, ground)
		}
		return
	}
	if ground {
		s.rayGround(q, r, b, &r.Ray)
	}
	// The record's bounds are all that a tree of one part could tell.
	if parts == 1 && ray.Near <= ray.Far {
		r.testStored(q, b, 0, &ray)
	}
}

// shortAndUpright reports whether a ray is short and all but upright, as those that look for the ground are. Its box fits it well.
func shortAndUpright(ray *shape.Ray) bool {
	const longest, widest = 4, 0.25
	length := ray.Far - ray.Near
	return length <= longest && (math.Abs(ray.Dir.X)+math.Abs(ray.Dir.Z))*length <= widest
}

// rayUpright is rayTree for such a ray. It meets so few parts that finding them all at once costs less than putting them in order.
// It reports false, and has done nothing, if they are too many after all.
func (s *Searcher) rayUpright(q *Search, r *raySearch, b *landblock.Record, ray *shape.Ray, ground bool) bool {
	var room bvh.Leaves
	var box geom.Box
	boundSegment(&box, ray, ray.Far)
	leaves, ok := b.StoredIn(&box, &room)
	if !ok {
		return false
	}
	b.PrefetchShapes()
	if ground {
		s.rayGround(q, r, b, &r.Ray)
	}
	for _, leaf := range leaves {
		if q.done() && q.limit <= r.Far {
			break
		}
		r.testStored(q, b, int(leaf), ray)
	}
	return true
}

// rayTree searches a record's tree, and perhaps its ground. The two keep pace, so that neither goes far past the other's
// hit. Nodes and parts are seldom in the cache, so the walk stays one leaf ahead.
func (s *Searcher) rayTree(q *Search, r *raySearch, b *landblock.Record, ray *shape.Ray, ground bool) {
	var walk bvh.Walk
	walk.Aim(ray.Origin.AddScaled(ray.Dir, ray.Near), ray.Dir, geom.Vec3{}, ray.Far-ray.Near)
	next := b.NextStored(&walk)
	if next >= 0 {
		b.PrefetchShapes()
	}
	if ground {
		s.beginGround(q, r, b)
	}
	for next >= 0 {
		leaf, entered := next, walk.Entered()
		if distance := ray.Near + float64(entered); r.ground.MayHitBy(distance) {
			s.continueGround(q, r, b, distance)
		}
		walk.Limit(max(0, q.limit-ray.Near))
		if next = b.NextStored(&walk); entered <= walk.Reach() {
			r.testStored(q, b, leaf, ray)
		}
		// A hit in a later column does not end an any-hit search, since unknown space may yet come before it.
		if q.done() && q.limit <= r.Far {
			r.ground.End()
			return
		}
	}
	if r.ground.MayHitBy(q.limit) {
		s.continueGround(q, r, b, q.limit)
	}
	r.ground.End()
}

// testRecent tests the parts that edits have put in a record since its tree was built.
func (r *raySearch) testRecent(q *Search, b *landblock.Record, ray *shape.Ray) {
	b.EachRecent(func(box *geom.Box) bool {
		in, out := clipToBox(box, ray.Origin, ray.Dir, ray.Near, min(ray.Far, q.limit+shape.Slack))
		return in <= out
	}, func(p *landblock.Part) {
		within := *ray
		within.Near, within.Far = clipToBox(b.LocalBounds(), ray.Origin, ray.Dir, ray.Near, ray.Far)
		var found shape.RayHit
		if q.acceptsPart(b, p) && p.Shape.RaycastAt(&p.Pose, &within, q.limit, &found) {
			r.offerPart(q, b, p, &found)
		}
	})
}

// testStored tests a leaf of a record's tree. Most are missed, so unless the filter is likely to spare the test, the rest of
// the part is read only for a hit.
func (r *raySearch) testStored(q *Search, b *landblock.Record, leaf int, ray *shape.Ray) {
	var p landblock.Part
	var found shape.RayHit
	picky := q.Accept != nil || q.Kinds&Parts != Parts || q.Layers != ^landblock.Layers(0)
	if picky && (!b.ReadRest(leaf, &p) || !q.acceptsPart(b, &p)) {
		return
	}
	b.ReadPose(leaf, &p)
	if p.Shape.RaycastAt(&p.Pose, ray, q.limit, &found) && (picky || b.ReadRest(leaf, &p)) {
		r.offerPart(q, b, &p, &found)
	}
}

func (q *Search) acceptsPart(b *landblock.Record, p *landblock.Part) bool {
	return q.Kinds&(Static<<p.Role) != 0 && q.Layers&p.Layers != 0 && (q.Accept == nil || q.Accept(partRef(b, p), p.Surface()))
}

func (r *raySearch) offerPart(q *Search, b *landblock.Record, p *landblock.Part, found *shape.RayHit) {
	q.offer(found.Distance, r.at(found.Distance), found.Normal, partRef(b, p), p.Surface().OfTriangle(p.Shape, found.Triangle), found.Triangle)
}
