package wide

type vec struct{ x, y, z float32 }

func (q *Quad) xyz() vec { return vec{q.X, q.Y, q.Z} }

// quad repeats z in W, which takes the fewest shuffles to scatter.
func (a vec) quad() Quad { return Quad{a.x, a.y, a.z, a.z} }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float32) vec { return vec{float32(k * a.x), float32(k * a.y), float32(k * a.z)} }
func (a vec) dot(b vec) float32   { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

func (a vec) cross(b vec) vec {
	return vec{float32(a.y*b.z) - float32(a.z*b.y), float32(a.z*b.x) - float32(a.x*b.z), float32(a.x*b.y) - float32(a.y*b.x)}
}

// tangents returns two unit vectors at right angles to n and to each other, with no branch.
func tangents(n vec) [2]vec {
	sign := ifAbove(n.z, 0, 2) - 1
	f := -1 / (sign + n.z)
	g := float32(n.x * n.y * f)
	return [2]vec{
		{1 + float32(sign*n.x*n.x*f), float32(sign * g), 0 - float32(sign*n.x)},
		{g, sign + float32(n.y*n.y*f), 0 - n.y},
	}
}

// mat is a matrix, as its rows.
type mat struct{ x, y, z vec }

func (m *mat) apply(v vec) vec { return vec{m.x.dot(v), m.y.dot(v), m.z.dot(v)} }

func (f *Frame) rotate(v vec) vec {
	return f.X.xyz().times(v.x).plus(f.Y.xyz().times(v.y)).plus(f.Z.xyz().times(v.z))
}

// reciprocal is 0 where no impulse can move the bodies.
func reciprocal(k float32) float32 { return ifAbove(k, 1e-30, 1/k) }
