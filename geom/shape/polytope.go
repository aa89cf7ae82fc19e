package shape

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
)

// Plane holds the points p with Normal·p = Offset. Normal has unit length and points out.
type Plane struct {
	Normal geom.Vec3
	Offset float64
}

// Edge joins two vertices of a polytope, between two of its faces. Seen from outside and going from A to B,
// Left is on the left.
type Edge struct{ A, B, Left, Right uint16 }

// Spoke is an edge that leaves a vertex: the vertex that it leads to, and the face on its left.
type Spoke struct{ To, Face uint16 }

// Polytope is a convex hull whose coplanar triangles are merged into faces.
type Polytope struct {
	Vertices []geom.Vec3
	// Planes and Faces run in step. A face lists its vertices anticlockwise, seen from outside.
	Planes []Plane
	Faces  [][]uint16
	Edges  []Edge
	// Spokes runs in step with Vertices.
	Spokes [][]Spoke
	// Centre is a point well inside.
	Centre geom.Vec3

	// A hull's inner sphere is about its centre of mass.
	innerCentre geom.Vec3
	innerRadius float64
	// outerRadius is about the centre of its bounds.
	outerRadius float64
}

// newPolytope returns the convex hull of the points, which must be finite, and its surface as triangles. The
// order of the points does not matter, and the hull of a hull's vertices is the same hull.
func newPolytope(cloud []geom.Vec3f) (*Polytope, [][3]uint32, error) {
	points := make([]geom.Vec3, len(cloud))
	for i, p := range cloud {
		points[i] = p.Wide().Add(geom.Vec3{}) // which turns -0 into 0
	}
	slices.SortFunc(points, func(a, b geom.Vec3) int {
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
	})
	points = slices.Compact(points)
	// A point that was once the farthest can end up inside a face or an edge, so build again until none does.
	for {
		bounds := geom.EmptyBox()
		for _, p := range points {
			bounds = bounds.Include(p)
		}
		triangles, err := hullTriangles(points, bounds)
		if err != nil {
			return nil, nil, err
		}
		p := &Polytope{}
		p.keepUsed(points, triangles)
		p.merge(triangles, min(FaceTolerance(bounds.Half()), float64(0.01*p.thickness(triangles))))
		corners := p.corners()
		if len(corners) == len(points) {
			p.linkSpokes()
			return p, triangles, nil
		}
		points = corners
	}
}

// FaceTolerance returns how far from one plane the corners of a face may lie at most, in a hull of the given half size.
func FaceTolerance(half geom.Vec3) float64 {
	return min(float64(2e-5*half.Len()), float64(0.01*min(half.X, half.Y, half.Z)))
}

// keepUsed takes the points that are on the surface, and renumbers the triangles.
func (p *Polytope) keepUsed(points []geom.Vec3, triangles [][3]uint32) {
	number := make([]uint32, len(points))
	for _, t := range triangles {
		number[t[0]], number[t[1]], number[t[2]] = 1, 1, 1
	}
	for i, used := range number {
		if used != 0 {
			number[i] = uint32(len(p.Vertices))
			p.Vertices = append(p.Vertices, points[i])
			p.Centre = p.Centre.Add(points[i])
		}
	}
	p.Centre = p.Centre.Scale(1 / float64(len(p.Vertices)))
	for i, t := range triangles {
		triangles[i] = [3]uint32{number[t[0]], number[t[1]], number[t[2]]}
	}
}

// thickness returns three times the volume over the area, which is about the radius of the largest sphere inside.
func (p *Polytope) thickness(triangles [][3]uint32) float64 {
	var volume, area float64
	for _, t := range triangles {
		n := p.areaNormal(t)
		volume, area = volume+n.Dot(p.Vertices[t[0]].Sub(p.Centre)), area+n.Len()
	}
	return volume / area
}

func (p *Polytope) areaNormal(t [3]uint32) geom.Vec3 {
	a := p.Vertices[t[0]]
	return p.Vertices[t[1]].Sub(a).Cross(p.Vertices[t[2]].Sub(a))
}

// corners returns the vertices at which three faces or more meet.
func (p *Polytope) corners() []geom.Vec3 {
	faces := make([]int, len(p.Vertices))
	for _, face := range p.Faces {
		for _, v := range face {
			faces[v]++
		}
	}
	var corners []geom.Vec3
	for v, count := range faces {
		if count >= 3 {
			corners = append(corners, p.Vertices[v])
		}
	}
	return corners
}

func (p *Polytope) linkSpokes() {
	counts, all := make([]int, len(p.Vertices)), make([]Spoke, 2*len(p.Edges))
	for _, e := range p.Edges {
		counts[e.A]++
		counts[e.B]++
	}
	p.Spokes = make([][]Spoke, len(p.Vertices))
	for v, count := range counts {
		p.Spokes[v], all = all[:0:count], all[count:]
	}
	for _, e := range p.Edges {
		p.Spokes[e.A], p.Spokes[e.B] = append(p.Spokes[e.A], Spoke{e.B, e.Left}), append(p.Spokes[e.B], Spoke{e.A, e.Right})
	}
}
