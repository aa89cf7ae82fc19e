package landblock

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// With returns a record that has s, in place of any static with its key, and the key. It shares r's terrain and
// cells, so it costs what r's statics do. r must be Near. Damage that package destruction put in r is left out, and
// is put in again when the result is published.
func (r *Record) With(s Static) (*Record, Key, error) {
	b := r.Base()
	var part Part
	err := place(&part, b.space, &s, StaticRole)
	if err != nil {
		return nil, 0, named(r.ID(), fmt.Errorf("static: %w", err))
	}
	if s.Key == 0 {
		// A twin gets the key that Prepare would give it.
		first := deriveKey(hashPart(&part))
		key := first
		for rank := uint64(1); b.FindPart(key) != nil || b.FindRoom(key) >= 0; rank++ {
			key = deriveKey(rng.Hash(uint64(first), rank))
		}
		s.Key = key
	}
	edited, err := r.edit(s.Key, &s)
	return edited, s.Key, named(r.ID(), err)
}

// Without returns a record that lacks the static with a key. r must be Near.
func (r *Record) Without(key Key) (*Record, error) {
	if r.Base().FindPart(key) == nil {
		return nil, named(r.ID(), fmt.Errorf("no static has the key %d", key))
	}
	edited, err := r.edit(key, nil)
	return edited, named(r.ID(), err)
}

func (r *Record) edit(key Key, replacement *Static) (*Record, error) {
	old := r.Base()
	if !old.complete {
		return nil, errors.New("only its terrain is here, so its statics cannot be edited")
	}
	if p := old.FindPart(key); p != nil && p.Role != StaticRole || old.FindRoom(key) >= 0 {
		return nil, fmt.Errorf("key %d is a building's or a cell's", key)
	}
	edited := new(*old)
	edited.provenance = Provenance{}
	if replacement == nil && old.Destructible(key) != nil {
		edited.destructibles = slices.DeleteFunc(slices.Clone(old.destructibles), func(m Destructible) bool { return m.Key == key })
	}
	d := newDraft(edited)
	defer drafts.Put(d)
	d.parts = append(d.parts, old.parts...)
	next := 0
	for _, leaf := range old.ledger {
		kept := draftLeaf{Leaf: leaf, part: -1}
		if next < len(old.parts) && old.parts[next].Key == leaf.Key {
			kept.part = int32(next)
			next++
		}
		if leaf.Key != key {
			d.leaves = append(d.leaves, kept)
		}
	}
	if replacement != nil {
		if err := d.addStatic(replacement, StaticRole); err != nil {
			return nil, err
		}
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	edited.hash = hashRecord(edited)
	return edited, nil
}

// Far returns what the far ring holds of r: its terrain, shared and not copied.
func (r *Record) Far() *Record {
	b := r
	if len(b.parts)+len(b.rooms)+len(b.layers) == 0 {
		return r
	}
	far := &Record{
		bounds: geom.EmptyBox(), reach: NoRect(), square: b.square, terrain: b.terrain, visits: b.visits, space: b.space,
	}
	if b.terrain.n > 0 {
		far.ledger = []Leaf{b.ledger[len(b.ledger)-1]}
	}
	far.hash = hashRecord(far)
	return far
}
