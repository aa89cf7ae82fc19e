package voxel

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Neighbours finds which of some boxes are within a gap of another.
type Neighbours struct {
	boxes []geom.Box
	gap   float64
	// bounds holds all that is within the gap of any.
	bounds geom.Box
	tree   []bvh.Node
	walk   bvh.Walk
}

// NewNeighbours keeps the boxes, of which there must be at least one.
func NewNeighbours(boxes []geom.Box, gap float64) *Neighbours {
	n := &Neighbours{boxes: boxes, gap: gap, bounds: geom.EmptyBox(), tree: bvh.Build(boxes)}
	for _, box := range boxes {
		n.bounds = n.bounds.Union(box.Grow(gap))
	}
	return n
}

// Any reports whether the index of any neighbour of a box passes a test. They are tried in no set order.
func (n *Neighbours) Any(box *geom.Box, test func(int32) bool) bool {
	if !n.bounds.Overlaps(*box) {
		return false
	}
	near := box.Grow(n.gap)
	n.walk.AimBox(near)
	for i := n.walk.Next(n.tree); i >= 0; i = n.walk.Next(n.tree) {
		if near.Overlaps(n.boxes[i]) && test(int32(i)) {
			return true
		}
	}
	return false
}

// Pairs returns the pairs of boxes that are within a gap of each other, in order and with the lesser index first.
func Pairs(boxes []geom.Box, gap float64) (pairs [][2]int32) {
	if len(boxes) < 2 {
		return nil
	}
	near := NewNeighbours(boxes, gap)
	for i := range int32(len(boxes)) {
		start := len(pairs)
		near.Any(&boxes[i], func(j int32) bool {
			if j > i {
				pairs = append(pairs, [2]int32{i, j})
			}
			return false
		})
		slices.SortFunc(pairs[start:], func(a, b [2]int32) int { return int(a[1] - b[1]) })
	}
	return pairs
}
