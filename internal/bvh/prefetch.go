package bvh

import (
	"unsafe"

	"github.com/terrane/terrane/internal/kernel"
)

// Prefetch starts to bring the 256 bytes at p into the cache, so that other work can be done while they come. It
// reads nothing, and p may be nil.
func Prefetch[T any](p *T) {
	if kernel.AVX2 {
		prefetch(uintptr(unsafe.Pointer(p)))
	}
}

// PrefetchThree is [Prefetch] for three addresses, which need not be those of anything.
func PrefetchThree(a, b, c uintptr) {
	if kernel.AVX2 {
		prefetchThree(a, b, c)
	}
}
