package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// column stacks boxes of a size by hand: each is a little off, turned, and above the last.
func (s *stage) column(foot geom.Vec3, count int, size geom.Vec3) (bodies []physics.Body) {
	r, form := rng.New(3), shape.Box(size.Scale(0.5))
	for k := range count {
		at := foot.Add(v(r.Range(-0.02, 0.02), 0.5+1.005*float64(k), r.Range(-0.02, 0.02)).Mul(size))
		bodies = append(bodies, s.add(rigid.BodyDef{Shape: form, Position: at, Rotation: geom.AxisAngle(v(0, 1, 0), r.Range(-0.1, 0.1))}))
	}
	return bodies
}

func TestAColumnOfAnySizeKeepsItsHeightAndSleeps(t *testing.T) {
	for _, c := range []struct {
		count int
		size  geom.Vec3
	}{
		{8, v(0.016, 0.016, 0.016)}, {12, v(0.01, 0.01, 0.01)}, {25, v(0.04, 0.003, 0.04)}, {15, v(0.12, 0.01, 0.06)},
		{20, v(0.05, 0.05, 0.05)}, {20, v(1, 1, 1)}, {30, v(0.25, 0.25, 0.25)}, {40, v(1, 1, 1)}, {12, v(6, 2.6, 2.4)},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s := flat(t)
			bodies := s.column(v(50, 0, 50), c.count, c.size)
			s.run(420)
			height := float64(c.count) * c.size.Y
			assert.InDelta(t, height, s.get(bodies[c.count-1]).Position.Y+c.size.Y/2, min(0.02, 0.02*height))
			s.requireState(physics.Asleep, bodies...)
		})
	}
}

func TestALightBodyBearsOneThousandsOfTimesAsHeavy(t *testing.T) {
	for _, c := range []struct {
		light      *shape.Shape
		mass, drop float64
	}{
		{crate, 1000, 0}, {crate, 1000, 1.5}, {crate, 10_000, 0.01}, {shape.Box(v(0.2, 0.2, 0.2)), 10_000, 0.5}, {cylinder, 1000, 0.3}, {shape.Box(v(0.6, 0.025, 0.6)), 1000, 0.01},
		{shape.Box(v(0.6, 0.025, 0.6)), 300, 1}, {shape.Box(v(0.1, 0.1, 0.1)), 1000, 0.01},
	} {
		t.Run(fmt.Sprint(c.light.Bounds().Max, c.mass, c.drop), func(t *testing.T) {
			s, half := flat(t), c.light.Bounds().Max.Y
			light := s.add(rigid.BodyDef{Shape: c.light, Position: v(50, half, 50), Mass: 1})
			s.run(45)
			heavy := s.add(rigid.BodyDef{Shape: crate, Position: v(50.02, 2*half+0.5+c.drop, 50), Mass: c.mass})
			s.run(420, func() { require.Greater(t, s.get(heavy).Position.Y-0.5, 1.5*half, "tick %d", s.Tick()) })
			s.near(v(50, half, 50), s.get(light).Position, 0.005+0.03*c.drop)
			assert.InDelta(t, 2*half+0.5, s.get(heavy).Position.Y, 0.003)
			s.requireState(physics.Asleep, light, heavy)
		})
	}
}

func TestAHeavySlabRestsOnLightPropsAndWeighsOnThem(t *testing.T) {
	s := flat(t)
	for k := range 4 {
		s.add(rigid.BodyDef{Shape: shape.Box(v(0.1, 0.1, 0.1)), Position: v(49+2*float64(k%2), 0.1, 49+2*float64(k/2)), Mass: 0.5})
	}
	slab := s.add(rigid.BodyDef{Shape: shape.Box(v(1.5, 0.2, 1.5)), Position: v(50.3, 0.42, 50), Mass: 2000})
	s.run(180)
	s.near(v(50.3, 0.4, 50), s.get(slab).Position, 0.003)
	s.requireState(physics.Asleep, slab)
}

func TestOnlyAStrainedIslandTakesMoreSubStepsAndOnlyWhileItIs(t *testing.T) {
	s := flat(t)
	for k := range 5 {
		s.add(rigid.BodyDef{Shape: crate, Position: v(60+2*float64(k), 0.5, 50), NeverSleep: true})
	}
	s.add(rigid.BodyDef{Shape: crate, Position: v(50, 0.5, 50), Mass: 1, NeverSleep: true})
	heavy := s.add(rigid.BodyDef{Shape: crate, Position: v(50, 1.5, 50), Mass: 500})
	s.run(30)
	assert.Equal(t, 2, s.Stats().Refined)
	require.NoError(t, heavy.Remove())
	s.run(40)
	assert.Zero(t, s.Stats().Refined)
}

// With half the sub-steps, even a small wall's springs are too soft to hold it upright. It stands in for one of 100 rows.
func TestATallThinWallDoesNotBuckle(t *testing.T) {
	t.Parallel()
	fixture.SkipUnderRace(t)
	const base, size = 40, 0.1
	s := newStage(t, landblock.Grid{}, rigid.Config{SubSteps: 2})
	s.put(0, 0, level(0))
	turn, brick := geom.AxisAngle(v(0, 1, 0), 0.7), shape.Box(v(size, size, size).Scale(0.5))
	var top physics.Body
	for row := range base {
		for k := range base - row {
			at := v(float64(row)/2+float64(k), 0.5+float64(row), 0).Scale(size)
			top = s.add(rigid.BodyDef{Shape: brick, Position: v(50, 0, 50).Add(turn.Rotate(at)), Rotation: turn, NeverSleep: true})
		}
	}
	start := s.get(top).Position
	s.run(420)
	moved := turn.Inverse().Rotate(s.get(top).Position.Sub(start))
	assert.InDelta(t, 0, moved.Z, 0.02)
	assert.InDelta(t, 0, moved.Y, 0.02)
}

func TestASlickBrickGainsNoEnergyAsItBouncesOnItsCorners(t *testing.T) {
	for k := range 10 {
		s := flat(t)
		def := rigid.BodyDef{Shape: shape.Box(v(0.2, 0.1, 0.35)), Position: v(50, 3, 50), Rotation: geom.AxisAngle(v(1, 2, 3), 0.4*float64(k+1)), Restitution: 1}
		def.Friction = physics.None
		brick := s.add(def)
		mass, err := s.Mass(brick)
		require.NoError(t, err)
		for range 600 {
			s.run(1)
			m := s.get(brick)
			spin := m.Rotation.Inverse().Rotate(m.Spin)
			height := m.Position.Y + (m.Velocity.LenSq()+spin.Dot(mass.Inertia.Apply(spin))/mass.Mass)/(2*g)
			require.Less(t, height, 3*1.02, k)
		}
	}
}

func TestALightBodyIsNotSwallowedByAHeavyOneFromAnyHeight(t *testing.T) {
	fixture.SkipUnderRace(t)
	for name, light := range map[string]*shape.Shape{"crate": crate, "box": shape.Box(v(0.1, 0.1, 0.1)), "board": shape.Box(v(0.6, 0.025, 0.6)), "prism": cylinder} {
		// The last two are too much for the contacts, and the heavy one may glance off.
		for k, c := range []struct{ drop, mass float64 }{{2, 1e4}, {3.3, 1e4}, {5, 1e4}, {12, 1e4}, {100, 1e4}, {5, 1e6}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				s, half := bare(t), light.Bounds().Max.Y
				under := s.add(rigid.BodyDef{Shape: light, Position: v(50, half, 50), Mass: 1})
				s.run(45)
				heavy := s.add(rigid.BodyDef{Shape: crate, Position: v(50.02, 2*half+0.7, 50), Velocity: v(0, -math.Sqrt(2*g*c.drop), 0), Mass: c.mass})
				s.run(120, func() {
					m, at := s.get(heavy), s.get(under).Position
					require.False(t, m.Rotation.Inverse().Rotate(at.Sub(m.Position)).Within(0.5+half/4), "tick %d", s.Tick())
					require.Greater(t, at.Y, half/2, "tick %d", s.Tick())
				})
				if k < 4 {
					s.near(v(50, half, 50), s.get(under).Position, 0.02*c.drop)
					assert.InDelta(t, 2*half+0.5, s.get(heavy).Position.Y, 0.003)
				}
			})
		}
	}
}

func TestABoxInsideAnotherOnTheGroundComesOut(t *testing.T) {
	r, masses := rng.New(1), []float64{1, 100, 1e4}
	for k := range 60 {
		s, outer := bare(t), r.In(geom.Box{Min: v(0.3, 0.3, 0.3), Max: v(2, 2, 2)})
		half := outer.Mul(r.In(geom.Box{Min: v(0.05, 0.05, 0.05), Max: v(0.9, 0.9, 0.9)}))
		at := r.In(geom.BoxAround(geom.Vec3{}, outer.Sub(half))).Scale(float64(k % 2))
		if at.Y += outer.Y; k%5 < 3 {
			at.Y = half.Y
		}
		s.add(rigid.BodyDef{Shape: shape.Box(outer), Position: v(50, outer.Y, 50), Mass: masses[k%3]})
		form := shape.Box(half)
		inner := s.add(rigid.BodyDef{Shape: form, Position: v(50, 0, 50).Add(at), Mass: masses[k/3%3]})
		s.run(200)
		m := s.get(inner)
		found := s.root.OverlapAll(collision.Probe{Shape: form, Position: m.Position, Rotation: m.Rotation}, collision.Filter{}, make([]collision.Answer, 4))
		for _, other := range found.Hits {
			assert.True(t, other.Thing == inner.Thing() || other.Distance > -0.02, "%d: %g", k, other.Distance)
		}
	}
}

func TestASlickCubeKeepsToItsEnergyAsItTumbles(t *testing.T) {
	for k := range 20 {
		s, size := bare(t), []geom.Vec3{v(0.25, 0.25, 0.25), v(0.5, 0.5, 0.5), v(0.05, 0.05, 0.05), v(0.2, 0.1, 0.35)}[k%4]
		cube := s.add(rigid.BodyDef{Shape: shape.Box(size), Position: v(50, 2, 50), Rotation: geom.AxisAngle(v(1, 0.3, 2), 0.3*float64(k+1)), Restitution: 1, Surface: slick, Mass: 1})
		most, last := 0.0, 0.0
		s.run(1800, func() {
			_, _, kinetic := s.momenta(cube)
			last = (kinetic/g + s.get(cube).Position.Y) / 2
			most = max(most, last)
		})
		assert.Less(t, most, 1.02, "%d: %g", k, last)
	}
}
