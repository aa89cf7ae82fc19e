package character

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
)

func TestTheKernelGivesEachTriangleThePlaneOfItsGoCodeAndItLiesBehindThat(t *testing.T) {
	r := rng.New(1)
	for range 1000 {
		set := obstacleSet{params: Params{Radius: r.Range(0.1, 1), Height: r.Range(2, 3)}}
		b := planeBundle{lanes: int32(1 + r.Intn(planeLanes))}
		for l := range b.lanes {
			at, size := r.Direction().Scale(r.Range(0, 3)), float64(r.Intn(4))
			b.corners[l], b.obstacles[l] = &[3]geom.Vec3{at, at.AddScaled(r.Direction(), size), at.AddScaled(r.Direction(), size)}, new(obstacle)
		}
		b.enclose(&set.params)
		for l := range b.lanes {
			got := *b.obstacles[l]
			b.encloseLane(&set.params, l)
			require.Equal(t, *b.obstacles[l], got)

			var c narrow.Contact
			feet := r.Direction()
			capsule := set.capsule(feet, 0)
			require.True(t, narrow.ClosestTriangle(&capsule, b.corners[l], 100, &c))
			require.False(t, got.fartherThan(feet, c.Distance))
		}
	}
}

func BenchmarkPlanes(b *testing.B) {
	r, bundle, params := rng.New(1), planeBundle{lanes: planeLanes}, Params{Radius: 0.4, Height: 1.8}
	for l := range bundle.lanes {
		bundle.corners[l], bundle.obstacles[l] = &[3]geom.Vec3{r.Direction(), r.Direction(), r.Direction()}, new(obstacle)
	}
	for b.Loop() {
		bundle.enclose(&params)
	}
}
