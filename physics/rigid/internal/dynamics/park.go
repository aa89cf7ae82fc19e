package dynamics

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// parkBlocked parks the islands in which a body reaches absent content, and lets the other parked ones go on.
func (e *Engine) parkBlocked() {
	blocked := false
	for _, i := range e.moving {
		blocked = blocked || e.bodies[i].blocked
	}
	if blocked {
		if e.markBlocked(); e.wakeToPark() {
			e.unmark(e.moving)
			e.moving = e.awake.list(e.moving)
			e.markBlocked()
		}
		for _, i := range e.moving {
			if e.marks[e.root(i)] {
				e.park(i)
				e.rest(i)
			}
		}
		e.unmark(e.moving)
		e.moving = e.awake.list(e.moving)
	}
	if e.Parked > 0 {
		for _, i := range e.moving {
			if e.World.Bodies[i].State == physics.Parked {
				e.resume(i, physics.Awake)
			}
		}
	}
}

// markBlocked marks the roots of the islands that hold a blocked body.
func (e *Engine) markBlocked() {
	e.findIslands()
	e.parkWithCarriers()
	for _, i := range e.moving {
		if e.bodies[i].blocked {
			e.marks[e.root(i)] = true
		}
	}
}

// park keeps a body's velocity, and asks to hear of commits all along the path that it was about to take.
func (e *Engine) park(i int32) {
	b, shared, sc := &e.bodies[i], &e.World.Bodies[i], e.World
	b.blocked, b.force, b.torque, b.ground.slack = false, vec{}, vec{}, 0
	if box := e.needs(i); sc.Owners.Holds(box) {
		sc.Owners.Want(i, box)
	}
	if shared.State != physics.Parked {
		b.dozing, shared.State = shared.State == physics.Asleep, physics.Parked
		e.Parked++
		e.World.Emit(physics.WasParked, i)
	}
}

func (e *Engine) resume(i int32, state physics.State) {
	e.World.Bodies[i].State = state
	e.Parked--
	e.World.Emit(physics.Resumed, i)
}

// Disturbed looks at what a commit did near a body. It changes nothing unless that matters to the body.
func (e *Engine) Disturbed(i int32, cause shadow.Cause) {
	b := &e.bodies[i]
	e.examined++
	covered := cause&shadow.TerrainChanged != 0
	switch {
	case e.stowed.has(i):
		return // it looks at the static world in every step
	case e.cruising.has(i):
		if e.recheckCorridor(i); covered && !b.buried {
			b.buried, e.buried = true, append(e.buried, i)
		}
		return
	case e.awake.has(i):
		e.recheckGround(i)
	case e.World.Bodies[i].State == physics.Parked:
		e.review(i)
	case !e.known(i):
		e.eachInRing(i, e.park)
	case e.bed(i) != b.bed:
		e.Wake(i)
	default:
		return
	}
	if covered && !b.buried && (e.awake.has(i) || e.World.Bodies[i].State == physics.Parked) {
		if b.buried = true; e.awake.has(i) {
			e.buried = append(e.buried, i)
		}
	}
}

// review lets a parked island go on if all that it needs is there. Sleepers that find what they lay on as it was
// go back to sleep.
func (e *Engine) review(i int32) {
	if e.marks[i] {
		return
	}
	known, undisturbed := true, true
	e.eachInRing(i, func(j int32) {
		e.marks[j], e.reviewed = true, append(e.reviewed, j)
		known = known && e.known(j)
	})
	if !known {
		return
	}
	e.eachInRing(i, func(j int32) { undisturbed = undisturbed && e.bodies[j].dozing && e.bed(j) == e.bodies[j].bed })
	if !undisturbed {
		e.rouse(i)
		return
	}
	e.eachInRing(i, func(j int32) {
		e.bodies[j].dozing, e.bodies[j].buried = false, false
		e.resume(j, physics.Asleep)
	})
}
