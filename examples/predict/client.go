package main

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
)

const (
	// kept is how many ticks the client can go back. It must cover a round trip.
	kept = 32
	// tolerance is the error, in metres and in m/s, that is not worth a rollback.
	tolerance = 1e-3
)

// client predicts its player, and remembers each recent tick so that it can run them again.
type client struct {
	peer
	history [kept]moment
}

// moment is one tick: its input, and what came of it. Its snapshot is reused, so saving does not allocate.
type moment struct {
	input     input
	predicted state
	after     terrane.Snapshot
}

// correction is what a rollback did. A game hides it by drawing the player where it was, and easing toward the truth.
type correction struct {
	replayed int
	moved    geom.Vec3
}

// predict runs the next tick without waiting for the server.
func (c *client) predict(in input) error { return c.advance(in, c.world.Step) }

func (c *client) advance(in input, step func() error) (err error) {
	m := &c.history[(c.world.Physics().Tick()+1)%kept]
	m.input = in
	m.predicted, err = c.tick(in, step)
	return errors.Join(err, c.world.Save(&m.after))
}

// reconcile compares the server's state with what was predicted for that tick. If they differ it goes back there,
// takes the server's word, and replays the inputs since.
func (c *client) reconcile(truth state) (correction, error) {
	m := &c.history[truth.tick%kept]
	if m.predicted.tick != truth.tick {
		return correction{}, fmt.Errorf("the server's tick %d is not among the last %d", truth.tick, kept)
	}
	if m.predicted.position.Sub(truth.position).Within(tolerance) && m.predicted.thrown.Sub(truth.thrown).Within(tolerance) {
		return correction{}, nil
	}
	present := c.world.Physics().Tick()
	was, _ := c.player.Position()
	if err := errors.Join(c.world.Restore(&m.after), c.setState(truth)); err != nil {
		return correction{}, err
	}
	for tick := truth.tick + 1; tick <= present; tick++ {
		// The simulation's own Step spends no time on streaming. Landblocks still arrive before the same ticks.
		if err := c.advance(c.history[tick%kept].input, c.world.Physics().Step); err != nil {
			return correction{}, err
		}
	}
	now, _ := c.player.Position()
	return correction{int(present - truth.tick), now.Sub(was)}, nil
}
