package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestShotsThatLandOnACornerDoNotPassThroughAThinBody(t *testing.T) {
	pane, forms := shape.Box(v(0.01, 90, 90)), []*shape.Shape{shape.Box(v(0.05, 0.02, 0.05)), shape.Capsule(0.02, 0.3), prism(3, 0.08, 0.03)}
	for _, speed := range []float64{40, 150, 600} {
		for _, dynamic := range []bool{false, true} {
			s, r := flat(t), rng.New(1)
			if dynamic {
				s.add(rigid.BodyDef{Shape: pane, Position: v(100, 100, 96), Mass: 1e6, Weightless: true})
			} else {
				s.kinematic(physics.KinematicDef{Shape: pane, Position: v(100, 100, 96)})
			}
			var shots []physics.Body
			for k := range 90 {
				at := v(r.Range(90, 95), float64(80+5*(k/10)), float64(70+5*(k%10)))
				shots = append(shots, s.add(rigid.BodyDef{Shape: forms[k%3], Position: at, Rotation: r.Rotation(), Velocity: v(speed, 0, 0), Mass: 0.1}))
			}
			s.run(20, func() {
				for k, shot := range shots {
					require.Less(t, s.get(shot).Position.X, 100.01, "shot %d at %g m/s, dynamic %v", k, speed, dynamic)
				}
			})
		}
	}
}
