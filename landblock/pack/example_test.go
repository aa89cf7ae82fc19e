package pack_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane/landblock/pack"
)

// A pack is a source for terrane.New. Opening one reads little of it; Verify reads it all.
func ExampleOpen() {
	source, err := pack.Open("../../testdata/v1/hill.pack")
	if err != nil {
		log.Fatal(err)
	}
	defer source.Close()
	summary, err := source.Verify(context.Background())
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(summary.Landblocks, "landblocks,", summary.Statics, "statics")
	// Output: 4 landblocks, 4 statics
}
