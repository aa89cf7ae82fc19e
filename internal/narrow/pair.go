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
	boxes [2]placedBox
	hulls hullPair
	ends  geom.Vec3 // from the middle of a capsule B to its end
}

type pairKind uint8

const (
	capsulePair pairKind = iota
	boxPair
	polytopePair
)

// FindPair is [Finder.Find] for two capsules or spheres, or two boxes or hulls. It reports false for other shapes and for
// a few awkward poses, which need Find.
func (f *Finder) FindPair(p *Pair, travel geom.Vec3, margin float64) (clear float64, ok bool) {
	f.Manifolds = f.Manifolds[:0]
	reach := margin + travel.Len()
	var x axis
	if !p.prepare() || !p.findAxis(p.Pos, reach, &x) {
		return 0, false
	}
	if clear = x.separation; clear > reach {
		return clear, true
	}
	// The body is advanced as in Finder.advance.
	done := 0.0
	for range maxAdvances {
		closing := -x.normal.Dot(travel)
		if x.separation <= 1.5*arrival || closing*(1-done) <= x.separation-arrival {
			break
		}
		if done += (x.separation - arrival) / closing; !p.findAxis(p.Pos.AddScaled(travel, done), reach, &x) {
			return 0, false
		}
	}
	left := x.separation + min(0, x.normal.Dot(travel)*(1-done))
	if left > margin {
		return clear, true
	}
	if x.separation > margin && left > 0 {
		if done = 1; !p.findAxis(p.Pos.Add(travel), reach, &x) {
			return 0, false
		}
		if x.separation > margin || x.normal.Dot(travel) > 0 {
			return clear, true
		}
	}
	normal, ok := f.findPairPoints(p, &x, reach)
	if ok && len(f.points) > 0 {
		f.Manifolds = append(f.Manifolds, Manifold{Normal: normal, RadiusA: p.A.Radius(), RadiusB: p.B.Radius()})
		f.Manifolds[0].fill(f.points, travel.Scale(done))
	}
	return clear, ok
}

// prepare reports whether the shapes are of kinds that FindPair takes.
func (p *Pair) prepare() bool {
	a, b := p.A.Kind(), p.B.Kind()
	switch {
	case a == shape.KindBox && b == shape.KindBox:
		p.kind = boxPair
		p.boxes[0].set(p.A.Half(), &identity)
		p.boxes[1].set(p.B.Half(), &p.Rot)
	case (a == shape.KindBox || a == shape.KindHull) && (b == shape.KindBox || b == shape.KindHull):
		p.kind = polytopePair
		p.hulls.set(p)
	case (a == shape.KindSphere || a == shape.KindCapsule) && (b == shape.KindSphere || b == shape.KindCapsule):
		p.kind, p.ends = capsulePair, p.Rot.Y.Scale(p.B.Half().Y)
	default:
		return false
	}
	return true
}

var identity = geom.Mat3{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}

// findAxis is Finder.findAxis with B at a position. It reports false if it cannot be sure.
func (p *Pair) findAxis(pos geom.Vec3, limit float64, x *axis) bool {
	switch p.kind {
	case boxPair:
		p.boxes[1].centre = pos
		boxesAxis(&p.boxes[0], &p.boxes[1], limit, x)
	case polytopePair:
		return p.hulls.findAxis(pos, limit, &p.Nearest, x)
	case capsulePair:
		end := geom.Vec3{Y: p.A.Half().Y}
		x.onA[0], x.onA[1], x.onB[0], x.onB[1] = end.Neg(), end, pos.Sub(p.ends), pos.Add(p.ends)
		x.setSegments(p.A.Radius() + p.B.Radius())
	}
	return true
}

// findPairPoints is findPoints, where the axis was last found.
func (f *Finder) findPairPoints(p *Pair, x *axis, reach float64) (normal geom.Vec3, ok bool) {
	f.points = f.points[:0]
	switch p.kind {
	case boxPair:
		return f.findBoxPoints(&p.boxes[0], &p.boxes[1], x, reach)
	case polytopePair:
		return f.findHullPoints(&p.hulls, x, reach), true
	case capsulePair:
		f.addSegmentPoints(x, p.A.Radius()+p.B.Radius(), reach)
	}
	return x.normal, true
}
