package demo

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

var (
	_ landblock.Source    = (*Source)(nil)
	_ landblock.Manifests = (*Source)(nil)
)

func load(w *Source, id landblock.ID, detail landblock.Detail) landblock.Content {
	c, err := w.Load(context.Background(), id, detail)
	if err != nil {
		panic(err)
	}
	return c
}

func prepare(t *testing.T, w *Source, id landblock.ID) *landblock.Record {
	r, err := landblock.Prepare(landblock.Grid{}, id, load(w, id, landblock.Near))
	require.NoError(t, err)
	return r
}

// survey returns the landmarks, and every landblock of two regions, one at the world's corner.
func survey(w *Source) []landblock.ID {
	ids := w.Landmarks()
	largest := ids[landmarksOfAKind]
	for i := range int32(regionSide * regionSide) {
		di, dj := i%regionSide, i/regionSide
		ids = append(ids, landblock.ID{I: first + di, J: first + dj},
			landblock.ID{I: largest.I - (largest.I-first)%regionSide + di, J: largest.J - (largest.J-first)%regionSide + dj})
	}
	return ids
}

func TestObjectDensitiesAreThoseOfARealGame(t *testing.T) {
	fixture.SkipUnderRace(t)
	w := New(1)
	var counts []int
	for j := range int32(255) {
		for i := range int32(255) {
			id := landblock.ID{I: i, J: j}
			objects, _ := w.census(id)
			if (i+255*j)%61 == 0 && id != w.regionOf(id).bridge.home {
				c := load(w, id, landblock.Near)
				require.Equal(t, objects, len(c.Statics)+len(c.Buildings), id)
			}
			counts = append(counts, objects)
		}
	}
	slices.Sort(counts)
	assert.InEpsilon(t, 32, counts[len(counts)/2], 0.1)
	assert.InEpsilon(t, 379, counts[len(counts)*9/10], 0.05)
	assert.Equal(t, 704, slices.Max(counts))
}

func TestDungeonSizesAreThoseOfARealGame(t *testing.T) {
	w := New(2)
	var counts []int
	for i := range w.regions {
		d := &w.regions[i].dungeon
		counts = append(counts, len(dig(d, w.stream(streamMazes, d.home))))
	}
	slices.Sort(counts)
	assert.Equal(t, []int{126, 644, 1993}, []int{counts[len(counts)/2], counts[len(counts)*9/10], slices.Max(counts)})
}

func TestLandmarksAreTheDensestPlaces(t *testing.T) {
	for seed := range uint64(4) {
		w := New(seed)
		ids := w.Landmarks()
		require.Len(t, ids, 48)
		for i, id := range ids {
			c := load(w, id, landblock.Near)
			require.True(t, within(id, 30, 224))
			if i < 24 {
				require.Greater(t, len(c.Statics), 650)
				require.NotEmpty(t, c.Buildings)
			} else {
				require.Greater(t, len(c.Cells), 1000)
			}
		}
		require.Len(t, load(w, ids[24], landblock.Near).Cells, 1993)
	}
}

func TestBordersAreSeamlessAndFarAgreesWithNear(t *testing.T) {
	w := New(3)
	for _, id := range survey(w) {
		near, far := load(w, id, landblock.Near), load(w, id, landblock.Far)
		require.Equal(t, landblock.Content{Terrain: near.Terrain, Visitors: near.Visitors}, far)
		h := far.Terrain.Heights
		require.Greater(t, slices.Min(h), float32(5))
		nextI, nextJ := load(w, landblock.ID{I: id.I + 1, J: id.J}, landblock.Far), load(w, landblock.ID{I: id.I, J: id.J + 1}, landblock.Far)
		for k := range samples {
			require.Equal(t, h[k*samples+quads], nextI.Terrain.Heights[k*samples])
			require.Equal(t, h[quads*samples+k], nextJ.Terrain.Heights[k])
		}
	}
}

func TestManifestsAndVisitorsAccountForEverything(t *testing.T) {
	fixture.SkipUnderRace(t)
	w := New(4)
	layout, visits := w.Layout(), 0
	for _, id := range survey(w) {
		b, m := prepare(t, w, id), w.Manifest(id)
		low, high := b.Heightfield().Range()
		require.True(t, m.Low <= low && high <= m.High)
		for _, leaf := range b.Ledger()[:len(b.Ledger())-1] {
			bounds := geom.EmptyBox()
			if p := b.FindPart(leaf.Key); p != nil {
				bounds = p.Bounds().Shift(origin(id))
			}
			if i := b.FindRoom(leaf.Key); i >= 0 {
				bounds = bounds.Union(b.Rooms()[i].Bounds.Shift(origin(id)))
			}
			require.True(t, layout.Bounds.Contains(bounds), "%v %v", id, bounds)
			for under := range b.Space().Under(bounds).All {
				other := landblock.ID{I: under.X, J: under.Z}
				m := w.Manifest(other)
				require.True(t, !m.Empty && m.Low <= bounds.Min.Y && bounds.Max.Y <= m.High, "%v in %v", bounds, other)
				if column(id).Grow(layout.Overhang).Contains(bounds) || other == id {
					continue
				}
				here := geom.Box{Min: bounds.Min.Max(column(other).Min), Max: bounds.Max.Min(column(other).Max)}.Shift(origin(other).Neg())
				require.True(t, slices.ContainsFunc(load(w, other, landblock.Far).Visitors, func(v landblock.Visitor) bool {
					return v.Home == id && v.Bounds.Contains(here)
				}), "%v of %v in %v", bounds, id, other)
				visits++
			}
		}
	}
	assert.Greater(t, visits, 1000)
	for _, id := range []landblock.ID{{I: first - 1}, {J: last + 1}, {I: math.MinInt32, J: math.MaxInt32}} {
		assert.True(t, w.Manifest(id).Empty)
		assert.Zero(t, load(w, id, landblock.Near))
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { w.Manifest(landblock.ID{I: 7, J: 9}) }))
}

func TestDungeonsAreConnectedDeepAndFarReaching(t *testing.T) {
	fixture.SkipUnderRace(t)
	w := New(5)
	for i := 0; i < len(w.regions); i += 29 {
		d := &w.regions[i].dungeon
		b := prepare(t, w, d.home)
		require.False(t, column(landblock.ID{}).Grow(64).Contains(*b.LocalBounds()))
		hole := geom.Box{Min: geom.V(float64(d.col*quad), lowest, float64(d.row*quad)), Max: geom.V(float64((d.col+1)*quad), highest, float64((d.row+1)*quad))}
		for j := range b.Rooms() {
			cell := &b.Rooms()[j]
			require.Less(t, cell.Depth, 1e5)
			require.True(t, cell.Bounds.Max.Y < -10 || hole.Grow(0.01).Contains(cell.Bounds))
			require.Equal(t, j, b.RoomAt(cell.Volume.Bounds().Centre()), "cells overlap")
			centre := b.Space().Origin(b.Space().At(cell.Bounds.Centre())).Add(geom.V(size/2, cell.Bounds.Centre().Y, size/2))
			require.Equal(t, -1, b.RoomAt(centre))
		}
	}
}

func TestASeedGivesTheSameWorldOnEveryCPU(t *testing.T) {
	hash := func(seed uint64) (sum uint64) {
		w := New(seed)
		for _, id := range survey(w)[20:80] {
			sum = rng.Hash(sum, prepare(t, w, id).Hash(), math.Float64bits(w.Manifest(id).High))
		}
		return sum
	}
	assert.Equal(t, uint64(0x377f138afb666c64), hash(1))
	assert.NotEqual(t, hash(1), hash(2))
}

func BenchmarkLoad(b *testing.B) {
	w := New(1)
	marks := w.Landmarks()
	anywhere := func(i int) landblock.ID { return landblock.ID{I: int32(i % 251), J: int32(i % 241)} }
	run := func(name string, do func(i int)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				do(i)
			}
		})
	}
	run("new", func(int) { New(1) })
	run("manifest", func(i int) { w.Manifest(anywhere(i)) })
	run("far", func(i int) { load(w, anywhere(i), landblock.Far) })
	run("near", func(i int) { load(w, anywhere(i), landblock.Near) })
	run("town", func(int) { load(w, marks[0], landblock.Near) })
	run("dungeon", func(int) { load(w, marks[landmarksOfAKind], landblock.Near) })
}
