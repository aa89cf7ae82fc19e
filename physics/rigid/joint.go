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
	// Position is the angle about the axis, counting whole turns; the travel along it; or how far apart the
	// ends of a rope or a distance joint are.
	Position float64
	// Force and Torque are what the joint applied to A at its anchor, in the world's axes.
	Force, Torque geom.Vec3
	// Axes is the travel or the angle on each axis of a six-axis joint.
	Axes [6]float64
}

// State returns how the joint stands.
func (j Joint) State() (JointState, error) {
	own := j.find()
	if own == nil {
		return JointState{}, errStaleJoint
	}
	space := j.solver.stepper.world.Space
	state := JointState{Position: own.Position, Force: space.Out(own.Force), Torque: space.Out(own.Torque)}
	if own.Kind == SixAxis {
		state.Axes = j.solver.stepper.joints.AxesOf(own).Position
	}
	return state, nil
}

// find returns the joint behind the handle, or nil if the handle is zero or stale.
func (j Joint) find() *joint.Entry {
	if j.solver == nil {
		return nil
	}
	own, _ := j.solver.stepper.joints.Find(j.id)
	return own
}

// applyToJoint applies a command that changes a joint.
func applyToJoint[C collision.Command](j Joint, command C) error {
	if j.solver == nil {
		return errStaleJoint
	}
	return apply(j.solver, command)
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
