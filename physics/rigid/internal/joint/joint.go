// Package joint holds two bodies together. A [Store] holds a world's joints, and chooses how to solve them.
//
// A row is one constraint C on the bodies' poses, with its Jacobian J, so that Ċ = J·v. Package wide derives the rows of
// every kind. Most joints are iterated there, eight at a time and a colour at a time, like contacts. A mechanism that
// iteration cannot hold, such as a light chain with a heavy load, has the same rows solved together by package direct.
package joint

import (
	"github.com/terrane/terrane/geom"
)

type vec = geom.Vec3

// A joint stores its impulses in slots. Version 1 of the format has the impulse on the axis in three parts.
const (
	axisSlot = 5 + iota
	motorSlot
	lowSlot
	highSlot
	coneSlot
	impulseSlots
)

// End is where a joint is fixed to a body, in its axes and from its centre. The joint's axis is the Z of Rot.
type End struct {
	Anchor vec       `wire:"Anchor"`
	Rot    geom.Quat `wire:"Rot"`
}

// Axis is what acts about or along an axis that a joint leaves free.
type Axis struct {
	// Low and High bound the angle or the travel, if it is Limited. High is a rope's length, which is always a bound.
	Limited bool    `wire:"Limited"`
	Low     float64 `wire:"Low"`
	High    float64 `wire:"High"`
	// The motor is off while MotorMax, a force or a torque, is 0.
	MotorSpeed float64 `wire:"MotorSpeed"`
	MotorMax   float64 `wire:"MotorMax"`
	Friction   float64 `wire:"Friction"`
	// The spring pulls toward Target, and is off while Frequency is 0. A SpringMax of 0 is no bound.
	Frequency float64 `wire:"Frequency"`
	Damping   float64 `wire:"Damping"`
	SpringMax float64 `wire:"SpringMax"`
	Target    float64 `wire:"Target"`
}

// Axes is the axes of a six-axis joint: travel along X, Y and Z, and then turns about them.
type Axes struct {
	// Free has a bit for each that is not locked.
	Free uint8   `wire:"Free"`
	Axis [6]Axis `wire:"Axis"`
	// Position is where each was after the last step.
	Position [6]float64 `wire:"Position"`
}

// Joint is all that lasts from step to step. Angles and travel are those of A relative to B.
type Joint struct {
	Kind JointKind `wire:"Kind"`
	// OpenTicks is how long it has been open. While DirectTicks counts down, its mechanism is solved directly.
	OpenTicks   int16 `wire:"OpenTicks"`
	DirectTicks int16 `wire:"DirectTicks"`
	// Position is the angle, counting whole turns, or the travel, or the distance between the ends.
	Position float64 `wire:"Position"`
	// Impulses is that of each row in the last sub-step.
	Impulses [impulseSlots]float64 `wire:"Impulses"`
	// Force and Torque are what the joint last applied to A, at its anchor.
	Force  vec `wire:"Force"`
	Torque vec `wire:"Torque"`
	// Preload is how far a firm joint has shortened its springs, along each row of travel, to be closed under its load.
	Preload geom.Vec3f `wire:"Preload"`
	A       End        `wire:"A"`
	B       End        `wire:"B"`
	// Cone, if above 0, bounds the angle between the two axes of a spherical joint.
	Cone float64 `wire:"Cone"`
	Axis `wire:"inline"`
	// TargetSwing is, with Target as the twist, where a spherical joint's spring pulls. It is a rotation vector at right
	// angles to the axis.
	TargetSwing [2]float64 `wire:"TargetSwing"`
}

func (j *Joint) impulse(slot uint8) float64 {
	if slot == axisSlot {
		return j.Impulses[axisSlot] + j.Impulses[motorSlot] + j.Impulses[lowSlot] - j.Impulses[highSlot]
	}
	return j.Impulses[slot]
}
