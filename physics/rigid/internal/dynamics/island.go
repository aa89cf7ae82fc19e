package dynamics

import "github.com/terrane/terrane/physics"

// sleepTicks is how long every body of an island must be quiet before it sleeps.
const sleepTicks = physics.TickRate / 2

// islands groups the awake bodies that touch or are joined. They are found afresh in each step that may put some
// to rest, so none ever has to be split.
type islands struct {
	// parent is, by body, a forest whose roots are the islands' lowest bodies.
	parent []int32
	roused bool
}

func (s *islands) root(i int32) int32 {
	for s.parent[i] != i {
		s.parent[i] = s.parent[s.parent[i]]
		i = s.parent[i]
	}
	return i
}

func (s *islands) unite(i, j int32) {
	i, j = s.root(i), s.root(j)
	s.parent[max(i, j)] = min(i, j)
}

// findIslands also keeps awake whatever a moving kinematic body touches or holds.
func (e *Engine) findIslands() {
	for _, i := range e.moving {
		e.parent[i] = i
	}
	tie := func(a, b int32) {
		switch {
		case a == none:
		case e.awake.has(a):
			e.unite(a, b)
		case e.driving.has(a):
			e.bodies[b].quiet = 0
		}
	}
	e.eachTie(tie)
	e.eachSupport(tie)
}

// eachTie yields the two sides of each live contact and taut joint. The second is dynamic, and the first may be none.
func (e *Engine) eachTie(tie func(a, b int32)) {
	e.stack = e.live.list(e.stack)
	for _, at := range e.stack {
		tie(e.links[at].a, e.links[at].b)
	}
	e.stack = e.taut.list(e.stack)
	for _, at := range e.stack {
		j := &e.joints[at]
		a, _ := e.movedBy(at)
		tie(j.other(a), a)
	}
}

// sleep puts to sleep the islands in which every body has been quiet for long enough.
func (e *Engine) sleep() {
	ready := false
	for _, i := range e.moving {
		if e.bodies[i].quiet >= sleepTicks {
			ready = true
			break
		}
	}
	if !ready {
		return
	}
	e.findIslands()
	for _, i := range e.moving {
		if e.bodies[i].quiet < sleepTicks {
			e.marks[e.root(i)] = true
		}
	}
	for _, i := range e.moving {
		if !e.marks[e.root(i)] {
			shared := &e.World.Bodies[i]
			shared.Vel, shared.Spin, shared.State = vec{}, vec{}, physics.Asleep
			p := &e.poses[i]
			p.aim(vec{}, vec{}, &e.World.Owners.At(i).Bounds)
			e.bodies[i].bed = e.bed(i)
			e.stopWheels(i)
			e.rest(i)
			e.World.Emit(physics.FellAsleep, i)
		}
	}
	e.unmark(e.moving)
}

// rest takes a body out of the steps and into the ring of its island. Bodies must come in order.
func (e *Engine) rest(i int32) {
	b, root := &e.bodies[i], &e.bodies[e.root(i)]
	b.ring, root.ring = root.ring, i
	e.awake.remove(i)
	e.World.Owners.Touch(i)
	e.deactivate(i)
	e.eachContact(i, e.live.remove)
	for at := b.joints; at != none; at = e.joints[at].after(i) {
		e.taut.remove(at)
	}
}

// Wake brings a dynamic body and its island back into the steps, and starts its time to sleep afresh. One that
// was parked stays so until a step finds that it can go on. It ignores any other body, and none.
func (e *Engine) Wake(i int32) {
	if i != none && e.poses[i].kind == physics.DynamicBody {
		if e.bodies[i].quiet, e.bodies[i].roused = 0, e.World.Tick; e.World.Bodies[i].Aboard != 0 {
			e.riders[i].calm = 0
		}
		e.World.Owners.Touch(i)
		e.rouse(i)
	}
}

func (e *Engine) rouse(i int32) {
	for !e.awake.has(i) {
		b, shared := &e.bodies[i], &e.World.Bodies[i]
		e.recall(i)
		if e.awake.add(i); e.stowed.has(i) {
			e.stowed.remove(i)
			e.driving.remove(i)
			e.riders[i].calm = 0
		}
		e.World.Owners.Touch(i)
		for at := b.pairs; at != none; at = e.pairs[at].after(i) {
			e.active.add(at)
		}
		e.eachContact(i, e.live.add)
		for at := b.joints; at != none; at = e.joints[at].after(i) {
			e.taut.add(at)
		}
		if shared.State == physics.Asleep {
			shared.State = physics.Awake
			e.World.Emit(physics.Woke, i)
		} else if b.buried {
			e.buried = append(e.buried, i)
		}
		// Commits are not followed for a body at rest, beyond what it touches.
		b.ground.slack, b.quiet, b.dozing, e.roused = 0, 0, false, true
		i, b.ring = b.ring, i
	}
}

// eachInRing yields the bodies that rest with i, and i.
func (e *Engine) eachInRing(i int32, yield func(int32)) {
	for at := e.bodies[i].ring; ; at = e.bodies[at].ring {
		if yield(at); at == i {
			return
		}
	}
}
