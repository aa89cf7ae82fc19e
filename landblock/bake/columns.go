package bake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
	"github.com/terrane/terrane/landblock/bake/internal/work"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// visitorMargin pads a visitor's bounds, in metres, since a query may hit a little outside a surface.
const visitorMargin = 1e-3

// landmarkCount is how many landblocks of each sort a pack lists as worth a visit.
const landmarkCount = 32

// column is what a landblock has besides terrain.
type column struct {
	near     packfile.Near
	ref      packfile.Ref
	visitors []landblock.Visitor
	// low and high bound the heights of what lies in the column, whatever its home.
	low, high float64
}

type visit struct{ host, home landblock.ID }

func (b *baker) column(id landblock.ID, bounds geom.Box) *column {
	c := b.columns[id]
	if c == nil {
		c = &column{low: math.Inf(1), high: math.Inf(-1)}
		b.columns[id] = c
	}
	_, _, low := b.grid.Split(bounds.Min)
	_, _, high := b.grid.Split(bounds.Max)
	c.low, c.high = min(c.low, low), max(c.high, high)
	return c
}

// occupy records where something lies, and returns the column of its home.
func (b *baker) occupy(home landblock.ID, portions []place.Portion) *column {
	for _, t := range portions {
		b.column(t.ID, t.Bounds)
		b.Bounds = b.Bounds.Union(t.Bounds)
		if t.ID != home {
			if before, ok := b.visits[visit{t.ID, home}]; ok {
				t.Bounds = t.Bounds.Union(before)
			}
			b.visits[visit{t.ID, home}] = t.Bounds
		}
	}
	if c := b.columns[home]; c != nil {
		return c
	}
	return b.column(home, geom.Box{})
}

// placeLayers widens the pack's bounds to each landblock that has layers, since nothing is loaded beyond them.
func (b *baker) placeLayers(context.Context) error {
	for _, id := range slices.SortedFunc(maps.Keys(b.scene.DataLayers), place.ByRow) {
		record, err := landblock.Prepare(b.grid, id, landblock.Content{DataLayers: b.scene.DataLayers[id]})
		if err != nil {
			return err
		}
		if record.Leaves() > packfile.MaxLayers {
			return fmt.Errorf("landblock %v has over %d layers", id, packfile.MaxLayers)
		}
		if record.Leaves() > 0 {
			half := float64(b.grid.Side() / 2)
			middle := b.grid.Origin(id).Add(b.grid.Point(half, half, 0))
			c := b.occupy(id, []place.Portion{{ID: id, Bounds: geom.Box{Min: middle, Max: middle}}})
			c.near.Layers, b.out.Version = record.Content().DataLayers, 2
		}
	}
	return nil
}

// inBandOrder returns the columns in the order that the height map's rows reach them.
func (b *baker) inBandOrder() []landblock.ID {
	return slices.SortedFunc(maps.Keys(b.columns), func(x, y landblock.ID) int {
		return cmp.Or(cmp.Compare(terrain.Band(b.grid, x.J), terrain.Band(b.grid, y.J)), cmp.Compare(x.I, y.I))
	})
}

func (b *baker) writeNear(ctx context.Context) error {
	ids := slices.DeleteFunc(b.inBandOrder(), func(id landblock.ID) bool { return b.columns[id].leaves() == 0 })
	return work.InOrder(ctx, b.workers, work.Batch, len(ids), func(i int) (packfile.Blob, error) {
		blob, err := b.compressor.Blob(b.columns[ids[i]].near.Encode())
		if err = cmp.Or(err, b.columns[ids[i]].checkKeys()); err != nil {
			return nil, fmt.Errorf("landblock %v: %w", ids[i], err)
		}
		return blob, nil
	}, func(i int, blob packfile.Blob) error {
		b.columns[ids[i]].ref = b.out.Put(blob)
		b.progress("writing statics", i+1, len(ids))
		return b.out.Err()
	})
}

func (b *baker) listVisitors() {
	for v, bounds := range b.visits {
		c := b.columns[v.host]
		c.visitors = append(c.visitors, landblock.Visitor{Home: v.home, Bounds: bounds.Shift(b.grid.Origin(v.host).Neg()).Grow(visitorMargin)})
	}
	for _, c := range b.columns {
		slices.SortFunc(c.visitors, func(x, y landblock.Visitor) int { return place.ByRow(x.Home, y.Home) })
	}
}

func (c *column) leaves() int { return len(c.near.Statics) + len(c.near.Cells) + len(c.near.Layers) }

// landmarks returns the landblocks with the most leaves, and then those with the most cells.
func (b *baker) landmarks() []landblock.ID {
	var marks []landblock.ID
	for _, count := range []func(*column) int{(*column).leaves, func(c *column) int { return len(c.near.Cells) }} {
		ids := slices.DeleteFunc(b.inBandOrder(), func(id landblock.ID) bool { return count(b.columns[id]) == 0 })
		slices.SortStableFunc(ids, func(x, y landblock.ID) int { return cmp.Compare(count(b.columns[y]), count(b.columns[x])) })
		for _, id := range ids[:min(len(ids), landmarkCount)] {
			if !slices.Contains(marks, id) {
				marks = append(marks, id)
			}
		}
	}
	return marks
}
