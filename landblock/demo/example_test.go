package demo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
)

// A game passes the source to terrane.New. It can also be read by itself: here, at its first landmark.
func Example() {
	source := demo.New(1)
	for _, detail := range []landblock.Detail{landblock.Far, landblock.Near} {
		content, err := source.Load(context.Background(), source.Landmarks()[0], detail)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v: terrain %v, statics %v\n", detail, content.Terrain != nil, len(content.Statics) > 0)
	}
	// Output:
	// far: terrain true, statics false
	// near: terrain true, statics true
}
