package bvh

import (
	mathbits "math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/kernel"
)

// Collector finds all the leaves that a box overlaps at once. It goes breadth first and sorts nothing, so it takes
// almost no branch, and beats a [Walk] where every leaf is wanted. It belongs to one goroutine.
type Collector struct {
	// Both have room for all of a tree, and for the whole row that a kernel writes at their ends.
	queue, leaves []int32
}

// Overlapping returns the leaves below a node whose boxes may overlap a box. They last until it is next called.
func (c *Collector) Overlapping(nodes []FloatNode, root int32, box geom.Box) []int32 {
	if len(c.queue) < len(nodes)+Width {
		c.queue, c.leaves = make([]int32, cap(nodes)+Width), make([]int32, (cap(nodes)+1)*Width)
	}
	b := outward(box)
	c.queue[0] = root
	if kernel.SIMD {
		return c.leaves[:overlappingSIMD(&nodes[0], &b, &c.queue[0], &c.leaves[0])]
	}
	return c.leaves[:c.overlapping(nodes, &b)]
}

func (c *Collector) overlapping(nodes []FloatNode, b *bounds) (found int) {
	loX, hiX, loY, hiY, loZ, hiZ := b.lo.x.float(), b.hi.x.float(), b.lo.y.float(), b.hi.y.float(), b.lo.z.float(), b.hi.z.float()
	for next, end := 0, 1; next < end; next++ {
		node, touched := &nodes[c.queue[next]], uint32(0)
		p := &node.Planes
		for i := range Width {
			// A difference is negative where the boxes are apart.
			apart := bits(hiX-p[0][i]) | bits(p[1][i]-loX) | bits(hiY-p[2][i]) | bits(p[3][i]-loY) | bits(hiZ-p[4][i]) | bits(p[5][i]-loZ)
			touched |= uint32(^apart) >> 31 << i
		}
		for ; touched != 0; touched &= touched - 1 {
			if child := node.Child[mathbits.TrailingZeros32(touched)&laneBits]; child < 0 {
				c.leaves[found] = ^child
				found++
			} else {
				c.queue[end] = child
				end++
			}
		}
	}
	return found
}

// Holds is [geom.Box.Contains] for hot loops. A Box is copied through memory, and its corners travel in registers.
func Holds(b *geom.Box, low, high geom.Vec3) bool {
	return b.Min.X <= low.X && high.X <= b.Max.X && b.Min.Z <= low.Z && high.Z <= b.Max.Z && b.Min.Y <= low.Y && high.Y <= b.Max.Y
}
