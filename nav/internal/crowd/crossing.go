package crowd

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/physics"
)

const (
	// A jump clears the higher of its ends by jumpClearance and by jumpArc times its length.
	jumpClearance, jumpArc = 0.3, 0.1
	// climbShare is the share of its speed at which a walker climbs, and climbClearance how far it goes above the top.
	climbShare, climbClearance = 0.5, 0.15
)

// beginCrossing starts a walker along a link.
func (c *Crowd) beginCrossing(w *Walker, s *stance, link *route.Crossing) error {
	w.headFor(w.Next + 1)
	w.Activity, w.Link, w.Began, w.Flowed, w.Least, s.steers = Crossing, link.Kind, c.table.Tick, c.table.Tick, math.MaxFloat64, false
	to, character := w.Path.Points[w.Next], c.Character(w.Owner)
	event := c.emit(w, AtLink)
	event.Crossing, event.To = *link, to
	var err error
	switch way, g := to.Sub(s.feet), max(c.table.Gravity, 0.01); link.Kind {
	case route.Custom:
		return c.move(w, geom.Vec3{})
	case route.Climb:
		err = character.SetMode(physics.Climbing)
	case route.Jump:
		length := inPlan(way).Len()
		top := max(0, way.Y) + jumpClearance + float64(jumpArc*length)
		rise := math.Sqrt(2 * g * top)
		w.Leap = min(physics.MaxCharacterSpeed, length/(rise/g+math.Sqrt(2*(top-way.Y)/g)))
		err = character.Jump(min(physics.MaxCharacterSpeed, rise))
	case route.Drop:
	}
	if err != nil {
		return err
	}
	return c.cross(w, s)
}

// cross moves a walker that is on a link. It heeds nobody, so that it is not turned aside in the air.
func (c *Crowd) cross(w *Walker, s *stance) error {
	if w.Link == route.Custom {
		return nil // the game has it
	}
	tick, state := c.table.Tick, c.table.Character(int32(w.Owner.Index))
	way := w.Path.Points[w.Next].Sub(s.feet)
	across := inPlan(way).Len()
	if left := way.Len(); left <= w.Least-min(stride, w.Goal.Speed/4) {
		w.Least, w.Flowed = left, tick
	}
	landed := (state.Grounded || state.Swimming) && tick > w.Began+1
	there := across <= s.build.Radius && math.Abs(way.Y) <= s.build.Height/3
	if tick > w.Flowed+patience || w.Link == route.Jump && landed || there && (landed || w.Link == route.Climb && across <= atPoint && way.Y > -2*climbClearance) {
		return c.endCrossing(w, across <= float64(landingRadii*s.build.Radius) && math.Abs(way.Y) <= s.build.Height/2)
	}
	velocity, speed := geom.Vec3{}, w.Goal.Speed
	if w.Link == route.Jump {
		speed = w.Leap
	}
	if across > 0 {
		velocity = inPlan(way).Scale(min(speed/across, 1/dt))
	}
	if climb := float64(climbShare * speed); w.Link == route.Climb && across > atPoint && way.Y > -climbClearance+atPoint {
		velocity = geom.V(0, min(climb, (way.Y+climbClearance)/dt), 0)
	} else if w.Link == route.Climb && across <= atPoint {
		velocity.Y = max(-climb, min(climb, way.Y/dt))
	}
	w.Heading = geom.Vec3{}
	return c.move(w, velocity)
}

// endCrossing has a walker go on from a link. One that has failed to cross it maxMisses times running is Blocked for a while.
func (c *Crowd) endCrossing(w *Walker, crossed bool) error {
	const maxMisses = 3
	if link := w.crossingFrom(w.Next - 1); link != nil && !crossed {
		w.Misses, w.Missed = w.Misses+1, link.Link
	} else if link != nil && link.Link == w.Missed {
		w.Misses = 0
	}
	err := c.Resume(w)
	if w.Misses >= maxMisses {
		w.Activity, w.Misses, w.PlanAt = Blocked, 0, c.table.Tick+3*patience
		c.emit(w, Stuck)
	}
	return err
}

// Resume ends a crossing. The walker looks for a path from wherever it is.
func (c *Crowd) Resume(w *Walker) error {
	if err := c.leaveLink(w); err != nil {
		return err
	}
	w.Activity, w.Path, w.Heading, w.Least, w.Flowed = Planning, nil, geom.Vec3{}, math.MaxFloat64, c.table.Tick
	w.wantPlan(c.table.Tick)
	return c.move(w, geom.Vec3{})
}

func (c *Crowd) leaveLink(w *Walker) error {
	if w.Activity == Crossing && w.Link == route.Climb {
		return c.Character(w.Owner).SetMode(physics.OnFoot)
	}
	return nil
}
