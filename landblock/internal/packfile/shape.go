package packfile

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// EncodeShape returns the bytes of s, leaving out the fields that its kind does not use. Trees are not stored, so
// they are free to change.
func EncodeShape(s *shape.Def) []byte {
	e := append(make(encoder, 0, 32+12*len(s.Vertices)+4*len(s.Triangles)), byte(s.Kind))
	switch s.Kind {
	case shape.KindSphere:
		e.f64(s.Radius)
	case shape.KindCapsule:
		e.f64(s.Radius)
		e.f64(s.Half.Y)
	case shape.KindCylinder:
		e.f64(s.Half.X)
		e.f64(s.Half.Y)
	case shape.KindBox:
		e.vec(s.Half)
	case shape.KindHull:
		e.vertices(s.Vertices)
	case shape.KindMesh:
		e.vertices(s.Vertices)
		e.triangles(s.Triangles)
		e = append(e, s.Materials...)
	}
	return e
}

// DecodeShape builds the shape that [EncodeShape] described.
func DecodeShape(data []byte) (*shape.Shape, error) {
	d := decoder{data: data}
	def := shape.Def{Kind: shape.Kind(d.u8())}
	switch def.Kind {
	case shape.KindSphere:
		def.Radius = d.f64()
	case shape.KindCapsule:
		def.Radius, def.Half.Y = d.f64(), d.f64()
	case shape.KindCylinder:
		def.Half.X, def.Half.Y = d.f64(), d.f64()
	case shape.KindBox:
		def.Half = d.vec()
	case shape.KindHull:
		def.Vertices = d.vertices()
	case shape.KindMesh:
		def.Vertices, def.Triangles = d.vertices(), d.triangles()
		def.Materials = string(d.take(len(d.data)))
	default:
		d.fail("a shape is of no known kind")
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	s := def.Build()
	if err := s.Err(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return s, nil
}

func (e *encoder) vertices(vertices []geom.Vec3f) {
	e.count(len(vertices))
	for _, v := range vertices {
		e.vecf(v)
	}
}

func (e *encoder) triangles(triangles [][3]uint32) {
	e.count(len(triangles))
	last := uint32(0)
	for _, t := range triangles {
		for _, v := range t {
			e.varint(int64(int32(v - last)))
			last = v
		}
	}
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
