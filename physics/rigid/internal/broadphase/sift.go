package broadphase

import (
	"bytes"

	"github.com/terrane/terrane/physics/rigid/internal/index"
)

// SiftBatch is the most pairs that [Pairs.Sift] takes at once.
const SiftBatch = 128

// A pair whose padded boxes have parted is one of these.
const apart, apartWithContacts = 1, 2

// sifting is the scratch in which the active pairs are sorted out.
type sifting struct {
	// listed is the active pairs. parted has the same order, and is 0 where the padded boxes still overlap.
	listed []int32
	parted []uint8
}

// ListActive readies the active pairs for Sift, and returns how many there are.
func (s *Pairs) ListActive() int {
	s.listed = s.Active.List(s.listed)
	s.parted = index.Resize(s.parted, len(s.listed))
	return len(s.listed)
}

// Sift returns those of a range of the active pairs that have contacts or may get some. It notes which have parted. A
// worker may call it. Most pairs are neither, in no order, so its loops do not branch.
func (s *Pairs) Sift(first, end int, into *[SiftBatch]int32) []int32 {
	listed, parted, poses, coarse := s.listed[first:end], s.parted[first:end], s.bodies.Poses, s.bodies.CoarseSwept
	clear(parted)
	var left [SiftBatch]uint8
	leaving, near := 0, 0
	for k, at := range listed {
		p := &s.pairs[at]
		left[leaving], into[near] = uint8(k), int32(k)
		leaving += int(s.leftBox[p.Bodies[0]] | s.leftBox[p.Bodies[1]])
		near += bit(p.FirstContact != none) | coarse[p.Bodies[0]].MayOverlap(coarse[p.Bodies[1]])
	}
	for _, k := range left[:leaving] {
		p := &s.pairs[listed[k]]
		parted[k] = uint8((1 - overlap(s.Tree.Box(p.Bodies[0]), s.Tree.Box(p.Bodies[1]))) * (apart + bit(p.FirstContact != none)))
	}
	kept := 0
	for _, k := range into[:near] {
		p := &s.pairs[listed[k]]
		into[kept] = listed[k]
		kept += (bit(p.FirstContact != none) | overlap(&poses[p.Bodies[0]].Swept, &poses[p.Bodies[1]].Swept)) & bit(parted[k] == 0)
	}
	return into[:kept]
}

// RemoveParted removes the pairs that have parted. It leaves those that have contacts to a function. Every active pair
// must have been sifted.
func (s *Pairs) RemoveParted(removeWithContacts func(at int32)) {
	for _, i := range s.queue {
		s.leftBox[i] = 0
	}
	s.eachParted(apartWithContacts, removeWithContacts)
	s.eachParted(apart, func(at int32) {
		s.batch = append(s.batch, entry{at, s.pairs[at].Bodies})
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
