package collision

import (
	"github.com/benbjohnson/immutable"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
)

// viewLog lists the columns that changed since the last view. It is idle until a view is asked for.
type viewLog struct {
	last  *Querier
	stale *column.Column
	count int
}

// note holds a column that changed, so that it is still there to be compared. It does not allocate.
func (v *viewLog) note(t *column.Table, c *column.Column) {
	if v.last != nil && !c.Stale {
		t.Hold(c.ID)
		c.Stale, c.NextStale, v.stale = true, v.stale, c
		v.count++
	}
}

func (v *viewLog) drain(t *column.Table, yield func(*column.Column)) {
	for v.stale != nil {
		c := v.stale
		v.stale, c.NextStale, c.Stale = c.NextStale, nil, false
		yield(c)
		t.Release(c)
	}
	v.count = 0
}

// trim goes idle again once renewing would cost more than starting over, so that a game which stops asking for
// views stops paying.
func (v *viewLog) trim(t *column.Table, resident int) {
	if v.count > 2*resident+1024 {
		v.drain(t, func(*column.Column) {})
		v.last = nil
	}
}

type idHasher struct{}

func (idHasher) Hash(id landblock.Square) uint32  { return column.Hash(id) }
func (idHasher) Equal(a, b landblock.Square) bool { return a == b }

// view returns a frozen picture of the static world, and the number of columns copied to make it.
func (r *Root) view() (*Querier, int) {
	s, v := &r.search, &r.views
	if v.last != nil && v.stale == nil && v.last.search.edits == s.edits {
		return v.last, 0
	}
	var frozen *immutable.Map[landblock.Square, *column.Column]
	copied := 0
	freeze := func(c *column.Column) {
		if copied++; c.Record == nil && len(c.Guests) == 0 {
			frozen = frozen.Delete(c.ID)
		} else {
			frozen = frozen.Set(c.ID, c.Frozen())
		}
	}
	if v.last != nil {
		frozen = v.last.search.frozen
		v.drain(&s.table, freeze)
	} else {
		frozen = immutable.NewMap[landblock.Square, *column.Column](idHasher{})
		for c := range s.table.All {
			freeze(c)
		}
	}
	v.last = new(Querier)
	v.last.search.Residency = s.Residency
	v.last.search.table, v.last.search.frozen = column.Table{}, frozen
	return v.last, copied
}
