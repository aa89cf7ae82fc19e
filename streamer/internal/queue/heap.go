package queue

import "container/heap"

// Key orders the items of a heap, by its first number and then its second.
type Key [2]int64

// Place is where one item is in one heap. The item keeps it, so that it can be moved or removed without a search.
type Place[T any] struct {
	item T
	key  Key
	at   int // its index plus one, or 0 if it is not in the heap
}

// Filed reports whether the item is in the heap.
func (p *Place[T]) Filed() bool { return p.at != 0 }

// Heap gives out the item with the least key. The zero value is empty.
type Heap[T any] struct{ places places[T] }

// Len returns the number of items.
func (h *Heap[T]) Len() int { return len(h.places) }

// First returns the item with the least key, if there is one.
func (h *Heap[T]) First() (item T, ok bool) {
	if len(h.places) == 0 {
		return item, false
	}
	return h.places[0].item, true
}

// File puts an item in the heap or moves it to a new key, or if it does not belong there takes it out.
func (h *Heap[T]) File(p *Place[T], item T, key Key, belongs bool) {
	switch {
	case belongs && !p.Filed():
		p.item, p.key = item, key
		heap.Push(&h.places, p)
	case belongs && p.key != key:
		p.key = key
		heap.Fix(&h.places, p.at-1)
	case !belongs && p.Filed():
		heap.Remove(&h.places, p.at-1)
	}
}

// places implements heap.Interface.
type places[T any] []*Place[T]

func (s *places[T]) Len() int { return len(*s) }

func (s *places[T]) Less(i, j int) bool {
	a, b := &(*s)[i].key, &(*s)[j].key
	return a[0] < b[0] || a[0] == b[0] && a[1] < b[1]
}

func (s *places[T]) Swap(i, j int) {
	a, b := (*s)[i], (*s)[j]
	(*s)[i], (*s)[j], a.at, b.at = b, a, j+1, i+1
}

func (s *places[T]) Push(place any) {
	p := place.(*Place[T])
	*s = append(*s, p)
	p.at = len(*s)
}

func (s *places[T]) Pop() any {
	last := len(*s) - 1
	p := (*s)[last]
	(*s)[last], *s, p.at = nil, (*s)[:last], 0
	return p
}
