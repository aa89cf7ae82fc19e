package joint

import (
	"math"
	"slices"

	"github.com/terrane/terrane/physics/rigid/internal/direct"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file backs up the contacts of a mechanism's light bodies with what cannot move, as where a chain runs over a beam.
//
// A contact is tuned to the link alone. The mechanism's load would press it deep, and be thrown back when it sprang out.
// So each of its points is also a stop of the mechanism, which keeps the overlap from growing past a little, and never
// pushes out. The contact still bears an ordinary load. A stop has a row along the normal, and two for the friction on
// the load that it bears.

const (
	// stopDepth is the overlap, in metres, at which a stop takes over.
	stopDepth = 0.002
	// A body has stops if its mechanism is more than lightness times as heavy.
	lightness = 16
	// creep is the speed of sliding, in m/s, below which a stop's friction fades.
	creep    = 1e-4
	stopRows = 3
)

// Touch is a point of contact between a body and something that cannot move, as a step begins.
type Touch struct {
	// Other is a kinematic body, or body.None.
	Other int32
	// Normal points toward the body. Arm and OtherArm run from each centre to the point.
	Normal, Arm, OtherArm vec
	Separation, Friction  float64

	// sliding is its speed as the last pass ended, and load the impulse that its friction is for.
	sliding, load float64
}

// addStops gives the system its first rows. Each is a leaf of the tree, so they may come before all others.
func (m *mechanism) addStops(s *Store) {
	m.parts, m.stops, m.system.Rows = m.parts[:m.joined], m.stops[:0], m.system.Rows[:0]
	for k := range int32(m.movable) {
		i, first := m.parts[k].body, len(m.stops)
		if m.mass*s.bodies.At(i).InvMass > lightness {
			m.stops = s.Touches(m.stops, i)
		}
		for _, t := range m.stops[first:] {
			if len(m.parts) == m.joined || m.parts[len(m.parts)-1].body != t.Other {
				m.parts = append(m.parts, part{body: t.Other})
			}
			for _, u := range t.directions() {
				m.system.Rows = append(m.system.Rows, direct.Row{
					Child: int32(len(m.parts) - 1), Parent: k, OnChild: direct.Join(u.Neg(), u.Cross(t.OtherArm)), OnParent: direct.Join(u, t.Arm.Cross(u)),
				})
				m.system.SetLaw(&m.system.Rows[len(m.system.Rows)-1], direct.Law{Fixed: true})
			}
		}
	}
	m.system.Bodies = index.Resize(m.system.Bodies, len(m.parts))
}

// directions returns the normal and two tangents.
func (t *Touch) directions() [stopRows]vec {
	side := t.Normal.Cross(vec{X: 1})
	if math.Abs(t.Normal.X) > 0.5 {
		side = t.Normal.Cross(vec{Y: 1})
	}
	side = side.Unit()
	return [stopRows]vec{t.Normal, side, side.Cross(t.Normal)}
}

// leastSpeed returns the speed at which a stop would just be reached within a sub-step.
func (m *mechanism) leastSpeed(step *wide.JointStep, k int) float64 {
	return -float64(max(m.stopRoom(step, k), 0) * float64(step.InvH))
}

// stopRoom returns how far off a stop is. As for a contact, C = C₀ + J·Δx.
func (m *mechanism) stopRoom(step *wide.JointStep, k int) float64 {
	r := &m.system.Rows[stopRows*k]
	moved := func(part int32, by *direct.Six) float64 {
		motion := &step.Motions[m.parts[part].slot]
		return by.Linear().Dot(motion.DeltaPos.Vec()) + by.Angular().Dot(motion.DeltaRot.Vec())
	}
	return m.stops[k].Separation + stopDepth + moved(r.Child, &r.OnChild) + moved(r.Parent, &r.OnParent)
}

func (m *mechanism) hold(step *wide.JointStep, k int) {
	r, compliance := &m.system.Rows[stopRows*k], complianceFor(step, m.mass)
	m.system.SetLaw(r, direct.Law{Compliance: compliance, Goal: m.leastSpeed(step, k) + float64(compliance*r.Impulse)})
}

// rub makes a stop's friction the damper that gives μ·λ at the speed at which it slides. Unlike a row that sticks or slips,
// that can only take energy away, however wrong λ is.
func (m *mechanism) rub(k int) {
	rows, law := m.system.Rows[stopRows*k:], direct.Law{Fixed: true}
	m.stops[k].load = max(rows[0].Impulse, 0)
	if most := float64(m.stops[k].Friction * m.stops[k].load); most > 0 {
		law = direct.Law{Compliance: max(m.stops[k].sliding, creep) / most}
	}
	m.system.SetLaw(&rows[1], law)
	m.system.SetLaw(&rows[2], law)
}

func (m *mechanism) noteSliding() {
	for k := range m.stops {
		rows := m.system.Rows[stopRows*k:]
		m.stops[k].sliding = vec{X: m.system.Speed(&rows[1]), Y: m.system.Speed(&rows[2])}.Len()
	}
}

// findSliding is noteSliding as a step begins. A contact's friction has just held a light body still, whatever the rest
// were doing. So if any stop is nearly reached, the joints first have their say, in a solve that is then forgotten.
func (m *mechanism) findSliding() {
	if slices.ContainsFunc(m.stops, func(t Touch) bool { return t.Separation < -stopDepth/2 }) {
		for k := range m.rows {
			r, own := &m.rows[k], &m.own[k]
			r.start, own.Impulse = own.Impulse, 0
			if m.system.SetLaw(own, direct.Law{Fixed: true}); r.role == locked {
				m.system.SetLaw(own, direct.Law{Compliance: r.compliance})
			}
		}
		m.system.Solve()
		for k := range m.rows {
			m.own[k].Impulse = m.rows[k].start
		}
	}
	m.noteSliding()
}

// beginStops has those that held in the last pass hold in this one.
func (m *mechanism) beginStops(step *wide.JointStep) {
	for k := range m.stops {
		if m.rub(k); !m.system.Rows[stopRows*k].Law().Fixed {
			m.hold(step, k)
		}
	}
}

// reviseStops has those hold that a solve has passed, and those let go that pull. After the early rounds they only
// let go, so that none goes round in circles. It reports whether any law has changed.
func (m *mechanism) reviseStops(step *wide.JointStep, early bool) (changed bool) {
	for k := range m.stops {
		switch rows := m.system.Rows[stopRows*k:]; {
		case rows[0].Law().Fixed:
			if speed := m.system.Speed(&rows[0]); !early || speed >= -tolerance || speed >= m.leastSpeed(step, k)-tolerance {
				continue
			}
			m.hold(step, k)
		case rows[0].Impulse < 0:
			m.system.SetLaw(&rows[0], direct.Law{Fixed: true})
			m.rub(k)
		case early && math.Abs(rows[0].Impulse-m.stops[k].load) > m.stops[k].load/4:
			m.rub(k)
		default:
			continue
		}
		changed = true
	}
	return changed
}
