package soak

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

func TestATrailTellsFallingThroughFromFallingOff(t *testing.T) {
	root, err := collision.NewRoot(landblock.Layout{Bounds: geom.Box{Max: geom.V(400, 0, 400)}.Grow(100)}, nil)
	require.NoError(t, err)
	put := func(c landblock.Content) {
		record, err := landblock.Prepare(root.Grid(), landblock.ID{}, c)
		require.NoError(t, err)
		_, err = staging.Publish(root, record)
		require.NoError(t, err)
	}
	walk := func(tr *fallDetector, points ...geom.Vec3) (fault string) {
		for _, p := range points {
			fault += tr.follow(&root.Querier, p, false)
		}
		return fault
	}
	put(landblock.Content{Statics: []landblock.Static{{Shape: newLevel().floor}}})
	assert.Empty(t, walk(new(fallDetector), geom.V(14, 1, 10), geom.V(16, 1, 10), geom.V(16, -2, 10), geom.V(14, -4, 10)), "off an edge and back beneath it")
	assert.Contains(t, walk(new(fallDetector), geom.V(14, 1, 10), geom.V(14, -1, 10)), "through a surface")
	assert.Contains(t, walk(new(fallDetector), geom.V(200, 1, 10), geom.V(200, 0.9, 10)), "not loaded")

	var standing fallDetector
	put(landblock.Content{Terrain: &landblock.Terrain{Heights: []float32{0, 0, 0, 0}}})
	assert.Empty(t, walk(&standing, geom.V(10, 1, 10)))
	put(landblock.Content{Terrain: &landblock.Terrain{Heights: []float32{5, 5, 5, 5}}})
	assert.Contains(t, walk(&standing, geom.V(10, 1, 10)), "under the terrain")
}
