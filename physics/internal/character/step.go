package character

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// MaxSpeed bounds each part of a character's velocity, and terminalSpeed its fall, in m/s.
const MaxSpeed, terminalSpeed = 1000, 100

// World is what characters move in.
type World struct {
	Search      *collision.Searcher
	Owners      *shadow.Owners
	Bodies      Bodies
	Gravity, Dt float64
	// Past is true if the tick has already run. Then Ago is how many have since.
	Past bool
	Ago  uint64
}

// Situation is what a controller is told of the character that it is about to move.
type Situation struct {
	Mask landblock.Layers
	// Carrier is the owner in whose frame it rides, or -1. IgnoreAbsent is true if what it rides is moving, so that absent
	// content must not stop it.
	Carrier      int32
	IgnoreAbsent bool
	// Sweeping lists the kinematic bodies whose paths in this tick come near it.
	Sweeping []int32
	// Shoved is how far other characters have pushed it in this tick.
	Shoved geom.Vec3
	Blow   Blow
	Water  Water
}

// Controller moves characters, one at a time. It holds only scratch space between calls.
type Controller struct {
	World
	Situation
	Impacts Impacts

	obstacleSet
	// The obstacles are those of some kinds in box, which is relative to origin, where the feet were. ownBox is what the
	// character needs of that around any place that it is taken to.
	origin      geom.Vec3
	box, ownBox geom.Box
	kinds       collision.Kind
	roomToStep  bool

	pushers []int32
	// chain lists the characters that have passed the push in hand on to this one, and budget is to how many more it may go.
	chain      []int32
	budget     int
	rehearsing bool

	wasAtWall bool
	spare     *Controller
}

// helper returns a controller for a search that must leave this one's obstacles as they are.
func (ctl *Controller) helper() *Controller {
	if ctl.spare == nil {
		ctl.spare = new(Controller)
	}
	ctl.spare.World, ctl.spare.Situation = ctl.World, Situation{Mask: ctl.Mask, Carrier: -1}
	return ctl.spare
}

// outcome is where a move takes the feet, relative to the origin, and what they then stand on.
type outcome struct {
	at geom.Vec3
	support
}

// Step runs one tick, and returns where the character's feet have gone and its velocity. If it is parked, that is
// where they were.
func (ctl *Controller) Step(ch *State, feet geom.Vec3) (geom.Vec3, geom.Vec3) {
	start := feet
	if ch.Placed || ch.Buried {
		feet = ctl.liftOntoTerrain(ch, feet)
	}
	if ch.StartsAtRest() && ctl.Carrier >= 0 {
		ch.Drift = ctl.carryBy(ctl.Carrier, feet).Scale(1 / ctl.Dt)
	}
	ctl.takeBlow(ch)
	carry := ctl.GroundMotion(ch, feet)
	ctl.gatherForTick(ch, feet, ctl.listPushers(ch, feet).Include(carry).Include(carry.Add(ctl.Shoved)))
	if ch.Recheck, ch.Parked = false, ctl.inAbsent() || ctl.Search.Beneath(feet); ch.Parked {
		return start, geom.Vec3{}
	}
	if ctl.addGatheredPushers(); ch.StartsAtRest() {
		// One that was put on fixed ground, and not thrown, can walk and jump in this tick, as if it had stood there.
		if sup := ctl.findSupport(geom.Vec3{}, walkingEdgeMinUp); sup.obstacle != nil && sup.obstacle.fixed {
			ctl.setGround(ch, &sup)
		}
	}
	ch.Placed, ch.Buried, ch.Carried = false, false, carry.Scale(1/ctl.Dt)
	ctl.wasAtWall, ch.AtWall, ch.AtCeiling = ch.AtWall, false, false
	ctl.immerse(ch, carry)

	end, ok := ctl.moveWithinBounds(ch, carry)
	if !ok {
		ch.Parked, ch.Walked = ctl.IgnoreAbsent, geom.Vec3{}
		return feet, geom.Vec3{}
	}
	return feet.Add(end.at), ctl.finish(ch, &end)
}

// moveWithinBounds makes the tick's move. That may end beneath the next landblock's terrain, or off a carrier over absent
// content. Borders lie along the axes, so the character slides along one by trying again without X, without Z, and without
// both. A rider first tries with only its own motion cut.
func (ctl *Controller) moveWithinBounds(ch *State, carry geom.Vec3) (end outcome, ok bool) {
	before := *ch
	end = ctl.move(ch, carry)
	for try := 0; !ctl.staysAboard(ch, ctl.origin.Add(end.at), &end.support) || !ctl.staysAbove(ch, ctl.origin.Add(end.at)); try++ {
		if *ch = before; try == 2*len(axisMasks) {
			return end, false
		}
		keep := axisMasks[try%len(axisMasks)]
		var common geom.Vec3
		if try < len(axisMasks) && ctl.IgnoreAbsent {
			common = ctl.rideMotion(ch, carry)
		}
		cut := common.Add(carry.Sub(common).Mul(keep))
		if ch.Wish, ch.Drift = ch.Wish.Mul(keep), ch.Drift.Mul(keep); !ch.attached() {
			ch.Drift = cut.Scale(1 / ctl.Dt)
		}
		end = ctl.move(ch, cut)
		ch.Wish = before.Wish
	}
	return end, true
}

var axisMasks = [...]geom.Vec3{{Y: 1, Z: 1}, {X: 1, Y: 1}, {Y: 1}}

// rideMotion returns how far what the character rides takes it in this tick.
func (ctl *Controller) rideMotion(ch *State, carry geom.Vec3) geom.Vec3 {
	if ride := ch.Ride.Find(ctl.Owners); ride >= 0 && !ch.attached() {
		return ctl.carryBy(ride, ctl.origin)
	}
	return carry
}

// move has the character carried, pushed, and then go its own way.
func (ctl *Controller) move(ch *State, carry geom.Vec3) (end outcome) {
	ctl.Impacts = Impacts{}
	at := ctl.moveWithGround(ch, carry)
	if len(ctl.pushers) > 0 {
		at = ctl.giveWayToPushers(ch, at)
	} else if ch.Squeezes[0].By.Slot != 0 {
		ch.Squeezes = Squeezes{}
	}
	pushedTo := at
	if ch.Squeezed = ch.Squeezes.deep(); !ch.Squeezed {
		at = ctl.depenetrate(ch, at)
		ctl.pushOff(ch, carry)
	}
	switch {
	case ch.Squeezed:
		end.at = ctl.creep(ch, at)
	case ch.Mode != OnFoot || ch.Swimming:
		end.at, end.support = ctl.moveFreely(ch, at, carry)
	case !ch.Grounded:
		end.at, end.support = ctl.moveInAir(ch, at)
	default:
		if end.at, end.support = ctl.walk(ch, at); end.obstacle == nil {
			ctl.leaveGround(ch, carry)
		}
	}
	ctl.followSqueezes(ch, pushedTo, end.at)
	if ch.Walked = end.at.Sub(at).Scale(1 / ctl.Dt); ch.falls() {
		ch.Walked.Y = 0
	}
	return end
}

// finish records how the move ended, and returns the character's velocity.
func (ctl *Controller) finish(ch *State, end *outcome) geom.Vec3 {
	velocity := end.at.Scale(1 / ctl.Dt)
	if ctl.noteCrush(ch); ch.Squeezed {
		ch.Ground.Point = ch.Ground.Point.Add(end.at)
	} else {
		ctl.setGround(ch, &end.support)
	}
	if !ctl.Blow.Standing {
		ctl.slowSkid(ch)
	}
	ctl.runUp(ch)
	ctl.setRide(ch, ctl.origin.Add(end.at))
	if ch.falls() {
		velocity.Y = ch.Drift.Y + ch.Rise
	}
	return velocity
}
