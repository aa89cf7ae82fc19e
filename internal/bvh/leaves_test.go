package bvh

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestLeavesAreAllThatABoxOverlapsOrElseTooMany(t *testing.T) {
	r := rng.New(9)
	found, refused := 0, 0
	for _, n := range []int{2, 9, 100, 2000} {
		for _, place := range []geom.Vec3{{}, {X: -1e4, Y: 1e7, Z: 3}} {
			boxes := scatter(&r, n, place)
			tree := Build(boxes)
			for i := range 300 {
				// Most only touch a corner of a leaf's box, and some reach far off the grid.
				corner := []geom.Vec3{boxes[i%n].Min, boxes[i%n].Max, r.In(room).Add(place)}[i%3]
				box := geom.EmptyBox().Include(corner).Include(corner.AddScaled(direction(&r), math.Pow(10, r.Range(-3, 2)+float64(i%50/49*30))))
				leaves, ok := new(Leaves).Find(tree, &box, Address(&boxes[0]), 1)
				if !ok {
					refused++
					continue
				}
				Places(tree, func(leaf, at int32) {
					has, held := slices.Contains(leaves, leaf), BoxAt(tree, at)
					if !has && boxes[leaf].Overlaps(box) || has && !held.Grow(2*held.Half().Len()).Overlaps(box) {
						t.Fatalf("box %d of %d leaves: leaf %d is found: %v", i, n, leaf, has)
					}
				})
				require.Len(t, slices.Compact(slices.Sorted(slices.Values(leaves))), len(leaves))
				found += len(leaves)
			}
		}
	}
	require.Greater(t, found, 2000)
	require.Greater(t, refused, 20)
	require.Less(t, refused, 400)
}
