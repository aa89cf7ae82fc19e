package shape

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

// merger gathers a hull's triangles into convex faces.
type merger struct {
	*Polytope
	triangles [][3]uint32
	tolerance float64
	// across has, for each triangle, the one beyond the side that starts at each corner.
	across [][3]int
	// faceOf is -1 for a triangle that no face has claimed.
	faceOf []int
}

// merge fills in the planes, faces and edges. Each triangle, largest first, claims its neighbours in its plane.
func (p *Polytope) merge(triangles [][3]uint32, tolerance float64) {
	m := merger{p, triangles, tolerance, neighbours(triangles), slices.Repeat([]int{-1}, len(triangles))}
	order, areas := make([]int, len(triangles)), make([]float64, len(triangles))
	for i, t := range triangles {
		order[i], areas[i] = i, p.areaNormal(t).LenSq()
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(areas[b], areas[a]) })
	for _, seed := range order {
		if m.faceOf[seed] < 0 {
			m.addFace(seed)
		}
	}
	for i, t := range triangles {
		for k, other := range m.across[i] {
			if left, right := m.faceOf[i], m.faceOf[other]; left < right {
				p.Edges = append(p.Edges, Edge{uint16(t[k]), uint16(t[(k+1)%3]), uint16(left), uint16(right)})
			}
		}
	}
}

func neighbours(triangles [][3]uint32) [][3]int {
	left, across := make(map[[2]uint32]int, 3*len(triangles)), make([][3]int, len(triangles))
	for i, t := range triangles {
		for k := range t {
			left[[2]uint32{t[k], t[(k+1)%3]}] = i
		}
	}
	for i, t := range triangles {
		for k := range t {
			across[i][k] = left[[2]uint32{t[(k+1)%3], t[k]}]
		}
	}
	return across
}

func (m *merger) addFace(seed int) {
	plane := Plane{Normal: m.areaNormal(m.triangles[seed]).Unit()}
	plane.Offset = plane.Normal.Dot(m.Vertices[m.triangles[seed][0]])
	region := m.flood(seed, plane, false)
	loop, convex := m.outline(region, plane.Normal)
	if !convex {
		// A gently curved surface has a ragged region within the tolerance. Take only what keeps the face convex.
		for _, i := range region {
			m.faceOf[i] = -1
		}
		loop, _ = m.outline(m.flood(seed, plane, true), plane.Normal)
	}
	for _, v := range m.Vertices {
		plane.Offset = max(plane.Offset, plane.Normal.Dot(v))
	}
	m.Planes, m.Faces = append(m.Planes, plane), append(m.Faces, loop)
}

// flood claims for the next face the free triangles in a plane that can be reached from the seed.
func (m *merger) flood(seed int, plane Plane, stayConvex bool) []int {
	off := func(v uint32) bool { return math.Abs(plane.Normal.Dot(m.Vertices[v])-plane.Offset) > m.tolerance }
	region := []int{seed}
	m.faceOf[seed] = len(m.Faces)
	for i := 0; i < len(region); i++ {
		for _, next := range m.across[region[i]] {
			if m.faceOf[next] >= 0 || slices.ContainsFunc(m.triangles[next][:], off) {
				continue
			}
			m.faceOf[next], region = len(m.Faces), append(region, next)
			if stayConvex {
				if _, convex := m.outline(region, plane.Normal); !convex {
					m.faceOf[next], region = -1, region[:len(region)-1]
				}
			}
		}
	}
	return region
}

// outline returns the rim of the next face, and whether that is one convex loop.
func (m *merger) outline(region []int, normal geom.Vec3) ([]uint16, bool) {
	var sides [][2]uint16
	for _, i := range region {
		for k, other := range m.across[i] {
			if t := m.triangles[i]; m.faceOf[other] != len(m.Faces) {
				sides = append(sides, [2]uint16{uint16(t[k]), uint16(t[(k+1)%3])})
			}
		}
	}
	if len(sides) == 0 {
		return nil, false
	}
	loop := []uint16{sides[0][0]}
	for at := sides[0][1]; at != loop[0] && len(loop) <= len(sides); {
		loop = append(loop, at)
		at = sides[slices.IndexFunc(sides, func(side [2]uint16) bool { return side[0] == at })][1]
	}
	for i := range loop {
		a, b, c := m.Vertices[loop[i]], m.Vertices[loop[(i+1)%len(loop)]], m.Vertices[loop[(i+2)%len(loop)]]
		if b.Sub(a).Cross(c.Sub(a)).Dot(normal) < -m.tolerance*c.Sub(a).Len() {
			return loop, false
		}
	}
	return loop, len(loop) == len(sides)
}
