package body

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// Traits is what a dynamic body has beyond its shape and its mass.
type Traits struct {
	LinearDamping  float64 `wire:"LinearDamping"`
	AngularDamping float64 `wire:"AngularDamping"`
	GravityScale   float64 `wire:"GravityScale"`
	// Kinds is the static things that it collides with.
	Kinds      collision.Kind `wire:"Kinds"`
	NeverSleep bool           `wire:"NeverSleep"`
	// SleepSpeed is 0 for the constant of that name.
	SleepSpeed        float64 `wire:"SleepSpeed"`
	RollingResistance float64 `wire:"RollingResistance"`
}

// Body is a body's mass and forces, and where its links into each stage begin.
type Body struct {
	// The fields are in the order of how often they are read. What loops over all bodies read comes first, in one cache line.
	InvMass float64 `wire:"light"`
	// StillTicks is its sleep timer.
	StillTicks int32 `wire:"quiet"`
	// Its island takes 2^Refinement times as many sub-steps as usual. Wanted is what its load asked for at the last review.
	Refinement uint8 `wire:"refinement"`
	Wanted     uint8 `wire:"wanted"`
	Placed     bool  `wire:"placed"` // the game has added or moved it since its last step
	// Blocked says that this step would take it into absent content, and Failed that its numbers are not finite.
	Blocked     bool `wire:"blocked"`
	Failed      bool `wire:"failed"`
	Isotropic   bool `wire:"even"`    // its inertia is the same about every axis
	HasMesh     bool `wire:"hasMesh"` // it is kinematic, and a piece is a mesh
	HasCylinder bool `wire:"hasCylinder"`

	FirstPair  int32 `wire:"pairs"`
	FirstJoint int32 `wire:"joints"`
	// Vehicle and Frame are its own, counting from 1, or 0.
	Vehicle int32 `wire:"vehicle"`
	Frame   int32 `wire:"frame"`
	// MaxSpin is the constant MaxSpin, except for a ball or a cylinder, which may roll at any speed.
	MaxSpin float64 `wire:"maxSpin"`
	// Radius is that of the bounding sphere about the centre of mass. The inner sphere fits inside the shape.
	Radius      float64 `wire:"reach"`
	InnerRadius float64 `wire:"inner"`
	InnerCentre vec     `wire:"heart"`

	Traits `wire:"Traits"`
	// Force and Torque are for the next step.
	Force  vec    `wire:"force"`
	Torque vec    `wire:"torque"`
	Drift  Drift  `wire:"drift"`
	Ground Ground `wire:"ground"`
	// The tensors are in the body's own axes.
	InvInertia geom.Tensor `wire:"inverse"`
	Inertia    geom.Tensor `wire:"inertia"`

	// OldLeaf is where a snapshot of version 1 has its padded box. Nothing else reads it.
	OldLeaf int32 `wire:"leaf"`
	// NextInIsland links, in a ring, the bodies that went to sleep or were parked together.
	NextInIsland int32 `wire:"ring"`
	// WokenTick is the tick in which it was last woken, or found no room to go ballistic.
	WokenTick uint64 `wire:"roused"`
	// SupportHash covers the static things that it touched when it went to sleep.
	SupportHash uint64 `wire:"bed"`
	// A character last pushed it at PushPoint, in its own axes, in PushTick.
	PushTick  uint64     `wire:"leanTick"`
	PushPoint geom.Vec3f `wire:"leanPoint"`
	WasAsleep bool       `wire:"dozing"` // it was asleep when it was parked
	Buried    bool       `wire:"buried"` // terrain may have risen over it
}

// Options is how a body meets the air, and what it lets a governor do to it.
type Options struct {
	// Model is the key of its force model, or 0.
	Model uint64 `wire:"Model"`
	// DragArea is its area times its drag coefficient, in m².
	DragArea    float64 `wire:"DragArea"`
	Decimatable bool    `wire:"Decimatable"`
	Expendable  bool    `wire:"Expendable"`
}

// Extra is the state that goes with a body's Options. It is zero for a body that has none.
type Extra struct {
	// Acceleration is what the air and the force model gave it in its last step.
	Acceleration vec `wire:"pull"`
	Options      `wire:"Options"`
	// Snapshots of version 1 have this flag. Nothing reads it.
	OldSlow bool `wire:"slow"`
	// Vel and Spin are those that a frozen body had.
	Vel  vec `wire:"vel"`
	Spin vec `wire:"spin"`
}

// Measure returns the properties of pieces of density 1.
func Measure(pieces []shadow.Piece) shape.MassProperties {
	var sum shape.MassProperties
	for i := range pieces {
		sum = sum.Add(pieces[i].Shape.MassProperties().Placed(&pieces[i].Frame.Rot, pieces[i].Frame.Pos))
	}
	return sum
}

// Init makes the records of a body of any kind, which the world's table already has.
func (t *Table) Init(i int32) {
	for int(i) >= len(t.Bodies) {
		t.Bodies, t.Poses = append(t.Bodies, Body{}), append(t.Poses, Pose{})
	}
	t.Fit()
	b, p, shared := &t.Bodies[i], &t.Poses[i], &t.World.Bodies[i]
	*b, *p = Body{FirstPair: none, FirstJoint: none, NextInIsland: i, Ground: Ground{FirstContact: none}}, Pose{Kind: shared.Kind}
	pieces := t.World.Owners.At(i).Pieces
	for k := range pieces {
		s, f := pieces[k].Shape, &pieces[k].Frame
		at := f.Pos.Sub(shared.Centre)
		core := s.CoreReach(f.Rot.ApplyTransposed(at))
		centre, radius := s.InnerSphere()
		p.CoreRadius, b.Radius = max(p.CoreRadius, core), max(b.Radius, core+s.Radius())
		b.HasMesh, b.HasCylinder = b.HasMesh || s.Kind() == shape.KindMesh, b.HasCylinder || s.Kind() == shape.KindCylinder
		if radius > b.InnerRadius {
			b.InnerRadius, b.InnerCentre = radius, f.Rot.Apply(centre).Add(at)
		}
	}
	if b.HasMesh {
		b.InnerRadius = b.Radius // it has no inside, and so limits nothing
	}
	p.RollAxis = rollAxis(pieces, shared.Centre)
	t.readForm(i)
	t.ReadPose(i)
}

// AddDynamic adds a checked dynamic body, awake, and returns its index.
func (t *Table) AddDynamic(o shadow.Placement, b physics.BodyData, m shape.MassProperties, traits Traits) int32 {
	b.Centre = m.Centre
	i := t.World.Add(o, b)
	t.Init(i)
	own := &t.Bodies[i]
	own.Traits, own.InvMass, own.Inertia, own.InvInertia, own.Isotropic = traits, 1/m.Mass, m.Inertia, m.Inertia.Inverse(), m.Inertia.Isotropic()
	if own.MaxSpin = MaxSpin; own.Isotropic && t.Poses[i].CoreRadius < own.Radius*0x1p-20 || t.Poses[i].RollAxis != (geom.Vec3f{}) {
		own.MaxSpin = min(max(MaxSpin, MaxSpeed/own.InnerRadius), physics.MaxSetSpeed)
	}
	if o.Kind == shadow.Sensor {
		own.Kinds = 0
	}
	t.SetPlaced(i)
	t.Awake.Add(i)
	t.Dynamic++
	return i
}

// SetPlaced notes that the game has added or moved a dynamic body.
func (t *Table) SetPlaced(i int32) {
	t.Bodies[i].Placed = true
	t.Fresh.Add(i)
}

// SetOptions gives a body that has just been added its options, which are not zero.
func (t *Table) SetOptions(i int32, o Options) {
	for int(i) >= len(t.Extras) {
		t.Extras = append(t.Extras, Extra{})
	}
	t.Extras[i] = Extra{Options: o}
}

// Remove forgets a body that every stage has let go of.
func (t *Table) Remove(i int32) {
	if t.Poses[i].Kind == physics.DynamicBody {
		t.Dynamic--
		if t.World.Bodies[i].State == physics.Parked {
			t.Parked--
		}
	}
	if int(i) < len(t.Extras) {
		t.Extras[i] = Extra{}
	}
	t.Awake.Remove(i)
	t.Driven.Remove(i)
	t.Bodies[i], t.Poses[i], t.forms[i] = Body{}, Pose{}, Form{}
}
