// Walk is a client's loop: it opens a world, walks through it for two seconds, and casts a ray from the eye.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock/demo"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	world, err := kit.New(demo.New(1), kit.Config{})
	if err != nil {
		return err
	}
	defer world.Close()

	// The player starts beneath the ground, and is put on top of it when it arrives.
	player, _, err := world.AddPlayer(kit.CharacterDef{Position: geom.V(96, 0, 96)})
	if err != nil {
		return err
	}
	notMe := collision.Filter{Ignore: []collision.Thing{player.Thing()}}

	frames, last := time.Tick(time.Second/60), time.Now()
	for frame := 1; frame <= 120; frame++ {
		now := <-frames
		if err := errors.Join(player.Move(geom.V(3, 0, 0)), world.Update(now.Sub(last))); err != nil {
			return err
		}
		last = now
		feet := player.At()
		shot := world.Raycast(feet.Add(geom.V(0, 1.6, 0)), geom.V(2, -1, 0), 100, notMe)
		if frame%30 == 0 {
			fmt.Fprintf(out, "at %.1f: %v, %v after %.1f m\n", feet, shot.Status, shot.Thing.Kind, shot.Distance)
		}
	}
	return nil
}
