package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// parallel is the square of the sine of the least angle whose cross product has a direction worth trusting.
const parallel = 1e-16

// areaNormal returns the cross product of two edges and its square, and whether they span a plane.
func areaNormal(u, v geom.Vec3) (n geom.Vec3, nn float64, ok bool) {
	n = u.Cross(v)
	nn = n.LenSq()
	return n, nn, nn > parallel*u.LenSq()*v.LenSq()
}

// fraction returns top/bottom clamped to [0, 1]. bottom may be 0 but not negative.
func fraction(top, bottom float64) float64 {
	if top <= 0 {
		return 0
	}
	if top >= bottom {
		return 1
	}
	return top / bottom
}

// perpendicular returns a unit vector across v, which is +Y if v is zero.
func perpendicular(v geom.Vec3) geom.Vec3 {
	if v.X == 0 && v.Y == 0 {
		return geom.V(0, 1, 0)
	}
	if math.Abs(v.Z) > math.Abs(v.Y) {
		return geom.V(-v.Z, 0, v.X).Unit()
	}
	return geom.V(-v.Y, v.X, 0).Unit()
}

// betweenSegments returns the shortest vector from the segment v·e to the segment o + u·s, and v.
func betweenSegments(o, s, e geom.Vec3) (geom.Vec3, float64) {
	ss, ee := s.LenSq(), e.LenSq()
	var u float64
	if ss > 0 {
		// Where the lines come nearest, by cross products, which stay accurate as the lines turn parallel.
		m := s.Cross(e)
		u = fraction(e.Cross(o).Dot(m), m.LenSq())
	}
	v := fraction(o.AddScaled(s, u).Dot(e), ee)
	o = o.AddScaled(e, -v)
	u = fraction(-o.Dot(s), ss)
	o = o.AddScaled(s, u)
	if o.LenSq() < 1e-8 {
		o = orthogonalise(o, s, e, u > 0 && u < 1, v > 0 && v < 1)
	}
	return o, v
}

// orthogonalise takes out of a short vector the rounding that tilts it along segments that it should be square to.
func orthogonalise(d, s, e geom.Vec3, toS, toE bool) geom.Vec3 {
	if m, mm, ok := areaNormal(s, e); ok && toS && toE && mm > 1e-8*s.LenSq()*e.LenSq() {
		return m.Scale(d.Dot(m) / mm)
	}
	if toS {
		d = d.AddScaled(s, -d.Dot(s)/s.LenSq())
	}
	if toE {
		d = d.AddScaled(e, -d.Dot(e)/e.LenSq())
	}
	return d
}

func capsuleCapsule(a, b geom.Vec3, radius float64, p, q geom.Vec3, other, within float64, out *Contact) bool {
	s, e := b.Sub(a), q.Sub(p)
	normal, v := betweenSegments(a.Sub(p), s, e)
	distance := normal.Len()
	separation := distance - radius - other
	if separation > within {
		return false
	}
	if distance > tolerance {
		normal = normal.Scale(1 / distance)
	} else if n, _, ok := areaNormal(s, e); ok {
		normal = n.Unit()
	} else if s.LenSq() > e.LenSq() {
		normal = perpendicular(s)
	} else {
		normal = perpendicular(e)
	}
	return out.set(p.AddScaled(e, v).AddScaled(normal, other), normal, separation, within)
}

func sweepCapsuleCapsule(a, b geom.Vec3, radius float64, p, q geom.Vec3, other float64, dir geom.Vec3, limit float64, out *Contact) bool {
	var c Contact
	if !capsuleCapsule(a, b, radius, p, q, other, unlimited, &c) {
		return false
	}
	if c.Distance <= tolerance {
		return out.set(c.Point, c.Normal, 0, limit)
	}
	if c.Distance > -c.Normal.Dot(dir)*limit {
		return false
	}
	var w segmentSweep
	w.start(a, b, radius+other, dir, limit)
	w.against(p, q)
	return w.result(other, out)
}

// segmentSweep moves a segment until it is within a radius of others, from all of which it starts farther.
type segmentSweep struct {
	a, s, dir geom.Vec3
	radius    float64
	// The first hit so far. Its point is on the other segment, and its normal has any length.
	distance      float64
	point, normal geom.Vec3
	found         bool
}

func (w *segmentSweep) start(a, b geom.Vec3, radius float64, dir geom.Vec3, limit float64) {
	if radius < tolerance {
		radius = tolerance // or rounding would let one line slip past another in its plane
	}
	w.a, w.s, w.dir, w.radius, w.distance = a, b.Sub(a), dir, radius, limit
}

// result writes the hit, with its point moved out by the other's own radius.
func (w *segmentSweep) result(other float64, out *Contact) bool {
	if !w.found {
		return false
	}
	normal := w.dir.Neg()
	if length := w.normal.Len(); length > 0 {
		normal = w.normal.Scale(1 / length)
	}
	return out.set(w.point.AddScaled(normal, other), normal, w.distance, unlimited)
}

// against casts a ray at the difference of the two segments: a parallelogram, with a capsule along each side.
func (w *segmentSweep) against(p, q geom.Vec3) {
	o, e := w.a.Sub(p), q.Sub(p)
	if w.s == (geom.Vec3{}) {
		w.side(o, e, p, 1)
		return
	}
	if m, mm, ok := areaNormal(w.s, e); ok {
		normal, height, rate := m, m.Dot(o), -m.Dot(w.dir)
		if height < 0 {
			normal, height, rate = m.Neg(), -height, -rate
		}
		if height -= float64(w.radius * math.Sqrt(mm)); height > 0 {
			if height > rate*w.distance {
				return
			}
			t := height / rate
			x := o.AddScaled(w.dir, t)
			if u, v := e.Cross(x).Dot(m), w.s.Cross(x).Dot(m); u >= 0 && u <= mm && v >= 0 && v <= mm {
				w.distance, w.point, w.normal, w.found = min(t, w.distance), p.AddScaled(e, v/mm), normal, true
				return
			}
		}
	}
	w.side(o, e, p, 1)
	w.side(o.Add(w.s), e, p, 1)
	w.side(o, w.s.Neg(), p, 0)
	w.side(o.Sub(e), w.s.Neg(), q, 0)
}

// side casts a ray from o at the capsule from 0 to e. A hit at v·e touches the other segment at base + slide·v·e.
func (w *segmentSweep) side(o, e, base geom.Vec3, slide float64) {
	ee, rr := e.LenSq(), float64(w.radius*w.radius)
	across := w.dir.Cross(e)
	if k, cc := o.Dot(across), across.LenSq(); k*k > rr*cc && cc > 1e-12*ee {
		return
	}
	var v float64
	if ee > 0 {
		per := 1 / ee
		rate := float64(w.dir.Dot(e) * per)
		v = float64(o.Dot(e) * per)
		// Enter the endless cylinder. If that is beyond an end, only the sphere there can be hit.
		if flat := o.AddScaled(e, -v); flat.LenSq() > rr || v > 0 && v < 1 {
			d := w.dir.AddScaled(e, -rate)
			t := enterSphere(flat, d, rr)
			if !(t <= w.distance) {
				return
			}
			if v += float64(rate * t); v > 0 && v < 1 {
				// A thin capsule's normal is the small difference of large vectors, so square it to the axis again.
				w.distance, w.point, w.normal, w.found = t, base.AddScaled(e, float64(v*slide)), e.Cross(flat.AddScaled(d, t).Cross(e)), true
				return
			}
		}
		if v = fraction(v, 1); v > 0 {
			o = o.Sub(e)
		}
	}
	if t := enterSphere(o, w.dir, rr); t <= w.distance {
		w.distance, w.point, w.normal, w.found = t, base.AddScaled(e, float64(v*slide)), o.AddScaled(w.dir, t), true
	}
}

// enterSphere works back from the ray's nearest point to the centre, which stays accurate far away.
func enterSphere(o, d geom.Vec3, rr float64) float64 {
	toward := -o.Dot(d)
	if toward <= 0 {
		return unlimited
	}
	per := 1 / d.LenSq()
	nearest := float64(toward * per)
	inside := rr - o.AddScaled(d, nearest).LenSq()
	if !(inside >= 0) {
		return unlimited
	}
	if t := nearest - math.Sqrt(inside*per); t > 0 {
		return t
	}
	return 0
}
