package soak

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// area is a rectangle of landblocks that includes both corners.
type area struct{ low, high landblock.ID }

func around(id landblock.ID, radius int32) area {
	return area{landblock.ID{I: id.I - radius, J: id.J - radius}, landblock.ID{I: id.I + radius, J: id.J + radius}}
}

func under(grid landblock.Grid, b geom.Box) area { return area{grid.At(b.Min), grid.At(b.Max)} }

func (a area) with(id landblock.ID) area {
	return area{
		landblock.ID{I: min(a.low.I, id.I), J: min(a.low.J, id.J)},
		landblock.ID{I: max(a.high.I, id.I), J: max(a.high.J, id.J)},
	}
}

func (a area) has(id landblock.ID) bool { return a.with(id) == a }

// count is a float, since a world's bounds may hold more landblocks than an int can.
func (a area) count() float64 {
	return (float64(a.high.I) - float64(a.low.I) + 1) * (float64(a.high.J) - float64(a.low.J) + 1)
}

func (a area) all(yield func(landblock.ID) bool) {
	for j := a.low.J; j <= a.high.J; j++ {
		for i := a.low.I; i <= a.high.I; i++ {
			if !yield(landblock.ID{I: i, J: j}) {
				return
			}
		}
	}
}
