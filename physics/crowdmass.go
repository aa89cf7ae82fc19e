package physics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/internal/character"
)

// This file is what a rigid-body solver asks and tells of characters. See mass.go in package character.

// Blow is what a solver's step did to a character.
type Blow = character.Blow

// FootHold is the sideways load, in m/s² of its own mass, that a character stands against without sliding.
const FootHold = character.SkidDeceleration

// foreseeDrives finds how far the kinematic bodies will drive each character in this tick, directly or through others.
func (w *BodyTable) foreseeDrives() {
	for k, s := range w.sweeps {
		c, feet := w.Character(s.character), w.Owners.At(s.character).Pos
		if k > 0 && w.sweeps[k-1].character == s.character || c.Parked {
			continue
		}
		ctl := w.controlNow(c)
		ctl.Sweeping = w.sweepingOf(s.character)
		if push := ctl.Foresee(c, feet, w.carriedVelocity(c).Add(c.Skid())); push != (geom.Vec3{}) {
			w.expectDrive(s.character, push)
			ctl.Rehearse(c, feet, push)
			w.forgetShoves(w.expectDrive)
		}
	}
}

func (w *BodyTable) expectDrive(i int32, by geom.Vec3) {
	if p := &w.pending[w.Bodies[i].Slot]; by.LenSq() > p.driven.LenSq() {
		p.driven = by
	}
}

// forgetShoves undoes a rehearsal, and yields each character that it shoved.
func (w *BodyTable) forgetShoves(yield func(i int32, by geom.Vec3)) {
	for _, i := range w.shoved {
		p := &w.pending[w.Bodies[i].Slot]
		yield(i, p.shoved)
		p.shoved = geom.Vec3{}
	}
	w.shoved = w.shoved[:0]
}

// Driven reports whether a kinematic body will drive a character in this tick, so that no dynamic body can stop it.
func (w *BodyTable) Driven(i int32) bool { return w.pending[w.Bodies[i].Slot].driven != geom.Vec3{} }

// carriedVelocity returns that which a character has from its ground or, in the air, its drift.
func (w *BodyTable) carriedVelocity(c *character.State) geom.Vec3 {
	switch {
	case c.Grounded || c.Holding:
		return w.RideVelocity(c.Owner)
	case c.StartsAtRest() && w.Carrier(c.Owner) >= 0:
		return w.PointVelocity(w.Carrier(c.Owner), w.Owners.At(c.Owner).Pos)
	}
	return c.Drift
}

// Anticipate gives a character the velocity with which it enters the solver's step: that of its ground or its flight, of its
// last walk, and of any kinematic body that is about to push it. On a dynamic body it is that of its mass alone.
func (w *BodyTable) Anticipate(i int32) {
	c, b := w.Character(i), &w.Bodies[i]
	if b.State != Awake {
		return
	}
	p := &w.pending[b.Slot]
	p.passive = w.carriedVelocity(c).Add(c.Skid())
	// If a wall is about to end its drift, the body that knocked it must be stopped in the same tick.
	if drift := p.passive.Sub(w.RideVelocity(i)).Scale(TickSeconds); !drift.Within(sweepMargin) && c.Drift != (geom.Vec3{}) {
		p.passive = p.passive.AddScaled(drift.Unit(), float64(min(0, w.Room(i, drift)-drift.Len())*TickRate))
	}
	p.passive = p.passive.AddScaled(p.driven, TickRate)
	// A walk against the push gets it nowhere.
	way := p.driven.Unit()
	b.Vel = p.passive.Add(c.Walked).AddScaled(way, -min(0, c.Walked.Dot(way))).Add(geom.V(0, c.Rise, 0))
	switch ground := w.StandsOn(i); {
	case ground < 0 && c.Grounded && c.Mode == OnFoot:
		b.Vel.Y += c.Jump
	case ground < 0 || w.Driven(i):
	case w.Bodies[ground].State != Awake && w.RestsOn(i, ground):
		b.Vel, c.Momentum = geom.Vec3{}, geom.Vec3{}
	default:
		b.Vel = c.Momentum.Sub(c.Stride()).Sub(geom.V(0, c.Jump, 0))
	}
}

// PassiveVelocity returns the part of a character's anticipated velocity that is not its own walk, jump or fall.
func (w *BodyTable) PassiveVelocity(i int32) geom.Vec3 { return w.pending[w.Bodies[i].Slot].passive }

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
	if w.Kind(i) != CharacterBody || w.StandsOn(i) != body || w.Driven(i) {
		return false
	}
	c := w.Character(i)
	return c.Rests(w.PointVelocity(body, c.Ground.Point))
}

// Room returns how far a character can give way along a push, against what it rides, before the static world or a
// kinematic body stops it or the characters behind it.
func (w *BodyTable) Room(i int32, push geom.Vec3) float64 {
	c := w.Character(i)
	end := w.controlNow(c).Rehearse(c, w.Owners.At(i).Pos, push)
	w.forgetShoves(func(int32, geom.Vec3) {})
	return end.Dot(push.Unit())
}

// LinkTo names a body in a [Blow].
func (w *BodyTable) LinkTo(i int32) character.Link { return character.LinkTo(w.Owners, i) }

// Strike tells a character what this tick's step did to it. Characters must be told in order.
func (w *BodyTable) Strike(i int32, blow Blow) {
	log := w.logOf(w.Tick)
	log.blows = append(log.blows, logged[Blow]{i, blow})
}
