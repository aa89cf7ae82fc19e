// Package lod is the simulation's level of detail: the ways in which a step does less.
//
// [Ballistic] is a fast path for a body that touches nothing. It is given a trajectory that is known to be clear, leaves
// the ordinary steps, and is only integrated: in every tick, with the same arithmetic as any free body, or in long steps
// if the governor has put it at the reduced rate. When it cannot have another trajectory, or something comes into the one
// that it has, it takes the ticks that it owes and goes back.
//
// Under load, [Freezer] puts slow bodies to sleep early, [Turns] has those in contact take turns, and [Pacer] has the whole
// solver skip ticks.
package lod

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/air"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/shadow"
)

type vec = geom.Vec3

const (
	dt   = physics.TickSeconds
	none = body.None
	// A body is considered for the fast path once in launchTicks, but not within retryTicks of being woken or of failing
	// to get on it. So one that the game pushes in every tick is never ballistic.
	launchTicks, retryTicks = 8, 16
)

// flight is the state of a ballistic body.
type flight struct {
	// tick is that of its pose, and until the last for which its trajectory is clear.
	tick  uint64 `wire:"stepped"`
	until uint64 `wire:"until"`
	// In simple flight a body does not turn, and feels only gravity, which adds fall to its upward speed in each tick. It
	// is too fast to sleep and too slow to be clamped. lever is from its position to its centre.
	simple bool `wire:"coasting"`
	// obstructed is true once a commit has put something in its way, and drifting if its next step may leave its trajectory.
	obstructed bool `wire:"spoilt"`
	drifting   bool `wire:"straying"`
	// keyed is true while it has a keyframe from before its pose.
	keyed bool    `wire:"keyed"`
	fall  float64 `wire:"fall"`
	lever vec     `wire:"lever"`
	// half is the half extent of the cube about its centre that stands for its bounds, however it turns.
	half float64 `wire:"half"`
}

func (c *flight) bound(bounds *geom.Box, centre vec) {
	half := vec{X: c.half, Y: c.half, Z: c.half}
	bounds.Min, bounds.Max = centre.Sub(half), centre.Add(half)
}

// BallisticState is the saved part of [Ballistic], with [RateState]. Its slices are indexed by body, as far as any has
// been ballistic.
type BallisticState struct {
	flights      []flight     `wire:"cruises"`
	trajectories []trajectory `wire:"courses"`
	keyframes    []keyframe   `wire:"keyframes"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *BallisticState) CopyFrom(from *BallisticState) {
	s.flights, s.trajectories = append(s.flights[:0], from.flights...), append(s.trajectories[:0], from.trajectories...)
	s.keyframes = append(s.keyframes[:0], from.keyframes...)
}

// Ballistic is the fast path for bodies in free flight.
type Ballistic struct {
	BallisticState
	RateState
	// Steps counts the steps, short or long, that bodies have taken on it.
	Steps int

	world      *physics.BodyTable
	bodies     *body.Table
	probe      *probe.Probe
	pairs      *broadphase.Pairs
	ccd        *ccd.Sweeper
	air        *air.Air
	list, hits []int32
	tops       [64]knownTop
	// reducedCount is that of Reduced as this tick began.
	reducedCount int
}

// NewBallistic returns a fast path with no bodies on it.
func NewBallistic(bodies *body.Table, probe *probe.Probe, pairs *broadphase.Pairs, sweeper *ccd.Sweeper, air *air.Air) *Ballistic {
	return &Ballistic{world: bodies.World, bodies: bodies, probe: probe, pairs: pairs, ccd: sweeper, air: air}
}

// Advance takes the steps that are due, once all other dynamic bodies are at this tick. While the whole solver skips
// ticks, every step is a long one, and there is no reduced rate.
func (s *Ballistic) Advance(skipping bool) {
	stride, was := uint64(max(1, s.world.Savings.Stride)), uint64(s.stride)
	if skipping {
		stride = 1
	}
	s.tick, s.stride = s.world.Tick, int32(stride)
	clear(s.tops[:])
	if s.reducedCount = s.Reduced.Count(); len(s.renewals) > 0 {
		*s.renewalsIn(0) = 0
	}
	for word, set := range s.bodies.Ballistic.EachWord {
		nextDue := word + 1
		if reduced := s.Reduced.Word(word); reduced != 0 {
			set &^= reduced &^ s.due(word, stride, stride != was)
			nextDue = word + int(stride)
		}
		for left := set; left != 0; left &= left - 1 {
			i := int32(word<<6 | bits.TrailingZeros64(left))
			if c := &s.flights[i]; c.simple && c.until >= s.tick+physics.MaxStride {
				if nextDue > word+1 {
					s.prefetchSimple(ahead(int(i), nextDue))
				}
				s.stepSimple(i, c)
			} else {
				s.prefetch(ahead(int(i), nextDue))
				s.step(i)
			}
		}
		if nextDue > word+1 && (s.tick/stride+uint64(word))%heightSteps == 0 {
			s.checkHeights(word, set)
		}
	}
	if stride == 1 && was > 1 {
		s.Reduced.Each(s.restoreRate)
	}
}

// ahead returns a body that is likely to be stepped soon after another. The CPU does not foresee the jump from one word of the
// set to the next that is due.
func ahead(i, nextWord int) int {
	const bodies = 6
	if i += bodies; i&63 < bodies {
		return nextWord<<6 | i&63
	}
	return i
}

// prefetchSimple starts to fetch what stepSimple reads of a body.
func (s *Ballistic) prefetchSimple(i int) {
	if i < len(s.flights) {
		own, shared, owner := bvh.Address(&s.flights[i]), bvh.Address(&s.world.Bodies[i]), bvh.Address(s.world.Owners.At(int32(i)))
		bvh.PrefetchLines(&[8]uintptr{own, bvh.Address(&s.bodies.Poses[i]), shared, shared + 64, shared + 128, owner, owner + 64, owner + 128})
	}
}

// prefetch does the same for step.
func (s *Ballistic) prefetch(i int) {
	if i >= len(s.flights) {
		return
	}
	bvh.Prefetch(&s.bodies.Bodies[i])
	bvh.Prefetch(&s.bodies.Bodies[i].Vehicle)
	bvh.Prefetch(&s.bodies.Poses[i])
	bvh.Prefetch(&s.flights[i])
	bvh.Prefetch(&s.trajectories[i])
	bvh.Prefetch(&s.world.Bodies[i])
	bvh.Prefetch(s.world.Owners.At(int32(i)))
	if i < len(s.bodies.Extras) {
		bvh.Prefetch(&s.bodies.Extras[i])
	}
}

// stepSimple is integrate for a body in simple flight. It gives the same bits, and reads a third as much memory.
func (s *Ballistic) stepSimple(i int32, c *flight) {
	p, shared := s.bodies.Pose(i), &s.world.Bodies[i]
	ticks := s.tick - c.tick
	c.tick = s.tick
	s.Steps++
	vel, centre := shared.Vel.Add(vec{Y: float64(c.fall * float64(ticks))}), p.Centre
	moved := shared.Vel.Add(vel).Scale(dt / 2)
	for range ticks {
		centre = centre.Add(moved)
	}
	shared.Vel, p.Centre = vel, centre
	o := s.moving(i, ticks)
	o.Pos = centre.Sub(c.lever)
	c.bound(&o.Bounds, centre)
}

// moving returns the owner of a body that has taken some ticks, and notes how many its move in this tick covers.
func (s *Ballistic) moving(i int32, ticks uint64) *shadow.Placement {
	o := s.world.Moving(i)
	s.world.Bodies[i].Skipped = uint8(s.world.Tick - s.tick + ticks - 1)
	return o
}

// step steps any ballistic body, and renews its trajectory if need be.
func (s *Ballistic) step(i int32) {
	c := &s.flights[i]
	if !s.integrate(i) || !s.tooFastToSleep(i) {
		s.bodies.Activate(i)
		return
	}
	if c.until < s.tick+physics.MaxStride || c.drifting {
		if !s.renew(i, s.nextDuration(i)) {
			s.bodies.Activate(i)
			return
		}
	}
	if s.Reduced.Has(i) && !s.turnsSlowly(i) {
		s.restoreRate(i)
	}
}

// tooFastToSleep reports whether a free body's sleep timer would not run.
func (s *Ballistic) tooFastToSleep(i int32) bool {
	shared := &s.world.Bodies[i]
	b := s.bodies.At(i)
	still := b.StillSpeed(false)
	return shared.Vel.LenSq() > still*still || shared.Spin.Len()*b.Radius > still || b.NeverSleep
}

// Launch puts on the fast path the free bodies whose turn it is. In a survey's tick, it also decides which are at the
// reduced rate.
func (s *Ballistic) Launch() {
	for _, i := range s.bodies.Moving {
		if s.bodies.Every(launchTicks, uint64(i>>4)) && s.bodies.At(i).WokenTick+retryTicks <= s.tick {
			s.enter(i)
		}
	}
	if s.world.Surveying() && s.stride > 1 {
		s.chooseRates()
	}
}

// enter takes a body out of the ordinary steps, if it is free and its way is clear.
func (s *Ballistic) enter(i int32) {
	b := s.bodies.At(i)
	if b.FirstPair != none || b.FirstJoint != none || b.Ground.FirstContact != none || b.StillTicks != 0 || !s.pairs.Tree.Has(i) || b.Buried ||
		!s.bodies.Awake.Has(i) || s.world.Bodies[i].State != physics.Awake || !s.bodies.Independent(i) || !s.tooFastToSleep(i) {
		return
	}
	if !s.renew(i, 4*minTicks) {
		b.WokenTick = s.tick
		return
	}
	s.bodies.Awake.Remove(i)
	s.bodies.Ballistic.Add(i)
	s.flights[i].keyed = false
}

// renew gives a body a new trajectory, decides whether its flight is simple, and reports whether there was room.
func (s *Ballistic) renew(i int32, ticks uint64) bool {
	steered := s.air.Affected.Has(i) && s.Reduced.Has(i)
	if !(steered && s.reserve(i, ticks, wideLeeway)) && !s.reserve(i, ticks, leeway) {
		return false
	}
	c, b, p, shared := &s.flights[i], s.bodies.At(i), s.bodies.Pose(i), &s.world.Bodies[i]
	const fastest = (body.MaxSpeed - 1) * (body.MaxSpeed - 1)
	c.tick, c.obstructed, c.half = s.tick, false, b.Radius+body.Margin
	_, end := s.trajectories[i].after(c.until - s.tick)
	if c.simple = shared.Spin == (vec{}) && b.LinearDamping == 0 && !s.air.Affected.Has(i) && max(shared.Vel.LenSq(), end.LenSq()) < fastest; c.simple {
		gain, _ := s.bodies.Gains(i, 1)
		c.fall, c.lever = gain.Y, p.Axes.Apply(shared.Centre)
	}
	return true
}

// integrate takes a ballistic body through the ticks that it owes, and reports whether its way was clear. Forces are
// found once. The motion of one tick is then added once for each, as the solver does for a free body, so that a body
// with a steady velocity comes to the same bits at any stride.
func (s *Ballistic) integrate(i int32) bool {
	c, b, p, shared := &s.flights[i], s.bodies.At(i), s.bodies.Pose(i), &s.world.Bodies[i]
	ticks := int(s.tick - c.tick)
	if ticks == 0 {
		return true
	}
	c.tick = s.tick
	s.Steps++
	if s.air.Affected.Has(i) {
		s.air.Apply(i, ticks, 1, s.Reduced.Has(i))
	}
	if !s.bodies.ForcesFinite(i) {
		s.bodies.Stop(i)
		return false
	}
	linear, angular := s.bodies.Gains(i, 1)
	b.Force, b.Torque = vec{}, vec{}
	n := float64(ticks)
	vel := body.Damp(shared.Vel, linear.Scale(n), float64(b.LinearDamping*n))
	moved := body.Clamp(shared.Vel.Add(vel).Scale(dt/2), body.MaxSpeed*dt)
	from, spin := p.Centre, shared.Spin
	for range ticks {
		p.Centre = p.Centre.Add(moved)
	}
	if spin != (vec{}) || angular != (vec{}) {
		spin = s.turn(i, ticks, angular)
	}
	shared.Vel, shared.Spin = body.Clamp(vel, body.MaxSpeed), spin

	path := &s.trajectories[i]
	place, expected := path.after(s.tick - path.since)
	off, room := p.Centre.Sub(place), path.radius-c.half
	c.drifting = max(off.LenSq(), off.AddScaled(vel.Sub(expected), physics.MaxStride*dt).LenSq()) > room*room/4
	o := s.moving(i, uint64(ticks))
	if c.obstructed || off.LenSq() > room*room {
		return s.sweepOffCourse(i, from)
	}
	o.Pos, o.Rot = p.Centre.Sub(p.Axes.Apply(shared.Centre)), p.Rot
	c.bound(&o.Bounds, p.Centre)
	return true
}

// sweepOffCourse ends a step that has taken a body from a place to where its way is not known to be clear, and reports
// whether it was.
func (s *Ballistic) sweepOffCourse(i int32, from vec) bool {
	b, p, world := s.bodies.At(i), s.bodies.Pose(i), s.world
	unhindered := s.empty(i, geom.Box{Min: from, Max: from}.Include(p.Centre).Grow(b.Radius))
	if !unhindered {
		p.Centre = from.Add(s.ccd.AgainstStatic(s.probe, i, from.Add(p.Axes.Apply(b.InnerCentre)), p.Centre.Sub(from)))
	}
	pos := p.Centre.Sub(p.Axes.Apply(s.world.Bodies[i].Centre))
	var bounds geom.Box
	s.bodies.BoundsAt(i, pos, &bounds)
	if !world.Owners.Holds(bounds) {
		s.bodies.ReadPose(i)
		s.bodies.Stop(i)
		return false
	}
	s.world.Move(i, pos, p.Rot, bounds)
	return unhindered
}

// Leave takes a body that is being activated off the fast path, once it has taken the ticks that it owes.
func (s *Ballistic) Leave(i int32) {
	s.integrate(i)
	s.bodies.Ballistic.Remove(i)
	s.Reduced.Remove(i)
	o := s.world.Owners.At(i)
	s.pairs.RemoveLeaf(i)
	s.bodies.BoundsAt(i, o.Pos, &o.Bounds)
	s.bodies.SetMotion(i, vec{}, vec{})
	s.world.Pad(i, o.Bounds)
}

// Recheck activates a ballistic body if a commit has put something in its way.
func (s *Ballistic) Recheck(i int32) {
	if !s.empty(i, *s.pairs.Tree.Box(i)) {
		s.flights[i].obstructed = true
		s.bodies.Activate(i)
	}
}

// Interrupt has ballistic bodies give way to those that came near them, and brings into this step any that cannot. If
// there are such, it reports true, and leaves them alone in the table's Moving.
func (s *Ballistic) Interrupt(encounters []broadphase.Encounter) bool {
	s.list = s.list[:0]
	for _, e := range encounters {
		if !s.giveWay(e.Ballistic, e.Other) {
			s.list = append(s.list, e.Ballistic)
		}
	}
	if len(s.list) == 0 {
		return false
	}
	s.bodies.Moving = s.bodies.Moving[:0]
	for _, i := range s.list {
		if s.bodies.Ballistic.Has(i) {
			s.bodies.Rejoin(i)
			s.bodies.Moving = append(s.bodies.Moving, i)
		}
	}
	return true
}
