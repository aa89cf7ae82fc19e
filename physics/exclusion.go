package physics

import (
	"slices"

	"github.com/terrane/terrane/internal/digest"
)

// exclusion is why a body does not collide with another: the game has said so, or some joints do.
type exclusion struct {
	other, joints int32
	ignored       bool
}

func (e exclusion) holds() bool { return e.ignored || e.joints > 0 }

// exclusions is the pairs of bodies that do not collide. It is indexed by body, as far as any has been in one. Both bodies
// list a pair, in the order of the other's index.
type exclusions [][]exclusion

// of returns a body's list.
func (x exclusions) of(i int32) []exclusion {
	if int(i) < len(x) {
		return x[i]
	}
	return nil
}

// searchExclusions returns where a body is in a list, or would be. The broad phase calls it for each candidate pair, so it
// takes no function to compare with.
func searchExclusions(list []exclusion, other int32) (at int, found bool) {
	for end := len(list); at < end; {
		if middle := (at + end) >> 1; list[middle].other < other {
			at = middle + 1
		} else {
			end = middle
		}
	}
	return at, at < len(list) && list[at].other == other
}

// between returns what keeps two bodies apart, which may be nothing.
func (x exclusions) between(i, j int32) exclusion {
	list := x.of(i)
	if at, found := searchExclusions(list, j); found {
		return list[at]
	}
	return exclusion{}
}

// set replaces what keeps two bodies apart. Taking a reason away does not allocate.
func (x *exclusions) set(i, j int32, e exclusion) {
	for int(max(i, j)) >= len(*x) {
		*x = append(*x, nil)
	}
	for _, ends := range [...][2]int32{{i, j}, {j, i}} {
		list := &(*x)[ends[0]]
		e.other = ends[1]
		switch at, found := searchExclusions(*list, e.other); {
		case found && e.holds():
			(*list)[at] = e
		case found:
			*list = slices.Delete(*list, at, at+1)
		case e.holds():
			*list = slices.Insert(*list, at, e)
		}
	}
}

func (x *exclusions) setIgnored(i, j int32, ignored bool) {
	x.set(i, j, exclusion{joints: x.between(i, j).joints, ignored: ignored})
}

// removeExclusions forgets the pairs of a body that is being removed.
func (w *BodyTable) removeExclusions(i int32) {
	for _, e := range slices.Backward(w.exclusions.of(i)) {
		w.exclusions.set(i, e.other, exclusion{})
		w.Owners.Touch(e.other)
	}
}

// appendIgnored appends the pairs that the game has set, in order.
func (x exclusions) appendIgnored(pairs [][2]int32) [][2]int32 {
	for i, list := range x {
		for _, e := range list {
			if e.ignored && e.other > int32(i) {
				pairs = append(pairs, [2]int32{int32(i), e.other})
			}
		}
	}
	return pairs
}

// reset leaves only some ignored pairs, and keeps its memory.
func (x *exclusions) reset(ignored [][2]int32) {
	for i, list := range *x {
		(*x)[i] = list[:0]
	}
	for _, pair := range ignored {
		x.setIgnored(pair[0], pair[1], true)
	}
}

type (
	hashedGroup   struct{ group Group }
	hashedIgnored struct{ ignores int32 }
)

var (
	groupDigest   = digest.Of[hashedGroup]()
	ignoredDigest = digest.Of[hashedIgnored]()
)

// digestFilter takes into a tally a body's group and what it ignores. Joints hash their own part.
func (w *BodyTable) digestFilter(t *digest.Tally, i int32) {
	if group := w.Bodies[i].Group; group != 0 {
		groupDigest.Add(t, "body", &hashedGroup{group})
	}
	for _, e := range w.exclusions.of(i) {
		if e.ignored {
			ignoredDigest.Add(t, "body", &hashedIgnored{e.other})
		}
	}
}
