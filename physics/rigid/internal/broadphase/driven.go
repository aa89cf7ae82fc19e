package broadphase

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

// PredictDriven starts a step's queue, and predicts the motion of the kinematic bodies and characters that have moved
// or are about to.
func (s *Pairs) PredictDriven() {
	s.queue, s.searched = s.queue[:0], 0
	w := s.world
	for _, list := range [...][]int32{w.Kinematics, w.Characters} {
		for _, i := range list {
			shared, p, o := &w.Bodies[i], s.bodies.Pose(i), w.Owners.At(i)
			if o.Kind == shadow.Sensor && s.bodies.At(i).FirstJoint == none {
				continue
			}
			if shared.Kind == physics.CharacterBody {
				w.Anticipate(i)
			}
			if shared.Vel != (vec{}) || shared.Spin != (vec{}) || o.Pos != p.Centre || o.Rot != p.Rot {
				s.Drive(i)
			}
			if !s.bodies.Driven.Has(i) {
				continue
			}
			s.bodies.ReadPose(i)
			if shared.State == physics.Awake {
				s.bodies.SetMotion(i, shared.Vel.Scale(s.bodies.Seconds), shared.Spin.Scale(s.bodies.Seconds))
			}
			s.widenSwept(i)
			s.CheckBox(i)
			s.Queue(i)
		}
	}
}

// widenSwept has a kinematic body's swept box hold what a dynamic one's need not: a part that is far from the axis and turns by
// over a radian, and the places to which a press has given way.
func (s *Pairs) widenSwept(i int32) {
	p := s.bodies.Pose(i)
	own := p.Swept
	if p.TurnTravel > 0 && p.TurnTravel == p.CoreRadius {
		own = own.Grow(p.CoreRadius)
	}
	swept := own
	for k := range s.bodies.Squeezes {
		if q := &s.bodies.Squeezes[k]; q.Press == i {
			swept = swept.Union(own.Shift(p.Axes.Apply(q.Give)).Grow(float64(p.TurnTravel / (p.CoreRadius + 1e-30) * q.Give.Len())))
		}
	}
	if swept != p.Swept {
		p.Swept, s.bodies.CoarseSwept[i] = swept, body.Coarsen(&swept)
	}
}

// Drive notes that a kinematic body or a character is moving, and wakes what is joined to it.
func (s *Pairs) Drive(i int32) {
	s.SetDriven(i)
	for at := s.bodies.At(i).FirstJoint; at != none; at = s.joints.At(at).Next(i) {
		// What is joined to its own carrier may sleep there.
		if j := s.joints.At(at).Other(i); s.world.Carrier(j) != i || !s.bodies.Awake.Has(j) && !s.bodies.Carried.Has(j) {
			s.bodies.Wake(j)
		}
	}
}

// SetDriven adds a body to the driven ones, so that its pairs are looked at.
func (s *Pairs) SetDriven(i int32) {
	if !s.bodies.Driven.Has(i) {
		s.bodies.Driven.Add(i)
		s.Activate(i)
	}
}

// DropStopped takes the driven bodies that have stopped out of the next step.
func (s *Pairs) DropStopped() {
	s.list = s.bodies.Driven.List(s.list)
	for _, i := range s.list {
		if shared := &s.world.Bodies[i]; shared.Vel == (vec{}) && shared.Spin == (vec{}) {
			s.bodies.Driven.Remove(i)
			s.Deactivate(i)
		}
	}
}
