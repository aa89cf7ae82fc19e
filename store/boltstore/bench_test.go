//go:build !wasm

package boltstore_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/streamer"
)

type plain struct{}

func (plain) Layout() landblock.Layout { return landblock.Layout{} }

func (plain) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return landblock.Content{Terrain: fixture.Flat(0)}, nil
}

var hut = shape.Box(geom.V(2, 2, 2))

// build puts statics in turn in some landblocks, in rows of 100.
func build(b *testing.B, w *terrane.World, r *rng.Rand, statics, landblocks int) {
	require.NoError(b, w.Edit(func(batch *edit.Batch) {
		for k := range statics {
			id := landblock.ID{I: int32(k % landblocks % 100), J: int32(k % landblocks / 100)}
			batch.PutIn(id, landblock.Static{Shape: hut, Position: geom.V(r.Range(0, 192), 2, r.Range(0, 192))})
		}
	}))
}

func heapBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// BenchmarkOpen times the opening of a file with 100,000 edits, and reports the heap once the rings have loaded.
func BenchmarkOpen(b *testing.B) {
	for _, landblocks := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(landblocks, " landblocks"), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "world.store")
			func() {
				file := fixture.Must(boltstore.Open(path))
				w := fixture.Must(terrane.Open(plain{}, file, terrane.Config{}))
				build(b, w, new(rng.New(1)), 100_000, landblocks)
				require.NoError(b, errors.Join(w.Saver().Save().Wait(b.Context()), w.Close(), file.Close()))
			}()
			empty := heapBytes()
			for b.Loop() {
				file := fixture.Must(boltstore.Open(path))
				w := fixture.Must(terrane.Open(plain{}, file, terrane.Config{}))
				b.StopTimer()
				fixture.Must(w.AddObserver(streamer.ObserverDef{Position: geom.V(1000, 0, 1000)}))
				require.NoError(b, w.Settle(b.Context()))
				b.ReportMetric((heapBytes()-empty)/(1<<20), "heap-MiB")
				require.NoError(b, errors.Join(w.Close(), file.Close()))
				b.StartTimer()
			}
		})
	}
}

// BenchmarkSave times a save of 1,000 edits in as many landblocks until it is durable, and reports the update thread's part:
// the call, and the tick that then lets go of the edits.
func BenchmarkSave(b *testing.B) {
	w, r := fixture.Must(terrane.Open(plain{}, open(b, filepath.Join(b.TempDir(), "world.store")), terrane.Config{})), rng.New(1)
	defer w.Close()
	var took []time.Duration
	for b.Loop() {
		b.StopTimer()
		build(b, w, &r, 1000, 1000)
		b.StartTimer()
		start := time.Now()
		save := w.Saver().Save()
		cut := time.Since(start)
		require.NoError(b, save.Wait(b.Context()))
		start = time.Now()
		require.NoError(b, w.Step())
		took = append(took, cut+time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1e3, "update-thread-ms")
}
