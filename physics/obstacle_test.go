package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

func cuboid(low, high geom.Vec3) landblock.Static {
	return landblock.Static{Shape: shape.Box(high.Sub(low).Scale(0.5)), Position: low.Add(high).Scale(0.5)}
}

func TestAFastWallPushesACharacterAsFarAsSomethingFixed(t *testing.T) {
	for _, speed := range []float64{2, 8, 15, 22} {
		s := level(asMesh(cuboid(v(70, 0, 40), v(70.02, 9, 60))))
		a := s.spawn(v(50, 0, 50))
		wall := fixture.Must(s.AddKinematic(physics.KinematicDef{Shape: shape.Box(v(1, 2, 4)), Position: v(47, 2, 50), Velocity: v(speed, 0, 0)}))
		for front := 48.0; front < 70; {
			s.run(1)
			front = fixture.Must(wall.Motion()).Position.X + 1
			if !assert.InDelta(t, max(50, min(front+0.42, 69.58)), a.at().X, 0.02, "at %g m/s", speed) {
				break
			}
		}
	}
}

func TestLowThingsWithSteepSidesAreSteppedOverAtAnySpeed(t *testing.T) {
	kerb := func(height float32) landblock.Static {
		var points []geom.Vec3f
		for _, z := range []float64{-5, 5} {
			h := float64(height)
			points = append(points, v(0, 0, z).Narrow(), v(0.7*h, h, z).Narrow(), v(1, h, z).Narrow(), v(1, 0, z).Narrow())
		}
		return landblock.Static{Shape: shape.Hull(points), Position: v(50, 0, 50)}
	}
	for name, c := range map[string]struct {
		thing  landblock.Static
		passes bool
	}{
		"stone":     {landblock.Static{Shape: shape.Sphere(0.15), Position: v(50, 0.15, 50)}, true},
		"dome":      {landblock.Static{Shape: shape.Sphere(0.3), Position: v(50, 0, 50)}, true},
		"kerb":      {kerb(0.35), true},
		"boulder":   {landblock.Static{Shape: shape.Sphere(0.4), Position: v(50, 0.4, 50)}, false},
		"high kerb": {kerb(0.5), false},
	} {
		for _, speed := range []float64{0.5, 1.5, 5} {
			trip := level(c.thing).spawn(v(49, 0, 50)).walk(v(speed, 0, 0), int(180/speed))
			assert.Equal(t, c.passes, trip.end.X > 51.7, "%s at %g m/s: %v", name, speed, trip.end)
			assert.Zero(t, trip.airborne, "%s at %g m/s", name, speed)
			assert.True(t, c.passes || trip.high.Y < 0.03, "%s at %g m/s: %v", name, speed, trip.high)
		}
	}
}

func TestASillIsClimbedUnderALintelThatOnlyJustFits(t *testing.T) {
	for _, speed := range []float64{1, 4, 10} {
		s := level(cuboid(v(50, 0, 40), v(50.2, 0.35, 60)), cuboid(v(50, 2.22, 40), v(50.2, 4, 60)))
		trip := s.spawn(v(48, 0, 50)).walk(v(speed, 0, 0), int(240/speed))
		assert.Greater(t, trip.end.X, 51.7, "at %g m/s", speed)
		assert.Zero(t, trip.airborne)
	}
}

func TestACharacterSlidesAndFallsAlongTerrainThatIsHigherOverTheBorder(t *testing.T) {
	s := level()
	s.put(1, landblock.Content{Terrain: fixture.Flat(10)})
	a := s.spawn(v(191, 0, 50))
	assert.InDelta(t, 54, a.walk(v(3, 0, 2), 120).end.Z, 0.01)
	must(a.Jump(4))
	trip := a.walk(v(3, 0, 0), 90)
	assert.InDelta(t, 0.83, trip.high.Y, 0.05)
	assert.InDelta(t, skin, trip.end.Y, 0.01)
	assert.LessOrEqual(t, trip.high.X, 192.0)
}

func TestACharacterPlacedInSomethingThatStandsOnTheGroundComesOutOnTop(t *testing.T) {
	for height, thing := range map[float64]landblock.Static{
		3: cuboid(v(45, 0, 45), v(55, 3, 55)),
		1: asMesh(cuboid(v(45, 0, 45), v(55, 1, 55))),
	} {
		a := level(thing).spawn(v(50.1, 0, 51))
		assert.InDelta(t, height+skin, a.at().Y, 0.01)
		assert.True(t, a.footing().Grounded)
	}
}

func TestPushingIntoRubbleDoesNotJitter(t *testing.T) {
	for seed := uint64(100); seed < 150; seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		between := func(low, high float64) float64 { return low + r.Float64()*(high-low) }
		var rubble []landblock.Static
		for i := range 45 {
			forms := []*shape.Shape{
				shape.Sphere(between(0.1, 1)), shape.Capsule(between(0.1, 0.5), between(0.2, 2)),
				shape.Box(v(between(0.1, 1), between(0.1, 1), between(0.1, 1))),
			}
			rubble = append(rubble, landblock.Static{
				Shape: forms[i%3], Position: v(between(45, 55), between(-0.3, 1), between(45, 55)),
				Rotation: geom.AxisAngle(v(between(-1, 1), between(-1, 1), between(-1, 1)).Unit(), between(0, 6)),
			})
		}
		a := level(rubble...).spawn(v(50, 4, 50))
		for leg := range 8 {
			wish := v(between(46, 54)-a.at().X, 0, between(46, 54)-a.at().Z).Unit().Scale(between(1, 6))
			first, second, third := a.walk(wish, 100).end, a.walk(wish, 1).end, a.walk(wish, 1).end
			assert.False(t, first.Sub(second).Len() > 0.005 && first.Sub(third).Len() < 0.0005, "seed %d, leg %d: %v and %v by turns", seed, leg, first, second)
		}
	}
}
