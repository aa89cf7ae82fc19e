package scene

import (
	"slices"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Audit checks the table, the shadows and the tallies against a recount. It needs the invariants tag, without which
// the open changes are not listed.
func (s *Scene) Audit() {
	census, resident, residency := column.Census{}, 0, uint64(0)
	for b := range s.Records {
		resident, residency = resident+1, residency+b.PlacedHash()
		s.countBlock(census, b)
	}
	for _, c := range s.opened {
		c.count(census)
	}
	for c := s.views.stale; c != nil; c = c.NextStale {
		census.Of(c.ID).Holds++
	}
	s.Shadows.Audit(census)
	s.table.Audit(census, s.countsAround())
	s.auditOwners()
	invariants.Recount("resident landblocks", s.Resident, resident)
	invariants.Recount("the hash of residency", s.Residency, residency)
	invariants.Recount("open changes", s.journal.open, len(s.opened))
}

func (s *Scene) countBlock(census column.Census, b *landblock.Record) {
	census.Of(b.Square()).Holds++
	for id := range b.Reach().All {
		if census.Of(id).Holds++; id != b.Square() {
			census.Of(id).Guests++
		}
	}
	for _, v := range b.Visits() {
		census.Of(v.Home).Holds++
		if home := s.table.Get(v.Home); home == nil || !home.Watchers.Has(b.Square()) {
			invariants.Broken("landblock %v does not watch the home of its visitor, %v", b.Square(), v.Home)
		}
	}
}

func (c *Change) count(census column.Census) {
	census.Of(c.home.ID).Holds++
	for _, col := range c.reached {
		counts := census.Of(col.ID)
		if counts.Holds++; col != c.home {
			counts.Promised++
		}
		if c.New.RoomTree() != nil {
			counts.Expected++
		}
	}
	for i := range c.watched {
		census.Of(c.New.Visits()[i].Home).Holds++
	}
}

func (s *Scene) auditOwners() {
	unused := 0
	for i := range s.Owners {
		switch o, kept := &s.Owners[i], &s.Shadows.Shadows[i]; {
		case (o.Kind != 0) != (len(kept.Links) > 0):
			invariants.Broken("owner %d is in use without shadows, or has them unused", i)
		case o.Kind == 0:
			unused++
		case !kept.Box.Contains(o.Bounds):
			invariants.Broken("owner %d, at %v, is outside its padded bounds, %v", i, o.Bounds, kept.Box)
		}
	}
	invariants.Recount("free owners", len(s.free), unused)
}

// unlist takes a change that is over off the list of open ones.
func (s *Scene) unlist(c *Change) {
	if invariants.On {
		s.opened = slices.DeleteFunc(s.opened, func(other *Change) bool { return other == c })
	}
}
