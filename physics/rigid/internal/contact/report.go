package contact

import (
	"github.com/terrane/terrane/physics"
)

// ReportBegun tells the game which of some solved contacts have pressed for the first time.
func (s *Store) ReportBegun(unreported []int32) {
	for _, at := range unreported {
		l, c := &s.links[at], &s.contacts[at]
		if l.Begun || !(c.Friction.W > 0) {
			continue
		}
		event := s.emit(physics.ContactBegan, at)
		first := s.bodies.At(l.B).Ground.FirstContact
		if l.pair != none {
			first = s.pairs.At(l.pair).FirstContact
		}
		for k := first; k != none; k = s.links[k].next {
			if same(&c.thing, &s.contacts[k].thing) {
				s.links[k].Begun, s.contacts[k].thing = true, c.thing
				event.Impulse += float64(s.contacts[k].Friction.W)
			}
		}
	}
}

// ReportHits tells the game which of some solved contacts have stopped a fast body against a static that it already touched.
// Call it before ReportBegun.
func (s *Store) ReportHits(solved []int32) {
	least := float64(physics.HitSpeed * s.bodies.Seconds)
	for _, at := range solved {
		if l := &s.links[at]; s.bodies.Pose(l.B).Travel.LenSq() >= least*least && l.Begun {
			// A body that only swings about the contact is not stopped by it.
			impulse := float64(s.contacts[at].Friction.W)
			if impulse*s.bodies.At(l.B).InvMass >= physics.HitSpeed/2 && s.closingSpeed(at) >= physics.HitSpeed {
				s.emit(physics.ContactHit, at).Impulse = impulse
			}
		}
	}
}

// emit describes a solved contact in an event, but for its impulse.
func (s *Store) emit(kind physics.EventKind, at int32) *physics.Event {
	l, c := &s.links[at], &s.contacts[at]
	event := s.world.Emit(kind, l.B)
	event.Other, event.Normal, event.Speed = s.world.Search.Thing(c.thing), s.Normal(at), s.closingSpeed(at)
	// The point is the mean of those that bear an impulse, or of all if the bodies have already rebounded.
	var sum vec
	weights := 0.0
	for _, point := range c.Points[:l.Points] {
		weight := float64(point.A.W) + float64(1e-6*float64(c.Friction.W))
		sum, weights = sum.AddScaled(point.B.Vec(), weight), weights+weight
	}
	p := s.bodies.Pose(l.B)
	event.Point = p.Centre.Add(p.Axes.Apply(sum.Scale(1/weights))).AddScaled(event.Normal, -float64(c.Radii.Y))
	return event
}

// closingSpeed returns that of the centres of a contact's bodies along its normal, as the step began.
func (s *Store) closingSpeed(at int32) float64 {
	l := &s.links[at]
	travel := s.bodies.Pose(l.B).Travel
	if l.A != none {
		travel = travel.Sub(s.bodies.Pose(l.A).Travel)
	}
	return max(0, -travel.Dot(s.Normal(at))/s.bodies.Seconds)
}

// AppendTouches appends the points that bore an impulse, of the contacts in which a body is the second.
func (s *Store) AppendTouches(touches []physics.ContactPoint, i int32) []physics.ContactPoint {
	o, centre := s.world.Owners.At(i), s.world.Bodies[i].Centre
	s.Each(i, func(at int32) {
		l, c := &s.links[at], &s.contacts[at]
		if l.B != i {
			return
		}
		normal := s.Normal(at)
		for _, point := range c.Points[:l.Points] {
			if point.A.W > 0 {
				core := o.Pos.Add(o.Rot.Rotate(centre.Add(point.B.Vec())))
				touches = append(touches, physics.ContactPoint{Point: core.AddScaled(normal, -float64(c.Radii.Y)), Normal: normal})
			}
		}
	})
	return touches
}
