package dynamics

import "github.com/terrane/terrane/physics"

const (
	// A far, expendable body sleeps once it has been under drowsySpeed, in m/s, at two looks shedTicks apart.
	drowsySpeed = 0.5
	shedTicks   = physics.SurveyTicks / 6
)

// shed is sleep, with islands of expendable bodies put to rest early if the governor asks. An island with any
// other body in it is left alone.
func (e *Engine) shed() {
	w := e.World
	if !w.Savings.Shed || !e.every(shedTicks, 0) || len(e.expendable.words) == 0 {
		e.sleep()
		if e.shedding && !w.Savings.Shed {
			e.shedding = false
			e.thawBelow(physics.Dormant + 1)
		}
		return
	}
	e.shedding = true
	freezing := physics.Dormant
	if most := w.Savings.MaxAwake; most > 0 && len(e.moving)+e.cruising.count()-e.Reduced()+e.Frozen() > most {
		freezing = physics.Far
	}
	e.stack = e.expendable.both(&e.cruising, e.stack)
	for _, i := range e.stack {
		if w.Bodies[i].Relevance >= freezing && !e.reduced.has(i) {
			e.rouse(i)
		}
	}
	e.moving = e.awake.list(e.moving)
	e.findIslands()
	for _, i := range e.moving {
		if !e.expendable.has(i) || !e.plain(i) || !e.drowsy(i) && w.Bodies[i].Relevance < freezing {
			e.marks[e.root(i)] = true
		}
	}
	for _, i := range e.moving {
		if !e.marks[e.root(i)] && e.bodies[i].quiet < sleepTicks {
			if o, shared := &e.options[i], &w.Bodies[i]; shared.Relevance >= freezing {
				o.vel, o.spin = shared.Vel, shared.Spin
				e.frozen.add(i)
			}
			e.bodies[i].quiet = sleepTicks
		}
	}
	e.unmark(e.moving)
	e.sleep()
	// What a moving kinematic body touches has stayed awake.
	e.stack = e.frozen.both(&e.awake, e.stack)
	for _, i := range e.stack {
		e.thaw(i)
		e.bodies[i].quiet = 0
	}
	e.thawBelow(freezing)
}

// drowsy reports whether a far body has been slow, and on something, both now and at the last look.
func (e *Engine) drowsy(i int32) bool {
	o, b, shared := &e.options[i], &e.bodies[i], &e.World.Bodies[i]
	was := o.slow
	o.slow = shared.Relevance >= physics.Far && !b.NeverSleep && e.slot[i] != none && shared.Vel.Len()+float64(shared.Spin.Len()*b.reach) < drowsySpeed
	return was && o.slow || b.quiet >= sleepTicks
}

// thawBelow wakes the frozen bodies that are more relevant than a degree.
func (e *Engine) thawBelow(degree physics.Relevance) {
	e.stack = e.frozen.list(e.stack)
	for _, i := range e.stack {
		if e.World.Bodies[i].Relevance < degree {
			e.rouse(i)
		}
	}
}

// thaw gives a frozen body back its motion.
func (e *Engine) thaw(i int32) {
	o, shared := &e.options[i], &e.World.Bodies[i]
	shared.Vel, shared.Spin, o.vel, o.spin, o.slow = o.vel, o.spin, vec{}, vec{}, false
	e.frozen.remove(i)
	e.World.Owners.Touch(i)
}
