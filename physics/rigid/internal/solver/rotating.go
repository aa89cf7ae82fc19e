package solver

import (
	"math"
	"slices"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// The rotating-frame correction.
//
// Contacts keep their arms through a step, so friction would carry what lies on a turntable along the tangent, and it
// would creep outward. Such a body is therefore solved in a frame that has the centripetal acceleration of the point under
// it, a = w × (w × r). In the sub-steps it feels -a. After them it is given the frame's motion over the step's t seconds:
// a·t of velocity and a·t²/2 of position. If it slides freely, the two cancel.

// maxCentripetal is the acceleration, in m/s², above which friction is taken to hold nothing.
const maxCentripetal = 20

// rotatingFrames is the scratch of the correction.
type rotatingFrames struct {
	// seats and riders have the order of the members.
	seats    []seat
	riders   []rider
	touches  []touch
	rotating []rotating
}

// seat is what contacts read of a member, packed so that it stays in cache.
type seat struct {
	// fromGround is its centre, from the point that stands for the static world's.
	centre, fromGround vec
}

// rider is the same for the search for rotating bodies.
type rider struct {
	// radius is infinite for a body that cannot be carried round, or already is.
	radius     float64
	firstTouch int32
	turntable  bool
}

// touch is one of the list of members that a member has contacts with.
type touch struct{ slot, next int32 }

// rotating is a member that lies on a body that turns, about, or on another member that does.
type rotating struct {
	slot, about int32
	inward      vec
}

// setSeat writes a member's seat and rider a field at a time, since the processor would wait to copy a struct that is just made.
func (s *Solver) setSeat(slot int, i int32, b *body.Body) {
	centre, own := s.Bodies.Pose(i).Centre, &s.riders[slot]
	s.seats[slot].centre, s.seats[slot].fromGround = centre, centre.Sub(b.Ground.Origin)
	own.radius, own.firstTouch, own.turntable = math.Inf(1), none, (slot >= int(s.driven) || b.FirstJoint != none || b.Frame != 0) && s.turntable(i)
	if b.FirstJoint == none && b.Ground.FirstContact == none && s.Bodies.Awake.Has(i) {
		own.radius = b.Radius
	}
}

// turntable reports whether a body turns, and is not just tumbling.
func (s *Solver) turntable(i int32) bool {
	b, shared := s.Bodies.At(i), &s.world.Bodies[i]
	return (shared.Kind == physics.KinematicBody || b.FirstJoint != none || b.Frame != 0) && shared.Spin != vec{} && !s.Bodies.Held.Has(i)
}

// enterRotatingFrames finds the bodies that are carried round, and pulls them outward.
func (s *Solver) enterRotatingFrames() {
	s.rotating, s.touches = s.rotating[:0], s.touches[:0]
	if !slices.ContainsFunc(s.riders, func(r rider) bool { return r.radius <= math.MaxFloat64 }) {
		return
	}
	linked := false
	link := func() {
		if !linked {
			s.linkTouches()
		}
		linked = true
	}
	for slot := range s.riders {
		if s.riders[slot].turntable {
			link()
			s.addNeighbours(int32(slot), s.members[slot])
		}
	}
	s.Vehicles.EachSupport(func(support, chassis int32) {
		if s.turntable(support) {
			link()
			s.addRotating(s.Bodies.Slots[chassis], support)
		}
	})
	for k := 0; k < len(s.rotating); k++ {
		w := s.rotating[k]
		s.addNeighbours(w.slot, w.about)
		gain := &s.gains[w.slot].vel.add
		gain.Set(gain.Vec().AddScaled(w.inward, -s.subStepOf(s.members[w.slot])))
	}
}

// linkTouches lists what each member touches.
func (s *Solver) linkTouches() {
	for _, at := range s.paired {
		l := s.Contacts.Link(at)
		a, b, n := s.Bodies.Slots[l.A], s.Bodies.Slots[l.B], int32(len(s.touches))
		s.touches = append(s.touches, touch{b, s.riders[a].firstTouch}, touch{a, s.riders[b].firstTouch})
		s.riders[a].firstTouch, s.riders[b].firstTouch = n, n+1
	}
}

func (s *Solver) addNeighbours(slot, about int32) {
	for at := s.riders[slot].firstTouch; at != none; at = s.touches[at].next {
		if other := s.touches[at].slot; s.riders[other].radius <= math.MaxFloat64 {
			s.addRotating(other, about)
		}
	}
}

func (s *Solver) addRotating(slot, about int32) {
	own, spin := &s.riders[slot], s.world.Bodies[about].Spin
	if own.radius > s.Bodies.At(about).Radius || s.members[slot] == about {
		return
	}
	if inward := spin.Cross(spin.Cross(s.seats[slot].centre.Sub(s.Bodies.Pose(about).Centre))); inward.LenSq() < maxCentripetal*maxCentripetal {
		own.radius, s.rotating = math.Inf(1), append(s.rotating, rotating{slot, about, inward})
	}
}

// leaveRotatingFrames gives the bodies that are carried round the motion of their frames.
func (s *Solver) leaveRotatingFrames() {
	for _, w := range s.rotating {
		m, gain := &s.step.Motions[w.slot], w.inward.Scale(s.Bodies.Seconds)
		m.Vel.Set(m.Vel.Vec().Add(gain))
		m.DeltaPos.Set(m.DeltaPos.Vec().AddScaled(gain, float64(s.Bodies.Seconds/2)))
	}
}
