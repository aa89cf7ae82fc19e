package broadphase

import "github.com/terrane/terrane/geom"

// maxImbalance is the most that two siblings' heights may differ by before balance outranks area. Without a limit,
// boxes that coincide would make the tree a list.
const maxImbalance = 4

// area returns half of a box's surface, which is in proportion to the chance that a query meets it.
func area(b *geom.Box) float64 {
	x, y, z := b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z
	return float64(x*(y+z)) + float64(y*z)
}

func unionArea(a, b *geom.Box) float64 {
	x := max(a.Max.X, b.Max.X) - min(a.Min.X, b.Min.X)
	y := max(a.Max.Y, b.Max.Y) - min(a.Min.Y, b.Min.Y)
	z := max(a.Max.Z, b.Max.Z) - min(a.Min.Z, b.Min.Z)
	return float64(x*(y+z)) + float64(y*z)
}

// insert pairs a leaf with the node below from that adds least area to the tree.
func (t *Tree) insert(leaf, from int32) {
	if t.root == 0 {
		t.root, t.nodes[leaf].parent = leaf, 0
		return
	}
	fork := t.take()
	box, sibling := &t.nodes[leaf].box, from
	own := area(box)
	for n := &t.nodes[sibling]; n.height > 0; n = &t.nodes[sibling] {
		var cost, distance [2]float64
		for i, c := range n.child {
			child := &t.nodes[c]
			if cost[i] = unionArea(box, &child.box); child.height > 0 {
				cost[i] += own - area(&child.box)
			}
			distance[i] = child.box.Min.Add(child.box.Max).Sub(box.Min).Sub(box.Max).LenSq()
		}
		best := bit(cost[1] < cost[0] || cost[1] == cost[0] && distance[1] < distance[0])
		if n.height <= maxImbalance && area(&n.box) < cost[best] {
			break
		}
		sibling = n.child[best]
	}
	t.replace(sibling, fork)
	t.nodes[fork].child, t.nodes[fork].height = [2]int32{sibling, leaf}, 0
	t.nodes[sibling].parent, t.nodes[leaf].parent = fork, fork
	t.mend(fork)
}

// detach unhooks a leaf, and returns the sibling that took its parent's place.
func (t *Tree) detach(leaf int32) int32 {
	fork := t.nodes[leaf].parent
	if fork == 0 {
		t.root = 0
		return 0
	}
	sibling := t.nodes[fork].child[0] ^ t.nodes[fork].child[1] ^ leaf
	t.replace(fork, sibling)
	t.release(fork)
	t.mend(t.nodes[sibling].parent)
	return sibling
}

// replace hangs a node where old hangs.
func (t *Tree) replace(old, with int32) {
	parent := t.nodes[old].parent
	if t.nodes[with].parent = parent; parent == 0 {
		t.root = with
	} else {
		t.nodes[parent].child[bit(t.nodes[parent].child[1] == old)] = with
	}
}

// mend improves and refits the nodes from at upward, as far as they change.
func (t *Tree) mend(at int32) {
	for ; at != 0; at = t.nodes[at].parent {
		n := &t.nodes[at]
		box, height := n.box, n.height
		t.rotate(at)
		t.refit(at)
		if n.height == height && n.box == box {
			return
		}
	}
}

func (t *Tree) refit(at int32) {
	n := &t.nodes[at]
	a, b := &t.nodes[n.child[0]], &t.nodes[n.child[1]]
	n.box, n.height = a.box.Union(b.box), 1+max(a.height, b.height)
}

// rotate swaps a child of at with a grandchild on the other side, if that saves area or is needed for balance.
func (t *Tree) rotate(at int32) {
	n := &t.nodes[at]
	saving, side, which := 0.0, -1, 0
	for s := range 2 {
		down, fork := &t.nodes[n.child[s]], &t.nodes[n.child[1-s]]
		if fork.height == 0 {
			continue
		}
		if fork.height > down.height+maxImbalance {
			side, which = s, int(bit(t.nodes[fork.child[1]].height > t.nodes[fork.child[0]].height))
			break
		}
		before := area(&fork.box)
		for w := range 2 {
			up, stays := &t.nodes[fork.child[w]], &t.nodes[fork.child[1-w]]
			if saved := before - unionArea(&down.box, &stays.box); saved > saving && max(down.height, stays.height) < up.height+maxImbalance {
				saving, side, which = saved, s, w
			}
		}
	}
	if side >= 0 {
		down, fork := n.child[side], n.child[1-side]
		up := t.nodes[fork].child[which]
		n.child[side], t.nodes[fork].child[which] = up, down
		t.nodes[up].parent, t.nodes[down].parent = at, fork
		t.refit(fork)
	}
}
