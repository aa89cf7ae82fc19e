package route

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// A direct sweep gives up after directWork nodes, and directWorkPerTile more for each tile between its ends.
const directWork, directWorkPerTile = 2048, 64

// Search finds paths. It is scratch space for one goroutine, and stops allocating once it has been as large.
//
// A path that is not a straight line is mostly found by a direct sweep over rectangles. If that takes long, or fails, coarse sweeps over regions decide whether
// there is a way: first back from the goal, since a goal that is shut in is soon proved so, and then on from the start. The way
// that one finds is a corridor of tiles, and a last sweep over rectangles stays in that. If absent ground leaves the answer open,
// the same steps find the best way to where that begins.
type Search struct {
	Window
	sweep
	hops      []hop
	estimator estimator
	// Path is the answer, once the search has ended.
	Path Path

	start, goal located
	from        geom.Vec3
	stage       stage
	// workLeft is what the direct sweep may yet do, and exhausted is true if it looked at all that it could get to.
	workLeft  int
	exhausted bool
	// verdictOnly is true if only the status is wanted.
	verdictOnly bool

	chain   []int32
	corners []spot
}

type stage uint8

const (
	ended stage = iota
	direct
	backFromGoal
	coarseFromStart
	inCorridor
)

// Start begins a search between two points that are near the mesh. With verdictOnly it gives no points.
func (s *Search) Start(mesh *Mesh, from, to geom.Vec3, verdictOnly bool) {
	s.Open(mesh, from)
	s.Path.Reset()
	s.reset(sweepPlan{}, 0) // a search may end before its first sweep, and must not read the last search's
	s.from, s.verdictOnly = from, verdictOnly
	s.start, s.goal = s.locate(from, mesh.Snap()), s.locate(to, mesh.Snap())
	switch {
	case !s.start.found:
		s.end(s.start.status())
	case s.goal.found && !s.isAbsent(to):
		if !s.goesStraight() {
			s.beginDirect(false)
		}
	case s.goal.unsure:
		s.goal.point = s.pointOf(to)
		s.beginDirect(true)
	default:
		s.end(None)
	}
}

// isAbsent reports whether a point is where there is no tile, or where absent content keeps the agent out.
func (w *Window) isAbsent(p geom.Vec3) bool {
	id := w.grid.At(p)
	t, local := w.visits[w.visit(id)].Tile, p.Sub(w.grid.Origin(id))
	if t == nil {
		return true
	}
	for _, box := range t.Unknown {
		if box.Contains(geom.Box{Min: local, Max: local}) {
			return true
		}
	}
	return false
}

// goesStraight ends the search if the straight way is open, and over the cheapest ground.
func (s *Search) goesStraight() bool {
	s.estimator.aim(&s.Window, s.goal.point)
	tr := s.cast(s.start.spot, s.goal.point)
	if !s.arrives(&tr, s.height(s.goal.spot)) || tr.cost > greed*s.mesh.leastCost*s.estimator.left(s.start.point) {
		for i := range s.visits {
			s.visits[i].onPath = false
		}
		return false
	}
	if !s.verdictOnly {
		s.addStart()
		s.Path.Points = append(s.Path.Points, s.position(s.start.spot), s.position(s.goal.spot))
	}
	s.answer()
	return true
}

func (s *Search) beginDirect(toFrontier bool) {
	tiles := s.start.distance(s.goal.point) / float64(s.grid.Cells)
	s.stage, s.workLeft = direct, directWork+directWorkPerTile*int(min(tiles, 1024))
	s.begin(sweepPlan{from: s.start.spot, to: s.goal.spot, toFrontier: toFrontier, coarse: s.verdictOnly})
}

// Continue does some work, counted in nodes. It returns how much it did, and whether the search has ended.
func (s *Search) Continue(work int) (done int, over bool) {
	for ; done < work && s.stage != ended; done++ {
		going := s.advance()
		if s.workLeft--; !going || s.stage == direct && s.workLeft == 0 || s.stage == backFromGoal && s.open {
			s.nextStage(!going)
		}
	}
	return done, s.stage == ended
}

// nextStage goes on from a sweep that has ended, or is given up.
func (s *Search) nextStage(over bool) {
	plan := sweepPlan{from: s.start.spot, to: s.goal.spot, toFrontier: s.toFrontier}
	switch {
	case s.last >= 0 && (!s.coarse || s.verdictOnly):
		s.finish()
	case s.last >= 0:
		s.markCorridor()
		s.stage, plan.confined = inCorridor, true
		s.begin(plan)
	case over && !s.open && s.stage != inCorridor:
		s.end(None)
	case over && s.toFrontier || s.stage == inCorridor:
		s.end(Unknown) // it met only tiles that are out of date
	case s.stage == direct && !s.toFrontier:
		s.stage, s.exhausted = backFromGoal, over
		s.begin(sweepPlan{from: plan.to, to: plan.from, coarse: true, backward: true})
	case s.stage == coarseFromStart || s.stage == backFromGoal && s.exhausted:
		s.beginDirect(true)
	default:
		s.stage, plan.coarse = coarseFromStart, true
		s.begin(plan)
	}
}

// markCorridor marks the tiles of the coarse way, and those around them.
func (s *Search) markCorridor() {
	for i := s.last; i >= 0; i = s.nodes[i].parent {
		id := s.visits[s.nodes[i].visit].id
		for near := range (tile.Range{Min: tile.ID{X: id.X - 1, Z: id.Z - 1}, Max: tile.ID{X: id.X + 1, Z: id.Z + 1}}).All {
			index := s.visit(near)
			s.visits[index].inCorridor = true
		}
	}
}

// end gives an answer with no way. A goal or a start that may yet be found elsewhere leaves it open.
func (s *Search) end(status Status) {
	if status == None && (s.start.unsure || s.goal.found && s.goal.unsure && !s.toFrontier) {
		status = Unknown
	}
	s.stage, s.Path.Status = ended, status
}

// finish gives the answer of a sweep that has come to its goal.
func (s *Search) finish() {
	s.chain = s.chain[:0]
	for i := s.last; i >= 0; i = s.nodes[i].parent {
		s.chain = append(s.chain, i)
		s.visits[s.nodes[i].visit].onPath = true
	}
	if !s.verdictOnly {
		s.pullString()
	}
	s.answer()
}

// answer ends a search whose points are in place.
func (s *Search) answer() {
	s.stage, s.Path.Status, s.Path.Whole = ended, Found, !s.toFrontier
	for i := range s.visits {
		if v := &s.visits[i]; s.toFrontier || v.onPath && v.State != Fresh {
			s.Path.Status = Unknown
		}
	}
	s.Path.Stamps = s.appendStamps(s.Path.Stamps)
}

// Run is a whole search.
func (s *Search) Run(mesh *Mesh, from, to geom.Vec3, verdictOnly bool) {
	s.Start(mesh, from, to, verdictOnly)
	s.Continue(math.MaxInt)
}
