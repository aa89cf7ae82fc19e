// Package persist has a persistent map: changing a copy changes no other, and two copies are compared at the cost of
// their differences.
package persist

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
)

// Map is in the order of its keys. The zero value is empty, and the zero V stands for no entry. An entry may have a
// box, and the map knows the box around them all.
//
// It is a binary radix tree, so its shape follows from its keys alone, and a change copies one path.
type Map[K ~uint64, V comparable] struct{ root *node[V] }

// node is an entry if mask is 0. Otherwise it has the keys that differ from key only in the bits of mask, and the
// highest of those chooses the child.
type node[V comparable] struct {
	key, mask uint64
	children  [2]*node[V]
	value     V
	count     int
	box       geom.Box
}

func (n *node[V]) covers(key uint64) bool { return key&^n.mask == n.key }

func (n *node[V]) side(key uint64) int {
	if key&n.mask > n.mask>>1 {
		return 1
	}
	return 0
}

// Len returns the number of entries.
func (m Map[K, V]) Len() int {
	if m.root == nil {
		return 0
	}
	return m.root.count
}

// Bounds returns the box around those of the entries.
func (m Map[K, V]) Bounds() geom.Box {
	if m.root == nil {
		return geom.EmptyBox()
	}
	return m.root.box
}

// Get returns the value of a key.
func (m Map[K, V]) Get(key K) (value V) {
	n := m.root
	for n != nil && n.mask != 0 {
		n = n.children[n.side(uint64(key))]
	}
	if n != nil && n.key == uint64(key) {
		value = n.value
	}
	return value
}

// Set changes this copy of the map. The zero value removes the key.
func (m *Map[K, V]) Set(key K, value V) { m.Place(key, value, geom.EmptyBox()) }

// Place is Set for an entry with a box.
func (m *Map[K, V]) Place(key K, value V, box geom.Box) {
	var entry *node[V]
	if value != *new(V) {
		entry = &node[V]{key: uint64(key), value: value, count: 1, box: box}
	}
	m.root = m.root.with(uint64(key), entry)
}

// with returns the tree with an entry for a key, or none.
func (n *node[V]) with(key uint64, entry *node[V]) *node[V] {
	switch {
	case n == nil || n.mask == 0 && n.key == key:
		return entry
	case !n.covers(key):
		return join(n, entry)
	}
	side := n.side(key)
	if child := n.children[side].with(key, entry); child != n.children[side] {
		return join(n.children[side^1], child)
	}
	return n
}

// join returns the tree of two that cover no key in common. b may be nil.
func join[V comparable](a, b *node[V]) *node[V] {
	if b == nil {
		return a
	}
	if a.key > b.key {
		a, b = b, a
	}
	mask := ^uint64(0) >> bits.LeadingZeros64(a.key^b.key)
	return &node[V]{key: a.key &^ mask, mask: mask, children: [2]*node[V]{a, b}, count: a.count + b.count, box: a.box.Union(b.box)}
}

// All yields the entries.
func (m Map[K, V]) All(yield func(K, V) bool) {
	m.root.all(func(n *node[V]) bool { return yield(K(n.key), n.value) })
}

func (n *node[V]) all(yield func(*node[V]) bool) bool {
	switch {
	case n == nil:
		return true
	case n.mask == 0:
		return yield(n)
	}
	return n.children[0].all(yield) && n.children[1].all(yield)
}

// Search yields the entries whose boxes are wanted, and reports whether there were any. wanted must also hold for any
// box around one that it holds for. Entries with similar keys should be near each other. With a nil yield it stops at
// the first.
func (m Map[K, V]) Search(wanted func(*geom.Box) bool, yield func(V)) bool {
	return m.root != nil && m.root.search(wanted, yield)
}

func (n *node[V]) search(wanted func(*geom.Box) bool, yield func(V)) bool {
	switch {
	case !wanted(&n.box):
		return false
	case n.mask != 0:
		found := n.children[0].search(wanted, yield)
		return found && yield == nil || n.children[1].search(wanted, yield) || found
	case yield != nil:
		yield(n.value)
	}
	return true
}

// Since yields, in order, each key whose value is not the same in an earlier map.
func (m Map[K, V]) Since(earlier Map[K, V], yield func(key K, was, now V)) {
	compare(earlier.root, m.root, func(key uint64, was, now V) { yield(K(key), was, now) })
}

func compare[V comparable](a, b *node[V], yield func(key uint64, was, now V)) {
	var none V
	switch {
	case a == b:
	case a == nil:
		b.all(func(n *node[V]) bool { yield(n.key, none, n.value); return true })
	case b == nil:
		a.all(func(n *node[V]) bool { yield(n.key, n.value, none); return true })
	case a.mask|b.mask == 0 && a.key == b.key:
		if a.value != b.value {
			yield(a.key, a.value, b.value)
		}
	default:
		mask := max(a.mask, b.mask, ^uint64(0)>>bits.LeadingZeros64(a.key^b.key))
		was, now := a.halves(mask), b.halves(mask)
		compare(was[0], now[0], yield)
		compare(was[1], now[1], yield)
	}
}

// halves splits a tree by the highest bit of a mask that is at least its own.
func (n *node[V]) halves(mask uint64) [2]*node[V] {
	switch {
	case n.mask == mask:
		return n.children
	case n.key&mask > mask>>1:
		return [2]*node[V]{nil, n}
	}
	return [2]*node[V]{n, nil}
}
