package rigid_test

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/staging"
)

// A crate waits in the air until its landblock arrives, and then falls and goes to sleep. Errors are ignored here
// for brevity.
func Example() {
	root, _ := collision.NewRoot(landblock.Layout{}, nil)
	world, _ := physics.New(root, physics.Config{})
	solver, _ := rigid.Attach(world, rigid.Config{})
	crate, _ := solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: geom.V(50, 3, 50), Mass: 20})

	for tick := range 120 {
		if tick == 10 {
			ground, _ := landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}})
			_, _ = staging.Publish(root, ground)
		}
		_ = world.Step()
		for _, e := range world.Events() {
			at, _ := crate.Position()
			fmt.Printf("%v at %.1f m\n", e.Kind, at.Y)
		}
	}
	// Output:
	// parked at 3.0 m
	// resumed at 3.0 m
	// contact began at 0.5 m
	// fell asleep at 0.5 m
}
