package physics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// BodyKind says what moves a body.
type BodyKind uint8

// The kinds of body.
const (
	// NoBody is an index that is free, or an owner that the game moves itself.
	NoBody BodyKind = iota
	KinematicBody
	DynamicBody
	CharacterBody
)

// BodyData is the part of a body that its owner does not hold.
type BodyData struct {
	// Vel is the velocity of the body's centre, and Spin its angular velocity. The centre is at Centre in the
	// body's own axes: the centre of mass of a dynamic body, and the origin of any other.
	Vel    geom.Vec3 `wire:"Vel"`
	Spin   geom.Vec3 `wire:"Spin"`
	Centre geom.Vec3 `wire:"Centre"`
	// PrevPos and PrevRot are the pose before tick Moved, the last in which it moved.
	PrevPos geom.Vec3 `wire:"PrevPos"`
	PrevRot geom.Quat `wire:"PrevRot"`
	Moved   uint64    `wire:"Moved"`
	// Mask is the layers that it collides with. See [BodyTable.MayCollide].
	Mask        landblock.Layers `wire:"Mask"`
	Group       Group            `wire:"Group"`
	Restitution float32          `wire:"Restitution"`
	// Slot is for the system that moves the body, to find its own state by.
	Slot int32 `wire:"Slot"`
	// Aboard is one more than the index of the body whose frame it is in, or 0. The stepper sets it.
	Aboard int32    `wire:"Aboard"`
	Kind   BodyKind `wire:"Kind"`
	State  State    `wire:"State"`
	// Relevance is as of the last survey.
	Relevance Relevance `wire:"Relevance"`
	// Skipped is the number of ticks before Moved that its last step also covered.
	Skipped uint8 `wire:"Skipped"`
	// Wet is true from WaterEntered until WaterLeft.
	Wet bool `wire:"Wet"`
}

// CommonDef is what every kind of body is made from, in the game's axes and with its defaults still to be filled in.
type CommonDef struct {
	Kind BodyKind
	// Shape may be nil if there are Parts.
	Shape          *shape.Shape
	Parts          []Part
	Position       geom.Vec3
	Rotation       geom.Quat
	Velocity, Spin geom.Vec3
	Surface        landblock.Surface
	Mask           landblock.Layers
	Group          Group
	Restitution    float64
	Sensor         bool
}

// MaxSetSpeed bounds the speeds and spins that a game may set.
const MaxSetSpeed = 1e5
