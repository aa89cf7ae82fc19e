package draco

import "slices"

// Points are numbered here just as the format lays down, since glTF keeps morph targets outside the stream, by point.

// verticesAsPoints makes a point of each vertex. The last vertices take the numbers of those that were merged away.
func verticesAsPoints(surface *cornerTable, merged []int32) *connectivity {
	points := int32(len(surface.leftmost))
	for _, gap := range merged {
		for surface.leftmost[points-1] == noCorner {
			points--
		}
		if gap >= points {
			continue
		}
		points--
		for c := range surface.fan(surface.leftmost[points]) {
			surface.vertex[c] = gap
		}
		surface.leftmost[gap], surface.leftmost[points] = surface.leftmost[points], noCorner
	}
	c := &connectivity{indices: make([]uint32, len(surface.vertex)), points: int(points), surface: surface}
	for i, v := range surface.vertex {
		c.indices[i] = uint32(v)
	}
	return c
}

// splitAtSeams makes a point of each run of a vertex's corners that agree in every attribute.
func splitAtSeams(surface *cornerTable, seams []*flagReader) *connectivity {
	c := &connectivity{indices: make([]uint32, len(surface.vertex)), surface: surface}
	for _, isSeam := range seams {
		c.seams = append(c.seams, cut(surface, isSeam))
	}
	open := surface.boundary()
	for v, first := range surface.leftmost {
		if first != noCorner && !open[v] {
			first = c.afterSeam(first)
		}
		last := noCorner
		for at := range surface.rightwards(first) {
			if last == noCorner || slices.ContainsFunc(c.seams, func(t *cornerTable) bool { return t.vertex[at] != t.vertex[last] }) {
				c.points++
			}
			c.indices[at], last = uint32(c.points-1), at
		}
	}
	return c
}

// afterSeam returns the corner of a closed fan at which its first point starts.
func (c *connectivity) afterSeam(start corner) corner {
	for _, t := range c.seams {
		for at := range c.surface.rightwards(start) {
			if t.vertex[at] != t.vertex[start] {
				return at
			}
		}
	}
	return start
}

// cut returns a surface whose faces are parted at an attribute's seams. There is a flag for each edge with two faces.
func cut(surface *cornerTable, isSeam *flagReader) *cornerTable {
	const unset = -1
	t := &cornerTable{vertex: slices.Repeat([]int32{unset}, len(surface.vertex)), opposite: slices.Clone(surface.opposite)}
	for c, far := range surface.opposite {
		if far > corner(c) && isSeam.next() {
			t.opposite[c], t.opposite[far] = noCorner, noCorner
		}
	}
	for start := range corner(len(t.vertex)) {
		if t.vertex[start] != unset {
			continue
		}
		leftmost := start
		for c := range t.fan(start) {
			t.vertex[c] = int32(len(t.leftmost))
			if t.swingLeft(c) == noCorner {
				leftmost = c
			}
		}
		t.leftmost = append(t.leftmost, leftmost)
	}
	return t
}
