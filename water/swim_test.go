package water_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/water"
)

func (l *lab) character(at geom.Vec3) physics.Character {
	return fixture.Must(l.AddCharacter(physics.CharacterDef{Position: at}))
}

func footing(c physics.Character) physics.Footing { return fixture.Must(c.Footing()) }

func TestADiverSplashesSurfacesAndGoesWithTheCurrent(t *testing.T) {
	river := lake
	river.Current = geom.V(1, 0, 0)
	l := flooded(t, river)
	diver := l.character(geom.V(185, 5, 50))
	l.step(900)
	require.Equal(t, []physics.EventKind{physics.WaterEntered}, l.kinds())
	assert.InDelta(t, math.Sqrt(2*9.81*5), l.events[0].Speed, 1)
	assert.True(t, footing(diver).Swimming)
	assert.InDelta(t, -1.3, height(diver.Body), 0.4)
	assert.InDelta(t, 1, motion(diver.Body).Velocity.X, 0.01)
	assert.Greater(t, motion(diver.Body).Position.X, 195.0)

	l.edit(func(b *edit.Batch) { water.Drain(b, lake.Bounds) })
	l.step(200)
	assert.True(t, footing(diver).Grounded)
	assert.Equal(t, []physics.EventKind{physics.WaterEntered, physics.WaterLeft}, l.kinds())

	l.fill(lake)
	l.step(900)
	assert.InDelta(t, -1.3, height(diver.Body), 0.4, "it had been standing still")
}

func TestASwimmerWaitsForItsWater(t *testing.T) {
	l := open(t, nil)
	pool := water.Volume{Bounds: box(0, bed, 0, 192, 0, 192)}
	l.put(landblock.ID{}, pool)
	swimmer := l.character(geom.V(50, -1, 50))
	l.step(200)
	afloat := height(swimmer.Body)
	fixture.Must(l.Streamer().Retire(landblock.ID{}))
	l.step(200)
	assert.InDelta(t, afloat, height(swimmer.Body), 0.01)
	l.put(landblock.ID{}, pool)
	l.step(10)
	assert.InDelta(t, afloat, height(swimmer.Body), 0.01)
	assert.Equal(t, []physics.EventKind{physics.WaterEntered}, l.kinds())
}

func TestABoatBearsItsPassengersAndCarriesThem(t *testing.T) {
	for _, density := range []float64{5, 50, 400} {
		l := flooded(t, lake)
		boat := l.add(rigid.BodyDef{Shape: raft, Position: geom.V(180, 0.5-density/1000, 50), Density: density})
		l.rest(10)
		deck := height(boat) + 0.55
		crew := []physics.Character{l.character(geom.V(179, deck, 50)), l.character(geom.V(181, deck, 50))}
		l.rest(30)
		l.step(600)
		assert.InDelta(t, 0.5-density/1000-2*80.0/12000, height(boat), 0.002, "a raft of %g kg/m³", density)
		assert.Equal(t, physics.Asleep, motion(boat).State, "a raft of %g kg/m³", density)

		river := lake
		river.Current = geom.V(1.5, 0, 0)
		l.fill(river)
		l.step(1200)
		assert.Greater(t, motion(boat).Position.X, 195.0)
		for i, c := range crew {
			assert.True(t, footing(c).Grounded)
			assert.InDelta(t, float64(2*i-1), motion(c.Body).Position.X-motion(boat).Position.X, 0.1, "a raft of %g kg/m³", density)
		}

		l.fill(lake)
		l.rest(60)
		require.NoError(t, crew[0].Remove())
		require.NoError(t, crew[1].Move(geom.V(0, 0, 2)))
		l.step(300)
		l.rest(60)
		assert.True(t, footing(crew[1]).Swimming)
		assert.InDelta(t, 0.5-density/1000, height(boat), 0.002, "a raft of %g kg/m³", density)
	}
}
