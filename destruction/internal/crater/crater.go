// Package crater is a smooth round dent in the terrain.
//
// Its change of height is worked out at the points of the lattice on which terrain is edited, in whole units. So two
// landblocks change by the same amount all along their border, whatever the order of craters.
package crater

import (
	"math"

	"github.com/terrane/terrane/landblock"
)

// unit is the step of a change of height, in metres.
const unit = 0x1p-12

// Crater is a smooth round dent. A and B are its centre along the axes of I and J.
type Crater struct {
	A      float64 `wire:"A"`
	B      float64 `wire:"B"`
	Radius float64 `wire:"Radius"`
	Depth  float64 `wire:"Depth"`
}

// Most bounds how far it moves the terrain, up or down.
func (c Crater) Most() float64 { return math.Abs(c.Depth) + unit }

// Points returns about how many lattice points it takes to work out.
func (c Crater) Points(grid landblock.Grid) int {
	side := 2*int(c.Radius/grid.LatticeSpacing()) + 1
	return side * side
}

// Sculpt makes the part of the crater that is in one landblock.
func (c Crater) Sculpt(s *landblock.Sculptor, grid landblock.Grid, id landblock.ID) {
	m, step := grid.LatticeSquares(), grid.LatticeSpacing()
	firstA, firstB := float64(int64(id.I)*int64(m)), float64(int64(id.J)*int64(m))
	index := func(at, first float64) int { return int(max(0, min(float64(m), math.Round(at/step)-first))) }
	lowI, highI := index(c.A-c.Radius, firstA), index(c.A+c.Radius, firstA)
	for j, highJ := index(c.B-c.Radius, firstB), index(c.B+c.Radius, firstB); j <= highJ; j++ {
		for i := lowI; i <= highI; i++ {
			a, b := float64((firstA+float64(i))*step)-c.A, float64((firstB+float64(j))*step)-c.B
			if rest := 1 - (float64(a*a)+float64(b*b))/float64(c.Radius*c.Radius); rest > 0 {
				s.At(i, j).Rise -= int64(math.Round(c.Depth*rest*rest/unit)) * (unit / landblock.RiseUnit)
			}
		}
	}
}
