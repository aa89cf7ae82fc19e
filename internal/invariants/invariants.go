// Package invariants switches the expensive self-checks, which the build tag of that name turns on. Each is in its
// package's audit.go, works something out again the slow way, and panics if what was kept differs. They allocate.
//
// Call one only under `if invariants.On`, so that without the tag the compiler drops it.
package invariants

import "fmt"

// Broken panics with what a check has found.
func Broken(format string, args ...any) {
	panic("terrane: broken invariant: " + fmt.Sprintf(format, args...))
}

// Recount is Broken if something that is kept differs from what it should be.
func Recount[T comparable](what string, kept, recounted T) {
	if kept != recounted {
		Broken("%s: kept %+v, recounted %+v", what, kept, recounted)
	}
}
