// Package recent keeps the last few of something, for a tool that watches and must not take them from the game.
package recent

// Log is the last 16 items.
type Log[T any] struct {
	items [16]T
	added uint64
}

// Add appends an item.
func (l *Log[T]) Add(item T) {
	l.items[l.added%uint64(len(l.items))] = item
	l.added++
}

// Since appends the kept items that came after the first seen, and returns how many there have been in all.
func (l *Log[T]) Since(to []T, seen uint64) ([]T, uint64) {
	kept := uint64(len(l.items))
	for i := max(seen, l.added-min(l.added, kept)); i < l.added; i++ {
		to = append(to, l.items[i%kept])
	}
	return to, l.added
}

// Handle is embedded in governor.Governor, and keeps its Log out of the public API: [Of] returns it.
type Handle[T any] struct{ log Log[T] } //nolint:unused // Of reaches it, through a generic interface

func (h *Handle[T]) inside() *Log[T] { return &h.log } //nolint:unused // the same

// Of returns the log of a *governor.Governor.
func Of[T any](g interface{ inside() *Log[T] }) *Log[T] { return g.inside() }
