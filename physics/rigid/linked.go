package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

// wheelReach is how far beyond a chassis AppendLinked looks for its wheels, in metres.
const wheelReach = 1

// Touching says how [Solver.AppendLinked] finds the bodies that one touches.
type Touching uint8

const (
	// ByBounds searches for those whose bounds it touches.
	ByBounds Touching = iota
	// ByContacts takes those of its contacts in the last step, which is quicker, unless it has been placed since.
	ByContacts
	// NotAtAll leaves them out, and those that it sleeps with.
	NotAtAll
)

// AppendLinked appends, in no order and some more than once, the bodies that belong with one: those that it touches, that
// it is joined to, sleeps with, stands on or ignores, and its carrier and riders. A sensor touches nothing.
func (s *Solver) AppendLinked(to []shadow.Owner, of shadow.Owner, touching Touching) []shadow.Owner {
	e, w, i := s.stepper, s.stepper.world, int32(of.Index)
	if !e.isBody(of) {
		return to
	}
	link := func(j int32) {
		if j != i && j != body.None && w.Kind(j) != physics.NoBody {
			to = append(to, w.Owners.Handle(j))
		}
	}
	b := e.bodies.At(i)
	switch {
	case w.Owners.At(i).Kind != shadow.Solid || touching == NotAtAll:
	case touching == ByContacts && b.Vehicle == 0 && e.paired(i):
		for at := b.FirstPair; at != body.None; at = e.pairs.At(at).Next(i) {
			if p := e.pairs.At(at); p.FirstContact != body.None {
				link(p.Other(i))
			}
		}
	default:
		e.eachTouching(i, link)
	}
	for at := b.FirstJoint; at != body.None; at = e.joints.At(at).Next(i) {
		link(e.joints.At(at).Other(i))
	}
	if w.Kind(i) == physics.CharacterBody {
		link(w.Platform(i))
	}
	if touching != NotAtAll {
		link(b.NextInIsland)
	}
	link(w.Carrier(i))
	if b.Frame != 0 {
		e.carriers.EachRider(i, link)
	}
	w.EachIgnored(i, link)
	return to
}

// paired reports whether a body's pairs are those of where it is.
func (s *stepper) paired(i int32) bool {
	if s.world.Kind(i) == physics.DynamicBody {
		return (s.world.Bodies[i].State == physics.Asleep || !s.bodies.Fresh.Has(i)) && !s.arrivals.Has(i) && !s.bodies.Carried.Has(i)
	}
	return s.pairs.Tree.Has(i) && s.pairs.Tree.Box(i).Contains(s.world.Owners.At(i).Bounds)
}

// eachTouching yields the solid bodies whose reach meets a body's.
func (s *stepper) eachTouching(i int32, yield func(int32)) {
	w, reach := s.world, s.reach(i)
	search := reach.Grow(body.Margin)
	if s.vehicles.Any() {
		search = search.Grow(wheelReach)
	}
	w.Owners.Each(search, func(j int32) {
		if w.Kind(j) != physics.NoBody && w.Owners.At(j).Kind == shadow.Solid && s.reach(j).Overlaps(reach) {
			yield(j)
		}
	})
}

// reach returns the box in which a body and its wheels may touch another's.
func (s *stepper) reach(i int32) geom.Box {
	return s.vehicles.WithWheels(i, s.world.Owners.At(i).Bounds.Grow(body.Margin))
}

// HasFrame reports whether an owner is a body that carries a frame.
func (s *Solver) HasFrame(of shadow.Owner) bool {
	return s.stepper.isBody(of) && s.stepper.bodies.At(int32(of.Index)).Frame != 0
}

// HasJoints reports whether an owner is a body with a joint.
func (s *Solver) HasJoints(of shadow.Owner) bool {
	return s.stepper.isBody(of) && s.stepper.bodies.At(int32(of.Index)).FirstJoint != body.None
}

func (s *stepper) isBody(of shadow.Owner) bool {
	return s.world.Owners.Find(of) != nil && s.world.Kind(int32(of.Index)) != physics.NoBody
}
