package entity_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/streamer"
)

// crowd puts some crates in the landblock at home, none of which touch.
func (g *game) crowd(crates int) {
	for k := range crates {
		g.crate(g.at(200+float64(k%50)*3, 200+float64(k/50)*3, 0.5))
	}
}

// BenchmarkCrowd reports the ticks in which 2,000 sleeping entities come and go, with the solver's step.
func BenchmarkCrowd(b *testing.B) {
	b.Run("apart", func(b *testing.B) { benchmarkCrowd(b, func(g *game) { g.crowd(2000) }) })
	b.Run("heap", func(b *testing.B) { benchmarkCrowd(b, func(g *game) { g.heap(22, 5) }) })
}

func benchmarkCrowd(b *testing.B, fill func(*game)) {
	g := open(b, setup{streaming: &streamer.Config{}})
	fill(g)
	g.step(60)
	var took [2][]time.Duration
	clock := fixture.Clock()
	for b.Loop() {
		for leg, to := range [...]geom.Vec3{g.away(), g.home()} {
			g.look(to)
			require.NoError(b, g.world.Streamer().Settle(context.Background()))
			for first := true; first || !g.Stats().Settled; first = false {
				start := clock()
				if g.step(1); g.Stats().LastTick > 100*time.Microsecond {
					took[leg] = append(took[leg], clock()-start)
				}
				time.Sleep(time.Millisecond)
			}
		}
	}
	for leg, name := range [...]string{"leave", "arrive"} {
		slices.Sort(took[leg])
		b.ReportMetric(float64(len(took[leg]))/float64(b.N), name+"-ticks")
		b.ReportMetric(took[leg][len(took[leg])/2].Seconds()*1e3, name+"-p50-ms")
		b.ReportMetric(took[leg][len(took[leg])*99/100].Seconds()*1e3, name+"-p99-ms")
		b.ReportMetric(took[leg][len(took[leg])-1-b.N/2].Seconds()*1e3, name+"-worst-ms") // of a usual trip
	}
}

// BenchmarkSave reports what a save costs the update thread, when 1,000 of 10,000 live entities have changed and when none has.
func BenchmarkSave(b *testing.B) {
	for _, how := range []string{"data", "pushed", "stacked"} {
		b.Run(how, func(b *testing.B) {
			g := open(b, setup{store: new(store.Memory)})
			for k := 0; g.Stats().Live < 10_000; k++ {
				g.stack(10+float64(k%100)*3, 10+float64(k/100)*3, map[bool]int{false: 1, true: 4}[how == "stacked"])
			}
			g.step(60)
			g.save()
			changed := slices.Collect(g.Live())[:1000]
			var took [2][]time.Duration
			clock := fixture.Clock()
			for b.Loop() {
				for _, e := range changed {
					if how == "data" {
						require.NoError(b, g.SetData(e.ID, nil))
					} else {
						require.NoError(b, e.Bodies[0].SetVelocity(geom.V(0.1, 0, 0), geom.Vec3{}))
					}
				}
				g.step(1)
				for k := range took {
					start := clock()
					save := g.world.Saver().Save()
					took[k] = append(took[k], clock()-start)
					require.NoError(b, save.Wait(context.Background()))
				}
			}
			for k, name := range [...]string{"changed-ms", "unchanged-ms"} {
				slices.Sort(took[k])
				b.ReportMetric(took[k][len(took[k])/2].Seconds()*1e3, name)
			}
		})
	}
}

func heapBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// BenchmarkMillion opens a file of 1,000,000 entities, 100 to a landblock, and of 100,000 edits in as many landblocks. It reports how
// much more heap the world holds than an empty one, once both have crossed 100 landblocks. Making the file takes a minute.
func BenchmarkMillion(b *testing.B) {
	const side, each = 100, 100
	path := filepath.Join(b.TempDir(), "world.store")
	saves := fixture.Must(boltstore.Open(path))
	g := open(b, setup{store: saves})
	for k := range side * side * each {
		block := k / each
		g.crate(g.at(float64(block%side*192+10+k%10*3), float64(block/side*192+10+k%each/10*3), 0.5))
		if require.NoError(b, g.Release()); k%20000 == 0 {
			g.save()
		}
	}
	require.NoError(b, g.world.Edit(func(batch *edit.Batch) {
		for k := range int32(100_000) {
			batch.PutIn(landblock.ID{I: k % 316, J: k / 316}, landblock.Static{Shape: cube, Position: geom.V(100, 0.5, 100)})
		}
	}))
	g.save()
	require.NoError(b, errors.Join(g.world.Close(), saves.Close()))
	cross := func(g *game, before float64) float64 {
		for x := range side {
			g.visit(g.at(float64(x*192), 288, 0))
		}
		g.save()
		g.step(1)
		held := heapBytes() - before
		require.NoError(b, g.world.Close())
		return held
	}
	before, held, clock, opened := heapBytes(), 0.0, fixture.Clock(), time.Duration(0)
	empty := cross(open(b, setup{store: new(store.Memory), streaming: &streamer.Config{}}), before)
	for b.Loop() {
		b.StopTimer()
		before := heapBytes()
		b.StartTimer()
		start := clock()
		saves := fixture.Must(boltstore.Open(path))
		g := open(b, setup{store: saves, streaming: &streamer.Config{}})
		opened = clock() - start
		b.StopTimer()
		require.Equal(b, 9*each, g.Stats().Live)
		held = cross(g, before) - empty
		require.NoError(b, saves.Close())
		b.StartTimer()
	}
	b.ReportMetric(empty/(1<<20), "empty-MiB")
	b.ReportMetric(opened.Seconds(), "open-cpu-s")
	b.ReportMetric(held/(1<<20), "heap-MiB")
	b.ReportMetric(float64(fixture.Must(os.Stat(path)).Size())/(1<<20), "file-MiB")
}
