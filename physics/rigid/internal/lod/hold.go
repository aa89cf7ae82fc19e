package lod

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// A held body sits out a step by itself. Unlike a sleeper it is not woken by what touches it, and does not wake its island:
// it keeps its contacts, and to the bodies that do step it is as immovable as the ground. So a part of a heap can be
// stepped, and the rest is still solid.
//
// The solver knows only awake bodies. So while it runs, the held ones that the others touch are awake too, as anchors,
// which it gives no velocity and an infinite mass.

// recedingSpeed is that from which a held body counts as moving out of another's way, in m/s.
const recedingSpeed = 0.5

// Inputs is the stages that the savings on bodies in contact work on.
type Inputs struct {
	Bodies   *body.Table
	Pairs    *broadphase.Pairs
	Contacts *contact.Store
	Joints   *joint.Store
	Vehicles *vehicle.Store
	Islands  *island.Islands
}

// hold takes an awake body out of the steps until its next turn. Its pairs and contacts stay in their sets, and each step passes
// over them. That costs far less than going down its lists, which lie anywhere in memory.
func (s *Inputs) hold(i int32) {
	s.Bodies.Awake.Remove(i)
	s.Bodies.Held.Add(i)
	s.Bodies.SetMotion(i, vec{}, vec{})
	s.Bodies.World.Owners.Touch(i)
	for at := s.Bodies.At(i).FirstJoint; at != none; at = s.Joints.At(at).Next(i) {
		s.Joints.Awake.Remove(at)
	}
}

// resume undoes hold. Unlike waking, it keeps the body's sleep timer and its cached contacts.
func (s *Inputs) resume(i int32) {
	s.Bodies.Held.Remove(i)
	s.Bodies.Awake.Add(i)
	for at := s.Bodies.At(i).FirstJoint; at != none; at = s.Joints.At(at).Next(i) {
		s.Joints.Awake.Add(at)
	}
}

// eachTouching yields the dynamic bodies that one has a contact with.
func (s *Inputs) eachTouching(i int32, yield func(j int32)) {
	for at := s.Bodies.At(i).FirstPair; at != none; at = s.Pairs.At(at).Next(i) {
		if p := s.Pairs.At(at); p.FirstContact != none && s.Bodies.World.Kind(p.Other(i)) == physics.DynamicBody {
			yield(p.Other(i))
		}
	}
}

// eachJoined yields the dynamic bodies that one has a joint with.
func (s *Inputs) eachJoined(i int32, yield func(j int32)) {
	for at := s.Bodies.At(i).FirstJoint; at != none; at = s.Joints.At(at).Next(i) {
		if j := s.Joints.At(at).Other(i); j != none && s.Bodies.World.Kind(j) == physics.DynamicBody {
			yield(j)
		}
	}
}

// idle is the contacts that are out of one step, because no body of theirs is in it.
type idle struct {
	*Inputs
	list []int32
}

// setAside takes them out of the awake ones. It returns the rest, in the memory of into.
func (s *idle) setAside(into []int32) []int32 {
	awake, kept := &s.Bodies.Awake, into[:0]
	for word, set := range s.Contacts.Awake.EachWord {
		for ; set != 0; set &= set - 1 {
			at := int32(word<<6 | bits.TrailingZeros64(set))
			if l := s.Contacts.Link(at); awake.Has(l.B) || awake.Has(l.A) {
				kept = append(kept, at)
			} else {
				s.list = append(s.list, at)
				s.Contacts.Awake.Remove(at)
			}
		}
	}
	return kept
}

// putBack returns those that a held body will need.
func (s *idle) putBack() {
	held := &s.Bodies.Held
	for _, at := range s.list {
		if l := s.Contacts.Link(at); l.Points > 0 && (held.Has(l.B) || held.Has(l.A)) {
			s.Contacts.Awake.Add(at)
		}
	}
	s.list = s.list[:0]
}

// anchors is the held bodies that one step's contacts reach.
type anchors struct {
	*Inputs
	list []int32
	// shared counts the contacts with those that take turns, which are solved again in their own.
	shared    int
	followers []follower
}

// follower is a body that is about to be stopped by one that would have got out of its way, and the motion that it should keep.
type follower struct {
	body, contact int32
	vel, spin     vec
}

// add makes anchors for some awake contacts. long says which bodies are in a long step.
func (s *anchors) add(contacts []int32, long *longSteps) {
	bodies := s.Bodies
	s.list, s.followers, s.shared = s.list[:0], s.followers[:0], 0
	for _, at := range contacts {
		l := s.Contacts.Link(at)
		own, other := l.B, l.A
		if !bodies.Awake.Has(own) {
			own, other = other, own
		}
		switch {
		case own == none || !bodies.Awake.Has(own):
			s.Contacts.Awake.Remove(at)
		case other != none && bodies.Held.Has(other):
			s.list = append(s.list, other)
			if bodies.World.Bodies[other].State == physics.Awake {
				s.shared++
				s.noteFollower(at, own, other, long.ticks(own))
			}
		}
	}
	for _, i := range s.list {
		bodies.Awake.Add(i)
		bodies.Coarse.Add(i)
		bodies.World.Owners.Touch(i)
	}
	if len(s.list) > 0 {
		bodies.ListAwake()
	}
}

func (s *anchors) noteFollower(at, own, held int32, ticks float64) {
	shared, theirs := &s.Bodies.World.Bodies[own], s.Bodies.World.Bodies[held].Vel
	if theirs.LenSq() < recedingSpeed*recedingSpeed {
		return
	}
	toward := s.Contacts.Normal(at)
	if s.Contacts.Link(at).B == own {
		toward = toward.Neg()
	}
	if receding := theirs.Dot(toward); receding > recedingSpeed {
		excess := max(0, shared.Vel.Dot(toward)-float64(receding*ticks))
		s.followers = append(s.followers, follower{own, at, shared.Vel.AddScaled(toward, -excess), shared.Spin})
	}
}

// remove holds the anchors again, once the step is solved.
func (s *anchors) remove() {
	for _, i := range s.list {
		s.Bodies.Awake.Remove(i)
	}
	if len(s.list) > 0 {
		s.Bodies.ListAwake()
	}
}

// restoreFollowers has them lose only some travel, and not their speed. Otherwise bodies that fall together, in different
// turns, would stop each other in the air.
func (s *anchors) restoreFollowers() {
	for _, f := range s.followers {
		if shared := &s.Bodies.World.Bodies[f.body]; s.Contacts.At(f.contact).Friction.W > 0 {
			shared.Vel, shared.Spin = f.vel, f.spin
		}
	}
	s.followers = s.followers[:0]
}
