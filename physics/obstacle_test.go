package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func cuboid(low, high geom.Vec3) landblock.Static {
	return landblock.Static{Shape: shape.Box(high.Sub(low).Scale(0.5)), Position: low.Add(high).Scale(0.5)}
}

func TestAFastWallPushesACharacterAsFarAsSomethingFixed(t *testing.T) {
	for _, speed := range []float64{2, 8, 15, 22} {
		s := level(asMesh(cuboid(v(70, 0, 40), v(70.02, 9, 60))))
		a := s.spawn(v(50, 0, 50))
		wall := fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Box(v(1, 2, 4)), Position: v(47, 2, 50), Velocity: v(speed, 0, 0)}))
		for front := 48.0; front < 70; {
			s.run(1)
			front = fixture.Must(wall.Motion()).Position.X + 1
			if !assert.InDelta(t, max(50, min(front+0.42, 69.58)), a.at().X, 0.02, "at %g m/s", speed) {
				break
			}
		}
	}
}
