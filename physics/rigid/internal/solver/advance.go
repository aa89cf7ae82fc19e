package solver

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// result is where a body has gone.
type result struct {
	pos    vec
	bounds geom.Box
}

// Advance moves the awake bodies as far as continuous collision lets them, and runs their sleep timers.
func (s *Solver) Advance() {
	s.results, s.shifted = index.Resize(s.results, len(s.Bodies.Moving)), index.Resize(s.shifted, len(s.Bodies.Moving))
	s.Bodies.Pool.Run(s.jobs.advance, len(s.Bodies.Moving), max(1, s.Bodies.Grain))
	s.world.Owners.Shifted(s.Bodies.Moving)
	for k, i := range s.Bodies.Moving {
		switch {
		case s.shifted[k]:
		case s.Bodies.At(i).Failed:
			s.Bodies.ReadPose(i)
			s.Bodies.Stop(i)
		default:
			s.world.Move(i, s.results[k].pos, s.Bodies.Pose(i).Rot, s.results[k].bounds)
		}
	}
	s.Resolver.EaseSqueezes()
	s.Bodies.Pool.Run(s.jobs.sweep, len(s.listed), 256)
	s.Resolver.Resolve(s.Contacts.TakeWatched(), &s.Carriers.Aboard)
}

// sweepJob tests the few bodies that may have passed into one that they touch.
func (s *Solver) sweepJob(worker, first, end int) {
	for _, at := range s.listed[first:end] {
		if l := s.Contacts.Link(at); l.A != none && s.Contacts.IsLastOfPair(at) && s.Resolver.MayPass(s.step.Motions, l.A, l.B) &&
			!s.Resolver.EndApart(l.A, l.B, &s.Contacts.At(at).Contact, s.step.Motions) {
			s.Resolver.Test(worker, l.A, l.B)
		}
	}
}

func (s *Solver) advanceJob(worker, first, end int) {
	world := s.world
	var bounds geom.Box
	for k := first; k < end; k++ {
		if k+2 < end {
			next := s.Bodies.Moving[k+2]
			s.Bodies.Prefetch(next)
			bvh.Prefetch(world.Owners.At(next))
			bvh.Prefetch(world.Owners.Padded(next))
		}
		i := s.Bodies.Moving[k]
		s.shifted[k] = false
		b, p, shared := s.Bodies.At(i), s.Bodies.Pose(i), &s.world.Bodies[i]
		var vel, spin, moved, turned vec
		if slot := s.Bodies.Slots[i]; slot == none {
			vel, spin, moved, turned = s.fly(i)
		} else {
			m := &s.step.Motions[slot]
			if shared.Restitution > 0 {
				s.capRebound(i, m)
			}
			vel, spin, moved, turned = m.Vel.Vec(), m.Spin.Vec(), m.DeltaPos.Vec(), m.DeltaRot.Vec()
		}
		b.Force, b.Torque = vec{}, vec{}
		if b.Failed = !body.Finite(vel, spin) || !body.Finite(moved, turned); b.Failed {
			s.Resolver.Strayed(worker, i, p.Travel.Len())
			continue
		}
		vel, spin, moved = body.Clamp(vel, body.MaxSpeed), body.Clamp(spin, b.MaxSpin), body.Clamp(moved, float64(body.MaxSpeed*s.Bodies.Seconds))

		inner := p.Axes.Apply(b.InnerCentre)
		if turned != (vec{}) {
			spin = b.Turn(p, spin, turned, s.Bodies.Seconds, s.Bodies.Slots[i] == none)
		}
		solved, swing := moved, p.Axes.Apply(b.InnerCentre).Sub(inner)
		if room := ccd.Room(b); (s.Bodies.Slots[i] != none || b.Ground.Separation < 0) && (room <= 0 || moved.Add(swing).LenSq() > room*room) {
			moved = s.Sweeper.AgainstStatic(&s.Probes[worker], i, p.Centre.Add(inner), moved.Add(swing)).Sub(swing)
		}
		turnTravel := float64(p.Swing(turned).Len() * p.CoreRadius)
		// Being stopped short counts besides, since what it touches has been told of the solver's motion only.
		s.Resolver.Strayed(worker, i, moved.Sub(p.Travel).Len()+moved.Sub(solved).Len()+max(0, turnTravel-p.TurnTravel))
		if b.Refinement > 0 && b.FirstPair != none && b.FirstJoint == none {
			s.Resolver.Pressed(worker, i, moved.Len()+turnTravel)
		}
		if s.Bodies.Form(i).Shape == nil {
			// A piece also strays as the turn changes, and as it curves away from its tangent.
			s.Resolver.Tumbled(worker, i, float64(p.Swing(turned.AddScaled(shared.Spin, -s.Bodies.Seconds)).Len()*p.CoreRadius)+float64(turnTravel*p.Swing(turned).Len()/2))
		}
		p.Centre = p.Centre.Add(moved)
		pos := p.Centre.Sub(p.Axes.Apply(shared.Centre))
		s.Bodies.BoundsAt(i, pos, &bounds)
		if b.Failed = !bvh.Holds(world.Owners.Padded(i), bounds.Min, bounds.Max) && !world.Owners.Holds(bounds); b.Failed {
			continue
		}
		// Other workers read where a carrier was, so it moves later.
		if s.shifted[k] = b.Frame == 0 && world.Shift(i, pos, p.Rot, bounds); !s.shifted[k] {
			r := &s.results[k]
			r.pos, r.bounds.Min, r.bounds.Max = pos, bounds.Min, bounds.Max
		}
		shared.Vel, shared.Spin = vel, spin

		// Being pushed out of an overlap moves a body and leaves it no speed.
		if b.NeverSleep || max(vel.Len()+float64(spin.Len()*b.Radius), (moved.Len()+float64(turned.Len()*b.Radius))*(0.5/s.Bodies.Seconds)) > b.StillSpeed(s.Bodies.Slots[i] != none) {
			b.StillTicks, b.Drift = 0, body.Drift{}
		} else {
			b.StillTicks = b.CountStill(b.StillTicks, &b.Drift, vel, spin, s.Bodies.Ticks)
		}
	}
}

// fly advances a body that touches nothing, in double precision. Without damping it follows its parabola exactly.
func (s *Solver) fly(i int32) (vel, spin, moved, turned vec) {
	b, shared := s.Bodies.At(i), &s.world.Bodies[i]
	linear, angular := s.Carriers.Gains(i)
	n, half := float64(s.Bodies.Ticks), float64(s.Bodies.Seconds/2)
	vel, spin = body.Damp(shared.Vel, linear, float64(b.LinearDamping*n)), body.Damp(shared.Spin, angular, float64(b.AngularDamping*n))
	return vel, spin, shared.Vel.Add(vel).Scale(half), shared.Spin.Add(spin).Scale(half)
}
