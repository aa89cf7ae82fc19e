package model

import "math"

// Vec3 is a point or a direction.
type Vec3 [3]float64

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Scale returns k times v.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v[0] * k), float64(v[1] * k), float64(v[2] * k)}
}

// Dot returns the scalar product.
func (v Vec3) Dot(w Vec3) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

// Cross returns the vector product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{float64(v[1]*w[2]) - float64(v[2]*w[1]), float64(v[2]*w[0]) - float64(v[0]*w[2]), float64(v[0]*w[1]) - float64(v[1]*w[0])}
}

// Length returns the Euclidean length.
func (v Vec3) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Affine maps p to X·p[0] + Y·p[1] + Z·p[2] + Origin.
type Affine struct {
	X, Y, Z, Origin Vec3
}

// Identity returns the transform that moves nothing.
func Identity() Affine {
	return Affine{X: Vec3{1, 0, 0}, Y: Vec3{0, 1, 0}, Z: Vec3{0, 0, 1}}
}

// Compose scales, then rotates by the quaternion [x,y,z,w], then translates.
// The quaternion need not be unit; zero does not rotate.
func Compose(translation Vec3, rotation [4]float64, scale Vec3) Affine {
	x, y, z, w := rotation[0], rotation[1], rotation[2], rotation[3]
	k := 0.0
	if norm := float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w); norm != 0 {
		k = 2 / norm
	}
	return Affine{
		X:      Vec3{1 - float64(k*(float64(y*y)+float64(z*z))), float64(k * (float64(x*y) + float64(z*w))), float64(k * (float64(x*z) - float64(y*w)))}.Scale(scale[0]),
		Y:      Vec3{float64(k * (float64(x*y) - float64(z*w))), 1 - float64(k*(float64(x*x)+float64(z*z))), float64(k * (float64(y*z) + float64(x*w)))}.Scale(scale[1]),
		Z:      Vec3{float64(k * (float64(x*z) + float64(y*w))), float64(k * (float64(y*z) - float64(x*w))), 1 - float64(k*(float64(x*x)+float64(y*y)))}.Scale(scale[2]),
		Origin: translation,
	}
}

// Direction transforms v without translating it.
func (a Affine) Direction(v Vec3) Vec3 {
	return Vec3{
		float64(a.X[0]*v[0]) + float64(a.Y[0]*v[1]) + float64(a.Z[0]*v[2]),
		float64(a.X[1]*v[0]) + float64(a.Y[1]*v[1]) + float64(a.Z[1]*v[2]),
		float64(a.X[2]*v[0]) + float64(a.Y[2]*v[1]) + float64(a.Z[2]*v[2]),
	}
}

// Point transforms p.
func (a Affine) Point(p Vec3) Vec3 { return a.Direction(p).Add(a.Origin) }

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{X: a.Direction(b.X), Y: a.Direction(b.Y), Z: a.Direction(b.Z), Origin: a.Point(b.Origin)}
}

// Determinant is negative for a transform that mirrors, and so reverses the winding of triangles.
func (a Affine) Determinant() float64 { return a.X.Dot(a.Y.Cross(a.Z)) }
