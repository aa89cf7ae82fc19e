package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// yard is level ground of one quad, with some statics.
func yard(t testing.TB, statics ...landblock.Static) *stage {
	s := empty(t)
	s.publish(s.record(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: statics}))
	return s
}

// sheet is a mesh of some panels side by side, from a corner.
func sheet(corner, along, across geom.Vec3, panels int) landblock.Static {
	var vertices []geom.Vec3f
	var triangles [][3]uint32
	for k := range uint32(panels + 1) {
		at := along.Scale(float64(k) / float64(panels))
		if vertices = append(vertices, at.Narrow(), at.Add(across).Narrow()); k > 0 {
			triangles = append(triangles, [3]uint32{2*k - 2, 2*k - 1, 2 * k}, [3]uint32{2*k - 1, 2*k + 1, 2 * k})
		}
	}
	return landblock.Static{Shape: shape.Mesh(vertices, triangles), Position: corner}
}

// buggy has wheels 0.5 m in radius and 0.3 m wide, which stand well out from its chassis: 1.5 m to each side.
func (s *stage) buggy(x, z float64, velocity geom.Vec3) car {
	var wheels []rigid.WheelDef
	for k := range 4 {
		wheels = append(wheels, rigid.WheelDef{Position: v(1.5-3*float64(k%2), -0.5, 1.4-2.8*float64(k/2)), Radius: 0.5, Driven: true})
	}
	return s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(x, 1, z), Velocity: velocity}, Wheels: wheels})
}

// cruise holds a speed until the car is past some z.
func (c car) cruise(speed, z float64, after func()) {
	c.s.t.Helper()
	c.s.until(30, func() bool {
		c.drive(rigid.Controls{Throttle: max(-1, min(1, speed-c.now().Velocity.Z))})
		after()
		return c.now().Position.Z > z
	})
}

// sunk returns how deep any wheel of a size is drawn in an upright shape.
func (c car) sunk(radius, width float64, form *shape.Shape, at geom.Vec3) (depth float64) {
	var wheel, other narrow.Convex
	other.Set(form, &shape.Frame{Rot: geom.Identity().Matrix(), Scale: v(1, 1, 1), Pos: at})
	for _, w := range c.wheels() {
		var contact narrow.Contact
		wheel.Set(shape.Cylinder(radius, width/2), &shape.Frame{Rot: w.Rotation.Mul(geom.AxisAngle(v(0, 0, 1), math.Pi/2)).Matrix(), Scale: v(1, 1, 1), Pos: w.Position})
		if narrow.Closest(&wheel, &other, 0, &contact) {
			depth = max(depth, -contact.Distance)
		}
	}
	return depth
}

func TestAWheelDipsIntoAGapOnlyAsFarAsItsCircle(t *testing.T) {
	for _, gap := range []float64{0.02, 0.1, 0.3} {
		for _, decks := range [][]landblock.Static{
			{block(v(40, 0, 40), v(60, 2, 50)), block(v(40, 0, 50+gap), v(60, 2, 70))},
			{sheet(v(40, 2, 40), v(0, 0, 10), v(20, 0, 0), 3), sheet(v(40, 2, 50+gap), v(0, 0, 20), v(20, 0, 0), 3)},
		} {
			c, dip := yard(t, decks...).car(v(50, 2+rideHeight, 48), geom.Vec3{}), 0.0
			c.cruise(0.8, 52.5, func() { dip = max(dip, 2.33-c.wheels()[0].Position.Y) })
			assert.InDelta(t, 0.33-math.Sqrt(0.33*0.33-gap*gap/4), dip, 0.004, "gap %g", gap)

			// Left in the gap with no brake, it sleeps there, and then drives out.
			s := yard(t, decks...)
			c = s.car(v(50, 2+rideHeight, 48.61+gap/2), geom.Vec3{})
			s.until(4, func() bool { return c.now().State == physics.Asleep })
			c.cruise(2, 53, func() {})
		}
	}
}

func TestAWheelRidesASlotOrARailAlongItsWayAndFallsIntoOneThatIsWider(t *testing.T) {
	drop := func(width float64, statics ...landblock.Static) (most float64) {
		wheels := axles(0, 1.4, -1.4)
		for k := range wheels {
			wheels[k].Width = width
		}
		s := yard(t, statics...)
		c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, 2+rideHeight, 45)}, Wheels: wheels})
		c.drive(rigid.Controls{Throttle: 0.5})
		s.run(120, func() { most = max(most, math.Abs(2.33-c.wheels()[0].Position.Y)) })
		return most
	}
	slot := []landblock.Static{block(v(40, 0, 40), v(50.73, 2, 70)), block(v(50.87, 0, 40), v(60, 2, 70))}
	assert.Less(t, drop(0, slot...), 0.003)
	assert.Greater(t, drop(0.1, slot...), 0.1)
	assert.Less(t, drop(0, block(v(50.85, 0, 40), v(50.87, 2, 70)), block(v(49.13, 0, 40), v(49.15, 2, 70))), 0.003, "rails under the edges of the treads")
}

func TestACarTakesAKerbAtAnySpeedAndAngleWithItsWheelsOutsideIt(t *testing.T) {
	kerb := block(v(10, 0, 50), v(190, 0.15, 190))
	for _, speed := range []float64{1, 4, 10, 25, 45} {
		for _, heading := range []float64{0, 0.6, 1.3} {
			s, way := yard(t, kerb), v(math.Sin(heading), 0, math.Cos(heading))
			c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(30, rideHeight, 47.9), Rotation: geom.AxisAngle(upward, heading), Velocity: way.Scale(speed)}})
			hop, sunk := 0.0, 0.0
			s.until(30, func() bool {
				c.drive(rigid.Controls{Throttle: max(0, min(1, speed-c.speed()))})
				hop, sunk = max(hop, c.now().Position.Y-rideHeight-0.15), max(sunk, c.sunk(0.33, 0.2, kerb.Shape, kerb.Position))
				return c.now().Position.Z > 52+0.6*speed*way.Z
			})
			assert.Less(t, hop, 0.1, "%g m/s at %g rad", speed, heading)
			assert.Less(t, sunk, 0.03, "%g m/s at %g rad", speed, heading)
			assert.Greater(t, c.now().Velocity.Dot(way), 0.85*speed-0.2, "%g m/s at %g rad", speed, heading)
		}
	}
}

func TestAKerbHoldsACarThatIsBarelyRolling(t *testing.T) {
	s := yard(t, block(v(40, 0, 50), v(60, 0.15, 70)))
	c := s.car(v(50, rideHeight, 48.2), v(0, 0, 0.5))
	s.run(240, func() { require.Less(t, c.now().Position.Z, 48.5) })
	s.requireState(physics.Asleep, c.Body)
}

func TestAWheelFeelsWhatIsLowAndNarrowAtAnySpeedAndIsNotThrownByIt(t *testing.T) {
	for name, thing := range map[string]landblock.Static{
		"rail": block(v(-5, 0, 0), v(5, 0.1, 0.02)), "pipe": {Shape: shape.Capsule(0.06, 4), Position: v(0, 0.06, 0), Rotation: geom.AxisAngle(v(0, 0, 1), math.Pi/2)},
		"stone": {Shape: shape.Sphere(0.2), Position: v(0.85, -0.08, 0)}, "rock": {Shape: pyramid, Position: v(0.8, -0.38, 0)}, "fin": sheet(v(-5, 0, 0), v(10, 0, 0), v(0, 0.1, 0), 4),
	} {
		for _, speed := range []float64{1, 8, 30, 60} {
			thing := thing
			thing.Position = thing.Position.Add(v(50, 0, 50))
			c, lift, top := yard(t, thing).car(v(50, rideHeight, 47.4), v(0, 0, speed)), 0.0, 0.0
			c.cruise(speed, 52+speed/2, func() {
				lift, top = max(lift, c.wheels()[0].Lift), max(top, c.now().Position.Y-rideHeight)
			})
			assert.Greater(t, lift, 0.015, "%s at %g m/s", name, speed)
			assert.Less(t, top, 0.1, "%s at %g m/s", name, speed)
			assert.Greater(t, c.speed(), 0.85*speed-0.2, "%s at %g m/s", name, speed)
		}
	}
}

func TestAPoleStopsAWheelAndIsReportedButNotOneThatPassesBy(t *testing.T) {
	for _, speed := range []float64{1, 15, 50} {
		pole := landblock.Static{Shape: shape.Cylinder(0.03, 1), Position: v(51.5, 1, 50)}
		s := yard(t, pole)
		c := s.buggy(50, 47.3, v(0, 0, speed))
		c.drive(rigid.Controls{Throttle: 0.2})
		s.run(90, func() { require.Less(t, c.sunk(0.5, 0.3, pole.Shape, pole.Position), 0.04, "%g m/s", speed) })
		began := s.told(physics.ContactBegan)
		require.NotEmpty(t, began)
		assert.Equal(t, c.Body, began[0].Body)
		s.near(v(51.5, 0.5, 49.97), began[0].Point, 0.1)
		assert.Greater(t, began[0].Impulse, 100*speed)
		require.NoError(t, c.Remove())
		s.run(1)
		assert.Len(t, s.told(physics.ContactEnded), len(began))

		s = yard(t, pole)
		c = s.buggy(50-0.03-0.15-0.03, 45, v(0, 0, speed))
		c.cruise(speed, 53, func() { require.Less(t, c.now().Spin.Len(), 0.05) })
		assert.Empty(t, s.told(physics.ContactBegan))
	}
}

func TestAWheelSlidesAlongAWallWithoutClimbingItOrCatchingOnItsSeams(t *testing.T) {
	var bricks []landblock.Static
	for k := range 100 {
		bricks = append(bricks, block(v(52, 0, 20+float64(k)), v(52.3, 0.6, 21+float64(k))))
	}
	scrape := func(speed float64, wall ...landblock.Static) float64 {
		s := yard(t, wall...)
		c := s.buggy(50.2, 25, v(0, 0, speed))
		s.run(120, func() {
			require.NoError(t, s.AddForce(c.Body, v(9000, 0, 0)))
			for _, w := range c.wheels() {
				require.Less(t, w.Position.X, 52-0.15+0.02)
				require.Less(t, w.Position.Y, 0.55)
			}
		})
		assert.NotEmpty(t, s.told(physics.ContactBegan))
		return c.now().Velocity.Z
	}
	for _, speed := range []float64{10, 30} {
		smooth := scrape(speed, block(v(52, 0, 20), v(52.3, 0.6, 120)))
		assert.Greater(t, smooth, speed-9, "friction takes no more")
		assert.InDelta(t, smooth, scrape(speed, bricks...), 0.05)
		assert.InDelta(t, smooth, scrape(speed, sheet(v(52, 0, 20), v(0, 0, 100), v(0, 0.6, 0), 100)), 0.05)
	}
}

func TestWheelsRollOverSmallBodiesAndPushLargeOnes(t *testing.T) {
	for _, speed := range []float64{2, 15} {
		s := yard(t)
		var litter []physics.Body
		for k, form := range []*shape.Shape{shape.Sphere(0.03), shape.Box(v(0.1, 0.03, 0.05)), shape.Sphere(0.11), shape.Box(v(0.4, 0.03, 0.3))} {
			litter = append(litter, s.add(rigid.BodyDef{Shape: form, Position: v(51.45, form.Bounds().Max.Y, 50+4*float64(k)), Mass: 0.3 + float64(k)}))
		}
		box := s.add(rigid.BodyDef{Shape: shape.Box(v(0.3, 0.4, 0.3)), Position: v(48.5, 0.4, 68), Mass: 20})
		c, fastest := s.buggy(50, 46, v(0, 0, speed)), 0.0
		c.cruise(speed, 68, func() {
			require.Greater(t, c.upright(), 0.98)
			for k, b := range litter {
				fastest = max(fastest, s.get(b).Velocity.Len())
				require.Positive(t, s.get(b).Position.Y, "body %d at %g m/s", k, speed)
			}
		})
		assert.Less(t, fastest, 2*speed+3)
		assert.Greater(t, s.get(box).Position.Sub(v(48.5, 0.4, 68)).Len(), 0.5)
	}
}

func TestAWheelDoesNotPushCargoThroughTheDeck(t *testing.T) {
	s := yard(t)
	c := s.vehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Shape: shape.Box(v(1.2, 0.05, 2)), Position: v(50, rideHeight-0.2, 50), Mass: 900}, Wheels: func() []rigid.WheelDef {
		wheels := axles(0, 1.4, -1.4)
		for k := range wheels {
			wheels[k].Position.Y += 0.2
		}
		return wheels
	}()})
	cargo := s.add(rigid.BodyDef{Shape: shape.Box(v(0.2, 0.2, 0.2)), Position: v(51.05, 0.7, 51.4), Mass: 10})
	s.run(120)
	s.requireState(physics.Asleep, c.Body, cargo)
	s.near(v(1.05, 0.25, 1.4), s.get(cargo).Position.Sub(c.now().Position), 0.01)
}

func TestAWheelDoesNotPassThroughACharacterAndTheGameIsTold(t *testing.T) {
	for _, height := range []float64{0.3, 1.8} {
		for _, speed := range []float64{1.5, 12, 50} {
			s := yard(t)
			walker := fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(51.5, 0.02, 50), Radius: 0.15, Height: height}))
			c, lift := s.buggy(50, 47, v(0, 0, speed)), 0.0
			c.drive(rigid.Controls{Throttle: 0.3})
			s.run(120, func() {
				lift = max(lift, c.wheels()[0].Position.Y-0.5)
				if height > 1 {
					middle := s.get(walker.Body).Position.Add(v(0, height/2, 0))
					require.Less(t, c.sunk(0.5, 0.3, shape.Capsule(0.15, height/2-0.15), middle), 0.1, "%g m/s", speed)
				}
			})
			require.NotEmpty(t, s.told(physics.ContactBegan), "%g m at %g m/s", height, speed)
			assert.Equal(t, walker.Thing(), s.told(physics.ContactBegan)[0].Other)
			if height < 1 {
				assert.Greater(t, lift, 0.1, "it rolls over one that is low")
			}
		}
	}
}

func TestASleepingCarIsWokenByWhatIsPutUnderTheEdgeOfAWheel(t *testing.T) {
	s := yard(t)
	c := s.car(v(50, rideHeight, 50), geom.Vec3{})
	c.drive(rigid.Controls{Brake: 1})
	s.run(60)
	s.publish(s.record(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: []landblock.Static{block(v(50.85, 0, 51), v(51, 0.08, 52))}}))
	s.run(120)
	s.requireState(physics.Asleep, c.Body)
	assert.InDelta(t, 0.41, c.wheels()[0].Position.Y, 0.005)
}

func TestACarAmongKerbsAndWallsRestoresAndDoesNotAllocate(t *testing.T) {
	statics := []landblock.Static{}
	for k := range 150 {
		statics = append(statics, block(v(40, 0, 20+float64(k)), v(52, 0.05, 20.3+float64(k))), block(v(52, 0, 20+float64(k)), v(53, 1, 21+float64(k))))
	}
	s := yard(t, statics...)
	c := s.buggy(50.3, 20, v(0, 0, 10))
	c.drive(rigid.Controls{Throttle: 0.5})
	drift := func() { _ = s.AddForce(c.Body, v(12000, 0, 0)) }
	s.run(100, drift)
	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))
	future := func() (uint64, []physics.Event) {
		s.events = nil
		s.run(60, drift)
		return fixture.Must(s.Hash()), s.events
	}
	hash, events := future()
	require.NoError(t, s.Restore(&saved))
	again, same := future()
	assert.Equal(t, hash, again)
	assert.NotEmpty(t, events)
	assert.Equal(t, events, same)
	fixture.SkipUnderRace(t)
	assert.Zero(t, testing.AllocsPerRun(60, func() { _ = s.Step() }))
}
