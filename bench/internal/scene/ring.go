package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	side = 192
	// Overhang is the farthest that a static reaches from where it is placed, horizontally.
	Overhang = 8
)

// Land is what each landblock of a ring holds.
type Land struct {
	shapes func() []Shape
	// The terrain has quads along a side.
	quads  int
	height func(x, z float64) float64
	// The statics lean by up to lean radians, and have a scale between two.
	statics int
	lean    float64
	scales  [2]float64
}

// Sparse is rolling hills, with 9×9 heights and 100 placements of 16 shapes.
var Sparse = Land{shapes: scenery, quads: 8, height: hills, statics: 100, lean: 0.1, scales: [2]float64{1, 1}}

// Ring returns cols × rows landblocks about the origin, column by column, all resident. Statics overhang their
// neighbours, but not the rim.
func (land Land) Ring(cols, rows int) *Scene {
	s := &Scene{Plan: Plan{Side: side, Resident: uint32(cols * rows), Batches: 1}, Shapes: land.shapes()}
	d := seeded(2)
	along := func(index, count int) float64 {
		low, high := 0.0, float64(side)
		if index == 0 {
			low += Overhang
		}
		if index == count-1 {
			high -= Overhang
		}
		return d.between(low, high)
	}
	for col := range cols {
		for row := range rows {
			l := s.sampled(col-cols/2, row-rows/2, land.quads, land.height)
			for range land.statics {
				x, z := along(col, cols), along(row, rows)
				p := place(d.IntN(len(s.Shapes)), geom.V(x, l.ground(x, z)+0.3, z), d.turn(land.lean))
				if low, high := land.scales[0], land.scales[1]; low < high {
					p.Scale = float32(d.between(low, high))
				}
				l.Statics = append(l.Statics, p)
			}
			s.Landblocks = append(s.Landblocks, l)
		}
	}
	return s
}

// Sliding returns a ring with five more columns that are absent, for swaps. A batch is 25 landblocks.
func (land Land) Sliding(cols, rows, batches int) *Scene {
	s := land.Ring(cols+5, rows)
	s.Resident, s.Batch, s.Batches = uint32(cols*rows), 25, uint32(batches)
	return s
}

// Ring returns a sparse ring.
func Ring(cols, rows int) *Scene { return Sparse.Ring(cols, rows) }

// Edited returns one sparse landblock with some statics, to which batches of 200 more are added.
func Edited(statics int) *Scene {
	land := Sparse
	land.statics = statics
	s := land.Ring(1, 1)
	s.Batch, s.Batches = 200, 5
	return s
}

// Rebuilt returns a sparse ring for preparing. A round makes enough garbage that its time includes a collection.
func Rebuilt(cols, rows int) *Scene {
	s := Ring(cols, rows)
	s.Batches = 3
	return s
}

func hills(x, z float64) float64 {
	return 20*math.Sin(x/410)*math.Cos(z/330) + 5*math.Sin(x/97+z/131) + 1.2*math.Sin(x/23)*math.Sin(z/29)
}

// sampled returns a landblock of n×n quads of a surface.
func (s *Scene) sampled(i, j, n int, height func(x, z float64) float64) Landblock {
	l := Landblock{I: int32(i), J: int32(j), Samples: uint32(n + 1), Heights: make([]float32, 0, (n+1)*(n+1))}
	origin, step := s.Origin(&l), float64(s.Side)/float64(n)
	for row := range n + 1 {
		for col := range n + 1 {
			l.Heights = append(l.Heights, float32(height(origin.X+step*float64(col), origin.Z+step*float64(row))))
		}
	}
	return l
}

// ground returns the height of a ring landblock's triangles at a place within it.
func (l *Landblock) ground(x, z float64) float64 {
	n := int(l.Samples)
	col, u := math.Modf(x * float64(n-1) / side)
	row, v := math.Modf(z * float64(n-1) / side)
	at := func(dc, dr int) float64 { return float64(l.Heights[(int(row)+dr)*n+int(col)+dc]) }
	if u > v {
		return at(0, 0) + u*(at(1, 0)-at(0, 0)) + v*(at(1, 1)-at(1, 0))
	}
	return at(0, 0) + v*(at(0, 1)-at(0, 0)) + u*(at(1, 1)-at(0, 1))
}
