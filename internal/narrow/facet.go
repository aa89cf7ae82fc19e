package narrow

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// This file finds which of the triangles near a body adjoin, and at what angles. Two adjoin if they have two corners in
// common, bit for bit. That is looked up afresh for each body, among the few triangles that it may touch. So it
// costs a mesh no memory, and holds alike for meshes that are not welded and for terrain that has been edited.

const (
	// gentle is the cosine of the greatest angle at which two triangles make one sheet.
	gentle = 0.866
	// flatBend is the bend up to which an edge is flat.
	flatBend = 1e-6
	// onSide is how far beyond a side, in metres, a point is still over the triangle.
	onSide = 1e-7
	// pastValley is the same where the neighbour rises, and so hides the triangle's plane. A corner that lies in a crease
	// needs both faces, though it is just under one or has crept since its contacts were found.
	pastValley = shallow / 2
	// maxFences is how many of a body's faces are used to rule triangles out.
	maxFences = 64
)

// sideKind is what lies beyond a side of a triangle, as the body sees it.
type sideKind uint8

const (
	rim    sideKind = iota // a sharp edge, or one with no known neighbour
	valley                 // the sheet goes on level, or rises gently
	ridge                  // the sheet falls gently
)

// facet is a triangle that the body may touch.
type facet struct {
	feature int
	// normal is toward the body, and separation is the body's from the plane.
	normal     geom.Vec3
	separation float64
	// sides run anticlockwise about the normal.
	sides [3]side
	// general says that it is left to the general path, and touched that it has a manifold.
	general, touched bool
}

// side is an edge of a facet. It runs from its corner to that of the next side.
type side struct {
	corner geom.Vec3
	// out is the unit vector in the facet's plane that points away across it.
	out geom.Vec3
	// bend is the tangent of half the angle by which the neighbour falls away, and twin is the neighbour's side.
	bend float64
	// slack is how far beyond it a point still counts as over the facet.
	slack float64
	twin  sideRef
	kind  sideKind
	// fenced says that all of it is outside one fence, and cornerFenced that its corner is outside any.
	fenced, cornerFenced bool
}

// sideRef names a side: its facet's index times four, plus its own.
type sideRef int32

func (r sideRef) facet() int { return int(r >> 2) }
func (r sideRef) side() int  { return int(r & 3) }

// next returns the side that starts where r ends.
func (r sideRef) next() sideRef { return r&^3 | sideRef(next(r.side())) }

func (f *Finder) side(r sideRef) *side { return &f.facets[r.facet()].sides[r.side()] }

// outside returns how far a point is beyond the side.
func (s *side) outside(p geom.Vec3) float64 { return s.out.Dot(p.Sub(s.corner)) }

// listFacets turns the triangles toward the body, and lists those that it may touch. It returns a lower bound on the
// distance to the others.
func (f *Finder) listFacets(body *Collider, travel geom.Vec3) (clear float64) {
	f.turnTriangles(body)
	f.facets, f.remote, f.second, f.fences, clear = f.facets[:0], f.remote[:0], f.second[:0], f.fences[:0], math.MaxFloat64
	for i := range f.Features {
		c := &f.Features[i]
		if c.convex.kind != triangle {
			continue
		}
		plane := &c.planes[0]
		separation := body.separationFrom(plane)
		if separation+negativePart(plane.Normal.Dot(travel)) > f.margin {
			f.remote, clear = append(f.remote, i), lesser(clear, separation)
			continue
		}
		if body.isCapsule() && f.capsulePassesBy(c, body, travel, separation) {
			clear = lesser(clear, f.margin)
			continue
		}
		if len(f.fences) == 0 {
			f.setFences(body, travel)
		}
		if p, q, r := f.fencesOff(&c.convex.v); p&q&r != 0 {
			clear = lesser(clear, f.margin)
		} else {
			f.addFacet(i, separation, p, q, r)
		}
	}
	return clear
}

// capsulePassesBy reports whether a sphere or a capsule stays so far beyond one side of a triangle that, at the height
// of its core, it never comes within the margin.
func (f *Finder) capsulePassesBy(c *Feature, body *Collider, travel geom.Vec3, separation float64) bool {
	v, ends, up := &c.convex.v, (*[2]geom.Vec3)(body.vertices), c.winding(0)
	reach := body.convex.radius + f.margin
	height := -negativePart(-separation - body.convex.radius - negativePart(c.planes[0].Normal.Dot(travel)))
	room := float64(reach*reach) - float64(height*height)
	for k := range v {
		out := v[next(k)].Sub(v[k]).Cross(up)
		beyond := out.Dot(ends[0].Sub(v[k])) + negativePart(out.Dot(ends[1].Sub(ends[0]))) + negativePart(out.Dot(travel))
		if beyond > 0 && beyond*beyond > room*out.LenSq() {
			return true
		}
	}
	return false
}

// setFences moves the planes of the body's faces out, so that they hold its whole path and the margin.
func (f *Finder) setFences(body *Collider, travel geom.Vec3) {
	if body.isCylinder() {
		f.fenceSide(body, travel)
	}
	for _, p := range body.planes[:min(len(body.planes), maxFences)] {
		f.fences = append(f.fences, shape.Plane{Normal: p.Normal, Offset: p.Offset + f.margin - negativePart(-p.Normal.Dot(travel))})
	}
}

// fencesOff returns, for each corner of a triangle, a bit for each fence that it is outside.
func (f *Finder) fencesOff(corners *[3]geom.Vec3) (p, q, r uint64) {
	for i := range f.fences {
		normal, offset := f.fences[i].Normal, f.fences[i].Offset
		p = p<<1 | math.Float64bits(offset-normal.Dot(corners[0]))>>63
		q = q<<1 | math.Float64bits(offset-normal.Dot(corners[1]))>>63
		r = r<<1 | math.Float64bits(offset-normal.Dot(corners[2]))>>63
	}
	return p, q, r
}

// addFacet lists a triangle, which has been turned toward the body, given the fences that its corners are outside.
func (f *Finder) addFacet(feature int, separation float64, offP, offQ, offR uint64) {
	f.facets = append(f.facets, facet{})
	t, c := &f.facets[len(f.facets)-1], &f.Features[feature]
	p, q, r, normal := &c.convex.v[0], &c.convex.v[1], &c.convex.v[2], c.planes[0].Normal
	if c.mirrored {
		q, r, offQ, offR = r, q, offR, offQ
	}
	t.feature, t.normal, t.separation = feature, normal, separation
	t.sides[0].set(p, q, normal, offP, offQ)
	t.sides[1].set(q, r, normal, offQ, offR)
	t.sides[2].set(r, p, normal, offR, offP)
}

func (s *side) set(from, to *geom.Vec3, normal geom.Vec3, offFrom, offTo uint64) {
	out := to.Sub(*from).Cross(normal)
	s.corner, s.out, s.slack = *from, out.Scale(1/out.Len()), onSide
	s.cornerFenced, s.fenced = offFrom != 0, offFrom&offTo != 0
}

// joinFacets pairs the sides that make a gentle edge, through a hash table of their corners.
func (f *Finder) joinFacets() {
	if len(f.facets) < 2 {
		return
	}
	size := bits.Len(uint(len(f.facets))) + 3
	f.unjoined = resize(f.unjoined, 1<<size)
	table := f.unjoined // holds complements, so that 0 is an empty slot
	clear(table)
	for i := range f.facets {
		sides := &f.facets[i].sides
		keys := [3]uint64{cornerKey(&sides[0].corner), cornerKey(&sides[1].corner), cornerKey(&sides[2].corner)}
		for k := range keys {
			own, slot := sideRef(i<<2|k), int((keys[k]+keys[next(k)])>>(64-size))
			for table[slot] != 0 && !f.join(own, ^table[slot]) {
				slot = (slot + 1) & (len(table) - 1)
			}
			if table[slot] == 0 {
				table[slot] = ^own
			}
		}
	}
}

func cornerKey(p *geom.Vec3) uint64 {
	h := math.Float64bits(p.X) + bits.RotateLeft64(math.Float64bits(p.Y), 21) + bits.RotateLeft64(math.Float64bits(p.Z), 42)
	return (h ^ h>>32) * 0x9e3779b97f4a7c15
}

// join makes two sides twins, if they are one gentle edge and the other has no twin yet.
func (f *Finder) join(own, other sideRef) bool {
	a, b := f.side(own), f.side(other)
	if b.kind != rim || a.corner != f.side(other.next()).corner || b.corner != f.side(own.next()).corner {
		return false
	}
	t, u := &f.facets[own.facet()], &f.facets[other.facet()]
	cosine := t.normal.Dot(u.normal)
	// Each group needs contacts of its own, for its friction and its events.
	if cosine < gentle || f.Features[t.feature].Group != f.Features[u.feature].Group {
		return false
	}
	bend, kind := a.out.Dot(u.normal)/(1+cosine), valley
	if bend > flatBend {
		kind = ridge
	} else if bend < -levelSlope {
		a.slack, b.slack = pastValley, pastValley
	}
	a.bend, a.kind, a.twin = bend, kind, other
	b.bend, b.kind, b.twin = bend, kind, own
	return true
}

// hasCorner reports whether a triangle has a corner at p.
func (c *Collider) hasCorner(p geom.Vec3) bool {
	return c.convex.v[0] == p || c.convex.v[1] == p || c.convex.v[2] == p
}
