package solver

import (
	"math/bits"

	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// Islands are solved in batches. Each level of refinement has one common batch, which all the workers solve together, a
// colour at a time. It holds the large islands, and those with a joint, a wheel or a contact with a driven body.
//
// The other islands share nothing, and make small batches. One worker takes such a batch through the whole step, so it waits
// for no other, and the bundles stay in its cache. The batches follow from the islands alone, and not from the workers.

const (
	// batchSize is about the most contacts in a small batch. Their bundles take 0.5 MB.
	batchSize = 1024
	// smallIsland is the most contacts that an island of one may have.
	smallIsland = batchSize / 2
	// leastBatched is the number of contacts under which small batches would only leave lanes empty.
	leastBatched = 256
)

// batch is some islands of one level: a part of the members, and a part of the batched contacts.
type batch struct {
	level             uint8
	members, contacts index.Span
}

// island is what batching notes of one, at its root.
type island struct {
	contacts, batch int32
	// common says that it must go in the common batch.
	common bool
}

// batching is the scratch in which a step's islands are found and sorted into batches.
type batching struct {
	// listed is the awake contacts, and batched the same by batch. The game has not been told of those in unreported.
	listed, batched, unreported []int32
	// grounded and paired split listed into the contacts with the static world, and those between bodies.
	grounded, paired []int32
	// These are by body. constrained is not zero for one with a constraint, and linked for one with a joint or a wheel. Both
	// are all zero between steps.
	forest      index.Forest
	islands     []island
	constrained []uint8
	linked      []uint64
	// batches starts with the common batch of each level.
	batches []batch
}

// findIslands groups the awake bodies by their contacts. It leaves each with its root as its parent.
func (s *Solver) findIslands() {
	forest, islands := s.forest, s.islands
	for _, i := range s.Bodies.Moving {
		forest[i], islands[i] = i, island{}
	}
	s.listContacts()
	for _, at := range s.paired {
		l := s.Contacts.Link(at)
		if s.constrained[l.A] = 1; s.Bodies.Awake.Has(l.A) {
			forest.Unite(l.A, l.B)
		} else {
			islands[l.B].common = true
		}
	}
	for _, i := range s.Bodies.Moving {
		forest[i] = forest[forest[i]] // a parent is lower, and so has been done
	}
}

// listContacts lists the awake contacts by kind, and counts each for its second body. The kinds come in no order, so this is
// the one loop that meets them mixed, and it does not branch.
func (s *Solver) listContacts() {
	s.listed = s.Contacts.Awake.List(s.listed)
	n, links, islands, constrained := len(s.listed), s.Contacts.Links(), s.islands, s.constrained
	grounded, paired, unreported := index.Resize(s.grounded, n), index.Resize(s.paired, n), index.Resize(s.unreported, n)
	pairs, unknown := 0, 0
	for k, at := range s.listed {
		l := &links[at]
		islands[l.B].contacts++
		constrained[l.B], grounded[k-pairs], paired[pairs], unreported[unknown] = 1, at, at, at
		pairs, unknown = pairs+index.Bit(l.A != none), unknown+index.Bit(!l.Begun)
	}
	s.grounded, s.paired, s.unreported = grounded[:n-pairs], paired[:pairs], unreported[:unknown]
}

// makeBatches sorts the bodies that have a constraint, and their contacts, by batch.
func (s *Solver) makeBatches() {
	s.batches = s.batches[:0]
	for level := range uint8(levels) {
		s.batches = append(s.batches, batch{level: level})
	}
	s.assignBatches(s.measureIslands())

	// Each span has counted its items in End, and now becomes an empty one with room for them.
	var members, contacts int32
	for k := range s.batches {
		b := &s.batches[k]
		b.members, members = index.Span{First: members, End: members}, members+b.members.End
		b.contacts, contacts = index.Span{First: contacts, End: contacts}, contacts+b.contacts.End
	}
	s.members, s.batched, s.driven = index.Resize(s.members, int(members)), index.Resize(s.batched, int(contacts)), members
	for _, i := range s.Bodies.Moving {
		if s.Bodies.Slots[i] = none; s.constrained[i] != 0 {
			span := &s.batches[s.islands[i].batch].members
			s.Bodies.Slots[i], s.members[span.End], s.constrained[i] = span.End, i, 0
			span.End++
		}
	}
	// Those that come first get the last colours, and the ground must have the last word over a kinematic body.
	s.addToBatches(s.grounded)
	s.addToBatches(s.paired)
}

func (s *Solver) addToBatches(contacts []int32) {
	links, islands, batches, batched := s.Contacts.Links(), s.islands, s.batches, s.batched
	for _, at := range contacts {
		span := &batches[islands[links[at].B].batch].contacts
		batched[span.End] = at
		span.End++
	}
}

// measureIslands adds up each island at its root, and returns the contacts of all that may go in small batches.
func (s *Solver) measureIslands() (small int32) {
	s.Joints.Begin(s.linked, s.level)
	s.Vehicles.Begin(s.linked)
	s.Floats.Begin(s.linked)
	for _, i := range s.Bodies.Moving {
		own := &s.islands[i]
		if s.linked[i] != 0 {
			own.common, s.constrained[i], s.linked[i] = true, 1, 0
		}
		if root := s.forest.Root(i); root != i {
			s.islands[root].contacts += own.contacts
			s.islands[root].common = s.islands[root].common || own.common
		}
	}
	for _, i := range s.Bodies.Moving {
		if own := &s.islands[i]; s.forest[i] == i && !own.common && own.contacts <= smallIsland {
			small += own.contacts
		}
	}
	return small
}

// assignBatches gives each island a batch, and counts the bodies and the contacts of each. The small batches are about equal,
// and a power of two in number, which workers can most often share evenly.
func (s *Solver) assignBatches(small int32) {
	size := small>>max(1, bits.Len32(uint32(small/batchSize))) + 1
	var open [levels]int32 // the small batch that each level is filling, or 0
	for _, i := range s.Bodies.Moving {
		own, level := &s.islands[i], s.level[i]
		if s.constrained[i] == 0 {
			continue
		}
		if root := s.forest.Root(i); root != i {
			own.batch = s.islands[root].batch
		} else {
			if own.batch = int32(level); small >= leastBatched && !own.common && own.contacts <= smallIsland {
				if open[level] == 0 || s.batches[open[level]].contacts.End >= size {
					open[level], s.batches = int32(len(s.batches)), append(s.batches, batch{level: level})
				}
				own.batch = open[level]
			}
			s.batches[own.batch].contacts.End += own.contacts
		}
		s.batches[own.batch].members.End++
	}
}

// numberDriven adds to the members the characters and the kinematic bodies that have a constraint.
func (s *Solver) numberDriven() {
	number := func(bodies []int32) {
		for _, i := range bodies {
			if s.Bodies.Slots[i] = none; s.constrained[i] != 0 || s.linked[i] != 0 {
				s.Bodies.Slots[i], s.members, s.constrained[i], s.linked[i] = int32(len(s.members)), append(s.members, i), 0, 0
			}
		}
	}
	number(s.world.Characters)
	s.step.Movable = int32(len(s.members))
	number(s.world.Kinematics)
	s.numberPresses()
}
