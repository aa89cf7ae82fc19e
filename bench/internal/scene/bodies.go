package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

var middle = geom.V(side/2, 0, side/2)

// solverScene returns a scene of one landblock, in which a round is half a second.
func solverScene(shapes []Shape) *Scene {
	return &Scene{Plan: Plan{Side: side, Resident: 1, Ticks: 30}, Shapes: shapes}
}

// Pyramid returns 1,240 cubes of 1 m in 15 square layers, each resting on four below, on a static slab.
func Pyramid() *Scene {
	const layers, pitch = 15, 1.05
	s := solverScene([]Shape{box(0.5, 0.5, 0.5), box(50, 1, 50)})
	s.Landblocks = []Landblock{{Statics: []Placement{place(1, middle.Add(down), geom.Identity())}}}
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
// quads.
func Pile() *Scene {
	const count, across, pitch = 5000, 25, 1.25
	d := seeded(11)
	s := solverScene([]Shape{sphere(0.5), capsule(0.3, 0.3), box(0.4, 0.3, 0.35), boulder(d, 16, geom.V(0.6, 0.5, 0.55))})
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

// onMesh returns a scene with no bodies yet, whose ground is one mesh of half-metre quads. It has bumps of up to 30 cm,
// and reaches 6 m beyond a square of the given width.
func onMesh(width float64) *Scene {
	width += 12
	ground := Shape{Kind: Mesh}
	ground.addSheet(int(2*width), int(2*width), func(u, v float64) geom.Vec3 {
		x, z := (u-0.5)*width, (v-0.5)*width
		return geom.V(x, 0.25*math.Sin(x/1.7)*math.Sin(z/2.1)+0.05*math.Sin(2.3*x+1.4*z), z)
	})
	s := solverScene([]Shape{ground})
	s.Landblocks = []Landblock{{Statics: []Placement{place(0, middle, geom.Identity())}}}
	return s
}

// onGrid returns the i-th place of a square grid about the middle, which starts again when it is full.
func onGrid(i, across int, pitch float64) geom.Vec3 {
	half := float64(across-1) / 2
	return middle.Add(geom.V(float64(i%across)-half, 0, float64(i/across%across)-half).Scale(pitch))
}

// Compounds returns 288 bodies of many parts, dropped on a mesh in pairs, one onto the other: tables of 5 boxes, lumps
// of 12 hulls, and crooked logs of 20.
func Compounds() *Scene {
	const count, across, pitch = 288, 12, 3.5
	s, d := onMesh(across*pitch), seeded(13)
	add := func(shape Shape) int {
		s.Shapes = append(s.Shapes, shape)
		return len(s.Shapes) - 1
	}
	table, leg := []Placement{place(add(box(0.8, 0.05, 0.5)), geom.V(0, 0.15, 0), geom.Identity())}, add(box(0.06, 0.3, 0.06))
	for i := range 4 {
		table = append(table, place(leg, geom.V(1.4*float64(i%2)-0.7, -0.2, 0.8*float64(i/2)-0.4), geom.Identity()))
	}
	var lump, log []Placement
	for range 12 {
		lump = append(lump, place(add(boulder(d, 16, geom.V(0.35, 0.25, 0.3))), d.direction().Mul(geom.V(0.6, 0.2, 0.5)), d.turn(math.Pi)))
	}
	for i := range 20 {
		x := 0.14*float64(i) - 1.33
		log = append(log, place(add(boulder(d, 16, geom.V(0.2, 0.18, 0.18))), geom.V(x, 0, 0.2*math.Sin(2.5*x)), d.turn(math.Pi)))
	}
	kinds := []int{add(Shape{Kind: Compound, Parts: table}), add(Shape{Kind: Compound, Parts: lump}), add(Shape{Kind: Compound, Parts: log})}
	for i := range count {
		at := onGrid(i, across, pitch).Add(geom.V(0, 1.2+1.6*float64(i/(across*across)), 0))
		s.Bodies = append(s.Bodies, place(kinds[d.IntN(len(kinds))], at, d.turn(0.3)))
	}
	return s
}
