package voxel

import "github.com/terrane/terrane/geom"

// Frame turns points and then moves them.
type Frame struct {
	Rot geom.Mat3
	Pos geom.Vec3
}

// FrameOf returns the frame of a pose.
func FrameOf(position geom.Vec3, rotation geom.Quat) Frame { return Frame{rotation.Matrix(), position} }

// Point takes a point out of the frame.
func (f *Frame) Point(p geom.Vec3) geom.Vec3 { return f.Rot.Apply(p).Add(f.Pos) }

// Local takes a point into the frame.
func (f *Frame) Local(p geom.Vec3) geom.Vec3 { return f.Rot.ApplyTransposed(p.Sub(f.Pos)) }

// Box returns the bounds of a box that is taken out of the frame.
func (f *Frame) Box(b geom.Box) geom.Box {
	h := b.Half()
	return geom.BoxAround(f.Point(b.Centre()), f.Rot.X.Abs().Scale(h.X).AddScaled(f.Rot.Y.Abs(), h.Y).AddScaled(f.Rot.Z.Abs(), h.Z))
}

// Holding returns the frame that applies inner and then f.
func (f *Frame) Holding(inner *Frame) Frame { return Frame{f.Rot.Mul(&inner.Rot), f.Point(inner.Pos)} }

// Within returns f as it is seen from another frame.
func (f *Frame) Within(outer *Frame) Frame {
	in := outer.Rot.ApplyTransposed
	return Frame{geom.Mat3{X: in(f.Rot.X), Y: in(f.Rot.Y), Z: in(f.Rot.Z)}, outer.Local(f.Pos)}
}

// Volume returns that of a box.
func Volume(b geom.Box) float64 {
	size := b.Max.Sub(b.Min)
	return float64(float64(size.X*size.Y) * size.Z)
}

func array(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
func vec(a [3]int) geom.Vec3       { return geom.V(float64(a[0]), float64(a[1]), float64(a[2])) }
