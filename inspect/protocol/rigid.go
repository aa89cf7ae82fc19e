package protocol

import (
	"errors"
	"fmt"
	"strings"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// rigidState is the session's rigid-body solver.
type rigidState struct{ solver *rigid.Solver }

// openRigid attaches the solver, and the entities that need it.
func (s *Session) openRigid() (err error) {
	s.solver, err = rigid.Attach(s.world.Physics(), rigid.Config{Workers: s.config.Workers})
	if err != nil {
		return err
	}
	return s.openEntities()
}

func (s *Session) closeRigid() error { return s.solver.Close() }

// needSolver refuses what needs a solver, in a game that has not given its own.
func (s *Session) needSolver(needed bool) error {
	if needed && s.solver == nil {
		return errors.New("this world was given no rigid-body solver")
	}
	return nil
}

func (s *Session) addDynamic(shared *physics.KinematicDef, keys *Body) (physics.Body, error) {
	def := rigid.BodyDef{
		Shape: shared.Shape, Parts: shared.Parts, Position: shared.Position, Rotation: shared.Rotation, Velocity: shared.Velocity, Spin: shared.Spin,
		Surface: shared.Surface, Mask: shared.Mask, Group: shared.Group, Restitution: shared.Restitution, Sensor: shared.Sensor,
		LinearDamping: keys.Damping, AngularDamping: keys.Damping, NeverSleep: keys.NeverSleep, TerrainOnly: keys.TerrainOnly,
		DragArea: keys.DragArea, Decimatable: keys.Decimatable, Expendable: keys.Expendable,
	}
	def.RollingResistance, def.SleepSpeed = keys.RollingResistance, keys.SleepSpeed
	if scale := keys.GravityScale; scale != nil {
		def.GravityScale, def.Weightless = *scale, *scale == 0
	}
	var errMass, errDensity error
	def.Mass, errMass = amount("mass", keys.Mass, 0)
	def.Density, errDensity = amount("density", keys.Density, 0)
	if err := errors.Join(s.needSolver(true), errMass, errDensity); err != nil {
		return physics.Body{}, err
	}
	return s.solver.AddBody(def)
}

// Impulse strikes a dynamic body with some N·s, at its centre or At a point of the world.
type Impulse struct {
	ID      string `json:"id" need:""`
	Impulse Vec    `json:"impulse" need:""`
	At      *Vec   `json:"at"`
}

func (c Impulse) run(s *Session) (none, error) {
	e, err := s.names.changing(c.ID)
	switch err = errors.Join(err, s.needSolver(true)); {
	case err != nil:
		return none{}, err
	case c.At != nil:
		return none{}, s.solver.AddImpulseAt(e.body, c.Impulse.get(), c.At.get())
	}
	return none{}, s.solver.AddImpulse(e.body, c.Impulse.get())
}

// Joint joins two bodies, or one to the world. Its points and its axis are in the world, with the bodies where they
// now are, and its keys mean what they do in a rigid.JointDef.
type Joint struct {
	ID string `json:"id" need:""`
	// Kind is the name of a rigid.JointKind, such as "revolute".
	Kind string `json:"kind"   need:""`
	// A and B are ids. With no B, A is joined to the world.
	A      string  `json:"a"      need:""`
	B      *string `json:"b"`
	Anchor Vec     `json:"anchor" need:""`
	// AnchorB is the end on B of a rope or a distance joint, and Length by default the distance between its ends.
	AnchorB *Vec     `json:"anchorB"`
	Axis    *Vec     `json:"axis"`
	Length  *float64 `json:"length"`
	// Limits are the least and the most angle or travel, counted from the pose at creation.
	Limits   *Pair   `json:"limits"`
	Motor    *Motor  `json:"motor"`
	Spring   *Spring `json:"spring"`
	Target   float64 `json:"target"`
	Friction float64 `json:"friction"`
	// Axes are a six-axis joint's: along X, Y and Z, and then about them.
	Axes        *[]JointAxis `json:"axes"`
	AxisX       *Vec         `json:"axisX"`
	Cone        float64      `json:"cone"`
	BreakForce  float64      `json:"breakForce"`
	BreakTorque float64      `json:"breakTorque"`
	// Collide lets A and B collide. It is true by default only for a rope.
	Collide *bool `json:"collide"`
}

// Motor drives a joint at Speed, with at most Max of force or torque.
type Motor struct {
	Speed float64 `json:"speed" need:""`
	Max   float64 `json:"max" need:""`
}

// Spring pulls a joint toward its target, with at most Max of force or torque if that is given.
type Spring struct {
	Frequency float64 `json:"frequency" need:""`
	Damping   float64 `json:"damping"`
	Max       float64 `json:"max"`
}

// JointAxis is one axis of a six-axis joint. With no keys it is locked.
type JointAxis struct {
	Free     bool    `json:"free"`
	Limits   *Pair   `json:"limits"`
	Motor    *Motor  `json:"motor"`
	Spring   *Spring `json:"spring"`
	Target   float64 `json:"target"`
	Friction float64 `json:"friction"`
}

func (c JointAxis) build() rigid.JointAxis {
	axis := rigid.JointAxis{Free: c.Free, Target: c.Target, Friction: c.Friction}
	if c.Limits != nil {
		axis.Limits = &rigid.Limits{Low: c.Limits[0], High: c.Limits[1]}
	}
	if c.Motor != nil {
		axis.Motor = rigid.Motor(*c.Motor)
	}
	if c.Spring != nil {
		axis.Spring = rigid.Spring(*c.Spring)
	}
	return axis
}

func (c Joint) run(s *Session) (none, error) {
	def, errDef := c.build()
	var errA, errB error
	if def.A, errA = s.jointBody(c.A); c.B != nil {
		def.B, errB = s.jointBody(*c.B)
	}
	if err := errors.Join(s.names.free(c.ID), s.needSolver(true), errDef, errA, errB); err != nil {
		return none{}, err
	}
	joint, err := s.solver.AddJoint(def)
	if err != nil {
		return none{}, err
	}
	return none{}, s.names.nameJoint(c.ID, joint, def.A, def.B)
}

func (s *Session) jointBody(id string) (physics.Body, error) {
	e, err := s.names.changing(id)
	if err != nil {
		return physics.Body{}, err
	}
	return e.body, nil
}

func (c Joint) build() (def rigid.JointDef, err error) {
	def = rigid.JointDef{Anchor: c.Anchor.get(), AnchorB: c.Anchor.get(), Axis: c.Axis.get(), AxisX: c.AxisX.get(), Cone: c.Cone, BreakForce: c.BreakForce, BreakTorque: c.BreakTorque}
	var others []string
	for def.Kind = rigid.Weld; def.Kind.String() != c.Kind; def.Kind++ {
		if next := def.Kind + 1; next.String() == rigid.JointKind(0).String() {
			return def, fmt.Errorf(`"kind" is %s or %v, not %q`, strings.Join(others, ", "), def.Kind, c.Kind)
		}
		others = append(others, def.Kind.String())
	}
	if c.AnchorB != nil {
		if def.AnchorB = c.AnchorB.get(); def.Kind != rigid.Rope && def.Kind != rigid.Distance {
			return def, errors.New(`only a rope or a distance joint has "anchorB"`)
		}
	}
	if def.Collide = def.Kind == rigid.Rope; c.Collide != nil {
		def.Collide = *c.Collide
	}
	own := JointAxis{Limits: c.Limits, Motor: c.Motor, Spring: c.Spring}.build()
	def.Limits, def.Motor, def.Spring, def.Target, def.Friction = own.Limits, own.Motor, own.Spring, c.Target, c.Friction
	if c.Axes != nil {
		if def.Axes = new([6]rigid.JointAxis); len(*c.Axes) != len(def.Axes) {
			return def, fmt.Errorf(`"axes" lists 6, not %d`, len(*c.Axes))
		}
		for k, axis := range *c.Axes {
			def.Axes[k] = axis.build()
		}
	}
	def.Length, err = amount("length", c.Length, 0)
	return def, err
}
