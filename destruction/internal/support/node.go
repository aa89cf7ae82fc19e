package support

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	// A structure is coarsened until it has at most mostNodes, and solving it takes at most mostWork products of blocks.
	mostNodes, mostWork = 3000, 3 << 20
	// Each rule for clusters but the last is tried with cubes of so many sizes.
	sizesPerRule = 3
)

// The rules for which members a cluster may have, from the strictest.
const (
	sparingFine = iota
	onlySound
	anyMember
)

// node is members that move as one. Its motion has how far it rises in Y, and its slopes along x and z in X and Z.
// A force on it is upward in Y, and has its products with the distances along x and z from the centre in X and Z.
type node struct {
	centre  geom.Vec3
	weight  float64
	members int
}

// lever is the offset from the centre of a node to a point.
type lever struct {
	node int32
	x, z float64
}

func (s *Structure) leverTo(m *member, at geom.Vec3) lever {
	centre := &s.nodes[m.node].centre
	return lever{m.node, at.X - centre.X, at.Z - centre.Z}
}

// motion takes that of the node to that at the point, and force takes one at the point to one on the node.
func (l lever) motion(m geom.Vec3) geom.Vec3 {
	return geom.V(m.X, m.Y+float64(m.X*l.x)+float64(m.Z*l.z), m.Z)
}
func (l lever) force(f geom.Vec3) geom.Vec3 {
	return geom.V(f.X+float64(f.Y*l.x), f.Y, f.Z+float64(f.Y*l.z))
}

// within reports whether a bond is inside a node.
func (s *Structure) within(b *bond) bool {
	return b.b != none && s.members[b.a].node == s.members[b.b].node
}

// plan sorts the members into nodes, and reports whether those can be solved.
func (s *Structure) plan(coarseness int) bool {
	clusters := newSets(len(s.members))
	if coarseness > 0 {
		s.cluster(clusters, coarseness)
	}
	s.nodes = s.nodes[:0]
	for i := range int32(len(s.members)) {
		m, first := &s.members[i], clusters.find(i)
		if m.node = s.members[first].node; first == i {
			m.node, s.nodes = int32(len(s.nodes)), append(s.nodes, node{})
		}
		n := &s.nodes[m.node]
		n.weight, n.members = n.weight+m.weight(), n.members+1
		n.centre = n.centre.AddScaled(m.Solid.Point(m.centre).Sub(n.centre), m.weight()/n.weight)
	}
	pairs, coupled := make([][2]int32, 0, len(s.bonds)), false
	for i := range s.bonds {
		if b := &s.bonds[i]; b.b != none && !s.within(b) {
			pairs, coupled = append(pairs, [2]int32{s.members[b.a].node, s.members[b.b].node}), true
		}
	}
	return (len(s.nodes) <= mostNodes || !coupled) && s.matrix.Plan(len(s.nodes), pairs, mostWork)
}

// cluster joins the members that are bonded within each cube of a grid. As the coarseness rises the cubes double, and
// then begin again under a looser rule. The grid does not depend on the members, so damage changes only the nodes that it is in.
func (s *Structure) cluster(into sets, coarseness int) {
	rule := min(anyMember, (coarseness-1)/sizesPerRule)
	doublings := coarseness - rule*sizesPerRule
	cell := func(m *member, side float64) geom.Vec3 {
		at := m.Solid.Point(m.centre).Scale(1 / side)
		return geom.V(math.Floor(at.X), math.Floor(at.Y), math.Floor(at.Z))
	}
	for i := range s.bonds {
		b := &s.bonds[i]
		if b.b == none {
			continue
		}
		p, q := &s.members[b.a], &s.members[b.b]
		side := math.Ldexp(max(p.grain(), q.grain()), doublings)
		sound := p.sound(b) && q.sound(b) && p.Solid.Material == q.Solid.Material
		if (rule == anyMember || sound && (rule == onlySound || !p.Fine && !q.Fine)) && (side > 1e6 || cell(p, side) == cell(q, side)) {
			into.join(b.a, b.b)
		}
	}
}

// grain returns the power of two that is next above the longest side of the member's chunk, less a little.
func (m *member) grain() float64 {
	step, size := m.Chunk.Step, m.Chunk.Size
	_, exponent := math.Frexp(0.99 * max(step.X*float64(size[0]), step.Y*float64(size[1]), step.Z*float64(size[2])))
	return math.Ldexp(1, exponent)
}

// sound reports whether a member is whole and has no footing that could be a weak point, and a bond has a quarter of the area of its smallest section.
func (m *member) sound(b *bond) bool {
	return m.Bits == m.Chunk.Whole && (m.Footing.Count() == 0 || m.Footing == m.Bits.Bounds()) && 4*b.area*max(m.bounds.size(0), m.bounds.size(1), m.bounds.size(2)) >= m.volume
}
