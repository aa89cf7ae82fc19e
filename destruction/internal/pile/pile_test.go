package pile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/pile"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

var v = geom.V

// onGround returns a pile on landblock [0,0], which is flat at the height 0. No other is resident.
func onGround(t *testing.T) *pile.Pile {
	world := fixture.Must(terrane.New(nil, terrane.Config{}))
	t.Cleanup(func() { assert.NoError(t, world.Close()) })
	fixture.Must(world.Streamer().Put(fixture.Must(landblock.Prepare(world.Grid(), landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0)}))))
	return pile.New(world.Querier, collision.Filter{}, func(collision.Thing) bool { return false }, world.Grid())
}

func gap(a, b collision.Probe) float64 {
	var convex [2]narrow.Convex
	for i, p := range [...]collision.Probe{a, b} {
		convex[i].Set(p.Shape, new(shape.Place(p.Shape.Kind(), p.Position, p.Rotation, v(1, 1, 1), false)))
	}
	var c narrow.Contact
	narrow.Closest(&convex[0], &convex[1], 1e9, &c)
	return c.Distance
}

func TestEveryPieceLiesOnAnEarlierOneAndInsideNone(t *testing.T) {
	p, r := onGround(t), rng.New(1)
	lying := []collision.Probe{{Shape: shape.Box(v(50, 1, 50)), Position: v(50, -1, 50), Rotation: geom.Identity()}}
	for i := range 150 {
		// They start so close together that the pile grows past many of them.
		piece := collision.Probe{
			Shape: shape.Box(v(r.Range(0.1, 2), r.Range(0.1, 0.4), r.Range(0.1, 2))), Rotation: geom.AxisAngle(r.Direction(), r.Range(0, 3)),
			Position: v(r.Range(45, 55), 3+float64(i)/50, r.Range(45, 55)),
		}
		at, ok := p.Drop(piece, i%9, i%7)
		require.True(t, ok, i)
		nearest := 1e9
		for _, other := range lying {
			nearest = min(nearest, gap(at, other))
		}
		require.InDelta(t, 0, nearest, 0.031, i)
		lying = append(lying, at)
	}
}

func TestAPostIsLaidFlatAndAPlankTipsOffIt(t *testing.T) {
	p := onGround(t)
	post, _ := p.Drop(collision.Probe{Shape: shape.Box(v(0.25, 2, 0.25)), Position: v(50, 9, 50), Rotation: geom.Identity()}, 0, 0)
	assert.InDelta(t, 0.25, post.Position.Y, 0.01)
	plank, _ := p.Drop(collision.Probe{Shape: shape.Box(v(3, 0.05, 3)), Position: v(52.5, 12, 52.5), Rotation: geom.Identity()}, 0, 6)
	assert.Less(t, plank.Position.Y, 0.48)
}

func TestASlabDoesNotHangFromTheTopOfAWall(t *testing.T) {
	for overhang, want := range map[float64]float64{0: 6.1, 0.6: 0.1, 1.5: 0.1} {
		p := onGround(t)
		p.Add(&landblock.Static{Shape: shape.Box(v(0.15, 3, 10)), Position: v(50, 3, 50)}, pile.Fixed)
		at, ok := p.Drop(collision.Probe{Shape: shape.Box(v(2, 0.1, 1)), Position: v(50+overhang, 9, 50), Rotation: geom.Identity()}, 8, 6)
		require.True(t, ok)
		assert.InDelta(t, want, at.Position.Y, 2, "its middle is %g m off that of the wall", overhang)
	}
}

func TestAMeshBearsAPieceAndWhatMovesOrIsAbsentDoesNot(t *testing.T) {
	p, cube := onGround(t), shape.Box(v(0.5, 0.5, 0.5))
	sheet := shape.Mesh([]geom.Vec3f{{X: -40, Z: -40}, {X: 40, Z: -40}, {Z: 40}}, [][3]uint32{{0, 1, 2}})
	p.Add(&landblock.Static{Shape: sheet, Position: v(50, 5, 50)}, pile.Fixed)
	p.Add(&landblock.Static{Shape: cube, Position: v(150, 2, 50)}, pile.Moving)
	p.Add(&landblock.Static{Shape: cube, Position: v(170, 1, 50)}, pile.Falling)
	at, ok := p.Drop(collision.Probe{Shape: cube, Position: v(50, 20, 50), Rotation: geom.Identity()}, 0, 6)
	assert.True(t, ok)
	assert.InDelta(t, 5.5, at.Position.Y, 0.01)
	for _, from := range []geom.Vec3{v(150, 20, 50), v(170, 20, 50), v(500, 20, 50)} {
		at, ok = p.Drop(collision.Probe{Shape: cube, Position: from, Rotation: geom.Identity()}, 0, 6)
		assert.False(t, ok, from)
		assert.Equal(t, from, at.Position)
	}
}

func TestAHeapSpreadsButNotThroughAWall(t *testing.T) {
	p, slab := onGround(t), shape.Box(v(1, 0.25, 1))
	p.Add(&landblock.Static{Shape: shape.Box(v(0.01, 50, 40)), Position: v(52, 50, 50)}, pile.Fixed)
	top := 0.0
	for i := range 40 {
		at, ok := p.Drop(collision.Probe{Shape: slab, Position: v(50, 10+float64(i), 50), Rotation: geom.Identity()}, 8, 4)
		require.True(t, ok)
		require.Less(t, at.Position.X, 52.0)
		top = max(top, at.Position.Y)
	}
	assert.Less(t, top, 10.0, "in one stack they would be 20 m high")
}
