package body

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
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
	t.CoarseSwept[i] = Coarsen(&p.Swept)
}

// SetMotion sets a body's motion in this step, and sweeps its bounds along it. A worker may call it.
func (t *Table) SetMotion(i int32, travel, turn vec) {
	p := &t.Poses[i]
	turn = p.Swing(turn)
	p.Travel, p.TurnTravel = travel, float64(min(turn.Len(), 1)*p.CoreRadius)
	bounds, grown := &t.World.Owners.At(i).Bounds, Margin/2+p.TurnTravel
	ahead := travel.Add(travel.Abs()).Scale(0.5)
	p.Swept.Min, p.Swept.Max = bounds.Min.Sub(geom.V(grown, grown, grown)).Add(travel.Sub(ahead)), bounds.Max.Add(geom.V(grown, grown, grown)).Add(ahead)
	t.CoarseSwept[i] = Coarsen(&p.Swept)
}

// Sweep returns the box that b covers as it moves.
func Sweep(b geom.Box, by vec) geom.Box {
	size := by.Abs()
	return geom.Box{Min: b.Min.AddScaled(by.Sub(size), 0.5), Max: b.Max.AddScaled(by.Add(size), 0.5)}
}
