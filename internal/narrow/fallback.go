package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// axisByGJK stands in for SAT with smooth shapes, which have no faces, and with hulls that have too many.
func axisByGJK(a, b *Collider, limit float64, x *axis) {
	var c Contact
	if !Closest(&b.convex, &a.convex, limit, &c) {
		x.normal, x.separation = geom.Vec3{}, math.Nextafter(limit, math.MaxFloat64)
		return
	}
	x.normal, x.separation = c.Normal, c.Distance
	x.setWitnesses(c.Point, c.Point.AddScaled(c.Normal, c.Distance+b.convex.radius))
}

// mayClimb reports whether two shapes are boxes or unscaled hulls, and one has many vertices.
func mayClimb(a, b *Collider) bool {
	many := func(c *Collider) bool { return c.hull != nil && len(c.hull.Vertices) > fewVertices }
	return many(a) && (b.hull != nil || b.convex.kind == box) || many(b) && (a.hull != nil || a.convex.kind == box)
}

// axisByClimbing is the GJK of a [Pair], which leaves hulls folded. It reports false if the two overlap by too much for it.
func (f *Finder) axisByClimbing(a, b *Collider, limit float64, x *axis) bool {
	h, own, rot := &f.hulls, &a.convex, &f.relative
	rot.X, rot.Y, rot.Z = own.along(b.convex.v[0]), own.along(b.convex.v[1]), own.along(b.convex.v[2])
	h.a.Polytope, h.a.rot, h.b.Polytope, h.b.rot = a.hull, &identity, b.hull, rot
	if a.hull == nil {
		h.a.Polytope = h.boxOf(own.half)
	} else if b.hull == nil {
		h.b.Polytope = h.boxOf(b.convex.half)
	}
	if !h.findAxis(own.along(b.convex.origin.Sub(own.origin)), limit, &x.nearest, x) {
		return false
	}
	if x.normal = own.combine(x.normal); x.separation <= limit {
		onB := own.combine(h.witness()).Add(own.origin)
		x.setWitnesses(onB.AddScaled(x.normal, -x.separation), onB)
	}
	return true
}

func (x *axis) setWitnesses(onA, onB geom.Vec3) {
	x.source, x.crossed, x.onA[0], x.onA[1], x.onB[0], x.onB[1] = witnesses, true, onA, onA, onB, onB
}

// findFace gives an axis that has only witnesses the face that is square to it, if there is one.
func (x *axis) findFace(a, b *Collider) {
	if x.source = segmentPair; a.smooth() || b.smooth() {
		return
	}
	faceA, alongA := a.faceAlong(x.normal)
	faceB, alongB := b.faceAlong(x.normal.Neg())
	switch {
	case alongA >= nearlyFace && alongA > alongB-1e-6:
		x.source, x.face = faceOfA, faceA
	case alongB >= nearlyFace:
		x.source, x.face = faceOfB, faceB
	}
}

// addCornerPoints adds the corners of the body's incident face, against a smooth feature. On a gentle curve the one
// nearest point jumps from side to side, and would set the body rocking.
func (f *Finder) addCornerPoints(a, b *Collider, normal geom.Vec3, reach float64) {
	const most = 8
	var corner Convex
	var c Contact
	f.outline = b.incidentFace(normal, f.outline[:0])
	for i := 0; i < len(f.outline); i += (len(f.outline) + most - 1) / most {
		if corner.SetCapsule(f.outline[i], f.outline[i], b.convex.radius); Closest(&corner, &a.convex, reach, &c) {
			f.points = append(f.points, ManifoldPoint{OnBody: f.outline[i], Separation: c.Distance})
		}
	}
}

// faceAlong returns the face whose normal is most along n, and their cosine.
func (c *Collider) faceAlong(n geom.Vec3) (face int, cosine float64) {
	cosine = -1
	for i := range c.planes {
		if d := c.planes[i].Normal.Dot(n); d > cosine {
			face, cosine = i, d
		}
	}
	return face, cosine
}
