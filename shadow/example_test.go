package shadow_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

// An owner that stands on a border has shadows on both sides. The commit that brings each side gives them to it.
func Example() {
	root, err := collision.NewRoot(landblock.Layout{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	gate, err := root.AddOwner(collision.OwnerDef{Shape: shape.Box(geom.V(2, 1, 1)), Position: geom.V(192, 1, 12)})
	if err != nil {
		log.Fatal(err)
	}
	for _, id := range []landblock.ID{{I: 0}, {I: 1}} {
		record, err := landblock.Prepare(root.Grid(), id, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}})
		if err != nil {
			log.Fatal(err)
		}
		result, err := staging.Publish(root, record)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(id, "reflooded", result.Reflooded)
	}
	flood, err := root.Shadows(gate, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range flood.Cells {
		fmt.Println(cell.Landblock, "column", cell.Column)
	}
	// Output:
	// [0,0] reflooded 1
	// [1,0] reflooded 1
	// [0,0] column 7
	// [1,0] column 0
}
