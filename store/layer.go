package store

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
)

// layer is a set of changes, at most one for each record, in the order of their kinds. Changing a copy changes no other.
type layer []table

// table is the changes of one kind. byHome leaves out the deletions.
type table struct {
	kind   Kind
	byID   changes
	byHome persist.Map[uint64, changes]
}

type changes = persist.Map[uint64, *Change]

func homeKey(id landblock.ID) uint64 { return uint64(uint32(id.J))<<32 | uint64(uint32(id.I)) }

func (l layer) find(kind Kind) (int, bool) {
	return slices.BinarySearchFunc(l, kind, func(t table, kind Kind) int { return cmp.Compare(t.kind, kind) })
}

func (l layer) of(kind Kind) table {
	if i, ok := l.find(kind); ok {
		return l[i]
	}
	return table{}
}

// with returns the layer with one more change. In a bottom layer a deletion has nothing to hide, and is not kept.
func (l layer) with(c *Change, bottom bool) layer {
	i, had := l.find(c.Kind)
	if l = slices.Clone(l); !had {
		l = slices.Insert(l, i, table{kind: c.Kind})
	}
	t := &l[i]
	if was := t.byID.Get(c.ID); was != nil && !was.Delete && (c.Delete || was.Home != c.Home) {
		t.file(was.Home, c.ID, nil)
	}
	if !c.Delete {
		t.file(c.Home, c.ID, c)
	}
	if c.Delete && bottom {
		t.byID.Set(c.ID, nil)
	} else {
		t.byID.Set(c.ID, c)
	}
	return l
}

func (t *table) file(home landblock.ID, id uint64, c *Change) {
	there := t.byHome.Get(homeKey(home))
	there.Set(id, c)
	t.byHome.Set(homeKey(home), there)
}

func (l layer) len() (n int) {
	for _, t := range l {
		n += t.byID.Len()
	}
	return n
}

// all yields the changes, in the order of their kinds and ids.
func (l layer) all(yield func(*Change) bool) {
	for _, t := range l {
		for _, c := range t.byID.All {
			if !yield(c) {
				return
			}
		}
	}
}

// stack is layers, of which each hides those after it.
type stack []layer

// get returns the change that decides a record, or nil.
func (s stack) get(kind Kind, id uint64) *Change {
	for _, l := range s {
		if c := l.of(kind).byID.Get(id); c != nil {
			return c
		}
	}
	return nil
}

// merged returns one layer that does what the stack does, to the records of a kind or with "" to all.
func (s stack) merged(kind Kind) (all layer) {
	for _, l := range slices.Backward(s) {
		if kind != "" {
			l = layer{l.of(kind)}
		}
		if all.len() == 0 && l.len() > 0 {
			all = l
			continue
		}
		for c := range l.all {
			all = all.with(c, false)
		}
	}
	return all
}

// load returns a home's records, given those beneath the stack.
func (s stack) load(kind Kind, home landblock.ID, beneath []Record) []Record {
	records := slices.DeleteFunc(beneath, func(r Record) bool { return s.get(kind, r.ID) != nil })
	for i, l := range s {
		for id, c := range l.of(kind).byHome.Get(homeKey(home)).All {
			if s[:i].get(kind, id) == nil {
				records = append(records, c.Record)
			}
		}
	}
	slices.SortFunc(records, compareRecords)
	return records
}

// find returns the records with some ids, given those beneath the stack.
func (s stack) find(kind Kind, ids []uint64, beneath []Record) (records []Record) {
	slices.SortFunc(beneath, compareRecords)
	for _, id := range ids {
		if c := s.get(kind, id); c != nil {
			if !c.Delete {
				records = append(records, c.Record)
			}
		} else if i, ok := slices.BinarySearchFunc(beneath, Record{Kind: kind, ID: id}, compareRecords); ok {
			records = append(records, beneath[i])
		}
	}
	return records
}
