// Package polygon splits the faces of a mesh into triangles that cover their true area.
package polygon

import (
	"errors"
	"math"

	"github.com/terrane/terrane/geom"
)

// workPerCorner bounds the point and box tests spent on a polygon, which keeps time linear in the
// input. Combs, spirals and coastlines take under a hundred; a burst of long spikes takes about √n.
const workPerCorner = 4096

// ErrTooIntricate is returned for a polygon that would take more than its share of time.
var ErrTooIntricate = errors.New("the polygon is too intricate to split: triangulate it when exporting")

// Splitter triangulates polygons, reusing its memory. The zero value is ready.
type Splitter struct {
	// Tangled counts the polygons that crossed themselves so that a part had to be split as a fan.
	Tangled int

	ring  []corner
	tree  cornerTree
	queue []candidate
	work  int64
}

// Split appends len(face)-2 triangles, wound as face is, to dst. face indexes vertices and has at
// least three corners. It may be concave, repeat corners, or reach holes through slits.
func (s *Splitter) Split(dst [][3]uint32, vertices []geom.Vec3, face []uint32) ([][3]uint32, error) {
	switch len(face) {
	case 3:
		return append(dst, [3]uint32(face)), nil
	case 4:
		return splitQuad(dst, vertices, [4]uint32(face)), nil
	}
	s.flatten(vertices, face)
	if s.isConvex() {
		return s.fan(dst, face, 0), nil
	}
	return s.clipEars(dst, face)
}

// splitQuad cuts from the first corner, as renderers do, unless that folds the quad over itself.
func splitQuad(dst [][3]uint32, vertices []geom.Vec3, q [4]uint32) [][3]uint32 {
	agreement := func(a, b, c, d uint32) float64 {
		origin := vertices[a]
		diagonal := vertices[c].Sub(origin)
		return vertices[b].Sub(origin).Cross(diagonal).Dot(diagonal.Cross(vertices[d].Sub(origin)))
	}
	if first := agreement(q[0], q[1], q[2], q[3]); first <= 0 && agreement(q[1], q[2], q[3], q[0]) > first {
		return append(dst, [3]uint32{q[1], q[2], q[3]}, [3]uint32{q[1], q[3], q[0]})
	}
	return append(dst, [3]uint32{q[0], q[1], q[2]}, [3]uint32{q[0], q[2], q[3]})
}

// flatten fills the ring with the face as seen along its main axis, counter-clockwise.
// Dropping an axis, unlike rotating, keeps coincident and collinear corners so.
func (s *Splitter) flatten(vertices []geom.Vec3, face []uint32) {
	origin := vertices[face[0]]
	var sum geom.Vec3
	for i := 2; i < len(face); i++ {
		sum = sum.Add(vertices[face[i-1]].Sub(origin).Cross(vertices[face[i]].Sub(origin)))
	}
	normal, axis := [3]float64{sum.X, sum.Y, sum.Z}, 0
	for other := 1; other < 3; other++ {
		if math.Abs(normal[other]) > math.Abs(normal[axis]) {
			axis = other
		}
	}
	u, v := (axis+1)%3, (axis+2)%3
	if normal[axis] < 0 {
		u, v = v, u
	}
	n := int32(len(face))
	s.ring = s.ring[:0]
	for i := range n {
		vertex := vertices[face[i]]
		p := [3]float64{vertex.X, vertex.Y, vertex.Z}
		s.ring = append(s.ring, corner{at: point{p[u], p[v]}, prev: (i + n - 1) % n, next: (i + 1) % n})
	}
}

func (s *Splitter) isConvex() bool {
	for i := range s.ring {
		if s.turnAt(int32(i)) <= 0 {
			return false
		}
	}
	return true
}

// fan covers what is left of the ring with triangles that share one corner.
func (s *Splitter) fan(dst [][3]uint32, face []uint32, hub int32) [][3]uint32 {
	for i := s.ring[hub].next; s.ring[i].next != hub; i = s.ring[i].next {
		dst = append(dst, [3]uint32{face[hub], face[i], face[s.ring[i].next]})
	}
	return dst
}
