package support

import (
	"slices"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
)

// The overloaded sections that break together are those within nearWorst of the worst, and at least the worst one in firstShare.
// The rest may yet be relieved.
const nearWorst, firstShare = 0.9, 8

// Utilisations returns, after Solve, the worst stress in each member as a share of what it bears.
func (s *Structure) Utilisations() []float64 {
	ofNodes := make([]float64, len(s.nodes))
	for i := range s.bonds {
		if b := &s.bonds[i]; b.b != none {
			for k, member := range [...]int32{b.a, b.b} {
				worst := &ofNodes[s.members[member].node]
				*worst = max(*worst, b.utilisation[k])
			}
		}
	}
	all := make([]float64, len(s.members))
	for i := range all {
		all[i] = max(ofNodes[s.members[i].node], s.weakest(&s.members[i]).utilisation)
	}
	return all
}

// Failure is a section of a member that gives way.
type Failure struct {
	Member int32
	// Crushed is the layer of voxels beside the section.
	Crushed voxel.Bits
}

// Failures returns, after Solve with limits, the sections that break first.
func (s *Structure) Failures() (failures []Failure) {
	var overloads []float64
	note := func(member int32, overload float64, crushed voxel.Range) {
		m := &s.members[member]
		bits := m.Bits.And(crushed.Bits())
		if bits.Empty() {
			bits = m.Bits
		}
		failures, overloads = append(failures, Failure{member, bits}), append(overloads, overload)
	}
	for i := range int32(len(s.members)) {
		if c := s.weakest(&s.members[i]); c.utilisation > s.limits[i] {
			note(i, c.utilisation/s.limits[i], c.layer)
		}
	}
	for i := range s.bonds {
		if b := &s.bonds[i]; b.overload > 1 {
			member := b.a
			// Of two that are as overloaded, the smaller breaks.
			if p, q := b.utilisation[0]/s.limits[b.a], b.utilisation[1]/s.limits[b.b]; q > p || q == p && s.members[b.b].volume < s.members[b.a].volume {
				member = b.b
			}
			note(member, b.overload, s.members[member].beside(s.boundsIn(b, &s.members[member])))
		}
	}
	if failures == nil {
		return nil
	}
	sorted := slices.Sorted(slices.Values(overloads))
	last := len(sorted) - 1
	least, first := min(float64(nearWorst*sorted[last]), sorted[last-last/firstShare]), failures[:0]
	for i, f := range failures {
		if overloads[i] >= least {
			first = append(first, f)
		}
	}
	return first
}

// beside returns the voxels of the member's chunk that touch a face.
func (m *member) beside(face box) voxel.Range {
	thinnest := 0
	for k := range 3 {
		if face.size(k) < face.size(thinnest) {
			thinnest = k
		}
	}
	face.low[thinnest], face.high[thinnest] = face.low[thinnest]-voxel.Gap, face.high[thinnest]+voxel.Gap
	return m.Chunk.Covered(face.geom().Grow(-sliver / 2))
}

// cut is a plane through a member, between two layers of its voxels.
type cut struct {
	utilisation float64
	// layer is one of the two.
	layer voxel.Range
}

// weakest returns the plane with the highest utilisation. The force through one is what balances the loads on one side
// of it. Those are not known for a member that shares its node.
func (s *Structure) weakest(m *member) (worst cut) {
	if s.nodes[m.node].members > 1 {
		return worst
	}
	all, step := m.Bits.Bounds(), array(m.Chunk.Step)
	for axis := range 3 {
		var face section
		var p profile
		for plane := all.Low[axis] + 1; plane < all.High[axis]; plane++ {
			if m.Footing.Low[axis] < plane && plane < m.Footing.High[axis] {
				continue
			}
			layer := all
			layer.Low[axis], layer.High[axis] = plane, plane+1
			if len(m.boxes) > 1 || face.area == 0 {
				face = m.sectionBelow(layer, axis)
				p = face.profile(m, m.layers)
			}
			face.centre[axis] = float64(float64(m.Chunk.At[axis]+plane) * step[axis])
			force, moment := s.resultant(m, axis, face.centre)
			if u := m.utilisation(face.stress(&p, m.up.Scale(-force), moment)); u > worst.utilisation {
				worst = cut{u, layer}
			}
		}
	}
	return worst
}

// sectionBelow returns the faces that a layer of the member shares with the one before it.
func (m *member) sectionBelow(layer voxel.Range, axis int) section {
	var shifted voxel.Bits
	if axis == 1 {
		copy(shifted[1:], m.Bits[:])
	} else {
		for y, word := range m.Bits {
			shifted[y] = word << [...]int{0: 1, 2: voxel.Side}[axis]
		}
	}
	shared, face := m.Bits.And(shifted), section{axis: axis}
	shared = shared.And(layer.Bits())
	for r := range shared.Boxes {
		face.add(new(boxOf(m.Chunk.Local(r))))
	}
	return face
}

// resultant adds up the loads on the low side of a plane, with the member's own weight. The moment is about a point in the plane.
func (s *Structure) resultant(m *member, axis int, about [3]float64) (force float64, moment geom.Vec3) {
	var arm [3]float64 // the sum of each force times its offset
	plane := about[axis]
	add := func(over *box, whole float64, at [3]float64) (share float64) {
		if over.low[axis] >= plane {
			return 0
		}
		if share = 1; over.high[axis] > plane {
			share, at[axis] = (plane-over.low[axis])/over.size(axis), at[axis]-float64((over.high[axis]-plane)/2)
		}
		part := float64(share * whole)
		force += part
		for k := range arm {
			arm[k] += float64(part * (at[k] - about[k]))
		}
		return share
	}
	for i := range m.boxes {
		b := &m.boxes[i]
		add(b, float64(-m.Solid.Weight*b.size(0)*b.size(1)*b.size(2)), [3]float64{b.middle(0), b.middle(1), b.middle(2)})
	}
	for k := m.lastLoad; k != none; k = s.loads[k].previous {
		l := &s.loads[k]
		moment = moment.AddScaled(l.moment, add(&l.over, l.force, array(l.at)))
	}
	return force, moment.Add(vec(arm).Cross(m.up))
}
