package solver

import (
	"math"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Restitution is asked of each point by itself. When a box lands on one corner and then on another within a step, the second
// may throw the first up faster than it came, and being pushed out of an overlap lifts it for nothing. Things that stand still
// can give a body no energy. So one that rebounds from those alone is left no more than it had, and what its forces have added.

// capRebound slows a member whose velocity has changed by enough for a bounce, if it has gained energy.
func (s *Solver) capRebound(i int32, m *wide.Motion) {
	b, shared, axes := s.Bodies.At(i), &s.world.Bodies[i], &s.Bodies.Pose(i).Axes
	if b.FirstJoint != none || !s.Bodies.Independent(i) {
		return
	}
	// Energies are twice those of a unit of mass.
	energy := func(vel, spin vec) float64 {
		own := axes.ApplyTransposed(spin)
		return vel.LenSq() + float64(own.Dot(b.Inertia.Apply(own))*b.InvMass)
	}
	linear, _ := s.Bodies.Gains(i, s.Bodies.Ticks)
	work := linear.Dot(m.DeltaPos.Vec())/s.Bodies.Seconds + float64(b.Torque.Dot(m.DeltaRot.Vec())*b.InvMass)
	had, has := energy(shared.Vel, shared.Spin)+float64(2*work), energy(m.Vel.Vec(), m.Spin.Vec())
	if had <= 0 || has <= had || !s.bouncedOffStill(i) {
		return
	}
	by := math.Sqrt(had / has)
	m.Vel.Set(m.Vel.Vec().Scale(by))
	m.Spin.Set(m.Spin.Vec().Scale(by))
}

// bouncedOffStill reports whether a body has had an elastic blow, and has been pressed by nothing that moves.
func (s *Solver) bouncedOffStill(i int32) bool {
	bounced, still := false, true
	s.Contacts.Each(i, func(at int32) {
		if l, c := s.Contacts.Link(at), s.Contacts.At(at); c.Friction.W > 0 {
			bounced = bounced || c.Radii.Z > 0 && s.speedChange(at) > minBounce
			still = still && (l.A == none || s.Bodies.Pose(l.A).Kind == physics.KinematicBody && !s.world.InMotion(l.A))
		}
	})
	return bounced && still
}
