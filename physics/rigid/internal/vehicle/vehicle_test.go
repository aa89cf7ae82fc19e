package vehicle

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

func TestVehiclesKeepTheirOwnWheelsAsOthersComeAndGo(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	s, model := NewStore(w.Table), map[int32][]Wheel{}
	for range 100 {
		i := w.Ball(vec{})
		model[i] = slices.Repeat([]Wheel{{Roll: float64(i)}}, 1+r.Intn(6))
		s.Add(i, Vehicle{}, model[i])
		gone := int32(r.Intn(int(i) + 1))
		s.Remove(gone)
		w.At(gone).Vehicle = 0
		delete(model, gone)
		for i, want := range model {
			wheels, hits := s.Wheels(s.Of(i))
			require.Equal(t, want, wheels)
			require.Len(t, hits, len(want))
		}
	}
}

func TestAWheelFindsTheGroundOrABodyOrIsBlocked(t *testing.T) {
	w := bodytest.New(t)
	s, chassis := NewStore(w.Table), w.Ball(geom.V(50, 0.9, 50))
	wheel := func(x float64) Wheel {
		return Wheel{Build: Build{Hub: geom.V(x, -0.5, 0), Radius: 0.3, Travel: 0.3, Droop: 0.2}}
	}
	s.Add(chassis, Vehicle{}, []Wheel{wheel(-2), wheel(2)})
	s.CastWheels()
	assert.True(t, w.At(chassis).Blocked)

	w.Ground(0)
	raft := w.Add(physics.CommonDef{Shape: shape.Box(geom.V(1, 0.1, 1)), Position: geom.V(52, 0.1, 50)})
	w.Awake.Remove(raft)
	s.CastWheels()
	_, hits := s.Wheels(s.Of(chassis))
	assert.InDelta(t, -0.1, hits[0].compression, 1e-6)
	assert.InDelta(t, 0.1, hits[1].compression, 1e-6)
	assert.EqualValues(t, none, s.bodyOf(hits[0].Ref, hits[0].Generation))
	assert.Equal(t, raft, s.bodyOf(hits[1].Ref, hits[1].Generation))
	assert.Equal(t, []int32{raft}, w.Woken)
}
