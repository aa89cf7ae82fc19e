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
		event := s.world.Emit(physics.ContactBegan, l.B)
		event.Other, event.Normal = s.world.Search.Thing(c.thing), s.Normal(at)
		// The point is the mean of those that bear an impulse, or of all if the bodies have already rebounded.
		var sum vec
		weights := 0.0
		for _, point := range c.Points[:l.Points] {
			weight := float64(point.A.W) + float64(1e-6*float64(c.Friction.W))
			sum, weights = sum.AddScaled(point.B.Vec(), weight), weights+weight
		}
		p := s.bodies.Pose(l.B)
		event.Point = p.Centre.Add(p.Axes.Apply(sum.Scale(1/weights))).AddScaled(event.Normal, -float64(c.Radii.Y))
		travel := p.Travel
		if l.A != none {
			travel = travel.Sub(s.bodies.Pose(l.A).Travel)
		}
		event.Speed = max(0, -travel.Dot(event.Normal)/s.bodies.Seconds)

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
