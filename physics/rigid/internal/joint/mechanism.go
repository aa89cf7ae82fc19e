package joint

import (
	"github.com/terrane/terrane/physics/rigid/internal/direct"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// A mechanism's joints are springs that are tuned to so many times its whole mass. Where joints can contradict each other
	// they are softer, or rounding would load them.
	stiffness, redundantStiffness = 1e4, 16
	// A pass solves again while rows change their laws, up to maxRounds times. If they still do, it iterates sweeps times.
	earlyRounds, maxRounds, sweeps = 7, 12, 4
	// tolerance is the speed by which a row may be off its law.
	tolerance = 1e-5
)

// mechanism is joints that are solved together, directly.
type mechanism struct {
	// member is the place of one of its bodies among the plan's members.
	member int
	// links has the order of the system's rows. The last few close loops.
	links []link
	loops int
	// spans is true if it is fixed in several places to what cannot move.
	spans bool
	// parts has the order of the system's bodies. The movable come first, then the rest of those joined, then those touched.
	parts           []part
	movable, joined int
	// The system's rows are the stops, and then the joints'. rows and own are the latter.
	stops  []Touch
	rows   []row
	own    []direct.Row
	system direct.System
	// Its joints are tuned to stiffness times its mass and its inertia.
	mass, inertia, stiffness float64
}

// link is a joint of a mechanism.
type link struct {
	at int32
	// a and b are its parts. One of them is the child.
	a, b, child int32
	joint       wide.SingleJoint
}

// assemble lays out the mechanism that has been explored, from the leaves inward.
func (s *Store) assemble(m *mechanism) {
	m.links, m.parts, m.movable, m.loops = m.links[:0], m.parts[:0], len(s.nodes), 0
	for k := range s.nodes {
		m.parts = append(m.parts, part{body: s.nodes[k].body})
	}
	for n := int32(len(s.nodes) - 1); n >= 0; n-- {
		i := s.nodes[n].body
		for at := range s.awakeOn(i) {
			if other := s.joints[at].Other(i); !s.movable(other) {
				m.parts = append(m.parts, part{body: other})
				m.addLink(at, s.joints[at].Bodies[0] == other, int32(len(m.parts)-1), n)
			}
		}
		for at := range s.awakeOn(i) {
			if parent := s.nodes[n].parent; n > 0 && s.joints[at].Other(i) == s.nodes[parent].body {
				m.addLink(at, s.joints[at].Bodies[0] == i, n, parent)
			}
		}
	}
	for _, at := range s.found {
		if a, b := s.DynamicBodies(at); a != b && s.closesLoop(a, b) {
			m.addLink(at, true, s.nodeOf[a]-1, s.nodeOf[b]-1)
			m.loops++
		}
	}
	m.joined, m.mass, m.inertia, m.stiffness = len(m.parts), s.nodes[0].load.mass, s.nodes[0].load.inertia, stiffness
	if m.spans = s.anchors > 1; m.spans || len(m.links) >= len(m.parts) {
		m.stiffness = redundantStiffness
	}
}

func (m *mechanism) addLink(at int32, childIsA bool, child, parent int32) {
	m.links = index.Resize(m.links, len(m.links)+1)
	l := &m.links[len(m.links)-1]
	if l.at, l.child, l.a, l.b = at, child, parent, child; childIsA {
		l.a, l.b = child, parent
	}
}

// prepare reads the bodies and the joints, through a spare record, and builds the rows.
func (m *mechanism) prepare(s *Store, record *wide.Joint) {
	m.addStops(s)
	for k := range m.parts {
		m.parts[k].prepare(s, &m.system.Bodies[k])
	}
	m.rows, m.system.Loops = m.rows[:0], 0
	for k := range m.links {
		l := &m.links[k]
		j := &s.joints[l.at]
		form := s.formOf(j)
		s.write(j, record, form.Acting)
		l.joint.Prepare(&s.step, record, form, m.parts[l.a].slot, m.parts[l.b].slot)
		used := form.Locked | form.Acting
		if form.Travel == wide.Spanning && used != 0 {
			used |= wide.TravelRows
		}
		for i := range wide.JointRows {
			if used&(1<<i) != 0 {
				m.addRow(&s.step, l, i)
				if k >= len(m.links)-m.loops {
					m.system.Loops++
				}
			}
		}
	}
	m.own = m.system.Rows[stopRows*len(m.stops):]
	m.buildRows()
	m.noteSpeeds()
	for k := range m.rows {
		if r := &m.rows[k]; r.role == free {
			r.mobility = m.system.Mobility(&m.own[k])
		}
	}
	m.measureLoads(s.h)
	for k := range m.movable {
		p := &m.parts[k]
		p.setAdded(&m.system.Bodies[k], p.needed())
	}
	m.findSliding()
	m.findSwivels()
}

func (m *mechanism) buildRows() {
	for k := range m.rows {
		r, own := &m.rows[k], &m.own[k]
		r.link.joint.Row(r.index, &r.JointRow)
		own.OnChild, own.OnParent = direct.Join(r.Linear, r.AngularA), direct.Join(r.Linear.Neg(), r.AngularB.Neg())
		if r.link.child != r.link.a {
			own.OnChild, own.OnParent = own.OnParent, own.OnChild
		}
	}
	m.system.Changed()
}

func (m *mechanism) noteSpeeds() {
	for k := range m.rows {
		if r := &m.rows[k]; r.role == free {
			r.speed = m.system.Speed(&m.own[k])
		}
	}
}

// warmStart applies the impulses of the previous sub-step.
func (m *mechanism) warmStart(s *Store) {
	m.load(s)
	for k := range m.system.Rows {
		if own := &m.system.Rows[k]; own.Impulse != 0 {
			m.system.Apply(own, own.Impulse)
		}
	}
	m.store(s)
}

// solve holds the joints and draws them back to where they should be.
func (m *mechanism) solve(s *Store) {
	m.load(s)
	m.settle(s, true)
	m.store(s)
}

// relax follows the bodies, which have moved, and takes back the speed that solve added.
//
// A heavy body that was drawn in by a taut chain could not be slowed by one that has since buckled, and would keep the
// energy. So a strong pull is first taken back along the rows that gave it.
func (m *mechanism) relax(s *Store) {
	m.slowSwivels(s)
	m.load(s)
	if m.pulled(&s.step) {
		m.settle(s, false)
	}
	for k := range m.links {
		m.links[k].joint.Follow(&s.step)
	}
	m.buildRows()
	m.measureLoads(s.h)
	for k := range m.movable {
		m.parts[k].fit(&m.system.Bodies[k])
	}
	if m.spans {
		m.calm(s.h)
	}
	m.settle(s, false)
	m.store(s)
}

// pulled reports whether solve has drawn any row back at more than a gentle speed.
func (m *mechanism) pulled(step *wide.JointStep) bool {
	const gentle = 0.02
	for k := range m.rows {
		if m.rows[k].violation()*float64(step.Softness.BiasRate) > gentle {
			return true
		}
	}
	return false
}

// settle solves until every row is on the part of its law that the answer calls for, and the bodies are steady under it.
func (m *mechanism) settle(s *Store, soft bool) {
	for k := range m.rows {
		r, own := &m.rows[k], &m.own[k]
		r.begin(&m.system, own, &s.step, soft)
		if r.role == across {
			m.system.SetLaw(own, m.acrossLaw(k, s.h, soft))
		}
	}
	m.beginStops(&s.step)
	for round := 1; ; round++ {
		m.system.Solve()
		m.noteSpeeds()
		steadied := round < maxRounds && m.steady(s.h, soft)
		stopped := round < maxRounds && m.reviseStops(&s.step, round < earlyRounds)
		if revised := m.reviseLaws(&s.step, soft); !steadied && !stopped && !revised {
			break
		}
		if round == maxRounds {
			m.iterate(&s.step, soft)
			break
		}
	}
	m.noteSliding()
	for k := range m.rows {
		if m.rows[k].role == across {
			m.own[k].Impulse = 0
		}
	}
}

// reviseLaws changes the laws that a solve has shown to be wrong, and reports whether there were any.
func (m *mechanism) reviseLaws(step *wide.JointStep, soft bool) (changed bool) {
	for k := range m.rows {
		if r := &m.rows[k]; r.role == free && r.revise(&m.system, &m.own[k], step, soft) {
			changed = true
		}
	}
	return changed
}

// iterate ends a pass whose laws go round in circles. It cannot stop on a wrong law: that of a far limit would pull its row
// there within the sub-step. So the free rows go back to the impulses that they began with, and take turns to improve them,
// which is projected Gauss-Seidel. The locked rows are still solved exactly.
func (m *mechanism) iterate(step *wide.JointStep, soft bool) {
	for sweep := range sweeps + 1 {
		for k := range m.rows {
			r, own := &m.rows[k], &m.own[k]
			if r.role != free {
				continue
			}
			change := r.start - own.Impulse
			if sweep > 0 {
				r.speed = m.system.Speed(own)
				change = r.choose(own.Impulse, m.system.Mobility(own), step, soft).change
			}
			m.system.Apply(own, change)
			own.Impulse += change
			m.system.SetLaw(own, direct.Law{Fixed: true, Goal: own.Impulse})
		}
		m.system.Solve()
	}
	m.noteSpeeds()
}

func (m *mechanism) load(s *Store) {
	for k := range m.parts {
		m.parts[k].load(&s.step.Motions[m.parts[k].slot], &m.system.Bodies[k])
	}
}

func (m *mechanism) store(s *Store) {
	for k := range m.movable {
		m.parts[k].store(&s.step.Motions[m.parts[k].slot], &m.system.Bodies[k])
	}
}

// finish writes the joints back, through a spare record.
func (m *mechanism) finish(s *Store, record *wide.Joint) {
	for k := range m.rows {
		r := &m.rows[k]
		r.link.joint.Impulses()[r.index] = float32(m.own[k].Impulse)
	}
	m.correct(s)
	for k := range m.links {
		l := &m.links[k]
		l.joint.Finish(&s.step, record)
		s.outcomes[l.at] = s.read(l.at, record, true)
	}
}
