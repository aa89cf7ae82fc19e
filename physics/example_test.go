package physics_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/staging"
)

// A character does not fall where the ground has not arrived. It waits, and goes on when the ground is there.
func ExampleWorld_AddCharacter() {
	root, err := collision.NewRoot(landblock.Layout{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	world, err := physics.New(root, physics.Config{})
	if err != nil {
		log.Fatal(err)
	}
	player, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(96, 2, 96)})
	if err != nil {
		log.Fatal(err)
	}
	waitASecond := func() {
		for range physics.TickRate {
			if err := world.Step(); err != nil {
				log.Fatal(err)
			}
		}
		motion, err := player.Motion()
		footing, footingErr := player.Footing()
		if err = errors.Join(err, footingErr); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("at %.0f m, grounded: %v\n", motion.Position.Y, footing.Grounded)
	}

	waitASecond()
	ground, err := landblock.Prepare(root.Grid(), landblock.ID{}, landblock.Content{Terrain: &landblock.Terrain{Heights: []float32{1, 1, 1, 1}}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := staging.Publish(root, ground); err != nil {
		log.Fatal(err)
	}
	waitASecond()
	// Output:
	// at 2 m, grounded: false
	// at 1 m, grounded: true
}
