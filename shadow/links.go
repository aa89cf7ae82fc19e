package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
)

// MaxLandblocks is the most landblocks that one owner may cover.
const MaxLandblocks = 1 << 14

// link is an owner's entry in one column that it covers, resident or not.
type link struct {
	column *column.Column
	// outdoor has a bit for each outdoor cell among the shadows, as landblock.Space.Cells numbers them.
	outdoor uint64
	// place is where it is in the column's tree.
	place int32
}

// indoorCell is an indoor shadow.
type indoorCell struct {
	home landblock.Square
	key  landblock.Key
}

// shadows is the cells that one owner touches.
type shadows struct {
	// box is the padded bounds and centre the start of the last flood.
	box    geom.Box
	centre geom.Vec3
	// links has an entry for each landblock of rect, row by row. It is empty for an index that is not in use.
	rect  landblock.Rect
	links []link
	// indoor always has room for every cell, installed or expected, whose bounds overlap box.
	indoor []indoorCell
	// cause is why commits have disturbed the owner since that was last taken.
	cause Cause
	// outside is true if the flood reached the outdoors, and queued while it waits to flood again.
	outside, queued bool
}

// Holds reports whether bounds may be an owner's.
func (t *Owners) Holds(bounds geom.Box) bool {
	return t.space.Holds(bounds.Min) && t.space.Holds(bounds.Max) && t.space.Under(bounds.Grow(Margin)).Count() <= MaxLandblocks
}

// grow makes room for a number of owners.
func (t *Owners) grow(owners int) {
	for owners > len(t.shadows) {
		t.shadows = append(t.shadows, shadows{links: make([]link, 0, 4), indoor: make([]indoorCell, 0, 4)})
		t.queue = slices.Grow(t.queue, len(t.shadows)-len(t.queue))
		t.disturbed = slices.Grow(t.disturbed, len(t.shadows)-len(t.disturbed))
		t.touched.grow(len(t.shadows))
		t.unsaved.grow(len(t.shadows))
		t.moved.grow(len(t.shadows))
	}
}

// place floods an owner with the given padded bounds and centre.
func (t *Owners) place(owner int32, box geom.Box, centre geom.Vec3) {
	s := &t.shadows[owner]
	s.box, s.centre = box, centre
	if rect := t.space.Under(box); rect != s.rect || len(s.links) == 0 {
		t.unlink(owner)
		s.rect = rect
		for id := range rect.All {
			s.links = append(s.links, link{column: t.table.Hold(id)})
		}
	}
	for i := range s.links {
		t.list(owner, &s.links[i])
	}
	t.Reserve(owner)
	t.flood(s)
	t.moved.note(owner)
}

// list puts an owner's padded bounds in a column's tree, under the outdoor cell that is nearest their middle.
func (t *Owners) list(owner int32, l *link) {
	c := l.column
	local := t.local(t.shadows[owner].box, c.ID)
	if l.place != 0 {
		if t.trees.Move(l.place, local) {
			return
		}
		t.trees.Remove(&c.OwnerTree, l.place)
	}
	middle := local.Centre()
	cell := t.space.Cell(middle.Z)*landblock.CellsPerSide + t.space.Cell(middle.X)
	t.trees.Insert(&c.OwnerTree, int(cell), owner, local, func(moved, place int32) {
		s := &t.shadows[moved]
		s.links[(c.ID.Z-s.rect.Min.Z)*(s.rect.Max.X-s.rect.Min.X+1)+c.ID.X-s.rect.Min.X].place = place
	})
}

// unlink takes an owner out of every column.
func (t *Owners) unlink(owner int32) {
	s := &t.shadows[owner]
	for _, l := range s.links {
		t.trees.Remove(&l.column.OwnerTree, l.place)
		t.table.Release(l.column)
	}
	clear(s.links)
	s.links, s.indoor = s.links[:0], s.indoor[:0]
}

func (t *Owners) local(box geom.Box, id landblock.Square) geom.Box {
	return box.Shift(t.space.Origin(id).Neg())
}

// Expect makes room to flood a record whose commit is coming.
func (t *Owners) Expect(b *landblock.Record) { t.expect(b) }

// Reserve tops up the room for an owner's shadows, so that no pending commit needs more.
func (t *Owners) Reserve(owner int32) {
	s, need := &t.shadows[owner], 0
	count := func(b *landblock.Record) {
		t.cellsUnder(s, b, func(int) { need++ })
	}
	for _, l := range s.links {
		l.column.Records(s.rect, count)
		for _, b := range l.column.Expected {
			if s.rect.FirstShared(b.Reach()) == l.column.ID {
				count(b)
			}
		}
	}
	if need > cap(s.indoor) {
		s.indoor = slices.Grow(s.indoor, 2*need-len(s.indoor))
	}
}

// cellsUnder yields the cells of a record whose bounds may overlap an owner's.
func (t *Owners) cellsUnder(s *shadows, b *landblock.Record, yield func(cell int)) {
	if b.RoomTree() == nil {
		return
	}
	var walk bvh.Walk
	walk.AimBox(t.local(s.box, b.Square()))
	for i := walk.Next(b.RoomTree()); i >= 0; i = walk.Next(b.RoomTree()) {
		yield(i)
	}
}
