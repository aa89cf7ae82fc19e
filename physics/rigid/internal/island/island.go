// Package island puts bodies to sleep. An island is a group of awake bodies that touch or are joined, and it sleeps
// when all of them have been still for long enough.
//
// Islands are found afresh, by union-find, in each step that may put some to rest, so none ever has to be split. The
// bodies of one that sleeps or is parked are linked in a ring, and wake together.
package island

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

type vec = geom.Vec3

const none = body.None

// Islands is the scratch in which islands are found. Its Forest is by body, and is valid for those in Moving.
type Islands struct {
	index.Forest
	world    *physics.BodyTable
	bodies   *body.Table
	pairs    *broadphase.Pairs
	contacts *contact.Store
	joints   *joint.Store
	vehicles *vehicle.Store
	list     []int32
	// leaning lists the awake bodies that the last EachEdge found to touch a held one.
	leaning []int32
}

// New returns the islands of the bodies that contacts, joints and wheels connect.
func New(bodies *body.Table, pairs *broadphase.Pairs, contacts *contact.Store, joints *joint.Store, vehicles *vehicle.Store) *Islands {
	return &Islands{world: bodies.World, bodies: bodies, pairs: pairs, contacts: contacts, joints: joints, vehicles: vehicles}
}

// Fit sizes the scratch for the bodies that there are.
func (s *Islands) Fit() { s.Forest = index.Resize(s.Forest, len(s.bodies.Bodies)) }

// Find groups the bodies in Moving. It also keeps awake whatever a driven body touches or holds.
func (s *Islands) Find() {
	for _, i := range s.bodies.Moving {
		s.Forest[i] = i
	}
	edge := func(a, b int32) {
		switch {
		case a == none:
		case s.bodies.Awake.Has(a):
			s.Unite(a, b)
		case s.bodies.Driven.Has(a) && !s.world.RestsOn(a, b):
			s.bodies.At(b).StillTicks = 0
		}
	}
	// Contacts with the static world join nothing. They come in no order, so they are left out without a branch.
	list, links, kept := s.contacts.Awake.List(s.list), s.contacts.Links(), 0
	for _, at := range list {
		list[kept] = at
		kept += index.Bit(links[at].A != none)
	}
	s.list = list[:kept]
	s.eachListedEdge(edge)
	s.vehicles.EachSupport(edge)
}

// EachEdge yields the two bodies of each awake contact and joint. The second is dynamic, and the first may be body.None.
// It leaves out contacts with held bodies.
func (s *Islands) EachEdge(yield func(a, b int32)) {
	s.list = s.contacts.Awake.List(s.list)
	s.eachListedEdge(yield)
}

func (s *Islands) eachListedEdge(yield func(a, b int32)) {
	s.leaning = s.leaning[:0]
	for _, at := range s.list {
		switch l := s.contacts.Link(at); {
		case s.bodies.Held.Has(l.B):
			s.leaning = append(s.leaning, l.A)
		case s.bodies.Held.Has(l.A):
			s.leaning = append(s.leaning, l.B)
		default:
			yield(l.A, l.B)
		}
	}
	s.joints.EachEdge(yield)
}

// Mark marks the island of a body, by its root. Unmarking the bodies in Moving clears every island's mark.
func (s *Islands) Mark(i int32) { s.bodies.Marks[s.Root(i)] = true }

// Marked reports whether the island of a body is marked.
func (s *Islands) Marked(i int32) bool { return s.bodies.Marks[s.Root(i)] }

// Sleep puts to sleep the islands in which every body has been still for long enough, and none touches a held body.
func (s *Islands) Sleep() {
	if !slices.ContainsFunc(s.bodies.Moving, s.isStill) {
		return
	}
	s.Find()
	for _, i := range s.leaning {
		if s.bodies.Awake.Has(i) {
			s.Mark(i)
		}
	}
	for _, i := range s.bodies.Moving {
		if !s.Marked(i) && !s.isStill(i) {
			s.Mark(i)
		}
	}
	for _, i := range s.bodies.Moving {
		if !s.Marked(i) {
			s.Stop(i)
			s.Deactivate(i)
		}
	}
	s.bodies.Unmark(s.bodies.Moving)
}

// Stop has a body fall asleep. It is still to be taken out of the steps.
func (s *Islands) Stop(i int32) {
	shared := &s.world.Bodies[i]
	shared.Vel, shared.Spin, shared.State = vec{}, vec{}, physics.Asleep
	s.bodies.SetMotion(i, vec{}, vec{})
	s.bodies.At(i).SupportHash = s.contacts.SupportHash(i)
	s.vehicles.StopWheels(i)
	s.world.Emit(physics.FellAsleep, i)
}

// isStill reports whether a body's sleep timer has run out. For most that move, it need not read the body.
func (s *Islands) isStill(i int32) bool {
	return !s.bodies.Restless[i] && s.bodies.At(i).StillTicks >= body.SleepTicks
}

// Deactivate takes a body and its constraints out of the steps, and links it into its island's ring. Bodies must come
// in order.
func (s *Islands) Deactivate(i int32) {
	b, root := s.bodies.At(i), s.bodies.At(s.Root(i))
	b.NextInIsland, root.NextInIsland = root.NextInIsland, i
	s.bodies.Awake.Remove(i)
	s.world.Owners.Touch(i)
	s.pairs.Deactivate(i)
	s.contacts.Each(i, s.contacts.Awake.Remove)
	for at := b.FirstJoint; at != none; at = s.joints.At(at).Next(i) {
		s.joints.Awake.Remove(at)
	}
}

// Activate puts one body and its constraints back into the steps. It returns the next body of its ring.
func (s *Islands) Activate(i int32) (next int32) {
	b := s.bodies.At(i)
	s.bodies.Awake.Add(i)
	s.bodies.Activated = true
	s.world.Owners.Touch(i)
	s.pairs.Activate(i)
	s.contacts.Each(i, s.contacts.Awake.Add)
	for at := b.FirstJoint; at != none; at = s.joints.At(at).Next(i) {
		s.joints.Awake.Add(at)
	}
	// A body at rest follows only the commits that change what it touches, so its cached contacts may be stale.
	b.Ground.Slack, b.StillTicks, b.WasAsleep = 0, 0, false
	next, b.NextInIsland = b.NextInIsland, i
	return next
}

// EachInRing yields the bodies that sleep or are parked with i, and then i.
func (s *Islands) EachInRing(i int32, yield func(int32)) {
	for at := s.bodies.At(i).NextInIsland; ; at = s.bodies.At(at).NextInIsland {
		yield(at)
		if at == i {
			return
		}
	}
}
