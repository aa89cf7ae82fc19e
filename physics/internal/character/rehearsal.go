package character

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// The rigid-body solver steps before the characters do, so it must know beforehand how far each will be driven, and how far
// each can go. A rehearsal gives way to a push before anything has moved. It passes through the dynamic bodies, which the
// solver is about to move. The characters that it shoves are only told so, and the caller must forget that afterwards.

// catchUpSpeed is how fast a squeezed character presses on the bodies that hold it, in m/s.
const catchUpSpeed = 1

// Foresee returns how far the kinematic bodies in Sweeping are about to push a character that goes on at a velocity.
func (ctl *Controller) Foresee(ch *State, feet, velocity geom.Vec3) (push geom.Vec3) {
	travel := velocity.Scale(ctl.Dt)
	for _, owner := range ctl.Sweeping {
		from := ch.Squeezes.offsetBy(ctl.Owners, owner)
		if owner == ch.GroundOwner() && from == (geom.Vec3{}) {
			continue
		}
		m, _ := ctl.Bodies.Motion(owner)
		back, pivot := m.between(1, 0), ctl.pivot(ch, owner, feet)
		goal := travel.Add(back.Carry(pivot.Add(travel)))
		if !goal.Within(float64(2 * MaxSpeed * ctl.Dt)) {
			continue
		}
		ctl.gatherFor(ch, feet, ch.Bounds(from).Union(ch.Bounds(goal)).Grow(gatherMargin), collision.Owner)
		if room, pushed := ctl.followPusher(ch, owner, from, travel, 0); pushed {
			push = room.Add(m.Carry(pivot.Add(room))).Sub(travel)
			push = push.AddScaled(from.Unit(), -max(0, min(from.Len(), push.Dot(from.Unit()))-float64(catchUpSpeed*ctl.Dt)))
		}
	}
	return push
}

// Rehearse returns where a character would go in giving way to a push, which is relative to what it rides.
func (ctl *Controller) Rehearse(ch *State, feet, push geom.Vec3) geom.Vec3 {
	ctl.gatherFor(ch, feet, ch.Bounds(geom.Vec3{}).Union(ch.Bounds(push)).Grow(gatherMargin), solids)
	ctl.passing, ctl.budget, ctl.rehearsing = ctl.passing[:0], maxShoves, true
	ctl.passDriven(ch.Ride.Find(ctl.Owners))
	end, _ := ctl.giveWay(ch, geom.Vec3{}, push)
	ctl.rehearsing = false
	return end
}

// passDynamic adds the dynamic bodies to those that casts pass through.
func (ctl *Controller) passDynamic() {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed && ctl.Bodies.IsDynamic(o.owner()) && !slices.Contains(ctl.passing, o.owner()) {
			ctl.passing = append(ctl.passing, o.owner())
		}
	}
}
