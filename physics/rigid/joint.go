package rigid

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

var errStaleJoint = fmt.Errorf("%w: the joint has broken or been removed", collision.ErrStale)

// Joint is the handle of a joint. It can be copied and compared. Once the joint has broken, or it or either of its
// bodies has been removed, its methods return an error that wraps collision.ErrStale.
type Joint struct {
	solver *Solver `wire:"solver"`
	id     uint64  `wire:"id"`
}

// ID returns what a physics.JointBroke event knows the joint as.
func (j Joint) ID() uint64 { return j.id }

// JointState is how a joint stood in the last tick that its bodies were awake.
type JointState struct {
	// Position is the angle about the axis, counting whole turns; the travel along it; or how far apart a rope's
	// ends are.
	Position float64
	// Force and Torque are what the joint applied to A at its anchor, in the world's axes.
	Force, Torque geom.Vec3
}

// State returns how the joint stands.
func (j Joint) State() (JointState, error) {
	if j.solver != nil {
		if own, _ := j.solver.stepper.joints.Find(j.id); own != nil {
			space := j.solver.stepper.world.Space
			return JointState{own.Position, space.Out(own.Force), space.Out(own.Torque)}, nil
		}
	}
	return JointState{}, errStaleJoint
}

// applyToJoint applies a command that changes a joint.
func applyToJoint[C collision.Command](j Joint, command C) error {
	if j.solver == nil {
		return errStaleJoint
	}
	return apply(j.solver, command)
}

// drive changes a joint that has an axis, unless refusal is an error, and wakes its bodies.
func (j Joint) drive(refusal error, do func(own *joint.Entry)) error {
	own, at := j.solver.stepper.joints.Find(j.id)
	switch {
	case own == nil:
		return errStaleJoint
	case !joint.TraitsOf(own.Kind).Driven:
		return errNotDriven(own.Kind)
	case refusal == nil:
		do(own)
		j.solver.stepper.joints.WakeBodies(at)
	}
	return refusal
}

// SetMotor replaces the joint's motor, and wakes its bodies. A spherical joint made with no axis has one along Z.
func (j Joint) SetMotor(motor Motor) error { return applyToJoint(j, setMotor{j, motor}) }

type setMotor struct {
	joint Joint `wire:"joint"`
	motor Motor `wire:"motor"`
}

func (setMotor) Name() string { return "rigid.Joint.SetMotor" }

func (c setMotor) Run() error {
	return c.joint.drive(c.motor.check(), func(own *joint.Entry) { own.MotorSpeed, own.MotorMax = c.motor.Speed, c.motor.Max })
}

// SetLimits replaces the joint's limits, or with nil removes them, and wakes its bodies.
func (j Joint) SetLimits(limits *Limits) error { return applyToJoint(j, setLimits{j, limits}) }

type setLimits struct {
	joint  Joint   `wire:"joint"`
	limits *Limits `wire:"limits"`
}

func (setLimits) Name() string { return "rigid.Joint.SetLimits" }

func (c setLimits) Run() error {
	return c.joint.drive(c.limits.check(), func(own *joint.Entry) { storeLimits(own, c.limits) })
}

// SetLength pays a rope out or winds it in, and wakes its bodies.
func (j Joint) SetLength(length float64) error { return applyToJoint(j, setLength{j, length}) }

type setLength struct {
	joint  Joint   `wire:"joint"`
	length float64 `wire:"length"`
}

func (setLength) Name() string { return "rigid.Joint.SetLength" }

func (c setLength) Run() error {
	e := c.joint.solver.stepper
	own, at := e.joints.Find(c.joint.id)
	switch {
	case own == nil:
		return errStaleJoint
	case own.Kind != Rope:
		return badArgument("only a rope has a length")
	}
	err := checkLength(c.length)
	if err == nil {
		own.High = c.length
		e.joints.WakeBodies(at)
	}
	return err
}

// Remove removes the joint, and wakes its bodies.
func (j Joint) Remove() error { return applyToJoint(j, removeJoint{j}) }

type removeJoint struct {
	joint Joint `wire:"joint"`
}

func (removeJoint) Name() string { return "rigid.Joint.Remove" }

func (c removeJoint) Run() error {
	e := c.joint.solver.stepper
	own, at := e.joints.Find(c.joint.id)
	if own == nil {
		return errStaleJoint
	}
	e.removeJoint(at)
	return nil
}
