package rigid

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/shadow"
)

// wheelReach is how far beyond a chassis AppendLinked looks for its wheels, in metres.
const wheelReach = 1

// AppendLinked appends, in no order and some more than once, the bodies that belong with one: those whose bounds it touches, that
// it is joined to, sleeps with, stands on or ignores, and its carrier and riders. A sensor touches nothing.
//
// If quick, it takes what touches from the pairs of the last step, unless the body has been placed since. That leaves out what it
// cannot collide with, and any body that has been placed beside it since.
func (s *Solver) AppendLinked(to []shadow.Owner, of shadow.Owner, quick bool) []shadow.Owner {
	e, w, i := s.stepper, s.stepper.world, int32(of.Index)
	o := w.Owners.Find(of)
	if o == nil || w.Kind(i) == physics.NoBody {
		return to
	}
	link := func(j int32) {
		if j != i && j != body.None && w.Kind(j) != physics.NoBody {
			to = append(to, w.Owners.Handle(j))
		}
	}
	b := e.bodies.At(i)
	switch {
	case o.Kind != shadow.Solid:
	case quick && b.Vehicle == 0 && e.paired(i):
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
	link(b.NextInIsland)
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
	w, i := s.stepper.world, int32(of.Index)
	return w.Owners.Find(of) != nil && w.Kind(i) != physics.NoBody && s.stepper.bodies.At(i).Frame != 0
}
