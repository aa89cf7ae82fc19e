package flood

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
)

// Disturb marks the owners in a column whose padded bounds overlap a box of the world.
func (x *Index) Disturb(c *column.Column, box geom.Box, cause Cause) {
	var walk bvh.Walk
	walk.AimBox(x.local(box, c.ID))
	c.EachOwner(&walk, func(owner int32) {
		s := &x.Shadows[owner]
		if !s.queued {
			s.queued, x.queue = true, append(x.queue, owner)
		}
		x.Mark(owner, cause)
	})
}

// Mark adds to why an owner has been disturbed.
func (x *Index) Mark(owner int32, cause Cause) {
	s := &x.Shadows[owner]
	if s.Cause == 0 && cause != 0 {
		x.disturbed = append(x.disturbed, owner)
	}
	s.Cause |= cause
}

// Reflood floods the owners that were marked since it was last called, and returns how many.
func (x *Index) Reflood() int {
	n := len(x.queue)
	for _, owner := range x.queue {
		s := &x.Shadows[owner]
		s.queued = false
		x.flood(s)
	}
	x.queue = x.queue[:0]
	return n
}

// TakeDisturbed yields, in the order of their indices, the owners that commits have disturbed since it was last
// called.
func (x *Index) TakeDisturbed(yield func(owner int32, cause Cause)) {
	slices.Sort(x.disturbed)
	for _, owner := range x.disturbed {
		s := &x.Shadows[owner]
		cause := s.Cause
		if s.Cause = 0; len(s.Links) > 0 {
			yield(owner, cause)
		}
	}
	x.disturbed = x.disturbed[:0]
}
