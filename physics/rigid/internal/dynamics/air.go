package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

const (
	// airDensity is in kg/m³.
	airDensity = 1.225
	// gustTicks is how long a gust takes to become the next.
	gustTicks = 32
)

// Wind is the motion of the air: a steady velocity, and gusts of up to Turbulence along each axis.
type Wind struct {
	Velocity   vec     `wire:"Velocity"`
	Turbulence float64 `wire:"Turbulence"`
}

// Flight is a body as a force model sees it: as it is expected to be halfway through a step of Ticks.
type Flight struct {
	Body                   int32
	Ticks                  int
	Reduced                bool
	Centre, Vel, Spin, Air vec
	Rot                    geom.Quat
	Mass                   float64
}

// Model returns the force and the torque of the model with a key.
type Model func(key uint64, f *Flight) (force, torque vec)

// Wind returns the wind.
func (e *Engine) Wind() Wind { return e.wind }

// SetWind changes the wind, and wakes the sleepers that feel it. Those that owe ticks take them in the new wind.
func (e *Engine) SetWind(wind Wind) {
	if wind == e.wind {
		return
	}
	e.wind = wind
	e.stack = e.blown.list(e.stack)
	for _, i := range e.stack {
		if e.World.Owners.Touch(i); !e.cruising.has(i) && !e.frozen.has(i) {
			e.Wake(i)
		}
	}
}

// blowAwake applies the air and the force models for an ordinary step, in the order of the bodies.
func (e *Engine) blowAwake() {
	e.stack = e.blown.both(&e.awake, e.stack)
	for _, i := range e.stack {
		e.blowStep(i)
	}
}

func (e *Engine) blowStep(i int32) { e.blow(i, e.ticks, float64(e.ticks), false) }

// blow adds to a body the force of its drag and its model over some ticks, a number of times. Taking them halfway
// through makes the step second-order: a body that is steered round a circle does not spiral out, even in long steps.
func (e *Engine) blow(i int32, ticks int, times float64, reduced bool) {
	o, b, p, shared := &e.options[i], &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
	half, air := float64(float64(ticks)*(dt/2)), e.wind.Velocity
	if e.wind.Turbulence > 0 && !reduced && !e.World.Savings.Calm {
		air = air.AddScaled(e.gust(i), e.wind.Turbulence)
	}
	if shared.Aboard != 0 {
		air, _ = e.air(i) // a frame carries its own
	}
	var force, torque vec
	if o.Model != 0 && e.Model != nil {
		pull := o.pull
		if e.cruising.has(i) || b.ground.first == none && b.pairs == none && b.joints == none {
			pull.Y -= float64(e.World.Gravity * b.GravityScale)
		} else {
			pull = vec{} // what holds it is not known yet
		}
		f := &e.flight
		f.Body, f.Ticks, f.Reduced, f.Mass = i, ticks, reduced, 1/b.light
		f.Centre, f.Vel = p.centre.AddScaled(shared.Vel, half), shared.Vel.AddScaled(pull, half)
		f.Spin, f.Air, f.Rot = shared.Spin, air, p.rot
		if f.Spin != (vec{}) {
			f.Rot = geom.RotationVector(f.Spin.Scale(half)).Mul(p.rot).Unit()
		}
		force, torque = e.Model(o.Model, f)
	}
	if o.DragArea > 0 {
		// v' = -k|v|v solves to v/(1 + k|v|t), so drag never turns a body round, however light it is.
		through := shared.Vel.Sub(air)
		resistance := float64(airDensity / 2 * o.DragArea * through.Len())
		force = force.AddScaled(through, -resistance/(1+float64(resistance*b.light*(half+half))))
	}
	if o.pull = force.Scale(b.light); computable(o.pull, torque) {
		b.force, b.torque = b.force.AddScaled(force, times), b.torque.AddScaled(torque, times)
		o.pull = capped(o.pull, 2*MaxSpeed/dt)
	} else {
		o.pull = vec{}
		e.stop(i)
	}
	e.World.Owners.Touch(i)
}

// gust returns smooth noise from -1 to 1 along each axis, which follows from the seed, the body and the tick.
func (e *Engine) gust(i int32) vec {
	at, own := e.World.Tick+uint64(i), rng.Hash(e.World.Seed, uint64(i))
	knot := func(k uint64) vec {
		r := rng.Hash(own + k)
		return vec{X: float64(int16(r)), Y: float64(int16(r >> 16)), Z: float64(int16(r >> 32))}.Scale(0x1p-15)
	}
	from, t := knot(at/gustTicks), float64(float64(at%gustTicks)/gustTicks)
	return from.AddScaled(knot(at/gustTicks+1).Sub(from), float64(t*t)*(3-(t+t)))
}
