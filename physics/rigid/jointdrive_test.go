package rigid_test

import (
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

// onBothSolvers runs a test on a joint to the world, which is iterated, and on one to the end of a light, welded boom, which
// is solved directly. base gives that end, and the pose that it keeps.
func onBothSolvers(t *testing.T, test func(t *testing.T, s *stage, base physics.Body, at geom.Vec3)) {
	t.Run("iterated", func(t *testing.T) { test(t, flat(t), physics.Body{}, geom.Vec3{}) })
	t.Run("direct", func(t *testing.T) {
		s := flat(t)
		end := s.string(rigid.Weld, physics.Body{}, pivot.Add(v(0, 9, 0)), v(0, -0.3, 0), 3, 1e10)[2]
		test(t, s, end, s.get(end).Position)
	})
}

func (s *stage) floating(at geom.Vec3) physics.Body {
	return s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.2, 0.1)), Position: at, Mass: 4, Weightless: true})
}

func TestASpringSwingsAtItsFrequencyAndLosesWhatItsDampingSays(t *testing.T) {
	for _, kind := range []rigid.JointKind{rigid.Revolute, rigid.Prismatic, rigid.Spherical, rigid.Distance} {
		for _, damping := range []float64{0, 0.1} {
			onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
				def := rigid.JointDef{Kind: kind, A: s.floating(pivot), B: base, Anchor: pivot, Axis: v(0, 1, 0), Spring: rigid.Spring{Frequency: 1.5, Damping: damping}}
				if def.AnchorB = pivot.Add(v(2, 0, 0)); kind == rigid.Revolute {
					def.Anchor.X += 0.5
				}
				j := s.join(def)
				target := s.state(j).Position + 0.3
				require.NoError(t, j.SetTarget(target))
				omega, elapsed := 2*math.Pi*1.5, 0.0
				s.run(120, func() {
					elapsed += dt
					swing := omega * math.Sqrt(1-damping*damping) * elapsed
					want := -0.3 * math.Exp(-damping*omega*elapsed) * (math.Cos(swing) + damping*math.Sin(swing))
					require.InDelta(t, want, s.state(j).Position-target, 0.015, "%v, %g", kind, damping)
				})
			})
		}
	}
}

func TestFrictionTakesJustItsForceAndThenHolds(t *testing.T) {
	onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
		body := s.add(rigid.BodyDef{Shape: ball, Position: pivot, Mass: 10, Velocity: v(0, -2, 0)})
		j := s.join(rigid.JointDef{Kind: rigid.Prismatic, A: body, B: base, Anchor: pivot, Axis: v(0, 1, 0), Friction: 10 * (g + 2)})
		s.run(180)
		assert.InDelta(t, -1, s.state(j).Position, 0.01)
		s.requireState(physics.Asleep, body)

		// A motor must overcome it and the weight.
		require.NoError(t, j.SetMotor(rigid.Motor{Speed: 9, Max: 10 * (2*g + 3)}))
		s.run(60)
		s.near(v(0, 1, 0), s.get(body).Velocity, 0.01)
		require.NoError(t, j.SetFriction(0))
		s.run(60)
		s.near(v(0, 9, 0), s.get(body).Velocity, 0.01)
	})
}

func TestNoMotorOrSpringPassesALimit(t *testing.T) {
	for _, kind := range []rigid.JointKind{rigid.Revolute, rigid.Prismatic, rigid.Spherical} {
		for _, def := range []rigid.JointDef{{Motor: rigid.Motor{Speed: -40, Max: 1e9}}, {Spring: rigid.Spring{Frequency: 300}, Target: -2.5}} {
			onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
				def.Kind, def.A, def.B, def.Anchor, def.Axis, def.Limits = kind, s.floating(pivot), base, pivot, v(1, 0, 0), &rigid.Limits{Low: -0.7, High: 1}
				j := s.join(def)
				s.run(90, func() { require.Greater(t, s.state(j).Position, -0.702, kind) })
				assert.InDelta(t, -0.7, s.state(j).Position, 0.002, kind)
				s.requireState(physics.Asleep, def.A)
			})
		}
	}
}

func TestASpringWithAMaxDrivesToAPoseWithNoMoreThanThat(t *testing.T) {
	r, servo := rng.New(3), rigid.Spring{Frequency: 4, Damping: 1, Max: 150}
	for _, kind := range []rigid.JointKind{rigid.Spherical, rigid.SixAxis} {
		onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, origin geom.Vec3) {
			def := rigid.JointDef{Kind: kind, A: s.floating(pivot), B: base, Anchor: pivot, Axis: r.Direction(), Spring: servo}
			if axis := (rigid.JointAxis{Spring: servo}); kind == rigid.SixAxis {
				def.Spring, def.Axes = rigid.Spring{}, &[6]rigid.JointAxis{axis, axis, axis, axis, axis, axis}
			}
			j := s.join(def)
			for range 4 {
				want := physics.Pose{Position: pivot, Rotation: geom.AxisAngle(r.Direction(), r.Range(0, 2.5))}
				if kind == rigid.SixAxis {
					want.Position = pivot.Add(r.Direction())
				}
				require.NoError(t, j.SetTargetPose(physics.Pose{Position: want.Position.Sub(origin), Rotation: want.Rotation}))
				s.run(150, func() { require.Less(t, s.state(j).Force.Len(), 150*math.Sqrt(3)+0.1) })
				got := s.get(def.A)
				s.near(want.Position, got.Position, 0.005, kind)
				s.near(want.Rotation.Rotate(v(1, 1, 0)), got.Rotation.Rotate(v(1, 1, 0)), 0.01, kind)
				s.near(want.Rotation.Rotate(v(0, 0, 1)), got.Rotation.Rotate(v(0, 0, 1)), 0.01, kind)
			}
			assert.Zero(t, testing.AllocsPerRun(5, func() {
				_ = j.SetTargetPose(physics.Pose{Position: pivot.Sub(origin)})
				_ = s.Step()
			}))
		})
	}
}

func TestADistanceJointIsARodOrASpringBetweenTwoLengths(t *testing.T) {
	onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
		above := pivot.Add(v(0, 2, 0))
		rod := s.join(rigid.JointDef{Kind: rigid.Distance, A: s.drop(ball, above), B: base, Anchor: above, AnchorB: pivot})
		s.run(20)
		assert.InDelta(t, 2, s.state(rod).Position, 0.001, "it pushes")
		require.NoError(t, rod.SetLength(3))
		s.run(20)
		assert.InDelta(t, 3, s.state(rod).Position, 0.001)

		from := pivot.Add(v(5, 0, 0))
		spring := s.join(rigid.JointDef{
			Kind: rigid.Distance, A: s.drop(ball, from.Add(v(0, -1, 0))), B: base, Anchor: from.Add(v(0, -1, 0)), AnchorB: from,
			Spring: rigid.Spring{Frequency: 1, Damping: 1}, Limits: &rigid.Limits{Low: 0.8, High: 1.5},
		})
		for _, c := range [][2]float64{{1, 1 + g/(4*math.Pi*math.Pi)}, {1.4, 1.5}, {0.1, 0.8}} {
			require.NoError(t, spring.SetLength(c[0]))
			s.run(120)
			assert.InDelta(t, c[1], s.state(spring).Position, 0.003)
		}
	})
}

func TestADistanceJointIsARodWheneverItHasNoSpringAndNoLimits(t *testing.T) {
	onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
		below := pivot.Add(v(0, -2, 0))
		j := s.join(rigid.JointDef{Kind: rigid.Distance, A: s.drop(ball, below), B: base, Anchor: below, AnchorB: pivot})
		settlesAt := func(length float64, err error) {
			t.Helper()
			require.NoError(t, err)
			s.run(120)
			assert.InDelta(t, length, s.state(j).Position, 0.003)
		}
		settlesAt(2+g/(4*math.Pi*math.Pi), j.SetSpring(rigid.Spring{Frequency: 1, Damping: 1}))
		settlesAt(2, j.SetSpring(rigid.Spring{}))
		settlesAt(2.5, j.SetLimits(&rigid.Limits{Low: 1, High: 2.5}))
		settlesAt(2, j.SetLimits(nil))
	})
}

func TestEachOfSixAxesIsLockedFreeLimitedOrDriven(t *testing.T) {
	onBothSolvers(t, func(t *testing.T, s *stage, base physics.Body, _ geom.Vec3) {
		body := s.add(rigid.BodyDef{Shape: ball, Position: pivot, Velocity: v(1, 0, 1), Spin: v(1, 1, 0), Mass: 3})
		j := s.join(rigid.JointDef{Kind: rigid.SixAxis, A: body, B: base, Anchor: pivot, Axes: &[6]rigid.JointAxis{
			rigid.AlongX: {Free: true},
			rigid.AlongY: {Limits: &rigid.Limits{Low: -0.4}},
			rigid.AboutX: {Limits: &rigid.Limits{High: 0.3}, Motor: rigid.Motor{Speed: 1, Max: 50}},
			rigid.AboutZ: {Motor: rigid.Motor{Speed: 4, Max: 50}},
		}})
		s.run(120)
		axes := s.state(j).Axes
		assert.InDeltaSlice(t, []float64{2, -0.4, 0, 0.3, 0, 8}, axes[:], 0.06)
		s.near(pivot.Add(v(2, -0.4, 0)), s.get(body).Position, 0.002)
		s.near(geom.AxisAngle(v(1, 0, 0), 0.3).Rotate(v(0, 0, 1)), s.get(body).Rotation.Rotate(v(0, 0, 1)), 0.005)

		require.NoError(t, j.SetAxis(rigid.AboutZ, rigid.JointAxis{Friction: 50}))
		require.NoError(t, j.SetAxis(rigid.AlongX, rigid.JointAxis{}))
		require.NoError(t, j.SetAxis(rigid.AlongZ, rigid.JointAxis{Motor: rigid.Motor{Speed: 0.01, Max: 500}}))
		s.run(300)
		s.near(pivot.Add(v(0, -0.4, 0.05)), s.get(body).Position, 0.002, "a slow motor keeps it awake")
	})
}

func TestLimitsCountFromTheRestPose(t *testing.T) {
	s, axis := flat(t), v(0, 1, 0)
	turned := geom.AxisAngle(axis, 4)
	leaf := s.add(rigid.BodyDef{Shape: crate, Position: pivot.Add(turned.Rotate(v(1, 0, 0))), Rotation: turned})
	j := s.join(rigid.JointDef{
		Kind: rigid.Revolute, A: leaf, Rest: &rigid.RestPose{A: physics.Pose{Position: pivot.Add(v(1, 0, 0))}}, Anchor: pivot, Axis: axis,
		Limits: &rigid.Limits{Low: 0, High: 4.5},
	})
	s.run(10)
	assert.InDelta(t, 4, s.state(j).Position, 1e-4)
	require.NoError(t, j.SetMotor(rigid.Motor{Speed: -3, Max: 1e5}))
	s.run(120)
	s.near(pivot.Add(v(1, 0, 0)), s.get(leaf).Position, 0.002)
}

func TestBadSpringsAndAxesAreErrors(t *testing.T) {
	s, nan := flat(t), math.NaN()
	body := s.floating(pivot)
	for name, def := range map[string]rigid.JointDef{
		"a weld's spring": {Kind: rigid.Weld, Spring: rigid.Spring{Frequency: 1}}, "frequency": {Kind: rigid.Spherical, Spring: rigid.Spring{Frequency: -1}},
		"friction": {Kind: rigid.Spherical, Friction: nan}, "target": {Kind: rigid.Spherical, Target: math.Inf(1)}, "no axes": {Kind: rigid.SixAxis},
		"axes": {Kind: rigid.Weld, Axes: &[6]rigid.JointAxis{}}, "an axis": {Kind: rigid.SixAxis, Axes: &[6]rigid.JointAxis{4: {Friction: -1}}},
		"X along Z": {Kind: rigid.Weld, AxisX: v(0, 0, 2)}, "rest": {Kind: rigid.Weld, Rest: &rigid.RestPose{A: physics.Pose{Rotation: geom.Quat{X: nan}}}},
		"a length below 0": {Kind: rigid.Distance, Limits: &rigid.Limits{Low: -2, High: -1}},
	} {
		def.A, def.Anchor = body, pivot
		_, err := s.AddJoint(def)
		assert.Error(t, err, name)
	}
	j, six := s.join(rigid.JointDef{Kind: rigid.Spherical, A: body, Anchor: pivot}), s.join(rigid.JointDef{Kind: rigid.SixAxis, A: body, Anchor: pivot, Axes: &[6]rigid.JointAxis{}})
	for k, err := range []error{
		j.SetSpring(rigid.Spring{Damping: nan}), j.SetTarget(nan), j.SetTargetPose(physics.Pose{Position: v(nan, 0, 0)}), j.SetFriction(-1),
		j.SetAxis(0, rigid.JointAxis{}), six.SetAxis(6, rigid.JointAxis{}), six.SetSpring(rigid.Spring{}), rigid.Joint{}.SetTarget(0),
	} {
		assert.Error(t, err, k)
	}
}
