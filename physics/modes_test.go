package physics_test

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
)

func TestLandingAndHittingThingsAreEachOneEvent(t *testing.T) {
	wall, ceiling := cuboid(v(53, 0, 40), v(54, 3, 60)), cuboid(v(52, 2.3, 40), v(53, 3, 60))
	wall.Key, ceiling.Key = 1, 2
	s := level(wall, ceiling)
	a := s.spawn(v(50, 2.02, 50))
	require.Equal(t, []physics.EventKind{physics.Landed}, s.kinds())
	assert.InDelta(t, math.Sqrt(2*9.81*2), s.events[0].Speed, 0.17)
	assert.Equal(t, collision.Terrain, s.events[0].Other.Kind)

	a.walk(v(3, 0, 1), 90)
	require.Len(t, s.events, 2)
	hit := s.events[1]
	assert.Equal(t, []any{physics.HitWall, a.Body, landblock.Key(1)}, []any{hit.Kind, hit.Body, hit.Other.Key})
	assert.InDelta(t, 3, hit.Speed, 1e-6)
	assert.InDelta(t, 53, hit.Point.X, 1e-3)
	assert.InDelta(t, -1, hit.Normal.X, 1e-6)
	assert.Equal(t, hit.Other, a.footing().Wall.Thing)

	must(a.Jump(6))
	a.walk(geom.Vec3{}, 60)
	require.Equal(t, []physics.EventKind{physics.HitCeiling, physics.Landed}, s.kinds()[2:])
	assert.InDelta(t, math.Sqrt(36-2*9.81*0.46), s.events[2].Speed, 0.17)
	assert.Equal(t, landblock.Key(2), s.events[2].Other.Key)
	assert.False(t, a.footing().Wall.Touching || a.footing().Ceiling.Touching)
}

func TestStairsAndSlopesMakeNoEvents(t *testing.T) {
	var steps []landblock.Static
	for k := range 8 {
		steps = append(steps, cuboid(v(50+0.3*float64(k), 0, 40), v(60, 0.2*float64(k+1), 60)))
	}
	for _, s := range []*stage{level(steps...), shaped(func(x, _ float64) float64 { return max(0, min(x-50, 54-x)) * 0.8 })} {
		a := s.spawn(v(48, 0, 50))
		a.walk(v(4, 0, 0), 120)
		a.walk(v(-4, 0, 0), 120)
		assert.Empty(t, s.kinds())
	}
}

func TestAClimberGoesUpAWallHangsThereAndStepsOffAtTheTop(t *testing.T) {
	s := level(cuboid(v(51, 0, 40), v(60, 6, 60)))
	a := s.spawn(v(50.58, 0, 50))
	must(a.SetMode(physics.Climbing))
	assert.InDelta(t, 3+skin, a.walk(v(0.5, 1.5, 0), 120).end.Y, 0.011)
	hang := a.walk(geom.Vec3{}, 120)
	assert.Equal(t, hang.low, hang.high)
	assert.False(t, a.footing().Grounded)
	a.walk(v(1, 1.5, 0), 150)
	must(a.SetMode(physics.OnFoot))
	top := a.walk(v(1, 0, 0), 60).end
	assert.InDelta(t, 6+skin, top.Y, 0.011)
	assert.Greater(t, top.X, 52.0)

	b := s.spawn(v(50.58, 0, 45))
	must(b.SetMode(physics.Climbing))
	b.walk(v(0, 2, 0), 60)
	b.walk(v(0, -3, 0), 60)
	assert.True(t, b.footing().Grounded, "at the foot of the ladder")
	b.walk(v(0, 2, 0), 60)
	must(b.Jump(4))
	assert.InDelta(t, 2+skin+16/(2*9.81), b.walk(v(-1, 0, 0), 120).high.Y, 0.02)
	assert.Equal(t, physics.OnFoot, b.footing().Mode)
}

func TestAClimberMovesWithTheShipThatItHolds(t *testing.T) {
	s := level()
	ship := fixture.Must(s.AddKinematic(physics.KinematicDef{
		Shape: shape.Box(v(5, 0.1, 5)), Position: v(20, 1, 50), Parts: []physics.Part{{Shape: shape.Cylinder(0.2, 5), Position: v(3, 5, 0)}},
	}))
	a := s.spawn(v(22.35, 1.12, 50))
	must(ship.SetVelocity(v(12, 0, 0), v(0, 0.6, 0)))
	must(a.SetMode(physics.Climbing))
	a.walk(v(0, 2, 0), 120)
	a.walk(geom.Vec3{}, 300)
	m := fixture.Must(ship.Motion())
	assert.InDelta(t, 0, m.Rotation.Inverse().Rotate(a.at().Sub(m.Position)).Sub(v(2.35, 4.12, 0)).Len(), 0.01)
	must(a.SetMode(physics.OnFoot))
	s.run(1)
	assert.InDelta(t, 12, a.footing().Thrown.Len(), 1.5, "it lets go with the ship's velocity")
}

func TestAFlierGoesWhereItWishesAndThroughNothing(t *testing.T) {
	s := level(asMesh(cuboid(v(40, 20, 40), v(90, 20.01, 60))))
	a := s.spawn(v(50, 0, 50))
	must(a.SetMode(physics.Flying))
	assert.InDelta(t, 0, a.walk(v(3, 5, 1), 120).end.Sub(v(56, 10+skin, 52)).Len(), 0.011)
	hover := a.walk(geom.Vec3{}, 60)
	assert.Equal(t, hover.low, hover.high)
	assert.InDelta(t, 18.2-skin, a.walk(v(1, 500, 0), 30).high.Y, 0.011)
	assert.Len(t, s.told(physics.HitCeiling), 1)
	assert.InDelta(t, skin, a.walk(v(1, -500, 0), 30).low.Y, 0.011)
	assert.True(t, a.footing().Grounded)

	a.walk(v(0, 5, 0), 60)
	must(a.SetVelocity(v(0, 0, 4), geom.Vec3{}))
	assert.InDelta(t, 54, a.walk(geom.Vec3{}, 300).end.Z, 0.1, "a throw dies away")
	must(a.SetMode(physics.OnFoot))
	assert.InDelta(t, skin, a.walk(geom.Vec3{}, 90).end.Y, 0.011)
	assert.ErrorIs(t, a.SetMode(9), collision.ErrArgument)
}

// sea is water up to height 0, everywhere.
type sea struct {
	physics.Liquid
	current geom.Vec3
	unknown bool
}

// None spares the mock the tracking of what is wet.
func (s *sea) None() bool { return true }

func (s *sea) Around(feet geom.Vec3, _ float64) physics.Immersion {
	if s.unknown || feet.Y >= 0 {
		return physics.Immersion{Unknown: s.unknown}
	}
	return physics.Immersion{Density: 1000, Current: s.current}
}

// beach goes down from 1 m at x = 40 to a bed at -8 m.
func beach(water *sea, statics ...landblock.Static) *stage {
	s := newStage(landblock.Grid{})
	s.put(0, landblock.Content{Statics: statics, Terrain: fixture.Terrain(landblock.Grid{}, landblock.ID{}, 96, func(x, _ float64) float64 { return max(-8, min(1, 1-(x-40)/2)) })})
	s.Table().Liquid = water
	return s
}

const afloat = -0.78 * 1.8

func TestACharacterWadesSwimsAndWalksOutAtFullSpeed(t *testing.T) {
	s := beach(&sea{})
	a, changes, swimming := s.spawn(v(38, 1, 50)), 0, false
	for _, wish := range []geom.Vec3{{X: 2}, {X: -2}} {
		for range 600 {
			require.InDelta(t, 2, a.walk(wish, 1).slowest, 1e-3)
			f := a.footing()
			require.Greater(t, a.at().Y, -1.6)
			require.NotEqual(t, f.Swimming, f.Grounded)
			if f.Swimming != swimming {
				changes, swimming = changes+1, f.Swimming
				assert.InDelta(t, 1.3, f.Depth, 0.06)
			}
		}
	}
	assert.Equal(t, 2, changes)
	assert.Empty(t, s.kinds())
}

func TestASwimmerPlungesDivesDriftsAndLeapsOut(t *testing.T) {
	water := &sea{}
	s := beach(water, cuboid(v(110, -8, 40), v(120, 0.3, 60)))
	a := s.spawn(v(100, 10, 50))
	plunge := a.walk(geom.Vec3{}, 400)
	assert.InDelta(t, -3.3, plunge.low.Y, 0.6)
	assert.InDelta(t, afloat, plunge.end.Y, 0.01)
	assert.InDelta(t, afloat, a.walk(v(0, 3, 0), 60).high.Y, 0.01, "it cannot swim out of the water")
	assert.InDelta(t, -8+skin, a.walk(v(0, -2, 0), 300).end.Y, 0.011)
	assert.True(t, a.footing().Swimming)
	assert.InDelta(t, afloat, a.walk(geom.Vec3{}, 600).end.Y, 0.01)

	water.current = v(1.5, 0, 0)
	a.walk(geom.Vec3{}, 120)
	assert.InDelta(t, 1.5, fixture.Must(a.Motion()).Velocity.X, 1e-3)
	assert.InDelta(t, 109.6-skin, a.walk(v(1, 0, 0), 240).end.X, 0.011)
	must(a.Jump(6))
	assert.InDelta(t, 0.3+skin, a.walk(v(1, 0, 0), 90).end.Y, 0.011)
}

func TestASwimmerWaitsForWaterThatIsNotKnown(t *testing.T) {
	water := &sea{}
	s := beach(water)
	a := s.spawn(v(100, afloat, 50))
	water.unknown = true
	assert.InDelta(t, afloat, a.walk(geom.Vec3{}, 60).low.Y, 1e-3)
	water.unknown = false
	s.run(1)
	assert.Equal(t, []physics.EventKind{physics.WasParked, physics.Resumed}, s.kinds())
}
