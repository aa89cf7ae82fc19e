package body

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// Pose is what collision detection reads of a body. It is apart from the rest so that it stays in cache.
//
// A shape is a core, inflated by a radius: a sphere's core is a point, and a capsule's a segment.
type Pose struct {
	// Swept holds the body all through this step, with half the margin.
	Swept geom.Box         `wire:"sweep"`
	Kind  physics.BodyKind `wire:"kind"`
	// Snapshots of version 1 have these two flags, which lasted only within a step. Nothing reads them.
	OldLeftBox   bool `wire:"refitted"`
	OldSearching bool `wire:"searching"`
	// CoreRadius is how far the core reaches from the centre.
	CoreRadius float64 `wire:"core"`
	// Travel is how far the centre will go in this step if nothing stops it, and TurnTravel how far turning can take
	// any other point of the core.
	Travel     vec       `wire:"travel"`
	TurnTravel float64   `wire:"sway"`
	Centre     vec       `wire:"centre"`
	Rot        geom.Quat `wire:"rot"`
	Axes       geom.Mat3 `wire:"axes"`
	// RollAxis is the axis, in the body's own, about which it is round like a cylinder, or zero.
	RollAxis geom.Vec3f `wire:"rollAxis"`
}

// Identity is no rotation.
var Identity = geom.Mat3{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}

// ReadPose takes a body's pose from its owner, with no predicted motion.
func (t *Table) ReadPose(i int32) {
	p, o := &t.Poses[i], t.World.Owners.At(i)
	p.Rot, p.Axes = o.Rot, o.Rot.Matrix()
	p.Centre = o.Pos.Add(p.Axes.Apply(t.World.Bodies[i].Centre))
	p.Travel, p.TurnTravel, p.Swept = vec{}, 0, o.Bounds.Grow(Margin/2)
}

// Predict sets the motion of this step, and sweeps the body's bounds along it.
func (p *Pose) Predict(travel, turn vec, bounds *geom.Box) {
	p.Travel, p.TurnTravel = travel, float64(min(turn.Len(), 1)*p.CoreRadius)
	p.Swept = Sweep(bounds.Grow(Margin/2+p.TurnTravel), travel)
}

// Sweep returns the box that b covers as it moves.
func Sweep(b geom.Box, by vec) geom.Box {
	size := by.Abs()
	return geom.Box{Min: b.Min.AddScaled(by.Sub(size), 0.5), Max: b.Max.AddScaled(by.Add(size), 0.5)}
}

// BoundsOf returns the bounds of a body's pieces at a pose.
func BoundsOf(pieces []shadow.Piece, axes *geom.Mat3, pos vec) geom.Box {
	frame := shape.Frame{Rot: *axes, Scale: pieces[0].Frame.Scale, Pos: pos}
	if f := &pieces[0].Frame; f.Pos != (vec{}) || f.Rot != Identity {
		frame = pieces[0].Placed(axes, pos)
	}
	bounds := pieces[0].Shape.BoundsIn(&frame)
	for k := 1; k < len(pieces); k++ {
		frame = pieces[k].Placed(axes, pos)
		bounds = bounds.Union(pieces[k].Shape.BoundsIn(&frame))
	}
	return bounds
}
