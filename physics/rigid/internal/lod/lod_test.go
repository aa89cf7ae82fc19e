package lod

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/air"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

func TestATrajectoryStaysInItsBoxAndOutOfWhatItIsClearOf(t *testing.T) {
	r := rng.New(1)
	for range 300 {
		path := trajectory{r.Direction(), r.Direction().Scale(r.Range(0, 20)), r.Direction().Scale(r.Range(0, 20)), 0.5, 0}
		obstacle := geom.Box{}.Grow(2).Shift(r.Direction().Scale(8))
		box, free := path.box(128).Grow(1e-9), path.clearOf(obstacle, 128, minTicks)
		for tick := range uint64(129) {
			seconds := float64(tick) * dt
			at := geom.Box{}.Grow(path.radius).Shift(path.from.AddScaled(path.vel, seconds).AddScaled(path.acceleration, seconds*seconds/2))
			require.True(t, box.Contains(at))
			require.False(t, free >= minTicks && tick <= free && at.Overlaps(obstacle))
		}
	}
}

func TestAReducedBodyStepsOnceAStrideAndIsNeverLateWhenThatChanges(t *testing.T) {
	const count = 2 * singleTurns
	s, r := Ballistic{BallisticState: BallisticState{flights: make([]flight, count)}}, rng.New(2)
	for i := range int32(count) {
		s.Reduced.Add(i)
	}
	stride, since := uint64(1), uint64(0)
	for s.tick = 1; s.tick < 300; s.tick++ {
		if r.Intn(6) == 0 {
			stride, since = uint64(1+r.Intn(physics.MaxStride)), s.tick
		}
		for i := range s.flights {
			f := &s.flights[i]
			if s.tick-f.tick > physics.MaxStride {
				require.Failf(t, "late", "body %d in tick %d", i, s.tick)
			}
			if s.due(i>>6, stride, since == s.tick)>>(i&63)&1 != 0 {
				require.True(t, f.tick <= since || s.tick-f.tick == stride)
				f.tick = s.tick
			}
		}
	}
}

func TestABallisticBodyFollowsItsParabolaAndIsActivatedBeforeItMeetsAnything(t *testing.T) {
	w := bodytest.New(t)
	w.Ground(0, fixture.Box(geom.V(70, 0, 0), geom.V(70.1, 100, 100)))
	pairs := broadphase.New(w.Table, nil)
	s := NewBallistic(w.Table, &probe.New(w.Table)[0], pairs, nil, air.New(w.Table, nil))
	i := w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Position: geom.V(50, 50, 50), Velocity: geom.V(10, 5, 0)})
	pairs.Tree.Set(i, w.Pose(i).Swept)
	s.enter(i)
	require.True(t, w.Ballistic.Has(i) && !w.Awake.Has(i))
	for len(w.Woken) == 0 {
		w.World.Tick++
		s.Advance(false)
		seconds, o := float64(w.World.Tick)*dt, w.World.Owners.At(i)
		require.InDelta(t, 0, o.Pos.Sub(geom.V(50+10*seconds, 50+5*seconds-w.World.Gravity/2*seconds*seconds, 50)).Len(), 1e-9)
		require.Less(t, o.Bounds.Max.X, 70.0)
	}
	assert.Greater(t, w.Pose(i).Centre.X, 66.0)
}

func TestThePacerLosesNoTickAndSkipsNoneWhileAVehicleIsAwake(t *testing.T) {
	w, r := bodytest.New(t), rng.New(3)
	vehicles := vehicle.NewStore(w.Table)
	s, i := NewPacer(w.Table, nil, vehicles, carrier.New(w.Table, nil, nil, nil, nil)), w.Ball(vec{})
	taken, steps := 0, 0
	for tick := 1; tick <= 600; tick++ {
		if r.Intn(10) == 0 {
			w.World.Savings.StepTicks = r.Intn(physics.MaxStride + 1)
		}
		if !s.Skip() {
			taken, steps = taken+w.Ticks, steps+1
			require.Equal(t, tick, taken)
		}
		require.Less(t, tick-taken, max(1, w.World.Savings.StepTicks))
	}
	assert.Less(t, steps, 450)
	w.World.Savings.StepTicks = physics.MaxStride
	vehicles.Add(i, vehicle.Vehicle{}, nil)
	for range 10 {
		require.False(t, s.Skip())
	}
}
