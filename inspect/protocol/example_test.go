package protocol_test

import (
	"fmt"
	"log"

	"github.com/terrane/terrane/inspect/protocol"
)

func ExampleCall() {
	session, err := protocol.New(nil, protocol.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	rock := protocol.Static{Shape: protocol.Shape{Sphere: new(2.0)}, Pos: protocol.Vec{50, 0, 50}}
	delta, err := protocol.Call(session, protocol.Put{At: protocol.Address{0, 0}, Content: protocol.Content{Statics: []protocol.Static{rock}}})
	fmt.Println(delta.Installed, err)

	answer, err := protocol.Call(session, protocol.Ray{From: protocol.Vec{50, 10, 50}, Dir: protocol.Vec{0, -1, 0}, Max: 20})
	fmt.Println(answer.Status, *answer.Distance, err)
	// Output:
	// 1 <nil>
	// hit 8 <nil>
}
