package entity_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

func mark(name string, x, z float64) marker.Marker {
	return marker.Marker{Name: name, Position: geom.V(x, 0.6, z)}
}

// places returns the x of each live entity, by its data.
func (g *game) places() map[string]int {
	places := map[string]int{}
	for e := range g.Live() {
		places[string(e.Data)] = int(e.Position.X + 0.5)
	}
	require.Len(g.t, places, g.world.Root().Owners().Count())
	return places
}

func TestASwitchSpawnsTheNewMarkersAndDoublesNone(t *testing.T) {
	g := open(t, setup{plain: plain{markers: []marker.Marker{mark("same", 200, 200), mark("moved", 250, 200), mark("gone", 270, 200)}}})
	g.step(30)
	_, err := g.world.Switch(t.Context(), plain{markers: []marker.Marker{mark("same", 200, 200), mark("moved", 255, 200), mark("new", 290, 200)}})
	require.NoError(t, err)
	g.step(30)
	assert.Equal(t, map[string]int{"same": 200, "moved": 255, "gone": 270, "new": 290}, g.places())
	g.roundTrip()
	assert.Equal(t, map[string]int{"same": 200, "moved": 255, "new": 290}, g.places())
}

func TestAPatchChangesOnlyWhatThePlayerHasLeftAlone(t *testing.T) {
	saves := new(store.Memory)
	g := open(t, setup{store: saves, plain: plain{markers: []marker.Marker{
		mark("same", 200, 200), mark("taken", 210, 200), mark("smashed", 220, 200), mark("pushed", 230, 200), mark("looted", 240, 200),
		mark("moved", 250, 200), mark("moved far", 260, 200), mark("dropped", 270, 200), mark("carried off", 280, 200),
	}}})
	g.step(60)
	require.NoError(t, g.Remove(entity.IDOf("taken")))
	require.NoError(t, g.find(entity.IDOf("pushed")).Bodies[0].SetPose(physics.Pose{Position: geom.V(233, 0.5, 200)}))
	require.NoError(t, g.SetData(entity.IDOf("looted"), []byte("empty")))
	require.NoError(t, g.Move(entity.IDOf("carried off"), physics.Pose{Position: g.at(9000, 200, 0.5)}))
	g.roundTrip()
	require.NoError(t, g.find(entity.IDOf("smashed")).Bodies[0].Remove())
	g.save()
	assert.Equal(t, map[string]int{"same": 200, "pushed": 233, "empty": 240, "moved": 250, "moved far": 260, "dropped": 270}, g.places())

	patch := plain{markers: []marker.Marker{
		mark("same", 200, 200), mark("taken", 410, 200), mark("smashed", 225, 200), mark("pushed", 235, 200), mark("looted", 245, 200),
		mark("moved", 255, 200), mark("moved far", 60, 200), mark("carried off", 280, 200), mark("new", 290, 200),
	}}
	want := map[string]int{"same": 200, "pushed": 233, "empty": 240, "moved": 255, "moved far": 60, "new": 290}
	for range 2 {
		g = open(t, setup{store: saves, plain: patch})
		assert.Equal(t, want, g.places())
		g.roundTrip()
		assert.Equal(t, want, g.places())
		g.save()
	}
	require.NoError(t, g.Respawn(entity.IDOf("taken")))
	g.Refresh(landblock.ID{I: 2, J: 1})
	g.step(1)
	assert.Equal(t, 410, g.places()["taken"])
}

func TestAStackOfMarkersIsSpawnedFromTheBottom(t *testing.T) {
	s := setup{config: slow}
	for k := range uint64(60) {
		s.markers = append(s.markers, marker.Marker{ID: 60 - k, Position: geom.V(4900+3*float64(k%30), 0.5+float64(k/30), 4900)})
	}
	g := open(t, s)
	g.look(g.away())
	g.step(120)
	for _, m := range s.markers {
		assert.InDelta(t, 0, g.find(entity.ID(m.ID)).Position.Sub(m.Position).Len(), 0.01)
	}
}

func TestATriggerIsASensorUntilItIsRemoved(t *testing.T) {
	g := open(t, setup{plain: plain{markers: []marker.Marker{{Name: "ambush", Position: geom.V(300, 1, 300), Shape: cube}}}})
	g.roundTrip()
	fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: geom.V(300, 0, 300)}))
	g.step(1)
	var entered []entity.ID
	for _, e := range g.world.Events() {
		if id, ok := g.Of(e.Body.Owner()); ok && e.Kind == physics.SensorEntered {
			entered = append(entered, id)
		}
	}
	require.Equal(t, []entity.ID{entity.IDOf("ambush")}, entered)
	require.NoError(t, g.Remove(entered[0]))
	g.visit(g.away())
	g.visit(g.home())
	assert.Zero(t, g.Stats().Live)
}

func TestAMarkerThatFailsIsReportedAndOfferedAgain(t *testing.T) {
	failure, calls := errors.New("no such creature"), 0
	g := open(t, setup{plain: plain{markers: []marker.Marker{mark("wolf", 200, 200)}}, config: entity.Config{Spawn: func(marker.Marker) (entity.Def, error) {
		calls++
		return entity.Def{}, failure
	}}})
	events := g.AppendEvents(nil)
	require.Len(t, events, 1)
	assert.ErrorIs(t, events[0].Err, failure)
	assert.Equal(t, entity.IDOf("wolf"), events[0].ID)
	g.roundTrip()
	assert.Equal(t, 2, calls)
}

func TestRaisedGroundSwallowsNothing(t *testing.T) {
	bothAxes(t, func(t *testing.T, s setup) {
		for _, rise := range []float64{0.3, 0.7, 1, 2.2, 25, -2} {
			s.store, s.level = new(store.Memory), 0
			g := open(t, s)
			ids := append(g.stack(384, 300, 3), g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(250, 250, 0.02)})).Body),
				g.keep(fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: g.at(270, 230, 0.65)}})).Body))
			g.stack(330, 300, 2)
			ids = append(ids, g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(330, 300, 2.02)})).Body))
			g.step(120)
			ids = append(ids, g.stack(300, 300, 2)...) // these are awake
			g.save()
			s.level = rise
			g = open(t, s)
			g.step(180)
			for k, height := range []float64{0.5, 1.5, 2.5, 0, 0.65, 2, 0.5, 1.5} {
				assert.InDelta(t, rise+height, g.height(ids[k]), 0.05, "entity %d, with a rise of %g", k, rise)
			}
		}
	})
}

func TestAnEditThatRaisesTheGroundLiftsACharacterWithItsStack(t *testing.T) {
	for _, rise := range []float64{0.7, 2.2, 9} {
		g := open(t, setup{})
		g.stack(300, 300, 2)
		id := g.keep(fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: g.at(300, 300, 2.02)})).Body)
		g.step(120)
		require.NoError(t, g.world.Edit(func(b *edit.Batch) {
			b.Raise(edit.Rect(geom.Box{Min: g.at(250, 250, 0), Max: g.at(350, 350, 0)}), rise)
		}))
		g.step(60)
		assert.InDelta(t, rise+2, g.height(id), 0.05)
	}
}
