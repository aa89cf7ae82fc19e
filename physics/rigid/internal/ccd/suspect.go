package ccd

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Few bodies need testing, and they are told from the rest by what the step has at hand anyway. Two can only have gone wrong if
//
//   - they have a contact, and have moved against each other by half of the thinner one's inner radius,
//   - the narrow phase has found them deep in each other already, or swung at each other, or
//   - they have strayed that far, and the margin of a contact, from the paths along which contacts were looked for.

// trustedMargin is how far apart two bodies without a contact are sure to stay, on their predicted paths.
const trustedMargin = body.Margin - 2*body.MaxDrift

// MayPass reports whether two bodies that touch have moved against each other by enough to need [Resolver.Test]. It reads
// little. A worker may call it.
func (s *Resolver) MayPass(motions []wide.Motion, i, j int32) bool {
	a, b, ofA, ofB := s.bodies.RoughRadius(i), s.bodies.RoughRadius(j), &motions[s.bodies.Slots[i]], &motions[s.bodies.Slots[j]]
	shift, turnA, turnB := ofB.DeltaPos.Vec().Sub(ofA.DeltaPos.Vec()), ofA.DeltaRot.Vec(), ofB.DeltaRot.Vec()
	apart, turn, least := shift.Len(), math.Sqrt(max(turnA.LenSq(), turnB.LenSq())), float64(s.bodies.Thinner(i, j)/2)
	// Their centres are no farther apart than their radii, and the travel and the margin of a speculative contact.
	if apart+float64(turn*(float64(2*(a+b))+apart)) <= least {
		return false
	}
	p, q := s.bodies.Pose(i), s.bodies.Pose(j)
	if a < b {
		p, q, shift, turnA, turnB = q, p, shift.Neg(), turnB, turnA
	}
	if p.CoreRadius == 0 {
		turnA = vec{}
	}
	offset := q.Centre.Sub(p.Centre)
	bulge := float64(turnA.LenSq() / 2 * offset.Len())
	return shift.Sub(turnA.Cross(offset)).Len()+bulge+float64(q.Swing(turnB.Sub(turnA)).Len()*q.CoreRadius) > least
}

// Strayed notes how far any point of an awake body has ended from where it was predicted to. It must be told of each in
// every step. A worker may call it.
func (s *Resolver) Strayed(worker int, i int32, distance float64) {
	if s.strays[i] = float32(distance); float64(s.strays[i]) > float64(trustedMargin/2)+float64(s.bodies.Thinnest/4) {
		s.testers[worker].strays = append(s.testers[worker].strays, i)
	}
}

// strayedApart reports whether two bodies have strayed by enough to need a test.
func (s *Resolver) strayedApart(i, j int32) bool {
	sum := 0.0
	for _, k := range [...]int32{i, j} {
		if s.bodies.Awake.Has(k) {
			sum += float64(s.strays[k])
		}
	}
	return sum > trustedMargin+float64(s.bodies.Thinner(i, j)/2)
}

// Test notes two bodies for [Resolver.Resolve] if they have gone wrong, once all awake bodies have moved. The second is
// dynamic. A worker may call it.
func (s *Resolver) Test(worker int, i, j int32) {
	if !s.concerns(i, j) {
		return
	}
	w, a, b := &s.testers[worker], s.pathOf(i), s.pathOf(j)
	if w.fault(&a, &b, s.allowed(i, j)) != (vec{}) {
		w.faulty = append(w.faulty, [2]int32{i, j})
	}
}

// Pressed notes how far any point has gone of an awake body that bears a heavy load. It is tested if it may be too deep in something
// static. A worker may call it.
func (s *Resolver) Pressed(worker int, i int32, distance float64) {
	if ground := &s.bodies.At(i).Ground; ground.FirstContact != none && distance > s.bodies.FirmOverlap(none, i)+float64(ground.Separation) {
		s.testers[worker].grounded = append(s.testers[worker].grounded, i)
	}
}

// Tumbled notes how far turning has taken the pieces of an awake compound off their paths, after Strayed. The sweep of its inner
// sphere stands for only one of them, so it is tested if another may have got into something static. A worker may call it.
func (s *Resolver) Tumbled(worker int, i int32, distance float64) {
	ground := &s.bodies.At(i).Ground
	if distance += float64(s.strays[i]); s.bodies.Slots[i] != none && distance > float64(s.bodies.Thinner(none, i)/2)+float64(ground.Separation) {
		s.testers[worker].grounded = append(s.testers[worker].grounded, i)
	}
}

// allowed returns how far a dynamic body j and another may overlap, when nothing firm is behind either. A push would pull a joint
// apart, so dynamic bodies with one are only kept from passing.
func (s *Resolver) allowed(i, j int32) float64 {
	if s.bodies.Pose(i).Kind == physics.DynamicBody && (s.bodies.At(i).FirstJoint != none || s.bodies.At(j).FirstJoint != none) {
		return anyOverlap
	}
	return s.bodies.MaxOverlap(i, j)
}

// concerns reports whether it is the resolver's business to keep a dynamic body j out of another.
func (s *Resolver) concerns(i, j int32) bool {
	switch s.bodies.Pose(i).Kind {
	case physics.KinematicBody:
		return s.world.Bodies[j].State != physics.Parked
	case physics.CharacterBody:
		// A character keeps out of bodies by itself, so only one that is shot at it needs stopping.
		return s.bodies.Awake.Has(j) && s.bodies.At(j).InvMass >= s.bodies.At(i).InvMass && s.world.Carrier(i) != j && s.world.StandsOn(i) != j &&
			max(s.bodies.Pose(j).Travel.Len(), float64(s.strays[j])) > float64(float64(s.bodies.Form(j).InnerRadius)/2)
	case physics.DynamicBody, physics.NoBody:
	}
	return s.world.Bodies[i].State != physics.Parked || s.world.Bodies[j].State != physics.Parked
}

// findSuspects has the workers test the watched pairs and the bodies that have strayed, and queues those that have gone wrong.
func (s *Resolver) findSuspects(watched []int32) {
	s.watched, s.list, s.grounded = watched, s.list[:0], s.grounded[:0]
	for k := range s.testers {
		w := &s.testers[k]
		s.list, w.strays = append(s.list, w.strays...), w.strays[:0]
		s.grounded, w.grounded = append(s.grounded, w.grounded...), w.grounded[:0]
	}
	slices.Sort(s.list)
	s.bodies.Pool.Run(s.jobs.watched, len(s.watched), 16)
	s.bodies.Pool.Run(s.jobs.strays, len(s.list), 16)
	s.bodies.Pool.Run(s.jobs.grounded, len(s.grounded), 4)

	// One that has left its padded box may have met what it has no pair with, or another that has left its own.
	escaped := slices.DeleteFunc(s.list, func(i int32) bool {
		return !s.pairs.Tree.Has(i) || s.pairs.Tree.Box(i).Contains(s.world.Owners.At(i).Bounds)
	})
	for _, i := range escaped {
		p := s.pathOf(i)
		s.displaced.Set(i, s.boundsOf(&p))
		for _, j := range s.neighbours(&p) {
			if s.strayedApart(j, i) && s.pairs.Between(i, j) == none {
				s.Test(0, j, i)
			}
		}
	}
	s.list, s.faulty = escaped, s.faulty[:0]
	for k := range s.testers {
		w := &s.testers[k]
		s.faulty, w.faulty = append(s.faulty, w.faulty...), w.faulty[:0]
	}
	slices.SortFunc(s.faulty, func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
}

func (s *Resolver) watchedJob(worker, first, end int) {
	for _, at := range s.watched[first:end] {
		s.Test(worker, s.pairs.At(at).Bodies[0], s.pairs.At(at).Bodies[1])
	}
}

func (s *Resolver) groundedJob(worker, first, end int) {
	w := &s.testers[worker]
	for _, i := range s.grounded[first:end] {
		own, allowed := s.pathOf(i), anyOverlap
		if b := s.bodies.At(i); b.Refinement > 0 && b.FirstJoint == none {
			allowed = s.bodies.FirmOverlap(none, i)
		}
		if w.fault(&staticPath, &own, allowed) != (vec{}) {
			w.faulty = append(w.faulty, [2]int32{none, i})
		}
	}
}

func (s *Resolver) straysJob(worker, first, end int) {
	for _, i := range s.list[first:end] {
		own := s.pathOf(i)
		reached := s.boundsOf(&own)
		for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs.At(at).Next(i) {
			p := s.pairs.At(at)
			if j := p.Other(i); s.strayedApart(i, j) && s.mayReach(j, &own, &reached) {
				s.Test(worker, p.Bodies[0], p.Bodies[1])
			}
		}
	}
}

// mayReach reports whether a body comes near enough to one whose path is within a box, and moves enough against it, to need a test.
func (s *Resolver) mayReach(i int32, own *path, reached *geom.Box) bool {
	if s.bodies.Pose(i).Kind != physics.DynamicBody {
		return s.bodies.Pose(i).Swept.Overlaps(*reached)
	}
	var other path
	unturned := s.setEnds(&other, i)
	if !s.spheresMeet(&other, own) {
		return false
	}
	if unturned {
		s.findTurn(&other)
	}
	return !s.stayApart(&other, own) && s.approach(&other, own) > float64(s.bodies.Thinner(i, own.body)/2)
}

// spheresMeet reports whether the bounding spheres of two bodies overlap at any time.
func (s *Resolver) spheresMeet(a, b *path) bool {
	return comesWithin(a, b, s.bodies.Form(a.body).Radius+s.bodies.Form(b.body).Radius)
}

// neighbours returns, in order, the bodies that one may meet along a path. The list lasts until the next call.
func (s *Resolver) neighbours(p *path) []int32 {
	box := s.boundsOf(p)
	s.hits = s.displaced.Query(&box, s.pairs.Tree.Query(&box, s.hits[:0]))
	slices.Sort(s.hits)
	s.hits = slices.DeleteFunc(slices.Compact(s.hits), func(j int32) bool { return j == p.body || !s.bodies.MayCollide(p.body, j) })
	return s.hits
}
