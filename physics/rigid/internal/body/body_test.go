package body_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/shadow"
)

const dt = physics.TickSeconds

var plank = shape.Box(geom.V(1, 0.1, 0.4))

func TestDampingFollowsTheExponentialAndKeepsTheTerminalSpeed(t *testing.T) {
	gain := geom.V(0, -9.81*dt, 0)
	for _, rate := range []float64{0.01, 1, 5} {
		vel := geom.V(10, 0, 0)
		for range physics.TickRate {
			vel = body.Damp(vel, gain, rate)
		}
		assert.InEpsilon(t, 10*math.Exp(-rate), vel.X, 0.01)
		assert.InEpsilon(t, -9.81/rate*(1-math.Exp(-rate)), vel.Y, 0.001)
	}
	for _, rate := range []float64{1, 100, 1e4} {
		assert.InEpsilon(t, -9.81/rate, body.Damp(geom.V(0, -9.81/rate, 0), gain, rate).Y, 1e-12)
		assert.Positive(t, body.Damp(geom.V(1, 0, 0), gain, rate).X, "it never turns a body round")
	}
}

func TestAFreeBodyTumblesAsEulersEquationSays(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	for range 20 {
		i := w.Add(physics.CommonDef{Shape: plank, Rotation: r.Rotation()})
		b, p, spin := w.At(i), w.Pose(i), r.Direction().Scale(3)
		model := p.Axes.ApplyTransposed(spin)
		momentum := p.Axes.Apply(b.Inertia.Apply(model))
		for range 30 {
			spin = b.Turn(p, spin, spin.Scale(dt), dt, true)
			for range 1000 {
				model = model.AddScaled(b.InvInertia.Apply(b.Inertia.Apply(model).Cross(model)), dt/1000)
			}
		}
		own := p.Axes.ApplyTransposed(spin)
		require.Less(t, own.Sub(model).Len(), 0.01)
		require.Less(t, p.Axes.Apply(b.Inertia.Apply(own)).Sub(momentum).Len(), 0.005*momentum.Len())
	}
}

func TestTheSweptBoxHoldsABodyAllThroughItsStep(t *testing.T) {
	w, r := bodytest.New(t), rng.New(2)
	for range 200 {
		vel, spin := r.Direction().Scale(r.Range(0, 100)), r.Direction().Scale(r.Range(0, 40))
		i := w.Add(physics.CommonDef{Shape: plank, Rotation: r.Rotation(), Velocity: vel, Spin: spin})
		w.Predict(i)
		p, seconds := w.Pose(i), r.Range(0, dt)
		at := vel.Scale(seconds).Add(geom.V(0, -9.81/2*seconds*seconds, 0))
		axes := geom.RotationVector(spin.Scale(seconds)).Mul(p.Rot).Matrix()
		require.True(t, p.Swept.Contains(shadow.BoundsIn(w.World.Owners.At(i).Pieces, &axes, at)))
	}
}

func TestACacheIsValidOnlyWhileNoPointHasMovedByItsSlack(t *testing.T) {
	r, valid := rng.New(3), 0
	for range 2000 {
		var cache body.Cache
		place, turn := r.Direction(), r.Rotation()
		cache.Set(place, turn)
		cache.Slack = body.SlackOf(r.Range(0, 0.04), 1, 0)
		shift, turned := r.Direction().Scale(r.Range(0, 0.01)), geom.AxisAngle(r.Direction(), r.Range(0, 0.005)).Mul(turn)
		if cache.Valid(place.Add(shift), turned, 2, 0) {
			point := r.Direction().Scale(2)
			require.Less(t, turned.Rotate(point).Add(shift).Sub(turn.Rotate(point)).Len(), float64(cache.Slack)+1e-6)
			require.False(t, cache.Valid(place.Add(shift), turned, 2, 0.1), "it is about to move further")
			valid++
		}
	}
	assert.InDelta(t, 1000, valid, 700)
}

func TestAnImpulseIsClampedAndOneThatOverflowsStopsTheBody(t *testing.T) {
	w := bodytest.New(t)
	i := w.Add(physics.CommonDef{Shape: plank})
	w.AddImpulse(i, geom.V(1e9, 0, 0), geom.V(0, 1e9, 0))
	assert.InDelta(t, body.MaxSpeed, w.World.Bodies[i].Vel.Len(), 1e-9)
	assert.InDelta(t, body.MaxSpin, w.World.Bodies[i].Spin.Len(), 1e-9)
	assert.Empty(t, w.Stopped)
	w.AddImpulse(i, geom.V(1e300, 0, 0), geom.Vec3{})
	assert.Equal(t, []int32{i}, w.Stopped)
}

func TestCoarseBoxesMissNoOverlapAndRuleOutNearMisses(t *testing.T) {
	r := rng.New(1)
	for range 20000 {
		at, size := r.Direction().Scale([]float64{0, 4096, 1e10}[r.Intn(3)]), []float64{0.02, 2, 80, 5000}[r.Intn(4)]
		draw := func() geom.Box {
			return geom.BoxAround(at.Add(r.In(geom.Box{}.Grow(size))), r.In(geom.Box{Max: geom.V(size, size, size)}))
		}
		a, b := draw(), draw()
		if may := body.Coarsen(&a).MayOverlap(body.Coarsen(&b)); a.Overlaps(b) {
			require.Equal(t, 1, may)
		} else if size < 100 && !a.Grow(0.02).Overlaps(b) {
			require.Equal(t, 0, may)
		}
	}
}
