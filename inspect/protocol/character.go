package protocol

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// Character adds a character, with its feet at Pos.
type Character struct {
	ID  string `json:"id" need:""`
	Pos Vec    `json:"pos" need:""`
	// These are 0.4 m, 1.8 m, 0.4 m and 0.87 radians by default.
	Radius   *float64 `json:"radius"`
	Height   *float64 `json:"height"`
	StepUp   *float64 `json:"stepUp"`
	MaxSlope *float64 `json:"maxSlope"`
	// These are 80 kg and 500 N by default.
	Mass     *float64 `json:"mass"`
	Strength *float64 `json:"strength"`
	// Mask is the layers that block it. 0 means all.
	Mask landblock.Layers `json:"mask"`
	// Group, unless it is 0, is shared with the bodies that it passes through.
	Group physics.Group `json:"group"`
	// Keep makes it an entity, which is stored while it is in no near ring.
	Keep bool `json:"keep"`
	Surface
}

// def returns a definition with the character's size and what it can climb.
func (c Character) def() (def physics.CharacterDef, _ error) {
	var errs [4]error
	def.Radius, errs[0] = amount("radius", c.Radius, 0)
	def.Height, errs[1] = amount("height", c.Height, 0)
	def.StepUp, errs[2] = amount("stepUp", c.StepUp, physics.None)
	def.MaxSlope, errs[3] = amount("maxSlope", c.MaxSlope, physics.None)
	return def, errors.Join(errs[:]...)
}

func (c Character) run(s *Session) (none, error) {
	def, err := c.def()
	def.Position, def.Mask, def.Group = c.Pos.get(), c.Mask, c.Group
	errs := [6]error{s.names.free(c.ID), err, 5: s.names.mayKeep(c.Keep)}
	def.Mass, errs[2] = amount("mass", c.Mass, 0)
	def.Strength, errs[3] = amount("strength", c.Strength, physics.None)
	def.Surface, errs[4] = c.build()
	if err := errors.Join(errs[:]...); err != nil {
		return none{}, err
	}
	character, err := s.world.AddCharacter(def)
	if err == nil {
		err = s.names.nameBody(c.ID, character.Body, true, c.Keep)
	}
	return none{}, err
}

// Move sets a character's wished velocity, which is held, and may make it jump.
type Move struct {
	ID  string `json:"id" need:""`
	Vel Vec    `json:"vel" need:""`
	// Jump is an upward speed, given once.
	Jump float64 `json:"jump"`
	// Mode is "on foot", "climbing" or "flying". It is held.
	Mode string `json:"mode"`
}

var modes = []physics.Mode{physics.OnFoot, physics.Climbing, physics.Flying}

func (c Move) run(s *Session) (none, error) {
	character, err := s.names.character(c.ID)
	if err != nil {
		return none{}, err
	}
	footing, err := character.Footing()
	if err != nil {
		return none{}, err
	}
	if c.Mode != "" {
		at := slices.IndexFunc(modes, func(m physics.Mode) bool { return m.String() == c.Mode })
		if at < 0 {
			return none{}, fmt.Errorf("mode must be one of %q, not %q", modes, c.Mode)
		}
		footing.Mode = modes[at]
	}
	return none{}, character.Control(physics.CharacterInput{Move: c.Vel.get(), Mode: footing.Mode, Jump: c.Jump})
}

// Height crouches or stands a character. Its reply is whether it fits.
type Height struct {
	ID     string  `json:"id" need:""`
	Height float64 `json:"height" need:""`
}

func (c Height) run(s *Session) (fits bool, err error) {
	character, err := s.names.character(c.ID)
	if err == nil {
		fits, err = character.SetHeight(c.Height)
	}
	return fits, err
}
