package draco

import "fmt"

// bytesPerFace is about what one corner table costs, with the walk that orders an attribute on it.
const bytesPerFace = 64

// readEdgebreaker reads connectivity that is a string of symbols.
func readEdgebreaker(in *stream) (*connectivity, error) {
	storage := in.byte()
	in.varint() // the vertices, which follow from the symbols
	faces, seamCount := in.count(maxElements, "faces"), int(in.byte())
	symbolCount := in.count(faces, "symbols")
	in.varint() // how many of the symbols are S
	if faces > symbolCount+symbolCount/3 {
		// Only the first face of a closed piece has no symbol.
		in.fail(damaged("%d symbols cannot make %d faces", symbolCount, faces))
	}
	events := readSplitEvents(in, symbolCount)

	var symbols symbolSource
	switch storage {
	case symbolsStandard:
		symbols = readStandardSymbols(in)
	case symbolsValence:
	default:
		in.fail(fmt.Errorf("type %d of Edgebreaker is not read, only the standard and valence types", storage))
	}
	closed := readFlags(in)
	seams := make([]*flagReader, seamCount)
	for i := range seams {
		seams[i] = readFlags(in)
	}
	if !in.afford(faces, bytesPerFace*(1+seamCount)) {
		return nil, in.err
	}
	if storage == symbolsValence {
		symbols = readValenceSymbols(in, symbolCount)
	}
	if in.err != nil {
		return nil, in.err
	}

	b := newBuilder(faces, events)
	if !b.addFaces(symbols, symbolCount) || !b.closePieces(closed) || len(b.vertex) != 3*faces {
		return nil, damaged("face %d of %d does not fit the others", len(b.vertex)/3, faces)
	}
	b.resolveMerges()
	if seamCount == 0 {
		return verticesAsPoints(&b.cornerTable, b.merged), nil
	}
	return splitAtSeams(&b.cornerTable, seams), nil
}

// builder undoes the encoder's walk. It grows patches of faces, each with an active edge on its boundary to which
// the next face is joined. Methods that return a bool return false if the symbols describe no surface.
type builder struct {
	cornerTable
	// active is a stack, with the active edge of each patch.
	active []corner
	events []splitEvent
	// waiting holds the edges that split events have set aside, by the face of the S that will join each.
	waiting map[int64]corner
	// valence and mergedInto have an entry for each vertex. One that has not been merged names itself.
	valence, mergedInto []int32
	// merged lists the vertices that were merged into others, in order.
	merged []int32
}

func newBuilder(faces int, events []splitEvent) *builder {
	table := cornerTable{vertex: make([]int32, 0, 3*faces), opposite: make([]corner, 0, 3*faces)}
	return &builder{cornerTable: table, events: events, waiting: map[int64]corner{}}
}

func (b *builder) addFaces(symbols symbolSource, count int) bool {
	valence := int32(0)
	for face := range int64(count) {
		if !b.addFace(symbols.next(valence), face) {
			return false
		}
		tip := corner(3 * face)
		b.active = append(b.active, tip)
		valence = b.valence[b.vertexAt(tip.next())]
		for len(b.events) > 0 && b.events[len(b.events)-1].source == face {
			if event := pop(&b.events); event.right {
				b.waiting[event.split] = tip.next()
			} else {
				b.waiting[event.split] = tip.previous()
			}
		}
	}
	return len(b.events) == 0
}

// addFace adds the face for a symbol, in place of the active edges that it is joined to.
func (b *builder) addFace(s symbol, face int64) bool {
	if s == symbolE {
		return b.attach([3]int32{b.newVertex(), b.newVertex(), b.newVertex()}, [3]corner{noCorner, noCorner, noCorner})
	}
	if len(b.active) == 0 {
		return false
	}
	edge := pop(&b.active)
	start, end := b.ends(edge)
	switch s {
	case symbolR:
		return b.attach([3]int32{end, start, b.newVertex()}, [3]corner{noCorner, noCorner, edge})
	case symbolL:
		return b.attach([3]int32{start, b.newVertex(), end}, [3]corner{noCorner, edge, noCorner})
	case symbolC:
		before := b.edgeInto(start)
		far, _ := b.ends(before)
		return b.attach([3]int32{start, far, end}, [3]corner{noCorner, edge, before})
	case symbolS:
		return b.joinPatches(edge, face)
	case symbolE, noSymbol:
	}
	return false
}

// joinPatches adds the face of an S. It is joined to two edges, which so turn out to share a vertex.
func (b *builder) joinPatches(right corner, face int64) bool {
	left, waiting := b.waiting[face]
	if !waiting {
		if len(b.active) == 0 {
			return false
		}
		left = pop(&b.active)
	}
	leftStart, tip := b.ends(left)
	twin, rightEnd := b.ends(right)
	if tip == twin {
		return false
	}
	b.mergedInto[twin], b.merged = tip, append(b.merged, twin)
	b.valence[tip] += b.valence[twin]
	b.leftmost[tip] = b.leftmost[twin]
	return b.attach([3]int32{tip, leftStart, rightEnd}, [3]corner{noCorner, right, left})
}

// closePieces adds the face at which the walk over each piece of the mesh began, unless it began at a boundary.
// That face has no symbol, and fills a hole of three edges.
func (b *builder) closePieces(closed *flagReader) bool {
	for len(b.active) > 0 {
		first := pop(&b.active)
		if !closed.next() {
			continue
		}
		u, end := b.ends(first)
		second := b.edgeInto(u)
		v, _ := b.ends(second)
		third := b.edgeInto(v)
		if w, _ := b.ends(third); w != end || !b.attach([3]int32{v, w, u}, [3]corner{first, second, third}) {
			return false
		}
	}
	return true
}

// attach adds a face. Each of its edges is joined to a boundary edge of the surface, or else is new.
func (b *builder) attach(vertices [3]int32, neighbours [3]corner) bool {
	first := corner(len(b.vertex))
	if int(first) == cap(b.vertex) {
		return false
	}
	b.vertex, b.opposite = append(b.vertex, vertices[:]...), append(b.opposite, neighbours[:]...)
	for i, neighbour := range neighbours {
		c := first + corner(i)
		switch {
		case neighbour == noCorner:
			start, end := b.ends(c)
			b.valence[start]++
			b.valence[end]++
			b.leftmost[end] = c.previous()
		case b.opposite[neighbour] != noCorner:
			return false
		default:
			b.opposite[neighbour] = c
		}
	}
	return true
}

func (b *builder) newVertex() int32 {
	v := int32(len(b.leftmost))
	b.leftmost, b.valence, b.mergedInto = append(b.leftmost, noCorner), append(b.valence, 0), append(b.mergedInto, v)
	return v
}

// ends returns the vertices of the edge across from c, in the order of its face.
func (b *builder) ends(c corner) (start, end int32) {
	return b.vertexAt(c.next()), b.vertexAt(c.previous())
}

// edgeInto returns the boundary edge that ends at a vertex.
func (b *builder) edgeInto(v int32) corner { return b.leftmost[v].next() }

// vertexAt follows the merges of a corner's vertex, and shortens the way for next time. Renumbering a fan at each merge
// would take quadratic time.
func (b *builder) vertexAt(c corner) int32 {
	v := b.vertex[c]
	for b.mergedInto[v] != v {
		b.mergedInto[v] = b.mergedInto[b.mergedInto[v]]
		v = b.mergedInto[v]
	}
	return v
}

func (b *builder) resolveMerges() {
	for c := range corner(len(b.vertex)) {
		b.vertex[c] = b.vertexAt(c)
	}
	for _, v := range b.merged {
		b.leftmost[v] = noCorner
	}
}
