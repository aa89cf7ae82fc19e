package rigid_test

import (
	"fmt"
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

// quad is a level mesh of two triangles.
func quad(half float32) *shape.Shape {
	return shape.Mesh([]geom.Vec3f{{X: -half, Z: -half}, {X: half, Z: -half}, {X: half, Z: half}, {X: -half, Z: half}}, [][3]uint32{{0, 2, 1}, {0, 3, 2}})
}

// anvils are floors that have their tops at a height of 5, about x = z = 50.
var anvils = map[string]func(testing.TB) *stage{
	"terrain": func(t testing.TB) *stage {
		s := empty(t)
		s.publish(s.record(0, 0, landblock.Content{Terrain: &landblock.Terrain{Heights: []float32{5, 5, 5, 5}}}))
		return s
	},
	"mesh": func(t testing.TB) *stage { return bare(t, landblock.Static{Shape: quad(40), Position: v(50, 5, 50)}) },
	"thin": func(t testing.TB) *stage { return bare(t, block(v(10, 4.99, 10), v(90, 5, 90))) },
	"kinematic": func(t testing.TB) *stage {
		s := bare(t)
		s.kinematic(physics.KinematicDef{Shape: shape.Box(v(40, 0.01, 40)), Position: v(50, 4.99, 50)})
		return s
	},
}

// bare is flat with coarse terrain, which is quicker to make.
func bare(t testing.TB, statics ...landblock.Static) *stage {
	s := empty(t)
	s.publish(s.record(0, 0, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}, Statics: statics}))
	return s
}

// stroke drives a press for a distance, holds it there, and takes it back.
func (s *stage) stroke(press physics.Body, velocity geom.Vec3, distance float64, after ...func()) {
	ticks := int(math.Ceil(distance / velocity.Len() / dt))
	velocity = velocity.Unit().Scale(distance / (float64(ticks) * dt))
	s.throw(press, velocity)
	s.run(ticks, after...)
	s.throw(press, geom.Vec3{})
	s.run(20, after...)
	s.throw(press, velocity.Neg())
	s.run(ticks, after...)
	s.throw(press, geom.Vec3{})
	s.run(60, after...)
}

// crushedOnce requires one event for each of some bodies, and no other.
func (s *stage) crushedOnce(press physics.Body, bodies ...physics.Body) {
	s.t.Helper()
	var crushed []uint32
	for _, e := range s.told(physics.Crushed) {
		require.Equal(s.t, press.Thing(), e.Other)
		crushed = append(crushed, uint32(e.Body.Owner().Index))
	}
	var want []uint32
	for _, b := range bodies {
		want = append(want, uint32(b.Owner().Index))
	}
	require.ElementsMatch(s.t, want, crushed)
}

func TestWhatIsCrushedStaysBetweenThePressAndTheFloor(t *testing.T) {
	fixture.SkipUnderRace(t)
	stool := []physics.Part{{Shape: shape.Box(v(0.25, 0.05, 0.25)), Position: v(0, 0.2, 0)}}
	for k := range 4 {
		stool = append(stool, physics.Part{Shape: shape.Box(v(0.02, 0.2, 0.02)), Position: v(0.4*float64(k%2)-0.2, -0.05, 0.4*float64(k/2)-0.2)})
	}
	// Each is 50 cm high.
	victims := map[string]rigid.BodyDef{
		"ball": {Shape: shape.Sphere(0.25)}, "crate": {Shape: shape.Box(v(0.25, 0.25, 0.25))}, "drum": {Shape: shape.Cylinder(0.2, 0.25)},
		"log": {Shape: shape.Capsule(0.25, 0.4), Rotation: onSide}, "prism": {Shape: prism(5, 0.3, 0.25)}, "stool": {Parts: stool},
	}
	presses := map[string]*shape.Shape{"thick": shape.Box(v(3, 0.5, 3)), "thin": shape.Box(v(3, 0.01, 3)), "mesh": quad(3)}
	for floorName, floor := range anvils {
		for victimName, def := range victims {
			for pressName, form := range presses {
				for _, c := range []struct{ speed, end float64 }{{1, 0.05}, {3, -0.4}, {40, 0}} {
					t.Run(fmt.Sprint(floorName, victimName, pressName, c), func(t *testing.T) {
						s := floor(t)
						def.Position = v(50.1, 5.25, 49.7)
						victim := s.add(def)
						press := s.kinematic(physics.KinematicDef{Shape: form, Position: v(50, 5.7+form.Bounds().Max.Y, 50)})
						s.stroke(press, v(0, -c.speed, 0), 0.7-c.end, func() { require.Greater(t, s.get(victim).Position.Y, 5.1, "tick %d", s.Tick()) })
						assert.InDelta(t, 5.25, s.get(victim).Position.Y, 0.01)
						s.crushedOnce(press, victim)
					})
				}
			}
		}
	}
}

func TestACrushedStackKeepsItsOrder(t *testing.T) {
	fixture.SkipUnderRace(t)
	for name, floor := range anvils {
		for _, masses := range [][]float64{{10, 10, 10, 10}, {1, 1000}, {1000, 1}, {50, 1, 500, 5}} {
			for _, speed := range []float64{1, 20} {
				t.Run(fmt.Sprint(name, masses, speed), func(t *testing.T) {
					s := floor(t)
					var stack []physics.Body
					for k, mass := range masses {
						stack = append(stack, s.add(rigid.BodyDef{Shape: shape.Box(v(0.5, 0.15, 0.5)), Position: v(50, 5.15+0.3*float64(k), 50), Mass: mass}))
					}
					height := 0.3*float64(len(masses)) + 0.2
					press := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(3, 0.02, 3)), Position: v(50, 5+height, 50)})
					s.stroke(press, v(0, -speed, 0), height, func() {
						below := 5.0
						for k, b := range stack {
							require.Greater(t, s.get(b).Position.Y, below+0.07, "body %d, tick %d", k, s.Tick())
							below = s.get(b).Position.Y
						}
					})
					assert.InDelta(t, 5+height-0.35, s.get(stack[len(stack)-1]).Position.Y, 0.01)
					s.crushedOnce(press, stack...)
				})
			}
		}
	}
}

func TestARowIsPushedAlongAndCrushedOnlyAtTheWall(t *testing.T) {
	for _, speed := range []float64{2, 10, 60} {
		t.Run(fmt.Sprint(speed), func(t *testing.T) {
			s := bare(t, landblock.Static{Shape: quad(49), Position: v(60, 0, 50), Rotation: geom.AxisAngle(v(0, 0, 1), math.Pi/2)})
			var row []physics.Body
			for k, mass := range []float64{1, 2000, 5, 5, 300, 1} {
				row = append(row, s.add(rigid.BodyDef{Shape: shape.Box(v(0.25, 0.25, 0.4)), Position: v(53+0.6*float64(k), 0.25, 50), Mass: mass}))
			}
			press := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.02, 20, 9)), Position: v(52, 0, 50)})
			s.stroke(press, v(speed, 0, 0), 7.9, func() {
				for k, b := range row {
					require.Less(t, s.get(b).Position.X, 59.9, "body %d, tick %d", k, s.Tick())
					if len(s.told(physics.Crushed)) == 0 {
						require.Greater(t, s.get(b).Position.X, s.get(press).Position.X+0.1, "body %d, tick %d", k, s.Tick())
					} else if speed == 2 {
						require.Greater(t, s.told(physics.Crushed)[0].Tick, uint64(145))
					}
				}
			})
			for _, b := range row {
				assert.Greater(t, s.get(b).Position.X, 52.2)
			}
			assert.NotEmpty(t, s.told(physics.Crushed))
		})
	}
}

func TestWhatWasCrushedIsHeldAndThenNotThrownAfterThePress(t *testing.T) {
	for _, speed := range []float64{1, 13, 60} {
		s := bare(t, landblock.Static{Shape: quad(20), Position: v(60, 0, 50), Rotation: geom.AxisAngle(v(0, 0, 1), math.Pi/2)})
		victim := s.add(rigid.BodyDef{Shape: crate, Position: v(59.5, 5, 50), Mass: 5})
		press := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.1, 20, 9)), Position: v(58.89, 0, 50)})
		s.stroke(press, v(speed, 0, 0), 0.9, func() {
			m := s.get(victim)
			require.Less(t, math.Abs(m.Velocity.X), 1.5, "%g m/s, tick %d", speed, s.Tick())
			require.True(t, s.get(press).Position.X < 59.2 || m.Position.Y > 4.95, "%g m/s, tick %d: %v", speed, s.Tick(), m)
		})
		s.crushedOnce(press, victim)
	}
}

func TestALiftStillCarriesWhatItHasCrushedAgainstACeiling(t *testing.T) {
	for _, beyond := range []float64{-0.1, 0.3} {
		s := bare(t, landblock.Static{Shape: quad(20), Position: v(50, 5, 50)})
		lift := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(2, 0.02, 2)), Position: v(50, 2.98, 50)})
		cargo := s.drop(crate, v(50, 3.5, 50))
		s.stroke(lift, v(0, 1, 0), 2+beyond, func() { require.Less(t, s.get(cargo).Position.Y, 4.7) })
		s.run(120)
		s.near(v(50, 3.5, 50), s.get(cargo).Position, 0.02)
		s.crushedOnce(lift, cargo)
	}
}

func TestAPressThatStopsLetsItsVictimSleepAndOneThatHasGoneLetsGo(t *testing.T) {
	s := anvils["mesh"](t)
	victim := s.drop(ball, v(50, 5.5, 50))
	press := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(3, 0.1, 3)), Position: v(50, 6.2, 50), Velocity: v(0, -1, 0)})
	s.run(60)
	s.throw(press, geom.Vec3{})
	s.run(90)
	s.requireState(physics.Asleep, victim)
	s.throw(press, v(0, -2, 0))
	s.run(90)
	s.throw(victim, v(0, 4, 0))
	s.run(20)
	assert.Greater(t, s.get(victim).Position.Y, 6.2)
	s.crushedOnce(press, victim)
}

func TestADoorCrushesABallAgainstAWallAndLeavesItInFront(t *testing.T) {
	s := bare(t, block(v(40, 0, 49.9), v(60, 4, 49.92)))
	victim := s.drop(shape.Sphere(0.15), v(51.5, 0.15, 50.07))
	door := s.kinematic(physics.KinematicDef{
		Parts: []physics.Part{{Shape: shape.Box(v(2, 1.5, 0.02)), Position: v(2, 1, 0)}}, Position: v(50, 0, 50), Rotation: geom.AxisAngle(v(0, 1, 0), -0.5),
	})
	for _, spin := range []float64{1, 0, -1, 0} {
		require.NoError(t, door.SetVelocity(geom.Vec3{}, v(0, spin, 0)))
		s.run(32, func() { require.Greater(t, s.get(victim).Position.Z, 49.98) })
	}
	m := s.get(door)
	assert.Negative(t, m.Rotation.Inverse().Rotate(s.get(victim).Position.Sub(m.Position)).Z)
	s.crushedOnce(door, victim)
}

func TestCrushingAllocatesNothing(t *testing.T) {
	fixture.SkipUnderRace(t)
	s := anvils["mesh"](t)
	s.drop(crate, v(50, 5.5, 50))
	s.drop(crate, v(50, 6.5, 50))
	s.kinematic(physics.KinematicDef{Shape: shape.Box(v(3, 5, 3)), Position: v(50, 12, 50), Velocity: v(0, -1, 0)})
	s.run(60)
	require.Len(t, s.told(physics.Crushed), 2)
	assert.Zero(t, testing.AllocsPerRun(50, func() { _ = s.Step() }))
}
