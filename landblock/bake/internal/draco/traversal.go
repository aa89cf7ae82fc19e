package draco

import "slices"

// The walks that may order an attribute's values.
const (
	walkDepthFirst       = 0
	walkPredictionDegree = 1
)

const unseen = -1

// ordering numbers the vertices of a surface as a walk over its faces meets them. That is the order of their values.
type ordering struct {
	*cornerTable
	// corners has an entry for each value: the corner at which its vertex was met.
	corners []corner
	// number has an entry for each vertex: the number of its value, or unseen.
	number []int32
	// visited has an entry for each face.
	visited []bool
}

func orderVertices(t *cornerTable, walk byte) *ordering {
	o := &ordering{cornerTable: t, number: slices.Repeat([]int32{unseen}, len(t.leftmost)), visited: make([]bool, len(t.vertex)/3)}
	var walkFrom func(corner)
	if walk == walkDepthFirst {
		walkFrom = (&depthFirstWalk{ordering: o, open: t.boundary()}).from
	} else {
		walkFrom = (&degreeWalk{ordering: o, approached: make([]bool, len(t.leftmost))}).from
	}
	for c := corner(0); int(c) < len(t.vertex); c += 3 {
		if o.isNew(c) {
			o.meet(c.next())
			o.meet(c.previous())
			walkFrom(c)
		}
	}
	return o
}

// valueAt returns the number of the value at a corner.
func (o *ordering) valueAt(c corner) int32 { return o.number[o.vertex[c]] }

// isNew reports whether c belongs to a face that is yet to be visited.
func (o *ordering) isNew(c corner) bool { return c != noCorner && !o.visited[c.face()] }

// meet numbers the vertex at c, and reports whether this is the first time.
func (o *ordering) meet(c corner) bool {
	if o.valueAt(c) != unseen {
		return false
	}
	o.number[o.vertex[c]], o.corners = int32(len(o.corners)), append(o.corners, c)
	return true
}

// depthFirstWalk goes as Edgebreaker does: right where it can, and back later for what it passed on the left.
type depthFirstWalk struct {
	*ordering
	open  []bool
	stack []corner
}

func (w *depthFirstWalk) from(start corner) {
	for w.stack = append(w.stack, start); len(w.stack) > 0; {
		for c := pop(&w.stack); w.isNew(c); {
			c = w.visit(c)
		}
	}
}

// visit enters the face of c, and returns where to go next.
func (w *depthFirstWalk) visit(c corner) corner {
	w.visited[c.face()] = true
	right, left := w.right(c), w.left(c)
	switch first := w.meet(c); {
	case first && !w.open[w.vertex[c]]:
		// The walk will come round this vertex to the face on the left.
	case !w.isNew(right):
		return left
	case w.isNew(left):
		w.stack = append(w.stack, left)
	}
	return right
}

// degreeWalk puts off a new vertex until it has come up to it from two faces, which predict it better than one.
type degreeWalk struct {
	*ordering
	// approached has an entry for each vertex.
	approached []bool
	// stacks holds the faces that wait, by their priority. None before stacks[best] has any.
	stacks [3][]corner
	best   int
}

func (w *degreeWalk) from(start corner) {
	w.stacks[0], w.best = append(w.stacks[0], start), 0
	for w.best < len(w.stacks) {
		if len(w.stacks[w.best]) == 0 {
			w.best++
			continue
		}
		c := pop(&w.stacks[w.best])
		if !w.isNew(c) {
			continue
		}
		w.visited[c.face()] = true
		w.meet(c)
		w.offer(w.left(c))
		w.offer(w.right(c))
	}
}

// offer lets the face of c wait its turn: first if its tip has been met, and last if this is the first approach to it.
func (w *degreeWalk) offer(c corner) {
	if !w.isNew(c) {
		return
	}
	priority := 0
	if w.valueAt(c) == unseen {
		priority = 2
		if w.approached[w.vertex[c]] {
			priority = 1
		}
		w.approached[w.vertex[c]] = true
	}
	w.stacks[priority], w.best = append(w.stacks[priority], c), min(w.best, priority)
}
