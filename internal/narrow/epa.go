package narrow

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	epaVertices = 80
	epaFacets   = 2*epaVertices - 4
	// descentSteps bounds the search that goes on where a polytope of that size is too coarse.
	descentSteps = 200
)

type epaFacet struct {
	normal  geom.Vec3 // unit, outward
	offset  float64
	corners [3]uint8
}

// polytope grows inside the difference of two cores, around the origin.
type polytope struct {
	vertices [epaVertices]vertex
	facets   [epaFacets]epaFacet
	nv, nf   int
}

// penetration is the expanding polytope algorithm (EPA), for cores that GJK found to meet. The point that it returns is
// on b's core, measured from p.from.
//
//go:noinline
func (p *pair) penetration() Contact {
	meeting := p.witness()
	if normal, ok := p.inflate(); !ok {
		return Contact{Point: meeting, Normal: normal}
	}
	var e polytope
	e.nv = copy(e.vertices[:], p.v[:])
	ok := e.addFacet(0, 1, 2) && e.addFacet(1, 0, 3) && e.addFacet(2, 1, 3) && e.addFacet(0, 2, 3)
	best := Contact{Point: meeting, Normal: geom.V(0, 1, 0), Distance: -unlimited}
	for ok {
		f := e.nearest()
		far := p.lowest(f.normal.Neg())
		depth := far.w.Dot(f.normal)
		if depth-f.offset <= tolerance {
			return Contact{e.witness(f), f.normal.Neg(), -depth}
		}
		if -depth > best.Distance {
			best = Contact{far.b, f.normal.Neg(), -depth}
		}
		ok = e.expand(far)
	}
	return p.descend(best)
}

// inflate makes the simplex a tetrahedron whose first three vertices are anticlockwise from outside. If the
// difference has no thickness along some direction, it returns that and false.
func (p *pair) inflate() (geom.Vec3, bool) {
	for p.n < 4 {
		var across geom.Vec3
		switch o := p.v[0].w; p.n {
		case 1:
			across = geom.V(0, 1, 0)
		case 2:
			across = perpendicular(p.v[1].w.Sub(o))
		default:
			across = p.v[1].w.Sub(o).Cross(p.v[2].w.Sub(o)).Unit()
		}
		far := p.lowest(across.Neg())
		if !(far.w.Sub(p.v[0].w).Dot(across) > tolerance) {
			if across == (geom.Vec3{}) {
				across = perpendicular(p.v[1].w.Sub(p.v[0].w))
			}
			return across.Neg(), false
		}
		p.add(far)
	}
	if o := p.v[0].w; p.v[1].w.Sub(o).Cross(p.v[2].w.Sub(o)).Dot(p.v[3].w.Sub(o)) > 0 {
		p.v[1], p.v[2] = p.v[2], p.v[1]
	}
	return geom.Vec3{}, true
}

func (e *polytope) addFacet(i, j, k uint8) bool {
	p, q, r := e.vertices[i].w, e.vertices[j].w, e.vertices[k].w
	n, nn, ok := stableNormal(q.Sub(p), r.Sub(q), p.Sub(r))
	if !ok || e.nf == epaFacets {
		return false
	}
	length := math.Sqrt(nn)
	n = geom.V(n.X/length, n.Y/length, n.Z/length)
	e.facets[e.nf] = epaFacet{n, n.Dot(p), [3]uint8{i, j, k}}
	e.nf++
	return true
}

func (e *polytope) nearest() *epaFacet {
	best := &e.facets[0]
	for i := 1; i < e.nf; i++ {
		if e.facets[i].offset < best.offset {
			best = &e.facets[i]
		}
	}
	return best
}

// expand replaces the facets that a vertex sees with a fan from it to their rim. It returns false, and leaves the
// polytope broken, if there is no room or rounding has spoilt it.
func (e *polytope) expand(v vertex) bool {
	if e.nv == epaVertices {
		return false
	}
	var rim [3 * epaFacets][2]uint8
	edges := 0
	for i := e.nf - 1; i >= 0; i-- {
		f := &e.facets[i]
		if f.normal.Dot(v.w)-f.offset <= 1e-11 {
			continue
		}
	edge:
		for k, from := range f.corners {
			to := f.corners[next(k)]
			for j := range edges {
				if rim[j] == [2]uint8{to, from} {
					edges--
					rim[j] = rim[edges]
					continue edge
				}
			}
			rim[edges] = [2]uint8{from, to}
			edges++
		}
		e.nf--
		*f = e.facets[e.nf]
	}
	e.vertices[e.nv] = v
	e.nv++
	for _, edge := range rim[:edges] {
		if !e.addFacet(edge[0], edge[1], uint8(e.nv-1)) {
			return false
		}
	}
	return edges > 0 && e.nf == 2*e.nv-4
}

// witness returns the point of b under the foot of the origin on f's plane, which several facets may share.
func (e *polytope) witness(f *epaFacet) geom.Vec3 {
	var point geom.Vec3
	foot, least := f.normal.Scale(f.offset), unlimited
	for i := range e.facets[:e.nf] {
		g := &e.facets[i]
		if g.offset-g.normal.Dot(foot) > 1e-7 {
			continue
		}
		var s simplex
		for _, corner := range g.corners {
			s.add(vertex{e.vertices[corner].w.Sub(foot), e.vertices[corner].b})
		}
		if sq := s.reduce().LenSq(); sq < least {
			point, least = s.witness(), sq
		}
	}
	return point
}

// descend improves a way out by taking it, a little too far, and asking GJK for the way back. That is never deeper.
func (p *pair) descend(c Contact) Contact {
	const margin = 1e-4
	if c.Distance == -unlimited {
		c.Distance = p.lowest(c.Normal).w.Dot(c.Normal)
	}
	for range descentSteps {
		p.shift = c.Normal.Scale(margin - c.Distance)
		v, ok := p.nearest(c.Normal, unlimited)
		if !ok || v.Len() <= tolerance {
			break
		}
		c.Point, p.shift = p.witness(), geom.Vec3{}
		normal := v.Unit()
		separation := p.lowest(normal).w.Dot(normal)
		if !(separation > c.Distance+gjkTolerance) {
			break
		}
		c.Normal, c.Distance = normal, separation
	}
	return c
}
