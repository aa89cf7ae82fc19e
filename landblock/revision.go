package landblock

import (
	"slices"

	"github.com/terrane/terrane/internal/rng"
)

// revision is a copy of a record that is being given other edits. Nothing else has seen it, so it may be written.
type revision struct{ *Record }

// refreshPart brings one key into line with the overlays.
func (r revision) refreshPart(key Key) {
	var source Part
	if !r.base.sourceStatic(key, &source) {
		return
	}
	now := findEdit(r.overlays, key)
	if now == nil && source.Shape != nil {
		now = placedOf(&source)
	} else if now == nil {
		now = absent(key)
	}
	stored := r.storedHash(key)
	before, was := stored, r.recent.find(key)
	if was != nil {
		before = was.hash
	}
	r.count(key, before, -1)
	r.count(key, now.hash, 1)
	r.recent = r.recent.with(r.space, was, now, stored == now.hash)
}

// count adds a static with a hash to the record's totals, or takes it away. 0 is no static.
func (r revision) count(key Key, hash uint64, sign int) {
	if hash != 0 {
		r.leaves += sign
		r.hashSum += uint64(sign) * (Leaf{key, hash}.share() + hashMark(r.base.findMark(key)))
	}
}

// bound keeps the bounds of the source's statics even if they are removed, so that it does not matter how or in what
// order the edits came.
func (r revision) bound() {
	r.bounds = r.base.bounds.Union(layerBounds(r.space, r.layers))
	for i := 0; i < len(r.overlays) && r.complete; i++ {
		r.bounds = r.bounds.Union(r.overlays[i].Edits.Bounds())
	}
	if r.reach = NoRect(); !r.bounds.Empty() {
		r.reach = r.space.Under(r.bounds.Shift(r.space.Origin(r.square)))
	}
}

func (r revision) sculpt(was, now *Edits) {
	r.hashSum -= Leaf{TerrainKey, r.terrainHash}.share()
	r.terrainHash = r.base.terrainHash
	for _, o := range r.overlays {
		if o.Edits.Sculpted() {
			r.terrainHash = rng.Hash(r.terrainHash, o.Edits.latticeHash)
		}
	}
	r.hashSum += Leaf{TerrainKey, r.terrainHash}.share()
	if r.terrainHash == r.base.terrainHash {
		r.terrain, r.sculpted = r.base.terrain, nil
		return
	}
	if r.sculpted == nil {
		r.sculpted = newSculpted(&r.base.terrain, r.space.Grid().LatticeSquares())
	}
	r.sculpted = r.sculpted.with(r.overlays, was, now)
	r.terrain = r.sculpted.heightfield(r.space.Size)
}

func (r revision) gatherVisits() {
	r.hashSum -= hashVisits(r.visits)
	r.visits = slices.Clone(r.base.visits)
	for _, o := range r.overlays {
		r.visits = append(r.visits, o.Edits.visits...)
	}
	slices.SortFunc(r.visits, compareVisits)
	r.hashSum += hashVisits(r.visits)
}

func (r revision) foldParts() {
	d := newDraft(r.Record)
	defer d.release()
	d.parts = slices.AppendSeq(d.parts, r.Parts)
	d.storeParts(d.parts)
	r.recent = nil
}
