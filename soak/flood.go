package soak

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

const cellsPerSide = 8

// floodModel finds shadows by brute force, as package shadow defines them.
type floodModel struct {
	root      *collision.Root
	residents []resident
	interiors map[*landblock.Record]*interior

	// These are scratch space, so that checking gives the collector no work to do during a frame.
	nearby []*interior
	edges  [][2]shadow.Cell
	cells  []shadow.Cell
}

type resident struct {
	record *landblock.Record
	bounds geom.Box
}

// refresh lists what is resident, the lesser landblock first. Call it after any commit.
func (m *floodModel) refresh(root *collision.Root) {
	m.root, m.residents = root, m.residents[:0]
	if m.interiors == nil {
		m.interiors = map[*landblock.Record]*interior{}
	}
	for record := range root.Records() {
		if record.Detail() == landblock.Near && record.Leaves() > 0 {
			m.residents = append(m.residents, resident{record, record.Bounds()})
		}
	}
	zUp := root.Grid().Up == landblock.ZUp
	slices.SortFunc(m.residents, func(a, b resident) int {
		i, j := cmp.Compare(a.record.ID().I, b.record.ID().I), cmp.Compare(a.record.ID().J, b.record.ID().J)
		if zUp {
			return cmp.Or(i, j)
		}
		return cmp.Or(j, i)
	})
}

// around returns the interiors of the landblocks whose content overlaps a box.
func (m *floodModel) around(box geom.Box) []*interior {
	m.nearby = m.nearby[:0]
	for _, r := range m.residents {
		if r.bounds.Overlaps(box) {
			if m.interiors[r.record] == nil {
				m.interiors[r.record] = newInterior(m.root.Grid(), r.record.ID(), r.record.Content())
			}
			m.nearby = append(m.nearby, m.interiors[r.record])
		}
	}
	return m.nearby
}

// touchesRoom reports whether a box overlaps the bounds of any cell.
func (m *floodModel) touchesRoom(box geom.Box) bool {
	return slices.ContainsFunc(m.around(box), func(in *interior) bool {
		local := box.Shift(in.origin.Neg())
		for i := range in.rooms {
			if in.rooms[i].bounds.Overlaps(local) {
				return true
			}
		}
		return false
	})
}

// flood returns the shadows of padded bounds. The next call reuses the slice.
func (m *floodModel) flood(centre geom.Vec3, box geom.Box) []shadow.Cell {
	// The whole outdoors is one node of the graph, the zero Cell, until the end.
	var outside, home shadow.Cell
	m.edges = m.edges[:0]
	for _, in := range m.around(box) {
		node := func(key landblock.Key) shadow.Cell {
			if key == landblock.Outside {
				return outside
			}
			return shadow.Cell{Landblock: in.home, Key: key}
		}
		if r := in.roomAt(centre); r != nil && home == outside {
			home = node(r.Key)
		}
		local := box.Shift(in.origin.Neg())
		for i := range in.portals {
			if p := &in.portals[i]; p.Bounds.Overlaps(local) {
				m.edges = append(m.edges, [2]shadow.Cell{node(p.A), node(p.B)}, [2]shadow.Cell{node(p.B), node(p.A)})
			}
		}
	}
	m.cells = append(m.cells[:0], home)
	for next := 0; next < len(m.cells); next++ {
		for _, way := range m.edges {
			if way[0] == m.cells[next] && !slices.Contains(m.cells, way[1]) {
				m.cells = append(m.cells, way[1])
			}
		}
	}
	if i := slices.Index(m.cells, outside); i >= 0 {
		m.cells = slices.Delete(m.cells, i, i+1)
		m.coverOutdoors(box)
	}
	return m.cells
}

// coverOutdoors adds the outdoor cells under a box. Each includes its low borders and not its high ones.
func (m *floodModel) coverOutdoors(box geom.Box) {
	grid := m.root.Grid()
	spans := func(cell uint8, low, high float64) bool {
		return (cell == 0 || high*cellsPerSide/grid.Side() >= float64(cell)) &&
			(cell == cellsPerSide-1 || low*cellsPerSide/grid.Side() < float64(cell+1))
	}
	for id := range under(grid, box).all {
		if m.root.Record(id) == nil {
			continue
		}
		lowI, lowJ, _ := grid.Split(box.Min.Sub(grid.Origin(id)))
		highI, highJ, _ := grid.Split(box.Max.Sub(grid.Origin(id)))
		for column := range uint8(cellsPerSide) {
			if !spans(column, lowI, highI) {
				continue
			}
			for row := range uint8(cellsPerSide) {
				if spans(row, lowJ, highJ) {
					m.cells = append(m.cells, shadow.Cell{Landblock: id, Column: column, Row: row})
				}
			}
		}
	}
}
