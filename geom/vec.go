package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 struct {
	X float64 `wire:"X"`
	Y float64 `wire:"Y"`
	Z float64 `wire:"Z"`
}

// V returns the vector (x, y, z).
func V(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns a times k.
func (a Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(a.X * k), float64(a.Y * k), float64(a.Z * k)}
}

// AddScaled returns a + b·k.
func (a Vec3) AddScaled(b Vec3, k float64) Vec3 {
	return Vec3{a.X + float64(b.X*k), a.Y + float64(b.Y*k), a.Z + float64(b.Z*k)}
}

// Mul multiplies component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float64(a.X * b.X), float64(a.Y * b.Y), float64(a.Z * b.Z)}
}

// Dot returns the scalar product.
func (a Vec3) Dot(b Vec3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross returns the vector product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{float64(a.Y*b.Z) - float64(a.Z*b.Y), float64(a.Z*b.X) - float64(a.X*b.Z), float64(a.X*b.Y) - float64(a.Y*b.X)}
}

// LenSq returns the square of the length.
func (a Vec3) LenSq() float64 { return float64(a.X*a.X) + float64(a.Y*a.Y) + float64(a.Z*a.Z) }

// Len returns the length.
func (a Vec3) Len() float64 { return math.Sqrt(a.LenSq()) }

// Unit returns a scaled to length 1, or zero if a has no length.
func (a Vec3) Unit() Vec3 {
	l := a.Len()
	if l == 0 {
		return Vec3{}
	}
	return Vec3{a.X / l, a.Y / l, a.Z / l}
}

// Abs returns the magnitude of each component.
func (a Vec3) Abs() Vec3 { return Vec3{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min returns the lesser of each pair of components.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the greater of each pair of components.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Within reports whether every component is a number no larger in magnitude than limit.
func (a Vec3) Within(limit float64) bool {
	return math.Abs(a.X) <= limit && math.Abs(a.Y) <= limit && math.Abs(a.Z) <= limit
}

// Finite reports whether no component is infinite or NaN.
func (a Vec3) Finite() bool { return a.Within(math.MaxFloat64) }

// Narrow rounds a to single precision.
func (a Vec3) Narrow() Vec3f { return Vec3f{float32(a.X), float32(a.Y), float32(a.Z)} }

// Vec3f is a point in single precision, as meshes store them.
type Vec3f struct{ X, Y, Z float32 }

// Wide returns a in double precision, exactly.
func (a Vec3f) Wide() Vec3 { return Vec3{float64(a.X), float64(a.Y), float64(a.Z)} }
