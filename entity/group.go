package entity

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/landblock"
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
	linked []physics.Body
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
		s.reachFrom(&s.live[w.slots[next]])
	}
	slices.SortFunc(w.slots, func(a, b int32) int { return cmp.Compare(s.live[a].id, s.live[b].id) })
	w.bodies = w.bodies[:0]
	for _, slot := range w.slots {
		w.bodies = s.appendBodies(w.bodies, &s.live[slot])
	}
	return w
}

func (s *System) reachFrom(e *entry) {
	w := &s.walk
	w.bodies, w.linked = s.appendBodies(w.bodies[:0], e), w.linked[:0]
	for _, b := range w.bodies {
		w.linked = s.solver.AppendLinked(w.linked, b)
		for j := range s.solver.JointsOf(b) {
			if slot, kept := s.index.byJoint[j.ID()]; kept {
				w.reach(slot)
			}
			first, second, _ := j.Bodies() // it is live
			w.tied = w.tied || !s.keeps(first) || !s.keeps(second)
		}
	}
	for _, id := range e.joints {
		if j, ok := s.solver.Joint(id); ok {
			first, _, _ := j.Bodies()
			w.linked = append(w.linked, first)
		}
	}
	for _, b := range w.linked {
		if slot, kept := s.index.ofBody(b.Owner()); kept {
			w.reach(slot)
		}
	}
}

// keeps reports whether a body is an entity's, or stands for the world.
func (s *System) keeps(b physics.Body) bool {
	_, kept := s.index.ofBody(b.Owner())
	return kept || b == physics.Body{}
}

// capture returns the group that a walk has found, as it is now.
func (s *System) capture(w *walk) (*group, error) {
	assembly, joints, err := s.solver.Capture(w.bodies)
	if err != nil {
		return nil, err
	}
	var jointPlaces map[uint64]int32
	if len(joints) > 0 {
		jointPlaces = make(map[uint64]int32, len(joints))
	}
	for k, j := range joints {
		jointPlaces[j.ID()] = int32(k + 1)
	}
	g := &group{members: make([]member, len(w.slots)), homes: make([]landblock.ID, len(w.slots)), assembly: assembly}
	place := int32(0)
	for k, slot := range w.slots {
		e := &s.live[slot]
		m := member{e.identity, make([]int32, len(e.bodies)), make([]int32, len(e.joints))}
		for n, b := range e.bodies {
			if s.table.Owners.Find(b) != nil {
				place++
				m.bodies[n] = place
			}
		}
		for n, id := range e.joints {
			m.joints[n] = jointPlaces[id]
		}
		at, _ := s.position(e)
		// Nothing is written to another server's landblock, unless the whole group goes there.
		if g.members[k], g.homes[k] = m, s.homeAt(at); k > 0 && (!s.allows(g.homes[k]) || !s.allows(g.homes[0])) {
			g.homes[k] = g.homes[0]
		}
	}
	g.home = g.homes[0]
	return g, nil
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
