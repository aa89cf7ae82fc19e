package geom

import (
	"math"
)

// Tensor is a symmetric 3×3 matrix, such as an inertia.
type Tensor struct {
	XX float64 `wire:"XX"`
	YY float64 `wire:"YY"`
	ZZ float64 `wire:"ZZ"`
	XY float64 `wire:"XY"`
	XZ float64 `wire:"XZ"`
	YZ float64 `wire:"YZ"`
}

// Add returns t + u.
func (t Tensor) Add(u Tensor) Tensor {
	return Tensor{t.XX + u.XX, t.YY + u.YY, t.ZZ + u.ZZ, t.XY + u.XY, t.XZ + u.XZ, t.YZ + u.YZ}
}

// Scale returns t times k.
func (t Tensor) Scale(k float64) Tensor {
	return Tensor{float64(t.XX * k), float64(t.YY * k), float64(t.ZZ * k), float64(t.XY * k), float64(t.XZ * k), float64(t.YZ * k)}
}

// Apply returns t·v.
func (t *Tensor) Apply(v Vec3) Vec3 {
	return Vec3{X: float64(t.XX*v.X) + float64(t.XY*v.Y) + float64(t.XZ*v.Z), Y: float64(t.XY*v.X) + float64(t.YY*v.Y) + float64(t.YZ*v.Z), Z: float64(t.XZ*v.X) + float64(t.YZ*v.Y) + float64(t.ZZ*v.Z)}
}

// Rotated returns r·t·rᵀ.
func (t *Tensor) Rotated(r *Mat3) Tensor {
	x, y, z := V(r.X.X, r.Y.X, r.Z.X), V(r.X.Y, r.Y.Y, r.Z.Y), V(r.X.Z, r.Y.Z, r.Z.Z)
	tx, ty := t.Apply(x), t.Apply(y)
	return Tensor{tx.Dot(x), ty.Dot(y), t.Apply(z).Dot(z), tx.Dot(y), tx.Dot(z), ty.Dot(z)}
}

// Inverse returns t⁻¹, for a positive definite t.
func (t *Tensor) Inverse() Tensor {
	c := Tensor{
		float64(t.YY*t.ZZ) - float64(t.YZ*t.YZ), float64(t.XX*t.ZZ) - float64(t.XZ*t.XZ), float64(t.XX*t.YY) - float64(t.XY*t.XY),
		float64(t.XZ*t.YZ) - float64(t.XY*t.ZZ), float64(t.XY*t.YZ) - float64(t.XZ*t.YY), float64(t.XY*t.XZ) - float64(t.XX*t.YZ),
	}
	return c.Scale(1 / (float64(t.XX*c.XX) + float64(t.XY*c.XY) + float64(t.XZ*c.XZ)))
}

// Isotropic reports whether t is the same about every axis, as for a sphere or a cube.
func (t *Tensor) Isotropic() bool {
	return math.Abs(t.XX-t.YY)+math.Abs(t.XX-t.ZZ)+math.Abs(t.XY)+math.Abs(t.XZ)+math.Abs(t.YZ) <= 1e-9*t.XX
}
