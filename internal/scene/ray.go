package scene

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/solid"
)

// maxColumns ends a search that would go on for ever through an endless, empty sky. What is beyond is unknown.
const maxColumns = 1 << 16

// farthest is beyond any height that something can have.
const farthest = 1e10

// shortRay is the length, in metres, up to which a ray's footprint usually spares it the tree.
const shortRay = 8

// raySearch is a ray on its way through the columns.
type raySearch struct {
	origin, dir geom.Vec3 // in the world
	near, far   float64   // within the present column
	end         float64   // of the whole ray
	// searched holds the last few blocks whose parts have been searched for all the rest of the ray.
	searched [4]*block.Block
	searches uint
}

// aim writes the ray as a landblock sees it.
func (r *raySearch) aim(ray *solid.Ray, origin geom.Vec3, near, far float64) {
	ray.Origin, ray.Dir, ray.Near, ray.Far = r.origin.Sub(origin), r.dir, near, far
}

// Raycast searches along a unit direction, up to limit.
func (s *Scene) Raycast(q *Query, origin, dir geom.Vec3, limit float64) {
	q.begin(limit)
	if q.Ago > 0 {
		s.rayPast(q, origin, dir)
	}
	var r raySearch
	r.origin, r.dir = origin, dir
	end := q.limit
	if end > s.Space.Size {
		extent := s.extent.Grow(1)
		if r.near, end = span(&extent, origin, dir, 0, min(end, farthest)); r.near > end {
			return
		}
	}
	r.end = end
	id := s.Space.At(origin.AddScaled(dir, r.near))
	for count := 0; ; count++ {
		o := origin.Sub(s.Space.Origin(id))
		if count == 0 && s.bordersNear(o.AddScaled(dir, r.near)) > 0 {
			s.rayRim(q, &r, r.near)
		}
		next := id
		if r.far = end; s.bordersNear(o.AddScaled(dir, end)) > 0 {
			next = s.leave(q, &r, id, o)
		}
		s.rayColumn(q, &r, id, o)
		if next == id || r.far > q.limit+solid.Slack {
			break
		}
		if count == maxColumns || max(next.X, next.Z, -next.X, -next.Z) > block.MaxIndex {
			q.unknownAt(r.far)
			break
		}
		s.raySeam(q, &r, id, next)
		id, r.near = next, r.far
	}
	q.end()
}

// bordersNear counts the borders that a local point is beyond, or within twice the slack of.
func (s *Scene) bordersNear(p geom.Vec3) (n int) {
	const low = 2 * solid.Slack
	high := s.Space.Size - low
	if p.X < low || p.X > high {
		n++
	}
	if p.Z < low || p.Z > high {
		n++
	}
	return n
}

// leave cuts the ray where it leaves a column, and returns the next one; or id if it ends here.
func (s *Scene) leave(q *Query, r *raySearch, id block.ID, o geom.Vec3) block.ID {
	exit := func(origin, dir float64) (float64, int32) {
		switch {
		case dir > 0:
			return (s.Space.Size - origin) / dir, 1
		case dir < 0:
			return -origin / dir, -1
		}
		return endless, 0
	}
	tx, stepX := exit(o.X, r.dir.X)
	tz, stepZ := exit(o.Z, r.dir.Z)
	expected := 0
	if t := min(tx, tz); t < r.far {
		r.far, expected = max(t, r.near), 1
		if tx == t {
			id.X += stepX
		}
		if tz == t {
			id.Z += stepZ
		}
	}
	if s.bordersNear(o.AddScaled(r.dir, r.far)) > expected {
		s.rayRim(q, r, r.far)
	}
	return id
}

// rayRim tests the terrain of each landblock that meets at a point of the ray. A ray that runs along a border,
// passes a corner, or starts or ends on a border touches columns that it never enters.
func (s *Scene) rayRim(q *Query, r *raySearch, t float64) {
	p := r.origin.AddScaled(r.dir, t)
	var ray solid.Ray
	for id := range s.Space.Under(geom.Box{Min: p, Max: p}.Grow(4 * solid.Slack)).All {
		if b := s.Block(id); b != nil {
			r.aim(&ray, s.Space.Origin(id), 0, min(q.limit, farthest))
			s.rayGround(q, r, b, &ray)
		}
	}
}

func (s *Scene) rayColumn(q *Query, r *raySearch, id block.ID, o geom.Vec3) {
	c := s.column(id)
	if c != nil {
		bvh.Prefetch(c.Block)
		bvh.Prefetch(c.Heights)
		if r.far-r.near > shortRay {
			bvh.Prefetch(c.Root)
		}
	}
	var box geom.Box
	r.stretch(&box, q, o)
	sure := s.sure(c, &box, q.Kinds)
	if !sure && q.Any { // it stops at a hit, so it must know first what comes too late
		s.rayUnknown(q, r, c, id, o)
	}
	if c != nil {
		s.rayContent(q, r, c, o, &box)
	}
	if !sure && !q.Any {
		s.rayUnknown(q, r, c, id, o)
	}
}

// stretch writes the local box around what is left of the ray in the present column.
func (r *raySearch) stretch(box *geom.Box, q *Query, o geom.Vec3) {
	box.Min, box.Max = segment(o, r.dir, r.near, max(r.near, min(r.far, q.limit)))
}

func (s *Scene) rayContent(q *Query, r *raySearch, c *column.Column, o geom.Vec3, box *geom.Box) {
	guests := q.Kinds&PartKinds != 0 && c.NearGuests(box, s.Space.Size)
	if guests {
		bvh.Prefetch(&c.Guests[0])
	}
	if b := c.Block; b != nil {
		var ray solid.Ray
		ray.Origin, ray.Dir, ray.Near, ray.Far = o, r.dir, r.near, r.far
		if q.Kinds&PartKinds != 0 && b.MayTouch(box) && r.fresh(b) {
			s.rayParts(q, r, b, c.ID, &ray)
		} else {
			s.rayGround(q, r, b, &ray)
		}
	}
	if guests {
		s.rayGuests(q, r, c, o, box)
	}
	if c.Owners > 0 && q.Kinds&^FixedKinds != 0 {
		s.rayOwners(q, r, c, o)
	}
}

// segment returns the corners of the box around a stretch of a line.
func segment(origin, dir geom.Vec3, near, far float64) (low, high geom.Vec3) {
	a, b := origin.AddScaled(dir, near), origin.AddScaled(dir, far)
	return a.Min(b), a.Max(b)
}

func segmentBox(origin, dir geom.Vec3, near, far float64) geom.Box {
	low, high := segment(origin, dir, near, far)
	return geom.Box{Min: low, Max: high}
}

func (s *Scene) rayUnknown(q *Query, r *raySearch, c *column.Column, id block.ID, o geom.Vec3) {
	var local geom.Box
	if r.stretch(&local, q, o); s.sure(c, &local, q.Kinds) {
		return
	}
	// The margins keep rounding from hiding a column whose border the ray runs along.
	s.eachUnknown(id, local.Shift(s.Space.Origin(id)).Grow(solid.Slack), q.Kinds, func(absent geom.Box) {
		wide := absent.Grow(solid.Slack)
		if in, out := span(&wide, r.origin, r.dir, r.near, r.far); in <= out {
			q.unknownAt(in)
		}
	})
}

func (s *Scene) rayOwners(q *Query, r *raySearch, c *column.Column, o geom.Vec3) {
	var walk bvh.Walk
	walk.Aim(o.AddScaled(r.dir, r.near), r.dir, geom.Vec3{}, max(0, min(r.far, q.limit)-r.near))
	c.EachOwner(&walk, func(index int32) {
		if owner := &s.Owners[index]; s.current(q, owner) {
			r.owner(q, ownerThing(index, owner), owner)
		}
	})
}

func (s *Scene) rayPast(q *Query, origin, dir geom.Vec3) {
	r := raySearch{origin: origin, dir: dir, far: min(q.limit, farthest)}
	s.eachFormer(q, segmentBox(origin, dir, 0, r.far).Grow(solid.Slack), func(index int32, o *Owner) { r.owner(q, formerThing(index, o), o) })
}

func (r *raySearch) owner(q *Query, thing Thing, owner *Owner) {
	bounds := owner.Bounds.Grow(solid.Slack)
	if in, out := span(&bounds, r.origin, r.dir, 0, q.limit); in > out || !q.accepts(thing, owner.Surface) {
		return
	}
	rot, ray := owner.Rot.Matrix(), solid.Ray{Origin: r.origin.Sub(owner.Pos), Dir: r.dir, Near: r.near, Far: r.far}
	for i := range owner.Pieces {
		var found solid.RayHit
		if f := owner.Pieces[i].Placed(&rot, geom.Vec3{}); owner.Pieces[i].Solid.Raycast(&f, &ray, q.limit, &found) {
			q.offer(found.Distance, r.origin.AddScaled(r.dir, found.Distance), found.Facing(&f, r.dir), thing, owner.Surface, int32(i))
		}
	}
}
