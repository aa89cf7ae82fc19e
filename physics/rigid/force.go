package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

var errLoad = badArgument("a force, a torque, an impulse or its point is not finite")

// load is something applied to a body, in the game's axes: a part at point, or else at the centre of mass, and a
// part that only turns.
type load struct {
	linear, angular, point geom.Vec3
	atPoint, sudden        bool
}

func (s *Solver) apply(body physics.Body, l load) error {
	var refusal error
	if !l.linear.Finite() || !l.angular.Finite() || !l.point.Finite() {
		refusal = errLoad
	}
	return s.alter(body, refusal, func(i int32) {
		e := s.engine
		space := e.World.Scene.Space
		linear, angular := space.In(l.linear), space.In(l.angular)
		if l.atPoint {
			angular = space.In(l.point).Sub(e.Centre(i)).Cross(linear)
		}
		if l.sudden {
			e.AddImpulse(i, linear, angular)
		} else {
			e.AddForce(i, linear, angular)
		}
	})
}

// AddForce applies a force, in newtons, at a body's centre of mass throughout the next tick. Like the other ways
// of pushing a body, it takes the world's axes and wakes the body.
func (s *Solver) AddForce(body physics.Body, force geom.Vec3) error {
	err := s.apply(body, load{linear: force})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddForce", s, body, force)
	}
	return err
}

// AddForceAt applies a force at a point of the world throughout the next tick.
func (s *Solver) AddForceAt(body physics.Body, force, point geom.Vec3) error {
	err := s.apply(body, load{linear: force, point: point, atPoint: true})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddForceAt", s, body, force, point)
	}
	return err
}

// AddTorque applies a torque, in N·m, throughout the next tick.
func (s *Solver) AddTorque(body physics.Body, torque geom.Vec3) error {
	err := s.apply(body, load{angular: torque})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddTorque", s, body, torque)
	}
	return err
}

// AddImpulse changes a body's momentum at once, by an impulse in N·s at its centre of mass.
func (s *Solver) AddImpulse(body physics.Body, impulse geom.Vec3) error {
	err := s.apply(body, load{linear: impulse, sudden: true})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddImpulse", s, body, impulse)
	}
	return err
}

// AddImpulseAt strikes a body at a point of the world.
func (s *Solver) AddImpulseAt(body physics.Body, impulse, point geom.Vec3) error {
	err := s.apply(body, load{linear: impulse, point: point, atPoint: true, sudden: true})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddImpulseAt", s, body, impulse, point)
	}
	return err
}

// AddAngularImpulse changes a body's angular momentum at once.
func (s *Solver) AddAngularImpulse(body physics.Body, impulse geom.Vec3) error {
	err := s.apply(body, load{angular: impulse, sudden: true})
	if j := s.journal(err); j != nil {
		j.Called("rigid.Solver.AddAngularImpulse", s, body, impulse)
	}
	return err
}
