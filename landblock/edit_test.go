package landblock

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/rng"
)

func TestEditsAgreeWithPreparingFromScratch(t *testing.T) {
	for seed, grid := range grids {
		r := rng.New(uint64(seed))
		record := mustPrepare(t, grid, randomContent(uint64(seed)))
		model := record.Content()
		for range 200 {
			old, oldParts := record, slices.Collect(record.Parts)
			i, s := r.Intn(len(model.Statics)), randomStatic(&r)
			var err error
			switch r.Intn(3) {
			case 0:
				record, s.Key, err = record.With(s)
				model.Statics = append(model.Statics, s)
			case 1:
				s.Key = model.Statics[i].Key
				record, _, err = record.With(s)
				model.Statics[i] = s
			default:
				s.Key = model.Statics[i].Key
				record, err = record.Without(s.Key)
				model.Statics = slices.Delete(model.Statics, i, i+1)
			}
			require.NoError(t, err)
			want := mustPrepare(t, grid, model)
			require.Equal(t, want.Hash(), record.Hash())
			require.Equal(t, want.Bounds(), record.Bounds())
			require.True(t, slices.Equal(slices.Collect(want.Parts), slices.Collect(record.Parts)))
			require.True(t, slices.Equal(oldParts, slices.Collect(old.Parts)))
			_, has := record.Static(s.Key)
			require.Equal(t, slices.ContainsFunc(model.Statics, func(m Static) bool { return m.Key == s.Key }), has)
		}
	}
}

func TestOnlyStaticsOfANearRecordCanBeEdited(t *testing.T) {
	r := mustPrepare(t, Grid{}, randomContent(1))
	for _, key := range []Key{1, 10, 11, TerrainKey} {
		_, _, err := r.With(Static{Key: key, Shape: cube})
		assert.ErrorIs(t, err, ErrInvalid, key)
		_, err = r.Without(key)
		assert.ErrorIs(t, err, ErrInvalid, key)
	}
	_, err := r.Without(999)
	assert.ErrorContains(t, err, "no static has the key 999")
	_, _, err = r.With(Static{})
	assert.ErrorIs(t, err, ErrInvalid)
	_, _, err = r.Far().With(Static{Shape: cube})
	assert.ErrorContains(t, err, "only its terrain")
}

func TestFarIsTheTerrainAndTheVisitors(t *testing.T) {
	for _, grid := range grids {
		for _, hasTerrain := range []bool{true, false} {
			c := randomContent(4)
			if c.Bare = true; !hasTerrain {
				c.Terrain = nil
			}
			near := mustPrepare(t, grid, c)
			far, err := PrepareFar(grid, here, c)
			require.NoError(t, err)
			assert.Equal(t, []Detail{Near, Far, Far, Absent}, []Detail{near.Detail(), far.Detail(), near.Far().Detail(), (*Record)(nil).Detail()})
			assert.Equal(t, far.Hash(), near.Far().Hash())
			assert.Subset(t, near.Ledger(), far.Ledger())
			assert.Equal(t, far.Content(), near.Far().Content())
			assert.Less(t, far.Bytes(), near.Bytes())
			assert.Empty(t, far.Shapes())
			assert.ElementsMatch(t, stock, near.Shapes())

			bare, err := PrepareFar(grid, here, Content{Terrain: c.Terrain, Visitors: c.Visitors, Bare: true})
			require.NoError(t, err)
			assert.Equal(t, Near, bare.Far().Detail(), "nothing was left out")
			assert.NotEqual(t, far.Hash(), bare.Hash())
		}
	}
}
