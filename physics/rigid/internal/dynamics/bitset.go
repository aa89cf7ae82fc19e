package dynamics

import "math/bits"

// bitset is a set of indexes, which it lists in order. used has a bit for each word that is not 0, so 4,096 that are
// absent cost a step one read.
type bitset struct {
	words []uint64 `wire:"words"`
	used  []uint64 `wire:"used"`
}

func (s *bitset) copyFrom(from *bitset) {
	s.words, s.used = append(s.words[:0], from.words...), append(s.used[:0], from.used...)
}

func (s *bitset) add(i int32) {
	for int(i>>6) >= len(s.words) {
		if s.words = append(s.words, 0); len(s.words) > len(s.used)<<6 {
			s.used = append(s.used, 0)
		}
	}
	s.words[i>>6] |= 1 << (i & 63)
	s.used[i>>12] |= 1 << (i >> 6 & 63)
}

func (s *bitset) remove(i int32) {
	if int(i>>6) < len(s.words) {
		if s.words[i>>6] &^= 1 << (i & 63); s.words[i>>6] == 0 {
			s.used[i>>12] &^= 1 << (i >> 6 & 63)
		}
	}
}

func (s *bitset) has(i int32) bool { return s.word(int(i>>6))>>(i&63)&1 != 0 }

// word returns the members from 64 times its index.
func (s *bitset) word(index int) uint64 {
	if uint(index) < uint(len(s.words)) {
		return s.words[index]
	}
	return 0
}

// eachWord yields the words that have members, in order.
func (s *bitset) eachWord(yield func(index int, set uint64) bool) {
	for group, used := range s.used {
		for ; used != 0; used &= used - 1 {
			if index := group<<6 | bits.TrailingZeros64(used); !yield(index, s.words[index]) {
				return
			}
		}
	}
}

// each yields the members in order. One that is removed meanwhile may still be yielded.
func (s *bitset) each(yield func(int32)) {
	for index, set := range s.eachWord {
		for ; set != 0; set &= set - 1 {
			yield(int32(index<<6 | bits.TrailingZeros64(set)))
		}
	}
}

// list replaces the contents of into by the members.
func (s *bitset) list(into []int32) []int32 { return s.both(s, into) }

// both replaces the contents of into by the members of two sets.
func (s *bitset) both(other *bitset, into []int32) []int32 {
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

func (s *bitset) count() (n int) {
	for _, set := range s.eachWord {
		n += bits.OnesCount64(set)
	}
	return n
}
