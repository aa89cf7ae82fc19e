package solid

import (
	"cmp"
	"math"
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

// Polytope is a convex hull whose coplanar triangles are merged into faces.
type Polytope struct {
	Vertices []geom.Vec3
	// Planes and Faces run in step. A face lists its vertices anticlockwise, seen from outside.
	Planes []Plane
	Faces  [][]uint16
	Edges  []Edge
	// Centre is a point well inside.
	Centre geom.Vec3
}

// NewPolytope returns the convex hull of the points, which must be finite, and its surface as triangles. The
// order of the points does not matter.
func NewPolytope(cloud []geom.Vec3f) (*Polytope, [][3]uint32, error) {
	points, bounds := make([]geom.Vec3, len(cloud)), geom.EmptyBox()
	for i, p := range cloud {
		points[i] = p.Wide()
		bounds = bounds.Include(points[i])
	}
	slices.SortFunc(points, func(a, b geom.Vec3) int {
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
	})
	points = slices.Compact(points)
	triangles, err := hullTriangles(points, bounds)
	if err != nil {
		return nil, nil, err
	}
	p := &Polytope{}
	p.keepUsed(points, triangles)
	p.link(triangles, p.merge(triangles, FaceTolerance(bounds.Half())))
	return p, triangles, nil
}

// FaceTolerance returns how far from one plane the corners of a face may lie, in a hull of the given half size.
func FaceTolerance(half geom.Vec3) float64 {
	return min(float64(2e-5*half.Len()), float64(0.01*min(half.X, half.Y, half.Z)))
}

// keepUsed takes the points that are corners, and renumbers the triangles.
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

// merge lets each triangle, largest first, claim those that lie in its plane. It returns each one's face.
func (p *Polytope) merge(triangles [][3]uint32, tolerance float64) []int {
	normals, order, faceOf := make([]geom.Vec3, len(triangles)), make([]int, len(triangles)), make([]int, len(triangles))
	for i, t := range triangles {
		a := p.Vertices[t[0]]
		normals[i], order[i], faceOf[i] = p.Vertices[t[1]].Sub(a).Cross(p.Vertices[t[2]].Sub(a)), i, -1
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(normals[b].LenSq(), normals[a].LenSq()) })
	for _, seed := range order {
		if faceOf[seed] >= 0 {
			continue
		}
		plane := Plane{Normal: normals[seed].Unit()}
		plane.Offset = plane.Normal.Dot(p.Vertices[triangles[seed][0]])
		inPlane := func(v uint32) bool { return math.Abs(plane.Normal.Dot(p.Vertices[v])-plane.Offset) <= tolerance }
		var corners []uint16
		for i, t := range triangles {
			if faceOf[i] < 0 && inPlane(t[0]) && inPlane(t[1]) && inPlane(t[2]) {
				faceOf[i] = len(p.Faces)
				corners = append(corners, uint16(t[0]), uint16(t[1]), uint16(t[2]))
			}
		}
		for _, v := range p.Vertices {
			plane.Offset = max(plane.Offset, plane.Normal.Dot(v))
		}
		p.Planes, p.Faces = append(p.Planes, plane), append(p.Faces, p.outline(corners, plane.Normal))
	}
	return faceOf
}

// outline returns the convex outline of coplanar vertices, by Andrew's monotone chain.
func (p *Polytope) outline(corners []uint16, normal geom.Vec3) []uint16 {
	u := p.Vertices[corners[1]].Sub(p.Vertices[corners[0]])
	w := normal.Cross(u)
	slices.SortFunc(corners, func(a, b uint16) int {
		va, vb := p.Vertices[a], p.Vertices[b]
		return cmp.Or(cmp.Compare(u.Dot(va), u.Dot(vb)), cmp.Compare(w.Dot(va), w.Dot(vb)), cmp.Compare(a, b))
	})
	corners = slices.Compact(corners)
	var loop []uint16
	for range 2 {
		base := len(loop)
		for _, c := range corners {
			for len(loop) >= base+2 {
				a, b := p.Vertices[loop[len(loop)-2]], p.Vertices[loop[len(loop)-1]]
				if b.Sub(a).Cross(p.Vertices[c].Sub(a)).Dot(normal) > 0 {
					break
				}
				loop = loop[:len(loop)-1]
			}
			loop = append(loop, c)
		}
		loop = loop[:len(loop)-1]
		slices.Reverse(corners)
	}
	return loop
}

// link lists the edges between triangles of different faces.
func (p *Polytope) link(triangles [][3]uint32, faceOf []int) {
	left := make(map[[2]uint32]int, 3*len(triangles))
	for i, t := range triangles {
		for k := range 3 {
			a, b := t[k], t[(k+1)%3]
			left[[2]uint32{a, b}] = faceOf[i]
			if right, ok := left[[2]uint32{b, a}]; ok && right != faceOf[i] {
				p.Edges = append(p.Edges, Edge{uint16(a), uint16(b), uint16(faceOf[i]), uint16(right)})
			}
		}
	}
}
