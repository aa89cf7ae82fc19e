package shadow

import "github.com/terrane/terrane/geom"

// Snapshot is a table of owners at one moment.
type Snapshot struct {
	placements []Placement  `wire:"Owners"`
	free       []int32      `wire:"free"`
	floods     []savedFlood `wire:"shades"`
	now        uint64       `wire:"now"`
	// of is the table that it was saved from, or nil if it was read from a file.
	of *Owners `wire:"-"`
}

// savedFlood is what an owner's shadows follow from, and why it has been disturbed since the last tick.
type savedFlood struct {
	box    geom.Box  `wire:"box"`
	centre geom.Vec3 `wire:"centre"`
	cause  Cause     `wire:"cause"`
}

// Save copies the table into a snapshot. It allocates only if that has never been as large.
func (t *Owners) Save(to *Snapshot) {
	to.of, to.now = t, t.history.now
	to.placements, to.free, to.floods = append(to.placements[:0], t.placements...), append(to.free[:0], t.free...), to.floods[:0]
	for i := range t.placements {
		s := &t.shadows[i]
		to.floods = append(to.floods, savedFlood{s.box, s.centre, s.cause})
	}
}

// Restore puts the owners back as a snapshot has them. The landblocks must be back already.
func (t *Owners) Restore(from *Snapshot) {
	t.TakeDisturbed(func(int32) bool { return false }, func(int32, Cause) {})
	for i := range t.Len() {
		if int(i) >= len(from.placements) || from.placements[i].Kind == Free {
			t.unlink(i)
		}
	}
	t.placements, t.free = append(t.placements[:0], from.placements...), append(t.free[:0], from.free...)
	t.grow(len(t.placements))
	for i := range t.Len() {
		if t.At(i).Kind == Free {
			continue
		}
		t.At(i).buildTree()
		was, s := &from.floods[i], &t.shadows[i]
		if len(s.links) == 0 || s.box != was.box || s.centre != was.centre {
			t.place(i, was.box, was.centre)
			t.include(&was.box)
		}
		t.mark(i, was.cause)
	}
	t.touched.on, t.unsaved.on, t.moved.on = false, false, false
	t.rewind(from.now-1, from.of == t)
}
