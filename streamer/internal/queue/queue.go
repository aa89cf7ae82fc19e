// Package queue has the queues in which the streamer's work waits. They reuse their memory.
package queue

// FIFO is a first-in, first-out queue. The zero value is empty.
type FIFO[T any] struct {
	items []T
	head  int
}

// Items returns what waits, oldest first.
func (q *FIFO[T]) Items() []T { return q.items[q.head:] }

// Push adds an item at the back.
func (q *FIFO[T]) Push(item T) {
	if len(q.items) == cap(q.items) && 2*q.head >= len(q.items) {
		n := copy(q.items, q.Items())
		clear(q.items[n:])
		q.items, q.head = q.items[:n], 0
	}
	q.items = append(q.items, item)
}

// Pop takes the oldest item, if there is one.
func (q *FIFO[T]) Pop() (item T, ok bool) {
	if q.head == len(q.items) {
		return item, false
	}
	item, q.items[q.head] = q.items[q.head], item
	q.head++
	return item, true
}

// DropLast removes the n newest items.
func (q *FIFO[T]) DropLast(n int) {
	clear(q.items[len(q.items)-n:])
	q.items = q.items[:len(q.items)-n]
}
