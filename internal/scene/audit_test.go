//go:build invariants

package scene_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/sim"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/staging"
)

// audited is two landblocks that reach into each other, and a character in a room of the first.
type audited struct {
	*sim.World
	root     *collision.Root
	physics  *physics.World
	home     *column.Column
	snapshot physics.Snapshot
}

func newAudited() *audited {
	a := &audited{root: fixture.Must(collision.NewRoot(landblock.Layout{Overhang: 2}, nil))}
	a.physics = fixture.Must(physics.New(a.root, physics.Config{}))
	content := fixture.Village(4)
	content.Cells, content.Portals = fixture.Rooms(landblock.Grid{}, 4, 4, geom.V(50, 0, 50))
	a.put(0, content)
	a.put(1, content)
	fixture.Must(a.physics.AddCharacter(physics.CharacterDef{Position: geom.V(52, 0, 52)}))
	a.World = sim.Of(a.physics)
	a.home = a.Scene.Shadows.Table.Get(landblock.Square{})
	a.step()
	a.hash()
	fixture.Must(0, a.physics.Save(&a.snapshot))
	return a
}

func (a *audited) put(i int32, c landblock.Content) {
	fixture.Must(staging.Publish(a.root, fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{I: i}, c))))
}

func (a *audited) commit()  { a.put(9, landblock.Content{}) }
func (a *audited) step()    { fixture.Must(0, a.physics.Step()) }
func (a *audited) hash()    { fixture.Must(a.physics.Hash()) }
func (a *audited) restore() { fixture.Must(0, a.physics.Restore(&a.snapshot)) }

func TestEachInvariantCanBreak(t *testing.T) {
	for want, spoil := range map[string]func(*audited){
		"should count {Holds":        func(a *audited) { a.Scene.Shadows.Table.Hold(landblock.Square{}); a.commit() },
		"Promised:1":                 func(a *audited) { a.home.Promise(); a.restore() },
		"should count {Holds:0":      func(a *audited) { a.Scene.Shadows.Table.Hold(landblock.Square{X: 99}); a.step() },
		"has a guest from":           func(a *audited) { a.home.Guests[0].Record = new(landblock.Record); a.commit() },
		"the guests' fringe":         func(a *audited) { a.home.Fringe++; a.commit() },
		"misdescribes its block":     func(a *audited) { a.home.Plain = false; a.commit() },
		"whole neighbours":           func(a *audited) { a.home.WholeAround++; a.commit() },
		"is not in the list":         func(a *audited) { a.home.SetOwner(0, 7, geom.Box{}); a.commit() },
		"is not linked":              func(a *audited) { a.Scene.Shadows.Shadows[0].Box.Max.X += 500; a.commit() },
		"a flood from scratch":       func(a *audited) { a.Scene.Shadows.Shadows[0].Indoor = nil; a.commit() },
		"outside its padded bounds":  func(a *audited) { a.Scene.Owners[0].Bounds.Max.Y += 50; a.commit() },
		"resident landblocks":        func(a *audited) { a.Scene.Resident++; a.commit() },
		"the hash of residency":      func(a *audited) { a.Scene.Residency++; a.commit() },
		"characters":                 func(a *audited) { a.Characters = nil; a.step() },
		"since its hash was cached":  func(a *audited) { a.Bodies[0].Mask--; a.hash() },
		"invariant: body.spin.X is ": func(a *audited) { a.Bodies[0].Spin.X = math.NaN(); a.step() },
	} {
		a := newAudited()
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			spoil(a)
		}()
	}
}
