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

// Ledger returns the leaves that r installs, sorted by key. r may be nil. It makes a new list if r has recent edits.
func (r *Record) Ledger() []Leaf {
	if r == nil {
		return nil
	}
	ledger := merge(r.recent, r.ledger, func(l *Leaf) Key { return l.Key }, func(p *placed) Leaf { return Leaf{p.Key, p.hash} })
	if last := len(ledger) - 1; r.terrain.n > 0 && ledger[last].Hash != r.terrainHash {
		ledger = append(ledger[:last:last], Leaf{TerrainKey, r.terrainHash})
	}
	return ledger
}

// Cursor finds the bounds of a record's leaves, which it is asked for in the order of their keys.
type Cursor struct{ part, cell int }

// AppendBounds appends the box of the part and that of the cell with a key, if there are such.
func (c *Cursor) AppendBounds(boxes []geom.Box, b *Record, key Key) []geom.Box {
	if b.base != nil { // the box must not depend on whether the part has been folded into the tree
		if p := b.FindPart(key); p != nil {
			boxes = append(boxes, p.Bounds())
		}
	} else if c.part = seek(c.part, len(b.parts), func(i int) bool { return b.parts[i].Key < key }); c.part < len(b.parts) && b.parts[c.part].Key == key {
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
