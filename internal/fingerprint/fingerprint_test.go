package fingerprint

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/geom"
)

func TestASampleIsTheLeastHashesInWhateverOrderTheyCome(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var taken leastHashes
		var all sample
		for _, n := range rapid.SliceOf(rapid.IntRange(0, 99)).Draw(t, "items") {
			it := item{uint32(n / 3), float32(n % 3)}
			all = append(all, it)
			taken.offer(uint64(it.Hash)<<32, it.Height, 5)
		}
		slices.SortFunc(all, func(a, b item) int { return cmp.Or(cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Height, b.Height)) })
		all = slices.CompactFunc(all, func(a, b item) bool { return a.Hash == b.Hash })
		require.Equal(t, all[:min(len(all), 5)], taken.sample)
	})
}

// row returns the fingerprint of a row of huts, with a point of terrain far away for each if there is ground.
func row(first, end int, ground bool) string {
	var s Sampler
	for i := first; i < end; i++ {
		s.AddThing(0, 12, geom.BoxAround(geom.V(float64(i), 0, 0), geom.V(1, 1, 1)))
		if ground {
			s.AddGround(float64(i), 99, float32(i))
		}
	}
	return s.Finish(geom.Box{Min: geom.V(float64(first), 0, 0), Max: geom.V(float64(end), 1, 1)}, geom.EmptyBox())
}

func TestALargeWorldIsKnownByMostOfWhatItHadHoweverMuchIsAdded(t *testing.T) {
	for first := 0; first < 20_000; first += 1000 {
		was := row(first, first+1000, false)
		assert.True(t, Alike(was, row(first+100, first+4000, false)))
		assert.False(t, Alike(was, row(first+900, first+1900, false)))
	}
}

func TestAFingerprintIsSmallAndOneThatIsCutShortHasOnlyItsBounds(t *testing.T) {
	whole := row(0, 10_000, true)
	assert.Less(t, len(whole), 1700)
	for cut := range len(whole) {
		require.False(t, decode(whole[:cut]).sampled)
	}
	assert.True(t, Alike(whole[:20], whole))
	assert.False(t, Alike(whole[:20], row(0, 10_001, true)))
}
