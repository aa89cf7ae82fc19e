package terrane_test

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/staging"
	"github.com/terrane/terrane/streamer"
)

// BenchmarkObservers is a server's frame: scattered characters that walk, each with rings of its own.
func BenchmarkObservers(b *testing.B) {
	for _, rings := range [][2]int{{1, 2}, {4, 12}} {
		for _, observers := range []int{1, 50, 500} {
			b.Run(fmt.Sprintf("near=%d,far=%d/%d", rings[0], rings[1], observers), func(b *testing.B) {
				before := liveHeap()
				w := openInStep(b, demo.New(1))
				steer := crowd(b, w, observers, rings[0], rings[1])
				heap := liveHeap() - before
				for b.Loop() {
					steer()
					if err := w.Update(frame); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*observers), "ns/observer")
				b.ReportMetric(heap/(1<<20), "heap-MiB")
				b.ReportMetric(float64(w.Root().Resident()), "landblocks")
			})
		}
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkQueriesAfterChurn casts the same rays, in turns, at a fresh ring and at one that has come to the same
// content through 100,000 publications.
func BenchmarkQueriesAfterChurn(b *testing.B) {
	const side, away = 25, 15
	source, r := demo.New(1), rng.New(1)
	layout := source.Layout()
	contents := map[landblock.ID]landblock.Content{}
	publish := func(root *collision.Root, id landblock.ID) {
		if _, ok := contents[id]; !ok {
			contents[id] = fixture.Must(source.Load(b.Context(), id, landblock.Near))
		}
		fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(layout.Grid, id, contents[id]))))
	}
	roots := [2]*collision.Root{fixture.Must(collision.NewRoot(layout, source)), fixture.Must(collision.NewRoot(layout, source))}
	for i := range int32(side * side) {
		publish(roots[0], landblock.ID{I: i % side, J: i / side})
		publish(roots[1], landblock.ID{I: i % side, J: i / side})
	}
	// Landblocks in the ring go and come back, and those beside it come and go.
	for published := 0; published < 100_000; published++ {
		id := landblock.ID{I: int32(r.Intn(side + away)), J: int32(r.Intn(side))}
		var p staging.Publication
		if id.I >= side {
			publish(roots[1], id)
		}
		require.NoError(b, p.Retire(roots[1], id))
		fixture.Must(p.Finish())
		if id.I < side {
			publish(roots[1], id)
		}
	}

	rays := make([][2]geom.Vec3, 50_000)
	for i := range rays {
		ground := roots[0].GroundHeight(r.In(geom.Box{Max: geom.V(side, 0, side).Scale(layout.Grid.Side())}))
		rays[i] = [2]geom.Vec3{ground.Point.Add(geom.V(0, 1.7, 0)), r.Direction().Mul(geom.V(1, 0.1, 1))}
	}
	var spent [2]time.Duration
	for b.Loop() {
		var sums [2]float64
		for k, root := range roots {
			start := time.Now()
			for i := range rays {
				sums[k] += root.Raycast(rays[i][0], rays[i][1], 100, collision.Filter{}).Distance
			}
			spent[k] += time.Since(start)
		}
		require.Equal(b, sums[0], sums[1])
	}
	b.ReportMetric(float64(spent[0])/float64(b.N*len(rays)), "ns/fresh-ray")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "churned/fresh")
}

// BenchmarkGarbageAt100MetresASecond flies the default rings across the demo for four minutes of frames. The share is
// the collector's CPU time, of one core for that long. The bytes include what the source makes.
func BenchmarkGarbageAt100MetresASecond(b *testing.B) {
	const frames = 4 * 60 * 60
	read := func() (allocated, cycles, seconds float64) {
		samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}, {Name: "/cpu/classes/gc/total:cpu-seconds"}}
		metrics.Read(samples)
		return float64(samples[0].Value.Uint64()), float64(samples[1].Value.Uint64()), samples[2].Value.Float64()
	}
	for b.Loop() {
		w := fixture.Must(terrane.New(demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
		at, step := geom.V(2500, 500, 2500), geom.V(0.8, 0, 0.6).Scale(100.0/60)
		observer := fixture.Must(w.AddObserver(streamer.ObserverDef{Position: at}))
		settle(w)
		runtime.GC()
		allocated, cycles, seconds := read()
		loads := 0
		for range frames {
			at = at.Add(step)
			require.NoError(b, observer.MoveTo(at))
			require.NoError(b, w.Update(frame))
			for _, e := range w.Streamer().Events() {
				if e.Kind == streamer.Loaded {
					loads++
				}
			}
		}
		allocatedAfter, cyclesAfter, secondsAfter := read()
		b.ReportMetric((allocatedAfter-allocated)/float64(loads), "B/load")
		b.ReportMetric(float64(loads)/(frames/60), "loads/s")
		b.ReportMetric(cyclesAfter-cycles, "collections")
		b.ReportMetric(100*(secondsAfter-seconds)/(frames/60), "gc-%-of-a-core")
		require.NoError(b, w.Close())
	}
}
