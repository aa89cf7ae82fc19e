package index

import (
	"math/bits"
)

// Set is a bit set of indexes, which it lists in order. used has a bit for each word that is not 0, so it takes one
// read to skip 4,096 absent indexes.
type Set struct {
	words []uint64 `wire:"words"`
	used  []uint64 `wire:"used"`
}

// CopyFrom makes s the same as from, reusing its memory.
func (s *Set) CopyFrom(from *Set) {
	s.words, s.used = append(s.words[:0], from.words...), append(s.used[:0], from.used...)
}

// Add adds an index.
func (s *Set) Add(i int32) {
	for int(i>>6) >= len(s.words) {
		if s.words = append(s.words, 0); len(s.words) > len(s.used)<<6 {
			s.used = append(s.used, 0)
		}
	}
	s.words[i>>6] |= 1 << (i & 63)
	s.used[i>>12] |= 1 << (i >> 6 & 63)
}

// Remove removes an index, if it is there.
func (s *Set) Remove(i int32) {
	if int(i>>6) < len(s.words) {
		if s.words[i>>6] &^= 1 << (i & 63); s.words[i>>6] == 0 {
			s.used[i>>12] &^= 1 << (i >> 6 & 63)
		}
	}
}

// Has reports whether an index is in the set.
func (s *Set) Has(i int32) bool { return s.Word(int(i>>6))>>(i&63)&1 != 0 }

// Unused reports whether nothing has ever been added.
func (s *Set) Unused() bool { return len(s.words) == 0 }

// Word returns, as bits, the 64 members from 64·index.
func (s *Set) Word(index int) uint64 {
	if uint(index) < uint(len(s.words)) {
		return s.words[index]
	}
	return 0
}

// EachWord yields the words that have members, in order.
func (s *Set) EachWord(yield func(index int, set uint64) bool) {
	for group, used := range s.used {
		for ; used != 0; used &= used - 1 {
			if index := group<<6 | bits.TrailingZeros64(used); !yield(index, s.words[index]) {
				return
			}
		}
	}
}

// Each yields the members in order. One that is removed meanwhile may still be yielded.
func (s *Set) Each(yield func(int32)) {
	for index, set := range s.EachWord {
		for ; set != 0; set &= set - 1 {
			yield(int32(index<<6 | bits.TrailingZeros64(set)))
		}
	}
}

// List replaces the contents of into by the members.
func (s *Set) List(into []int32) []int32 { return s.ListBoth(s, into) }

// ListBoth replaces the contents of into by the indexes that are in both sets.
func (s *Set) ListBoth(other *Set, into []int32) []int32 {
	into = into[:0]
	for group := range min(len(s.used), len(other.used)) {
		for used := s.used[group] & other.used[group]; used != 0; used &= used - 1 {
			index := group<<6 | bits.TrailingZeros64(used)
			for set := s.words[index] & other.words[index]; set != 0; set &= set - 1 {
				into = append(into, int32(index<<6|bits.TrailingZeros64(set)))
			}
		}
	}
	return into
}

// Count returns the number of members.
func (s *Set) Count() (n int) {
	for _, set := range s.EachWord {
		n += bits.OnesCount64(set)
	}
	return n
}
