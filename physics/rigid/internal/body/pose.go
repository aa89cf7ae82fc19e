package body

import (
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
)

// Pose is what collision detection reads of a body. It is apart from the rest so that it stays in cache.
//
// A shape is a core, inflated by a radius: a sphere's core is a point, and a capsule's a segment.
type Pose struct {
	// A test of two bodies reads these, which fill three cache lines.
	Centre vec       `wire:"centre"`
	Rot    geom.Quat `wire:"rot"`
	// CoreRadius is how far the core reaches from the centre.
	CoreRadius float64 `wire:"core"`
	// Travel is how far the centre will go in this step if nothing stops it, and TurnTravel how far turning can take
	// any other point of the core.
	Travel     vec              `wire:"travel"`
	TurnTravel float64          `wire:"sway"`
	Axes       geom.Mat3        `wire:"axes"`
	Kind       physics.BodyKind `wire:"kind"`
	// Snapshots of version 1 have these two flags, which lasted only within a step. Nothing reads them.
	OldLeftBox   bool `wire:"refitted"`
	OldSearching bool `wire:"searching"`
	// RollAxis is the axis, in the body's own, about which it is round like a cylinder, or zero.
	RollAxis geom.Vec3f `wire:"rollAxis"`
	_        [8]byte    `wire:"-"`

	// Swept holds the body all through this step, with half the margin.
	Swept geom.Box `wire:"sweep"`
	_     [16]byte `wire:"-"`
}

// Identity is no rotation.
var Identity = geom.Mat3{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}

// Prefetch starts to fetch what a step reads of a body: its record and its pose.
func (t *Table) Prefetch(i int32) {
	b := &t.Bodies[i]
	bvh.PrefetchThree(uintptr(unsafe.Pointer(b)), uintptr(unsafe.Pointer(&b.Ground)), uintptr(unsafe.Pointer(&t.Poses[i])))
}

// PrefetchPrediction is Prefetch for only what is read to predict a body's motion.
func (t *Table) PrefetchPrediction(i int32) {
	b, p, o := &t.Bodies[i], &t.Poses[i], t.World.Owners.At(i)
	bvh.PrefetchLines(&[8]uintptr{
		bvh.Address(b), bvh.Address(&b.GravityScale), bvh.Address(&b.Torque), bvh.Address(&b.Ground.Slack),
		bvh.Address(p), bvh.Address(&p.Travel), bvh.Address(&t.World.Bodies[i].Spin), bvh.Address(&o.Bounds.Max),
	})
}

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
	p.Travel, p.TurnTravel = travel, float64(min(p.Swing(turn).Len(), 1)*p.CoreRadius)
	bounds, grown := &t.World.Owners.At(i).Bounds, Margin/2+p.TurnTravel
	p.Swept.Min, p.Swept.Max = SweepCorners(bounds.Min.Sub(geom.V(grown, grown, grown)), bounds.Max.Add(geom.V(grown, grown, grown)), travel)
	t.CoarseSwept[i] = Coarsen(&p.Swept)
}

// Reach returns the corners of the box in which the body may touch something in this step.
func (p *Pose) Reach() (low, high vec) {
	half := geom.V(Margin/2, Margin/2, Margin/2)
	return p.Swept.Min.Sub(half), p.Swept.Max.Add(half)
}

// Sweep returns the box that b covers as it moves.
func Sweep(b geom.Box, by vec) geom.Box {
	b.Min, b.Max = SweepCorners(b.Min, b.Max, by)
	return b
}

// SweepCorners is Sweep for a box's corners, which travel in registers.
func SweepCorners(low, high, by vec) (vec, vec) {
	ahead := by.Add(by.Abs()).Scale(0.5)
	return low.Add(by.Sub(ahead)), high.Add(ahead)
}
