package joint

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/direct"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// This file keeps light bodies steady under a heavy load.
//
// A force F at the end of an arm r turns with neither, so it pulls the body back like a spring of up to |F|·|r|. That is
// geometric stiffness, and rows do not see it until the bodies have moved. A body of inertia I rings on it at ω² = |F|·|r|/I,
// and would ring ever harder if hω passed 2. So a body is given enough added inertia to keep hω at 1. When that rises the
// body keeps its angular momentum, and when it falls the body keeps its spin, so neither gives it energy.
//
// A taut rope of length L is likewise a spring of |F|/L across itself. Its two rows across it damp what the masses at its
// ends cannot follow.

// pinFriction is the radius of a pin times its friction, over the arm that it is on.
const pinFriction = 5e-4

// part is a body of a mechanism.
type part struct {
	body, slot int32
	// inverse is its own inverse inertia, and least a lower bound on its inertia about any axis.
	inverse geom.Tensor
	least   float64
	// stiffness is h²·Σ|F|·|r|, and added the inertia that it has been given about every axis.
	stiffness, added float64
	// spin is what the mechanism last left it with.
	spin vec
	// ends is 2 if it is a link that is free to spin between the two joints of end.
	ends int
	end  [2]linkEnd
	// before is its motion before a correction.
	before wide.Motion
}

func (p *part) prepare(s *Store, b *direct.Body) {
	p.slot = s.slot(p.body)
	frame, motion := &s.step.Frames[p.slot], &s.step.Motions[p.slot]
	p.inverse, p.added, p.spin = frame.InvTensor(), 0, motion.Spin.Vec()
	p.least = 1 / trace(&p.inverse)
	b.InvMass, b.InvInertia = frame.InvMass(), p.inverse
	p.load(motion, b)
}

// load reads the body's velocity. All else gives it angular impulses as if it had only its own inertia, so what they did
// is scaled by (I + added)⁻¹·I, which is 1 - added·(I + added)⁻¹.
func (p *part) load(from *wide.Motion, b *direct.Body) {
	spin := from.Spin.Vec()
	if p.added > 0 {
		spin = spin.AddScaled(b.InvInertia.Apply(spin.Sub(p.spin)), -p.added)
	}
	b.Velocity = direct.Join(from.Vel.Vec(), spin)
}

func (p *part) store(to *wide.Motion, b *direct.Body) {
	to.Vel.Set(b.Velocity.Linear())
	to.Spin.Set(b.Velocity.Angular())
	p.spin = to.Spin.Vec()
}

func (p *part) needed() float64 { return max(0, p.stiffness-p.least) }

// setAdded changes the added inertia, and keeps the spin.
func (p *part) setAdded(b *direct.Body, added float64) {
	if p.added, b.InvInertia = added, p.inverse; added > 0 {
		inertia := p.inverse.Inverse().Add(geom.Tensor{XX: added, YY: added, ZZ: added})
		b.InvInertia = inertia.Inverse()
	}
}

// fit gives the body the inertia that it needs.
func (p *part) fit(b *direct.Body) {
	rise := p.needed() - p.added
	if rise != 0 {
		p.setAdded(b, p.needed())
	}
	if spin := b.Velocity.Angular(); rise > 0 {
		b.Velocity = direct.Join(b.Velocity.Linear(), spin.AddScaled(b.InvInertia.Apply(spin), -rise))
	}
}

// measureLoads finds each part's stiffness under the impulses that the rows now have.
func (m *mechanism) measureLoads(h float64) {
	for k := range m.parts {
		m.parts[k].stiffness = 0
	}
	var squares float64
	for k := range m.rows {
		r := &m.rows[k]
		if impulse := m.own[k].Impulse; r.index < wide.FirstTurnRow {
			squares += float64(impulse * impulse)
		}
		if k+1 == len(m.rows) || m.rows[k+1].link != r.link {
			armA, armB := r.link.joint.Arms()
			m.parts[r.link.a].stiffness += float64(h * math.Sqrt(squares*armA.LenSq()))
			m.parts[r.link.b].stiffness += float64(h * math.Sqrt(squares*armB.LenSq()))
			squares = 0
		}
	}
}

// steady answers a load that a solve has found to be far greater than was foreseen, as when a chain snaps taut. It reports
// whether it has, and so the solve must be made again.
func (m *mechanism) steady(h float64, soft bool) (changed bool) {
	changed = m.steadyParts(h)
	for k := range m.rows {
		if r, own := &m.rows[k], &m.own[k]; r.role == across {
			if law, was := m.acrossLaw(k, h, soft), own.Law(); !law.Fixed && (was.Fixed || float64(2*law.Compliance) < was.Compliance) {
				m.system.SetLaw(own, law)
				changed = true
			}
		}
	}
	return changed
}

// steadyParts is steady for the bodies alone.
func (m *mechanism) steadyParts(h float64) (changed bool) {
	m.measureLoads(h)
	for k := range m.movable {
		if p := &m.parts[k]; p.stiffness > float64(2*(p.least+p.added)) {
			p.fit(&m.system.Bodies[k])
			m.system.Changed()
			changed = true
		}
	}
	return changed
}

// calm takes from each body's spin what friction in its pins would.
//
// Links that are pulled straight between two fixed points bear many times their weight, and ring on that tension like a string.
// Nothing in the rows damps that. A real pin resists with a torque that grows with its load, so here a body loses up to
// pinFriction·Σ|F|·|r|. That stops a tremor within a few swings, and takes only that share of the work of a crank.
func (m *mechanism) calm(h float64) {
	for k := range m.movable {
		b := &m.system.Bodies[k]
		spin := b.Velocity.Angular()
		if slowing := b.InvInertia.Apply(spin); slowing != (vec{}) {
			// The impulse is -share·spin. The greatest share leaves none of the spin along itself.
			share := min(float64(pinFriction*m.parts[k].stiffness)/float64(h*spin.Len()), spin.LenSq()/spin.Dot(slowing))
			b.Velocity = direct.Join(b.Velocity.Linear(), spin.AddScaled(slowing, -share))
		}
	}
}

// acrossLaw returns the law of a row across a rope. Before the bodies move it is a damper, and afterwards a mass.
func (m *mechanism) acrossLaw(k int, h float64, soft bool) direct.Law {
	const shortest = 0.01
	r, bodies := &m.rows[k], m.system.Bodies
	along := k + wide.AxisRow - r.index
	mass := h*math.Abs(m.own[along].Impulse)/max(m.rows[along].Position, shortest) - 0.5/(bodies[r.link.a].InvMass+bodies[r.link.b].InvMass)
	switch {
	case !(mass > 0):
		return direct.Law{Fixed: true}
	case soft:
		return direct.Law{Compliance: 1 / mass}
	}
	return direct.Law{Compliance: 1 / mass, Goal: r.speed}
}
