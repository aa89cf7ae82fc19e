package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// Footing is where a character stands and what it touches, as of the last tick.
type Footing struct {
	// Grounded is false in the air, in deep water and on ground too steep to stand on.
	Grounded bool
	// Thrown is its velocity, apart from its walk, while it is not Grounded: from a jump, a fall, a blow or SetVelocity.
	Thrown geom.Vec3
	// While it is Grounded, Ground is what it stands on, at Point, where the surface has Normal and moves at Velocity.
	Ground                  collision.Thing
	Point, Normal, Velocity geom.Vec3
	landblock.Surface
	// Wall and Ceiling are what it pressed on in the last tick, if anything.
	Wall, Ceiling Touch
	// Crushed is true while it is squeezed with nowhere to go.
	Crushed bool

	Mode Mode
	// Depth is that of the water over its feet. It wades, or from its chest up is Swimming.
	Depth    float64
	Swimming bool
	// Cell holds the middle of the character.
	Cell   shadow.Cell
	Height float64
}

// Touch is a character's contact with a wall or a ceiling. The Normal is from the Thing to the character.
type Touch struct {
	Touching      bool
	Thing         collision.Thing
	Point, Normal geom.Vec3
}

// Footing returns where the character stands and what it touches.
func (c Character) Footing() (Footing, error) {
	t, s, err := c.state()
	if err != nil {
		return Footing{}, err
	}
	f := Footing{
		Grounded: s.Grounded, Wall: t.touchOf(s.AtWall, &s.Wall), Ceiling: t.touchOf(s.AtCeiling, &s.Ceiling), Crushed: s.Crushed,
		Mode: s.Mode, Depth: s.Depth, Swimming: s.Swimming, Cell: t.Search.NameCell(t.Owners.At(s.Owner).Bounds.Centre()), Height: s.Height,
	}
	if g := &s.Ground; s.Grounded {
		f.Ground, f.Point, f.Normal, f.Surface = t.thingOf(g.Ref, g.Generation), t.Space.Out(g.Point), t.Space.Out(g.Normal), g.Surface
		if owner := g.Owner(t.Owners); owner >= 0 {
			f.Velocity = t.Space.Out(t.PointVelocity(owner, g.Point))
		}
	} else {
		f.Thrown = t.Space.Out(s.Drift.Add(geom.V(0, s.Rise, 0)))
	}
	return f, nil
}

func (w *BodyTable) touchOf(touching bool, t *character.Touch) Touch {
	if !touching {
		return Touch{}
	}
	return Touch{true, w.thingOf(t.Ref, t.Generation), w.Space.Out(t.Point), w.Space.Out(t.Normal)}
}

// thingOf names something that a character met. An owner may have been removed since.
func (w *BodyTable) thingOf(r collision.Ref, generation uint32) collision.Thing {
	if r.Kind&collision.Fixed != 0 {
		return w.Search.Thing(r)
	}
	return collision.Thing{Kind: r.Kind, Owner: shadow.Owner{Index: uint32(r.Key), Generation: generation}}
}
