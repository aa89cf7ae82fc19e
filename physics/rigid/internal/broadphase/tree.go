package broadphase

import "github.com/terrane/terrane/geom"

// node is a leaf if its height is 0, and then child[0] is its item. Node 0 is never used, so 0 means none.
type node struct {
	box    geom.Box `wire:"box"`
	child  [2]int32 `wire:"child"`
	parent int32    `wire:"parent"` // of a free node, the next free one
	height int32    `wire:"height"`
}

// Tree is a binary tree of boxes in one flat slice. The zero value is empty.
type Tree struct {
	nodes []node `wire:"nodes"`
	root  int32  `wire:"root"`
	free  int32  `wire:"free"`
}

// CopyFrom makes t the same as from, reusing t's memory.
func (t *Tree) CopyFrom(from *Tree) {
	t.nodes, t.root, t.free = append(t.nodes[:0], from.nodes...), from.root, from.free
}

// Box returns the box of a leaf.
func (t *Tree) Box(leaf int32) *geom.Box { return &t.nodes[leaf].box }

// Add inserts an item and returns its leaf, which is never 0.
func (t *Tree) Add(item int32, box geom.Box) int32 {
	leaf := t.take()
	t.nodes[leaf] = node{box: box, child: [2]int32{item}}
	t.insert(leaf, t.root)
	return leaf
}

// Remove takes a leaf out.
func (t *Tree) Remove(leaf int32) {
	t.detach(leaf)
	t.release(leaf)
}

// Move gives a leaf another box. It is inserted again below the nearest ancestor that still holds it, so a short
// move costs little however large the tree is.
func (t *Tree) Move(leaf int32, box geom.Box) {
	t.nodes[leaf].box = box
	if parent := t.nodes[leaf].parent; parent == 0 || t.nodes[parent].box.Contains(box) && area(&t.nodes[parent].box) < 4*area(&box) {
		return
	}
	from := t.detach(leaf)
	for t.nodes[from].parent != 0 && !t.nodes[from].box.Contains(box) {
		from = t.nodes[from].parent
	}
	t.insert(leaf, from)
}

// Query appends the items whose boxes overlap box. Their order depends on the tree's history.
func (t *Tree) Query(box *geom.Box, items []int32) []int32 {
	if t.root == 0 || !overlap(&t.nodes[t.root].box, box) {
		return items
	}
	return t.collect(t.root, box, items)
}

func (t *Tree) collect(at int32, box *geom.Box, items []int32) []int32 {
	for {
		n := &t.nodes[at]
		if n.height == 0 {
			return append(items, n.child[0])
		}
		left, right := overlap(&t.nodes[n.child[0]].box, box), overlap(&t.nodes[n.child[1]].box, box)
		switch {
		case left && right:
			items, at = t.collect(n.child[0], box, items), n.child[1]
		case left:
			at = n.child[0]
		case right:
			at = n.child[1]
		default:
			return items
		}
	}
}

// overlap takes one branch where six would be mispredicted.
func overlap(a, b *geom.Box) bool {
	return bit(a.Min.X <= b.Max.X)&bit(b.Min.X <= a.Max.X)&bit(a.Min.Y <= b.Max.Y)&
		bit(b.Min.Y <= a.Max.Y)&bit(a.Min.Z <= b.Max.Z)&bit(b.Min.Z <= a.Max.Z) != 0
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func (t *Tree) take() int32 {
	if at := t.free; at != 0 {
		t.free = t.nodes[at].parent
		return at
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, node{})
	return int32(len(t.nodes) - 1)
}

func (t *Tree) release(at int32) { t.nodes[at], t.free = node{parent: t.free}, at }
