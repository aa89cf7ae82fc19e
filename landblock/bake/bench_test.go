package bake

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

// BenchmarkScaling bakes each kind of input at a real size and at ten times it. Ratios of 10 are linear.
func BenchmarkScaling(b *testing.B) {
	hill := func(x, z int) float64 { return 500 + 300*math.Sin(float64(x)/17)*math.Cos(float64(z)/23) }
	b.Run("terrain", func(b *testing.B) {
		scaling(b, 1201*1201, func(samples int) string {
			side := int(math.Sqrt(float64(samples)))
			var data []byte
			for i := range side * side {
				data = binary.BigEndian.AppendUint16(data, uint16(hill(i%side, i/side)))
			}
			return folder(b, "s.toml", "[terrain]\nfile='a.hgt'\nspacing=96", "a.hgt", string(data))
		})
	})
	b.Run("GeoTIFF", func(b *testing.B) {
		scaling(b, 10_000_000, func(samples int) string {
			side := int(math.Sqrt(float64(samples)))
			image := tifftest.Image{Width: side, Height: side, TileWidth: 512, BlockHeight: 512, Compression: tifftest.Zstd, Predictor: 3}
			image.Value = func(col, row, _ int) float64 { return math.Round(hill(col/8, row/8)) }
			return folder(b, "a.tif", string(image.Bytes()))
		})
	})
	b.Run("mesh", func(b *testing.B) {
		scaling(b, 200_000, func(triangles int) string {
			side := int(math.Sqrt(float64(triangles / 2)))
			var text strings.Builder
			for i := range side * side {
				fmt.Fprintf(&text, "v %d %.4f %d\n", i%side*4, hill(i%side, i/side), i/side*4)
				if i%side > 0 && i > side {
					fmt.Fprintf(&text, "f %d %d %d %d\n", i+1, i+1-side, i-side, i)
				}
			}
			return folder(b, "a.obj", text.String())
		})
	})
	b.Run("scene", func(b *testing.B) {
		scaling(b, 20_000, func(instances int) string {
			side := int(math.Sqrt(float64(instances)))
			var text strings.Builder
			for i := range instances {
				fmt.Fprintf(&text, "[[instance]]\nfile='a.obj'\nposition=[%d,0,%d]\nyaw_degrees=%d\n", i%side*19, i/side*19, i%360)
			}
			return folder(b, "s.toml", text.String(), "a.obj", tetraOBJ)
		})
	})
}

func scaling(b *testing.B, size int, input func(size int) string) {
	paths := [2]string{input(size), input(10 * size)}
	var seconds, heap [2]float64
	for b.Loop() {
		for i, path := range paths {
			runtime.GC()
			start, peak := time.Now(), watchHeap()
			scene, err := Gather([]string{path}, Reading{})
			require.NoError(b, err)
			_, err = scene.Bake(b.Context(), path+".pack", Config{})
			require.NoError(b, err)
			seconds[i], heap[i] = seconds[i]+time.Since(start).Seconds(), max(heap[i], peak())
		}
	}
	b.ReportMetric(seconds[1]/float64(b.N), "s-at-10x")
	b.ReportMetric(heap[1]/(1<<20), "MiB-at-10x")
	b.ReportMetric(seconds[1]/seconds[0], "time-ratio")
	b.ReportMetric(heap[1]/heap[0], "heap-ratio")
}

// watchHeap samples the heap until the function that it returns is called for the peak.
func watchHeap() func() float64 {
	result := make(chan float64)
	go func() {
		sample, peak := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, 0.0
		for {
			metrics.Read(sample)
			peak = max(peak, float64(sample[0].Value.Uint64()))
			select {
			case result <- peak:
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	return func() float64 { return <-result }
}
