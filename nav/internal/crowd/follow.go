package crowd

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/physics"
)

const (
	// A walker looks along its path every lookTicks, and in every tick within cornerRange of a corner. It is at a point when it is
	// within atPoint of it, in plan.
	lookTicks   = 8
	cornerRange = 1.0
	atPoint     = 0.05
	// Its course is toward the point that is courseRadii of its radius along its path.
	courseRadii = 25
	// It asks for a path no sooner than replanTicks after the last, unless that one no longer holds.
	replanTicks = physics.TickRate / 2
	// It makes headway when it gets a stride nearer. It asks for a new path after patience ticks with none, and is Blocked after three times that.
	stride   = 0.3
	patience = 2 * physics.TickRate
)

// stance is what a walker has found of its place in this tick.
type stance struct {
	feet   geom.Vec3
	build  *physics.Build
	window *route.Window
	hold   route.Foothold
	onMesh bool
	// steers is true if its velocity is yet to be chosen. It should not go farther than room along its heading.
	steers bool
	room   float64
	turn   turn
}

// follow decides where a walker is heading.
func (c *Crowd) follow(w *Walker, s *stance) error {
	owner, m := int32(w.Owner.Index), c.mapOf(w)
	*s = stance{feet: c.feet(w), build: &c.table.Character(owner).Params, window: &c.windows[m], turn: s.turn}
	if w.Activity == Crossing {
		return c.cross(w, s)
	}
	s.hold, s.onMesh = s.window.Stand(s.feet)
	s.steers, w.Heading = true, geom.Vec3{}
	c.checkPath(w, c.maps[m].Mesh)
	if !w.hasWay() {
		return nil
	}
	if c.table.Character(owner).Parked {
		w.Activity, w.Flowed = Waiting, c.table.Tick
		return nil
	}
	c.passCorners(w, s)
	to := w.Path.Points[w.Next].Sub(s.feet)
	distance, level := inPlan(to).Len(), math.Abs(to.Y) < s.build.Height
	switch last, link := w.Next == len(w.Path.Points)-1, w.crossingFrom(w.Next); {
	case link != nil && level && distance <= atPoint+float64(s.build.Radius/4) && (s.turn == goAcross || !takesTurns(link)):
		return c.beginCrossing(w, s, link)
	case w.Path.Whole && !w.Outdated && level && w.Beyond+distance <= w.Goal.Radius:
		s.steers = false
		c.emit(w, Arrived)
		return c.Stop(w)
	case last && (!w.Path.Whole || w.Outdated) && (distance <= atPoint || w.Activity == Waiting && distance <= waitingRoom):
		w.Activity, w.Flowed = Waiting, c.table.Tick
	case s.turn == standBack:
		c.standBack(w, s)
		c.noteHeadway(w, w.left(s.feet))
	default:
		if distance > 0 {
			w.Heading, s.room = inPlan(to).Scale(1/distance), distance
			w.Course = inPlan(w.pointAlong(s.feet, float64(courseRadii*s.build.Radius)).Sub(s.feet)).Unit()
		}
		c.noteHeadway(w, w.left(s.feet))
	}
	return nil
}

// waitingRoom is how far, in metres, a walker that waits at the end of its path may be moved aside before it goes back.
const waitingRoom = 3

// checkPath asks for a new path if the world has changed under a walker's, or may now have a better answer.
func (c *Crowd) checkPath(w *Walker, mesh *route.Mesh) {
	tick := c.table.Tick
	switch {
	case w.Path == nil:
	case w.Checked == mesh.Hash():
		// One that was off the mesh may have been moved.
		if len(w.Path.Points) == 0 {
			w.wantPlan(w.Planned + patience)
		}
	case len(w.Path.Points) > 0 && mesh.Changed(w.Path.Stamps):
		w.wantPlan(tick)
	case w.Path.Status != route.Found:
		w.wantPlan(w.Planned + replanTicks)
	}
	w.Checked = mesh.Hash()
}

// passCorners moves on to the farthest point that the walker need not go round. If it cannot see the next, it asks for a path.
func (c *Crowd) passCorners(w *Walker, s *stance) {
	points, looks := w.Path.Points, s.onMesh && (c.table.Tick+w.Serial)%lookTicks == 0
	for w.Next+1 < len(points) && w.crossingFrom(w.Next) == nil {
		distance := inPlan(points[w.Next].Sub(s.feet)).Len()
		if distance > atPoint && !(s.onMesh && (looks || distance < cornerRange) && c.canCut(w, s, distance)) {
			break
		}
		w.headFor(w.Next + 1)
	}
	if looks && !s.window.Sees(&s.hold, points[w.Next]) {
		w.wantPlan(w.Planned + replanTicks)
	}
}

// canCut reports whether a walker can head straight for the point after its next, over ground that costs no more.
func (c *Crowd) canCut(w *Walker, s *stance, distance float64) bool {
	points := w.Path.Points
	if distance < cornerRange {
		return s.window.Sees(&s.hold, points[w.Next+1])
	}
	return s.window.CanCut(&s.hold, points[w.Next], points[w.Next+1])
}

// noteHeadway follows whether a walker, with some metres left, is getting anywhere.
func (c *Crowd) noteHeadway(w *Walker, left float64) {
	tick := c.table.Tick
	if left <= w.Least-min(stride, w.Goal.Speed/2) {
		w.Least, w.Flowed = left, tick
	}
	switch idle := tick - min(tick, w.Flowed); {
	case idle <= patience:
		w.Activity = Walking
	case !w.Path.Whole && left <= waitingRoom || w.Activity == Waiting:
		w.Activity = Waiting // in a queue at absent ground
	case idle > 3*patience && w.Activity != Blocked:
		w.Activity = Blocked
		c.emit(w, Stuck)
	default:
		w.wantPlan(w.Planned + patience)
	}
}
