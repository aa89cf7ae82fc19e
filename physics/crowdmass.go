package physics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/internal/character"
)

// This file is what a rigid-body solver asks and tells of characters. See mass.go in package character.

// Blow is what a solver's step did to a character.
type Blow = character.Blow

// FootGrip is the friction between a character's feet and a dynamic body.
const FootGrip = character.Grip

// Anticipate gives a character the velocity with which it enters the solver's step: that of its ground or its flight, of its
// last walk, and of any kinematic body that is about to push it. On a dynamic body it is that of its mass alone.
func (w *BodyTable) Anticipate(i int32) {
	c, b, feet := w.Character(i), &w.Bodies[i], w.Owners.At(i).Pos
	if b.State != Awake {
		return
	}
	ground := c.Ground.Owner(w.Owners)
	switch c.Carried = c.Drift; {
	case c.Grounded || c.Holding:
		if c.Carried = (geom.Vec3{}); ground >= 0 {
			c.Carried = w.PointVelocity(ground, feet)
		}
	case c.StartsAtRest() && w.Carrier(i) >= 0:
		c.Carried = w.PointVelocity(w.Carrier(i), feet)
	}
	// If a wall is about to end its drift, the body that knocked it must be stopped in the same tick.
	if drift := c.Carried.Add(c.Skid()).Sub(w.RideVelocity(i)).Scale(TickSeconds); !drift.Within(sweepMargin) && c.Drift != (geom.Vec3{}) {
		c.Carried = c.Carried.AddScaled(drift.Unit(), float64(min(0, w.Room(i, drift)-drift.Len())*TickRate))
	}
	b.Vel = c.Carried.Add(c.Skid()).Add(c.Walked).Add(geom.V(0, c.Rise, 0))
	if len(w.sweeps) > 0 {
		ctl := w.controlNow(c)
		ctl.Sweeping = w.sweepingOf(i)
		ctl.Foresee(c, feet, c.Carried.Add(c.Skid()))
	}
	switch shove := c.Shove.Scale(TickRate); {
	case shove != (geom.Vec3{}):
		// A walk against the push gets it nowhere.
		b.Vel = b.Vel.Add(shove).AddScaled(shove.Unit(), -min(0, c.Walked.Dot(shove.Unit())))
		c.Carried = c.Carried.Add(shove)
	case w.StandsOn(i) < 0:
	case w.Bodies[ground].State != Awake && w.RestsOn(i, ground):
		b.Vel, c.Momentum = geom.Vec3{}, geom.Vec3{}
	default:
		b.Vel = c.Momentum.Sub(c.Stride()).Sub(geom.V(0, c.Jump, 0))
	}
}

// RideVelocity returns the velocity, where a character is, of what it stands on or rides.
func (w *BodyTable) RideVelocity(i int32) geom.Vec3 {
	c := w.Character(i)
	ride := c.Ride.Find(w.Owners)
	if c.Grounded || c.Holding {
		ride = c.Ground.Owner(w.Owners)
	}
	if ride < 0 {
		return geom.Vec3{}
	}
	return w.PointVelocity(ride, w.Owners.At(i).Pos)
}

// StandsOn returns the dynamic body that a character stands on, or -1.
func (w *BodyTable) StandsOn(i int32) int32 {
	c := w.Character(i)
	if !c.Grounded || c.Mode != OnFoot || c.Parked {
		return -1
	}
	// A body that was teleported has left it behind.
	if ground := c.Ground.Owner(w.Owners); ground >= 0 && w.Kind(ground) == DynamicBody &&
		w.Owners.At(ground).Bounds.Grow(sweepMargin).Contains(geom.Box{Min: c.Ground.Point, Max: c.Ground.Point}) {
		return ground
	}
	return -1
}

// RestsOn reports whether i is a character that stands still on a dynamic body, and so need not keep it awake.
func (w *BodyTable) RestsOn(i, body int32) bool {
	if w.Kind(i) != CharacterBody || w.StandsOn(i) != body {
		return false
	}
	c := w.Character(i)
	return c.Rests(w.PointVelocity(body, c.Ground.Point))
}

// Room returns how far a character can give way along a push, against what it rides, before the static world or a kinematic body stops it.
func (w *BodyTable) Room(i int32, push geom.Vec3) float64 {
	c := w.Character(i)
	return w.controlNow(c).Room(c, w.Owners.At(i).Pos, push)
}

// Strike tells a character what this tick's step did to it. Characters must be told in order.
func (w *BodyTable) Strike(i int32, blow Blow) {
	log := w.logOf(w.Tick)
	log.blows = append(log.blows, logged[Blow]{i, blow})
}
