package terrain

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Hole is the points within Radius of a rectangle, in the coordinates along I and J.
type Hole struct {
	Min, Max [2]float64
	Radius   float64
}

// Cuts reports whether a hole takes any of the inside of a rectangle.
func (h *Hole) Cuts(a0, b0, a1, b1 float64) bool {
	const touch = 1e-6 // so that a hole which ends on a line of the grid stops there
	da, db := max(h.Min[0]-a1, a0-h.Max[0])+touch, max(h.Min[1]-b1, b0-h.Max[1])+touch
	return max(da, db) < 0 || geom.V(max(da, 0), max(db, 0), 0).Len() < h.Radius
}

// Tile returns the terrain of a landblock in the current band, and the box in the world around it. It returns nil
// if there would be only holes. Several goroutines may call it between calls to Advance.
func (s *Sheet) Tile(id landblock.ID, holes []Hole) (*landblock.Terrain, geom.Box) {
	n, band := s.Quads, Band(s.grid, id.J)
	t := &landblock.Terrain{Heights: make([]float32, (n+1)*(n+1))}
	columns := make([]float64, n+1)
	for col := range columns {
		columns[col] = s.across.locate(int64(id.I)*int64(n) + int64(col))
	}
	for down := range n + 1 {
		row, v := down, s.down.locate(int64(band)*int64(n)+int64(down))
		if s.grid.Up == landblock.ZUp {
			row = n - down
		}
		for col, u := range columns {
			t.Heights[row*(n+1)+col] = s.sample(u, v)
		}
	}
	if s.grid.Up == landblock.ZUp { // reversing the rows turned the diagonals
		t.Quads = slices.Repeat([]landblock.Quad{{Flip: true}}, n*n)
	}
	for i := range holes {
		s.cut(t, id, &holes[i])
	}
	bounds := s.bounds(t)
	if bounds.Empty() {
		return nil, bounds
	}
	return t, bounds.Shift(s.grid.Origin(id))
}

func (s *Sheet) cut(t *landblock.Terrain, id landblock.ID, h *Hole) {
	a, b, _ := s.grid.Split(s.grid.Origin(id))
	n, side := s.Quads, s.grid.Side()
	if !h.Cuts(a, b, a+side, b+side) {
		return
	}
	if t.Quads == nil {
		t.Quads = make([]landblock.Quad, n*n)
	}
	for row := range n {
		b0, b1 := b+s.line(row), b+s.line(row+1)
		if !h.Cuts(a, b0, a+side, b1) {
			continue
		}
		for col := range n {
			if h.Cuts(a+s.line(col), b0, a+s.line(col+1), b1) {
				t.Quads[row*n+col].Hole = true
			}
		}
	}
}

// line returns where a line of samples lies in its landblock.
func (s *Sheet) line(i int) float64 { return float64(i) * s.grid.Side() / float64(s.Quads) }

// bounds returns the local box around the quads that are not holes.
func (s *Sheet) bounds(t *landblock.Terrain) geom.Box {
	n := s.Quads
	col0, row0, col1, row1 := n, n, 0, 0
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for row := range n {
		near, far := t.Heights[row*(n+1):], t.Heights[(row+1)*(n+1):]
		for col := range n {
			least := min(near[col], near[col+1], far[col], far[col+1])
			if math.IsNaN(float64(least)) || t.Quads != nil && t.Quads[row*n+col].Hole {
				continue
			}
			low, high = min(low, least), max(high, near[col], near[col+1], far[col], far[col+1])
			col0, row0, col1, row1 = min(col0, col), min(row0, row), max(col1, col+1), row+1
		}
	}
	if low > high {
		return geom.EmptyBox()
	}
	return geom.Box{Min: s.grid.Point(s.line(col0), s.line(row0), float64(low)), Max: s.grid.Point(s.line(col1), s.line(row1), float64(high))}
}
