package air

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

func newAir(t *testing.T, options body.Options, vel vec) (*bodytest.World, *Air, int32) {
	w := bodytest.New(t)
	s, i := New(w.Table, nil), w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Velocity: vel})
	w.SetOptions(i, options)
	s.Affected.Add(i)
	return w, s, i
}

func TestDragFollowsItsClosedFormInStepsOfAnyLength(t *testing.T) {
	for _, area := range []float64{0.01, 1, 1e6} {
		for ticks := 1; ticks <= physics.MaxStride; ticks++ {
			w, s, i := newAir(t, body.Options{DragArea: area}, geom.V(33, 0, 0))
			s.Wind.Velocity, w.Ticks = geom.V(3, 0, 0), ticks
			b, vel := w.At(i), &w.World.Bodies[i].Vel
			for range physics.TickRate / ticks {
				s.ApplyAll()
				*vel, b.Force = vel.AddScaled(b.Force, b.InvMass*dt), vec{}
			}
			require.InDelta(t, 3+30/(1+density/2*area*b.InvMass*30), vel.X, 1e-9)
		}
	}
}

func TestGustsAreBoundedSmoothAndEachBodysOwn(t *testing.T) {
	w, s, _ := newAir(t, body.Options{}, vec{})
	last, seen := s.gust(0), geom.EmptyBox()
	for range 3000 {
		w.World.Tick++
		gust := s.gust(0)
		require.True(t, gust.Within(1) && gust.Sub(last).Within(3.0/gustTicks))
		require.NotEqual(t, gust, s.gust(1))
		last, seen = gust, seen.Include(gust)
	}
	assert.True(t, seen.Contains(geom.Box{}.Grow(0.8)))
}

func TestAModelSeesTheMiddleOfTheStepAndStopsTheBodyIfItFails(t *testing.T) {
	w, s, i := newAir(t, body.Options{Model: Key("wing")}, geom.V(60, 0, 0))
	var seen Flight
	force := geom.V(0, 5, 0)
	s.AddModel("wing", func(f Flight) (vec, vec) {
		seen = f
		return force, vec{}
	})
	s.Apply(i, 4, 1, true)
	assert.True(t, seen.Reduced)
	assert.InDelta(t, 4*dt, seen.Dt, 1e-12)
	assert.InDelta(t, 2, seen.Centre.X, 1e-12)
	assert.InDelta(t, -2*dt*w.World.Gravity, seen.Velocity.Y, 1e-12)
	assert.Equal(t, force, w.At(i).Force)

	force.Y = math.NaN()
	s.ApplyAll()
	assert.Equal(t, []int32{i}, w.Stopped)
	assert.True(t, w.At(i).Force.Finite())
}
