package bvh

import (
	"unsafe"

	"github.com/terrane/terrane/geom"
)

// Leaves is a [Collector] for a small box in a tree on a grid. It has little room, so that it can be on the stack.
//
// It has no kernel, since its time goes in waiting for nodes.
type Leaves [leavesRoom]int32

const leavesRoom = 32

// Find returns the leaves whose boxes may overlap a box, and starts to bring into the cache their items, which are as for
// [Walk.NextOf]. It reports false if it has no room for them, or for the nodes on the way.
func (l *Leaves) Find(tree []Node, box *geom.Box, items, itemBytes uintptr) (leaves []int32, ok bool) {
	g, nodes := open(tree)
	var s sieve
	s.setSides(0, g.below(0, box.Min.X), g.below(0, box.Max.X))
	s.setSides(1, g.below(1, box.Min.Y), g.below(1, box.Max.Y))
	s.setSides(2, g.below(2, box.Min.Z), g.below(2, box.Max.Z))
	var queue [leavesRoom]int32
	var found uint32
	for next, end := uint32(0), uint32(1); next < end; next++ {
		if max(found, end) > leavesRoom-Width {
			return nil, false
		}
		node := &nodes[queue[next%leavesRoom]]
		for lanes := s.inBox(node.words()); lanes != 0; lanes &= lanes - 1 {
			child := node.child[firstLane(lanes)]
			l[found%leavesRoom], queue[end%leavesRoom] = ^child, child
			found, end = found+bit(child < 0), end+bit(child > 0)
			at, last := Address(&nodes[0])+uintptr(child)*unsafe.Sizeof(*node), unsafe.Sizeof(*node)-1
			if child < 0 {
				at, last = items+uintptr(^child)*itemBytes, itemBytes-1
			}
			PrefetchTwoLines(at, at+last)
		}
	}
	return l[:found], true
}
