// Package column is the active root's table: for each landblock that anything refers to, what is installed
// there, what reaches in from elsewhere, and which owners want it.
package column

import (
	"github.com/terrane/terrane/landblock"
)

const (
	pageShift = 3
	pageSide  = 1 << pageShift
	// Emptied pages are kept for reuse, up to this number.
	sparePages = 64
)

type page struct {
	columns [pageSide * pageSide]Column
	holds   int
}

type slot struct {
	key  landblock.Square
	page *page
}

// Table finds columns by id. They lie in square pages, and a small open-addressed table finds those. A column
// stays at one address for as long as it is held. The zero Table is empty.
type Table struct {
	slots []slot
	pages int
	spare []*page
}

func pageOf(id landblock.Square) landblock.Square {
	return landblock.Square{X: id.X >> pageShift, Z: id.Z >> pageShift}
}

func within(id landblock.Square) int32 { return id.Z&(pageSide-1)<<pageShift | id.X&(pageSide-1) }

// Hash spreads ids over 32 bits.
func Hash(id landblock.Square) uint32 {
	return uint32((uint64(uint32(id.X))<<32 | uint64(uint32(id.Z))) * 0x9e3779b97f4a7c15 >> 32 * 0x9e3779b97f4a7c15 >> 32)
}

// find returns the slot that has a key, or the free one where it would go.
func (t *Table) find(key landblock.Square) int {
	mask := len(t.slots) - 1
	i := int(Hash(key)) & mask
	for t.slots[i].page != nil && t.slots[i].key != key {
		i = (i + 1) & mask
	}
	return i
}

// Get returns a column, which may be blank, or nil.
func (t *Table) Get(id landblock.Square) *Column {
	if t.pages == 0 {
		return nil
	}
	if p := t.slots[t.find(pageOf(id))].page; p != nil {
		return &p.columns[within(id)]
	}
	return nil
}

// Hold returns a column and keeps it in the table until a matching Release. It may allocate.
func (t *Table) Hold(id landblock.Square) *Column {
	if 4*t.pages >= len(t.slots) {
		t.grow()
	}
	s := &t.slots[t.find(pageOf(id))]
	if s.page == nil {
		if last := len(t.spare) - 1; last >= 0 {
			s.page, t.spare = t.spare[last], t.spare[:last]
		} else {
			s.page = new(page)
		}
		s.key = pageOf(id)
		t.pages++
	}
	c := &s.page.columns[within(id)]
	if c.holds == 0 {
		c.ID, c.page, c.Watchers = id, s.page, landblock.NoRect()
		s.page.holds++
	}
	c.holds++
	return c
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]slot, max(64, 2*len(old)))
	for _, s := range old {
		if s.page != nil {
			t.slots[t.find(s.key)] = s
		}
	}
	if t.spare == nil {
		t.spare = make([]*page, 0, sparePages)
	}
}

// Release undoes one Hold. It does not allocate.
func (t *Table) Release(c *Column) {
	if c.holds--; c.holds > 0 {
		return
	}
	if c.page.holds--; c.page.holds > 0 {
		return
	}
	if len(t.spare) < cap(t.spare) {
		t.spare = append(t.spare, c.page)
	}
	t.pages--
	// Close the gap: each entry after it in the run is placed again.
	mask, i := len(t.slots)-1, t.find(pageOf(c.ID))
	t.slots[i] = slot{}
	for i = (i + 1) & mask; t.slots[i].page != nil; i = (i + 1) & mask {
		s := t.slots[i]
		t.slots[i] = slot{}
		t.slots[t.find(s.key)] = s
	}
}

// All yields every held column, in no useful order.
func (t *Table) All(yield func(*Column) bool) {
	for _, s := range t.slots {
		if s.page == nil {
			continue
		}
		for i := range s.page.columns {
			if c := &s.page.columns[i]; c.holds > 0 && !yield(c) {
				return
			}
		}
	}
}
