package broadphase

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// The tree is in single precision, and a world is too large for that. So space is cut into cubic tiles, and the tree holds
// each box relative to the middle of the tile that its centre is in. Boxes of far tiles may then seem to overlap, which
// the exact test of each hit rules out.
const (
	tileSize = 1 << 16
	// maxSize is the longest side of a box that belongs to one tile. A larger one fills the tree's whole space.
	maxSize = tileSize / 8
)

// leaf is an item's box, and where the tree has it. It fills a cache line.
type leaf struct {
	box geom.Box
	// place is 0 for an item that has no box.
	place int32
	// searching is true while the item looks for new pairs.
	searching bool
	_         [8]byte
}

// Tree finds the items whose boxes overlap a box. Items are numbered from 0. The zero value is empty.
type Tree struct {
	leaves    []leaf
	forest    bvh.Forest
	root      int32
	collector bvh.Collector
}

// Save replaces the contents of boxes by each item's, which is zero for one that has none.
func (t *Tree) Save(boxes []geom.Box) []geom.Box {
	boxes = boxes[:0]
	for i := range t.leaves {
		boxes = append(boxes, t.leaves[i].box)
	}
	return boxes
}

// Load undoes Save. It changes the tree only where a box differs.
func (t *Tree) Load(boxes []geom.Box) {
	t.fit(len(boxes))
	for i := range t.leaves {
		if i >= len(boxes) || boxes[i] == (geom.Box{}) {
			t.Remove(int32(i))
		} else if boxes[i] != t.leaves[i].box {
			t.Set(int32(i), boxes[i])
		}
	}
	t.leaves = t.leaves[:len(boxes)]
}

func (t *Tree) fit(items int) {
	for len(t.leaves) < items {
		t.leaves = append(t.leaves, leaf{})
	}
}

// Has reports whether an item has a box.
func (t *Tree) Has(item int32) bool { return int(item) < len(t.leaves) && t.leaves[item].place != 0 }

// Box returns the box of an item, which is zero if it has none.
func (t *Tree) Box(item int32) *geom.Box { return &t.leaves[item].box }

// Set gives an item a box.
func (t *Tree) Set(item int32, box geom.Box) {
	t.fit(int(item) + 1)
	l, size := &t.leaves[item], longestSide(&box)
	l.box = box
	local := geom.Box{}.Grow(tileSize)
	if size <= maxSize {
		local = box.Shift(tileAt(box.Centre()).Scale(-tileSize))
	}
	if l.place != 0 {
		if t.forest.Move(l.place, local) {
			return
		}
		t.forest.Remove(&t.root, l.place)
	}
	t.forest.Insert(&t.root, sizeClass(size), item, local, func(moved, place int32) { t.leaves[moved].place = place })
}

// sizeClass keeps a box apart from those that are many times smaller, whose nodes it would swell.
func sizeClass(size float64) (class int) {
	for ; size > 16 && class < bvh.Width-1; size /= 8 {
		class++
	}
	return class
}

// Remove takes away an item's box, if it has one.
func (t *Tree) Remove(item int32) {
	if t.Has(item) {
		t.forest.Remove(&t.root, t.leaves[item].place)
		t.leaves[item] = leaf{}
	}
}

// Query appends the items whose boxes overlap box. Their order depends on the tree's history.
func (t *Tree) Query(box *geom.Box, items []int32) []int32 { return t.query(&t.collector, box, items) }

// query is Query for a worker, which has its own collector.
func (t *Tree) query(c *bvh.Collector, box *geom.Box, items []int32) []int32 {
	if t.root == 0 {
		return items
	}
	if !(longestSide(box) <= maxSize) {
		for i := range t.leaves {
			if l := &t.leaves[i]; l.place != 0 && l.box.Overlaps(*box) {
				items = append(items, int32(i))
			}
		}
		return items
	}
	around := box.Grow(maxSize)
	first, last := tileAt(around.Min), tileAt(around.Max)
	if first == last {
		return t.queryTile(c, box, first, items)
	}
	// The box is near a border, so there are two tiles to try along some axes. Each item is taken in only one.
	for corner := range 8 {
		tile := first.Add(geom.V(float64(corner&1), float64(corner>>1&1), float64(corner>>2)))
		if tile != tile.Min(last) {
			continue
		}
		kept := len(items)
		items = t.queryTile(c, box, tile, items)
		for _, i := range items[kept:] {
			items[kept] = i
			kept += bit(tileAt(t.leaves[i].box.Centre()).Max(first).Min(last) == tile)
		}
		items = items[:kept]
	}
	return items
}

func (t *Tree) queryTile(c *bvh.Collector, box *geom.Box, tile vec, items []int32) []int32 {
	hits, kept := c.Overlapping(t.forest.Nodes, t.root, box.Shift(tile.Scale(-tileSize))), len(items)
	items = index.Resize(items, kept+len(hits))
	for _, i := range hits {
		items[kept] = i
		kept += overlap(&t.leaves[i].box, box)
	}
	return items[:kept]
}

func tileAt(p vec) vec {
	p = p.Scale(1.0 / tileSize)
	return geom.V(math.Floor(p.X+0.5), math.Floor(p.Y+0.5), math.Floor(p.Z+0.5))
}

func longestSide(b *geom.Box) float64 { return max(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z) }

// overlap returns 1 if two boxes overlap, and otherwise 0. It takes no branch, where six would be mispredicted.
func overlap(a, b *geom.Box) int {
	return bit(a.Min.X <= b.Max.X) & bit(b.Min.X <= a.Max.X) & bit(a.Min.Y <= b.Max.Y) &
		bit(b.Min.Y <= a.Max.Y) & bit(a.Min.Z <= b.Max.Z) & bit(b.Min.Z <= a.Max.Z)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
