package solver

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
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
	s.unshifted = index.Resize(s.unshifted, len(s.shifted))[:0]
	for k, shifted := range s.shifted {
		if !shifted {
			s.unshifted = append(s.unshifted, int32(k))
		}
	}
	for n, k := range s.unshifted {
		if n+1 < len(s.unshifted) {
			s.prefetchMove(s.unshifted[n+1])
		}
		switch i := s.Bodies.Moving[k]; {
		case s.Bodies.At(i).Failed:
			s.Bodies.ReadPose(i)
			s.Bodies.Stop(i)
		default:
			s.world.Move(i, s.results[k].pos, s.Bodies.Pose(i).Rot, s.results[k].bounds)
		}
	}
	s.Resolver.EaseSqueezes()
	s.Bodies.Pool.Run(s.jobs.sweep, len(s.paired), 256)
	s.Resolver.Resolve(s.Contacts.TakeWatched(), &s.Carriers.Aboard)
}

// prefetchMove starts to fetch what is read to move one of Moving that has not been shifted.
func (s *Solver) prefetchMove(k int32) {
	i := s.Bodies.Moving[k]
	owner, padded := bvh.Address(s.world.Owners.At(i)), bvh.Address(s.world.Owners.Padded(i))
	bvh.PrefetchLines(&[8]uintptr{
		bvh.Address(s.Bodies.At(i)), bvh.Address(s.Bodies.Pose(i)), bvh.Address(&s.world.Bodies[i].Moved), owner, owner + 64, owner + 128, padded, padded + 64,
	})
}

// sweepJob tests the few bodies that may have passed into one that they touch.
func (s *Solver) sweepJob(worker, first, end int) {
	for _, at := range s.paired[first:end] {
		if l := s.Contacts.Link(at); s.Contacts.IsLastOfPair(at) && s.Resolver.MayPass(s.step.Motions, l.A, l.B) &&
			!s.Resolver.EndApart(l.A, l.B, &s.Contacts.At(at).Contact, s.step.Motions) {
			s.Resolver.Test(worker, l.A, l.B)
		}
	}
}

// move is a body on its way to where the step leaves it.
type move struct {
	body   *body.Body
	pose   *body.Pose
	shared *physics.BodyData
	// vel and spin are those that it ends with, and moved and turned how far it has come.
	spin, turned, vel, moved vec
	// inner is the centre of its inner sphere, from its own, as the step began.
	inner vec
	// free says that nothing constrains it.
	free bool
}

func (s *Solver) advanceJob(worker, first, end int) {
	var moves [wide.Doubles]move
	var turning turner
	for ; first < end; first += len(moves) {
		bodies := s.Bodies.Moving[first:min(first+len(moves), end)]
		turning.lanes = 0
		for l, i := range bodies {
			if ahead := first + l + len(moves); ahead < end {
				s.Bodies.Prefetch(s.Bodies.Moving[ahead])
			}
			m, b, p := &moves[l], s.Bodies.At(i), s.Bodies.Pose(i)
			m.body, m.pose, m.shared = b, p, &s.world.Bodies[i]
			if s.beginMove(i, m); b.Failed || m.turned == (vec{}) {
				continue
			}
			if p.Rolls() {
				m.spin = b.Turn(p, m.spin, m.turned, s.Bodies.Seconds, m.free)
			} else {
				n := turning.lanes % wide.Doubles
				turning.bodies[n], turning.poses[n], turning.moves[n], turning.lanes = b, p, m, n+1
			}
		}
		if turning.lanes > 0 {
			turning.turn(s.Bodies)
		}
		for l, i := range bodies {
			if ahead := first + l + len(moves); ahead < end {
				next := s.Bodies.Moving[ahead]
				bvh.PrefetchThree(bvh.Address(&s.world.Bodies[next]), bvh.Address(s.world.Owners.At(next)), bvh.Address(s.world.Owners.Padded(next)))
			}
			m := &moves[l%len(moves)]
			s.finishMove(worker, first+l, i, m)
			s.Bodies.Restless[i] = m.body.StillTicks < body.SleepTicks
		}
	}
}

// beginMove finds a body's motion, and whether its numbers have failed.
func (s *Solver) beginMove(i int32, m *move) {
	b, slot := m.body, s.Bodies.Slots[i]
	if m.free = slot == none; m.free {
		m.vel, m.spin, m.moved, m.turned = s.fly(i)
	} else {
		solved := &s.step.Motions[slot]
		if m.shared.Restitution > 0 && solved.Vel.Vec().Sub(m.shared.Vel).LenSq() >= minBounce*minBounce/4.0 {
			s.capRebound(i, solved)
		}
		m.vel = solved.Vel.Vec()
		m.spin = solved.Spin.Vec()
		m.moved = solved.DeltaPos.Vec()
		m.turned = solved.DeltaRot.Vec()
	}
	b.Force, b.Torque, b.Failed = vec{}, vec{}, false
	if farthest := float64(body.MaxSpeed * s.Bodies.Seconds); !b.WithinLimits(m.vel, m.spin) || !(m.moved.LenSq()+m.turned.LenSq() <= farthest*farthest) {
		b.Failed = !body.Finite(m.vel, m.spin) || !body.Finite(m.moved, m.turned)
		m.vel, m.spin, m.moved = body.Clamp(m.vel, body.MaxSpeed), body.Clamp(m.spin, b.MaxSpin), body.Clamp(m.moved, farthest)
	}
	if m.inner = b.InnerCentre; m.inner != (vec{}) {
		m.inner = m.pose.Axes.Apply(m.inner)
	}
}

// finishMove takes the body at a place in Moving, which has been turned, to where it ends.
func (s *Solver) finishMove(worker, k int, i int32, m *move) {
	world, b, p, shared := s.world, m.body, m.pose, m.shared
	if s.shifted[k] = false; b.Failed {
		s.Resolver.Strayed(worker, i, p.Travel.Len())
		return
	}
	stoppedShort, swing := 0.0, vec{}
	if b.InnerCentre != (vec{}) {
		swing = p.Axes.Apply(b.InnerCentre).Sub(m.inner)
	}
	if room := ccd.Room(b); (!m.free || b.Ground.Separation < 0) && (room <= 0 || m.moved.Add(swing).LenSq() > room*room) {
		solved := m.moved
		m.moved = s.Sweeper.AgainstStatic(&s.Probes[worker], i, p.Centre.Add(m.inner), solved.Add(swing)).Sub(swing)
		stoppedShort = m.moved.Sub(solved).Len()
	}
	s.noteStraying(worker, i, m, stoppedShort)

	p.Centre = p.Centre.Add(m.moved)
	pos := p.Centre
	if shared.Centre != (vec{}) {
		pos = pos.Sub(p.Axes.Apply(shared.Centre))
	}
	var bounds geom.Box
	s.Bodies.BoundsAt(i, pos, &bounds)
	inPlace := bvh.Holds(world.Owners.Padded(i), bounds.Min, bounds.Max)
	if b.Failed = !inPlace && !world.Owners.Holds(bounds); b.Failed {
		return
	}
	// Other workers read where a carrier was, so it moves later.
	if s.shifted[k] = inPlace && b.Frame == 0 && world.Shift(i, pos, p.Rot, bounds); !s.shifted[k] {
		r := &s.results[k]
		r.pos, r.bounds.Min, r.bounds.Max = pos, bounds.Min, bounds.Max
	}
	shared.Vel, shared.Spin = m.vel, m.spin
	if b.NeverSleep || m.exceeds(b.StillSpeed(!m.free), b.Radius, s.Bodies.Seconds) {
		b.StillTicks, b.Drift = 0, body.Drift{}
	} else {
		b.StillTicks = b.CountStill(b.StillTicks, &b.Drift, m.vel, m.spin, s.Bodies.Ticks)
	}
}

// noteStraying tells continuous collision how far a body has ended from where it was predicted to. Being stopped short counts
// besides, since what it touches has been told of the solver's motion only.
func (s *Solver) noteStraying(worker int, i int32, m *move, stoppedShort float64) {
	b, p := m.body, m.pose
	turnTravel := float64(p.Swing(m.turned).Len() * p.CoreRadius)
	s.Resolver.Strayed(worker, i, m.moved.Sub(p.Travel).Len()+stoppedShort+max(0, turnTravel-p.TurnTravel))
	if b.Refinement > 0 && b.FirstPair != none && b.FirstJoint == none {
		s.Resolver.Pressed(worker, i, m.moved.Len()+turnTravel)
	}
	if s.Bodies.Form(i).Shape == nil {
		// A piece also strays as the turn changes, and as it curves away from its tangent.
		changed := p.Swing(m.turned.AddScaled(m.shared.Spin, -s.Bodies.Seconds))
		s.Resolver.Tumbled(worker, i, float64(changed.Len()*p.CoreRadius)+float64(turnTravel*p.Swing(m.turned).Len()/2))
	}
}

// exceeds reports whether any point of a body of some radius may be above a speed. Being pushed out of an overlap moves a
// body and leaves it no speed, so that counts too.
func (m *move) exceeds(speed, radius, seconds float64) bool {
	return m.vel.LenSq() > speed*speed || m.vel.Len()+float64(m.spin.Len()*radius) > speed ||
		(m.moved.Len()+float64(m.turned.Len()*radius))*(0.5/seconds) > speed
}

// fly advances a body that touches nothing, in double precision. Without damping it follows its parabola exactly.
func (s *Solver) fly(i int32) (vel, spin, moved, turned vec) {
	b, shared := s.Bodies.At(i), &s.world.Bodies[i]
	linear, angular := s.Carriers.Gains(i)
	n, half := float64(s.Bodies.Ticks), float64(s.Bodies.Seconds/2)
	vel, spin = body.Damp(shared.Vel, linear, float64(b.LinearDamping*n)), body.Damp(shared.Spin, angular, float64(b.AngularDamping*n))
	return vel, spin, shared.Vel.Add(vel).Scale(half), shared.Spin.Add(spin).Scale(half)
}
