package landblock

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// Overlaid is the edits that one overlay makes to a record. Overlays apply in the order of their names.
type Overlaid struct {
	Name  string
	Edits *Edits
}

// Base returns r as it is without edits. r may be nil.
func (r *Record) Base() *Record {
	if r != nil && r.base != nil {
		return r.base
	}
	return r
}

// Overlays returns the edits that r has. The slice must not be changed.
func (r *Record) Overlays() []Overlaid { return r.overlays }

func findOverlay(overlays []Overlaid, name string) (int, bool) {
	return slices.BinarySearchFunc(overlays, name, func(o Overlaid, name string) int { return cmp.Compare(o.Name, name) })
}

// Edits returns those that r has from the overlay with a name.
func (r *Record) Edits(name string) *Edits {
	if i, ok := findOverlay(r.overlays, name); ok {
		return r.overlays[i].Edits
	}
	return nil
}

// WithEdits returns a record that has some edits in place of those that r has from the overlay with a name. It shares
// all else with r, and costs only how the two edits differ. An edit of a key that is not a static's has no effect, and
// nor has one of terrain that is not there.
func (r *Record) WithEdits(name string, edits *Edits) *Record {
	was := r.Edits(name)
	if was == edits {
		return r
	}
	overlays := append(make([]Overlaid, 0, len(r.overlays)+1), r.overlays...)
	i, had := findOverlay(r.overlays, name)
	if had {
		overlays = slices.Delete(overlays, i, i+1)
	}
	if edits != nil {
		overlays = slices.Insert(overlays, i, Overlaid{name, edits})
	}
	if len(overlays) == 0 {
		return r.base
	}
	next := revision{new(*r)}
	next.base, next.overlays = r.Base(), overlays
	if r.complete && edits.read().statics != was.read().statics {
		edits.read().statics.Since(was.read().statics, func(key Key, _, _ *placed) { next.refreshPart(key) })
		next.bound()
	}
	if edits.read().layersHash != was.read().layersHash {
		next.gatherLayers()
		next.bound()
	}
	if r.terrain.n > 0 && edits.read().latticeHash != was.read().latticeHash {
		next.sculpt(was, edits)
	}
	if !slices.Equal(edits.Visits(), was.Visits()) {
		next.gatherVisits()
	}
	next.hash = rng.Hash(next.hashSum)
	return next.Record
}

// WithOverlays is [Record.WithEdits] for all overlays at once.
func (r *Record) WithOverlays(overlays []Overlaid) *Record {
	for _, o := range overlays {
		r = r.WithEdits(o.Name, o.Edits)
	}
	for _, had := range r.overlays {
		if !slices.ContainsFunc(overlays, func(o Overlaid) bool { return o.Name == had.Name }) {
			r = r.WithEdits(had.Name, nil)
		}
	}
	return r
}

// StaticUnder is [Record.Static] for r as it is without the overlay with a name, and those after it.
func (r *Record) StaticUnder(name string, key Key) (Static, bool) {
	end, _ := findOverlay(r.overlays, name)
	p := r.lastEdit(r.overlays[:end], key)
	switch {
	case p == nil:
		return r.Base().Static(key)
	case p.Shape == nil:
		return Static{}, false
	}
	return staticOf(r.space, &p.Part), true
}

// lastEdit returns the edit of a key that counts, or nil.
func (r *Record) lastEdit(overlays []Overlaid, key Key) *placed {
	if p := findEdit(overlays, key); p != nil && r.complete && r.Editable(key) {
		return p
	}
	return nil
}

func findEdit(overlays []Overlaid, key Key) *placed {
	for _, o := range slices.Backward(overlays) {
		if p := o.Edits.statics.Get(key); p != nil {
			return p
		}
	}
	return nil
}

// Editable reports whether a key is that of a static in r's source, or of nothing there.
func (r *Record) Editable(key Key) bool {
	_, editable := r.Base().sourceStatic(key)
	return editable
}

// sourceStatic returns the static with a key in a record that has no edits, or nil. It reports false if something else
// has the key.
func (r *Record) sourceStatic(key Key) (_ *Part, editable bool) {
	if r.storedHash(key) == 0 {
		return nil, true
	}
	p := r.findStored(key)
	return p, p != nil && p.Role == StaticRole
}

// storedHash returns that of the leaf with a key, as of when the record was built or folded; or 0.
func (r *Record) storedHash(key Key) uint64 {
	if i, ok := slices.BinarySearchFunc(r.ledger, key, func(l Leaf, key Key) int { return cmp.Compare(l.Key, key) }); ok {
		return r.ledger[i].Hash
	}
	return 0
}

// partHash returns the hash of the leaf with a key, or 0.
func (r *Record) partHash(key Key) uint64 {
	if p := r.recent.find(key); p != nil {
		return p.hash
	}
	return r.storedHash(key)
}

// eachOverlayChange yields the edits, before and after, of each overlay that differs between two records.
func eachOverlayChange(r, earlier *Record, yield func(was, now *Edits)) {
	for _, o := range r.overlays {
		if was := earlier.Edits(o.Name); was != o.Edits {
			yield(was, o.Edits)
		}
	}
	for _, o := range earlier.overlays {
		if r.Edits(o.Name) == nil {
			yield(o.Edits, nil)
		}
	}
}

// AppendChanges appends, in order, the leaves that differ between r and an earlier record of the same Base: those that
// it had to was, and those that r has to now. It costs only how their edits differ.
func (r *Record) AppendChanges(was, now []Leaf, earlier *Record) (_, _ []Leaf) {
	add := func(key Key, before, after uint64) {
		if before != after && before != 0 {
			was = append(was, Leaf{key, before})
		}
		if before != after && after != 0 {
			now = append(now, Leaf{key, after})
		}
	}
	eachOverlayChange(r, earlier, func(a, b *Edits) {
		b.read().statics.Since(a.read().statics, func(key Key, _, _ *placed) { add(key, earlier.partHash(key), r.partHash(key)) })
	})
	add(TerrainKey, earlier.terrainHash, r.terrainHash)
	ordered := func(leaves []Leaf) []Leaf {
		slices.SortFunc(leaves, func(a, b Leaf) int { return cmp.Compare(a.Key, b.Key) })
		return slices.Compact(leaves)
	}
	return ordered(was), ordered(now)
}

// AppendResculpted appends local boxes, with no height, that hold all the terrain whose surface differs between r and an
// earlier record of the same Base.
func (r *Record) AppendResculpted(boxes []geom.Box, earlier *Record) []geom.Box {
	s := cmp.Or(r.sculpted, earlier.sculpted)
	step, first := r.space.Size/float64(s.n), len(boxes)
	corner := func(x, z int32) geom.Vec3 { return geom.V(float64(float64(x)*step), 0, float64(float64(z)*step)) }
	eachOverlayChange(r, earlier, func(was, now *Edits) {
		now.latticeSince(was, func(points latticeRect) {
			quads := s.quadsAround(points)
			box := geom.Box{Min: corner(quads.Min.X, quads.Min.Z), Max: corner(quads.Max.X+1, quads.Max.Z+1)}
			// Tiles come row by row. Those side by side are joined, so that a wide edit makes few boxes.
			if last := len(boxes) - 1; last >= first && boxes[last].Overlaps(box) && box.Max.X > boxes[last].Max.X {
				boxes[last] = boxes[last].Union(box)
			} else {
				boxes = append(boxes, box)
			}
		})
	})
	return boxes
}

// MarksChanged reports whether a static that the source marks as destructible differs between two edits.
func (r *Record) MarksChanged(was, now *Edits) (changed bool) {
	if base := r.Base(); len(base.destructibles) > 0 {
		now.read().statics.Since(was.read().statics, func(key Key, _, _ *placed) { changed = changed || base.findMark(key) != nil })
	}
	return changed
}
