package bvh

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
)

func TestTheKernelsForBoxesAgreeWithTheirTwins(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(8)
	nodes, _ := BuildMesh(soup(&r, 2000))
	var c Collector
	leaves := 0
	for i := range 300 {
		box := geom.BoxAround(r.In(room), r.Direction().Abs().Scale(10))
		node, b := &nodes[i%len(nodes)], outward(box)
		fast := slices.Clone(c.Overlapping(nodes, 0, box))
		require.Equal(t, c.leaves[:c.overlapping(nodes, &b)], fast)
		leaves += len(fast)

		var all bounds
		encloseSIMD(node, &all)
		require.Equal(t, node.enclose(), all)
		require.Equal(t, node.bestLane(&b), bestLaneSIMD(node, &b))
	}
	require.Greater(t, leaves, 1000)
}

func BenchmarkBoxInMesh(b *testing.B) {
	r := rng.New(1)
	nodes, _ := BuildMesh(soup(&r, 500))
	var c Collector
	benchLines(b, &r, func(at, _ geom.Vec3) { c.Overlapping(nodes, 0, geom.BoxAround(at, geom.V(2, 2, 2))) })
}
