package broadphase

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
)

// Adding or removing a pair is nearly all waiting for memory, in the lists of its two bodies. Each body's list is apart
// from every other's. So a batch of pairs is shared among workers by body: each goes through all of it in order, and
// changes the lists of its own range of bodies.

// linkGrain is the number of pairs up to which a batch is not worth sharing.
const linkGrain = 64

// entry is a pair of a batch.
type entry struct {
	at     int32
	bodies [2]int32
}

// linking is the scratch of a batch.
type linking struct {
	batch  []entry
	shares int
	jobs   struct{ fill, link, unlink pool.Job }
}

// add puts a new pair in the batch.
func (s *Pairs) add(a, b int32) {
	at := index.Take(&s.pairs, &s.free)
	s.Active.Add(at)
	s.batch = append(s.batch, entry{at, [2]int32{a, b}})
}

// linkBatch makes the pairs that have been added.
func (s *Pairs) linkBatch() {
	s.briefs = index.Resize(s.briefs, len(s.pairs))
	s.bodies.Pool.Run(s.jobs.fill, len(s.batch), linkGrain)
	s.runShares(s.jobs.link)
}

// runShares runs a job for each range of bodies, and empties the batch.
func (s *Pairs) runShares(job pool.Job) {
	s.shares = min(s.bodies.Pool.Size(), (len(s.batch)+linkGrain-1)/linkGrain)
	s.bodies.Pool.Run(job, s.shares, 1)
	s.batch = s.batch[:0]
}

// eachEnd yields the ends of the batch's pairs whose bodies are in some shares.
func (s *Pairs) eachEnd(first, end int, yield func(at int32, side int, i int32)) {
	count := int64(len(s.bodies.Bodies))
	low, high := int32(count*int64(first)/int64(s.shares)), int32(count*int64(end)/int64(s.shares))
	for k := range s.batch {
		for side, i := range &s.batch[k].bodies {
			if i >= low && i < high {
				yield(s.batch[k].at, side, i)
			}
		}
	}
}

// fillJob puts first the body that is not dynamic, or else the larger, whose faces make the better reference.
func (s *Pairs) fillJob(_, first, end int) {
	for k := first; k < end; k++ {
		e := &s.batch[k]
		if a, b := s.bodies.Pose(e.bodies[0]), s.bodies.Pose(e.bodies[1]); b.Kind != physics.DynamicBody || a.Kind == physics.DynamicBody && b.CoreRadius > a.CoreRadius {
			e.bodies[0], e.bodies[1] = e.bodies[1], e.bodies[0]
		}
		p, first, second := &s.pairs[e.at], e.bodies[0], e.bodies[1]
		*p, s.briefs[e.at] = Pair{}, brief{}
		p.Bodies[0], p.Bodies[1], p.previous[0], p.previous[1], p.FirstContact = first, second, none, none, none
		s.briefs[e.at].bodies[0], s.briefs[e.at].bodies[1] = first, second
	}
}

func (s *Pairs) linkJob(_, first, end int) {
	s.eachEnd(first, end, func(at int32, side int, i int32) {
		head := s.bodies.At(i).FirstPair
		if s.pairs[at].next[side], s.bodies.At(i).FirstPair = head, at; head != none {
			s.pairs[head].previous[s.pairs[head].side(i)] = at
		}
	})
}

func (s *Pairs) unlinkJob(_, first, end int) { s.eachEnd(first, end, s.unlink) }

func (s *Pairs) unlink(at int32, side int, i int32) {
	next, previous := s.pairs[at].next[side], s.pairs[at].previous[side]
	if next != none {
		s.pairs[next].previous[s.pairs[next].side(i)] = previous
	}
	if previous != none {
		s.pairs[previous].next[s.pairs[previous].side(i)] = next
	} else {
		s.bodies.At(i).FirstPair = next
	}
}

// Remove removes a pair that has no contacts.
func (s *Pairs) Remove(at int32) {
	for side, i := range s.pairs[at].Bodies {
		s.unlink(at, side, i)
	}
	s.release(at)
}

func (s *Pairs) release(at int32) {
	s.Active.Remove(at)
	s.free = append(s.free, at)
}
