package ccd

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Most suspects are two convex bodies that slide past each other. If along some fixed direction they overlap by no more than is
// allowed, both before the step and after it, then nothing has gone wrong, and that is far quicker to see. In between, a point
// at r from the axis of a turn by φ bulges by only r·φ²/8.

// EndApart reports whether two bodies have ended clear enough along the normal of their contact to need no test. A worker may
// call it.
func (s *Resolver) EndApart(i, j int32, contact *wide.Contact, motions []wide.Motion) bool {
	if !s.bothConvex(i, j) {
		return false
	}
	a, b, normal := s.bodies.Pose(i), s.bodies.Pose(j), contact.Upright.Vec()
	turnA, turnB := a.Swing(motions[s.bodies.Slots[i]].DeltaRot.Vec()), b.Swing(motions[s.bodies.Slots[j]].DeltaRot.Vec())
	return float64(turnA.LenSq()*a.CoreRadius)+float64(turnB.LenSq()*b.CoreRadius) < float64(2*s.bodies.Thinner(i, j)) &&
		s.overlapAlong(normal, i, j, place{a.Centre, a.Rot}, place{b.Centre, b.Rot}) <= s.bodies.MaxOverlap(i, j)
}

// stayApart is EndApart for two dynamic bodies that may have no contact, along the line between their centres.
func (s *Resolver) stayApart(a, b *path) bool {
	i, j := a.body, b.body
	if !s.bothConvex(i, j) {
		return false
	}
	normal, allowed := b.from.centre.Add(b.to.centre).Sub(a.from.centre).Sub(a.to.centre).Unit(), s.bodies.MaxOverlap(i, j)
	return float64(a.turn.LenSq()*s.bodies.Pose(i).CoreRadius)+float64(b.turn.LenSq()*s.bodies.Pose(j).CoreRadius) < float64(2*s.bodies.Thinner(i, j)) &&
		normal != (vec{}) && s.overlapAlong(normal, i, j, a.to, b.to) <= allowed && s.overlapAlong(normal, i, j, a.from, b.from) <= allowed
}

func (s *Resolver) bothConvex(i, j int32) bool {
	return s.bodies.Pose(i).Kind == physics.DynamicBody && s.bodies.Form(i).Shape != nil && s.bodies.Form(j).Shape != nil
}

// overlapAlong returns how far two convex bodies overlap along a direction from the first to the second.
func (s *Resolver) overlapAlong(normal vec, i, j int32, a, b place) float64 {
	return s.extent(i, a.rot, normal) + s.extent(j, b.rot, normal.Neg()) - b.centre.Sub(a.centre).Dot(normal)
}

// extent returns how far a convex body reaches from its centre in a direction.
func (s *Resolver) extent(i int32, rot geom.Quat, direction vec) float64 {
	form, own := s.bodies.Form(i), rot.Inverse().Rotate(direction)
	offset := form.Origin.Dot(own)
	if form.Turn != nil {
		own = form.Turn.ApplyTransposed(own)
	}
	return offset + form.Shape.Support(own).Dot(own)
}
