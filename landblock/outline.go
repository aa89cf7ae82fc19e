package landblock

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// Outline is what a world must know of a landblock's edits while they are in a store: their hash, and where they may be.
type Outline struct {
	// Parts is a hash of the statics and the layers, and Terrain of the lattice. Each is 0 if there are no such edits.
	Parts, Terrain uint64
	// The rest are what the methods of [Edits] return.
	Bounds, Reaching, LayerBounds geom.Box
	Sunk, Raised                  float64
	Levelled, Fills               bool
	Visits                        []Visit
}

// Outline returns that of the edits.
func (e *Edits) Outline(space Space) Outline {
	e = e.read()
	o := Outline{
		Parts: e.staticsHash + e.layersHash, Terrain: e.latticeHash,
		Bounds: e.Bounds(), Reaching: e.Reaching(), LayerBounds: e.LayerBounds(space), Fills: e.Fills(), Visits: e.visits,
	}
	o.Sunk, o.Raised, o.Levelled = e.Rises()
	return o
}

// Hash returns that of the edits.
func (o *Outline) Hash() uint64 {
	if o.Parts|o.Terrain == 0 && len(o.Visits) == 0 {
		return 0
	}
	return rng.Hash(o.Parts, o.Terrain, hashVisits(o.Visits)) | 1
}

// Orphans returns the keys whose edits replace or remove a static that a source's record does not have.
func (e *Edits) Orphans(source *Record) (keys []Key) {
	for key, p := range e.read().statics.All {
		if !p.added && !source.Has(key) {
			keys = append(keys, key)
		}
	}
	return keys
}
