package landblock

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/rng"
)

// Destructible marks a static as one that package destruction can break. It costs nothing more until then, and in a
// world without that package it never breaks.
type Destructible struct {
	// Key is that of one of the Statics: a box, a hull or a closed mesh. It is the id of its damage, so no other
	// destructible in the world may have it.
	Key Key
	// Material is a name in the table of materials. Empty means the default.
	Material string
	// Voxel is the most that a voxel's side may be, in metres. 0 means the default.
	Voxel float32
}

func markDestructibles(b *Record, marks []Destructible) error {
	b.destructibles = append([]Destructible(nil), marks...)
	slices.SortFunc(b.destructibles, func(m, n Destructible) int { return cmp.Compare(m.Key, n.Key) })
	for i, m := range b.destructibles {
		switch part := b.FindPart(m.Key); {
		case part == nil || part.Role != StaticRole:
			return fmt.Errorf("destructible %d: no static has that key", m.Key)
		case i > 0 && b.destructibles[i-1].Key == m.Key:
			return fmt.Errorf("destructible %d is listed twice", m.Key)
		case !(m.Voxel >= 0 && m.Voxel <= math.MaxFloat32):
			return fmt.Errorf("destructible %d: its voxel is %g", m.Key, m.Voxel)
		}
	}
	return nil
}

// hashMark returns 0 for nil.
func hashMark(m *Destructible) uint64 {
	if m == nil {
		return 0
	}
	return rng.Hash(uint64(m.Key), xxh3.HashString(m.Material), uint64(floatBits(m.Voxel)))
}

// Destructible returns the mark of the static with a key, or nil.
func (r *Record) Destructible(key Key) *Destructible {
	if mark := r.findMark(key); mark != nil && r.FindPart(key) != nil {
		return mark
	}
	return nil
}

// findMark also finds that of a static which an edit has removed.
func (r *Record) findMark(key Key) *Destructible {
	if i, ok := slices.BinarySearchFunc(r.destructibles, key, func(d Destructible, key Key) int { return cmp.Compare(d.Key, key) }); ok {
		return &r.destructibles[i]
	}
	return nil
}

// Destructibles returns the marks of r's statics, sorted by key. They must not be changed.
func (r *Record) Destructibles() []Destructible {
	if r.base == nil {
		return r.destructibles
	}
	return slices.DeleteFunc(slices.Clone(r.destructibles), func(m Destructible) bool { return r.FindPart(m.Key) == nil })
}
