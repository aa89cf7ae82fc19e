package collision

import (
	"slices"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Audit checks the table, the shadows and the tallies against a recount. It needs the invariants tag, without which
// the open changes are not listed.
func (r *Root) Audit() {
	s := &r.search
	census, resident, residency := column.Census{}, 0, uint64(0)
	for b := range r.Records() {
		resident, residency = resident+1, residency+b.PlacedHash()
		r.countRecord(census, b)
	}
	for _, c := range r.opened {
		c.count(census)
	}
	for c := r.views.stale; c != nil; c = c.NextStale {
		census.Of(c.ID).Holds++
	}
	s.owners.Audit(census)
	s.table.Audit(census, s.countsAround())
	invariants.Recount("resident landblocks", r.resident, resident)
	invariants.Recount("the hash of residency", r.hash, residency)
	invariants.Recount("open changes", r.journal.open, len(r.opened))
}

func (r *Root) countRecord(census column.Census, b *landblock.Record) {
	census.Of(b.Square()).Holds++
	for id := range b.Reach().All {
		if census.Of(id).Holds++; id != b.Square() {
			census.Of(id).Guests++
		}
	}
	for _, v := range b.Visits() {
		census.Of(v.Home).Holds++
		if home := r.search.table.Get(v.Home); home == nil || !home.Watchers.Has(b.Square()) {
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

// unlist takes a change that is over off the list of open ones.
func (r *Root) unlist(c *Change) {
	if invariants.On {
		r.opened = slices.DeleteFunc(r.opened, func(other *Change) bool { return other == c })
	}
}
