package entity

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

// walk finds a live entity's group.
type walk struct {
	slotSet
	// next is how many of them have been looked at.
	next int
	// tied is true if one of those is joined to a body that is not kept.
	tied bool
}

func (w *walk) reset() {
	w.clear()
	w.next, w.tied = 0, false
}

func (w *walk) begin(slot int32) {
	w.reset()
	w.add(slot)
}

// advance adds to a walk what touches or is joined to some more of its entities. It reports whether that has found the whole group.
func (s *System) advance(w *walk, touching rigid.Touching, most int) bool {
	for ; w.next < len(w.slots) && most > 0; w.next, most = w.next+1, most-1 {
		tied := s.eachLinked(&s.live[w.slots[w.next]], touching, func(slot int32) { w.add(slot) })
		w.tied = w.tied || tied
	}
	return w.next == len(w.slots)
}

// eachLinked yields the slots of the entities that belong with one, as [rigid.Solver.AppendLinked] finds them. It reports whether
// that is joined to a body that is not kept.
func (s *System) eachLinked(e *entry, touching rigid.Touching, yield func(slot int32)) (tied bool) {
	linked := s.linked[:0]
	for _, owner := range e.bodies {
		linked = s.solver.AppendLinked(linked, owner, touching)
		if !s.solver.HasJoints(owner) {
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
	s.linked = linked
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
			if slot, kept := s.index.ofBody(body.Owner()); kept && w.has(slot) {
				return true
			}
		}
	}
	return false
}
