package contact

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

func newStore(w *bodytest.World) *Store {
	return NewStore(w.Table, probe.New(w.Table), broadphase.New(w.Table, joint.NewStore(w.Table)), vehicle.NewStore(w.Table))
}

func (s *Store) findAll() {
	s.pairs.Fit()
	s.pairs.PredictDriven()
	s.CollideGround()
	s.pairs.Find()
	s.Collide()
}

func TestSpheresHaveAContactJustWhenTheyAreWithinTheMargin(t *testing.T) {
	w, r, found := bodytest.New(t), rng.New(1), 0
	w.Ground(0)
	s := newStore(w)
	for range 80 {
		w.Ball(r.In(geom.BoxAround(geom.V(50, 20, 50), geom.V(2, 2, 2))))
	}
	for range 30 {
		for _, i := range w.Moving {
			w.Put(i, w.Pose(i).Centre.AddScaled(r.Direction(), r.Range(0, 0.1)))
		}
		s.findAll()
		listed := 0
		for _, i := range w.Moving {
			touches := map[int32]bool{}
			s.Each(i, func(at int32) {
				l := s.Link(at)
				touches[l.A^l.B^i], listed = true, listed+1
				require.Greater(t, s.Normal(at).Dot(w.Pose(l.B).Centre.Sub(w.Pose(l.A).Centre).Unit()), 0.99)
			})
			for _, j := range w.Moving {
				// Cached contacts may be as stale as MaxDrift.
				if beyond := w.Pose(i).Centre.Sub(w.Pose(j).Centre).Len() - 1 - body.Margin; i != j && math.Abs(beyond) > body.MaxDrift {
					require.Equal(t, beyond < 0, touches[j], "%d and %d", i, j)
				}
			}
		}
		require.Equal(t, listed, 2*s.Awake.Count())
		found += listed
	}
	assert.Greater(t, found, 1000)
}

func TestGroundContactsAreReusedUntilTheBodyOrTheGroundMoves(t *testing.T) {
	w := bodytest.New(t)
	s, i := newStore(w), w.Ball(geom.V(50, 0.5, 51))
	tests := func() int {
		s.findAll()
		return s.TakeTestCount()
	}
	assert.Zero(t, tests())
	assert.True(t, w.At(i).Blocked, "the ground is absent")
	w.Ground(0)
	assert.Equal(t, 1, tests())
	assert.True(t, s.OnTerrain(i))
	support := s.SupportHash(i)

	w.Ground(0, fixture.Box(geom.V(60, 0, 60), geom.V(61, 1, 61)))
	s.RecheckGround(i)
	assert.Zero(t, tests())
	assert.Equal(t, support, s.SupportHash(i))

	w.Put(i, geom.V(50+2*body.MaxDrift, 0.5, 51))
	assert.Equal(t, 1, tests())
	w.Ground(-1)
	s.RecheckGround(i)
	assert.Equal(t, 1, tests())
	assert.False(t, s.OnTerrain(i))
}

func TestWarmStartingLosesNoImpulse(t *testing.T) {
	w, r := bodytest.New(t), rng.New(2)
	w.Ground(0)
	crate := shape.Box(geom.V(0.5, 0.5, 0.5))
	s := newStore(w)
	w.Add(physics.CommonDef{Shape: crate, Position: geom.V(50, 20, 50)})
	top := w.Add(physics.CommonDef{Shape: crate, Position: geom.V(50, 21, 50), Rotation: geom.AxisAngle(geom.V(0, 1, 0), 0.5)})
	var given float32
	for range 50 {
		w.Put(top, geom.V(r.Range(49.3, 50.7), 21, r.Range(49.3, 50.7)))
		s.findAll()
		require.Equal(t, 1, s.Awake.Count())
		s.Each(top, func(at int32) {
			var kept float32
			points := s.At(at).Points[:s.Link(at).Points]
			for k := range points {
				kept += points[k].A.W
			}
			require.Equal(t, given, kept)
			points[r.Intn(len(points))].A.W++
			given++
		})
	}
}
