package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// rigidState is the session's rigid-body solver.
type rigidState struct{ solver *rigid.Solver }

func (s *Session) openRigid() (err error) {
	s.solver, err = rigid.Attach(s.world.Physics(), rigid.Config{Workers: s.config.Workers})
	return err
}

func (s *Session) closeRigid() error { return s.solver.Close() }

// dynamicKeys are the keys of body that only a dynamic one uses.
type dynamicKeys struct {
	Mass         *float64 `json:"mass"`
	Density      *float64 `json:"density"`
	Damping      float64  `json:"damping"`
	GravityScale *float64 `json:"gravityScale"`
	DragArea     float64  `json:"dragArea"`
	Expendable   bool     `json:"expendable"`
	Decimatable  bool     `json:"decimatable"`
	NeverSleep   bool     `json:"neverSleep"`
	TerrainOnly  bool     `json:"terrainOnly"`
}

func (s *Session) addDynamic(shared *physics.KinematicDef, keys *dynamicKeys) (physics.Body, error) {
	def := rigid.BodyDef{
		Shape: shared.Shape, Parts: shared.Parts, Position: shared.Position, Rotation: shared.Rotation, Velocity: shared.Velocity, Spin: shared.Spin,
		Surface: shared.Surface, Mask: shared.Mask, Restitution: shared.Restitution, Sensor: shared.Sensor,
		LinearDamping: keys.Damping, AngularDamping: keys.Damping, NeverSleep: keys.NeverSleep, TerrainOnly: keys.TerrainOnly,
		DragArea: keys.DragArea, Decimatable: keys.Decimatable, Expendable: keys.Expendable,
	}
	if scale := keys.GravityScale; scale != nil {
		def.GravityScale, def.Weightless = *scale, *scale == 0
	}
	var errMass, errDensity error
	def.Mass, errMass = amount("mass", keys.Mass, 0)
	def.Density, errDensity = amount("density", keys.Density, 0)
	if err := errors.Join(errMass, errDensity); err != nil {
		return physics.Body{}, err
	}
	return s.solver.AddBody(def)
}

type impulseCommand struct {
	idCommand
	Impulse *vec `json:"impulse" need:""`
	At      *vec `json:"at"`
}

func (s *Session) impulse(c *impulseCommand) (none, error) {
	e, err := s.names.body(c.ID)
	switch {
	case err != nil:
		return none{}, err
	case c.At != nil:
		return none{}, s.solver.AddImpulseAt(e.body, c.Impulse.get(), c.At.get())
	}
	return none{}, s.solver.AddImpulse(e.body, c.Impulse.get())
}

type jointCommand struct {
	idCommand
	Kind    string   `json:"kind"   need:""`
	A       string   `json:"a"      need:""`
	B       *string  `json:"b"`
	Anchor  *vec     `json:"anchor" need:""`
	AnchorB *vec     `json:"anchorB"`
	Axis    *vec     `json:"axis"`
	Length  *float64 `json:"length"`
	Limits  *pair    `json:"limits"`
	Motor   *struct {
		Speed *float64 `json:"speed" need:""`
		Max   *float64 `json:"max"   need:""`
	} `json:"motor"`
	Cone        float64 `json:"cone"`
	BreakForce  float64 `json:"breakForce"`
	BreakTorque float64 `json:"breakTorque"`
	Collide     *bool   `json:"collide"`
}

func (s *Session) joint(c *jointCommand) (none, error) {
	def, errDef := c.build()
	var errA, errB error
	if def.A, errA = s.jointBody(c.A); c.B != nil {
		def.B, errB = s.jointBody(*c.B)
	}
	if err := errors.Join(s.names.free(c.ID), errDef, errA, errB); err != nil {
		return none{}, err
	}
	joint, err := s.solver.AddJoint(def)
	if err != nil {
		return none{}, err
	}
	// A joint that has broken, or gone with its body, keeps its id until it is removed.
	s.names.byID[c.ID] = &entity{kind: "a joint", remove: func() error {
		if err := joint.Remove(); !errors.Is(err, collision.ErrStale) {
			return err
		}
		return nil
	}}
	return none{}, nil
}

func (s *Session) jointBody(id string) (physics.Body, error) {
	e, err := s.names.body(id)
	if err != nil {
		return physics.Body{}, err
	}
	return e.body, nil
}

func (c *jointCommand) build() (def rigid.JointDef, err error) {
	def = rigid.JointDef{Anchor: c.Anchor.get(), AnchorB: c.Anchor.get(), Axis: c.Axis.get(), Cone: c.Cone, BreakForce: c.BreakForce, BreakTorque: c.BreakTorque}
	for def.Kind = rigid.Weld; def.Kind.String() != c.Kind; def.Kind++ {
		if def.Kind == rigid.Prismatic {
			return def, fmt.Errorf(`"kind" is weld, rope, spherical, revolute or prismatic, not %q`, c.Kind)
		}
	}
	if c.AnchorB != nil {
		if def.AnchorB = c.AnchorB.get(); def.Kind != rigid.Rope {
			return def, errors.New(`only a rope has "anchorB"`)
		}
	}
	if def.Collide = def.Kind == rigid.Rope; c.Collide != nil {
		def.Collide = *c.Collide
	}
	if c.Limits != nil {
		def.Limits = &rigid.Limits{Low: c.Limits[0], High: c.Limits[1]}
	}
	if c.Motor != nil {
		def.Motor = rigid.Motor{Speed: *c.Motor.Speed, Max: *c.Motor.Max}
	}
	def.Length, err = amount("length", c.Length, 0)
	return def, err
}
