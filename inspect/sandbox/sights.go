package sandbox

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// sightsOf returns points of a landblock's things: one for each, or for a mesh one for every so many vertices. So they are
// thickest where there is most to see.
func sightsOf(grid landblock.Grid, id landblock.ID, content landblock.Content) (sights []geom.Vec3) {
	const every = 32
	for _, s := range slices.Concat(content.Statics, content.Buildings) {
		if s.Shape.Err() != nil {
			continue
		}
		if s.Scale == (geom.Vec3{}) {
			s.Scale = geom.V(1, 1, 1)
		}
		add := func(p geom.Vec3) {
			sights = append(sights, grid.Origin(id).Add(s.Position).Add(s.Rotation.Unit().Rotate(p.Mul(s.Scale))))
		}
		add(s.Shape.Bounds().Centre())
		vertices, _ := s.Shape.Triangles()
		for k := every; k < len(vertices); k += every {
			add(vertices[k].Wide())
		}
	}
	return sights
}

func meanOf(points []geom.Vec3) (mean geom.Vec3) {
	for _, p := range points {
		mean = mean.AddScaled(p, 1/float64(len(points)))
	}
	return mean
}

// level returns a vector without its height.
func level(grid landblock.Grid, v geom.Vec3) geom.Vec3 {
	a, b, _ := grid.Split(v)
	return grid.Point(a, b, 0)
}

// bestView returns the level way in which the most sights are in view from a point, or zero if there are none.
func bestView(grid landblock.Grid, from geom.Vec3, sights []geom.Vec3) (best geom.Vec3) {
	const ways, cosHalfView = 24, 0.85
	most := 0
	for k := range ways {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / ways)
		way, seen := grid.Point(cos, sin, 0), 0
		for _, p := range sights {
			if to := level(grid, p.Sub(from)); to.Dot(way) > cosHalfView*to.Len() {
				seen++
			}
		}
		if seen > most {
			best, most = way, seen
		}
	}
	return best
}
