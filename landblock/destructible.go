package landblock

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/block"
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

func markDestructibles(b *block.Block, marks []Destructible) error {
	for _, m := range marks {
		b.Destructibles = append(b.Destructibles, block.Destructible{Key: uint64(m.Key), Material: m.Material, Voxel: m.Voxel})
	}
	slices.SortFunc(b.Destructibles, func(m, n block.Destructible) int { return cmp.Compare(m.Key, n.Key) })
	for i, m := range b.Destructibles {
		switch part := b.FindPart(m.Key); {
		case part == nil || part.Role != block.Static:
			return fmt.Errorf("destructible %d: no static has that key", m.Key)
		case i > 0 && b.Destructibles[i-1].Key == m.Key:
			return fmt.Errorf("destructible %d is listed twice", m.Key)
		case !(m.Voxel >= 0 && m.Voxel <= math.MaxFloat32):
			return fmt.Errorf("destructible %d: its voxel is %g", m.Key, m.Voxel)
		}
	}
	if marks != nil {
		b.Hash = hashBlock(b)
	}
	return nil
}

func hashDestructibles(b *block.Block) (sum uint64) {
	for _, m := range b.Destructibles {
		sum += rng.Hash(m.Key, xxh3.HashString(m.Material), uint64(floatBits(m.Voxel)))
	}
	return sum
}
