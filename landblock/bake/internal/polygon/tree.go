package polygon

import (
	"cmp"
	"slices"
)

const leafSize = 8

// cornerTree is a bounding-box tree over the corners of a ring. Node 1 covers all of order, and the
// children of node n, 2n and 2n+1, cover its halves.
type cornerTree struct {
	nodes  []treeNode
	order  []int32
	leafOf []int32
}

type treeNode struct {
	lo, hi point
	alive  int32 // corners not yet clipped
}

func (t *cornerTree) build(ring []corner) {
	nodes := 2
	for size := len(ring); size > leafSize; size = (size + 1) / 2 {
		nodes *= 2
	}
	t.nodes = slices.Grow(t.nodes[:0], nodes)[:nodes]
	t.leafOf = slices.Grow(t.leafOf[:0], len(ring))[:len(ring)]
	t.order = t.order[:0]
	for i := range ring {
		t.order = append(t.order, int32(i))
	}
	t.divide(ring, 1, t.order)
}

func (t *cornerTree) divide(ring []corner, node int32, members []int32) {
	first := ring[members[0]].at
	n := treeNode{lo: first, hi: first, alive: int32(len(members))}
	for _, i := range members {
		p := ring[i].at
		n.lo, n.hi = point{min(n.lo.x, p.x), min(n.lo.y, p.y)}, point{max(n.hi.x, p.x), max(n.hi.y, p.y)}
		t.leafOf[i] = node
	}
	t.nodes[node] = n
	if len(members) <= leafSize {
		return
	}
	wide := n.hi.x-n.lo.x >= n.hi.y-n.lo.y
	slices.SortFunc(members, func(i, j int32) int {
		if wide {
			return cmp.Or(cmp.Compare(ring[i].at.x, ring[j].at.x), cmp.Compare(i, j))
		}
		return cmp.Or(cmp.Compare(ring[i].at.y, ring[j].at.y), cmp.Compare(i, j))
	})
	t.divide(ring, 2*node, members[:len(members)/2])
	t.divide(ring, 2*node+1, members[len(members)/2:])
}

func (t *cornerTree) remove(i int32) {
	for node := t.leafOf[i]; node > 0; node /= 2 {
		t.nodes[node].alive--
	}
}

// mayTouch is false if an axis or an edge of e separates it from the node's box.
func (n *treeNode) mayTouch(e *ear) bool {
	return n.lo.x <= max(e.a.x, e.b.x, e.c.x) && n.hi.x >= min(e.a.x, e.b.x, e.c.x) &&
		n.lo.y <= max(e.a.y, e.b.y, e.c.y) && n.hi.y >= min(e.a.y, e.b.y, e.c.y) &&
		n.reachesLeftOf(e.a, e.b) && n.reachesLeftOf(e.b, e.c) && n.reachesLeftOf(e.c, e.a)
}

func (n *treeNode) reachesLeftOf(a, b point) bool {
	farthest := n.lo
	if b.y < a.y {
		farthest.x = n.hi.x
	}
	if b.x > a.x {
		farthest.y = n.hi.y
	}
	return turn(a, b, farthest) >= 0
}
