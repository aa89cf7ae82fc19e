package rigid

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// JointKind says what a joint leaves free. Its String method returns its name in lower case.
type JointKind = joint.JointKind

// The kinds of joint.
const (
	// Weld leaves nothing free.
	Weld = joint.Weld
	// Rope only keeps its two ends within a length of each other.
	Rope = joint.Rope
	// Spherical lets A turn any way about the anchor.
	Spherical = joint.Spherical
	// Revolute lets A turn about the axis through the anchor.
	Revolute = joint.Revolute
	// Prismatic lets A slide along the axis.
	Prismatic = joint.Prismatic
)

// Limits bound the angle about a joint's axis, or the travel along it, counted from the pose at creation. Angles
// are right-handed and may exceed a turn. An end may be infinite.
type Limits struct{ Low, High float64 }

// Motor drives A about or along a joint's axis, relative to B. With a Speed of 0 it is friction.
type Motor struct {
	Speed float64
	// Max is the greatest torque or force. At 0 the motor is off.
	Max float64
}

// JointDef describes a joint. Its points and its axis are in the world, with the bodies where they now are.
type JointDef struct {
	Kind JointKind
	// A and B are dynamic or kinematic, and not both kinematic. The zero B is the world.
	A, B   physics.Body
	Anchor geom.Vec3
	// AnchorB is a rope's end on B, and Anchor its end on A. A Length of 0 means the distance between them.
	AnchorB geom.Vec3
	Length  float64
	// Axis need not have unit length. A revolute or prismatic joint needs one, and so does a spherical joint with
	// Limits, a Motor or a Cone.
	Axis   geom.Vec3
	Limits *Limits
	Motor  Motor
	// Cone, if above 0, is the greatest angle by which a spherical joint lets A's axis swing from B's.
	Cone float64
	// BreakForce and BreakTorque, if above 0, are the loads above which the joint is removed, with an event.
	BreakForce, BreakTorque float64
	// Collide lets A and B collide with each other.
	Collide bool
}

// AddJoint joins two bodies, or a body to the world, and wakes them.
func (s *Solver) AddJoint(def JointDef) (Joint, error) {
	c := &addJoint{solver: s, def: def}
	err := apply(s, c)
	return c.added, err
}

type addJoint struct {
	solver *Solver  `wire:"solver"`
	def    JointDef `wire:"def"`
	added  Joint    `wire:"-"`
}

func (*addJoint) Name() string { return "rigid.Solver.AddJoint" }

func (c *addJoint) Run() error {
	s, def := c.solver, &c.def
	a, b, err := s.jointBodies(def)
	if err != nil {
		return err
	}
	if err := def.check(); err != nil {
		return err
	}
	e := s.stepper
	space := e.world.Space
	anchorA, anchorB, axes := space.In(def.Anchor), space.In(def.Anchor), axesAlong(space.In(cmp.Or(def.Axis, geom.V(0, 0, 1))))
	j := joint.Entry{BreakForce: def.BreakForce, BreakTorque: def.BreakTorque, Collide: def.Collide}
	j.Kind, j.Cone, j.MotorSpeed, j.MotorMax = def.Kind, def.Cone, def.Motor.Speed, def.Motor.Max
	storeLimits(&j, def.Limits)
	if def.Kind == Rope {
		anchorB = space.In(def.AnchorB)
		j.Position = anchorA.Sub(anchorB).Len()
		j.High = cmp.Or(def.Length, j.Position)
	}
	if !s.near(a, anchorA) || !s.near(b, anchorB) {
		return badArgument("a joint's anchor must be finite and within %g m of its body", shape.MaxSize)
	}
	j.A, j.B = e.jointEnd(a, anchorA, axes), e.jointEnd(b, anchorB, axes)
	c.added = Joint{s, e.addJoint(j, a, b)}
	return nil
}

func (s *Solver) near(i int32, anchor geom.Vec3) bool {
	if i == body.None {
		return s.stepper.world.Space.Holds(anchor)
	}
	return anchor.Sub(s.stepper.bodies.Pose(i).Centre).Within(shape.MaxSize)
}

func (s *Solver) jointBodies(def *JointDef) (a, b int32, err error) {
	if a, err = s.find(def.A); err != nil {
		return 0, 0, err
	}
	kindA, kindB := s.stepper.world.Kind(a), physics.NoBody
	if b = body.None; def.B != (physics.Body{}) {
		if b, err = s.find(def.B); err != nil {
			return 0, 0, err
		}
		kindB = s.stepper.world.Kind(b)
	}
	switch {
	case a == b:
		err = badArgument("a body cannot be joined to itself")
	case kindA == physics.CharacterBody || kindB == physics.CharacterBody:
		err = badArgument("a character cannot have a joint")
	case kindA != physics.DynamicBody && kindB != physics.DynamicBody:
		err = badArgument("a joint needs a dynamic body")
	}
	return a, b, err
}

func (def *JointDef) check() error {
	driven := def.Limits != nil || def.Motor != Motor{}
	switch kind := def.Kind; {
	case joint.TraitsOf(kind).Name == "":
		return badArgument("%d is not a kind of joint", kind)
	case driven && !joint.TraitsOf(kind).Driven:
		return errNotDriven(kind)
	case def.Cone != 0 && kind != Spherical:
		return badArgument("only a spherical joint has a cone")
	case def.Length != 0 && kind != Rope:
		return badArgument("only a rope has a length")
	case !(def.Cone >= 0 && def.Cone <= math.Pi):
		return badArgument("a cone must be from 0 to π, not %g", def.Cone)
	case !(def.BreakForce >= 0 && def.BreakTorque >= 0):
		return badArgument("a joint cannot break at %g N and %g N·m", def.BreakForce, def.BreakTorque)
	case !def.Axis.Within(1e100) || def.Axis.LenSq() < 1e-200 && (joint.TraitsOf(kind).NeedsAxis || driven || def.Cone > 0):
		return badArgument("this %v joint needs a finite axis with a length, not %v", kind, def.Axis)
	}
	return cmp.Or(checkLength(def.Length), def.Limits.check(), def.Motor.check())
}

func errNotDriven(kind JointKind) error { return badArgument("a %v has no limits and no motor", kind) }

func checkLength(length float64) error {
	if !(length >= 0 && length <= shape.MaxSize) {
		return badArgument("a rope's length must be from 0 to %g, not %g", shape.MaxSize, length)
	}
	return nil
}

// farLimit stands in for an infinite limit.
const farLimit = 1e15

func (l *Limits) check() error {
	if l != nil && !(l.Low <= l.High && l.Low <= shape.MaxSize && l.High >= -shape.MaxSize) {
		return badArgument("limits must run from low to high, not from %g to %g", l.Low, l.High)
	}
	return nil
}

func storeLimits(j *joint.Entry, l *Limits) {
	if j.Limited = l != nil; j.Limited {
		j.Low, j.High = max(l.Low, -farLimit), min(l.High, farLimit)
	}
}

func (m Motor) check() error {
	if !(math.Abs(m.Speed) <= MaxSpeed && m.Max >= 0 && m.Max <= math.MaxFloat64) {
		return badArgument("a motor needs a speed of at most %d and a finite strength of 0 or more, not %g and %g", MaxSpeed, m.Speed, m.Max)
	}
	return nil
}

// axesAlong returns a rotation that takes Z to a direction.
func axesAlong(direction geom.Vec3) geom.Quat {
	d := direction.Unit()
	if d.Z < 0 {
		// Turning over first keeps clear of the half turn, whose axis is not defined.
		return geom.Quat{X: d.Y, Y: -d.X, W: 1 - d.Z}.Unit().Mul(geom.Quat{X: 1})
	}
	return geom.Quat{X: -d.Y, Y: d.X, W: 1 + d.Z}.Unit()
}
