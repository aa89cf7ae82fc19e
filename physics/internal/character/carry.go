package character

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// This file moves a character by all but its own legs: its ground, and its drift.

// SkidDeceleration is how fast a character that has been knocked along the ground stops, in m/s². Its feet hold against less.
const SkidDeceleration = 8

// GroundMotion returns how far the character is taken in this tick by what it stands on or holds, or last stood on.
func (ctl *Controller) GroundMotion(ch *State, feet geom.Vec3) geom.Vec3 {
	if !ch.attached() {
		return ch.Drift.Scale(ctl.Dt)
	}
	if owner := ch.Ground.Owner(ctl.Owners); owner >= 0 {
		if m, moves := ctl.Bodies.Motion(owner); moves {
			if ctl.underfoot(ch, owner) {
				return ctl.followSmall(ch, m.ToPos.Sub(m.FromPos))
			}
			// Ground that runs away leaves the character behind.
			if carry := m.Carry(feet); carry.Within(float64(MaxSpeed * ctl.Dt)) {
				return carry
			}
		}
	}
	return geom.Vec3{}
}

// followSmall returns how far a small body that goes some way takes the character, which it cannot jerk sideways.
func (ctl *Controller) followSmall(ch *State, travel geom.Vec3) geom.Vec3 {
	kept := horizontal(ch.Carried).Scale(ctl.Dt)
	jerk, most := horizontal(travel).Sub(kept), float64(SkidDeceleration*ctl.Dt*ctl.Dt)
	return kept.AddScaled(jerk.Unit(), min(most, jerk.Len())).AddScaled(up, travel.Y)
}

// underfoot reports whether an owner is a dynamic body so small that a stride goes over it. Its turning does not carry the
// character, which would otherwise run on the spot on every ball.
func (ctl *Controller) underfoot(ch *State, owner int32) bool {
	return ctl.Bodies.IsDynamic(owner) && ctl.Owners.At(owner).Bounds.Half().Within(ch.Radius)
}

// moveWithGround moves the character with its ground, and then as it skids or has been shoved. The owners have all moved already. Those that
// move with it, such as the walls of the same carriage, are not in its way, and the pushers have their turn afterwards.
func (ctl *Controller) moveWithGround(ch *State, carry geom.Vec3) (at geom.Vec3) {
	skid := ch.Skid().Scale(ctl.Dt)
	if ch.Stalled = false; carry == at && skid == at && ctl.Shoved == at {
		return at
	}
	ctl.passing = append(ctl.passing[:0], ctl.pushers...)
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed && (i == 0 || o.Ref != ctl.obstacles[i-1].Ref) {
			if own := ctl.travelOf(o.owner()); own.Sub(carry).Sub(skid).LenSq() < own.LenSq() {
				ctl.passing = append(ctl.passing, o.owner())
			}
		}
	}
	ctl.filter = allButPassing
	at, hit := ctl.slide(at, carry, false)
	if ch.Stalled = hit.obstacle != nil && at.Dot(carry) < carry.LenSq()/2; ch.Grounded && skid != (geom.Vec3{}) {
		s := ctl.slideHorizontally(at, skid, ch.Ground.Slope)
		at, hit = s.feet, s.wall
	} else if ch.Holding {
		at, hit = ctl.slide(at, skid, false)
	}
	if hit.obstacle != nil {
		ctl.loseDrift(ch, &hit)
	}
	// The shove has already made its way among the characters and dynamic bodies.
	ctl.passMovable()
	at, _ = ctl.slide(at, ctl.Shoved, false)
	ctl.filter = everything
	return at
}

// passMovable adds the dynamic bodies and the characters to those that casts pass through.
func (ctl *Controller) passMovable() {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; ctl.isMovable(o) {
			ctl.passing = append(ctl.passing, o.owner())
		}
	}
}

// passDriven adds the kinematic bodies that move in this tick, but for one.
func (ctl *Controller) passDriven(but int32) {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed && o.owner() != but && ctl.Bodies.IsKinematic(o.owner()) {
			if _, moves := ctl.Bodies.Motion(o.owner()); moves {
				ctl.passing = append(ctl.passing, o.owner())
			}
		}
	}
}

func (ctl *Controller) isMovable(o *obstacle) bool {
	return !o.fixed && (ctl.Bodies.IsDynamic(o.owner()) || ctl.Bodies.IsCharacter(o.owner()))
}

// travelOf returns how far an owner goes in this tick, where the character is.
func (ctl *Controller) travelOf(owner int32) geom.Vec3 {
	return ctl.carryBy(owner, ctl.origin).Add(ctl.Bodies.Ahead(owner))
}

// loseDrift takes from the character's drift what has run into something. It is never turned into a climb.
func (ctl *Controller) loseDrift(ch *State, hit *castHit) {
	side, o := hit.Normal, hit.obstacle
	if ch.Grounded || side.Y > 0 && side.Y < ch.MinUp {
		side = horizontal(side).Unit()
	}
	closing := -ch.Drift.Dot(side)
	if closing <= 0 {
		return
	}
	if side.Y < ch.MinUp {
		ctl.touch(ch, hit, closing)
	}
	switch {
	case o.fixed || side.Y >= ch.MinUp:
	case ctl.Bodies.IsDynamic(o.owner()):
		return // the solver shares it out in the next tick
	case ctl.Bodies.IsCharacter(o.owner()):
		closing = ctl.bump(ch, o.owner(), side, closing)
	}
	ch.Drift = ch.Drift.AddScaled(side, closing)
}

// bump shares a character's momentum with another that it has drifted into, and returns the speed that it loses.
func (ctl *Controller) bump(ch *State, owner int32, normal geom.Vec3, closing float64) float64 {
	other, _ := ctl.Bodies.Other(owner)
	if other == nil || other.Stalled || other.AtWall && other.Wall.Normal.Dot(normal) > 0.7 {
		return closing
	}
	impulse := max(0, other.Carried.Add(other.Skid()).Sub(ch.Carried).Sub(ch.Skid()).Dot(normal)) / (1/ch.Mass + 1/other.Mass)
	other.knock(normal.Scale(-impulse / other.Mass))
	return impulse / ch.Mass
}

// slowSkid is the friction of the character's feet, or hands.
func (ctl *Controller) slowSkid(ch *State) {
	if speed := ch.Skid().Len(); speed > 0 {
		ch.Drift = ch.Drift.Scale(max(0, 1-float64(SkidDeceleration*ctl.Dt)/speed))
	}
}

// leaveGround lets go of the ground, and keeps its velocity.
func (ctl *Controller) leaveGround(ch *State, carry geom.Vec3) {
	if ch.Drift = carry.Scale(1 / ctl.Dt).Add(ch.Skid()); ctl.Blow.Standing {
		ch.Drift.Y = ch.Momentum.Y // how far a body gave under it says little of its speed
	}
	ch.Grounded, ch.Holding, ch.Rise = false, false, 0
}

// FindPlatform gives a character that has just been placed its footing, if that is on a body. It is called before the
// bodies move, and so the character moves with that one from the first tick.
func (ctl *Controller) FindPlatform(ch *State, feet geom.Vec3) {
	if !ch.StartsAtRest() {
		return
	}
	ctl.gatherFor(ch, feet, ch.Bounds(geom.Vec3{}).Grow(gatherMargin+armReach), collision.Owner)
	if sup := ctl.findSupport(geom.Vec3{}, walkingEdgeMinUp); sup.obstacle != nil && !sup.obstacle.fixed {
		ch.Drift = ctl.Bodies.Velocity(sup.obstacle.owner(), feet)
		ch.Carried = ch.Drift
		ctl.setGround(ch, &sup)
	} else if ch.Mode == Climbing {
		ctl.takeHold(ch, geom.Vec3{})
	}
}

// staysAboard reports whether a rider may end a move at a place. Over absent content it must have a body under it.
func (ctl *Controller) staysAboard(ch *State, feet geom.Vec3, sup *support) bool {
	const deepest = 50
	if held := ch.Ground.Owner(ctl.Owners); !ctl.IgnoreAbsent || ch.Holding && held >= 0 && ctl.beside(held, feet) || sup.obstacle != nil && !sup.obstacle.fixed && !sup.onEdge {
		return true
	}
	box := ch.Bounds(geom.Vec3{})
	column := box.Shift(feet)
	if column.Min.Y = -math.MaxFloat32; ctl.Search.Known(column, collision.Fixed) {
		return true
	}
	box.Min.Y = -deepest
	probe := ctl.helper()
	probe.gatherFor(ch, feet, box.Grow(2*Skin), collision.Owner)
	_, floor := probe.slide(geom.Vec3{}, down.Scale(deepest), true)
	return floor.obstacle != nil && floor.Normal.Y >= ch.MinUp
}
