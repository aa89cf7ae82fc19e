package replay

import (
	"fmt"
	"strings"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Age makes a recording one from the simulation before this.
func Age(r *Recording) { r.file.lock.Simulation-- }

func Receivers() []any {
	return []any{new(collision.Root), new(physics.World), physics.Body{}, physics.Character{}, new(rigid.Solver), rigid.Joint{}, rigid.Vehicle{}}
}

// Plays reports whether a method has a call of its own, or is one of a body's.
func Plays(receiver any, method string) bool {
	return calls[strings.TrimPrefix(fmt.Sprintf("%T.%s", receiver, method), "*")] != nil || calls["physics.Body."+method] != nil
}
