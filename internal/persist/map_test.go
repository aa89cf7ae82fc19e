package persist

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/geom"
)

func boxOf(value int) geom.Box { return geom.Box{}.Shift(geom.V(float64(value), 0, 0)) }

func TestAnyTwoVersionsDifferAsTheirModelsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions, models := []Map[uint64, int]{{}}, []map[uint64]int{{}}
		keys := rapid.SliceOfN(rapid.Uint64(), 1, 30).Draw(t, "keys")
		for range rapid.IntRange(1, 80).Draw(t, "steps") {
			from := rapid.IntRange(max(0, len(versions)-3), len(versions)-1).Draw(t, "from")
			m, model := versions[from], maps.Clone(models[from])
			key, value := rapid.SampledFrom(keys).Draw(t, "key"), rapid.IntRange(0, 5).Draw(t, "value")
			m.Place(key, value, boxOf(value))
			if model[key] = value; value == 0 {
				delete(model, key)
			}
			versions, models = append(versions, m), append(models, model)
		}
		i, j := len(versions)-1, rapid.IntRange(0, len(versions)-1).Draw(t, "earlier")
		require.Equal(t, models[i], maps.Collect(versions[i].All))
		require.Equal(t, len(models[i]), versions[i].Len())

		var filled Map[uint64, int]
		for _, key := range keys {
			filled.Fill(key, models[i][key])
		}
		require.Equal(t, len(models[i]), filled.Len())
		filled.Since(versions[i], func(uint64, int, int) { t.Fatal("a filled map differs") })

		var changed []uint64
		rebuilt, bounds, threes := maps.Clone(models[j]), geom.EmptyBox(), 0
		versions[i].Since(versions[j], func(key uint64, was, now int) {
			require.Equal(t, models[j][key], was)
			require.NotEqual(t, was, now)
			changed, rebuilt[key] = append(changed, key), now
		})
		require.True(t, slices.IsSorted(changed))
		for _, key := range keys {
			require.Equal(t, models[i][key], rebuilt[key])
			require.Equal(t, models[i][key], versions[i].Get(key))
		}
		for _, value := range models[i] {
			if bounds = bounds.Union(boxOf(value)); value == 3 {
				threes++
			}
		}
		require.Equal(t, bounds, versions[i].Bounds())
		wanted := func(b *geom.Box) bool { return b.Overlaps(boxOf(3)) }
		require.Equal(t, threes > 0, versions[i].Search(wanted, nil))
		versions[i].Search(wanted, func(int) { threes-- })
		require.Zero(t, threes)
	})
}

func TestAChangeSharesAllButOnePath(t *testing.T) {
	var m Map[uint64, int]
	for key := range uint64(1 << 12) {
		m.Set(key, 1)
	}
	assert.InDelta(t, 4, testing.AllocsPerRun(5, func() { changed := m; changed.Set(77, 2) }), 0)
}
