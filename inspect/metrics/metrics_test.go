package metrics

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/assert"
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

const tick = time.Second/physics.TickRate + 1

// villages is an endless source, of which landblock [50,0] cannot be read.
type villages struct{}

func (villages) Layout() landblock.Layout { return landblock.Layout{} }

func (villages) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	if id == (landblock.ID{I: 50}) {
		return landblock.Content{}, errors.New("unreadable")
	}
	return fixture.Hamlet(5), nil
}

type game struct {
	*terrane.World
	collector *Collector
	observer  *streamer.Observer
}

func newGame(t testing.TB, collector *Collector) game {
	world := fixture.Must(terrane.New(villages{}, terrane.Config{Streaming: streamer.Config{Synchronous: true, Budget: streamer.Budget{Completions: 4}}}))
	t.Cleanup(func() { assert.NoError(t, world.Close()) })
	return game{world, collector, fixture.Must(world.AddObserver(streamer.ObserverDef{Position: geom.V(96, 0, 96), Near: 1, Far: 2}))}
}

func (g game) play(frames int) {
	for range frames {
		if err := g.Update(tick); err != nil {
			panic(err)
		}
		g.collector.Observe(g.World, time.Millisecond)
	}
}

func registryOf(c *Collector) *prometheus.Registry {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)
	return registry
}

// scrape returns each series, by its name and its labels' values. A histogram gives its count.
func scrape(t *testing.T, c *Collector) map[string]float64 {
	families, err := registryOf(c).Gather()
	assert.NoError(t, err)
	series := map[string]float64{}
	for _, family := range families {
		for _, m := range family.Metric {
			name := strings.TrimPrefix(family.GetName(), "terrane_")
			for _, label := range m.Label {
				name += " " + label.GetValue()
			}
			series[name] = m.GetGauge().GetValue() + m.GetCounter().GetValue() + float64(m.GetHistogram().GetSampleCount())
		}
	}
	return series
}

func assertSeries(t *testing.T, c *Collector, want map[string]float64) {
	t.Helper()
	got := scrape(t, c)
	maps.DeleteFunc(got, func(name string, _ float64) bool { _, wanted := want[name]; return !wanted })
	assert.InDeltaMapValues(t, want, got, 1e-9)
}

func TestSeriesSayWhatTheWorldDid(t *testing.T) {
	g := newGame(t, New())
	assert.Empty(t, scrape(t, g.collector))
	solver := fixture.Must(rigid.Attach(g.Physics(), rigid.Config{}))
	for _, at := range []geom.Vec3{geom.V(150, 1, 150), geom.V(9000, 1, 0), geom.V(9010, 1, 0)} {
		fixture.Must(solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: at}))
	}
	fixture.Must(g.AddCharacter(physics.CharacterDef{Position: geom.V(9020, 0, 0)}))
	fixture.Must(g.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: geom.V(9040, 0, 0), Sensor: true}))
	g.play(1)
	first := scrape(t, g.collector)
	assert.Equal(t, 25.0, first["wanted_landblocks"])
	assert.Equal(t, 25.0, first["loaded_landblocks"]+first["backlog near_loads"]+first["backlog far_loads"]+first["backlog completions"])
	assert.Less(t, first["loaded_landblocks"], 25.0)

	g.play(99)
	require.NoError(t, g.Governor().Pin(0.5))
	require.NoError(t, g.Update(7*tick))
	g.collector.Observe(g.World, time.Second)
	assertSeries(t, g.collector, map[string]float64{
		"resident_landblocks near": 9, "resident_landblocks far": 16, "loaded_landblocks": 25, "backlog far_loads": 0,
		"commits_total": 25, "leaves_applied_total": 9*6 + 16, "refloods_total": 1,
		"leaves_sealed_total":   25, // a fresh landblock has no statics to compare with, so only its terrain is visited
		"bodies dynamic asleep": 1, "bodies dynamic parked": 2, "bodies dynamic awake": 0, "bodies character parked": 1,
		"frames_total": 101, "frame_seconds": 101, "ticks_total": 104, "dropped_ticks_total": 3,
		"load_factor": 0.5, "physics_stride": float64(g.Governor().Levers().PhysicsStride), "time_scale": 1,
		"step_budget_seconds": governor.Desktop().StepBudget.Seconds(), "streaming_budget_seconds": 0.002,
	})
	last := scrape(t, g.collector)
	assert.Equal(t, slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(last)), "no label grows with the world")
	for name, value := range last {
		if strings.Contains(name, "_seconds_total") || name == "resident_bytes" {
			assert.Positive(t, value, name)
		}
	}
	s := g.collector.latest
	assert.InDelta(t, s.streaming.sum, s.Totals.Stages.Plan+s.Totals.Stages.Admit+s.Totals.Stages.Seal+s.Totals.Stages.Commit, 1e-12)
}

func TestAPlayerOnALoadingScreenShowsWithItsCause(t *testing.T) {
	g := newGame(t, New())
	g.play(20)
	require.NoError(t, g.observer.MoveTo(geom.V(50*192+96, 0, 96)))
	g.play(181)
	s := g.collector.Stats()
	assert.Equal(t, []int{1, 1, 24, 8, 16}, []int{s.Backlog.HeldObservers, s.Landblocks.Failed, s.Landblocks.Loaded, s.Landblocks.Near, s.Landblocks.Far})
	assert.InDelta(t, 3, s.Backlog.LongestHold, 0.02)
	assert.EqualValues(t, 4, s.Totals.SourceErrors, "at 0, 0.25, 0.75 and 1.75 s")
}

// fields yields each number of a Stats.
func fields(v reflect.Value, yield func(reflect.Value)) {
	if v.Kind() != reflect.Struct {
		yield(v)
		return
	}
	for _, field := range v.Fields() {
		fields(field, yield)
	}
}

func TestEachFigureIsOneSeriesAndOneJSONKey(t *testing.T) {
	var s sample
	var want []float64
	fields(reflect.ValueOf(&s.Stats).Elem(), func(field reflect.Value) {
		value := float64(len(want) + 2)
		if field.Kind() == reflect.Bool {
			value = 1
			field.SetBool(true)
		} else {
			field.Set(reflect.ValueOf(value).Convert(field.Type()))
		}
		want = append(want, value)
	})
	c := New()
	c.exchange.put(&s)
	assert.ElementsMatch(t, append(want, 0, 0), slices.Collect(maps.Values(scrape(t, c))))

	var again Stats
	require.NoError(t, json.Unmarshal(fixture.Must(json.Marshal(c.Stats())), &again))
	assert.Equal(t, s.Stats, again)
	assert.Empty(t, fixture.Must(promlint.NewWithMetricFamilies(fixture.Must(registryOf(c).Gather())).Lint()))
}

func TestHistogramBucketsIncludeTheirBound(t *testing.T) {
	g := newGame(t, New())
	for _, took := range []time.Duration{-1, 2 * time.Millisecond, 2*time.Millisecond + 1, time.Hour} {
		g.collector.Observe(g.World, took)
	}
	counts := map[float64]uint64{}
	for _, family := range fixture.Must(registryOf(g.collector).Gather()) {
		if family.GetName() == "terrane_frame_seconds" {
			for _, bucket := range family.Metric[0].Histogram.Bucket {
				counts[bucket.GetUpperBound()] = bucket.GetCumulativeCount()
			}
		}
	}
	assert.Equal(t, []uint64{1, 2, 3, 3}, []uint64{counts[0.0015], counts[0.002], counts[0.003], counts[0.25]})
}

func TestTotalsRiseThroughARollbackAndIntoTheNextWorld(t *testing.T) {
	g := newGame(t, New())
	g.play(20)
	var saved terrane.Snapshot
	require.NoError(t, g.Save(&saved))
	g.play(5)
	require.NoError(t, g.Restore(&saved))
	g.play(5)
	newGame(t, g.collector).play(20)
	assertSeries(t, g.collector, map[string]float64{"frames_total": 50, "ticks_total": 50, "commits_total": 50, "resident_landblocks near": 9})
}

func TestManyBodiesAreCountedOverSeveralFrames(t *testing.T) {
	g, ball := newGame(t, New()), shape.Sphere(1)
	for i := range 2*censusBatch + 1 {
		fixture.Must(g.Physics().AddKinematic(physics.KinematicDef{Shape: ball, Position: geom.V(float64(i), 50, 0)}))
	}
	for _, want := range []int{0, 0, 2*censusBatch + 1, 2*censusBatch + 1} {
		g.play(1)
		assert.Equal(t, States{Awake: want}, g.collector.Stats().Bodies.Kinematic)
	}
}

func TestAFrameNeitherAllocatesNorWaitsForAScrapeThatIsStuck(t *testing.T) {
	g := newGame(t, New())
	g.play(20)
	g.collector.exchange.readers.Lock()
	assert.Zero(t, testing.AllocsPerRun(9, func() { g.play(1) }))
	g.collector.exchange.readers.Unlock()
	assert.EqualValues(t, 30, g.collector.Stats().Totals.Frames)
}

func TestEachScrapeIsOfOneFrame(t *testing.T) {
	g := newGame(t, New())
	var scrapers sync.WaitGroup
	for range 3 {
		scrapers.Go(func() {
			for last := 0.0; last < 2000; {
				s := scrape(t, g.collector)
				assert.GreaterOrEqual(t, s["frames_total"], last)
				last = s["frames_total"]
				assert.Equal(t, []float64{last, last}, []float64{s["ticks_total"], s["frame_seconds"]})
			}
		})
	}
	g.play(2000)
	scrapers.Wait()
}

func BenchmarkObserve(b *testing.B) {
	g := newGame(b, New())
	for i := range censusBatch {
		fixture.Must(g.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: geom.V(float64(i), 50, 0)}))
	}
	g.play(20)
	for b.Loop() {
		g.collector.Observe(g.World, time.Millisecond)
	}
}
