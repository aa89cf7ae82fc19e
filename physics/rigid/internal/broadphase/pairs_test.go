package broadphase

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

func findPairs(w *bodytest.World, s *Pairs) []Encounter {
	s.Fit()
	s.PredictDriven()
	for _, i := range w.Moving {
		s.CheckBox(i)
		s.Queue(i)
	}
	encounters := s.Find()
	for first, end := 0, s.ListActive(); first < end; first += SiftBatch {
		s.Sift(first, min(first+SiftBatch, end), new([SiftBatch]int32))
	}
	s.RemoveParted(s.Remove)
	return encounters
}

func TestEveryTwoBodiesThatMayMeetHaveExactlyOnePair(t *testing.T) {
	const count = 120 // enough for the workers to share a batch
	w, r, room := bodytest.New(t), rng.New(1), geom.Box{}.Grow(3)
	joints := joint.NewStore(w.Table)
	s := New(w.Table, joints)
	for k := range count {
		def := physics.CommonDef{Shape: shape.Sphere(r.Range(0.2, 1)), Position: r.In(room)}
		if k%10 == 9 {
			def.Mask = 2 // a layer that nothing is on
		}
		w.Add(def)
	}
	for k := int32(2); k < count; k += 4 {
		w.World.ExcludeJoined(k, k+1, 1)
	}
	for range 40 {
		for _, i := range w.Moving {
			w.Put(i, w.Pose(i).Centre.AddScaled(r.Direction(), r.Range(0, 0.3)))
		}
		s.RemoveLeaf(int32(r.Intn(count)))
		require.Empty(t, findPairs(w, s))
		for i := range int32(count) {
			var got, want []int32
			for at := w.At(i).FirstPair; at != none; at = s.At(at).Next(i) {
				got = append(got, s.At(at).Other(i))
			}
			for j := range int32(count) {
				barred := i%10 == 9 || j%10 == 9 || i/2 == j/2 && i/2%2 == 1
				if i != j && !barred && s.Tree.Box(i).Overlaps(*s.Tree.Box(j)) {
					want = append(want, j)
				}
			}
			require.ElementsMatch(t, want, got)
			require.True(t, s.Tree.Box(i).Contains(w.Pose(i).Swept))
		}
	}
	assert.Greater(t, s.Active.Count(), 10)
}

func TestABallisticBodyIsReportedAndNotPaired(t *testing.T) {
	w := bodytest.New(t)
	s := New(w.Table, joint.NewStore(w.Table))
	flying := w.Ball(vec{})
	findPairs(w, s)
	w.Ballistic.Add(flying)
	other := w.Ball(geom.V(1, 0, 0))
	assert.Equal(t, []Encounter{{flying, other}}, findPairs(w, s))
	assert.EqualValues(t, none, s.Between(flying, other))
}
