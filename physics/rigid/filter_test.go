package rigid_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// filter makes two bodies pass through each other, or ends that.
type filter func(a, b physics.Body, on bool)

// eachFilter runs a test with an ignored pair, and with a group that either of two bodies joins last and leaves.
func eachFilter(t *testing.T, test func(t *testing.T, pass filter)) {
	group := func(t *testing.T, staying, moving physics.Body, on bool) {
		if on {
			require.NoError(t, staying.SetGroup(7))
			require.NoError(t, moving.SetGroup(7))
		} else {
			require.NoError(t, moving.SetGroup(8))
		}
	}
	t.Run("pair", func(t *testing.T) {
		test(t, func(a, b physics.Body, on bool) { require.NoError(t, a.SetIgnored(b, on)) })
	})
	t.Run("group of the first", func(t *testing.T) {
		test(t, func(a, b physics.Body, on bool) { group(t, b, a, on) })
	})
	t.Run("group of the second", func(t *testing.T) {
		test(t, func(a, b physics.Body, on bool) { group(t, a, b, on) })
	})
}

// archers each add something that holds the point (50, 0.7, 50), in a group.
var archers = map[string]func(s *stage, group physics.Group) physics.Body{
	"character": func(s *stage, group physics.Group) physics.Body {
		return fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50, 0, 50), Group: group})).Body
	},
	"kinematic": func(s *stage, group physics.Group) physics.Body {
		return s.kinematic(physics.KinematicDef{Shape: crate, Position: v(50, 0.5, 50), Group: group})
	},
	"dynamic": func(s *stage, group physics.Group) physics.Body {
		return s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Mass: 20, Group: group})
	},
	"vehicle": func(s *stage, group physics.Group) physics.Body {
		return s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, rideHeight, 50), Group: group}}).Body
	},
}

func TestAnArrowLeavesItsArcherAndHitsTheNextThing(t *testing.T) {
	for name, addArcher := range archers {
		for _, group := range []physics.Group{0, 4} {
			for _, speed := range []float64{3, 200} {
				s := flat(t)
				archer := addArcher(s, group)
				target := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.01, 1, 1)), Position: v(56, 1, 50), Group: 5})
				s.run(120)
				before := s.get(archer).Position
				arrow := s.add(rigid.BodyDef{Shape: shape.Sphere(0.05), Position: v(49.8, 0.7, 50), Velocity: v(speed, 0, 0), Mass: 2, Weightless: true, Group: group})
				if group == 0 {
					require.NoError(t, arrow.SetIgnored(archer, true))
				}
				s.events = nil
				s.run(150)
				s.near(before, s.get(archer).Position, 1e-3, name, group, speed)
				s.near(v(55.94, 0.7, 50), s.get(arrow).Position, 0.03, name, group, speed)
				for _, e := range s.told(physics.ContactBegan) {
					assert.Equal(t, [2]any{arrow, target.Thing()}, [2]any{e.Body, e.Other}, name)
				}
			}
		}
	}
}

func TestASleeperFallsThroughWhatItComesToIgnore(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		for name, addSupport := range archers {
			s := flat(t)
			support := addSupport(s, 0)
			s.run(60)
			top := s.Table().Owners.At(int32(support.Owner().Index)).Bounds.Max.Y
			lid := s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.05, 0.3)), Position: v(50, top+0.05, 50), Mass: 5})
			s.run(200)
			s.requireState(physics.Asleep, lid)
			require.Greater(t, s.get(lid).Position.Y, 0.9, name)
			pass(lid, support, true)
			s.run(90)
			assert.InDelta(t, 0.05, s.get(lid).Position.Y, 0.01, name)
			assert.Len(t, s.told(physics.ContactEnded), 1, name)
		}
	})
}

func TestSleepersThatOverlapPartWhenTheyStopIgnoringEachOther(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		for _, name := range []string{"kinematic", "dynamic"} {
			s := flat(t)
			other, box := archers[name](s, 0), s.drop(crate, v(50.8, 0.5, 50))
			pass(box, other, true)
			s.run(90)
			s.requireState(physics.Asleep, box)
			s.near(v(50.8, 0.5, 50), s.get(box).Position, 0.01)
			pass(box, other, false)
			s.run(90)
			assert.Greater(t, s.get(box).Position.X-s.get(other).Position.X, 0.99, name)
		}
	})
}

func TestABodyInFreeFlightMeetsWhatItStopsIgnoring(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		for _, ignored := range []bool{true, false} {
			s := flat(t)
			wall := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.05, 3, 3)), Position: v(60, 20, 50)})
			shot := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 20, 50), Velocity: v(10, 0, 0), Weightless: true})
			pass(shot, wall, true)
			s.run(50)
			pass(shot, wall, ignored)
			s.run(40)
			assert.Equal(t, ignored, s.get(shot).Position.X > 60)
		}
	})
}

func TestACharacterNeitherMeetsNorPushesNorStandsOnWhatItIgnores(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		for name, addOther := range archers {
			s := flat(t)
			other, walker := addOther(s, 0), fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(47, 0, 50)}))
			pass(walker.Body, other, true)
			s.run(90)
			before := s.get(other).Position
			require.NoError(t, walker.Move(v(3, 0, 0)))
			s.run(120)
			s.near(v(53, 0, 50), s.get(walker.Body).Position, 0.03, name)
			s.near(before, s.get(other).Position, 1e-3, name)
		}
		s := flat(t)
		stool, walker := archers["kinematic"](s, 0), fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50, 1.02, 50)}))
		s.run(10)
		require.Equal(t, stool.Thing(), fixture.Must(walker.Footing()).Ground)
		pass(walker.Body, stool, true)
		s.run(60)
		s.near(v(50, 0, 50), s.get(walker.Body).Position, 0.03)
	})
}

func TestWheelsDoNotStandOnWhatTheChassisIgnores(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		s := flat(t)
		deck := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(4, 0.1, 4)), Position: v(50, 0.1, 50)})
		c := s.car(v(50, 0.2+rideHeight, 50), geom.Vec3{})
		s.run(200)
		s.requireState(physics.Asleep, c.Body)
		pass(c.Body, deck, true)
		s.run(200)
		assert.InDelta(t, rideHeight, c.now().Position.Y, 0.02)
	})
}

func TestARiderLeavesThroughTheWallOfACarrierThatItIgnores(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		s := flat(t)
		van := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.05, 2, 2)), Position: v(52, 5, 50), Velocity: v(0, 0, 1)})
		require.NoError(t, s.SetFrame(van, geom.Box{}.Grow(4)))
		shot := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: v(50, 5, 50), Velocity: v(60, 0, 0), Weightless: true})
		pass(shot, van, true)
		s.run(10)
		s.near(v(60, 5, 50), s.get(shot).Position, 0.01)
	})
}

func TestASensorDoesNotSenseWhatItIgnoresButDoesWhatItIsJoinedTo(t *testing.T) {
	eachFilter(t, func(t *testing.T, pass filter) {
		s := flat(t)
		sensor, box := s.kinematic(physics.KinematicDef{Shape: ball, Position: v(50, 1, 50), Sensor: true}), s.drop(crate, v(50, 0.5, 50))
		s.join(rigid.JointDef{Kind: rigid.Weld, A: box, B: sensor, Anchor: v(50, 1, 50)})
		for k, want := range [][2]int{{1, 0}, {1, 1}, {2, 1}} {
			if k > 0 {
				pass(sensor, box, k == 1)
			}
			s.run(2)
			assert.Equal(t, want, [2]int{len(s.told(physics.SensorEntered)), len(s.told(physics.SensorLeft))})
		}
	})
}

func TestABadPairIsRefused(t *testing.T) {
	s := flat(t)
	a, gone, foreign := s.drop(crate, v(50, 1, 50)), s.drop(crate, v(55, 1, 50)), flat(t).drop(crate, v(50, 1, 50))
	require.NoError(t, gone.Remove())
	assert.ErrorIs(t, a.SetIgnored(a, true), collision.ErrArgument)
	assert.ErrorIs(t, a.SetIgnored(foreign, true), collision.ErrArgument)
	assert.ErrorIs(t, a.SetIgnored(gone, true), collision.ErrStale)
	assert.ErrorIs(t, a.SetIgnored(physics.Body{}, true), collision.ErrStale)
	assert.ErrorIs(t, gone.SetIgnored(a, true), collision.ErrStale)
	assert.ErrorIs(t, gone.SetGroup(1), collision.ErrStale)
}

func TestGroupsAndIgnoredPairsAreHashed(t *testing.T) {
	s := empty(t)
	a, b := archers["kinematic"](s, 0), archers["character"](s, 0)
	hash := func() uint64 { return fixture.Must(s.Hash()) }
	plain := hash()
	require.NoError(t, a.SetIgnored(b, true))
	assert.NotEqual(t, plain, hash())
	require.NoError(t, b.SetIgnored(a, false))
	assert.Equal(t, plain, hash())
	require.NoError(t, a.SetGroup(2))
	assert.NotEqual(t, plain, hash())

	require.NoError(t, a.SetIgnored(b, true))
	hash()
	require.NoError(t, b.Remove())
	alone := empty(t)
	archers["kinematic"](alone, 2)
	assert.Equal(t, fixture.Must(alone.Hash()), hash())
}

// filterModel is what a world should hold.
type filterModel struct {
	bodies  []physics.Body
	groups  []physics.Group
	ignored [][2]physics.Body
	joints  []modelJoint
}

type modelJoint struct {
	rigid.Joint
	def rigid.JointDef
}

func (m *filterModel) clone() filterModel {
	return filterModel{slices.Clone(m.bodies), slices.Clone(m.groups), slices.Clone(m.ignored), slices.Clone(m.joints)}
}

func (m *filterModel) check(t *rapid.T, s *stage) {
	require.ElementsMatch(t, m.bodies, slices.Collect(s.Bodies()))
	require.Len(t, slices.Collect(s.Joints()), len(m.joints))
	for k, a := range m.bodies {
		var own []rigid.Joint
		for _, j := range m.joints {
			if j.def.A == a || j.def.B == a {
				own = append(own, j.Joint)
			}
		}
		require.Equal(t, own, slices.Collect(s.JointsOf(a)))
		require.Equal(t, m.groups[k], fixture.Must(a.Group()))
		for n, b := range m.bodies {
			if a == b {
				continue
			}
			ignored := slices.Contains(m.ignored, [2]physics.Body{a, b})
			joined := slices.ContainsFunc(m.joints, func(j modelJoint) bool {
				return !j.def.Collide && (j.def.A == a && j.def.B == b || j.def.A == b && j.def.B == a)
			})
			require.Equal(t, ignored, fixture.Must(a.Ignores(b)))
			require.Equal(t, !ignored && !joined && (m.groups[k] == 0 || m.groups[k] != m.groups[n]),
				s.Table().MayCollide(int32(a.Owner().Index), int32(b.Owner().Index)))
		}
	}
}

func TestTheFilterFollowsAModelThroughRemovalsAndRestores(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := empty(t)
		var m, savedModel filterModel
		var saved physics.Snapshot
		require.NoError(r, s.Save(&saved))
		pick := func() int { return rapid.IntRange(0, len(m.bodies)-1).Draw(r, "body") }
		group := func() physics.Group { return physics.Group(rapid.IntRange(0, 3).Draw(r, "group")) }
		for range 30 {
			for len(m.bodies) < 5 {
				m.groups = append(m.groups, group())
				m.bodies = append(m.bodies, s.add(rigid.BodyDef{Shape: ball, Position: v(50, 9, 50), Group: m.groups[len(m.bodies)]}))
			}
			k, on := pick(), rapid.Bool().Draw(r, "on")
			a, b := m.bodies[k], m.bodies[pick()]
			switch op := rapid.IntRange(0, 9).Draw(r, "op"); {
			case op < 3 && a != b:
				require.NoError(r, a.SetIgnored(b, on))
				m.ignored = slices.DeleteFunc(m.ignored, func(p [2]physics.Body) bool { return p == [2]physics.Body{a, b} || p == [2]physics.Body{b, a} })
				if on {
					m.ignored = append(m.ignored, [2]physics.Body{a, b}, [2]physics.Body{b, a})
				}
			case op < 5 && a != b:
				def := rigid.JointDef{Kind: rigid.Spherical, A: a, B: b, Anchor: v(50, 9, 50), Collide: on}
				m.joints = append(m.joints, modelJoint{s.join(def), def})
			case op == 5 && len(m.joints) > 0:
				k %= len(m.joints)
				require.NoError(r, m.joints[k].Remove())
				m.joints = slices.Delete(m.joints, k, k+1)
			case op == 6:
				require.NoError(r, a.Remove())
				m.bodies, m.groups = slices.Delete(m.bodies, k, k+1), slices.Delete(m.groups, k, k+1)
				m.joints = slices.DeleteFunc(m.joints, func(j modelJoint) bool { return j.def.A == a || j.def.B == a })
				m.ignored = slices.DeleteFunc(m.ignored, func(p [2]physics.Body) bool { return p[0] == a || p[1] == a })
			case op == 7:
				m.groups[k] = group()
				require.NoError(r, a.SetGroup(m.groups[k]))
			case op == 8 && on:
				require.NoError(r, s.Save(&saved))
				savedModel = m.clone()
			case op == 8:
				require.NoError(r, s.Restore(&saved))
				m = savedModel.clone()
			}
			m.check(r, s)
		}
	})
}

func TestAFastBodyAndACharacterPassThroughAKinematicMeshThatTheyIgnore(t *testing.T) {
	sheet := shape.Mesh([]geom.Vec3f{{X: -9, Z: -9}, {Z: 9}, {X: 9, Z: -9}}, [][3]uint32{{0, 1, 2}})
	eachFilter(t, func(t *testing.T, pass filter) {
		for _, ignored := range []bool{true, false} {
			s := flat(t)
			deck := s.kinematic(physics.KinematicDef{Shape: sheet, Position: v(50, 3, 50), Velocity: v(0.1, 0, 0)})
			shot := s.add(rigid.BodyDef{Shape: ball, Position: v(50, 6, 48), Velocity: v(0, -80, 0)})
			walker := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50, 3.02, 51)}))
			for _, body := range []physics.Body{shot, walker.Body} {
				if ignored {
					pass(body, deck, true)
				}
			}
			s.run(90)
			assert.Equal(t, ignored, s.get(shot).Position.Y < 3)
			assert.Equal(t, ignored, s.get(walker.Body).Position.Y < 3)
		}
	})
}
