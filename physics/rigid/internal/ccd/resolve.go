package ccd

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// Two bodies that have gone wrong are pushed apart, and each that has been pushed is tested again against all around it.
//
// Free bodies share a push by their masses. One that something firm has pushed is backed by it: it does not yield that way,
// and backs the next in turn. That is shock propagation, and settles a row or a stack in one pass each way. What it does not
// settle becomes a rigid impact zone: a body that has been pushed too often is locked to the firmest thing that pushed it,
// and keeps the place that it had against that when the step began. A lock only ever passes to something firmer, so this ends.
// The static world is the firmest of all. A kinematic body that meets something firmer gives way: see [body.Squeeze].

const (
	// maxPushes is how often a body is pushed in a step before it is locked.
	maxPushes = 24
	// opposed is the cosine from which a backing stops a push, and does not merely deflect it.
	opposed = 0.8
	// nothing is the anchor of a body that is free to move.
	nothing = none - 1
)

// backing is a push that came from an anchor: the static world, a kinematic body, or the leader of a zone.
type backing struct {
	normal vec
	// by is the body that passed it on, or the anchor itself.
	anchor, by int32
}

// track is a body that the resolver has looked at in this step.
type track struct {
	path
	backings [4]backing
	// backed counts all that there have been. The latest are kept.
	backed, pushes int
	// anchor is what it moves with, if it is locked or cannot be pushed. led is how those that are locked to it move.
	anchor int32
	led    path
	// stalled says that a push would have taken it into absent content.
	moved, queued, stalled bool
}

// Volumes tells the volume of a carrier's frame, in the carrier's axes.
type Volumes interface{ Volume(carrier int32) geom.Box }

// Resolver keeps bodies from passing through each other. Its own fields are scratch.
type Resolver struct {
	world   *physics.BodyTable
	bodies  *body.Table
	pairs   *broadphase.Pairs
	volumes Volumes
	testers []tester
	jobs    struct{ watched, strays, grounded pool.Job }

	// strays and places are by body. A place counts the tracks from 1, and is 0 between steps.
	strays []float32
	places []int32
	// tracks begins with the static world's. They are pointers so that they stay put, and are reused.
	tracks []*track
	used   int
	// displaced has the paths of the bodies that may be outside their padded boxes.
	displaced                                  broadphase.Tree
	watched, grounded, list, hits, queue, held []int32
	faulty                                     [][2]int32
}

// NewResolver returns a resolver that has a probe for each worker.
func NewResolver(bodies *body.Table, pairs *broadphase.Pairs, probes []probe.Probe, volumes Volumes) *Resolver {
	s := &Resolver{world: bodies.World, bodies: bodies, pairs: pairs, volumes: volumes, used: 1}
	s.tracks = []*track{{path: staticPath, led: staticPath, anchor: none}}
	s.jobs.watched, s.jobs.strays, s.jobs.grounded = s.watchedJob, s.straysJob, s.groundedJob
	for k := range probes {
		s.testers = append(s.testers, tester{Probe: &probes[k], world: bodies.World, bodies: bodies})
	}
	return s
}

// Fit sizes the scratch for the bodies that there are.
func (s *Resolver) Fit() {
	s.strays, s.places = index.Resize(s.strays, len(s.bodies.Bodies)), index.Resize(s.places, len(s.bodies.Bodies))
}

// Resolve corrects the bodies that have gone wrong, once the awake ones have moved and before any others do. It is given the
// pairs that the narrow phase wants watched, and the bodies that are in frames.
func (s *Resolver) Resolve(watched []int32, riders *index.Set) {
	s.held = s.held[:0]
	s.findSuspects(watched)
	for _, pair := range s.faulty {
		s.separate(s.track(pair[0]), s.track(pair[1]))
	}
	for k := range s.bodies.Squeezes {
		if i := s.bodies.Squeezes[k].Body; s.bodies.Awake.Has(i) {
			s.separate(s.track(none), s.track(i))
		}
	}
	riders.Each(func(i int32) {
		if s.bodies.Awake.Has(i) && s.bodies.Shelter(i) != none {
			s.holdAboard(s.track(i))
		}
	})
	for next := 0; next < len(s.queue); next++ {
		s.check(s.track(s.queue[next]))
	}
	for _, i := range s.list {
		s.displaced.Remove(i)
	}
	s.commit()
}

// track returns a body's track, and starts it if need be.
func (s *Resolver) track(i int32) *track {
	if i == none {
		return s.tracks[0]
	}
	if s.places[i] != 0 {
		return s.tracks[s.places[i]]
	}
	if s.used == len(s.tracks) {
		s.tracks = append(s.tracks, new(track))
	}
	t := s.tracks[s.used]
	s.places[i], *t = int32(s.used), track{path: s.pathOf(i), anchor: nothing}
	s.used++
	if s.bodies.Pose(i).Kind != physics.DynamicBody {
		t.anchor, t.led = i, t.path
	} else if s.world.Bodies[i].State == physics.Parked {
		t.anchor = none
	}
	return t
}

// check tests a body that has been pushed against everything near it.
func (s *Resolver) check(t *track) {
	t.queued = false
	if t.anchor != none && !s.known(t) && !s.bodies.Sheltered(t.body) {
		t.stalled = true
		s.lock(t, none)
	}
	s.holdAboard(t)
	s.separate(s.track(none), t)
	for _, j := range s.neighbours(&t.path) {
		if other := s.track(j); s.bodies.Pose(j).Kind != physics.DynamicBody || s.spheresMeet(&other.path, &t.path) {
			s.separate(other, t)
		}
	}
}

// known reports whether the static world is resident where a body ends.
func (s *Resolver) known(t *track) bool {
	end := geom.Box{Min: t.to.centre, Max: t.to.centre}.Grow(float64(s.bodies.Form(t.body).InnerRadius))
	return s.world.Search.Known(end, s.bodies.At(t.body).Kinds) && !s.world.Search.Beneath(t.to.centre)
}

// separate tests a dynamic body b against another, and pushes them apart if they have gone wrong.
func (s *Resolver) separate(a, b *track) {
	if a.anchor == b.anchor && a.anchor != nothing || a.body != none && !s.concerns(a.body, b.body) {
		return
	}
	allowed := s.bodies.FirmOverlap(a.body, b.body)
	if a.anchor == nothing && b.anchor == nothing && a.backed+b.backed == 0 {
		allowed = s.allowed(a.body, b.body)
	}
	push := s.testers[0].fault(&a.path, &b.path, allowed)
	if push == (vec{}) || !push.Finite() {
		return
	}
	normal := push.Unit()
	behindA, behindB := s.behind(a, normal.Neg()), s.behind(b, normal)
	switch kind := s.testers[0].kindOf(&a.path); {
	case kind == physics.CharacterBody:
		if behindB.anchor == nothing && b.pushes < maxPushes {
			s.push(b, push, nothing, a)
		}
	case kind == physics.KinematicBody && s.firmer(behindB.anchor, a.body):
		s.giveWay(a, b, push, allowed)
	case kind != physics.DynamicBody:
		s.push(b, push, a.anchor, a)
	case s.firmer(behindA.anchor, behindB.anchor) || a.anchor != nothing && behindA.anchor == behindB.anchor:
		s.stop(a, normal.Neg(), behindA.anchor)
		s.stop(b, normal.Neg(), behindA.anchor)
		s.push(b, push, behindA.anchor, a)
	case s.firmer(behindB.anchor, behindA.anchor) || b.anchor != nothing:
		s.stop(a, normal, behindB.anchor)
		s.stop(b, normal, behindB.anchor)
		s.push(a, push.Neg(), behindB.anchor, b)
	default:
		ofA, ofB := s.bodies.At(a.body).InvMass, s.bodies.At(b.body).InvMass
		if s.bodies.At(a.body).FirstJoint != none && s.bodies.At(b.body).FirstJoint != none {
			ofA, ofB = 1, 1 // what holds them is not their masses, and this opens their joints least
		}
		s.push(a, push.Scale(-ofA/(ofA+ofB)), nothing, b)
		s.push(b, push.Scale(ofB/(ofA+ofB)), nothing, a)
	}
}

// behind returns the firmest thing that stops a body from going in a direction.
func (s *Resolver) behind(t *track, direction vec) backing {
	firmest := backing{direction.Neg(), t.anchor, t.anchor}
	for _, b := range t.backings[:min(t.backed, len(t.backings))] {
		if t.anchor == nothing && b.normal.Dot(direction) < -opposed && s.firmer(b.anchor, firmest.anchor) {
			firmest = b
		}
	}
	return firmest
}

// firmer orders anchors. Of two kinematic bodies, the one that is more like a floor comes first: it stands still, carries a
// frame, or is larger.
func (s *Resolver) firmer(i, j int32) bool {
	if i < 0 || j < 0 {
		return i != j && (i == none || j == nothing)
	}
	a, b := s.bodies.At(i), s.bodies.At(j)
	switch {
	case a.InvMass != b.InvMass:
		return a.InvMass < b.InvMass
	case a.InvMass == 0 && s.world.InMotion(i) != s.world.InMotion(j):
		return s.world.InMotion(j)
	case (a.Frame != 0) != (b.Frame != 0):
		return a.Frame != 0
	case a.Radius != b.Radius:
		return a.Radius > b.Radius
	}
	return i < j
}

// stop takes away the speed at which a body moves in a direction against an anchor. Contacts are too soft to do that for one
// that is pressing others into it.
func (s *Resolver) stop(t *track, direction vec, anchor int32) {
	if !s.bodies.Awake.Has(t.body) || anchor != none && s.bodies.Pose(anchor).Kind == physics.DynamicBody {
		return
	}
	vel := &s.world.Bodies[t.body].Vel
	against := *vel
	if anchor != none {
		against = against.Sub(s.world.PointVelocity(anchor, t.from.centre))
	}
	*vel = vel.AddScaled(direction, -max(0, against.Dot(direction)))
}

// push moves the end of a body's path, because of another body that has an anchor or nothing behind it.
func (s *Resolver) push(t *track, push vec, anchor int32, by *track) {
	if t.anchor != nothing {
		if s.firmer(anchor, t.anchor) {
			s.lock(t, anchor)
		}
		return
	}
	if anchor != nothing {
		t.back(backing{push.Unit(), anchor, by.body})
	}
	if t.pushes++; t.pushes <= maxPushes {
		t.to.centre = t.to.centre.Add(push)
		s.requeue(t)
		return
	}
	for _, b := range t.backings[:min(t.backed, len(t.backings))] {
		if s.firmer(b.anchor, anchor) {
			anchor = b.anchor
		}
	}
	if anchor == nothing {
		// It leads a new zone, which those that go on meeting it will join.
		t.anchor, t.led = t.body, t.path
		s.requeue(t)
		return
	}
	s.lock(t, anchor)
}

// back adds a backing, in place of one that is much the same.
func (t *track) back(b backing) {
	for k := range t.backings[:min(t.backed, len(t.backings))] {
		if old := &t.backings[k]; old.anchor == b.anchor && old.normal.Dot(b.normal) > opposed {
			*old = b
			return
		}
	}
	t.backings[t.backed%len(t.backings)] = b
	t.backed++
}

// lock has a body move as one with an anchor.
func (s *Resolver) lock(t *track, anchor int32) {
	t.anchor, t.to = anchor, s.track(anchor).led.carry(t.from)
	s.findTurn(&t.path)
	if q := s.bodies.SqueezeOf(t.body, anchor); q != nil {
		q.Give = q.Before
	}
	s.requeue(t)
}

func (s *Resolver) requeue(t *track) {
	s.displaced.Set(t.body, s.boundsOf(&t.path))
	if t.moved = true; !t.queued {
		t.queued, s.queue = true, append(s.queue, t.body)
	}
}

// commit puts the bodies that were pushed where they end, and forgets the tracks.
func (s *Resolver) commit() {
	// Those that sleep in a frame with one that is woken will not be carried in this tick.
	for _, t := range s.tracks[1:s.used] {
		if t.moved && s.bodies.Carried.Has(t.body) {
			for i := s.bodies.At(t.body).NextInIsland; !s.track(i).moved; i = s.bodies.At(i).NextInIsland {
				s.track(i).moved = true
			}
		}
	}
	for _, t := range s.tracks[1:s.used] {
		if s.places[t.body] = 0; t.moved {
			s.displaced.Remove(t.body)
			s.move(t.body, t.to)
		}
	}
	if len(s.queue) > 0 {
		s.bodies.ListAwake()
	}
	s.used, s.queue = 1, s.queue[:0]
}

func (s *Resolver) move(i int32, to place) {
	s.bodies.Wake(i)
	p := s.bodies.Pose(i)
	p.Centre, p.Rot, p.Axes = to.centre, to.rot, to.rot.Matrix()
	pos := p.Centre.Sub(p.Axes.Apply(s.world.Bodies[i].Centre))
	var bounds geom.Box
	if s.bodies.BoundsAt(i, pos, &bounds); s.world.Owners.Holds(bounds) {
		s.world.Move(i, pos, p.Rot, bounds)
	} else {
		s.bodies.ReadPose(i)
	}
}
