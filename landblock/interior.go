package landblock

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/rng"
)

// addInterior adds the cells and their portals. A cell is one leaf, whose hash covers its walls and portals.
func (d *draft) addInterior(c *Content) error {
	if len(c.Cells)+len(c.Portals) == 0 {
		return nil
	}
	buildings := map[Key]bool{0: true}
	for i := range c.Buildings {
		buildings[c.Buildings[i].Key] = true
	}
	order := make([]int, len(c.Cells))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.Cells[a].Key, c.Cells[b].Key) })

	b, first := d.block, len(d.leaves)
	b.Cells = make([]block.Cell, 0, len(c.Cells))
	for _, i := range order {
		if !buildings[c.Cells[i].Building] {
			return fmt.Errorf("cell %d: no building has the key %d", i, c.Cells[i].Building)
		}
		if err := d.addCell(&c.Cells[i]); err != nil {
			return fmt.Errorf("cell %d: %w", i, err)
		}
	}
	for i, p := range c.Portals {
		if err := addPortal(b, d.leaves[first:], p); err != nil {
			return fmt.Errorf("portal %d: %w", i, err)
		}
	}
	for i := range b.Cells {
		slices.SortFunc(b.Cells[i].Portals, func(p, q block.Portal) int {
			if p.To != q.To {
				return cmp.Compare(p.To, q.To)
			}
			return compareBoxes(p.Bounds, q.Bounds)
		})
	}
	measureDepths(b.Cells)
	d.boxes = d.boxes[:0]
	for i := range b.Cells {
		d.boxes = append(d.boxes, b.Cells[i].Bounds)
	}
	b.CellTree = bvh.Build(d.boxes)
	return nil
}

func (d *draft) addCell(c *Cell) error {
	if c.Key == Outside {
		return errors.New("it needs a key other than 0")
	}
	var volume block.Part
	err := place(&volume, d.block.Space, &Static{c.Key, c.Volume, c.Position, c.Rotation, c.Scale, c.Surface}, block.Walls)
	if err != nil {
		return err
	}
	if kind := c.Volume.Kind(); kind != shape.KindBox && kind != shape.KindHull {
		return errors.New("its volume must be a box or a hull")
	}
	leaf := draftLeaf{Leaf: block.Leaf{Key: volume.Key, Hash: rng.Hash(hashPart(&volume), uint64(c.Building))}, part: -1}
	if c.Walls != nil {
		if err := c.Walls.Err(); err != nil {
			return fmt.Errorf("its walls: %w", err)
		}
		walls := volume
		walls.Shape = c.Walls
		leaf.Hash, leaf.part = rng.Hash(leaf.Hash, c.Walls.Hash()), int32(len(d.parts))
		d.parts = append(d.parts, walls)
	}
	d.leaves = append(d.leaves, leaf)
	d.block.Cells = append(d.block.Cells, block.Cell{Volume: volume, Building: uint64(c.Building), Bounds: volume.Bounds()})
	return nil
}

// addPortal opens both ends. leaves runs in step with the block's cells.
func addPortal(b *block.Block, leaves []draftLeaf, p Portal) error {
	if p.A == p.B {
		return fmt.Errorf("both its ends are %d", p.A)
	}
	if p.Bounds.Empty() || !p.Bounds.Min.Within(block.MaxHeight) || !p.Bounds.Max.Within(block.MaxHeight) {
		return fmt.Errorf("its bounds are %v", p.Bounds)
	}
	keys, ends := [2]Key{p.A, p.B}, [2]int{block.Outside, block.Outside}
	for side, key := range keys {
		if ends[side] = b.FindCell(uint64(key)); ends[side] < 0 && key != Outside {
			return fmt.Errorf("no cell has the key %d", key)
		}
	}
	bounds := b.Space.InBox(p.Bounds)
	for side, i := range ends {
		if i != block.Outside {
			cell := &b.Cells[i]
			cell.Portals = append(cell.Portals, block.Portal{Bounds: bounds, To: int32(ends[1-side])})
			cell.Bounds = cell.Bounds.Union(bounds)
			leaves[i].Hash += hashBox(bounds, uint64(keys[1-side]))
		}
	}
	return nil
}

// measureDepths finds the shortest ways out, by relaxing cells from the doors inward until none improves.
func measureDepths(cells []block.Cell) {
	var queue []int32
	queued := make([]bool, len(cells))
	reach := func(i int32, depth float64, through geom.Box) {
		if depth += through.Centre().Sub(cells[i].Bounds.Centre()).Len(); depth < cells[i].Depth {
			if cells[i].Depth = depth; !queued[i] {
				queue, queued[i] = append(queue, i), true
			}
		}
	}
	for i := range cells {
		cells[i].Depth = math.MaxFloat32
		for _, p := range cells[i].Portals {
			if p.To == block.Outside {
				reach(int32(i), 0, p.Bounds)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		cell := &cells[queue[0]]
		queued[queue[0]] = false
		for _, p := range cell.Portals {
			if p.To != block.Outside {
				reach(p.To, cell.Depth+p.Bounds.Centre().Sub(cell.Bounds.Centre()).Len(), p.Bounds)
			}
		}
	}
}
