package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// sideAllowance is how far outside a face a point may be, as a share of the side's length. It keeps faces of the same
// size, squarely stacked, from being cut by rounding.
const sideAllowance = 1e-7

// findPoints fills f.points with the points of an axis whose separations are at most reach, and returns their normal.
//
// A face is preferred to an axis that is only a little better, so the shapes may turn out not to meet over it. The
// edges that cross then give the point, or else GJK does.
func (f *Finder) findPoints(a, b *Collider, x *axis, reach float64) geom.Vec3 {
	f.points = f.points[:0]
	a.unfold()
	b.unfold()
	if x.source == witnesses {
		x.findFace(a, b)
	}
	radii, normal := a.convex.radius+b.convex.radius, x.normal
	switch x.source {
	case segmentPair, witnesses: // below
	case faceOfA:
		f.clip(a, x.face, b, reach, false)
		normal = a.planes[x.face].Normal
	case faceOfB:
		f.clip(b, x.face, a, reach, true)
		normal = b.planes[x.face].Normal.Neg()
	}
	if f.hasPointAt(x.separation) {
		return normal
	}
	if exact := x.source == segmentPair && radii > 0 || x.crossed && (a.isCylinder() || b.isCylinder()); !exact && !x.edgesCross(radii) {
		if x.separation > 1.5*arrival {
			return normal
		}
		if axisByGJK(a, b, reach, x); x.separation > reach {
			return normal
		}
	}
	x.source, f.points = segmentPair, f.points[:0]
	f.addSegmentPoints(x, radii, reach)
	if a.convex.kind == ellipsoid && !b.isElliptic() && !b.sphere {
		f.addCornerPoints(a, b, x.normal, reach)
	}
	return x.normal
}

// hasPointAt reports whether one of f.points is about as near as the separation of its axis.
func (f *Finder) hasPointAt(separation float64) bool {
	for i := range f.points {
		if f.points[i].Separation <= separation+2*faceBias {
			return true
		}
	}
	return false
}

// edgesCross reports whether the two edges of an axis really cross, seen along it. Their lines may do so beyond their
// ends.
func (x *axis) edgesCross(radii float64) bool {
	p, q := nearestPoints(&x.onA, &x.onB)
	return x.crossed && q.Sub(p).AddScaled(x.normal, -x.separation-radii).LenSq() < faceBias*faceBias
}

// addSegmentPoints gives one point, or the two ends of the stretch over which parallel segments lie side by side.
func (f *Finder) addSegmentPoints(x *axis, radii, reach float64) {
	const parallel = 0.995 // the square of a cosine
	u, v := x.onA[1].Sub(x.onA[0]), x.onB[1].Sub(x.onB[0])
	_, closest := nearestPoints(&x.onA, &x.onB)
	if uu, uv := u.LenSq(), u.Dot(v); uv*uv > parallel*uu*v.LenSq() {
		start := u.Dot(x.onA[0].Sub(x.onB[0])) / uv
		if t0, t1 := clamp01(start), clamp01(start+uu/uv); math.Abs(t1-t0) > 0.01 {
			for _, t := range [2]float64{t0, t1} {
				at := x.onB[0].AddScaled(v, t)
				if separation := x.normal.Dot(at.Sub(nearestOnSegment(x.onA[0], x.onA[1], at))) - radii; separation <= reach {
					f.points = append(f.points, ManifoldPoint{OnBody: at, Separation: separation})
				}
			}
			if len(f.points) == 2 {
				return
			}
		}
	}
	f.points = append(f.points[:0], ManifoldPoint{OnBody: closest, Separation: x.separation})
}

// clip is Sutherland-Hodgman clipping: it cuts the incident face by the sides of a face of reference, and appends the
// points that are left to f.points. swapped says that reference is the body.
func (f *Finder) clip(reference *Collider, face int, incident *Collider, reach float64, swapped bool) {
	plane := &reference.planes[face]
	if reference.isCylinder() || incident.presentsCap(plane.Normal) {
		f.clipCap(reference, face, incident, reach, swapped)
		return
	}
	outline := incident.incidentFace(plane.Normal, f.outline[:0])
	loop, up := reference.faces[face], reference.winding(face)
	from := reference.vertices[loop[len(loop)-1]]
	for _, i := range loop {
		outline, from = f.clipBySide(outline, from, reference.vertices[i], up), reference.vertices[i]
	}
	f.addOutline(outline, plane, incident.convex.radius, reach, swapped)
}

// clipBySide returns the part of an outline that is within one side of a face, which runs anticlockwise about up.
func (f *Finder) clipBySide(outline []geom.Vec3, from, to, up geom.Vec3) []geom.Vec3 {
	out := to.Sub(from).Cross(up)
	return f.clipByPlane(outline, out, out.Dot(from)+float64(sideAllowance*out.LenSq()))
}

// addOutline appends to f.points those of a clipped outline, of a shape with a radius, that are within reach of a plane.
func (f *Finder) addOutline(outline []geom.Vec3, plane *shape.Plane, radius, reach float64, swapped bool) {
	for _, p := range outline {
		h := height(plane, p)
		if separation := h - radius; separation <= reach {
			if swapped {
				p = p.AddScaled(plane.Normal, -h)
			}
			f.appendPoint(p, separation)
		}
	}
	f.outline = outline
}

// incidentFace appends the point, the segment or the face of c that is most opposed to n. A face always includes the
// vertex that is farthest back along n.
func (c *Collider) incidentFace(n geom.Vec3, out []geom.Vec3) []geom.Vec3 {
	switch {
	case c.sphere:
		return append(out, c.centre)
	case c.convex.kind <= triangle:
		return append(out, c.vertices...)
	case c.isCylinder():
		return c.cylinderFace(n, out)
	case c.smooth():
		return append(out, c.convex.Support(n.Neg()))
	}
	corner := c.lowestVertex(n)
	face, least := 0, math.MaxFloat64
	for i := range c.planes {
		p := &c.planes[i]
		// A face is marked down by how far the corner is from it, as faces are flat only to a tolerance.
		if score := p.Normal.Dot(n) - float64(1e3*height(p, corner)); score < least {
			face, least = i, score
		}
	}
	for _, i := range c.faces[face] {
		out = append(out, c.vertices[i])
	}
	return out
}

// clipByPlane returns the part of a point, a segment or a polygon where out·p ≤ offset.
func (f *Finder) clipByPlane(outline []geom.Vec3, out geom.Vec3, offset float64) []geom.Vec3 {
	farthest := -math.MaxFloat64
	for _, p := range outline {
		farthest = max(farthest, out.Dot(p))
	}
	if farthest <= offset {
		return outline
	}
	kept := f.spare[:0]
	from := outline[len(outline)-1]
	before := out.Dot(from) - offset
	for i, to := range outline {
		after := out.Dot(to) - offset
		if (before > 0) != (after > 0) && (i > 0 || len(outline) > 2) {
			kept = append(kept, from.AddScaled(to.Sub(from), before/(before-after)))
		}
		if after <= 0 {
			kept = append(kept, to)
		}
		from, before = to, after
	}
	f.spare = outline
	return kept
}

// appendPoint appends to f.points. It writes in place, since the processor would wait to copy a struct that is just made.
func (f *Finder) appendPoint(onBody geom.Vec3, separation float64) {
	added := f.newPoint()
	added.OnBody, added.Separation = onBody, separation
}
