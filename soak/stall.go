package soak

import (
	"slices"
	"time"

	"github.com/terrane/terrane/internal/rng"
)

// Some machines stall a running thread, in an interrupt or in the hypervisor, and count that as its CPU time.
const (
	stallSearch = 2 * time.Second
	// stallSlice is the rounds of arithmetic in about one frame's CPU time.
	stallSlice = 1 << 19
)

// longestStall repeats the same arithmetic for a while, and returns how much longer it took at worst than usually.
func longestStall(clock func() time.Duration) time.Duration {
	var times []time.Duration
	for sum, began := uint64(0), time.Now(); time.Since(began) < stallSearch || sum == 0; {
		started := clock()
		for i := range uint64(stallSlice) {
			sum = rng.Hash(sum, i)
		}
		times = append(times, clock()-started)
	}
	slices.Sort(times)
	return times[len(times)-1] - times[len(times)/2]
}
