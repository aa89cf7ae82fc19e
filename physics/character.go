package physics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/sim"
	"github.com/terrane/terrane/internal/walker"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// MaxCharacterSpeed bounds each part of a character's velocity, in m/s.
const MaxCharacterSpeed = walker.MaxSpeed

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
	// Mass is what it puts on a dynamic body that it stands on, 80 kg by default. Strength is the force with
	// which it pushes one, 500 N by default.
	Mass, Strength float64
	landblock.Surface
	// Mask is the layers that block it. 0 means all, so characters block each other unless they are put on a
	// layer that their masks leave out.
	Mask landblock.Layers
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

func checkBuild(b *walker.Build) error {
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

// AddCharacter adds a character. If its ground is not resident it is parked until it is. If it is then beneath
// terrain, outdoors and with no floor under it, it is put on top.
func (w *World) AddCharacter(def CharacterDef) (Character, error) {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Change); err != nil {
		return Character{}, err
	}
	defer s.Scene.Guard.Leave()
	slope := orDefault(def.MaxSlope, 0.87)
	if !(slope >= 0 && slope <= math.Pi/2) {
		return Character{}, fmt.Errorf("%w: a character's MaxSlope must be from 0 to π/2 radians, not %g", collision.ErrArgument, slope)
	}
	build := walker.Build{
		Radius: cmp.Or(def.Radius, 0.4), Height: cmp.Or(def.Height, 1.8), StepUp: orDefault(def.StepUp, 0.4),
		MinUp: walker.MinUpFor(slope), Mass: cmp.Or(def.Mass, 80), Strength: orDefault(def.Strength, 500),
	}
	if err := checkBuild(&build); err != nil {
		return Character{}, err
	}
	owner, body, err := s.Check(&sim.Def{
		Kind: sim.Character, Parts: []sim.Part{s.Capsule(&build)}, Position: def.Position, Surface: def.Surface, Mask: def.Mask,
	})
	if err != nil {
		return Character{}, err
	}
	if j := s.Scene.Journal(); j != nil {
		j.Called("physics.World.AddCharacter", w, def)
	}
	return Character{Body{w, s.Scene.Handle(s.AddCharacter(owner, body, build))}}, nil
}

var (
	errSpeed        = fmt.Errorf("%w: a character's speed must be finite and at most %d m/s, and a jump not negative", collision.ErrArgument, walker.MaxSpeed)
	errNotCharacter = fmt.Errorf("%w: the body is not a character", collision.ErrArgument)
)

func (c Character) change(do func(s *sim.World, w *walker.Walker) error) error {
	return c.Body.change(func(s *sim.World, i int32) error {
		if s.Kind(i) != sim.Character {
			return errNotCharacter
		}
		s.Scene.Touched.Add(i)
		return do(s, s.Walker(i))
	})
}

// Move sets the horizontal velocity that the character wishes for. It is reached at once, and held until the next
// Move. The vertical part is ignored.
func (c Character) Move(velocity geom.Vec3) error {
	return c.change(func(s *sim.World, w *walker.Walker) error {
		if !velocity.Within(walker.MaxSpeed) {
			return errSpeed
		}
		w.Wish = s.Scene.Space.In(velocity)
		w.Wish.Y = 0
		if j := s.Scene.Journal(); j != nil {
			j.Called("physics.Character.Move", c, velocity)
		}
		return nil
	})
}

// Jump makes the character leave the ground in the next tick, at an upward speed on top of the ground's own. If
// it is in the air then, nothing happens.
func (c Character) Jump(speed float64) error {
	return c.change(func(s *sim.World, w *walker.Walker) error {
		if !(speed >= 0 && speed <= walker.MaxSpeed) {
			return errSpeed
		}
		w.Jump = speed
		if j := s.Scene.Journal(); j != nil {
			j.Called("physics.Character.Jump", c, speed)
		}
		return nil
	})
}

// SetHeight crouches or stands, with the feet where they are. It reports false, and changes nothing, if there is
// no room or that is not known.
func (c Character) SetHeight(height float64) (fits bool, err error) {
	err = c.change(func(s *sim.World, w *walker.Walker) error {
		build := w.Build
		build.Height = height
		err := checkBuild(&build)
		if err == nil {
			fits, err = s.Resize(w, &build)
		}
		if j := s.Scene.Journal(); j != nil && fits {
			j.Called("physics.Character.SetHeight", c, height)
		}
		return err
	})
	return fits, err
}

// Footing is where a character stands, as of the last tick.
type Footing struct {
	// Grounded is false in the air and on ground too steep to stand on. Then only Thrown, Cell and Height are set.
	Grounded bool
	// Thrown is its velocity, apart from its walk, while it is not Grounded: from a jump, a fall or SetVelocity.
	// SetPose, and then SetVelocity with this if it is not Grounded, make a client's character go on as the server's.
	Thrown geom.Vec3
	// Ground is what it stands on, at Point, where the surface has Normal and moves at Velocity.
	Ground                  collision.Thing
	Point, Normal, Velocity geom.Vec3
	landblock.Surface
	// Cell holds the middle of the character.
	Cell   shadow.Cell
	Height float64
}

// Footing returns where the character stands.
func (c Character) Footing() (Footing, error) {
	s, i, err := c.find()
	if err != nil {
		return Footing{}, err
	}
	if s.Kind(i) != sim.Character {
		return Footing{}, errNotCharacter
	}
	w, space := s.Walker(i), s.Scene.Space
	f := Footing{Grounded: w.Grounded, Cell: s.Scene.NameCell(s.Scene.Owners[i].Bounds.Centre()), Height: w.Height}
	if g := &w.Ground; w.Grounded {
		f.Ground, f.Point, f.Normal = s.Name(g.Thing), space.Out(g.Point), space.Out(g.Normal)
		f.Surface = g.Surface
		if f.Ground.Kind == collision.Owner {
			f.Ground.Owner.Generation = g.Generation
			f.Velocity = space.Out(s.PointVelocity(int32(g.Key), g.Point))
		}
	} else {
		f.Thrown = space.Out(w.Drift.Add(geom.V(0, w.Rise, 0)))
	}
	return f, nil
}
