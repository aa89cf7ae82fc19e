package landblock

import (
	"sort"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// Leaf is one line of a ledger.
type Leaf struct {
	Key  Key
	Hash uint64
}

// Ledger returns the leaves that r installs, sorted by key. r may be nil.
func (r *Record) Ledger() []Leaf {
	if r == nil {
		return nil
	}
	return r.ledger
}

// Cursor finds the bounds of a record's leaves, which it is asked for in the order of their keys.
type Cursor struct{ part, cell int }

// AppendBounds appends the box of the part and that of the cell with a key, if there are such.
func (c *Cursor) AppendBounds(boxes []geom.Box, b *Record, key Key) []geom.Box {
	if c.part = seek(c.part, len(b.parts), func(i int) bool { return b.parts[i].Key < key }); c.part < len(b.parts) && b.parts[c.part].Key == key {
		boxes = append(boxes, bvh.BoxAt(b.tree, b.parts[c.part].slot))
		c.part++
	}
	if c.cell = seek(c.cell, len(b.rooms), func(i int) bool { return b.rooms[i].Volume.Key < key }); c.cell < len(b.rooms) && b.rooms[c.cell].Volume.Key == key {
		boxes = append(boxes, b.rooms[c.cell].Bounds)
		c.cell++
	}
	return boxes
}

// seek returns the first index from start that is not early. That is most often start itself.
func seek(start, end int, early func(int) bool) int {
	if start == end || !early(start) {
		return start
	}
	return start + sort.Search(end-start, func(i int) bool { return !early(start + i) })
}
