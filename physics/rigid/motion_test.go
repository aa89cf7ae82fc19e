package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestAThrownBodyFollowsItsParabola(t *testing.T) {
	s := flat(t)
	for _, scale := range []float64{1, 0.5, -0.25} {
		body := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 100, 50+10*scale), Velocity: v(3, 4, 0), GravityScale: scale})
		s.run(120)
		s.near(v(56, 108-2*g*scale, 50+10*scale), s.get(body).Position, 1e-9)
		s.near(v(3, 4-2*g*scale, 0), s.get(body).Velocity, 1e-9)
	}
}

func TestDampingIsExponential(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 100, 50), Velocity: v(8, 0, 0), Spin: v(0, 6, 0), LinearDamping: 0.7, AngularDamping: 1.5})
	s.run(120)
	s.near(v(8*math.Exp(-1.4), -g/0.7*(1-math.Exp(-1.4)), 0), s.get(body).Velocity, 1e-3)
	s.near(v(0, 6*math.Exp(-3), 0), s.get(body).Spin, 1e-3)
}

func TestABounceKeepsItsShareOfTheHeight(t *testing.T) {
	for _, form := range []*shape.Shape{ball, crate} {
		for _, e := range []float64{0, 0.5, 0.8, 1} {
			s := flat(t)
			body := s.add(rigid.BodyDef{Shape: form, Position: v(51, 5.5, 50.6), Restitution: e})
			low, high := 9.0, 0.0
			s.run(55)
			s.run(10, func() { low = min(low, s.get(body).Position.Y-0.5) })
			s.run(70, func() { high = max(high, s.get(body).Position.Y-0.5) })
			assert.InDelta(t, 0, low, 0.01, "lowest, e = %g", e)
			assert.InDelta(t, 5*e*e, high, 0.01+0.2*e*e, "highest, e = %g", e)
		}
	}
}

func TestABounceIsTheSameWhereverInATickItFalls(t *testing.T) {
	s := flat(t)
	for k := range 40 {
		body := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 1+float64(k)/200, 50), Velocity: v(0, -12, 0), Restitution: 0.5, Weightless: true})
		s.run(8)
		s.near(v(0, 6, 0), s.get(body).Velocity, 1e-4, k)
		require.NoError(t, body.Remove())
	}
}

func TestInclinesHoldSlideAndRollAsCoulombSays(t *testing.T) {
	for _, c := range []struct {
		name         string
		form         *shape.Shape
		angle, accel float64
	}{
		{"a box under the angle of friction", crate, 0.44, 0},
		{"a box over it", crate, 0.6, g * (math.Sin(0.6) - 0.5*math.Cos(0.6))},
		{"a rolling ball", ball, 0.3, 5.0 / 7 * g * math.Sin(0.3)},
	} {
		s := empty(t)
		s.put(0, 0, func(x, _ float64) float64 { return (50 - x) * math.Tan(c.angle) })
		tilt := geom.AxisAngle(v(0, 0, 1), -c.angle)
		start := v(50, 0, 50.7).Add(tilt.Rotate(v(0, 0.5, 0)))
		body := s.add(rigid.BodyDef{Shape: c.form, Position: start, Rotation: tilt})
		s.run(180)
		s.near(start.Add(tilt.Rotate(v(c.accel*4.5, 0, 0))), s.get(body).Position, 0.005+0.01*c.accel*4.5, c.name)
	}
}

func TestASlidingPlankStopsStraightAheadWhereFrictionSays(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: shape.Box(v(2, 0.1, 0.3)), Position: v(50, 0.1, 50), Surface: landblock.Surface{Friction: 0.125}})
	s.run(10)
	s.throw(body, v(6, 0, 8))
	s.run(300)
	s.near(v(50, 0.1, 50).AddScaled(v(0.6, 0, 0.8), 100/(2*0.25*g)), s.get(body).Position, 0.15)
}

// momenta returns the linear momentum, the angular momentum about a fixed point, and the kinetic energy.
func (s *stage) momenta(bodies ...physics.Body) (linear, angular geom.Vec3, energy float64) {
	for _, body := range bodies {
		m := s.get(body)
		matter, err := s.Mass(body)
		require.NoError(s.t, err)
		own := m.Rotation.Rotate(matter.Inertia.Apply(m.Rotation.Inverse().Rotate(m.Spin)))
		p := m.Velocity.Scale(matter.Mass)
		linear = linear.Add(p)
		angular = angular.Add(own).Add(m.Position.Add(m.Rotation.Rotate(matter.Centre)).Sub(v(50, 50, 50)).Cross(p))
		energy += (p.Dot(m.Velocity) + own.Dot(m.Spin)) / 2
	}
	return linear, angular, energy
}

func TestCollisionsConserveMomentumAndGainNoEnergy(t *testing.T) {
	forms := []*shape.Shape{ball, crate, log, cylinder, pyramid}
	for i, first := range forms {
		for j, second := range forms {
			s := flat(t)
			a := s.add(rigid.BodyDef{Shape: first, Position: v(48, 50.2, 50), Velocity: v(4, 0, 0), Mass: 3, Weightless: true, Restitution: 0.4})
			b := s.add(rigid.BodyDef{Shape: second, Position: v(51, 50, 50.1), Rotation: geom.AxisAngle(v(1, 2, 3), 1), Velocity: v(-1, 0, 0), Mass: 7, Weightless: true})
			linear, angular, energy := s.momenta(a, b)
			s.run(45)
			linearAfter, angularAfter, energyAfter := s.momenta(a, b)
			require.NotEmpty(t, s.told(physics.ContactBegan), "shapes %d and %d", i, j)
			s.near(linear, linearAfter, 1e-4, i, j)
			s.near(angular, angularAfter, 0.25, i, j)
			assert.Less(t, energyAfter, energy)
		}
	}
}

func TestEqualElasticBallsSwapVelocities(t *testing.T) {
	s := flat(t)
	a := s.add(rigid.BodyDef{Shape: ball, Position: v(48, 50, 50), Velocity: v(5, 0, 0), Weightless: true, Restitution: 1})
	b := s.add(rigid.BodyDef{Shape: ball, Position: v(51.03, 50, 50), Weightless: true})
	s.run(60)
	s.near(v(0, 0, 0), s.get(a).Velocity, 1e-4)
	s.near(v(5, 0, 0), s.get(b).Velocity, 1e-4)
}

func TestATumblingBodyKeepsItsAngularMomentumAndEnergy(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.5, 0.1)), Position: v(50, 50, 50), Spin: v(0.05, 3, 0.05), Mass: 1, Weightless: true})
	_, angular, energy := s.momenta(body)
	flipped := false
	s.run(600, func() { flipped = flipped || s.get(body).Rotation.Rotate(v(0, 1, 0)).Y < -0.9 })
	_, angularAfter, energyAfter := s.momenta(body)
	s.near(angular, angularAfter, 0.02*angular.Len())
	assert.InEpsilon(t, energy, energyAfter, 1e-6)
	assert.True(t, flipped, "a spin about the middle axis is unstable")
}

func TestForcesAndImpulsesObeyNewton(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 50, 50), Mass: 6, Weightless: true}) // its inertia is 1
	require.NoError(t, s.AddImpulseAt(body, v(6, 0, 0), v(50, 50.5, 50)))
	s.near(v(1, 0, 0), s.get(body).Velocity, 1e-12)
	s.near(v(0, 0, -3), s.get(body).Spin, 1e-12)
	require.NoError(t, s.AddAngularImpulse(body, v(0, 0, 3)))
	require.NoError(t, s.AddImpulse(body, v(-6, 0, 0)))
	for range 60 {
		require.NoError(t, s.AddForce(body, v(0, 0, 12)))
		require.NoError(t, s.AddTorque(body, v(0, 1, 0)))
		require.NoError(t, s.AddForceAt(body, v(0, 0, 6), s.get(body).Position.Add(v(-0.5, 0, 0))))
		s.run(1)
	}
	s.run(30)
	s.near(v(0, 0, 3), s.get(body).Velocity, 1e-9)
	s.near(v(0, 4, 0), s.get(body).Spin, 1e-9)
}

func TestAStackOfTwentyStandsAndSleeps(t *testing.T) {
	for _, at := range []int32{0, 2600} { // the second is 500 km out
		s := empty(t)
		s.put(at, -at, level(0))
		foot := v(float64(at)*side+50, 0.5, float64(-at)*side+53)
		var stack []physics.Body
		for k := range 20 {
			stack = append(stack, s.drop(crate, foot.Add(v(0.02*float64(k%2), 1.01*float64(k), 0))))
		}
		s.run(900)
		for k, body := range stack {
			s.near(foot.Add(v(0, float64(k), 0)), s.get(body).Position, 0.08, k)
		}
		s.requireState(physics.Asleep, stack...)
	}
}

func TestALargeStackComesToAStandstill(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	s := flat(t)
	bodies := s.ziggurat(12, 1.05)
	s.run(240)
	for k, m := range s.motions(bodies) {
		require.Less(t, m.Velocity.Len(), 1e-3, k)
		require.InDelta(t, 0.5, math.Mod(m.Position.Y, 1), 0.01, k)
	}
}

func TestALightBodyBearsOneAHundredTimesAsHeavy(t *testing.T) {
	for _, form := range []*shape.Shape{crate, cylinder} {
		s := flat(t)
		light := s.add(rigid.BodyDef{Shape: form, Position: v(50, 0.5, 50), Mass: 1})
		heavy := s.add(rigid.BodyDef{Shape: form, Position: v(50.05, 1.52, 50), Mass: 100})
		s.run(400)
		s.near(v(50, 0.5, 50), s.get(light).Position, 0.02)
		s.near(v(50.05, 1.5, 50), s.get(heavy).Position, 0.03)
		s.requireState(physics.Asleep, light, heavy)
	}
}

func TestACompoundStandsOnItsLegsAndCarriesALoad(t *testing.T) {
	s := flat(t)
	parts := []physics.Part{{Shape: shape.Box(v(0.5, 0.05, 1)), Position: v(-0.5, 1, 0)}, {Shape: shape.Box(v(0.5, 0.05, 1)), Position: v(0.5, 1, 0)}}
	for k := range 4 {
		parts = append(parts, physics.Part{Shape: shape.Capsule(0.1, 0.375), Position: v(float64(k%2)*1.6-0.8, 0.475, float64(k/2)*1.6-0.8)})
	}
	table := s.add(rigid.BodyDef{Parts: parts, Position: v(50, 0.2, 50), Mass: 30})
	load := s.add(rigid.BodyDef{Shape: crate, Position: v(50.1, 2, 50), Mass: 10})
	under := s.drop(shape.Sphere(0.3), v(50, 0.3, 50))
	s.run(200)
	s.near(v(50, 0, 50), s.get(table).Position, 0.01)
	s.near(v(50.1, 1.55, 50), s.get(load).Position, 0.01)
	s.near(v(50, 0.3, 50), s.get(under).Position, 0.001)
	s.requireState(physics.Asleep, table, load, under)
}

func TestBodiesRestOnEveryKindOfStatic(t *testing.T) {
	var cloud []geom.Vec3f
	for k := range 400 { // a dome with a flat top
		a, r := float64(k)*2.399963, 2+float64(k)/200
		cloud = append(cloud, v(r*math.Cos(a), 1-(r-2)*(r-2)/2-float64(min(k/40, 1))*0.01, r*math.Sin(a)).Narrow())
		if k < 40 {
			cloud[k].Y = 1
		}
	}
	sheet := shape.Mesh([]geom.Vec3f{{X: -2, Y: 1, Z: -2}, {X: 2, Y: 1, Z: -2}, {X: 2, Y: 1, Z: 2}, {X: -2, Y: 1, Z: 2}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	for name, static := range map[string]landblock.Static{
		"scaled box":    {Shape: crate, Scale: v(4, 2, 4)},
		"mirrored hull": {Shape: cylinder, Scale: v(-4, 2, 3)},
		"large hull":    {Shape: shape.Hull(cloud)},
		"ellipsoid":     {Shape: ball, Scale: v(60, 2, 60)},
		"mesh":          {Shape: sheet},
	} {
		for _, form := range []*shape.Shape{crate, ball, cylinder, prism(64, 0.5, 0.5)} {
			static.Position = v(50, 5, 50)
			s := flat(t, static)
			body := s.drop(form, v(50, 7, 50))
			s.run(150)
			s.near(v(50, 6.5, 50), s.get(body).Position, 0.02, name, form.Kind())
			s.requireState(physics.Asleep, body)
		}
	}
}

func TestFastBodiesDoNotTunnel(t *testing.T) {
	for _, form := range []*shape.Shape{shape.Sphere(0.05), shape.Box(v(0.05, 0.05, 0.05)), shape.Capsule(0.04, 0.06), prism(5, 0.05, 0.05)} {
		for _, speed := range []float64{30, 150, 900} {
			s := flat(t, block(v(100, 0, 0), v(100.02, 400, 192)))
			s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.01, 20, 20)), Position: v(40, 20, 150)})
			s.add(rigid.BodyDef{Shape: shape.Box(v(0.02, 5, 5)), Position: v(40, 20, 100), Mass: 1e4, Weightless: true})
			shot := func(at, dir geom.Vec3) physics.Body {
				return s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: geom.AxisAngle(v(1, 2, 3), speed), Velocity: dir.Scale(speed), Spin: v(3, 9, 1)})
			}
			wall, ground := shot(v(91.3, 20, 50), v(1, 0, 0)), shot(v(70, 9.1, 50), v(0.1, -1, 0))
			door, plate := shot(v(33.3, 20, 150), v(1, 0, 0)), shot(v(33.3, 20, 100), v(1, 0, 0))
			s.run(30, func() {
				require.Less(t, s.get(wall).Position.X, 100.0, "wall at %g m/s", speed)
				require.Positive(t, s.get(ground).Position.Y, "ground at %g m/s", speed)
			})
			for _, body := range []physics.Body{door, plate} {
				assert.Less(t, s.get(body).Velocity.X, speed/4, "a moving body at %g m/s", speed)
			}
		}
	}
}

func TestABodyStruckFromRestDoesNotTunnel(t *testing.T) {
	s := flat(t, block(v(51, 0, 40), v(51.02, 40, 60)))
	pebble := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: v(50, 20, 50), Weightless: true})
	s.add(rigid.BodyDef{Shape: crate, Position: v(39.35, 20, 50), Velocity: v(300, 0, 0), Weightless: true})
	s.run(30, func() { require.Less(t, s.get(pebble).Position.X, 51.0) })
}

func TestAFastBodyThatMissesIsNotSlowed(t *testing.T) {
	s := flat(t, block(v(60, 0, 40), v(62, 10, 60)))
	for k, form := range []*shape.Shape{ball, crate, log} {
		for n := range 5 {
			body := s.add(rigid.BodyDef{Shape: form, Rotation: onSide, Position: v(50+0.4*float64(n), 10.53, 44+5*float64(k)), Velocity: v(120, 0, 0), Weightless: true})
			s.run(10)
			s.near(v(120, 0, 0), s.get(body).Velocity, 1e-3, form.Kind())
			require.NoError(t, body.Remove())
		}
	}
}

func TestAZUpWorldBehavesLikeAYUpOne(t *testing.T) {
	s := newStage(t, landblock.Grid{Up: landblock.ZUp}, rigid.Config{})
	s.put(0, 0, level(2))
	upright := s.drop(shape.Capsule(0.3, 0.5), v(50, 60, 3))
	slab := s.add(rigid.BodyDef{Shape: shape.Box(v(3, 2, 1)), Position: v(70, 60, 4), Mass: 3, CentreShift: v(0.1, 0.2, 0.3)})
	wheel := s.drop(ball, v(90, 60, 9))
	s.join(rigid.JointDef{Kind: rigid.Revolute, A: wheel, Anchor: v(90, 60, 9), Axis: v(1, 0, 0), Motor: rigid.Motor{Speed: 2, Max: 1e5}})
	s.run(60)
	s.near(v(50, 60, 2.8), s.get(upright).Position, 0.005)
	s.near(v(70, 60, 3), s.get(slab).Position, 0.005)
	s.near(v(2, 0, 0), s.get(wheel).Spin, 1e-4)
	matter, err := s.Mass(slab)
	require.NoError(t, err)
	s.near(v(5, 10, 13), v(matter.Inertia.X.X, matter.Inertia.Y.Y, matter.Inertia.Z.Z), 1e-9)
	s.near(v(0.1, 0.2, 0.3), matter.Centre, 1e-12)
}

func TestBodiesOfEverySizeSettleOnTheGround(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	for _, size := range []float64{0.02, 0.2, 5, 40} {
		for _, form := range []*shape.Shape{shape.Sphere(size / 2), shape.Box(v(size, size/2, size)), prism(7, size, size/2)} {
			s := flat(t)
			body := s.add(rigid.BodyDef{Shape: form, Position: v(96, 2+0.7*size, 96), Rotation: geom.AxisAngle(v(1, 0, 2), 0.1), AngularDamping: 1})
			s.run(300)
			assert.InDelta(t, size/2, s.get(body).Position.Y, 0.002, "a shape of kind %d and %g m", form.Kind(), size)
			s.requireState(physics.Asleep, body)
		}
	}
}

func TestThrownBodiesStayInARoomOfThinWalls(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	room := geom.Box{Min: v(46, 5, 46), Max: v(54, 13, 54)}
	s := flat(t, landblock.Static{Shape: closedMesh([]geom.Box{room})})
	r := rng.New(9)
	forms := []*shape.Shape{shape.Sphere(0.05), crate, shape.Capsule(0.03, 0.8), shape.Box(v(1, 0.02, 0.5)), prism(3, 0.4, 0.2)}
	var bodies []physics.Body
	for k := range 60 {
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: forms[k%len(forms)], Position: r.In(room.Grow(-1.5)), Rotation: r.Rotation(), Restitution: r.Float()}))
	}
	s.run(400, func() {
		require.NoError(t, bodies[r.Intn(len(bodies))].SetVelocity(r.Direction().Scale(r.Range(0, 200)), r.Direction().Scale(r.Range(0, 60))))
		for k, m := range s.motions(bodies) {
			require.True(t, room.Contains(geom.Box{Min: m.Position, Max: m.Position}), "body %d in tick %d: %+v", k, s.Tick(), m)
		}
	})
}

func TestAContactTellsHowFastItClosedAlsoWithWhatWasAlreadyTouched(t *testing.T) {
	s := flat(t)
	b := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 1, 50), Velocity: v(0, -20, 0)})
	s.run(60)
	require.NotEmpty(t, s.told(physics.ContactBegan))
	assert.InDelta(t, 20, s.told(physics.ContactBegan)[0].Speed, 0.5)
	for _, speed := range []float64{3, 9} {
		before := len(s.told(physics.ContactHit))
		require.NoError(t, b.SetVelocity(v(0, -speed, 0), geom.Vec3{}))
		s.run(5)
		hits := s.told(physics.ContactHit)[before:]
		if assert.Equal(t, speed > physics.HitSpeed, len(hits) == 1) && len(hits) > 0 {
			assert.InDelta(t, speed, hits[0].Speed, 0.2)
		}
	}
}
