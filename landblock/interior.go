package landblock

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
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

	b, first := d.record, len(d.leaves)
	b.rooms = make([]Room, 0, len(c.Cells))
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
	for i := range b.rooms {
		slices.SortFunc(b.rooms[i].Portals, func(p, q Doorway) int {
			if p.To != q.To {
				return cmp.Compare(p.To, q.To)
			}
			return compareBoxes(p.Bounds, q.Bounds)
		})
	}
	measureDepths(b.rooms)
	d.boxes = d.boxes[:0]
	for i := range b.rooms {
		d.boxes = append(d.boxes, b.rooms[i].Bounds)
		if doorways := b.rooms[i].Portals; len(doorways) > 0 && doorways[0].To == Outdoors {
			b.entrances = append(b.entrances, int32(i))
		}
	}
	b.roomTree = bvh.Build(d.boxes)
	return nil
}

func (d *draft) addCell(c *Cell) error {
	if c.Key == Outside {
		return errors.New("it needs a key other than 0")
	}
	var volume Part
	err := place(&volume, d.record.space, &Static{c.Key, c.Volume, c.Position, c.Rotation, c.Scale, c.Surface}, WallsRole)
	if err != nil {
		return err
	}
	if kind := c.Volume.Kind(); kind != shape.KindBox && kind != shape.KindHull {
		return errors.New("its volume must be a box or a hull")
	}
	leaf := draftLeaf{Leaf: Leaf{Key: volume.Key, Hash: rng.Hash(hashPart(&volume), uint64(c.Building))}, part: -1}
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
	d.record.rooms = append(d.record.rooms, Room{Volume: volume, Building: c.Building, Bounds: volume.Bounds()})
	return nil
}

// addPortal opens both ends. leaves runs in step with the record's cells.
func addPortal(b *Record, leaves []draftLeaf, p Portal) error {
	if p.A == p.B {
		return fmt.Errorf("both its ends are %d", p.A)
	}
	if p.Bounds.Empty() || !p.Bounds.Min.Within(MaxHeight) || !p.Bounds.Max.Within(MaxHeight) {
		return fmt.Errorf("its bounds are %v", p.Bounds)
	}
	keys, ends := [2]Key{p.A, p.B}, [2]int{Outdoors, Outdoors}
	for side, key := range keys {
		if ends[side] = b.FindRoom(key); ends[side] < 0 && key != Outside {
			return fmt.Errorf("no cell has the key %d", key)
		}
	}
	bounds := b.space.InBox(p.Bounds)
	for side, i := range ends {
		if i != Outdoors {
			cell := &b.rooms[i]
			cell.Portals = append(cell.Portals, Doorway{Bounds: bounds, To: int32(ends[1-side])})
			cell.Bounds = cell.Bounds.Union(bounds)
			leaves[i].Hash += hashBox(bounds, uint64(keys[1-side]))
		}
	}
	return nil
}

// measureDepths finds the shortest ways out, by relaxing cells from the doors inward until none improves.
func measureDepths(cells []Room) {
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
			if p.To == Outdoors {
				reach(int32(i), 0, p.Bounds)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		cell := &cells[queue[0]]
		queued[queue[0]] = false
		for _, p := range cell.Portals {
			if p.To != Outdoors {
				reach(p.To, cell.Depth+p.Bounds.Centre().Sub(cell.Bounds.Centre()).Len(), p.Bounds)
			}
		}
	}
}
