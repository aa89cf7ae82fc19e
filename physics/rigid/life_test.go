package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestEventsTellABodysStoryInOrder(t *testing.T) {
	s := flat(t)
	s.put(1, 0, level(0))
	body := s.add(rigid.BodyDef{Shape: crate, Position: v(188, 1.5, 50), Mass: 10})
	s.run(90)
	s.throw(body, v(8, 0, 0)) // it slides over the border
	s.run(150)
	s.throw(body, v(0, 5, 0))
	s.run(10)
	var kinds []physics.EventKind
	for _, e := range s.events {
		require.Equal(t, body, e.Body)
		kinds = append(kinds, e.Kind)
	}
	require.Equal(t, []physics.EventKind{physics.ContactBegan, physics.FellAsleep, physics.Woke, physics.FellAsleep, physics.Woke, physics.ContactEnded}, kinds)
	landing := s.events[0]
	assert.Equal(t, s.events[5].Other, landing.Other)
	assert.InEpsilon(t, 10*math.Sqrt(2*g), landing.Impulse, 0.5)
	s.near(v(0, 1, 0), landing.Normal, 1e-6)
	s.near(v(188, 0, 50), landing.Point, 0.05)
}

func TestEveryContactThatBeginsEndsOnce(t *testing.T) {
	s := flat(t, block(v(50, 0, 50), v(52, 1, 52)))
	bodies := s.heap(100, 4, v(48, 3, 48), false)
	s.run(150)
	for _, body := range bodies {
		require.NoError(t, body.Remove())
	}
	s.run(1)
	type touching struct {
		body  physics.Body
		other collision.Thing
	}
	open := map[touching]bool{}
	for _, e := range s.events {
		if key := (touching{e.Body, e.Other}); e.Kind == physics.ContactBegan {
			require.False(t, open[key])
			require.Positive(t, e.Impulse)
			open[key] = true
		} else if e.Kind == physics.ContactEnded {
			require.True(t, open[key])
			delete(open, key)
		}
	}
	assert.Greater(t, len(s.told(physics.ContactBegan)), 200)
	assert.Empty(t, open)
}

func TestSleepersWakeWhenTheirWorldMoves(t *testing.T) {
	for name, disturb := range map[string]func(s *stage, lift, foot physics.Body){
		"a blow": func(s *stage, _, _ physics.Body) {
			s.add(rigid.BodyDef{Shape: ball, Position: v(48.5, 5.5, 50), Velocity: v(30, 0, 0)})
		},
		"the lift sinks":      func(s *stage, lift, _ physics.Body) { s.throw(lift, v(0, -0.01, 0)) },
		"the lift is moved":   func(_ *stage, lift, _ physics.Body) { _ = lift.SetPose(physics.Pose{Position: v(90, 4, 50)}) },
		"the lift is removed": func(_ *stage, lift, _ physics.Body) { _ = lift.Remove() },
		"the foot is moved":   func(_ *stage, _, foot physics.Body) { _ = foot.SetPose(physics.Pose{Position: v(90, 4, 50)}) },
		"the foot is removed": func(_ *stage, _, foot physics.Body) { _ = foot.Remove() },
		"a pusher arrives": func(s *stage, _, _ physics.Body) {
			s.kinematic(physics.KinematicDef{Shape: crate, Position: v(48.9, 6.5, 50), Velocity: v(3, 0, 0)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := flat(t)
			lift := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(5, 1, 5)), Position: v(50, 4, 50)})
			stack, far := s.stack(v(50, 5, 50), 3, geom.Vec3{}), s.drop(crate, v(20, 0.5, 20))
			s.run(60)
			s.requireState(physics.Asleep, stack...)
			disturb(s, lift, stack[0])
			s.run(4)
			s.requireState(physics.Awake, stack[1:]...)
			s.requireState(physics.Asleep, far)
		})
	}
}

func TestCargoRidesAMovingPlatform(t *testing.T) {
	s := flat(t)
	s.kinematic(physics.KinematicDef{Shape: shape.Box(v(5, 1, 5)), Position: v(20, 4, 50), Velocity: v(30, 0.5, 0)})
	load := []physics.Body{}
	for k := range 3 {
		load = append(load, s.add(rigid.BodyDef{Shape: crate, Position: v(20, 5.5+float64(k), 50), Velocity: v(30, 0.5, 0)}))
	}
	s.run(240)
	s.near(v(140, 9.5, 50), s.get(load[2]).Position, 0.01)
}

func TestASlowDriftDoesNotFallAsleep(t *testing.T) {
	s := flat(t)
	drifting := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 9, 50), Velocity: v(0.01, 0, 0), Weightless: true})
	floating := s.add(rigid.BodyDef{Shape: ball, Position: v(60, 9, 50), Weightless: true})
	s.run(120)
	s.near(v(50.02, 9, 50), s.get(drifting).Position, 1e-9)
	s.requireState(physics.Asleep, floating)
}

func TestMasksAndSensorsLetBodiesThrough(t *testing.T) {
	grate := block(v(40, 2, 40), v(60, 2.2, 60))
	grate.Layers = 2
	s := flat(t, grate)
	held := s.drop(crate, v(50, 2.7, 50))
	ghost := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 6, 50), Mask: landblock.DefaultLayer, Surface: landblock.Surface{Layers: 4}})
	require.NoError(t, held.Remove())
	held = s.add(rigid.BodyDef{Shape: crate, Position: v(50, 2.7, 50), Mask: 3})
	sensor := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 4.5, 50), Sensor: true, Weightless: true})
	s.run(120)
	s.near(v(50, 2.7, 50), s.get(held).Position, 0.005)
	s.near(v(50, 0.5, 50), s.get(ghost).Position, 0.005)
	s.near(v(50, 4.5, 50), s.get(sensor).Position, 0)
	require.Len(t, s.told(physics.SensorEntered), 1)
	assert.Equal(t, ghost.Owner(), s.told(physics.SensorEntered)[0].Other.Owner)
}

func TestQueriesFindABodyWhereItHasGone(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Velocity: v(30, 0, 0), Surface: slick})
	s.run(120)
	hit := s.root.Raycast(v(110, 5, 50), v(0, -1, 0), 10, collision.Filter{})
	assert.InDelta(t, 4, hit.Distance, 0.005)
	assert.Equal(t, body.Owner(), hit.Thing.Owner)
}

func TestABodyThatOverflowsIsStoppedAndHarmsNoOther(t *testing.T) {
	s := flat(t)
	stack := s.stack(v(50, 0, 50), 3, geom.Vec3{})
	s.run(20)
	before := s.motions(stack)
	for range 2 {
		require.NoError(t, s.AddForce(stack[1], v(math.MaxFloat64, 0, 0)))
	}
	s.run(1)
	require.NoError(t, s.AddImpulseAt(stack[0], v(0, 1e300, 0), v(1e300, 0, 0)))
	s.run(60)
	stopped := s.told(physics.Stopped)
	require.Len(t, stopped, 2)
	assert.Equal(t, []physics.Body{stack[1], stack[0]}, []physics.Body{stopped[0].Body, stopped[1].Body})
	for k, body := range stack {
		s.near(before[k].Position, s.get(body).Position, 0.01)
	}
}

func TestBadDefinitionsAreErrorsThatChangeNothing(t *testing.T) {
	s, other := flat(t), flat(t)
	nan := math.NaN()
	body, gone, foreign := s.drop(crate, v(50, 0.5, 50)), s.drop(crate, v(60, 0.5, 50)), other.drop(crate, v(50, 0.5, 50))
	lift, character := s.kinematic(physics.KinematicDef{Shape: crate}), s.character(v(90, 0, 90))
	weld := s.join(rigid.JointDef{Kind: rigid.Weld, A: body})
	require.NoError(t, gone.Remove())
	s.run(60)
	before := s.Stats()

	for name, def := range map[string]rigid.BodyDef{
		"no shape": {}, "a flat hull": {Shape: shape.Hull([]geom.Vec3f{{}, {X: 1}, {Z: 1}, {X: 1, Z: 1}})},
		"a mesh": {Shape: closedMesh(tiles(24))}, "position": {Shape: ball, Position: v(nan, 0, 0)},
		"rotation": {Shape: ball, Rotation: geom.Quat{X: nan}}, "velocity": {Shape: ball, Velocity: v(0, math.Inf(1), 0)},
		"negative mass": {Shape: ball, Mass: -1}, "NaN mass": {Shape: ball, Mass: nan}, "almost no mass": {Shape: ball, Mass: 1e-30},
		"density": {Shape: ball, Density: -1}, "a speck": {Shape: shape.Sphere(1e-200), Mass: 1}, "damping": {Shape: ball, AngularDamping: -1},
		"gravity": {Shape: ball, GravityScale: nan}, "restitution": {Shape: ball, Restitution: 2}, "centre": {Shape: ball, CentreShift: v(nan, 0, 0)},
	} {
		_, err := s.AddBody(def)
		assert.Error(t, err, name)
	}
	up := v(0, 1, 0)
	for name, def := range map[string]rigid.JointDef{
		"no kind": {A: body}, "no body": {Kind: rigid.Weld}, "stale": {Kind: rigid.Weld, A: body, B: gone}, "foreign": {Kind: rigid.Weld, A: foreign},
		"itself": {Kind: rigid.Weld, A: body, B: body}, "nothing dynamic": {Kind: rigid.Weld, A: lift}, "a character": {Kind: rigid.Weld, A: body, B: character.Body},
		"anchor": {Kind: rigid.Weld, A: body, Anchor: v(nan, 0, 0)}, "no axis": {Kind: rigid.Revolute, A: body},
		"limits":  {Kind: rigid.Revolute, A: body, Axis: up, Limits: &rigid.Limits{Low: 1, High: -1}},
		"motor":   {Kind: rigid.Prismatic, A: body, Axis: up, Motor: rigid.Motor{Max: -1}},
		"a motor": {Kind: rigid.Weld, A: body, Axis: up, Motor: rigid.Motor{Max: 1}}, "length": {Kind: rigid.Rope, A: body, Length: -1},
		"cone": {Kind: rigid.Spherical, A: body, Axis: up, Cone: 4}, "strength": {Kind: rigid.Weld, A: body, BreakForce: nan},
	} {
		_, err := s.AddJoint(def)
		assert.Error(t, err, name)
	}
	assert.ErrorIs(t, s.AddForce(gone, up), collision.ErrStale)
	assert.ErrorIs(t, rigid.Joint{}.Remove(), collision.ErrStale)
	for k, err := range []error{
		s.AddForce(lift, up), s.AddImpulse(body, v(nan, 0, 0)), s.SetDamping(body, nan, 0), s.SetGravityScale(body, 1e9), s.Wake(foreign),
		weld.SetMotor(rigid.Motor{}), weld.SetLength(1), weld.SetLimits(nil),
	} {
		assert.ErrorIs(t, err, collision.ErrArgument, k)
	}
	_, err := rigid.Attach(s.World, rigid.Config{})
	assert.ErrorIs(t, err, rigid.ErrAttached)
	assert.Equal(t, before, s.Stats())
}
