package destruction

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/landblock"
)

// show makes some scenery the world's, and commits as one the landblocks that it changes, which must be among ids.
// prepared has records that may already be composed for it.
func (s *System) show(next *scenery, ids []landblock.ID, prepared []*landblock.Record) error {
	ids = s.spread(next, ids)
	err := s.world.Streamer().SetOverlay(systemName, overlay{s, next}, ids, prepared)
	if err == nil {
		s.shown.Store(next)
	}
	return err
}

// showEverywhere is show for a change to any damage, and to the objects of some landblocks.
func (s *System) showEverywhere(next *scenery, ids ...landblock.ID) error {
	next.sites.Since(s.shown.Load().sites, func(at place, _, _ *site) { ids = append(ids, at.id()) })
	was := s.shown.Load().wounds
	next.wounds.Since(was, func(id ID, _, _ *wound) {
		if o := next.objects.Get(id); o != nil {
			ids = append(ids, o.home)
		}
	})
	changed := func(mark landblock.Destructible) bool { return was.Get(ID(mark.Key)) != next.wounds.Get(ID(mark.Key)) }
	for record := range s.world.Root().Records() {
		if slices.ContainsFunc(record.Base().Destructibles(), changed) {
			ids = append(ids, record.ID())
		}
	}
	return s.show(next, ids, nil)
}

func compareIDs(a, b landblock.ID) int { return cmp.Compare(placeOf(a), placeOf(b)) }

// sortedIDs sorts ids in place, and drops those that repeat.
func sortedIDs(ids []landblock.ID) []landblock.ID {
	slices.SortFunc(ids, compareIDs)
	return slices.Compact(ids)
}
