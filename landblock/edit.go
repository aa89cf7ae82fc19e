package landblock

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/block"
	"github.com/terrane/terrane/internal/rng"
)

// With returns a record that has s, in place of any static with its key, and the key. It shares r's terrain and
// cells, so it costs what r's statics do. r must be Near. Damage that package destruction put in r is left out, and
// is put in again when the result is published.
func (r *Record) With(s Static) (*Record, Key, error) {
	b := r.block().Plain()
	var part block.Part
	err := place(&part, b.Space, &s, block.Static)
	if err != nil {
		return nil, 0, named(r.ID(), fmt.Errorf("static: %w", err))
	}
	if s.Key == 0 {
		// A twin gets the key that Prepare would give it.
		first := deriveKey(hashPart(&part))
		key := first
		for rank := uint64(1); b.FindPart(key) != nil || b.FindCell(key) >= 0; rank++ {
			key = deriveKey(rng.Hash(first, rank))
		}
		s.Key = Key(key)
	}
	edited, err := r.edit(s.Key, &s)
	return edited, s.Key, named(r.ID(), err)
}

// Without returns a record that lacks the static with a key. r must be Near.
func (r *Record) Without(key Key) (*Record, error) {
	if r.block().Plain().FindPart(uint64(key)) == nil {
		return nil, named(r.ID(), fmt.Errorf("no static has the key %d", key))
	}
	edited, err := r.edit(key, nil)
	return edited, named(r.ID(), err)
}

func (r *Record) edit(key Key, replacement *Static) (*Record, error) {
	old := r.block().Plain()
	if !old.Complete {
		return nil, errors.New("only its terrain is here, so its statics cannot be edited")
	}
	if p := old.FindPart(uint64(key)); p != nil && p.Role != block.Static || old.FindCell(uint64(key)) >= 0 {
		return nil, fmt.Errorf("key %d is a building's or a cell's", key)
	}
	edited := new(Record)
	*edited.block() = *old
	edited.block().Streamed = 0
	if replacement == nil && old.FindDestructible(uint64(key)) != nil {
		edited.block().Destructibles = slices.DeleteFunc(slices.Clone(old.Destructibles), func(m block.Destructible) bool { return m.Key == uint64(key) })
	}
	d := newDraft(edited.block())
	defer drafts.Put(d)
	d.parts = append(d.parts, old.Parts...)
	next := 0
	for _, leaf := range old.Leaves {
		kept := draftLeaf{Leaf: leaf, part: -1}
		if next < len(old.Parts) && old.Parts[next].Key == leaf.Key {
			kept.part = int32(next)
			next++
		}
		if leaf.Key != uint64(key) {
			d.leaves = append(d.leaves, kept)
		}
	}
	if replacement != nil {
		if err := d.addStatic(replacement, block.Static); err != nil {
			return nil, err
		}
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	return edited, nil
}

// Far returns what the far ring holds of r: its terrain, shared and not copied.
func (r *Record) Far() *Record {
	b := r.block()
	if len(b.Parts)+len(b.Cells) == 0 {
		return r
	}
	far := new(Record)
	*far.block() = block.Block{
		Bounds: geom.EmptyBox(), Reach: block.NoRect(), ID: b.ID, Ground: b.Ground, Visitors: b.Visitors, Space: b.Space,
	}
	if b.Ground.N > 0 {
		far.block().Leaves = []block.Leaf{b.Leaves[len(b.Leaves)-1]}
	}
	far.block().Hash = hashBlock(far.block())
	return far
}
