package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// A sheet is triangles that meet at gentle edges. A body can first touch one in only three ways:
//
//   - a vertex of the body meets a face of the sheet;
//   - an edge of the body meets a ridge;
//   - a face of the body meets a peak, where ridges end.
//
// This file finds those directly. It needs no separating axis and no clipping, and a flat edge or a valley gives no
// contact, so there is no seam to drop. Each way is a gap that is linear in the share t of the body's travel, and that
// counts while some other linear quantities are in range. ridge.go has the last two.
//
// A triangle is left to the general path if the body nears one of its rims, is deep in it, or finds it buried.

// onSide is how far beyond a side, in metres, a point is still over the triangle.
const onSide = 1e-7

// interval is a range of shares of the travel.
type interval struct{ from, to float64 }

func (v interval) empty() bool { return v.from > v.to }

// while narrows an interval to where start + rate·t ≤ 0.
func (v interval) while(start, rate float64) interval {
	early, late := start+float64(rate*v.from) > 0, start+float64(rate*v.to) > 0
	switch {
	case early && late:
		return interval{1, 0}
	case early:
		v.from = -start / rate
	case late:
		v.to = -start / rate
	}
	return v
}

// closingTime returns when a gap that changes at a rate must count for there to be a contact. One that will close
// counts from its arrival, or it would stop a body that only passes by. One that will not can do no harm.
func closingTime(gap, rate float64) interval {
	if gap > arrival && gap+rate < 0 {
		return interval{(arrival - gap) / rate, 1}
	}
	return interval{0, 1}
}

func negativePart(x float64) float64 {
	if x < 0 {
		return x
	}
	return 0
}

// findOnSheet adds the manifolds of a facet. It returns a separation such that the least of all the facets' is a lower
// bound on the body's distance from the sheet, or false if the facet needs the general path.
func (f *Finder) findOnSheet(index int, body *Collider, travel geom.Vec3, reach float64) (separation float64, ok bool) {
	t, ridges := &f.facets[index], false
	for k := range t.sides {
		switch kind := t.sides[k].kind; {
		case kind == valley:
		case body.isCapsule():
			if f.capsuleNearsSide(t, k, body, travel, reach) {
				return 0, false
			}
		case kind == ridge:
			ridges = true
		case f.polytopeNearsRim(t, k, body, travel):
			return 0, false
		}
	}

	start := len(f.Manifolds)
	f.points = f.points[:0]
	ok = f.addVertexPoints(t, body, travel) && (!ridges || f.addRidgePoints(index, body, travel))
	if ok && len(f.points) > 0 {
		f.addRaisedVertices(t, body, travel, reach)
		f.newManifold(t.feature, body, t.normal).reduce(f.points)
	}
	separation = f.margin
	for i := start; ok && i < len(f.Manifolds); i++ {
		m := &f.Manifolds[i]
		for k := range m.Points[:m.Count] {
			separation += negativePart(m.Points[k].Separation - separation)
		}
		ok = f.Features[t.feature].Open || !f.covered(t.feature, m.Points[0].OnFeature.AddScaled(t.normal, offFace), geom.Vec3{})
	}
	if !ok {
		f.Manifolds = f.Manifolds[:start]
	}
	return separation, ok
}

// capsuleNearsSide reports whether a sphere or a capsule may touch a side, and not a face beside it.
func (f *Finder) capsuleNearsSide(t *facet, k int, body *Collider, travel geom.Vec3, reach float64) bool {
	s, ends := &t.sides[k], (*[2]geom.Vec3)(body.vertices)
	staysInside := func(s *side) bool {
		room := negativePart(-s.out.Dot(travel))
		return s.outside(ends[0]) < room && s.outside(ends[1]) < room
	}
	if t.separation > -body.convex.radius && staysInside(s) || s.kind == ridge && staysInside(f.side(s.twin)) {
		return false
	}
	p, q := nearestPoints(&[2]geom.Vec3{s.corner, t.sides[next(k)].corner}, ends)
	apart := q.Sub(p)
	distance := apart.Len()
	return distance-body.convex.radius <= reach &&
		(distance-body.convex.radius-f.margin)*distance <= -negativePart(apart.Dot(travel))
}

// polytopeNearsRim reports whether a shape with faces may come within the margin of a side.
func (f *Finder) polytopeNearsRim(t *facet, k int, body *Collider, travel geom.Vec3) bool {
	from, to := t.sides[k].corner, t.sides[next(k)].corner
	run, within := to.Sub(from), interval{0, 1}
	for i := range body.planes {
		p := &body.planes[i]
		if within = within.while(height(p, from)-f.margin+negativePart(-p.Normal.Dot(travel)), p.Normal.Dot(run)); within.empty() {
			return false
		}
	}
	// That errs toward yes around the body's edges. The side is out of reach if its other triangle is.
	for _, i := range f.remote {
		if c := &f.Features[i]; c.hasCorner(from) && c.hasCorner(to) {
			return false
		}
	}
	return true
}

// over narrows an interval to when a point that moves by travel is over the facet. Under a valley, a point that is
// depth below the plane would be over neither triangle, so there each reaches a little farther.
func (t *facet) over(p, travel geom.Vec3, depth float64, when interval) interval {
	for k := range t.sides {
		s := &t.sides[k]
		if when = when.while(s.outside(p)-onSide+float64(2*depth*negativePart(s.bend)), s.out.Dot(travel)); when.empty() {
			break
		}
	}
	return when
}

// addVertexPoints adds to f.points the body's vertices that come to the facet's face, and leaves in f.heights the
// separation of each from the plane. It returns false if one is deep.
func (f *Finder) addVertexPoints(t *facet, body *Collider, travel geom.Vec3) bool {
	vertices, radius := body.vertices, body.convex.radius
	if body.sphere {
		vertices = vertices[:1]
	}
	f.heights = resize(f.heights, len(vertices))
	heights, normal := f.heights[:len(vertices)], t.normal
	level, rate := normal.Dot(t.sides[0].corner)+radius, normal.Dot(travel)
	low := f.margin - negativePart(rate)
	for i := range vertices {
		gap := normal.Dot(vertices[i]) - level
		if heights[i] = gap; gap > low {
			continue
		}
		when := t.over(vertices[i], travel, -negativePart(gap+radius), closingTime(gap, rate))
		switch {
		case when.empty(), when.from > 0 && gap < -seamWidth: // it is behind the plane only where there is no face
		case gap < -shallow:
			return false
		default:
			f.points = append(f.points, arriving(vertices[i], gap, radius, normal, travel.Scale(when.from)))
		}
	}
	return true
}

// addRaisedVertices adds the vertices over the face that only a blow in this step could bring down to it.
func (f *Finder) addRaisedVertices(t *facet, body *Collider, travel geom.Vec3, reach float64) {
	low := f.margin - negativePart(t.normal.Dot(travel))
	for i, gap := range f.heights {
		if gap > low && gap <= reach && !t.over(body.vertices[i], geom.Vec3{}, 0, interval{}).empty() {
			f.points = append(f.points, arriving(body.vertices[i], gap, body.convex.radius, t.normal, geom.Vec3{}))
		}
	}
}

// arriving returns the contact point of a place on the body's core that meets a plane once it has moved by shift.
func arriving(onBody geom.Vec3, separation, radius float64, normal, shift geom.Vec3) ManifoldPoint {
	return ManifoldPoint{OnBody: onBody, Separation: separation, OnFeature: onBody.Add(shift).AddScaled(normal, -separation-radius-normal.Dot(shift))}
}

// planeSeparation is separationFrom for the many triangles that it rules out.
func (c *Collider) planeSeparation(normal geom.Vec3, offset float64) float64 {
	if c.smooth() || c.convex.kind == box {
		return c.minAlong(normal) - offset - c.convex.radius
	}
	least := math.MaxFloat64
	for i := range c.vertices {
		if d := normal.Dot(c.vertices[i]); d < least {
			least = d
		}
	}
	return least - offset - c.convex.radius
}
