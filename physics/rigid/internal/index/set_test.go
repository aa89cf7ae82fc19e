package index

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/rng"
)

func TestASetMatchesAMap(t *testing.T) {
	var set Set
	model, r := map[int32]bool{}, rng.New(1)
	for range 2000 {
		i := int32(r.Intn(4)*4095 + r.Intn(3)*63 + r.Intn(3))
		if r.Intn(3) == 0 {
			set.Add(i)
			model[i] = true
		} else {
			set.Remove(i)
			delete(model, i)
		}
		var each []int32
		set.Each(func(i int32) { each = append(each, i) })
		require.Equal(t, slices.Sorted(maps.Keys(model)), each)
		require.Equal(t, each, set.List(nil))
		require.Equal(t, len(model), set.Count())
		require.Equal(t, model[i], set.Has(i))
	}
}
