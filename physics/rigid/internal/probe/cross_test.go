package probe

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

func TestTheSieveAgreesWithItsTwin(t *testing.T) {
	r, crossing := rng.New(2), 0.0
	for try := range 2000 {
		// Whole numbers give ties, and zeros of both signs. At the least scale, products are denormal.
		scale := []float64{1, 1, 1e-105}[try%3]
		point := func() vec {
			p := r.In(geom.Box{}.Grow(2))
			return []vec{p, geom.V(math.Round(p.X), math.Round(p.Y), math.Round(p.Z))}[try%2].Scale(scale)
		}
		b, box := sieve{lanes: int32(1 + r.Intn(wide.Doubles))}, centredBox{point(), point().Abs()}
		for l := range b.lanes {
			b.corners[l] = &[3]vec{point(), point(), point()}
		}
		b.test(&box)
		for l, got := range b.crossing[:b.lanes] {
			require.Equal(t, crosses(b.corners[l], box.centre, box.half), got == 1, "try %d", try)
			crossing += got
		}
	}
	require.InDelta(t, 2500, crossing, 1800)
}

func BenchmarkSieve(b *testing.B) {
	r, bundle, box := rng.New(1), sieve{lanes: wide.Doubles}, centredBox{half: geom.V(0.5, 0.5, 0.5)}
	for l := range bundle.lanes {
		bundle.corners[l] = &[3]vec{r.Direction(), r.Direction(), r.Direction()}
	}
	for b.Loop() {
		bundle.test(&box)
	}
}
