package entity

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// walk is the scratch in which a live entity's group is found.
type walk struct {
	// slots is the group in the order of the ids, and bodies its bodies in the same order.
	slots  []int32
	bodies []physics.Body
	// tied is true if one of them is joined to a body that is not kept.
	tied bool

	// seen has, by slot, the number of the last walk that reached it.
	seen   []uint64
	number uint64
	linked []shadow.Owner
}

func (w *walk) reach(slot int32) {
	if w.seen[slot] != w.number {
		w.seen[slot], w.slots = w.number, append(w.slots, slot)
	}
}

// findGroup fills the walk with the entities that touch or are joined to one, directly or not.
func (s *System) findGroup(slot int32) *walk {
	w := &s.walk
	for len(w.seen) < len(s.live) {
		w.seen = append(w.seen, 0)
	}
	w.number++
	w.slots, w.tied = w.slots[:0], false
	w.reach(slot)
	for next := 0; next < len(w.slots); next++ {
		tied := s.eachLinked(&s.live[w.slots[next]], false, w.reach)
		w.tied = w.tied || tied
	}
	slices.SortFunc(w.slots, func(a, b int32) int { return cmp.Compare(s.live[a].id, s.live[b].id) })
	w.bodies = w.bodies[:0]
	for _, slot := range w.slots {
		w.bodies = s.appendBodies(w.bodies, &s.live[slot])
	}
	return w
}

// eachLinked yields the slots of the entities that belong with one, as [rigid.Solver.AppendLinked] finds them. It reports whether
// that is joined to a body that is not kept.
func (s *System) eachLinked(e *entry, quick bool, yield func(slot int32)) (tied bool) {
	linked := s.walk.linked[:0]
	for _, owner := range e.bodies {
		before := len(linked)
		linked = s.solver.AppendLinked(linked, owner, quick)
		if len(s.index.byJoint) == 0 && (quick || len(linked) == before) {
			continue
		}
		b, _ := s.world.Physics().Body(owner)
		for j := range s.solver.JointsOf(b) {
			if slot, kept := s.index.byJoint[j.ID()]; kept {
				yield(slot)
			}
			first, second, _ := j.Bodies() // it is live
			tied = tied || !s.keeps(first) || !s.keeps(second)
		}
	}
	for _, id := range e.joints {
		if j, ok := s.solver.Joint(id); ok {
			first, _, _ := j.Bodies()
			linked = append(linked, first.Owner())
		}
	}
	for _, owner := range linked {
		if slot, kept := s.index.ofBody(owner); kept {
			yield(slot)
		}
	}
	s.walk.linked = linked
	return tied
}

// keeps reports whether a body is an entity's, or stands for the world.
func (s *System) keeps(b physics.Body) bool {
	_, kept := s.index.ofBody(b.Owner())
	return kept || b == physics.Body{}
}

// followed reports whether an observer follows one of a walk's bodies.
func (s *System) followed(w *walk) bool {
	for _, o := range s.world.Streamer().Observers() {
		if body, ok := o.Def().Follow.(interface{ Owner() shadow.Owner }); ok {
			if slot, kept := s.index.ofBody(body.Owner()); kept && w.seen[slot] == w.number {
				return true
			}
		}
	}
	return false
}
