package play

import (
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const (
	climbSpeed = 2
	hangBack   = 0.3 // metres from the middle of the trigger
)

// climb turns a wish to walk into the ladder into going up it, and the opposite into going down. It reports whether it did.
func (g *Game) climb(wish geom.Vec3, letGo bool) (bool, error) {
	if !g.ladder.Exists() {
		return false, g.Player.SetMode(physics.OnFoot)
	}
	inward := g.ladder.Drawn().Rotation.Rotate(forward)
	push := wish.Dot(inward)
	floor := g.World.Raycast(g.Player.At(), up.Neg(), 0.1, collision.Filter{Only: collision.Fixed})
	if letGo || floor.Status == collision.Hit && push < 0.5 {
		return false, g.Player.SetMode(physics.OnFoot)
	}
	// Pressing inward on the way up is what steps off at the top. On the way down, hanging back clears the edge.
	sideways := inward.Scale(push)
	if push < 0 {
		sideways = flat(g.ladder.At().AddScaled(inward, -hangBack).Sub(g.Player.At())).Scale(5)
	}
	velocity := sideways.AddScaled(up, push*climbSpeed)
	return true, errors.Join(g.Player.SetMode(physics.Climbing), g.Player.Move(velocity))
}

func (g *Game) leaveLadder(trigger physics.Body) {
	if trigger == g.ladder {
		g.ladder = physics.Body{}
	}
}
