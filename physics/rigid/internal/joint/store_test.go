package joint

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

func TestEachBodyListsItsOwnJointsAndOldIDsAreStale(t *testing.T) {
	const count = 6
	w, r := bodytest.New(t), rng.New(1)
	for range count {
		w.Ball(vec{})
	}
	s, model := NewStore(w.Table), map[uint64][2]int32{}
	var ids []uint64
	for range 300 {
		if a, b := int32(r.Intn(count)), int32(r.Intn(count+1)-1); a != b {
			id := s.Add(Entry{Joint: Joint{Kind: Rope}}, a, b)
			require.NotContains(t, ids, id)
			ids, model[id] = append(ids, id), [2]int32{a, b}
		}
		for range min(len(ids), 3) {
			id := ids[r.Intn(len(ids))]
			j, at := s.Find(id)
			_, live := model[id]
			require.Equal(t, live, j != nil)
			if live {
				s.Remove(at)
				delete(model, id)
			}
		}
		for i := range int32(count) {
			var got, want []uint64
			for at := w.At(i).FirstJoint; at != none; at = s.At(at).Next(i) {
				got = append(got, s.id(at))
			}
			for id, ends := range model {
				if slices.Contains(ends[:], i) {
					want = append(want, id)
				}
			}
			require.ElementsMatch(t, want, got)
		}
		require.Equal(t, len(model), s.Count)
		require.Equal(t, len(model), s.Awake.Count())
	}
}
