package character

import "github.com/terrane/terrane/geom"

// A character's legs reach any velocity at once, but the rest of its motion has its real mass. The rigid-body solver sees
// it as a body that cannot turn, and says in a Blow what became of it.
//
// Bodies that run into it knock it: that velocity goes into its drift. A dynamic body under its feet carries it, and feels
// its Momentum through a contact with friction. So its weight, a landing, a jump and each change of its walk all reach that
// body, the last no faster than its feet can grip. If it came aboard at another velocity, it skids until friction ends that.

const (
	// grip is the friction between a character's feet and a dynamic body. It is less than that of a crate on the ground.
	// skidGrip is that while it skids.
	grip, skidGrip = 0.4, 0.8
	// liftOff is the upward speed, in m/s, from which a knock takes a character off its feet.
	liftOff = 1.5
	// maxSlip bounds how far the velocity of its mass may lag that of the body that carries it, in m/s.
	maxSlip = 10
	// leastSkid is the speed, against a body that it comes onto, under which it does not skid.
	leastSkid = 1
	// restSpeed is the speed under which its mass is at rest on a body.
	restSpeed = 0.05
	// crushTicks is how long a character still counts as crushed by a dynamic body, whose force comes and goes.
	crushTicks = 15
)

// Blow is what the solver did to a character in one tick.
type Blow struct {
	// Knock is the velocity that bodies gave it, apart from the one under its feet.
	Knock geom.Vec3
	// By is the heavier body that struck it hardest, if any did. Crushing is true if it could not bear that one.
	By       Link
	Crushing bool
	// Standing is true if it stood on a dynamic body. Then Velocity is that of its mass, less its walk, and Ground is that of
	// the point under it.
	Standing         bool
	Velocity, Ground geom.Vec3
}

// Grip returns the friction between the character's feet and a dynamic body.
func (ch *State) Grip() float64 {
	if ch.Skid() != (geom.Vec3{}) {
		return skidGrip
	}
	return grip
}

// knock adds to the character's velocity. The ground takes what is downward, or only slightly upward.
func (ch *State) knock(v geom.Vec3) {
	switch ch.Drift = ch.Drift.Add(horizontal(v)); {
	case !ch.attached():
		ch.Rise += v.Y
	case ch.Mode == OnFoot && (v.Y > liftOff || v.Y < 0):
		ch.Jump = max(0, ch.Jump+v.Y)
	}
}

func (ctl *Controller) takeBlow(ch *State) {
	b := &ctl.Blow
	if !b.Standing || ch.GroundOwner() < 0 {
		if b.Knock != (geom.Vec3{}) {
			ch.knock(b.Knock)
		}
		return
	}
	slip := b.Velocity.Sub(b.Ground)
	if ch.knock(horizontal(b.Knock).AddScaled(up, max(0, slip.Y))); slip.Y > liftOff {
		slip.Y = 0 // it leaves as in a jump
	}
	// The skid is what friction has left of it, and any slip that is more than a change of its walk can explain.
	along, speed := ch.Drift.Unit(), horizontal(slip).Len()
	ch.Drift = along.Scale(max(0, min(ch.Drift.Len(), slip.Dot(along))))
	switch excess := speed - maxSlip; {
	case ctl.underfoot(ch, ch.GroundOwner()):
		ctl.slowSkid(ch) // a small body hardly carries it, so their slip is no skid
	case excess > ch.Drift.Len() && ctl.Carrier >= 0:
		slip = slip.AddScaled(horizontal(slip), -excess/speed)
	case excess > ch.Drift.Len():
		ch.Drift = horizontal(slip).Scale(excess / speed)
	case ch.Drift.Within(restSpeed):
		ch.Drift = geom.Vec3{}
	}
	ch.Momentum = b.Ground.Add(slip).Add(ch.Stride())
}

// board is a character coming onto a dynamic body with a velocity. Its mass brings that along, and the weight of a tick, which
// wakes a body that sleeps.
func (ctl *Controller) board(ch *State, velocity geom.Vec3, fromBody bool) {
	if !fromBody {
		ch.Momentum = horizontal(velocity).Add(ch.Stride())
		ch.Momentum.Y = min(velocity.Y, ctl.Bodies.Velocity(ch.GroundOwner(), ch.Ground.Point).Y-float64(ctl.Gravity*ctl.Dt))
	}
	skid := horizontal(velocity.AddScaled(ctl.GroundMotion(ch, ch.Ground.Point), -1/ctl.Dt))
	if ch.Drift = (geom.Vec3{}); ch.Mode == OnFoot && !ch.Placed && skid.Len() > leastSkid {
		ch.Drift = skid
	}
}

// Stride returns how fast the character walks over what it stands on.
func (ch *State) Stride() geom.Vec3 { return horizontal(ch.Walked) }

// Rests reports whether the character stands still on a point that has a velocity, and its mass has settled there.
func (ch *State) Rests(ground geom.Vec3) bool {
	return ch.Jump == 0 && ch.Stride() == (geom.Vec3{}) && ch.Momentum.Sub(ground).Within(restSpeed)
}

// noteCrush decides whether the character counts as crushed.
func (ctl *Controller) noteCrush(ch *State) {
	if ctl.Blow.Crushing {
		ctl.Impacts.Crusher = ctl.Blow.By
	}
	crusher := ctl.Impacts.Crusher.Find(ctl.Owners)
	if crusher >= 0 && ctl.Bodies.IsDynamic(crusher) {
		ch.Strained = crushTicks
	} else if ch.Strained > 0 {
		ch.Strained--
	}
	ch.Crushed = crusher >= 0 || ch.Strained > 0
}

// runUp follows the velocity that the character's Strength could have given it. That is all the momentum that its walk has.
func (ctl *Controller) runUp(ch *State) {
	lack, gain := ch.Stride().Sub(ch.RunUp), float64(ch.Strength/ch.Mass*ctl.Dt)
	if lack.LenSq() <= gain*gain {
		ch.RunUp = ch.Stride()
	} else {
		ch.RunUp = ch.RunUp.AddScaled(lack.Unit(), gain)
	}
}

// pushBody pushes a dynamic body that is in the way. Pushing the wall of what it rides in moves nothing.
func (ctl *Controller) pushBody(ch *State, wall *castHit) {
	o, ground := wall.obstacle, ch.GroundOwner()
	if o.fixed || ch.Strength == 0 || o.owner() == ctl.Carrier || o.owner() == ground || !ctl.Bodies.IsDynamic(o.owner()) {
		return
	}
	dir, force := horizontal(wall.Normal).Unit().Neg(), ch.Strength
	if ground >= 0 && ctl.Bodies.IsDynamic(ground) {
		force = min(force, float64(grip*ch.Mass*ctl.Gravity))
	}
	push := Push{Point: wall.Point.Add(ctl.origin), Direction: dir, Speed: ch.Wish.Add(ch.Carried).Dot(dir), Most: float64(force * ctl.Dt)}
	if earned := ch.RunUp.Dot(dir); !ctl.wasAtWall && earned > 0 {
		push.Mass, ch.RunUp = float64(ch.Mass*earned/max(earned, ch.Wish.Dot(dir))), ch.RunUp.AddScaled(dir, -earned)
	}
	ch.Momentum = ch.Momentum.AddScaled(dir, -ctl.Bodies.Push(o.owner(), push)/ch.Mass)
}
