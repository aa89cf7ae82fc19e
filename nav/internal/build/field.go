package build

import (
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

const (
	// The field has padding cells on each side of its tile. Its rows are stride apart, whatever the size of the tile.
	padding = 2 * tile.Block
	stride  = 128 + 2*padding
	blocks  = stride / tile.Block
	// tie is the difference in height below which two tops are the same.
	tie = 1e-4
)

// support says what the capsule rests on, best first.
type support uint8

const (
	// onFace is a face that can be walked on, and onCrest an edge that the capsule meets at such a slope.
	onFace support = iota
	onCrest
	// onEdge is the edge of a walkable face, met more steeply, as a stair is.
	onEdge
	onSteep
	// onWall is too far above any floor to be stepped on. Its height may be lower than the truth.
	onWall
	onUnknown
)

// surface is what a floor is made of.
type surface struct {
	area uint16
	// afloat is true of the level at which a swimmer's feet are.
	terrain, afloat bool
}

// top is how the capsule rests on a span.
type top struct {
	// high is the height of the capsule's lowest point, with its skin, and contact that of the point that it rests on.
	high, contact float64
	// leanX and leanZ are the horizontal part of the contact's normal. They point downhill.
	leanX, leanZ float32
	surface
	support support
}

func (t *top) leanSq() float32 { return float32(t.leanX*t.leanX) + float32(t.leanZ*t.leanZ) }

// span is a range of heights, from low to its top, at which the capsule over one cell overlaps something. Its top is a floor.
type span struct {
	top
	low float64
	// foot is the contact height of the floor that a wall has covered here, if one has.
	foot    float64
	covered bool
	// next is the span above, or 0.
	next int32
	// links has, for each side, the floor that the capsule comes to there, or one of noFloor, openFloor and unknownFloor.
	links [tile.Sides]int32
	// rect is one more than the rectangle that the floor is in, or 0.
	rect     int32
	walkable bool
	// ledge is how many cells away a ledge is, along each axis, if it is near one.
	ledgeX, ledgeZ int8
}

// What a link may be, apart from a span. An open floor is the terrain of a block that has no spans.
const noFloor, openFloor, unknownFloor = 0, -1, -2

// blockSet has a bit for each block of the field.
type blockSet [blocks]uint32

// cellRect is the cells from x0 and z0 up to, and not including, x1 and z1.
type cellRect struct{ x0, z0, x1, z1 int }

func (s *blockSet) has(x, z int) bool { return s[z/tile.Block]>>(x/tile.Block)&1 != 0 }

func rowBits(c cellRect) uint32 { return 2<<((c.x1-1)/tile.Block) - 1<<(c.x0/tile.Block) }

// include adds the blocks that have some cells.
func (s *blockSet) include(c cellRect) {
	if c.x0 < c.x1 && c.z0 < c.z1 {
		for z, row := c.z0/tile.Block, rowBits(c); z <= (c.z1-1)/tile.Block; z++ {
			s[z] |= row
		}
	}
}

// meets reports whether any of some cells is in the set.
func (s *blockSet) meets(c cellRect) bool {
	if c.x0 < c.x1 {
		for z, row := c.z0/tile.Block, rowBits(c); z*tile.Block < c.z1; z++ {
			if s[z]&row != 0 {
				return true
			}
		}
	}
	return false
}

// grown returns the set with the blocks around it.
func (s *blockSet) grown() (g blockSet) {
	for z, row := range s {
		for near := max(0, z-1); near <= min(blocks-1, z+1); near++ {
			g[near] |= (row | row<<1 | row>>1) & (1<<blocks - 1)
		}
	}
	return g
}

// field is the spans over the cells of a tile and of its border.
type field struct {
	*Agent
	// cells is those of the tile, and bounds adds the border.
	cells, bounds cellRect
	// busy is the blocks that have spans. Of the rest, those in open are walkable terrain, and the others have no floor.
	busy, open blockSet
	// lowest has the first span of each column in a busy block, or 0.
	lowest [stride * stride]int32
	spans  []span
}

func column(x, z int) int { return z*stride + x }

func (f *field) reset(agent *Agent) {
	end, border := padding+agent.Grid.Cells, agent.border
	f.Agent, f.busy, f.open, f.spans = agent, blockSet{}, blockSet{}, append(f.spans[:0], span{low: math.MaxFloat64})
	f.cells, f.bounds = cellRect{padding, padding, end, end}, cellRect{padding - border, padding - border, end + border, end + border}
}

// centre returns the coordinate of a cell's centre.
func (f *field) centre(i int) float64 { return float64((float64(i-padding) + 0.5) * f.Grid.Cell) }

// firstCell returns the first cell in bounds whose centre is at or beyond a coordinate, or else their end.
func (f *field) firstCell(x float64) int {
	cell := float64(x*f.perCell) + (padding - 0.5)
	if cell <= float64(f.bounds.x0) {
		return f.bounds.x0
	}
	if cell >= float64(f.bounds.x1) {
		return f.bounds.x1
	}
	return int(cell + (1 - 0x1p-30))
}

// cellsIn returns the cells whose centres are under a box.
func (f *field) cellsIn(box geom.Box) cellRect {
	return cellRect{f.firstCell(box.Min.X), f.firstCell(box.Min.Z), f.firstCell(box.Max.X), f.firstCell(box.Max.Z)}
}

// markAround makes busy all the cells that something in a box can change: those where the capsule touches it, and those
// that are kept clear of a ledge there.
func (f *field) markAround(box geom.Box) {
	f.busy.include(f.cellsIn(box.Grow(f.reach + float64((f.ledgeCells+1)*f.Grid.Cell))))
}

// eachBlock yields the cells of each block in a set, as far as they are within a rectangle.
func (s *blockSet) eachBlock(within cellRect, yield func(cellRect)) {
	for z, row := range s {
		for ; row != 0; row &= row - 1 {
			x0, z0 := bits.TrailingZeros32(row)*tile.Block, z*tile.Block
			c := cellRect{max(x0, within.x0), max(z0, within.z0), min(x0+tile.Block, within.x1), min(z0+tile.Block, within.z1)}
			if c.x0 < c.x1 && c.z0 < c.z1 {
				yield(c)
			}
		}
	}
}

// eachFloor yields each span of the busy cells within a rectangle.
func (f *field) eachFloor(within cellRect, yield func(x, z int, floor int32)) {
	f.busy.eachBlock(within, func(c cellRect) {
		for z := c.z0; z < c.z1; z++ {
			for x := c.x0; x < c.x1; x++ {
				for s := f.lowest[column(x, z)]; s != 0; s = f.spans[s].next {
					yield(x, z, s)
				}
			}
		}
	})
}

// clearBusy empties the columns of the busy blocks, which are then not open.
func (f *field) clearBusy() {
	f.busy.eachBlock(cellRect{0, 0, stride, stride}, func(c cellRect) {
		for z := c.z0; z < c.z1; z++ {
			clear(f.lowest[column(c.x0, z):column(c.x1, z)])
		}
	})
	for z := range f.open {
		f.open[z] &^= f.busy[z]
	}
}

// spanAt returns the span of a column that holds a height, or nil.
func (f *field) spanAt(col int, y float64) *span {
	for i := f.lowest[col]; f.spans[i].low <= y; i = f.spans[i].next {
		if f.spans[i].high >= y {
			return &f.spans[i]
		}
	}
	return nil
}

// floorUnder returns the highest span of a column whose top is below a height, or nil.
func (f *field) floorUnder(col int, y float64) (floor *span) {
	for i := f.lowest[col]; i != 0 && f.spans[i].high < y; i = f.spans[i].next {
		floor = &f.spans[i]
	}
	return floor
}

// ceiling returns the greatest height at which the capsule is free over a floor.
func (f *field) ceiling(s *span) float64 { return f.spans[s.next].low }

// add adds a span to a column, and merges it with those that it overlaps. It returns the result.
func (f *field) add(col int, low float64, t *top) *span {
	if len(f.spans) == cap(f.spans) {
		f.spans = slices.Grow(f.spans, 1)
	}
	at := &f.lowest[col]
	for *at != 0 && f.spans[*at].high < low {
		at = &f.spans[*at].next
	}
	s := &f.spans[*at]
	if s.low > t.high {
		f.spans = append(f.spans, span{})
		added := &f.spans[len(f.spans)-1]
		added.top, added.low, added.next, *at = *t, low, *at, int32(len(f.spans)-1)
		return added
	}
	if low < s.low {
		s.low = low
	}
	s.raise(t)
	for above := &f.spans[s.next]; above.low <= s.high; above = &f.spans[s.next] {
		s.raise(&above.top)
		s.next = above.next
	}
	return s
}

// raise takes another top if that is higher, or as high and a better support.
func (t *top) raise(other *top) {
	if other.high > t.high+tie || other.high > t.high-tie && other.support < t.support {
		*t = *other
	}
}
