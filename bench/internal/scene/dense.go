package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Dense is a modern game's land: 1 m terrain, and 2,000 turned and scaled placements of 30 meshes.
var Dense = Land{shapes: props, quads: side, height: bumps, statics: 2000, lean: 0.15, scales: [2]float64{0.6, 1.6}}

// bumps is the hills with detail that only 1 m terrain shows.
func bumps(x, z float64) float64 {
	return hills(x, z) + 0.3*math.Sin(x/3.1)*math.Sin(z/2.7) + 0.05*math.Sin(1.3*x+0.9*z)
}

// props returns ten rocks and ten trees, of 100 to 1,300 triangles, and ten fences of 2 to 11 posts.
func props() (shapes []Shape) {
	d := seeded(14)
	for i := range 10 {
		cols, rows := 10+16*i/9, 5+20*i/9
		shapes = append(shapes, rock(d.between(0.5, 1.5), cols, rows), tree(d.between(1.2, 2.4), cols, rows), fence(2+i))
	}
	return shapes
}

func rock(radius float64, cols, rows int) Shape {
	s := Shape{Kind: Mesh}
	s.addLathe(geom.V(0, -0.6, 0), cols, rows, 0.6+radius, func(v float64) float64 { return radius * (0.02 + math.Sqrt(1-v*v)) })
	return s
}

// tree is a trunk under a crown of some radius.
func tree(radius float64, cols, rows int) Shape {
	s := Shape{Kind: Mesh}
	s.addLathe(geom.V(0, -0.6, 0), cols, rows, 3+3*radius, func(v float64) float64 { return 0.25 + radius*max(0, min(5*(v-0.4), 2.5*(1-v))) })
	return s
}

// fence is a row of posts with two rails.
func fence(posts int) Shape {
	const gap = 0.9
	s, half := Shape{Kind: Mesh}, gap*float64(posts-1)/2
	for i := range posts {
		s.addBox(geom.V(gap*float64(i)-half, 0.2, 0), geom.V(0.06, 0.8, 0.06))
	}
	for _, height := range []float64{0.2, 0.7} {
		s.addBox(geom.V(0, height, 0.08), geom.V(half, 0.05, 0.02))
	}
	return s
}
