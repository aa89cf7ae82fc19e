package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// separateByGJK is for ovals, which have no faces, and for hulls with too many.
func separateByGJK(a, b *Collider, limit float64, x *axis) {
	var feature, body Convex
	var c Contact
	a.describe(&feature)
	b.describe(&body)
	if !Closest(&body, &feature, limit, &c) {
		x.normal, x.gap = vec{}, math.Nextafter(limit, math.MaxFloat64)
		return
	}
	onB := c.Point.AddScaled(c.Normal, c.Distance+b.radius)
	*x = axis{normal: c.Normal, gap: c.Distance, onA: [2]vec{c.Point, c.Point}, onB: [2]vec{onB, onB}, crossed: true}
	if a.kind == oval {
		return
	}
	faceA, alongA := a.facing(c.Normal)
	faceB, alongB := b.facing(c.Normal.Neg())
	switch {
	case alongA >= nearlyFace && alongA > alongB-1e-6:
		x.source, x.face = faceOfA, faceA
	case alongB >= nearlyFace:
		x.source, x.face = faceOfB, faceB
	}
}

// aroundOval adds the corners of the body's near side. On a gentle curve the one nearest point races from side to
// side, and would set the body rocking.
func (f *Finder) aroundOval(a, b *Collider, normal vec, reach float64) {
	const most = 8
	var feature, corner Convex
	var c Contact
	a.describe(&feature)
	f.outline = b.nearSide(normal, f.outline[:0])
	for i := 0; i < len(f.outline); i += (len(f.outline) + most - 1) / most {
		if corner.SetCapsule(f.outline[i], f.outline[i], b.radius); Closest(&corner, &feature, reach, &c) {
			f.points = append(f.points, ManifoldPoint{OnBody: f.outline[i], Separation: c.Distance})
		}
	}
}

var unitBox = shape.Box(geom.V(1, 1, 1))

func (c *Collider) describe(to *Convex) {
	switch c.kind {
	case ball, rod:
		to.SetCapsule(c.vertices[0], c.vertices[1], c.radius)
	case triangleKind:
		to.SetTriangle(c.vertices[0], c.vertices[1], c.vertices[2])
	case boxKind:
		axes := geom.Mat3{X: c.planes[0].Normal, Y: c.planes[1].Normal, Z: c.planes[2].Normal}
		to.Set(unitBox, &shape.Frame{Rot: axes, Scale: c.half, Pos: c.centre})
	default:
		to.Set(c.solid, &c.frame)
	}
}

// facing returns the face whose normal is most along n, and their cosine.
func (c *Collider) facing(n vec) (face int, cosine float64) {
	cosine = -1
	for i := range c.planes {
		if d := c.planes[i].Normal.Dot(n); d > cosine {
			face, cosine = i, d
		}
	}
	return face, cosine
}
