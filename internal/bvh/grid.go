package bvh

import (
	"math"
	"unsafe"

	"github.com/terrane/terrane/geom"
)

// Node holds the boxes of up to eight children in two cache lines. Their planes are rounded outward to a grid that is
// laid over the whole tree. A tree is a slice of these, whose first has that grid in place of boxes.
type Node struct {
	// planes is low x, high x, low y, high y, low z, high z.
	planes [6][Width]uint16
	// child is the index of a node, or the complement of the index of a leaf. It is 0 in an unused lane.
	child [Width]int32
}

// lastLine is the greatest coordinate on a grid. It leaves a bit spare, so that four can be compared in one word.
const lastLine = 1<<15 - 1

// grid puts line i of an axis at origin + i·step. A step is a power of two, so scaling by it is exact.
type grid struct{ origin, step, perStep [3]float32 }

// open returns a tree's grid, and its nodes with the root first.
func open(tree []Node) (*grid, []Node) { return (*grid)(unsafe.Pointer(&tree[0])), tree[1:] }

// span lays one axis of the grid over a range, with a few lines to spare at each end.
func (g *grid) span(axis int, low, high float64) {
	// The second bound keeps the origin's rounding under half a step.
	_, power := math.Frexp(max((high-low)/(lastLine-8), float64(math.Abs(low)*0x1p-22), 0x1p-20))
	step := math.Ldexp(1, power)
	g.origin[axis], g.step[axis], g.perStep[axis] = float32(low-float64(2*step)), float32(step), float32(1/step)
}

// around returns the lines on either side of a range.
func (g *grid) around(axis int, low, high float64) (first, last uint16) {
	// A walk rounds its own place on the grid, by less than this share of a step.
	const rounding = 1.0 / 64
	origin, perStep := float64(g.origin[axis]), float64(g.perStep[axis])
	return uint16(int32(float64((low-origin)*perStep) - rounding)), uint16(int32(float64((high-origin)*perStep) + (1 + rounding)))
}

// below returns the last line that is not beyond a coordinate, or the nearest if that is off the grid. A box overlaps a lane's only
// if the lines below its sides do, since a lane's planes are lines.
func (g *grid) below(axis int, at float64) uint64 {
	// Beyond ±2⁶³ a conversion differs by CPU, so this clamps the bits, which are in order for numbers that are not negative.
	lines := int64(math.Float64bits(float64((at - float64(g.origin[axis])) * float64(g.perStep[axis]))))
	return uint64(int64(math.Float64frombits(uint64(min(max(lines, 0), lastLineBits)))))
}

// lastLineBits is lastLine as a float64.
const lastLineBits = 0x40dfffc000000000

func (n *Node) set(lane uint, child int32, b *gridBox) {
	lane %= Width
	n.child[lane] = child
	n.planes[0][lane], n.planes[2][lane], n.planes[4][lane] = b.lo[0], b.lo[1], b.lo[2]
	n.planes[1][lane], n.planes[3][lane], n.planes[5][lane] = b.hi[0], b.hi[1], b.hi[2]
}

// Places yields each leaf of a tree, with the place that [BoxAt] takes.
func Places(tree []Node, yield func(leaf, place int32)) {
	for i := 1; i < len(tree); i++ {
		for lane, child := range &tree[i].child {
			if child < 0 {
				yield(^child, int32(i*Width+lane))
			}
		}
	}
}

// BoxAt returns the box that a tree has for the leaf at a place. It holds the one that was given to [Build], and is larger
// by up to a 16,000th of the whole tree at each side.
func BoxAt(tree []Node, place int32) geom.Box {
	g, _ := open(tree)
	n, lane := &tree[place/Width], uint(place)%Width
	at := func(row uint) float64 {
		return float64(g.origin[row/2]) + float64(float64(n.planes[row][lane])*float64(g.step[row/2]))
	}
	return geom.Box{Min: geom.V(at(0), at(2), at(4)), Max: geom.V(at(1), at(3), at(5))}
}
