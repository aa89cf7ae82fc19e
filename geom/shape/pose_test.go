package shape_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
)

func TestARayAtAPoseHitsAsItDoesInThatFrame(t *testing.T) {
	r := rng.New(11)
	shapes, hits := fixture.Shapes(&r), 0
	for i := range 5000 {
		s, rot, placed := shapes[min(r.Intn(12), 5)], r.Rotation(), randomFrame(&r)
		pose := shape.Pose{Pos: placed.Pos.Narrow(), Rot: [4]float32{3: 1}, ZUp: r.Intn(2) == 0}
		pose.Scale = []geom.Vec3{{X: 1, Y: 1, Z: 1}, placed.Scale, geom.V(1, 1, 1).Scale(placed.Scale.X)}[r.Intn(3)].Narrow()
		if r.Intn(2) == 0 {
			pose.Rot = [4]float32{float32(rot.X), float32(rot.Y), float32(rot.Z), float32(rot.W)}
		}
		var expanded shape.Frame
		pose.Expand(&expanded, s.Kind())
		frame := shape.Place(s.Kind(), pose.Pos.Wide(), pose.Rotation(), pose.Scale.Wide(), pose.ZUp)
		require.True(t, frame == expanded, i)

		var want, got shape.RayHit
		ray, limit := randomRay(&r, &frame), r.Range(0, 40)
		if s.Raycast(&frame, &ray, limit, &want) {
			want.Normal = want.Facing(&frame, ray.Dir)
			hits++
		}
		if hit := s.RaycastAt(&pose, &ray, limit, &got); hit != (want != shape.RayHit{}) || got != want {
			require.Fail(t, "they differ", "case %d: %v, not %v", i, got, want)
		}
	}
	require.Greater(t, hits, 500)
}
