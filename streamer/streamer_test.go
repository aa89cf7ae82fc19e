package streamer_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer"
)

func TestRingsHaveTheirDetailAndUnloadTwoLandblocksLate(t *testing.T) {
	for _, config := range []streamer.Config{inStep, {Workers: 3}} {
		r := open(t, &source{layout: landblock.Layout{Grid: landblock.Grid{Size: 200, Up: landblock.ZUp}}}, config)
		o := r.watch(0, 0, 0, 0)
		r.settle()
		assert.Equal(t, 625, r.Stats().Loaded)
		assert.Equal(t, []landblock.Detail{landblock.Near, landblock.Far, landblock.Far, landblock.Absent},
			[]landblock.Detail{r.detail(-4, 4), r.detail(-5, 0), r.detail(-12, 12), r.detail(-13, 0)})
		for i, want := range [][2]landblock.Detail{{landblock.Near, landblock.Far}, {landblock.Near, landblock.Far}, {landblock.Far, landblock.Absent}} {
			require.NoError(t, o.MoveTo(r.at(float64(i+1), 0)))
			r.settle()
			assert.Equal(t, want, [2]landblock.Detail{r.detail(-4, 0), r.detail(-12, 0)})
		}
		assert.Equal(t, []int{625, 675}, []int{r.Stats().Loaded, r.Stats().Resident})
		require.NoError(t, o.Remove())
		r.settle()
		assert.Zero(t, r.Stats().Resident)
		assert.Zero(t, r.Stats().ResidentBytes)
		assert.ErrorIs(t, o.MoveTo(geom.Vec3{}), collision.ErrStale)
	}
}

// Whatever the observers, pins and edits did on the way, what is resident once streaming has settled is what they
// want now, and the events have told a renderer exactly that.
func TestRandomUseConvergesOnWhatIsWanted(t *testing.T) {
	for seed := range uint64(8) {
		random := rng.New(seed)
		r := open(t, &source{}, streamer.Config{Synchronous: seed%2 == 0, Budget: streamer.Budget{Completions: 9, Time: 20 * time.Microsecond}})
		pick := func() landblock.ID { return landblock.ID{I: int32(random.Intn(12)), J: int32(random.Intn(12))} }
		centres := []landblock.ID{{}, {}, {}}
		observers := []*streamer.Observer{r.watch(0, 0, 1, 3), r.watch(0, 0, 1, 3), r.watch(0, 0, 1, 3)}
		put := map[landblock.ID]bool{}
		for range 300 {
			switch id, k := pick(), random.Intn(3); random.Intn(12) {
			case 0, 1:
				centres[k] = id
				require.NoError(t, observers[k].MoveTo(r.at(float64(id.I), float64(id.J))))
			case 2:
				fixture.Must(r.Put(fixture.Must(landblock.Prepare(landblock.Grid{}, id, fixture.Hamlet(2)))))
				put[id] = true
			case 3:
				fixture.Must(r.Retire(id))
				delete(put, id)
			case 4:
				require.NoError(t, r.Reload(id))
				delete(put, id)
			case 5:
				pin := fixture.Must(r.Pin(geom.BoxAround(r.at(float64(id.I), float64(id.J)), geom.V(200, 0, 200)), landblock.Near))
				r.frame()
				require.NoError(t, pin.Release())
			default:
				r.frame()
			}
		}
		r.settle()
		drawn := map[landblock.ID]any{}
		for _, e := range r.events {
			require.Equal(t, drawn[e.ID], e.OldPayload)
			if drawn[e.ID] = e.Payload; e.Kind == streamer.Unloaded {
				delete(drawn, e.ID)
			}
		}
		require.Len(t, drawn, r.Stats().Resident)
		wanted := 0
		for k := range int32(900) {
			id, distance := landblock.ID{I: k%30 - 9, J: k/30 - 9}, int32(99)
			for _, c := range centres {
				distance = min(distance, max(id.I-c.I, c.I-id.I, id.J-c.J, c.J-id.J))
			}
			switch got := r.detail(id.I, id.J); {
			case put[id] || distance <= 1:
				require.Equal(t, landblock.Near, got)
			case distance <= 3:
				require.NotEqual(t, landblock.Absent, got)
			case distance <= 5:
				require.NotEqual(t, landblock.Near, got, id)
			default:
				require.Equal(t, landblock.Absent, got)
			}
			if put[id] || distance <= 3 {
				wanted++
			}
		}
		require.Equal(t, []int{wanted, wanted}, []int{r.Stats().Wanted, r.Stats().Loaded})
	}
}

func TestAFrameKeepsToItsBudgetAndLoadsNearestFirst(t *testing.T) {
	r := open(t, &source{}, inStep)
	o := r.watch(0, 0, 0, 0)
	r.frame()
	require.Len(t, r.Events(), 64)
	for _, e := range r.Events()[:9] {
		assert.LessOrEqual(t, max(e.ID.I, -e.ID.I, e.ID.J, -e.ID.J), int32(1))
	}
	assert.Equal(t, 8*time.Millisecond, r.Stats().LastFrame.Budget, "the observer was held")
	held, _ := o.Held()
	assert.False(t, held)
	r.frame()
	assert.Equal(t, 2*time.Millisecond, r.Stats().LastFrame.Budget)

	require.NoError(t, r.SetBudget(streamer.Budget{Bytes: 5000}, 0))
	before := r.Stats().ResidentBytes
	r.frame()
	assert.InDelta(t, 4000, r.Stats().ResidentBytes-before, 1000)
	assert.Positive(t, r.Stats().DeferredCompletions)
	r.frame()
	assert.Positive(t, r.Stats().OldestDeferred)
	r.settle()
	assert.Zero(t, r.Stats().Overruns)
	assert.Zero(t, r.Stats().DeferredBytes)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = o.MoveTo(r.at(0.1, 0)), r.Update() }), "a steady frame")
}

func TestAWorkerDoesNotStartOnARingThatIsStillBeingQueued(t *testing.T) {
	const far = 60
	s, first := &source{}, make(chan landblock.ID, 1)
	for i := range int32((2*far + 1) * (2*far + 1)) {
		id := landblock.ID{I: i%(2*far+1) - far, J: i/(2*far+1) - far}
		s.special.Store(id, func(ctx context.Context) (landblock.Content, error) {
			select {
			case first <- id:
			default:
			}
			<-ctx.Done()
			return landblock.Content{}, ctx.Err()
		})
	}
	r := open(t, s, streamer.Config{Workers: 1})
	r.watch(0, 0, 1, far)
	r.frame()
	id := <-first
	assert.LessOrEqual(t, max(id.I, -id.I, id.J, -id.J), int32(1), id)
}

// slowToSeal gives content many visitors. Each takes a unit of the seal, which the statics of a new landblock do not.
func slowToSeal(c landblock.Content, home landblock.ID, units int) landblock.Content {
	c.Visitors = slices.Repeat([]landblock.Visitor{{Home: home, Bounds: geom.Box{Max: geom.V(1, 1, 1)}}}, units)
	return c
}

func TestALargeLandblockIsSealedOverSeveralFrames(t *testing.T) {
	s := &source{}
	s.give(landblock.ID{}, slowToSeal(fixture.Hamlet(50), landblock.ID{I: -1}, 5000))
	r := open(t, s, streamer.Config{Synchronous: true, Budget: streamer.Budget{Time: 40 * time.Microsecond, HeldTime: 40 * time.Microsecond}})
	o := r.watch(0, 0, streamer.None, streamer.None)
	r.frame()
	assert.Equal(t, 1, r.Stats().PendingPublications)
	r.frame()
	held, wait := o.Held()
	assert.True(t, held)
	assert.Equal(t, time.Second/60, wait)
	assert.Greater(t, r.settle(), 1)
	assert.Zero(t, r.Stats().Overruns)
}

func TestLoadingLeansTheWayTheObserverMoves(t *testing.T) {
	r := open(t, &source{}, streamer.Config{Synchronous: true, Budget: streamer.Budget{Completions: 1}})
	o := r.watch(0.4, 0, 6, 6)
	r.frame()
	require.NoError(t, o.MoveTo(r.at(1, 0)))
	r.until(func() bool { return r.detail(4, 0) > 0 || r.detail(-2, 0) > 0 })
	assert.Equal(t, landblock.Absent, r.detail(-2, 0))
}

func TestATeleportsDestinationGetsThreeQuartersOfTheFrame(t *testing.T) {
	r := open(t, &source{}, inStep)
	r.watch(0, 0, 1, 30)
	r.frame()
	r.watch(500, 0, 0, 0)
	r.frame()
	there := 0
	for _, e := range r.Events() {
		if e.ID.I > 400 && e.Detail == landblock.Near {
			there++
		}
	}
	assert.Equal(t, []int{48, 64}, []int{there, len(r.Events())})
}

func TestWhatReachesInIsLoadedWithALandblock(t *testing.T) {
	s := &source{layout: landblock.Layout{Overhang: 2}}
	span := geom.Box{Min: geom.V(50, 9, 90), Max: geom.V(192*20, 10, 100)}
	s.give(landblock.ID{}, landblock.Content{Terrain: fixture.Flat(0), Visitors: []landblock.Visitor{{Home: landblock.ID{I: 19}, Bounds: span}}})
	s.give(landblock.ID{I: 1}, landblock.Content{Visitors: []landblock.Visitor{{Home: landblock.ID{I: 19}, Bounds: span.Shift(geom.V(-192, 0, 0))}}})
	s.give(landblock.ID{I: 19}, landblock.Content{Statics: []landblock.Static{fixture.Box(geom.V(50-192*19, 9, 90), geom.V(192, 10, 100))}})
	r := open(t, s, inStep)
	o := r.watch(0, 0, streamer.None, streamer.None)
	r.until(func() bool { held, _ := o.Held(); return !held })
	assert.InDelta(t, 10, r.root.Raycast(geom.V(96, 20, 96), geom.V(0, -1, 0), 30, collision.Filter{}).Distance, 1e-3)
	assert.Equal(t, []int{1, 10}, []int{r.Stats().Loaded, r.Stats().Resident})
	require.NoError(t, o.MoveTo(r.at(0, 9)))
	r.settle()
	assert.Equal(t, landblock.Absent, r.detail(19, 0))
}

func TestDeepIndoorsOnlyTheInteriorIsHeld(t *testing.T) {
	s, c := &source{}, fixture.Hamlet(0)
	c.Cells, c.Portals = fixture.Rooms(landblock.Grid{}, 400, 10, geom.V(20, -30, -15))
	s.give(landblock.ID{}, c)
	r := open(t, s, inStep)
	o := r.watch(0, 0, 0, 0)
	for _, step := range []struct {
		x      float64
		loaded int
	}{{185, 4}, {100, 4}, {30, 625}, {100, 625}, {185, 4}} {
		require.NoError(t, o.MoveTo(geom.V(step.x, -25, -10)))
		r.settle()
		assert.Equal(t, step.loaded, r.Stats().Loaded, step.x)
		assert.Equal(t, step.loaded == 4, o.Deep())
	}
	assert.Equal(t, 4, r.Stats().Resident)
}

func TestSingleStaticsAreAddedMovedAndRemoved(t *testing.T) {
	r := open(t, &source{}, inStep)
	home, crate := landblock.ID{}, landblock.Static{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(50, 1, 50)}
	o := r.watch(0, 0, 1, 1)
	r.settle()
	top := func(x float64) float64 {
		return r.root.Raycast(geom.V(x, 9, 50), geom.V(0, -1, 0), 20, collision.Filter{}).Point.Y
	}

	var work staging.Result
	var err error
	crate.Key, err = r.PutStatic(home, crate)
	status, _ := r.Status(home)
	work = status.Last.Work
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0, 5}, []int{work.Installed, work.Removed, work.Unchanged})
	crate.Position.X = 60
	_, err = r.PutStatic(home, crate)
	require.NoError(t, err)
	require.NoError(t, o.MoveTo(r.at(40, 0)))
	r.settle()
	assert.Equal(t, landblock.Absent, r.detail(0, 0), "an edit keeps nothing resident")
	require.NoError(t, o.MoveTo(r.at(0, 0)))
	r.settle()
	assert.Equal(t, []float64{0, 2}, []float64{top(50), top(60)}, "an edit outlives the observer's leaving")
	require.NoError(t, r.RemoveStatic(home, crate.Key))
	assert.Zero(t, top(60))
	err = r.RemoveStatic(home, crate.Key)
	assert.ErrorIs(t, err, landblock.ErrInvalid)
}

type meddler struct {
	*rig
	err error
}

func (m *meddler) Position() (geom.Vec3, error) {
	m.err = m.Reload(landblock.ID{})
	return geom.V(math.NaN(), 0, 0), collision.ErrStale
}

func TestMisuseIsNamed(t *testing.T) {
	r := open(t, &source{}, inStep)
	m := &meddler{rig: r}
	fixture.Must(r.AddObserver(streamer.ObserverDef{Follow: m}))
	r.frame()
	assert.ErrorContains(t, m.err, "a change began during an update")
	for _, def := range []streamer.ObserverDef{{Near: 5, Far: 4}, {Far: 1000}, {Near: -2}, {Position: geom.V(0, math.Inf(1), 0)}} {
		_, err := r.AddObserver(def)
		assert.ErrorIs(t, err, collision.ErrArgument)
	}
	_, err := streamer.New(r.root, nil, streamer.Config{Budget: streamer.Budget{Time: -1}})
	assert.ErrorIs(t, err, collision.ErrArgument)
}

func TestCountedWorkFillsTheRingWithinTwentyFramesOfATeleport(t *testing.T) {
	world := demo.New(1)
	r := open(t, world, inStep)
	o := r.watch(40, 40, 0, 0)
	for _, id := range world.Landmarks()[22:26] {
		r.settle()
		require.NoError(t, o.MoveTo(r.at(float64(id.I), float64(id.J))))
		assert.LessOrEqual(t, r.until(func() bool { return r.Stats().Loaded == 625 }), 20)
	}
}

// BenchmarkTeleport reports the frames, at 60 Hz and with real workers, until the ring is full after a teleport
// to one of the demo world's densest towns or largest dungeons.
func BenchmarkTeleport(b *testing.B) {
	world := demo.New(1)
	r := open(b, world, streamer.Config{})
	o, stops := r.watch(40, 40, 0, 0), world.Landmarks()
	pace, total, most, n := time.NewTicker(time.Second/60), 0, 0, 0
	defer pace.Stop()
	for ; b.Loop(); n++ {
		r.settle()
		id := stops[n%2*24+n/2%24]
		require.NoError(b, o.MoveTo(r.at(float64(id.I), float64(id.J))))
		frames := r.until(func() bool { <-pace.C; return r.Stats().Loaded == 625 && r.Stats().NearBacklog == 0 })
		total, most, r.events = total+frames, max(most, frames), nil
	}
	b.ReportMetric(float64(total)/float64(n), "frames/op")
	b.ReportMetric(float64(most), "most-frames")
}
