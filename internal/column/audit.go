package column

import (
	"slices"

	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/landblock"
)

// Counts is what a column counts of those that refer to it.
type Counts struct {
	Holds, Promised, Guests, Expected int32
}

// Census is the counts that the table's users should have left in each column.
type Census map[landblock.Square]*Counts

// Of returns a column's counts, to add to.
func (c Census) Of(id landblock.Square) *Counts {
	if c[id] == nil {
		c[id] = new(Counts)
	}
	return c[id]
}

// Audit checks the table against a census. around says whether WholeAround is kept.
func (t *Table) Audit(census Census, around bool) {
	held := 0
	for c := range t.All {
		held++
		kept := Counts{c.holds, c.promised, int32(len(c.Guests)), int32(len(c.Expected))}
		if want := *census.Of(c.ID); kept != want || t.Get(c.ID) != c {
			invariants.Broken("column %v counts %+v, and should count %+v", c.ID, kept, want)
		}
		if c.Whole != (c.Record != nil && c.Record.Detail() == landblock.Near) || c.Plain != (c.Whole && len(c.Record.Visits()) == 0) {
			invariants.Broken("column %v misdescribes its block", c.ID)
		}
		if t.auditGuests(c); around {
			invariants.Recount("whole neighbours", c.WholeAround, t.wholeAround(c))
		}
	}
	invariants.Recount("held columns", held, len(census))
}

func (t *Table) auditGuests(c *Column) {
	fringe := float32(0)
	for i, g := range c.Guests {
		if home := t.Get(g.ID); home == nil || home == c || home.Record != g.Record || !g.Record.Reach().Has(c.ID) {
			invariants.Broken("column %v has a guest from %v that is not installed or does not reach it", c.ID, g.ID)
		}
		if slices.ContainsFunc(c.Guests[:i], func(before Guest) bool { return !before.ID.Less(g.ID) }) {
			invariants.Broken("column %v has its guests out of order", c.ID)
		}
		fringe = max(fringe, g.depth(g.Record.Space().Size))
	}
	invariants.Recount("the guests' fringe", c.Fringe, fringe)
}

func (t *Table) wholeAround(c *Column) (count uint8) {
	for id := range (landblock.Rect{Min: landblock.Square{X: c.ID.X - 1, Z: c.ID.Z - 1}, Max: landblock.Square{X: c.ID.X + 1, Z: c.ID.Z + 1}}).All {
		if other := t.Get(id); c.Whole && other != nil && other != c && other.Whole {
			count++
		}
	}
	return count
}
