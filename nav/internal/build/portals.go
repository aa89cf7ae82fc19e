package build

import "github.com/terrane/terrane/nav/internal/tile"

// addPortals walks round each rectangle, and joins the cells that lead to the same place.
func (b *Builder) addPortals(t *tile.Tile) {
	m := &b.merger
	m.portals = m.portals[:0]
	for rect := range t.Rects {
		for side := range tile.Sides {
			b.eachEdgeCell(&t.Rects[rect], side, func(x, z, along int) {
				p := tile.Portal{From: uint16(rect), Side: side, High: uint8(along)}
				if !b.beyond(&p, x, z) {
					return
				}
				if n := len(m.portals); n > 0 {
					if p.Low = m.portals[n-1].Low; p == m.portals[n-1] {
						m.portals[n-1].High++
						return
					}
				}
				p.Low, p.High = uint8(along), uint8(along+1)
				m.portals = append(m.portals, p)
			})
		}
	}
	t.Portals = append(t.Portals, m.portals...)
}

// eachEdgeCell yields the cells of the field along one side of a rectangle, each with its place along that side of the tile.
func (f *field) eachEdgeCell(r *tile.Rect, side tile.Side, yield func(x, z, along int)) {
	edge := padding + int(r.Edge(side))
	if side < tile.LowX {
		edge--
	}
	if side.AcrossX() {
		for z := int(r.Z0); z < int(r.Z1); z++ {
			yield(edge, padding+z, z)
		}
		return
	}
	for x := int(r.X0); x < int(r.X1); x++ {
		yield(padding+x, edge, x)
	}
}

// floorOf returns the floor that a rectangle has in a cell, which may be openFloor.
func (f *field) floorOf(rect, x, z int) int32 {
	if !f.busy.has(x, z) {
		return openFloor
	}
	floor := f.lowest[column(x, z)]
	for floor != 0 && f.spans[floor].rect != int32(rect+1) {
		floor = f.spans[floor].next
	}
	return floor
}

// beyond gives a portal the Kind and To of one of its cells, and reports false if that leads nowhere.
func (b *Builder) beyond(p *tile.Portal, x, z int) bool {
	floor, to := b.floorOf(int(p.From), x, z), int32(openFloor)
	dx, dz := p.Side.Step()
	if x, z = x+dx, z+dz; floor != openFloor {
		to = b.spans[floor].links[p.Side]
	} else if b.busy.has(x, z) {
		to = b.terrainFloor(x, z)
	}
	switch {
	case to == unknownFloor:
		p.Kind = tile.Frontier
	case to != openFloor && !b.spans[to].walkable:
		return false
	case x < b.cells.x0 || x >= b.cells.x1 || z < b.cells.z0 || z >= b.cells.z1:
		p.Kind = tile.Border
	case to == openFloor:
		p.To = uint16(b.merger.rects[z/tile.Block][x/tile.Block] - 1)
	default:
		p.To = uint16(b.spans[to].rect - 1)
	}
	return true
}
