package body

import "github.com/terrane/terrane/geom"

// Clearance is a box that is known to have nothing static in it or within Margin of it, of any kind or layer. It spares a
// body in the air, or in the midst of a heap, from searching the static world in every step. It holds whichever body asks,
// and only saves a search that would find nothing, so it is not saved.
type Clearance struct {
	Box geom.Box
	// Commits is the world's when it was found. Any commit ends it.
	Commits uint64
	// Wait is the number of steps before another is looked for.
	Wait int
}

// IsClear reports whether a box is within a body's clearance.
func (t *Table) IsClear(i int32, box *geom.Box) bool {
	c := &t.Clearances[i]
	return c.Box.Contains(*box) && c.Commits == t.World.Commits()
}
