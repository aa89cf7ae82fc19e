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
func (r *Record) Editable(key Key) bool { return r.Base().sourceStatic(key, new(Part)) }

// sourceStatic writes to p the static with a key, if a record that has no edits has one. It reports false if something else
// has the key.
func (r *Record) sourceStatic(key Key, p *Part) (editable bool) {
	if r.readStored(key, p) {
		return p.Role == StaticRole
	}
	return r.listedHash(key) == 0 && (key != TerrainKey || r.terrain.n == 0)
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
