package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// decode reads a command strictly. A field tagged need:"" must be given.
func decode[T any](text []byte, into *T) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil {
		return explain(err)
	}
	return missing(reflect.ValueOf(into).Elem())
}

func missing(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		return missing(v.Elem())
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() == reflect.Struct; i++ {
			if err := missing(v.Index(i)); err != nil {
				return fmt.Errorf("%w, in item %d", err, i)
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			tag := v.Type().Field(i).Tag
			if _, needed := tag.Lookup("need"); needed && v.Field(i).IsZero() {
				return fmt.Errorf("%q is missing", tag.Get("json"))
			}
			if err := missing(v.Field(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// explain words a decoding error for someone who wrote JSON, not Go.
func explain(err error) error {
	var wrong *json.UnmarshalTypeError
	if !errors.As(err, &wrong) {
		return errors.New(strings.Replace(strings.TrimPrefix(err.Error(), "json: "), "unknown field", "unknown key", 1))
	}
	if wrong.Field == "" {
		return fmt.Errorf("a command is a JSON object, not this %s", wrong.Value)
	}
	return fmt.Errorf("%q cannot be this %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], wrong.Value)
}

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

type vec [3]float64

func (v *vec) UnmarshalJSON(text []byte) error { return exactly(text, v[:], "a vector [x,y,z]") }

// get returns zero for a vector that was left out.
func (v *vec) get() geom.Vec3 {
	if v == nil {
		return geom.Vec3{}
	}
	return geom.V(v[0], v[1], v[2])
}

// vecOf adds 0, which turns -0 into 0.
func vecOf(v geom.Vec3) *vec { return &vec{v.X + 0, v.Y + 0, v.Z + 0} }

type quat [4]float64

func (q *quat) UnmarshalJSON(text []byte) error {
	if err := exactly(text, q[:], "a quaternion [x,y,z,w]"); err != nil || *q != (quat{}) {
		return err
	}
	return errors.New("[0,0,0,0] is not a rotation; none is [0,0,0,1]")
}

func (q *quat) get() geom.Quat {
	if q == nil {
		return geom.Identity()
	}
	return geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}
}

type pair [2]float64

func (p *pair) UnmarshalJSON(text []byte) error { return exactly(text, p[:], "a pair of numbers") }

// address is a landblock, or a quad within one.
type address [2]int32

func (a *address) UnmarshalJSON(text []byte) error {
	return exactly(text, a[:], "a pair of 32-bit integers")
}

func (a *address) id() landblock.ID { return landblock.ID{I: a[0], J: a[1]} }

type triangle [3]uint32

func (t *triangle) UnmarshalJSON(text []byte) error {
	return exactly(text, t[:], "three vertex indices")
}

// form is a shape as a script gives it.
type form struct {
	Sphere  *float64 `json:"sphere"`
	Capsule *pair    `json:"capsule"`
	Box     *vec     `json:"box"`
	Hull    []vec    `json:"hull"`
	Mesh    *struct {
		Vertices  []vec      `json:"vertices"  need:""`
		Triangles []triangle `json:"triangles" need:""`
	} `json:"mesh"`
}

// build returns nil for a shape that was left out.
func (f *form) build() (*shape.Shape, error) {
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
	if f.Box != nil {
		shapes = append(shapes, shape.Box(f.Box.get()))
	}
	if f.Hull != nil {
		shapes = append(shapes, shape.Hull(points(f.Hull)))
	}
	if f.Mesh != nil {
		triangles := make([][3]uint32, len(f.Mesh.Triangles))
		for i, t := range f.Mesh.Triangles {
			triangles[i] = t
		}
		shapes = append(shapes, shape.Mesh(points(f.Mesh.Vertices), triangles))
	}
	if len(shapes) != 1 {
		return nil, errors.New("a shape has exactly one of sphere, capsule, box, hull and mesh")
	}
	return shapes[0], shapes[0].Err()
}

func points(list []vec) []geom.Vec3f {
	narrow := make([]geom.Vec3f, len(list))
	for i := range list {
		narrow[i] = list[i].get().Narrow()
	}
	return narrow
}

// surface is the optional keys of whatever can be hit.
type surface struct {
	Tag      uint64           `json:"tag"`
	Material uint16           `json:"material"`
	Layers   landblock.Layers `json:"layers"`
	Friction *float64         `json:"friction"`
}

func (s *surface) build() (landblock.Surface, error) {
	friction, err := amount("friction", s.Friction, landblock.Frictionless)
	return landblock.Surface{Tag: s.Tag, Material: s.Material, Layers: s.Layers, Friction: float32(friction)}, err
}

// amount takes an optional number that may not be negative to the library's way of saying it, in which 0 is the
// default and zero is spelt otherwise. If zero is 0 too, the number must be above it.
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
