package terrane_test

import (
	"flag"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
)

var threadClock = flag.Bool("thread-clock", false, "time BenchmarkGovernor by its thread's CPU time, for a machine that is busy")

func benchmarkClock() func() time.Duration {
	if *threadClock {
		return fixture.Clock()
	}
	opened := time.Now()
	return func() time.Duration { return time.Since(opened) }
}

// heap drops a tower of boxes, 20 by 20 and turned at random, some way from the observer. It returns the middle of its foot.
func (a *airshow) heap(count int, away float64, def rigid.BodyDef) geom.Vec3 {
	middle, r := geom.V(96+away, 0, 96), rng.New(1)
	fixture.Must(0, a.eye.MoveTo(geom.V(96, 2, 96)))
	fixture.Must(a.Streamer().Put(fixture.Must(landblock.Prepare(a.Grid(), a.Grid().At(middle), landblock.Content{Terrain: fixture.Flat(0)}))))
	def.Shape = shape.Box(geom.V(0.3, 0.25, 0.2))
	for k := range count {
		def.Position, def.Rotation = middle.Add(geom.V(float64(k%20)-9.5, float64(k/400)+0.6, float64(k/20%20)-9.5).Scale(0.9)), r.Rotation()
		fixture.Must(a.solver.AddBody(def))
	}
	return middle
}

func p95(costs []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(costs))[len(costs)*95/100])
}

// BenchmarkGovernor gives the figures of docs/governor.md.
func BenchmarkGovernor(b *testing.B) {
	heap := func(away float64, def rigid.BodyDef) func(*airshow) func() {
		return func(a *airshow) func() { a.heap(5000, away, def); return func() {} }
	}
	sky := func(flyers, debris int) func(*airshow) func() {
		return func(a *airshow) func() { a.launch(flyers); a.litter(debris, ""); return func() {} }
	}
	for _, c := range []struct {
		name  string
		build func(*airshow) (eachTick func())
		// The heaps have the mobile tier. The others have a budget of half of their median step with no governor.
		mobile bool
	}{
		{"near heap", heap(0, rigid.BodyDef{}), true},
		{"near heap that never sleeps", heap(0, rigid.BodyDef{NeverSleep: true}), true},
		{"near heap with a player and a plough", ploughedHeap, true},
		{"mid heap of debris", heap(192, rigid.BodyDef{Expendable: true}), true},
		{"far heap of debris that never sleeps", heap(576, rigid.BodyDef{Expendable: true, NeverSleep: true}), true},
		{"2000 flyers 3200 debris", sky(2000, 3200), false},
		{"6000 flyers 2400 debris", sky(6000, 2400), false},
		{"12000 flyers 1200 debris", sky(12000, 1200), false},
		{"20000 flyers", sky(20000, 0), false},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				benchmarkOverload(b, c.build, c.mobile)
			}
		})
	}
	for _, kind := range []struct {
		name string
		def  rigid.BodyDef
	}{
		{"steered", rigid.BodyDef{Model: "circling", DragArea: 0.01}},
		{"drifting", rigid.BodyDef{Weightless: true}},
		{"turning", rigid.BodyDef{Weightless: true, Spin: geom.V(0, 0.3, 0)}},
		{"tumbling", rigid.BodyDef{Weightless: true, Spin: geom.V(0.2, 0.3, 0.1), Shape: shape.Box(geom.V(1, 0.3, 0.6))}},
		{"steered and turning", rigid.BodyDef{Model: "circling", Spin: geom.V(0, 0.2, 0), Shape: shape.Box(geom.V(1, 0.3, 0.6))}},
	} {
		b.Run("stride/"+kind.name, func(b *testing.B) { benchmarkStride(b, kind.def) })
	}
}

// ploughedHeap has a character and a kinematic blade go round and round through the heap, so that it never rests.
func ploughedHeap(a *airshow) func() {
	middle := a.heap(5000, 0, rigid.BodyDef{})
	player := fixture.Must(a.AddCharacter(physics.CharacterDef{Position: middle.Add(geom.V(0, 14, 0))}))
	blade := fixture.Must(a.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(0.5, 1, 0.5)), Position: middle.Add(geom.V(-10, 1, 0))}))
	return func() {
		angle := float64(a.Physics().Tick()) / 180
		along := geom.V(math.Sin(angle), 0, math.Cos(angle)).Scale(2)
		fixture.Must(0, player.Move(along))
		fixture.Must(0, blade.SetVelocity(along, geom.Vec3{}))
	}
}

// benchmarkOverload runs a world for 4 s with no governor, and another for 14 s with one. It reports the p95 of the first, and that of
// the second from 2 s on, whole and in its worst two seconds, all in budgets. It also gives the most that were frozen, and the share
// of the work on bodies in contact that was done in the third second.
func benchmarkOverload(b *testing.B, build func(*airshow) func(), mobile bool) {
	const second = physics.TickRate
	clock, frozen, effort := benchmarkClock(), 0, physics.Effort{}
	run := func(config governor.Config, seconds int) (costs []time.Duration) {
		config.Clock = clock
		a := newAirshow(b, config, false)
		eachTick := build(a)
		require.NoError(b, a.Settle(b.Context()))
		for range seconds * second {
			eachTick()
			started := clock()
			require.NoError(b, a.Step())
			costs = append(costs, clock()-started)
			frozen = max(frozen, a.solver.Stats().Frozen)
			if now := a.Physics().Table().Effort; !config.Off && len(costs)/second == 2 {
				effort.Done, effort.Wanted = effort.Done+now.Done, effort.Wanted+now.Wanted
			}
		}
		return costs
	}
	free, tier := run(governor.Config{Off: true}, 4)[second:], governor.Mobile()
	if !mobile {
		tier = governor.Tier{StepBudget: slices.Sorted(slices.Values(free))[len(free)/2] / 2}
	}
	governed, budget, worst := run(governor.Config{Tier: tier}, 14)[2*second:], float64(tier.StepBudget), 0.0
	for part := range slices.Chunk(governed, 2*second) {
		worst = max(worst, p95(part))
	}
	b.ReportMetric(budget/1e6, "budget-ms")
	b.ReportMetric(p95(free)/budget, "ungoverned-p95")
	b.ReportMetric(p95(governed)/budget, "p95")
	b.ReportMetric(worst/budget, "worst-p95")
	b.ReportMetric(float64(effort.Done+1)/float64(effort.Wanted+1), "work-done")
	b.ReportMetric(float64(frozen), "frozen")
	b.ReportMetric(0, "ns/op")
}

// benchmarkStride times the same flyers in two worlds by turns, at strides of 1 and 4, for long enough that each needs new trajectories.
func benchmarkStride(b *testing.B, def rigid.BodyDef) {
	const count, steps = 30_000, 256
	if def.Shape == nil {
		def.Shape = shape.Sphere(1)
	}
	def.Velocity, def.Decimatable = geom.V(0, 0, 20), true
	clock := benchmarkClock()
	run := func(a *airshow, ticks int) float64 {
		started := clock()
		for range ticks {
			require.NoError(b, a.Physics().Step())
		}
		return float64(clock()-started) / float64(ticks*count)
	}
	skyAt := func(stride int) *airshow {
		a := newAirshow(b, governor.Config{MaxStride: 4, Rules: []governor.Rule{}, Tier: governor.Tier{StepBudget: time.Second}}, false)
		require.NoError(b, a.Governor().Pin(1/float64(stride)))
		require.NoError(b, a.solver.SetWind(rigid.Wind{Velocity: geom.V(5, 0, 0), Turbulence: 2}))
		for k := range count {
			def.Position = geom.V(3000+float64(k%100)*30, 2000+float64(k/10000)*30, float64(k/100%100)*30)
			fixture.Must(a.solver.AddBody(def))
		}
		run(a, 150*stride) // in which trajectories grow
		require.Equal(b, count*min(1, stride-1), a.solver.Stats().Reduced)
		return a
	}
	one, four := skyAt(1), skyAt(4)
	var full, reduced float64
	for b.Loop() {
		for range steps / 8 {
			full, reduced = full+run(one, 8), reduced+run(four, 32)
		}
	}
	b.ReportMetric(full/float64(b.N*steps/8), "ns/body/tick")
	b.ReportMetric(reduced/full, "stride4/stride1")
	b.ReportMetric(0, "ns/op")
}
