package narrow

import (
	"math"

	"github.com/terrane/terrane/geom/shape"
)

const (
	// faceBias is how much better, in metres, another axis must be to displace a face. Faces give steady patches.
	faceBias = 0.0005
	// nearlyFace is the cosine of the angle within which an axis between edges is taken as the nearest face's.
	nearlyFace = 0.998
	// shallow is the overlap up to which a corner that lies over a face settles the matter without edges.
	shallow = 0.02
	// manyPairs is the number of pairs of vertices above which separating axes cost more than GJK.
	manyPairs = 1200
)

type source uint8

const (
	segmentPair source = iota // onA and onB are edges, rods or points
	faceOfA
	faceOfB
)

// axis is the direction along which two shapes are farthest apart or least deep in each other.
type axis struct {
	normal vec // from A to B
	// gap is negative in overlap. It is never more than the true distance.
	gap      float64
	source   source
	face     int
	onA, onB [2]vec
	// crossed says that onA and onB hold a pair of edges to fall back on, if the faces turn out not to overlap.
	crossed bool
}

func (x *axis) setFace(from source, face int, normal vec, gap float64) {
	x.source, x.face, x.normal, x.gap, x.crossed = from, face, normal, gap, false
}

func (x *axis) flip() {
	x.normal, x.onA, x.onB = x.normal.Neg(), x.onB, x.onA
	if x.source == faceOfA {
		x.source = faceOfB
	}
}

// separate finds the axis between a feature and a body. Once the gap is known to exceed limit, it returns with
// only the normal and the gap set.
func (f *Finder) separate(a, b *Collider, limit float64, x *axis) {
	switch {
	case a.kind == oval || len(a.vertices)*len(b.vertices) > manyPairs && !a.round() && !b.round():
		separateByGJK(a, b, limit, x)
	case a.round() && b.round():
		separateRounds(a, b, x)
	case b.round():
		separateFromRound(a, b, limit, x)
	case a.round():
		separateFromRound(b, a, limit, x)
		x.flip()
	default:
		f.separateFaceted(a, b, limit, x)
	}
}

func separateRounds(a, b *Collider, x *axis) {
	x.source, x.onA, x.onB = segmentPair, [2]vec(a.vertices), [2]vec(b.vertices)
	p, q := nearest(&x.onA, &x.onB)
	apart := q.Sub(p)
	size := apart.Len()
	if x.gap = size - a.radius - b.radius; size > 1e-9 {
		x.normal = apart.Scale(1 / size)
		return
	}
	// The cores meet, so any direction square to both will do.
	along := x.onA[1].Sub(x.onA[0])
	if x.normal = along.Cross(x.onB[1].Sub(x.onB[0])).Unit(); x.normal == (vec{}) {
		x.normal = squareTo(along.Add(x.onB[1].Sub(x.onB[0]).Scale(2)))
	}
}

// squareTo returns a unit vector square to v, as near to upward as is safe.
func squareTo(v vec) vec {
	v = v.Unit()
	if math.Abs(v.Y) > 0.9 {
		return vec{X: 1}.AddScaled(v, -v.X).Unit()
	}
	return vec{Y: 1}.AddScaled(v, -v.Y).Unit()
}

func clamp01(t float64) float64 { return max(0, min(1, t)) }

// along returns the point of a segment that is nearest to p.
func along(from, to, p vec) vec {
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

// nearest returns the nearest points of two segments, either of which may be a point.
func nearest(a, b *[2]vec) (onA, onB vec) {
	u, v, w := a[1].Sub(a[0]), b[1].Sub(b[0]), a[0].Sub(b[0])
	uu, vv, uv := u.LenSq(), v.LenSq(), u.Dot(v)
	switch {
	case vv == 0:
		return along(a[0], a[1], b[0]), b[0]
	case uu == 0:
		return a[0], along(b[0], b[1], a[0])
	}
	s := 0.0
	if skew := float64(uu*vv) - float64(uv*uv); skew > 1e-12*uu*vv {
		s = clamp01((float64(uv*v.Dot(w)) - float64(vv*u.Dot(w))) / skew)
	}
	onB = along(b[0], b[1], a[0].AddScaled(u, s))
	return along(a[0], a[1], onB), onB
}

// separateFromRound takes a shape with faces and a ball or a rod.
func separateFromRound(a, b *Collider, limit float64, x *axis) {
	ends := (*[2]vec)(b.vertices)
	best, face := -math.MaxFloat64, 0
	for i := range a.planes {
		p := &a.planes[i]
		if h := min(p.Normal.Dot(ends[0]), p.Normal.Dot(ends[1])) - p.Offset; h > best {
			best, face = h, i
		}
	}
	normal := a.planes[face].Normal
	x.setFace(faceOfA, face, normal, best-b.radius)
	if x.gap > limit || best > -shallow && a.over(face, b.lowest(normal), 0) {
		return
	}
	if best <= 0 && (b.kind == ball && a.kind != triangleKind || b.kind == rod && pierces(a, b, best, x)) {
		return
	}

	// The cores are apart, and an edge is nearest.
	least, apart := math.MaxFloat64, vec{}
	for i := range a.edges {
		e := &a.edges[i]
		if a.kind != triangleKind && !a.sees(e, ends[0]) && !a.sees(e, ends[1]) {
			continue
		}
		side := [2]vec{a.vertices[e.A], a.vertices[e.B]}
		p, q := nearest(&side, ends)
		if d := q.Sub(p).LenSq(); d < least {
			least, apart, x.onA = d, q.Sub(p), side
		}
	}
	if size := apart.Len(); size > 1e-9 {
		x.onB, x.gap, x.crossed = *ends, size-b.radius, true
		// A rod that lies across the rim of a face needs two points to lie still.
		if x.normal = apart.Scale(1 / size); b.kind == ball || x.normal.Dot(normal) < 0.9999 {
			x.source = segmentPair
		}
	}
}

// sees reports whether p is in front of either face of an edge.
func (c *Collider) sees(e *shape.Edge, p vec) bool {
	return height(&c.planes[e.Left], p) > 0 || height(&c.planes[e.Right], p) > 0
}

// pierces reports whether a rod's core enters a. If so, and an edge is a shorter way out than the face in x, at
// height best, it puts that in x.
func pierces(a, b *Collider, best float64, x *axis) bool {
	ends := (*[2]vec)(b.vertices)
	if a.kind == triangleKind && max(height(&a.planes[0], ends[0]), height(&a.planes[0], ends[1])) < 0 {
		return false
	}
	run := ends[1].Sub(ends[0])
	for i := range a.edges {
		e := &a.edges[i]
		from, to := a.vertices[e.A], a.vertices[e.B]
		var n vec
		if a.kind == triangleKind {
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
			best, x.source, x.normal, x.gap, x.onA, x.onB = h, segmentPair, n.Scale(1/size), h-b.radius, [2]vec{from, to}, *ends
		}
	}
	// A rod in a triangle's plane has no such axes.
	return a.kind != triangleKind || math.Abs(run.Dot(a.planes[0].Normal)) > 1e-9
}

// outwardAcross returns the outward direction at an edge that is square to run, or zero if the edge has none.
func (c *Collider) outwardAcross(e *shape.Edge, run vec) vec {
	left, right := c.planes[e.Left].Normal, c.planes[e.Right].Normal
	l, r := left.Dot(run), right.Dot(run)
	if l*r >= 0 {
		return vec{}
	}
	return left.Scale(math.Abs(r)).AddScaled(right, math.Abs(l))
}

// bestFace returns the face of a that b is farthest in front of, or the first that is beyond limit.
func bestFace(a, b *Collider, limit float64) (face int, gap float64) {
	gap = -math.MaxFloat64
	if a.kind == boxKind {
		for i := range 3 {
			k := i + 3*bit(a.planes[i].Normal.Dot(b.centre.Sub(a.centre)) < 0)
			if g := b.least(a.planes[k].Normal) - a.planes[k].Offset; g > gap {
				face, gap = k, g
			}
		}
		return face, gap
	}
	// The gap at a face is at most the height of b's centre, so starting from the face where that is greatest rules
	// most others out.
	most := -math.MaxFloat64
	for i := range a.planes {
		if h := height(&a.planes[i], b.centre); h > most {
			most, face = h, i
		}
	}
	first, corner := face, b.lowest(a.planes[face].Normal)
	gap = height(&a.planes[face], corner)
	for i := 0; i < len(a.planes) && gap <= limit; i++ {
		if p := &a.planes[i]; i != first && height(p, corner) > gap {
			if g := b.least(p.Normal) - p.Offset; g > gap {
				face, gap = i, g
			}
		}
	}
	return face, gap
}

// separateFaceted tries every face and, if they leave doubt, the pairs of edges.
func (f *Finder) separateFaceted(a, b *Collider, limit float64, x *axis) {
	faceA, gapA := bestFace(a, b, limit)
	if x.setFace(faceOfA, faceA, a.planes[faceA].Normal, gapA); gapA > limit {
		return
	}
	if gapA > -faceBias && a.over(faceA, b.lowest(x.normal), 0) {
		return
	}
	faceB, gapB := bestFace(b, a, limit)
	reference, incident := a, b
	if gapB > gapA+faceBias {
		x.setFace(faceOfB, faceB, b.planes[faceB].Normal.Neg(), gapB)
		reference, incident = b, a
	}
	if x.gap > limit || x.gap > -shallow && reference.over(x.face, incident.lowest(reference.planes[x.face].Normal), 0) {
		return
	}

	// An edge that comes within reach of the other shape comes within reach of its best plane.
	reach := max(limit, -x.gap) + faceBias
	f.edgesA, f.edgesB = a.edgesUnder(&b.planes[faceB], reach, f.edgesA[:0]), b.edgesUnder(&a.planes[faceA], reach, f.edgesB[:0])
	best, normal := x.gap+1e-9, vec{}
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
			if a.kind == triangleKind {
				if n.Dot(a.centre.Sub(ea.from)) > 0 {
					continue
				}
			} else if ea.left.Dot(eb.run)*ea.right.Dot(eb.run) >= 0 || n.Dot(ea.left.Add(ea.right)) <= 0 {
				continue
			}
			per := 1 / n.Len()
			if gap := float64(n.Dot(eb.from.Sub(ea.from)) * per); gap > best {
				best, normal, x.crossed = gap, n.Scale(per), true
				x.onA, x.onB = [2]vec{ea.from, ea.from.Add(ea.run)}, [2]vec{eb.from, eb.from.Add(eb.run)}
			}
		}
	}
	if x.crossed {
		if best > x.gap+faceBias && normal.Dot(x.normal) < nearlyFace {
			x.source = segmentPair
		}
		x.normal, x.gap = normal, best
	}
}

// placedEdge is an edge with the normals of its faces.
type placedEdge struct{ from, run, left, right vec }

func (c *Collider) edgesUnder(p *shape.Plane, reach float64, out []placedEdge) []placedEdge {
	for i := range c.edges {
		e := &c.edges[i]
		if from, to := c.vertices[e.A], c.vertices[e.B]; min(p.Normal.Dot(from), p.Normal.Dot(to)) <= p.Offset+reach {
			out = append(out, placedEdge{from, to.Sub(from), c.planes[e.Left].Normal, c.planes[e.Right].Normal})
		}
	}
	return out
}
