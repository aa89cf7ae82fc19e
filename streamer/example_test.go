package streamer_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

// An observer keeps two rings resident: a near one with everything, and a far one with the terrain. Things in
// the demo world overhang their landblocks, so one more ring is near: what stands there may reach into the last.
func ExampleStreamer_AddObserver() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	s := world.Streamer()
	_, err = s.AddObserver(streamer.ObserverDef{Position: geom.V(96, 0, 96), Near: 1, Far: 3})
	if err = errors.Join(err, s.Settle(context.Background())); err != nil {
		log.Panic(err)
	}
	for i := range int32(4) {
		status, _ := s.Status(landblock.ID{I: i})
		fmt.Println(i, status.Wanted)
	}
	// Output:
	// 0 near
	// 1 near
	// 2 near
	// 3 far
}

// A pin holds a place where no observer is, such as the far end of a teleport.
func ExampleStreamer_Pin() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	exit := geom.V(5000, 0, 5000)
	pin, err := world.Streamer().Pin(geom.BoxAround(exit, geom.V(10, 10, 10)), landblock.Near)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(pin.Ready(), world.GroundHeight(exit).Status)
	if err := world.Settle(context.Background()); err != nil { // or go on calling Update
		log.Panic(err)
	}
	fmt.Println(pin.Ready(), world.GroundHeight(exit).Status)
	// Output:
	// false unknown
	// true hit
}
