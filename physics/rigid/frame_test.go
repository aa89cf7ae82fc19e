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
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// The line starts 100 km out, and runs along x.
var (
	depot    = v(100_000, 0.2, 100_000)
	express  = v(80, 0, 0)
	parcel   = shape.Box(v(0.25, 0.25, 0.25))
	interior = geom.Box{Min: v(-10, 0, -2), Max: v(10, 4, 2)}
)

// carriage is a floor, whose top is at its origin, with a thin wall at each end. A dynamic one slides on the ground.
type carriage struct {
	s *stage
	physics.Body
}

func (s *stage) carriage(at, velocity geom.Vec3, dynamic bool) carriage {
	wall := shape.Box(v(0.05, 1.5, 2))
	parts := []physics.Part{
		{Shape: shape.Box(v(10, 0.1, 2)), Position: v(0, -0.1, 0)}, {Shape: wall, Position: v(-10.05, 1.5, 0)}, {Shape: wall, Position: v(10.05, 1.5, 0)},
	}
	c := carriage{s: s}
	if dynamic {
		c.Body = s.add(rigid.BodyDef{Parts: parts, Position: at, Velocity: velocity, Mass: 20_000})
	} else {
		c.Body = s.kinematic(physics.KinematicDef{Parts: parts, Position: at, Velocity: velocity})
	}
	require.NoError(s.t, s.SetFrame(c.Body, interior))
	return c
}

func line(t testing.TB) *stage { return empty(t).pave(520, 520, 550, 520, slick) }

func eitherCarrier(t *testing.T, test func(*testing.T, *stage, carriage)) {
	for name, dynamic := range map[string]bool{"kinematic": false, "dynamic": true} {
		t.Run(name, func(t *testing.T) {
			s := line(t)
			test(t, s, s.carriage(depot, express, dynamic))
		})
	}
}

func (c carriage) now() physics.Motion { return c.s.get(c.Body) }

func (c carriage) load(def rigid.BodyDef) physics.Body {
	def.Position, def.Velocity = def.Position.Add(c.now().Position), def.Velocity.Add(c.now().Velocity)
	return c.s.add(def)
}

func (c carriage) stack(count int) (bodies []physics.Body) {
	for k := range count {
		bodies = append(bodies, c.load(rigid.BodyDef{Shape: parcel, Position: v(2, 0.25+0.5*float64(k), 1), LinearDamping: 0.1}))
	}
	return bodies
}

func (s *stage) ride(body physics.Body) rigid.Ride {
	s.t.Helper()
	ride, ok := s.Ride(body)
	require.True(s.t, ok, "it is in no frame")
	return ride
}

func TestAStackStandsAndSleepsInAFastCarriageAndIsFoundFromOutside(t *testing.T) {
	eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
		stack := c.stack(6)
		s.run(120)
		s.requireState(physics.Asleep, stack...)
		top := stack[5]
		settled := s.ride(top)
		s.near(v(2, 2.75, 1), settled.Position, 0.01)
		assert.Equal(t, c.Body, settled.Carrier)
		s.run(3400)
		assert.Empty(t, s.told(physics.Woke))
		assert.LessOrEqual(t, s.Stats().Contacts, 1)
		s.near(settled.Position, s.ride(top).Position, 1e-6)
		s.near(express, s.get(top).Velocity, 0.01)
		s.near(depot.AddScaled(express, 3520*dt), c.now().Position, 0.1)

		eye := c.now().Position.Add(v(2, 2.75, 31.25))
		hit := s.root.Raycast(eye, v(0, 0, -1), 100, collision.Filter{})
		assert.Equal(t, top.Owner(), hit.Thing.Owner)
		assert.InDelta(t, 30, hit.Distance, 0.01)

		// A shot from outside knocks it off.
		s.add(rigid.BodyDef{Shape: shape.Sphere(0.2), Position: eye.Add(v(0, 0.1, -26)), Velocity: express.Add(v(0, 0, -30))})
		s.run(15)
		assert.Less(t, s.ride(top).Position.Z, 0.8)
	})
}

func TestAStandingCharacterDriftsUnderAMillimetreAMinute(t *testing.T) {
	eitherCarrier(t, func(_ *testing.T, s *stage, _ carriage) {
		rider := s.character(depot.Add(v(3, 0.1, 1)))
		s.run(30)
		from := s.ride(rider.Body).Position
		s.near(v(3, 0.02, 1), from, 0.01)
		s.run(3600)
		s.near(from, s.ride(rider.Body).Position, 0.001)
	})
}

func TestWalkingAndJumpingInACarriageMatchSolidGround(t *testing.T) {
	// It walks, turns, jumps, and jumps again against a wall.
	play := func(s *stage, origin func() geom.Vec3) (path []geom.Vec3) {
		// It is too light for the carriage to recoil.
		rider := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: origin().Add(v(0, 0.1, 0)), Mass: 1}))
		s.run(60)
		for tick := range 420 {
			require.NoError(t, rider.Move([]geom.Vec3{v(1.5, 0, 0), v(-3, 0, 0.1)}[min(1, tick/90)]))
			if tick == 130 || tick == 350 {
				require.NoError(t, rider.Jump(4))
			}
			s.run(1)
			path = append(path, s.get(rider.Body).Position.Sub(origin()))
		}
		return path
	}
	want := play(flat(t, block(v(39.9, 0, 48), v(40, 3, 52))), func() geom.Vec3 { return v(50, 0, 50) })
	require.InDelta(t, -9.58, want[419].X, 0.01)
	eitherCarrier(t, func(_ *testing.T, s *stage, c carriage) {
		for tick, got := range play(s, func() geom.Vec3 { return c.now().Position }) {
			s.near(want[tick], got, 0.001, tick)
		}
	})
}

func TestACharacterPushesAPropAlongAFastCarriageAsOnSolidGround(t *testing.T) {
	s, slab := flat(t), shape.Box(v(1, 0.5, 1))
	// No character pushes harder than its feet grip a dynamic floor.
	add := func(s *stage, feet geom.Vec3) physics.Character {
		return fixture.Must(s.AddCharacter(physics.CharacterDef{Position: feet, Strength: 300}))
	}
	character, ashore := add(s, v(50, 0.1, 50)), s.add(rigid.BodyDef{Shape: slab, Position: v(51.5, 0.5, 50), Mass: 20})
	s.run(60)
	require.NoError(t, character.Move(v(1.5, 0, 0)))
	s.run(120)
	want := s.get(ashore).Position.X - 50
	require.Greater(t, want, 3.5)
	for _, way := range []float64{1, -1} {
		eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
			rider := add(s, depot.Add(v(0, 0.1, 0)))
			prop := c.load(rigid.BodyDef{Shape: slab, Position: v(1.5*way, 0.5, 0), Mass: 20})
			s.run(60)
			require.NoError(t, rider.Move(v(1.5*way, 0, 0)))
			s.run(120)
			s.near(v(want*way, 0.5, 0), s.ride(prop).Position, 0.05)
			s.near(express, c.now().Velocity, 0.02)
		})
	}
}

// brake takes speed off a carriage at a steady rate, whatever its load does.
func (c carriage) brake(rate, seconds float64) {
	for range int(math.Round(seconds / dt)) {
		if m, err := c.s.Mass(c.Body); err == nil {
			require.NoError(c.s.t, c.s.AddForce(c.Body, v(-rate*m.Mass, 0, 0)))
		} else {
			c.s.throw(c.Body, c.now().Velocity.Sub(v(rate*dt, 0, 0)))
		}
		c.s.run(1)
	}
}

func TestPropsSlideAsFarAsFrictionPredictsWhenACarriageBrakes(t *testing.T) {
	for _, trial := range []struct{ rate, seconds, friction float64 }{{8, 1.5, 0.5}, {4, 2, 0.3}, {20, 0.5, 0.7}, {4, 10, 0.5}} {
		eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
			prop := c.load(rigid.BodyDef{
				Shape: shape.Box(v(0.4, 0.2, 0.4)), Position: v(-9, 0.2, 0), Mass: 5, Surface: landblock.Surface{Friction: float32(2 * trial.friction * trial.friction)},
			})
			s.run(90)
			s.requireState(physics.Asleep, prop)
			c.brake(trial.rate, trial.seconds)
			frame, _ := s.Frame(c.Body)
			s.near(v(-trial.rate, 0, 0), frame.Acceleration, 0.02)
			s.near(v(-trial.rate, 0, 0), s.ride(prop).Acceleration, 0.02)
			s.run(240)
			s.requireState(physics.Asleep, prop)

			// It gains speed on the floor while the brake is on, and then loses it.
			grip := trial.friction * g
			gained := max(0, trial.rate-grip) * trial.seconds
			want, got := gained*trial.seconds/2+gained*gained/(2*grip), s.ride(prop).Position.X+9
			t.Logf("%+v: slid %.4f m of %.4f", trial, got, want)
			assert.InDelta(t, want, got, max(0.002, 0.05*want))
		})
	}
}

func TestNothingSinksThroughAFloorOrAWallInAnEmergencyStop(t *testing.T) {
	for _, seconds := range []float64{4, 1, dt} {
		eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
			var props []physics.Body
			for k := range 12 {
				form := []*shape.Shape{parcel, shape.Sphere(0.25), shape.Box(v(0.1, 0.25, 0.25))}[k%3]
				props = append(props, c.load(rigid.BodyDef{Shape: form, Position: v(9.5-2.5*float64(k/2), 0.25, float64(k%2)-0.5), Mass: 5}))
			}
			s.run(90)
			thrownOut := map[int]bool{} // of an open side, or over the wall
			inside := func(sink float64) {
				for k, prop := range props {
					at := c.now().Rotation.Inverse().Rotate(s.get(prop).Position.Sub(c.now().Position))
					if math.Abs(at.Z) > 1.9 || at.Y > 3 {
						thrownOut[k] = true
					} else if !thrownOut[k] {
						require.Less(t, at.X, 9.9+sink, "prop %d in %g s", k, seconds)
						require.Greater(t, at.Y, 0.1-sink, "prop %d in %g s", k, seconds)
					}
				}
			}
			for range int(math.Round(seconds / dt)) {
				c.brake(80/seconds, dt)
				inside(0.1)
			}
			s.run(40, func() { inside(0.1) })
			inside(0.01)
			assert.Less(t, len(thrownOut), len(props)/2)
		})
	}
}

func TestAPropThatIsStruckDoesNotPassThroughAWall(t *testing.T) {
	for _, gap := range []float64{0.1, 0.2, 0.4} {
		eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
			prop := c.load(rigid.BodyDef{Shape: shape.Box(v(0.1, 0.25, 0.25)), Position: v(9.9-gap, 0.25, 0), Mass: 1})
			s.run(60)
			c.load(rigid.BodyDef{Shape: parcel, Position: v(9.5-gap, 0.25, 0), Velocity: v(50, 0, 0), Mass: 5})
			s.run(60, func() { require.Less(t, s.ride(prop).Position.X, 10.0) })
		})
	}
}

func TestEnteringAndLeavingAFrameMakesNoJump(t *testing.T) {
	eitherCarrier(t, func(t *testing.T, s *stage, c carriage) {
		start, velocity := depot.Add(v(8, 1, -4)), v(60, 4, 8)
		thrown := s.add(rigid.BodyDef{Shape: parcel, Position: start, Velocity: velocity})
		for tick := range 50 {
			if tick == 25 {
				ride := s.ride(thrown)
				s.near(s.get(thrown).Position.Sub(c.now().Position), ride.Position, 1e-3)
				s.near(s.get(thrown).Velocity.Sub(express), ride.Velocity, 1e-3)
				velocity = v(80, 4, 8)
				s.throw(thrown, velocity)
				start = s.get(thrown).Position
			}
			s.run(1)
			since := float64(tick%25+1) * dt
			s.near(start.AddScaled(velocity, since).Add(v(0, -g*since*since/2, 0)), s.get(thrown).Position, 1e-5, tick)
			s.near(velocity.Add(v(0, -g*since, 0)), s.get(thrown).Velocity, 1e-4, tick)
		}
		require.Len(t, s.told(physics.FrameEntered), 1)
		require.Len(t, s.told(physics.FrameLeft), 1)
		assert.Equal(t, c.Owner(), s.told(physics.FrameLeft)[0].Other.Owner)
	})
}

func TestACharacterJumpsBetweenTwoCarriages(t *testing.T) {
	for _, dynamic := range []bool{false, true} {
		s := line(t)
		from, to := s.carriage(depot, express, dynamic), s.carriage(depot.Add(v(0, 0, 5.5)), v(81, 0, 0), dynamic)
		rider := s.character(depot.Add(v(0, 0.1, 1.5)))
		s.run(30)
		assert.Equal(t, from.Body, s.ride(rider.Body).Carrier)
		require.NoError(t, rider.Move(v(0, 0, 4)))
		require.NoError(t, rider.Jump(4))
		for range 48 {
			before := s.get(rider.Body).Position
			s.run(1)
			step := s.get(rider.Body).Position.Sub(before)
			s.near(v(80*dt, step.Y, 4*dt), step, 1e-4)
		}
		require.NoError(t, rider.Move(geom.Vec3{}))
		s.run(30)
		assert.Equal(t, to.Body, s.ride(rider.Body).Carrier)
		s.near(v(81, 0, 0), s.get(rider.Body).Velocity, 0.01)
	}
}

func TestRidersFeelAFrameTurn(t *testing.T) {
	s := flat(t)
	table := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(8, 0.1, 8)), Position: v(50, 5, 50)})
	require.NoError(t, s.SetFrame(table, geom.Box{Min: v(-8, 0, -8), Max: v(8, 2, 8)}))
	inner, outer := s.drop(parcel, v(52, 5.35, 50)), s.drop(parcel, v(50, 5.35, 56))
	for tick := range 300 {
		require.NoError(t, table.SetVelocity(geom.Vec3{}, v(0, float64(tick+1)/300, 0)))
		s.run(1)
	}
	s.run(180)
	// Friction holds up to 4.9 m/s², which at 1 rad/s is 4.9 m out.
	_, aboard := s.Ride(outer)
	assert.False(t, aboard)
	s.requireState(physics.Asleep, inner)
	ride := s.ride(inner)
	s.near(v(2, 0.35, 0), ride.Position, 0.05)
	s.near(v(-2, 0, 0), ride.Acceleration, 0.05)
	assert.InDelta(t, 2, s.get(inner).Velocity.Len(), 0.05)
}

func TestAKinematicFrameTakesItsRidersOverAbsentGround(t *testing.T) {
	s := flat(t)
	c := s.carriage(v(100, 1, 50), express, false)
	stack, rider := c.stack(2), s.character(v(100, 1.1, 50))
	s.run(300)
	s.requireState(physics.Asleep, stack...)
	require.NoError(t, rider.Move(v(0, 0, 4)))
	require.NoError(t, s.AddImpulse(stack[1], v(0, 0, 600)))
	s.run(60)
	s.near(v(0, 0, 2), s.get(rider.Body).Position.Sub(c.now().Position), 0.35, "a character cannot step off")
	assert.Equal(t, c.Body, s.ride(stack[1]).Carrier)
	assert.InDelta(t, 2, s.ride(stack[0]).Position.X, 0.1)
}

func TestASleepingRiderIsKnockedOffByALowBridge(t *testing.T) {
	s := flat(t, block(v(150, 2.2, 40), v(150.1, 5, 60)))
	deck := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(3, 0.5, 2)), Position: v(10, 1, 50), Velocity: v(40, 0, 0)})
	require.NoError(t, s.SetFrame(deck, interior))
	load := carriage{s, deck}.load(rigid.BodyDef{Shape: crate, Position: v(0, 1, 0)})
	s.run(180)
	s.requireState(physics.Asleep, load)
	s.run(40)
	assert.Less(t, s.get(load).Position.X+40*10*dt/2, s.get(deck).Position.X)
}

func TestASleepingLoadStillWeighsOnItsVehicle(t *testing.T) {
	s := airfield(t)
	c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(0, rideHeight, 0), Velocity: v(0, 0, 20)}, TopSpeed: 20})
	require.NoError(t, s.SetFrame(c.Body, interior))
	load := s.add(rigid.BodyDef{Shape: crate, Position: v(0, 1.5, 0), Velocity: v(0, 0, 20), Mass: 600})
	c.drive(rigid.Controls{Throttle: 1})
	s.run(300)
	s.events = nil
	s.run(300)
	s.requireState(physics.Asleep, load)
	assert.Empty(t, s.told(physics.Woke))
	assert.InDelta(t, rideHeight-g/2/(9*math.Pi*math.Pi), c.now().Position.Y, 0.002)

	c.stoppingDistance(rigid.Controls{Brake: 0.3})
	s.requireState(physics.Asleep, load)
	assert.Zero(t, s.get(load).Velocity)
	s.near(v(0, 0.85, 0), s.ride(load).Position, 0.02)
}

func TestNestedFramesAreTeleportedWithAllThatRidesInThem(t *testing.T) {
	s := line(t)
	ferry := s.carriage(depot, express, false)
	c := s.car(depot.Add(v(0, rideHeight, 0)), express)
	c.drive(rigid.Controls{Brake: 1})
	require.NoError(t, s.SetFrame(c.Body, geom.Box{Min: v(-1, 0, -2), Max: v(1, 2, 2)}))
	cargo, rider := ferry.load(rigid.BodyDef{Shape: parcel, Position: v(0, 1.25, 0), Mass: 10}), s.character(depot.Add(v(5, 0.1, 0)))
	for range 2 {
		require.NoError(t, ferry.SetPose(physics.Pose{Position: depot.Add(v(500, 9, 0)), Rotation: geom.AxisAngle(upward, 1)}))
		s.run(120)
		assert.Equal(t, c.Body, s.ride(cargo).Carrier)
		s.near(v(0, 0.6, 0), s.ride(cargo).Position, 0.01)
		s.near(v(0, rideHeight, 0), s.ride(c.Body).Position, 0.01)
		s.near(v(5, 0.02, 0), s.ride(rider.Body).Position, 0.01)
	}
	require.NoError(t, c.Remove())
	s.run(120)
	assert.Equal(t, ferry.Body, s.ride(cargo).Carrier)
	require.NoError(t, s.RemoveFrame(ferry.Body))
	s.requireState(physics.Awake, cargo)
	s.near(express, s.get(cargo).Velocity, 1e-6)

	require.ErrorIs(t, s.SetFrame(ferry.Body, geom.Box{}), collision.ErrArgument)
	require.ErrorIs(t, s.SetFrame(rider.Body, interior), collision.ErrArgument)
	require.ErrorIs(t, s.SetFrame(c.Body, interior), collision.ErrStale)
}
