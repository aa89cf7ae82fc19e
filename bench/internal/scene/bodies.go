package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

var middle = geom.V(side/2, 0, side/2)

// Pyramid returns 1,240 cubes of 1 m in 15 square layers, each resting on four below, on a static slab.
func Pyramid() *Scene {
	const layers, pitch = 15, 1.05
	s := &Scene{
		Plan:       Plan{Side: side, Resident: 1, Settle: 30, Ticks: 10},
		Shapes:     []Shape{box(0.5, 0.5, 0.5), box(50, 1, 50)},
		Landblocks: []Landblock{{Statics: []Placement{place(1, middle.Add(down), geom.Identity())}}},
	}
	for layer := range layers {
		n := layers - layer
		for i := range n * n {
			at := geom.V((float64(i%n)-float64(n-1)/2)*pitch, 0.5+float64(layer), (float64(i/n)-float64(n-1)/2)*pitch)
			s.Bodies = append(s.Bodies, place(0, middle.Add(at), geom.Identity()))
		}
	}
	return s
}

// Pile returns 5,000 spheres, capsules, boxes and hulls about 1 m across, dropped into a hollow in terrain of 3 m
// quads. They have come to a heap by the first round.
func Pile() *Scene {
	const count, across, pitch = 5000, 25, 1.25
	d := seeded(11)
	s := &Scene{
		Plan:   Plan{Side: side, Resident: 1, Settle: 180, Ticks: 5},
		Shapes: []Shape{sphere(0.5), capsule(0.3, 0.3), box(0.4, 0.3, 0.35), boulder(d, 16, geom.V(0.6, 0.5, 0.55))},
	}
	hollow := func(x, z float64) float64 {
		return min(12, max(0, math.Hypot(x-middle.X, z-middle.Z)-15)) + 0.2*math.Sin(x/2)*math.Sin(z/3)
	}
	s.Landblocks = []Landblock{s.sampled(0, 0, 64, hollow)}
	for i := range count {
		at := middle.Add(geom.V(float64(i%across-across/2), 0, float64(i/across%across-across/2)).Scale(pitch))
		at.Y = hollow(at.X, at.Z) + 1.5 + 1.5*float64(i/(across*across))
		s.Bodies = append(s.Bodies, place(d.IntN(len(s.Shapes)), at.AddScaled(d.heading(0), 0.02), d.turn(math.Pi)))
	}
	return s
}
