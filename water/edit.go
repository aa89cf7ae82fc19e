package water

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
)

// The edits of a landblock's water are a layer of their own, which lies over the source's. Each cuts its box out of those
// before it, so the layer holds only what still counts, however often a tide comes and goes.

// Fill makes a box of the world hold a volume's water, in place of any that was there. Its landblocks may be absent.
func Fill(b *edit.Batch, volume Volume) {
	change(b, volume, func(edits []Volume, part Volume) []Volume {
		whole, pieces := cut(edits, part.Bounds, part.Outdoors) // indoors, an outdoor volume hides nothing
		return join(whole, append(pieces, part.Resolved()))
	})
}

// Drain takes all water out of a box of the world, the sea's too.
func Drain(b *edit.Batch, box geom.Box) { Fill(b, Volume{Bounds: box, Dry: true}) }

// Revert makes the water in a box of the world as the source has it.
func Revert(b *edit.Batch, box geom.Box) {
	change(b, Volume{Bounds: box}, func(edits []Volume, part Volume) []Volume { return join(cut(edits, part.Bounds, false)) })
}

// change applies a function to the edits of each landblock under a volume.
func change(b *edit.Batch, volume Volume, apply func(edits []Volume, part Volume) []Volume) {
	space := b.Grid().Space()
	rect, err := waterlayer.Reach(space, &volume)
	if err != nil {
		b.Fail(fmt.Errorf("%w: water: %w", landblock.ErrInvalid, err))
		return
	}
	for square := range rect.All {
		part, ok := waterlayer.Clip(space, square, volume)
		if !ok {
			continue
		}
		id := space.OutID(square)
		was, _ := b.Layer(id, waterlayer.EditsName)
		edits := apply(waterlayer.List(was.Encoded).Volumes(), part)
		if len(edits) == 0 {
			b.RestoreLayer(id, waterlayer.EditsName)
			continue
		}
		layer, err := waterlayer.New(waterlayer.EditsName, edits)
		if err != nil {
			b.Fail(fmt.Errorf("landblock %v: %w", id, err))
			return
		}
		b.PutLayer(id, layer)
	}
}

// cut returns the volumes that a box leaves whole, and the pieces of the others. It may be asked to cut only outdoor ones.
func cut(volumes []Volume, box geom.Box, onlyOutdoors bool) (whole, pieces []Volume) {
	whole = volumes[:0]
	for _, v := range volumes {
		hole := waterlayer.Intersect(v.Bounds, box)
		if !waterlayer.HasVolume(hole) || onlyOutdoors && !v.Outdoors {
			whole = append(whole, v)
			continue
		}
		for _, v.Bounds = range waterlayer.Around(v.Bounds, hole) {
			if waterlayer.HasVolume(v.Bounds) {
				pieces = append(pieces, v)
			}
		}
	}
	return whole, pieces
}

// join adds some volumes to others, and joins each to any with which it makes one box of the same water. Only an outdoor
// volume can overlap another, which was there before it, so the outdoor ones go last.
func join(volumes, added []Volume) []Volume {
	for _, v := range added {
		for k := 0; k < len(volumes); k++ {
			if joins(volumes[k], v) {
				v.Bounds = v.Bounds.Union(volumes[k].Bounds)
				volumes, k = slices.Delete(volumes, k, k+1), -1 // it may now join one that it did not
			}
		}
		volumes = append(volumes, v)
	}
	slices.SortFunc(volumes, func(a, b Volume) int {
		p, q := a.Bounds.Min, b.Bounds.Min
		return cmp.Or(cmp.Compare(count(a.Outdoors), count(b.Outdoors)), cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y), cmp.Compare(p.Z, q.Z))
	})
	return volumes
}

// joins reports whether two volumes have the same water, and share a whole face.
func joins(a, b Volume) bool {
	p, q := a.Bounds, b.Bounds
	same := count(p.Min.X == q.Min.X && p.Max.X == q.Max.X) + count(p.Min.Y == q.Min.Y && p.Max.Y == q.Max.Y) + count(p.Min.Z == q.Min.Z && p.Max.Z == q.Max.Z)
	a.Bounds = b.Bounds
	return same == 2 && p.Overlaps(q) && a == b
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
