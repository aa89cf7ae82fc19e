package model

import "github.com/terrane/terrane/geom"

// Affine maps p to X·p.X + Y·p.Y + Z·p.Z + Origin.
type Affine struct {
	X, Y, Z, Origin geom.Vec3
}

// Identity returns the transform that moves nothing.
func Identity() Affine {
	return Affine{X: geom.V(1, 0, 0), Y: geom.V(0, 1, 0), Z: geom.V(0, 0, 1)}
}

// Compose scales, then rotates by the quaternion [x,y,z,w], then translates.
// The quaternion need not be unit; zero does not rotate.
func Compose(translation geom.Vec3, rotation [4]float64, scale geom.Vec3) Affine {
	x, y, z, w := rotation[0], rotation[1], rotation[2], rotation[3]
	k := 0.0
	if norm := float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w); norm != 0 {
		k = 2 / norm
	}
	return Affine{
		X:      geom.V(1-float64(k*(float64(y*y)+float64(z*z))), float64(k*(float64(x*y)+float64(z*w))), float64(k*(float64(x*z)-float64(y*w)))).Scale(scale.X),
		Y:      geom.V(float64(k*(float64(x*y)-float64(z*w))), 1-float64(k*(float64(x*x)+float64(z*z))), float64(k*(float64(y*z)+float64(x*w)))).Scale(scale.Y),
		Z:      geom.V(float64(k*(float64(x*z)+float64(y*w))), float64(k*(float64(y*z)-float64(x*w))), 1-float64(k*(float64(x*x)+float64(y*y)))).Scale(scale.Z),
		Origin: translation,
	}
}

// direction transforms v without translating it.
func (a Affine) direction(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).AddScaled(a.Y, v.Y).AddScaled(a.Z, v.Z)
}

// Point transforms p.
func (a Affine) Point(p geom.Vec3) geom.Vec3 { return a.direction(p).Add(a.Origin) }

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{X: a.direction(b.X), Y: a.direction(b.Y), Z: a.direction(b.Z), Origin: a.Point(b.Origin)}
}

// Determinant is negative for a transform that mirrors, and so reverses the winding of triangles.
func (a Affine) Determinant() float64 { return a.X.Dot(a.Y.Cross(a.Z)) }
