// Package index has the containers that the stages of a step share. All of them hold indexes into flat slices, so
// state can be copied whole, and is visited in the same order on every run.
package index

// None ends a list of indexes.
const None = -1

// Span is a range of indexes.
type Span struct {
	First int32 `wire:"first"`
	End   int32 `wire:"end"`
}

// Resize returns s with n items. Those that it had are kept, and it grows by more than it must.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return append(make([]T, 0, n+n/2+8), s[:cap(s)]...)[:n]
	}
	return s[:n]
}

// Take returns the index of a free item, which keeps what it last held.
func Take[T any](items *[]T, free *[]int32) int32 {
	if last := len(*free) - 1; last >= 0 {
		i := (*free)[last]
		*free = (*free)[:last]
		return i
	}
	var zero T
	*items = Resize(*items, len(*items)+1)
	(*items)[len(*items)-1] = zero
	return int32(len(*items) - 1)
}

// Forest is a union-find structure: it holds each index's parent. A group's root is its lowest index.
type Forest []int32

// Root returns the root of an index's group.
func (f Forest) Root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// Unite merges the groups of two indexes.
func (f Forest) Unite(i, j int32) {
	i, j = f.Root(i), f.Root(j)
	f[max(i, j)] = min(i, j)
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
