package wide

import "math"

// quat is a rotation of unit length. By θ about n, it has v = n·sin(θ/2) and w = cos(θ/2).
type quat struct {
	v vec
	w float32
}

func (q *Quad) quat() quat { return quat{q.xyz(), q.W} }

// turnedBy returns the rotation by a rotation vector of up to about π, from the series for sine and cosine.
func turnedBy(v vec) quat {
	q := v.dot(v)
	sine := 0.5 - float32(q*(1.0/48-float32(q*(1.0/3840-float32(q*(1.0/645120))))))
	cosine := 1 - float32(q*(1.0/8-float32(q*(1.0/384-float32(q*(1.0/46080))))))
	scale := 1 / sqrt(float32(q*sine*sine)+float32(cosine*cosine))
	return quat{v.times(float32(sine * scale)), float32(cosine * scale)}
}

// after returns the rotation that applies r and then q.
func (q quat) after(r quat) quat {
	return quat{r.v.times(q.w).plus(q.v.times(r.w)).plus(q.v.cross(r.v)), float32(q.w*r.w) - q.v.dot(r.v)}
}

func (q quat) inverse() quat { return quat{vec{-q.v.x, -q.v.y, -q.v.z}, q.w} }

// shortest returns the same rotation with w ≥ 0, so that its angle is at most π.
func (q quat) shortest() quat { return quat{q.v.times(ifAboveElse(0, q.w, -1, 1)), abs(q.w)} }

func (q quat) rotate(v vec) vec {
	t := q.v.cross(v.plus(v))
	return v.plus(t.times(q.w)).plus(q.v.cross(t))
}

// axes returns where the rotation takes X, Y and Z.
func (q quat) axes() mat {
	v, d := q.v, q.v.plus(q.v)
	xx, yy, zz := float32(v.x*d.x), float32(v.y*d.y), float32(v.z*d.z)
	xy, xz, yz := float32(v.x*d.y), float32(v.x*d.z), float32(v.y*d.z)
	w := d.times(q.w)
	return mat{vec{1 - (yy + zz), xy + w.z, xz - w.y}, vec{xy - w.z, 1 - (xx + zz), yz + w.x}, vec{xz + w.y, yz - w.x, 1 - (xx + yy)}}
}

// combine returns the sum of the rows, each times a number of v.
func (m *mat) combine(v vec) vec { return m.x.times(v.x).plus(m.y.times(v.y)).plus(m.z.times(v.z)) }

// tiny keeps a length that may be 0 from dividing by it.
const tiny = 1e-12

func hypot(x, y float32) float32 { return sqrt(float32(x*x) + float32(y*y)) }

// angleOf returns θ, from -π to π, given sin(θ/2) and cos(θ/2) ≥ 0 to any scale. Halving the angle twice more gives
// t = tan(θ/8), which is under 0.42, where seven terms of the arc tangent's series suffice.
func angleOf(sine, cosine float32) float32 {
	cosine += hypot(sine, cosine)
	t := sine / (cosine + hypot(sine, cosine) + tiny)
	u := float32(t * t)
	series := 1.0/7 - float32(u*(1.0/9-float32(u*(1.0/11-float32(u*(1.0/13))))))
	return float32(8 * t * (1 - float32(u*(1.0/3-float32(u*(1.0/5-float32(u*series)))))))
}

// unwrap adds to an angle the whole turns that bring it nearest to another.
func unwrap(angle, near float32) float32 {
	const rounder = 3 << 22 // adding it leaves no bits for a fraction
	turns := float32(float32((near-angle)*(1/(2*math.Pi)))+rounder) - rounder
	return angle + float32(turns*(2*math.Pi))
}

func clamp(x, low, high float32) float32 { return lesser(greater(x, low), high) }
