package main

import (
	"math"
	"time"

	"github.com/terrane/terrane/examples/village/play"
	"github.com/terrane/terrane/examples/village/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/physics"
)

var (
	up        = geom.V(0, 1, 0)
	coinParts = []part{{shape.Hull([]geom.Vec3f{
		{Y: 0.3}, {Y: -0.3}, {X: 0.3}, {X: -0.3}, {X: 0.21, Y: 0.21}, {X: -0.21, Y: 0.21}, {X: 0.21, Y: -0.21}, {X: -0.21, Y: -0.21}, {Z: 0.07}, {Z: -0.07},
	}), rgb(255, 204, 40)}}
)

// figures is the mesh of what moves, which is made again in each frame.
type figures struct {
	mesh     render.Mesh
	gaits    map[physics.Body]gait
	sparks   []spark
	seconds  float64
	geometry debugdraw.Geometry
	vertices []geom.Vec3f
}

func (f *figures) pose(game *play.Game, elapsed time.Duration) error {
	f.mesh.Reset(game.Camera.Eye)
	f.seconds += elapsed.Seconds()
	gaits := map[physics.Body]gait{}
	for body := range game.World.Physics().Bodies() {
		if body.Kind() != physics.CharacterBody {
			if err := f.addBody(game, body); err != nil {
				return err
			}
			continue
		}
		gaits[body] = f.gaits[body].next(physics.Character{Body: body}, elapsed.Seconds())
	}
	if game.Boat != nil {
		bow := game.Boat.Body.Drawn().Rotation.Rotate(geom.V(0, 0, 1))
		gaits[game.Player.Body] = gait{heading: math.Atan2(bow.X, bow.Z)}
	}
	f.gaits = gaits
	f.addSparks(game.Blasts, elapsed.Seconds())
	if game.Camera.Distance > 0.7 { // any nearer, and the player would fill the picture
		f.addPerson(playerClothes, game.Player.Drawn().Position, gaits[game.Player.Body])
	}
	for _, t := range game.Things {
		switch t.Kind {
		case "villager":
			f.addPerson(villagerClothes[uint64(t.ID)%uint64(len(villagerClothes))], t.Body.Drawn().Position, gaits[t.Body])
		case "coin":
			f.addParts(coinParts, physics.Pose{Position: t.Body.At(), Rotation: geom.AxisAngle(up, 2*f.seconds)})
		}
	}
	return nil
}

// addBody draws the shapes that a body collides with, where it is between two ticks.
func (f *figures) addBody(game *play.Game, body physics.Body) error {
	g := &f.geometry
	g.Reset(geom.Vec3{})
	if err := g.AddShape(game.World.World, body.Owner()); err != nil {
		return err
	}
	if item := g.Items[0]; item.Kind != debugdraw.Sensor {
		f.add(g.Vertices, g.Triangles, body.Drawn(), render.Plain(colours[item.Material]))
	}
	return nil
}

func (f *figures) addParts(parts []part, pose physics.Pose) {
	for _, p := range parts {
		vertices, triangles := p.hull.Triangles()
		f.add(vertices, triangles, pose, render.Plain(p.colour))
	}
}

func (f *figures) add(vertices []geom.Vec3f, triangles [][3]uint32, pose physics.Pose, look render.Look) {
	turn, offset := pose.Rotation.Matrix(), pose.Position.Sub(f.mesh.Origin)
	f.vertices = f.vertices[:0]
	for _, v := range vertices {
		f.vertices = append(f.vertices, turn.Apply(v.Wide()).Add(offset).Narrow())
	}
	look.Range = 150
	f.mesh.Add(f.vertices, triangles, 0, look)
}
