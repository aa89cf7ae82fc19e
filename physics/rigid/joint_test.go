package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

var pivot = v(50, 30, 50)

func (s *stage) state(j rigid.Joint) rigid.JointState {
	state, err := j.State()
	require.NoError(s.t, err)
	return state
}

func TestAPendulumKeepsItsPeriodAndItsSwing(t *testing.T) {
	const length, swing = 2.0, 0.2
	for kind, inertia := range map[rigid.JointKind]float64{rigid.Spherical: 0.4 * 0.04, rigid.Revolute: 0.4 * 0.04, rigid.Rope: 0} {
		s := flat(t)
		start := pivot.Add(v(length*math.Sin(swing), -length*math.Cos(swing), 0))
		bob := s.drop(shape.Sphere(0.2), start)
		def := rigid.JointDef{Kind: kind, A: bob, Anchor: pivot, Axis: v(0, 0, -1)}
		if kind == rigid.Rope {
			def.Anchor, def.AnchorB = start, pivot
		}
		s.join(def)
		var crossings []float64
		before, widest := 1.0, 0.0
		s.run(660, func() {
			at := s.get(bob).Position.Sub(pivot)
			require.InDelta(t, length, at.Len(), 0.001, kind)
			if before > 0 && at.X <= 0 {
				crossings, widest = append(crossings, (float64(s.Tick())+at.X/(before-at.X))*dt), 0
			}
			before, widest = at.X, max(widest, -at.X)
		})
		require.Len(t, crossings, 4, kind)
		assert.InEpsilon(t, 2*math.Pi*math.Sqrt((length*length+inertia)/(g*length))*(1+swing*swing/16), (crossings[3]-crossings[0])/3, 0.002, kind)
		assert.InEpsilon(t, length*math.Sin(swing), widest, 0.03, kind)
	}
}

func TestAWeldCarriesACantileverAndReportsItsLoad(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: pivot.Add(v(3, 0, 0)), Mass: 10})
	weld := s.join(rigid.JointDef{Kind: rigid.Weld, A: body, Anchor: pivot})
	s.run(90)
	s.near(pivot.Add(v(3, 0, 0)), s.get(body).Position, 0.001)
	s.near(v(0, 10*g, 0), s.state(weld).Force, 0.1)
	s.near(v(0, 0, 30*g), s.state(weld).Torque, 0.3)
	s.requireState(physics.Asleep, body)

	require.NoError(t, weld.Remove())
	s.run(30)
	assert.InDelta(t, -g/2, s.get(body).Velocity.Y, 1e-6)
	assert.ErrorIs(t, weld.Remove(), collision.ErrStale)
}

func TestARopePullsButNeverPushesAndCanBeWoundIn(t *testing.T) {
	s := flat(t)
	body := s.drop(ball, pivot.Add(v(0, 2, 0)))
	rope := s.join(rigid.JointDef{Kind: rigid.Rope, A: body, Anchor: pivot.Add(v(0, 2, 0)), AnchorB: pivot, Length: 3})
	s.run(30)
	assert.InDelta(t, -g/2, s.get(body).Velocity.Y, 1e-3)
	s.run(120, func() { require.Greater(t, s.get(body).Position.Y, pivot.Y-3.01) })
	s.requireState(physics.Asleep, body)
	require.NoError(t, rope.SetLength(1))
	s.run(120, func() { require.Less(t, s.get(body).Position.Y, pivot.Y-0.95) })
	assert.InDelta(t, 1, s.state(rope).Position, 0.01)
}

func TestMotorsAndLimitsHoldOnAnyAxis(t *testing.T) {
	r := rng.New(5)
	for _, kind := range []rigid.JointKind{rigid.Revolute, rigid.Prismatic, rigid.Spherical} {
		for range 4 {
			s := flat(t)
			axis, turn := r.Direction(), r.Rotation()
			at := pivot
			if kind != rigid.Spherical {
				at = pivot.Add(r.Direction())
			}
			body := s.add(rigid.BodyDef{Shape: ball, Position: at, Rotation: turn, Mass: 10})
			j := s.join(rigid.JointDef{Kind: kind, A: body, Anchor: pivot, Axis: axis.Scale(3), Limits: &rigid.Limits{Low: -1, High: 8}, Motor: rigid.Motor{Speed: 4, Max: 1e5}})
			for _, c := range []struct {
				ticks       int
				speed, want float64
			}{{60, 4, 4}, {90, 4, 8}, {180, -4, -1}} {
				require.NoError(t, j.SetMotor(rigid.Motor{Speed: c.speed, Max: 2000}))
				s.run(c.ticks)
				got := s.state(j).Position
				require.InDelta(t, c.want, got, 0.05, kind)
				if kind == rigid.Prismatic {
					s.near(at.AddScaled(axis, got), s.get(body).Position, 0.005)
					s.near(turn.Rotate(v(1, 1, 1)), s.get(body).Rotation.Rotate(v(1, 1, 1)), 0.005)
				} else {
					s.near(geom.AxisAngle(axis, got).Mul(turn).Rotate(v(1, 1, 1)), s.get(body).Rotation.Rotate(v(1, 1, 1)), 0.005, kind)
				}
			}
		}
	}
}

func TestAWeakMotorGivesJustItsTorque(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: crate, Position: pivot.Add(v(2, 0, 0)), Mass: 6}) // 25 kg·m² about the hinge
	s.join(rigid.JointDef{Kind: rigid.Revolute, A: body, Anchor: pivot, Axis: v(0, 1, 0), Motor: rigid.Motor{Speed: 100, Max: 50}})
	s.run(60)
	s.near(v(0, 2, 0), s.get(body).Spin, 0.02)
}

func TestASlowMotorKeepsItsBodyAwake(t *testing.T) {
	s := flat(t)
	j := s.join(rigid.JointDef{Kind: rigid.Revolute, A: s.drop(ball, pivot), Anchor: pivot, Axis: v(0, 1, 0), Motor: rigid.Motor{Speed: 0.01, Max: 1e4}})
	s.run(300)
	assert.InDelta(t, 0.05, s.state(j).Position, 1e-3)
}

func TestAConeBoundsTheSwing(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: log, Position: pivot.Add(v(0, 1, 0)), Velocity: v(3, 0, 1), Spin: v(0, 4, 0)})
	s.join(rigid.JointDef{Kind: rigid.Spherical, A: body, Anchor: pivot, Axis: v(0, 1, 0), Cone: 0.6})
	lean := 0.0
	s.run(180, func() {
		lean = math.Acos(s.get(body).Rotation.Rotate(v(0, 1, 0)).Y)
		require.Less(t, lean, 0.61)
	})
	assert.InDelta(t, 0.6, lean, 0.01)
}

func TestAChainHoldsALoadAndComesToRest(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, kind := range []rigid.JointKind{rigid.Spherical, rigid.Revolute} {
		s := flat(t)
		var links []physics.Body
		var last physics.Body
		for k := range 20 {
			def := rigid.BodyDef{Shape: shape.Box(v(0.25, 0.05, 0.05)), Position: pivot.Add(v(0.25+0.5*float64(k), 0, 0)), Mass: 1, LinearDamping: 0.7, AngularDamping: 0.7}
			if k == 19 {
				def.Mass = 20
			}
			link := s.add(def)
			s.join(rigid.JointDef{Kind: kind, A: link, B: last, Anchor: pivot.Add(v(0.5*float64(k), 0, 0)), Axis: v(0, 0, 1)})
			links, last = append(links, link), link
		}
		s.run(1200, func() { require.Less(t, s.get(last).Position.Sub(pivot).Len(), 9.75*1.03, kind) })
		s.near(pivot.Add(v(0, -9.75, 0)), s.get(last).Position, 0.15, kind)
		s.requireState(physics.Asleep, links...)
	}
}

func TestJoinedBodiesConserveMomentum(t *testing.T) {
	for kind := rigid.Weld; kind <= rigid.Prismatic; kind++ {
		s := flat(t)
		a := s.add(rigid.BodyDef{Shape: crate, Position: v(49, 50, 50), Velocity: v(-1, 1, 0), Spin: v(1, 0, 0), Mass: 2, Weightless: true})
		b := s.add(rigid.BodyDef{Shape: ball, Position: v(51, 50, 50), Velocity: v(0, 0, 1), Mass: 5, Weightless: true})
		s.join(rigid.JointDef{Kind: kind, A: a, B: b, Anchor: v(49.5, 50, 50), AnchorB: v(51, 50.5, 50), Axis: v(1, 1, 0)})
		linear, angular, energy := s.momenta(a, b)
		s.run(120)
		linearAfter, angularAfter, energyAfter := s.momenta(a, b)
		s.near(linear, linearAfter, 1e-3, kind)
		s.near(angular, angularAfter, 0.01*angular.Len(), kind)
		assert.LessOrEqual(t, energyAfter, energy, kind)
	}
}

func TestAJointBreaksJustAboveItsStrength(t *testing.T) {
	for _, c := range []struct {
		force, torque float64
		breaks        bool
	}{{130, 0, false}, {95, 0, true}, {0, 260, false}, {0, 190, true}} {
		s := flat(t)
		body := s.add(rigid.BodyDef{Shape: ball, Position: pivot.Add(v(2, 0, 0)), Mass: 10})
		j := s.join(rigid.JointDef{Kind: rigid.Weld, A: body, Anchor: pivot, BreakForce: c.force, BreakTorque: c.torque})
		s.run(60)
		_, err := j.State()
		if broke := s.told(physics.JointBroke); c.breaks {
			require.Len(t, broke, 1)
			assert.Equal(t, j.ID(), broke[0].Joint)
			assert.ErrorIs(t, err, collision.ErrStale)
			assert.Less(t, s.get(body).Position.Y, pivot.Y-4)
		} else {
			assert.Empty(t, broke)
			assert.NoError(t, err)
		}
	}
}

func TestAKinematicBodyTowsASleeper(t *testing.T) {
	s := flat(t)
	crane := s.kinematic(physics.KinematicDef{Shape: crate, Position: pivot})
	load := s.drop(crate, pivot.Add(v(2, 0, 0)))
	j := s.join(rigid.JointDef{Kind: rigid.Weld, A: crane, B: load, Anchor: pivot})
	s.run(60)
	s.requireState(physics.Asleep, load)
	require.NoError(t, crane.SetVelocity(v(0, 0.02, 0), v(0, math.Pi/4, 0)))
	s.run(120)
	s.near(pivot.Add(v(0, 0.04, -2)), s.get(load).Position, 0.005)

	require.NoError(t, crane.Remove())
	_, err := j.State()
	assert.ErrorIs(t, err, collision.ErrStale)
	s.run(60)
	assert.Less(t, s.get(load).Position.Y, pivot.Y-4)
}

func TestJoinedBodiesCollideOnlyIfAskedOrOnceParted(t *testing.T) {
	for _, collide := range []bool{false, true} {
		s := flat(t)
		low, high := s.drop(crate, v(50, 0.5, 50)), s.drop(crate, v(50, 1.5, 50))
		s.run(5)
		j := s.join(rigid.JointDef{Kind: rigid.Prismatic, A: high, B: low, Anchor: v(50, 1, 50), Axis: v(0, 1, 0), Limits: &rigid.Limits{Low: -0.2, High: math.Inf(1)}, Collide: collide})
		s.run(60)
		assert.InDelta(t, map[bool]float64{false: 1.3, true: 1.5}[collide], s.get(high).Position.Y, 0.01)
		require.NoError(t, j.Remove())
		s.run(60)
		assert.InDelta(t, 1.5, s.get(high).Position.Y, 0.01)
	}
}

func TestAShortTreeOfJointsIsFirmerThanALongOneAndNeitherRings(t *testing.T) {
	for links, widest := range map[int]float64{4: 1.5e-4, 9: 1.3e-3} {
		s := flat(t)
		beads := s.string(rigid.Spherical, physics.Body{}, pivot, v(0, -0.25, 0), links, 0)
		require.NoError(t, s.AddImpulse(beads[links-1], v(0, -0.5, 0)))
		s.until(1.5, func() bool { return s.get(beads[0]).State == physics.Asleep })
		assert.InDelta(t, 0.25, s.get(beads[0]).Position.Y-s.get(beads[1]).Position.Y, 1.5*widest, "%d links", links)
	}
}

func TestTheJointsOfAShortTreeCloseAtRestAndGainNoEnergyFromIt(t *testing.T) {
	for _, kind := range []rigid.JointKind{rigid.Spherical, rigid.Revolute, rigid.Weld, rigid.Prismatic} {
		s := flat(t)
		def := rigid.BodyDef{Shape: shape.Sphere(0.24), Position: pivot.Add(v(0, -0.25, 0)), Mass: 1, NeverSleep: true}
		upper := s.add(def)
		def.Position.Y, def.Mass = def.Position.Y-0.5, 2
		lower := s.add(def)
		s.join(rigid.JointDef{Kind: kind, A: upper, Anchor: pivot, Axis: v(0, 0, 1)})
		s.join(rigid.JointDef{Kind: rigid.Spherical, A: lower, B: upper, Anchor: pivot.Add(v(0, -0.5, 0))})
		s.run(2)
		require.Greater(t, def.Position.Y-s.get(lower).Position.Y, 1e-4, "%v gives at first", kind)
		s.run(60)
		s.near(def.Position, s.get(lower).Position, 2e-6, kind)

		s.throw(lower, v(1, 0, 0))
		first := s.energy(upper, lower)
		s.run(120, func() { require.Less(t, s.energy(upper, lower), first+0.01, kind) })
	}
}

func TestAJointThatIsHeldOpenPullsNoHarderAsTimePasses(t *testing.T) {
	s := flat(t)
	ball := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: v(50, 0.1, 50), Mass: 1, NeverSleep: true})
	joint := s.join(rigid.JointDef{Kind: rigid.Spherical, A: ball, Anchor: v(50, 0.1, 50)})
	s.put(0, 0, level(0.004))
	s.run(60)
	early := s.state(joint).Force.Len()
	s.run(120)
	assert.Greater(t, early, 10*g)
	assert.InEpsilon(t, early, s.state(joint).Force.Len(), 0.01)
}
