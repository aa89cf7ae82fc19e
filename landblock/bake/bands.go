package bake

import (
	"context"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
	"github.com/terrane/terrane/landblock/bake/internal/work"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// land is where terrain comes from. A band is a row of landblocks, as terrain.Band numbers them.
type land interface {
	bands() (first, last int32)
	// advance moves on to a band, and returns the least and the greatest I in it.
	advance(band int32) (first, last int32, err error)
	// tile returns the terrain of a landblock in that band, or nil, and the box in the world around it. Several goroutines
	// may call it.
	tile(ctx context.Context, id landblock.ID) (*landblock.Terrain, geom.Box, error)
	finish() error
}

// writeFar writes and lists every landblock, a band at a time.
func (b *baker) writeFar(ctx context.Context) error {
	b.listVisitors()
	objects := map[int32][]int32{}
	var bands []int32
	for _, id := range b.inBandOrder() {
		band := terrain.Band(b.grid, id.J)
		objects[band], bands = append(objects[band], id.I), append(bands, band)
	}
	first, last := int32(0), int32(-1)
	if b.land != nil {
		first, last = b.land.bands()
	}
	bands = withRange(bands, first, last)
	for n, band := range bands {
		if err := b.writeBand(ctx, band, objects[band], first <= band && band <= last); err != nil {
			return err
		}
		b.progress("writing landblocks", n+1, len(bands))
	}
	if b.land != nil {
		return b.land.finish()
	}
	return nil
}

// withRange returns the numbers in a list or in a range, in order and each once.
func withRange(list []int32, first, last int32) []int32 {
	for i := first; i <= last; i++ {
		list = append(list, i)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// farPart is a landblock's far blob, which is nil if it would say nothing, and the box around its terrain.
type farPart struct {
	blob   packfile.Blob
	ground geom.Box
}

func (b *baker) writeBand(ctx context.Context, band int32, columns []int32, hasTerrain bool) (err error) {
	j, first, last := terrain.Band(b.grid, band), int32(0), int32(-1)
	if hasTerrain {
		if first, last, err = b.land.advance(band); err != nil {
			return err
		}
	}
	columns = withRange(columns, first, last)
	return work.InOrder(ctx, b.workers, work.Batch, len(columns), func(i int) (farPart, error) {
		return b.farPart(ctx, landblock.ID{I: columns[i], J: j}, first <= columns[i] && columns[i] <= last)
	}, func(i int, far farPart) error {
		id := landblock.ID{I: columns[i], J: j}
		c := b.columns[id]
		if c == nil && far.blob == nil {
			return nil
		} else if c == nil {
			c = &column{low: math.Inf(1), high: math.Inf(-1)}
		}
		_, _, low := b.grid.Split(far.ground.Min)
		_, _, high := b.grid.Split(far.ground.Max)
		b.out.Add(id, far.blob, c.ref, min(low, c.low), max(high, c.high))
		b.Bounds, b.terrainBounds = b.Bounds.Union(far.ground), b.terrainBounds.Union(far.ground)
		b.Landblocks++
		return b.out.Err()
	})
}

func (b *baker) farPart(ctx context.Context, id landblock.ID, hasTerrain bool) (far farPart, err error) {
	var tile *landblock.Terrain
	var visitors []landblock.Visitor
	var placed []landblock.DataLayer
	if far.ground = geom.EmptyBox(); hasTerrain {
		if tile, far.ground, err = b.land.tile(ctx, id); err != nil {
			return far, err
		}
	}
	if tile != nil {
		b.sampleTerrain(id, tile)
	}
	if c := b.columns[id]; c != nil {
		visitors, placed = c.visitors, c.placed
	}
	if tile != nil || len(visitors)+len(placed) > 0 {
		far.blob, err = b.compressor.Blob(packfile.EncodeFar(tile, visitors, placed...))
	}
	return far, err
}
