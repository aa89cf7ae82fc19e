package shape

import (
	"errors"
	"math"

	"github.com/terrane/terrane/geom"
)

// maxHullVertices is the most vertices that a hull keeps. Points are added farthest first, so those left out
// matter least.
const maxHullVertices = 1024

var errFlat = errors.New("the points of a hull must not all lie in one plane")

// lattice is a point rounded to one of 2²⁰ steps along each side of the cloud's box. A determinant of three
// differences then fits an int64, so every side test is exact and the hull cannot come out inconsistent.
type lattice struct{ x, y, z int64 }

const latticeSteps = 1 << 20

func (a lattice) sub(b lattice) lattice { return lattice{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a lattice) dot(b lattice) int64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a lattice) cross(b lattice) lattice {
	return lattice{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}
func (a lattice) length() float64 { return geom.V(float64(a.x), float64(a.y), float64(a.z)).Len() }

type facet struct {
	corners  [3]uint32
	normal   lattice
	outside  []uint32 // points above it that no earlier facet claimed
	farthest uint32
	height   float64 // of farthest, in steps
}

type quickhull struct {
	points []lattice
	facets []facet
}

// hullTriangles returns the surface of the points' convex hull, wound anticlockwise from outside.
func hullTriangles(points []geom.Vec3, bounds geom.Box) ([][3]uint32, error) {
	size := bounds.Max.Sub(bounds.Min)
	if min(size.X, size.Y, size.Z) <= 0 {
		return nil, errFlat
	}
	h := quickhull{points: make([]lattice, len(points))}
	all := make([]uint32, len(points))
	for i, p := range points {
		q := p.Sub(bounds.Min).Scale(latticeSteps)
		h.points[i] = lattice{int64(math.Round(q.X / size.X)), int64(math.Round(q.Y / size.Y)), int64(math.Round(q.Z / size.Z))}
		all[i] = uint32(i)
	}
	if !h.start(all) {
		return nil, errFlat
	}
	for vertices := 4; vertices < maxHullVertices; vertices++ {
		next := &h.facets[0]
		for i := range h.facets {
			if h.facets[i].height > next.height {
				next = &h.facets[i]
			}
		}
		// Even a point that is barely above the facet that claimed it may be far above another.
		if len(next.outside) == 0 {
			break
		}
		h.add(next.farthest)
	}
	triangles := make([][3]uint32, len(h.facets))
	for i := range h.facets {
		triangles[i] = h.facets[i].corners
	}
	return triangles, nil
}

func (h *quickhull) extreme(score func(p lattice) float64) (best uint32, most float64) {
	for i, p := range h.points {
		if s := score(p); s > most {
			best, most = uint32(i), s
		}
	}
	return best, most
}

// start makes a large tetrahedron, and reports whether there is one.
func (h *quickhull) start(all []uint32) bool {
	a, _ := h.extreme(func(p lattice) float64 { return p.length() })
	origin := h.points[a]
	b, _ := h.extreme(func(p lattice) float64 { return p.sub(origin).length() })
	edge := h.points[b].sub(origin)
	c, _ := h.extreme(func(p lattice) float64 { return edge.cross(p.sub(origin)).length() })
	normal := edge.cross(h.points[c].sub(origin))
	d, volume := h.extreme(func(p lattice) float64 { return math.Abs(float64(normal.dot(p.sub(origin)))) })
	if volume <= 8*normal.length() {
		return false
	}
	if normal.dot(h.points[d].sub(origin)) > 0 {
		b, c = c, b
	}
	for _, corners := range [][3]uint32{{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}} {
		all = h.addFacet(corners, all)
	}
	return true
}

func (h *quickhull) over(f *facet, point uint32) int64 {
	return f.normal.dot(h.points[point].sub(h.points[f.corners[0]]))
}

// addFacet gives a new facet those of the points that are above it, and returns the rest.
func (h *quickhull) addFacet(corners [3]uint32, points []uint32) []uint32 {
	a := h.points[corners[0]]
	f := facet{corners: corners, normal: h.points[corners[1]].sub(a).cross(h.points[corners[2]].sub(a))}
	rest, most := points[:0], int64(0)
	for _, p := range points {
		over := h.over(&f, p)
		if over <= 0 {
			rest = append(rest, p)
			continue
		}
		f.outside = append(f.outside, p)
		if over > most {
			most, f.farthest = over, p
		}
	}
	f.height = float64(most) / f.normal.length()
	h.facets = append(h.facets, f)
	return rest
}

// add replaces the facets that a point sees with a fan from it to their rim.
func (h *quickhull) add(apex uint32) {
	var edges [][2]uint32
	var orphans []uint32
	seen := map[[2]uint32]bool{}
	kept := h.facets[:0]
	for _, f := range h.facets {
		if h.over(&f, apex) <= 0 {
			kept = append(kept, f)
			continue
		}
		orphans = append(orphans, f.outside...)
		for k := range 3 {
			edge := [2]uint32{f.corners[k], f.corners[(k+1)%3]}
			edges, seen[edge] = append(edges, edge), true
		}
	}
	h.facets = kept
	for _, edge := range edges {
		if !seen[[2]uint32{edge[1], edge[0]}] {
			orphans = h.addFacet([3]uint32{edge[0], edge[1], apex}, orphans)
		}
	}
}
