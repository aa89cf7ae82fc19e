package route

import (
	"slices"

	"github.com/terrane/terrane/geom"
)

// Path is the answer of a search.
type Path struct {
	Status Status `wire:"status"`
	// Points is the way, or for an Unknown path the best so far. It is Whole if it ends at the goal.
	Points []geom.Vec3 `wire:"points"`
	Whole  bool        `wire:"whole"`
	// Crossings is in the order of the points.
	Crossings []Crossing `wire:"crossings"`
	// Stamps has the tiles that the points depend on.
	Stamps []Stamp `wire:"stamps"`
}

// Crossing is a stretch of a path that is a link, and is not walked.
type Crossing struct {
	// From is the index of the point that it starts at. It ends at the next.
	From int      `wire:"from"`
	Kind LinkKind `wire:"kind"`
	// Link is the link's id, or 0 for a drop that was found in the mesh.
	Link uint64 `wire:"link"`
}

// Reset empties a path, and keeps its memory.
func (p *Path) Reset() {
	*p = Path{Points: p.Points[:0], Crossings: p.Crossings[:0], Stamps: p.Stamps[:0]}
}

// Sound reports whether a path that was read from a file can be followed.
func (p *Path) Sound() bool {
	return !slices.ContainsFunc(p.Points, func(point geom.Vec3) bool { return !point.Finite() }) &&
		!slices.ContainsFunc(p.Crossings, func(c Crossing) bool { return c.From < 0 || c.From+1 >= len(p.Points) })
}

// pullString turns the chain of nodes, which runs from the last to the first, into the points of the path.
func (s *Search) pullString() {
	slices.Reverse(s.chain)
	s.addStart()
	first := 0
	for i := 1; i < len(s.chain); i++ {
		if n := &s.nodes[s.chain[i]]; n.hop != 0 {
			h := &s.hops[n.hop-1]
			s.addLeg(s.chain[first:i], h.from)
			s.Path.Crossings, first = append(s.Path.Crossings, Crossing{len(s.Path.Points) - 1, h.kind, h.link}), i
		}
	}
	end := s.to
	if s.toFrontier {
		end = s.nodes[s.last].spot
	}
	s.addLeg(s.chain[first:], end)
}

// addStart adds the point that was asked for, if that is off the mesh.
func (s *Search) addStart() {
	if s.start.point != s.pointOf(s.from) {
		s.Path.Points = append(s.Path.Points, s.from)
	}
}

// addLeg adds the points of a walk through some nodes, from the first one's spot to an end.
func (s *Search) addLeg(chain []int32, end spot) {
	s.corners = append(s.corners[:0], s.nodes[chain[0]].spot)
	s.findCorners(chain, end)
	s.corners = append(s.corners, end)
	anchor := s.corners[0]
	s.Path.Points = append(s.Path.Points, s.position(anchor))
	for i := 1; i < len(s.corners); i++ {
		if c := s.corners[i]; i == len(s.corners)-1 || !s.canSkip(anchor, c, s.corners[i+1]) {
			anchor, s.Path.Points = c, append(s.Path.Points, s.position(c))
		}
	}
}

// findCorners is the funnel algorithm. It narrows the view from the last corner through each portal in turn. Where one bound
// would cross the other, that other is a corner, and it starts again from there.
func (s *Search) findCorners(chain []int32, end spot) {
	apex := s.corners[0].point
	left, right, atLeft, atRight := apex, apex, 0, 0
	for i := 1; i <= len(chain); i++ {
		nextLeft, nextRight := end.point, end.point
		if i < len(chain) {
			nextLeft, nextRight = s.nodes[chain[i]].left, s.nodes[chain[i]].right
		}
		bend := -1
		if turn(apex, right, nextRight) >= 0 {
			if right == apex || left == apex || turn(apex, left, nextRight) <= 0 {
				right, atRight = nextRight, i
			} else {
				apex, bend = left, atLeft
			}
		}
		if bend < 0 && turn(apex, left, nextLeft) <= 0 {
			if left == apex || right == apex || turn(apex, right, nextLeft) >= 0 {
				left, atLeft = nextLeft, i
			} else {
				apex, bend = right, atRight
			}
		}
		if bend >= 0 && bend < len(chain) {
			n := &s.nodes[chain[bend]]
			s.corners = append(s.corners, spot{apex, n.visit, n.rect})
			left, right, atLeft, atRight, i = apex, apex, bend, bend, bend
		}
	}
}

// canSkip reports whether the straight way between two corners is open, and costs no more than that by a third.
func (s *Search) canSkip(from, by, to spot) bool {
	tr := s.cast(from, to.point)
	return s.arrives(&tr, s.height(to)) && s.isNoDearer(&tr, from, by.point)
}
