package geom

import "math"

// Quat is a rotation. Wherever terrane takes one, it need not have unit length, and the zero value means no
// rotation.
type Quat struct{ X, Y, Z, W float64 }

// Identity returns the rotation that turns nothing.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle returns a right-handed turn about axis, which need not have unit length.
func AxisAngle(axis Vec3, angle float64) Quat {
	v := axis.Unit().Scale(Sin(float64(angle / 2)))
	return Quat{v.X, v.Y, v.Z, Cos(float64(angle / 2))}
}

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float64(q.W*r.X) + float64(q.X*r.W) + float64(q.Y*r.Z) - float64(q.Z*r.Y),
		float64(q.W*r.Y) + float64(q.Y*r.W) + float64(q.Z*r.X) - float64(q.X*r.Z),
		float64(q.W*r.Z) + float64(q.Z*r.W) + float64(q.X*r.Y) - float64(q.Y*r.X),
		float64(q.W*r.W) - float64(q.X*r.X) - float64(q.Y*r.Y) - float64(q.Z*r.Z),
	}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

func (q Quat) lenSq() float64 {
	return float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)
}

// Finite reports whether q, and the square of its length, are free of infinities and NaN.
func (q Quat) Finite() bool { return q.lenSq() <= math.MaxFloat64 }

// Unit returns q scaled to length 1, or the identity if q has no length.
func (q Quat) Unit() Quat {
	l := math.Sqrt(q.lenSq())
	if l == 0 {
		return Identity()
	}
	return Quat{q.X / l, q.Y / l, q.Z / l, q.W / l}
}

// Nlerp blends from q at t = 0 to r at t = 1, the short way round.
func (q Quat) Nlerp(r Quat, t float64) Quat {
	s := 1 - t
	if float64(q.X*r.X)+float64(q.Y*r.Y)+float64(q.Z*r.Z)+float64(q.W*r.W) < 0 {
		t = -t
	}
	return Quat{float64(q.X*s) + float64(r.X*t), float64(q.Y*s) + float64(r.Y*t), float64(q.Z*s) + float64(r.Z*t), float64(q.W*s) + float64(r.W*t)}.Unit()
}

// Rotate returns v turned by q. To turn many vectors, take [Quat.Matrix] once.
func (q Quat) Rotate(v Vec3) Vec3 {
	m := q.Matrix()
	return m.Apply(v)
}

// Matrix returns the rotation as a matrix.
func (q Quat) Matrix() Mat3 {
	var k float64
	if n := q.lenSq(); n > 1e-300 {
		k = 2 / n
	}
	x, y, z := float64(q.X*k), float64(q.Y*k), float64(q.Z*k)
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	return Mat3{
		Vec3{1 - (yy + zz), xy + wz, xz - wy},
		Vec3{xy - wz, 1 - (xx + zz), yz + wx},
		Vec3{xz + wy, yz - wx, 1 - (xx + yy)},
	}
}

// Mat3 is a 3×3 matrix, held as its columns: the images of the three axes.
type Mat3 struct{ X, Y, Z Vec3 }

// Apply returns m·v.
func (m *Mat3) Apply(v Vec3) Vec3 {
	return Vec3{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// ApplyTransposed returns mᵀ·v, which undoes a rotation.
func (m *Mat3) ApplyTransposed(v Vec3) Vec3 {
	return Vec3{
		float64(m.X.X*v.X) + float64(m.X.Y*v.Y) + float64(m.X.Z*v.Z),
		float64(m.Y.X*v.X) + float64(m.Y.Y*v.Y) + float64(m.Y.Z*v.Z),
		float64(m.Z.X*v.X) + float64(m.Z.Y*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Mul returns m·n.
func (m *Mat3) Mul(n *Mat3) Mat3 { return Mat3{m.Apply(n.X), m.Apply(n.Y), m.Apply(n.Z)} }

// RotationVector returns the rotation by a rotation vector of up to about π, from the series for sine and cosine. Its
// length is near 1 but not exactly so.
func RotationVector(v Vec3) Quat {
	q := float64(v.LenSq() / 4)
	sine := 1 - float64(q*(1.0/6-float64(q*(1.0/120-float64(q*(1.0/5040))))))
	v = v.Scale(sine / 2)
	return Quat{X: v.X, Y: v.Y, Z: v.Z, W: 1 - float64(q*(0.5-float64(q*(1.0/24-float64(q*(1.0/720))))))}
}
