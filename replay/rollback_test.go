package replay_test

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// slowly is synchronous streaming with so small a budget that there is always work in hand.
var slowly = streamer.Config{Synchronous: true, Budget: streamer.Budget{Completions: 2, Time: 2 * time.Microsecond, HeldTime: 3 * time.Microsecond}}

// lengthOf shortens a run for -short, which is how the race detector runs it.
func lengthOf(ticks int) int {
	if testing.Short() {
		return ticks / 5
	}
	return ticks
}

// meddle makes one change of any kind, chosen by the tick. Errors are part of the game: a handle may be stale.
func (g *game) meddle(streaming bool) {
	r := rng.New(g.Physics().Tick())
	box, walker, near := g.boxes[r.Intn(56)], g.walkers[1+r.Intn(5)], v(r.Range(0, 32), r.Range(1, 5), r.Range(0, 64))
	push, id := r.Direction().Scale(20), grid.At(near)
	changes := []func(){
		func() { _ = box.SetPose(physics.Pose{Position: near, Rotation: r.Rotation()}) },
		func() { _ = box.SetVelocity(push, push) },
		func() { _ = walker.SetVelocity(push, push) },
		func() { _, _ = walker.SetHeight(r.Range(1, 2)) },
		func() { _ = g.solver.AddForceAt(box, push, near) },
		func() { _ = g.solver.AddTorque(box, push) },
		func() { _ = g.solver.AddImpulseAt(box, push, near) },
		func() { _ = g.solver.AddAngularImpulse(box, push) },
		func() { _ = g.solver.SetDamping(box, r.Float(), r.Float()) },
		func() { _ = g.solver.SetGravityScale(box, r.Range(0.5, 2)) },
		func() { _ = g.solver.SetSleepSpeed(box, r.Float()) },
		func() { _ = g.solver.SetRollingResistance(box, r.Float()) },
		func() { _ = g.solver.Wake(box) },
		func() { _ = g.solver.AddForce(box, push) },
		func() { _ = g.solver.SetFrame(box, geom.Box{}.Grow(r.Range(0.5, 2))) },
		func() { _ = g.solver.RemoveFrame(box) },
		func() { _ = g.door.SetLimits(&rigid.Limits{Low: -r.Float(), High: r.Float()}) },
		func() { g.Physics().Random("loot", physics.Class(r.Intn(3))).Uint64() },
		func() {
			if rope, err := g.solver.AddJoint(rigid.JointDef{Kind: rigid.Rope, A: box, Anchor: near, AnchorB: near, Length: 5, BreakForce: 900}); err == nil {
				_ = rope.SetLength(4)
				if r.Intn(2) == 0 {
					_ = rope.Remove()
				}
			}
		},
		func() {
			if extra := g.body(shape.Sphere(r.Range(0.2, 1)), near, 5); r.Intn(2) == 0 {
				_ = extra.Remove()
			}
		},
		func() {
			_, _ = g.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Box(v(1, 1, 1)), Position: near, Velocity: push.Scale(0.1), Sensor: r.Intn(2) == 0})
		},
		func() {
			owner := fixture.Must(g.Root().AddOwner(collision.OwnerDef{Shape: shape.Sphere(1), Position: near}))
			if _ = g.Root().MoveOwner(owner, near.Add(push), geom.Quat{}); r.Intn(2) == 0 {
				_ = g.Root().RemoveOwner(owner)
			}
		},
	}
	if streaming {
		changes = append(changes,
			func() {
				_, _ = g.Streamer().PutStatic(id, landblock.Static{Shape: shape.Sphere(r.Range(0.5, 2)), Position: near.Sub(grid.Origin(id))})
			},
			func() { _, _ = g.Streamer().Retire(id) },
			func() { _ = g.Streamer().Reload(id) },
			func() {
				_, _ = g.Streamer().Put(fixture.Must(landblock.Prepare(grid, id, landblock.Content{Terrain: fixture.Flat(r.Float())})))
			},
			func() { _, _ = g.Streamer().Pin(geom.BoxAround(near.AddScaled(push, 9), v(20, 0, 20)), landblock.Near) },
			func() { _ = g.walkers[0].SetPose(physics.Pose{Position: v(r.Range(-300, 300), 0, r.Range(-300, 300))}) },
		)
	}
	if r.Intn(3) == 0 {
		changes[r.Intn(len(changes))]()
	}
}

func (g *game) riot(ticks int, streaming bool) (hashes []uint64) {
	for range ticks {
		g.meddle(streaming)
		hashes = append(hashes, g.run(1)...)
	}
	return hashes
}

func TestTheCachedHashEqualsAFullRecompute(t *testing.T) {
	fixture.SkipUnderRace(t)
	g := newGame(t, slowly, 1)
	recomputed := func() uint64 {
		owners := g.Root().Owners()
		for i := range owners.Len() {
			owners.Touch(i)
		}
		return fixture.Must(g.Hash())
	}
	for tick := range lengthOf(2500) {
		if tick%500 < 300 {
			g.meddle(true)
			g.play()
		}
		require.Equal(t, fixture.Must(g.Hash()), recomputed(), "before tick %d", tick)
		g.step()
		require.Equal(t, fixture.Must(g.Hash()), recomputed(), "after tick %d", tick)
	}
}

func TestRestoringAnyTickRepeatsTheRunThroughEditsAndStreaming(t *testing.T) {
	for name, config := range map[string]streamer.Config{"synchronous": slowly, "lockstep": lockstep} {
		t.Run(name, func(t *testing.T) {
			ticks := lengthOf(900)
			plain, g, r := newGame(t, config, 1).riot(ticks, true), newGame(t, config, 1), rng.New(1)
			var snapshot terrane.Snapshot
			for tick := 0; tick < ticks-40; {
				require.NoError(t, g.Save(&snapshot))
				ahead, again := 1+r.Intn(40), 1+r.Intn(40)
				require.Equal(t, plain[tick:tick+ahead], g.riot(ahead, true), "from %d", tick)
				require.NoError(t, g.walkers[0].SetPose(physics.Pose{Position: v(900, 0, 0)}))
				g.run(r.Intn(3))
				require.NoError(t, g.Restore(&snapshot))
				require.Equal(t, plain[tick:tick+again], g.riot(again, true), "again from %d", tick)
				require.Equal(t, g.Root().Resident(), len(slices.Collect(g.Root().Records())))
				tick += again
			}
		})
	}
}

func TestASavedSnapshotGoesOnTheSameInAnotherWorld(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, ticks := range []int{3, 130, 400} {
		g := newGame(t, slowly, 1)
		g.riot(ticks, true)
		var snapshot terrane.Snapshot
		var file bytes.Buffer
		require.NoError(t, g.Save(&snapshot))
		require.NoError(t, replay.WriteSnapshot(&file, &snapshot, g.World, "downs"))

		other := newGame(t, slowly, 1)
		require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), bytes.NewReader(file.Bytes()), other.World))))
		require.NoError(t, other.Streamer().Observers()[0].Follow(other.car))
		require.NoError(t, other.Streamer().Observers()[1].Follow(other.walkers[0]))
		require.Equal(t, g.riot(150, true), other.riot(150, true))

		unsolved := fixture.Must(terrane.New(newDowns(0), terrane.Config{Streaming: slowly}))
		_, err := replay.ReadSnapshot(t.Context(), &file, unsolved)
		assert.ErrorContains(t, err, "solver")
		assert.ErrorIs(t, unsolved.Restore(&snapshot), collision.ErrArgument)
		assert.ErrorIs(t, unsolved.Restore(new(terrane.Snapshot)), collision.ErrArgument)
	}
}

func TestASnapshotFromBeforeTheSourceChangedOpens(t *testing.T) {
	g := newGame(t, lockstep, 1)
	g.run(60)
	var snapshot terrane.Snapshot
	var file bytes.Buffer
	require.NoError(t, g.Save(&snapshot))
	require.NoError(t, replay.WriteSnapshot(&file, &snapshot, g.World, "downs"))
	want, home := fixture.Must(g.Hash()), g.Root().Record(landblock.ID{}).Hash()

	g.Source().(*downs).lift = 0.25
	require.NoError(t, g.Streamer().Reload(landblock.ID{}))
	g.run(60)
	require.NotEqual(t, home, g.Root().Record(landblock.ID{}).Hash())
	require.NoError(t, g.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, g.World))))
	assert.Equal(t, want, fixture.Must(g.Hash()))
	assert.Equal(t, home, g.Root().Record(landblock.ID{}).Hash())
}

// A client rolls back 8 ticks in every frame, while real workers stream.
func TestRollingBackEveryFrameRepeatsTheTicksAndStillStreams(t *testing.T) {
	g := newGame(t, streamer.Config{Workers: 2, Budget: streamer.Budget{Completions: 3}}, 1)
	var ring [9]terrane.Snapshot
	var hashes []uint64
	tick := func() uint64 {
		require.NoError(t, g.Save(&ring[g.Physics().Tick()%9]))
		g.meddle(false)
		g.play()
		require.NoError(t, g.Physics().Step())
		return fixture.Must(g.Hash())
	}
	for frame := 0; frame < 150 || !g.Streamer().Stats().Idle(); frame++ {
		require.Less(t, frame, 100_000)
		if frame >= 8 {
			require.NoError(t, g.Restore(&ring[(frame-8)%9]))
			for _, want := range hashes[frame-8:] {
				require.Equal(t, want, tick())
			}
		}
		require.NoError(t, g.Streamer().Update())
		hashes = append(hashes, tick())
	}
	assert.GreaterOrEqual(t, g.Streamer().Stats().Loaded, 49)
}

func TestLockstepWaitsForLateDataAndCommitsOnTheSameTick(t *testing.T) {
	open := func(source landblock.Source) *terrane.World {
		w := fixture.Must(terrane.New(source, terrane.Config{Streaming: lockstep}))
		t.Cleanup(func() { assert.NoError(t, w.Close()) })
		fixture.Must(w.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
		return w
	}
	late := &held{newDowns(0), make(chan struct{})}
	w := open(late)
	for range 30 {
		require.NoError(t, w.Update(time.Second/59))
	}
	assert.Equal(t, uint64(lockstep.Lockstep), w.Physics().Tick())
	assert.True(t, w.Streamer().Stats().Waiting)
	assert.Zero(t, w.Root().Resident())
	close(late.until)
	(&game{World: w}).step()
	assert.Equal(t, 25, w.Root().Resident())
}

func TestSavingAndRestoringIntoAReusedSnapshotDoNotAllocate(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, config := range []streamer.Config{{Synchronous: true}, lockstep, {}} {
		g := newGame(t, config, 1)
		for g.run(30); !g.Streamer().Stats().Idle(); g.run(1) {
			if config.Lockstep == 0 { // a slow machine would otherwise tick as far as the first blast
				require.NoError(t, g.Settle(t.Context()))
			}
		}
		var snapshot terrane.Snapshot
		assert.Zero(t, testing.AllocsPerRun(20, func() {
			must(g.Save(&snapshot))
			for range 8 {
				g.step()
				fixture.Must(g.Hash())
			}
			must(g.Restore(&snapshot))
		}), "%+v", config)
	}
}

func TestRandomStreamsAreSeparateAndOnlyDeterministicOnesAreHashed(t *testing.T) {
	a, b := emptyGame(t, slowly, 1), emptyGame(t, slowly, 1)
	b.Physics().Random("sparks", physics.Cosmetic).Uint64()
	b.Physics().Random("loot", physics.Authoritative).Uint64()
	assert.Equal(t, fixture.Must(a.Hash()), fixture.Must(b.Hash()))
	b.Physics().Random("wind", physics.Deterministic).Uint64()
	assert.NotEqual(t, fixture.Must(a.Hash()), fixture.Must(b.Hash()))
	assert.Equal(t, a.Physics().Random("dice", physics.Deterministic).Uint64(), b.Physics().Random("dice", physics.Deterministic).Uint64())
}

func TestQueriesOfThePastAgreeWithWhatWasAnsweredThen(t *testing.T) {
	fixture.SkipUnderRace(t)
	g := &game{World: fixture.Must(terrane.New(newDowns(0), terrane.Config{Streaming: slowly, Physics: physics.Config{History: 60}}))}
	g.solver = fixture.Must(rigid.Attach(g.Physics(), rigid.Config{}))
	g.build()
	probe := shape.Sphere(2)
	ask := func(ago int) (answers []collision.Answer) {
		filter := collision.Filter{Only: collision.Owner, Ago: uint16(ago)}
		for x := range 16 {
			from := v(float64(2*x), 1, -9)
			answers = append(answers, g.Raycast(from, v(0, 0, 1), 99, filter), g.Sweep(collision.Probe{Shape: probe, Position: from}, v(0, 0, 1), 99, filter))
		}
		return answers
	}
	var past [][]collision.Answer
	var snapshot terrane.Snapshot
	for r, n := rng.New(1), 0; n < 500; n++ {
		switch n % 100 {
		case 50:
			require.NoError(t, g.Save(&snapshot))
		case 60:
			require.NoError(t, g.Restore(&snapshot))
			past = past[:snapshot.Tick()]
		case 20:
			require.NoError(t, g.boxes[n/100].Remove())
			g.boxes[n/100] = g.body(probe, v(5, 9, 30), 1)
		}
		g.riot(1, false)
		past = append(past, ask(0))
		ago := r.Intn(min(len(past), 51))
		require.Equal(t, past[len(past)-1-ago], ask(ago), "%d ticks before %d", ago, len(past))
	}
	assert.Equal(t, past[len(past)-31], ask(30))
	assert.Equal(t, collision.Refused, ask(61)[0].Status)
}

func TestARenderThreadReadsWholeFramesWhileTicksRun(t *testing.T) {
	g := emptyGame(t, slowly, 1)
	for k := range 50 {
		fixture.Must(g.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Sphere(1), Position: v(0, float64(k), 0), Velocity: v(60, 0, 0)}))
	}
	drawing := g.Physics().Drawing()
	var renderer sync.WaitGroup
	renderer.Go(func() {
		for last := uint64(0); last < 300; {
			frame := drawing.Latest()
			assert.GreaterOrEqual(t, frame.Tick, last)
			assert.Len(t, frame.Transforms, 50)
			for _, body := range frame.Transforms {
				assert.Equal(t, []float64{max(0, float64(frame.Tick)-1), float64(frame.Tick)}, []float64{body.Previous.Position.X, body.Current.Position.X})
			}
			last = frame.Tick
		}
	})
	for range 300 {
		g.step()
	}
	renderer.Wait()
}

// BenchmarkRollback times each part of a rollback of 1,000 awake bodies in a heap, on a full ring of landblocks.
func BenchmarkRollback(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) { benchmarkRollback(b, workers) })
	}
}

func benchmarkRollback(b *testing.B, workers int) {
	g, r := emptyGame(b, streamer.Config{Synchronous: true}, workers), rng.New(1)
	fixture.Must(g.AddObserver(streamer.ObserverDef{}))
	shapes := fixture.Shapes(&r)
	for k := range 1000 {
		at := v(float64(2*(k%14)), float64(2+3*(k/196)), float64(2*(k/14%14)))
		fixture.Must(g.solver.AddBody(rigid.BodyDef{Shape: shapes[k%5], Position: at.Mul(v(1.2, 1, 1.6)), NeverSleep: true}))
	}
	for range 240 {
		g.step()
	}
	var snapshot terrane.Snapshot
	var spent [4]time.Duration
	timed := func(part int, do func()) {
		start := time.Now()
		do()
		spent[part] += time.Since(start)
	}
	for b.Loop() {
		timed(0, func() { must(g.Save(&snapshot)) })
		for range 8 {
			timed(1, g.step)
			timed(2, func() { fixture.Must(g.Hash()) })
		}
		timed(3, func() { must(g.Restore(&snapshot)) })
	}
	each := func(part, times int) float64 { return float64(spent[part].Microseconds()) / float64(b.N*times) }
	b.ReportMetric(each(1, 8), "step-µs")
	b.ReportMetric(each(3, 1)+8*each(1, 8), "rewind-8-µs")
	for name, µs := range map[string]float64{"save": each(0, 1), "hash": each(2, 8), "restore": each(3, 1)} {
		b.ReportMetric(µs/each(1, 8), fmt.Sprint(name, "/step"))
	}
}
