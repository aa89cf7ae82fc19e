package solver

import (
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// subStepping is the arguments of the jobs that solve one level.
type subStepping struct {
	h float64 // a sub-step, in seconds
	// span is the members or the bundles that a job's items count from.
	span   index.Span
	pass   func(*wide.Bundle, *wide.Step)
	wheels []int32
	// elastic lists the bundles with restitution. Those from firstElastic on are this level's.
	elastic      []int32
	firstElastic int
}

// solveLevel runs the sub-steps of the islands at one level of refinement.
func (s *Solver) solveLevel(level uint8) {
	members, driven := s.levelMembers[level], index.Span{First: s.driven, End: int32(len(s.members))}
	stages, bundles := s.colours.Level(level)
	count := s.subSteps * s.Bodies.Ticks << level
	for k := driven.First; k < driven.End && members.First > 0; k++ {
		s.loadMotion(int(k)) // another level has moved it
	}
	s.work += (s.colours.Count(bundles) + s.prepareLevel(level, bundles)) * count

	for subStep := range count {
		s.runOn(s.jobs.accelerate, members, 512)
		s.Carriers.Ramp(s.step.Motions, float64((float64(subStep)-float64(float64(count-1)/2))*s.h))
		s.runPass(stages, (*vehicle.Solver).WarmStart, joint.WarmStart, (*wide.Bundle).WarmStart)
		if subStep == 0 {
			s.Bodies.Pool.Run(s.jobs.approach, len(s.elastic)-s.firstElastic, 32)
		}
		s.runPass(stages, (*vehicle.Solver).Solve, joint.Solve, (*wide.Bundle).Solve)
		s.runOn(s.jobs.move, members, 512)
		s.runOn(s.jobs.move, driven, 512)
		s.runPass(stages, (*vehicle.Solver).Relax, joint.Relax, (*wide.Bundle).Relax)
	}
	if len(s.elastic) > s.firstElastic {
		for range bouncePasses {
			s.runContacts(stages, (*wide.Bundle).ApplyRestitution)
		}
	}
	s.runOn(s.jobs.store, bundles, 64)
	s.Joints.Store()
}

// prepareLevel tunes the springs to a level's sub-steps, and works out its constraints. It returns how many joints it has.
func (s *Solver) prepareLevel(level uint8, bundles index.Span) (joints int) {
	rate := s.rateAt(level)
	s.h = 1 / rate
	s.step.Dynamic = wide.NewSoftness(float64(contactShare*rate), contactDamping, s.h)
	s.step.Static = wide.NewSoftness(float64(groundShare*rate), contactDamping, s.h)
	s.step.InvH, s.step.HeavyLoad = float32(rate), float32(heavyLoad*s.h)
	s.step.Releases = level > 0

	s.runOn(s.jobs.prepare, bundles, 16)
	s.firstElastic = len(s.elastic)
	for k := bundles.First; k < bundles.End; k++ {
		if s.bundles[k].HasRestitution() {
			s.elastic = append(s.elastic, k)
		}
	}
	s.wheels = s.Vehicles.Select(level)
	s.Bodies.Pool.Run(s.jobs.wheels, len(s.wheels), 16)
	return s.Joints.Prepare(level, &s.step, s.h, wide.NewSoftness(float64(jointShare*rate), jointDamping, s.h))
}

// runOn runs a job on a part of the members or of the bundles.
func (s *Solver) runOn(job pool.Job, span index.Span, grain int) {
	s.span = span
	s.Bodies.Pool.Run(job, int(span.End-span.First), grain)
}

func (s *Solver) prepareJob(_, first, end int) {
	still := int32(len(s.members))
	for k := int(s.span.First) + first; k < int(s.span.First)+end; k++ {
		bundle := &s.bundles[k]
		bundle.Reset(still)
		s.prefetchContacts(k + 1)
		for _, at := range s.colours.Order[s.colours.Lanes[k].First:s.colours.Lanes[k].End] {
			l, c := s.Contacts.Link(at), s.Contacts.At(at)
			if l.A == none {
				c.Offset.Set(s.Bodies.Pose(l.B).Centre.Sub(s.Bodies.At(l.B).Ground.Origin))
				bundle.Add(&c.Contact, still, s.Bodies.Slots[l.B])
			} else {
				a, b := s.Bodies.Slots[l.A], s.Bodies.Slots[l.B]
				c.Offset.Set(s.seats[b].centre.Sub(s.seats[a].centre))
				bundle.Add(&c.Contact, a, b)
			}
		}
		bundle.Prepare(&s.step)
	}
}

// prefetchContacts starts to fetch the contacts of a bundle, which lie anywhere.
func (s *Solver) prefetchContacts(bundle int) {
	if bundle < len(s.bundles) {
		for _, at := range s.colours.Order[s.colours.Lanes[bundle].First:s.colours.Lanes[bundle].End] {
			bvh.Prefetch(s.Contacts.At(at))
		}
	}
}

func (s *Solver) wheelsJob(_, first, end int) {
	for _, k := range s.wheels[first:end] {
		air, _ := s.Carriers.Medium(s.Vehicles.Active[k])
		s.Vehicles.Prepare(int(k), &s.step, air, s.h)
	}
}

func (s *Solver) accelerateJob(_, first, end int) {
	motions, gains := s.step.Motions[s.span.First:][first:end], s.gains[s.span.First:][first:end]
	for k := range motions {
		m, b := &motions[k], &gains[k]
		m.Vel.X, m.Vel.Y, m.Vel.Z = float32((m.Vel.X+b.vel.X)*b.vel.W), float32((m.Vel.Y+b.vel.Y)*b.vel.W), float32((m.Vel.Z+b.vel.Z)*b.vel.W)
		m.Spin.X, m.Spin.Y, m.Spin.Z = float32((m.Spin.X+b.spin.X)*b.spin.W), float32((m.Spin.Y+b.spin.Y)*b.spin.W), float32((m.Spin.Z+b.spin.Z)*b.spin.W)
	}
}

func (s *Solver) moveJob(_, first, end int) {
	h, motions := float32(s.h), s.step.Motions[s.span.First:][first:end]
	for k := range motions {
		m := &motions[k]
		m.DeltaPos.X, m.DeltaPos.Y, m.DeltaPos.Z = m.DeltaPos.X+float32(m.Vel.X*h), m.DeltaPos.Y+float32(m.Vel.Y*h), m.DeltaPos.Z+float32(m.Vel.Z*h)
		m.DeltaRot.X, m.DeltaRot.Y, m.DeltaRot.Z = m.DeltaRot.X+float32(m.Spin.X*h), m.DeltaRot.Y+float32(m.Spin.Y*h), m.DeltaRot.Z+float32(m.Spin.Z*h)
	}
}

// runPass solves the wheels, the joints and the contacts once each.
func (s *Solver) runPass(stages []index.Span, wheels func(*vehicle.Solver), joints joint.Pass, contacts func(*wide.Bundle, *wide.Step)) {
	s.Vehicles.Run(wheels)
	s.Joints.Run(joints)
	s.runContacts(stages, contacts)
}

// runContacts solves the contacts, a colour at a time.
func (s *Solver) runContacts(stages []index.Span, pass func(*wide.Bundle, *wide.Step)) {
	s.pass = pass
	for _, stage := range stages {
		s.runOn(s.jobs.solve, stage, 16)
	}
}

func (s *Solver) solveJob(_, first, end int) {
	bundles := s.bundles[s.span.First:][first:end]
	for k := range bundles {
		s.pass(&bundles[k], &s.step)
	}
}

func (s *Solver) approachJob(_, first, end int) {
	for _, k := range s.elastic[s.firstElastic:][first:end] {
		s.bundles[k].MeasureApproach(&s.step)
	}
}

func (s *Solver) storeJob(_, first, end int) {
	bundles := s.bundles[s.span.First:][first:end]
	for k := range bundles {
		s.prefetchContacts(int(s.span.First) + first + k + 1)
		bundles[k].Store()
	}
}
