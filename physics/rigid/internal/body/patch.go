package body

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Patch is a box of the static world that is all resident, and in which there is nothing but a few triangles, or nothing at
// all. It spares a body from searching the world in every step. It holds whichever body asks, and gives just what a search
// would, so it is not saved.
type Patch struct {
	Box geom.Box
	// Era is the table's when it was found.
	Era uint32
	// Wait is the number of steps before another is looked for.
	Wait int32
	// Soup is all the triangles that come within Margin of the box, of any kind or layer. Their corners are from Anchor.
	Soup
	Anchor vec
}

// Soup is some triangles. Their bounds, which are in the world, lie apart, since most triangles are read no further.
type Soup struct {
	Triangles []collision.Triangle
	Bounds    []CoarseBox
}

// Patches is each body's patch.
type Patches struct {
	Of []Patch
	// Era ends all patches when it changes, as it does after any commit.
	Era     uint32
	Commits uint64
}

// PatchOver returns a body's patch if that holds a box, and otherwise nil.
func (t *Table) PatchOver(i int32, box *geom.Box) *Patch {
	if p := &t.Patches.Of[i]; bvh.Holds(&p.Box, box.Min, box.Max) && p.Era == t.Patches.Era && t.Patches.Commits == t.World.Commits() {
		return p
	}
	return nil
}

// PrefetchPatch starts to fetch the first triangles of a body's patch.
func (t *Table) PrefetchPatch(i int32) {
	if p := &t.Patches.Of[i]; len(p.Bounds) > 0 {
		last := len(p.Bounds) - 1
		bvh.PrefetchTwoLines(bvh.Address(&p.Bounds[0]), bvh.Address(&p.Bounds[last]))
		bvh.PrefetchThree(bvh.Address(&p.Triangles[0]), bvh.Address(&p.Triangles[min(2, last)]), bvh.Address(&p.Triangles[min(4, last)]))
	}
}

// IsClear reports whether a body's patch shows that there is nothing static within Margin of a box.
func (t *Table) IsClear(i int32, box *geom.Box) bool {
	p := t.PatchOver(i, box)
	return p != nil && len(p.Triangles) == 0
}
