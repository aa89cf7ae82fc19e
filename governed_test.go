package terrane_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// steppe is endless level ground, with a manifest.
type steppe struct{}

func (steppe) Layout() landblock.Layout                 { return landblock.Layout{} }
func (steppe) Manifest(landblock.ID) landblock.Manifest { return landblock.Manifest{} }
func (steppe) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return landblock.Content{Terrain: fixture.Flat(0)}, nil
}

// airshow is a world of flyers. Its injected clock moves on by flyerCost for each call of their force model.
type airshow struct {
	*terrane.World
	solver         *rigid.Solver
	eye            *streamer.Observer
	now, flyerCost time.Duration
}

func circling(f rigid.Flight) (force, torque geom.Vec3) {
	return geom.V(0, 0.2, 0).Cross(f.Velocity).Add(geom.V(0, 9.81, 0)).Scale(f.Mass), torque
}

func newAirshow(t testing.TB, config governor.Config, injected bool) *airshow {
	a := new(airshow)
	if injected {
		config.Clock = func() time.Duration { return a.now }
	}
	a.World = fixture.Must(terrane.New(steppe{}, terrane.Config{Streaming: streamer.Config{Synchronous: true}, Governor: config}))
	a.solver = fixture.Must(rigid.Attach(a.Physics(), rigid.Config{Models: map[string]rigid.ForceModel{"circling": func(f rigid.Flight) (_, _ geom.Vec3) {
		a.now += a.flyerCost
		return circling(f)
	}}}))
	a.eye = fixture.Must(a.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
	t.Cleanup(func() { assert.NoError(t, errors.Join(a.solver.Close(), a.Close())) })
	return a
}

func (a *airshow) launch(count int) (flyers []physics.Body) {
	form := shape.Sphere(1)
	for k := range count {
		at := geom.V(3000+float64(k%60)*40, 2000+float64(k/3600)*40, float64(k/60%60)*40)
		flyers = append(flyers, fixture.Must(a.solver.AddBody(rigid.BodyDef{
			Shape: form, Position: at, Velocity: geom.V(0, 0, 20), Model: "circling", DragArea: 0.01, Decimatable: true,
		})))
	}
	return flyers
}

// litter adds restless debris in stacks of four, 2 km from the observer.
func (a *airshow) litter(count int, model string) (debris []physics.Body) {
	fixture.Must(a.Streamer().Put(fixture.Must(landblock.Prepare(a.Grid(), landblock.ID{I: 10}, landblock.Content{Terrain: fixture.Flat(0)}))))
	form := shape.Box(geom.V(0.5, 0.5, 0.5))
	for k := range count {
		at := geom.V(1950+float64(k/4%30)*3, 0.5+float64(k%4), 30+float64(k/120)*3)
		debris = append(debris, fixture.Must(a.solver.AddBody(rigid.BodyDef{Shape: form, Position: at, Model: model, Expendable: true, NeverSleep: true})))
	}
	return debris
}

// busyAirshow has flyers, gusts, and debris out of sight.
func busyAirshow(t *testing.T, config governor.Config, injected bool) *airshow {
	a := newAirshow(t, config, injected)
	a.launch(40)
	require.NoError(t, a.solver.SetWind(rigid.Wind{Velocity: geom.V(5, 0, 0), Turbulence: 2}))
	a.litter(12, "")
	return a
}

// frames runs updates of a tick each, with an observer that moves, and returns the hash after each.
func (a *airshow) frames(n int) (hashes []uint64) {
	for range n {
		fixture.Must(0, a.eye.MoveTo(geom.V(float64(a.Physics().Tick()%300)/3, 0, 50)))
		fixture.Must(0, a.Update(time.Second/60+1))
		hashes = append(hashes, fixture.Must(a.Hash()))
	}
	return hashes
}

func TestHealthyOrOffTheSimulationIsWhatItIsWithNoGovernor(t *testing.T) {
	healthy, off := busyAirshow(t, governor.Config{}, true), busyAirshow(t, governor.Config{Off: true}, true)
	healthy.flyerCost, off.flyerCost = 100*time.Microsecond, time.Millisecond
	// A replay's world has no governor, and this one is told nothing.
	var file bytes.Buffer
	recorder := fixture.Must(replay.Record(off.World, &file, replay.Config{}))
	require.NoError(t, recorder.Close())
	recording := fixture.Must(replay.ReadRecording(&file))
	recording.Models = map[string]rigid.ForceModel{"circling": circling}
	bare := fixture.Must(recording.Play(t.Context(), steppe{})).Physics()

	for _, a := range []*airshow{healthy, off} {
		require.NoError(t, a.Streamer().Close(), "so that nothing is committed")
	}
	for range 200 {
		require.NoError(t, errors.Join(bare.Step(), healthy.Physics().Step(), off.Physics().Step()))
		require.Equal(t, fixture.Must(bare.Hash()), fixture.Must(healthy.Hash()))
		require.Equal(t, fixture.Must(bare.Hash()), fixture.Must(off.Hash()))
	}
	assert.Equal(t, 40*time.Millisecond, off.Governor().Report().Mean)
}

func TestAGovernedRunReplaysAndRollsBackExactly(t *testing.T) {
	fixture.SkipUnderRace(t)
	a, r := busyAirshow(t, governor.Config{MaxStride: 4, Tier: governor.Tier{Awake: 1}}, true), rng.New(1)
	var file bytes.Buffer
	recorder := fixture.Must(replay.Record(a.World, &file, replay.Config{KeyframeTicks: 77}))
	strides, frozen := map[int]bool{}, 0
	for round := range 16 {
		var snapshot terrane.Snapshot
		require.NoError(t, a.Save(&snapshot))
		if a.flyerCost = 10 * time.Microsecond; round == 1 || round == 2 {
			a.flyerCost = 280 * time.Microsecond
		}
		want := a.frames(60 + r.Intn(40))
		strides[a.Physics().Savings().Stride], frozen = true, max(frozen, a.solver.Stats().Frozen)
		report := a.Governor().Report()

		require.NoError(t, a.Restore(&snapshot))
		a.flyerCost = time.Duration(r.Intn(2)) * time.Millisecond // the clock does not repeat itself
		require.Equal(t, want, a.frames(len(want)), "round %d", round)
		require.Equal(t, report, a.Governor().Report())
	}
	assert.Subset(t, strides, map[int]bool{1: true, 2: true, 3: true})
	assert.Equal(t, 12, frozen)
	require.NoError(t, recorder.Close())

	recording := fixture.Must(replay.ReadRecording(&file))
	recording.Models = map[string]rigid.ForceModel{"circling": circling}
	player := fixture.Must(recording.Play(t.Context(), steppe{}))
	assert.Equal(t, fixture.Must(a.Hash()), fixture.Must(player.Finish()))
	require.NoError(t, player.Seek(400))
	assert.Equal(t, fixture.Must(a.Hash()), fixture.Must(player.Finish()))
}

func TestAGovernorThatCountsWorkGoesBackWithASnapshotFromAFile(t *testing.T) {
	config := governor.Config{Tier: governor.Tier{StepBudget: 10 * time.Microsecond}}
	a := busyAirshow(t, config, false)
	a.frames(75)
	require.Less(t, a.Governor().Levers().LoadFactor, 1.0)
	var snapshot terrane.Snapshot
	var file bytes.Buffer
	require.NoError(t, a.Save(&snapshot))
	require.NoError(t, replay.WriteSnapshot(&file, &snapshot, a.World, "steppe"))
	want := a.frames(400)

	other := newAirshow(t, config, false)
	require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.World))))
	other.eye = other.Streamer().Observers()[0]
	assert.Equal(t, want, other.frames(400))
	assert.Equal(t, a.Governor().Report(), other.Governor().Report())
}

func TestLastOfAllStreamingAndTheClockSlowAndTicksAreDropped(t *testing.T) {
	a := newAirshow(t, governor.Config{MaxStride: 1, Tier: governor.Mobile()}, true)
	a.launch(24)
	a.flyerCost = time.Millisecond
	a.frames(700)
	budget, maxBytes := a.Streamer().Budget()
	assert.Equal(t, governor.Mobile().StreamBudget/2, budget.Time)
	assert.Equal(t, governor.Mobile().StreamBytes, maxBytes)
	before := a.Physics().Tick()
	a.frames(100)
	assert.InDelta(t, 50, a.Physics().Tick()-before, 1, "24 ms a step is half speed")
	require.NoError(t, a.Update(time.Second))
	assert.Equal(t, uint64(30-4), a.Physics().DroppedTicks())

	require.NoError(t, a.Configure(terrane.Config{Governor: governor.Config{Off: true}}))
	budget, _ = a.Streamer().Budget()
	assert.Equal(t, 2*time.Millisecond, budget.Time)
}

// overload is what happened when a world was given twice what its budget allows, and then relieved of it.
type overload struct {
	// p95 is of the steps after the first five seconds, over the budget. changes counts those of the stride, of
	// freezing and of the rules in that time.
	p95       float64
	changes   int
	recovered int // ticks
}

func (a *airshow) overload(t testing.TB, bodies []physics.Body, clock func() time.Duration) (o overload) {
	g := a.Governor()
	var costs []time.Duration
	for tick := range 1500 {
		before, started := g.Savings(), clock()
		require.NoError(t, a.Physics().Step())
		cost, moves := clock()-started, len(g.TakeMoves())
		if tick >= 300 {
			if costs, o.changes = append(costs, cost), o.changes+moves; before.Stride != g.Savings().Stride || before.Shed != g.Savings().Shed {
				o.changes++
			}
		}
	}
	slices.Sort(costs)
	o.p95 = float64(costs[len(costs)*95/100]) / float64(g.Config().Tier.StepBudget)
	for k, body := range bodies {
		if k%8 != 0 {
			require.NoError(t, body.Remove())
		}
	}
	for ; g.Levers().LoadFactor < 1 || g.Report().Level > 0 || a.solver.Stats().Reduced+a.solver.Stats().Frozen > 0; o.recovered++ {
		require.Less(t, o.recovered, 3600, "%v", g.Report())
		require.NoError(t, a.Physics().Step())
	}
	return o
}

func TestTwiceTheBudgetIsBroughtInsideItAndAllIsGivenBack(t *testing.T) {
	a := newAirshow(t, governor.Config{MaxStride: 4}, true)
	a.flyerCost = 100 * time.Microsecond
	o := a.overload(t, a.launch(120), func() time.Duration { return a.now })
	assert.Less(t, o.p95, 1.0)
	assert.LessOrEqual(t, o.changes, 1)
	assert.Less(t, o.recovered, 600)
	assert.True(t, strings.HasSuffix(a.Governor().Report().String(), "load factor 1.00, stride 1, level 0, time ×1.00, 0 ticks dropped"))
}

func TestTheDefaultSettingsBringTwiceTheBudgetInsideIt(t *testing.T) {
	a := newAirshow(t, governor.Config{}, true)
	a.flyerCost = 100 * time.Microsecond
	o := a.overload(t, append(a.launch(80), a.litter(40, "circling")...), func() time.Duration { return a.now })
	assert.Less(t, o.p95, 1.0)
	assert.Zero(t, o.changes)
	assert.Less(t, o.recovered, 600)
}
