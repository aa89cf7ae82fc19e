package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// next returns the corner after i.
func next(i int) int { return 0b001001 >> (2 * uint(i) & 7) & 3 }

// capsuleTriangle is [Closest] for the capsule from a to b and a triangle.
func capsuleTriangle(a, b geom.Vec3, radius float64, tri *[3]geom.Vec3, within float64, out *Contact) bool {
	e0, e1 := tri[1].Sub(tri[0]), tri[2].Sub(tri[1])
	n := e0.Cross(e1)
	nn := n.LenSq()
	if !(nn > parallel*e0.LenSq()*e1.LenSq()) {
		p, q := longestEdge(tri)
		return capsuleCapsule(a, b, radius, p, q, 0, within, out)
	}
	// Heights are in lengths of 1/|n|. Let a be the end that is nearer the plane.
	ha, hb := n.Dot(a.Sub(tri[0])), n.Dot(b.Sub(tri[0]))
	if math.Abs(hb) < math.Abs(ha) {
		a, b, ha, hb = b, a, hb, ha
	}
	reach := math.Abs(radius+within) + tolerance
	reachSq, crosses := float64(reach*reach*nn), ha*hb < 0
	if !crosses && ha*ha > reachSq {
		return false
	}

	// The point of the segment that is nearest the plane is either over the face, or an edge is nearer.
	var share float64
	if crosses {
		share = ha / (ha - hb)
	}
	overFace, edges := true, 0
	for i := range tri {
		e := tri[next(i)].Sub(tri[i])
		outward := e.Cross(n)
		oa, ob := outward.Dot(a.Sub(tri[i])), outward.Dot(b.Sub(tri[i]))
		if oa <= 0 && ob <= 0 {
			continue
		}
		if most := float64(reachSq * e.LenSq()); oa > 0 && ob > 0 && oa*oa > most && ob*ob > most {
			return false
		}
		edges |= 1 << i
		overFace = overFace && oa+float64(share*(ob-oa)) <= 0
	}
	s := b.Sub(a)
	switch {
	case overFace && crosses:
		return trianglePenetration(a, s, radius, tri, n, a.AddScaled(s, share), within, out)
	case overFace:
		per := 1 / math.Sqrt(nn)
		if hb < 0 {
			per = -per
		}
		normal, height := n.Scale(per), float64(ha*per)
		return out.set(a.AddScaled(normal, -height), normal, height-radius, within)
	}

	var point, between geom.Vec3
	least := unlimited
	for i := range tri {
		if edges>>i&1 != 0 {
			e := tri[next(i)].Sub(tri[i])
			if d, v := betweenSegments(a.Sub(tri[i]), s, e); d.LenSq() < least {
				point, between, least = tri[i].AddScaled(e, v), d, d.LenSq()
			}
		}
	}
	if least > reach*reach || least == unlimited {
		return false
	}
	if least <= tolerance*tolerance {
		return trianglePenetration(a, s, radius, tri, n, point, within, out)
	}
	distance := math.Sqrt(least)
	return out.set(point, between.Scale(1/distance), distance-radius, within)
}

func longestEdge(tri *[3]geom.Vec3) (p, q geom.Vec3) {
	p, q = tri[0], tri[1]
	for i := 1; i < 3; i++ {
		if tri[next(i)].Sub(tri[i]).LenSq() > q.Sub(p).LenSq() {
			p, q = tri[i], tri[next(i)]
		}
	}
	return p, q
}

// trianglePenetration finds the shortest way out for a segment that meets the triangle at a point. Their difference is
// a prism, so the way is through one of its five faces.
func trianglePenetration(a, s geom.Vec3, radius float64, tri *[3]geom.Vec3, n, point geom.Vec3, within float64, out *Contact) bool {
	normal := n.Unit()
	ha := normal.Dot(a.Sub(tri[0]))
	hb := ha + normal.Dot(s)
	if ha+hb < 0 {
		normal, ha, hb = normal.Neg(), -ha, -hb
	}
	separation := min(ha, hb)
	if separation > -tolerance {
		return out.set(point, normal, separation-radius, within)
	}
	if point = a.AddScaled(normal, -separation); hb < ha {
		point = point.Add(s)
	}
	for i := range tri {
		o, e := a.Sub(tri[i]), tri[next(i)].Sub(tri[i])
		m, _, ok := areaNormal(e, s)
		if m = m.Unit(); m.Dot(e.Cross(n)) < 0 {
			m = m.Neg()
		}
		if g := m.Dot(o); ok && g > separation {
			_, v := betweenSegments(o, s, e)
			point, normal, separation = tri[i].AddScaled(e, v), m, g
		}
	}
	return out.set(point, normal, separation-radius, within)
}

// sweepCapsuleTriangle is [Sweep] for the capsule from a to b and a triangle.
func sweepCapsuleTriangle(a, b geom.Vec3, radius float64, tri *[3]geom.Vec3, dir geom.Vec3, limit float64, out *Contact) bool {
	if limit > maxSweep {
		limit = maxSweep
	}
	e0, e1 := tri[1].Sub(tri[0]), tri[2].Sub(tri[1])
	n := e0.Cross(e1)
	nn := n.LenSq()
	if !(nn > parallel*e0.LenSq()*e1.LenSq()) {
		p, q := longestEdge(tri)
		return sweepCapsuleCapsule(a, b, radius, p, q, 0, dir, limit, out)
	}
	// Heights are in lengths of 1/|n|, on the capsule's side of the plane. Let a be the lower end.
	length, sign := math.Sqrt(nn), 1.0
	low, high, rate := n.Dot(a.Sub(tri[0])), n.Dot(b.Sub(tri[0])), -n.Dot(dir)
	if low+high < 0 {
		low, high, rate, sign = -low, -high, -rate, -1
	}
	if high < low {
		a, b, low, high = b, a, high, low
	}
	reach := float64((radius + tolerance) * length)
	apart := low > reach
	if apart && low-reach > rate*limit {
		return false
	}

	// The capsule can touch the plane only from start to end. In that time it must be beyond an edge to hit it.
	var w segmentSweep
	w.start(a, b, radius, dir, limit)
	start, end, clearance := 0.0, limit, low-float64(w.radius*length)
	if apart {
		start = (low - reach) / rate
	}
	if rate*end > high+reach {
		end = (high + reach) / rate
	}
	landing, lands := 0.0, clearance > 0 && rate > 0
	if lands {
		landing = clearance / rate
	}
	edges := 0
	for i := range tri {
		e := tri[next(i)].Sub(tri[i])
		outward := e.Cross(n)
		least, most, drift := outward.Dot(a.Sub(tri[i])), outward.Dot(b.Sub(tri[i])), outward.Dot(dir)
		lands = lands && least+float64(drift*landing) <= 0
		if most < least {
			least, most = most, least
		}
		from, to := float64(drift*start), float64(drift*end)
		if drift < 0 {
			from, to = to, from
		}
		if least += from; least > 0 && least*least > reach*reach*e.LenSq() {
			return false
		}
		if most+to >= 0 {
			edges |= 1 << i
		}
	}
	if !apart {
		var c Contact
		if capsuleTriangle(a, b, radius, tri, tolerance, &c) {
			return out.set(c.Point, c.Normal, 0, limit)
		}
	}
	if lands {
		normal := n.Scale(sign / length)
		return out.set(a.AddScaled(dir, landing).AddScaled(normal, -w.radius), normal, landing, limit)
	}
	for i := range tri {
		if edges>>i&1 != 0 {
			w.against(tri[i], tri[next(i)])
		}
	}
	return w.result(0, out)
}
