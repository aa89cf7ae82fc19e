// Package bvh builds and walks 8-wide bounding volume trees, over boxes or over triangles.
//
// One traversal serves rays, sweeps and overlaps: each is a box, perhaps of no size, that moves along a line,
// perhaps of no length. The traversal works in single precision and only ever errs toward visiting too much.
// Callers decide hits in double precision, so no answer depends on a tree's shape or on the kernel.
package bvh

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Width is the number of children of a node, and of triangles in a packet.
const Width = 8

// maxDepth bounds the levels of nodes, and so the traversal's stack.
const maxDepth = 11

// FloatNode holds the boxes of up to eight children, one to a lane. The trees of meshes and of a [Forest] are made of these.
type FloatNode struct {
	// Planes is low x, high x, low y, high y, low z, high z. An unused lane is inside out.
	Planes [6][Width]float32
	// Child is the index of a node, or the complement of the index of a leaf.
	Child [Width]int32
}

// Packet holds up to eight triangles, one to a lane.
type Packet struct {
	// Corners is indexed by axis, corner and lane.
	Corners [3][3][Width]float32
	// Triangle is each lane's index in its mesh. Unused lanes repeat lane 0.
	Triangle [Width]uint32
	// Span is the sum of the sides of the packet's box.
	Span float32
	// Used has a bit for each lane in use.
	Used uint32
	_    [6]uint32 // keeps every packet's rows on 32-byte lines
}

// Corner returns one corner of a lane's triangle.
func (p *Packet) Corner(corner, lane int) geom.Vec3 {
	return geom.V(float64(p.Corners[0][corner][lane]), float64(p.Corners[1][corner][lane]), float64(p.Corners[2][corner][lane]))
}

// Clear marks a lane unused.
func (n *FloatNode) Clear(lane int) { n.set(lane, 0, nothing) }

// emptyNode returns a node with no lane in use.
func emptyNode() FloatNode {
	var n FloatNode
	for lane := range Width {
		n.Clear(lane)
	}
	return n
}

func (n *FloatNode) set(lane int, child int32, b bounds) {
	n.Child[lane] = child
	n.Planes[0][lane], n.Planes[1][lane] = b.lo.x.float(), b.hi.x.float()
	n.Planes[2][lane], n.Planes[3][lane] = b.lo.y.float(), b.hi.y.float()
	n.Planes[4][lane], n.Planes[5][lane] = b.lo.z.float(), b.hi.z.float()
}

// ordered is a float32 as an integer that sorts the same way, so that min and max are one instruction.
type ordered int32

func order(f float32) ordered {
	i := int32(math.Float32bits(f))
	return ordered(i ^ (i>>31)&math.MaxInt32)
}

func (o ordered) float() float32 { return math.Float32frombits(uint32(o ^ (o>>31)&math.MaxInt32)) }

type corner struct{ x, y, z ordered }

type bounds struct{ lo, hi corner }

const greatest ordered = 0x7f7fffff

var nothing = bounds{corner{greatest, greatest, greatest}, corner{^greatest, ^greatest, ^greatest}}

// outward rounds b to single precision, and then one step out so that it holds b.
func outward(b geom.Box) bounds {
	lo, hi := outwardCorners(b.Min, b.Max)
	return bounds{lo, hi}
}

func outwardCorners(low, high geom.Vec3) (corner, corner) {
	lo, hi := low.Narrow(), high.Narrow()
	const tiny = 0x1p-60 // keeps the step from zero out of the subnormals, which are slow
	return corner{order(lo.X-tiny) - 1, order(lo.Y-tiny) - 1, order(lo.Z-tiny) - 1},
		corner{order(hi.X+tiny) + 1, order(hi.Y+tiny) + 1, order(hi.Z+tiny) + 1}
}

func (b *bounds) add(c *bounds) {
	b.lo.x, b.lo.y, b.lo.z = min(b.lo.x, c.lo.x), min(b.lo.y, c.lo.y), min(b.lo.z, c.lo.z)
	b.hi.x, b.hi.y, b.hi.z = max(b.hi.x, c.hi.x), max(b.hi.y, c.hi.y), max(b.hi.z, c.hi.z)
}

func (b *bounds) holds(c *bounds) bool {
	return b.lo.x <= c.lo.x && b.lo.y <= c.lo.y && b.lo.z <= c.lo.z && c.hi.x <= b.hi.x && c.hi.y <= b.hi.y && c.hi.z <= b.hi.z
}

func (b *bounds) size() (x, y, z float32) {
	return b.hi.x.float() - b.lo.x.float(), b.hi.y.float() - b.lo.y.float(), b.hi.z.float() - b.lo.z.float()
}

// area is half the surface.
func (b *bounds) area() float32 {
	x, y, z := b.size()
	return float32(x*y) + float32(y*z) + float32(z*x)
}

func (n *FloatNode) boundsAt(lane int) bounds {
	p := &n.Planes
	return bounds{
		corner{order(p[0][lane]), order(p[2][lane]), order(p[4][lane])},
		corner{order(p[1][lane]), order(p[3][lane]), order(p[5][lane])},
	}
}

// enclose returns the bounds of all the lanes.
func (n *FloatNode) enclose() bounds {
	all := nothing
	for lane := range Width {
		b := n.boundsAt(lane)
		all.add(&b)
	}
	return all
}

// bestLane returns the lane whose area grows least to hold b. Of those that need not grow, it is the smallest.
func (n *FloatNode) bestLane(b *bounds) int {
	least := uint32(math.MaxUint32)
	for lane, child := range &n.Child {
		if child != 0 {
			grown := n.boundsAt(lane)
			area := grown.area()
			grown.add(b)
			least = min(least, (math.Float32bits(grown.area()-float32(0.999*area))|laneBits)^uint32(lane))
		}
	}
	return int(^least & laneBits)
}
