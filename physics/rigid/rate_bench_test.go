package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics/rigid"
)

func lift(f rigid.Flight) (force, _ geom.Vec3) { return v(0, g*f.Mass, 0), geom.Vec3{} }

// BenchmarkStride times 100,000 eligible bodies at stride 1 and at stride 4, by turns. Flyers have a force model, drag and a
// turbulent wind. Drifters feel nothing, and tumblers only turn.
func BenchmarkStride(b *testing.B) {
	const count = 100_000
	for _, kind := range []struct {
		name string
		def  rigid.BodyDef
	}{
		{"flyers", rigid.BodyDef{Model: "lift", DragArea: 0.01}},
		{"drifters", rigid.BodyDef{Weightless: true}},
		{"tumblers", rigid.BodyDef{Weightless: true, Spin: v(0, 0.3, 0)}},
	} {
		b.Run(kind.name, func(b *testing.B) {
			const steps = 128 // enough for every body to need a new trajectory
			skyAt := func(stride int) *stage {
				s := sky(b, rigid.Config{Models: map[string]rigid.ForceModel{"lift": lift}})
				require.NoError(b, s.SetWind(rigid.Wind{Velocity: v(5, 0, 0), Turbulence: 2}))
				s.flock(count, kind.def)
				s.stride(stride)
				s.run(150) // in which trajectories grow
				require.Equal(b, count*min(1, stride-1), s.Stats().Reduced)
				return s
			}
			one, four, clock := skyAt(1), skyAt(4), fixture.Clock()
			share := func(s *stage, stride int) float64 {
				started := clock()
				s.run(4 * stride)
				return float64(clock()-started) / float64(steps*stride*count)
			}
			var full, reduced float64
			for b.Loop() {
				for range steps / 4 {
					full, reduced = full+share(one, 1), reduced+share(four, 4)
				}
			}
			b.ReportMetric(full/float64(b.N), "ns/body/step")
			b.ReportMetric(reduced/float64(b.N), "ns/body/step@4")
			b.ReportMetric(reduced/full, "stride4/stride1")
		})
	}
}
