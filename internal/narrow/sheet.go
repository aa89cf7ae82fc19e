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
// A triangle is left to the general path if the body nears one of its rims. All are, if the body is deep in one or
// finds it buried. A cylinder's vertices are its lowest points toward each triangle, and the general path adds its ridges.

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

// negativePart is min(x, 0), without a branch. x is rounded first, since it may be a product.
func negativePart(x float64) float64 { return float64((float64(x) - math.Abs(x)) / 2) }

// findOnSheets adds the manifolds of the facets whose rims the body stays clear of, and marks the others for the general
// path. It returns false if all must take that.
func (f *Finder) findOnSheets(body *Collider, travel geom.Vec3, reach float64) bool {
	f.joinFacets(false)
	for i := range f.facets {
		f.facets[i].general = f.nearsRim(&f.facets[i], body, travel, reach)
	}
	for i := range f.facets {
		t, start := &f.facets[i], len(f.Manifolds)
		if t.general {
			continue
		}
		f.points = f.points[:0]
		vertices := body.vertices
		if body.isCylinder() {
			f.outline = body.cylinderFace(t.normal, f.outline[:0])
			vertices, t.general = f.outline, f.nearsRidge(t)
		}
		if !f.addVertexPoints(i, body, vertices, travel) || !body.isCapsule() && !body.isCylinder() && !f.addRidgePoints(i, body, travel) {
			f.second = f.second[:0]
			return false
		}
		if len(f.points) > 0 {
			f.addRaisedVertices(t, body, vertices, travel, reach)
			f.newManifold(t.feature, body, t.normal).reduce(f.points)
		}
		for k := start; k < len(f.Manifolds); k++ {
			if t.touched = true; !f.inTheOpen(t, &f.Manifolds[k].Points[0]) {
				f.second = f.second[:0]
				return false
			}
		}
	}
	return true
}

// leastSeparation returns a lower bound on the body's distance from the facets that findOnSheets has dealt with.
func (f *Finder) leastSeparation() float64 {
	least := f.margin
	for i := range f.Manifolds {
		m := &f.Manifolds[i]
		for k := range m.Points[:m.Count] {
			least = lesser(least, m.Points[k].Separation)
		}
	}
	return least
}

// nearsRim reports whether the body may touch a rim of a facet. To a sphere or a capsule, a ridge is one too.
func (f *Finder) nearsRim(t *facet, body *Collider, travel geom.Vec3, reach float64) bool {
	for k := range t.sides {
		switch s := &t.sides[k]; {
		case s.fenced || s.kind == valley:
		case body.isCapsule():
			if f.capsuleNearsSide(t, k, body, travel, reach) {
				return true
			}
		case s.kind == rim && f.polytopeNearsRim(t, k):
			return true
		}
	}
	return false
}

// inTheOpen reports whether nothing lies over a point of a facet. Of the triangles, only another facet could, since the body
// would be nearer to that.
func (f *Finder) inTheOpen(t *facet, p *ManifoldPoint) bool {
	if f.Features[t.feature].Open {
		return true
	}
	off := p.OnFeature.AddScaled(t.normal, offFace)
	if f.triangles < len(f.Features) {
		return !f.covered(t.feature, off, geom.Vec3{})
	}
	for i := range f.facets {
		u := &f.facets[i]
		if h := u.normal.Dot(off.Sub(u.sides[0].corner)); h <= seamWidth && h >= -underSheet && u != t &&
			bit(u.sides[0].outside(off) > seamWidth)|bit(u.sides[1].outside(off) > seamWidth)|bit(u.sides[2].outside(off) > seamWidth) == 0 {
			return false
		}
	}
	return true
}

// secondContact is a point whose path comes to a facet only from underneath. Either it has gone through the sheet
// elsewhere, and so will really slide along that to the facet, or it has gone round a rim and meets nothing.
type secondContact struct {
	facet  int
	normal geom.Vec3
	point  ManifoldPoint
}

// underneath is the height over a facet below which a point is under it.
const underneath = -shallow / 2

func (f *Finder) newSecondContact(facet int, normal geom.Vec3) *ManifoldPoint {
	f.second = append(f.second, secondContact{facet: facet, normal: normal})
	return &f.second[len(f.second)-1].point
}

// addSecondContacts adds those on the sheets that the body touches.
func (f *Finder) addSecondContacts(body *Collider) {
	if len(f.second) == 0 {
		return
	}
	f.joinFacets(true)
	reached := f.fan[:0]
	for i := range f.facets {
		if f.facets[i].touched {
			reached = append(reached, sideRef(i<<2))
		}
	}
	for n := 0; n < len(reached); n++ {
		for k := range 3 {
			if s := &f.facets[reached[n].facet()].sides[k]; s.kind != rim && !f.facets[s.twin.facet()].touched {
				f.facets[s.twin.facet()].touched, reached = true, append(reached, s.twin)
			}
		}
	}
	f.fan = reached
	for i := range f.second {
		if c := &f.second[i]; f.facets[c.facet].touched && f.inTheOpen(&f.facets[c.facet], &c.point) {
			*f.newLonePoint(f.facets[c.facet].feature, body, c.normal) = c.point
		}
	}
}

// capsuleNearsSide reports whether a sphere or a capsule may touch a side, and not a face beside it.
func (f *Finder) capsuleNearsSide(t *facet, k int, body *Collider, travel geom.Vec3, reach float64) bool {
	s, ends := &t.sides[k], (*[2]geom.Vec3)(body.vertices)
	staysInside := func(s *side) bool {
		room := negativePart(-s.drift)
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
func (f *Finder) polytopeNearsRim(t *facet, k int) bool {
	from, to := t.sides[k].corner, t.sides[next(k)].corner
	// The side is out of reach if its other triangle is.
	for _, i := range f.remote {
		if c := &f.Features[i]; c.hasCorner(from) && c.hasCorner(to) {
			return false
		}
	}
	run, within := to.Sub(from), interval{0, 1}
	for i := range f.fences.count {
		p := f.fences.at(i)
		if within = within.while(height(p, from), p.Normal.Dot(run)); within.empty() {
			return false
		}
	}
	return true
}

// over narrows an interval to when a point of the body is over the facet.
func (t *facet) over(p geom.Vec3, when interval) interval {
	s := &t.sides
	a, b, c := s[0].outside(p)-s[0].slack, s[1].outside(p)-s[1].slack, s[2].outside(p)-s[2].slack
	// Most points are beyond one side all along, or inside them all. Which side it is cannot be foreseen, so this does not branch.
	early, late := bit(a > 0)|bit(b > 0)<<1|bit(c > 0)<<2, bit(a+s[0].drift > 0)|bit(b+s[1].drift > 0)<<1|bit(c+s[2].drift > 0)<<2
	switch {
	case early&late != 0:
		return interval{1, 0}
	case early|late == 0:
		return when
	}
	return when.while(a, s[0].drift).while(b, s[1].drift).while(c, s[2].drift)
}

// under reports whether the facet is under a point.
func (t *facet) under(p geom.Vec3) bool {
	s := &t.sides
	return s[0].outside(p) <= s[0].slack && s[1].outside(p) <= s[1].slack && s[2].outside(p) <= s[2].slack
}

// pierced reports whether the facet is crossed on the way from a point over its plane to one that is depth under it.
func (t *facet) pierced(above, below geom.Vec3, depth float64) bool {
	way := above.Sub(below)
	return t.under(below.AddScaled(way, depth/t.normal.Dot(way)))
}

// addVertexPoints adds to f.points the body's vertices that come to the facet's face, and leaves in f.heights the
// separation of each from the plane. It returns false if one is deep.
func (f *Finder) addVertexPoints(index int, body *Collider, vertices []geom.Vec3, travel geom.Vec3) bool {
	t, radius := &f.facets[index], body.convex.radius
	if body.sphere {
		vertices = vertices[:1]
	}
	f.heights = resize(f.heights, len(vertices))
	heights, normal := f.heights[:len(vertices)], t.normal
	level, rate := normal.Dot(t.sides[0].corner)+radius, normal.Dot(travel)
	low := f.margin - negativePart(rate)
	// Which are low is hard to foresee, so this loop does not branch.
	listed, count := resize(f.low, len(vertices)), 0
	for i := range vertices {
		gap := normal.Dot(vertices[i]) - level
		heights[i], listed[count] = gap, uint16(i)
		count += bit(gap <= low)
	}
	f.low = listed[:count]
	for _, i := range f.low {
		gap := heights[i]
		if depth := -gap - radius; gap < -shallow && depth > 0 && t.pierced(body.centre, vertices[i], depth) {
			return false
		}
		when := t.over(vertices[i], closingTime(gap, rate))
		switch {
		case when.empty(), when.from > 0 && gap < -seamWidth: // it is behind the plane only where there is no face
		case gap < -shallow:
			return false
		case when.from > 0 && gap+radius+float64(rate*when.from) < underneath:
			f.newSecondContact(index, normal).set(vertices[i], gap, radius, normal, travel.Scale(when.from))
		default:
			f.newPoint().set(vertices[i], gap, radius, normal, travel.Scale(when.from))
		}
	}
	return true
}

// addRaisedVertices adds the vertices over the face that only a blow in this step could bring down to it.
func (f *Finder) addRaisedVertices(t *facet, body *Collider, vertices []geom.Vec3, travel geom.Vec3, reach float64) {
	low := f.margin - negativePart(t.normal.Dot(travel))
	for i, gap := range f.heights {
		if bit(gap > low)&bit(gap <= reach) != 0 && t.under(vertices[i]) {
			f.newPoint().set(vertices[i], gap, body.convex.radius, t.normal, geom.Vec3{})
		}
	}
}

// set makes p a place on the body's core that meets a plane once it has moved by shift.
func (p *ManifoldPoint) set(onBody geom.Vec3, separation, radius float64, normal, shift geom.Vec3) {
	p.OnBody, p.Separation = onBody, separation
	p.OnFeature = onBody.Add(shift).AddScaled(normal, -separation-radius-normal.Dot(shift))
}

// newPoint adds one to f.points, for the caller to set.
func (f *Finder) newPoint() *ManifoldPoint { return extend(&f.points) }

// newLonePoint adds a manifold of one point, for the caller to set.
func (f *Finder) newLonePoint(feature int, body *Collider, normal geom.Vec3) *ManifoldPoint {
	m := f.newManifold(feature, body, normal)
	m.Count = 1
	return &m.Points[0]
}

// lesser is min without the care for NaN and -0, which makes that slow.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}
