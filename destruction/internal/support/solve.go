package support

import (
	"slices"

	"github.com/terrane/terrane/geom"
)

// A bond that is loaded past yieldShare of its limit slips, up to mostSlips times, by overSlip times what would bring it back
// to that if all else stayed as it is.
const yieldShare, mostSlips, overSlip = 0.8, 8, 1.5

// Solve finds the force in each bond. At coarseness 0 each member is a node. It takes the least, from the one given,
// that keeps its work within bounds, and returns that.
//
// With no limits the structure is elastic. Otherwise overloaded bonds yield, which passes their load to others if there is
// another way for it: this is the initial stress method of plasticity. What stays overloaded is what the structure needs.
func (s *Structure) Solve(coarseness int, limits []float64) int {
	for !s.plan(coarseness) {
		coarseness++
	}
	s.springs, s.limits = s.springs[:0], limits
	for i := range s.bonds {
		if b := &s.bonds[i]; !s.within(b) {
			s.springs = append(s.springs, s.spring(b))
			s.assemble(&s.springs[len(s.springs)-1])
		}
	}
	s.matrix.Factor()
	forces := s.weights()
	motions := slices.Clone(forces)
	for slips := 0; ; slips++ {
		s.matrix.Solve(motions)
		if overloaded := s.stretch(motions); !overloaded || slips == mostSlips {
			break
		}
		s.slip(forces)
		copy(motions, forces)
	}
	for i := range s.springs {
		s.passOn(&s.springs[i])
	}
	return coarseness
}

func (m *member) weight() float64 { return float64(m.volume * m.Solid.Weight) }

// weights returns the force on each node.
func (s *Structure) weights() []geom.Vec3 {
	forces := make([]geom.Vec3, len(s.nodes))
	for i := range s.members {
		m := &s.members[i]
		forces[m.node].Y -= m.weight()
		for k := m.lastLoad; k != none; k = s.loads[k].previous {
			forces[m.node] = forces[m.node].Add(s.leverTo(m, m.Solid.Point(s.loads[k].at)).force(geom.V(0, s.loads[k].force, 0)))
		}
	}
	return forces
}

// assemble adds a spring to the equations. With levers A and B it is stretched by B·b − A·a, and so adds AᵀKA and BᵀKB
// to the diagonal, and −BᵀKA off it.
func (s *Structure) assemble(spring *spring) {
	add := func(row, column lever, sign float64) {
		response := func(to geom.Vec3) geom.Vec3 { return row.force(spring.stiffness.Apply(column.motion(to))) }
		s.matrix.Add(row.node, column.node, geom.Mat3{X: response(geom.Vec3{X: sign}), Y: response(geom.Vec3{Y: sign}), Z: response(geom.Vec3{Z: sign})})
	}
	a, b := spring.levers[0], spring.levers[1]
	if add(a, a, 1); b.node != none {
		add(b, b, 1)
		add(b, a, -1)
	}
}

// stretch finds the force in each spring and the utilisation of its bond, and reports whether any is over its limit.
func (s *Structure) stretch(motions []geom.Vec3) (overloaded bool) {
	for i := range s.springs {
		spring := &s.springs[i]
		a, b := spring.levers[0], spring.levers[1]
		stretch := a.motion(motions[a.node]).Neg()
		if b.node == none {
			spring.force = spring.stiffness.Apply(stretch)
			continue
		}
		spring.force = spring.stiffness.Apply(stretch.Add(b.motion(motions[b.node]))).Sub(spring.slip)
		bond, own := spring.bond, &s.members[spring.bond.a]
		stress := bond.stress(&spring.profile, own.up.Scale(float64(spring.force.Y*bond.side)), own.Solid.Rot.ApplyTransposed(momentOf(spring.force)))
		if bond.utilisation = [2]float64{own.utilisation(stress), s.members[bond.b].utilisation(stress)}; s.limits != nil {
			bond.overload = max(bond.utilisation[0]/s.limits[bond.a], bond.utilisation[1]/s.limits[bond.b])
			overloaded = overloaded || bond.overload > 1
		}
	}
	return overloaded
}

// slip lets the bonds that yield give up some force. To the equations, that is a force on the nodes.
func (s *Structure) slip(forces []geom.Vec3) {
	for i := range s.springs {
		if spring := &s.springs[i]; spring.bond.overload > yieldShare {
			a, b := spring.levers[0], spring.levers[1]
			shed := spring.force.Scale(float64(overSlip * (1 - yieldShare/spring.bond.overload)))
			spring.slip, forces[a.node], forces[b.node] = spring.slip.Add(shed), forces[a.node].Sub(a.force(shed)), forces[b.node].Add(b.force(shed))
		}
	}
}

// passOn makes the force in a spring a load on its members.
func (s *Structure) passOn(spring *spring) {
	force := spring.force
	for _, i := range [...]int32{spring.bond.a, spring.bond.b} {
		if i != none {
			m := &s.members[i]
			s.addLoad(i, load{over: s.boundsIn(spring.bond, m), force: force.Y, at: m.Solid.Local(spring.at), moment: m.Solid.Rot.ApplyTransposed(momentOf(force))})
		}
		force = force.Neg()
	}
}

// boundsIn returns those of a bond in the lattice of one of its members.
func (s *Structure) boundsIn(b *bond, m *member) box {
	own := s.members[b.a].Solid
	if own == m.Solid {
		return b.bounds
	}
	placed := own.Within(&m.Solid.Frame)
	return boxOf(placed.Box(b.bounds.geom()))
}
