package shadow

import (
	"slices"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/invariants"
)

// Audit checks that each owner is listed in its columns and has the shadows of a flood from scratch, and adds the
// owners to a census.
func (t *Owners) Audit(census column.Census) {
	t.auditPlacements()
	for owner := range t.shadows {
		s := &t.shadows[owner]
		if len(s.links) == 0 {
			continue
		}
		if s.rect != t.space.Under(s.box) || len(s.links) != s.rect.Count() {
			invariants.Broken("owner %d is not linked to the columns under it", owner)
		}
		for i, l := range s.links {
			id := s.rect.At(i)
			if l.column != t.table.Get(id) || l.slot >= l.column.Owners || l.column.Owner(l.slot) != int32(owner) {
				invariants.Broken("owner %d is not in the list of column %v", owner, id)
			}
			census.Of(id).Holds++
			census.Of(id).Owners++
		}
		fresh := shadows{box: s.box, centre: s.centre, rect: s.rect, links: slices.Clone(s.links)}
		t.flood(&fresh)
		missing := slices.ContainsFunc(fresh.indoor, func(cell indoorCell) bool { return !slices.Contains(s.indoor, cell) })
		if missing || len(s.indoor) != len(fresh.indoor) || !slices.Equal(s.links, fresh.links) {
			invariants.Broken("owner %d has the shadows %v %v, and a flood from scratch gives %v %v", owner, s.indoor, s.links, fresh.indoor, fresh.links)
		}
	}
}

func (t *Owners) auditPlacements() {
	unused := 0
	for i := range t.placements {
		switch o, s := &t.placements[i], &t.shadows[i]; {
		case (o.Kind != Free) != (len(s.links) > 0):
			invariants.Broken("owner %d is in use without shadows, or has them unused", i)
		case o.Kind == Free:
			unused++
		case !s.box.Contains(o.Bounds):
			invariants.Broken("owner %d, at %v, is outside its padded bounds, %v", i, o.Bounds, s.box)
		}
	}
	invariants.Recount("free owners", len(t.free), unused)
}
