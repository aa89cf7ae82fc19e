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
	// Distance acts only on the distance between its two ends. With no Spring and no Limits it is a rod of its Length.
	Distance = joint.Distance
	// SixAxis leaves free what its Axes say.
	SixAxis = joint.SixAxis
)

// RestPose is where a joint's two bodies would be with the joint at its zero. B is ignored if it is the world.
type RestPose struct{ A, B physics.Pose }

// JointDef describes a joint. Its points and its axis are in the world, with the bodies where they now are, or
// at Rest if that is given. Angles and travel count from that pose.
type JointDef struct {
	Kind JointKind
	// A and B are dynamic or kinematic, and not both kinematic. The zero B is the world.
	A, B   physics.Body
	Rest   *RestPose
	Anchor geom.Vec3
	// AnchorB is the end on B of a rope or a distance joint, and Anchor its end on A. A Length of 0 means the distance
	// between them.
	AnchorB geom.Vec3
	Length  float64
	// Axis need not have unit length. A revolute or prismatic joint needs one, and so does a spherical joint with
	// Limits, a Motor or a Cone.
	Axis geom.Vec3
	// These act about or along the axis, as in a [JointAxis]. A spherical joint's Spring and Friction act on every turn.
	// A distance joint's Limits are its least and greatest length, and its Spring pulls toward its Length.
	Limits           *Limits
	Motor            Motor
	Spring           Spring
	Target, Friction float64
	// Axes is what a six-axis joint does on each of B's axes. Its Z is Axis, or else the world's Z, and its X is as near
	// to AxisX as it can be. If Axis and AxisX are both zero they are the world's axes.
	Axes  *[6]JointAxis
	AxisX geom.Vec3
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
	j, err := s.buildJoint(def, a, b)
	if err != nil {
		return err
	}
	c.added = Joint{s, s.stepper.addJoint(j, a, b)}
	if def.Axes != nil {
		own, _ := s.stepper.joints.Find(c.added.id)
		for k := range def.Axes {
			def.Axes[k].store(s.stepper.joints, own, k)
		}
	}
	return nil
}

// buildJoint fixes the ends of a checked joint to its bodies.
func (s *Solver) buildJoint(def *JointDef, a, b int32) (joint.Entry, error) {
	e, space := s.stepper, s.stepper.world.Space
	j := joint.Entry{BreakForce: def.BreakForce, BreakTorque: def.BreakTorque, Collide: def.Collide}
	j.Kind, j.Cone, j.Axis = def.Kind, def.Cone, def.ownAxis().stored()
	anchorA, anchorB := space.In(def.Anchor), space.In(def.Anchor)
	if joint.TraitsOf(def.Kind).Spans {
		anchorB = space.In(def.AnchorB)
		j.SetLength(cmp.Or(def.Length, anchorA.Sub(anchorB).Len()))
	}
	nowA, nowB := e.jointPose(a), e.jointPose(b)
	restA, restB := nowA, nowB
	if def.Rest != nil {
		if restA = s.poseAt(a, def.Rest.A); b != body.None {
			restB = s.poseAt(b, def.Rest.B)
		}
	}
	near := func(i int32, p joint.Pose, anchor geom.Vec3) bool {
		return i == body.None && space.Holds(anchor) || i != body.None && anchor.Sub(p.Centre).Within(shape.MaxSize)
	}
	if !near(a, restA, anchorA) || !near(b, restB, anchorB) {
		return j, badArgument("a joint's anchor must be finite and within %g m of its body", shape.MaxSize)
	}
	axes := jointAxes(space.In(cmp.Or(def.Axis, geom.V(0, 0, 1))), space.In(def.axisX()))
	j.A, j.B = restA.End(anchorA, axes), restB.End(anchorB, axes)
	j.Place(nowA, nowB)
	return j, nil
}

// poseAt returns the centre and the rotation that a body would have at a pose.
func (s *Solver) poseAt(i int32, pose physics.Pose) joint.Pose {
	world := s.stepper.world
	rot := world.Space.InQuat(pose.Rotation.Unit())
	return joint.Pose{Centre: world.Space.In(pose.Position).Add(rot.Rotate(world.Bodies[i].Centre)), Rot: rot}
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

func (def *JointDef) axisX() geom.Vec3 {
	if def.Axis == (geom.Vec3{}) {
		return cmp.Or(def.AxisX, geom.V(1, 0, 0))
	}
	return def.AxisX
}

// ownAxis returns what the definition says of the joint's one axis.
func (def *JointDef) ownAxis() JointAxis {
	return JointAxis{Limits: def.Limits, Motor: def.Motor, Spring: def.Spring, Target: def.Target, Friction: def.Friction}
}

func (def *JointDef) check() error {
	traits, axis := joint.TraitsOf(def.Kind), def.ownAxis()
	needsAxis := traits.NeedsAxis || def.Kind == Spherical && (def.Limits != nil || def.Motor != Motor{} || def.Cone > 0)
	switch kind := def.Kind; {
	case traits.Name == "":
		return badArgument("%d is not a kind of joint", kind)
	case axis != JointAxis{} && !traits.Driven:
		return errNotDriven(kind)
	case def.Cone != 0 && kind != Spherical:
		return badArgument("only a spherical joint has a cone")
	case def.Length != 0 && !traits.Spans:
		return errNoLength
	case def.Target != 0 && traits.Spans:
		return badArgument("a distance joint's spring pulls toward its Length, and it has no Target")
	case (def.Axes != nil) != (kind == SixAxis):
		return badArgument("a six-axis joint needs Axes, and no other has them")
	case !(def.Cone >= 0 && def.Cone <= math.Pi):
		return badArgument("a cone must be from 0 to π, not %g", def.Cone)
	case !(def.BreakForce >= 0 && def.BreakTorque >= 0):
		return badArgument("a joint cannot break at %g N and %g N·m", def.BreakForce, def.BreakTorque)
	case !def.Axis.Within(1e100) || def.Axis.LenSq() < 1e-200 && needsAxis:
		return badArgument("this %v joint needs a finite axis with a length, not %v", kind, def.Axis)
	case def.AxisX != geom.Vec3{} && !(def.AxisX.Within(1e100) && def.AxisX.Unit().Cross(cmp.Or(def.Axis, geom.V(0, 0, 1)).Unit()).Len() > 1e-6):
		return badArgument("AxisX must be finite and not along Axis, and is %v", def.AxisX)
	case def.Rest != nil && (!finitePose(def.Rest.A) || !finitePose(def.Rest.B)):
		return badArgument("a joint's rest pose must be finite")
	}
	err := cmp.Or(checkLength(def.Length), axis.check(), def.Limits.suit(def.Kind))
	for k := 0; def.Axes != nil && k < len(def.Axes); k++ {
		err = cmp.Or(err, def.Axes[k].check())
	}
	return err
}

func finitePose(p physics.Pose) bool { return p.Position.Within(1e100) && p.Rotation.Finite() }

var errNoLength = badArgument("only a rope or a distance joint has a length")

func errNotDriven(kind JointKind) error {
	return badArgument("a %v joint has no limits, motor, spring or friction of its own", kind)
}

func checkLength(length float64) error {
	if !(length >= 0 && length <= shape.MaxSize) {
		return badArgument("a joint's length must be from 0 to %g, not %g", shape.MaxSize, length)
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

// jointAxes returns a rotation that takes Z to z, and X as near as it can to x, unless that is zero.
func jointAxes(z, x geom.Vec3) geom.Quat {
	axes := axesAlong(z)
	if x == (geom.Vec3{}) {
		return axes
	}
	x = axes.Inverse().Rotate(x)
	return axes.Mul(geom.AxisAngle(geom.V(0, 0, 1), geom.Atan2(x.Y, x.X)))
}
