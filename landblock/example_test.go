package landblock_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

func Example() {
	var grid landblock.Grid
	id := grid.At(geom.V(400, 0, -10))

	// One flat quad of terrain, and a crate placed relative to the landblock's origin.
	crate := shape.Box(geom.V(0.5, 0.5, 0.5))
	record, err := landblock.Prepare(grid, id, landblock.Content{
		Terrain: &landblock.Terrain{Heights: []float32{10, 10, 10, 10}},
		Statics: []landblock.Static{{Key: 1, Shape: crate, Position: geom.V(16, 10.5, 182)}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(id, "starts at", grid.Origin(id), "and has", record.Leaves(), "leaves")

	// An edit gives a new record, and leaves the old one as it was.
	bare, err := record.Without(1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bare.Leaves(), record.Leaves())
	// Output:
	// [2,-1] starts at {384 0 -192} and has 2 leaves
	// 1 2
}
