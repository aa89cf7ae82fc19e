package rigid

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// Limits bound the angle about a joint's axis, or the travel along it. Angles are right-handed and may exceed a turn.
// An end may be infinite. No motor or spring drives a joint through a limit.
type Limits struct{ Low, High float64 }

// Motor drives A about or along a joint's axis at a speed, relative to B. With a Speed of 0 it is friction.
type Motor struct {
	Speed float64
	// Max is the greatest torque or force. At 0 the motor is off.
	Max float64
}

// Spring pulls a joint toward its target. With a Max it is a motor that drives to a position or an orientation.
type Spring struct {
	// Frequency, in Hz, is how fast the joint's two bodies would swing on it with nothing else joined to them. At 0 the
	// spring is off.
	Frequency float64
	// Damping is the damping ratio: 0 swings on, and 1 just does not overshoot.
	Damping float64
	// Max, if above 0, is the greatest force or torque, on each axis.
	Max float64
}

// The indexes of a six-axis joint's Axes. AboutZ is the twist, and counts whole turns. AboutX and AboutY are the parts
// of the swing, as a rotation vector.
const (
	AlongX = iota
	AlongY
	AlongZ
	AboutX
	AboutY
	AboutZ
)

// JointAxis is one axis of a six-axis joint. The zero value is locked, and any other is free.
type JointAxis struct {
	// Free frees an axis on which nothing else acts.
	Free   bool
	Limits *Limits
	Motor  Motor
	// Spring pulls toward Target, an angle or a travel.
	Spring Spring
	Target float64
	// Friction is the force or the torque that resists any motion.
	Friction float64
}

func (a JointAxis) check() error {
	return cmp.Or(a.Limits.check(), a.Motor.check(), a.Spring.check(), checkTarget(a.Target), checkFriction(a.Friction))
}

func (a JointAxis) stored() joint.Axis {
	axis := joint.Axis{Target: a.Target, Friction: a.Friction}
	a.Limits.store(&axis)
	a.Motor.store(&axis)
	a.Spring.store(&axis)
	return axis
}

func (a JointAxis) store(joints *joint.Store, j *joint.Entry, index int) {
	joints.SetAxis(j, index, a.stored(), a != JointAxis{})
}

// farLimit stands in for an infinite limit.
const farLimit = 1e15

func (l *Limits) check() error {
	if l != nil && !(l.Low <= l.High && l.Low <= shape.MaxSize && l.High >= -shape.MaxSize) {
		return badArgument("limits must run from low to high, not from %g to %g", l.Low, l.High)
	}
	return nil
}

// suit refuses limits that a kind of joint could never meet.
func (l *Limits) suit(kind JointKind) error {
	if l != nil && kind == Distance && l.High < 0 {
		return badArgument("a distance joint's greatest length cannot be %g", l.High)
	}
	return nil
}

func (l *Limits) store(a *joint.Axis) {
	if a.Limited = l != nil; a.Limited {
		a.Low, a.High = max(l.Low, -farLimit), min(l.High, farLimit)
	}
}

func (m Motor) check() error {
	if !(math.Abs(m.Speed) <= MaxSpeed && m.Max >= 0 && m.Max <= math.MaxFloat64) {
		return badArgument("a motor needs a speed of at most %d and a finite strength of 0 or more, not %g and %g", MaxSpeed, m.Speed, m.Max)
	}
	return nil
}

func (m Motor) store(a *joint.Axis) { a.MotorSpeed, a.MotorMax = m.Speed, m.Max }

// maxSpring is the greatest frequency and damping ratio. A spring is rigid long before it.
const maxSpring = 10_000

func (s Spring) check() error {
	if !(s.Frequency >= 0 && s.Frequency <= maxSpring && s.Damping >= 0 && s.Damping <= maxSpring && s.Max >= 0 && s.Max <= math.MaxFloat64) {
		return badArgument("a spring needs a frequency and a damping from 0 to %d and a finite strength of 0 or more, not %g, %g and %g", maxSpring, s.Frequency, s.Damping, s.Max)
	}
	return nil
}

func (s Spring) store(a *joint.Axis) {
	a.Frequency, a.Damping, a.SpringMax = s.Frequency, s.Damping, s.Max
}

func checkTarget(target float64) error {
	if !(math.Abs(target) <= shape.MaxSize) {
		return badArgument("a spring's target must be within %g of 0, not %g", shape.MaxSize, target)
	}
	return nil
}

func checkFriction(friction float64) error {
	if !(friction >= 0 && friction <= math.MaxFloat64) {
		return badArgument("a joint's friction must be finite and 0 or more, not %g", friction)
	}
	return nil
}
