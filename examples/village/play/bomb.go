package play

import (
	"errors"
	"slices"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/physics"
)

const blastRadius = 1.6

var bombShape = shape.Sphere(0.15)

// throwBomb adds a body that is no entity, so a save leaves it out.
func (g *Game) throwBomb() error {
	bomb, err := g.World.Solver.AddBody(kit.BodyDef{
		Shape: bombShape, Mass: 2, Surface: loose(level.Iron),
		Position: g.Player.At().AddScaled(up, 1.3), Velocity: g.Camera.Heading().Scale(11).AddScaled(up, 2.5),
	})
	if err != nil {
		return err
	}
	g.bombs = append(g.bombs, bomb)
	return bomb.SetIgnored(g.Player.Body, true) // it starts inside the player
}

// explode sets off a body that has touched something, if it is a bomb. The blast breaks the brick wall, and throws what is loose.
func (g *Game) explode(body physics.Body) error {
	i := slices.Index(g.bombs, body)
	if i < 0 {
		return nil
	}
	g.bombs = slices.Delete(g.bombs, i, i+1)
	at := body.At()
	g.Blasts = append(g.Blasts, at)
	err := errors.Join(body.Remove(), g.World.Destruction.Blast(destruction.Blast{Position: at, Radius: blastRadius, Speed: 10}))
	for _, t := range g.Things {
		if t.is("dummy") && t.Body.At().Sub(at).Len() < 2*blastRadius {
			err = errors.Join(err, g.knockDown(t))
		}
	}
	return err
}
