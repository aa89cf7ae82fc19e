package rigid_test

import (
	"math"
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

func (s *stage) stack(foot geom.Vec3, height int, velocity geom.Vec3) (bodies []physics.Body) {
	for k := range height {
		def := rigid.BodyDef{Shape: crate, Position: foot.Add(v(0, 0.5+float64(k), 0)), Velocity: velocity}
		if velocity != (geom.Vec3{}) {
			def.Surface = slick
		}
		bodies = append(bodies, s.add(def))
	}
	return bodies
}

func (s *stage) motions(bodies []physics.Body) (all []physics.Motion) {
	for _, body := range bodies {
		all = append(all, s.get(body))
	}
	return all
}

func TestAnIslandParksWholeAndResumesAtSpeed(t *testing.T) {
	s := flat(t)
	bodies := s.stack(v(187, 0, 50), 3, v(10, 0, 0))
	trailer := s.add(rigid.BodyDef{Shape: crate, Position: v(183, 0.5, 50), Velocity: v(10, 0, 0), Surface: slick})
	s.join(rigid.JointDef{Kind: rigid.Rope, A: trailer, B: bodies[0], Anchor: v(183, 0.5, 50), AnchorB: v(187, 0.5, 50), Length: 5})
	bodies = append(bodies, trailer)
	bystander := s.add(rigid.BodyDef{Shape: crate, Position: v(150, 0.5, 60), Velocity: v(1, 0, 0), Surface: slick})

	s.run(60)
	parked := s.motions(bodies)
	s.run(60)
	s.requireState(physics.Parked, bodies...)
	s.requireState(physics.Awake, bystander)
	assert.Equal(t, parked, s.motions(bodies))
	assert.Less(t, parked[0].Position.X, 191.5)
	assert.Len(t, s.told(physics.WasParked), 4)
	assert.Equal(t, rigid.Stats{Bodies: 5, Awake: 1, Parked: 4, Joints: 1, Contacts: 1, Collided: 1}, s.Stats())

	s.put(1, 0, level(0))
	s.run(60)
	assert.Len(t, s.told(physics.Resumed), 4)
	for k, body := range bodies {
		s.near(parked[k].Position.Add(v(10, 0, 0)), s.get(body).Position, 0.02, k)
	}
}

func TestAFastBodyParksBeforeAbsentGroundAndHearsOfIt(t *testing.T) {
	s := flat(t)
	body := s.add(rigid.BodyDef{Shape: ball, Position: v(150, 5, 50), Velocity: v(900, 0, 0), Weightless: true})
	s.run(10)
	s.requireState(physics.Parked, body)
	s.put(1, 0, level(0), block(v(1, 0, 0), v(1.1, 20, 100)))
	s.run(10)
	assert.InDelta(t, 192.5, s.get(body).Position.X, 0.02)
}

func TestWhatRunsIntoAParkedBodyIsParkedWithIt(t *testing.T) {
	s := flat(t)
	first := s.add(rigid.BodyDef{Shape: ball, Position: v(191, 5, 50), Velocity: v(5, 0, 0), Weightless: true})
	second := s.add(rigid.BodyDef{Shape: ball, Position: v(185, 5, 50), Velocity: v(5, 0, 0), Weightless: true})
	s.run(120)
	s.requireState(physics.Parked, first, second)
	assert.Len(t, s.told(physics.WasParked), 2)
	assert.Empty(t, s.told(physics.Resumed))
	s.put(1, 0, level(0))
	s.run(10)
	s.near(v(5, 0, 0), s.get(first).Velocity, 1e-4)
	s.near(v(5, 0, 0), s.get(second).Velocity, 1e-4)
}

func TestAParkedBodyCanBeMovedAwayOrRemoved(t *testing.T) {
	s := flat(t)
	bodies := []physics.Body{s.drop(ball, v(300, 5, 50)), s.drop(ball, v(310, 5, 50)), s.drop(ball, v(320, 5, 50))}
	s.run(2)
	require.NoError(t, bodies[0].SetPose(physics.Pose{Position: v(100, 5, 50)}))
	require.NoError(t, bodies[1].Remove())
	s.throw(bodies[2], v(0, 3, 0))
	s.run(2)
	s.requireState(physics.Awake, bodies[0])
	assert.Equal(t, physics.Motion{Pose: physics.Pose{Position: v(320, 5, 50), Rotation: geom.Identity()}, Velocity: v(0, 3, 0), State: physics.Parked}, s.get(bodies[2]))
	assert.Len(t, s.told(physics.WasParked), 3)
	assert.Equal(t, 1, s.Stats().Parked)
}

func TestAParkedBodyStaysPutWhenItsSupportIsTakenAway(t *testing.T) {
	s := flat(t)
	lift := s.kinematic(physics.KinematicDef{Shape: crate, Position: v(50, 0.5, 50)})
	body := s.drop(crate, v(50, 1.5, 50))
	s.run(10)
	s.retire(0)
	s.run(1)
	parked := s.get(body)
	require.NoError(t, lift.SetPose(physics.Pose{Position: v(90, 0.5, 50)}))
	s.run(5)
	assert.Equal(t, parked, s.get(body))
	s.put(0, 0, level(0))
	s.run(60)
	s.near(v(50, 0.5, 50), s.get(body).Position, 0.01)
}

func TestSleepersComeBackAsleepOnlyOnTheSameGround(t *testing.T) {
	plinth := block(v(48, 0, 48), v(52, 3, 52))
	s := flat(t, plinth)
	high, low := s.stack(v(50, 3, 50), 3, geom.Vec3{}), s.stack(v(70, 0, 50), 2, geom.Vec3{})
	all := append(high[:3:3], low...)
	s.run(90)
	asleep := s.motions(all)
	for range 2 {
		s.retire(0)
		s.run(30)
		s.requireState(physics.Parked, all...)
		s.put(0, 0, level(0), plinth)
		s.run(30)
		assert.Equal(t, asleep, s.motions(all))
	}
	assert.Empty(t, s.told(physics.Woke))

	s.retire(0)
	s.run(1)
	s.put(0, 0, level(0))
	s.run(1)
	s.requireState(physics.Awake, high...)
	s.requireState(physics.Asleep, low...)
	s.run(120)
	assert.InDelta(t, 0.5, s.get(high[0]).Position.Y, 0.01)
}

func TestDemotionParksAllButThoseThatNeedOnlyTerrain(t *testing.T) {
	s := empty(t)
	near := s.record(0, 0, landblock.Content{Terrain: terrain(0, 0, level(0)), Statics: []landblock.Static{block(v(48, 0, 48), v(52, 3, 52))}})
	s.publish(near)
	prop := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 3.5, 50), NeverSleep: true})
	shell := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 2, 50), TerrainOnly: true})
	s.run(5)
	s.publish(near.Far())
	s.run(90)
	s.requireState(physics.Parked, prop)
	s.near(v(50, 0.5, 50), s.get(shell).Position, 0.01)
	s.publish(near)
	s.run(30)
	s.requireState(physics.Awake, prop)
	s.near(v(50, 3.5, 50), s.get(prop).Position, 0.01)
}

func TestACommitWakesOnlyWhatTouchesTheChange(t *testing.T) {
	plinth := block(v(48, 0, 48), v(52, 3, 52))
	s := flat(t, plinth)
	on, beside := s.drop(crate, v(50, 3.5, 50)), s.drop(crate, v(52.7, 0.5, 50))
	s.run(60)
	s.put(0, 0, func(x, _ float64) float64 { return max(0, x-57) }, plinth, block(v(53.4, 0, 48), v(54, 5, 52)))
	s.run(5)
	s.requireState(physics.Asleep, on, beside)
	assert.Empty(t, s.told(physics.Woke))

	s.events = nil
	s.put(0, 0, level(0))
	s.run(1)
	s.requireState(physics.Awake, on)
	s.requireState(physics.Asleep, beside)
	require.Len(t, s.told(physics.ContactEnded), 1)
	assert.Equal(t, on, s.told(physics.ContactEnded)[0].Body)
}

func TestAnAwakeBodyLosesItsContactWithARemovedStatic(t *testing.T) {
	s := flat(t, block(v(48, 0, 48), v(52, 3, 52)))
	body := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 3.5, 50), NeverSleep: true})
	s.run(20)
	s.put(0, 0, level(0))
	s.run(1)
	assert.InDelta(t, -g*dt, s.get(body).Velocity.Y, 1e-3)
}

// sleepers spreads crates 2.5 m apart over a flat landblock, and lets them fall asleep.
func sleepers(t testing.TB, count int) *stage {
	s := flat(t)
	for k := range count {
		s.drop(crate, v(5+2.5*float64(k%72), 0.5, 5+2.5*float64(k/72)))
	}
	s.run(40)
	require.Zero(t, s.Stats().Awake)
	return s
}

func TestSleepersCostNoWorkAndACommitLooksOnlyAtThoseNearIt(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	var examined []int
	for _, count := range []int{300, 5000} {
		s := sleepers(t, count)
		s.run(1)
		assert.Equal(t, rigid.Stats{Bodies: count}, s.Stats())
		s.put(0, 0, level(0), block(v(10.5, 0, 9.8), v(12, 1, 10.2)))
		s.run(1)
		assert.Equal(t, 2, s.Stats().Awake)
		examined = append(examined, s.Stats().Examined)
	}
	assert.Equal(t, examined[0], examined[1])
	assert.LessOrEqual(t, examined[0], 16)
}

func TestRisingGroundCarriesWhatLiesOnIt(t *testing.T) {
	for _, rise := range []float64{0.05, 0.3, 2, 50} {
		for _, ticks := range []int{5, 90} { // awake, and asleep
			s := flat(t)
			bodies := append(s.stack(v(50, 0, 50), 5, geom.Vec3{}), s.drop(shape.Sphere(0.05), v(60, 0.05, 50)), s.add(rigid.BodyDef{Shape: log, Rotation: onSide, Position: v(70, 0.5, 50)}))
			s.run(ticks)
			before := s.motions(bodies)
			s.put(0, 0, level(rise))
			s.run(60, func() {
				for k, body := range bodies {
					s.near(before[k].Position.Add(v(0, rise, 0)), s.get(body).Position, 0.015, rise, k)
				}
			})
		}
	}
}

func TestTerrainThatArrivesOverABodyPutsItOnTopUnlessItIsIndoors(t *testing.T) {
	s := empty(t)
	outside, inside := s.drop(crate, v(80, -19.5, 50)), s.drop(crate, v(50, -19.5, 50))
	s.run(3)
	whole := s.record(0, 0, landblock.Content{
		Terrain: terrain(0, 0, hills), Statics: []landblock.Static{block(v(45, -21, 45), v(55, -20, 55))},
		Cells: []landblock.Cell{{Key: 1, Volume: shape.Box(v(5, 2, 5)), Position: v(50, -18, 50)}},
	})
	s.publish(whole.Far())
	s.run(3)
	s.requireState(physics.Parked, outside, inside)
	s.publish(whole)
	s.run(120)
	at := s.get(outside).Position
	assert.InDelta(t, 0.5, at.Y-hills(at.X, at.Z), 0.05)
	s.near(v(50, -19.5, 50), s.get(inside).Position, 0.01)
}

func TestABodyWithinABuriedRockIsPutOnTopOfTheTerrain(t *testing.T) {
	rock, within := block(v(49, -6, 49), v(51, -4, 51)), v(50, -5.5, 50)
	s := empty(t)
	early := s.drop(crate, within)
	s.run(3)
	s.put(0, 0, level(0), rock)
	s.run(60)
	s.near(v(50, 0.5, 50), s.get(early).Position, 0.01)

	s = flat(t, rock)
	late := s.drop(crate, within)
	s.run(60)
	s.near(v(50, 0.5, 50), s.get(late).Position, 0.01)
}

func TestASleeperInACaveIsLeftThereWhenItsLandblockReturns(t *testing.T) {
	floor := block(v(45, -21, 45), v(55, -20, 55))
	s := flat(t, floor)
	s.run(1)
	body := s.drop(crate, v(50, -19.5, 50))
	s.run(60)
	s.retire(0)
	s.run(1)
	s.put(0, 0, level(0), floor)
	s.run(5)
	s.near(v(50, -19.5, 50), s.get(body).Position, 0.01)
	s.requireState(physics.Asleep, body)
}

func TestNoBodyOfAPileEndsUnderTheTerrain(t *testing.T) {
	fixture.SkipUnderRace(t)
	t.Parallel()
	count := 5000
	if testing.Short() {
		count = 600
	}
	s := empty(t)
	s.put(0, 0, bowl)
	bodies := s.heap(count, 22, v(82, 9, 82), true)
	s.run(200)
	least := math.MaxFloat64
	for _, m := range s.motions(bodies) {
		least = min(least, s.root.GroundHeight(m.Position).Distance)
	}
	assert.Greater(t, least, 0.05)
	assert.Empty(t, s.told(physics.Stopped))
}

func TestABodyCrushedIntoASheetStaysAboveIt(t *testing.T) {
	for _, form := range []*shape.Shape{shape.Sphere(0.1), shape.Box(v(0.3, 0.05, 0.3)), shape.Capsule(0.1, 0.2)} {
		s := flat(t)
		body := s.add(rigid.BodyDef{Shape: form, Position: v(50, 0.1, 50), Rotation: onSide, Mass: 0.1})
		s.kinematic(physics.KinematicDef{Shape: shape.Box(v(20, 1, 20)), Position: v(50, 1.5, 50), Velocity: v(0, -1, 0)})
		s.run(60, func() { require.Positive(t, s.get(body).Position.Y, form.Kind()) })
	}
}
