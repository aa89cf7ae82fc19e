package landblock

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

func TestTurningToZUpIsExactAndKeepsHandedness(t *testing.T) {
	r, s := rng.New(1), Space{Size: 192, ZUp: true}
	require.Equal(t, geom.V(0, 1, 0), s.In(geom.V(0, 0, 1)))
	for range 100 {
		a, b, q := r.Direction(), r.Direction(), r.Rotation()
		require.Equal(t, a, s.Out(s.In(a)))
		require.Equal(t, q, s.OutQuat(s.InQuat(q)))
		require.Equal(t, s.In(a.Cross(b)), s.In(a).Cross(s.In(b)))
		require.InDelta(t, 0, s.In(q.Rotate(a)).Sub(s.InQuat(q).Rotate(s.In(a))).Len(), 1e-14)
	}
}

func TestIndicesAreClampedToTheAddressableWorld(t *testing.T) {
	s := Space{Size: 192}
	for x, want := range map[float64]int32{0: 0, -1e-9: -1, 191.999: 0, 192: 1, -192: -1, 1e300: MaxIndex, math.Inf(-1): -MaxIndex} {
		require.Equal(t, want, s.Index(x), x)
	}
}

func TestCellsAreThoseUnderABox(t *testing.T) {
	r, s := rng.New(2), Space{Size: 192}
	for range 1000 {
		b := geom.BoxAround(geom.V(r.Range(0, 192), 0, r.Range(0, 192)), r.Direction().Abs().Scale(r.Range(0, 150)))
		var want uint64
		for i := range 64 {
			if b.Overlaps(geom.Box{Max: geom.V(24, 0, 24)}.Shift(geom.V(float64(i%8*24), 0, float64(i/8*24)))) {
				want |= 1 << i
			}
		}
		require.Equal(t, want, s.Cells(b))
	}
}

func TestARectangleListsWhatItHas(t *testing.T) {
	r := NoRect().With(Square{2, -1}).With(Square{-1, 1})
	all := slices.Collect(r.All)
	require.Len(t, all, 12)
	require.Equal(t, 12, r.Count())
	for i, id := range all {
		require.True(t, r.Has(id) && r.At(i) == id && (i == 0 || all[i-1].Less(id)))
	}
	require.False(t, r.Has(Square{3, 0}))
	require.Empty(t, slices.Collect(NoRect().All))
	require.Equal(t, math.MaxInt32, Rect{Square{-MaxIndex, -MaxIndex}, Square{MaxIndex, MaxIndex}}.Count())
}
