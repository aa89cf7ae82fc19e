package bvh

import (
	"unsafe"

	"github.com/terrane/terrane/internal/kernel"
)

// Prefetch starts to bring the 256 bytes at p into the cache, so that other work can be done while they come. It
// reads nothing, and p may be nil.
func Prefetch[T any](p *T) {
	if kernel.SIMD {
		prefetch(uintptr(unsafe.Pointer(p)))
	}
}

// PrefetchThree is [Prefetch] for three addresses, which need not be those of anything.
func PrefetchThree(a, b, c uintptr) {
	if kernel.SIMD {
		prefetchThree(a, b, c)
	}
}

// PrefetchTwoLines starts to fetch the one cache line at each of two addresses.
func PrefetchTwoLines(a, b uintptr) {
	if kernel.SIMD {
		prefetchTwoLines(a, b)
	}
}

// PrefetchLines starts to fetch the one cache line at each of some addresses. A core waits if it is asked for many more at once.
func PrefetchLines(addresses *[8]uintptr) {
	if kernel.SIMD {
		prefetchLines(addresses)
	}
}

// Address returns where something is, for a prefetch.
func Address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
