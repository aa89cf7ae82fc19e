package bvh

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
)

func TestAForestFindsWhatAListOfItsBoxesDoes(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		// Whole numbers are exact in single precision, so a walk visits nothing extra but what it nearly touches.
		side, cells := []int{1, 8, 200}[seed%3], []int{1, Cells}[seed%2]
		draw := func() geom.Box {
			at := geom.V(float64(r.IntN(side)), float64(r.IntN(side)), float64(r.IntN(side)))
			return geom.Box{Min: at, Max: at}.Grow(float64(r.IntN(9)))
		}
		var forest Forest
		var collector Collector
		var roots [2]int32
		boxes, places := map[int32]geom.Box{}, map[int32]int32{}
		for step := range 6000 {
			leaf, box := r.Int32N(1500), draw()
			root := &roots[leaf%2]
			if old, there := boxes[leaf]; there && step%3 > 0 {
				box = old.Shift(geom.V(float64(r.IntN(3)-1), 1, 0))
			}
			if _, there := boxes[leaf]; there && !forest.Move(places[leaf], box) {
				forest.Remove(root, places[leaf])
				delete(boxes, leaf)
				continue
			} else if !there {
				forest.Insert(root, r.IntN(cells), leaf, box, func(leaf, place int32) { places[leaf] = place })
			}
			if boxes[leaf] = box; step%50 != 0 {
				continue
			}
			var walk Walk
			asked, found := draw().Grow(0.5), map[int32]bool{}
			walk.AimBox(asked)
			walk.Restart(int(*root))
			for i := walk.NextIn(&forest); i >= 0; i = walk.NextIn(&forest) {
				require.False(t, found[int32(i)], "seed %d: leaf %d came twice", seed, i)
				found[int32(i)] = true
			}
			want := map[int32]bool{}
			for other, b := range boxes {
				if other%2 == leaf%2 && b.Overlaps(asked) {
					want[other] = true
				}
			}
			require.Equal(t, want, found, "seed %d, step %d", seed, step)
			leaves, b := slices.Clone(collector.Overlapping(forest.Nodes, *root, asked)), outward(asked)
			require.Equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(slices.Values(leaves)))

			// The kernels agree with their portable twins.
			require.Equal(t, leaves, collector.leaves[:collector.overlapping(forest.Nodes, &b)])
			node := places[leaf] / Width
			require.Equal(t, forest.Nodes[node].enclose(), forest.boundsOf(node))
			require.Equal(t, forest.Nodes[node].bestLane(&b), forest.bestLane(node, &b))
		}
		for leaf := range boxes {
			forest.Remove(&roots[leaf%2], places[leaf])
		}
		require.Zero(t, roots)
		require.Len(t, forest.free, len(forest.Nodes)-1)
	}
}
