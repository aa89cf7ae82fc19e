package air

import (
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

// Flight is a body as its force model sees it: in the game's axes, as it is expected to be halfway through the step.
type Flight struct {
	Owner shadow.Owner
	// Tag is that of its surface.
	Tag uint64
	// Dt is the length of this body's step, in seconds. Reduced says that it is at the reduced rate.
	Dt      float64
	Reduced bool
	// Centre is where its centre of mass is.
	Centre         geom.Vec3
	Rotation       geom.Quat
	Velocity, Spin geom.Vec3
	Mass           float64
	// Air is the velocity of the air around it: the wind and, at the full rate, turbulence.
	Air geom.Vec3
}

type keyedModel struct {
	key   uint64
	model func(Flight) (force, torque vec)
}

// Key returns what stands for a model's name in state. It is 0 for no name.
func Key(name string) uint64 {
	if name == "" {
		return 0
	}
	return max(1, xxh3.HashString(name))
}

// AddModel adds a force model.
func (s *Air) AddModel(name string, model func(Flight) (force, torque vec)) {
	s.models = append(s.models, keyedModel{Key(name), model})
}

// Model returns the force model with a key, or nil.
func (s *Air) Model(key uint64) func(Flight) (force, torque vec) {
	for _, m := range s.models {
		if m.key == key {
			return m.model
		}
	}
	return nil
}

// callModel returns the force and the torque of a body's model over some ticks. Taking them halfway through makes the
// step second-order: a body that is steered round a circle does not spiral out, even in long steps.
func (s *Air) callModel(i int32, ticks int, air vec, reduced bool) (force, torque vec) {
	extra, b, p, shared := &s.bodies.Extras[i], s.bodies.At(i), s.bodies.Pose(i), &s.world.Bodies[i]
	model := s.Model(extra.Model)
	if model == nil {
		return force, torque
	}
	var acceleration vec // not known yet for a body that something may hold
	if s.bodies.Ballistic.Has(i) || b.Ground.FirstContact == none && b.FirstPair == none && b.FirstJoint == none {
		acceleration = extra.Acceleration
		acceleration.Y -= float64(s.world.Gravity * b.GravityScale)
	}
	half, rot, space := float64(float64(ticks)*(dt/2)), p.Rot, s.world.Space
	if shared.Spin != (vec{}) {
		rot = geom.RotationVector(shared.Spin.Scale(half)).Mul(rot).Unit()
	}
	force, torque = model(Flight{
		Owner: s.world.Owners.Handle(i), Tag: s.world.Owners.At(i).Tag, Dt: float64(float64(ticks) * dt), Reduced: reduced,
		Centre: space.Out(p.Centre.AddScaled(shared.Vel, half)), Rotation: space.OutQuat(rot),
		Velocity: space.Out(shared.Vel.AddScaled(acceleration, half)), Spin: space.Out(shared.Spin), Mass: 1 / b.InvMass, Air: space.Out(air),
	})
	return space.In(force), space.In(torque)
}
