package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// slope is ground that rises along x, and a ball on it that rolls up at a speed.
func slope(t *testing.T, rise, speed float64, def rigid.BodyDef) (s *stage, b physics.Body, along geom.Vec3) {
	s, along = empty(t), v(1, rise, 0).Unit()
	s.put(0, 0, func(x, _ float64) float64 { return rise * (x - 50) })
	def.Shape, def.Position = ball, v(50, 0, 50.7).AddScaled(v(-rise, 1, 0).Unit(), 0.5)
	def.Velocity, def.Spin = along.Scale(speed), v(0, 0, -speed/0.5)
	return s, s.add(def), along
}

func TestABallOnTheGentlestSlopeRollsOnOrBack(t *testing.T) {
	for _, c := range []struct{ rise, speed float64 }{{0.02, 0.4}, {0.005, 0.15}, {0.002, 0.06}, {0.003, 0}, {0.01, 0}} {
		s, b, along := slope(t, c.rise, c.speed, rigid.BodyDef{AngularDamping: 0.001})
		s.run(600)
		assert.Empty(t, s.told(physics.FellAsleep), c)
		gained := 10 * 5.0 / 7 * g * along.Y
		assert.InDelta(t, c.speed-gained, s.get(b).Velocity.Dot(along), 0.03*gained, c)
	}
}

func TestAPendulumSleepsOnlyInPlumb(t *testing.T) {
	for _, c := range []struct{ length, swing, gravity, damping float64 }{
		{3, 0.6, 0.05, 0}, {8, 0.03, 1, 0}, {2, 0.02, 0.1, 0}, {1, 0.012, 1, 0}, {8, 0.006, 1, 0.3}, {18, 0.004, 1, 0.5}, {2, 0.05, 0.1, 2},
	} {
		s, pivot := flat(t), v(50, 20, 50)
		bob := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: pivot.AddScaled(v(math.Sin(c.swing), -math.Cos(c.swing), 0), c.length), GravityScale: c.gravity, LinearDamping: c.damping})
		s.join(rigid.JointDef{Kind: rigid.Spherical, A: bob, Anchor: pivot})
		s.run(900)
		if m := s.get(bob); m.State == physics.Asleep {
			assert.InDelta(t, 50, m.Position.X, 0.01, c)
		}
	}
}

func TestAWheelThatASlightTorqueDrivesStaysAwake(t *testing.T) {
	s := flat(t)
	wheel := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 5, 50), Mass: 6})
	s.join(rigid.JointDef{Kind: rigid.Revolute, A: wheel, Anchor: v(50, 5, 50), Axis: v(0, 0, 1), Motor: rigid.Motor{Speed: 9, Max: 0.01}})
	s.run(300)
	assert.InDelta(t, 0.05, s.get(wheel).Spin.Z, 0.002)
}

func TestABallRollsAlongTheSlopingFloorOfAMovingCarriage(t *testing.T) {
	s, tilt := flat(t), geom.AxisAngle(v(0, 0, 1), -0.005)
	floor := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(5, 0.1, 5)), Position: v(50, 5, 20), Rotation: tilt, Velocity: v(0, 0, 9)})
	require.NoError(t, s.SetFrame(floor, geom.Box{}.Grow(5)))
	b := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 5.6, 20), Velocity: v(0, 0, 9)})
	s.run(300)
	assert.InEpsilon(t, 5*5.0/7*g*0.005, s.get(b).Velocity.X, 0.05)
}

func TestEachBodyHasItsOwnSleepSpeed(t *testing.T) {
	s := flat(t)
	roll := func(z, speed, sleepSpeed float64) physics.Body {
		return s.add(rigid.BodyDef{Shape: ball, Position: v(50, 0.5, z), Velocity: v(speed, 0, 0), Spin: v(0, 0, -2*speed), SleepSpeed: sleepSpeed})
	}
	slow, watchful, fast, drowsy := roll(50, 0.01, 0), roll(52, 0.01, 0.001), roll(54, 0.1, 0), roll(56, 0.1, 0.5)
	s.run(90)
	s.requireState(physics.Asleep, slow, drowsy)
	s.requireState(physics.Awake, watchful, fast)
	require.NoError(t, s.SetSleepSpeed(watchful, 0))
	s.run(45)
	s.requireState(physics.Asleep, watchful)
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
		require.ErrorIs(t, s.SetSleepSpeed(fast, bad), collision.ErrArgument)
		require.ErrorIs(t, s.SetRollingResistance(fast, bad), collision.ErrArgument)
	}
}

// The torque μ·m·g·r slows a ball by μ·g/(1 + 2/5).
func TestRollingResistanceStopsABallWhereItsTorqueSays(t *testing.T) {
	for _, c := range []struct{ radius, resistance, speed float64 }{{0.5, 0.1, 4}, {0.03, 0.02, 1}, {2, 0.3, 6}} {
		s, along := flat(t), v(0.6, 0, 0.8)
		start := v(50, c.radius, 50)
		b := s.add(rigid.BodyDef{
			Shape: shape.Sphere(c.radius), Position: start, RollingResistance: c.resistance,
			Velocity: along.Scale(c.speed), Spin: v(0, 1, 0).Cross(along).Scale(c.speed / c.radius),
		})
		s.run(540)
		distance := 0.7 * c.speed * c.speed / (c.resistance * g)
		s.near(start.AddScaled(along, distance), s.get(b).Position, 0.02*distance, c)
		s.requireState(physics.Asleep, b)
	}
}

func TestABodyThatBalancesOnAPointStopsSpinning(t *testing.T) {
	s := flat(t)
	top := s.add(rigid.BodyDef{
		Shape:    shape.Hull([]geom.Vec3f{{}, {X: 1, Y: 1}, {X: -1, Y: 1}, {Y: 1, Z: 1}, {Y: 1, Z: -1}}),
		Position: v(50, 0, 50), Spin: v(0, 0.5, 0), RollingResistance: 0.3,
	})
	s.run(300)
	assert.InDelta(t, 1, s.get(top).Rotation.Rotate(v(0, 1, 0)).Y, 1e-3, "it is still upright")
	assert.Zero(t, s.get(top).Spin)
}

func TestRollingResistanceHoldsABallOnASlopeThatIsLessSteep(t *testing.T) {
	s, b, along := slope(t, 0.08, 0, rigid.BodyDef{RollingResistance: 0.1})
	start := s.get(b).Position
	s.run(90)
	s.near(start, s.get(b).Position, 0.002)
	s.requireState(physics.Asleep, b)
	require.NoError(t, s.SetRollingResistance(b, 0.05))
	s.run(120)
	assert.InEpsilon(t, -2*5.0/7*g*(along.Y-0.05*along.X), s.get(b).Velocity.Dot(along), 0.03)
}
