package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// Record two seconds of walking while the ground streams in on real workers, and play them again.
func ExampleRecord() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	var file bytes.Buffer
	recorder, err := replay.Record(world, &file, replay.Config{World: "demo"})
	if err != nil {
		log.Panic(err)
	}
	player, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(96, 0, 96)})
	if err != nil {
		log.Panic(err)
	}
	_, err = world.AddObserver(streamer.ObserverDef{Follow: player, Near: 1, Far: 1})
	for range 2 * physics.TickRate {
		err = errors.Join(err, player.Move(geom.V(3, 0, 0)), world.Step())
	}
	live, hashErr := world.Hash()
	if err = errors.Join(err, hashErr, recorder.Close()); err != nil {
		log.Panic(err)
	}

	recording, err := replay.ReadRecording(&file)
	if err != nil {
		log.Panic(err)
	}
	again, err := recording.Play(context.Background(), demo.New(1))
	if err != nil {
		log.Panic(err)
	}
	replayed, err := again.Finish()
	fmt.Println(recording.Ticks(), replayed == live, err)
	// Output: 120 true <nil>
}
