package rigid

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// change changes a joint and wakes its bodies, unless its kind has no such setting or refusal is an error.
func (j Joint) change(has func(JointKind) error, refusal error, do func(own *joint.Entry)) error {
	joints := j.solver.stepper.joints
	own, at := joints.Find(j.id)
	if own == nil {
		return errStaleJoint
	}
	err := cmp.Or(has(own.Kind), refusal)
	if err == nil {
		joints.Change(at, do)
	}
	return err
}

// drive changes what acts on a joint's one axis.
func (j Joint) drive(refusal error, do func(own *joint.Entry)) error {
	return j.change(hasAxis, refusal, do)
}

func hasAxis(kind JointKind) error {
	if !joint.TraitsOf(kind).Driven {
		return errNotDriven(kind)
	}
	return nil
}

func hasLength(kind JointKind) error {
	if !joint.TraitsOf(kind).Spans {
		return errNoLength
	}
	return nil
}

func hasTargetPose(kind JointKind) error {
	if kind == SixAxis {
		return nil
	}
	return hasAxis(kind)
}

func hasSixAxes(kind JointKind) error {
	if kind != SixAxis {
		return badArgument("only a six-axis joint has Axes")
	}
	return nil
}

// SetMotor replaces the joint's motor, and wakes its bodies. A spherical joint made with no axis has one along Z.
func (j Joint) SetMotor(motor Motor) error { return applyToJoint(j, setMotor{j, motor}) }

type setMotor struct {
	joint Joint `wire:"joint"`
	motor Motor `wire:"motor"`
}

func (setMotor) Name() string { return "rigid.Joint.SetMotor" }

func (c setMotor) Run() error {
	return c.joint.drive(c.motor.check(), func(own *joint.Entry) { c.motor.store(&own.Axis) })
}

// SetLimits replaces the joint's limits, or with nil removes them, and wakes its bodies.
func (j Joint) SetLimits(limits *Limits) error { return applyToJoint(j, setLimits{j, limits}) }

type setLimits struct {
	joint  Joint   `wire:"joint"`
	limits *Limits `wire:"limits"`
}

func (setLimits) Name() string { return "rigid.Joint.SetLimits" }

func (c setLimits) Run() error {
	return c.joint.change(func(kind JointKind) error { return cmp.Or(hasAxis(kind), c.limits.suit(kind)) }, c.limits.check(), func(own *joint.Entry) { c.limits.store(&own.Axis) })
}

// SetLength pays a rope out or winds it in, or changes the length of a rod or the rest length of a distance spring. It
// wakes the bodies.
func (j Joint) SetLength(length float64) error { return applyToJoint(j, setLength{j, length}) }

type setLength struct {
	joint  Joint   `wire:"joint"`
	length float64 `wire:"length"`
}

func (setLength) Name() string { return "rigid.Joint.SetLength" }

func (c setLength) Run() error {
	return c.joint.change(hasLength, checkLength(c.length), func(own *joint.Entry) { own.SetLength(c.length) })
}

// SetSpring replaces the joint's spring, and wakes its bodies.
func (j Joint) SetSpring(spring Spring) error { return applyToJoint(j, setSpring{j, spring}) }

type setSpring struct {
	joint  Joint  `wire:"joint"`
	spring Spring `wire:"spring"`
}

func (setSpring) Name() string { return "rigid.Joint.SetSpring" }

func (c setSpring) Run() error {
	return c.joint.drive(c.spring.check(), func(own *joint.Entry) { c.spring.store(&own.Axis) })
}

// SetFriction replaces the force or the torque of the joint's friction, and wakes its bodies.
func (j Joint) SetFriction(friction float64) error { return applyToJoint(j, setFriction{j, friction}) }

type setFriction struct {
	joint    Joint   `wire:"joint"`
	friction float64 `wire:"friction"`
}

func (setFriction) Name() string { return "rigid.Joint.SetFriction" }

func (c setFriction) Run() error {
	return c.joint.drive(checkFriction(c.friction), func(own *joint.Entry) { own.Friction = c.friction })
}

// SetTarget replaces the angle, the travel or the length toward which the joint's spring pulls, and wakes its bodies.
// For a spherical joint it is a twist with no swing.
func (j Joint) SetTarget(target float64) error { return applyToJoint(j, setTarget{j, target}) }

type setTarget struct {
	joint  Joint   `wire:"joint"`
	target float64 `wire:"target"`
}

func (setTarget) Name() string { return "rigid.Joint.SetTarget" }

func (c setTarget) Run() error {
	return c.joint.drive(checkTarget(c.target), func(own *joint.Entry) { own.Target, own.TargetSwing = c.target, [2]float64{} })
}

// SetTargetPose makes the joint's springs pull A as near to a pose as the joint lets it go, and wakes its bodies. The
// pose is in B's own axes and from B's position, or in the world if there is no B. A spherical or revolute joint reads
// only its rotation.
func (j Joint) SetTargetPose(pose physics.Pose) error { return applyToJoint(j, setTargetPose{j, pose}) }

type setTargetPose struct {
	joint Joint        `wire:"joint"`
	pose  physics.Pose `wire:"pose"`
}

func (setTargetPose) Name() string { return "rigid.Joint.SetTargetPose" }

func (c setTargetPose) Run() error {
	var refusal error
	if !c.pose.Rotation.Finite() || !c.pose.Position.Within(farLimit) {
		refusal = badArgument("a target pose must be finite")
	}
	s := c.joint.solver
	return c.joint.change(hasTargetPose, refusal, func(own *joint.Entry) {
		b := joint.Pose{Rot: geom.Identity()}
		if own.Bodies[1] != body.None {
			b = s.poseAt(own.Bodies[1], physics.Pose{})
		}
		s.stepper.joints.SetTargetPose(own, s.poseAt(own.Bodies[0], c.pose), b)
	})
}

// SetAxis replaces one axis of a six-axis joint, from AlongX to AboutZ, and wakes its bodies.
func (j Joint) SetAxis(index int, axis JointAxis) error {
	return applyToJoint(j, setAxis{j, index, axis})
}

type setAxis struct {
	joint Joint     `wire:"joint"`
	index int       `wire:"index"`
	axis  JointAxis `wire:"axis"`
}

func (setAxis) Name() string { return "rigid.Joint.SetAxis" }

func (c setAxis) Run() error {
	refusal := c.axis.check()
	if c.index < AlongX || c.index > AboutZ {
		refusal = badArgument("%d is not the index of an axis", c.index)
	}
	return c.joint.change(hasSixAxes, refusal, func(own *joint.Entry) { c.axis.store(c.joint.solver.stepper.joints, own, c.index) })
}
