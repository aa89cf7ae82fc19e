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
	if b.sheet != nil {
		first, last = b.sheet.Bands()
	}
	bands = withRange(bands, first, last)
	for n, band := range bands {
		if err := b.writeBand(ctx, band, objects[band], first <= band && band <= last); err != nil {
			return err
		}
		b.progress("writing landblocks", n+1, len(bands))
	}
	if b.sheet != nil {
		return b.terrainError(b.sheet.Drain())
	}
	return nil
}

func (b *baker) terrainError(err error) error {
	return b.scene.locate("terrain", 0, b.scene.Terrain.line, err)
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

func (b *baker) writeBand(ctx context.Context, band int32, columns []int32, hasTerrain bool) error {
	j, first, last := terrain.Band(b.grid, band), int32(0), int32(-1)
	var holes []terrain.Hole
	if hasTerrain {
		if err := b.sheet.Advance(band); err != nil {
			return b.terrainError(err)
		}
		first, last = b.sheet.Columns()
		holes = b.holesIn(j)
	}
	columns = withRange(columns, first, last)
	return work.InOrder(ctx, b.workers, work.Batch, len(columns), func(i int) (farPart, error) {
		return b.farPart(landblock.ID{I: columns[i], J: j}, first <= columns[i] && columns[i] <= last, holes)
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
		b.Bounds = b.Bounds.Union(far.ground)
		b.Landblocks++
		return b.out.Err()
	})
}

func (b *baker) holesIn(j int32) []terrain.Hole {
	var holes []terrain.Hole
	low := float64(float64(j) * b.grid.Side())
	for i := range b.scene.Holes {
		if h := b.scene.Holes[i].inner(); h.Cuts(math.Inf(-1), low, math.Inf(1), low+b.grid.Side()) {
			holes = append(holes, h)
		}
	}
	return holes
}

func (b *baker) farPart(id landblock.ID, hasTerrain bool, holes []terrain.Hole) (far farPart, err error) {
	var tile *landblock.Terrain
	var visitors []landblock.Visitor
	var placed []landblock.DataLayer
	if far.ground = geom.EmptyBox(); hasTerrain {
		if tile, far.ground = b.sheet.Tile(id, holes); tile != nil {
			tile.Surface = b.scene.Terrain.Surface
		}
	}
	if c := b.columns[id]; c != nil {
		visitors, placed = c.visitors, c.placed
	}
	if tile != nil || len(visitors)+len(placed) > 0 {
		far.blob, err = b.compressor.Blob(packfile.EncodeFar(tile, visitors, placed...))
	}
	return far, err
}
