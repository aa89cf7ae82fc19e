package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/shadow"
)

// characterMass is what a character weighs to a body that hits it, in kg.
const characterMass = 80

// pose is what the narrow phase reads of a body, apart from the rest so that it stays in cache.
type pose struct {
	centre vec       `wire:"centre"`
	rot    geom.Quat `wire:"rot"`
	axes   geom.Mat3 `wire:"axes"`
	// travel is how far the centre will go in this step if nothing stops it, and sway how far turning can take any
	// other point of the core. sweep holds the body all the way, with half the margin.
	travel vec      `wire:"travel"`
	sway   float64  `wire:"sway"`
	sweep  geom.Box `wire:"sweep"`
	// core is how far the shape reaches from the centre, not counting the radius of a lone sphere or capsule.
	core float64          `wire:"core"`
	kind physics.BodyKind `wire:"kind"`
	// refitted is true while the pairs of a body that has left its padded box are still to be checked, and searching
	// while it looks for new ones.
	refitted  bool `wire:"refitted"`
	searching bool `wire:"searching"`
}

// Traits is what a dynamic body has beyond its shape and its mass.
type Traits struct {
	LinearDamping  float64 `wire:"LinearDamping"`
	AngularDamping float64 `wire:"AngularDamping"`
	GravityScale   float64 `wire:"GravityScale"`
	// Kinds is the static things that it collides with.
	Kinds      collision.Kind `wire:"Kinds"`
	NeverSleep bool           `wire:"NeverSleep"`
}

type body struct {
	Traits `wire:"Traits"`
	// light is the inverse mass. The tensors are in the body's own axes.
	light   float64     `wire:"light"`
	inertia geom.Tensor `wire:"inertia"`
	inverse geom.Tensor `wire:"inverse"`
	// maxSpin is MaxSpin, but for a ball, whose shape turning does not move: that may roll at any speed.
	maxSpin float64 `wire:"maxSpin"`
	// force and torque are for the next step.
	force  vec `wire:"force"`
	torque vec `wire:"torque"`
	// reach is how far the shape extends from the centre. A ball of radius inner fits in it at heart.
	reach float64 `wire:"reach"`
	inner float64 `wire:"inner"`
	heart vec     `wire:"heart"`

	leaf   int32  `wire:"leaf"` // in the tree, or 0
	pairs  int32  `wire:"pairs"`
	joints int32  `wire:"joints"` // the first of each
	ground ground `wire:"ground"`
	// vehicle and frame are its own, counting from 1, or 0.
	vehicle int32 `wire:"vehicle"`
	frame   int32 `wire:"frame"`

	// ring links the bodies that went to sleep, or were parked, together.
	ring int32 `wire:"ring"`
	// quiet counts the ticks that it has been nearly still.
	quiet int32 `wire:"quiet"`
	// roused is the tick in which it was last woken, or found no room to cruise.
	roused uint64 `wire:"roused"`
	// bed is a hash of the static things that a sleeper touches.
	bed uint64 `wire:"bed"`
	// A character last pushed it at leanPoint, in its own axes, in tick leanTick.
	leanPoint geom.Vec3f `wire:"leanPoint"`
	leanTick  uint64     `wire:"leanTick"`

	even   bool `wire:"even"`   // its inertia is the same about every axis
	dozing bool `wire:"dozing"` // it was asleep when it was parked
	buried bool `wire:"buried"` // it is in State.buried, or parked and to be put there
	// blocked and failed say that in this step it reaches absent content, or cannot go on at all.
	blocked bool `wire:"blocked"`
	failed  bool `wire:"failed"`
}

// Measure returns the properties of pieces of density 1.
func Measure(pieces []shadow.Piece) shape.MassProperties {
	var sum shape.MassProperties
	for i := range pieces {
		sum = sum.Add(pieces[i].Shape.MassProperties().Placed(&pieces[i].Frame.Rot, pieces[i].Frame.Pos))
	}
	return sum
}

// Add adds a checked dynamic body and returns its index.
func (e *Engine) Add(o shadow.Placement, b physics.BodyData, m shape.MassProperties, traits Traits) int32 {
	b.Centre = m.Centre
	i := e.World.Add(o, b)
	e.admit(i)
	own := &e.bodies[i]
	own.Traits, own.light, own.inertia, own.inverse, own.even = traits, 1/m.Mass, m.Inertia, m.Inertia.Inverse(), m.Inertia.Isotropic()
	if own.maxSpin = MaxSpin; own.even && e.poses[i].core < own.reach*0x1p-20 {
		own.maxSpin = min(max(MaxSpin, MaxSpeed/own.reach), physics.MaxSetSpeed)
	}
	if o.Kind == shadow.Sensor {
		own.Kinds = 0
	}
	e.awake.add(i)
	e.Dynamic++
	e.placed(i)
	e.checkSunk(i)
	return i
}

// admit makes the records of a body of any kind.
func (e *Engine) admit(i int32) {
	for int(i) >= len(e.bodies) {
		e.bodies, e.poses = append(e.bodies, body{}), append(e.poses, pose{})
	}
	e.fitScratch()
	b, p, shared := &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
	*b, *p = body{pairs: none, joints: none, ring: i, ground: ground{first: none}}, pose{kind: shared.Kind}
	if shared.Kind == physics.CharacterBody {
		b.light = 1.0 / characterMass
	}
	pieces := e.World.Owners.At(i).Pieces
	for k := range pieces {
		s, f := pieces[k].Shape, &pieces[k].Frame
		at := f.Pos.Sub(shared.Centre)
		core := s.CoreReach(f.Rot.ApplyTransposed(at))
		heart, inner := s.InnerSphere()
		p.core, b.reach = max(p.core, core), max(b.reach, core+s.Radius())
		if inner > b.inner {
			b.inner, b.heart = inner, f.Rot.Apply(heart).Add(at)
		}
	}
	e.readPose(i)
}

// readPose takes a body's pose from its owner, and leaves it going nowhere.
func (e *Engine) readPose(i int32) {
	p, o := &e.poses[i], e.World.Owners.At(i)
	p.rot, p.axes = o.Rot, o.Rot.Matrix()
	p.centre = o.Pos.Add(p.axes.Apply(e.World.Bodies[i].Centre))
	p.travel, p.sway, p.sweep = vec{}, 0, o.Bounds.Grow(margin/2)
}

// Changed follows a body that the game has added, moved or given a velocity.
func (e *Engine) Changed(i int32) {
	if int(i) >= len(e.poses) || e.poses[i].kind == physics.NoBody {
		e.admit(i)
	}
	e.readPose(i)
	if e.poses[i].kind == physics.DynamicBody {
		e.Wake(i)
		e.checkSunk(i)
	} else {
		e.drive(i)
	}
	if v := e.Vehicle(i); v != nil {
		v.VelocitySet = true
	}
	e.placed(i)
}

// Removing drops a body's joints and contacts, and wakes what it touched.
func (e *Engine) Removing(i int32) {
	b := &e.bodies[i]
	dynamic := e.poses[i].kind == physics.DynamicBody
	if dynamic {
		e.rouse(i)
	}
	e.RemoveFrame(i)
	e.seat(i, none)
	e.removeVehicle(i)
	for b.joints != none {
		e.RemoveJoint(b.joints)
	}
	for b.pairs != none {
		e.removePair(b.pairs)
	}
	e.replaceContacts(&b.ground.first, none, i, none, nil)
	if b.leaf != 0 {
		e.tree.Remove(b.leaf)
	}
	if dynamic {
		e.Dynamic--
		if e.World.Bodies[i].State == physics.Parked {
			e.Parked--
		}
	}
	e.dropOptions(i)
	e.awake.remove(i)
	e.driving.remove(i)
	*b, e.poses[i] = body{}, pose{}
}

// Mass returns a dynamic body's mass, and its inertia in its own axes.
func (e *Engine) Mass(i int32) (float64, geom.Tensor) {
	return 1 / e.bodies[i].light, e.bodies[i].inertia
}

// Centre returns where a body's centre is.
func (e *Engine) Centre(i int32) geom.Vec3 { return e.poses[i].centre }

// Traits returns a dynamic body's traits, to read or to change.
func (e *Engine) Traits(i int32) *Traits { return &e.bodies[i].Traits }
