package play

import (
	"errors"
	"time"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
)

const oarForce, oarTorque = 1500, 1500 // N, and N·m

// spawnBoat makes a solid hull with low sides. It floats because it weighs less than the water that it would displace.
func (g *Game) spawnBoat(m marker.Marker) (entity.Def, error) {
	hull := shape.Hull([]geom.Vec3f{
		{X: -1, Y: 0.25, Z: -2}, {X: 1, Y: 0.25, Z: -2}, {X: -1, Y: 0.25, Z: 1.2}, {X: 1, Y: 0.25, Z: 1.2}, {Y: 0.25, Z: 2.8},
		{X: -0.8, Y: -0.25, Z: -1.8}, {X: 0.8, Y: -0.25, Z: -1.8}, {X: -0.8, Y: -0.25, Z: 1}, {X: 0.8, Y: -0.25, Z: 1}, {Y: -0.25, Z: 2},
	})
	side, stern := shape.Box(geom.V(0.05, 0.1, 1.6)), shape.Box(geom.V(0.9, 0.1, 0.05))
	return single(g.World.Solver.AddBody(kit.BodyDef{
		Shape: hull, Position: m.Position, Rotation: m.Rotation, Surface: landblock.Surface{Material: level.Tile},
		Parts: []physics.Part{
			{Shape: side, Position: geom.V(-0.95, 0.35, -0.4)}, {Shape: side, Position: geom.V(0.95, 0.35, -0.4)}, {Shape: stern, Position: geom.V(0, 0.35, -1.95)},
		},
		Mass: 900, CentreShift: geom.V(0, -0.3, 0), LinearDamping: 0.3, AngularDamping: 1,
	}))
}

// row pushes the boat, and the player rides along. A force lasts one tick and a frame may run several, so it gives impulses.
func (g *Game) row(in Input, elapsed time.Duration) error {
	boat, solver, seconds := g.Boat.Body, g.World.Solver, min(elapsed.Seconds(), 4.0/physics.TickRate)
	ahead := flat(boat.Drawn().Rotation.Rotate(forward))
	return errors.Join(
		g.Player.Move(geom.Vec3{}),
		solver.AddImpulse(boat, ahead.Scale(in.Forward*oarForce*seconds)),
		solver.AddAngularImpulse(boat, up.Scale(in.Left*oarTorque*seconds)),
	)
}
