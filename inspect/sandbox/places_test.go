package sandbox

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// uniform gives the same for every landblock.
type uniform struct {
	grid    landblock.Grid
	content landblock.Content
	err     error
	bounds  geom.Box
}

func (u uniform) Layout() landblock.Layout { return landblock.Layout{Grid: u.grid, Bounds: u.bounds} }

func (u uniform) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return u.content, u.err
}

func TestThePlayerStartsOnWhateverThereIsToStandOn(t *testing.T) {
	rock := landblock.Content{Statics: []landblock.Static{fixture.Box(geom.V(2, 0, 2), geom.V(4, 7, 4))}}
	// A level of two floors with a gap between them, which is its middle and the landblock's.
	floors := landblock.Content{Statics: []landblock.Static{{Position: geom.V(96, 2, 96), Shape: shape.Mesh(
		[]geom.Vec3f{{X: -9, Z: -2}, {X: -9, Z: 2}, {X: -8, Z: 0}, {X: 5, Z: -2}, {X: 5, Z: 2}, {X: 7, Z: 0}}, [][3]uint32{{0, 1, 2}, {3, 4, 5}},
	)}}}
	for want, source := range map[geom.Vec3]uniform{
		geom.V(96, 5, 96):  {content: landblock.Content{Terrain: fixture.Flat(5)}},
		geom.V(16, 16, 5):  {grid: landblock.Grid{Size: 32, Up: landblock.ZUp}, content: landblock.Content{Terrain: fixture.Flat(5)}},
		geom.V(3, 7, 3):    {content: rock},
		geom.V(102, 2, 96): {content: floors},
		geom.V(96, 0, 96):  {err: errors.New("unreadable")},
	} {
		assert.InDelta(t, 0, findPlaces(t.Context(), source)[0].Position.Sub(want).Len(), 1e-6, want)
	}
}

func TestThePlayerStartsBesideWhatThereIsToSeeAndFacesIt(t *testing.T) {
	for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
		source := uniform{grid: landblock.Grid{Up: up}, content: landblock.Content{Terrain: fixture.Flat(0)}}
		for k := range 4 {
			house := source.grid.Point(170, 10+5*float64(k), 0)
			source.content.Statics = append(source.content.Statics, fixture.Box(house, house.Add(source.grid.Point(4, 4, 9))))
		}
		place := findPlaces(t.Context(), source)[0]
		_, _, height := source.grid.Split(place.Position)
		assert.InDelta(t, 0, height, 1e-6, "in the street")
		assert.Less(t, place.Position.Sub(source.grid.Point(172, 19.5, 0)).Len(), 5.0)
		assert.Positive(t, place.Facing.Dot(source.grid.Point(172, 19.5, 0).Sub(place.Position)))
	}
}

func TestTheDemosInteriorsAreIndoors(t *testing.T) {
	source := demo.New(1)
	places := findPlaces(t.Context(), source)
	require.Len(t, places, 6)
	world := fixture.Must(terrane.New(source, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	defer world.Close()
	for _, inside := range []inspect.Place{places[3], places[5]} {
		fixture.Must(world.AddObserver(streamer.ObserverDef{Position: inside.Position, Near: 1, Far: 1}))
		for range 10 {
			require.NoError(t, world.Update(0))
		}
		_, status := world.CellAt(inside.Position.Add(geom.V(0, 1, 0)))
		assert.Equal(t, collision.Hit, status, inside.Name)
	}
}

func TestTheToysStandUntilTheyAreTouchedAndOneBlastFellsTheTower(t *testing.T) {
	for _, up := range []landblock.Axis{landblock.YUp, landblock.ZUp} {
		source := uniform{grid: landblock.Grid{Up: up}, content: landblock.Content{Terrain: fixture.Flat(0)}}
		s := fixture.Must(Open(t.Context(), source, Config{Toys: true, Settings: terrane.Config{Streaming: streamer.Config{Synchronous: true}}}))
		for range 2 * physics.TickRate {
			require.NoError(t, errors.Join(s.world.Streamer().Update(), s.world.Physics().Step()))
		}
		assert.Equal(t, []int{10, 0}, []int{s.solver.Stats().Awake, s.breaking.Stats().Damaged}, "only what rides the roundabout moves")
		require.NoError(t, s.breaking.Blast(destruction.Blast{Position: source.grid.Point(96+4.25, 96-3.5, 1), Radius: 3.5}))
		assert.Greater(t, fixture.Must(s.breaking.Flush()), 10)
		require.NoError(t, s.Close())
	}
}

func TestAPlayerWhoFallsOffTheWorldStartsAgain(t *testing.T) {
	source := uniform{content: landblock.Content{Terrain: fixture.Flat(5)}, bounds: geom.Box{Min: geom.V(0, 5, 0), Max: geom.V(191, 5, 191)}}
	s := fixture.Must(Open(t.Context(), source, Config{Settings: terrane.Config{Streaming: streamer.Config{Synchronous: true}}}))
	defer s.Close()
	for height, want := range map[float64]protocol.Vec{-20: {-50, -20, 0}, -26: {96, 5, 96}} {
		fixture.Must(protocol.Call(s.player.session, protocol.Set{ID: playerID, Pos: &protocol.Vec{-50, height, 0}}))
		require.NoError(t, s.update(0))
		assert.Equal(t, want, fixture.Must(protocol.Call(s.player.session, protocol.Get{ID: playerID})).Pos)
	}
}
