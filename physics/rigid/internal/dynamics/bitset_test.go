package dynamics

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/rng"
)

func TestABitsetIsASet(t *testing.T) {
	var set bitset
	model, r := map[int32]bool{}, rng.New(1)
	for range 2000 {
		i := int32(r.Intn(4)*4095 + r.Intn(3)*63 + r.Intn(3))
		if r.Intn(3) == 0 {
			set.add(i)
			model[i] = true
		} else {
			set.remove(i)
			delete(model, i)
		}
		var each []int32
		set.each(func(i int32) { each = append(each, i) })
		require.Equal(t, slices.Sorted(maps.Keys(model)), each)
		require.Equal(t, each, set.list(nil))
		require.Equal(t, len(model), set.count())
		require.Equal(t, model[i], set.has(i))
	}
}
