// Package flood keeps owners' shadows, as package shadow defines them. Everything is in the inner axes.
package flood

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// MaxLandblocks is the most landblocks that one owner may cover.
const MaxLandblocks = 1 << 14

// Cause is a set of reasons why a commit disturbed an owner.
type Cause uint8

// The causes.
const (
	// Content is a change to something near the owner, or to whether that is known.
	Content Cause = 1 << iota
	// Terrain is terrain that arrived or changed over or under the owner.
	Terrain
)

// Link is an owner's entry in one column that it covers, resident or not.
type Link struct {
	Column *column.Column
	// Outdoor has a bit for each outdoor cell among the shadows, as block.Space.Cells numbers them.
	Outdoor uint64
	slot    int32
}

// Indoor is an indoor shadow.
type Indoor struct {
	Home landblock.Square
	Key  landblock.Key
}

// Shadow is what the index keeps for one owner.
type Shadow struct {
	// Box is the padded bounds and Centre the start of the last flood.
	Box    geom.Box
	Centre geom.Vec3
	// Links has an entry for each landblock of Rect, row by row. It is empty for an index that is not in use.
	Rect  landblock.Rect
	Links []Link
	// Indoor always has room for every cell, installed or expected, whose bounds overlap Box.
	Indoor []Indoor
	// Cause is why commits have disturbed the owner since that was last taken.
	Cause  Cause
	queued bool
}

// Index holds the shadows of all owners, by the owner's index.
type Index struct {
	Space   landblock.Space
	Table   *column.Table
	Shadows []Shadow

	// Both have room for every owner.
	queue     []int32 // to flood when the commit has been applied
	disturbed []int32 // since they were last taken

	flooder
}

// Holds reports whether bounds may be an owner's.
func (x *Index) Holds(bounds geom.Box) bool {
	return x.Space.Holds(bounds.Min) && x.Space.Holds(bounds.Max) && x.Space.Under(bounds.Grow(shadow.Margin)).Count() <= MaxLandblocks
}

// Move gives an owner its bounds, adding it if need be. It floods only if they have left the padded ones, and
// reports whether it did.
func (x *Index) Move(owner int32, bounds geom.Box) bool {
	if int(owner) < len(x.Shadows) {
		if s := &x.Shadows[owner]; len(s.Links) > 0 && s.Box.Contains(bounds) {
			return false
		}
	}
	x.Place(owner, bounds.Grow(shadow.Margin), bounds.Centre())
	return true
}

// Grow makes room for a number of owners.
func (x *Index) Grow(owners int) {
	for owners > len(x.Shadows) {
		x.Shadows = append(x.Shadows, Shadow{Links: make([]Link, 0, 4), Indoor: make([]Indoor, 0, 4)})
		x.queue = slices.Grow(x.queue, len(x.Shadows)-len(x.queue))
		x.disturbed = slices.Grow(x.disturbed, len(x.Shadows)-len(x.disturbed))
	}
}

// Place floods an owner with the given padded bounds and centre.
func (x *Index) Place(owner int32, box geom.Box, centre geom.Vec3) {
	x.Grow(int(owner) + 1)
	s := &x.Shadows[owner]
	s.Box, s.Centre = box, centre
	if rect := x.Space.Under(box); rect != s.Rect || len(s.Links) == 0 {
		x.Remove(owner)
		s.Rect = rect
		for id := range rect.All {
			c := x.Table.Hold(id)
			s.Links = append(s.Links, Link{Column: c, slot: x.Table.AddOwner(c)})
		}
	}
	for _, l := range s.Links {
		l.Column.SetOwner(l.slot, owner, x.local(box, l.Column.ID))
	}
	x.Reserve(owner)
	x.flood(s)
}

// Remove takes an owner out of every column.
func (x *Index) Remove(owner int32) {
	s := &x.Shadows[owner]
	for _, l := range s.Links {
		moved := &x.Shadows[x.Table.RemoveOwner(l.Column, l.slot)]
		id, r := l.Column.ID, moved.Rect
		moved.Links[(id.Z-r.Min.Z)*(r.Max.X-r.Min.X+1)+id.X-r.Min.X].slot = l.slot
		x.Table.Release(l.Column)
	}
	clear(s.Links)
	s.Links, s.Indoor = s.Links[:0], s.Indoor[:0]
}

func (x *Index) local(box geom.Box, id landblock.Square) geom.Box {
	return box.Shift(x.Space.Origin(id).Neg())
}

// Reserve tops up the room for an owner's shadows, so that no pending commit needs more.
func (x *Index) Reserve(owner int32) {
	s, need := &x.Shadows[owner], 0
	count := func(b *landblock.Record) {
		x.cellsUnder(s, b, func(int) { need++ })
	}
	for _, l := range s.Links {
		l.Column.Records(s.Rect, count)
		for _, b := range l.Column.Expected {
			if s.Rect.FirstShared(b.Reach()) == l.Column.ID {
				count(b)
			}
		}
	}
	if need > cap(s.Indoor) {
		s.Indoor = slices.Grow(s.Indoor, 2*need-len(s.Indoor))
	}
}

// cellsUnder yields the cells of a block whose bounds may overlap an owner's.
func (x *Index) cellsUnder(s *Shadow, b *landblock.Record, yield func(cell int)) {
	if b.RoomTree() == nil {
		return
	}
	var walk bvh.Walk
	walk.AimBox(x.local(s.Box, b.Square()))
	for i := walk.Next(b.RoomTree()); i >= 0; i = walk.Next(b.RoomTree()) {
		yield(i)
	}
}
