package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// A feature alone has edges and side faces that the world as a whole does not have: the edge between two
// triangles of a floor, the face between two boxes of a wall. A contact with one would kick a sliding body.
// Where triangles share their corners and meet gently, sheet.go makes no such contact. Elsewhere nothing says which
// features adjoin, so each contact is tested against its neighbours:
//
//   - A point on an edge is covered if another feature passes through it and goes on toward the normal.
//   - A point on a face is buried if the space just off it is in or under another feature.
//
// A contact all of whose points are covered or buried is hidden. It is replaced by a face that is in the open.
const (
	// seamWidth is the widest crack, and the highest step, that counts as none.
	seamWidth = 0.002
	// offFace is how far from a face the space is tried. It must be well over seamWidth.
	offFace = 4 * seamWidth
	// alongFace is how far along a face it is tried. With offFace, it must stay within what the caller gathers.
	alongFace = 0.015
	// underSheet is how far behind a triangle a point is still taken to be in the solid that it bounds.
	underSheet = 0.05
	// levelSlope is the slope toward the normal under which a neighbour is not in the way.
	levelSlope = 2e-4
	// steepSlope is the slope from which a neighbour is squarely in the way.
	steepSlope = 0.3
	// spareFaces is how many faces are tried in place of a hidden contact.
	spareFaces = 3
)

// hidden reports whether the contact in f.points is only with a seam, and leaves in f.covers what is
// squarely in its way.
func (f *Finder) hidden(feature int, body *Collider, x *axis, normal geom.Vec3) bool {
	f.covers = f.covers[:0]
	if x.source == faceOfA {
		return f.buried(feature, x.face, body)
	}
	// The axis is tried, and not the face that may stand in for it, which the feature itself would rise against.
	near := f.nearSeparation()
	for _, p := range f.points {
		if p.Separation <= near && !f.covered(feature, p.OnBody.AddScaled(normal, -p.Separation-body.convex.radius), x.normal) {
			return false
		}
	}
	return true
}

// nearSeparation returns the greatest separation of the points that are tested for seams. The neighbours of points
// that are farther away may not have been gathered.
func (f *Finder) nearSeparation() float64 {
	least := math.MaxFloat64
	for i := range f.points {
		least = min(least, f.points[i].Separation)
	}
	return max(least, f.margin/2)
}

// buried reports whether other features lie over a face at all of f.points. It also tries a spot a little way toward
// the body's centre. Without that, a wedge lying on a floor could slide under a wall.
func (f *Finder) buried(feature, face int, body *Collider) bool {
	c := &f.Features[feature]
	if c.Open {
		return false
	}
	normal := c.planes[face].Normal
	middle, count, near := geom.Vec3{}, 0.0, f.nearSeparation()
	for _, p := range f.points {
		if p.Separation > near {
			continue
		}
		count++
		on := p.OnBody.AddScaled(normal, -p.Separation-body.convex.radius)
		if middle = middle.Add(on); !f.covered(feature, on.AddScaled(normal, offFace), geom.Vec3{}) {
			return false
		}
	}
	middle = middle.Scale(1 / count)
	toward := c.nearestOn(face, body.centre).Sub(middle)
	return f.covered(feature, middle.AddScaled(toward, alongFace/max(alongFace, toward.Len())).AddScaled(normal, offFace), geom.Vec3{})
}

// covered reports whether a feature other than own holds p and, unless toward is zero, goes on that way from it.
func (f *Finder) covered(own int, p, toward geom.Vec3) bool {
	for i := range f.Features {
		c := &f.Features[i]
		if c.folded && c.mayHold(p) {
			c.unfold()
		}
		if i == own || len(c.planes) == 0 || height(&c.planes[0], p) > seamWidth {
			continue // most are ruled out by their first plane
		}
		if at, ok := c.contains(p); ok && (toward == geom.Vec3{} || c.extendsToward(at, toward, levelSlope)) {
			if toward == (geom.Vec3{}) || c.extendsToward(at, toward, steepSlope) {
				f.covers = append(f.covers, i)
			}
			return true
		}
	}
	return false
}

// mayHold reports whether a point is in the box of a hull that is not scaled.
func (c *Collider) mayHold(p geom.Vec3) bool {
	own := c.convex.along(p.Sub(c.convex.origin))
	return c.convex.shape.Bounds().Grow(seamWidth).Contains(geom.Box{Min: own, Max: own})
}

// contains reports whether p is in a solid or just behind a triangle, and returns it brought out from behind.
func (c *Feature) contains(p geom.Vec3) (geom.Vec3, bool) {
	if c.convex.kind == triangle {
		h := height(&c.planes[0], p)
		return p.AddScaled(c.planes[0].Normal, max(0, -h)), h <= seamWidth && h >= -underSheet && c.overFace(0, p, seamWidth)
	}
	for i := range c.planes {
		if height(&c.planes[i], p) > seamWidth {
			return p, false
		}
	}
	return p, !c.isCylinder() || c.overCap(p, seamWidth)
}

// extendsToward reports whether the shape leaves a point toward a direction, at more than a slope.
func (c *Collider) extendsToward(from, toward geom.Vec3, slope float64) bool {
	vertices := c.vertices
	if c.isCylinder() {
		line := c.lowestLine(toward.Neg())
		vertices = line[:]
	}
	for _, v := range vertices {
		d := v.Sub(from)
		if rise := d.Dot(toward); rise > seamWidth/40 && rise*rise > slope*slope*d.LenSq() {
			return true
		}
	}
	return false
}

func (c *Collider) nearestOn(face int, p geom.Vec3) geom.Vec3 {
	if c.isCylinder() {
		return c.nearestOnCap(face, p)
	}
	if c.overFace(face, p, 0) {
		return p.AddScaled(c.planes[face].Normal, -height(&c.planes[face], p))
	}
	loop := c.faces[face]
	from := c.vertices[loop[len(loop)-1]]
	best := from
	for _, i := range loop {
		if q := nearestOnSegment(from, c.vertices[i], p); q.Sub(p).LenSq() < best.Sub(p).LenSq() {
			best = q
		}
		from = c.vertices[i]
	}
	return best
}

type rankedFace struct {
	face       int
	separation float64
}

// useOpenFace replaces a hidden contact, which had the given normal and separation, by one with a face of the same
// feature that is not buried. It leaves f.points empty if there is none. placed is the body moved by shift. It returns
// the new normal, and the shift at which the points were found.
func (f *Finder) useOpenFace(feature int, body, placed *Collider, shift, travel, normal geom.Vec3, separation, reach float64) (geom.Vec3, geom.Vec3) {
	c := &f.Features[feature].Collider
	f.ranked = f.ranked[:0]
	body.unfold()
	for i := range c.planes {
		p := &c.planes[i]
		if height(p, placed.centre) <= 0 {
			continue
		}
		// A face may be no deeper in the body than the contact it replaces or the surface that hid that. One that
		// is deeper falls away behind a ridge, and its plane is not where anything is.
		deepest := min(0, separation/max(normal.Dot(p.Normal), 0.5), f.coverSeparation(placed, p.Normal))
		if g := placed.separationFrom(p); g >= deepest-seamWidth {
			f.ranked = append(f.ranked, rankedFace{i, g})
		}
	}
	for range min(spareFaces, len(f.ranked)) {
		best := &f.ranked[0]
		for i := range f.ranked {
			if f.ranked[i].separation > best.separation {
				best = &f.ranked[i]
			}
		}
		best.separation = -math.MaxFloat64
		// The body may come over the face only as it moves, as at the foot of a ramp.
		for _, by := range [2]geom.Vec3{shift, travel} {
			f.moved.setShifted(body, by)
			f.points = f.points[:0]
			if f.clip(c, best.face, &f.moved, reach, false); len(f.points) > 0 && !f.buried(feature, best.face, &f.moved) {
				return c.planes[best.face].Normal, by
			}
			if shift.Sub(travel).LenSq() < seamWidth*seamWidth {
				break
			}
		}
	}
	f.points = f.points[:0]
	return geom.Vec3{}, geom.Vec3{}
}

// coverSeparation returns the least separation between the body and those faces of the covers that are most like
// normal.
func (f *Finder) coverSeparation(body *Collider, normal geom.Vec3) float64 {
	separation := math.MaxFloat64
	for _, i := range f.covers {
		planes := f.Features[i].planes
		like := &planes[0]
		for j := range planes {
			if planes[j].Normal.Dot(normal) > like.Normal.Dot(normal) {
				like = &planes[j]
			}
		}
		separation = min(separation, body.separationFrom(like))
	}
	return separation
}
