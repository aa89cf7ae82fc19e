package kit_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/streamer"
)

// yard is one level landblock. Its load fails with err, if that is set.
type yard struct{ err error }

func (yard) Layout() landblock.Layout {
	return landblock.Layout{Grid: landblock.Grid{Size: 32}, Bounds: geom.Box{Min: geom.V(0, -1, 0), Max: geom.V(32, 1, 32)}}
}

func (y yard) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	if id != (landblock.ID{}) {
		return landblock.Content{}, nil
	}
	return landblock.Content{Terrain: fixture.Flat(0)}, y.err
}

func open(t *testing.T, source yard) (*kit.World, physics.Character) {
	w, err := kit.Open(source, &store.Memory{}, kit.Config{World: terrane.Config{Streaming: streamer.Config{Synchronous: true}}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	player, _, err := w.AddPlayer(kit.CharacterDef{Position: geom.V(4, 1, 4)})
	require.NoError(t, err)
	return w, player
}

func TestOneLoopSeesEachEventOfEveryPartOnce(t *testing.T) {
	w, player := open(t, yard{})
	seen := map[string]int{}
	note := func(err error) {
		require.NoError(t, err)
		for _, e := range w.Events() {
			require.NoError(t, e.Err())
			switch {
			case e.Landblock.Kind == streamer.Loaded && e.Landblock.Was == 0 && e.Landblock.ID == landblock.ID{}:
				seen["loaded"]++
			case e.Damaged == 7:
				seen["damaged"]++
			case e.Entity.Kind == entity.Arrived:
				seen["kept"]++
			case e.Physics.Kind == physics.Landed:
				seen["landed"]++
				require.NoError(t, w.Saver().Save().Wait(t.Context()))
			case e.Walker.Kind == nav.Arrived:
				seen["arrived"]++
			case e.Save.Kind == store.Saved:
				seen["saved"]++
			}
		}
	}
	note(w.Settle(t.Context()))
	crate := fixture.Must(w.Solver.AddBody(kit.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(20, 0.5, 4)}))
	fixture.Must(w.Entities.Keep(entity.Def{Bodies: []physics.Body{crate}}))
	wall := fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{{Shape: shape.Box(geom.V(1, 1, 0.2)), Material: destruction.Brick()}}}))
	require.NoError(t, w.Destruction.Add(destruction.Object{ID: 7, Model: wall, Position: geom.V(20, 1, 20)}))
	require.NoError(t, w.Destruction.Blast(destruction.Blast{Position: geom.V(20, 2, 20), Radius: 0.4}))
	require.NoError(t, fixture.Must(w.Navigation.AddMap(nav.MapDef{})).Send(player, nav.Goal{Position: geom.V(7, 0, 4)}))
	for range 150 {
		note(w.Step())
		note(w.Settle(t.Context())) // which must not repeat the tick's events
	}
	assert.Equal(t, map[string]int{"loaded": 1, "damaged": 1, "kept": 1, "landed": 1, "arrived": 1, "saved": 1}, seen)
	assert.InDelta(t, 7, player.At().X, 0.2)

	plain := testing.AllocsPerRun(20, func() { _ = w.World.Step() })
	assert.Equal(t, plain, testing.AllocsPerRun(20, func() { _ = w.Step() }), "gathering allocates nothing")
}

func TestAFailedLoadIsAnEventWithItsError(t *testing.T) {
	broken := errors.New("broken")
	w, _ := open(t, yard{broken})
	require.Error(t, w.Settle(t.Context()))
	var all error
	for _, e := range w.Events() {
		all = errors.Join(all, e.Err())
	}
	assert.ErrorIs(t, all, broken)
}

func TestARemovedBodyIsNowhere(t *testing.T) {
	w, player := open(t, yard{})
	assert.True(t, player.Exists())
	assert.Equal(t, fixture.Must(player.Position()), player.At())
	assert.Equal(t, fixture.Must(player.Interpolated()), player.Drawn())

	require.NoError(t, player.Remove())
	assert.False(t, player.Exists())
	assert.False(t, player.Drawn().Position.Finite())
	assert.Equal(t, collision.Refused, w.Raycast(player.At(), geom.V(0, -1, 0), 5, collision.Filter{}).Status)
}
