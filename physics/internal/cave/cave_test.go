package cave_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/internal/cave"
	"github.com/terrane/terrane/staging"
)

func TestACaveNeedsAFloorAndARoofTooIfTheTerrainCameLater(t *testing.T) {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	// Along x there is a floor alone, a floor and a roof, a roof alone, and a floor under something that is above the terrain.
	fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{
		Terrain: fixture.Flat(0),
		Statics: []landblock.Static{
			fixture.Box(geom.V(10, -21, 10), geom.V(30, -20, 90)), fixture.Box(geom.V(20, -15, 10), geom.V(40, -14, 90)),
			fixture.Box(geom.V(40, -21, 10), geom.V(50, -20, 90)), fixture.Box(geom.V(40, 3, 10), geom.V(50, 4, 90)),
		},
	}))))
	search := fixture.Must(physics.New(root, physics.Config{})).Table().Search
	for x, want := range map[float64][2]bool{15: {true, false}, 25: {true, true}, 35: {false, false}, 45: {true, false}} {
		at := geom.V(x, -19, 50)
		assert.Equal(t, want, [2]bool{cave.Holds(search, at, 19, ^landblock.Layers(0), false), cave.Holds(search, at, 19, ^landblock.Layers(0), true)}, x)
	}
	// The floor that a point is within is not also its roof.
	for x, want := range map[float64]bool{15: false, 25: true} {
		at := geom.V(x, -20.5, 50)
		assert.Equal(t, [2]bool{want, want}, [2]bool{cave.Holds(search, at, 20.5, ^landblock.Layers(0), false), cave.Holds(search, at, 20.5, ^landblock.Layers(0), true)}, x)
	}
}
