package physics_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func (s *stage) kinematic(form *shape.Shape, at, velocity geom.Vec3) physics.Body {
	return fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: form, Position: at, Velocity: velocity}))
}

func (s *stage) told(kind physics.EventKind) (events []physics.Event) {
	for _, e := range s.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

func placeOf(b physics.Body) geom.Vec3 { return fixture.Must(b.Position()) }

// slabs returns a box and a mesh of the same size.
func slabs(half geom.Vec3) []*shape.Shape {
	return []*shape.Shape{shape.Box(half), asMesh(cuboid(half.Neg(), half)).Shape}
}

func TestAWallOfAnyThicknessAndSpeedPushesACharacterAhead(t *testing.T) {
	for _, thickness := range []float64{0.002, 0.05, 2} {
		for _, speed := range []float64{0.3, 30, 100, 900} {
			for _, form := range slabs(v(thickness/2, 2, 3)) {
				for _, wish := range []float64{0, -6} {
					s := level()
					a := s.spawn(v(10, 0, 50))
					must(a.Move(v(wish, 0, 0)))
					wall := s.kinematic(form, v(9.4-thickness/2, 2, 50), v(speed, 0, 0))
					s.run(int(min(90, 9000/speed)))
					require.InDelta(t, thickness/2+0.4+skin, a.at().X-placeOf(wall).X, 0.011, "%g m at %g m/s", thickness, speed)
					require.True(t, a.footing().Grounded)
					require.Empty(t, s.told(physics.Crushed))
				}
			}
		}
	}
}

func TestAWallDrivesAQueueOfCharactersInAnyOrder(t *testing.T) {
	for _, speed := range []float64{1.5, 20, 100} {
		for _, order := range [][]int{{0, 1, 2, 3}, {3, 2, 1, 0}, {2, 0, 3, 1}} {
			s, queue := level(), make([]actor, len(order))
			for _, place := range order {
				queue[place] = s.spawn(v(10+0.9*float64(place), 0, 50))
			}
			wall := s.kinematic(shape.Box(v(0.02, 2, 3)), v(9, 2, 50), v(speed, 0, 0))
			for range 90 {
				s.run(1)
				behind := placeOf(wall).X - 0.38
				for _, a := range queue {
					require.Greater(t, a.at().X-behind, 0.79, "%v at %g m/s", order, speed)
					behind = a.at().X
				}
			}
			assert.Empty(t, s.told(physics.Crushed))
		}
	}
}

func TestAFastBladeNeverPassesThroughACharacter(t *testing.T) {
	for _, spin := range []float64{2, 15, 40, 120} {
		for phase := range 8 {
			s := level()
			a := s.spawn(v(52, 0, 50))
			blade := fixture.Must(s.AddKinematic(physics.KinematicDef{
				Parts:    []physics.Part{{Shape: shape.Box(v(4, 1, 0.01)), Position: v(4, 0, 0)}},
				Position: v(50, 1, 50), Rotation: geom.AxisAngle(v(0, 1, 0), -0.3-0.2*float64(phase)), Spin: v(0, spin, 0),
			}))
			for range 90 {
				s.run(1)
				m := fixture.Must(blade.Motion())
				local := m.Rotation.Inverse().Rotate(a.at().Sub(m.Position))
				if local.Len() > 7.9 {
					break // it has slid off the tip
				}
				require.Less(t, local.Z, -0.4, "at %g rad/s", spin)
			}
			assert.Greater(t, a.at().Sub(v(52, 0, 50)).Len(), 0.3)
		}
	}
}

func TestASlantedWallSlidesACharacterOutOfAPushersWay(t *testing.T) {
	slant := landblock.Static{Shape: shape.Box(v(0.1, 3, 10)), Position: v(54, 3, 50), Rotation: geom.AxisAngle(v(0, 1, 0), 0.7)}
	for _, speed := range []float64{1, 30} {
		s := level(slant)
		a := s.spawn(v(52, 0, 50))
		wall := s.kinematic(shape.Box(v(0.02, 2, 30)), v(51, 2, 50), v(speed, 0, 0))
		s.run(int(360 / speed))
		assert.InDelta(t, 0.44, a.at().X-placeOf(wall).X, 0.011)
		assert.Empty(t, s.told(physics.Crushed))
	}
}

// press drives a body some way at a speed, holds it there, and takes it back.
func (s *stage) press(b physics.Body, way geom.Vec3, speed float64, each func()) {
	ticks := max(1, int(60*way.Len()/speed))
	for _, sign := range []float64{1, 0, -1, 0} {
		must(b.SetVelocity(way.Scale(sign*60/float64(ticks)), geom.Vec3{}))
		for range ticks + 30*int(1-sign*sign) {
			s.run(1)
			each()
		}
	}
}

func TestACrushedCharacterStaysOnItsOwnSide(t *testing.T) {
	for _, speed := range []float64{0.7, 6, 60} {
		for k := range 2 {
			name := fmt.Sprint(speed, " m/s, form ", k)
			crushed := func(s *stage, a actor, by physics.Body, want geom.Vec3) {
				t.Helper()
				require.Len(t, s.told(physics.Crushed), 1, name)
				assert.Equal(t, by.Thing(), s.told(physics.Crushed)[0].Other, name)
				assert.InDelta(t, 0, a.at().Sub(want).Len(), 0.03, "%s: at %v", name, a.at())
				assert.False(t, a.footing().Crushed, name)
				assert.True(t, a.footing().Grounded, name)
			}
			// A lift stops 20 cm under a ceiling.
			s := level(asMesh(cuboid(v(40, 8, 40), v(60, 8.01, 60))))
			lift := s.kinematic(slabs(v(2, 0.02, 2))[k], v(50, 5, 50), geom.Vec3{})
			a := s.spawn(v(50.3, 5.05, 50))
			s.press(lift, v(0, 2.78, 0), speed, func() { require.Less(t, a.at().Y, 6.2) })
			crushed(s, a, lift, v(50.3, 5.04, 50))

			// A thin press comes down to 10 cm over a floor.
			s = level(asMesh(cuboid(v(40, 4.99, 40), v(60, 5, 60))))
			a = s.spawn(v(50.3, 5, 50))
			ram := s.kinematic(slabs(v(2, 0.02, 2))[k], v(50, 8, 50), geom.Vec3{})
			s.press(ram, v(0, -2.88, 0), speed, func() { require.InDelta(t, 5.02, a.at().Y, 0.011) })
			crushed(s, a, ram, v(50.3, 5.02, 50))

			// A thin wall closes on another kinematic wall, while the character walks into it.
			s = level()
			a = s.spawn(v(50, 0, 50))
			s.kinematic(slabs(v(0.02, 2, 4))[k], v(51.02, 2, 50), geom.Vec3{})
			ram = s.kinematic(slabs(v(0.02, 2, 4))[k], v(49, 2, 50), geom.Vec3{})
			must(a.Move(v(-3, 0, 0)))
			s.press(ram, v(1.9, 0, 0), speed, func() { require.Less(t, a.at().X, 50.6) })
			crushed(s, a, ram, v(49.44, 0.02, 50))
		}
	}
}

func TestACharacterCanEdgeOutFromUnderAPress(t *testing.T) {
	s := level()
	a := s.spawn(v(50, 0, 50))
	ram := s.kinematic(shape.Box(v(1, 0.5, 1)), v(50, 2.5, 50), v(0, -1, 0))
	s.run(60)
	must(ram.SetVelocity(geom.Vec3{}, geom.Vec3{}))
	require.True(t, a.footing().Crushed)
	trip := a.walk(v(2, 0, 0), 90)
	assert.Greater(t, trip.end.X, 52.5)
	assert.Less(t, trip.high.Y, 0.03)
	assert.False(t, a.footing().Crushed)
}

func TestPassengersKeepTheirPlacesInAnyOrder(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0}} {
		s, passengers := level(), make([]actor, len(order))
		deck := s.kinematic(shape.Box(v(6, 0.1, 6)), v(10, 1, 50), geom.Vec3{})
		for _, place := range order {
			passengers[place] = s.spawn(v(10+0.83*float64(place), 1.12, 50))
		}
		for tick := range 120 {
			must(deck.SetVelocity(v(float64(tick), 0, 0), v(0, 0.5, 0)))
			if tick == 60 {
				must(passengers[1].Jump(0.5))
				must(deck.SetVelocity(v(59, 0, 0), v(0, 0.5, 0)))
			}
			s.run(1)
			m := fixture.Must(deck.Motion())
			for place, a := range passengers {
				if local := m.Rotation.Inverse().Rotate(a.at().Sub(m.Position)); tick < 60 || place == 2 {
					require.InDelta(t, 0, local.Sub(v(0.83*float64(place), 0.12, 0)).Len(), 1e-3, "%v in tick %d", order, tick)
				}
			}
		}
	}
}

func TestARiderCrossesAbsentGroundAndCannotGetOffIntoIt(t *testing.T) {
	s := level()
	s.put(3, landblock.Content{Terrain: fixture.Flat(0)})
	deck := s.kinematic(shape.Box(v(3, 0.1, 2)), v(180, 1, 50), geom.Vec3{})
	a := s.spawn(v(180, 1.12, 50))
	must(deck.SetVelocity(v(30, 0, 0), geom.Vec3{}))
	s.run(40)
	for leg, wish := range []geom.Vec3{{Z: 5}, {X: 9}, {X: -4, Z: -4}, {X: -50}} {
		for tick := range 180 {
			if leg > 0 && tick%70 == 0 {
				must(a.Jump(4))
			}
			a.walk(wish, 1)
			require.True(t, a.at().Sub(placeOf(deck)).Sub(v(0, 0.6, 0)).Mul(v(1/3.4, 1, 1/2.4)).Within(1), "leg %d, tick %d", leg, tick)
		}
	}
	require.Empty(t, s.told(physics.WasParked))
	a.walk(geom.Vec3{}, 120)
	assert.InDelta(t, skin, a.walk(v(0, 0, -3), 90).end.Y, 0.011, "it gets off where there is ground")
}

func TestAPlacedCharacterMovesWithItsPlatformAtOnce(t *testing.T) {
	s := level()
	deck := s.kinematic(shape.Box(v(1, 0.1, 1)), v(20, 5, 50), v(80, 0, 0))
	a := actor{fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(20, 5.12, 50)})), s}
	for range 3 {
		s.run(10)
		assert.InDelta(t, 0, a.at().Sub(placeOf(deck)).Sub(v(0, 0.12, 0)).Len(), 1e-6)
		must(a.SetPose(physics.Pose{Position: a.at()}))
	}
	assert.Empty(t, s.events)
}
