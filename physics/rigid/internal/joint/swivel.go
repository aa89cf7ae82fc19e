package joint

import "github.com/terrane/terrane/physics/rigid/internal/wide"

// This file slows the idle spin of a chain's links.
//
// Nothing holds a link between two ball joints from spinning about the line through them, and whatever rubs on it soon has it
// turning by radians in a step. Its contacts and its stops are straight lines for the whole step, so they would then let it sink
// into what it touches. That spin moves no joint, so a light link loses what is over maxSwivel.

// maxSwivel is in rad/s.
const maxSwivel = 5

// findSwivels finds the parts that have two joints, neither of which holds a twist.
func (m *mechanism) findSwivels() {
	for k := range m.parts {
		m.parts[k].ends = 0
	}
	for k := range m.links {
		l := &m.links[k]
		form := l.joint.Form()
		free := form.Turn == wide.Unmeasured || form.Turn == wide.Ball && form.Acting&(1<<wide.TwistRow) == 0
		for side, i := range [...]int32{l.a, l.b} {
			p := &m.parts[i]
			if p.ends++; !free {
				p.ends += 2
			} else if p.ends <= 2 {
				p.end[p.ends-1] = linkEnd{l, side}
			}
		}
	}
}

// linkEnd is the first or the second end of a joint.
type linkEnd struct {
	link *link
	side int
}

func (e linkEnd) arm() vec {
	a, b := e.link.joint.Arms()
	return [...]vec{a, b}[e.side]
}

// slowSwivels takes the excess from each link's spin, and from the turn that this has just made.
func (m *mechanism) slowSwivels(s *Store) {
	const inLine = -0.95
	for k := range m.movable {
		p := &m.parts[k]
		motion := &s.step.Motions[p.slot]
		spin := motion.Spin.Vec()
		if p.ends != 2 || spin.LenSq() <= maxSwivel*maxSwivel || m.mass*m.system.Bodies[k].InvMass <= lightness {
			continue
		}
		if first, second := p.end[0].arm(), p.end[1].arm(); first.Unit().Dot(second.Unit()) < inLine {
			line := first.Sub(second).Unit()
			excess := spin.Dot(line) - max(-maxSwivel, min(maxSwivel, spin.Dot(line)))
			motion.Spin.Set(spin.AddScaled(line, -excess))
			motion.DeltaRot.Set(motion.DeltaRot.Vec().AddScaled(line, -float64(excess*s.h)))
		}
	}
}
