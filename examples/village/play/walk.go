package play

import (
	"errors"
	"time"

	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// In m/s.
const walkSpeed, runSpeed, swimSpeed, jumpSpeed = 3.5, 7, 2.2, 5

// move has the player row, climb, or else walk. In deep water the world turns a walk into a swim.
func (g *Game) move(in Input, elapsed time.Duration) error {
	if g.Boat != nil && g.Boat == g.underfoot() {
		return g.row(in, elapsed)
	}
	g.Boat = nil
	ahead := g.Camera.Heading()
	wish := ahead.Scale(in.Forward).AddScaled(up.Cross(ahead), in.Left)
	if wish.Len() > 1 {
		wish = wish.Unit()
	}
	if climbing, err := g.climb(wish, in.Jump); climbing || err != nil {
		return err
	}
	footing, err := g.Player.Footing()
	speed := walkSpeed
	if footing.Swimming {
		speed = swimSpeed
	} else if in.Run {
		speed = runSpeed
	}
	if in.Jump && (footing.Grounded || footing.Swimming) {
		err = errors.Join(err, g.Player.Jump(jumpSpeed))
	}
	return errors.Join(err, g.Player.Move(wish.Scale(speed)))
}

// rescue puts back a player who has crossed the cliffs and fallen off the map.
func (g *Game) rescue() error {
	if g.Player.At().Y > -30 {
		return nil
	}
	return g.Player.SetPose(physics.Pose{Position: level.Start})
}

// underfoot returns the thing that the player stands on, or nil.
func (g *Game) underfoot() *Thing {
	footing, _ := g.Player.Footing()
	return g.thingOf(footing.Ground)
}

// flat returns the level part of a vector.
func flat(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }
