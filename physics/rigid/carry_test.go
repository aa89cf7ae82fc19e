package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestAStackKeepsItsPlaceOnATurntable(t *testing.T) {
	disc, hub, spin := shape.Box(v(5, 0.2, 5)), v(50, 1, 50), v(0, 1, 0)
	for name, turntable := range map[string]func(*stage) physics.Body{
		"kinematic": func(s *stage) physics.Body {
			return s.kinematic(physics.KinematicDef{Shape: disc, Position: hub, Spin: spin})
		},
		"driven by a motor": func(s *stage) physics.Body {
			table := s.add(rigid.BodyDef{Shape: disc, Position: hub, Spin: spin})
			s.join(rigid.JointDef{Kind: rigid.Revolute, A: table, Anchor: hub, Axis: spin, Motor: rigid.Motor{Speed: 1, Max: 1e6}})
			return table
		},
	} {
		s := flat(t)
		table := turntable(s)
		var stack []physics.Body
		for k := range 2 {
			stack = append(stack, s.add(rigid.BodyDef{
				Shape: shape.Box(v(0.5, 0.2, 0.5)), Position: hub.Add(v(2, 0.4+0.4*float64(k), 0)), Velocity: v(0, 0, -2), Spin: spin,
			}))
		}
		s.run(600)
		for k, body := range stack {
			local := s.get(table).Rotation.Inverse().Rotate(s.get(body).Position.Sub(hub))
			s.near(v(2, 0.4+0.4*float64(k), 0), local, 0.01, name)
		}
	}
}

func TestWhatHasNoFrictionStaysPutOverATurntable(t *testing.T) {
	s := flat(t)
	s.kinematic(physics.KinematicDef{Shape: shape.Box(v(5, 0.2, 5)), Position: v(50, 1, 50), Spin: v(0, 1, 0)})
	puck := s.add(rigid.BodyDef{Shape: crate, Position: v(52, 1.7, 50), Surface: slick})
	s.run(120)
	s.near(v(52, 1.7, 50), s.get(puck).Position, 0.01)
	s.near(geom.Vec3{}, s.get(puck).Velocity, 1e-3)
}

func TestASmallBallRollsAtAnySpeed(t *testing.T) {
	for _, radius := range []float64{0.01, 0.03, 0.11} {
		s := flat(t)
		marble := s.add(rigid.BodyDef{Shape: shape.Sphere(radius), Position: v(10, radius, 50), Velocity: v(21, 0, 0)})
		s.run(300)
		assert.InDelta(t, 15, s.get(marble).Velocity.X, 0.1, "five sevenths of its speed, at radius %g", radius)
		assert.InEpsilon(t, -15/radius, s.get(marble).Spin.Z, 0.01)
	}
}

func TestACarKeepsItsSpeedAndItsFeetOverKerbsAndStones(t *testing.T) {
	fixture.SkipUnderRace(t)
	for name, obstacle := range map[string]landblock.Static{
		"kerb":  block(v(40, 0, 55), v(60, 0.15, 65)),
		"stone": {Shape: shape.Sphere(0.4), Position: v(50.8, -0.2, 55)},
	} {
		for _, speed := range []float64{2, 5, 12, 30} {
			for phase := range 12 {
				s := empty(t)
				s.publish(s.record(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{obstacle}}))
				start := v(50, 0.65, 52-speed*dt*float64(phase)/12)
				car := fixture.Must(s.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: start, Velocity: v(0, 0, speed)}}))
				require.NoError(t, car.Drive(rigid.Controls{Throttle: 0.1}))
				s.run(30+int(360/speed), func() {
					m := s.get(car.Body)
					require.Greater(t, m.Velocity.Z, 0.8*speed, "%s at %g m/s", name, speed)
					require.Greater(t, m.Rotation.Rotate(v(0, 1, 0)).Y, 0.95, "%s at %g m/s", name, speed)
				})
			}
		}
	}
}
