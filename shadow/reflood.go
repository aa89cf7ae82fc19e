package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Cause is a set of reasons why a commit disturbed an owner.
type Cause uint8

// The causes.
const (
	// ContentChanged is a change to something near the owner, or to whether that is known.
	ContentChanged Cause = 1 << iota
	// TerrainChanged is terrain that arrived or changed over or under the owner.
	TerrainChanged
)

// Disturb marks the owners over a landblock whose padded bounds overlap a box of the world, for [Owners.Reflood].
func (t *Owners) Disturb(id landblock.Square, box geom.Box, cause Cause) {
	t.eachOver(id, box, func(owner int32) {
		if s := &t.shadows[owner]; !s.queued {
			s.queued, t.queue = true, append(t.queue, owner)
		}
		t.mark(owner, cause)
	})
}

// mark adds to why an owner has been disturbed.
func (t *Owners) mark(owner int32, cause Cause) {
	s := &t.shadows[owner]
	if s.cause == 0 && cause != 0 {
		t.disturbed = append(t.disturbed, owner)
	}
	s.cause |= cause
}

// Reflood floods the owners that were marked since it was last called, and returns how many.
func (t *Owners) Reflood() int {
	n := len(t.queue)
	for _, owner := range t.queue {
		s := &t.shadows[owner]
		s.queued = false
		t.flood(s)
	}
	t.queue = t.queue[:0]
	return n
}

// TakeDisturbed yields, in the order of their indices, the owners that commits have disturbed since it was last
// called.
func (t *Owners) TakeDisturbed(yield func(owner int32, cause Cause)) {
	slices.Sort(t.disturbed)
	for _, owner := range t.disturbed {
		s := &t.shadows[owner]
		cause := s.cause
		if s.cause = 0; len(s.links) > 0 {
			yield(owner, cause)
		}
	}
	t.disturbed = t.disturbed[:0]
}
