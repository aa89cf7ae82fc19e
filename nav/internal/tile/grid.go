// Package tile is the stored form of a navigation mesh: square tiles of cells, whose walkable cells are joined into
// rectangles. Everything is in the inner axes, where Y is up.
package tile

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const (
	// Block divides the number of cells along a tile, which is at most maxCells.
	Block    = 8
	maxCells = 128
	// maxTiles is the most tiles along a landblock.
	maxTiles = 128
	// cellsPerReach is the least number of cells in an agent's reach.
	cellsPerReach = 3
)

// Grid divides each landblock into tiles, and each tile into cells.
type Grid struct {
	Space landblock.Space
	// Tiles is the number along a landblock, and Cells the number along a tile.
	Tiles, Cells int
	// Cell is the side of a cell, in metres.
	Cell float64
}

// NewGrid returns the grid for an agent whose axis keeps some reach from walls.
func NewGrid(space landblock.Space, reach float64) (Grid, error) {
	cells := math.Ceil(space.Size * cellsPerReach / reach)
	switch {
	case cells < Block:
		return Grid{}, fmt.Errorf("the agent is too wide for landblocks of %g m: its radius may be up to a third of that", space.Size)
	case cells > maxTiles*maxCells:
		return Grid{}, fmt.Errorf("the agent is too thin for landblocks of %g m: its radius must be at least %.2g m",
			space.Size, space.Size*cellsPerReach/(maxTiles*maxCells))
	}
	g := Grid{Space: space, Tiles: divideUp(int(cells), maxCells)}
	g.Cells = Block * divideUp(int(cells), Block*g.Tiles)
	g.Cell = space.Size / float64(g.Tiles*g.Cells)
	return g, nil
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// ID addresses a tile in the world.
type ID struct {
	X int64 `wire:"x"`
	Z int64 `wire:"z"`
}

// Beside returns the tile beyond a side.
func (id ID) Beside(side Side) ID {
	dx, dz := side.Step()
	return ID{id.X + int64(dx), id.Z + int64(dz)}
}

// Range is a rectangle of tiles that includes both corners.
type Range struct{ Min, Max ID }

// All yields the tiles, row by row.
func (r Range) All(yield func(ID) bool) {
	for z := r.Min.Z; z <= r.Max.Z; z++ {
		for x := r.Min.X; x <= r.Max.X; x++ {
			if !yield(ID{x, z}) {
				return
			}
		}
	}
}

// Within returns the tiles that are in another range too.
func (r Range) Within(s Range) Range {
	return Range{ID{max(r.Min.X, s.Min.X), max(r.Min.Z, s.Min.Z)}, ID{min(r.Max.X, s.Max.X), min(r.Max.Z, s.Max.Z)}}
}

// Side returns the side of a tile, in metres.
func (g *Grid) Side() float64 { return g.Space.Size / float64(g.Tiles) }

// Split returns the landblock that a tile is in, and its column and row there.
func (g *Grid) Split(id ID) (home landblock.Square, col, row int) {
	n := int64(g.Tiles)
	col, row = int((id.X%n+n)%n), int((id.Z%n+n)%n)
	return landblock.Square{X: int32((id.X - int64(col)) / n), Z: int32((id.Z - int64(row)) / n)}, col, row
}

// Of returns the tiles of a landblock.
func (g *Grid) Of(home landblock.Square) Range {
	n := int64(g.Tiles)
	first := ID{int64(home.X) * n, int64(home.Z) * n}
	return Range{first, ID{first.X + n - 1, first.Z + n - 1}}
}

// Origin returns the low corner of a tile, at height 0.
func (g *Grid) Origin(id ID) geom.Vec3 {
	home, col, row := g.Split(id)
	return g.Space.Origin(home).AddScaled(geom.V(float64(col), 0, float64(row)), g.Side())
}

// At returns the tile under a position, or the nearest in the world.
func (g *Grid) At(p geom.Vec3) ID {
	home := g.Space.At(p)
	local, first := p.Sub(g.Space.Origin(home)), g.Of(home).Min
	index := func(x float64) int64 { return int64(max(0, min(float64(g.Tiles-1), x/g.Side()))) }
	return ID{first.X + index(local.X), first.Z + index(local.Z)}
}

// Under returns the tiles under a box.
func (g *Grid) Under(box geom.Box) Range { return Range{g.At(box.Min), g.At(box.Max)} }

// Side is a side of a cell, a rectangle or a tile.
type Side uint8

// The sides.
const (
	HighX Side = iota
	HighZ
	LowX
	LowZ
	Sides
)

// Opposite returns the side that faces this one.
func (s Side) Opposite() Side { return s ^ 2 }

// AcrossX reports whether crossing the side changes X.
func (s Side) AcrossX() bool { return s&1 == 0 }

// Step returns the move that crosses the side.
func (s Side) Step() (dx, dz int) {
	sign := 1 - int(s&2)
	if s.AcrossX() {
		return sign, 0
	}
	return 0, sign
}
