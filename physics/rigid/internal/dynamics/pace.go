package dynamics

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// Under load the solver may sit out some ticks, and then take them in one step. That step has the sub-steps of all
// of them, so contacts and joints are as stiff as ever, and what is saved is everything else.

// pacing is how long this step is.
type pacing struct {
	ticks int
	lapse float64 // in seconds
}

// wait reports whether the solver sits this tick out. If not, the step takes all that are owed.
func (e *Engine) wait() bool {
	// The first step of a slower pace is a short one, in which the bodies at the reduced rate catch up.
	if e.owed++; e.owed < min(e.pace, e.World.Savings.StepTicks) && !e.attended() {
		return true
	}
	e.ticks, e.lapse = e.owed, float64(float64(e.owed)*dt)
	e.owed, e.pace = 0, e.World.Savings.StepTicks
	return false
}

// every reports whether this step takes in a tick that is a multiple of a period, after an offset.
func (e *Engine) every(period, offset uint64) bool {
	return (e.World.Tick+offset)%period < uint64(e.ticks)
}

// attended reports whether a dynamic body has to do with something that moves in every tick, or that is steered.
func (e *Engine) attended() bool {
	w := e.World
	for k := range e.vehicles {
		if e.awake.has(e.vehicles[k].body) {
			return true
		}
	}
	for k := range e.frames {
		if w.InMotion(e.frames[k].body) {
			return true
		}
	}
	for _, list := range [...][]int32{w.Kinematics, w.Characters} {
		for _, i := range list {
			if e.nearsBodies(i) {
				return true
			}
		}
	}
	return false
}

// nearsBodies reports whether a kinematic body or a character may meet a dynamic body before the next long step ends.
func (e *Engine) nearsBodies(i int32) bool {
	w, shared, o := &e.workers[0], &e.World.Bodies[i], e.World.Owners.At(i)
	moving := e.World.InMotion(i)
	if moving && e.bodies[i].joints != none {
		return true
	}
	if o.Kind == shadow.Sensor || !moving && shared.Kind == physics.KinematicBody {
		return false
	}
	const ahead = physics.MaxStride * dt
	sway := float64(min(shared.Spin.Len()*ahead, 1) * e.bodies[i].reach)
	box := stretch(o.Bounds.Grow(maxPad+sway), shared.Vel.Scale(ahead))
	w.hits = e.tree.Query(&box, w.hits[:0])
	for _, j := range w.hits {
		if e.mayCollide(i, j) && (moving || e.World.Bodies[j].State == physics.Awake) {
			return true
		}
	}
	return false
}
