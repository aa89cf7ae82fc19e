// Package generation numbers the handles that share an index, so that a handle from a tick that was rolled back names
// nothing else.
//
// A count will not do, since a restore takes it back. So a generation is a hash of the call that made the handle, and of
// its tick: the same call gives the same handle after a restore, and any other call gives another.
//
// Before the first tick, generations do count. A game that opens a saved snapshot builds its scene again to get its
// handles, and need not put each thing where it was first put.
package generation

import "github.com/terrane/terrane/internal/rng"

// Issuer gives out generations. It is not saved or restored. The zero value is ready.
type Issuer struct {
	// counted has the call that each counted generation went to.
	counted map[handle]uint64
}

type handle struct {
	index      int32
	generation uint32
}

// Next returns the generation after last for an index. It is never 0. call is a hash of what is being added, and tick
// is the number of ticks that have run.
func (g *Issuer) Next(index int32, last uint32, call, tick uint64) uint32 {
	if next := (handle{index, max(1, last+1)}); tick == 0 {
		if first, taken := g.counted[next]; !taken || first == call {
			if g.counted == nil {
				g.counted = map[handle]uint64{}
			}
			g.counted[next] = call
			return next.generation
		}
	}
	// The top bit keeps a hash apart from every count.
	generation := uint32(rng.Hash(call, tick, uint64(last))) | 1<<31
	if generation == last {
		generation ^= 1
	}
	return generation
}
