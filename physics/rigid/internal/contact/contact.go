// Package contact keeps the contact manifolds of each pair of bodies, and of each body with the static world.
//
// Contacts are speculative: they are found along a body's predicted motion, and up to a margin apart. They are stored
// in the bodies' own axes, and reused until the two have moved against each other. Workers find new manifolds as
// candidates, which take over the old ones' impulses for warm starting. Where the list of contacts itself must change,
// a worker leaves a request, and the requests are carried out in order on one goroutine.
package contact

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

type vec = geom.Vec3

const (
	dt   = physics.TickSeconds
	none = body.None
	// SupportCosine is the least cosine between a contact's normal and a load at which the contact is taken to bear it.
	SupportCosine = 0.3
)

// Contact is one manifold, with the impulses that it last needed.
type Contact struct {
	wide.Contact `wire:"Contact"`
	// thing is what the second body touches, and piece the part of it that does.
	thing collision.Ref `wire:"thing"`
	piece int32         `wire:"piece"`
}

// Link is what colouring and islands read of a contact.
type Link struct {
	A int32 `wire:"a"` // body.None for the static world
	B int32 `wire:"b"`
	// next links the contacts of a pair, or of one body with the static world, for which pair is none.
	next int32 `wire:"next"`
	pair int32 `wire:"pair"`
	// Points is 0 in a link that is free.
	Points uint8 `wire:"points"`
	// Begun is true once the game has been told that the two things touch.
	Begun bool `wire:"begun"`
}

// State is the saved part of a [Store].
type State struct {
	// links and contacts have the same order.
	links    []Link    `wire:"links"`
	contacts []Contact `wire:"contacts"`
	free     []int32   `wire:"freeContacts"`
	// Awake holds the contacts of awake bodies.
	Awake index.Set `wire:"live"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.links, s.contacts = append(s.links[:0], from.links...), append(s.contacts[:0], from.contacts...)
	s.free = append(s.free[:0], from.free...)
	s.Awake.CopyFrom(&from.Awake)
}

// Store is the contacts of a world.
type Store struct {
	State
	world    *physics.BodyTable
	bodies   *body.Table
	pairs    *broadphase.Pairs
	vehicles *vehicle.Store
	probes   []probe.Probe

	// notable says which of the table's Moving have failed, are blocked, or have left their boxes.
	notable []bool
	changes []change
	workers []worker
	jobs    struct{ ground, collide pool.Job }
}

// worker is the scratch of one goroutine.
type worker struct {
	*probe.Probe
	index int32
	// pending holds the candidates of changes, and then those being built.
	pending  []candidate
	changes  []change
	collided int
	// leading says that the contacts in hand are being found ahead, by lead.
	leading bool
	lead    lead
	// groundCost counts the pieces and the static features that it has tested.
	groundCost int
	pair       narrow.Pair
	boxes      boxQueue
	// ofFirst and ofSecond list the pieces of two bodies that are near each other.
	ofFirst, ofSecond []int32
	// watched lists the pairs whose contacts may not be enough to keep them apart.
	watched []int32
	_       [64]byte // keeps workers out of each other's cache lines
}

// NewStore returns a store with no contacts. A vehicle's wheels count as part of its body's hold on the ground.
func NewStore(bodies *body.Table, probes []probe.Probe, pairs *broadphase.Pairs, vehicles *vehicle.Store) *Store {
	s := &Store{world: bodies.World, bodies: bodies, pairs: pairs, vehicles: vehicles, probes: probes}
	for k := range probes {
		s.workers = append(s.workers, worker{Probe: &probes[k], index: int32(k)})
	}
	s.jobs.ground, s.jobs.collide = s.groundJob, s.collideJob
	return s
}

// At returns the contact at an index.
func (s *Store) At(at int32) *Contact { return &s.contacts[at] }

// Count returns the number of contacts.
func (s *Store) Count() int { return len(s.contacts) - len(s.free) }

// Link returns the link at an index.
func (s *Store) Link(at int32) *Link { return &s.links[at] }

// Links returns them all, for a loop that would otherwise look the slice up for each.
func (s *Store) Links() []Link { return s.links }

// Contacts is Links for the contacts.
func (s *Store) Contacts() []Contact { return s.contacts }

// IsLastOfPair holds for one of the contacts of each pair.
func (s *Store) IsLastOfPair(at int32) bool { return s.links[at].next == none }

// Each yields a body's contacts.
func (s *Store) Each(i int32, yield func(int32)) {
	for c := s.bodies.At(i).Ground.FirstContact; c != none; c = s.links[c].next {
		yield(c)
	}
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs.At(at).Next(i) {
		for c := s.pairs.At(at).FirstContact; c != none; c = s.links[c].next {
			yield(c)
		}
	}
}

// EachFrom yields the contacts of one list: those of a pair, or of a body with the static world.
func (s *Store) EachFrom(first int32, yield func(int32)) {
	for c := first; c != none; c = s.links[c].next {
		yield(c)
	}
}

// EachLink yields the two bodies of every contact, awake or not.
func (s *Store) EachLink(yield func(a, b int32)) {
	for at := range s.links {
		if l := &s.links[at]; l.Points > 0 {
			yield(l.A, l.B)
		}
	}
}

// Normal returns a contact's normal in world axes.
func (s *Store) Normal(at int32) vec {
	if a := s.links[at].A; a != none {
		return s.bodies.Pose(a).Axes.Apply(s.contacts[at].Normal.Vec())
	}
	return s.contacts[at].Normal.Vec()
}

// ClearImpulses has a body's contacts start cold in the next step.
func (s *Store) ClearImpulses(i int32) {
	s.Each(i, func(at int32) { s.contacts[at].ScaleImpulses(0); s.contacts[at].Friction.W = 0 })
}

// RemovePair removes a pair with its contacts, and wakes the bodies if they had any.
func (s *Store) RemovePair(at int32) {
	if p := s.pairs.At(at); p.FirstContact != none {
		s.wakePair(p)
		s.world.Owners.Touch(p.Bodies[1])
		s.replace(&p.FirstContact, p.Bodies[0], p.Bodies[1], at, nil)
	}
	s.pairs.Remove(at)
}

// RemoveBody removes all of a body's pairs and contacts.
func (s *Store) RemoveBody(i int32) {
	b := s.bodies.At(i)
	for b.FirstPair != none {
		s.RemovePair(b.FirstPair)
	}
	s.replace(&b.Ground.FirstContact, none, i, none, nil)
}

// wakePair wakes the bodies of a pair whose contacts have changed, unless they are held.
func (s *Store) wakePair(p *broadphase.Pair) {
	for _, i := range p.Bodies {
		if s.bodies.Held.Has(i) {
			s.world.Owners.Touch(i)
		} else {
			s.bodies.WakeTouched(i)
		}
	}
}

// TakeTestCount returns how often a body has been tested against another, or against the static world, since the last call.
func (s *Store) TakeTestCount() (n int) {
	for k := range s.workers {
		n += s.workers[k].collided
		s.workers[k].collided = 0
	}
	return n
}

var contactDigest = digest.Of[wide.Contact]()

// Digest takes into a tally the contacts in which a body is the second.
func (s *Store) Digest(t *digest.Tally, i int32) {
	s.Each(i, func(at int32) {
		if s.links[at].B == i {
			contactDigest.Add(t, "contact", &s.contacts[at].Contact)
		}
	})
}
