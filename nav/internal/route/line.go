package route

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/tile"
)

// trace is how far a straight line stays on the mesh.
type trace struct {
	// end is where it stopped. Unless it is whole, that is on a side.
	end   spot
	whole bool
	side  tile.Side
	// unsure is true if it crossed a tile that is out of date, or stopped at what is absent or unbuilt.
	unsure bool
	cost   float64
}

// cast follows a straight line in plan, from rectangle to rectangle.
func (w *Window) cast(from spot, to point) trace {
	const corner = 1e-9
	move := to.sub(from.point)
	length, tr, done := from.distance(to), trace{end: from}, 0.0
	sideX, perX := heading(move.x, tile.HighX)
	sideZ, perZ := heading(move.z, tile.HighZ)
	for {
		v := &w.visits[tr.end.visit]
		r := &v.Tile.Rects[tr.end.rect]
		v.onPath, tr.unsure = true, tr.unsure || v.State != Fresh
		// These are the shares of the move at which it leaves the rectangle along each axis.
		leaveX, leaveZ := math.MaxFloat64, math.MaxFloat64
		if perX != 0 {
			leaveX = float64((v.corner.x + float64(r.Edge(sideX)) - from.x) * perX)
		}
		if perZ != 0 {
			leaveZ = float64((v.corner.z + float64(r.Edge(sideZ)) - from.z) * perZ)
		}
		leave, other := leaveX, sideZ
		if tr.side = sideX; leaveZ < leaveX {
			leave, tr.side, other = leaveZ, sideZ, sideX
		}
		leave = clamp(leave, done, 1)
		tr.cost, done = tr.cost+float64(v.cost(tr.end.rect)*(leave-done)*length), leave
		if leave >= 1-corner {
			tr.end.point, tr.whole = to, true
			return tr
		}
		tr.end.point = point{from.x + float64(move.x*leave), from.z + float64(move.z*leave)}
		if !w.step(&tr, tr.side, move) && (math.Abs(leaveX-leaveZ) > corner || !w.step(&tr, other, move)) {
			return tr
		}
	}
}

// heading returns the side that a move along one axis goes toward, and its reciprocal, or 0 if there is no move.
func heading(move float64, high tile.Side) (tile.Side, float64) {
	switch {
	case move > 1e-12:
		return high, 1 / move
	case move < -1e-12:
		return high.Opposite(), 1 / move
	}
	return high, 0
}

// step takes a trace that has come to a side of its rectangle into the next one, and reports false if there is none.
func (w *Window) step(tr *trace, side tile.Side, move point) bool {
	const nudge = 1e-6
	index := tr.end.visit
	t, local := w.visits[index].Tile, tr.end.sub(w.visits[index].corner)
	r := &t.Rects[tr.end.rect]
	// Where two cells meet, it takes the one that it is heading into.
	along := clamp(local.x+math.Copysign(nudge, move.x), float64(r.X0), float64(r.X1)-nudge)
	if side.AcrossX() {
		along = clamp(local.z+math.Copysign(nudge, move.z), float64(r.Z0), float64(r.Z1)-nudge)
	}
	p := portalAt(t.PortalsOf(int(tr.end.rect)), side, uint8(along), nil)
	if p == nil {
		return false
	}
	rect := int32(p.To)
	switch p.Kind {
	case tile.Inner:
	case tile.Frontier:
		tr.unsure = true
		return false
	case tile.Border:
		index = w.beside(index, side)
		next := &w.visits[index]
		if tr.unsure = tr.unsure || next.State != Fresh; next.Tile == nil {
			return false
		}
		back := portalAt(next.Tile.Borders(side.Opposite()), side.Opposite(), uint8(along), func(back *tile.Portal) bool {
			return w.meets(t, p, next.Tile, back, along)
		})
		if back == nil {
			return false
		}
		rect = int32(back.From)
	}
	if blocked(w.visits[index].cost(rect)) {
		return false
	}
	tr.end.visit, tr.end.rect = index, rect
	return true
}

// portalAt returns the first of some portals that has a cell of a side, and is accepted if there is a test; or nil.
func portalAt(portals []tile.Portal, side tile.Side, cell uint8, accept func(*tile.Portal) bool) *tile.Portal {
	for i := range portals {
		if p := &portals[i]; p.Side == side && p.Low <= cell && cell < p.High && (accept == nil || accept(p)) {
			return p
		}
	}
	return nil
}

// arrives reports whether a trace got to its end, and that is on the floor with some height.
func (w *Window) arrives(tr *trace, y float64) bool {
	return tr.whole && math.Abs(w.height(tr.end)-y) < w.mesh.Agent.Build.Height/2
}

// Line follows a straight line between two points that are near the mesh. It returns how far that can be walked.
func (w *Window) Line(from, to geom.Vec3) (end geom.Vec3, status Status) {
	start, goal := w.locate(from, w.mesh.Snap()), w.locate(to, w.mesh.Snap())
	if !start.found {
		return from, start.status()
	}
	if !goal.found {
		goal.point = w.pointOf(to)
	}
	tr := w.cast(start.spot, goal.point)
	switch {
	case tr.unsure || tr.whole && goal.unsure:
		status = Unknown
	case goal.found && w.arrives(&tr, w.height(goal.spot)):
		status = Found
	default:
		status = None
	}
	return w.position(tr.end), status
}

// Foothold is where an agent is on the mesh of a window.
type Foothold struct {
	spot
	// Off is the way from the agent to that place, in plan. It is zero for one that is on the mesh.
	Off geom.Vec3
}

// Stand finds the foothold of an agent, and reports false if it is not near the mesh.
func (w *Window) Stand(feet geom.Vec3) (Foothold, bool) {
	l := w.locate(feet, w.mesh.Snap())
	off := l.sub(w.pointOf(feet))
	return Foothold{l.spot, geom.V(float64(off.x*w.grid.Cell), 0, float64(off.z*w.grid.Cell))}, l.found
}

// Sees reports whether a point of the mesh can be walked to in a straight line.
func (w *Window) Sees(from *Foothold, to geom.Vec3) bool {
	tr := w.cast(from.spot, w.pointOf(to))
	return w.arrives(&tr, to.Y)
}

// Room returns how far the agent can go toward each side, up to some metres, and still be at the centre of a cell or within. A
// corner that juts out by one cell does not count.
func (w *Window) Room(from *Foothold, most float64) (room [tile.Sides]float64) {
	cells := most/w.grid.Cell + 0.5
	toward := func(at spot, side tile.Side, cells float64) trace {
		dx, dz := side.Step()
		return w.cast(at, point{at.x + float64(cells*float64(dx)), at.z + float64(cells*float64(dz))})
	}
	for side := range tile.Sides {
		openBeside := func(aside tile.Side) bool {
			tr := toward(from.spot, aside, 1)
			return tr.whole && toward(tr.end, side, cells+1).whole
		}
		room[side] = most
		if tr := toward(from.spot, side, cells); !tr.whole && !openBeside(side^1) && !openBeside(side.Opposite()^1) {
			room[side] = float64(max(0, from.distance(tr.end.point)-0.5) * w.grid.Cell)
		}
	}
	return room
}

// Slide returns how much of a move stays on the mesh, if it slides along the edges that it meets.
func (w *Window) Slide(from *Foothold, move geom.Vec3) geom.Vec3 {
	const slides = 3
	at, to := from.spot, point{from.x + move.X/w.grid.Cell, from.z + move.Z/w.grid.Cell}
	for i := range slides {
		tr := w.cast(at, to)
		if at = tr.end; tr.whole && i == 0 {
			return move
		} else if tr.whole {
			break
		}
		if tr.side.AcrossX() {
			to.x = at.x
		} else {
			to.z = at.z
		}
	}
	return geom.V(float64((at.x-from.x)*w.grid.Cell), 0, float64((at.z-from.z)*w.grid.Cell))
}

// CanCut reports whether the straight way to a point is open, and costs no more than that by a corner.
func (w *Window) CanCut(from *Foothold, corner, to geom.Vec3) bool {
	tr := w.cast(from.spot, w.pointOf(to))
	return w.arrives(&tr, to.Y) && w.isNoDearer(&tr, from.spot, w.pointOf(corner))
}

// isNoDearer reports whether a whole trace costs no more than the way between its ends by a corner.
func (w *Window) isNoDearer(tr *trace, from spot, corner point) bool {
	const rounding = 1 + 1e-9
	if tr.cost <= w.mesh.leastCost*(from.distance(corner)+corner.distance(tr.end.point))*rounding {
		return true
	}
	first := w.cast(from, corner)
	return !first.whole || tr.cost <= (first.cost+w.cast(first.end, tr.end.point).cost)*rounding
}
