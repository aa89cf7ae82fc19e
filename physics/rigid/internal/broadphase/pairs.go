// Package broadphase finds which moving bodies are near each other. The static world is not its concern.
//
// Each body has a padded box in a dynamic tree. Only one that has left its box searches the tree, and a pair lasts
// until the two boxes part. New pairs are added in the order of their bodies, so the tree's shape cannot change a result.
package broadphase

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
)

type vec = geom.Vec3

const none = body.None

// Pair is two bodies whose padded boxes overlap. The second is dynamic.
type Pair struct {
	Bodies [2]int32 `wire:"body"`
	// next and previous link the pairs of each body.
	next     [2]int32 `wire:"next"`
	previous [2]int32 `wire:"previous"`
	// FirstContact, Cache and Nearest are package contact's.
	FirstContact int32 `wire:"first"`
	body.Cache   `wire:"memo"`
	Nearest      narrow.Nearest `wire:"nearest"`
}

func (p *Pair) side(i int32) int { return bit(p.Bodies[1] == i) }

// Next returns the next pair of one of its bodies.
func (p *Pair) Next(i int32) int32 { return p.next[p.side(i)] }

// Other returns the body that one is paired with.
func (p *Pair) Other(i int32) int32 { return p.Bodies[0] ^ p.Bodies[1] ^ i }

// State is the saved part of [Pairs], with the boxes of its Tree.
type State struct {
	pairs []Pair  `wire:"pairs"`
	free  []int32 `wire:"freePairs"`
	// Active holds the pairs with a body that is awake or driven, and most of those with one that is held.
	Active index.Set `wire:"active"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.pairs, s.free = append(s.pairs[:0], from.pairs...), append(s.free[:0], from.free...)
	s.Active.CopyFrom(&from.Active)
}

// Pairs is the broad phase of a world.
type Pairs struct {
	State
	// Tree holds the padded boxes, by body. They are saved too.
	Tree Tree

	world  *physics.BodyTable
	bodies *body.Table
	joints *joint.Store
	search
	sifting
	linking
	list []int32
}

// New returns a broad phase with no bodies. Joints say what a driven body wakes.
func New(bodies *body.Table, joints *joint.Store) *Pairs {
	s := &Pairs{world: bodies.World, bodies: bodies, joints: joints}
	s.workers, s.job = make([]worker, bodies.Pool.Size()), s.searchJob
	s.jobs.fill, s.jobs.link, s.jobs.unlink = s.fillJob, s.linkJob, s.unlinkJob
	return s
}

// At returns the pair at an index.
func (s *Pairs) At(at int32) *Pair { return &s.pairs[at] }

// Count returns the number of pairs.
func (s *Pairs) Count() int { return len(s.pairs) - len(s.free) }

// Between returns the index of the pair of two bodies, or body.None. It goes only as far as the shorter of their lists.
func (s *Pairs) Between(a, b int32) int32 {
	ofA, ofB := s.bodies.At(a).FirstPair, s.bodies.At(b).FirstPair
	for ; ofA != none && ofB != none; ofA, ofB = s.pairs[ofA].Next(a), s.pairs[ofB].Next(b) {
		if s.pairs[ofA].Other(a) == b {
			return ofA
		}
		if s.pairs[ofB].Other(b) == a {
			return ofB
		}
	}
	return none
}

// RemoveLeaf takes a body out of the tree. If it goes on moving, it searches for all its neighbours again. That is how
// it finds those that a filter has ceased to keep from it.
func (s *Pairs) RemoveLeaf(i int32) { s.Tree.Remove(i) }

// Activate puts a body's pairs into the steps.
func (s *Pairs) Activate(i int32) {
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs[at].Next(i) {
		s.Active.Add(at)
	}
}

// Deactivate is for a body that has stopped. It takes out of the steps its pairs with others that have stopped too.
func (s *Pairs) Deactivate(i int32) {
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs[at].Next(i) {
		if j := s.pairs[at].Other(i); !s.bodies.Awake.Has(j) && !s.bodies.Driven.Has(j) && !s.bodies.Held.Has(j) {
			s.Active.Remove(at)
		}
	}
}
