package zones

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// zone is a server's own landblocks, from the first index up to but not including the end. Those may be infinite.
type zone struct{ firstI, firstJ, endI, endJ float64 }

// zoneIn returns the landblocks whose middles are in a box.
func zoneIn(grid landblock.Grid, box geom.Box) (z zone) {
	indices := func(corner geom.Vec3) (i, j float64) {
		a, b, _ := grid.Split(corner)
		return math.Ceil(a/grid.Side() - 0.5), math.Ceil(b/grid.Side() - 0.5)
	}
	z.firstI, z.firstJ = indices(box.Min)
	z.endI, z.endJ = indices(box.Max)
	return z
}

func (z zone) empty() bool { return !(z.firstI < z.endI && z.firstJ < z.endJ) }

func (z zone) has(id landblock.ID) bool {
	i, j := float64(id.I), float64(id.J)
	return z.firstI <= i && i < z.endI && z.firstJ <= j && j < z.endJ
}
