package broadphase

import (
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
)

// Adding or removing a pair is nearly all waiting for memory, in the lists of its two bodies. Each body's list is apart
// from every other's. So a batch of pairs is shared among workers by body: each goes through all of it in order, and
// changes the lists of its own range of bodies.

// linkGrain is the number of pairs up to which a batch is not worth sharing.
const linkGrain = 64

// linkGroup is how many pairs are prefetched for at once.
const linkGroup = 4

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

// eachEnd yields the ends of the batch's pairs whose bodies are in some shares. Before each group of them it calls prefetch
// with the next two groups.
func (s *Pairs) eachEnd(first, end int, prefetch func(near, far *[linkGroup]entry), yield func(at int32, side int, i int32)) {
	count := int64(len(s.bodies.Bodies))
	low, high := int32(count*int64(first)/int64(s.shares)), int32(count*int64(end)/int64(s.shares))
	for k := range s.batch {
		// With several shares, others are writing what a prefetch would read.
		if s.shares == 1 && k%linkGroup == 0 && k+3*linkGroup <= len(s.batch) {
			prefetch((*[linkGroup]entry)(s.batch[k+linkGroup:]), (*[linkGroup]entry)(s.batch[k+2*linkGroup:]))
		}
		for side, i := range &s.batch[k].bodies {
			if i >= low && i < high {
				yield(s.batch[k].at, side, i)
			}
		}
	}
}

// prefetchHeads starts to fetch where the lists of some bodies begin, and the first pairs of others.
func (s *Pairs) prefetchHeads(near, far *[linkGroup]entry) {
	var heads, pairs [2 * linkGroup]uintptr
	for k := range heads {
		heads[k] = bvh.Address(&s.bodies.At(far[k/2].bodies[k%2]).FirstPair)
		pairs[k] = s.linksOf(s.bodies.At(near[k/2].bodies[k%2]).FirstPair)
	}
	bvh.PrefetchLines(&heads)
	bvh.PrefetchLines(&pairs)
}

// prefetchNeighbours starts to fetch some pairs, and the neighbours of others in their lists.
func (s *Pairs) prefetchNeighbours(near, far *[linkGroup]entry) {
	var own, next, previous [2 * linkGroup]uintptr
	for k := range own {
		p := &s.pairs[near[k/2].at]
		own[k], next[k], previous[k] = s.linksOf(far[k/2].at), s.linksOf(p.next[k%2]), s.linksOf(p.previous[k%2])
	}
	bvh.PrefetchLines(&own)
	bvh.PrefetchLines(&next)
	bvh.PrefetchLines(&previous)
}

// linksOf returns the address of a pair's links, or of some pair's for none.
func (s *Pairs) linksOf(at int32) uintptr { return bvh.Address(&s.pairs[max(at, 0)].next[1]) }

// fillJob puts first the body that is not dynamic, or else the larger, whose faces make the better reference.
func (s *Pairs) fillJob(_, first, end int) {
	for k := first; k < end; k++ {
		if k+linkGroup < end {
			next := &s.batch[k+linkGroup]
			pair, a, b := bvh.Address(&s.pairs[next.at]), s.bodies.Pose(next.bodies[0]), s.bodies.Pose(next.bodies[1])
			bvh.PrefetchLines(&[8]uintptr{
				pair, pair + 64, bvh.Address(&s.briefs[next.at]), bvh.Address(a), bvh.Address(&a.Kind), bvh.Address(b), bvh.Address(&b.Kind), pair,
			})
		}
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
	s.eachEnd(first, end, s.prefetchHeads, func(at int32, side int, i int32) {
		head := s.bodies.At(i).FirstPair
		if s.pairs[at].next[side], s.bodies.At(i).FirstPair = head, at; head != none {
			s.pairs[head].previous[s.pairs[head].side(i)] = at
		}
	})
}

func (s *Pairs) unlinkJob(_, first, end int) { s.eachEnd(first, end, s.prefetchNeighbours, s.unlink) }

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
