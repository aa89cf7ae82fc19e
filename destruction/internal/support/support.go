// Package support finds which members of a structure are held, and how hard they are loaded. Y is up.
//
// It is the stiffness method of structural analysis, for a grillage: each member is a node that can sink and tilt, and
// each bond between two that touch is a short beam with the section that they share. Sideways forces are left out, which
// halves the unknowns and takes an eighth of the work. The forces that it finds balance the weights exactly.
package support

import (
	"github.com/terrane/terrane/destruction/internal/sparse"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

// Material is what a member is made of.
type Material struct {
	// Weight is in N/m³.
	Weight float64
	// Crushing is the stress that it bears in compression, and Tearing in tension, in Pa.
	Crushing, Tearing float64
}

// stiffness is relative. It goes with the lesser strength, so that materials side by side take load as they can bear it, and a
// pane does not hold up a frame. Its range is narrow for the sake of rounding.
func (m *Material) stiffness() float64 { return max(1e5, min(1e9, m.Crushing, m.Tearing)) }

// Solid is what the members that were cut from one lattice share.
type Solid struct {
	// Frame places the lattice.
	voxel.Frame
	Material
}

// Member is voxels of one chunk that are joined.
type Member struct {
	Solid *Solid
	Chunk *voxel.Chunk
	Bits  voxel.Bits
	// Footing is the voxels that are fixed to the ground, if any are.
	Footing voxel.Range
	// Fine asks for it to be a node of its own, also in a structure that must be coarsened.
	Fine bool
}

// Held reports, for each of some members, whether a path of pairs that touch leads to it from one that is anchored.
func Held(anchored []bool, pairs [][2]int32) []bool {
	joined := newSets(len(anchored))
	for _, p := range pairs {
		joined.join(p[0], p[1])
	}
	held := make([]bool, len(anchored))
	for i, is := range anchored {
		if is {
			held[joined.find(int32(i))] = true
		}
	}
	for i := range held {
		held[i] = held[joined.find(int32(i))]
	}
	return held
}

// sets is disjoint sets of numbers, each of which is named by its least.
type sets []int32

func newSets(n int) sets {
	s := make(sets, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) find(i int32) int32 {
	for ; s[i] != i; i = s[i] {
		s[i] = s[s[i]]
	}
	return i
}

func (s sets) join(a, b int32) {
	a, b = s.find(a), s.find(b)
	s[max(a, b)] = min(a, b)
}

// Structure is members that are all held, and the loads on them. The zero value is ready for Build, which reuses its memory.
type Structure struct {
	members []member
	bonds   []bond
	boxes   []box
	// loads is the forces on members: those of Load, and after Solve those of the bonds too.
	loads   []load
	nodes   []node
	springs []spring
	// limits has the utilisation that each member bears.
	limits []float64
	matrix sparse.Matrix
}

// member is a Member with what follows from it. Its points are in its lattice's frame.
type member struct {
	*Member
	boxes  []box
	bounds box
	centre geom.Vec3
	volume float64
	// up is the direction, and upright the axis that is nearest to it.
	up      geom.Vec3
	upright int
	// layers is the depth of the solid here, in heights of the chunk. The layers of a deep beam bend as one.
	layers float64
	// crushing is less than the material's in a slender column.
	crushing float64
	node     int32
	// lastLoad is the index of the last of its loads, or none.
	lastLoad int32
}

const none = -1

// load is a force and a moment that are spread over part of a member, in its lattice's frame.
type load struct {
	over box
	// The force is upward, and acts at a point.
	force      float64
	at, moment geom.Vec3
	previous   int32
}

// Build makes s the structure of some members, of which some pairs touch. It keeps the members.
func (s *Structure) Build(members []Member, pairs [][2]int32) {
	s.members, s.bonds, s.boxes, s.loads = s.members[:0], s.bonds[:0], s.boxes[:0], s.loads[:0]
	for i := range members {
		s.addMember(&members[i])
	}
	for _, p := range pairs {
		s.bonds = append(s.bonds, s.bondBetween(p[0], p[1]))
	}
	s.stack()
	for i := range members {
		if members[i].Footing.Count() > 0 {
			s.bonds = append(s.bonds, s.footing(int32(i)))
		}
	}
}

func (s *Structure) addMember(def *Member) {
	m := member{Member: def, up: def.Solid.Rot.ApplyTransposed(geom.V(0, 1, 0)), bounds: boxOf(def.Chunk.Local(def.Bits.Bounds())), lastLoad: none}
	first := len(s.boxes)
	for r := range def.Bits.Boxes {
		b := def.Chunk.Local(r)
		s.boxes, m.volume, m.centre = append(s.boxes, boxOf(b)), m.volume+voxel.Volume(b), m.centre.AddScaled(b.Centre(), voxel.Volume(b))
	}
	m.boxes, m.centre = s.boxes[first:], m.centre.Scale(1/m.volume)
	up := array(m.up.Abs())
	for k := range up {
		if up[k] > up[m.upright] {
			m.upright = k
		}
	}
	s.members = append(s.members, m)
}

// Load puts a weight, in N, on a member at a point.
func (s *Structure) Load(member int, at geom.Vec3, weight float64) {
	at = s.members[member].Solid.Local(at)
	s.addLoad(int32(member), load{over: box{array(at), array(at)}, force: -weight, at: at})
}

func (s *Structure) addLoad(to int32, l load) {
	m := &s.members[to]
	l.previous, m.lastLoad = m.lastLoad, int32(len(s.loads))
	s.loads = append(s.loads, l)
}

// stack finds the members of one solid that lie one on another, and from those the depth of beams and the length of columns.
func (s *Structure) stack() {
	n := len(s.members)
	stacks, columns, braced := newSets(n), newSets(n), make([]bool, n)
	for i := range s.bonds {
		if b := &s.bonds[i]; b.axis != s.members[b.a].upright {
			braced[b.a], braced[b.b] = true, true
		}
	}
	for i := range s.bonds {
		if b := &s.bonds[i]; b.axis == s.members[b.a].upright && s.members[b.a].Solid == s.members[b.b].Solid {
			if stacks.join(b.a, b.b); !braced[b.a] && !braced[b.b] {
				columns.join(b.a, b.b)
			}
		}
	}
	layers, lengths := make([]float64, n), make([]float64, n)
	for i := range int32(n) {
		m := &s.members[i]
		layers[stacks.find(i)] += float64(m.Bits.Count()) / float64(voxel.Range{High: m.Chunk.Size}.Count())
		lengths[columns.find(i)] += m.bounds.size(m.upright)
	}
	for i := range int32(n) {
		m := &s.members[i]
		if m.layers, m.crushing = max(1, layers[stacks.find(i)]), m.Solid.Crushing; !braced[i] {
			m.crushing = min(m.crushing, m.buckling(lengths[columns.find(i)]))
		}
	}
}

// buckling returns Euler's stress for a column with pinned ends: π²·E·I/(A·L²), where I/A is t²/12 for a thickness t.
// Concrete, steel and timber all have an E of about a thousand times what crushes them.
func (m *member) buckling(length float64) float64 {
	const piSquaredOver12 = 0.8225
	u, v := across(m.upright)
	step := array(m.Chunk.Step)
	slenderness := min(float64(m.Chunk.Lattice.Size[u])*step[u], float64(m.Chunk.Lattice.Size[v])*step[v]) / length
	return float64(piSquaredOver12 * 1000 * m.Solid.Crushing * slenderness * slenderness)
}
