package landblock

import (
	"math"
	"slices"
)

// Unedited is for a record that is about to be given a world's edits. If it was prepared from the Content of an edited
// version of its landblock, it has that one's edits already. Unedited returns it with them taken out, so that they do not
// count twice, and can still be undone. What the game changed in the content stays.
func (r *Record) Unedited() (*Record, error) {
	own := func(from *Record) bool { return from != nil && from.square == r.square && from.space == r.space }
	if r.base != nil || r.staticsFrom == nil && r.terrainFrom == nil {
		return r, nil
	}
	c := r.Content()
	if own(r.terrainFrom) {
		uneditTerrain(&c, r, r.terrainFrom)
	}
	if own(r.staticsFrom) {
		uneditStatics(&c, r, r.staticsFrom)
		uneditLayers(&c, r.staticsFrom)
	}
	return PrepareAt(r.space.Grid(), r.ID(), c, r.Detail(), Provenance{})
}

// uneditTerrain takes from each sample what the edits added, and gives each quad that is as they left it what it was.
// Terrain with another number of quads is the game's own.
func uneditTerrain(c *Content, r, edited *Record) {
	if edited.sculpted == nil || r.terrain.n != edited.terrain.n {
		return
	}
	refined := newSculpted(edited.sculpted.source, edited.sculpted.squares).heightfield(r.space.Size)
	put, before, after := r.terrain, refined.folded(), edited.terrain.folded()
	untouched := put.surface == after.surface
	put.heights, put.quads = slices.Clone(put.heights), make([]Quad, put.n*put.n)
	for i, h := range put.heights {
		same := math.Float32bits(h) == math.Float32bits(after.heights[i])
		if added := float64(after.heights[i]) - float64(before.heights[i]); same {
			put.heights[i] = before.heights[i]
		} else if !math.IsNaN(added) {
			put.heights[i] = narrowHeight(float64(h) - added)
		}
		untouched = untouched && same
	}
	for i := range put.quads {
		col, row := i%put.n, i/put.n
		if put.quads[i] = r.terrain.Quad(col, row); put.quads[i] == after.Quad(col, row) {
			put.quads[i] = before.Quad(col, row)
		} else {
			untouched = false
		}
	}
	if c.Terrain = terrainOf(r.space, &put); untouched {
		c.Terrain = terrainOf(r.space, &edited.base.terrain)
	}
}

// uneditStatics takes out the statics and the visitors that the edits put, and brings back the source's statics that they
// replaced or removed.
func uneditStatics(c *Content, r, edited *Record) {
	fromEdits := func(key Key) bool {
		p := edited.lastEdit(edited.overlays, key)
		return p != nil && p.hash == r.leafHash(key)
	}
	c.Statics = slices.DeleteFunc(c.Statics, func(s Static) bool { return fromEdits(s.Key) })
	c.Destructibles = slices.DeleteFunc(c.Destructibles, func(m Destructible) bool { return fromEdits(m.Key) })
	for _, s := range edited.base.Content().Statics {
		if fromEdits(s.Key) {
			c.Statics = append(c.Statics, s)
			if mark := edited.base.findMark(s.Key); mark != nil {
				c.Destructibles = append(c.Destructibles, *mark)
			}
		}
	}
	c.Visitors = slices.DeleteFunc(c.Visitors, func(v Visitor) bool {
		visit := Visit{r.space.InID(v.Home), r.space.InBox(v.Bounds)}
		return slices.Contains(edited.visits, visit) && !slices.Contains(edited.base.visits, visit)
	})
}
