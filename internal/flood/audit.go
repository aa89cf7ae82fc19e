package flood

import (
	"slices"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/invariants"
)

// Audit checks that each owner is listed in its columns and has the shadows of a flood from scratch, and adds the
// owners to a census.
func (x *Index) Audit(census column.Census) {
	for owner := range x.Shadows {
		s := &x.Shadows[owner]
		if len(s.Links) == 0 {
			continue
		}
		if s.Rect != x.Space.Under(s.Box) || len(s.Links) != s.Rect.Count() {
			invariants.Broken("owner %d is not linked to the columns under it", owner)
		}
		for i, l := range s.Links {
			id := s.Rect.At(i)
			if l.Column != x.Table.Get(id) || l.slot >= l.Column.Owners || l.Column.Owner(l.slot) != int32(owner) {
				invariants.Broken("owner %d is not in the list of column %v", owner, id)
			}
			census.Of(id).Holds++
			census.Of(id).Owners++
		}
		fresh := Shadow{Box: s.Box, Centre: s.Centre, Rect: s.Rect, Links: slices.Clone(s.Links)}
		x.flood(&fresh)
		missing := slices.ContainsFunc(fresh.Indoor, func(cell Indoor) bool { return !slices.Contains(s.Indoor, cell) })
		if missing || len(s.Indoor) != len(fresh.Indoor) || !slices.Equal(s.Links, fresh.Links) {
			invariants.Broken("owner %d has the shadows %v %v, and a flood from scratch gives %v %v", owner, s.Indoor, s.Links, fresh.Indoor, fresh.Links)
		}
	}
}
