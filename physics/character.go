package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
)

// MaxCharacterSpeed bounds each part of a character's velocity, in m/s.
const MaxCharacterSpeed = character.MaxSpeed

// CharacterDef describes a character: an upright capsule that goes where it is told, as far as the world lets it.
type CharacterDef struct {
	// Position is that of the feet.
	Position geom.Vec3
	// Radius is 0.4 by default, and Height, which is at least twice that, 1.8.
	Radius, Height float64
	// StepUp is the highest step that it walks up, and the deepest that it keeps its feet down. 0 means 0.4.
	StepUp float64
	// MaxSlope is the steepest ground that it can stand on, in radians. 0 means 0.87, which is 50°.
	MaxSlope float64
	// Mass is what dynamic bodies meet, 80 kg by default. Strength is the force with which it pushes one, 500 N by
	// default.
	Mass, Strength float64
	landblock.Surface
	// Mask is the layers that block it. 0 means all, so characters block each other unless they are put on a
	// layer that their masks leave out.
	Mask landblock.Layers
	// Group, unless it is 0, is shared with the bodies that it passes through.
	Group Group
}

// Character is the handle of a character. Its Position is that of its feet, which it keeps 2 cm clear of the
// ground.
type Character struct{ Body }

func orDefault(value, fallback float64) float64 {
	if value == None {
		return 0
	}
	return cmp.Or(value, fallback)
}

func checkParams(b *character.Params) error {
	if !(b.Radius >= 0.05 && b.Height >= 2*b.Radius && b.Height <= 100) {
		return fmt.Errorf("%w: a character needs a radius of at least 0.05 m and a height from twice that to 100 m, not %g and %g",
			collision.ErrArgument, b.Radius, b.Height)
	}
	if !(b.StepUp >= 0 && b.StepUp <= 100 && b.Mass > 0 && b.Mass <= 1e9 && b.Strength >= 0 && b.Strength <= 1e12) {
		return fmt.Errorf("%w: a character's step (%g), mass (%g) or strength (%g) is negative or not finite",
			collision.ErrArgument, b.StepUp, b.Mass, b.Strength)
	}
	return nil
}

// Build is a character's size and what it can climb, with the defaults filled in. It is for packages that simulate.
type Build = character.Params

// Build returns the build that a definition gives, or why it gives none.
func (def CharacterDef) Build() (Build, error) {
	slope := orDefault(def.MaxSlope, 0.87)
	if !(slope >= 0 && slope <= math.Pi/2) {
		return Build{}, fmt.Errorf("%w: a character's MaxSlope must be from 0 to π/2 radians, not %g", collision.ErrArgument, slope)
	}
	build := Build{
		Radius: cmp.Or(def.Radius, 0.4), Height: cmp.Or(def.Height, 1.8), StepUp: orDefault(def.StepUp, 0.4),
		MinUp: character.MinUpFor(slope), Mass: cmp.Or(def.Mass, 80), Strength: orDefault(def.Strength, 500),
	}
	return build, checkParams(&build)
}

// AddCharacter adds a character. If its ground is not resident it is parked until it is. If it is then beneath
// terrain, outdoors and with no floor under it, it is put on top.
func (w *World) AddCharacter(def CharacterDef) (Character, error) {
	c := &addCharacter{world: w, def: def}
	err := collision.Apply(w.root, c)
	return c.added, err
}

type addCharacter struct {
	world *World       `wire:"world"`
	def   CharacterDef `wire:"def"`
	added Character    `wire:"-"`
}

func (*addCharacter) Name() string { return "physics.World.AddCharacter" }

func (c *addCharacter) Run() error {
	t, def := &c.world.table, &c.def
	build, err := def.Build()
	if err == nil {
		err = t.Admit(CharacterLine)
	}
	if err != nil {
		return err
	}
	owner, body, err := t.Check(&CommonDef{
		Kind: CharacterBody, Parts: []Part{t.capsule(&build)}, Position: def.Position, Surface: def.Surface, Mask: def.Mask, Group: def.Group,
	})
	if err == nil {
		c.added.Body = Body{c.world, t.Owners.Handle(t.addCharacter(owner, body, build))}
	}
	return err
}

var (
	errSpeed        = fmt.Errorf("%w: a character's speed must be finite and at most %d m/s, and a jump not negative", collision.ErrArgument, character.MaxSpeed)
	errNoRoom       = errors.New("there is no room for the character")
	errNotCharacter = fmt.Errorf("%w: the body is not a character", collision.ErrArgument)
)

func (c Character) state() (*BodyTable, *character.State, error) {
	t, i, err := c.find()
	if err != nil {
		return nil, nil, err
	}
	if t.Kind(i) != CharacterBody {
		return nil, nil, errNotCharacter
	}
	return t, t.Character(i), nil
}

// changing returns the state of a character that a command is about to change.
func (c Character) changing() (*BodyTable, *character.State, error) {
	t, state, err := c.state()
	if err == nil {
		t.Owners.Touch(state.Owner)
	}
	return t, state, err
}

// Move sets the velocity that the character wishes for. It is reached at once, and held until the next Move. The
// vertical part counts only while it swims, climbs or flies.
func (c Character) Move(velocity geom.Vec3) error { return apply(c.Body, move{c, velocity}) }

type move struct {
	character Character `wire:"character"`
	velocity  geom.Vec3 `wire:"velocity"`
}

func (move) Name() string { return "physics.Character.Move" }

func (c move) Run() error {
	t, state, err := c.character.changing()
	if err != nil {
		return err
	}
	if !c.velocity.Within(MaxCharacterSpeed) {
		return errSpeed
	}
	state.SetWish(t.Space.In(c.velocity))
	return nil
}

// Jump makes the character leave the ground in the next tick, at an upward speed on top of the ground's own. A
// swimmer at the surface leaps out, and a climber lets go and is OnFoot again. In the air, nothing happens.
func (c Character) Jump(speed float64) error { return apply(c.Body, jump{c, speed}) }

type jump struct {
	character Character `wire:"character"`
	speed     float64   `wire:"speed"`
}

func (jump) Name() string { return "physics.Character.Jump" }

func (c jump) Run() error {
	_, state, err := c.character.changing()
	if err != nil {
		return err
	}
	if !(c.speed >= 0 && c.speed <= MaxCharacterSpeed) {
		return errSpeed
	}
	state.Jump = c.speed
	return nil
}

// SetHeight crouches or stands, with the feet where they are. It reports false, and changes nothing, if there is
// no room or that is not known.
func (c Character) SetHeight(height float64) (fits bool, err error) {
	if err = apply(c.Body, setHeight{c, height}); errors.Is(err, errNoRoom) {
		return false, nil
	}
	return err == nil, err
}

type setHeight struct {
	character Character `wire:"character"`
	height    float64   `wire:"height"`
}

func (setHeight) Name() string { return "physics.Character.SetHeight" }

func (c setHeight) Run() error {
	t, state, err := c.character.changing()
	if err != nil {
		return err
	}
	params := state.Params
	params.Height = c.height
	if err := checkParams(&params); err != nil {
		return err
	}
	if !t.controlNow(state).Fits(state, t.Owners.At(state.Owner).Pos, c.height) {
		return errNoRoom
	}
	return t.resize(state, c.height)
}

// Mode is how a character moves.
type Mode = character.Mode

// The modes.
const (
	// OnFoot walks, falls, and swims in deep water.
	OnFoot = character.OnFoot
	// Climbing goes as it wishes in all directions, with no gravity, and moves with the body that it holds.
	Climbing = character.Climbing
	// Flying goes as it wishes in all directions, with no gravity.
	Flying = character.Flying
)

var errMode = fmt.Errorf("%w: a character's mode must be OnFoot, Climbing or Flying", collision.ErrArgument)

// SetMode changes how the character moves, until the next SetMode. It collides in the same way in each.
func (c Character) SetMode(mode Mode) error { return apply(c.Body, setMode{c, mode}) }

type setMode struct {
	character Character `wire:"character"`
	mode      Mode      `wire:"mode"`
}

func (setMode) Name() string { return "physics.Character.SetMode" }

func (c setMode) Run() error {
	_, state, err := c.character.changing()
	if err != nil {
		return err
	}
	if c.mode > Flying {
		return errMode
	}
	state.SetMode(c.mode)
	return nil
}
