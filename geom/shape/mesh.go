package shape

import (
	"math/bits"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// MaxTriangles is the most triangles that one mesh may have.
const MaxTriangles = 1 << 26

// Mesh returns a sheet of triangles, both of whose faces collide. It copies its arguments. Triangles with no
// area keep their numbers and are never hit. Only statics and kinematic bodies can be meshes.
func Mesh(vertices []geom.Vec3f, triangles [][3]uint32) *Shape {
	if len(triangles) == 0 || len(triangles) > MaxTriangles {
		return invalid(KindMesh, "a mesh needs 1 to %d triangles, not %d", MaxTriangles, len(triangles))
	}
	if i := firstBad(vertices); i >= 0 {
		return invalid(KindMesh, "vertex %d of a mesh is %v", i, vertices[i])
	}
	s := Shape{kind: KindMesh, vertices: slices.Clone(vertices), triangles: slices.Clone(triangles), bounds: geom.EmptyBox()}
	for i, t := range triangles {
		for _, v := range t {
			if uint64(v) >= uint64(len(vertices)) {
				return invalid(KindMesh, "triangle %d uses vertex %d, but the mesh has %d vertices", i, v, len(vertices))
			}
			s.bounds = s.bounds.Include(vertices[v].Wide())
		}
	}
	s.cylinder = fitCylinder(s.bounds, func(yield func(geom.Vec3) bool) {
		for _, v := range vertices {
			// One that no triangle uses may be anywhere.
			if p := v.Wide(); s.bounds.Contains(geom.Box{Min: p, Max: p}) && !yield(p) {
				return
			}
		}
	})
	s.nodes, s.packets = bvh.BuildMesh(vertices, triangles)
	return finish(s)
}

// Nodes returns the tree of a mesh, or nil.
func (s *Shape) Nodes() []bvh.FloatNode { return s.nodes }

// Packets returns the triangles at the leaves of a mesh's tree.
func (s *Shape) Packets() []bvh.Packet { return s.packets }

// rayMesh casts a ray whose origin and direction in the mesh's axes are o and d.
func (s *Shape) rayMesh(o, d geom.Vec3, slack float64, r *Ray, limit float64, hit *RayHit) bool {
	if s.nodes == nil {
		return false
	}
	if s.solid && limit >= 0 && s.encloses(o) {
		*hit = RayHit{Triangle: -1}
		return true
	}
	var few bvh.Crossings
	n, reach := few.Find(s.nodes, s.packets, o.AddScaled(d, r.Near), d, slack, r.length(limit))
	if n == 0 {
		return false
	}
	m := meshRay{o: o, d: d, slack: slack, limit: limit}
	if n < len(few) {
		m.decide(s.packets, few[:n], reach, hit)
	} else {
		m.walk(s, r.Near, r.Far, hit)
	}
	return m.found
}

// meshRay is a ray in a mesh's axes. limit is the distance of the hit, once one is found.
type meshRay struct {
	o, d         geom.Vec3
	slack, limit float64
	found        bool
}

// walk is for a ray that passes close to many edges.
func (m *meshRay) walk(s *Shape, near, far float64, hit *RayHit) {
	var walk bvh.Walk
	var few bvh.Crossings
	for walk.AimRay(m.o.AddScaled(m.d, near), m.d, m.slack, max(0, min(far, m.limit)-near)); !walk.Ended(); {
		crossings := walk.Cross(s.nodes, s.packets, &few)
		m.decide(s.packets, crossings, walk.Reach(), hit)
		walk.Limit(max(0, m.limit-near))
	}
}

// decide tests, in double precision, the triangles that a walk has left in reach.
func (m *meshRay) decide(packets []bvh.Packet, crossings []bvh.Crossing, reach float32, hit *RayHit) {
	for i := len(crossings) - 1; i >= 0; i-- {
		crossing := &crossings[i]
		p := &packets[crossing.Packet]
		for lanes := crossing.Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) & (bvh.Width - 1)
			if !(crossing.Earliest[lane] <= reach) {
				continue
			}
			a, b, c := p.Corner(0, lane), p.Corner(1, lane), p.Corner(2, lane)
			normal := b.Sub(a).Cross(c.Sub(b))
			t := normal.Dot(a.Sub(m.o)) / normal.Dot(m.d)
			if !(t >= -1e-9 && t <= m.limit) {
				continue
			}
			if t = max(t, 0); crossing.Inside>>lane&1 == 0 {
				t, _ = rayTriangle(m.o, m.d, p.Corner(0, lane), p.Corner(1, lane), p.Corner(2, lane), m.slack, m.limit)
			}
			if index := int32(p.Triangle[lane]); t < m.limit || t == m.limit && (!m.found || index < hit.Triangle) {
				hit.Distance, hit.Normal, hit.Triangle, m.limit, m.found = t, normal, index, t, true
			}
		}
	}
}

// rayTriangle returns the distance, in lengths of d, at which a ray meets either face of a triangle within
// limit, and the triangle's normal of any length; or miss.
func rayTriangle(o, d, a, b, c geom.Vec3, slack, limit float64) (float64, geom.Vec3) {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	n := ab.Cross(bc)
	t := n.Dot(a.Sub(o)) / n.Dot(d)
	if !(t >= -1e-9 && t <= limit) {
		return miss, n
	}
	p := o.AddScaled(d, t)
	pa, pb, pc := p.Sub(a), p.Sub(b), p.Sub(c)
	u, v, w := ab.Cross(pa).Dot(n), bc.Cross(pb).Dot(n), ca.Cross(pc).Dot(n)
	if u >= 0 && v >= 0 && w >= 0 ||
		u < 0 && nearEdge(pa, ab, slack) || v < 0 && nearEdge(pb, bc, slack) || w < 0 && nearEdge(pc, ca, slack) {
		return max(t, 0), n
	}
	return miss, n
}

func nearEdge(p, edge geom.Vec3, slack float64) bool {
	along := max(0, min(1, p.Dot(edge)/edge.LenSq()))
	return p.AddScaled(edge, -along).LenSq() <= slack*slack
}
