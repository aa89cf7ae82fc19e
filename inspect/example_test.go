package inspect_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/streamer"
)

func Example() {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	if _, err := world.AddObserver(streamer.ObserverDef{Position: geom.V(96, 50, 96)}); err != nil {
		log.Fatal(err)
	}

	inspector := inspect.New(protocol.Attach(world, nil), inspect.Config{Name: "my game"})
	server, err := inspector.Listen("127.0.0.1:0") // open server.URL in a browser
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	loaded := make(chan int, 1)
	go func() { loaded <- askOnceSettled(server.URL) }()
	for len(loaded) == 0 {
		started := time.Now()
		if err := world.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
		inspector.Update(time.Since(started))
		time.Sleep(time.Millisecond)
	}
	fmt.Println(<-loaded, "landblocks")
	// Output: 625 landblocks
}

// askOnceSettled is any client.
func askOnceSettled(url string) int {
	response, err := http.Post(url+"api/command", "", strings.NewReader(`{"op":"settle"}`+"\n"+`{"op":"stats"}`))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	var stats protocol.Counters
	for replies := json.NewDecoder(response.Body); replies.More(); {
		if err := replies.Decode(&stats); err != nil {
			log.Fatal(err)
		}
	}
	return stats.Loaded
}
