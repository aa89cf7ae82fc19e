package edit

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Region is an area of the ground, at every height.
type Region struct {
	// It is the points within radius of a box, and its effect fades to nothing over feather beyond that.
	box             geom.Box
	radius, feather float64
}

// Circle is the ground within a radius of a point.
func Circle(centre geom.Vec3, radius float64) Region {
	return Region{box: geom.Box{Min: centre, Max: centre}, radius: radius}
}

// Rect is the ground under a box.
func Rect(box geom.Box) Region { return Region{box: box} }

// Feathered returns the region with a margin, over which a change of height fades smoothly to nothing.
func (r Region) Feathered(metres float64) Region {
	r.feather = metres
	return r
}

// plan is a region along the axes of I and J.
type plan struct {
	low, high       [2]float64
	radius, feather float64
}

func (r Region) on(grid landblock.Grid) (p plan, ok bool) {
	p.low[0], p.low[1], _ = grid.Split(r.box.Min)
	p.high[0], p.high[1], _ = grid.Split(r.box.Max)
	p.radius, p.feather = r.radius, r.feather
	space, reach := grid.Space(), r.radius+r.feather
	holds := func(at [2]float64, by float64) bool { return space.Holds(space.In(grid.Point(at[0]+by, at[1]+by, 0))) }
	return p, r.radius >= 0 && r.feather >= 0 && p.low[0] <= p.high[0] && p.low[1] <= p.high[1] && holds(p.low, -reach) && holds(p.high, reach)
}

// span returns the first and last lattice points along an axis that the region may hold.
func (p *plan) span(axis int, spacing float64) (first, last int64) {
	reach := p.radius + p.feather
	return int64(math.Floor((p.low[axis] - reach) / spacing)), int64(math.Ceil((p.high[axis] + reach) / spacing))
}

// weight is 1 within the region, and falls to 0 across its feather.
func (p *plan) weight(a, b float64) float64 {
	beyond := geom.V(max(0, p.low[0]-a, a-p.high[0]), max(0, p.low[1]-b, b-p.high[1]), 0).Len() - p.radius
	switch {
	case beyond <= 0:
		return 1
	case beyond >= p.feather:
		return 0
	}
	t := 1 - beyond/p.feather
	return float64(t*t) * (3 - float64(2*t))
}
