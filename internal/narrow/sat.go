package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

const (
	// faceBias is how much better, in metres, another axis must be to displace a face. Faces give steady manifolds.
	faceBias = 0.0005
	// nearlyFace is the cosine of the angle within which an axis between edges is taken as the nearest face's.
	nearlyFace = 0.998
	// shallow is the overlap up to which a corner that lies over a face settles the matter without edges.
	shallow = 0.02
	// manyPairs is the number of pairs of vertices above which separating axes cost more than GJK.
	manyPairs = 1200
)

type axisSource uint8

const (
	segmentPair axisSource = iota // onA and onB are edges, capsules or points
	faceOfA
	faceOfB
	witnesses // onA and onB are the nearest points, and no face has been looked for yet
)

// axis is the direction along which two shapes are farthest apart or least deep in each other.
type axis struct {
	normal geom.Vec3 // from A to B
	// separation is negative in overlap. It is never more than the true distance.
	separation float64
	source     axisSource
	face       int
	onA, onB   [2]geom.Vec3
	// crossed says that onA and onB hold a pair of edges to fall back on, if the faces turn out not to overlap.
	crossed bool
	// nearest is where a climb over two hulls ended, for the next between the same two to start from.
	nearest Nearest
}

func (x *axis) setFace(from axisSource, face int, normal geom.Vec3, separation float64) {
	x.source, x.face, x.normal, x.separation, x.crossed = from, face, normal, separation, false
}

func (x *axis) flip() {
	x.normal, x.onA, x.onB = x.normal.Neg(), x.onB, x.onA
	if x.source == faceOfA {
		x.source = faceOfB
	}
}

// findAxis is the separating axis test (SAT) between a feature a and a body b. Once the separation is known to exceed
// limit, it returns with only the normal and the separation set.
func (f *Finder) findAxis(a, b *Collider, limit float64, x *axis) {
	if mayClimb(a, b) && f.axisByClimbing(a, b, limit, x) {
		return
	}
	a.unfold()
	b.unfold()
	switch {
	case a.isCylinder() || b.isCylinder():
		cylinderAxis(a, b, limit, x)
	case a.smooth() || b.smooth() || len(a.vertices)*len(b.vertices) > manyPairs && !a.isCapsule() && !b.isCapsule():
		axisByGJK(a, b, limit, x)
	case a.isCapsule() && b.isCapsule():
		x.onA, x.onB = [2]geom.Vec3(a.vertices), [2]geom.Vec3(b.vertices)
		x.setSegments(a.convex.radius + b.convex.radius)
	case b.isCapsule():
		polytopeCapsuleAxis(a, b, limit, x)
	case a.isCapsule():
		polytopeCapsuleAxis(b, a, limit, x)
		x.flip()
	default:
		f.polytopeAxis(a, b, limit, x)
	}
}

// setSegments makes x the axis of the two capsules whose cores are onA and onB.
func (x *axis) setSegments(radii float64) {
	x.source = segmentPair
	p, q := nearestPoints(&x.onA, &x.onB)
	apart := q.Sub(p)
	size := apart.Len()
	if x.separation = size - radii; size > 1e-9 {
		x.normal = apart.Scale(1 / size)
		return
	}
	// The cores meet, so any direction square to both will do.
	along := x.onA[1].Sub(x.onA[0])
	if x.normal = along.Cross(x.onB[1].Sub(x.onB[0])).Unit(); x.normal == (geom.Vec3{}) {
		x.normal = perpendicularUp(along.Add(x.onB[1].Sub(x.onB[0]).Scale(2)))
	}
}

// perpendicularUp returns a unit vector square to v, as near to upward as is safe.
func perpendicularUp(v geom.Vec3) geom.Vec3 {
	v = v.Unit()
	if math.Abs(v.Y) > 0.9 {
		return geom.Vec3{X: 1}.AddScaled(v, -v.X).Unit()
	}
	return geom.Vec3{Y: 1}.AddScaled(v, -v.Y).Unit()
}

func clamp01(t float64) float64 { return fraction(t, 1) }

// nearestOnSegment returns the point of a segment that is nearest to p.
func nearestOnSegment(from, to, p geom.Vec3) geom.Vec3 {
	d := to.Sub(from)
	t, size := d.Dot(p.Sub(from)), d.LenSq()
	switch {
	case t <= 0:
		return from
	case t >= size:
		return to
	}
	return from.AddScaled(d, t/size)
}

// nearestPoints returns the nearest points of two segments, either of which may be a point.
func nearestPoints(a, b *[2]geom.Vec3) (onA, onB geom.Vec3) {
	u, v, w := a[1].Sub(a[0]), b[1].Sub(b[0]), a[0].Sub(b[0])
	uu, vv, uv := u.LenSq(), v.LenSq(), u.Dot(v)
	switch {
	case vv == 0:
		return nearestOnSegment(a[0], a[1], b[0]), b[0]
	case uu == 0:
		return a[0], nearestOnSegment(b[0], b[1], a[0])
	}
	s := 0.0
	if skew := float64(uu*vv) - float64(uv*uv); skew > 1e-12*uu*vv {
		s = clamp01((float64(uv*v.Dot(w)) - float64(vv*u.Dot(w))) / skew)
	}
	onB = nearestOnSegment(b[0], b[1], a[0].AddScaled(u, s))
	return nearestOnSegment(a[0], a[1], onB), onB
}

// polytopeCapsuleAxis takes a shape with faces and a sphere or a capsule.
func polytopeCapsuleAxis(a, b *Collider, limit float64, x *axis) {
	ends := (*[2]geom.Vec3)(b.vertices)
	best, face := -math.MaxFloat64, 0
	for i := range a.planes {
		p := &a.planes[i]
		if h := min(p.Normal.Dot(ends[0]), p.Normal.Dot(ends[1])) - p.Offset; h > best {
			best, face = h, i
		}
	}
	normal := a.planes[face].Normal
	x.setFace(faceOfA, face, normal, best-b.convex.radius)
	if x.separation > limit || best > -shallow && a.overFace(face, b.lowestVertex(normal), 0) {
		return
	}
	if best <= 0 && (b.sphere && a.convex.kind != triangle || !b.sphere && capsulePenetrates(a, b, best, x)) {
		return
	}

	// The cores are apart, and an edge is nearest.
	apart := a.nearestEdge(face, b, &x.onA)
	if size := apart.Len(); size > 1e-9 {
		x.onB, x.separation, x.crossed = *ends, size-b.convex.radius, true
		// A capsule that lies across the rim of a face needs two points to lie still.
		if x.normal = apart.Scale(1 / size); b.sphere || x.normal.Dot(normal) < 0.9999 {
			x.source = segmentPair
		}
	}
}

// nearestEdge writes the edge that is nearest to the core of a capsule, and returns the vector from one to the other. It is
// most often the side of the given face that the capsule's lower end is farthest beyond.
func (c *Collider) nearestEdge(face int, capsule *Collider, edge *[2]geom.Vec3) (apart geom.Vec3) {
	ends, loop, up := (*[2]geom.Vec3)(capsule.vertices), c.faces[face], c.winding(face)
	low, most, from := capsule.lowestVertex(c.planes[face].Normal), -math.MaxFloat64, &c.vertices[loop[len(loop)-1]]
	for _, i := range loop {
		to := &c.vertices[i]
		run := to.Sub(*from)
		beyond := run.Cross(up).Dot(low.Sub(*from))
		if score := beyond * math.Abs(beyond) / run.LenSq(); score > most {
			most, edge[0], edge[1] = score, *from, *to
		}
		from = to
	}
	p, q := nearestPoints(edge, ends)
	apart = q.Sub(p)
	least := apart.LenSq()
	if -c.minAlong(apart.Neg())-apart.Dot(p) <= 1e-9*least {
		return apart // no vertex is nearer
	}
	for i := range c.edges {
		e := &c.edges[i]
		if c.convex.kind != triangle && !c.inFrontOfEdge(e, ends[0]) && !c.inFrontOfEdge(e, ends[1]) {
			continue
		}
		side := [2]geom.Vec3{c.vertices[e.A], c.vertices[e.B]}
		p, q := nearestPoints(&side, ends)
		if d := q.Sub(p).LenSq(); d < least {
			least, apart, *edge = d, q.Sub(p), side
		}
	}
	return apart
}

// inFrontOfEdge reports whether p is in front of either face of an edge.
func (c *Collider) inFrontOfEdge(e *shape.Edge, p geom.Vec3) bool {
	return height(&c.planes[e.Left], p) > 0 || height(&c.planes[e.Right], p) > 0
}

// capsulePenetrates reports whether the segment of the capsule b enters a. x holds the best face, with the segment at
// height best over it, and is replaced if an edge gives a shorter way out.
func capsulePenetrates(a, b *Collider, best float64, x *axis) bool {
	ends := (*[2]geom.Vec3)(b.vertices)
	if a.convex.kind == triangle && max(height(&a.planes[0], ends[0]), height(&a.planes[0], ends[1])) < 0 {
		return false
	}
	run := ends[1].Sub(ends[0])
	for i := range a.edges {
		e := &a.edges[i]
		from, to := a.vertices[e.A], a.vertices[e.B]
		var n geom.Vec3
		if a.convex.kind == triangle {
			if n = to.Sub(from).Cross(run); n.Dot(a.centre.Sub(from)) > 0 {
				n = n.Neg()
			}
		} else {
			n = a.outwardAcross(e, run)
		}
		size := n.Len()
		if size < 1e-9 {
			continue
		}
		h := n.Dot(ends[0].Sub(from)) / size
		if h > 0 {
			return false
		}
		if h > best+faceBias {
			best, x.source, x.normal, x.separation, x.onA, x.onB = h, segmentPair, n.Scale(1/size), h-b.convex.radius, [2]geom.Vec3{from, to}, *ends
		}
	}
	// A capsule in a triangle's plane has no such axes.
	return a.convex.kind != triangle || math.Abs(run.Dot(a.planes[0].Normal)) > 1e-9
}

// outwardAcross returns the outward direction at an edge that is square to run, or zero if the edge has none.
func (c *Collider) outwardAcross(e *shape.Edge, run geom.Vec3) geom.Vec3 {
	left, right := c.planes[e.Left].Normal, c.planes[e.Right].Normal
	l, r := left.Dot(run), right.Dot(run)
	if l*r >= 0 {
		return geom.Vec3{}
	}
	return left.Scale(math.Abs(r)).AddScaled(right, math.Abs(l))
}

// bestFace returns the face of a that b is farthest in front of, or the first that is beyond limit.
func bestFace(a, b *Collider, limit float64) (face int, separation float64) {
	separation = -math.MaxFloat64
	if a.convex.kind == box {
		for i := range 3 {
			k := i + 3*bit(a.planes[i].Normal.Dot(b.centre.Sub(a.centre)) < 0)
			if g := b.minAlong(a.planes[k].Normal) - a.planes[k].Offset; g > separation {
				face, separation = k, g
			}
		}
		return face, separation
	}
	// The separation at a face is at most the height of b's centre, so starting from the face where that is greatest rules
	// most others out.
	most := -math.MaxFloat64
	for i := range a.planes {
		if h := height(&a.planes[i], b.centre); h > most {
			most, face = h, i
		}
	}
	first, corner := face, b.lowestVertex(a.planes[face].Normal)
	separation = height(&a.planes[face], corner)
	for i := 0; i < len(a.planes) && separation <= limit; i++ {
		if p := &a.planes[i]; i != first && height(p, corner) > separation {
			if g := b.minAlong(p.Normal) - p.Offset; g > separation {
				face, separation = i, g
			}
		}
	}
	return face, separation
}

// polytopeAxis is SAT for two shapes with faces. It tries every face normal and then, unless a vertex lies over the
// best face, the cross products of pairs of edges.
func (f *Finder) polytopeAxis(a, b *Collider, limit float64, x *axis) {
	faceA, separationA := bestFace(a, b, limit)
	if x.setFace(faceOfA, faceA, a.planes[faceA].Normal, separationA); separationA > limit {
		return
	}
	if separationA > -faceBias && a.overFace(faceA, b.lowestVertex(x.normal), 0) {
		return
	}
	faceB, separationB := bestFace(b, a, limit)
	reference, incident := a, b
	if separationB > separationA+faceBias {
		x.setFace(faceOfB, faceB, b.planes[faceB].Normal.Neg(), separationB)
		reference, incident = b, a
	}
	if x.separation > limit || x.separation > -shallow && reference.overFace(x.face, incident.lowestVertex(reference.planes[x.face].Normal), 0) {
		return
	}

	// An edge that comes within reach of the other shape comes within reach of its best plane.
	reach := max(limit, -x.separation) + faceBias
	f.edgesA, f.edgesB = a.edgesUnder(&b.planes[faceB], reach, f.edgesA[:0]), b.edgesUnder(&a.planes[faceA], reach, f.edgesB[:0])
	best, normal := x.separation+1e-9, geom.Vec3{}
	for i := range f.edgesA {
		ea := &f.edgesA[i]
		tiny := float64(-1e-12 * ea.run.LenSq())
		for j := range f.edgesB {
			// The edges can touch only where each has an outward direction square to the other, and those are opposite.
			eb := &f.edgesB[j]
			l, r := eb.left.Dot(ea.run), eb.right.Dot(ea.run)
			if l*r >= tiny {
				continue
			}
			n := eb.left.Scale(-math.Abs(r)).AddScaled(eb.right, -math.Abs(l))
			if a.convex.kind == triangle {
				if n.Dot(a.centre.Sub(ea.from)) > 0 {
					continue
				}
			} else if ea.left.Dot(eb.run)*ea.right.Dot(eb.run) >= 0 || n.Dot(ea.left.Add(ea.right)) <= 0 {
				continue
			}
			per := 1 / n.Len()
			if separation := float64(n.Dot(eb.from.Sub(ea.from)) * per); separation > best {
				best, normal, x.crossed = separation, n.Scale(per), true
				x.onA, x.onB = [2]geom.Vec3{ea.from, ea.from.Add(ea.run)}, [2]geom.Vec3{eb.from, eb.from.Add(eb.run)}
			}
		}
	}
	if x.crossed {
		if best > x.separation+faceBias && normal.Dot(x.normal) < nearlyFace {
			x.source = segmentPair
		}
		x.normal, x.separation = normal, best
	}
}

// placedEdge is an edge with the normals of its faces.
type placedEdge struct{ from, run, left, right geom.Vec3 }

func (c *Collider) edgesUnder(p *shape.Plane, reach float64, out []placedEdge) []placedEdge {
	for i := range c.edges {
		e := &c.edges[i]
		if from, to := c.vertices[e.A], c.vertices[e.B]; min(p.Normal.Dot(from), p.Normal.Dot(to)) <= p.Offset+reach {
			out = append(out, placedEdge{from, to.Sub(from), c.planes[e.Left].Normal, c.planes[e.Right].Normal})
		}
	}
	return out
}
