package broadphase

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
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
	// leftBox is, by body, 1 from when it leaves its padded box until its old pairs have been checked. spare is then
	// the box that it is to have, and after Find the one that it had.
	leftBox []uint8
	spare   []geom.Box
	// queue lists the bodies that have left their boxes in this step. The first searched of them have been dealt with.
	queue    []int32
	searched int
	// results has the order of the rest.
	results    []result
	encounters []Encounter
	workers    []worker
	job        pool.Job
}

// result is where a worker has listed the new neighbours of one body.
type result struct{ worker, first, end int32 }

// worker is the scratch of one goroutine.
type worker struct {
	collector   bvh.Collector
	found, hits []int32
	_           [64]byte // keeps workers out of each other's cache lines
}

// Fit sizes the scratch for the bodies that there are.
func (s *Pairs) Fit() {
	n := len(s.bodies.Bodies)
	s.leftBox, s.spare = index.Resize(s.leftBox, n), index.Resize(s.spare, n)
	s.Tree.fit(n)
}

func (s *Pairs) padded(i int32) (low, high vec) {
	p, pad := s.bodies.Pose(i), geom.V(1, 1, 1).Scale(min(padShare*s.bodies.At(i).Radius, MaxPad))
	return body.SweepCorners(p.Swept.Min.Sub(pad), p.Swept.Max.Add(pad), p.Travel.Scale(stepsAhead))
}

// CheckBox notes and reports whether a body has left its padded box, or slowed so much that the box is far too long. A
// worker may call it.
func (s *Pairs) CheckBox(i int32) bool {
	p, box := s.bodies.Pose(i), s.Tree.Box(i)
	spare := box.Max.Sub(box.Min).Sub(p.Swept.Max.Sub(p.Swept.Min))
	left := !bvh.Holds(box, p.Swept.Min, p.Swept.Max) || spare.LenSq() > float64(8*stepsAhead*stepsAhead*p.Travel.LenSq())+64*MaxPad*MaxPad
	if left && (s.Tree.Has(i) || s.world.Owners.At(i).Kind != shadow.Sensor) {
		s.leftBox[i] = 1
		s.spare[i].Min, s.spare[i].Max = s.padded(i)
	}
	return s.leftBox[i] != 0
}

// Queue has a body search for new pairs in this step, if it has left its box.
func (s *Pairs) Queue(i int32) {
	if s.leftBox[i] != 0 {
		s.queue = append(s.queue, i)
	}
}

// Find gives new boxes to the bodies that have been queued since it was last called, and pairs them with their new
// neighbours. It returns the ballistic bodies that they came near.
func (s *Pairs) Find() []Encounter {
	searchers := s.queue[s.searched:]
	for _, i := range searchers {
		l := &s.Tree.leaves[i]
		box := s.spare[i]
		s.spare[i], l.searching = l.box, true
		s.Tree.Set(i, box)
	}
	s.results, s.encounters = index.Resize(s.results, len(searchers)), s.encounters[:0]
	s.bodies.Pool.Run(s.job, len(searchers), 16)
	for k, i := range searchers {
		s.Tree.leaves[i].searching = false
		r := s.results[k]
		for _, j := range s.workers[r.worker].found[r.first:r.end] {
			if s.bodies.Ballistic.Has(j) {
				s.encounters = append(s.encounters, Encounter{j, i})
			} else {
				s.add(min(i, j), max(i, j))
			}
		}
	}
	s.linkBatch()
	for k := range s.workers {
		s.workers[k].found = s.workers[k].found[:0]
	}
	s.searched = len(s.queue)
	return s.encounters
}

func (s *Pairs) searchJob(worker, first, end int) {
	w := &s.workers[worker]
	for k := first; k < end; k++ {
		i, start := s.queue[s.searched+k], len(w.found)
		w.hits = s.Tree.query(&w.collector, s.Tree.Box(i), w.hits[:0])
		// Which are new is hard to foresee. With that done first, the filters of the rest can all be on their way from memory at once.
		fresh := 0
		for _, j := range w.hits {
			w.hits[fresh] = j
			fresh += s.isNew(i, j)
		}
		for _, j := range w.hits[:fresh] {
			if s.bodies.MayCollide(i, j) {
				w.found = append(w.found, j)
			}
		}
		slices.Sort(w.found[start:])
		s.results[k] = result{int32(worker), int32(start), int32(len(w.found))}
	}
}

// isNew returns 1 if the search of i is the one to report j, whose box overlaps its own, and otherwise 0. Two bodies whose boxes
// overlapped before have a pair already, if they may, and no others do. So there is no list to look through, unless
// one has lost its box. Of two that both search, the lower finds the pair.
func (s *Pairs) isNew(i, j int32) int {
	searching := bit(s.Tree.leaves[j].searching)
	mine, theirs, reports := &s.spare[i], [2]*geom.Box{s.Tree.Box(j), &s.spare[j]}[searching], 1&^searching|bit(j > i)
	if mine.Min == mine.Max || theirs.Min == theirs.Max {
		return bit(reports != 0 && s.Between(i, j) == none)
	}
	return reports & (1 - overlap(mine, theirs) | bit(s.bodies.Ballistic.Has(j)))
}
