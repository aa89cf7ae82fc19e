package sandbox_test

import (
	"context"
	"fmt"
	"log"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/sandbox"
	"github.com/terrane/terrane/landblock/demo"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	box, err := sandbox.Open(ctx, demo.New(1), sandbox.Config{ // or a source of your own
		Inspector: inspect.Config{Name: "my island", Writable: true},
		Frame: func(world *terrane.World) {
			if world.Streamer().Stats().Loaded > 0 {
				stop() // a program would go on until it is interrupted
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer box.Close()

	server, err := box.Inspector().Listen("127.0.0.1:0") // open server.URL in a browser
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	fmt.Println(box.Run(ctx))
	// Output: <nil>
}
