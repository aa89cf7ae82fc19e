// Package air applies drag, wind and the game's force models to the bodies that have asked for them.
package air

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

type vec = geom.Vec3

const (
	dt   = physics.TickSeconds
	none = body.None
	// density is the air's, in kg/m³.
	density = 1.225
	// gustTicks is how long a gust takes to become the next.
	gustTicks = 32
)

// Wind is the motion of the air.
type Wind struct {
	Velocity geom.Vec3 `wire:"Velocity"`
	// Turbulence is the most, in m/s, that gusts add along each axis.
	Turbulence float64 `wire:"Turbulence"`
}

// State is the saved part of [Air].
type State struct {
	// Affected holds the bodies that have a drag area or a force model.
	Affected index.Set `wire:"blown"`
	Wind     Wind      `wire:"wind"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.Affected.CopyFrom(&from.Affected)
	s.Wind = from.Wind
}

// Air is the air of a world.
type Air struct {
	State
	world    *physics.BodyTable
	bodies   *body.Table
	carriers *carrier.Frames
	models   []keyedModel
	list     []int32
}

// New returns still air. A frame carries its own.
func New(bodies *body.Table, carriers *carrier.Frames) *Air {
	return &Air{world: bodies.World, bodies: bodies, carriers: carriers}
}

// ApplyAll applies the air and the force models for an ordinary step, in the order of the bodies.
func (s *Air) ApplyAll() {
	s.list = s.Affected.ListBoth(&s.bodies.Awake, s.list)
	for _, i := range s.list {
		s.ApplyStep(i)
	}
}

// ApplyStep does the same for one affected body.
func (s *Air) ApplyStep(i int32) { s.Apply(i, s.bodies.Ticks, float64(s.bodies.Ticks), false) }

// Apply adds to an affected body its drag and its model's force over some ticks, multiplied by times.
//
// Drag is v̇ = -k·|v|·v, with k = ρ·A/2m and v relative to the air. After t seconds that gives v/(1 + k·|v|·t), which
// is the work of the steady force -m·k·|v|·v/(1 + k·|v|·t). So drag never turns a body round, however light it is.
func (s *Air) Apply(i int32, ticks int, times float64, reduced bool) {
	extra, b, shared := &s.bodies.Extras[i], s.bodies.At(i), &s.world.Bodies[i]
	half, air := float64(float64(ticks)*(dt/2)), s.Wind.Velocity
	if s.Wind.Turbulence > 0 && !reduced && !s.world.Savings.Calm {
		air = air.AddScaled(s.gust(i), s.Wind.Turbulence)
	}
	if shared.Aboard != 0 {
		air, _ = s.carriers.Medium(i)
	}
	var force, torque vec
	if extra.Model != 0 {
		force, torque = s.callModel(i, ticks, air, reduced)
	}
	if extra.DragArea > 0 {
		through := shared.Vel.Sub(air)
		resistance := float64(density / 2 * extra.DragArea * through.Len())
		force = force.AddScaled(through, -resistance/(1+float64(resistance*b.InvMass*(half+half))))
	}
	if extra.Acceleration = force.Scale(b.InvMass); body.Finite(extra.Acceleration, torque) {
		b.Force, b.Torque = b.Force.AddScaled(force, times), b.Torque.AddScaled(torque, times)
		extra.Acceleration = body.Clamp(extra.Acceleration, 2*body.MaxSpeed/dt)
	} else {
		extra.Acceleration = vec{}
		s.bodies.Stop(i)
	}
	s.world.Owners.Touch(i)
}

// gust returns smooth noise from -1 to 1 along each axis, which follows from the seed, the body and the tick.
func (s *Air) gust(i int32) vec {
	at, own := s.world.Tick+uint64(i), rng.Hash(s.world.Seed, uint64(i))
	knot := func(k uint64) vec {
		r := rng.Hash(own + k)
		return vec{X: float64(int16(r)), Y: float64(int16(r >> 16)), Z: float64(int16(r >> 32))}.Scale(0x1p-15)
	}
	from, t := knot(at/gustTicks), float64(float64(at%gustTicks)/gustTicks)
	return from.AddScaled(knot(at/gustTicks+1).Sub(from), float64(t*t)*(3-(t+t)))
}
