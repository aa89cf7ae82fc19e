package polygon

type point struct{ x, y float64 }

// turn is positive when a, b, c run counter-clockwise.
func turn(a, b, c point) float64 { return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x)) }

// corner is a link of the ring that remains to be split.
type corner struct {
	at         point
	prev, next int32
	// version rises when a neighbour changes, which voids the corner's older places in the queue.
	version int32
	clipped bool
}

type candidate struct{ corner, version int32 }

func (s *Splitter) turnAt(i int32) float64 {
	c := &s.ring[i]
	return turn(s.ring[c.prev].at, c.at, s.ring[c.next].at)
}

// clipEars cuts off ears until a triangle is left. In a simple polygon, cutting one changes only
// whether its two neighbours are ears, so one round finishes it; corners that touch may need another.
func (s *Splitter) clipEars(dst [][3]uint32, face []uint32) ([][3]uint32, error) {
	s.work = 0
	s.tree.build(s.ring)
	budget := workPerCorner * int64(len(face))
	left, survivor := len(face), int32(0)
	for left > 3 {
		before := left
		s.queueRing(survivor, left)
		for head := 0; head < len(s.queue) && left > 3; head++ {
			if s.work++; s.work > budget {
				return nil, ErrTooIntricate
			}
			i := s.queue[head].corner
			c := s.ring[i]
			if c.version != s.queue[head].version || !s.isEar(i) {
				continue
			}
			dst = append(dst, [3]uint32{face[c.prev], face[i], face[c.next]})
			s.clip(i)
			left, survivor = left-1, c.next
		}
		if left == before {
			s.Tangled++
			break
		}
	}
	return s.fan(dst, face, survivor), nil
}

func (s *Splitter) queueRing(i int32, count int) {
	s.queue = s.queue[:0]
	for range count {
		s.queue = append(s.queue, candidate{i, s.ring[i].version})
		i = s.ring[i].next
	}
}

// clip unlinks a corner. Its neighbours go to the back of the queue, so that triangles stay small.
func (s *Splitter) clip(i int32) {
	c := &s.ring[i]
	c.clipped = true
	s.tree.remove(i)
	s.ring[c.prev].next, s.ring[c.next].prev = c.next, c.prev
	for _, neighbour := range [2]int32{c.prev, c.next} {
		s.ring[neighbour].version++
		s.queue = append(s.queue, candidate{neighbour, s.ring[neighbour].version})
	}
}

// ear is a counter-clockwise triangle with its tip at b.
type ear struct{ a, b, c point }

func (s *Splitter) isEar(i int32) bool {
	if s.isNeedle(i) {
		return true
	}
	c := &s.ring[i]
	// A needle beside the corner hides which way the outline really turns there, so it goes first.
	if s.turnAt(i) <= 0 || s.isNeedle(c.prev) || s.isNeedle(c.next) {
		return false
	}
	return !s.blocked(&ear{s.ring[c.prev].at, c.at, s.ring[c.next].at}, 1, 0, int32(len(s.ring)))
}

// isNeedle reports whether the outline repeats a point or doubles back at a corner. Cutting it off
// loses no area. A corner on a straight edge is not one: cutting that would leave a T-junction.
func (s *Splitter) isNeedle(i int32) bool {
	a, b, c := s.ring[s.ring[i].prev].at, s.ring[i].at, s.ring[s.ring[i].next].at
	return turn(a, b, c) == 0 && float64((b.x-a.x)*(c.x-b.x))+float64((b.y-a.y)*(c.y-b.y)) <= 0
}

// blocked reports whether a corner under a node of the tree keeps e from being an ear.
func (s *Splitter) blocked(e *ear, node, lo, hi int32) bool {
	s.work++
	if n := &s.tree.nodes[node]; n.alive == 0 || !n.mayTouch(e) {
		return false
	}
	if hi-lo > leafSize {
		mid := (lo + hi) / 2
		return s.blocked(e, 2*node, lo, mid) || s.blocked(e, 2*node+1, mid, hi)
	}
	for _, i := range s.tree.order[lo:hi] {
		s.work++
		if s.blocks(e, &s.ring[i]) {
			return true
		}
	}
	return false
}

func (s *Splitter) blocks(e *ear, c *corner) bool {
	switch {
	case c.clipped || c.at == e.a || c.at == e.c:
		return false
	case c.at == e.b:
		// The outline passes through the tip again, and blocks if it heads into the ear.
		return e.opensTo(s.ring[c.prev].at) || e.opensTo(s.ring[c.next].at)
	}
	return turn(e.a, e.b, c.at) >= 0 && turn(e.b, e.c, c.at) >= 0 && turn(e.c, e.a, c.at) >= 0
}

func (e *ear) opensTo(p point) bool { return turn(e.a, e.b, p) > 0 && turn(e.b, e.c, p) > 0 }
