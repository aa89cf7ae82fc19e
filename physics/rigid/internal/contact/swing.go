package contact

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// The solver follows a contact along straight lines, and the head of a bat leaves its line within a step. It would pass a
// ball that it should hit, or hit it the wrong way. So two bodies that are swung at each other are followed through the step
// in short stretches. Their contacts are made in the poses in which they meet, and set as far apart as makes them close just then.

const (
	// A stretch has a turn of at most stretchTurn radians.
	stretchTurn, maxStretches = 0.1, 64
	// met is the separation, in metres, at which the poses are near enough.
	met = 0.005
)

// swings reports whether the turning of two bodies takes a point of either so far off a straight line that their contact
// would be missed.
func (s *Store) swings(m *meeting) bool {
	const leastTurn = stretchTurn // a slower one has one stretch
	a, b := s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	if a.TurnTravel <= float64(leastTurn*a.CoreRadius) && b.TurnTravel <= float64(leastTurn*b.CoreRadius) {
		return false
	}
	// A point at r from the axis, which turns by φ, leaves its tangent by r·φ²/2.
	off := a.TurnTravel*a.TurnTravel/(a.CoreRadius+1e-30) + b.TurnTravel*b.TurnTravel/(b.CoreRadius+1e-30)
	return off > body.Margin+s.bodies.Thinner(m.i, m.j)
}

// collideSwing is collidePieces for two bodies that are swung at each other.
func (s *Store) collideSwing(w *worker, m *meeting) {
	a, b := s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	turnA, turnB := s.turnOf(m.i), s.turnOf(m.j)
	travel, length := b.Travel.Sub(a.Travel), 1/math.Ceil(min((turnA.Len()+turnB.Len())/stretchTurn, maxStretches))
	l, first := &w.lead, true
	w.leading, l.slide = true, vec{}
	for share, tries := 0.0, 0; share < 1-1e-9; first = false {
		// The first body's centre stays where it is.
		s.setSwingPose(&l.first, m.i, m.offset.Neg(), vec{}, turnA.Scale(share))
		s.setSwingPose(&l.second, m.j, vec{}, travel.Scale(share), turnB.Scale(share))
		stretch, offset := min(length, 1-share), m.offset.AddScaled(travel, share)
		m.travel = travel.Sub(turnA.Cross(offset)).Scale(stretch)
		m.ownTravel = l.first.axes.ApplyTransposed(m.travel)
		m.near = body.Margin + float64(stretch*(float64(turnB.Sub(turnA).Len()*b.CoreRadius)+float64(turnA.Len()*m.travel.Len())))
		start := len(w.pending)
		s.collidePieces(w, m)

		wait, gap := math.MaxFloat64, 0.0
		for k := start; k < len(w.pending); k++ {
			if until, separation := s.aimAt(&w.pending[k].Contact.Contact, m, l, [3]vec{travel, turnA, turnB}, share); until < wait {
				wait, gap = until, separation
			}
		}
		switch {
		case wait > stretch:
			share += stretch
		case gap > met && tries < 3:
			share, tries = share+float64(wait*(1-met/2/gap)), tries+1
		default:
			return
		}
		// What is near at the start keeps its contacts, since something else may yet push the bodies together.
		kept := start
		for k := start; k < len(w.pending) && first && wait > stretch; k++ {
			if s.startsNear(&w.pending[k].Contact.Contact, m) {
				w.pending[kept] = w.pending[k]
				kept++
			}
		}
		w.pending = w.pending[:kept]
	}
}

// turnOf returns the rotation vector by which a body's surface will turn in this step.
func (s *Store) turnOf(i int32) vec {
	if p := s.bodies.Pose(i); p.TurnTravel > 0 {
		return p.Swing(s.world.Bodies[i].Spin.Scale(s.bodies.Seconds))
	}
	return vec{}
}

func (s *Store) setSwingPose(p *leadPose, i int32, centre, move, turn vec) {
	s.placeAhead(p, i, centre, move, geom.AxisAngle(turn, turn.Len()))
}

// aimAt turns a contact that was found at a share of the step into one for the whole step. The motion is the second body's
// travel against the first, and the turns of both. It returns the share of the step that the first point to close has yet
// to take, and that point's separation.
func (s *Store) aimAt(c *wide.Contact, m *meeting, l *lead, motion [3]vec, share float64) (wait, gap float64) {
	a, b := s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	normal, radii := a.Axes.Apply(c.Normal.Vec()), float64(c.Radii.X+c.Radii.Y)
	wait = math.MaxFloat64
	for k := range c.Points[:int(c.Normal.W)] {
		p := &c.Points[k]
		armA, armB := l.first.axes.Apply(p.A.Vec()), l.second.axes.Apply(p.B.Vec())
		separation := m.offset.AddScaled(motion[0], share).Add(armB).Sub(armA).Dot(normal) - radii
		turning := motion[1].Cross(armA).Sub(motion[2].Cross(armB)).Dot(normal)
		if closing := turning - motion[0].Dot(normal); closing > 0 && max(0, separation) < wait*closing {
			wait, gap = max(0, separation)/closing, separation
		}
		p.A.Set(a.Axes.ApplyTransposed(armA))
		p.B = wide.Pack(b.Axes.ApplyTransposed(armB), float64(turning*share))
	}
	return wait, gap
}

// startsNear reports whether a point of a contact is within the margin when the step begins.
func (s *Store) startsNear(c *wide.Contact, m *meeting) bool {
	a, b := s.bodies.Pose(m.i), s.bodies.Pose(m.j)
	normal := a.Axes.Apply(c.Normal.Vec())
	for _, p := range c.Points[:int(c.Normal.W)] {
		if m.offset.Add(b.Axes.Apply(p.B.Vec())).Sub(a.Axes.Apply(p.A.Vec())).Dot(normal)-float64(c.Radii.X+c.Radii.Y) < body.Margin {
			return true
		}
	}
	return false
}
