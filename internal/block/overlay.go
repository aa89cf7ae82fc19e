package block

import (
	"cmp"
	"slices"
)

// Destructible marks a static that can break.
type Destructible struct {
	Key      uint64
	Material string
	Voxel    float32
}

// Overlaid says what a block that has an overlay in it was made from.
type Overlaid struct {
	Base *Block
	// Stamp is a hash of the base and of what the overlay did to it. It is never 0.
	Stamp uint64
}

// Plain returns the block as it was before any overlay. b may be nil.
func (b *Block) Plain() *Block {
	if b != nil && b.Overlaid != nil {
		return b.Overlaid.Base
	}
	return b
}

// Stamp returns that of the block's overlay, or 0.
func (b *Block) Stamp() uint64 {
	if b.Overlaid == nil {
		return 0
	}
	return b.Overlaid.Stamp
}

// FindDestructible returns the mark of the static with a key, or nil.
func (b *Block) FindDestructible(key uint64) *Destructible {
	if i, ok := slices.BinarySearchFunc(b.Destructibles, key, func(d Destructible, key uint64) int { return cmp.Compare(d.Key, key) }); ok {
		return &b.Destructibles[i]
	}
	return nil
}
