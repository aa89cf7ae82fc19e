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
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const rideHeight = 0.65

var upward = v(0, 1, 0)

// pave puts level ground of one quad in a rectangle of landblocks.
func (s *stage) pave(i0, j0, i1, j1 int32, surface landblock.Surface) *stage {
	for i := i0; i <= i1; i++ {
		for j := j0; j <= j1; j++ {
			s.publish(s.record(i, j, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4), Surface: surface}}))
		}
	}
	return s
}

func airfield(t testing.TB) *stage { return empty(t).pave(-4, -4, 4, 12, landblock.Surface{}) }

type car struct {
	s *stage
	rigid.Vehicle
}

func (s *stage) vehicle(def rigid.VehicleDef) car {
	vehicle, err := s.AddVehicle(def)
	require.NoError(s.t, err)
	return car{s, vehicle}
}

func (s *stage) car(at, velocity geom.Vec3) car {
	return s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: at, Velocity: velocity}})
}

func (c car) drive(controls rigid.Controls) { require.NoError(c.s.t, c.Drive(controls)) }
func (c car) now() physics.Motion           { return c.s.get(c.Body) }
func (c car) speed() float64                { return c.now().Velocity.Len() }
func (c car) upright() float64              { return c.now().Rotation.Rotate(upward).Y }

func (c car) wheels() []rigid.Wheel {
	wheels, err := c.Wheels(nil)
	require.NoError(c.s.t, err)
	return wheels
}

// until steps until something is so, and returns the seconds that took.
func (s *stage) until(limit float64, done func() bool) float64 {
	s.t.Helper()
	ticks := 0
	for ; !done(); ticks++ {
		require.Less(s.t, float64(ticks)*dt, limit, "out of time")
		s.run(1)
	}
	return float64(ticks) * dt
}

func TestACarSettlesAtItsRideHeightAndSleeps(t *testing.T) {
	for _, height := range []float64{0.1, rideHeight, 1, 4} {
		s := flat(t)
		c := s.car(v(50, height, 50), geom.Vec3{})
		s.run(240, func() { c.drive(rigid.Controls{}) })
		s.requireState(physics.Asleep, c.Body)
		s.near(v(50, rideHeight, 50), c.now().Position, 0.05, height)
		assert.InDelta(t, rideHeight, c.now().Position.Y, 0.003)
		for _, w := range c.wheels() {
			assert.InEpsilon(t, 300*g, w.Load, 0.02)
			assert.InDelta(t, 0.33, w.Position.Y, 0.001)
			assert.Equal(t, collision.Terrain, w.Ground.Kind)
		}
	}
}

func TestACarHoldsOnFifteenDegreesWithABrakeOnAndRollsWithout(t *testing.T) {
	const slope = 15 * math.Pi / 180
	for _, brake := range []rigid.Controls{{Brake: 1}, {Handbrake: 1}} {
		for _, heading := range []float64{0, 0.7, math.Pi / 2, math.Pi} {
			s := empty(t)
			s.put(0, 0, func(_, z float64) float64 { return (z - 96) * math.Tan(slope) })
			rot := geom.AxisAngle(v(1, 0, 0), -slope).Mul(geom.AxisAngle(upward, heading))
			c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(96, 0.7, 96), Rotation: rot, NeverSleep: heading != 0}})
			c.drive(brake)
			s.run(180)
			held := c.now().Position
			s.near(v(96, 0.67, 96), held, 0.1)
			s.run(600)
			s.near(held, c.now().Position, 0.001, brake, heading)
			if heading == 0 {
				s.requireState(physics.Asleep, c.Body)
				c.drive(rigid.Controls{})
				s.run(120)
				// The tyres resist rolling, and the wheels add a twentieth to its inertia.
				assert.InEpsilon(t, 2*g*(math.Sin(slope)-0.015)/1.05, c.speed(), 0.03)
			}
		}
	}
}

func TestACarPassesFiftyInAStraightLineAnywhereOnBothUpAxes(t *testing.T) {
	for _, grid := range []landblock.Grid{{}, {Up: landblock.ZUp}} {
		for _, far := range []int32{0, -5000} {
			s := newStage(t, grid, rigid.Config{}).pave(far-1, far-1, far+6, far+6, landblock.Surface{})
			ahead := v(0, 0, 1)
			if grid.Up == landblock.ZUp {
				ahead = v(1, 0, 0)
			}
			// It straddles a border all the way.
			start := grid.Origin(landblock.ID{I: far, J: far}).Add(grid.Point(0, 0, rideHeight))
			c := s.car(start, geom.Vec3{})
			c.drive(rigid.Controls{Throttle: 1})
			quarter := s.until(15, func() bool { return c.speed() > 25 })
			rest := s.until(15, func() bool { return c.speed() > 50 })
			gone := c.now().Position.Sub(start)
			s.near(ahead.Scale(gone.Len()), gone, 0.05)
			t.Logf("25 m/s in %.1f s, 50 in %.1f s, %.4f m off line in %.0f m", quarter, quarter+rest, gone.Sub(ahead.Scale(gone.Len())).Len(), gone.Len())

			c.drive(rigid.Controls{Steer: 1})
			s.run(30)
			assert.Positive(t, c.now().Spin.Dot(grid.Point(0, 0, 1)), "it turns left")
		}
	}
}

func (c car) stoppingDistance(controls rigid.Controls) float64 {
	from := c.now().Position
	c.drive(controls)
	c.s.until(30, func() bool { return c.now().State == physics.Asleep })
	return c.now().Position.Sub(from).Len()
}

func TestACarStopsFromTwentyFiveWithinSixtyMetres(t *testing.T) {
	c := airfield(t).car(v(0, rideHeight, 0), v(0, 0, 25))
	distance := c.stoppingDistance(rigid.Controls{Brake: 1})
	t.Logf("%.1f m", distance)
	assert.Less(t, distance, 60.0)
	assert.Greater(t, distance, 25*25/(2*1.2*g))
	assert.InDelta(t, 0, c.now().Position.X, 0.05)
}

func TestGripFollowsTheGroundsFrictionAndMaterialAndFallsInASkid(t *testing.T) {
	distance := func(surface landblock.Surface, def rigid.VehicleDef) float64 {
		def.Chassis, def.Drag = rigid.BodyDef{Position: v(50, rideHeight, 5), Velocity: v(0, 0, 15)}, physics.None
		return empty(t).pave(0, 0, 0, 1, surface).vehicle(def).stoppingDistance(rigid.Controls{Brake: 1})
	}
	mud := []rigid.Grip{{Material: 7, Scale: 0.25}}
	road, ice := distance(landblock.Surface{}, rigid.VehicleDef{Grips: mud}), distance(landblock.Surface{Friction: 0.5 / 16}, rigid.VehicleDef{})
	assert.InEpsilon(t, 4*road, ice, 0.1)
	assert.InEpsilon(t, ice, distance(landblock.Surface{Material: 7}, rigid.VehicleDef{Grips: mud}), 0.001)
	assert.Greater(t, distance(landblock.Surface{Friction: 0.5 / 16}, rigid.VehicleDef{Unassisted: true}), 1.1*ice)

	s := empty(t).pave(0, 0, 0, 0, slick)
	c := s.car(v(50, rideHeight, 50), geom.Vec3{})
	c.drive(rigid.Controls{Throttle: 1, Steer: 1})
	s.run(60)
	assert.Less(t, c.speed(), 0.001)
}

func TestACarTurnsAtAnySpeedWithoutRollingOverOrSpinning(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, speed := range []float64{3, 10, 25, 50} {
		for _, pedals := range []rigid.Controls{{}, {Throttle: 1}, {Brake: 0.3}, {Brake: 1}, {Handbrake: 1}} {
			for _, swap := range []int{40, 1000} {
				s := airfield(t)
				c := s.car(v(0, rideHeight, 0), v(0, 0, speed))
				pedals.Steer = 1
				for tick := range 300 {
					if tick%swap == swap-1 {
						pedals.Steer = -pedals.Steer
					}
					c.drive(pedals)
					s.run(1)
					m := c.now()
					require.Greater(t, c.upright(), 0.98, "%v m/s, %+v", speed, pedals)
					if own := m.Rotation.Inverse().Rotate(m.Velocity); pedals.Handbrake == 0 && own.Len() > 12 {
						require.Less(t, math.Abs(own.X), 0.3*own.Z, "%v m/s, %+v, swap %d, tick %d", speed, pedals, swap, tick)
					}
					if tick == 30 && pedals.Brake+pedals.Handbrake == 0 {
						require.Greater(t, m.Velocity.X, 0.3)
					}
				}
			}
		}
	}
}

func TestWheelsAreDrawnRollingAndSteered(t *testing.T) {
	s := airfield(t)
	c := s.car(v(0, rideHeight, 0), v(0, 0, 3))
	s.run(6)
	top := c.wheels()[0].Local.Rotation.Rotate(upward)
	assert.InDelta(t, c.now().Position.Z/0.33, math.Atan2(top.Z, top.Y), 0.01)

	c.drive(rigid.Controls{Steer: 1})
	s.run(60)
	w := c.wheels()
	assert.Greater(t, w[0].Steer, w[1].Steer+0.1, "the inner wheel turns more")
	assert.Zero(t, w[2].Steer)
	s.near(v(math.Cos(w[0].Steer), 0, -math.Sin(w[0].Steer)), w[0].Local.Rotation.Rotate(v(1, 0, 0)), 1e-9)
	assert.InEpsilon(t, math.Tan(0.6)/2.8, c.now().Spin.Y/((w[2].Spin+w[3].Spin)/2*0.33), 0.05)

	c.drive(rigid.Controls{Throttle: -1})
	s.run(420)
	assert.InDelta(t, -12, c.now().Rotation.Inverse().Rotate(c.now().Velocity).Z, 0.2)
}

func axles(antiRoll float64, zs ...float64) (wheels []rigid.WheelDef) {
	for k, z := range zs {
		for _, x := range []float64{0.8, -0.8} {
			wheels = append(wheels, rigid.WheelDef{Position: v(x, -0.32, z), Driven: true, AntiRoll: antiRoll, Steer: 0.5 * float64(1-min(k, 1))})
		}
	}
	return wheels
}

func TestAnAntiRollBarHalvesTheLean(t *testing.T) {
	lean := func(antiRoll float64) float64 {
		s := flat(t)
		c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, rideHeight, 50)}, Wheels: axles(antiRoll, 1.4, -1.4)})
		s.run(180, func() { require.NoError(t, s.AddTorque(c.Body, v(0, 0, 1500))) })
		return math.Acos(c.upright())
	}
	assert.InEpsilon(t, lean(physics.None)/2, lean(0.5), 0.06)
}

func TestAnyNumberOfWheelsHoldAnyMassLevelAndDriveIt(t *testing.T) {
	trike := append(axles(0, 0, -1)[2:], rigid.WheelDef{Position: v(0, -0.32, 1.8), Steer: 0.5})
	s := airfield(t)
	var cars []car
	for k, wheels := range [][]rigid.WheelDef{axles(0, 1, -1), trike, axles(0, 1.8, -0.9, -1.7), axles(0, 2, 1.2, 0.4, -0.4, -1.2, -2)} {
		mass := []float64{1, 40, 9000, 60000}[k]
		cars = append(cars, s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(10*float64(k), 1, 0), Mass: mass}, Wheels: wheels}))
	}
	s.run(200)
	require.NoError(t, cars[0].Remove())
	for _, c := range cars[1:] {
		s.requireState(physics.Asleep, c.Body)
		assert.InDelta(t, rideHeight, c.now().Position.Y, 0.003)
		assert.InDelta(t, 1, c.upright(), 1e-5)
		c.drive(rigid.Controls{Throttle: 1})
	}
	s.run(180)
	for _, c := range cars[1:] {
		assert.Greater(t, c.now().Velocity.Z, 12.0)
	}
}

func TestACarCrossesHillsAndSeamsFlatOut(t *testing.T) {
	swell := func(x, z float64) float64 { return 4*geom.Sin(z/45) + 2*geom.Sin(x/30+z/70) }
	for name, ground := range map[string]relief{"swell": swell, "hills": hills} {
		s := empty(t)
		for j := range int32(5) {
			s.put(-1, j, ground)
			s.put(0, j, ground)
		}
		c := s.car(v(0, ground(0, 10)+1, 10), geom.Vec3{})
		limit := map[string]float64{"swell": 50, "hills": 14}[name]
		s.until(70, func() bool {
			m := c.now()
			controls := rigid.Controls{Steer: max(-1, min(1, -0.03*m.Position.X-3*m.Rotation.Rotate(v(0, 0, 1)).X))}
			controls.Throttle = max(0, min(1, limit-c.speed()))
			c.drive(controls)
			require.Greater(t, c.upright(), 0.85, name)
			require.Greater(t, m.Position.Y, ground(m.Position.X, m.Position.Z)+0.3, name)
			return m.Position.Z > 800
		})
		assert.InDelta(t, 0, c.now().Position.X, 5, name)
		assert.Greater(t, c.speed(), 0.85*limit, name)
	}
}

// The demo's terrain has crests that throw a car several metres into the air.
func TestACarLandsOnItsWheelsAcrossRoughCountry(t *testing.T) {
	fixture.SkipUnderRace(t)
	s, world := empty(t), demo.New(1)
	for k := range int32(9 * 9) {
		content, err := world.Load(t.Context(), landblock.ID{I: k % 9, J: k / 9}, landblock.Far)
		require.NoError(t, err)
		s.publish(s.record(k%9, k/9, landblock.Content{Terrain: content.Terrain}))
	}
	for k := range 12 {
		start := s.root.GroundHeight(v(700+30*float64(k), 0, 100)).Point.Add(upward)
		c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: start}, TopSpeed: 35})
		c.drive(rigid.Controls{Throttle: 1})
		s.run(1500, func() { require.Greater(t, c.upright(), 0.3, "car %d", k) })
		assert.Greater(t, c.now().Position.Sub(start).Len(), 500.0)
		require.NoError(t, c.Remove())
	}
}

func TestACarClimbsAKerbAndIsStoppedByAWall(t *testing.T) {
	s := flat(t, block(v(40, 0, 60), v(60, 0.15, 100)), block(v(40, 0, 100), v(60, 3, 100.1)))
	c := s.car(v(50, rideHeight, 55), geom.Vec3{})
	c.drive(rigid.Controls{Throttle: 1})
	s.run(480)
	s.near(v(50, rideHeight+0.15, 97.9), c.now().Position, 0.1)
}

func TestWheelsPushBackOnWhatTheyStandOn(t *testing.T) {
	s := empty(t).pave(0, 0, 0, 0, slick)
	raft := s.add(rigid.BodyDef{Shape: shape.Box(v(3, 0.2, 20)), Position: v(50, 0.2, 50), Mass: 600})
	c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, 0.4+rideHeight, 50)}, Drag: physics.None})
	s.run(90)
	s.requireState(physics.Asleep, raft, c.Body)
	c.drive(rigid.Controls{Throttle: 0.5})
	s.run(60)
	assert.Greater(t, c.speed(), 1.5)
	assert.InEpsilon(t, -2*c.now().Velocity.Z, s.get(raft).Velocity.Z, 0.001)

	// A light plank that hangs on a joint bears the car's weight, and drops it when it goes.
	s = flat(t)
	plank := s.add(rigid.BodyDef{Shape: shape.Box(v(2, 0.1, 3)), Position: v(50, 2, 50), Mass: 100})
	weld := s.join(rigid.JointDef{Kind: rigid.Weld, A: plank, Anchor: v(50, 2, 50)})
	c = s.car(v(50, 2.1+rideHeight, 50), geom.Vec3{})
	s.run(180)
	state, err := weld.State()
	require.NoError(t, err)
	assert.InEpsilon(t, 1300*g, state.Force.Y, 0.02)
	s.requireState(physics.Asleep, plank, c.Body)
	require.NoError(t, plank.Remove())
	s.run(180)
	assert.InDelta(t, rideHeight, c.now().Position.Y, 0.005)
}

func TestASleepingCarFollowsItsGround(t *testing.T) {
	s := flat(t)
	deck := s.kinematic(physics.KinematicDef{Shape: shape.Box(v(3, 0.5, 5)), Position: v(80, 3, 50)})
	onDeck, c := s.car(v(80, 3.5+rideHeight, 50), geom.Vec3{}), s.car(v(50, rideHeight, 50), geom.Vec3{})
	onDeck.drive(rigid.Controls{Brake: 1})
	s.run(60)
	s.put(0, 0, level(0), block(v(52, 0, 50), v(53, 1, 51)))
	s.run(1)
	s.requireState(physics.Asleep, c.Body, onDeck.Body)
	s.throw(deck, v(1, -0.2, 1))
	for _, height := range []float64{0.1, -0.3, 5} {
		s.put(0, 0, func(x, _ float64) float64 { return height * max(0, min(1, (70-x)/10)) })
		s.run(180)
		assert.InDelta(t, height+rideHeight, c.now().Position.Y, 0.005)
	}
	s.near(s.get(deck).Position.Add(v(0, 0.5+rideHeight, 0)), onDeck.now().Position, 0.2)

	s.retire(0)
	s.run(10)
	s.requireState(physics.Parked, c.Body)
}

func TestACarParksWholeAtAbsentGroundAndResumesAtSpeed(t *testing.T) {
	for _, framed := range []bool{false, true} {
		s := empty(t).pave(0, -1, 0, 0, landblock.Surface{})
		fast := v(0, 0, 50)
		c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, rideHeight, -180), Velocity: fast}, TopSpeed: 50.4})
		cargo := s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.3, 0.3)), Position: v(50, 1.3, -181), Velocity: fast, Mass: 80})
		rider := s.character(v(50, 1.02, -179))
		require.NoError(t, rider.SetVelocity(fast, geom.Vec3{}))
		if framed {
			require.NoError(t, s.SetFrame(c.Body, geom.Box{Min: v(-1, 0, -2), Max: v(1, 3, 2)}))
		}
		c.drive(rigid.Controls{Throttle: 1})
		s.until(9, func() bool { return c.now().Position.Z > 185 })
		assert.Equal(t, framed, s.get(cargo).State == physics.Asleep)
		places := func() [2]geom.Vec3 {
			return [2]geom.Vec3{s.get(cargo).Position.Sub(c.now().Position), s.get(rider.Body).Position.Sub(c.now().Position)}
		}
		before := places()
		s.run(10)
		parked := c.now()
		s.run(100)
		s.requireState(physics.Parked, c.Body, cargo)
		assert.Equal(t, framed, s.get(rider.Body).State == physics.Parked)
		assert.Equal(t, parked, c.now())

		s.pave(0, 1, 0, 1, landblock.Surface{})
		s.run(1)
		s.near(parked.Position.AddScaled(parked.Velocity, dt), c.now().Position, 0.001)
		s.run(60)
		s.near(fast, c.now().Velocity, 0.4)
		for k, place := range places() {
			s.near(before[k], place, 0.01, k)
		}
	}
}

func TestBadVehiclesAndControlsAreErrors(t *testing.T) {
	s := flat(t)
	for _, def := range []rigid.VehicleDef{
		{Power: math.NaN()}, {Brake: -2}, {Chassis: rigid.BodyDef{Sensor: true}}, {Chassis: rigid.BodyDef{Mass: -1}}, {Grips: make([]rigid.Grip, rigid.MaxGrips+1)},
		{Wheels: []rigid.WheelDef{{Radius: -1}}}, {Wheels: []rigid.WheelDef{{Position: v(math.Inf(1), 0, 0)}}}, {Wheels: []rigid.WheelDef{{Steer: 2}}},
	} {
		_, err := s.AddVehicle(def)
		require.ErrorIs(t, err, collision.ErrArgument, "%+v", def)
	}
	assert.Zero(t, s.Stats().Bodies)
	c := s.car(v(50, 1, 50), geom.Vec3{})
	for _, controls := range []rigid.Controls{{Throttle: 2}, {Brake: -1}, {Steer: math.NaN()}, {Handbrake: math.NaN()}} {
		require.ErrorIs(t, c.Drive(controls), collision.ErrArgument)
	}
	require.ErrorIs(t, rigid.Vehicle{Body: s.drop(crate, v(9, 1, 9))}.Drive(rigid.Controls{}), collision.ErrArgument)
	require.NoError(t, c.Remove())
	require.ErrorIs(t, c.Drive(rigid.Controls{}), collision.ErrStale)
	require.ErrorIs(t, rigid.Vehicle{}.Drive(rigid.Controls{}), collision.ErrStale)
}

// traffic has cars drive in circles on rolling ground, each clear of the rest.
func (s *stage) traffic(count int) (cars []car) {
	ground := func(x, z float64) float64 { return 0.15 * hills(x, z) }
	for k := range int32(9) {
		s.put(k%3, k/3, ground)
	}
	for k := range count {
		x, z := 20+35*float64(k%15), 30+35*float64(k/15)
		c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(x, ground(x, z)+1, z)}, TopSpeed: 6})
		c.drive(rigid.Controls{Throttle: 1, Steer: 0.7})
		cars = append(cars, c)
	}
	return cars
}

func TestVehiclesAndFramesGiveTheSameBitsWithAnyWorkersAndAfterARestore(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 3} {
		s := newStage(t, landblock.Grid{}, rigid.Config{Workers: workers})
		cars := s.traffic(70)
		for _, c := range cars[:20] {
			require.NoError(t, s.SetFrame(c.Body, geom.Box{Min: v(-1, 0, -2), Max: v(1, 2, 2)}))
			s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.2, 0.3)), Position: c.now().Position.Add(upward), Mass: 30})
			s.add(rigid.BodyDef{Shape: shape.Box(v(2, 0.03, 1)), Position: c.now().Position.Add(v(0, -0.5, 4)), Mass: 30})
		}
		s.carriage(v(10, 20, 100), v(9, 0, 0), false).stack(3)
		var saved physics.Snapshot
		s.run(70)
		require.NoError(t, s.Save(&saved))
		for round := range 2 {
			s.run(60, func() {
				if round == 0 { // so that one hash is built up tick by tick, and the other from nothing
					_, err := s.Hash()
					require.NoError(t, err)
				}
			})
			require.NoError(t, cars[3].Remove())
			cars[30].drive(rigid.Controls{Brake: 1})
			hash, err := s.Hash()
			require.NoError(t, err)
			hashes = append(hashes, hash)
			require.NoError(t, s.Restore(&saved))
		}
	}
	assert.Equal(t, []uint64{hashes[0], hashes[0], hashes[0], hashes[0]}, hashes)
}

func TestASteadyStepOfVehiclesAndFramesDoesNotAllocate(t *testing.T) {
	s := empty(t)
	s.traffic(4)
	s.carriage(v(10, 20, 100), v(9, 0, 0), false).stack(3)
	s.run(600)
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = s.Step() }))
}

// BenchmarkVehicles steps 200 cars.
func BenchmarkVehicles(b *testing.B) {
	benchmarkSteps(b, 120, func(s *stage) { s.traffic(200) })
}
