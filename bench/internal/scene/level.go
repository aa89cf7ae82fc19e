package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Level returns one mesh alone in a landblock that is large enough for it, with rays that start anywhere in its
// box, go any way, and are as long as its diagonal.
func Level(mesh Shape, rays int) *Scene {
	bounds := geom.EmptyBox()
	for _, v := range mesh.Vertices {
		bounds = bounds.Include(v.Wide())
	}
	size := bounds.Half().Scale(2)
	corner := geom.V(Overhang, 0, Overhang)
	s := &Scene{
		Plan:       Plan{Side: float32(max(side, math.Ceil(max(size.X, size.Z))+2*Overhang)), Resident: 1},
		Shapes:     []Shape{mesh},
		Landblocks: []Landblock{{Statics: []Placement{place(0, corner.Sub(bounds.Min), geom.Identity())}}},
	}
	d := seeded(9)
	return s.ask(rays, func() Query {
		from := corner.Add(size.Mul(geom.V(d.Float64(), d.Float64(), d.Float64())))
		return Query{from.Narrow(), d.direction().Narrow(), float32(size.Len())}
	})
}

// Keep returns a level of two storeys of 6×6 rooms, with uneven floors, doorways, pillars, crates and stairs.
func Keep() Shape {
	const rooms, width, storey = 6, 12.0, 5.0
	s, d := Shape{Kind: Mesh}, seeded(10)
	for i := range 2 * rooms * rooms {
		s.addRoom(d, geom.V(float64(i%rooms)*width, float64(i/(rooms*rooms))*storey, float64(i/rooms%rooms)*width), width, storey)
	}
	half := geom.V(rooms*width/2, storey, rooms*width/2)
	s.addBox(half, half.Add(geom.V(0.3, 0.3, 0.3)))
	return s
}

func (s *Shape) addRoom(d dice, corner geom.Vec3, width, height float64) {
	s.addSheet(6, 6, func(u, v float64) geom.Vec3 {
		return corner.Add(geom.V(u*width, 0.1*math.Sin(math.Pi*u)*math.Sin(2*math.Pi*v), v*width))
	})
	door := d.between(2, width-2)
	for _, span := range [][3]float64{{0, door - 1, 0}, {door - 1, door + 1, 2.5}, {door + 1, width, 0}} {
		along, up := (span[0]+span[1])/2, (span[2]+height)/2
		s.addBox(corner.Add(geom.V(along, up, 0)), geom.V(along-span[0], height-up, 0.2))
		s.addBox(corner.Add(geom.V(0, up, along)), geom.V(0.2, height-up, along-span[0]))
	}
	inside := func() geom.Vec3 { return corner.Add(geom.V(d.between(2, width-3), 0, d.between(2, width-3))) }
	s.addLathe(inside(), 12, 4, height, func(v float64) float64 { return 0.4 + (v-0.5)*(v-0.5) })
	s.addBox(inside().Add(geom.V(0, 0.5, 0)), geom.V(0.5, 0.5, 0.7))
	stairs := inside()
	for step := range 6 {
		rise := 0.1 * float64(step+1)
		s.addBox(stairs.Add(geom.V(0.3*float64(step), rise, 0)), geom.V(0.15, rise, 1))
	}
}
