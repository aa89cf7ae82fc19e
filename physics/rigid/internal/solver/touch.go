package solver

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

// appendTouches appends the points of a body's contacts with what cannot move. Its contacts must have been prepared.
func (s *Solver) appendTouches(to []joint.Touch, i int32) []joint.Touch {
	s.Contacts.Each(i, func(at int32) {
		l, c, axes := s.Contacts.Link(at), s.Contacts.At(at), &body.Identity
		if l.A != none {
			if axes = &s.Bodies.Pose(l.A).Axes; s.Bodies.Pose(l.A).Kind != physics.KinematicBody {
				return
			}
		}
		normal, radiusA, radiusB := s.Contacts.Normal(at), float64(c.Radii.X), float64(c.Radii.Y)
		for k := range l.Points {
			armA := axes.Apply(c.Points[k].A.Vec()).AddScaled(normal, radiusA)
			armB := s.Bodies.Pose(i).Axes.Apply(c.Points[k].B.Vec()).AddScaled(normal, -radiusB)
			separation := c.Offset.Vec().Add(armB).Sub(armA).Dot(normal)
			to = append(to, joint.Touch{Other: l.A, Normal: normal, Arm: armB, OtherArm: armA, Separation: separation, Friction: float64(c.Offset.W)})
		}
	})
	return to
}
