package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func TestEachInvariantCanBreak(t *testing.T) {
	if !invariants.On {
		t.Skip("it needs -tags invariants")
	}
	for want, spoil := range map[string]func(*physics.World){
		"characters":                 func(w *physics.World) { w.Table().Characters = nil; _ = w.Step() },
		"since its hash was cached":  func(w *physics.World) { w.Table().Bodies[0].Mask--; _, _ = w.Hash() },
		"invariant: body.spin.X is ": func(w *physics.World) { w.Table().Bodies[0].Spin.X = math.NaN(); _ = w.Step() },
	} {
		w := fixture.Must(physics.New(fixture.Must(collision.NewRoot(landblock.Layout{}, nil)), physics.Config{}))
		fixture.Must(w.AddCharacter(physics.CharacterDef{}))
		fixture.Must(w.Hash())
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			spoil(w)
		}()
	}
}
