package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

func TestAModelOfSeveralPartsIsAsSolidAsThoseParts(t *testing.T) {
	vertices, _ := ball(1.5).Triangles()
	hull := shape.Hull(vertices)
	parts := []destruction.Part{
		part(v(2, 2, 2), v(0, 0, 0)), part(v(2, 2, 2), v(4, 0, 0)), {Shape: shape.Box(v(1, 3, 1)), Position: v(1, 1, 1), Rotation: geom.AxisAngle(v(1, 0, 0), 0.4)},
		{Shape: hull, Position: v(5, 2, 0), Scale: v(-1, 1, 1.5)},
	}
	for _, grid := range []landblock.Grid{{}, {Up: landblock.ZUp}} {
		s, apart := open(t, &plain{grid: grid}, counted, destruction.Config{}).watch(), open(t, &plain{grid: grid}, counted, destruction.Config{}).watch()
		r, m, origin, only := rng.New(1), model(parts...), v(50, 50, 50), collision.Filter{Only: collision.Static}
		must(s.Add(destruction.Object{ID: 1, Model: m, Position: origin}))
		for _, p := range parts {
			fixture.Must(apart.world.Streamer().PutStatic(landblock.ID{}, landblock.Static{Shape: p.Shape, Position: origin.Add(p.Position), Rotation: p.Rotation, Scale: p.Scale}))
		}
		forms := []*shape.Shape{nil, shape.Sphere(0.2), shape.Capsule(0.2, 0.3), shape.Box(v(0.1, 0.2, 0.3))}
		for i := range 1000 {
			probe, dir := collision.Probe{Shape: forms[i%len(forms)], Position: origin.Add(r.In(m.Bounds()))}, r.Direction()
			if i%3 == 0 { // straight beneath the diagonals of faces
				probe.Position.Z = probe.Position.X
			}
			require.Equal(t, apart.world.Overlap(probe, only).Status, s.world.Overlap(probe, only).Status, "%+v", probe)
			require.InDelta(t, apart.world.Sweep(probe, dir, 1, only).Distance, s.world.Sweep(probe, dir, 1, only).Distance, 1e-3)
			require.InDelta(t, apart.world.Raycast(probe.Position, dir, 1, only).Distance, s.world.Raycast(probe.Position, dir, 1, only).Distance, 1e-3)
		}
	}
}

func TestAProbeInsideAMeshOrABrokenChunkHitsAndIsToldTheWayOut(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.box(1, v(1, 1, 1), v(50, 1, 50))
	s.blast(v(51, 2, 51), 0.5)
	must(s.Add(destruction.Object{ID: 2, Model: model(destruction.Part{Shape: ball(2)}), Position: v(70, 2, 50)}))
	probe := collision.Probe{Shape: shape.Sphere(0.1), Position: v(49.3, 1, 50)}
	hit := s.world.Overlap(probe, collision.Filter{})
	assert.InDelta(t, -0.4, hit.Distance, 1e-5)
	assert.InDelta(t, -1, hit.Normal.X, 1e-5)
	assert.Zero(t, testing.AllocsPerRun(10, func() { s.world.Overlap(probe, collision.Filter{}) }))
	assert.Equal(t, collision.Clear, s.world.Overlap(collision.Probe{Position: v(50.9, 1.9, 50.9)}, collision.Filter{}).Status)
	assert.Equal(t, collision.Hit, s.world.Overlap(collision.Probe{Position: v(70, 2, 50)}, collision.Filter{}).Status)
}
