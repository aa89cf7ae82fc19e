package bvh

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/internal/rng"
)

func TestTheKernelsForExtremesAgreeWithTheirTwins(t *testing.T) {
	if !kernel.SIMD {
		t.Skip("the assembly is not in use")
	}
	r := rng.New(10)
	var p packer
	boxes := scatter(&r, 100, geom.Vec3{})
	p.snap(Enclose(boxes), boxes)
	for first := range p.entries {
		entries := p.entries[first:min(len(p.entries), first+1+first%20)]
		var fast, slow extremes
		cornersSIMD(&fast, &entries[0], &entries[len(entries)-1])
		slow.ofCorners(entries)
		require.Equal(t, slow.least[:3], fast.least[:3])
		require.Equal(t, slow.most[3:6], fast.most[3:6])

		centresSIMD(&fast, &entries[0], &entries[len(entries)-1])
		slow.ofCentres(entries)
		require.Equal(t, slow.least[:3], fast.least[:3])
		require.Equal(t, slow.most[:3], fast.most[:3])
	}
}
