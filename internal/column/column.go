package column

import (
	"slices"
	"unsafe"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/landblock"
)

// Column is everything that the root keeps for one landblock. What a query reads comes first.
type Column struct {
	// Record is what is installed, or nil.
	Record *landblock.Record
	// root and heights are where record's tree and terrain start, so that they can be fetched beside it, not after.
	root, heights uintptr
	// Whole is true if record is there with all its content, and Plain if it also lists no visitors. They are kept
	// here so that asking about a neighbour does not fetch its record, as is Quads, the side of its terrain.
	Whole, Plain bool
	Quads        int16
	// Fringe is the farthest that any guest reaches in from a border.
	Fringe float32
	// OwnerTree is the root of the tree of the owners over the landblock, or 0 if there are none. Package shadow has it.
	OwnerTree int32
	// WholeAround counts the eight neighbours that are whole, if this is and the world has an overhang.
	WholeAround uint8
	// Guests are the installed records of other landblocks that reach into this one, in the order of their ids.
	Guests []Guest

	// Expected are the records with indoor cells that reach this column and wait to be committed.
	Expected []*landblock.Record
	// Pending is the change that was last admitted for this landblock, if it is still open.
	Pending interface{ Supersede() }
	// Watchers holds every landblock that lists this one as a visitor.
	Watchers landblock.Rect
	// NextStale links the columns that changed since the last view.
	NextStale *Column
	Stale     bool
	// Stamp marks the columns that a restore keeps.
	Stamp uint32

	ID       landblock.Square
	promised int32 // guests to come, for which there is room
	holds    int32
	page     *page
}

// Install makes b, which may be nil, the column's record.
func (c *Column) Install(b *landblock.Record) {
	c.Record, c.Whole = b, b != nil && b.Detail() == landblock.Near
	c.Plain = c.Whole && len(b.Visits()) == 0
	if c.root, c.heights, c.Quads = 0, 0, 0; b != nil {
		c.root, c.heights = uintptr(unsafe.Pointer(unsafe.SliceData(b.Tree()))), uintptr(unsafe.Pointer(unsafe.SliceData(b.Heightfield().Stored())))
		if c.Quads = int16(b.Heightfield().Side()); c.Quads == 0 && b.StoredParts() == 1 {
			c.root = 0 // a ray does not walk a tree of one part
		}
	}
}

// Fetch starts to bring into the cache what a search reads first: the record, the root of its tree, and the heights
// around a place that is the given shares of the way along X and Z.
func (c *Column) Fetch(x, z float64) {
	if c.root == 0 && c.Quads == 0 {
		return // there is only the record, which is read at once
	}
	record := uintptr(unsafe.Pointer(c.Record))
	if bvh.PrefetchThree(record, c.root, record+192); c.Quads > 0 {
		n, row := float64(c.Quads), 4*(uintptr(c.Quads)+1)
		sample := c.heights + uintptr(int(z*n))*row + 4*uintptr(int(x*n))
		bvh.PrefetchTwoLines(sample, sample+row)
	}
}

// FetchAround starts to bring into the cache what a change to a column reads: its record, and its neighbours and their
// guests. In a large world none of it is there, and the commit would wait for each in turn.
func (t *Table) FetchAround(c *Column) {
	if b := c.Record; b != nil {
		b.Prefetch()
	}
	var around [9]*Column
	for i := range around {
		around[i] = t.Get(landblock.Square{X: c.ID.X + int32(i%3) - 1, Z: c.ID.Z + int32(i/3) - 1})
		bvh.Prefetch(around[i])
	}
	for _, other := range around {
		if other != nil {
			bvh.Prefetch(unsafe.SliceData(other.Guests))
		}
	}
}

// Surrounded reports whether all that may overhang the column is known to be whole.
func (c *Column) Surrounded() bool { return c.WholeAround == 8 }

// CountAround keeps WholeAround right after a column has become whole, or ceased to be.
func (t *Table) CountAround(c *Column) {
	c.WholeAround = 0
	for id := range (landblock.Rect{Min: landblock.Square{X: c.ID.X - 1, Z: c.ID.Z - 1}, Max: landblock.Square{X: c.ID.X + 1, Z: c.ID.Z + 1}}).All {
		switch other := t.Get(id); {
		case other == nil || other == c || !other.Whole:
		case c.Whole:
			other.WholeAround++
			c.WholeAround++
		default:
			other.WholeAround--
		}
	}
}

// Frozen returns a copy of what a query of the static world reads.
func (c *Column) Frozen() *Column {
	frozen := &Column{ID: c.ID, Fringe: c.Fringe, Guests: slices.Clone(c.Guests)}
	frozen.Install(c.Record)
	return frozen
}

// Guest is a record that reaches into a column from another.
type Guest struct {
	Record *landblock.Record
	// ID is the record's, kept here so that the record need not be fetched.
	ID       landblock.Square
	Min, Max geom.Vec3f // its bounds, local to the column
}

// Overlaps reports whether the guest's bounds meet a local box.
func (g *Guest) Overlaps(b *geom.Box) bool {
	return float64(g.Min.X) <= b.Max.X && b.Min.X <= float64(g.Max.X) &&
		float64(g.Min.Z) <= b.Max.Z && b.Min.Z <= float64(g.Max.Z) &&
		float64(g.Min.Y) <= b.Max.Y && b.Min.Y <= float64(g.Max.Y)
}

// NearGuests reports whether a local box is near enough to a border that a guest may meet it.
func (c *Column) NearGuests(b *geom.Box, size float64) bool {
	f := float64(c.Fringe)
	return f > 0 && (b.Min.X <= f || b.Min.Z <= f || b.Max.X >= size-f || b.Max.Z >= size-f)
}

// Promise makes room for one more guest.
func (c *Column) Promise() {
	if c.promised++; cap(c.Guests) < len(c.Guests)+int(c.promised) {
		c.Guests = slices.Grow(c.Guests, max(int(c.promised), 4))
	}
}

// Unpromise gives up the room of one Promise.
func (c *Column) Unpromise() { c.promised-- }

// AddGuest fulfils a Promise. It does not allocate.
func (c *Column) AddGuest(b *landblock.Record) {
	c.promised--
	box := b.LocalBounds().Shift(b.Space().Origin(b.Square()).Sub(b.Space().Origin(c.ID)))
	far := box.Min.Abs().Add(box.Max.Abs())
	box = box.Grow(float64(0x1p-22 * (far.X + far.Y + far.Z))) // more than rounding to float32 can take away
	i := len(c.Guests)
	c.Guests = c.Guests[:i+1]
	for ; i > 0 && b.Square().Less(c.Guests[i-1].ID); i-- {
		c.Guests[i] = c.Guests[i-1]
	}
	c.Guests[i] = Guest{b, b.Square(), box.Min.Narrow(), box.Max.Narrow()}
	c.Fringe = max(c.Fringe, c.Guests[i].depth(b.Space().Size))
}

// depth is how far in from the nearest border the guest reaches, rounded well up.
func (g *Guest) depth(size float64) float32 {
	s := float32(size)
	return min(g.Max.X, s-g.Min.X, g.Max.Z, s-g.Min.Z) + float32(s*0x1p-20)
}

// RemoveGuest undoes AddGuest.
func (c *Column) RemoveGuest(b *landblock.Record) {
	kept := 0
	c.Fringe = 0
	for i := range c.Guests {
		if g := &c.Guests[i]; g.Record != b {
			c.Fringe = max(c.Fringe, g.depth(b.Space().Size))
			c.Guests[kept] = *g
			kept++
		}
	}
	clear(c.Guests[kept:])
	c.Guests = c.Guests[:kept]
}

// Records yields the column's record and its guests. Over all the columns of a rectangle, each is yielded once.
func (c *Column) Records(rect landblock.Rect, yield func(*landblock.Record)) {
	if c.Record != nil && c.Record.Reach().Count() > 0 {
		yield(c.Record)
	}
	for i := range c.Guests {
		if g := &c.Guests[i]; g.Takes(rect, c.ID) {
			yield(g.Record)
		}
	}
}

// Takes reports whether a search of a rectangle should take the guest in the column id: only if it will not meet
// it at home, and only in the first column where it can.
func (g *Guest) Takes(rect landblock.Rect, id landblock.Square) bool {
	return !rect.Has(g.ID) && (rect.Min == rect.Max || rect.FirstShared(g.Record.Reach()) == id)
}
