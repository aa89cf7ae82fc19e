package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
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

var targets = map[string]*shape.Shape{
	"ball": shape.Sphere(0.021), "die": shape.Box(v(0.02, 0.02, 0.02)), "peg": shape.Capsule(0.015, 0.05), "puck": shape.Cylinder(0.04, 0.012), "nut": prism(6, 0.03, 0.015),
}

func TestABodyThatIsStruckDoesNotPassThroughAThinMovingPlate(t *testing.T) {
	pane := shape.Box(v(0.005, 9, 9))
	for name, form := range targets {
		for _, speed := range []float64{10, 30, 120, 500} {
			for k, mass := range []float64{0, 0.5, 500, 0, 0.5, 500} {
				s, gap := bare(t), 0.1+0.15*float64(k)
				var plate physics.Body
				if mass == 0 {
					plate = s.kinematic(physics.KinematicDef{Shape: pane, Position: v(50+gap, 20, 50), Velocity: v(0, 0, 0.1)})
				} else {
					plate = s.add(rigid.BodyDef{Shape: pane, Position: v(50+gap, 20, 50), Mass: mass, Weightless: true, Velocity: v(0, 0, 0.1)})
				}
				struck := s.add(rigid.BodyDef{Shape: form, Position: v(50, 20, 50), Mass: 1, Weightless: true, Restitution: 0.8})
				s.add(rigid.BodyDef{Shape: shape.Sphere(0.05), Position: v(49-speed*dt*(20+float64(k)/6), 20, 50), Mass: 5, Weightless: true, Velocity: v(speed, 0, 0)})
				s.run(30, func() {
					m := s.get(plate)
					if at := m.Rotation.Inverse().Rotate(s.get(struck).Position.Sub(m.Position)); at.Within(9) {
						require.Negative(t, at.X, "%s at %g m/s, %g kg, tick %d", name, speed, mass, s.Tick())
					}
				})
			}
		}
	}
}

func TestASwungBatStrikesWhatIsInItsWayAndNothingElse(t *testing.T) {
	const trials = 6
	bats := map[string]*shape.Shape{"club": shape.Box(v(0.55, 0.05, 0.022)), "blade": shape.Box(v(0.55, 0.002, 0.03)), "door": shape.Box(v(0.55, 1, 0.002))}
	for batName, bat := range bats {
		for name, form := range targets {
			for _, c := range []struct{ spin, mass float64 }{{15, 0}, {40, 0}, {110, 0}, {300, 0}, {40, 50}, {100, 50}} {
				for k := range trials {
					s, pivot, why := bare(t), v(50, 20, 50), fmt.Sprint(batName, name, c, k)
					round := func(angle, radius float64) geom.Vec3 {
						return geom.AxisAngle(v(0, 1, 0), angle).Rotate(v(radius, 0, 0))
					}
					angle, radius := 0.3+2.4*float64(k)/trials, 1-0.1*float64(k%3)
					hit := s.add(rigid.BodyDef{Shape: form, Position: pivot.Add(round(angle, radius)), Weightless: true, Mass: 0.05})
					spared := s.add(rigid.BodyDef{Shape: form, Position: pivot.Add(round(angle-0.2, 1.2)), Weightless: true, Mass: 0.05})
					parts := []physics.Part{{Shape: bat, Position: v(0.55, 0, 0)}}
					if c.mass == 0 {
						s.kinematic(physics.KinematicDef{Parts: parts, Position: pivot, Spin: v(0, c.spin, 0)})
					} else {
						parts = append(parts, physics.Part{Shape: bat, Position: v(-0.55, 0, 0)})
						s.add(rigid.BodyDef{Parts: parts, Position: pivot, Spin: v(0, c.spin, 0), Mass: c.mass, Weightless: true})
					}
					for ticks := 0; s.get(hit).Velocity.Len() < 0.1; ticks++ {
						require.Less(t, float64(ticks-1)*c.spin*dt, angle, why)
						s.run(1)
					}
					s.run(1)
					// A blow on a corner spins it, and the bat may catch it again.
					assert.Greater(t, s.get(hit).Velocity.Dot(round(angle+math.Pi/2, 1)), 0.3*c.spin*radius, why)
					assert.Less(t, s.get(hit).Velocity.Len(), 2.2*c.spin, why)
					assert.Zero(t, s.get(spared).Velocity, why)
				}
			}
		}
	}
}

func TestABallLeavesABatAsItsRestitutionSays(t *testing.T) {
	for k := range 20 {
		s, turn := bare(t), geom.AxisAngle(v(0, 1, 0), 0.3+0.05*float64(k))
		hit := s.add(rigid.BodyDef{Shape: targets["ball"], Position: v(50, 20, 50).Add(turn.Rotate(v(1, 0, -0.043))), Weightless: true, Restitution: 0.8, Surface: slick})
		s.kinematic(physics.KinematicDef{Parts: []physics.Part{{Shape: shape.Box(v(0.55, 0.05, 0.022)), Position: v(0.55, 0, 0)}}, Position: v(50, 20, 50), Spin: v(0, 40, 0)})
		s.run(4)
		s.near(turn.Rotate(v(0, 0, -72)), s.get(hit).Velocity, 4, k)
	}
}
