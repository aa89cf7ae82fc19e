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
	onB := c.Point.AddScaled(c.Normal, c.Distance+b.convex.radius)
	*x = axis{normal: c.Normal, separation: c.Distance, onA: [2]geom.Vec3{c.Point, c.Point}, onB: [2]geom.Vec3{onB, onB}, crossed: true}
	if a.smooth() || b.smooth() {
		return
	}
	faceA, alongA := a.faceAlong(c.Normal)
	faceB, alongB := b.faceAlong(c.Normal.Neg())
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
