package debugdraw

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
)

// AddSea draws the surface of a layout's sea over one landblock, unless all its terrain is above that. Either may be nil.
// [Geometry.AddStatic] draws the sea too.
func (g *Geometry) AddSea(record *landblock.Record, sea *landblock.Sea) {
	if record != nil {
		g.space = record.Space()
		g.sea(record, sea, geom.Box{}.Grow(math.MaxFloat32))
	}
}

func (g *Geometry) sea(b *landblock.Record, sea *landblock.Sea, box geom.Box) {
	if low, high := b.Heightfield().Range(); sea == nil || b.Heightfield().Side() > 0 && sea.Level < low && low <= high {
		return
	}
	const skin = 1e-3
	if top := (geom.Box{Min: geom.V(0, sea.Level-skin, 0), Max: geom.V(g.space.Size, sea.Level, g.space.Size)}); top.Overlaps(box) {
		g.uncovered(b, top, 0, false)
		g.finish(Item{Kind: Water, Landblock: b.ID()})
	}
}

// water draws those of a landblock's volumes that overlap a local box.
func (g *Geometry) water(b *landblock.Record, box geom.Box) {
	for i := 0; ; i++ {
		volume, ok := volumeOf(b, i)
		if !ok {
			return
		}
		if !volume.Dry && volume.Bounds.Overlaps(box) {
			g.uncovered(b, volume.Bounds, i+1, true)
			g.finish(Item{Kind: Water, Landblock: b.ID()})
		}
	}
}

// volumeOf counts through a source's volumes and then those of edits. Its bounds are in the inner axes.
func volumeOf(b *landblock.Record, i int) (volume waterlayer.Volume, ok bool) {
	for _, name := range [...]string{waterlayer.Name, waterlayer.EditsName} {
		list := waterlayer.Of(b, name)
		if i < list.Len() {
			volume = list.At(i)
			volume.Bounds = b.Space().InBox(volume.Bounds)
			return volume, true
		}
		i -= list.Len()
	}
	return volume, false
}

// uncovered draws what is left of a local box of water by the volumes from one on, which take its place.
func (g *Geometry) uncovered(b *landblock.Record, box geom.Box, next int, edges bool) {
	for later, ok := volumeOf(b, next); ok; later, ok = volumeOf(b, next) {
		next++
		if hole := waterlayer.Intersect(box, later.Bounds); waterlayer.HasVolume(hole) {
			for _, rest := range waterlayer.Around(box, hole) {
				if waterlayer.HasVolume(rest) {
					g.uncovered(b, rest, next, edges)
				}
			}
			return
		}
	}
	box = box.Shift(g.space.Origin(b.Square()))
	corner := func(x, z float64) uint32 { return g.vertex(geom.V(x, box.Max.Y, z)) }
	g.quad(corner(box.Min.X, box.Min.Z), corner(box.Min.X, box.Max.Z), corner(box.Max.X, box.Max.Z), corner(box.Max.X, box.Min.Z))
	if edges {
		g.edges(box, &unplaced)
	}
}
