package bvh

import (
	mathbits "math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
)

// Cells is the number of cells in a tree of a [Forest].
const Cells = Width * Width

// maxCellHeight leaves room on a walk's stack for the two levels above a cell.
const maxCellHeight = maxDepth - 2

// Forest holds trees whose leaves come, move and go, all in one slice of nodes. A tree is named by its root, or by 0 if
// it is empty, and [Walk.Restart] and [Walk.NextIn] walk it. A leaf is named by its place, which is Width·node + lane.
// The zero Forest is empty.
//
// The top two levels of a tree are a grid of 8×8 cells, and the caller says which cell a leaf belongs to. Under each
// cell is an R-tree: a leaf goes into the node that it enlarges least, and a full node splits in half along its
// longest side. A box holds all that is under it, wherever that reaches, so the cell matters only to speed.
type Forest struct {
	Nodes []FloatNode
	heads []head
	free  []int32
}

// head is what a walk does not need of a node.
type head struct {
	// parent is the place of the lane that points to the node, or 0 for a root.
	parent int32
	// height is 1 for a node of leaves, and 0 for one of the grid. used has a bit for each lane.
	height, used uint8
	// area is what it was when a leaf last came or went.
	area float32
}

const full = 1<<Width - 1

// Insert adds a leaf to a cell of a tree. placed is told its place, and that of any other leaf which this moves.
func (f *Forest) Insert(root *int32, cell int, leaf int32, box geom.Box, placed func(leaf, place int32)) {
	if *root == 0 {
		*root = f.newNode(0)
	}
	b, node := outward(box), int32(0)
	for range Cells { // a cell that can grow no taller overflows into the next
		row := f.child(*root, cell/Width, 0)
		node = f.child(row, cell%Width, 1)
		if h := f.heads[node]; h.height < maxCellHeight || h.used != full {
			break
		}
		cell = (cell + 1) % Cells
	}
	for f.heads[node].height > 1 {
		node = f.Nodes[node].Child[f.bestLane(node, &b)]
	}
	f.add(node, ^leaf, b, placed)
}

// Move gives a leaf another box where it is, and reports whether that was good for the tree. If not, the leaf must be
// removed. Leaves that move together stay in their nodes, and one that strays from the others does not.
func (f *Forest) Move(place int32, box geom.Box) bool {
	// mostGrowth is how much a node's area may grow by moves.
	const mostGrowth = 1.3
	node := place / Width
	b, n := outward(box), &f.Nodes[node]
	n.set(int(place&laneBits), n.Child[place&laneBits], b)
	for place = f.heads[node].parent; place != 0; place = f.heads[node].parent {
		around := f.boundsAt(place)
		if around.holds(&b) {
			break
		}
		if b = f.boundsOf(node); !(b.area() <= mostGrowth*f.heads[node].area) {
			return false
		}
		f.Nodes[place/Width].set(int(place&laneBits), node, b)
		node = place / Width
	}
	return true
}

// Remove takes a leaf out of a tree.
func (f *Forest) Remove(root *int32, place int32) {
	for place != 0 {
		node := place / Width
		h := &f.heads[node]
		f.Nodes[node].Clear(int(place % Width))
		h.used &^= 1 << (place % Width)
		if h.used != 0 {
			f.refit(node)
			return
		}
		f.free, place = append(f.free, node), h.parent
	}
	*root = 0
}

func (f *Forest) newNode(height uint8) int32 {
	for len(f.free) == 0 || len(f.Nodes) < 2 { // node 0 stands for none
		f.free = append(f.free[:0], int32(len(f.Nodes)))
		f.Nodes, f.heads = append(f.Nodes, emptyNode()), append(f.heads, head{})
	}
	node := f.free[len(f.free)-1]
	f.free, f.heads[node] = f.free[:len(f.free)-1], head{height: height}
	return node
}

// child returns the node in a lane of the grid, and makes one if there is none.
func (f *Forest) child(node int32, lane int, height uint8) int32 {
	if f.heads[node].used>>lane&1 == 0 {
		f.put(node, lane, f.newNode(height), nothing, nil)
	}
	return f.Nodes[node].Child[lane]
}

func (f *Forest) put(node int32, lane int, child int32, b bounds, placed func(leaf, place int32)) {
	f.Nodes[node].set(lane, child, b)
	f.heads[node].used |= 1 << lane
	if place := node*Width + int32(lane); child < 0 {
		placed(^child, place)
	} else {
		f.heads[child].parent, f.heads[child].area = place, b.area()
	}
}

func (f *Forest) boundsAt(place int32) bounds {
	return f.Nodes[place/Width].boundsAt(int(place & laneBits))
}

func (f *Forest) boundsOf(node int32) (all bounds) {
	if kernel.SIMD {
		encloseSIMD(&f.Nodes[node], &all)
		return all
	}
	return f.Nodes[node].enclose()
}

// refit mends the boxes above a node, as far as they change.
func (f *Forest) refit(node int32) {
	for place := f.heads[node].parent; place != 0; place = f.heads[node].parent {
		b := f.boundsOf(node)
		if b == f.boundsAt(place) {
			return
		}
		f.put(place/Width, int(place%Width), node, b, nil)
		node = place / Width
	}
}

func (f *Forest) bestLane(node int32, b *bounds) int {
	if kernel.SIMD {
		return bestLaneSIMD(&f.Nodes[node], b)
	}
	return f.Nodes[node].bestLane(b)
}

// add puts a leaf or a node into a node of a cell.
func (f *Forest) add(node, child int32, b bounds, placed func(leaf, place int32)) {
	h := f.heads[node]
	if h.used != full {
		f.put(node, mathbits.TrailingZeros8(^h.used), child, b, placed)
		f.refit(node)
		return
	}
	sibling, parent := f.split(node, child, b, placed), h.parent/Width
	if f.heads[parent].height == 0 { // the cell grows a level
		taller := f.newNode(h.height + 1)
		f.put(parent, int(h.parent%Width), taller, f.boundsAt(h.parent), nil)
		f.put(taller, 0, node, f.boundsOf(node), nil)
		parent = taller
	} else {
		f.put(parent, int(h.parent%Width), node, f.boundsOf(node), nil)
	}
	f.add(parent, sibling, f.boundsOf(sibling), placed)
}

// split shares the lanes of a full node, and one more child, between it and a new node, which it returns.
func (f *Forest) split(node, child int32, b bounds, placed func(leaf, place int32)) int32 {
	var items [Width + 1]item
	items[Width].index, items[Width].bounds = child, b
	for lane := range Width {
		items[lane].index, items[lane].bounds = f.Nodes[node].Child[lane], f.Nodes[node].boundsAt(lane)
	}
	centres := span{bounds: nothing}
	for i := range items {
		it := &items[i]
		it.centre[0], it.centre[1], it.centre[2] = it.lo.x.float()+it.hi.x.float(), it.lo.y.float()+it.hi.y.float(), it.lo.z.float()+it.hi.z.float()
		at := corner{order(it.centre[0]), order(it.centre[1]), order(it.centre[2])}
		centres.add(&bounds{at, at})
	}
	sortFew(items[:], centres.longestAxis())

	sibling := f.newNode(f.heads[node].height)
	f.Nodes[node], f.heads[node].used = emptyNode(), 0
	for i := range items {
		if it := &items[i]; i <= Width/2 {
			f.put(node, i, it.index, it.bounds, placed)
		} else {
			f.put(sibling, i-Width/2-1, it.index, it.bounds, placed)
		}
	}
	return sibling
}
