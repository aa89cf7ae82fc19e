package zones_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/zones"
)

// corner is where two landblocks of the first zone meet two of the second.
var corner = geom.V(zoneSide, 0, zoneSide/2)

func around(at geom.Vec3, radius float64) geom.Box { return geom.Box{Min: at, Max: at}.Grow(radius) }

func (g *game) height(at geom.Vec3) float64 {
	return g.world.Raycast(geom.V(at.X, 100, at.Z), geom.V(0, -1, 0), 200, collision.Filter{Only: collision.Terrain}).Point.Y
}

// step returns how far the ground's height jumps at a point on a border along z.
func (g *game) step(at geom.Vec3) float64 {
	return math.Abs(g.height(at.Sub(geom.V(1e-4, 0, 0))) - g.height(at.Add(geom.V(1e-4, 0, 0))))
}

func (g *game) flatten(at geom.Vec3, height float64) <-chan error {
	return g.Change(around(at, 5), func() error {
		return g.world.Edit(func(b *edit.Batch) { b.Flatten(edit.Circle(at, 5), height) })
	})
}

// result steps the servers until a change has one.
func (c *cluster) result(change <-chan error) error {
	c.Helper()
	c.until(func() bool { return len(change) > 0 })
	return <-change
}

func TestACraterOnABorderOpensNoCrackAndMovesNoEntity(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	crate := east.keep(geom.V(80, 5, 20), geom.Vec3{})
	dug := west.Change(around(corner, 5), func() error { return west.damage.Dig(destruction.Crater{Position: corner, Radius: 5, Depth: 2}) })
	c.until(func() bool {
		require.Less(t, max(west.step(corner), east.step(corner)), 0.01)
		require.True(t, east.runs(crate))
		return east.height(corner) < -1.9 && east.Stats().Locked == 0
	})
	require.NoError(t, <-dug)
	assert.Equal(t, west.damage.Overlay().Hash(), east.damage.Overlay().Hash())
	assert.InDelta(t, -2, c.join(2).height(corner), 0.05)

	beyond := landblock.Static{Shape: cube, Position: corner.Add(geom.V(3, 5, 3))}
	_, err := west.put(beyond)
	require.ErrorIs(t, err, store.ErrNotHeld)
	_, err = east.put(beyond)
	require.NoError(t, err)
}

func TestServersThatChangeOneBorderAtOnceTakeTurns(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	// The holder has not saved this when the lock is asked for.
	_, err := east.put(landblock.Static{Shape: cube, Position: geom.V(80, 5, 20)})
	require.NoError(t, err)
	changes := []<-chan error{west.flatten(corner, 1), east.flatten(corner, 2), west.flatten(corner, 3), east.flatten(corner, 4)}
	for _, change := range changes {
		require.NoError(t, c.result(change))
	}
	c.rounds(4)
	assert.Equal(t, west.world.Edits().Hash(), east.world.Edits().Hash())
	assert.Contains(t, []float64{3, 4}, math.Round(west.height(corner)))
	assert.Less(t, west.step(corner), 0.01)
	assert.True(t, west.hits(geom.V(80, 5, 20)))
}

func TestAChangeWaitsForAnEarlierOneOfTheSameLandOnly(t *testing.T) {
	c := newCluster(t)
	west, _ := c.pair()
	onBorder, beside, elsewhere := west.flatten(corner, 1), west.flatten(corner.Sub(geom.V(8, 0, 0)), 2), west.flatten(geom.V(16, 0, 16), 3)
	require.NoError(t, west.Step())
	assert.Equal(t, []int{0, 0, 1, 2}, []int{len(onBorder), len(beside), len(elsewhere), west.Stats().Waiting})
	require.NoError(t, errors.Join(c.result(onBorder), c.result(beside)))
	assert.InDelta(t, 2, west.height(corner.Sub(geom.V(4, 0, 0))), 1e-3)
}

func TestAHolderIsToldOfALockAndHasItsLandBackIfTheOtherDies(t *testing.T) {
	c := newCluster(t)
	west, east := c.pair()
	west.flatten(corner, 1)
	c.until(func() bool { return east.Stats().Locked == 2 })
	refusal, _ := errors.AsType[*zones.NotHeldError](east.world.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(80, 0, 16), 2), 1) }))
	assert.Equal(t, &zones.NotHeldError{Landblock: landblock.ID{I: 2}, Locked: true}, refusal)

	west.kill()
	c.games = c.games[1:]
	require.NoError(t, c.result(east.flatten(corner, 2)))
}

func TestLandThatNobodyHasNearCanBeChanged(t *testing.T) {
	c := newCluster(t)
	west := c.join(0)
	require.NoError(t, west.pin.Release())
	c.until(func() bool { return west.Stats().Released == landblocks })
	require.NoError(t, c.result(west.flatten(corner, 2)))
	c.until(func() bool { return west.Stats().Released == landblocks+4 })
	assert.InDelta(t, 2, c.join(1).height(corner), 1e-3)
}

func TestEveryChangeIsAnswered(t *testing.T) {
	c := newCluster(t)
	west, _ := c.pair()
	errOwn := errors.New("the game's own")
	fail := func() error { return errOwn }
	for _, box := range []geom.Box{geom.EmptyBox(), around(corner, 1e4), around(corner, math.Inf(1)), around(corner, math.NaN()), around(geom.V(1e300, 0, 0), 1)} {
		require.ErrorIs(t, <-west.Change(box, fail), collision.ErrArgument, box)
	}
	require.ErrorIs(t, <-west.Change(around(corner, 1), nil), collision.ErrArgument)
	require.ErrorIs(t, c.result(west.Change(around(corner, 1), fail)), errOwn)
	waiting := west.Change(around(corner, 1), fail)
	require.NoError(t, west.Close())
	require.ErrorIs(t, <-waiting, collision.ErrClosed)
	require.ErrorIs(t, <-west.Change(around(corner, 1), fail), collision.ErrClosed)
}
