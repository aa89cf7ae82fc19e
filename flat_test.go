package terrane_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// yard has some rows of 25 landblocks and some sleeping crates, spread over the first 625. In one of those are 100
// crates that stay awake, in stacks of four, and a character who walks.
func yard(t testing.TB, rows, sleepers int) *terrane.World {
	w := fixture.Must(terrane.New(nil, terrane.Config{Governor: governor.Config{Tier: governor.Server()}}))
	solver := fixture.Must(rigid.Attach(w.Physics(), rigid.Config{}))
	t.Cleanup(func() { require.NoError(t, w.Close()) })
	crate := shape.Box(geom.V(0.5, 0.5, 0.5))
	content := landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{{Shape: crate, Position: geom.V(5, 0.5, 5)}}}
	for k := range int32(25 * rows) {
		fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{I: k % 25, J: k / 25}, content))))
	}
	for k := range sleepers {
		fixture.Must(solver.AddBody(rigid.BodyDef{Shape: crate, Position: geom.V(9+15*float64(k%317), 0.5, 9+15*float64(k/317))}))
	}
	middle := geom.V(2410.5, 0, 2410.5)
	for k := range 100 {
		at := middle.Add(geom.V(2*float64(k/4%5), 0.5+float64(k%4), 2*float64(k/20)))
		fixture.Must(solver.AddBody(rigid.BodyDef{Shape: crate, Position: at, NeverSleep: true}))
	}
	walker := fixture.Must(w.AddCharacter(physics.CharacterDef{Position: middle.Add(geom.V(-5, 0, 0))}))
	require.NoError(t, walker.Move(geom.V(0, 0, 0.5)))
	fixture.Must(w.AddObserver(streamer.ObserverDef{Follow: walker}))
	for range 90 {
		require.NoError(t, w.Physics().Step())
	}
	require.Equal(t, 100, solver.Stats().Awake)
	return w
}

// BenchmarkStepIsFlat steps one scene in a small world and in a large one, by turns. It reports the median cost of a
// tick in each, taken over whole surveys, and that of the tick which surveys.
func BenchmarkStepIsFlat(b *testing.B) {
	for _, large := range []struct {
		name           string
		rows, sleepers int
	}{{"landblocks=6250", 250, 0}, {"sleepers=100000", 25, 100_000}} {
		b.Run(large.name, func(b *testing.B) {
			worlds := [2]*terrane.World{yard(b, 25, 0), yard(b, large.rows, large.sleepers)}
			clock := fixture.Clock()
			var means, surveys [2][]float64
			for b.Loop() {
				for k, w := range worlds {
					started, last := clock(), time.Duration(0)
					for range 30 {
						last = clock()
						require.NoError(b, w.Physics().Step())
					}
					surveys[k] = append(surveys[k], (clock()-last).Seconds()*1e6)
					means[k] = append(means[k], (clock()-started).Seconds()*1e6/30)
				}
			}
			median := func(of []float64) float64 { return slices.Sorted(slices.Values(of))[len(of)/2] }
			b.ReportMetric(median(means[0]), "small-µs")
			b.ReportMetric(median(means[1]), "large-µs")
			b.ReportMetric(median(means[1])/median(means[0]), "large/small")
			b.ReportMetric(median(surveys[1]), "large-survey-µs")
		})
	}
}
