package build

import (
	"math"

	"github.com/terrane/terrane/nav/internal/tile"
)

// heightTolerance is how far a rectangle's plane may be from its floors, as a share of the agent's height.
const heightTolerance = 0.1

// merger is the scratch space for joining cells into rectangles.
type merger struct {
	// plain is the blocks whose terrain is all walkable and of one area. rects has one more than the rectangle of each.
	plain blockSet
	rects [blocks][blocks]int32
	// list is the rectangles so far, and portals theirs.
	list    []tile.Rect
	portals []tile.Portal
	// taken is the floors of the rectangle that is growing, row by row.
	taken []int32
}

// mergeCells gives a tile its rectangles. Whole blocks go first, so that the ragged edges along walls do not cut the open
// floors into strips.
func (b *Builder) mergeCells(t *tile.Tile) {
	m := &b.merger
	m.plain, m.rects, m.list = b.open, [blocks][blocks]int32{}, m.list[:0]
	b.settleTerrain()
	b.busy.eachBlock(b.cells, b.findPlain)
	m.plain.eachBlock(b.cells, b.growPlain)
	b.busy.eachBlock(b.cells, func(c cellRect) {
		for z := c.z0; z < c.z1 && m.plain.has(c.x0, c.z0); z++ {
			for x := c.x0; x < c.x1; x++ {
				b.spans[b.terrainFloor(x, z)].rect = m.rects[z/tile.Block][x/tile.Block]
			}
		}
	})
	b.busy.eachBlock(b.cells, func(c cellRect) { b.growFrom(c.x0, c.z0, tile.Block) })
	for z := b.cells.z0; z < b.cells.z1; z++ {
		for x := b.cells.x0; x < b.cells.x1 && b.busy[z/tile.Block] != 0; x++ {
			if b.busy.has(x, z) {
				b.growFrom(x, z, 1)
			}
		}
	}
	t.Rects = append(t.Rects, m.list...)
}

// settleTerrain keeps a floor on the terrain only if that is under it. One that hangs over a hole or a seam needs its own height.
func (b *Builder) settleTerrain() {
	p := b.homePatch()
	if !b.terrain.rim.meets(b.bounds) && len(b.patches) < 2 && p != nil {
		return
	}
	tolerance := float64(heightTolerance * b.Build.Height)
	b.eachFloor(b.cells, func(x, z int, floor int32) {
		atBorder := min(x-b.cells.x0, z-b.cells.z0, b.cells.x1-x, b.cells.z1-z) <= tile.Block
		if s := &b.spans[floor]; s.terrain && s.walkable && (atBorder || b.terrain.rim.has(x, z)) {
			if s.terrain = false; p != nil {
				hit, ok := p.field.Height(b.centre(x)-p.offset.X, b.centre(z)-p.offset.Z)
				s.terrain = ok && s.high-hit.Distance < tolerance+float64(b.reach*(1/b.Build.MinUp-1))
			}
		}
	})
}

// terrainFloor returns the walkable floor of a busy cell that is on the terrain, or 0.
func (f *field) terrainFloor(x, z int) int32 {
	floor := f.lowest[column(x, z)]
	for floor != 0 && (!f.spans[floor].terrain || !f.spans[floor].walkable) {
		floor = f.spans[floor].next
	}
	return floor
}

// findPlain looks whether a busy block has turned out to be plain.
func (b *Builder) findPlain(c cellRect) {
	area := b.spans[b.terrainFloor(c.x0, c.z0)].area
	for z := c.z0; z < c.z1; z++ {
		for x := c.x0; x < c.x1; x++ {
			floor := b.terrainFloor(x, z)
			if s := &b.spans[floor]; floor == 0 || s.area != area || !b.staysOnTerrain(s) {
				return
			}
		}
	}
	b.merger.plain.include(c)
	b.terrain.areas[c.z0/tile.Block][c.x0/tile.Block] = area + 1
}

// staysOnTerrain reports whether a floor is joined to the terrain on every side, so that its block is to any plain one.
func (f *field) staysOnTerrain(s *span) bool {
	for _, to := range s.links {
		if to != openFloor && !f.spans[max(to, noFloor)].terrain {
			return false
		}
	}
	return true
}

// growPlain makes the largest rectangle of plain blocks that starts at one, if that is in none yet.
func (b *Builder) growPlain(c cellRect) {
	m, x0, z0 := &b.merger, c.x0/tile.Block, c.z0/tile.Block
	areaOf := func(x, z int) uint16 { return max(1, b.terrain.areas[z][x]) - 1 }
	width := func(z, most int) (n int) {
		for n < most && m.plain[z]>>(x0+n)&1 != 0 && m.rects[z][x0+n] == 0 && areaOf(x0+n, z) == areaOf(x0, z0) {
			n++
		}
		return n
	}
	end := b.cells.x1 / tile.Block
	n, z1 := width(z0, end-x0), z0
	if n == 0 {
		return
	}
	for ; z1 < end && width(z1, n) == n; z1++ {
		for x := range n {
			m.rects[z1][x0+x] = int32(len(m.list) + 1)
		}
	}
	r := rectOf(cellRect{c.x0, c.z0, c.x0 + n*tile.Block, z1 * tile.Block})
	r.Area, r.OnTerrain = areaOf(x0, z0), true
	m.list = append(m.list, r)
}

func rectOf(c cellRect) tile.Rect {
	return tile.Rect{X0: uint8(c.x0 - padding), Z0: uint8(c.z0 - padding), X1: uint8(c.x1 - padding), Z1: uint8(c.z1 - padding)}
}

// growFrom makes a rectangle from each floor of a cell that is in none yet, if there is one whose sides are multiples of a unit.
func (b *Builder) growFrom(x, z, unit int) {
	for floor := b.lowest[column(x, z)]; floor != 0; floor = b.spans[floor].next {
		if s := &b.spans[floor]; s.walkable && s.rect == 0 {
			b.grow(floor, x, z, unit)
		}
	}
}

// plane is that of a rectangle's first floor. The slopes are for each cell.
type plane struct{ high, slopeX, slopeZ float64 }

func (p *plane) errorAt(s *span, x, z int) float64 {
	return s.high - (p.high + float64(p.slopeX*float64(x)) + float64(p.slopeZ*float64(z)))
}

// grow makes a rectangle as wide as its first rows allow, and then adds all the rows that fit.
func (b *Builder) grow(first int32, x, z, unit int) {
	m, start := &b.merger, &b.spans[first]
	p, lift := plane{high: start.high}, 0.0
	if start.support == onFace {
		up := math.Sqrt(1 - float64(start.leanSq()))
		p.slopeX, p.slopeZ, lift = -float64(start.leanX)*b.Grid.Cell/up, -float64(start.leanZ)*b.Grid.Cell/up, float64(b.reach*(1/up-1))
	}
	width, rows := b.cells.x1-x, 0
	m.taken = m.taken[:0]
	for left := first; z+rows < b.cells.z1; rows++ {
		n := b.takeRow(start, &p, left, rows, width)
		if rows < unit {
			width = n - n%unit
		}
		if width == 0 || n < width {
			break
		}
		left = b.spans[left].links[tile.HighZ]
	}
	if rows -= rows % unit; rows == 0 || width == 0 {
		return
	}
	least, most := 0.0, 0.0
	for row := range rows {
		for col, floor := range m.taken[row*stride:][:width] {
			s := &b.spans[floor]
			s.rect = int32(len(m.list) + 1)
			least, most = min(least, p.errorAt(s, col, row)), max(most, p.errorAt(s, col, row))
		}
	}
	r := rectOf(cellRect{x, z, x + width, z + rows})
	if r.Area, r.OnTerrain = start.area, start.terrain; !r.OnTerrain {
		r.Y, r.SlopeX, r.SlopeZ = float32(p.high-lift+float64((least+most-p.slopeX-p.slopeZ)/2)), float32(p.slopeX), float32(p.slopeZ)
	}
	m.list = append(m.list, r)
}

// takeRow lists the floors of a row, from its first, that could be in one rectangle with start and the row before. It returns
// how many there are, up to some width.
func (b *Builder) takeRow(start *span, p *plane, floor int32, row, width int) (n int) {
	m, tolerance := &b.merger, float64(heightTolerance*b.Build.Height)
	if cap(m.taken) == 0 {
		m.taken = make([]int32, 0, stride*stride)
	}
	m.taken = m.taken[:(row+1)*stride]
	for ; n < width && floor > noFloor; n++ {
		s := &b.spans[floor]
		if !s.walkable || s.rect != 0 || s.surface != start.surface || row > 0 && s.links[tile.LowZ] != m.taken[(row-1)*stride+n] ||
			!s.terrain && math.Abs(p.errorAt(s, n, row)) > tolerance {
			break
		}
		m.taken[row*stride+n], floor = floor, s.links[tile.HighX]
	}
	return n
}
