package solver

import "math"

// A blow passes along a row of elastic balls, from each to the next, and only the last one leaves. The sub-steps solve all
// contacts at once, so to them the row is one block. Where one blow has pressed on several elastic contacts, their impulses
// are therefore taken back and worked out again in order: the contacts that are closing rebound together, which may set
// others closing, until none is. No round adds energy.
//
// This holds only if nothing else had a part in the blow, and if it went through the bodies' centres, so that it turned none.

const (
	// maxRow is the most contacts that a blow is followed through in one step.
	maxRow = 64
	// offCentre is how far from a body's centre a blow may pass, as a share of its radius.
	offCentre = 0.05
	// otherShare is the share of the blow's speed that friction, joints and other contacts may have taken.
	otherShare = 0.2
	// roundSweeps is how often the contacts that rebound together are iterated over.
	roundSweeps = 12
)

// impact is an elastic contact that took part in a blow.
type impact struct {
	at   int32
	a, b int // in the row's bodies
	// solved is a and b as the sub-steps had them.
	solved [2]int
	normal vec
	// closing is its speed when the step began, and impulse what it is given in the rounds.
	closing, impulse, restitution float64
	// In a round it is to part at parting, unless that is negative, and has been given gained so far.
	parting, gained float64
}

// struck is a body of the row, and what impulses add to its velocity.
type struck struct {
	body    int32
	invMass float64
	change  vec
}

// row is the scratch of one blow. Its first body stands for all that cannot be moved.
type row struct {
	impacts []impact
	bodies  []struck
	// visited lists the bodies of this step's rows.
	visited []int32
}

// passBlows corrects the velocities of the rows that were struck in this step, given the contacts that bore a blow.
func (s *Solver) passBlows(struck []int32) {
	for _, at := range struck {
		if l := s.Contacts.Link(at); !s.Bodies.Marks[l.B] && s.central(at) {
			s.gatherRow(l.B)
			if speed := s.row.fastest(); len(s.row.impacts) > 1 && len(s.row.impacts) <= maxRow && speed > minBounce && s.undisturbed(speed) {
				s.relink()
				s.row.rebound(speed)
				s.replaceImpulses()
			}
		}
	}
	s.Bodies.Unmark(s.row.visited)
	s.row.visited = s.row.visited[:0]
}

// dynamic reports whether a body of an awake contact is.
func (s *Solver) dynamic(i int32) bool { return s.Bodies.Awake.Has(i) }

// speedChange returns what a contact's impulse in this step added to the speed at which its bodies part.
func (s *Solver) speedChange(at int32) float64 {
	l := s.Contacts.Link(at)
	invMass := s.invMass[l.B]
	if s.dynamic(l.A) {
		invMass += s.invMass[l.A]
	}
	return float64(float32(s.Contacts.At(at).Friction.W * invMass))
}

// central reports whether a contact has restitution, and its middle lies on the normal through each dynamic body's centre.
func (s *Solver) central(at int32) bool {
	l, c, normal := s.Contacts.Link(at), s.Contacts.At(at), s.Contacts.Normal(at)
	var onA, onB vec
	for k := range c.Points[:l.Points] {
		onA, onB = onA.Add(c.Points[k].A.Vec()), onB.Add(c.Points[k].B.Vec())
	}
	through := func(i int32, sum vec) bool {
		return !s.dynamic(i) || s.Bodies.Pose(i).Axes.Apply(sum).Cross(normal).Len() < offCentre*float64(l.Points)*s.Bodies.At(i).Radius
	}
	return c.Radii.Z > 0 && through(l.A, onA) && through(l.B, onB)
}

// gatherRow finds the elastic contacts that pressed on a body, and on those beyond it. Mere support by the ground is no part of a blow.
func (s *Solver) gatherRow(first int32) {
	r := &s.row
	r.impacts, r.bodies = r.impacts[:0], append(r.bodies[:0], struck{body: none})
	s.joinRow(first)
	for k := 1; k < len(r.bodies) && len(r.impacts) <= maxRow; k++ {
		i := r.bodies[k].body
		s.Contacts.Each(i, func(at int32) {
			l, change := s.Contacts.Link(at), s.speedChange(at)
			if !(change > minBounce || change > 0 && s.dynamic(l.A)) || !s.central(at) {
				return
			}
			// A contact is added from its second body.
			if a, b := s.joinRow(l.A), s.joinRow(l.B); l.B == i {
				r.impacts = append(r.impacts, impact{at: at, a: a, b: b, solved: [2]int{a, b}, normal: s.Contacts.Normal(at), closing: s.closing(at), restitution: float64(s.Contacts.At(at).Radii.Z)})
			}
		})
	}
}

// joinRow returns a body's place in the row, and adds it if need be.
func (s *Solver) joinRow(i int32) int {
	r := &s.row
	if !s.dynamic(i) {
		return 0
	}
	for k := range r.bodies {
		if r.bodies[k].body == i {
			return k
		}
	}
	r.bodies, r.visited = append(r.bodies, struck{body: i, invMass: s.Bodies.At(i).InvMass}), append(r.visited, i)
	s.Bodies.Marks[i] = true
	return len(r.bodies) - 1
}

// closing returns how fast the centre of a contact's second body was nearing the first when the step began.
func (s *Solver) closing(at int32) float64 {
	l := s.Contacts.Link(at)
	vel := s.world.Bodies[l.B].Vel
	if s.dynamic(l.A) {
		vel = vel.Sub(s.world.Bodies[l.A].Vel)
	} else if l.A != none {
		vel = vel.Sub(s.world.PointVelocity(l.A, s.Bodies.Pose(l.B).Centre))
	}
	return -vel.Dot(s.Contacts.Normal(at))
}

// undisturbed reports whether the row's own impulses, and gravity, account for how its bodies' velocities changed along them.
// What else has slowed a contact is taken off its speed.
func (s *Solver) undisturbed(speed float64) bool {
	r := &s.row
	for k := range r.impacts {
		r.apply(&r.impacts[k], float64(s.Contacts.At(r.impacts[k].at).Friction.W))
	}
	for k := range r.impacts {
		m, other := &r.impacts[k], [2]float64{}
		for side, at := range [2]int{m.a, m.b} {
			if b := &r.bodies[at]; b.body != none {
				motion := &s.step.Motions[s.Bodies.Slots[b.body]]
				other[side] = motion.Vel.Vec().Sub(s.world.Bodies[b.body].Vel).Sub(b.change).Dot(m.normal)
				if !(math.Abs(other[side]) <= float64(otherShare*speed)+float64(float64(motion.DeltaPos.W)*s.Bodies.Seconds)) {
					return false
				}
			}
		}
		m.closing -= max(0, other[1]-other[0])
	}
	return true
}

// relink passes on the contacts that a fast body has with those beyond the one that it hits first. Its path went through all of
// them, but the blow comes to each from the one before.
func (s *Solver) relink() {
	r := &s.row
	for k := range r.impacts {
		m := &r.impacts[k]
		for n := 1; n < len(r.bodies) && m.a != 0; n++ {
			if i, a, b := r.bodies[n].body, r.bodies[m.a].body, r.bodies[m.b].body; s.liesBetween(i, a, b, m.normal) {
				velA, velB := s.world.Bodies[i].Vel.Sub(s.world.Bodies[a].Vel).Dot(m.normal), s.world.Bodies[b].Vel.Sub(s.world.Bodies[i].Vel).Dot(m.normal)
				// The one in between takes the place of the end that is closing on it faster.
				if velA < velB {
					m.a, m.closing = n, m.closing+velA
				} else {
					m.b, m.closing = n, m.closing+velB
				}
				n = 0
			}
		}
	}
}

// liesBetween reports whether the centre of a body is on the line from that of a to that of b, which is along a normal.
func (s *Solver) liesBetween(i, a, b int32, normal vec) bool {
	fromA, toB := s.Bodies.Pose(i).Centre.Sub(s.Bodies.Pose(a).Centre), s.Bodies.Pose(b).Centre.Sub(s.Bodies.Pose(i).Centre)
	return fromA.Dot(normal) > 0 && toB.Dot(normal) > 0 && fromA.Cross(normal).Len() < float64(2*offCentre*s.Bodies.At(i).Radius)
}

// replaceImpulses gives the row's contacts the impulses of the rounds in place of those of the sub-steps.
func (s *Solver) replaceImpulses() {
	r := &s.row
	for k := range r.impacts {
		m, c := &r.impacts[k], s.Contacts.At(r.impacts[k].at)
		m.a, m.b = m.solved[0], m.solved[1]
		r.apply(m, -float64(c.Friction.W))
		c.ScaleImpulses(0)
		c.Friction.W = float32(m.impulse)
	}
	for _, b := range r.bodies[1:] {
		vel := &s.step.Motions[s.Bodies.Slots[b.body]].Vel
		vel.Set(vel.Vec().Add(b.change))
	}
}

func (r *row) fastest() (speed float64) {
	for k := range r.impacts {
		speed = max(speed, r.impacts[k].closing)
	}
	return speed
}

func (r *row) apply(m *impact, impulse float64) {
	a, b := &r.bodies[m.a], &r.bodies[m.b]
	a.change, b.change = a.change.AddScaled(m.normal, float64(-impulse*a.invMass)), b.change.AddScaled(m.normal, float64(impulse*b.invMass))
}

func (r *row) closing(m *impact) float64 {
	return m.closing - r.bodies[m.b].change.Sub(r.bodies[m.a].change).Dot(m.normal)
}

// rebound starts again from the velocities at the start of the step, and runs rounds until nothing closes.
func (r *row) rebound(speed float64) {
	for k := range r.bodies {
		r.bodies[k].change = vec{}
	}
	for range 4 * len(r.impacts) {
		if !r.beginRound(float64(speed * 1e-3)) {
			return
		}
		for range roundSweeps {
			for k := range r.impacts {
				if m := &r.impacts[k]; m.parting >= 0 {
					more := max(-m.gained, (r.closing(m)+m.parting)/(r.bodies[m.a].invMass+r.bodies[m.b].invMass))
					r.apply(m, more)
					m.gained, m.impulse = m.gained+more, m.impulse+more
				}
			}
		}
	}
}

// beginRound picks the contacts that close faster than least, and reports whether there are any.
func (r *row) beginRound(least float64) (found bool) {
	for k := range r.impacts {
		m := &r.impacts[k]
		m.parting, m.gained = -1, 0
		if closing := r.closing(m); closing > least {
			m.parting, found = float64(closing*m.restitution), true
		}
	}
	return found
}
