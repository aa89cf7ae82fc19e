package index

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/rng"
)

func TestAForestsRootIsTheLowestOfItsGroup(t *testing.T) {
	forest, r := make(Forest, 100), rng.New(1)
	for i := range forest {
		forest[i] = int32(i)
	}
	labels := slices.Clone(forest)
	for range 150 {
		i, j := int32(r.Intn(len(forest))), int32(r.Intn(len(forest)))
		forest.Unite(i, j)
		low, high := min(labels[i], labels[j]), max(labels[i], labels[j])
		for k := range labels {
			if labels[k] == high {
				labels[k] = low
			}
			require.Equal(t, labels[k], forest.Root(int32(k)))
		}
	}
}

func TestListBothIsTheIntersection(t *testing.T) {
	var a, b Set
	var want []int32
	for i := range int32(10000) {
		if i%3 == 0 {
			a.Add(i)
		}
		if i%70 == 0 && i < 5000 {
			b.Add(i)
		}
		if a.Has(i) && b.Has(i) {
			want = append(want, i)
		}
	}
	require.Equal(t, want, a.ListBoth(&b, []int32{7}))
	require.Equal(t, want, b.ListBoth(&a, nil))
}
