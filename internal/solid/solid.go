// Package solid is the inside of a collision shape, and the ray tests against one.
package solid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Kind tells the shapes apart. Its values are those of shape.Kind.
type Kind uint8

// The kinds of shape.
const (
	Sphere Kind = iota + 1
	Capsule
	Box
	Hull
	Mesh
)

// Solid is an immutable shape in its own axes.
type Solid struct {
	Kind Kind
	// Nodes and Packets are a mesh's tree. Both are nil if none of its triangles has an area.
	Nodes   []bvh.Node
	Packets []bvh.Packet
	// Radius is that of a sphere or a capsule.
	Radius float64
	// Half is a box's half size. A capsule's segment runs from -Half to Half, along Y.
	Half   geom.Vec3
	Hull   *Polytope
	Bounds geom.Box
	// Vertices and Triangles are a mesh as it was given, or a hull's surface.
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
	Hash      uint64
	// Err says why the shape cannot be used, if it cannot.
	Err error
}

// Handle is the underlying type of shape.Shape, which keeps Solid out of the public API:
//
//	(*solid.Handle)(s).Solid()
type Handle struct{ solid Solid }

// Solid returns what the handle wraps.
func (h *Handle) Solid() *Solid { return &h.solid }

// Frame places a solid: its points are scaled, then rotated, then moved.
type Frame struct {
	Rot   geom.Mat3 // a proper rotation
	Scale geom.Vec3 // negative along a mirrored axis
	Pos   geom.Vec3
}

// Place returns the frame of a solid of the given kind. In a Z-up world, rot and scale are in the game's axes
// and pos is in the inner ones; a capsule there runs along the game's Z.
func Place(kind Kind, pos geom.Vec3, rot geom.Quat, scale geom.Vec3, zUp bool) Frame {
	f := Frame{rot.Matrix(), scale, pos}
	if zUp {
		in := func(v geom.Vec3) geom.Vec3 { return geom.V(v.Y, v.Z, v.X) }
		f.Rot = geom.Mat3{X: in(f.Rot.X), Y: in(f.Rot.Y), Z: in(f.Rot.Z)}
		if kind == Capsule {
			f.Rot, f.Scale = geom.Mat3{X: f.Rot.Y, Y: f.Rot.Z, Z: f.Rot.X}, in(scale)
		}
	}
	return f
}

// Point takes a point of the solid to the outside.
func (f *Frame) Point(p geom.Vec3) geom.Vec3 { return f.Rot.Apply(p.Mul(f.Scale)).Add(f.Pos) }

// InverseScale returns the reciprocal of each scale.
func (f *Frame) InverseScale() geom.Vec3 {
	if f.Scale.X == f.Scale.Y && f.Scale.X == f.Scale.Z {
		k := 1 / f.Scale.X
		return geom.V(k, k, k)
	}
	return geom.V(1/f.Scale.X, 1/f.Scale.Y, 1/f.Scale.Z)
}

// Local takes a point outside into the solid's axes.
func (f *Frame) Local(p geom.Vec3) geom.Vec3 {
	return f.Rot.ApplyTransposed(p.Sub(f.Pos)).Mul(f.InverseScale())
}

// Normal takes a normal of the solid to the outside, with unit length.
func (f *Frame) Normal(n geom.Vec3) geom.Vec3 { return f.Rot.Apply(n.Mul(f.InverseScale())).Unit() }

// LocalHalf returns the half size, in the solid's axes, of a box that holds the outside box of the given one.
func (f *Frame) LocalHalf(half geom.Vec3) geom.Vec3 {
	return geom.V(f.Rot.X.Abs().Dot(half), f.Rot.Y.Abs().Dot(half), f.Rot.Z.Abs().Dot(half)).Mul(f.InverseScale().Abs())
}

// tightHullVertices is the most vertices that BoundsIn will visit to bound a hull exactly.
const tightHullVertices = 8

// BoundsIn returns a box that holds the placed solid.
func (s *Solid) BoundsIn(f *Frame) geom.Box {
	m := geom.Mat3{X: f.Rot.X.Scale(f.Scale.X), Y: f.Rot.Y.Scale(f.Scale.Y), Z: f.Rot.Z.Scale(f.Scale.Z)}
	if s.Kind <= Capsule {
		ball := geom.V(geom.V(m.X.X, m.Y.X, m.Z.X).Len(), geom.V(m.X.Y, m.Y.Y, m.Z.Y).Len(), geom.V(m.X.Z, m.Y.Z, m.Z.Z).Len())
		return geom.BoxAround(f.Pos, ball.Scale(s.Radius).AddScaled(m.Y.Abs(), s.Half.Y))
	}
	if s.Kind == Hull && len(s.Hull.Vertices) <= tightHullVertices {
		b := geom.EmptyBox()
		for _, v := range s.Hull.Vertices {
			b = b.Include(m.Apply(v))
		}
		return b.Shift(f.Pos)
	}
	half := s.Bounds.Half()
	return geom.BoxAround(m.Apply(s.Bounds.Centre()).Add(f.Pos),
		m.X.Abs().Scale(half.X).AddScaled(m.Y.Abs(), half.Y).AddScaled(m.Z.Abs(), half.Z))
}

// Contains reports whether a box or a hull holds a point given in its own axes, to within [Slack].
func (s *Solid) Contains(p geom.Vec3) bool {
	if s.Kind == Box {
		a := p.Abs().Sub(s.Half)
		return a.X <= Slack && a.Y <= Slack && a.Z <= Slack
	}
	for i := range s.Hull.Planes {
		if plane := &s.Hull.Planes[i]; plane.Normal.Dot(p)-plane.Offset > Slack {
			return false
		}
	}
	return true
}
