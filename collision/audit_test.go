package collision

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// audited returns two landblocks that reach into each other, and an owner in a room of the first.
func audited() *Root {
	r := fixture.Must(NewRoot(landblock.Layout{Overhang: 2}, nil))
	content := fixture.Village(4)
	content.Cells, content.Portals = fixture.Rooms(landblock.Grid{}, 4, 4, geom.V(50, 0, 50))
	for i := range int32(2) {
		r.replace(landblock.Square{X: i}, fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{I: i}, content)))
	}
	fixture.Must(r.AddOwner(OwnerDef{Shape: shape.Sphere(0.4), Position: geom.V(52, 1, 52)}))
	r.Audit()
	return r
}

func TestEachInvariantCanBreak(t *testing.T) {
	if !invariants.On {
		t.Skip("it needs -tags invariants")
	}
	for want, spoil := range map[string]func(r *Root, home *column.Column){
		"should count {Holds":    func(r *Root, _ *column.Column) { r.search.table.Hold(landblock.Square{}) },
		"Promised:1":             func(_ *Root, home *column.Column) { home.Promise() },
		"should count {Holds:0":  func(r *Root, _ *column.Column) { r.search.table.Hold(landblock.Square{X: 99}) },
		"has a guest from":       func(_ *Root, home *column.Column) { home.Guests[0].Record = new(landblock.Record) },
		"the guests' fringe":     func(_ *Root, home *column.Column) { home.Fringe++ },
		"misdescribes its block": func(_ *Root, home *column.Column) { home.Plain = false },
		"whole neighbours":       func(_ *Root, home *column.Column) { home.WholeAround++ },
		"is not in the list":     func(_ *Root, home *column.Column) { home.OwnerTree = 0 },
		"is not linked":          func(r *Root, _ *column.Column) { r.Owners().Padded(0).Max.X += 500 },
		"a flood from scratch": func(r *Root, _ *column.Column) {
			r.Owners().Pad(0, geom.BoxAround(geom.V(52, 1, 52), geom.V(8, 1, 1)))
			r.Owners().Padded(0).Max.X -= 7
		},
		"outside its padded bounds": func(r *Root, _ *column.Column) { r.Owners().At(0).Bounds.Max.Y += 50 },
		"resident landblocks":       func(r *Root, _ *column.Column) { r.resident++ },
		"the hash of residency":     func(r *Root, _ *column.Column) { r.hash++ },
	} {
		r := audited()
		spoil(r, r.search.table.Get(landblock.Square{}))
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			r.Audit()
		}()
	}
}
