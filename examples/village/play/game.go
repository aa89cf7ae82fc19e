// Package play is the village's rules. It opens no window, so a test can play it. Each feature has a file.
package play

import (
	"errors"
	"time"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
)

var up, forward = geom.V(0, 1, 0), geom.V(0, 0, 1)

// Input is what the player asks for in one frame.
type Input struct {
	// Forward and Left are from -1 to 1, as the camera sees them. Yaw and Pitch turn the camera, in radians.
	Forward, Left, Yaw, Pitch float64
	// These are keys that are held.
	Run, Jump bool
	// These are keys that have just been pressed.
	Use, Throw, Build, Demolish bool
}

// Game is one game in progress.
type Game struct {
	World  *kit.World
	Player physics.Character
	Camera Camera
	// Coins is how many the player has picked up.
	Coins int
	// Things is all that is near enough to be live, apart from the player.
	Things []*Thing
	// Boat is the one that the player is rowing, or nil.
	Boat *Thing
	// Blasts is where bombs went off in the last frame.
	Blasts []geom.Vec3
	// Problems is what went wrong in the last frame, such as a save that failed. The game goes on.
	Problems []error

	paths  nav.Map
	bombs  []physics.Body
	ladder physics.Body // the trigger that the player is in
}

// Update plays one frame.
func (g *Game) Update(in Input, elapsed time.Duration) error {
	g.Camera.Turn(in.Yaw, in.Pitch)
	err := errors.Join(g.move(in, elapsed), g.act(in), g.driveLifts(), g.rescue(), g.World.Update(elapsed), g.handleEvents())
	g.Camera.Follow(g.World, g.Player, elapsed)
	return err
}

func (g *Game) act(in Input) error {
	switch {
	case in.Use:
		return g.use()
	case in.Throw:
		return g.throwBomb()
	case in.Build:
		return g.build()
	case in.Demolish:
		return g.demolish()
	}
	return nil
}

// handleEvents is the one loop over all that happened in the frame.
func (g *Game) handleEvents() (err error) {
	g.Blasts, g.Problems = nil, nil
	for _, e := range g.World.Events() {
		switch {
		case e.Err() != nil:
			g.Problems = append(g.Problems, e.Err())
		case e.Entity.Kind == entity.Arrived:
			err = errors.Join(err, g.arrive(e.Entity.Entity))
		case e.Entity.Kind == entity.Left, e.Entity.Kind == entity.Removed:
			g.forget(e.Entity.ID)
		case e.Physics.Kind == physics.SensorEntered && e.Physics.Other == g.Player.Thing():
			err = errors.Join(err, g.enter(e.Physics.Body))
		case e.Physics.Kind == physics.SensorLeft && e.Physics.Other == g.Player.Thing():
			g.leaveLadder(e.Physics.Body)
		case e.Physics.Kind == physics.ContactBegan:
			err = errors.Join(err, g.explode(e.Physics.Body))
		case e.Physics.Kind == physics.Crushed:
			err = errors.Join(err, g.backOff(e.Physics.Other))
		case e.Walker.Kind == nav.Arrived:
			err = errors.Join(err, g.visitNext(g.thingOf(e.Walker.Character.Thing())))
		}
	}
	return err
}

// enter is the player walking into a trigger.
func (g *Game) enter(trigger physics.Body) error {
	switch t := g.thingOf(trigger.Thing()); {
	case t.is("coin"):
		return g.pickUp(t)
	case t.is("ladder"):
		g.ladder = trigger
	}
	return nil
}

// loose is the surface of what the camera passes through: people, and small things that move.
func loose(material uint16) landblock.Surface {
	return landblock.Surface{Material: material, Layers: landblock.DefaultLayer << 1}
}
