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
// It is a radix tree, so its shape follows from its keys alone, and a change copies one path.
type Map[K ~uint64, V comparable] struct{ root *node[V] }

// A branch reads one digit of a key. Wider digits make a change copy fewer nodes, and a search test more boxes.
const (
	digitBits = 4
	fanOut    = 1 << digitBits
)

// node is an entry if it has no children. Otherwise it is a branch, which has at least two: its keys differ from key
// only in the digit at shift, which chooses the child, and below it.
type node[V comparable] struct {
	key      uint64
	children *[fanOut]*node[V]
	value    V
	count    int32
	shift    int32
	box      geom.Box
}

// branch lets a node and its children be one allocation.
type branch[V comparable] struct {
	node[V]
	slots [fanOut]*node[V]
}

func newBranch[V comparable](n *node[V]) *node[V] {
	b := &branch[V]{node: *n}
	if n.children != nil {
		b.slots = *n.children
	}
	b.children = &b.slots
	return &b.node
}

// entryShift is an entry's shift, below that of any branch.
const entryShift = -digitBits

// parting returns the shift of the highest digit in which two keys differ, or entryShift if they are the same.
func parting(a, b uint64) int32 {
	return int32((bits.Len64(a^b)+digitBits-1)/digitBits-1) * digitBits
}

func digit(key uint64, shift int32) uint64 { return key >> (shift & 63) % fanOut }

// Len returns the number of entries.
func (m Map[K, V]) Len() int {
	if m.root == nil {
		return 0
	}
	return int(m.root.count)
}

// Bounds returns the box around those of the entries.
func (m Map[K, V]) Bounds() geom.Box {
	if m.root == nil {
		return geom.EmptyBox()
	}
	return m.root.box
}

// Get returns the value of a key.
func (m Map[K, V]) Get(key K) V {
	value, _ := m.Find(key)
	return value
}

// Find is Get that also returns the entry's box, to read, or nil if there is no entry.
func (m Map[K, V]) Find(key K) (value V, box *geom.Box) {
	n := m.root
	for n != nil && n.children != nil {
		n = n.children[digit(uint64(key), n.shift)]
	}
	if n != nil && n.key == uint64(key) {
		return n.value, &n.box
	}
	return value, nil
}

// Set changes this copy of the map. The zero value removes the key.
func (m *Map[K, V]) Set(key K, value V) { m.Place(key, value, geom.EmptyBox()) }

// Place is Set for an entry with a box.
func (m *Map[K, V]) Place(key K, value V, box geom.Box) {
	var entry *node[V]
	if value != *new(V) {
		entry = &node[V]{key: uint64(key), value: value, count: 1, shift: entryShift, box: box}
	}
	m.root = m.root.with(uint64(key), entry)
}

// Fill is Set for a map that is being built, and of which there is no copy yet. It copies no path.
func (m *Map[K, V]) Fill(key K, value V) {
	if value == *new(V) || m.Get(key) != *new(V) {
		m.Set(key, value)
		return
	}
	at := &m.root
	for n := *at; n != nil && n.children != nil && parting(n.key, uint64(key)) <= n.shift; n = *at {
		n.count, at = n.count+1, &n.children[digit(uint64(key), n.shift)]
	}
	*at = (*at).with(uint64(key), &node[V]{key: uint64(key), value: value, count: 1, shift: entryShift, box: geom.EmptyBox()})
}

// with returns the tree with an entry for a key, or none.
func (n *node[V]) with(key uint64, entry *node[V]) *node[V] {
	if n == nil || n.children == nil && n.key == key {
		return entry
	}
	if shift := parting(n.key, key); shift > n.shift {
		if entry == nil {
			return n
		}
		both := newBranch(&node[V]{key: key, count: n.count + 1, shift: shift, box: n.box.Union(entry.box)})
		both.children[digit(n.key, shift)], both.children[digit(key, shift)] = n, entry
		return both
	}
	slot := digit(key, n.shift)
	was := n.children[slot]
	now := was.with(key, entry)
	if now == was {
		return n
	}
	next := newBranch(n)
	next.children[slot] = now
	if now != nil && (was == nil || now.count > was.count) {
		// A new key only adds to the box, so the other children need not be read.
		next.count, next.box = n.count+1, n.box.Union(entry.box)
		return next
	}
	return next.summed()
}

// summed works out a new branch's count and box. It returns the child in its place if there is only one.
func (n *node[V]) summed() *node[V] {
	var last *node[V]
	n.count, n.box = 0, geom.EmptyBox()
	for _, child := range n.children {
		if child != nil {
			last, n.count, n.box = child, n.count+child.count, n.box.Union(child.box)
		}
	}
	if last.count == n.count {
		return last
	}
	return n
}

// All yields the entries.
func (m Map[K, V]) All(yield func(K, V) bool) {
	m.root.all(func(n *node[V]) bool { return yield(K(n.key), n.value) })
}

func (n *node[V]) all(yield func(*node[V]) bool) bool {
	switch {
	case n == nil:
		return true
	case n.children == nil:
		return yield(n)
	}
	for _, child := range n.children {
		if !child.all(yield) {
			return false
		}
	}
	return true
}

// Search yields the entries whose boxes are wanted, and reports whether there were any. wanted must also hold for any
// box around one that it holds for. Entries with similar keys should be near each other. With a nil yield it stops at
// the first.
func (m Map[K, V]) Search(wanted func(*geom.Box) bool, yield func(V)) bool {
	return m.root != nil && m.root.search(wanted, yield)
}

func (n *node[V]) search(wanted func(*geom.Box) bool, yield func(V)) (found bool) {
	if !wanted(&n.box) {
		return false
	}
	if n.children == nil {
		if yield != nil {
			yield(n.value)
		}
		return true
	}
	for _, child := range n.children {
		if child != nil && child.search(wanted, yield) {
			if found = true; yield == nil {
				break
			}
		}
	}
	return found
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
	case a.children == nil && b.children == nil && a.key == b.key:
		if a.value != b.value {
			yield(a.key, a.value, b.value)
		}
	default:
		shift := max(a.shift, b.shift, parting(a.key, b.key))
		was, now := a.split(shift), b.split(shift)
		for i := range fanOut {
			if was[i] != now[i] {
				compare(was[i], now[i], yield)
			}
		}
	}
}

// split divides a tree by a digit that is at least as high as its own.
func (n *node[V]) split(shift int32) (parts [fanOut]*node[V]) {
	if n.shift == shift {
		return *n.children
	}
	parts[digit(n.key, shift)] = n
	return parts
}
