package character

import (
	"github.com/terrane/terrane/geom"
)

// rideMargin is how far outside the bounds of a body a character has left it, in metres.
const rideMargin = 2

// setGround records the support that the character has.
func (ctl *Controller) setGround(ch *State, sup *support) {
	if sup.obstacle == nil {
		ch.Grounded, ch.Momentum = false, geom.Vec3{}
		return
	}
	// velocity is what it brings along, apart from its walk.
	left, velocity := ch.GroundOwner(), ch.Carried.Add(ch.Skid())
	wasOnBody := left >= 0 && ctl.Bodies.IsDynamic(left)
	if !ch.attached() {
		velocity = ch.Drift.AddScaled(up, ch.Rise)
	}
	if !ch.attached() || wasOnBody && sup.obstacle.owner() != left {
		ch.Drift = geom.Vec3{}
	}
	ch.Grounded, ch.Holding, ch.Rise, ch.Ground = true, ch.Mode == Climbing, 0, ctl.groundOf(sup)
	switch ground := sup.obstacle.owner(); {
	case ground < 0 || !ctl.Bodies.IsDynamic(ground):
		ch.Momentum = geom.Vec3{}
	case ground != left:
		ctl.board(ch, velocity, wasOnBody)
	}
}

func (ctl *Controller) groundOf(sup *support) Ground {
	g := Ground{Feature: sup.obstacle.Feature, Point: sup.point.Add(ctl.origin), Normal: sup.normal, Slope: sup.slope}
	g.Ref, g.Generation = ctl.identify(sup.obstacle)
	return g
}

// setRide follows what the character rides: its carrier, or else the kinematic body that it last stood on or held.
func (ctl *Controller) setRide(ch *State, feet geom.Vec3) {
	if held := ch.Ground.Owner(ctl.Owners); ch.Holding && !ch.Grounded && held >= 0 && !ctl.beside(held, feet) {
		ch.Holding, ch.Drift = false, ch.Carried
	}
	switch ground, ride := ch.Ground.Owner(ctl.Owners), ch.Ride.Find(ctl.Owners); {
	case ch.attached() && ground < 0:
		ch.Ride = Link{}
	case ctl.Carrier >= 0:
		ch.Ride = LinkTo(ctl.Owners, ctl.Carrier)
	case ch.attached() && ctl.Bodies.IsKinematic(ground):
		ch.Ride = LinkTo(ctl.Owners, ground)
	case ride >= 0 && (ch.Swimming || !ctl.beside(ride, feet)):
		ch.Ride = Link{}
	}
}

// beside reports whether a place is over, under or next to an owner.
func (ctl *Controller) beside(owner int32, feet geom.Vec3) bool {
	bounds := ctl.Owners.Past(owner, ctl.Ago).Bounds.Grow(rideMargin)
	feet.Y = bounds.Min.Y
	return bounds.Contains(geom.Box{Min: feet, Max: feet})
}
