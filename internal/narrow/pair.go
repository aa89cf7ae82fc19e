package narrow

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// Pair is a feature A and a body B that have no neighbours, and so no seams. Most pairs of bodies are such. It is all in
// the axes of A, and neither shape is placed vertex by vertex.
type Pair struct {
	A, B *shape.Shape
	// Rot and Pos place B.
	Rot geom.Mat3
	Pos geom.Vec3
	// Hint is the normal of their last contact, or zero.
	Hint geom.Vec3
	// Nearest is what their last test left, or zero. FindPair brings it up to date.
	Nearest Nearest

	kind  pairKind
	boxes [1]Boxes
	hulls hullPair
	ends  geom.Vec3 // from the middle of a capsule B to its end
	// first is the A of a mixed pair: either placed, or borrowed, which has a hull's own vertices. Many bodies share
	// a shape, so both are kept for the next pair.
	first                    *Collider
	placed, borrowed, second Collider
	placedShape              *shape.Shape
}

type pairKind uint8

const (
	capsulePair pairKind = iota
	polytopePair
	mixedPair // a sphere or a capsule, and a box or a hull
)

// FindPair is [Finder.Find] for any two of spheres, capsules, boxes and hulls. It reports false for other shapes and for
// a few awkward poses, which need Find.
func (f *Finder) FindPair(p *Pair, travel geom.Vec3, margin float64) (clear float64, ok bool) {
	f.Manifolds = f.Manifolds[:0]
	if p.A.Kind() == shape.KindBox && p.B.Kind() == shape.KindBox {
		return f.findBoxPair(p, travel, margin)
	}
	reach := margin + travel.Len()
	var x axis
	if !p.prepare() || !f.findPairAxis(p, p.Pos, reach, &x) {
		return 0, false
	}
	if clear, ok = x.separation, true; clear > reach {
		return clear, true
	}
	done, near := x.approach(travel, margin, func(shift geom.Vec3) { ok = ok && f.findPairAxis(p, p.Pos.Add(shift), reach, &x) })
	if !ok || !near {
		return clear, ok
	}
	if normal := f.findPairPoints(p, &x, reach); len(f.points) > 0 {
		f.Manifolds = resize(f.Manifolds, 1)
		m := &f.Manifolds[0]
		m.Normal, m.Feature, m.RadiusA, m.RadiusB = normal, 0, p.A.Radius(), p.B.Radius()
		if !m.takeOutline(f.points) {
			m.reduce(f.points)
		}
		m.unshift(travel.Scale(done))
	}
	return clear, true
}

func (f *Finder) findBoxPair(p *Pair, travel geom.Vec3, margin float64) (clear float64, ok bool) {
	t := &p.boxes[0]
	t.Rot, t.HalfA, t.HalfB, t.Pos, t.Travel, t.Margin = p.Rot, p.A.Half(), p.B.Half(), p.Pos, travel, margin
	if f.FindBoxes(p.boxes[:]); t.Found && t.Manifold.Count > 0 {
		f.Manifolds = append(f.Manifolds, t.Manifold)
	}
	return t.Clear, t.Found
}

// prepare reports whether the shapes are of kinds that FindPair takes.
func (p *Pair) prepare() bool {
	a, b := p.A.Kind(), p.B.Kind()
	round := func(k shape.Kind) bool { return k == shape.KindSphere || k == shape.KindCapsule }
	faced := func(k shape.Kind) bool { return k == shape.KindBox || k == shape.KindHull }
	switch {
	case faced(a) && faced(b):
		p.kind = polytopePair
		p.hulls.set(p)
	case round(a) && round(b):
		p.kind, p.ends = capsulePair, p.Rot.Y.Scale(p.B.Half().Y)
	case a == shape.KindHull && round(b):
		p.kind, p.first = mixedPair, &p.borrowed
		if p.borrowed.convex.shape != p.A {
			p.borrowed.borrow(p.A)
		}
	case faced(a) && round(b), round(a) && faced(b):
		p.kind, p.first = mixedPair, &p.placed
		if p.placedShape != p.A {
			p.placed.Set(p.A, &identity, geom.Vec3{})
			p.placedShape = p.A
		}
	default:
		return false
	}
	return true
}

var identity = geom.Mat3{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}

// findPairAxis is findAxis with B at a position. It reports false if it cannot be sure.
func (f *Finder) findPairAxis(p *Pair, pos geom.Vec3, limit float64, x *axis) bool {
	switch p.kind {
	case polytopePair:
		return p.hulls.findAxis(pos, limit, &p.Nearest, x)
	case capsulePair:
		end := geom.Vec3{Y: p.A.Half().Y}
		x.onA[0], x.onA[1], x.onB[0], x.onB[1] = end.Neg(), end, pos.Sub(p.ends), pos.Add(p.ends)
		x.setSegments(p.A.Radius() + p.B.Radius())
	case mixedPair:
		p.second.Set(p.B, &p.Rot, pos)
		f.findAxis(p.first, &p.second, limit, x)
	}
	return true
}

// findPairPoints is findPoints, where the axis was last found.
func (f *Finder) findPairPoints(p *Pair, x *axis, reach float64) (normal geom.Vec3) {
	f.points = f.points[:0]
	switch p.kind {
	case polytopePair:
		return f.findHullPoints(&p.hulls, x, reach)
	case capsulePair:
		f.addSegmentPoints(x, p.A.Radius()+p.B.Radius(), reach)
	case mixedPair:
		return f.findPoints(p.first, &p.second, x, reach)
	}
	return x.normal
}
