package solver

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

func TestTheTurnAgreesWithItsTwin(t *testing.T) {
	r, table := rng.New(1), &body.Table{}
	table.Seconds = physics.TickSeconds
	// Motion that is not finite never reaches the kernel, but its squares may underflow or overflow.
	motion := func() vec { return r.Direction().Scale([]float64{1, 1, 30, 1e3, 0, 1e-160, 1e-320, 1e200}[r.Intn(8)]) }
	for try := range 500 {
		b := turner{lanes: int32(1 + r.Intn(wide.Doubles))}
		var want []string
		for l := range b.lanes {
			pose := body.Pose{Rot: []geom.Quat{geom.Identity(), r.Rotation()}[r.Intn(2)]}
			pose.Axes = pose.Rot.Matrix()
			m, own := move{spin: motion(), turned: motion(), free: r.Intn(2) == 0}, new(body.Body)
			own.Inertia, own.Isotropic = geom.Tensor{XX: r.Range(1, 9), YY: r.Range(1, 9), ZZ: r.Range(1, 9), XY: r.Float()}, r.Intn(4) == 0
			b.bodies[l], b.poses[l], b.moves[l] = own, new(pose), new(m)
			spin := own.Tumble(&pose, m.spin, m.turned, table.Seconds, m.free)
			want = append(want, fmt.Sprint(spin, pose.Rot, pose.Axes))
		}
		b.turn(table)
		for l := range want {
			require.Equal(t, want[l], fmt.Sprint(b.moves[l].spin, b.poses[l].Rot, b.poses[l].Axes), "try %d", try)
		}
	}
}

func BenchmarkTurn(b *testing.B) {
	r, table, bundle := rng.New(1), &body.Table{}, turner{lanes: wide.Doubles}
	table.Seconds = physics.TickSeconds
	for l := range bundle.lanes {
		bundle.bodies[l], bundle.poses[l] = new(body.Body), &body.Pose{Rot: geom.Identity(), Axes: body.Identity}
		bundle.bodies[l].Inertia, bundle.moves[l] = geom.Tensor{XX: 1, YY: 2, ZZ: 3}, &move{spin: r.Direction(), turned: r.Direction().Scale(0.02)}
	}
	for b.Loop() {
		bundle.turn(table)
	}
}
