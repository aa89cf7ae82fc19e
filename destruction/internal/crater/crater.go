// Package crater lowers and raises a landblock's terrain.
//
// The change of height is worked out at the points of one lattice that covers the world, in whole units, and is linear
// between them. Terrain is first refined to have a sample at each of those points, which keeps its surface. So two
// landblocks change by the same amount all along their border, whatever their own spacings and the order of craters.
package crater

import (
	"math"
	"slices"

	"github.com/terrane/terrane/landblock"
)

const (
	// unit is the step of a change of height, in metres.
	unit = 0x1p-12
	// A landblock has a lattice square for each metre along a side, within these bounds.
	fewestSquares, mostSquares = 16, 256
	// mostQuads bounds refined terrain. Past it, the samples are as fine as the lattice but not all on it.
	mostQuads = 1024
)

// Crater is a smooth round dent. A and B are its centre along the axes of I and J.
type Crater struct {
	A      float64 `wire:"A"`
	B      float64 `wire:"B"`
	Radius float64 `wire:"Radius"`
	Depth  float64 `wire:"Depth"`
}

// Most bounds how far it moves the terrain, up or down.
func (c Crater) Most() float64 { return math.Abs(c.Depth) + unit }

func squares(grid landblock.Grid) int {
	return int(max(fewestSquares, min(mostSquares, math.Round(grid.Side()))))
}

// Spacing returns the metres between the lattice's points.
func Spacing(grid landblock.Grid) float64 { return grid.Side() / float64(squares(grid)) }

// Apply returns terrain with craters in it.
func Apply(grid landblock.Grid, id landblock.ID, t *landblock.Terrain, craters []Crater) *landblock.Terrain {
	n, m := int(math.Sqrt(float64(len(t.Heights))))-1, squares(grid)
	changes := changesOn(grid, id, craters)
	changed := func(change int64) bool { return change != 0 }
	if !slices.ContainsFunc(changes, changed) {
		return t
	}
	split := 1
	for n*split%m != 0 {
		split++
	}
	if n*split > mostQuads {
		split = (m + n - 1) / n
	}
	fine, size := refine(t, n, split), n*split
	for row := range size + 1 {
		j := min(m-1, row*m/size)
		v, near, far := int64(row*m-j*size), changes[j*(m+1):], changes[(j+1)*(m+1):]
		if !slices.ContainsFunc(near[:2*(m+1)], changed) {
			continue
		}
		for col := range size + 1 {
			if i := min(m-1, col*m/size); near[i]|near[i+1]|far[i]|far[i+1] != 0 {
				u, whole := int64(col*m-i*size), int64(size)
				sum := (near[i]*(whole-u)+near[i+1]*u)*(whole-v) + (far[i]*(whole-u)+far[i+1]*u)*v
				h := &fine.Heights[row*(size+1)+col]
				*h = float32(float64(*h) + float64(unit*float64(float64(sum)/float64(whole*whole))))
			}
		}
	}
	return fine
}

// changesOn returns the change of height at each lattice point of a landblock, in units.
func changesOn(grid landblock.Grid, id landblock.ID, craters []Crater) []int64 {
	m, step := squares(grid), Spacing(grid)
	changes := make([]int64, (m+1)*(m+1))
	firstA, firstB := float64(int64(id.I)*int64(m)), float64(int64(id.J)*int64(m))
	index := func(at, first float64) int { return int(max(0, min(float64(m), math.Round(at/step)-first))) }
	for _, c := range craters {
		for j := index(c.B-c.Radius, firstB); j <= index(c.B+c.Radius, firstB); j++ {
			for i := index(c.A-c.Radius, firstA); i <= index(c.A+c.Radius, firstA); i++ {
				a, b := float64((firstA+float64(i))*step)-c.A, float64((firstB+float64(j))*step)-c.B
				if rest := 1 - (float64(a*a)+float64(b*b))/float64(c.Radius*c.Radius); rest > 0 {
					changes[j*(m+1)+i] -= int64(math.Round(c.Depth * rest * rest / unit))
				}
			}
		}
	}
	return changes
}

// refine cuts each of n×n quads into split×split that lie on the same two triangles.
func refine(t *landblock.Terrain, n, split int) *landblock.Terrain {
	size := n * split
	fine := &landblock.Terrain{Heights: slices.Repeat([]float32{float32(math.NaN())}, (size+1)*(size+1)), Surface: t.Surface}
	if t.Quads != nil {
		fine.Quads = make([]landblock.Quad, size*size)
		for i := range fine.Quads {
			fine.Quads[i] = t.Quads[i/size/split*n+i%size/split]
		}
	}
	for q := range n * n {
		var quad landblock.Quad
		if t.Quads != nil {
			quad = t.Quads[q]
		}
		row, col := q/n, q%n
		near, far := t.Heights[row*(n+1)+col:], t.Heights[(row+1)*(n+1)+col:]
		a, b, c, d := float64(near[0]), float64(near[1]), float64(far[0]), float64(far[1])
		if math.IsNaN(a + b + c + d) {
			continue
		}
		for v := range split + 1 {
			heights := fine.Heights[(row*split+v)*(size+1)+col*split:]
			for u := range split + 1 {
				// The weight of the corner across the diagonal, and from that the other three.
				last := min(u, v)
				if quad.Flip {
					last = max(0, u+v-split)
				}
				sum := 0 + float64(float64(split-u-v+last)*a) + float64(float64(u-last)*b) + float64(float64(v-last)*c) + float64(float64(last)*d)
				heights[u] = float32(sum / float64(split))
			}
		}
	}
	return fine
}
