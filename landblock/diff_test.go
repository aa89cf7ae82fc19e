package landblock

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// crowded returns random content with some more statics, of which half have keys among those of the cells.
func crowded(r *rng.Rand, statics int) Content {
	c := randomContent(3)
	for i := range statics {
		s := randomStatic(r)
		s.Key = Key(i % 2 * (1000 + i))
		c.Statics = append(c.Statics, s)
	}
	return c
}

func diffOf(was, now *Record) (d Diff, boxes []geom.Box, steps int) {
	for d.Start(was, now); !d.Done(); steps++ {
		boxes = d.Step(boxes)
	}
	return d, boxes, steps
}

// version returns the content with a few changes, prepared or as edits, and perhaps folded, far or absent.
func version(t *testing.T, r *rng.Rand, grid Grid, base *Record) *Record {
	record := base
	if c := base.Content(); r.Intn(2) == 0 {
		for range r.Intn(4) {
			c.Statics[r.Intn(len(c.Statics))].Tag++
			c.Statics[r.Intn(len(c.Statics))].Position.Y++
			i := r.Intn(len(c.Statics))
			c.Statics = append(slices.Delete(c.Statics, i, i+1), randomStatic(r))
		}
		c.Cells[r.Intn(len(c.Cells))].Tag += uint64(r.Intn(2))
		c.Terrain.Tag += uint64(r.Intn(2))
		record = mustPrepare(t, grid, c)
	}
	var edits *Edits
	statics := base.Content().Statics
	for range r.Intn(3) * 10 {
		old := statics[r.Intn(len(statics))]
		s := []Static{randomStatic(r), {}, old}[r.Intn(3)]
		s.Key = old.Key + Key(r.Intn(2))
		var err error
		edits, err = edits.With(grid.Space(), StaticEdit{Static: s})
		require.NoError(t, err)
	}
	record = record.WithEdits("", edits)
	return []*Record{record, record, record, record.Folded(), record.Far(), nil}[r.Intn(6)]
}

func TestADiffAgreesWithComparingWholeLedgers(t *testing.T) {
	for seed := range uint64(60) {
		r, grid := rng.New(seed), grids[seed%2]
		base := mustPrepare(t, grid, crowded(&r, 200))
		was, now := version(t, &r, grid, base), version(t, &r, grid, base)
		d, boxes, _ := diffOf(was, now)

		var want []geom.Box
		unchanged, terrainDiffers := 0, false
		for _, pair := range [][2]*Record{{was, now}, {now, was}} {
			ledger, other := pair[0].Ledger(), pair[1].Ledger()
			require.Len(t, ledger, pair[0].Leaves())
			for _, leaf := range ledger {
				switch {
				case slices.Contains(other, leaf):
					unchanged++
				case leaf.Key == TerrainKey:
					terrainDiffers = true
				case was.Detail() == now.Detail():
					want = pair[0].appendBounds(want, leaf.Key)
				}
			}
		}
		if was != nil && was.Detail() == now.Detail() {
			var lost []Key
			for _, leaf := range was.Ledger() {
				if now.leafHash(leaf.Key) != leaf.Hash {
					lost = append(lost, leaf.Key)
				}
			}
			require.Equal(t, lost, new(Diff).AppendLost(nil, was, now), seed)
		}
		require.Equal(t, unchanged/2, d.Unchanged, seed)
		require.Equal(t, terrainDiffers, d.TerrainDiffers(), seed)
		require.ElementsMatch(t, want, boxes, seed)
		require.LessOrEqual(t, d.Visited, was.Leaves()+now.Leaves(), seed)
	}
}

func TestADiffSkipsWhatCannotDiffer(t *testing.T) {
	r := rng.New(1)
	c := crowded(&r, 3000)
	was := mustPrepare(t, Grid{}, c)
	for _, other := range []*Record{nil, was.Far(), was} {
		_, _, there := diffOf(was, other)
		_, _, back := diffOf(other, was)
		assert.Zero(t, there+back)
	}

	c.Statics = slices.Delete(c.Statics, 101, 102)
	d, boxes, steps := diffOf(was, mustPrepare(t, Grid{}, c))
	assert.Len(t, boxes, 1)
	assert.Equal(t, was.Leaves()-1, d.Unchanged)
	assert.Less(t, steps, was.Leaves()/5)
}
