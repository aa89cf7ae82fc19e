package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// AddForce adds a force at the centre, and a torque, for the next step. It does not wake the body.
func (e *Engine) AddForce(i int32, force, torque geom.Vec3) {
	e.World.Owners.Touch(i)
	b := &e.bodies[i]
	b.force, b.torque = b.force.Add(force), b.torque.Add(torque)
}

// AddImpulse changes a body's momentum and angular momentum at once. It does not wake the body.
func (e *Engine) AddImpulse(i int32, linear, angular geom.Vec3) {
	shared := &e.World.Bodies[i]
	vel, spin := shared.Vel.AddScaled(linear, e.bodies[i].light), shared.Spin.Add(e.turnBy(i, angular))
	if !computable(vel, spin) {
		e.stop(i)
		return
	}
	shared.Vel, shared.Spin = capped(vel, MaxSpeed), capped(spin, e.bodies[i].maxSpin)
}

// turnBy returns the spin that an angular impulse gives.
func (e *Engine) turnBy(i int32, impulse vec) vec {
	axes := &e.poses[i].axes
	return axes.Apply(e.bodies[i].inverse.Apply(axes.ApplyTransposed(impulse)))
}

// Push is a character leaning or standing on a body. The impulse is spread over the next step, so that contacts
// bear it as a steady load. A body that has gone to sleep under a load sleeps on until the load moves.
func (e *Engine) Push(i int32, point, direction geom.Vec3, speed, most float64) {
	const shifted = 0.01
	b, p, shared := &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
	if shared.State == physics.Parked {
		return
	}
	if e.cruising.has(i) {
		e.Wake(i)
	}
	lever := point.Sub(p.centre)
	local := p.axes.ApplyTransposed(lever)
	if shared.State == physics.Asleep && e.World.Tick-b.leanTick <= 1 && local.Sub(b.leanPoint.Wide()).LenSq() < shifted*shifted {
		b.leanTick = e.World.Tick
		return
	}
	arm := lever.Cross(direction)
	turn := e.turnBy(i, arm)
	now := direction.Dot(shared.Vel.AddScaled(b.force, float64(b.light*dt))) + arm.Dot(shared.Spin) + float64(turn.Dot(b.torque)*dt)
	if impulse := min(most, (speed-now)/(b.light+arm.Dot(turn))); impulse > 0 {
		b.leanPoint, b.leanTick = local.Narrow(), e.World.Tick
		if shared.State == physics.Asleep {
			e.Wake(i)
		}
		e.bear(i, point, direction, impulse/dt)
	}
}

// bear applies a force along a direction. Contacts are springs tuned to a body's own mass, so a light one would be
// pressed into what it lies on. It takes only as much as it can bear, and that takes the rest.
func (e *Engine) bear(i int32, point, direction vec, force float64) {
	const mostAcceleration, mostLayers = 250, 8
	for layer := 1; force > 0 && e.awake.has(i); layer++ {
		own, under := force, int32(none)
		if most := mostAcceleration / e.bodies[i].light; force > most {
			if other, lies := e.beyond(i, direction); lies {
				own, under = most, other
			}
		}
		e.AddForce(i, direction.Scale(own), point.Sub(e.poses[i].centre).Cross(direction).Scale(own))
		if under == none || layer == mostLayers {
			return
		}
		i, force = under, force-own
	}
}

// beyond returns what a body would be pressed most squarely against by a push, if anything.
func (e *Engine) beyond(i int32, direction vec) (other int32, found bool) {
	other, best := none, bearing
	e.eachContact(i, func(c int32) {
		l, square := &e.links[c], e.normal(c).Dot(direction)
		if l.b == i {
			square = -square
		}
		if square > best {
			other, best, found = l.a^l.b^i, square, true
		}
	})
	return other, found
}

// computable reports whether two vectors, and the squares of their lengths, are finite.
func computable(a, b vec) bool { return a.LenSq()+b.LenSq() < 1e300 }

func capped(v vec, limit float64) vec {
	if v.LenSq() > limit*limit {
		return v.Scale(limit / v.Len())
	}
	return v
}

// stop halts a body whose numbers have failed, where it last was.
func (e *Engine) stop(i int32) {
	b, shared := &e.bodies[i], &e.World.Bodies[i]
	shared.Vel, shared.Spin, b.force, b.torque, b.failed = vec{}, vec{}, vec{}, vec{}, false
	e.eachContact(i, func(c int32) { e.contacts[c].forget() })
	e.stopWheels(i)
	e.World.Emit(physics.Stopped, i)
}
