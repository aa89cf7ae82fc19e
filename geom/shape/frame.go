package shape

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// Frame places a shape: its points are scaled, then rotated, then moved.
type Frame struct {
	Rot   geom.Mat3 `wire:"Rot"`   // a proper rotation
	Scale geom.Vec3 `wire:"Scale"` // negative along a mirrored axis
	Pos   geom.Vec3 `wire:"Pos"`
}

// Place returns the frame of a shape of the given kind. In a Z-up world, rot and scale are in the game's axes
// and pos is in the inner ones; a capsule or a cylinder there runs along the game's Z.
func Place(kind Kind, pos geom.Vec3, rot geom.Quat, scale geom.Vec3, zUp bool) (f Frame) {
	f.Place(kind, pos, rot, scale, zUp)
	return f
}

// Place is the function of that name for hot paths. Go copies a large struct in wider words than it wrote it in,
// and the processor then waits for the writes, so those paths fill their structs in place, a field at a time.
func (f *Frame) Place(kind Kind, pos geom.Vec3, rot geom.Quat, scale geom.Vec3, zUp bool) {
	f.Pos, f.Scale = pos, scale
	f.Rot.X, f.Rot.Y, f.Rot.Z = axes(rot)
	if zUp {
		f.turnZUp(kind)
	}
}

// turnZUp takes a frame whose rotation and scale are in the axes of a Z-up game to the inner axes.
func (f *Frame) turnZUp(kind Kind) {
	f.Rot.X, f.Rot.Y, f.Rot.Z = inner(f.Rot.X), inner(f.Rot.Y), inner(f.Rot.Z)
	if kind.upright() {
		f.Rot.X, f.Rot.Y, f.Rot.Z, f.Scale = f.Rot.Y, f.Rot.Z, f.Rot.X, inner(f.Scale)
	}
}

// inner takes a vector of a Z-up game to the inner axes.
func inner(v geom.Vec3) geom.Vec3 { return geom.V(v.Y, v.Z, v.X) }

// axes returns the columns of q.Matrix(), bit for bit, in registers.
func axes(q geom.Quat) (x, y, z geom.Vec3) {
	n := float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)
	if !(n > 1e-300) {
		return geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)
	}
	v := geom.V(q.X, q.Y, q.Z).Scale(2 / n)
	xx, yy, zz := float64(q.X*v.X), float64(q.Y*v.Y), float64(q.Z*v.Z)
	xy, xz, yz := float64(q.X*v.Y), float64(q.X*v.Z), float64(q.Y*v.Z)
	w := v.Scale(q.W)
	return geom.V(1-(yy+zz), xy+w.Z, xz-w.Y), geom.V(xy-w.Z, 1-(xx+zz), yz+w.X), geom.V(xz+w.Y, yz-w.X, 1-(xx+yy))
}

// Point takes a point of the shape to the outside.
func (f *Frame) Point(p geom.Vec3) geom.Vec3 { return f.Rot.Apply(p.Mul(f.Scale)).Add(f.Pos) }

// InverseScale returns the reciprocal of each scale.
func (f *Frame) InverseScale() geom.Vec3 {
	if f.Scale.X == f.Scale.Y && f.Scale.X == f.Scale.Z {
		k := 1 / f.Scale.X
		return geom.V(k, k, k)
	}
	return geom.V(1/f.Scale.X, 1/f.Scale.Y, 1/f.Scale.Z)
}

// Local takes a point outside into the shape's axes.
func (f *Frame) Local(p geom.Vec3) geom.Vec3 {
	return f.Rot.ApplyTransposed(p.Sub(f.Pos)).Mul(f.InverseScale())
}

// Normal takes a normal of the shape to the outside, with unit length.
func (f *Frame) Normal(n geom.Vec3) geom.Vec3 {
	if f.Scale != geom.V(1, 1, 1) {
		n = n.Mul(f.InverseScale())
	}
	n = f.Rot.Apply(n)
	if square := n.LenSq(); square > 1e-200 {
		return n.Scale(1 / math.Sqrt(square))
	}
	return n.Unit()
}

// LocalHalf returns the half size, in the shape's axes, of a box that holds the outside box of the given one.
func (f *Frame) LocalHalf(half geom.Vec3) geom.Vec3 {
	return geom.V(f.Rot.X.Abs().Dot(half), f.Rot.Y.Abs().Dot(half), f.Rot.Z.Abs().Dot(half)).Mul(f.InverseScale().Abs())
}
