package broadphase

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestQueriesMatchBruteForceUnderChurn(t *testing.T) {
	r := rng.New(1)
	var tree, copied Tree
	leaves, boxes := make([]int32, 300), make([]geom.Box, 300)
	random := func() geom.Box {
		return geom.BoxAround(r.In(geom.Box{}.Grow(20)), r.In(geom.Box{Max: geom.V(3, 3, 3)}))
	}
	for range 6000 {
		switch i := r.Intn(len(leaves)); {
		case leaves[i] == 0:
			boxes[i] = random()
			leaves[i] = tree.Add(int32(i), boxes[i])
		case r.Intn(5) == 0:
			tree.Remove(leaves[i])
			leaves[i] = 0
		default:
			boxes[i] = boxes[i].Shift(r.Direction().Scale(r.Range(0, 2) * r.Range(0, 2)))
			tree.Move(leaves[i], boxes[i])
		}
		query, want := random(), []int32{}
		for i, leaf := range leaves {
			if leaf != 0 && boxes[i].Overlaps(query) {
				want = append(want, int32(i))
			}
		}
		copied.CopyFrom(&tree)
		got := copied.Query(&query, []int32{})
		slices.Sort(got)
		require.Equal(t, want, got)
	}
}

func TestTheTreeStaysShallowForBoxesInOrderOrInOnePlace(t *testing.T) {
	for _, pitch := range []float64{0, 1} {
		var tree Tree
		for i := range int32(10000) {
			tree.Add(i, geom.Box{}.Grow(0.6).Shift(geom.V(pitch*float64(i), 0, 0)))
		}
		assert.Less(t, tree.nodes[tree.root].height, int32(32), "%g m apart", pitch)
	}
}
