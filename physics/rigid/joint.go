package rigid

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/dynamics"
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
		if own, _ := j.solver.engine.FindJoint(j.id); own != nil {
			space := j.solver.engine.World.Scene.Space
			return JointState{own.Position, space.Out(own.Force), space.Out(own.Torque)}, nil
		}
	}
	return JointState{}, errStaleJoint
}

func (j Joint) change(do func(own *dynamics.Joint, at int32) error) error {
	if j.solver == nil {
		return errStaleJoint
	}
	return j.solver.change(func() error {
		own, at := j.solver.engine.FindJoint(j.id)
		if own == nil {
			return errStaleJoint
		}
		return do(own, at)
	})
}

// drive changes a joint that has an axis, unless refusal is an error, and wakes its bodies.
func (j Joint) drive(refusal error, do func(own *dynamics.Joint)) error {
	return j.change(func(own *dynamics.Joint, at int32) error {
		if kind := JointKind(own.Kind); !kind.traits().Driven {
			return errNotDriven(kind)
		}
		if refusal == nil {
			do(own)
			j.solver.engine.WakeJoint(at)
		}
		return refusal
	})
}

// SetMotor replaces the joint's motor, and wakes its bodies. A spherical joint made with no axis has one along Z.
func (j Joint) SetMotor(motor Motor) error {
	err := j.drive(motor.check(), func(own *dynamics.Joint) { own.MotorSpeed, own.MotorMax = motor.Speed, motor.Max })
	if log := j.solver.journal(err); log != nil {
		log.Called("rigid.Joint.SetMotor", j, motor)
	}
	return err
}

// SetLimits replaces the joint's limits, or with nil removes them, and wakes its bodies.
func (j Joint) SetLimits(limits *Limits) error {
	err := j.drive(limits.check(), func(own *dynamics.Joint) { setLimits(own, limits) })
	if log := j.solver.journal(err); log != nil {
		log.Called("rigid.Joint.SetLimits", j, limits)
	}
	return err
}

// SetLength pays a rope out or winds it in, and wakes its bodies.
func (j Joint) SetLength(length float64) error {
	err := j.change(func(own *dynamics.Joint, at int32) error {
		if JointKind(own.Kind) != Rope {
			return badArgument("only a rope has a length")
		}
		err := checkLength(length)
		if err == nil {
			own.High = length
			j.solver.engine.WakeJoint(at)
		}
		return err
	})
	if log := j.solver.journal(err); log != nil {
		log.Called("rigid.Joint.SetLength", j, length)
	}
	return err
}

// Remove removes the joint, and wakes its bodies.
func (j Joint) Remove() error {
	err := j.change(func(_ *dynamics.Joint, at int32) error {
		j.solver.engine.RemoveJoint(at)
		return nil
	})
	if log := j.solver.journal(err); log != nil {
		log.Called("rigid.Joint.Remove", j)
	}
	return err
}
