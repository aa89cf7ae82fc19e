package landblock

import (
	"math"
	"slices"
)

// Unedited is for a record that is to replace an edited one, and be edited in the same way. If it was prepared from the
// edited one's Content, it has those edits already. Unedited returns it with them taken out, so that they do not count
// twice, and can still be undone. What the game changed in the content stays.
func (r *Record) Unedited(edited *Record) (*Record, error) {
	if edited == nil || edited.base == nil || r.base != nil {
		return r, nil
	}
	c, source := r.Content(), edited.base.Content()
	terrain := uneditTerrain(r, &c, &source, edited)
	visitors := uneditVisitors(r, &c, edited)
	if !uneditStatics(r, &c, &source, edited, terrain || visitors) {
		return r, nil
	}
	if !r.complete {
		return PrepareFar(r.space.Grid(), r.ID(), c)
	}
	return Prepare(r.space.Grid(), r.ID(), c)
}

// uneditTerrain gives each sample and quad that is as the edits left it what it was before. It reports whether the edits
// had changed any of those.
func uneditTerrain(r *Record, c, source *Content, edited *Record) (copied bool) {
	if edited.sculpted == nil || r.terrain.n != edited.terrain.n {
		return false
	}
	same := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	refined := newSculpted(edited.sculpted.source, edited.sculpted.squares).heightfield(r.space.Size)
	put, before, after := r.terrain, refined.folded(), edited.terrain.folded()
	whole := put.surface == after.surface
	put.heights, put.quads = slices.Clone(put.heights), make([]Quad, put.n*put.n)
	for i, h := range put.heights {
		if whole = whole && same(h, after.heights[i]); same(h, after.heights[i]) && !same(h, before.heights[i]) {
			put.heights[i], copied = before.heights[i], true
		}
	}
	for i := range put.quads {
		col, row := i%put.n, i/put.n
		q := r.terrain.Quad(col, row)
		if whole = whole && q == after.Quad(col, row); q == after.Quad(col, row) && q != before.Quad(col, row) {
			q, copied = before.Quad(col, row), true
		}
		put.quads[i] = q
	}
	if c.Terrain = terrainOf(r.space, &put); whole {
		c.Terrain = source.Terrain
	}
	return copied || whole
}

// uneditStatics takes out those that the edits put. If there are any, or the content is known to be a copy, it also
// brings back those of the source that the edits replaced or removed. It reports whether it is.
func uneditStatics(r *Record, c, source *Content, edited *Record, copied bool) bool {
	fromEdits := func(key Key) bool {
		p := edited.lastEdit(edited.overlays, key)
		return p != nil && p.hash == r.partHash(key)
	}
	count := len(c.Statics)
	c.Statics = slices.DeleteFunc(c.Statics, func(s Static) bool { return fromEdits(s.Key) })
	c.Destructibles = slices.DeleteFunc(c.Destructibles, func(m Destructible) bool { return fromEdits(m.Key) })
	if copied = copied || len(c.Statics) < count || r.hash == edited.hash; !copied {
		return false
	}
	for _, s := range source.Statics {
		if fromEdits(s.Key) && r.Editable(s.Key) {
			c.Statics = append(c.Statics, s)
			if mark := edited.base.findMark(s.Key); mark != nil {
				c.Destructibles = append(c.Destructibles, *mark)
			}
		}
	}
	return true
}

// uneditVisitors takes out those that the edits listed, and reports whether there were any.
func uneditVisitors(r *Record, c *Content, edited *Record) bool {
	count := len(c.Visitors)
	c.Visitors = slices.DeleteFunc(c.Visitors, func(v Visitor) bool {
		visit := Visit{r.space.InID(v.Home), r.space.InBox(v.Bounds)}
		return slices.Contains(edited.visits, visit) && !slices.Contains(edited.base.visits, visit)
	})
	return len(c.Visitors) < count
}
