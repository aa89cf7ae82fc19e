package destruction

import "github.com/benbjohnson/immutable"

// table is a persistent map, in the order of its keys. The zero value is empty.
type table[K ~uint64, V any] struct {
	m *immutable.SortedMap[uint64, V]
}

func (t table[K, V]) len() int {
	if t.m == nil {
		return 0
	}
	return t.m.Len()
}

// get returns the zero value for a key that is absent.
func (t table[K, V]) get(key K) (value V) {
	if t.m != nil {
		value, _ = t.m.Get(uint64(key))
	}
	return value
}

// set changes this copy of the table, and no other. Unless keep is true, it removes the key.
func (t *table[K, V]) set(key K, value V, keep bool) {
	if t.m == nil {
		t.m = immutable.NewSortedMap[uint64, V](nil)
	}
	if keep {
		t.m = t.m.Set(uint64(key), value)
	} else {
		t.m = t.m.Delete(uint64(key))
	}
}

func (t table[K, V]) all(yield func(K, V) bool) {
	if t.len() == 0 {
		return
	}
	for each := t.m.Iterator(); !each.Done(); {
		if key, value, _ := each.Next(); !yield(K(key), value) {
			return
		}
	}
}

// differences calls visit for each key whose value is not the same in two tables.
func differences[K ~uint64, V comparable](from, to table[K, V], visit func(key K, was, now V)) {
	if from == to {
		return
	}
	var none V
	for key, was := range from.all {
		if now := to.get(key); now != was {
			visit(key, was, now)
		}
	}
	for key, now := range to.all {
		if from.get(key) == none {
			visit(key, none, now)
		}
	}
}
