package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/direct"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file closes the joints of a mechanism that a step has left open, or past a limit.
//
// Rows are straight lines, so a body that turns far in a sub-step leaves them. And a contact, which is solved after them, can
// stop one link of a chain. Newton's method then moves the bodies, and leaves their velocities alone. Each of its steps
// solves the mechanism's own system, with displacements for velocities: J·Δx = -C.

const (
	// slack is how far a row may be off, in metres or radians, and be left to its spring.
	slack = 0.004
	// Here a stop also pushes out, and is tuned to so many times the mechanism's mass. So the load moves, and not the link.
	stopStiffness = 1000
	// Newton's method takes up to corrections steps. None turns a body by over maxCorrection radians.
	corrections, maxCorrection = 6, 0.5
)

// correct moves the bodies until no row is off by much more than the slack. It spoils the system's impulses.
func (m *mechanism) correct(s *Store) {
	for k, off := 0, m.excess(&s.step); k < corrections && off > slack*slack/4; k++ {
		m.solveDisplacements(&s.step)
		// Without the inertia that its load calls for, a light link would be swung far to gain a little length.
		for try := 0; try < 3 && m.steadyParts(1); try++ {
			m.solveDisplacements(&s.step)
		}
		share := 1.0
		for p := range m.movable {
			share = min(share, maxCorrection/m.system.Bodies[p].Velocity.Angular().Len())
			m.parts[p].before = s.step.Motions[m.parts[p].slot]
		}
		// What cannot be closed, such as a chain that is pulled longer than it is, must not be thrown about.
		was := off
		for try := 0; try < 3 && !(off < was); try, share = try+1, float64(share/4) {
			off = m.displace(&s.step, share)
		}
		if !(off < was) {
			m.displace(&s.step, 0)
			return
		}
	}
}

// correctOverruns corrects the iterated mechanisms in which a drive has carried a joint past a limit.
func (s *Store) correctOverruns() {
	if !s.anyOverrun.Swap(false) {
		return
	}
	for k := int(s.span.First); k < int(s.span.End); k++ {
		for _, at := range s.lanesOf(k) {
			if s.outcomes[at]&overrun != 0 {
				s.correctIterated(at)
			}
		}
	}
}

// correctIterated lays out the mechanism of a joint as if it were solved directly, and corrects it.
func (s *Store) correctIterated(at int32) {
	m, record := &s.borrowed, &s.records[0][0]
	root, _ := s.DynamicBodies(at)
	s.explore(root)
	s.weigh()
	s.assemble(m)
	for k := range s.nodes {
		s.nodeOf[s.nodes[k].body] = 0
	}
	m.prepare(s, record)
	m.correct(s)
	for k := range m.links {
		l := &m.links[k]
		j := &s.joints[l.at]
		l.joint.Finish(&s.step, record)
		j.Position = j.positionIn(record)
		if j.last, s.outcomes[l.at] = j.Position, s.outcomes[l.at]&^overrun|changed; j.Kind == SixAxis {
			s.AxesOf(j).follow(record, j.Position)
		}
	}
}

// excess returns the sum of the squares by which rows and stops are off, beyond the slack.
func (m *mechanism) excess(step *wide.JointStep) (sum float64) {
	for k := range m.rows {
		if over := m.rows[k].violation() - slack; over > 0 {
			sum += float64(over * over)
		}
	}
	for k := range m.stops {
		if over := -m.stopRoom(step, k) - slack; over > 0 {
			sum += float64(over * over)
		}
	}
	return sum
}

// room returns the least and the most by which a row may move, to end within half of the slack.
func (r *row) room() (least, most float64) {
	low, high := 0.0, 0.0
	switch {
	case r.role == across:
		low, high = math.Inf(-1), math.Inf(1)
	case r.index == wide.ConeRow:
		high = math.Inf(1)
	case r.role == free:
		low, high = float64(r.link.joint.Axis(r.index).Low), float64(r.link.joint.Axis(r.index).High)
	}
	return low - slack/2 - r.Position, high + slack/2 - r.Position
}

// solveDisplacements leaves each body's displacement as its velocity in the system. Locked rows hold from the start. A limit or
// a stop holds once a solve has passed it.
func (m *mechanism) solveDisplacements(step *wide.JointStep) {
	for k := range m.system.Bodies {
		m.system.Bodies[k].Velocity = direct.Six{}
	}
	for k := range m.system.Rows {
		m.system.Rows[k].Impulse = 0
		m.system.SetLaw(&m.system.Rows[k], direct.Law{Fixed: true})
	}
	for range earlyRounds {
		changed := false
		hold := func(own *direct.Row, always bool, least, most, compliance float64) {
			if moved := m.system.Speed(own); own.Law().Fixed && (always || moved < least || moved > most) {
				m.system.SetLaw(own, direct.Law{Compliance: compliance, Goal: max(least, min(most, moved))})
				changed = true
			}
		}
		for k := range m.rows {
			least, most := m.rows[k].room()
			hold(&m.own[k], m.rows[k].role == locked, least, most, m.rows[k].compliance)
		}
		for k := range m.stops {
			hold(&m.system.Rows[stopRows*k], false, -m.stopRoom(step, k), math.Inf(1), complianceFor(step, float64(stopStiffness*m.mass)))
		}
		if !changed {
			return
		}
		m.system.Solve()
	}
}

// displace moves the bodies from where they were before by a share of their displacements, and returns the excess there.
func (m *mechanism) displace(step *wide.JointStep, share float64) float64 {
	for k := range m.movable {
		p, by := &m.parts[k], &m.system.Bodies[k].Velocity
		motion := &step.Motions[p.slot]
		if *motion = p.before; share > 0 {
			motion.DeltaPos.Set(motion.DeltaPos.Vec().AddScaled(by.Linear(), share))
			motion.DeltaRot.Set(turnOn(motion.DeltaRot.Vec(), by.Angular().Scale(share)))
		}
	}
	for k := range m.links {
		m.links[k].joint.Follow(step)
	}
	m.buildRows()
	return m.excess(step)
}

// turnOn returns the rotation vector of one turn and then a small one, to second order.
func turnOn(first, then geom.Vec3) geom.Vec3 {
	return first.Add(then).AddScaled(then.Cross(first), 0.5)
}
