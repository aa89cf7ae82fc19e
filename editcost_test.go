package terrane_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// town is flat ground, with some huts in landblock [0,0].
type town int

func (town) Layout() landblock.Layout { return landblock.Layout{} }

func (n town) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	if id != (landblock.ID{}) {
		n = 0
	}
	return fixture.Hamlet(int(n)), nil
}

func openTown(t testing.TB, statics, craters int) (*terrane.World, *destruction.System) {
	w := fixture.Must(terrane.New(town(statics), terrane.Config{}))
	t.Cleanup(func() { require.NoError(t, w.Close()) })
	ruin := fixture.Must(destruction.Attach(w, fixture.Must(rigid.Attach(w.Physics(), rigid.Config{})), destruction.Config{}))
	fixture.Must(w.AddObserver(streamer.ObserverDef{Position: geom.V(96, 0, 96), Near: 1, Far: 1}))
	for i := range craters {
		require.NoError(t, ruin.Dig(destruction.Crater{Position: geom.V(20+float64(i%150), 0, 20+float64(i%149)), Radius: 6, Depth: 0.02}))
	}
	fixture.Must(ruin.Flush())
	require.NoError(t, w.Settle(t.Context()))
	return w, ruin
}

// rebuild puts a static, moves it, moves one of the source's, and removes the first.
func rebuild(w *terrane.World, turn int) error {
	at, s := geom.V(20+float64(turn%150), 1, 50), w.Streamer()
	var built edit.Ref
	return errors.Join(
		w.Edit(func(b *edit.Batch) { built = b.Put(landblock.Static{Shape: post, Position: at}) }),
		w.Edit(func(b *edit.Batch) { b.Move(built, at.Add(geom.V(0, 0, 9)), geom.Quat{}) }),
		w.Edit(func(b *edit.Batch) { b.Move(edit.Ref{Key: landblock.Key(1 + turn%100)}, at, geom.Quat{}) }),
		s.RemoveStatic(built.Landblock, built.Key))
}

var shed = fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{{Shape: post, Material: destruction.Materials()[0]}}}))

func addShed(ruin *destruction.System, turn int) error {
	return ruin.Add(destruction.Object{ID: destruction.ID(1e6 + turn), Model: shed, Position: geom.V(20+float64(turn%150), 9, 20+float64(turn%149))})
}

// startBlast leaves a blast pending, until the next ticks.
func startBlast(t testing.TB, w *terrane.World, ruin *destruction.System) {
	require.NoError(t, ruin.Blast(destruction.Blast{Position: geom.V(9, 0, 9), Radius: 1}))
	require.NoError(t, w.Physics().Step())
}

func TestAnEditsWorkAndMemoryAreTheSameInAnyLandblock(t *testing.T) {
	cost := func(statics, craters int) (leaves uint64, bytes float64) {
		w, ruin := openTown(t, statics, craters)
		startBlast(t, w, ruin)
		var before, after runtime.MemStats
		sealed := w.Streamer().Stats().SealedLeaves
		runtime.ReadMemStats(&before)
		for turn := range 300 {
			require.NoError(t, errors.Join(rebuild(w, turn), addShed(ruin, turn)))
		}
		runtime.ReadMemStats(&after)
		assert.True(t, ruin.Stats().Pending, "no edit waited for the blast")
		return w.Streamer().Stats().SealedLeaves - sealed, float64(after.TotalAlloc - before.TotalAlloc)
	}
	leaves, bytes := cost(200, 0)
	moreLeaves, moreBytes := cost(20000, 500)
	assert.Equal(t, leaves, moreLeaves)
	assert.InEpsilon(t, bytes, moreBytes, 0.1)
}

// BenchmarkEdit times one edit in each of several landblocks, by turns, and reports the medians.
func BenchmarkEdit(b *testing.B) {
	type site struct {
		statics, craters int
		blast            bool
		world            *terrane.World
		ruin             *destruction.System
		edits, adds      []float64
	}
	sites := []*site{{statics: 200}, {statics: 2000}, {statics: 20000}, {statics: 200, craters: 10000}, {statics: 20000, craters: 10000}, {statics: 20000, blast: true}}
	for _, s := range sites {
		if s.world, s.ruin = openTown(b, s.statics, s.craters); s.blast {
			startBlast(b, s.world, s.ruin)
		}
	}
	clock, turn := fixture.Clock(), 0
	for ; b.Loop(); turn += 10 {
		for _, s := range sites {
			var err error
			started := clock()
			for k := range 10 {
				err = cmp.Or(err, rebuild(s.world, turn+k))
			}
			edited := clock()
			for k := range 10 {
				err = cmp.Or(err, addShed(s.ruin, turn+k))
			}
			s.edits, s.adds = append(s.edits, (edited-started).Seconds()*1e6/40), append(s.adds, (clock()-edited).Seconds()*1e6/10)
			require.NoError(b, errors.Join(err, s.world.Streamer().Update()))
		}
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	for _, s := range sites {
		name := fmt.Sprintf("%d+%d", s.statics, s.craters)
		if s.blast {
			require.True(b, s.ruin.Stats().Pending, "no edit waited for the blast")
			name += "+blast"
		}
		b.ReportMetric(median(s.edits), "edit-µs/"+name)
		b.ReportMetric(median(s.adds), "add-µs/"+name)
	}
}

// BenchmarkQueriesAfterEdits casts the same rays, by turns, at a landblock that has had 10,000 edits and at a fresh one
// with the same content.
func BenchmarkQueriesAfterEdits(b *testing.B) {
	edited, _ := openTown(b, 2000, 0)
	dice := rng.New(1)
	spot := func() geom.Vec3 { return geom.V(dice.Range(5, 187), 1, dice.Range(5, 187)) }
	for turn := range 10000 {
		require.NoError(b, edited.Edit(func(e *edit.Batch) {
			if turn%10 == 0 {
				e.Raise(edit.Circle(spot(), 2), 0.1)
			} else {
				e.Put(landblock.Static{Key: landblock.Key(1 + dice.Intn(4000)), Shape: post, Position: spot()})
			}
		}))
	}
	for edited.Record(landblock.ID{}).Unfolded() {
		require.NoError(b, edited.Step())
	}
	fresh, _ := openTown(b, 0, 0)
	// Built anew, since putting a record's own content back takes its edits out.
	want := edited.Record(landblock.ID{}).Content()
	same := landblock.Content{Statics: want.Statics, Terrain: &landblock.Terrain{Heights: want.Terrain.Heights}}
	fixture.Must(fresh.Streamer().Put(fixture.Must(landblock.Prepare(fresh.Grid(), landblock.ID{}, same))))
	got := fresh.Record(landblock.ID{}).Content()
	require.Equal(b, want.Statics, got.Statics)
	require.Equal(b, want.Terrain.Heights, got.Terrain.Heights)
	clock := fixture.Clock()
	var ratios []float64
	for seed := uint64(0); b.Loop(); seed++ {
		var times [2]time.Duration
		for k, w := range []*terrane.World{fresh, edited} {
			dice = rng.New(seed)
			started := clock()
			for range 2000 {
				from := spot().Add(geom.V(0, 3, 0))
				w.Raycast(from, spot().Sub(from).Unit(), 30, collision.Filter{})
			}
			times[k] = clock() - started
		}
		ratios = append(ratios, float64(times[1])/float64(times[0]))
	}
	b.ReportMetric(slices.Sorted(slices.Values(ratios))[len(ratios)/2], "edited/fresh")
}

var editFrames = flag.Int("edit-frames", 6000, "frames of travel with edits")

// The observer laps a square, building and digging as it goes. At the end the edits are reverted, so what is left of the
// heap is all but their own bytes.
func TestTravelWithEditsKeepsTheHeapLevelAndItsRecordingSmall(t *testing.T) {
	fixture.SkipUnderRace(t)
	w := fixture.Must(terrane.New(demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	defer w.Close()
	ruin := fixture.Must(destruction.Attach(w, fixture.Must(rigid.Attach(w.Physics(), rigid.Config{})), destruction.Config{}))
	home := geom.V(19200, 0, 19200)
	observer := fixture.Must(w.AddObserver(streamer.ObserverDef{Position: home, Near: 1, Far: 3}))
	travel := func(frames int) (recorded int64, heap float64) {
		file := fixture.Must(os.Create(filepath.Join(t.TempDir(), "recording")))
		defer file.Close()
		recorder := fixture.Must(replay.Record(w, file, replay.Config{}))
		for frame := range frames {
			at := home.Add(geom.V(float64(frame), 0, 3000*geom.Sin(float64(frame)/2000)))
			require.NoError(t, errors.Join(observer.MoveTo(at), w.Step()))
			if frame%10 == 0 {
				require.NoError(t, w.Edit(func(b *edit.Batch) { b.Put(landblock.Static{Shape: post, Position: at}) }))
			}
			if frame%30 == 0 {
				require.NoError(t, ruin.Dig(destruction.Crater{Position: at, Radius: 4, Depth: 1}))
			}
		}
		require.NoError(t, recorder.Close())
		fixture.Must(ruin.Flush())
		for _, at := range []geom.Vec3{home.Scale(0.5), home} {
			require.NoError(t, errors.Join(observer.MoveTo(at), w.Settle(t.Context())))
		}
		assert.Less(t, w.Root().Resident(), 100)
		withEdits := liveHeap()
		require.NoError(t, errors.Join(w.Edit(func(b *edit.Batch) { b.Load(edit.Set{}) }), ruin.Load(destruction.Overlay{}), w.Step(), w.Step()))
		fixture.Must(w.Root().View())
		heap = liveHeap()
		t.Logf("%d frames: the heap is %.2f MiB, and %.2f without the edits; the recording is %.2f MiB", frames, withEdits/(1<<20), heap/(1<<20), float64(fixture.Must(file.Stat()).Size())/(1<<20))
		return fixture.Must(file.Stat()).Size(), heap
	}
	_, early := travel(1000)
	recorded, late := travel(*editFrames)
	assert.Less(t, late, early+1<<19)
	assert.Less(t, recorded, int64(*editFrames)*(8<<20)/30000)
}
