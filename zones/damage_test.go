package zones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func block(id destruction.ID, half, at geom.Vec3) destruction.Object {
	def := destruction.ModelDef{Parts: []destruction.Part{{Shape: shape.Box(half)}}}
	return destruction.Object{ID: id, Model: fixture.Must(destruction.NewModel(def)), Position: at}
}

// slab returns object 1, of four chunks and 8 m³.
func slab(at geom.Vec3) destruction.Object {
	return block(1, geom.V(2, 0.25, 2), at)
}

func (g *game) letFall(t *testing.T, o destruction.Object) {
	require.NoError(t, g.damage.Recheck(geom.BoxAround(o.Position, geom.V(1, 1, 1))))
	require.Equal(t, 4, fixture.Must(g.damage.Flush()))
}

// requireSlab checks that all of it has fallen, and none has been lost.
func (g *game) requireSlab(t *testing.T, pieces, rubble float64) {
	t.Helper()
	got, ok := g.damage.Volumes(1)
	require.True(t, ok)
	require.InDeltaSlice(t, []float64{0, pieces, rubble, 0}, []float64{got.Standing, got.Pieces, got.Rubble, got.Vaporised}, 1e-9)
}

func TestFallingPiecesAreNeitherLostNorDoubledWhenTheirLandChangesHands(t *testing.T) {
	c := newCluster(t)
	west, falling := c.join(0), slab(geom.V(zoneSide+16, 1.5, 16))
	c.until(func() bool { return west.Stats().Held == landblocks })
	require.NoError(t, west.damage.Add(falling))
	west.letFall(t, falling)
	for p := range west.damage.Pieces { // so that they are still falling, however long the other takes to join
		require.NoError(t, west.solver.SetGravityScale(p.Body, 0))
	}
	east := c.join(1)
	require.NoError(t, east.damage.Add(falling))
	c.until(func() bool { return east.damage.Stats().Rubble == 4 })
	c.rounds(3)
	for _, g := range c.games {
		g.requireSlab(t, 0, 8)
	}
}

func TestACollapseGoesOnAfterItsServerHasStopped(t *testing.T) {
	c := newCluster(t)
	// The shelf does not bear the block, but is weighed only half a second after that has frozen on it.
	shelf, load := block(2, geom.V(3, 0.125, 1), geom.V(17, 1.125, 10)), block(3, geom.V(0.5, 1, 0.5), geom.V(19, 2.3, 10))
	first, falling := c.join(0), slab(geom.V(16, 1.5, 24))
	fixture.Must(first.put(landblock.Static{Shape: shape.Box(geom.V(2, 2, 2)), Position: geom.V(12, 2, 10)}))
	require.NoError(t, first.damage.Add(falling, shelf, load))
	require.NoError(t, first.damage.Recheck(geom.BoxAround(load.Position, geom.V(0.1, 0.1, 0.1))))
	c.until(func() bool { return first.damage.Stats().Rubble == 1 })
	first.letFall(t, falling)
	require.Zero(t, first.damage.Stats().Failures)
	require.NoError(t, first.close())

	c.games = nil
	next := c.join(0)
	require.NoError(t, next.damage.Add(falling, shelf, load))
	next.requireSlab(t, 8, 0)
	c.until(func() bool { stats := next.damage.Stats(); return stats.Failures > 0 && stats.Pieces == 0 })
	next.requireSlab(t, 0, 8)
}

func TestAPieceThatLandsOnAnotherServersLandIsKept(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	falling := slab(geom.V(zoneSide-0.5, 1, 16))
	for _, g := range c.games {
		require.NoError(t, g.damage.Add(falling))
	}
	west.letFall(t, falling)
	c.until(func() bool { return west.damage.Stats().Rubble == 2 })
	c.rounds(3)
	west.requireSlab(t, 4, 4)
	east.requireSlab(t, 4, 4)
	assert.Zero(t, east.damage.Stats().Pieces)
}
