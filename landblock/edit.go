package landblock

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// With returns a record that has s, in place of any static with its key, and the key. It is a record of its own, as if
// it had been prepared so, and costs what r's statics do. r must be Near. A world's edits and damage are left out, and
// are put in again when the result is published.
func (r *Record) With(s Static) (*Record, Key, error) {
	base, err := r.Base(), s.Shape.Err()
	if err == nil && s.Key == 0 {
		s.Key, err = FreeKey(r.space, s, base.Has)
	}
	if err != nil {
		return nil, 0, named(r.ID(), fmt.Errorf("static: %w", err))
	}
	rebuilt, err := rebuild(base, s)
	return rebuilt, s.Key, named(r.ID(), err)
}

// Without is [Record.With] for taking away the static with a key.
func (r *Record) Without(key Key) (*Record, error) {
	if r.Base().FindPart(key) == nil {
		return nil, named(r.ID(), fmt.Errorf("no static has the key %d", key))
	}
	rebuilt, err := rebuild(r.Base(), Static{Key: key})
	return rebuilt, named(r.ID(), err)
}

// FreeKey returns the key that Prepare would derive for a static, among others whose keys are taken.
func FreeKey(space Space, s Static, taken func(Key) bool) (Key, error) {
	var part Part
	if err := place(&part, space, &s, StaticRole); err != nil {
		return 0, err
	}
	first := deriveKey(hashPart(&part))
	key := first
	for rank := uint64(1); taken(key); rank++ {
		key = deriveKey(rng.Hash(uint64(first), rank))
	}
	return key, nil
}

// Has reports whether a key is that of one of r's statics, buildings, cells or layers.
func (r *Record) Has(key Key) bool { return r.leafHash(key) != 0 }

// HasStatic reports whether r has a static exactly, to the precision at which it is stored.
func (r *Record) HasStatic(s Static) bool {
	var part Part
	had := r.leafHash(s.Key)
	return had != 0 && place(&part, r.space, &s, StaticRole) == nil && hashPart(&part) == had
}

func rebuild(r *Record, s Static) (*Record, error) {
	edits, err := (*Edits)(nil).With(r.space, StaticEdit{Static: s})
	switch {
	case err != nil:
		return nil, fmt.Errorf("static: %w", err)
	case !r.complete:
		return nil, errors.New("only its terrain is here, so its statics cannot be edited")
	case !r.Editable(s.Key):
		return nil, fmt.Errorf("key %d is a building's or a cell's", s.Key)
	}
	rebuilt := r.WithEdits("", edits)
	rebuilt.destructibles = rebuilt.Destructibles()
	revision{rebuilt}.foldParts()
	rebuilt.base, rebuilt.overlays, rebuilt.provenance = nil, nil, Provenance{}
	if err := rebuilt.measureReach(); err != nil {
		return nil, err
	}
	rebuilt.total()
	return rebuilt, nil
}

// Far returns what the far ring holds of r: its terrain and its placed layers, shared and not copied.
func (r *Record) Far() *Record {
	base := r.Base()
	if base.parts.len()+len(base.rooms)+countNearLayers(base.layers) == 0 {
		return r
	}
	far := &Record{
		bounds: geom.EmptyBox(), reach: NoRect(), square: r.square, space: r.space,
		terrain: base.terrain, terrainHash: base.terrainHash, visits: base.visits, layers: placedLayers(base.layers),
	}
	for i := range far.layers {
		far.listed = append(far.listed, far.layers[i].leaf())
	}
	slices.SortFunc(far.listed, compareLeaves)
	_ = far.measureReach() // it is within the whole record's
	far.leaves = len(far.listed) + bit(far.terrain.n > 0)
	far.total()
	return far.WithOverlays(r.overlays)
}
