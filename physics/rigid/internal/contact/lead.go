package contact

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// The point at which a cylinder's rim touches runs along the rim many times faster than the cylinder turns. The solver
// keeps a point for the whole step, so its force would lag behind, and that would keep a drum wobbling for ever. So
// where a cylinder that touches something is moving, the contacts are found a part of the step ahead, and not reused.

// lead is how far ahead the contacts of two bodies are found. The first may be the static world.
type lead struct {
	first, second leadPose
	// slide is how far the second has come along its travel.
	slide vec
}

// leadPose is where a body is, and where it will be. Its positions are from the second body's centre as that is now.
type leadPose struct {
	// centre and ahead are its centre now and then, and origin is its own origin then.
	centre, ahead, origin vec
	// turn takes it from now to then, where it has axes.
	turn, axes geom.Mat3
}

// setLead gives l the lead of two bodies that touch, and reports whether they need one. i is none for the static world.
func (s *Store) setLead(l *lead, i, j int32) bool {
	const (
		// share is of the step. A half would keep the energy, and a little more lets a wobble die away.
		share = 0.7
		// The lead is cut short to a turn of mostTurn radians. Bodies that move by less than still metres have none.
		mostTurn, still = 0.05, 5e-5
	)
	b, p := s.bodies.At(j), s.bodies.Pose(j)
	if !b.HasCylinder && (i == none || !s.bodies.At(i).HasCylinder) {
		return false
	}
	vel, spin, inner := s.world.Bodies[j].Vel, p.Swing(s.world.Bodies[j].Spin), b.InnerRadius
	var offset, otherSpin vec
	if i != none {
		offset, otherSpin = p.Centre.Sub(s.bodies.Pose(i).Centre), s.bodies.Pose(i).Swing(s.world.Bodies[i].Spin)
		vel, inner = vel.Sub(s.world.Bodies[i].Vel), min(inner, s.bodies.At(i).InnerRadius)
	}
	slide := vel.Sub(otherSpin.Cross(offset))
	if (slide.Len()+float64(spin.Sub(otherSpin).Len()*b.Radius))*s.bodies.Seconds < still {
		return false
	}
	seconds := min(float64(share*s.bodies.Seconds), mostTurn/max(spin.Len(), otherSpin.Len()), float64(inner/4)/slide.Len())
	l.slide = slide.Scale(seconds)
	s.setLeadPose(&l.second, j, vec{}, vel.Scale(seconds), spin.Scale(seconds))
	if l.first.turn, l.first.centre, l.first.ahead = body.Identity, (vec{}), (vec{}); i != none {
		s.setLeadPose(&l.first, i, offset.Neg(), vec{}, otherSpin.Scale(seconds))
	}
	return true
}

func (s *Store) setLeadPose(p *leadPose, i int32, centre, move, turn vec) {
	s.placeAhead(p, i, centre, move, geom.RotationVector(turn))
}

func (s *Store) placeAhead(p *leadPose, i int32, centre, move vec, turn geom.Quat) {
	p.centre, p.ahead, p.turn = centre, centre.Add(move), turn.Matrix()
	p.axes = p.turn.Mul(&s.bodies.Pose(i).Axes)
	p.origin = p.ahead.Sub(p.axes.Apply(s.world.Bodies[i].Centre))
}

// undo takes a manifold's points back to where they are now. Its normal stays.
func (l *lead) undo(m *narrow.Manifold) {
	for k := range m.Points[:m.Count] {
		q := &m.Points[k]
		q.OnFeature, q.OnBody = l.first.back(q.OnFeature), l.second.back(q.OnBody)
	}
}

func (p *leadPose) back(point vec) vec {
	return p.turn.ApplyTransposed(point.Sub(p.ahead)).Add(p.centre)
}
