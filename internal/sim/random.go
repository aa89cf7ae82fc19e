package sim

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/rng"
)

// Class says how a system takes part in hashes, snapshots and recordings. Its values are those of physics.Class.
type Class uint8

// The classes.
const (
	Deterministic Class = iota
	Authoritative
	Cosmetic
)

// Stream is one system's random numbers. Each follows from the seed, the name and how many came before it.
type Stream struct {
	Name  uint64 `wire:"Name"`
	Class Class  `wire:"Class"`
	Drawn uint64 `wire:"Drawn"`
}

// randomness is the streams that have been drawn from.
type randomness struct {
	Seed              uint64
	streams, cosmetic []Stream
}

// Draw returns the next number of a system's stream.
func (w *World) Draw(name string, class Class) uint64 {
	list, key := &w.streams, xxh3.HashString(name)
	if class == Cosmetic {
		list = &w.cosmetic
	}
	i := slices.IndexFunc(*list, func(s Stream) bool { return s.Name == key && s.Class == class })
	if i < 0 {
		i, *list = len(*list), append(*list, Stream{Name: key, Class: class})
	}
	s := &(*list)[i]
	s.Drawn++
	return rng.Hash(w.Seed, key, uint64(class), s.Drawn)
}

// StreamsHash covers the deterministic streams.
func (w *World) StreamsHash() (sum uint64) {
	for _, s := range w.streams {
		if s.Class == Deterministic {
			sum += rng.Hash(w.Seed, s.Name, s.Drawn)
		}
	}
	return sum
}
