package scene

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/solid"
)

// fresh reports whether a block's parts are still to be searched, and notes that they will be. Neighbours overhang
// each other, so a ray that crosses their border meets each from both columns.
func (r *raySearch) fresh(b *block.Block) bool {
	if slices.Contains(r.searched[:], b) {
		return false
	}
	r.searched[r.searches%uint(len(r.searched))] = b
	r.searches++
	return true
}

func (s *Scene) rayGuests(q *Query, r *raySearch, c *column.Column, o geom.Vec3, box *geom.Box) {
	if q.limit < r.far {
		if r.stretch(box, q, o); !c.NearGuests(box, s.Space.Size) {
			return
		}
	}
	for i := range c.Guests {
		if g := &c.Guests[i]; g.Overlaps(box) && s.grazes(q, r, g, o) && r.fresh(g.Block) {
			var parts partSearch
			parts.begin(s, q, r, g.Block, c.ID)
			parts.finish(q, r, g.Block)
		}
	}
}

// grazes reports whether a ray may touch a guest's parts in the present column. Only a short stretch of it is
// likely to be within the guest, so the guest's footprint can often tell.
func (s *Scene) grazes(q *Query, r *raySearch, g *column.Guest, o geom.Vec3) bool {
	if slices.Contains(r.searched[:], g.Block) {
		return false
	}
	var box geom.Box
	box.Min, box.Max = g.Min.Wide(), g.Max.Wide()
	in, out := span(&box, o, r.dir, r.near, min(r.far, q.limit))
	if in > out {
		return false
	}
	box.Min, box.Max = segment(r.origin.Sub(s.Space.Origin(g.Block.ID)), r.dir, in, out)
	return g.Block.MayTouch(&box)
}

// partSearch is a search of one block's parts, for all the rest of a ray.
type partSearch struct {
	ray  solid.Ray // as the block sees it
	next int       // the part to test, or -1
	walk bvh.Walk
}

// begin finds the first part to test. The ray is in the column from.
func (p *partSearch) begin(s *Scene, q *Query, r *raySearch, b *block.Block, from block.ID) {
	ray := &p.ray
	r.aim(ray, s.Space.Origin(b.ID), r.near, min(r.end, q.limit))
	if b.ID != from || ray.Far-ray.Near > 2*s.Space.Size {
		ray.Near, ray.Far = span(&b.Bounds, ray.Origin, ray.Dir, ray.Near, ray.Far)
	}
	switch {
	case ray.Far < ray.Near:
		p.next = -1
	case len(b.Parts) > 1: // else the block's bounds are all that its tree could tell
		p.walk.Aim(ray.Origin.AddScaled(ray.Dir, ray.Near), ray.Dir, geom.Vec3{}, ray.Far-ray.Near)
		if p.next = p.walk.Next(b.Tree); p.next >= 0 {
			bvh.Prefetch(&b.Parts[p.next])
		}
	}
}

func (p *partSearch) finish(q *Query, r *raySearch, b *block.Block) {
	var frame solid.Frame
	var found solid.RayHit
	for ; p.next >= 0; p.next = p.walk.Next(b.Tree) {
		if part := &b.Parts[p.next]; q.accepts(partThing(b, part), part.Surface()) {
			if part.SetFrame(&frame); part.Shape.Solid().Raycast(&frame, &p.ray, q.limit, &found) {
				point, normal := r.origin.AddScaled(r.dir, found.Distance), found.Facing(&frame, r.dir)
				q.offer(found.Distance, point, normal, partThing(b, part), part.Surface(), found.Triangle)
			}
		}
		// A hit in a later column does not end a search for any, since it may prove to be beyond the unknown.
		if len(b.Parts) == 1 || q.done() && q.limit <= r.far {
			return
		}
		p.walk.Limit(max(0, q.limit-p.ray.Near))
	}
}
