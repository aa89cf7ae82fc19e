package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// A feature alone has edges and side faces that the world as a whole does not have: the edge between two
// triangles of a floor, the face between two boxes of a wall. A contact with one would kick a sliding body.
// Nothing says which features adjoin, so each contact is put to its neighbours:
//
//   - A point on an edge is covered if another feature passes through it and goes on toward the normal.
//   - A point on a face is buried if the space just off it is in or under another feature.
//
// A contact all of whose points are covered or buried is hidden. It is replaced by a face that is in the open.
const (
	// seam is the widest crack, and the highest step, that counts as none.
	seam = 0.002
	// offFace is how far from a face the space is tried. It must be well over seam.
	offFace = 4 * seam
	// aside is how far along a face it is tried. With offFace, it must stay within what the caller gathers.
	aside = 0.015
	// underSheet is how far behind a triangle a point is still taken to be in the solid that it bounds.
	underSheet = 0.05
	// level is the slope toward the normal under which a neighbour is not in the way.
	level = 2e-4
	// steep is the slope from which a neighbour is squarely in the way.
	steep = 0.3
	// spareFaces is how many faces are tried in place of a hidden contact.
	spareFaces = 3
)

// hidden reports whether the contact in f.points is only with a seam, and leaves in f.covers what is
// squarely in its way.
func (f *Finder) hidden(feature int, body *Collider, x *axis, normal vec) bool {
	f.covers = f.covers[:0]
	if x.source == faceOfA {
		return f.buried(feature, x.face, body)
	}
	// The axis is tried, and not the face that may stand in for it, which the feature itself would rise against.
	near := f.nearGap()
	for _, p := range f.points {
		if p.Separation <= near && !f.covered(feature, p.OnBody.AddScaled(normal, -p.Separation-body.radius), x.normal) {
			return false
		}
	}
	return true
}

// nearGap returns the gap up to which points are asked about. Around those beyond it nothing may have been gathered.
func (f *Finder) nearGap() float64 {
	least := math.MaxFloat64
	for i := range f.points {
		least = min(least, f.points[i].Separation)
	}
	return max(least, f.margin/2)
}

// buried also tries a spot a little way from the points toward the body's centre. Without that, a wedge lying on a
// floor could slide under a wall.
func (f *Finder) buried(feature, face int, body *Collider) bool {
	c := &f.Features[feature]
	if c.Open {
		return false
	}
	normal := c.planes[face].Normal
	middle, count, near := vec{}, 0.0, f.nearGap()
	for _, p := range f.points {
		if p.Separation > near {
			continue
		}
		count++
		on := p.OnBody.AddScaled(normal, -p.Separation-body.radius)
		if middle = middle.Add(on); !f.covered(feature, on.AddScaled(normal, offFace), vec{}) {
			return false
		}
	}
	middle = middle.Scale(1 / count)
	toward := c.nearestOn(face, body.centre).Sub(middle)
	return f.covered(feature, middle.AddScaled(toward, aside/max(aside, toward.Len())).AddScaled(normal, offFace), vec{})
}

// covered reports whether a feature other than own holds p and, unless toward is zero, goes on that way from it.
func (f *Finder) covered(own int, p, toward vec) bool {
	if !f.bounded {
		for i := range f.Features {
			f.Features[i].bound()
		}
		f.bounded = true
	}
	for i := range f.Features {
		c := &f.Features[i]
		if i == own || !c.bounds.Overlaps(geom.Box{Min: p, Max: p}) {
			continue
		}
		if at, ok := c.holds(p); ok && (toward == vec{} || c.goesOn(at, toward, level)) {
			if toward == (vec{}) || c.goesOn(at, toward, steep) {
				f.covers = append(f.covers, i)
			}
			return true
		}
	}
	return false
}

func (c *Feature) bound() {
	c.bounds = geom.EmptyBox()
	if c.kind >= boxKind && c.kind <= triangleKind {
		for _, v := range c.vertices {
			c.bounds = c.bounds.Include(v)
		}
		c.bounds = c.bounds.Grow(underSheet)
	}
}

// holds reports whether p is in a solid or just behind a triangle, and returns it brought out from behind.
func (c *Feature) holds(p vec) (vec, bool) {
	if c.kind == triangleKind {
		h := height(&c.planes[0], p)
		return p.AddScaled(c.planes[0].Normal, max(0, -h)), h <= seam && h >= -underSheet && c.over(0, p, seam)
	}
	for i := range c.planes {
		if height(&c.planes[i], p) > seam {
			return p, false
		}
	}
	return p, true
}

// goesOn reports whether the shape leaves a point toward a direction, at more than a slope.
func (c *Collider) goesOn(from, toward vec, slope float64) bool {
	for _, v := range c.vertices {
		d := v.Sub(from)
		if rise := d.Dot(toward); rise > seam/40 && rise*rise > slope*slope*d.LenSq() {
			return true
		}
	}
	return false
}

func (c *Collider) nearestOn(face int, p vec) vec {
	if c.over(face, p, 0) {
		return p.AddScaled(c.planes[face].Normal, -height(&c.planes[face], p))
	}
	loop := c.faces[face]
	from := c.vertices[loop[len(loop)-1]]
	best := from
	for _, i := range loop {
		if q := along(from, c.vertices[i], p); q.Sub(p).LenSq() < best.Sub(p).LenSq() {
			best = q
		}
		from = c.vertices[i]
	}
	return best
}

type rankedFace struct {
	face int
	gap  float64
}

// replace leaves in f.points a contact with an open face of a feature whose own contact, with the given normal and
// gap, was hidden; or none. placed is the body moved by shift. It returns the normal, and the shift of the points.
func (f *Finder) replace(feature int, body, placed *Collider, shift, travel, normal vec, gap, reach float64) (vec, vec) {
	c := &f.Features[feature].Collider
	f.ranked = f.ranked[:0]
	for i := range c.planes {
		p := &c.planes[i]
		if height(p, placed.centre) <= 0 {
			continue
		}
		// A face may be no deeper in the body than the contact it replaces or the surface that hid that. One that
		// is deeper falls away behind a ridge, and its plane is not where anything is.
		deepest := min(0, gap/max(normal.Dot(p.Normal), 0.5), f.coverGap(placed, p.Normal))
		if g := placed.above(p); g >= deepest-seam {
			f.ranked = append(f.ranked, rankedFace{i, g})
		}
	}
	for range min(spareFaces, len(f.ranked)) {
		best := &f.ranked[0]
		for i := range f.ranked {
			if f.ranked[i].gap > best.gap {
				best = &f.ranked[i]
			}
		}
		best.gap = -math.MaxFloat64
		// The body may come over the face only as it moves, as at the foot of a ramp.
		for _, by := range [2]vec{shift, travel} {
			f.moved.setShifted(body, by)
			f.points = f.points[:0]
			if f.clip(c, best.face, &f.moved, reach, false); len(f.points) > 0 && !f.buried(feature, best.face, &f.moved) {
				return c.planes[best.face].Normal, by
			}
			if shift.Sub(travel).LenSq() < seam*seam {
				break
			}
		}
	}
	f.points = f.points[:0]
	return vec{}, vec{}
}

// coverGap returns the least gap between the body and those faces of the covers that are most like normal.
func (f *Finder) coverGap(body *Collider, normal vec) float64 {
	gap := math.MaxFloat64
	for _, i := range f.covers {
		planes := f.Features[i].planes
		like := &planes[0]
		for j := range planes {
			if planes[j].Normal.Dot(normal) > like.Normal.Dot(normal) {
				like = &planes[j]
			}
		}
		gap = min(gap, body.above(like))
	}
	return gap
}
