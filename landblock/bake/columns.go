package bake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/terrain"
	"github.com/terrane/terrane/landblock/bake/internal/work"
	"github.com/terrane/terrane/landblock/internal/packfile"
	"github.com/terrane/terrane/landblock/marker"
)

// visitorMargin pads a visitor's bounds, in metres, since a query may hit a little outside a surface.
const visitorMargin = 1e-3

// landmarkCount is how many landblocks of each sort a pack lists as worth a visit.
const landmarkCount = 32

// column is what a landblock has besides terrain.
type column struct {
	near packfile.Near
	// Once near has been written at ref, only the counts of its leaves and its cells are kept.
	ref           packfile.Ref
	leaves, cells int
	visitors      []landblock.Visitor
	placed        []landblock.DataLayer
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

// placeLayers gives the landblocks their water, their markers and the game's layers.
func (b *baker) placeLayers(context.Context) error {
	markers, err := b.splitMarkers()
	if err != nil {
		return err
	}
	water := b.scene.splitWater()
	ids := slices.AppendSeq(slices.Collect(maps.Keys(water)), maps.Keys(b.scene.DataLayers))
	ids = slices.AppendSeq(ids, maps.Keys(markers))
	slices.SortFunc(ids, landblock.ID.Compare)
	for _, id := range slices.Compact(ids) {
		layers, err := marker.LayerIn(b.grid, id, markers[id]...)
		if err != nil {
			return err
		}
		layers = append(layers, b.scene.DataLayers[id]...)
		if volumes := water[id]; volumes != nil {
			layer, err := waterlayer.New(waterlayer.Name, volumes)
			if err != nil {
				return fmt.Errorf("landblock %v: %w", id, err)
			}
			layers = append(layers, layer)
		}
		record, err := landblock.Prepare(b.grid, id, landblock.Content{DataLayers: layers})
		if err != nil {
			return err
		}
		if err := b.placeDataLayers(record); err != nil {
			return fmt.Errorf("landblock %v: %w", id, err)
		}
	}
	return nil
}

func (b *baker) placeDataLayers(r *landblock.Record) error {
	if len(r.DataLayers()) > packfile.MaxLayers {
		return fmt.Errorf("it has over %d layers", packfile.MaxLayers)
	}
	for _, layer := range r.DataLayers() {
		b.placeLayer(r.ID(), layer)
	}
	return nil
}

// placeLayer widens the pack's bounds even to a layer that has no place, since nothing is loaded beyond them.
func (b *baker) placeLayer(home landblock.ID, layer landblock.DataLayer) {
	if !layer.Placed() {
		half := float64(b.grid.Side() / 2)
		middle := b.grid.Origin(home).Add(b.grid.Point(half, half, 0))
		c := b.occupy(home, []place.Portion{{ID: home, Bounds: geom.Box{Min: middle, Max: middle}}})
		c.near.Layers = append(c.near.Layers, layer)
		return
	}
	space, origin := b.grid.Space(), b.grid.Origin(home)
	var portions []place.Portion
	for offset := range space.Under(space.InBox(layer.Bounds)).All {
		if part, ok := waterlayer.Clip(space, offset, waterlayer.Volume{Bounds: layer.Bounds}); ok {
			step := space.OutID(offset)
			id := landblock.ID{I: home.I + step.I, J: home.J + step.J}
			portions = append(portions, place.Portion{ID: id, Bounds: part.Bounds.Shift(b.grid.Origin(id))})
		}
	}
	if portions == nil { // its bounds are flat
		portions = []place.Portion{{ID: home, Bounds: layer.Bounds.Shift(origin)}}
	}
	c := b.occupy(home, portions)
	c.placed = append(c.placed, layer)
}

// inBandOrder returns the columns in the order that the height map's rows reach them.
func (b *baker) inBandOrder() []landblock.ID {
	return slices.SortedFunc(maps.Keys(b.columns), func(x, y landblock.ID) int {
		return cmp.Or(cmp.Compare(terrain.Band(b.grid, x.J), terrain.Band(b.grid, y.J)), cmp.Compare(x.I, y.I))
	})
}

func (b *baker) writeNear(ctx context.Context) error {
	ids := slices.DeleteFunc(b.inBandOrder(), func(id landblock.ID) bool { return b.columns[id].near.Leaves() == 0 })
	return work.InOrder(ctx, b.workers, work.Batch, len(ids), func(i int) (packfile.Blob, error) {
		blob, err := b.compressor.Blob(b.columns[ids[i]].near.Encode())
		if err = cmp.Or(err, b.columns[ids[i]].checkKeys()); err != nil {
			return nil, fmt.Errorf("landblock %v: %w", ids[i], err)
		}
		return blob, nil
	}, func(i int, blob packfile.Blob) error {
		b.putNear(b.columns[ids[i]], blob)
		b.progress("writing statics", i+1, len(ids))
		return b.out.Err()
	})
}

func (b *baker) putNear(c *column, blob packfile.Blob) {
	c.ref, c.leaves, c.cells = b.out.Put(blob), c.near.Leaves(), len(c.near.Cells)
	c.near = packfile.Near{}
}

func (b *baker) listVisitors() {
	for v, bounds := range b.visits {
		c := b.columns[v.host]
		c.visitors = append(c.visitors, landblock.Visitor{Home: v.home, Bounds: bounds.Shift(b.grid.Origin(v.host).Neg()).Grow(visitorMargin)})
	}
	for _, c := range b.columns {
		slices.SortFunc(c.visitors, func(x, y landblock.Visitor) int { return x.Home.Compare(y.Home) })
	}
}

// landmarks returns the landblocks with the most leaves, and then those with the most cells.
func (b *baker) landmarks() []landblock.ID {
	var marks []landblock.ID
	for _, count := range []func(*column) int{func(c *column) int { return c.leaves }, func(c *column) int { return c.cells }} {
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
