package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics/rigid"
)

func TestABodyBreaksWhatItHitsByItsEnergyWhereverInATickThatIs(t *testing.T) {
	s := newStage(t, destruction.Config{})
	for _, c := range []struct {
		material    destruction.Material
		mass, speed float64
		// hole is the radius that the energy clears, or 0.
		hole float64
	}{{concrete, 1000, 25, 1.14}, {concrete, 500, 90, 2.13}, {concrete, 40, 20, 0}, {destruction.Glass(), 40, 20, 0.63}, {concrete, 1e6, 3, 0}} {
		for phase := range 5 {
			s.solid(1, c.material, v(42, 0, 49.8), v(58, 8, 50))
			start := v(50, 4, 49.4-c.speed/60*(1+float64(phase)/5))
			body := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.4), Position: start, Velocity: v(0, 0, c.speed), Mass: c.mass}))
			before := s.Stats().Impacts
			s.run(8)
			assert.InDelta(t, 3.14*c.hole*c.hole*0.2, s.volumes(1).Vaporised, 0.15*c.hole, "%v, phase %d", c, phase)
			assert.Equal(t, c.hole > 0, s.Stats().Impacts == before+1)
			must(body.Remove())
			must(s.Remove(1))
			fixture.Must(s.Flush())
		}
	}
}

func TestABodyThatSlidesOnAFloorBreaksAWallOfTheSameObject(t *testing.T) {
	s := newStage(t, destruction.Config{})
	must(s.Add(destruction.Object{ID: 1, Model: model(part(v(2, 0.25, 6), v(0, 0.25, 0)), part(v(2, 2, 0.1), v(0, 2.5, 5))), Position: v(50, 0, 50)}))
	crate := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(0.5, 0.5, 0.5)), Position: v(50, 1, 45), Velocity: v(0, 0, 20), Mass: 1000}))
	s.run(20)
	assert.Zero(t, s.Stats().Impacts)
	s.run(20)
	assert.EqualValues(t, 1, s.Stats().Impacts)
	must(crate.Remove())
	assert.InDelta(t, 20, s.through(50, 1), 0)
}

func TestADenseBodyDoesNotSinkThroughWhatItFallsOn(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.solid(1, concrete, v(47, 0, 47), v(53, 8, 53))
	body := fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: v(50, 11.5, 50), Mass: 1e5}))
	s.run(240)
	assert.InDelta(t, 6.25, fixture.Must(body.Position()).Y, 0.8, "3 m of fall, and holes of 1.5 and 0.75 m")
}

func TestAHeavyLoadThatRestsOnALightBodyBreaksNothing(t *testing.T) {
	s := newStage(t, destruction.Config{})
	s.solid(1, destruction.Glass(), v(45, 0, 45), v(55, 0.5, 55))
	for i, mass := range []float64{5, 50_000} {
		fixture.Must(s.solver.AddBody(rigid.BodyDef{Shape: shape.Box(v(1, 0.25, 1)), Position: v(50, 0.8+0.5*float64(i), 50), Mass: mass}))
	}
	s.run(60)
	assert.Zero(t, s.Stats().Impacts)
}

func TestACarBreaksAWallAtSpeedAndNotWhenItIsParkedAgainstIt(t *testing.T) {
	for speed, breaks := range map[float64]bool{3: false, 20: true} {
		s := newStage(t, destruction.Config{})
		s.solid(1, destruction.Brick(), v(42, 0, 49.8), v(58, 3, 50))
		car := fixture.Must(s.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: v(50, 0.65, 47), Velocity: v(0, 0, speed)}}))
		must(car.Drive(rigid.Controls{Throttle: 0.2}))
		s.run(60)
		assert.Equal(t, breaks, s.volumes(1).Vaporised > 0.5)
		assert.Equal(t, breaks, s.Stats().Impacts > 0)
	}
}

func TestALargePieceBreaksAgainIfItLandsHard(t *testing.T) {
	for _, solid := range []*shape.Shape{shape.Box(v(2, 0.25, 2)), ball(1.9)} {
		for drop, breaks := range map[float64]bool{0.5: false, 10: true} {
			s := newStage(t, destruction.Config{})
			at := v(50, drop-solid.Bounds().Min.Y, 50)
			m := fixture.Must(destruction.NewModel(destruction.ModelDef{Parts: []destruction.Part{{Shape: solid}}, Voxel: 0.5}))
			must(s.Add(destruction.Object{ID: 1, Model: m, Position: at}))
			must(s.Recheck(geom.Box{Min: at, Max: at}))
			require.Equal(t, 1, fixture.Must(s.Flush()))
			s.run(120)
			assert.Equal(t, breaks, s.Stats().Pieces+s.Stats().Rubble > 1)
			assert.Zero(t, s.volumes(1).Vaporised)
			s.requireAccounted(1)
			var filled float64
			for p := range s.Pieces {
				filled += p.Shape.MassProperties().Mass
				assert.Positive(t, p.Position.Y)
			}
			assert.Less(t, filled, m.Volume())
		}
	}
}
