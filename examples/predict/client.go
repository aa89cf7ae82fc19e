package main

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// kept is how many ticks the client can go back. It must cover a round trip.
const kept = 32

// client predicts its player. It remembers the inputs that the server has yet to answer, and what came of each.
type client struct {
	peer
	inputs    []physics.CharacterInput
	predicted []physics.CharacterState
}

// correction is what a wrong guess cost. A game hides it by drawing the player where it was, and easing toward the truth.
type correction struct {
	replayed int
	moved    geom.Vec3
}

// predict runs the next tick without waiting for the server.
func (c *client) predict(in physics.CharacterInput) error {
	guess, err := c.tick(in)
	c.inputs, c.predicted = append(c.inputs, in), append(c.predicted, guess.state)
	return err
}

// reconcile compares the server's state with what was predicted for that tick. If they differ it takes the server's
// word, and steps the player through the inputs since.
func (c *client) reconcile(truth report) (correction, error) {
	since := int(c.world.Physics().Tick() - truth.tick)
	answered := len(c.inputs) - since
	if since < 0 || answered < 1 {
		return correction{}, fmt.Errorf("the server's tick %d is not one that waits for an answer", truth.tick)
	}
	guess := c.predicted[answered-1]
	if c.inputs, c.predicted = c.inputs[answered:], c.predicted[answered:]; guess == truth.state {
		return correction{}, nil
	}
	was := c.player.At()
	err := c.player.Resimulate(truth.state, c.inputs, c.predicted)
	now := c.player.At()
	return correction{since, now.Sub(was)}, err
}
