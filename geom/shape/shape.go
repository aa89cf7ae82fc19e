package shape

import (
	"errors"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/solid"
)

// Kind tells the shapes apart.
type Kind uint8

// The kinds of shape.
const (
	KindSphere  = Kind(solid.Sphere)
	KindCapsule = Kind(solid.Capsule)
	KindBox     = Kind(solid.Box)
	KindHull    = Kind(solid.Hull)
	KindMesh    = Kind(solid.Mesh)
)

// ErrInvalid is wrapped by every error of [Shape.Err].
var ErrInvalid = errors.New("invalid shape")

// Shape is a collision shape in its own axes.
type Shape solid.Handle

func (s *Shape) solid() *solid.Solid { return (*solid.Handle)(s).Solid() }

// Err says why the shape cannot be used, or is nil. It may be called on a nil shape.
func (s *Shape) Err() error {
	if s == nil || s.solid().Kind == 0 {
		return errMissing
	}
	return s.solid().Err
}

// Kind returns what sort of shape s is.
func (s *Shape) Kind() Kind { return Kind(s.solid().Kind) }

// Bounds returns the least box that holds s.
func (s *Shape) Bounds() geom.Box { return s.solid().Bounds }

// Radius returns the radius of a sphere or a capsule.
func (s *Shape) Radius() float64 { return s.solid().Radius }

// Half returns half the size of a box. For a capsule, its Y is half the length of the segment.
func (s *Shape) Half() geom.Vec3 { return s.solid().Half }

// Triangles returns the surface of a mesh or a hull. The slices belong to s and must not be changed. Other kinds
// have none: draw them from [Shape.Half] and [Shape.Radius].
func (s *Shape) Triangles() (vertices []geom.Vec3f, triangles [][3]uint32) {
	return s.solid().Vertices, s.solid().Triangles
}

// Hash identifies the content of s, the same in every process.
func (s *Shape) Hash() uint64 { return s.solid().Hash }

// Bytes returns about how much memory s holds.
func (s *Shape) Bytes() int {
	d := s.solid()
	bytes := int(unsafe.Sizeof(*d)) + 12*(len(d.Vertices)+len(d.Triangles)) +
		len(d.Nodes)*int(unsafe.Sizeof(bvh.Node{})) + len(d.Packets)*int(unsafe.Sizeof(bvh.Packet{}))
	if h := d.Hull; h != nil {
		bytes += 24*len(h.Vertices) + 56*len(h.Planes) + 12*len(h.Edges)
	}
	return bytes
}
