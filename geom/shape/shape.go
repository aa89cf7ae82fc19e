package shape

import (
	"errors"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Kind tells the shapes apart.
type Kind uint8

// The kinds of shape.
const (
	KindSphere Kind = iota + 1
	KindCapsule
	KindBox
	KindHull
	KindMesh
)

// ErrInvalid is wrapped by every error of [Shape.Err].
var ErrInvalid = errors.New("invalid shape")

// Shape is a collision shape in its own axes.
type Shape struct {
	kind Kind
	// nodes and packets are a mesh's tree. Both are nil if none of its triangles has an area.
	nodes   []bvh.Node
	packets []bvh.Packet
	radius  float64
	// half is a box's half size. A capsule's segment runs from -half to half, along Y.
	half     geom.Vec3
	polytope *Polytope
	bounds   geom.Box
	// cylinder also holds a hull or a mesh, and grows less than bounds when it is turned.
	cylinder cylinder
	// vertices and triangles are a mesh as it was given, or a hull's surface.
	vertices  []geom.Vec3f
	triangles [][3]uint32
	hash      uint64
	err       error
}

// Err says why the shape cannot be used, or is nil. It may be called on a nil shape.
func (s *Shape) Err() error {
	if s == nil || s.kind == 0 {
		return errMissing
	}
	return s.err
}

// Kind returns what sort of shape s is.
func (s *Shape) Kind() Kind { return s.kind }

// Bounds returns the least box that holds s.
func (s *Shape) Bounds() geom.Box { return s.bounds }

// Radius returns the radius of a sphere or a capsule.
func (s *Shape) Radius() float64 { return s.radius }

// Half returns half the size of a box. For a capsule, its Y is half the length of the segment.
func (s *Shape) Half() geom.Vec3 { return s.half }

// Triangles returns the surface of a mesh or a hull. The slices belong to s and must not be changed. Other kinds
// have none: draw them from [Shape.Half] and [Shape.Radius].
func (s *Shape) Triangles() (vertices []geom.Vec3f, triangles [][3]uint32) {
	return s.vertices, s.triangles
}

// Polytope returns the faces and edges of a hull, which must not be changed. Other kinds have none.
func (s *Shape) Polytope() *Polytope { return s.polytope }

// Nodes returns the tree of a mesh, or nil.
func (s *Shape) Nodes() []bvh.Node { return s.nodes }

// Packets returns the triangles at the leaves of a mesh's tree.
func (s *Shape) Packets() []bvh.Packet { return s.packets }

// Hash identifies the content of s, the same in every process.
func (s *Shape) Hash() uint64 { return s.hash }

// Bytes returns about how much memory s holds.
func (s *Shape) Bytes() int {
	bytes := int(unsafe.Sizeof(*s)) + 12*(len(s.vertices)+len(s.triangles)) +
		len(s.nodes)*int(unsafe.Sizeof(bvh.Node{})) + len(s.packets)*int(unsafe.Sizeof(bvh.Packet{}))
	if h := s.polytope; h != nil {
		bytes += 24*len(h.Vertices) + 56*len(h.Planes) + 12*len(h.Edges)
	}
	return bytes
}
