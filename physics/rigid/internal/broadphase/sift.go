package broadphase

import (
	"bytes"
	"math/bits"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// SiftBatch is the most pairs that [Pairs.Sift] takes at once.
const SiftBatch = 128

// A pair whose padded boxes have parted is one of these.
const apart, apartWithContacts = 1, 2

// brief is a copy of what is read of every active pair in every step. It is a sixth of the size.
type brief struct {
	bodies [2]int32
	// touching is 1 if the pair has contacts.
	touching uint8
}

// sifting is the scratch in which the active pairs are sorted out.
type sifting struct {
	// briefs has the order of the pairs.
	briefs []brief
	// listed is the active pairs. parted has the same order, and is 0 where the padded boxes still overlap.
	listed []int32
	parted []uint8
	// moves is by body, and all 0 between uses.
	moves []uint8
}

// ContactsChanged is for when a pair's FirstContact has been set.
func (s *Pairs) ContactsChanged(at int32) {
	s.briefs[at] = brief{s.pairs[at].Bodies, uint8(bit(s.pairs[at].FirstContact != none))}
}

// Load replaces the state, and the padded boxes.
func (s *Pairs) Load(from *State, boxes []geom.Box) {
	s.CopyFrom(from)
	s.Tree.Load(boxes)
	s.briefs = index.Resize(s.briefs, len(s.pairs))
	for at := range s.pairs {
		s.ContactsChanged(int32(at))
	}
}

// ListActive readies the active pairs for Sift, and returns how many there are.
func (s *Pairs) ListActive() int {
	if s.bodies.Held.Count() > 0 {
		s.listMoving()
	} else {
		s.listed = s.Active.List(s.listed)
	}
	s.parted = index.Resize(s.parted, len(s.listed))
	return len(s.listed)
}

// listMoving lists only the active pairs in which a body moves in this step.
func (s *Pairs) listMoving() {
	s.moves = index.Resize(s.moves, len(s.bodies.Bodies))
	mark := func(to uint8) {
		set := func(i int32) { s.moves[i] = to }
		s.bodies.Awake.Each(set)
		s.bodies.Driven.Each(set)
	}
	mark(1)
	listed, moves, briefs, kept := index.Resize(s.listed, len(s.pairs)+1), s.moves, s.briefs, 0
	for word := range (len(briefs) + 63) >> 6 {
		for set := s.Active.Word(word); set != 0; set &= set - 1 {
			at := word<<6 | bits.TrailingZeros64(set)
			ends := &briefs[at].bodies
			listed[kept] = int32(at)
			kept += int(moves[ends[0]] | moves[ends[1]])
		}
	}
	s.listed = listed[:kept]
	mark(0)
}

// Sift returns those of a range of the active pairs that have contacts or may get some. It notes which have parted. A
// worker may call it. Most pairs are neither, in no order, so its loops do not branch.
func (s *Pairs) Sift(first, end int, into *[SiftBatch]int32) []int32 {
	listed, parted, coarse := s.listed[first:end], s.parted[first:end], s.bodies.CoarseSwept
	briefs, leftBox := s.briefs, s.leftBox
	clear(parted)
	var left [SiftBatch]uint8
	leaving, near := 0, 0
	for k, at := range listed {
		i, j := briefs[at].bodies[0], briefs[at].bodies[1]
		left[leaving], into[near] = uint8(k), int32(k)
		leaving += int(leftBox[i] | leftBox[j])
		near += int(briefs[at].touching) | coarse[i].MayOverlap(coarse[j])
	}
	for _, k := range left[:leaving] {
		p := &briefs[listed[k]]
		parted[k] = uint8(1-overlap(s.Tree.Box(p.bodies[0]), s.Tree.Box(p.bodies[1]))) * (apart + p.touching)
	}
	kept := 0
	for _, k := range into[:near] {
		into[kept] = listed[k]
		kept += bit(parted[k] == 0)
	}
	return into[:kept]
}

// Prefetch starts to fetch a pair, and the poses of its bodies.
func (s *Pairs) Prefetch(at int32) {
	ends, pair := &s.briefs[at].bodies, bvh.Address(&s.pairs[at])
	a, b := bvh.Address(s.bodies.Pose(ends[0])), bvh.Address(s.bodies.Pose(ends[1]))
	bvh.PrefetchLines(&[8]uintptr{pair, pair + unsafe.Sizeof(Pair{}) - 1, a, a + 64, a + 128, b, b + 64, b + 128})
}

// RemoveParted removes the pairs that have parted. It leaves those that have contacts to a function. Every active pair
// must have been sifted.
func (s *Pairs) RemoveParted(removeWithContacts func(at int32)) {
	for _, i := range s.queue {
		s.leftBox[i] = 0
	}
	s.eachParted(apartWithContacts, removeWithContacts)
	s.eachParted(apart, func(at int32) {
		s.batch = append(s.batch, entry{at, s.briefs[at].bodies})
		s.release(at)
	})
	s.runShares(s.jobs.unlink)
}

func (s *Pairs) eachParted(how uint8, yield func(at int32)) {
	for k := 0; ; k++ {
		skipped := bytes.IndexByte(s.parted[k:], how)
		if skipped < 0 {
			return
		}
		k += skipped
		yield(s.listed[k])
	}
}
