package narrow

import (
	"math"
	"math/bits"

	"github.com/terrane/terrane/geom"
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
	// out is the unit vector in the facet's plane that points away across it. level is the side's place along that, and
	// drift is the body's travel along it.
	out          geom.Vec3
	level, drift float64
	// bend is the tangent of half the angle by which the neighbour falls away, and twin is the neighbour's side.
	bend float64
	// slack is how far beyond it a point still counts as over the facet.
	slack float64
	twin  sideRef
	kind  sideKind
	// fenced says that the body does not come within the margin of it, and cornerFenced the same of its corner.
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
func (s *side) outside(p geom.Vec3) float64 { return s.out.Dot(p) - s.level }

// nearTriangle is a feature whose plane the body comes near, with its separation from that.
type nearTriangle struct {
	feature    int
	separation float64
}

// listFacets turns the triangles toward the body, and lists those that it may touch. It returns a lower bound on the
// distance to the others.
func (f *Finder) listFacets(body *Collider, travel geom.Vec3) (clear float64) {
	f.turnTriangles(body)
	f.facets, f.near, f.remote, f.second, clear = f.facets[:0], f.near[:0], f.remote[:0], f.second[:0], math.MaxFloat64
	for i := range f.Features {
		c := &f.Features[i]
		if c.convex.kind != triangle {
			continue
		}
		plane := &c.planes[0]
		separation := body.separationFrom(plane)
		if separation+negativePart(plane.Normal.Dot(travel)) > f.margin {
			f.remote, clear = append(f.remote, i), lesser(clear, separation)
		} else {
			f.near = append(f.near, nearTriangle{i, separation})
		}
	}
	switch f.triangles = len(f.near) + len(f.remote); {
	case len(f.near) == 0:
	case body.isCapsule():
		f.addCapsuleFacets(body, travel)
	default:
		f.addFencedFacets(body, travel)
	}
	if len(f.facets) < len(f.near) {
		return lesser(clear, f.margin)
	}
	return clear
}

// addFacet lists a triangle that has been turned toward the body. The caller says which of its sides are fenced.
func (f *Finder) addFacet(near nearTriangle, travel geom.Vec3) *facet {
	t, c := extend(&f.facets), &f.Features[near.feature]
	t.feature, t.normal, t.separation, t.general, t.touched = near.feature, c.planes[0].Normal, near.separation, false, false
	swap := bit(c.mirrored)
	t.sides[0].corner, t.sides[1].corner, t.sides[2].corner = c.convex.v[0], c.convex.v[1+swap], c.convex.v[2-swap]
	from := &t.sides[2]
	for k := range t.sides {
		to := &t.sides[k]
		out := to.corner.Sub(from.corner).Cross(t.normal)
		out = out.Scale(1 / out.Len())
		from.out, from.level, from.drift, from.slack, from.kind = out, out.Dot(from.corner), out.Dot(travel), onSide, rim
		from = to
	}
	return t
}

// joinFacets pairs the sides that make a gentle edge, through a hash table of their corners. It leaves out those that are
// fenced, unless it is to join all.
func (f *Finder) joinFacets(all bool) {
	if len(f.facets) < 2 {
		return
	}
	size := bits.Len(uint(len(f.facets))) + 3
	f.unjoined = resize(f.unjoined, 1<<size)
	table := f.unjoined // holds complements, so that 0 is an empty slot
	clear(table)
	for i := range f.facets {
		sides := &f.facets[i].sides
		for k := range sides {
			s := &sides[k]
			if s.fenced && !all || s.kind != rim {
				continue
			}
			own, slot := sideRef(i<<2|k), int(middleKey(s.corner.Add(sides[next(k)].corner))>>((64-size)&63))
			for table[slot] != 0 && !f.join(own, ^table[slot]) {
				slot = (slot + 1) & (len(table) - 1)
			}
			if table[slot] == 0 {
				table[slot] = ^own
			}
		}
	}
}

// middleKey hashes the sum of a side's two corners, which is the same for its twin.
func middleKey(p geom.Vec3) uint64 {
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
