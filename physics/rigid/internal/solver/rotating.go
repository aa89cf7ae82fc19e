package solver

import (
	"github.com/terrane/terrane/physics"
)

// The rotating-frame correction.
//
// Contacts keep their arms through a step, so friction would carry what lies on a turntable along the tangent, and it
// would creep outward. Such a body is therefore solved in a frame that has the centripetal acceleration of the point under
// it, a = w × (w × r). In the sub-steps it feels -a. After them it is given the frame's motion over the step's t seconds:
// a·t of velocity and a·t²/2 of position. If it slides freely, the two cancel.

// maxCentripetal is the acceleration, in m/s², above which friction is taken to hold nothing.
const maxCentripetal = 20

// rotating is a body that lies on one that turns, about, or on another that does.
type rotating struct {
	body, about int32
	inward      vec
}

// enterRotatingFrames finds the bodies that are carried round, and pulls them outward.
func (s *Solver) enterRotatingFrames() {
	s.rotating = s.rotating[:0]
	for _, i := range s.members {
		if s.turntable(i) {
			s.addNeighbours(i, i)
		}
	}
	s.Vehicles.EachSupport(func(support, chassis int32) {
		if s.turntable(support) {
			s.addRotating(chassis, support)
		}
	})
	for k := 0; k < len(s.rotating); k++ {
		s.addNeighbours(s.rotating[k].body, s.rotating[k].about)
	}
	for _, w := range s.rotating {
		s.Bodies.Marks[w.body] = false
		gain := &s.gains[s.Bodies.Slots[w.body]].vel
		gain.Set(gain.Vec().AddScaled(w.inward, -s.h))
	}
}

// turntable reports whether a body turns, and is not just tumbling.
func (s *Solver) turntable(i int32) bool {
	b, shared := s.Bodies.At(i), &s.world.Bodies[i]
	return (shared.Kind == physics.KinematicBody || b.FirstJoint != none || b.Frame != 0) && shared.Spin != vec{}
}

func (s *Solver) addNeighbours(i, about int32) {
	for at := s.Bodies.At(i).FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		if p := s.Pairs.At(at); p.FirstContact != none {
			s.addRotating(p.Other(i), about)
		}
	}
}

func (s *Solver) addRotating(i, about int32) {
	b, spin := s.Bodies.At(i), s.world.Bodies[about].Spin
	if s.Bodies.Marks[i] || i == about || !s.Bodies.Awake.Has(i) || b.FirstJoint != none || b.Ground.FirstContact != none || b.Radius > s.Bodies.At(about).Radius {
		return
	}
	if inward := spin.Cross(spin.Cross(s.Bodies.Pose(i).Centre.Sub(s.Bodies.Pose(about).Centre))); inward.LenSq() < maxCentripetal*maxCentripetal {
		s.Bodies.Marks[i], s.rotating = true, append(s.rotating, rotating{i, about, inward})
	}
}

// leaveRotatingFrames gives the bodies that are carried round the motion of their frames.
func (s *Solver) leaveRotatingFrames() {
	for _, w := range s.rotating {
		m, gain := &s.step.Motions[s.Bodies.Slots[w.body]], w.inward.Scale(s.Bodies.Seconds)
		m.Vel.Set(m.Vel.Vec().Add(gain))
		m.DeltaPos.Set(m.DeltaPos.Vec().AddScaled(gain, float64(s.Bodies.Seconds/2)))
	}
}
