package level

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
)

// site places things in axes of its own, so that one house can be built anywhere and face any way.
type site struct {
	valley   *Valley
	origin   geom.Vec3
	rotation geom.Quat
}

// site returns one whose +Z is turned toward +X by some degrees.
func (v *Valley) site(origin geom.Vec3, degrees float64) site {
	return site{v, origin, geom.AxisAngle(geom.V(0, 1, 0), degrees*math.Pi/180)}
}

func (s site) toWorld(at geom.Vec3) geom.Vec3 { return s.origin.Add(s.rotation.Rotate(at)) }

// put adds a static, and returns it for any further change.
func (s site) put(material uint16, form *shape.Shape, at geom.Vec3) *landblock.Static {
	v := s.valley
	v.statics = append(v.statics, landblock.Static{
		Shape: form, Position: s.toWorld(at), Rotation: s.rotation, Surface: landblock.Surface{Material: material},
	})
	return &v.statics[len(v.statics)-1]
}

// box fills the space between two corners.
func (s site) box(material uint16, x0, y0, z0, x1, y1, z1 float64) *landblock.Static {
	low, high := geom.V(x0, y0, z0), geom.V(x1, y1, z1)
	return s.put(material, shape.Box(high.Sub(low).Abs().Scale(0.5)), low.Add(high).Scale(0.5))
}

// mark says where the game is to spawn something. A save game knows it by its name. With a shape, it is a trigger.
func (s site) mark(kind, name string, at geom.Vec3, trigger *shape.Shape) {
	s.valley.markers = append(s.valley.markers, marker.Marker{
		Kind: kind, Name: name, Position: s.toWorld(at), Rotation: s.rotation, Shape: trigger,
	})
}

// coin puts one within reach of whoever stands at a place.
func (s site) coin(name string, floor geom.Vec3) {
	s.mark("coin", name+" coin", floor.Add(geom.V(0, 1, 0)), shape.Sphere(0.5))
}

// cone stands on its origin. It is cut off flat if its top radius is not 0.
func cone(sides int, radius, top, height float64) *shape.Shape {
	var points []geom.Vec3f
	for i := range sides {
		angle := 2 * math.Pi * (float64(i) + 0.5) / float64(sides)
		out := geom.V(geom.Sin(angle), 0, geom.Cos(angle))
		points = append(points, out.Scale(radius).Narrow(), geom.V(0, height, 0).AddScaled(out, top).Narrow())
	}
	return shape.Hull(points)
}
