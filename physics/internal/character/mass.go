package character

import "github.com/terrane/terrane/geom"

// A character's legs reach any velocity at once, but the rest of its motion has its real mass. The rigid-body solver sees
// it as a body that cannot turn, and says in a Blow what became of it.
//
// Bodies that run into it knock it: that velocity goes into its drift. A dynamic body under its feet carries it wherever
// it goes, and feels its Momentum through a contact with friction. So its weight, a landing, a jump and each change of its
// walk all reach that body, the last no faster than its feet can grip.

const (
	// Grip is the friction between a character's feet and a dynamic body. It is less than that of a crate on the ground.
	Grip = 0.4
	// liftOff is the upward speed, in m/s, from which a knock takes a character off its feet.
	liftOff = 1.5
	// maxSlip bounds how far the velocity of its mass may lag that of the body that carries it, in m/s.
	maxSlip = 10
	// restSpeed is the speed under which its mass is at rest on a body.
	restSpeed = 0.05
)

// Blow is what the solver did to a character in one tick.
type Blow struct {
	// Knock is the velocity that bodies gave it, apart from the one under its feet.
	Knock geom.Vec3
	// By is one more than the heavier body that struck it hardest, or 0. Crushing is true if it could not bear that one.
	By       int32
	Crushing bool
	// Bore is true if it stood on a dynamic body. Then Velocity is that of its mass, less its walk, and Ground is that of the
	// point under it.
	Bore             bool
	Velocity, Ground geom.Vec3
}

// knock adds to the character's velocity. The ground takes what is downward, or only slightly upward.
func (ch *State) knock(v geom.Vec3) {
	switch ch.Drift = ch.Drift.Add(horizontal(v)); {
	case !ch.Grounded && !ch.Holding:
		ch.Rise += v.Y
	case v.Y > liftOff && ch.Mode == OnFoot:
		ch.Jump += v.Y
	}
}

func (ch *State) takeBlow(b *Blow) {
	knock := b.Knock
	if b.Bore {
		slip := b.Velocity.Sub(b.Ground)
		if knock.Y = slip.Y; slip.Y > liftOff {
			slip.Y = 0 // it leaves as in a jump
		}
		if speed := horizontal(slip).Len(); speed > maxSlip {
			slip.X, slip.Z = slip.X*maxSlip/speed, slip.Z*maxSlip/speed
		}
		ch.Momentum = b.Ground.Add(slip).Add(ch.Stride())
	}
	if knock != (geom.Vec3{}) {
		ch.knock(knock)
	}
}

// setMomentum is called before a character takes a support. Its mass brings along the velocity that it had, and the weight
// of a tick, which wakes a body that sleeps.
func (ctl *Controller) setMomentum(ch *State, sup *support) {
	weight, ground := float64(ctl.Gravity*ctl.Dt), ch.GroundOwner()
	switch {
	case ch.Squeezed:
	case sup.obstacle == nil || sup.obstacle.fixed || !ctl.Bodies.IsDynamic(sup.obstacle.owner()):
		ch.Momentum = geom.Vec3{}
	case !ch.Grounded:
		ch.Momentum = ch.Drift.Add(horizontal(ch.Walked)).AddScaled(up, min(ch.Rise, -weight))
	case ground < 0 || !ctl.Bodies.IsDynamic(ground):
		ch.Momentum = ch.Carried.Add(ch.Stride()).AddScaled(up, -weight)
	}
}

// Stride returns how fast the character goes over what it stands on.
func (ch *State) Stride() geom.Vec3 { return horizontal(ch.Walked).Add(ch.Skid()) }

// Rests reports whether the character stands still on a point that has a velocity, and its mass has settled there.
func (ch *State) Rests(ground geom.Vec3) bool {
	return ch.Jump == 0 && ch.Shove == (geom.Vec3{}) && ch.Stride() == (geom.Vec3{}) && ch.Momentum.Sub(ground).Within(restSpeed)
}

// pushBody pushes a dynamic body that is in the way. Pushing the wall of what it rides in moves nothing.
func (ctl *Controller) pushBody(ch *State, wall *castHit) {
	o, ground := wall.obstacle, ch.GroundOwner()
	if o.fixed || ch.Strength == 0 || o.owner() == ctl.Carrier || o.owner() == ground || !ctl.Bodies.IsDynamic(o.owner()) {
		return
	}
	dir, force := horizontal(wall.Normal).Unit().Neg(), ch.Strength
	if ground >= 0 && ctl.Bodies.IsDynamic(ground) {
		force = min(force, float64(Grip*ch.Mass*ctl.Gravity))
	}
	push := Push{Point: wall.Point.Add(ctl.origin), Direction: dir, Speed: ch.Wish.Add(ch.Carried).Dot(dir), Most: float64(force * ctl.Dt)}
	if !ctl.wasAtWall && ch.Walked.Dot(dir) > ch.Wish.Dot(dir)/2 {
		push.Mass = ch.Mass
	}
	ch.Momentum = ch.Momentum.AddScaled(dir, -ctl.Bodies.Push(o.owner(), push)/ch.Mass)
}
