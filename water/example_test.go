package water_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/water"
)

func Example() {
	world, err := terrane.New(nil, terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()

	pool := water.Volume{Bounds: geom.Box{Min: geom.V(10, -2, 10), Max: geom.V(35, 0, 20)}}
	if err := world.Edit(func(b *edit.Batch) { water.Fill(b, pool) }); err != nil {
		log.Print(err)
	}
	diver := geom.V(15, -1.5, 15)
	fmt.Println(water.At(world.Querier, diver).Status)

	record, _ := landblock.Prepare(world.Grid(), landblock.ID{}, landblock.Content{})
	if _, err := world.Streamer().Put(record); err != nil {
		log.Print(err)
	}
	found := water.At(world.Querier, diver)
	fmt.Println(found.Status, found.Depth)
	// Output:
	// unknown
	// hit 1.5
}
