package terrane_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// Open a world, walk in it for a second, and cast rays.
func Example() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()

	// The player starts beneath the ground, and is put on top of it when it arrives.
	player, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(7776, 0, 7776)})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := world.AddObserver(streamer.ObserverDef{Follow: player}); err != nil {
		log.Fatal(err)
	}

	// A client does not wait, and calls Update with each frame's time in place of Step.
	if err := world.Settle(context.Background()); err != nil {
		log.Fatal(err)
	}
	for range physics.TickRate {
		if err := errors.Join(player.Move(geom.V(3, 0, 0)), world.Step()); err != nil {
			log.Fatal(err)
		}
	}

	feet, _ := player.Position()
	eye, down := feet.Add(geom.V(0, 1.6, 0)), geom.V(0, -1, 0)
	here := world.Raycast(eye, down, 10, collision.Filter{Ignore: []collision.Thing{player.Thing()}})
	fmt.Printf("%v: %v after %.1f m\n", here.Status, here.Thing.Kind, here.Distance)
	fmt.Println(world.Raycast(eye.Add(geom.V(9000, 500, 0)), down, 1000, collision.Filter{}).Status)
	// Output:
	// hit: terrain after 1.6 m
	// unknown
}

// A view lets another goroutine query the static world while this one goes on changing it.
func ExampleWorld_Root() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	place := geom.V(96, 0, 96)
	observer, err := world.AddObserver(streamer.ObserverDef{Position: place, Near: 1, Far: 1})
	if err = errors.Join(err, world.Settle(context.Background())); err != nil {
		log.Fatal(err)
	}
	view, err := world.Root().View()
	if err != nil {
		log.Fatal(err)
	}

	answer := make(chan collision.Answer)
	go func() { answer <- view.GroundHeight(place) }()
	if err := errors.Join(observer.Remove(), world.Settle(context.Background())); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the view:", (<-answer).Status)
	fmt.Println("the world:", world.GroundHeight(place).Status)
	// Output:
	// the view: hit
	// the world: unknown
}

// The same calls after a restore give the same bits.
func ExampleWorld_Restore() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	player, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(96, 0, 96)})
	if err != nil {
		log.Fatal(err)
	}
	_, err = world.AddObserver(streamer.ObserverDef{Follow: player, Near: 1, Far: 1})
	var start terrane.Snapshot
	if err = errors.Join(err, world.Settle(context.Background()), world.Save(&start)); err != nil {
		log.Fatal(err)
	}

	try := func(wish geom.Vec3) uint64 {
		err := errors.Join(world.Restore(&start), player.Move(wish))
		for range 30 {
			err = errors.Join(err, world.Physics().Step())
		}
		hash, hashErr := world.Hash()
		if err = errors.Join(err, hashErr); err != nil {
			log.Fatal(err)
		}
		return hash
	}
	east, west, eastAgain := try(geom.V(3, 0, 0)), try(geom.V(-3, 0, 0)), try(geom.V(3, 0, 0))
	fmt.Println(east == eastAgain, east == west)
	// Output: true false
}
