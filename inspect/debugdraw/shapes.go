package debugdraw

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// around is the facets about the axis of a round shape. There are a quarter as many from its waist to a pole.
const around, quarter = 16, around / 4

var sines = func() (table [around]float64) {
	for i := range table {
		table[i] = geom.Sin(2 * math.Pi * float64(i) / around)
	}
	return table
}()

func sin(step int) float64 { return sines[step%around] }
func cos(step int) float64 { return sin(step + quarter) }

// The corners of a box are numbered with a bit for the high side of each axis.
var boxFaces = [6][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}

var unplaced = shape.Place(shape.KindBox, geom.Vec3{}, geom.Quat{}, geom.V(1, 1, 1), false)

// surface draws a solid as triangles.
func (g *Geometry) surface(s *shape.Shape, f *shape.Frame) {
	base, first := uint32(len(g.Vertices)), len(g.Triangles)
	switch s.Kind() {
	case shape.KindSphere, shape.KindCapsule, shape.KindCylinder:
		rings := g.rings(s, f)
		top, bottom := base+rings*around, base+rings*around+1
		for i := range uint32(around) {
			a, b := base+i, base+(i+1)%around
			g.Triangles = append(g.Triangles, [3]uint32{top, b, a})
			for range rings - 1 {
				g.quad(a, b, b+around, a+around)
				a, b = a+around, b+around
			}
			g.Triangles = append(g.Triangles, [3]uint32{bottom, a, b})
		}
	case shape.KindBox:
		g.corners(s.Bounds(), f)
		for _, face := range boxFaces {
			g.quad(base+face[0], base+face[1], base+face[2], base+face[3])
		}
	case shape.KindHull, shape.KindMesh:
		vertices, triangles := s.Triangles()
		for _, v := range vertices {
			g.vertex(f.Point(v.Wide()))
		}
		for _, t := range triangles {
			g.Triangles = append(g.Triangles, [3]uint32{base + t[0], base + t[1], base + t[2]})
		}
	}
	if mirrored := f.Scale.X*f.Scale.Y*f.Scale.Z < 0; mirrored {
		for i, t := range g.Triangles[first:] {
			g.Triangles[first+i] = [3]uint32{t[0], t[2], t[1]}
		}
	}
}

// outline draws a convex solid as lines.
func (g *Geometry) outline(s *shape.Shape, f *shape.Frame) {
	base := uint32(len(g.Vertices))
	switch s.Kind() {
	case shape.KindSphere, shape.KindCapsule, shape.KindCylinder:
		rings := g.rings(s, f)
		for i := range rings * around {
			g.line(base+i, base+i-i%around+(i+1)%around)
		}
		for i := uint32(0); i < around && s.Kind() == shape.KindCylinder; i += quarter {
			g.line(base+i, base+i+around)
		}
	case shape.KindBox:
		g.edges(s.Bounds(), f)
	case shape.KindMesh: // it is not convex
	case shape.KindHull:
		for _, v := range s.Polytope().Vertices {
			g.vertex(f.Point(v))
		}
		for _, e := range s.Polytope().Edges {
			g.line(base+uint32(e.A), base+uint32(e.B))
		}
	}
}

func (g *Geometry) quad(a, b, c, d uint32) {
	g.Triangles = append(g.Triangles, [3]uint32{a, b, c}, [3]uint32{a, c, d})
}

// rings adds the vertices of a round shape, in rings from the top down and then its two poles. It returns
// the number of rings.
func (g *Geometry) rings(s *shape.Shape, f *shape.Frame) (count uint32) {
	ring := func(down int, centre float64) {
		radius, height := s.Half().X+s.Radius()*sin(down), centre+s.Radius()*cos(down)
		for i := range around {
			g.vertex(f.Point(geom.V(radius*cos(i), height, radius*sin(i))))
		}
		count++
	}
	for down := 1; down < 2*quarter; down++ {
		if s.Kind() == shape.KindCylinder && down != quarter {
			continue
		}
		if down <= quarter {
			ring(down, s.Half().Y)
		}
		if down > quarter || down == quarter && s.Half().Y > 0 {
			ring(down, -s.Half().Y)
		}
	}
	pole := geom.V(0, s.Half().Y+s.Radius(), 0)
	g.vertex(f.Point(pole))
	g.vertex(f.Point(pole.Neg()))
	return count
}

func (g *Geometry) corners(box geom.Box, f *shape.Frame) {
	sides := [2]geom.Vec3{box.Min, box.Max}
	for i := range 8 {
		g.vertex(f.Point(geom.V(sides[i&1].X, sides[i>>1&1].Y, sides[i>>2].Z)))
	}
}

func (g *Geometry) edges(box geom.Box, f *shape.Frame) {
	base := uint32(len(g.Vertices))
	g.corners(box, f)
	for corner := range uint32(8) {
		for _, axis := range [...]uint32{1, 2, 4} {
			if corner&axis == 0 {
				g.line(base+corner, base+corner+axis)
			}
		}
	}
}
