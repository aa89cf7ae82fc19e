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
	t.EachOver(id, box, func(owner int32) {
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
	if n > len(t.shadows)/4 {
		t.relist()
	}
	for _, owner := range t.queue {
		s := &t.shadows[owner]
		s.queued = false
		t.flood(s)
		t.moved.note(owner)
	}
	t.queue = t.queue[:0]
	return n
}

// relist puts both lists in the order of the owners' indices, which is that of their memory. When they hold a good
// share of the owners, this one pass costs less than sorting them, or than flooding in the order of a tree.
func (t *Owners) relist() {
	t.queue, t.disturbed = t.queue[:0], t.disturbed[:0]
	for i := range t.shadows {
		s := &t.shadows[i]
		if s.queued {
			t.queue = append(t.queue, int32(i))
		}
		if s.cause != 0 {
			t.disturbed = append(t.disturbed, int32(i))
		}
	}
}

// maxResting is how many resting owners one tick looks at again, however many a commit disturbed. A box on fine terrain
// takes about 4 µs, so this is a third of the default budget of a step.
const maxResting = 512

// TakeDisturbed yields, in the order of their indices, the owners that commits have disturbed since it was last
// called. Of those that are resting it yields at most 512, and keeps the others for later calls.
func (t *Owners) TakeDisturbed(resting func(owner int32) bool, yield func(owner int32, cause Cause)) {
	slices.Sort(t.disturbed)
	// The share that is taken moves on with each tick, so that no owner waits for ever.
	n, first, kept := len(t.disturbed), 0, 0
	if n > maxResting {
		first = int(t.Now() * maxResting % uint64(n))
	}
	for i, owner := range t.disturbed {
		s := &t.shadows[owner]
		if len(s.links) > 0 && (i+n-first)%n >= maxResting && resting(owner) {
			t.disturbed[kept] = owner
			kept++
			continue
		}
		cause := s.cause
		if s.cause = 0; len(s.links) > 0 {
			yield(owner, cause)
		}
	}
	t.disturbed = t.disturbed[:kept]
}
