package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

const (
	// climbSteps is ample for two hulls that are apart or barely overlap.
	climbSteps = 24
	// scannedVertices is the most for which looking at all is quicker than a climb, whose steps cannot be foreseen.
	scannedVertices = 16
	// climbTolerance is the doubt in a separation, in metres, at which the search ends.
	climbTolerance = 1e-6
	// unhintedDepth is the overlap up to which an axis is trusted although the last contact had another.
	unhintedDepth = 0.002
)

// placedHull is a polytope with a pose. Only the vertices that are needed are ever placed.
type placedHull struct {
	*shape.Polytope
	rot *geom.Mat3
	pos geom.Vec3
	// top is the vertex at which the last climb ended.
	top uint16
}

func (h *placedHull) vertex(i uint16) geom.Vec3 { return h.rot.Apply(h.Vertices[i]).Add(h.pos) }

// climb moves top to the vertex that is farthest in a direction of the hull's own axes.
func (h *placedHull) climb(d geom.Vec3) { h.top = climb(h.Polytope, h.top, d) }

// climb goes along edges from one vertex, and returns the vertex that is farthest in a direction.
func climb(h *shape.Polytope, top uint16, d geom.Vec3) uint16 {
	vertices := h.Vertices
	if len(vertices) <= scannedVertices {
		best := int64(math.MinInt64)
		for i := range vertices {
			best = max(best, rankOf(vertices[i].Dot(d), uint16(i)))
		}
		return uint16(best)
	}
	for best := rankOf(vertices[top].Dot(d), top); ; top = uint16(best) {
		for _, spoke := range h.Spokes[top] {
			best = max(best, rankOf(vertices[spoke.To].Dot(d), spoke.To))
		}
		if uint16(best) == top {
			return top
		}
	}
}

// rankOf returns a vertex's height as an integer that sorts the same way, with the vertex in its last bits. So the highest is
// found without a branch.
func rankOf(height float64, vertex uint16) int64 {
	bits := int64(math.Float64bits(height))
	return (bits^int64(uint64(bits>>63)>>1))&^math.MaxUint16 | int64(vertex)
}

// faceAlong returns the face that is most along n, of those at the vertex that is farthest along it, and their cosine.
func (h *placedHull) faceAlong(n geom.Vec3) (face int, cosine float64) {
	n, cosine = h.rot.ApplyTransposed(n), -2
	h.climb(n)
	for _, spoke := range h.Spokes[h.top] {
		if d := h.Planes[spoke.Face].Normal.Dot(n); d > cosine {
			face, cosine = int(spoke.Face), d
		}
	}
	return face, cosine
}

// cube reaches 1 from the origin along each axis.
var cube = shape.Hull([]geom.Vec3f{
	{X: -1, Y: -1, Z: -1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: 1, Y: 1, Z: -1},
	{X: -1, Y: -1, Z: 1}, {X: 1, Y: -1, Z: 1}, {X: -1, Y: 1, Z: 1}, {X: 1, Y: 1, Z: 1},
}).Polytope()

// Nearest is the vertices of two hulls between which GJK last ended. Starting from them, it most often ends at once.
type Nearest struct {
	vertices [3][2]uint16 `wire:"vertices"`
	count    uint16       `wire:"count"`
}

// hullPair is two hulls, or a hull and a box. a is square to the axes at the origin.
type hullPair struct {
	a, b placedHull
	hint geom.Vec3
	// ends holds the vertices of a and b that each of the simplex's came from.
	simplex
	ends [4][2]uint16
	box  shape.Polytope
}

func (h *hullPair) set(p *Pair) {
	h.a.Polytope, h.a.rot = h.polytopeOf(p.A), &identity
	h.b.Polytope, h.b.rot, h.hint = h.polytopeOf(p.B), &p.Rot, p.Hint
}

func (h *hullPair) polytopeOf(s *shape.Shape) *shape.Polytope {
	if s.Kind() == shape.KindHull {
		return s.Polytope()
	}
	return h.boxOf(s.Half())
}

// boxOf returns a box as a polytope. A pair has room for one.
func (h *hullPair) boxOf(half geom.Vec3) *shape.Polytope {
	box := &h.box
	if len(box.Vertices) > 0 && box.Vertices[0].Abs() == half {
		return box
	}
	box.Vertices, box.Planes, box.Faces, box.Spokes = box.Vertices[:0], box.Planes[:0], cube.Faces, cube.Spokes
	for _, v := range cube.Vertices {
		box.Vertices = append(box.Vertices, v.Mul(half))
	}
	for _, p := range cube.Planes {
		box.Planes = append(box.Planes, shape.Plane{Normal: p.Normal, Offset: p.Normal.Abs().Dot(half)})
	}
	return box
}

// addEnds adds to the simplex the vertex of the difference b - a that a vertex of each gives, after a lift.
func (h *hullPair) addEnds(ends [2]uint16, lift geom.Vec3) {
	added := &h.v[h.n]
	added.b = h.b.vertex(ends[1])
	added.w, h.ends[h.n] = added.b.Sub(h.a.Vertices[ends[0]]).Add(lift), ends
	h.n++
}

// nearer is reduce, and keeps ends in step.
func (h *hullPair) nearer() geom.Vec3 {
	between := h.reduce()
	for i := range h.n {
		h.ends[i] = h.ends[h.was[i]]
	}
	return between
}

// resume makes the simplex that a search ended with, and returns a unit direction from a to b that is square to it.
func (h *hullPair) resume(last *Nearest) geom.Vec3 {
	h.a.top, h.b.top, h.n = last.vertices[0][0], last.vertices[0][1], 0
	for _, ends := range last.vertices[:last.count] {
		h.addEnds(ends, geom.Vec3{})
	}
	inside := h.b.rot.Apply(h.b.Centre).Add(h.b.pos).Sub(h.a.Centre)
	var n geom.Vec3
	if h.n == 3 {
		n = h.v[1].w.Sub(h.v[0].w).Cross(h.v[2].w.Sub(h.v[0].w))
	} else if h.n > 0 {
		n = h.nearer()
	}
	if size := n.Len(); size > thin {
		return n.Scale(math.Copysign(1/size, n.Dot(inside.Sub(h.v[0].w))))
	}
	if h.n = 0; h.hint != (geom.Vec3{}) {
		inside = h.hint
	}
	if size := inside.Len(); size > thin {
		return inside.Scale(1 / size)
	}
	return geom.Vec3{Y: 1}
}

func (h *hullPair) suspend(last *Nearest) {
	*last = Nearest{count: uint16(h.n)}
	last.vertices[0] = [2]uint16{h.a.top, h.b.top}
	for i := range h.n {
		last.vertices[i] = h.ends[i]
	}
}

// findAxis is GJK, which needs shapes that are apart. While the best axis so far shows an overlap, b is lifted out along
// it. The direction between the lifted shapes is then an axis that is no worse, and the search ends when it is the same.
//
// In an overlap, that finds the best of the axes near the first. It reports false unless the overlap is so shallow that
// no other can matter.
func (h *hullPair) findAxis(pos geom.Vec3, limit float64, last *Nearest, x *axis) bool {
	h.b.pos, x.source, x.separation = pos, segmentPair, -math.MaxFloat64
	n, lift := h.resume(last), geom.Vec3{}
	for range climbSteps {
		h.a.climb(n)
		h.b.climb(h.b.rot.ApplyTransposed(n).Neg())
		h.addEnds([2]uint16{h.a.top, h.b.top}, lift)
		lowest := h.v[h.n-1].w
		separation, converged := n.Dot(lowest.Sub(lift)), h.n > 1 && n.Dot(h.v[0].w.Sub(lowest)) <= climbTolerance
		if converged || separation > x.separation {
			x.normal, x.separation = n, separation
		}
		if converged || separation > limit {
			h.n--
		}
		if separation > limit {
			h.suspend(last)
			return true
		}
		var next geom.Vec3
		if x.separation <= climbTolerance {
			next = x.normal.Scale(10*climbTolerance - float64(1.1*x.separation))
		}
		for i := range h.v[:h.n] {
			h.v[i].w = h.v[i].w.Add(next.Sub(lift))
		}
		lift = next
		between := h.nearer()
		distance := between.Len()
		if !(distance > 0) {
			break
		}
		if n = between.Scale(1 / distance); converged && n.Dot(x.normal) > 1-1e-10 {
			h.suspend(last)
			return x.separation > -unhintedDepth || x.separation > -shallow && n.Dot(h.hint) > 0.9
		}
	}
	*last = Nearest{}
	return false
}

// findHullPoints is findPoints for two hulls. Where no face is square to the axis, GJK's nearest point is the only one.
func (f *Finder) findHullPoints(h *hullPair, x *axis, reach float64) (normal geom.Vec3) {
	// likeness is by how much more a face of b must be along the axis to displace one of a.
	const likeness = 1e-6
	faceA, alongA := h.a.faceAlong(x.normal)
	faceB, alongB := h.b.faceAlong(x.normal.Neg())
	switch {
	case alongA >= nearlyFace && alongA > alongB-likeness:
		normal = f.clipHulls(&h.a, faceA, &h.b, reach, false)
	case alongB >= nearlyFace:
		normal = f.clipHulls(&h.b, faceB, &h.a, reach, true).Neg()
	}
	if f.hasPointAt(x.separation) {
		return normal
	}
	f.points = f.points[:0]
	f.appendPoint(h.witness(), x.separation)
	return x.normal
}

// clipHulls is clip for two hulls, and returns the face's normal.
func (f *Finder) clipHulls(reference *placedHull, face int, incident *placedHull, reach float64, swapped bool) geom.Vec3 {
	normal := reference.rot.Apply(reference.Planes[face].Normal)
	plane := shape.Plane{Normal: normal, Offset: reference.Planes[face].Offset + normal.Dot(reference.pos)}
	opposed, _ := incident.faceAlong(normal.Neg())
	outline, loop := f.outline[:0], reference.Faces[face]
	for _, i := range incident.Faces[opposed] {
		outline = append(outline, incident.vertex(i))
	}
	from := reference.vertex(loop[len(loop)-1])
	for _, i := range loop {
		to := reference.vertex(i)
		outline, from = f.clipBySide(outline, from, to, normal), to
	}
	f.addOutline(outline, &plane, 0, reach, swapped)
	return normal
}
