package protocol

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/internal/sim"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

type bodyCommand struct {
	idCommand
	Shape       *form            `json:"shape" need:""`
	Pos         *vec             `json:"pos"   need:""`
	Rot         *quat            `json:"rot"`
	Vel         *vec             `json:"vel"`
	Spin        *vec             `json:"spin"`
	Kind        string           `json:"kind"`
	Restitution float64          `json:"restitution"`
	Mask        landblock.Layers `json:"mask"`
	Sensor      bool             `json:"sensor"`
	Parts       []part           `json:"parts"`
	Frame       *volume          `json:"frame"`
	surface
	dynamicKeys
}

func (s *Session) body(c *bodyCommand) (none, error) {
	shape, errShape := c.Shape.build()
	surface, errSurface := c.build()
	parts, errParts := buildParts(c.Parts)
	if err := errors.Join(s.names.free(c.ID), errShape, errSurface, errParts, c.Frame.check()); err != nil {
		return none{}, err
	}
	def := physics.KinematicDef{
		Shape: shape, Parts: parts, Position: c.Pos.get(), Rotation: c.Rot.get(), Velocity: c.Vel.get(), Spin: c.Spin.get(),
		Surface: surface, Mask: c.Mask, Restitution: c.Restitution, Sensor: c.Sensor,
	}
	var body physics.Body
	var err error
	switch c.Kind {
	case "kinematic":
		body, err = s.world.Physics().AddKinematic(def)
	case "dynamic", "":
		body, err = s.addDynamic(&def, &c.dynamicKeys)
	default:
		err = fmt.Errorf(`"kind" is dynamic or kinematic, not %q`, c.Kind)
	}
	if err != nil {
		return none{}, err
	}
	return none{}, s.admitBody(c.ID, body, c.Frame)
}

// part is a further shape of a body, in its own axes.
type part struct {
	Shape *form `json:"shape" need:""`
	Pos   *vec  `json:"pos"`
	Rot   *quat `json:"rot"`
}

func buildParts(given []part) (parts []physics.Part, err error) {
	for _, p := range given {
		shape, err := p.Shape.build()
		if err != nil {
			return nil, err
		}
		parts = append(parts, physics.Part{Shape: shape, Position: p.Pos.get(), Rotation: p.Rot.get()})
	}
	return parts, nil
}

func (s *Session) countBodies() (bodies, awake int) {
	for _, e := range s.names.byID {
		if m, err := e.body.Motion(); err == nil && !e.character {
			if bodies++; m.State == physics.Awake {
				awake++
			}
		}
	}
	return bodies, awake
}

type characterCommand struct {
	idCommand
	Pos      *vec             `json:"pos" need:""`
	Radius   *float64         `json:"radius"`
	Height   *float64         `json:"height"`
	StepUp   *float64         `json:"stepUp"`
	MaxSlope *float64         `json:"maxSlope"`
	Mask     landblock.Layers `json:"mask"`
	surface
}

func (s *Session) character(c *characterCommand) (none, error) {
	def := physics.CharacterDef{Position: c.Pos.get(), Mask: c.Mask}
	errs := [6]error{s.names.free(c.ID)}
	def.Radius, errs[1] = amount("radius", c.Radius, 0)
	def.Height, errs[2] = amount("height", c.Height, 0)
	def.StepUp, errs[3] = amount("stepUp", c.StepUp, physics.None)
	def.MaxSlope, errs[4] = amount("maxSlope", c.MaxSlope, physics.None)
	def.Surface, errs[5] = c.build()
	if err := errors.Join(errs[:]...); err != nil {
		return none{}, err
	}
	character, err := s.world.AddCharacter(def)
	if err == nil {
		s.names.addBody(c.ID, character.Body, true)
	}
	return none{}, err
}

type moveCommand struct {
	idCommand
	Vel  *vec    `json:"vel" need:""`
	Jump float64 `json:"jump"`
}

func (s *Session) move(c *moveCommand) (none, error) {
	character, err := s.names.character(c.ID)
	if err != nil {
		return none{}, err
	}
	// Both are checked before either is set.
	if !c.Vel.get().Within(physics.MaxCharacterSpeed) {
		return none{}, character.Move(c.Vel.get())
	}
	if c.Jump != 0 {
		if err := character.Jump(c.Jump); err != nil {
			return none{}, err
		}
	}
	return none{}, character.Move(c.Vel.get())
}

type heightCommand struct {
	idCommand
	Height *float64 `json:"height" need:""`
}

type heightReply struct {
	Fits bool `json:"fits"`
}

func (s *Session) height(c *heightCommand) (reply heightReply, err error) {
	character, err := s.names.character(c.ID)
	if err == nil {
		reply.Fits, err = character.SetHeight(*c.Height)
	}
	return reply, err
}

type setCommand struct {
	idCommand
	Pos  *vec  `json:"pos"`
	Rot  *quat `json:"rot"`
	Vel  *vec  `json:"vel"`
	Spin *vec  `json:"spin"`
}

func (s *Session) set(c *setCommand) (none, error) {
	e, err := s.names.body(c.ID)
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
	if !m.Velocity.Within(sim.MaxSpeed) || !m.Spin.Within(sim.MaxSpeed) || e.character && !m.Velocity.Within(physics.MaxCharacterSpeed) {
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
	return none{}, err
}

type getReply struct {
	Pos      *vec   `json:"pos"`
	Rot      quat   `json:"rot"`
	Vel      *vec   `json:"vel"`
	Spin     *vec   `json:"spin"`
	State    string `json:"state"`
	Grounded *bool  `json:"grounded,omitempty"`
	riding
}

func (s *Session) get(c *idCommand) (getReply, error) {
	e, err := s.names.body(c.ID)
	if err != nil {
		return getReply{}, err
	}
	m, err := e.body.Motion()
	q := m.Rotation
	reply := getReply{vecOf(m.Position), quat{q.X, q.Y, q.Z, q.W}, vecOf(m.Velocity), vecOf(m.Spin), m.State.String(), nil, s.riding(e.body)}
	if e.character && err == nil {
		var footing physics.Footing
		footing, err = physics.Character{Body: e.body}.Footing()
		reply.Grounded = &footing.Grounded
	}
	return reply, err
}
