package edit_test

import (
	"context"
	"fmt"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

func Example() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		panic(err)
	}
	defer world.Close()

	// Nothing is resident yet. The edits wait for their landblocks.
	site := geom.V(19200, 80, 19200)
	err = world.Edit(func(b *edit.Batch) {
		b.Flatten(edit.Circle(site, 10).Feathered(20), site.Y)
		b.Put(landblock.Static{Shape: shape.Box(geom.V(4, 2, 4)), Position: site.Add(geom.V(0, 2, 0))})
	})
	if err != nil {
		panic(err)
	}
	if _, err = world.AddObserver(streamer.ObserverDef{Position: site, Near: 1, Far: 1}); err != nil {
		panic(err)
	}
	fmt.Println(world.Settle(context.Background()), world.GroundHeight(site).Point.Y)
	// Output: <nil> 80
}
