package draco

import "iter"

// corner is one of the three corners of a face: face f has 3f, 3f+1 and 3f+2, anticlockwise.
// A corner also stands for the edge across the face from it.
type corner int32

const noCorner corner = -1

func (c corner) face() int32 { return int32(c / 3) }

func (c corner) next() corner {
	if c%3 == 2 {
		return c - 2
	}
	return c + 1
}

func (c corner) previous() corner {
	if c%3 == 0 {
		return c + 2
	}
	return c - 1
}

// cornerTable is a surface on which no edge has more than two faces, and the faces at a vertex form one fan.
type cornerTable struct {
	// vertex and opposite have an entry for each corner. The opposite corner is the one that faces the same edge from
	// its other side, or noCorner at a boundary.
	vertex   []int32
	opposite []corner
	// leftmost has an entry for each vertex: the corner at which its fan starts, or noCorner if no face uses it.
	leftmost []corner
}

// right and left return the far corner of the face on that side, as seen on entering c's face through c's edge.
func (t *cornerTable) right(c corner) corner { return t.opposite[c.next()] }
func (t *cornerTable) left(c corner) corner  { return t.opposite[c.previous()] }

// swingLeft and swingRight return the neighbouring corner in the fan of c's vertex, or noCorner at a boundary.
func (t *cornerTable) swingLeft(c corner) corner {
	if far := t.right(c); far != noCorner {
		return far.next()
	}
	return noCorner
}

func (t *cornerTable) swingRight(c corner) corner {
	if far := t.left(c); far != noCorner {
		return far.previous()
	}
	return noCorner
}

// rightwards yields start and the corners to its right, up to a boundary or once around the vertex.
func (t *cornerTable) rightwards(start corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := start; c != noCorner && yield(c); {
			if c = t.swingRight(c); c == start {
				return
			}
		}
	}
}

// fan yields every corner of a vertex: start, those to its left and then, if a boundary stopped that, those to its right.
func (t *cornerTable) fan(start corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := start; c != noCorner; {
			if !yield(c) {
				return
			}
			if c = t.swingLeft(c); c == start {
				return
			}
		}
		for c := t.swingRight(start); c != noCorner && yield(c); {
			c = t.swingRight(c)
		}
	}
}

// boundary tells for each vertex whether its fan is open.
func (t *cornerTable) boundary() []bool {
	open := make([]bool, len(t.leftmost))
	for c := range corner(len(t.opposite)) {
		if t.opposite[c] == noCorner {
			open[t.vertex[c.next()]], open[t.vertex[c.previous()]] = true, true
		}
	}
	return open
}
