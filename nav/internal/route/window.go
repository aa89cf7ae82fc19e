package route

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// point is a place in plan, in cells from the origin of a window.
type point struct{ x, z float64 }

func (a point) sub(b point) point { return point{a.x - b.x, a.z - b.z} }

func (a point) distanceSq(b point) float64 {
	return float64((a.x-b.x)*(a.x-b.x)) + float64((a.z-b.z)*(a.z-b.z))
}

func (a point) distance(b point) float64 { return math.Sqrt(a.distanceSq(b)) }

// turn is positive if c is to the left of the way from a to b, seen with X to the right and Z up.
func turn(a, b, c point) float64 { return float64((b.x-a.x)*(c.z-a.z)) - float64((b.z-a.z)*(c.x-a.x)) }

// Window is the tiles of a mesh that some queries have looked at, laid out around an origin. It is scratch space for one
// goroutine, and stops allocating once it has been as large.
type Window struct {
	mesh *Mesh
	grid *tile.Grid
	// first is the tile at the origin.
	first  tile.ID
	origin geom.Vec3
	visits []visit
	// table finds visits by open addressing. An entry counts only if it has the window's stamp.
	table []tableEntry
	stamp uint32
	// floorGap is the most by which the heights of two tiles may differ at a portal.
	floorGap float64
}

// visit is a tile in a window.
type visit struct {
	Slot
	id    tile.ID
	block *block
	// col and row are its place in its landblock.
	col, row int
	marks    *marks
	corner   point
	// beside has one more than the visit beyond each side, or 0 until that is asked for.
	beside [tile.Sides]int32
	// onPath is true if the answer in hand depends on it.
	onPath bool
	searchMarks
}

type tableEntry struct {
	stamp uint32
	visit int32
}

// spot is a place on the mesh.
type spot struct {
	point
	visit, rect int32
}

// Open starts afresh on a mesh, with the origin near a position.
func (w *Window) Open(mesh *Mesh, near geom.Vec3) {
	clear(w.visits)
	w.mesh, w.grid, w.visits = mesh, &mesh.Agent.Grid, w.visits[:0]
	w.first = w.grid.At(near)
	w.origin = w.grid.Origin(w.first)
	if w.stamp++; w.stamp == 0 || w.table == nil {
		w.table, w.stamp = make([]tableEntry, 64), 1
	}
	b := &mesh.Agent.Build
	w.floorGap = min(b.StepUp+float64(b.Height/2), 0.9*b.Height)
}

// Mesh returns the one that the window is open on.
func (w *Window) Mesh() *Mesh { return w.mesh }

func (w *Window) pointOf(p geom.Vec3) point {
	return point{(p.X - w.origin.X) / w.grid.Cell, (p.Z - w.origin.Z) / w.grid.Cell}
}

func (w *Window) position(s spot) geom.Vec3 {
	return geom.V(w.origin.X+float64(s.x*w.grid.Cell), w.height(s), w.origin.Z+float64(s.z*w.grid.Cell))
}

func (w *Window) height(s spot) float64 {
	v := &w.visits[s.visit]
	return v.Tile.Height(&v.Tile.Rects[s.rect], s.x-v.corner.x, s.z-v.corner.z)
}

// cost returns that of a cell's length on a rectangle.
func (v *visit) cost(rect int32) float64 {
	area := &v.Tile.Areas[v.Tile.Rects[rect].Area]
	if len(area.Volumes) == 0 {
		return area.Cost
	}
	return v.marks.cost(area)
}

func blocked(cost float64) bool { return cost > math.MaxFloat64 }

// entry returns the table's entry for a tile, which is free if the window does not have that.
func (w *Window) entry(id tile.ID) *tableEntry {
	for i := (uint64(id.X)*0x9e3779b97f4a7c15 + uint64(id.Z)*0xc2b2ae3d27d4eb4f) >> 40; ; i++ {
		if e := &w.table[i&uint64(len(w.table)-1)]; e.stamp != w.stamp || w.visits[e.visit].id == id {
			return e
		}
	}
}

// visit returns the index of a tile's visit. It may move the others.
func (w *Window) visit(id tile.ID) int32 {
	e := w.entry(id)
	if e.stamp == w.stamp {
		return e.visit
	}
	home, col, row := w.grid.Split(id)
	return w.add(e, id, w.mesh.blocks.Get(Key(home)), col, row)
}

func (w *Window) add(e *tableEntry, id tile.ID, b *block, col, row int) int32 {
	index, cells := int32(len(w.visits)), int64(w.grid.Cells)
	*e = tableEntry{w.stamp, index}
	w.visits = append(w.visits, visit{
		Slot: b.at(col, row), id: id, block: b, col: col, row: row, marks: w.mesh.marksOf(id),
		corner: point{float64((id.X - w.first.X) * cells), float64((id.Z - w.first.Z) * cells)},
	})
	if 2*len(w.visits) > len(w.table) {
		w.table = make([]tableEntry, 2*len(w.table))
		for i := range w.visits {
			*w.entry(w.visits[i].id) = tableEntry{w.stamp, int32(i)}
		}
	}
	return index
}

// beside returns the visit beyond a side of another.
func (w *Window) beside(from int32, side tile.Side) int32 {
	v := &w.visits[from]
	if known := v.beside[side]; known != 0 {
		return known - 1
	}
	dx, dz := side.Step()
	id, col, row := v.id.Beside(side), v.col+dx, v.row+dz
	var next int32
	if e := w.entry(id); e.stamp != w.stamp && min(col, row) >= 0 && max(col, row) < w.grid.Tiles {
		next = w.add(e, id, v.block, col, row)
	} else {
		next = w.visit(id)
	}
	w.visits[from].beside[side], w.visits[next].beside[side.Opposite()] = next+1, from+1
	return next
}

// meets reports whether a Border portal and one of the next tile that faces it are on one floor, at a place along them.
func (w *Window) meets(t *tile.Tile, p *tile.Portal, next *tile.Tile, back *tile.Portal, along float64) bool {
	a, b := &t.Rects[p.From], &next.Rects[back.From]
	if a.OnTerrain && b.OnTerrain {
		return true
	}
	height := func(t *tile.Tile, r *tile.Rect, side tile.Side) float64 {
		if side.AcrossX() {
			return t.Height(r, float64(r.Edge(side)), along)
		}
		return t.Height(r, along, float64(r.Edge(side)))
	}
	return math.Abs(height(t, a, p.Side)-height(next, b, back.Side)) < w.floorGap
}

// appendStamps appends those of the tiles that the answer in hand depends on.
func (w *Window) appendStamps(stamps []Stamp) []Stamp {
	for i := range w.visits {
		if v := &w.visits[i]; v.onPath {
			stamps = append(stamps, stampOf(v.id, v.Slot, v.marks))
		}
	}
	return stamps
}
