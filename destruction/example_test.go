package destruction_test

import (
	"fmt"
	"log"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
)

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	world := check(terrane.New(nil, terrane.Config{}))
	defer world.Close()
	ground := landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}}
	check(world.Streamer().Put(check(landblock.Prepare(world.Grid(), landblock.ID{}, ground))))
	solver := check(rigid.Attach(world.Physics(), rigid.Config{}))
	system := check(destruction.Attach(world, solver, destruction.Config{}))
	defer system.Close()

	wall := check(destruction.NewModel(destruction.ModelDef{
		Parts: []destruction.Part{{Shape: shape.Box(geom.V(8, 4, 0.2)), Material: destruction.Brick()}},
	}))
	check(0, system.Add(destruction.Object{ID: 1, Model: wall, Position: geom.V(50, 4, 50)}))
	shot := func() collision.Status {
		return world.Raycast(geom.V(50, 4, 40), geom.V(0, 0, 1), 20, collision.Filter{}).Status
	}
	fmt.Println("before:", shot())

	check(0, system.Blast(destruction.Blast{Position: geom.V(50, 4, 50), Radius: 1.5}))
	for range 10 {
		check(0, world.Update(time.Second/60))
	}
	fmt.Println("after:", shot(), system.TakeChanged())

	saved := system.Overlay() // WriteFile would keep it
	check(0, system.Reset(1))
	fmt.Println("reset:", shot())
	check(0, system.Load(saved))
	fmt.Println("loaded:", shot())
	// Output:
	// before: hit
	// after: clear [1]
	// reset: hit
	// loaded: clear
}

// A server sends what has changed since it last sent. The client applies that, and draws what is left standing.
func ExampleOverlay_Since() {
	wall := check(destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{{Shape: shape.Box(geom.V(8, 4, 0.2))}}}))
	open := func() (*terrane.World, *destruction.System) {
		world := check(terrane.New(nil, terrane.Config{}))
		ground := landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}}
		check(world.Streamer().Put(check(landblock.Prepare(world.Grid(), landblock.ID{}, ground))))
		system := check(destruction.Attach(world, check(rigid.Attach(world.Physics(), rigid.Config{})), destruction.Config{}))
		check(0, system.Add(destruction.Object{ID: 1, Model: wall, Position: geom.V(50, 4, 50)}))
		return world, system
	}
	serverWorld, server := open()
	defer serverWorld.Close()
	clientWorld, client := open()
	defer clientWorld.Close()

	var sent destruction.Overlay
	check(0, server.Blast(destruction.Blast{Position: geom.V(50, 4, 50), Radius: 1.5}))
	for range 10 {
		check(0, serverWorld.Step())
		if now := server.Overlay(); now.Hash() != sent.Hash() {
			check(0, client.Apply(now.Since(sent)))
			sent = now
		}
		for _, id := range client.TakeChanged() {
			meshes, damaged := client.Meshes(id)
			fmt.Println("object", id, "is damaged:", damaged, "and has meshes to draw:", len(meshes) > 0)
		}
	}
	fmt.Println("in step:", client.Overlay().Hash() == server.Overlay().Hash())
	// Output:
	// object 1 is damaged: true and has meshes to draw: true
	// in step: true
}
