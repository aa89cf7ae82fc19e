// Predict shows a client that moves at once, and corrects its player when the server's word differs.
//
// The server and the client are two worlds in one process, with 100 ms between them each way. The server blows the
// player into the air, which the client cannot foresee.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

const (
	latency   = 6 // ticks, each way
	blastTick = 100
	ticks     = 300
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	server, err := join(ctx)
	if err != nil {
		return err
	}
	defer server.world.Close()
	var client client
	if client.peer, err = join(ctx); err != nil {
		return err
	}
	defer client.world.Close()

	var inputs wire[physics.CharacterInput]
	var states wire[report]
	for now := range ticks + 2*latency {
		if now < ticks {
			in := joystick(now)
			if err := client.predict(in); err != nil {
				return err
			}
			inputs.send(now, in)
		}
		if in, ok := inputs.receive(now); ok {
			truth, err := serve(server, in)
			if err != nil {
				return err
			}
			states.send(now, truth)
		}
		if truth, ok := states.receive(now); ok {
			c, err := client.reconcile(truth)
			if err != nil {
				return err
			}
			if c.replayed > 0 {
				fmt.Fprintf(out, "tick %d was mispredicted: replayed %d ticks, and moved the player %.1f m\n", truth.tick, c.replayed, c.moved.Len())
			}
		}
	}
	ours, err := client.player.Position()
	theirs, theirErr := server.player.Position()
	fmt.Fprintf(out, "after tick %d the client is %.6f m from the server\n", client.world.Physics().Tick(), ours.Sub(theirs).Len())
	return errors.Join(err, theirErr)
}

// joystick runs in a circle, and jumps now and then.
func joystick(now int) physics.CharacterInput {
	angle := float64(now) / 40
	in := physics.CharacterInput{Move: geom.V(geom.Cos(angle), 0, geom.Sin(angle)).Scale(4)}
	if now%90 == 30 {
		in.Jump = 4
	}
	return in
}

// serve runs the server's tick for one input.
func serve(server peer, in physics.CharacterInput) (report, error) {
	if server.world.Physics().Tick()+1 == blastTick {
		in.Throw = geom.V(-5, 6, 0)
	}
	return server.tick(in)
}

// wire stands in for the network: it delivers messages in order, and late.
type wire[T any] []packet[T]

type packet[T any] struct {
	due     int
	message T
}

func (w *wire[T]) send(now int, message T) { *w = append(*w, packet[T]{now + latency, message}) }

func (w *wire[T]) receive(now int) (message T, ok bool) {
	if len(*w) == 0 || (*w)[0].due > now {
		return message, false
	}
	message, *w = (*w)[0].message, (*w)[1:]
	return message, true
}
