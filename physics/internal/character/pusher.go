package character

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
)

// A pusher is a body that a character must give way to: a moving kinematic body, its ground or carrier, or a heavier body
// that has struck it.
//
// A pusher has already moved when the character steps, and may have gone right past it. So the capsule is cast in the
// pusher's own frame: from where it would be if it had moved with the pusher, to where it is. Where that cast stops is
// where the pusher leaves room for it, at any speed. The character then goes as far toward that place as the rest of the
// world lets it. What is left is a squeeze.

const (
	// minWayOut is the least cosine between a push and the way in which a character slides out from under it.
	minWayOut = 0.3
	// maxShoves bounds the characters that one push is passed on to.
	maxShoves = 64
)

// listPushers starts the list of pushers with those that are known before the gathering, and returns where the feet would
// go if they moved with each. Those that squeeze it come last, so that it stays clear of the others.
func (ctl *Controller) listPushers(ch *State, feet geom.Vec3) (reach geom.Box) {
	ctl.pushers = ctl.pushers[:0]
	if ground := ch.Ground.Owner(ctl.Owners); ch.attached() && ground >= 0 && !ctl.underfoot(ch, ground) {
		ctl.addPusher(ground)
	}
	ctl.addPusher(ctl.Carrier)
	for _, owner := range ctl.Sweeping {
		ctl.addPusher(owner)
	}
	ctl.addPusher(ctl.Blow.By.Find(ctl.Owners))
	for k := range ch.Squeezes {
		if by := ch.Squeezes[k].By.Find(ctl.Owners); by >= 0 && ctl.Bodies.Blocks(by, ch.Owner) {
			ctl.pushers = append(slices.DeleteFunc(ctl.pushers, func(p int32) bool { return p == by }), by)
		}
	}
	for _, owner := range ctl.pushers {
		if carry := ctl.carryBy(owner, ctl.pivot(ch, owner, feet)); carry.Within(float64(MaxSpeed * ctl.Dt)) {
			reach = reach.Include(carry).Include(carry.Add(ch.Squeezes.offsetBy(ctl.Owners, owner)))
		}
	}
	return reach
}

func (ctl *Controller) addPusher(owner int32) {
	if owner >= 0 && !slices.Contains(ctl.pushers, owner) && !ctl.Bodies.IsCharacter(owner) {
		if _, moves := ctl.Bodies.Motion(owner); moves {
			ctl.pushers = append(ctl.pushers, owner)
		}
	}
}

// addGatheredPushers adds the moving kinematic bodies that the character's own motion may bring it to.
func (ctl *Controller) addGatheredPushers() {
	for i := range ctl.obstacles {
		if o := &ctl.obstacles[i]; !o.fixed && ctl.Bodies.IsKinematic(o.owner()) {
			ctl.addPusher(o.owner())
		}
	}
}

// pivot returns the point of a character that a pusher is followed at. The capsule stays upright when the pusher tilts.
func (ctl *Controller) pivot(ch *State, pusher int32, feet geom.Vec3) geom.Vec3 {
	if pusher == ch.GroundOwner() {
		return feet
	}
	return feet.AddScaled(up, float64(ch.Height/2))
}

// giveWayToPushers moves a character from at, where its ground has left it, out of the way of each pusher in turn.
func (ctl *Controller) giveWayToPushers(ch *State, at geom.Vec3) geom.Vec3 {
	old := ch.Squeezes
	ch.Squeezes, ctl.budget = Squeezes{}, maxShoves
	for k := 0; k < len(ctl.pushers); k++ {
		owner := ctl.pushers[k]
		from := old.offsetBy(ctl.Owners, owner)
		room, pushed := ctl.followPusher(ch, owner, from, at, 1)
		if !pushed {
			continue
		}
		start, yields := at, false
		// Sliding out of the way of one part of a pusher may bring the character to another.
		for round := 0; pushed && round < 3; round++ {
			ctl.passing = ch.Squeezes.appendOwners(append(ctl.passing[:0], ctl.pushers[k:]...))
			at, yields = ctl.giveWay(ch, at, room.Sub(at))
			room, pushed = ctl.slideOn(owner, room, at.Sub(room))
		}
		ctl.addGatheredPushers()
		if ctl.followSqueezes(ch, start, at); pushed {
			ctl.squeeze(ch, owner, at, room, yields)
		}
	}
	// One pusher may have driven it into another.
	if deepest := &ch.Squeezes[0]; deepest.Offset.Len() > ch.Radius/2 {
		ctl.Impacts.Crusher = deepest.By
	}
	return at
}

// followPusher casts the capsule along its path in a pusher's frame, and returns where that ends and whether the pusher
// stood in its way. The path runs from a place at the start of the tick to one at its end. The obstacles are placed as the
// pusher is at a share of the tick, and the result is too.
func (ctl *Controller) followPusher(ch *State, owner int32, from, to geom.Vec3, share float64) (room geom.Vec3, pushed bool) {
	m, moves := ctl.Bodies.Motion(owner)
	if !moves {
		return ctl.slideOn(owner, from, to.Sub(from))
	}
	pivot := ctl.pivot(ch, owner, ctl.origin)
	carry := m.Carry(pivot.Add(from))
	if !carry.Within(float64(MaxSpeed*ctl.Dt)) || from.Add(carry).Sub(to).Within(minMove) {
		return to, false
	}
	along := func(t float64) geom.Vec3 {
		at, rest := from.AddScaled(to.Sub(from), t), m.between(t, share)
		return at.Add(rest.Carry(pivot.Add(at)))
	}
	// If the pusher turns, the path is an arc. It is cut into chords that stray from it by under half the cast's margin.
	const maxChords = 32
	chords := min(maxChords, 1+math.Floor(m.Turn()*math.Sqrt(max(1, pivot.Sub(m.FromPos).Len())/(4*castMargin))))
	last := along(0)
	room = last
	for k := 1.0; k <= chords; k++ {
		next := along(k / chords)
		ctl.cover(ch, room.Add(next.Sub(last)))
		end, hit := ctl.slideOn(owner, room, next.Sub(last))
		room, last, pushed = end, next, pushed || hit
	}
	return room, pushed && !room.Sub(last).Within(10*minMove)
}

// slideOn slides against one owner alone, and reports whether that kept the capsule from its goal.
func (ctl *Controller) slideOn(owner int32, from, move geom.Vec3) (geom.Vec3, bool) {
	ctl.filter, ctl.only = onlyOne, owner
	end, hit := ctl.slide(from, move, false)
	ctl.filter = everything
	return end, hit.obstacle != nil && !end.Sub(from).Sub(move).Within(10*minMove)
}

// giveWay moves the capsule until it has gone as far as a push along the push's direction, or is stuck. It slides along
// what it meets and shoves other characters, and passes through the owners in passing. It reports whether what stopped it
// is a body that may yet move.
func (ctl *Controller) giveWay(ch *State, at, push geom.Vec3) (end geom.Vec3, yields bool) {
	left, toward := push.Len(), push.Unit()
	dir, last, shoved := toward, geom.Vec3{}, int32(-1)
	defer func() { ctl.filter = everything }()
	for slides := 0; slides < 2*maxSlides && left > minMove; slides++ {
		length := left / dir.Dot(toward)
		ctl.cover(ch, at.AddScaled(dir, length))
		if ctl.filter = allButPassing; ctl.rehearsing {
			ctl.passDynamic()
		}
		hit := ctl.cast(at, dir, length)
		if at, left = at.AddScaled(dir, hit.Distance), left-float64(hit.Distance*dir.Dot(toward)); hit.obstacle == nil {
			return at, false
		}
		o := hit.obstacle
		if !o.fixed && o.owner() != shoved && ctl.shove(ch, o, dir.Scale(length-hit.Distance)) {
			shoved = o.owner()
			continue
		}
		yields = ctl.isMovable(o)
		way := toward.AddScaled(hit.Normal, -min(0, toward.Dot(hit.Normal)))
		if way.Dot(last) < -1e-12 {
			crease := hit.Normal.Cross(last).Unit()
			way = crease.Scale(toward.Dot(crease))
		}
		if last = hit.Normal; way.LenSq() < minWayOut*minWayOut {
			break
		}
		dir = way.Unit()
	}
	return at, yields
}

// shove passes a push on to an obstacle, if that is a character, and reports whether it moved.
func (ctl *Controller) shove(ch *State, o *obstacle, push geom.Vec3) bool {
	if ctl.budget == 0 || !ctl.Bodies.IsCharacter(o.owner()) {
		return false
	}
	other, mask := ctl.Bodies.Other(o.owner())
	if other == nil || other.Squeezed {
		return false
	}
	next, feet, ahead := ctl.helper(), ctl.Owners.At(other.Owner).Pos, ctl.Bodies.Ahead(other.Owner)
	next.Mask, next.budget, next.rehearsing = mask, ctl.budget-1, ctl.rehearsing
	next.IgnoreAbsent = ctl.IgnoreAbsent && other.Ride != Link{}
	next.gatherFor(other, feet.Add(ahead), other.Bounds(geom.Vec3{}).Union(other.Bounds(push)).Grow(gatherMargin), solids)
	// The characters that have yet to take their places in this push are not in the way.
	next.chain = append(append(next.chain[:0], ctl.chain...), ch.Owner)
	next.passing = append(next.passing[:0], next.chain...)
	if ctl.Bodies.Waits(other.Owner) {
		next.passDriven(-1) // it will give way to those in its own step
	}
	moved, _ := next.giveWay(other, geom.Vec3{}, push)
	if ctl.budget = next.budget; moved.Within(minMove) || !ctl.rehearsing && !next.staysAbove(other, feet.Add(ahead).Add(moved)) {
		return false
	}
	ctl.Bodies.Place(other.Owner, moved)
	// It may have shoved others in its turn.
	ctl.gatherAgain(ch, ctl.box)
	return true
}
