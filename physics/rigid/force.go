package rigid

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

var errLoad = badArgument("a force, a torque, an impulse or its point is not finite")

// pushKind is what a push applies.
type pushKind uint8

const (
	addForce pushKind = iota
	addTorque
	addImpulse
	addAngularImpulse
)

// push applies a force or an impulse at a body's centre of mass, or one that only turns it.
type push struct {
	kind   pushKind     `wire:"-"`
	solver *Solver      `wire:"solver"`
	body   physics.Body `wire:"body"`
	vector geom.Vec3    `wire:"vector"`
}

func (c push) Name() string {
	return [...]string{"rigid.Solver.AddForce", "rigid.Solver.AddTorque", "rigid.Solver.AddImpulse", "rigid.Solver.AddAngularImpulse"}[c.kind]
}

func (c push) Run() error {
	i, err := c.solver.wake(c.body, checkLoad(c.vector))
	if err != nil {
		return err
	}
	e := c.solver.stepper
	switch v := e.world.Space.In(c.vector); c.kind {
	case addForce:
		e.bodies.AddForce(i, v, geom.Vec3{})
	case addTorque:
		e.bodies.AddForce(i, geom.Vec3{}, v)
	case addImpulse:
		e.bodies.AddImpulse(i, v, geom.Vec3{})
	case addAngularImpulse:
		e.bodies.AddImpulse(i, geom.Vec3{}, v)
	}
	return nil
}

// pushAt applies a force or an impulse at a point of the world.
type pushAt struct {
	impulse bool         `wire:"-"`
	solver  *Solver      `wire:"solver"`
	body    physics.Body `wire:"body"`
	vector  geom.Vec3    `wire:"vector"`
	point   geom.Vec3    `wire:"point"`
}

func (c pushAt) Name() string {
	if c.impulse {
		return "rigid.Solver.AddImpulseAt"
	}
	return "rigid.Solver.AddForceAt"
}

func (c pushAt) Run() error {
	i, err := c.solver.wake(c.body, cmp.Or(checkLoad(c.vector), checkLoad(c.point)))
	if err != nil {
		return err
	}
	e := c.solver.stepper
	linear := e.world.Space.In(c.vector)
	angular := e.world.Space.In(c.point).Sub(e.bodies.Pose(i).Centre).Cross(linear)
	if c.impulse {
		e.bodies.AddImpulse(i, linear, angular)
	} else {
		e.bodies.AddForce(i, linear, angular)
	}
	return nil
}

func checkLoad(v geom.Vec3) error {
	if !v.Finite() {
		return errLoad
	}
	return nil
}

// AddForce applies a force, in newtons, at a body's centre of mass throughout the next tick. Like the other ways
// of pushing a body, it takes the world's axes and wakes the body.
func (s *Solver) AddForce(body physics.Body, force geom.Vec3) error {
	return apply(s, push{addForce, s, body, force})
}

// AddForceAt applies a force at a point of the world throughout the next tick.
func (s *Solver) AddForceAt(body physics.Body, force, point geom.Vec3) error {
	return apply(s, pushAt{false, s, body, force, point})
}

// AddTorque applies a torque, in N·m, throughout the next tick.
func (s *Solver) AddTorque(body physics.Body, torque geom.Vec3) error {
	return apply(s, push{addTorque, s, body, torque})
}

// AddImpulse changes a body's momentum at once, by an impulse in N·s at its centre of mass.
func (s *Solver) AddImpulse(body physics.Body, impulse geom.Vec3) error {
	return apply(s, push{addImpulse, s, body, impulse})
}

// AddImpulseAt applies an impulse to a body at a point of the world.
func (s *Solver) AddImpulseAt(body physics.Body, impulse, point geom.Vec3) error {
	return apply(s, pushAt{true, s, body, impulse, point})
}

// AddAngularImpulse changes a body's angular momentum at once.
func (s *Solver) AddAngularImpulse(body physics.Body, impulse geom.Vec3) error {
	return apply(s, push{addAngularImpulse, s, body, impulse})
}
