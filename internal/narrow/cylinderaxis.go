package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// The separating axis of a round cylinder and another shape is one of few: a face's or a cap's normal, the way from a
// vertex to the side or a rim, the way from an edge to the side or a rim, or the way between two rims. Only those of
// rims have no closed form, and Newton's method finds them.
const (
	// sideways is the cosine between a normal and the axis under which the whole line of the side is taken to touch.
	sideways = 0.07
	// alignment is how far two points may be from lying along a normal, in metres, and still be where the shapes meet.
	alignment = 1e-5
	// rimSteps bounds each search by Newton's method.
	rimSteps = 24
)

// cylinderAxis is findAxis where either shape is a cylinder.
func cylinderAxis(a, b *Collider, limit float64, x *axis) {
	if a.isElliptic() || b.isElliptic() {
		axisByGJK(a, b, limit, x)
		if x.separation <= limit {
			x.widenToSides(a, b)
			if a.convex.kind != ellipsoid && b.convex.kind != ellipsoid && !a.sphere && !b.sphere {
				x.preferFace(a, b)
			}
		}
		return
	}
	x.setFace(segmentPair, 0, geom.Vec3{}, -math.MaxFloat64)
	if x.tryFaces(faceOfA, a, b, limit) || x.tryFaces(faceOfB, b, a, limit) {
		return
	}
	best := axis{normal: x.normal, separation: x.separation}
	switch {
	case !b.isCylinder():
		best.normal = best.normal.Neg()
		best.tryEdges(b, a, limit)
		best.flip()
	case !a.isCylinder():
		best.tryEdges(a, b, limit)
	default:
		best.tryCylinders(a, b, limit)
	}
	if !best.crossed && best.separation <= limit {
		return
	}
	keepFace := x.separation >= best.separation-faceBias
	x.normal, x.separation, x.onA, x.onB, x.crossed = best.normal, best.separation, best.onA, best.onB, true
	if x.separation > limit {
		return
	}
	x.widenToSides(a, b)
	switch {
	case a.sphere || b.sphere:
		x.source = segmentPair
	case !keepFace:
		x.preferFace(a, b)
	}
}

// tryFaces takes the best face of reference if it is better than x, and reports whether that settles the matter.
func (x *axis) tryFaces(source axisSource, reference, incident *Collider, limit float64) bool {
	if len(reference.planes) == 0 {
		return false
	}
	face, separation := bestFace(reference, incident, limit+incident.convex.radius)
	if separation -= incident.convex.radius; separation <= x.separation+faceBias && separation <= limit {
		return false
	}
	n := reference.planes[face].Normal
	if x.setFace(source, face, n, separation); source == faceOfB {
		x.normal = n.Neg()
	}
	return separation > limit || separation > -faceBias && reference.overFace(face, incident.lowestVertex(n), 0)
}

// preferFace makes a face the source of x, if one is nearly square to it.
func (x *axis) preferFace(a, b *Collider) {
	x.source = segmentPair
	if face, along := a.faceAlong(x.normal); along >= nearlyFace {
		x.source, x.face = faceOfA, face
	} else if face, along := b.faceAlong(x.normal.Neg()); along >= nearlyFace {
		x.source, x.face = faceOfB, face
	}
}

// widenToSides replaces the point of a cylinder that touches with its side by the side's whole line, so that what lies
// along it gets two points. Of two lines that are a little askew, it keeps the stretch that is within faceBias of
// touching.
func (x *axis) widenToSides(a, b *Collider) {
	radii := a.convex.radius + b.convex.radius
	widen := func(c *Collider, n geom.Vec3, on *[2]geom.Vec3) {
		if c.isCapsule() {
			*on = [2]geom.Vec3(c.vertices)
		} else if c.isCylinder() && math.Abs(n.Dot(c.convex.v[1])) < sideways {
			*on, radii = c.lowestLine(n), radii+c.convex.half.X
		}
	}
	widen(a, x.normal.Neg(), &x.onA)
	widen(b, x.normal, &x.onB)

	across, run := x.normal.Cross(x.onA[1].Sub(x.onA[0])).Unit(), x.onB[1].Sub(x.onB[0])
	width, start, rate := math.Sqrt(2*faceBias*radii), across.Dot(x.onB[0].Sub(x.onA[0])), across.Dot(run)
	if rate != 0 && width > 0 {
		t0, t1 := clamp01((-width-start)/rate), clamp01((width-start)/rate)
		x.onB = [2]geom.Vec3{x.onB[0].AddScaled(run, min(t0, t1)), x.onB[0].AddScaled(run, max(t0, t1))}
	}
}

// tryEdges improves x by the edges and vertices of a, against the cylinder b. It sets crossed if one of them is better.
func (x *axis) tryEdges(a, b *Collider, limit float64) {
	if a.isCapsule() {
		ends := [2]geom.Vec3(a.vertices)
		if x.tryVertex(a, b, ends[0], limit); !a.sphere {
			x.tryVertex(a, b, ends[1], limit)
			x.tryEdge(a, b, &ends, func(geom.Vec3) bool { return true }, limit)
		}
		return
	}
	// What touches is within reach of the cylinder. A triangle has too few edges to gain by leaving any out.
	reach := max(limit, -x.separation) + faceBias
	all := a.convex.kind == triangle
	for i := 0; i < len(a.edges) && x.separation <= limit; i++ {
		e := &a.edges[i]
		ends := [2]geom.Vec3{a.vertices[e.A], a.vertices[e.B]}
		if all {
			x.tryEdge(a, b, &ends, func(n geom.Vec3) bool { return isOutward(n, ends, a.planes[0].Normal, a.centre) }, limit)
		} else if left, right := &a.planes[e.Left], &a.planes[e.Right]; b.mayReach(ends[0], ends[1], reach) {
			x.tryEdge(a, b, &ends, func(n geom.Vec3) bool { return isBetween(n, left.Normal, right.Normal) }, limit)
		}
	}
	for i := 0; i < len(a.vertices) && x.separation <= limit; i++ {
		if v := a.vertices[i]; all || b.mayReach(v, v, reach) {
			x.tryVertex(a, b, v, limit)
		}
	}
}

// isOutward reports whether n, which is square to an edge of a triangle, points away from the triangle.
func isOutward(n geom.Vec3, edge [2]geom.Vec3, normal, centre geom.Vec3) bool {
	inward := edge[1].Sub(edge[0]).Cross(normal)
	return inward.Dot(n)*inward.Dot(centre.Sub(edge[0])) <= 0
}

// isBetween reports whether n, which is square to an edge, lies between the normals of its faces.
func isBetween(n, left, right geom.Vec3) bool {
	middle := left.Add(right)
	return n.Dot(middle) >= left.Dot(middle)
}

// mayReach reports whether a segment may come within reach of a round cylinder.
func (c *Collider) mayReach(from, to geom.Vec3, reach float64) bool {
	p, q := c.convex.along(from.Sub(c.centre)), c.convex.along(to.Sub(c.centre))
	if top := c.convex.half.Y + reach; min(p.Y, q.Y) > top || max(p.Y, q.Y) < -top {
		return false
	}
	p.Y, q.Y = 0, 0
	radius := c.convex.half.X + reach
	return nearestOnSegment(p, q, geom.Vec3{}).LenSq() <= radius*radius
}

// take makes x an axis between two points or segments.
func (x *axis) take(n geom.Vec3, separation float64, onA, onB [2]geom.Vec3) {
	x.normal, x.separation, x.onA, x.onB, x.crossed = n, separation, onA, onB, true
}

// tryVertex tries the way from a vertex of a to the side or the rim of b.
func (x *axis) tryVertex(a, b *Collider, v geom.Vec3, limit float64) {
	up, p := b.convex.v[1], v.Sub(b.centre)
	y := up.Dot(p)
	out := p.AddScaled(up, -y)
	beside, beyond := out.Len()-b.convex.half.X, math.Abs(y)-b.convex.half.Y
	if beyond > 0 && beside <= 0 {
		return // it is over a cap
	}
	distance := beside
	if out = out.Unit(); out.LenSq() == 0 {
		out = b.convex.v[0]
	}
	if beyond > 0 {
		out = out.Scale(beside).AddScaled(up, math.Copysign(beyond, y))
		distance, out = out.Len(), out.Unit()
	}
	if distance-a.convex.radius <= x.separation {
		return
	}
	// It counts only if no other vertex is ahead of it, unless it still shows that the shapes are far apart.
	ahead := out.Dot(v) - a.minAlong(out)
	if separation := distance - ahead - a.convex.radius; ahead < 1e-9 || separation > limit {
		on := v.AddScaled(out, -distance)
		x.take(out.Neg(), separation, a.edgeAlong(v, up), [2]geom.Vec3{on, on})
	}
}

// edgeAlong returns the edge from a vertex that runs nearly along a direction, or else the vertex alone.
func (c *Collider) edgeAlong(v, direction geom.Vec3) [2]geom.Vec3 {
	for i := 0; i < len(c.edges) && !c.isCapsule(); i++ {
		if from, to := c.vertices[c.edges[i].A], c.vertices[c.edges[i].B]; from == v || to == v {
			if math.Abs(to.Sub(from).Unit().Dot(direction)) > nearlyFace {
				return [2]geom.Vec3{from, to}
			}
		}
	}
	return [2]geom.Vec3{v, v}
}

// tryEdge tries the ways from an edge of a to the side and to the rim of b. outward tells the edge's own normals.
func (x *axis) tryEdge(a, b *Collider, edge *[2]geom.Vec3, outward func(geom.Vec3) bool, limit float64) {
	run := edge[1].Sub(edge[0])
	normals, count := b.normalsFrom(edge[0], run.Unit())
	for i, n := range normals[:count] {
		if !outward(n) {
			continue
		}
		separation := b.minAlong(n) - n.Dot(edge[0]) - a.convex.radius
		if separation <= x.separation {
			continue
		}
		// The edge's line may meet the cylinder beyond the edge's ends.
		if i == 0 {
			if line := b.lowestLine(n); separation > limit || offAxis(edge, &line, n).LenSq() < alignment*alignment {
				x.take(n, separation, *edge, line)
			}
		} else {
			on := b.lowestVertex(n)
			if t := on.Sub(edge[0]).Dot(run); separation > limit || t >= 0 && t <= run.LenSq() {
				x.take(n, separation, *edge, [2]geom.Vec3{on, on})
			}
		}
	}
}

// offAxis returns the part that is square to n of the shortest way between two segments.
func offAxis(a, b *[2]geom.Vec3, n geom.Vec3) geom.Vec3 {
	p, q := nearestPoints(a, b)
	way := q.Sub(p)
	return way.AddScaled(n, -n.Dot(way))
}

// normalsFrom returns the directions from a line, of unit direction e, to the side of a round cylinder and, if there is
// one, to its nearer rim. Seen along the line, the cylinder is an ellipse that is drawn out along its minor axis v.
func (c *Collider) normalsFrom(point, e geom.Vec3) (normals [2]geom.Vec3, count int) {
	up, radius, to := c.convex.v[1], c.convex.half.X, c.centre.Sub(point)
	u := up.Cross(e)
	sine := u.Len()
	if sine < 1e-7 {
		if normals[0] = to.AddScaled(e, -e.Dot(to)).Unit(); normals[0].LenSq() == 0 {
			normals[0] = c.convex.v[0]
		}
		return normals, 1
	}
	u = u.Scale(math.Copysign(1/sine, u.Dot(to)))
	v := e.Cross(u)
	v = v.Scale(math.Copysign(1, v.Dot(to)))
	slope, ok := ellipseNormal(radius, float64(radius*max(math.Abs(up.Dot(e)), 1e-9)), u.Dot(to), v.Dot(to)-float64(c.convex.half.Y*sine))
	return [2]geom.Vec3{u, v.AddScaled(u, slope).Unit()}, 1 + bit(ok)
}

// ellipseNormal finds the normal (slope, 1) of an ellipse, with half axes a ≥ b, that passes through (x, y), where
// x ≥ 0. If y < 0 there may be none. The normal (m, a) belongs to the point (a·m, b²)/√(b² + m²), and passes through
// (x, y) where
//
//	G(m) = a·x - y·m - (a² - b²)·m/√(b² + m²) = 0
//
// G is convex and G(0) ≥ 0, so Newton's method comes to its first root from the left, and never passes it.
func ellipseNormal(a, b, x, y float64) (slope float64, ok bool) {
	ax, bb := float64(a*x), float64(b*b)
	focal, m := float64(a*a)-bb, 0.0
	if ax >= focal {
		if y <= 0 {
			return 0, false
		}
		m = (ax - focal) / y
	}
	for range rimSteps {
		square := bb + float64(m*m)
		share := focal / math.Sqrt(square)
		fall := y + float64(share*bb)/square
		if !(fall > 0) {
			return 0, false
		}
		step := (ax - float64(m*(y+share))) / fall
		if m += step; step <= 1e-5*m {
			break
		}
	}
	return m / a, m < 1e100
}

// tryCylinders improves x, which holds the better cap of two round cylinders, by their sides and rims.
func (x *axis) tryCylinders(a, b *Collider, limit float64) {
	for k, pair := range [2][2]*Collider{{a, b}, {b, a}} {
		normals, count := pair[1].normalsFrom(pair[0].centre, pair[0].convex.v[1])
		for _, n := range normals[:count] {
			if k == 1 {
				n = n.Neg()
			}
			if separation := cylinderSeparation(a, b, n); separation > x.separation {
				x.normal, x.separation, x.crossed = n, separation, true
			}
		}
		if x.separation > limit {
			return
		}
	}
	// Unless the shapes meet along that axis, two rims are nearest, and the axis must tilt toward where they do.
	x.onA, x.onB = a.lowestPart(x.normal.Neg()), b.lowestPart(x.normal)
	off, tilt := offAxis(&x.onA, &x.onB, x.normal), a.convex.v[1].Cross(b.convex.v[1]).Len()
	if x.crossed && off.LenSq() < alignment*alignment {
		return
	}
	if max(math.Abs(x.normal.Dot(a.convex.v[1])), math.Abs(x.normal.Dot(b.convex.v[1]))) > 1-1e-8 {
		if x.crossed, off = false, capOffset(a, b, x.normal, tilt); off.LenSq() < alignment*alignment {
			return
		}
	}
	n, separation := climbRims(a, b, x.normal.AddScaled(off.Unit(), 1e-7+float64(1e-4*tilt)).Unit(), limit)
	onA, onB := a.lowestVertex(n.Neg()), b.lowestVertex(n)
	if separation > limit || onB.Sub(onA).AddScaled(n, -separation).LenSq() < faceBias*faceBias {
		x.take(n, separation, [2]geom.Vec3{onA, onA}, [2]geom.Vec3{onB, onB})
		return
	}
	// Newton's method has stalled, as it may on rims that are all but tangent.
	axisByGJK(a, b, limit, x)
}
func cylinderSeparation(a, b *Collider, n geom.Vec3) float64 {
	return n.Dot(b.centre.Sub(a.centre)) - a.convex.cylinderReach(n) - b.convex.cylinderReach(n)
}

// lowestPart returns the line or the point of a cylinder that is farthest back along n.
func (c *Collider) lowestPart(n geom.Vec3) [2]geom.Vec3 {
	line := c.lowestLine(n)
	if lean := n.Dot(c.convex.v[1]); math.Abs(lean) > 1e-7 {
		line[bit(lean < 0)] = line[bit(lean > 0)]
	}
	return line
}

// capOffset is offAxis where n is the normal of a cap. It is zero if the cap is as good an axis as any.
func capOffset(a, b *Collider, n geom.Vec3, tilt float64) geom.Vec3 {
	reference, incident, sign := a, b, 1.0
	if math.Abs(n.Dot(b.convex.v[1])) > math.Abs(n.Dot(a.convex.v[1])) {
		reference, incident, sign = b, a, -1
	}
	radius := reference.convex.half.X
	way := incident.centre.Sub(reference.centre)
	if tilt*incident.convex.half.X < faceBias/4 {
		radius += incident.convex.half.X // the whole cap is lowest
	} else {
		line := incident.lowestPart(n.Scale(sign))
		flat := func(p geom.Vec3) geom.Vec3 { return p.AddScaled(n, n.Dot(reference.centre.Sub(p))) }
		way = nearestOnSegment(flat(line[0]), flat(line[1]), reference.centre).Sub(reference.centre)
	}
	way = way.AddScaled(n, -n.Dot(way))
	return way.Unit().Scale(float64(sign * max(0, way.Len()-radius)))
}

// climbRims turns n to where the separation s of two rims is greatest. With p and q the rims' farthest points, the
// gradient of s is q - p. As n turns along a rim's tangent t, its point moves k = radius/|n × axis| times as fast, so
// the step δ of Newton's method solves, in the plane square to n:
//
//	(kA·tA·tAᵀ + kB·tB·tBᵀ + s)·δ = q - p
func climbRims(a, b *Collider, n geom.Vec3, limit float64) (geom.Vec3, float64) {
	const longestStep, retreats = 0.5, 10
	separation := cylinderSeparation(a, b, n)
	for step := 0; step < rimSteps && separation <= limit; step++ {
		gradient := b.lowestVertex(n).Sub(a.lowestVertex(n.Neg()))
		if gradient = gradient.AddScaled(n, -n.Dot(gradient)); gradient.LenSq() < alignment*alignment {
			break
		}
		tA, tB := n.Cross(a.convex.v[1]), n.Cross(b.convex.v[1])
		kA, kB := a.convex.half.X/max(tA.Len(), 1e-12), b.convex.half.X/max(tB.Len(), 1e-12)
		tA, tB = tA.Unit(), tB.Unit()
		// In overlap s is negative, and is left out to keep the step uphill.
		s, across := max(separation, 1e-9), n.Cross(tA)
		cos, sin := tB.Dot(tA), tB.Dot(across)
		xx, xy, yy := kA+float64(kB*cos*cos)+s, float64(kB*cos*sin), float64(kB*sin*sin)+s
		gx, gy := gradient.Dot(tA), gradient.Dot(across)
		turn := tA.Scale(float64(yy*gx)-float64(xy*gy)).AddScaled(across, float64(xx*gy)-float64(xy*gx))
		turn = turn.Scale(1 / max(float64(xx*yy)-float64(xy*xy), turn.Len()/longestStep))

		before := separation
		for i := 0; i < retreats && separation == before; i++ {
			next := n.Add(turn).Unit()
			if got := cylinderSeparation(a, b, next); got > before {
				n, separation = next, got
			}
			turn = turn.Scale(0.25)
		}
		if separation == before {
			break
		}
	}
	return n, separation
}
