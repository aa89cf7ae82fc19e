package carrier

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

func TestABodyRidesInTheSmallestFrameThatHoldsIt(t *testing.T) {
	const carriers, count = 6, 100
	w, r, room := bodytest.New(t), rng.New(1), geom.Box{}.Grow(5)
	s := New(w.Table, nil, nil, nil, nil)
	for range count {
		w.Add(physics.CommonDef{Shape: shape.Sphere(0.1), Position: r.In(room), Rotation: r.Rotation()})
	}
	half := func(carrier int32) float64 { return 2 + 0.5*float64(carrier) }
	for i := range int32(carriers) {
		s.Set(i, geom.Box{}.Grow(half(i)))
	}
	for range 30 {
		var was [count]int32
		for _, i := range w.Moving {
			was[i] = w.World.Carrier(i)
			w.Put(i, w.Pose(i).Centre.AddScaled(r.Direction(), 0.2))
		}
		s.EndTick()
		for _, i := range w.Moving {
			want := int32(none)
			for c := int32(carriers - 1); c >= 0 && (i >= carriers || c > i); c-- {
				reach := half(c)
				if was[i] == c {
					reach += hysteresis
				}
				if w.Pose(c).Axes.ApplyTransposed(w.Pose(i).Centre.Sub(w.Pose(c).Centre)).Within(reach) {
					want = c
				}
			}
			require.Equal(t, want, w.World.Carrier(i))
			require.Equal(t, want != none, s.Aboard.Has(i))
		}
	}
	assert.Greater(t, s.Aboard.Count(), count/4)
	for i := range int32(carriers) {
		s.Remove(i)
	}
	assert.Zero(t, s.Aboard.Count())
}

func TestAStillRiderSleepsAndIsCarriedUntilAJolt(t *testing.T) {
	w, vel := bodytest.New(t), geom.V(6, 0, 0)
	joints, vehicles := joint.NewStore(w.Table), vehicle.NewStore(w.Table)
	pairs := broadphase.New(w.Table, joints)
	contacts := contact.NewStore(w.Table, nil, pairs, vehicles)
	s := New(w.Table, pairs, contacts, vehicles, island.New(w.Table, pairs, contacts, joints, vehicles))
	ship, cargo := w.Ball(vec{}), w.Ball(geom.V(0, 2, 0))
	w.World.Bodies[ship].Vel, w.World.Tick, w.Woken = vel, 100, nil
	s.islands.Fit()
	s.Set(ship, geom.Box{}.Grow(5))
	sail := func(bodies ...int32) {
		for _, i := range bodies {
			w.Put(i, w.Pose(i).Centre.AddScaled(vel, dt))
		}
		s.Carry()
		s.EndTick()
	}
	for range body.SleepTicks + 1 {
		require.False(t, w.Carried.Has(cargo))
		sail(ship, cargo)
	}
	require.True(t, w.Carried.Has(cargo))
	sail(ship)
	assert.InDelta(t, 0, w.Pose(cargo).Centre.Sub(w.Pose(ship).Centre).Sub(geom.V(0, 2, 0)).Len(), 1e-12)
	assert.Equal(t, vel, w.World.Bodies[cargo].Vel)
	s.ApplyWeight()
	assert.InEpsilon(t, -w.World.Gravity/w.At(cargo).InvMass, w.At(ship).Force.Y, 1e-12)

	assert.NotContains(t, w.Woken, cargo)
	w.World.Bodies[ship].Vel.X += 2 * jolt * dt
	sail(ship)
	assert.Contains(t, w.Woken, cargo)
}
