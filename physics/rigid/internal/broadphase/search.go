package broadphase

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/shadow"
)

const (
	// MaxPad is the most that a body's box is padded by, in metres. Below that, it is padShare of the body's radius.
	MaxPad, padShare = 0.25, 0.15
	// stepsAhead is how many steps of its motion the box also holds.
	stepsAhead = 4
)

// Encounter is a ballistic body whose box another body's has come to overlap. The two get no pair.
type Encounter struct{ Ballistic, Other int32 }

// search is the scratch of the search for new pairs.
type search struct {
	// queue lists the bodies that have left their boxes in this step. The first searched of them have been dealt with.
	queue      []int32
	searched   int
	found      []uint64
	encounters []Encounter
	workers    []worker
	job        pool.Job
}

// worker is the scratch of one goroutine.
type worker struct {
	found  []uint64
	hits   []int32
	paired []bool   // by body
	_      [64]byte // keeps workers out of each other's cache lines
}

// Fit sizes the scratch for the bodies that there are.
func (s *Pairs) Fit() {
	for k := range s.workers {
		s.workers[k].paired = index.Resize(s.workers[k].paired, len(s.bodies.Bodies))
	}
}

func (s *Pairs) padded(i int32) geom.Box {
	p := s.bodies.Pose(i)
	return body.Sweep(p.Swept.Grow(min(padShare*s.bodies.At(i).Radius, MaxPad)), p.Travel.Scale(stepsAhead))
}

// CheckBox sets LeftBox for a body that has left its padded box, or slowed so much that the box is far too long. A
// worker may call it.
func (s *Pairs) CheckBox(i int32) {
	p, leaf := s.bodies.Pose(i), s.bodies.At(i).Leaf
	if leaf == 0 {
		p.LeftBox = s.world.Owners.At(i).Kind != shadow.Sensor
		return
	}
	box := s.Tree.Box(leaf)
	spare := box.Max.Sub(box.Min).Sub(p.Swept.Max.Sub(p.Swept.Min))
	p.LeftBox = !box.Contains(p.Swept) || spare.LenSq() > float64(8*stepsAhead*stepsAhead*p.Travel.LenSq())+64*MaxPad*MaxPad
}

// Queue has a body search for new pairs in this step, if it has left its box.
func (s *Pairs) Queue(i int32) {
	if s.bodies.Pose(i).LeftBox {
		s.queue = append(s.queue, i)
	}
}

// ClearLeftBox is for when the old pairs of the queued bodies have been checked.
func (s *Pairs) ClearLeftBox() {
	for _, i := range s.queue {
		s.bodies.Pose(i).LeftBox = false
	}
}

// RemoveLeaf takes a body out of the tree. If it goes on moving, it searches for all its neighbours again.
func (s *Pairs) RemoveLeaf(i int32) {
	if b := s.bodies.At(i); b.Leaf != 0 {
		s.Tree.Remove(b.Leaf)
		b.Leaf = 0
	}
}

// Find gives new boxes to the bodies that have been queued since it was last called, and pairs them with their new
// neighbours. It returns the ballistic bodies that they came near.
func (s *Pairs) Find() []Encounter {
	searchers := s.queue[s.searched:]
	for _, i := range searchers {
		s.bodies.Pose(i).Searching = true
		if b := s.bodies.At(i); b.Leaf == 0 {
			b.Leaf = s.Tree.Add(i, s.padded(i))
		} else {
			s.Tree.Move(b.Leaf, s.padded(i))
		}
	}
	s.bodies.Pool.Run(s.job, len(searchers), 16)
	s.found, s.encounters = s.found[:0], s.encounters[:0]
	for i := range s.workers {
		w := &s.workers[i]
		s.found, w.found = append(s.found, w.found...), w.found[:0]
	}
	slices.Sort(s.found)
	for _, both := range s.found {
		i, j := int32(both>>32), int32(both)
		if s.bodies.Ballistic.Has(j) {
			i, j = j, i
		}
		if !s.bodies.Ballistic.Has(i) {
			s.add(i, j)
		} else {
			s.encounters = append(s.encounters, Encounter{i, j})
		}
	}
	for _, i := range searchers {
		s.bodies.Pose(i).Searching = false
	}
	s.searched = len(s.queue)
	return s.encounters
}

func (s *Pairs) searchJob(worker, first, end int) {
	w := &s.workers[worker]
	for _, i := range s.queue[s.searched+first : s.searched+end] {
		w.hits = s.Tree.Query(s.Tree.Box(s.bodies.At(i).Leaf), w.hits[:0])
		if len(w.hits) == 1 {
			continue
		}
		s.markPaired(w, i, true)
		for _, j := range w.hits {
			// Of two that both search, the lower finds the pair.
			if j != i && !w.paired[j] && (j > i || !s.bodies.Pose(j).Searching) && s.bodies.MayCollide(i, j) {
				w.found = append(w.found, uint64(min(i, j))<<32|uint64(max(i, j)))
			}
		}
		s.markPaired(w, i, false)
	}
}

// markPaired marks the bodies that i is paired with.
func (s *Pairs) markPaired(w *worker, i int32, mark bool) {
	for at := s.bodies.At(i).FirstPair; at != none; at = s.pairs[at].Next(i) {
		w.paired[s.pairs[at].Other(i)] = mark
	}
}
