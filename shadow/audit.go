package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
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
			if l.column != t.table.Get(id) || !t.listed(int32(owner), id) {
				invariants.Broken("owner %d is not in the list of column %v", owner, id)
			}
			census.Of(id).Holds++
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

// listed reports whether a search of a column finds an owner at both ends of its padded bounds, once each.
func (t *Owners) listed(owner int32, id landblock.Square) bool {
	found, box := 0, t.Padded(owner)
	for _, corner := range [...]geom.Vec3{box.Min, box.Max} {
		t.EachOver(id, geom.Box{Min: corner, Max: corner}, func(i int32) {
			if i == owner {
				found++
			}
		})
	}
	return found == 2
}
