package route

import (
	"math"
	"slices"

	"github.com/terrane/terrane/nav/internal/tile"
)

const (
	// greed multiplies the estimate of the cost that is left. So a search does not look at every way that is nearly as good as
	// the best, and what it finds may cost that many times the best. Pulling the string takes back most of that.
	greed = 1.1
	// maxWays is how many ways into one rectangle are kept, unless a later one is the best so far.
	maxWays = 3
)

// sweep is one run of A* over rectangles, or over regions if it is coarse.
type sweep struct {
	sweepPlan
	// number differs from that of any earlier sweep in the window.
	number uint32
	nodes  []node
	heap   []ranked
	// ways has, for each rectangle or region of each tile that the sweep has come to, one more than its latest node.
	ways []int32
	// open is true once it has met something absent, unbuilt or out of date.
	open bool
	// last is the node that it ended at, once it has.
	last int32
}

// sweepPlan says what a sweep is to do.
type sweepPlan struct {
	from, to spot
	// A coarse sweep goes by regions, and a confined one stays in the corridor. A backward one takes links the wrong way.
	coarse, confined, backward bool
	// toFrontier makes it end at absent ground, where that seems best for getting to its goal.
	toFrontier bool
}

// searchMarks is what sweeps note on a tile.
type searchMarks struct {
	// sweep is the number of the last that came to it. firstWay and hops are that one's.
	sweep      uint32
	firstWay   int32
	hops       [2]int32
	inCorridor bool
}

// node is a way into a rectangle.
//
// To cost it well, it carries the funnel that string pulling would have: the last corner, and the two points that bound what can
// be seen from there. Only the bounds themselves are kept, not the chains beyond them, so a cost may be a little low.
type node struct {
	funnel
	// left and right are the ends of the portal that it came in by. It is taken to cross that at spot, at a cost of spent.
	left, right point
	spot
	spent float64
	// rate is the cost of a cell's length from the funnel's apex on.
	rate float64
	// parent is the node before, sibling one more than an earlier way into the same rectangle, and hop one more than the link
	// that it came by.
	parent, sibling, hop int32
	// looked is true once the portal straight ahead has been tried.
	frontier, looked bool
}

type funnel struct {
	apex, leftBound, rightBound point
	// toApex is the cost of the way there.
	toApex float64
}

type ranked struct {
	estimate float64
	node     int32
}

// reset keeps only a sweep's memory.
func (s *sweep) reset(plan sweepPlan, number uint32) {
	*s = sweep{sweepPlan: plan, number: number, nodes: s.nodes[:0], heap: s.heap[:0], ways: s.ways[:0], last: -1}
}

func (s *Search) begin(plan sweepPlan) {
	s.reset(plan, s.number+1)
	s.hops = s.hops[:0]
	s.estimator.aim(&s.Window, plan.to.point)
	at := plan.from.point
	s.push(&node{funnel: funnel{at, at, at, 0}, left: at, right: at, spot: plan.from, rate: s.visits[plan.from.visit].cost(plan.from.rect), parent: -1})
}

// key returns the number of a spot's rectangle in its tile, or of its region.
func (s *Search) key(visit, rect int32) int32 {
	if s.coarse {
		return int32(s.visits[visit].Tile.Region(int(rect)))
	}
	return rect
}

func (s *Search) atGoal(n *node) bool {
	if s.toFrontier {
		return n.frontier
	}
	return n.visit == s.to.visit && s.key(n.visit, n.rect) == s.key(n.visit, s.to.rect)
}

// advance expands the best node, and reports false if the sweep has ended.
func (s *Search) advance() bool {
	if len(s.heap) == 0 {
		return false
	}
	index := s.heap[0].node
	n := s.nodes[index]
	if s.atGoal(&n) {
		s.last = index
		return false
	}
	t := s.visits[n.visit].Tile
	portals := t.PortalsOf(int(n.rect))
	if s.coarse {
		portals = t.ExitsOf(t.Region(int(n.rect)))
	}
	// In the open, the way straight on is better than the node itself, which then never comes up again for its other portals.
	if ahead := s.portalAhead(&n, portals); ahead >= 0 {
		portals, s.nodes[index].looked = portals[ahead:ahead+1], true
	} else {
		s.pop()
	}
	from := spot{visit: -1}
	if n.parent >= 0 && n.hop == 0 {
		from = s.nodes[n.parent].spot
	}
	for i := range portals {
		switch p := &portals[i]; p.Kind {
		case tile.Inner:
			if n.visit != from.visit || int32(p.To) != from.rect {
				s.cross(&n, index, p, p.Low, p.High, n.visit, int32(p.To))
			}
		case tile.Border:
			s.crossBorder(&n, index, p, from)
		case tile.Frontier:
			s.meetFrontier(&n, index, p)
		}
	}
	if !n.looked {
		s.takeHops(&n, index)
	}
	return true
}

// portalAhead returns the index of the portal that the straight line from a node to the goal leaves by. It is -1 if there is none,
// or that has been tried.
func (s *Search) portalAhead(n *node, portals []tile.Portal) int {
	if n.looked || s.coarse || s.to.visit < 0 {
		return -1
	}
	v := &s.visits[n.visit]
	r, at, way := &v.Tile.Rects[n.rect], n.sub(v.corner), s.to.sub(n.point)
	sideX, sideZ := tile.HighX, tile.HighZ
	if way.x < 0 {
		sideX = tile.LowX
	}
	if way.z < 0 {
		sideZ = tile.LowZ
	}
	toX, toZ := float64(r.Edge(sideX))-at.x, float64(r.Edge(sideZ))-at.z
	var side tile.Side
	var along float64
	switch byX, byZ := math.Abs(toX*way.z), math.Abs(toZ*way.x); {
	case byX < byZ:
		side, along = sideX, at.z+toX*way.z/way.x
	case byZ < byX:
		side, along = sideZ, at.x+toZ*way.x/way.z
	default:
		return -1
	}
	for i := range portals {
		if p := &portals[i]; p.Side == side && float64(p.Low) <= along && along <= float64(p.High) {
			return i
		}
	}
	return -1
}

// crossBorder goes on to each rectangle of the next tile that a portal meets, but for the one that the way came from.
func (s *Search) crossBorder(n *node, index int32, p *tile.Portal, from spot) {
	beyond := s.beside(n.visit, p.Side)
	t, next := s.visits[n.visit].Tile, s.visits[beyond].Tile
	if next == nil {
		s.meetFrontier(n, index, p)
		return
	}
	if s.open = s.open || s.visits[beyond].State != Fresh; s.confined && !s.visits[beyond].inCorridor {
		return
	}
	backs := next.Borders(p.Side.Opposite())
	for i := 0; i < len(backs) && backs[i].Low < p.High; i++ {
		back := &backs[i]
		if back.High <= p.Low || beyond == from.visit && int32(back.From) == from.rect {
			continue
		}
		if low, high := max(p.Low, back.Low), min(p.High, back.High); s.meets(t, p, next, back, float64((float64(low)+float64(high))/2)) {
			s.cross(n, index, p, low, high, beyond, int32(back.From))
		}
	}
}

func (s *Search) meetFrontier(n *node, index int32, p *tile.Portal) {
	if s.open = true; s.toFrontier {
		next := node{rate: n.rate, parent: index, frontier: true}
		s.reach(n, &next, p, p.Low, p.High)
		// It stops at the centre of the last cell.
		dx, dz := p.Side.Step()
		next.spot = spot{point{next.x - float64(float64(dx)/2), next.z - float64(float64(dz)/2)}, n.visit, int32(p.From)}
		next.left, next.right = next.point, next.point
		s.push(&next)
	}
}

// cross goes through the cells of a portal from low to high, into a rectangle.
func (s *Search) cross(n *node, index int32, p *tile.Portal, low, high uint8, visit, rect int32) {
	next := node{rate: s.visits[visit].cost(rect), parent: index}
	if blocked(next.rate) {
		return
	}
	s.reach(n, &next, p, low, high)
	if next.visit, next.rect = visit, rect; next.rate != n.rate {
		next.funnel = funnel{next.point, next.point, next.point, next.spent}
	}
	s.push(&next)
}

// reach gives the next node its portal, its funnel, and the point of the portal that is best for getting to the goal.
func (s *Search) reach(n, next *node, p *tile.Portal, low, high uint8) {
	v := &s.visits[n.visit]
	// The ends are the centres of the end cells, so that a way round a corner is clear of it.
	edge, first, last := float64(v.Tile.Rects[p.From].Edge(p.Side)), float64(low)+0.5, float64(high)-0.5
	if p.Side.AcrossX() {
		edge, first, last = edge+v.corner.x, first+v.corner.z, last+v.corner.z
		next.left, next.right = point{edge, last}, point{edge, first}
	} else {
		edge, first, last = edge+v.corner.z, first+v.corner.x, last+v.corner.x
		next.left, next.right = point{first, edge}, point{last, edge}
	}
	if p.Side >= tile.LowX {
		next.left, next.right = next.right, next.left
	}
	f := &next.funnel
	*f = n.funnel
	f.narrow(next.left, next.right, n.rate)
	if goal := s.to.point; p.Side.AcrossX() {
		next.point = point{edge, clamp(crossing(f.apex.z, goal.z, edge-f.apex.x, goal.x-edge), first, last)}
	} else {
		next.point = point{clamp(crossing(f.apex.x, goal.x, edge-f.apex.z, goal.z-edge), first, last), edge}
	}
	next.spent = f.costTo(next.point, n.rate)
}

// crossing returns where the shortest way between two points touches a line. They are at from and to along it, and at before and
// after from it, on either side.
func crossing(from, to, before, after float64) float64 {
	before, after = math.Abs(before), math.Abs(after)
	if before+after == 0 {
		return from
	}
	return from + (to-from)*before/(before+after)
}

// narrow takes the funnel through a portal. If none of that can be seen from the apex, the way bends at one of the bounds.
func (f *funnel) narrow(left, right point, rate float64) {
	switch pastLeft, pastRight := turn(f.apex, f.leftBound, right), turn(f.apex, f.rightBound, left); {
	case pastLeft > 0:
		*f = funnel{f.leftBound, left, right, f.toApex + float64(rate*f.apex.distance(f.leftBound))}
	case pastRight < 0:
		*f = funnel{f.rightBound, left, right, f.toApex + float64(rate*f.apex.distance(f.rightBound))}
	default:
		if turn(f.apex, f.leftBound, left) <= 0 {
			f.leftBound = left
		}
		if turn(f.apex, f.rightBound, right) >= 0 {
			f.rightBound = right
		}
	}
}

// costTo returns the cost of the way to a point beyond the funnel's mouth.
func (f *funnel) costTo(p point, rate float64) float64 {
	switch {
	case turn(f.apex, f.leftBound, p) > 0:
		return f.toApex + float64(rate*(f.apex.distance(f.leftBound)+f.leftBound.distance(p)))
	case turn(f.apex, f.rightBound, p) < 0:
		return f.toApex + float64(rate*(f.apex.distance(f.rightBound)+f.rightBound.distance(p)))
	}
	return f.toApex + float64(rate*f.apex.distance(p))
}

// push keeps a node, unless an earlier way into its rectangle is as good.
func (s *Search) push(n *node) {
	if v := &s.visits[n.visit]; v.sweep != s.number {
		s.enter(n.visit)
	}
	estimate := n.spent + float64(greed*s.mesh.leastCost*s.estimator.left(n.point))
	if !s.toFrontier && s.atGoal(n) {
		estimate = max(estimate, n.spent+float64(n.rate*n.distance(s.to.point)))
	}
	if !n.frontier {
		latest := &s.ways[s.visits[n.visit].firstWay+s.key(n.visit, n.rect)]
		if s.beaten(n, *latest) {
			return
		}
		n.sibling, *latest = *latest, int32(len(s.nodes)+1)
	}
	s.nodes = append(s.nodes, *n)
	s.rank(ranked{estimate, int32(len(s.nodes) - 1)})
}

// beaten reports whether a node's siblings make it useless: one of them gets to its spot for as little, or there are enough of
// them and it is not the cheapest.
func (s *Search) beaten(n *node, sibling int32) bool {
	ways, cheapest := 0, true
	for ; sibling != 0; sibling = s.nodes[sibling-1].sibling {
		o := &s.nodes[sibling-1]
		if lead := (n.spent-o.spent)/n.rate + 1e-6; lead >= 0 {
			if cheapest = false; lead*lead >= n.distanceSq(o.point) {
				return true
			}
		}
		ways++
	}
	return ways >= maxWays && !cheapest
}

// enter readies a tile that the sweep has come to for the first time.
func (s *Search) enter(index int32) {
	v := &s.visits[index]
	count := len(v.Tile.Rects)
	if s.coarse {
		count = v.Tile.Regions()
	}
	v.sweep, v.firstWay = s.number, int32(len(s.ways))
	s.ways = slices.Grow(s.ways, count)[:len(s.ways)+count]
	clear(s.ways[v.firstWay:])
	s.open = s.open || v.State != Fresh
	s.listHops(index)
}

// rank puts a node in the heap, and pop takes out the one with the least estimate.
func (s *sweep) rank(r ranked) {
	i := len(s.heap)
	s.heap = append(s.heap, r)
	for ; i > 0 && r.estimate < s.heap[(i-1)/2].estimate; i = (i - 1) / 2 {
		s.heap[i] = s.heap[(i-1)/2]
	}
	s.heap[i] = r
}

func (s *sweep) pop() {
	n := len(s.heap) - 1
	last, i := s.heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && s.heap[child+1].estimate < s.heap[child].estimate {
			child++
		}
		if last.estimate <= s.heap[child].estimate {
			break
		}
		s.heap[i], i = s.heap[child], child
	}
	s.heap[i], s.heap = last, s.heap[:n]
}
