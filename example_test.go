package terrane_test

import (
	"fmt"
	"log"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// A client's loop: open a world, walk in it, and cast rays.
func Example() {
	// A game leaves Synchronous out, and gets workers.
	world, err := terrane.New(demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()

	// The player is parked until its ground arrives, and is then put on top of it.
	player, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(7776, 0, 7776)})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := world.AddObserver(streamer.ObserverDef{Follow: player}); err != nil {
		log.Fatal(err)
	}
	for range 60 {
		if err := player.Move(geom.V(3, 0, 0)); err != nil {
			log.Fatal(err)
		}
		if err := world.Update(17 * time.Millisecond); err != nil {
			log.Fatal(err)
		}
	}

	feet, _ := player.Position()
	down := geom.V(0, -1, 0)
	fmt.Println(world.Raycast(feet, down, 1, collision.Filter{Only: collision.Fixed}).Status)
	fmt.Println(world.Raycast(feet.Add(geom.V(9000, 500, 0)), down, 1000, collision.Filter{}).Status)
	// Output:
	// hit
	// unknown
}
