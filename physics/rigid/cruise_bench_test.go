package rigid_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/physics/rigid"
)

// BenchmarkStride times the same eligible bodies at strides 1 and 4, by turns, over whole surveys.
func BenchmarkStride(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := sky(b, rigid.Config{})
			s.flock(count)
			perBody := func(stride int) float64 {
				s.stride(stride)
				s.run(30)
				require.Equal(b, count*min(1, stride-1), s.Stats().Reduced)
				started := time.Now()
				s.run(60)
				return float64(time.Since(started)) / float64(60*count)
			}
			var full, reduced []float64
			for b.Loop() {
				full, reduced = append(full, perBody(1)), append(reduced, perBody(4))
			}
			b.ReportMetric(slices.Min(full), "ns/body/step")
			b.ReportMetric(slices.Min(reduced), "ns/body/step@4")
			b.ReportMetric(slices.Min(reduced)/slices.Min(full), "stride4/stride1")
		})
	}
}
