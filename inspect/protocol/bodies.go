package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// Body adds a dynamic or a kinematic body.
type Body struct {
	ID    string `json:"id" need:""`
	Shape Shape  `json:"shape" need:""`
	Pos   Vec    `json:"pos"   need:""`
	Rot   *Quat  `json:"rot"`
	Vel   *Vec   `json:"vel"`
	Spin  *Vec   `json:"spin"`
	// Kind is "dynamic", the default, or "kinematic".
	Kind string `json:"kind"`
	// Restitution is how much of its speed it keeps in a bounce, from 0 to 1.
	Restitution float64 `json:"restitution"`
	// Mask is the layers that it collides with. 0 means all.
	Mask landblock.Layers `json:"mask"`
	// Group, unless it is 0, is shared with the bodies that it passes through.
	Group physics.Group `json:"group"`
	// Sensor makes it report what enters and leaves it, and collide with nothing.
	Sensor bool   `json:"sensor"`
	Parts  []Part `json:"parts"`
	// Frame, if it is set, makes it carry the bodies within.
	Frame *Frame `json:"frame"`
	// Keep makes it an entity, which is stored while it is in no near ring.
	Keep bool `json:"keep"`
	Surface

	// The rest are for a dynamic body, and mean what they do in a rigid.BodyDef. Mass is in kg and Density in kg/m³; with
	// neither it is as dense as water.
	Mass    *float64 `json:"mass"`
	Density *float64 `json:"density"`
	// Damping is the rate at which both velocity and spin decay.
	Damping float64 `json:"damping"`
	// GravityScale is 1 by default.
	GravityScale      *float64 `json:"gravityScale"`
	RollingResistance float64  `json:"rollingResistance"`
	SleepSpeed        float64  `json:"sleepSpeed"`
	DragArea          float64  `json:"dragArea"`
	Expendable        bool     `json:"expendable"`
	Decimatable       bool     `json:"decimatable"`
	NeverSleep        bool     `json:"neverSleep"`
	TerrainOnly       bool     `json:"terrainOnly"`
}

func (c Body) run(s *Session) (none, error) {
	def, err := c.define()
	if err != nil {
		return none{}, err
	}
	return c.add(s, def)
}

// quickPoints is the most points of hulls and meshes that a body's shapes may have, to be built in a game's frame.
const quickPoints = 16

func (c Body) watch(s *Session) (func() (none, error), error) {
	points := c.Shape.points()
	for i := range c.Parts {
		points += c.Parts[i].Shape.points()
	}
	if points <= quickPoints {
		return func() (none, error) { return c.run(s) }, nil
	}
	return inBackground(s, c.define, func(def physics.KinematicDef) (none, error) { return c.add(s, def) }), nil
}

// define builds what both kinds of body have. It needs no world.
func (c *Body) define() (physics.KinematicDef, error) {
	shape, errShape := c.Shape.build()
	surface, errSurface := c.build()
	parts, errParts := buildParts(c.Parts)
	return physics.KinematicDef{
		Shape: shape, Parts: parts, Position: c.Pos.get(), Rotation: c.Rot.get(), Velocity: c.Vel.get(), Spin: c.Spin.get(),
		Surface: surface, Mask: c.Mask, Group: c.Group, Restitution: c.Restitution, Sensor: c.Sensor,
	}, errors.Join(errShape, errSurface, errParts, c.Frame.check())
}

func (c *Body) add(s *Session, def physics.KinematicDef) (none, error) {
	if err := errors.Join(s.names.free(c.ID), s.needSolver(c.Frame != nil), s.names.mayKeep(c.Keep)); err != nil {
		return none{}, err
	}
	var body physics.Body
	var err error
	switch c.Kind {
	case "kinematic":
		body, err = s.world.Physics().AddKinematic(def)
	case "dynamic", "":
		body, err = s.addDynamic(&def, c)
	default:
		err = fmt.Errorf(`"kind" is dynamic or kinematic, not %q`, c.Kind)
	}
	if err != nil {
		return none{}, err
	}
	return none{}, s.admitBody(c.ID, body, c.Frame, c.Keep)
}

// Part is a further shape of a body, in its own axes.
type Part struct {
	Shape Shape `json:"shape" need:""`
	Pos   *Vec  `json:"pos"`
	Rot   *Quat `json:"rot"`
}

func buildParts(given []Part) (parts []physics.Part, err error) {
	for _, p := range given {
		shape, err := p.Shape.build()
		if err != nil {
			return nil, err
		}
		parts = append(parts, physics.Part{Shape: shape, Position: p.Pos.get(), Rotation: p.Rot.get()})
	}
	return parts, nil
}

// countBodies leaves out characters.
func (s *Session) countBodies() (bodies, awake int) {
	table := s.world.Physics().Table().Bodies
	for i := range table {
		if b := &table[i]; b.Kind == physics.DynamicBody || b.Kind == physics.KinematicBody {
			if bodies++; b.State == physics.Awake {
				awake++
			}
		}
	}
	return bodies, awake
}

// Set changes what is given of the pose, velocity and group of a body or a character, and wakes it.
type Set struct {
	ID    string         `json:"id" need:""`
	Pos   *Vec           `json:"pos"`
	Rot   *Quat          `json:"rot"`
	Vel   *Vec           `json:"vel"`
	Spin  *Vec           `json:"spin"`
	Group *physics.Group `json:"group"`
}

func (c Set) run(s *Session) (none, error) {
	e, err := s.names.changing(c.ID)
	if err != nil {
		return none{}, err
	}
	m, err := e.body.Motion()
	if err != nil {
		return none{}, err
	}
	if c.Pos != nil {
		m.Position = c.Pos.get()
	}
	if c.Rot != nil {
		m.Rotation = c.Rot.get()
	}
	if c.Vel != nil {
		m.Velocity = c.Vel.get()
	}
	if c.Spin != nil {
		m.Spin = c.Spin.get()
	}
	// The velocity is checked before the pose is set.
	if !m.Velocity.Within(physics.MaxSetSpeed) || !m.Spin.Within(physics.MaxSetSpeed) || e.character && !m.Velocity.Within(physics.MaxCharacterSpeed) {
		return none{}, e.body.SetVelocity(m.Velocity, m.Spin)
	}
	if c.Pos != nil || c.Rot != nil && !e.character {
		if err := e.body.SetPose(m.Pose); err != nil {
			return none{}, err
		}
	}
	if c.Vel != nil || !e.character {
		err = e.body.SetVelocity(m.Velocity, m.Spin)
	}
	if c.Group != nil && err == nil {
		err = e.body.SetGroup(*c.Group)
	}
	return none{}, err
}

// Ignore makes two bodies or characters pass through each other.
type Ignore struct {
	ID    string `json:"id" need:""`
	Other string `json:"other" need:""`
	// Ignored is true by default. With false they collide again.
	Ignored *bool `json:"ignored"`
}

func (c Ignore) run(s *Session) (none, error) {
	e, errBody := s.names.changing(c.ID)
	other, errOther := s.names.changing(c.Other)
	if err := errors.Join(errBody, errOther); err != nil {
		return none{}, err
	}
	return none{}, e.body.SetIgnored(other.body, c.Ignored == nil || *c.Ignored)
}

// Motion is where a body is and how it is moving. A character's Pos is its feet.
type Motion struct {
	Pos  Vec  `json:"pos"`
	Rot  Quat `json:"rot"`
	Vel  Vec  `json:"vel"`
	Spin Vec  `json:"spin"`
	// State is "awake", "asleep", "parked" or "stored".
	State string `json:"state"`
	// These are for a character.
	Grounded *bool `json:"grounded,omitempty"`
	Swimming *bool `json:"swimming,omitempty"`
	Crushed  bool  `json:"crushed,omitempty"`
	// Activity is what a character that has a goal is doing, such as "walking".
	Activity string `json:"activity,omitempty"`
	// InWater is true of any body that touches water.
	InWater bool `json:"inWater,omitempty"`
	// Wheels is for a vehicle, Acceleration for a body with a frame, and Local for what rides in one.
	Wheels       []Wheel `json:"wheels,omitempty"`
	Acceleration *Vec    `json:"acceleration,omitempty"`
	Local        *Ride   `json:"local,omitempty"`
}

func motionOf(m *physics.Motion, state string) Motion {
	return Motion{Pos: vecOf(m.Position), Rot: quatOf(m.Rotation), Vel: vecOf(m.Velocity), Spin: vecOf(m.Spin), State: state}
}

// Get reads a body or a character. Its reply is its [Motion].
type Get struct {
	ID string `json:"id" need:""`
}

func (c Get) run(s *Session) (Motion, error) {
	e, err := s.names.body(c.ID)
	if errors.Is(err, errStored) {
		return motionOf(e.stored, "stored"), nil
	} else if err != nil {
		return Motion{}, err
	}
	m, err := e.body.Motion()
	reply := motionOf(&m, m.State.String())
	s.addRiding(&reply, e.body)
	if err == nil {
		reply.InWater, err = e.body.InWater()
	}
	if e.character && err == nil {
		var footing physics.Footing
		footing, err = physics.Character{Body: e.body}.Footing()
		reply.Grounded, reply.Swimming, reply.Crushed = &footing.Grounded, &footing.Swimming, footing.Crushed
		reply.Activity = s.activityOf(physics.Character{Body: e.body})
	}
	return reply, err
}
