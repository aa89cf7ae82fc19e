package shape

import (
	"errors"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// ErrInvalid is wrapped by every error of [Shape.Err].
var ErrInvalid = errors.New("invalid shape")

// Shape is a collision shape in its own axes.
type Shape struct {
	kind Kind
	// solid is true of a mesh that has an inside.
	solid bool
	// nodes and packets are a mesh's tree. Both are nil if none of its triangles has an area.
	nodes   []bvh.FloatNode
	packets []bvh.Packet
	// materials is nil unless it is a mesh that has some.
	materials *materials
	// Unless it is a hull, a convex shape is all within radius of a core that reaches half from the origin along each
	// axis. A capsule's core is a segment along Y, and a box or a cylinder is all core.
	radius   float64
	half     geom.Vec3
	polytope *Polytope
	bounds   geom.Box
	// cylinder also holds a cylinder, a hull or a mesh, and grows less than bounds when it is turned.
	cylinder boundingCylinder
	// vertices and triangles are a mesh as it was given, or a hull's surface.
	vertices  []geom.Vec3f
	triangles [][3]uint32
	hash      uint64
	// err is a pointer because that is half the size of an error, which keeps a Shape in a smaller block of memory.
	err *error
}

// Err says why the shape cannot be used, or is nil. It may be called on a nil shape.
func (s *Shape) Err() error {
	if s == nil || s.kind == 0 {
		return errMissing
	}
	if s.err != nil {
		return *s.err
	}
	return nil
}

// Kind returns what sort of shape s is.
func (s *Shape) Kind() Kind { return s.kind }

// Bounds returns the least box that holds s.
func (s *Shape) Bounds() geom.Box { return s.bounds }

// Radius returns the radius of a sphere or a capsule.
func (s *Shape) Radius() float64 { return s.radius }

// Half returns half the size of a box or a cylinder, so its X is a cylinder's radius. For a capsule, its Y is half the
// length of the segment.
func (s *Shape) Half() geom.Vec3 { return s.half }

// Triangles returns the surface of a mesh or a hull. The slices belong to s and must not be changed. Other kinds
// have none: draw them from [Shape.Half] and [Shape.Radius].
func (s *Shape) Triangles() (vertices []geom.Vec3f, triangles [][3]uint32) {
	return s.vertices, s.triangles
}

// Polytope returns the faces and edges of a hull, which must not be changed. Other kinds have none.
func (s *Shape) Polytope() *Polytope { return s.polytope }

// Hash identifies the content of s, the same in every process.
func (s *Shape) Hash() uint64 { return s.hash }

// Bytes returns about how much memory s holds.
func (s *Shape) Bytes() int {
	bytes := int(unsafe.Sizeof(*s)) + 12*(len(s.vertices)+len(s.triangles)) +
		len(s.nodes)*int(unsafe.Sizeof(bvh.FloatNode{})) + len(s.packets)*int(unsafe.Sizeof(bvh.Packet{}))
	if h := s.polytope; h != nil {
		bytes += 48*len(h.Vertices) + 56*len(h.Planes) + 20*len(h.Edges)
	}
	if m := s.materials; m != nil {
		bytes += int(unsafe.Sizeof(*m)) + 2*len(m.ofTriangle) + 8*len(m.frictions)
	}
	return bytes
}
