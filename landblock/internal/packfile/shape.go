package packfile

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// The kinds of shape, as they are stored.
const (
	Sphere = iota + 1
	Capsule
	Box
	Hull
	Mesh
)

// Shape is what a shape is built from. Trees are not stored, so they are free to change.
type Shape struct {
	Kind   byte
	Radius float64
	// Half is a box's half size. Its Y is half the length of a capsule's segment.
	Half      geom.Vec3
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
}

// Encode returns the bytes of s, leaving out the fields that its kind does not use.
func (s *Shape) Encode() []byte {
	e := append(make(encoder, 0, 32+12*len(s.Vertices)+4*len(s.Triangles)), s.Kind)
	switch s.Kind {
	case Sphere:
		e.f64(s.Radius)
	case Capsule:
		e.f64(s.Radius)
		e.f64(s.Half.Y)
	case Box:
		e.vec(s.Half)
	default:
		e.count(len(s.Vertices))
		for _, v := range s.Vertices {
			e.vecf(v)
		}
	}
	if s.Kind == Mesh {
		e.count(len(s.Triangles))
		last := uint32(0)
		for _, t := range s.Triangles {
			for _, v := range t {
				e.varint(int64(int32(v - last)))
				last = v
			}
		}
	}
	return e
}

// DecodeShape builds the shape that [Shape.Encode] described.
func DecodeShape(data []byte) (*shape.Shape, error) {
	d := decoder{data: data}
	var build func() *shape.Shape
	switch d.u8() {
	case Sphere:
		radius := d.f64()
		build = func() *shape.Shape { return shape.Sphere(radius) }
	case Capsule:
		radius, half := d.f64(), d.f64()
		build = func() *shape.Shape { return shape.Capsule(radius, half) }
	case Box:
		half := d.vec()
		build = func() *shape.Shape { return shape.Box(half) }
	case Hull:
		points := d.vertices()
		build = func() *shape.Shape { return shape.Hull(points) }
	case Mesh:
		vertices, triangles := d.vertices(), d.triangles()
		build = func() *shape.Shape { return shape.Mesh(vertices, triangles) }
	default:
		d.fail("a shape is of no known kind")
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	s := build()
	if err := s.Err(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return s, nil
}

func (d *decoder) vertices() []geom.Vec3f {
	vertices := make([]geom.Vec3f, d.count(12))
	for i := range vertices {
		vertices[i] = d.vecf()
	}
	return vertices
}

func (d *decoder) triangles() [][3]uint32 {
	triangles := make([][3]uint32, d.upTo(uint64(min(len(d.data)/3, shape.MaxTriangles))))
	last := uint32(0)
	for i := range triangles {
		for corner := range 3 {
			last += uint32(d.varint32())
			triangles[i][corner] = last
		}
	}
	return triangles
}
