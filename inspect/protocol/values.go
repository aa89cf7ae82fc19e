package protocol

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// exactly reads a list of just the length of into. Package json would pad or cut it, and take null for 0.
func exactly[T any](text []byte, into []T, what string) error {
	var list []*T
	ok := json.Unmarshal(text, &list) == nil && len(list) == len(into)
	for i := 0; ok && i < len(list); i++ {
		if ok = list[i] != nil; ok {
			into[i] = *list[i]
		}
	}
	if !ok {
		return fmt.Errorf("%.60s is not %s", text, what)
	}
	return nil
}

// Vec is a vector [x, y, z].
type Vec [3]float64

// UnmarshalJSON refuses a list of any other length.
func (v *Vec) UnmarshalJSON(text []byte) error { return exactly(text, v[:], "a vector [x,y,z]") }

// get returns zero for a vector that was left out.
func (v *Vec) get() geom.Vec3 {
	if v == nil {
		return geom.Vec3{}
	}
	return geom.V(v[0], v[1], v[2])
}

// vecOf adds 0, which turns -0 into 0.
func vecOf(v geom.Vec3) Vec { return Vec{v.X + 0, v.Y + 0, v.Z + 0} }

// Quat is a rotation [x, y, z, w]. One that is left out is no turn.
type Quat [4]float64

// UnmarshalJSON refuses a list of any other length, and one of zeros.
func (q *Quat) UnmarshalJSON(text []byte) error {
	if err := exactly(text, q[:], "a quaternion [x,y,z,w]"); err != nil || *q != (Quat{}) {
		return err
	}
	return errors.New("[0,0,0,0] is not a rotation; none is [0,0,0,1]")
}

func (q *Quat) get() geom.Quat {
	if q == nil {
		return geom.Identity()
	}
	return geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}
}

// Pair is two numbers.
type Pair [2]float64

// UnmarshalJSON refuses a list of any other length.
func (p *Pair) UnmarshalJSON(text []byte) error { return exactly(text, p[:], "a pair of numbers") }

// Address is a landblock [i, j], or a quad or a square within one as [column, row].
type Address [2]int32

// UnmarshalJSON refuses a list of any other length.
func (a *Address) UnmarshalJSON(text []byte) error {
	return exactly(text, a[:], "a pair of 32-bit integers")
}

func (a *Address) id() landblock.ID { return landblock.ID{I: a[0], J: a[1]} }

// Triangle is three indices into a mesh's vertices.
type Triangle [3]uint32

// UnmarshalJSON refuses a list of any other length.
func (t *Triangle) UnmarshalJSON(text []byte) error {
	return exactly(text, t[:], "three vertex indices")
}

// Shape has exactly one of its fields. A capsule or a cylinder is its radius and half its axis, and a box its half extents.
type Shape struct {
	Sphere   *float64 `json:"sphere"`
	Capsule  *Pair    `json:"capsule"`
	Cylinder *Pair    `json:"cylinder"`
	Box      *Vec     `json:"box"`
	Hull     []Vec    `json:"hull"`
	Mesh     *Mesh    `json:"mesh"`
}

// Mesh is triangles, which no dynamic body may have.
type Mesh struct {
	Vertices  []Vec      `json:"vertices" need:""`
	Triangles []Triangle `json:"triangles" need:""`
	// Materials, if it is given, has one for each triangle. 0 is that of the static or the body.
	Materials []uint16   `json:"materials"`
	Frictions []Friction `json:"frictions"`
}

func (m *Mesh) build() *shape.Shape {
	triangles := make([][3]uint32, len(m.Triangles))
	for i, t := range m.Triangles {
		triangles[i] = t
	}
	mesh := shape.Mesh(narrowed(m.Vertices), triangles)
	if m.Materials == nil && m.Frictions == nil {
		return mesh
	}
	return mesh.WithMaterials(m.Materials, frictionsOf(m.Frictions)...)
}

// Friction is that of one material of a mesh or of terrain.
type Friction struct {
	Material uint16  `json:"material" need:""`
	Friction float32 `json:"friction" need:""`
}

func frictionsOf(list []Friction) (frictions []shape.Friction) {
	for _, f := range list {
		frictions = append(frictions, shape.Friction{Material: f.Material, Coefficient: f.Friction})
	}
	return frictions
}

// build returns nil for a shape that was left out.
func (f *Shape) build() (*shape.Shape, error) {
	if f == nil {
		return nil, nil
	}
	var shapes []*shape.Shape
	if f.Sphere != nil {
		shapes = append(shapes, shape.Sphere(*f.Sphere))
	}
	if f.Capsule != nil {
		shapes = append(shapes, shape.Capsule(f.Capsule[0], f.Capsule[1]))
	}
	if f.Cylinder != nil {
		shapes = append(shapes, shape.Cylinder(f.Cylinder[0], f.Cylinder[1]))
	}
	if f.Box != nil {
		shapes = append(shapes, shape.Box(f.Box.get()))
	}
	if f.Hull != nil {
		shapes = append(shapes, shape.Hull(narrowed(f.Hull)))
	}
	if f.Mesh != nil {
		shapes = append(shapes, f.Mesh.build())
	}
	if len(shapes) != 1 {
		return nil, errors.New("a shape has exactly one of sphere, capsule, cylinder, box, hull and mesh")
	}
	return shapes[0], shapes[0].Err()
}

func (f *Shape) points() int {
	if f.Mesh != nil {
		return len(f.Hull) + len(f.Mesh.Vertices) + len(f.Mesh.Triangles)
	}
	return len(f.Hull)
}

func narrowed(list []Vec) []geom.Vec3f {
	narrow := make([]geom.Vec3f, len(list))
	for i := range list {
		narrow[i] = list[i].get().Narrow()
	}
	return narrow
}

// Surface is the optional keys of whatever can be hit.
type Surface struct {
	// Tag and Material are the game's own, and come back in an [Answer].
	Tag      uint64 `json:"tag"`
	Material uint16 `json:"material"`
	// Layers are those that it is on. 0 means landblock.DefaultLayer.
	Layers landblock.Layers `json:"layers"`
	// Friction is 0.5 by default.
	Friction *float64 `json:"friction"`
}

func (s *Surface) build() (landblock.Surface, error) {
	friction, err := amount("friction", s.Friction, landblock.None)
	return landblock.Surface{Tag: s.Tag, Material: s.Material, Layers: s.Layers, Friction: float32(friction)}, err
}

// amount converts an optional number, which may not be negative, to the library's convention: one that is left out
// becomes 0, the default, and an explicit 0 becomes zero. If zero is 0, the number must be positive.
func amount[T int | float64](key string, value *T, zero T) (T, error) {
	switch {
	case value == nil:
		return 0, nil
	case *value > 0:
		return *value, nil
	case *value == 0 && zero != 0:
		return zero, nil
	}
	return 0, fmt.Errorf("%q cannot be %v", key, *value)
}
