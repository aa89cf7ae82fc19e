package landblock

import "github.com/terrane/terrane/geom"

const footprintSide = 64

// footprint is a grid over a record's bounds, seen from above, with a bit for each square that a part's box covers.
// Most of the outdoors is open ground, where it spares a small query the tree.
type footprint struct {
	x, z ruler
	rows [footprintSide]uint64
}

// ruler maps a coordinate to a square. It never decreases, so boxes that overlap share a square.
type ruler struct{ start, per float32 }

func (r ruler) square(at float64) uint {
	return uint(min(max(int64((at-float64(r.start))*float64(r.per)), 0), footprintSide-1))
}

// draw lays the grid over the bounds of some boxes, and sets just the squares under them.
func (f *footprint) draw(bounds *geom.Box, boxes []geom.Box) {
	// The added metre keeps the squares from being so small that a far coordinate overflows an integer.
	f.x = ruler{float32(bounds.Min.X), float32(footprintSide / (bounds.Max.X - bounds.Min.X + 1))}
	f.z = ruler{float32(bounds.Min.Z), float32(footprintSide / (bounds.Max.Z - bounds.Min.Z + 1))}
	clear(f.rows[:])
	x, z := f.x, f.z
	for i := range boxes {
		b := &boxes[i]
		f.mark(2<<(x.square(b.Max.X)&63)-1<<(x.square(b.Min.X)&63), z.square(b.Min.Z), z.square(b.Max.Z))
	}
}

func (f *footprint) under(b *geom.Box) (columns uint64, first, last uint) {
	return 2<<(f.x.square(b.Max.X)&63) - 1<<(f.x.square(b.Min.X)&63), f.z.square(b.Min.Z), f.z.square(b.Max.Z)
}

// mark sets some columns of the rows from first to last.
func (f *footprint) mark(columns uint64, first, last uint) {
	// Most boxes have at most three rows, and marking those always saves a branch that could not be predicted.
	f.rows[first%footprintSide] |= columns
	f.rows[min(first+1, last)%footprintSide] |= columns
	f.rows[last%footprintSide] |= columns
	for row := first + 2; row < last; row++ {
		f.rows[row%footprintSide] |= columns
	}
}

// meets reports whether a square under a box may be set.
func (f *footprint) meets(b *geom.Box) bool {
	if (b.Max.Z-b.Min.Z)*float64(f.z.per) > footprintSide/8 {
		return true // so large a box is likely to, and the rows are not worth fetching
	}
	columns, first, last := f.under(b)
	// A small box has one row or two, and reading both ends saves a branch that could not be predicted.
	set := f.rows[first%footprintSide] | f.rows[last%footprintSide]
	for row := first + 1; row < last && set&columns == 0; row++ {
		set |= f.rows[row%footprintSide]
	}
	return set&columns != 0
}

// MayTouch reports cheaply whether a local box may touch any of the record's parts.
func (r *Record) MayTouch(box *geom.Box) bool {
	return r.tree != nil && (r.parts.len() == 1 || r.footprint.meets(box)) && Overlap(&r.bounds, box) ||
		r.recent != nil && r.recent.mayTouch(box)
}

// Overlap is geom.Box.Overlaps without copying the boxes.
func Overlap(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}
