package dynamics

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/shadow"
)

// A body that sleeps in a moving frame is stowed. It is out of the sub-steps, and is put at its place in the frame
// after each tick. It counts as driving, so whatever it runs into wakes it. Its carrier is always underway: when
// that comes to rest, its riders wake, and go to sleep in the ordinary way.

// jolt is the change in what a rider feels, in m/s², that wakes it. It is that of a tilt of about half a degree.
const jolt = 0.1

// rider is a dynamic body in a frame, in the carrier's axes.
type rider struct {
	// place and turn are its pose after the last tick.
	place vec       `wire:"place"`
	turn  geom.Quat `wire:"turn"`
	// felt is gravity less the frame's acceleration, when it became calm. calm counts the ticks since.
	felt vec   `wire:"felt"`
	calm int32 `wire:"calm"`
}

// feels returns the weight of each kilogram of a rider, in its carrier's axes.
func (e *Engine) feels(i, carrier int32) vec {
	gravity := vec{Y: float64(-e.World.Gravity * e.bodies[i].GravityScale)}
	return e.World.Owners.At(carrier).Rot.Inverse().Rotate(gravity.Sub(e.AccelerationAt(e.Frame(carrier), e.poses[i].centre)))
}

func (e *Engine) jolted(i, carrier int32) bool {
	return e.feels(i, carrier).Sub(e.riders[i].felt).LenSq() > jolt*jolt
}

// underway reports whether a carrier is moving too much to sleep.
func (e *Engine) underway(carrier int32) bool {
	return e.World.InMotion(carrier) && (e.poses[carrier].kind == physics.KinematicBody || e.bodies[carrier].quiet == 0)
}

// aimRiders wakes the riders that cannot stay as they are through this step, and aims the stowed ones.
func (e *Engine) aimRiders() {
	w := e.World
	e.aboard.each(func(i int32) {
		switch carrier := w.Carrier(i); {
		case e.stowed.has(i):
			e.poses[i].aim(w.Bodies[i].Vel.Scale(dt), w.Bodies[i].Spin.Scale(dt), &w.Owners.At(i).Bounds)
			if !e.underway(carrier) || w.Kind(carrier) == physics.KinematicBody && e.jolted(i, carrier) || e.meetsGround(i) {
				e.Wake(i)
			}
		case w.Bodies[i].State == physics.Parked && e.sheltered(i):
			e.Wake(i)
		}
	})
	e.stowed.each(func(i int32) {
		if e.checkFit(i); e.poses[i].refitted {
			e.searching = append(e.searching, i)
		}
	})
}

// meetsGround reports whether a stowed body is about to touch something static, such as a low bridge, or to need
// what is absent.
func (e *Engine) meetsGround(i int32) bool {
	if !e.known(i) {
		return true
	}
	w, p, o := &e.workers[0], &e.poses[i], e.World.Owners.At(i)
	e.gather(w, i, collision.Fixed, p.centre, p.sweep.Grow(margin/2).Shift(p.centre.Neg()))
	w.placeFeatures()
	for k := 0; k < len(o.Pieces) && len(w.finder.Features) > 0; k++ {
		place(&w.piece, &o.Pieces[k], &p.axes, o.Pos.Sub(p.centre))
		if w.finder.Find(&w.piece, p.travel, margin+p.sway); len(w.finder.Manifolds) > 0 {
			return true
		}
	}
	return false
}

// ridesWith reports whether i is stowed, and j is its carrier or is stowed there too.
func (e *Engine) ridesWith(i, j int32) bool {
	carrier := e.World.Carrier(i)
	return carrier != none && e.stowed.has(i) && (j == carrier || e.stowed.has(j) && e.World.Carrier(j) == carrier)
}

// bearStowed puts the weight of the stowed bodies on their dynamic carriers. It is steady for as long as they sleep.
func (e *Engine) bearStowed() {
	e.stowed.each(func(i int32) {
		if carrier := e.World.Carrier(i); e.poses[carrier].kind == physics.DynamicBody {
			p := &e.poses[carrier]
			weight := p.axes.Apply(e.riders[i].felt).Scale(1 / e.bodies[i].light)
			e.AddForce(carrier, weight, e.poses[i].centre.Sub(p.centre).Cross(weight))
		}
	})
}

// Carry follows the carriers, which have all moved: it brings the stowed bodies along, and stows those that are calm.
func (e *Engine) Carry() {
	if len(e.frames) == 0 {
		return
	}
	for k := range e.frames {
		if f := &e.frames[k]; e.poses[f.body].kind == physics.DynamicBody {
			e.measure(f)
		}
	}
	e.riding = e.stowed.list(e.riding)
	for _, i := range e.riding {
		e.bring(i)
	}
	ready := false
	e.aboard.each(func(i int32) {
		if e.awake.has(i) {
			ready = e.calmDown(i) || ready
		}
	})
	for _, i := range e.riding {
		if e.stowed.has(i) && e.jolted(i, e.World.Carrier(i)) {
			e.Wake(i)
		}
	}
	for _, i := range e.riding {
		if e.stowed.has(i) {
			e.matchCarrier(i)
		} else {
			e.catchUp(i)
		}
	}
	if ready {
		e.stow()
	}
}

// bring puts a stowed body at its place, unless that is beyond the end of the world.
func (e *Engine) bring(i int32) {
	w, r := e.World, &e.riders[i]
	o := w.Owners.At(w.Carrier(i))
	pos, rot := o.Pos.Add(o.Rot.Rotate(r.place)), o.Rot.Mul(r.turn).Unit()
	if bounds := shadow.BoundsOf(w.Owners.At(i).Pieces, pos, rot); w.Owners.Holds(bounds) {
		w.Move(i, pos, rot, bounds)
		e.readPose(i)
	}
}

func (e *Engine) matchCarrier(i int32) {
	w, carrier := e.World, e.World.Carrier(i)
	w.Bodies[i].Vel, w.Bodies[i].Spin = w.PointVelocity(carrier, e.poses[i].centre), w.Bodies[carrier].Spin
}

// catchUp is for a rider that a change in its dynamic carrier's motion has woken, a tick late. It gains only as much
// of that change as friction could have given it, and the carrier loses the same momentum.
func (e *Engine) catchUp(i int32) {
	w, carrier := e.World, e.World.Carrier(i)
	if w.Kind(carrier) != physics.DynamicBody || w.Bodies[carrier].State != physics.Awake {
		return
	}
	b, c, shared, centre := &e.bodies[i], &e.bodies[carrier], &w.Bodies[i], e.poses[i].centre
	friction := math.Sqrt(float64(w.Owners.At(i).Friction) * float64(w.Owners.At(carrier).Friction))
	lag := w.PointVelocity(carrier, centre).Sub(shared.Vel).Scale(b.light / (b.light + c.light))
	gain := capped(lag, float64(friction*e.riders[i].felt.Len()*dt))
	shared.Vel = shared.Vel.Add(gain)
	e.AddImpulse(carrier, gain.Scale(-1/b.light), vec{})
}

// calmDown counts how long an awake rider has kept its place and felt the same, and reports whether it may be stowed.
func (e *Engine) calmDown(i int32) bool {
	w, b, r, carrier := e.World, &e.bodies[i], &e.riders[i], e.World.Carrier(i)
	o, own := w.Owners.At(carrier), w.Owners.At(i)
	place, turn := o.Rot.Inverse().Rotate(own.Pos.Sub(o.Pos)), o.Rot.Inverse().Mul(own.Rot)
	q, still := turn.Mul(r.turn.Inverse()), restSpeed*dt
	if !e.touchesBody(i) {
		still = driftSpeed * dt
	}
	moved := place.Sub(r.place).Len() + float64(2*vec{X: q.X, Y: q.Y, Z: q.Z}.Len()*b.reach)
	// The weight of a character that stands on it would be lost to a dynamic carrier.
	trodden := w.Kind(carrier) == physics.DynamicBody && w.Tick-b.leanTick <= 1
	if r.place, r.turn = place, turn; moved > still || trodden || b.NeverSleep || b.vehicle != 0 || b.frame != 0 || !e.underway(carrier) || e.jolted(i, carrier) {
		r.felt, r.calm = e.feels(i, carrier), 0
	} else {
		r.calm = min(r.calm+1, sleepTicks)
	}
	w.Owners.Touch(i)
	return r.calm == sleepTicks
}

func (e *Engine) touchesBody(i int32) bool {
	for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
		if e.pairs[at].first != none {
			return true
		}
	}
	return e.bodies[i].joints != none
}

// stow puts to sleep the groups of riders that are all calm, and touch only each other and their carrier.
func (e *Engine) stow() {
	w := e.World
	e.moving = e.awake.list(e.moving)
	for _, i := range e.moving {
		e.parent[i], e.marks[i] = i, w.Carrier(i) == none || e.riders[i].calm < sleepTicks
	}
	e.eachTie(func(a, b int32) {
		switch {
		case a != none && (w.Carrier(b) == a || w.Carrier(a) == b):
		case a != none && e.awake.has(a) && w.Carrier(a) == w.Carrier(b):
			e.unite(a, b)
		case a != none && e.awake.has(a):
			e.marks[a], e.marks[b] = true, true
		default:
			e.marks[b] = true
		}
	})
	e.eachSupport(func(support, _ int32) { e.marks[support] = e.awake.has(support) })
	for _, i := range e.moving {
		if e.marks[i] {
			e.marks[e.root(i)] = true
		}
	}
	for _, i := range e.moving {
		if !e.marks[e.root(i)] {
			w.Bodies[i].State = physics.Asleep
			e.matchCarrier(i)
			e.rest(i)
			e.stowed.add(i)
			e.activate(i)
			w.Emit(physics.FellAsleep, i)
		}
	}
	e.unmark(e.moving)
}

// parkWithCarriers ties the awake riders to their dynamic carriers, touching or not.
func (e *Engine) parkWithCarriers() {
	e.aboard.each(func(i int32) {
		if carrier := e.World.Carrier(i); e.awake.has(i) && e.awake.has(carrier) {
			e.unite(i, carrier)
		}
	})
}

// wakeToPark wakes the stowed riders of the marked islands, and reports whether there were any.
func (e *Engine) wakeToPark() (woke bool) {
	e.stowed.each(func(i int32) {
		if carrier := e.World.Carrier(i); e.awake.has(carrier) && e.marks[e.root(carrier)] {
			e.Wake(i)
			woke = true
		}
	})
	return woke
}
