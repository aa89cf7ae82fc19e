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
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func (s *stage) character(feet geom.Vec3) physics.Character {
	c, err := s.AddCharacter(physics.CharacterDef{Position: feet})
	require.NoError(s.t, err)
	return c
}

func TestACharacterPushesALightBodyButNotAHeavyOne(t *testing.T) {
	for mass, moves := range map[float64]bool{10: true, 5000: false} {
		s := flat(t)
		body := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.5, 3)), Position: v(53, 0.5, 50), Mass: mass})
		c := s.character(v(50, 0, 50))
		s.run(60)
		require.NoError(t, c.Move(v(2, 0, 0)))
		s.run(180)
		if gone := s.get(body).Position.X - 53; moves {
			assert.InDelta(t, 4, gone, 0.6)
		} else {
			assert.InDelta(t, 0, gone, 0.01)
		}
		assert.InDelta(t, 1.4, s.get(body).Position.X-s.get(c.Body).Position.X, 0.1)
	}
}

func TestACharacterStandsOnABodyAndWeighsOnIt(t *testing.T) {
	s := flat(t)
	stool := s.add(rigid.BodyDef{Shape: crate, Position: v(40, 0.5, 50), Mass: 5})
	sitter := s.character(v(40.1, 1.05, 50))
	plank := s.add(rigid.BodyDef{Shape: shape.Box(v(3, 0.1, 1)), Position: v(50, 1, 50), Mass: 50})
	hinge := s.join(rigid.JointDef{Kind: rigid.Revolute, A: plank, Anchor: v(50, 1, 50), Axis: v(0, 0, 1), Limits: &rigid.Limits{Low: -0.2, High: 0.2}})
	s.run(90)
	s.requireState(physics.Asleep, stool, plank)
	s.character(v(52, 1.15, 50))
	s.run(120)
	s.near(v(40, 0.5, 50), s.get(stool).Position, 0.01)
	s.near(v(40.1, 1, 50), s.get(sitter.Body).Position, 0.06)
	assert.InDelta(t, -0.2, s.state(hinge).Position, 0.01)
}

func TestABallBouncesOffACharacter(t *testing.T) {
	s := flat(t)
	s.character(v(50, 0, 50))
	body := s.add(rigid.BodyDef{Shape: shape.Sphere(0.1), Position: v(45, 1, 50), Velocity: v(20, 0, 0), Mass: 0.5, Restitution: 0.5, Weightless: true})
	s.run(30)
	s.near(v(-10, 0, 0), s.get(body).Velocity, 0.3)
}

func TestACharacterDoesNotPressLightBoxesIntoTheFloor(t *testing.T) {
	for _, mass := range []float64{0.01, 0.1, 1} {
		for layers := 1; layers <= 2; layers++ {
			s := flat(t)
			var top physics.Body
			for k := range layers {
				top = s.add(rigid.BodyDef{Shape: shape.Box(v(0.5, 0.15, 0.5)), Position: v(50, 0.15+0.3*float64(k), 50), Mass: mass})
			}
			fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(50.1, 0.3*float64(layers)+0.05, 50)}))
			s.run(180)
			s.near(v(50, 0.3*float64(layers)-0.15, 50), s.get(top).Position, 0.0125*float64(layers), fmt.Sprint(layers, " of ", mass, " kg"))
		}
	}
}

func (s *stage) person(feet geom.Vec3, mass float64) physics.Character {
	return fixture.Must(s.AddCharacter(physics.CharacterDef{Position: feet, Mass: mass}))
}

func TestABodyAndACharacterShareABlowByTheirMasses(t *testing.T) {
	for _, own := range []float64{20, 80, 400} {
		for _, mass := range []float64{5, 80, 1500} {
			for _, speed := range []float64{3, 20, 120} {
				s := flat(t)
				c := s.person(v(50, 0, 50), own)
				s.run(5)
				plate := s.add(rigid.BodyDef{Shape: shape.Box(v(0.02, 0.5, 0.5)), Position: v(47.1, 0.92, 50), Velocity: v(speed, 0, 0), Mass: mass, Weightless: true})
				for s.get(plate).Velocity.X == speed {
					s.run(1)
				}
				s.run(1)
				want, name := speed*mass/(mass+own), fmt.Sprint(mass, " kg at ", speed, " m/s on ", own, " kg")
				// Its feet have had two ticks to slow it.
				assert.InDelta(t, want, s.get(c.Body).Velocity.X, 0.3+0.02*want, name)
				assert.InDelta(t, want, s.get(plate).Velocity.X, 0.3+0.02*want, name)
				s.run(20, func() { require.Greater(t, s.get(c.Body).Position.X, s.get(plate).Position.X+0.3, name) })
			}
		}
	}
}

func TestAKnockedCharacterSkidsToAStopAndPassesTheBlowOn(t *testing.T) {
	s := flat(t)
	first, second := s.character(v(50, 0, 50)), s.character(v(51, 0, 50))
	s.add(rigid.BodyDef{Shape: ball, Position: v(48, 0.92, 50), Velocity: v(9, 0, 0), Mass: 80, Weightless: true})
	s.run(180)
	// The three go on at 3 m/s, and two of them brake at 8 m/s².
	assert.InDelta(t, 51+9/(2*16.0/3), s.get(second.Body).Position.X, 0.3)
	assert.InDelta(t, 0.85, s.get(second.Body).Position.X-s.get(first.Body).Position.X, 0.1)
	s.near(geom.Vec3{}, s.get(second.Body).Velocity, 0.01)
}

func TestABodyStopsAgainstACharacterThatHasItsBackToAWall(t *testing.T) {
	for _, mass := range []float64{200, 1500, 1e5} {
		for _, speed := range []float64{2, 15, 90} {
			for _, room := range []float64{0, 0.3, 2} {
				s, name := flat(t, block(v(50.42+room, 0, 40), v(50.5+room, 5, 60))), fmt.Sprint(mass, " kg at ", speed, " m/s, with ", room, " m")
				c := s.character(v(50, 0, 50))
				plate := s.add(rigid.BodyDef{Shape: shape.Box(v(0.05, 0.8, 1)), Position: v(48, 0.92, 50), Velocity: v(speed, 0, 0), Mass: mass, Weightless: true})
				s.run(150, func() { require.Greater(t, s.get(c.Body).Position.X-s.get(plate).Position.X, 0.3, name) })
				assert.LessOrEqual(t, s.get(c.Body).Position.X, 50.011+room, name)
				assert.Less(t, s.get(plate).Velocity.X, 0.05, name)
			}
		}
	}
}

func TestACharacterBearsWhatLandsOnItAndIsCrushedByTooMuch(t *testing.T) {
	for mass, crushes := range map[float64]int{30: 0, 5000: 1} {
		s := flat(t)
		c := s.character(v(50, 0, 50))
		slab := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.1, 1)), Position: v(50, 2.5, 50), Mass: mass})
		s.run(45)
		assert.InDelta(t, 1.92, s.get(slab).Position.Y, 0.02)
		require.Len(t, s.told(physics.Crushed), crushes)
		assert.Equal(t, crushes > 0, fixture.Must(c.Footing()).Crushed)
	}
}

func TestACharacterFallsWithWhatItStandsOn(t *testing.T) {
	for _, mass := range []float64{0.1, 20, 5000} {
		s := flat(t)
		plank := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.05, 1)), Position: v(50, 100, 50), Mass: mass})
		c := s.character(v(50.3, 100.07, 50))
		s.run(60)
		assert.InEpsilon(t, -g, s.get(plank).Velocity.Y, 0.03, mass)
		assert.InEpsilon(t, -g, s.get(c.Body).Velocity.Y, 0.03, mass)
	}
}

// sledge is a long, low body that slides without friction.
func (s *stage) sledge(mass float64) physics.Body {
	return s.add(rigid.BodyDef{Shape: shape.Box(v(8, 0.1, 2)), Position: v(50, 0.1, 50), Mass: mass, Surface: slick})
}

func TestWalkingOnAFreeBodyLeavesTheirCentreOfMassWhereItWas(t *testing.T) {
	for _, mass := range []float64{10, 80, 400} {
		s := flat(t)
		sledge, c := s.sledge(mass), s.character(v(50, 0.22, 50))
		s.run(60)
		require.NoError(t, c.Move(v(2, 0, 0)))
		s.run(120)
		assert.InDelta(t, -2*80/(80+mass), s.get(sledge).Velocity.X, 0.02, mass)
		require.NoError(t, c.Move(geom.Vec3{}))
		s.run(120)
		assert.InDelta(t, 0, 80*(s.get(c.Body).Position.X-50)+mass*(s.get(sledge).Position.X-50), 0.05*(80+mass), mass)
		s.requireState(physics.Asleep, sledge)
	}
}

func TestLandingOnAFreeBodyAndJumpingOffItKeepMomentum(t *testing.T) {
	s := flat(t)
	sledge, c := s.sledge(240), s.character(v(44, 1, 50))
	require.NoError(t, c.SetVelocity(v(4, 0, 0), geom.Vec3{}))
	s.run(120)
	assert.InDelta(t, 1, s.get(sledge).Velocity.X, 0.02)

	s = flat(t)
	slab := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.1, 1)), Position: v(50, 100, 50), Mass: 240})
	c = s.character(v(50, 100.12, 50))
	s.run(10)
	require.NoError(t, c.Jump(4))
	s.run(5)
	assert.InDelta(t, -g*15*dt-1, s.get(slab).Velocity.Y, 0.06)
	assert.InDelta(t, -g*15*dt+3, s.get(c.Body).Velocity.Y, 0.25)
}

func TestAJumpFromACrateIsAsHighAsFromTheGround(t *testing.T) {
	for _, mass := range []float64{0.2, 5, 200} {
		s := flat(t)
		box, c, top := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Mass: mass}), s.character(v(50.1, 1.02, 50)), 0.0
		s.run(120)
		s.requireState(physics.Asleep, box)
		require.NoError(t, c.Jump(5))
		s.run(180, func() { top = max(top, s.get(c.Body).Position.Y) })
		assert.InDelta(t, 1.02+25/(2*g), top, 0.1, mass)
		s.near(v(50, 0.5, 50), s.get(box).Position, 0.02, mass)
		assert.Len(t, s.told(physics.Landed), 1, mass)
	}
}

func TestASeesawThrowsACharacter(t *testing.T) {
	s := flat(t)
	plank := s.add(rigid.BodyDef{Shape: shape.Box(v(3, 0.1, 1)), Position: v(50, 1, 50), Mass: 30})
	s.join(rigid.JointDef{Kind: rigid.Revolute, A: plank, Anchor: v(50, 1, 50), Axis: v(0, 0, 1), Limits: &rigid.Limits{Low: -0.25, High: 0.25}})
	c, top := s.character(v(52.5, 1.12, 50)), 0.0
	s.run(90)
	s.add(rigid.BodyDef{Shape: crate, Position: v(47.6, 6, 50), Mass: 800})
	s.run(150, func() { top = max(top, s.get(c.Body).Position.Y) })
	// It leaves at 9 m/s if nothing springs, and at twice that if all does.
	assert.Greater(t, top, 1.7+81/(2*g)-0.5)
	assert.Less(t, top, 1.7+169/(2*g))
}

func TestSmallThingsUnderfootAreNotShotAway(t *testing.T) {
	for _, form := range []*shape.Shape{shape.Sphere(0.04), shape.Sphere(0.11), shape.Sphere(0.19), shape.Box(v(0.1, 0.1, 0.1)), shape.Cylinder(0.04, 0.06)} {
		for _, mass := range []float64{0.02, 0.45, 6} {
			for k := range 6 {
				s, fastest := flat(t), 0.0
				thing := s.add(rigid.BodyDef{Shape: form, Position: v(50, form.Bounds().Max.Y, 50), Mass: mass})
				c, pace := s.character(v(48, 0, 50+0.04*float64(k))), []float64{1.5, 5}[k%2]
				if k >= 4 {
					require.NoError(t, c.SetPose(physics.Pose{Position: v(50, 2*form.Bounds().Max.Y+0.02, 50)}))
				}
				s.run(30)
				require.NoError(t, c.Move(v(pace, 0, 0)))
				s.run(120, func() { fastest = max(fastest, s.get(thing).Velocity.Len()) })
				assert.Less(t, fastest, 3+2*pace, "%v of %g kg, case %d", form.Kind(), mass, k)
				assert.Greater(t, s.get(thing).Position.Y, 0.0)
				assert.Greater(t, s.get(c.Body).Position.X, 48+1.2*pace, "%v of %g kg, case %d", form.Kind(), mass, k)
			}
		}
	}
}

func TestRunningIntoABodyGivesItTheCharactersMomentum(t *testing.T) {
	s := flat(t)
	block := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 1, 1)), Position: v(53, 1, 50), Mass: 720, Surface: slick})
	c := s.character(v(45, 0, 50))
	require.NoError(t, c.Move(v(5, 0, 0)))
	for s.get(block).Velocity.X < 0.01 {
		s.run(1)
	}
	assert.InDelta(t, 0.5, s.get(block).Velocity.X, 0.07)
}

func TestAKinematicWallDrivesACharacterAndTheCratesBeyondIt(t *testing.T) {
	for _, speed := range []float64{1, 8, 40, 100} {
		for _, mass := range []float64{5, 2000} {
			s, name := flat(t), fmt.Sprint(mass, " kg at ", speed, " m/s")
			c := s.character(v(20, 0, 50))
			slab := s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 1, 2)), Position: v(20.9, 1, 50), Mass: mass})
			s.run(60)
			wall := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.02, 2, 20)), Position: v(19, 2, 50), Velocity: v(speed, 0, 0)})
			s.run(int(math.Min(240, 3600/speed)), func() {
				require.Greater(t, s.get(c.Body).Position.X-s.get(wall).Position.X, 0.25, name)
				require.Greater(t, s.get(slab).Position.X-s.get(c.Body).Position.X, 0.55, name)
			})
			assert.Empty(t, s.told(physics.Crushed), name)
		}
	}
}

func TestACarKnocksACharacterAheadWithItsBodyOrAWheel(t *testing.T) {
	for name, x := range map[string]float64{"body": 50, "wheel": 51.5} {
		s := yard(t)
		c := s.character(v(x, 0.02, 50))
		car := s.buggy(50, 46, v(0, 0, 10))
		for s.get(c.Body).Velocity.Len() < 1 {
			require.Less(t, s.get(car.Body).Position.Z, 50.0, name)
			s.run(1)
		}
		s.run(3)
		assert.Greater(t, s.get(c.Body).Velocity.Z, 4.0, name)
		assert.Less(t, s.get(car.Body).Velocity.Z, 9.8, name)
	}
}

func TestAKinematicWallDrivesAQueueOfCharactersAndACrateInAnyOrder(t *testing.T) {
	for _, speed := range []float64{2, 12, 45, 100} {
		for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}} {
			for _, mass := range []float64{1, 100} {
				s, queue, name := flat(t), make([]physics.Character, 3), fmt.Sprint(order, " and ", mass, " kg at ", speed, " m/s")
				wall := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(0.025, 2, 20)), Position: v(18, 2, 50), Velocity: v(speed, 0, 0)})
				for _, place := range order {
					queue[place] = s.character(v(19+0.9*float64(place), 0, 50))
				}
				s.add(rigid.BodyDef{Shape: shape.Box(v(1, 0.6, 1)), Position: v(22.7, 0.6, 50), Mass: mass})
				s.run(int(math.Min(180, 6000/speed)), func() {
					behind := s.get(wall).Position.X - 0.4
					for _, c := range queue {
						require.Greater(t, s.get(c.Body).Position.X-behind, 0.6, "%s, tick %d", name, s.Tick())
						behind = s.get(c.Body).Position.X
					}
				})
				assert.Empty(t, s.told(physics.Crushed), name)
			}
		}
	}
}

func TestACarStopsAgainstARowOfCharactersAtAWall(t *testing.T) {
	for _, speed := range []float64{3, 40} {
		s := flat(t, block(v(40, 0, 52.9), v(60, 5, 53)))
		first := s.character(v(50, 0, 50))
		for k := range 3 {
			s.character(v(50, 0, 50.82+0.82*float64(k)))
		}
		car := fixture.Must(s.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, 0.65, 46), Velocity: v(0, 0, speed)}}))
		require.NoError(t, car.Drive(rigid.Controls{Throttle: 1}))
		s.run(180, func() { require.Greater(t, s.get(first.Body).Position.Z-s.get(car.Body).Position.Z, 2.4, speed) })
		assert.Len(t, s.told(physics.Crushed), 1, speed)
	}
}

func TestALightBodyThatFliesByDoesNotCarryOffACharacter(t *testing.T) {
	for _, half := range []float64{0.3, 3} {
		s := flat(t)
		s.add(rigid.BodyDef{Shape: shape.Box(v(half, 0.02, half)), Position: v(49.7, 10, 50), Velocity: v(20, 0, 0), Mass: 0.1, Weightless: true})
		c := s.character(v(50, 10.1, 50))
		require.NoError(t, c.SetVelocity(v(0, -3, 0), geom.Vec3{}))
		s.run(60)
		require.NotEmpty(t, s.told(physics.Landed))
		assert.InDelta(t, 50, s.get(c.Body).Position.X, 0.3, "it had a tick or two on the body")
	}
}

func TestACharacterStandsFirmAgainstWhatLeansOnIt(t *testing.T) {
	s := flat(t)
	door := s.add(rigid.BodyDef{Shape: shape.Box(v(0.05, 1.2, 0.5)), Position: v(49.3, 1.2, 50), Rotation: geom.AxisAngle(v(0, 0, 1), -0.2), Mass: 50})
	c := s.character(v(50, 0, 50))
	s.run(600)
	s.requireState(physics.Asleep, door)
	s.near(v(50, 0.02, 50), s.get(c.Body).Position, 0.02)
}

func TestAJumpSharesItsMomentumWithWhatIsOverhead(t *testing.T) {
	for _, mass := range []float64{0.05, 80} {
		s, top := flat(t), 0.0
		c := s.character(v(50, 0, 50))
		s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.05, 0.3)), Position: v(50, 1.88, 50), Mass: mass})
		s.run(20)
		require.NoError(t, c.Jump(5))
		s.run(60, func() { top = max(top, s.get(c.Body).Position.Y) })
		speed := 5 * 80 / (80 + mass)
		assert.InDelta(t, speed*speed/(2*g), top, 0.08, mass)
	}
}

func TestShortRunsAtAHeavyCrateMoveItNoMoreThanPushing(t *testing.T) {
	s := flat(t)
	box, c := s.add(rigid.BodyDef{Shape: shape.Box(v(1, 1, 1)), Position: v(51.5, 1, 50), Mass: 400}), s.character(v(50, 0, 50))
	for tick := range 300 {
		require.NoError(t, c.Move(v(5*math.Copysign(1, float64(tick%6)-0.5), 0, 0)))
		s.run(1)
	}
	assert.InDelta(t, 51.5, s.get(box).Position.X, 0.05)
}

func TestAClimberKeepsItsHoldWhenABodyFallsOnIt(t *testing.T) {
	s := flat(t, block(v(50.5, 0, 48), v(51, 20, 52)))
	c := s.character(v(50.03, 10, 50))
	require.NoError(t, c.SetMode(physics.Climbing))
	s.add(rigid.BodyDef{Shape: shape.Sphere(0.05), Position: v(50.03, 13, 50.49), Mass: 0.05})
	s.add(rigid.BodyDef{Shape: shape.Box(v(0.4, 0.05, 0.6)), Position: v(50, 15, 50.3), Mass: 0.4})
	s.run(180)
	s.near(v(50.03, 10, 50), s.get(c.Body).Position, 0.01)
}

func TestABridgeOfLightPlanksComesToRestUnderACharacter(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, mass := range []float64{2, 5, 10} {
		s := flat(t)
		planks := make([]physics.Body, 22) // with the world at both ends
		for k := range 20 {
			planks[k+1] = s.add(rigid.BodyDef{Shape: shape.Box(v(0.23, 0.03, 0.6)), Position: v(50.25+0.5*float64(k), 4.97, 50), Mass: mass})
		}
		for k := range 21 {
			def := rigid.JointDef{Kind: rigid.Revolute, A: planks[k+1], B: planks[k], Anchor: v(50+0.5*float64(k), 4.97, 50), Axis: v(0, 0, 1)}
			if k == 20 {
				def.A, def.B = def.B, def.A
			}
			s.join(def)
		}
		s.run(120)
		s.character(v(52.3, 5.02, 50))
		s.run(900)
		s.requireState(physics.Asleep, planks[10])
	}
}
