package dynamics

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/shadow"
)

const (
	// lingering is how far outside a volume a body must be to have left it, in metres.
	lingering = 0.05
	// shock is the change in a kinematic carrier's speed, in one tick, above which it is a blow and not a push.
	shock = 1
)

// Frame is a volume that a body carries.
//
// What is in it keeps the world's coordinates, which are in double precision, and its contacts are relative to the
// bodies anyway. So nothing is converted on entering or leaving, and no fictitious force is needed. The frame is
// what a rider's rest and damping are measured against, what it sleeps in, and what it is parked and teleported with.
type Frame struct {
	// Volume is in the carrier's own axes.
	Volume geom.Box `wire:"Volume"`
	// Acceleration, of the carrier's centre, and SpinRate are over the last tick.
	Acceleration geom.Vec3 `wire:"Acceleration"`
	SpinRate     geom.Vec3 `wire:"SpinRate"`

	// These are the carrier's at the end of the last tick.
	pos  vec       `wire:"pos"`
	rot  geom.Quat `wire:"rot"`
	vel  vec       `wire:"vel"`
	spin vec       `wire:"spin"`
	body int32     `wire:"body"`
}

// boarding is the scratch of the frames.
type boarding struct {
	// claim is, by body, the best frame that holds it, counting from 1. Both are empty between uses.
	claim   []int32
	claimed bitset
	riding  []int32
	// lifting is true while terrain lifts bodies, and teleporting while a carrier takes its riders along.
	lifting, teleporting bool
}

// Frame returns the frame that a body carries, or nil.
func (e *Engine) Frame(i int32) *Frame {
	if at := e.bodies[i].frame; at != 0 {
		return &e.frames[at-1]
	}
	return nil
}

// SetFrame gives a kinematic or dynamic body a volume, or another one.
func (e *Engine) SetFrame(i int32, volume geom.Box) {
	if e.Frame(i) == nil {
		o, shared := e.World.Owners.At(i), &e.World.Bodies[i]
		e.frames = append(e.frames, Frame{pos: o.Pos, rot: o.Rot, vel: shared.Vel, spin: shared.Spin, body: i})
		e.bodies[i].frame = int32(len(e.frames))
	}
	e.Frame(i).Volume = volume
	e.World.Owners.Touch(i)
	e.Wake(i)
	e.board()
}

// RemoveFrame takes a body's volume away, if it has one.
func (e *Engine) RemoveFrame(i int32) {
	at := int(e.bodies[i].frame) - 1
	if at < 0 {
		return
	}
	e.eachRider(i, func(j int32) { e.seat(j, none) })
	e.frames, e.bodies[i].frame, e.reseat = slices.Delete(e.frames, at, at+1), 0, true
	for _, f := range e.frames[at:] {
		e.bodies[f.body].frame--
	}
	e.World.Owners.Touch(i)
}

func (e *Engine) eachRider(carrier int32, yield func(int32)) {
	e.aboard.each(func(i int32) {
		if e.World.Carrier(i) == carrier {
			yield(i)
		}
	})
}

// middle returns the point of a body that decides which frame it is in.
func (e *Engine) middle(i int32) vec {
	o := e.World.Owners.At(i)
	if e.World.Kind(i) == physics.CharacterBody {
		return o.Bounds.Centre()
	}
	return o.Pos.Add(o.Rot.Rotate(e.World.Bodies[i].Centre))
}

// within reports whether a frame comes before another: it is smaller, or as large and on an earlier body. A carrier
// rides only in a frame that its own comes before, so no two carry each other.
func (f *Frame) within(other *Frame) bool {
	a, b := f.Volume.Half(), other.Volume.Half()
	return cmp.Or(cmp.Compare(float64(a.X*a.Y*a.Z), float64(b.X*b.Y*b.Z)), cmp.Compare(f.body, other.body)) < 0
}

// board puts each dynamic body and character in the smallest frame that holds its middle.
func (e *Engine) board() {
	e.reseat = false
	e.claim = resize(e.claim, len(e.bodies))
	e.aboard.each(e.claimed.add)
	for k := range e.frames {
		f := &e.frames[k]
		axes, outer := f.rot.Matrix(), f.Volume.Grow(lingering)
		half := outer.Half()
		half = axes.X.Abs().Scale(half.X).AddScaled(axes.Y.Abs(), half.Y).AddScaled(axes.Z.Abs(), half.Z)
		e.World.Owners.Each(geom.BoxAround(f.pos.Add(axes.Apply(outer.Centre())), half), func(i int32) {
			if kind := e.World.Kind(i); kind != physics.DynamicBody && kind != physics.CharacterBody {
				return
			}
			if own := e.Frame(i); own != nil && !own.within(f) || e.claim[i] != 0 && !f.within(&e.frames[e.claim[i]-1]) {
				return
			}
			volume, at := &f.Volume, axes.ApplyTransposed(e.middle(i).Sub(f.pos))
			if e.World.Carrier(i) == f.body {
				volume = &outer
			}
			if volume.Contains(geom.Box{Min: at, Max: at}) {
				e.claim[i] = int32(k + 1)
				e.claimed.add(i)
			}
		})
	}
	e.claimed.each(func(i int32) {
		carrier := int32(none)
		if e.claim[i] != 0 {
			carrier, e.claim[i] = e.frames[e.claim[i]-1].body, 0
		}
		e.seat(i, carrier)
		e.claimed.remove(i)
	})
}

// seat moves a body to the frame of a carrier, or of none.
func (e *Engine) seat(i, carrier int32) {
	was := e.World.Carrier(i)
	if was == carrier {
		return
	}
	if e.stowed.has(i) || e.cruising.has(i) {
		e.Wake(i)
	}
	for int(i) >= len(e.riders) {
		e.riders = append(e.riders, rider{})
	}
	e.World.Bodies[i].Aboard, e.riders[i] = carrier+1, rider{}
	if was != none {
		e.aboard.remove(i)
		e.World.Emit(physics.FrameLeft, i).Other = e.World.Search.Thing(ownerThing(was))
	}
	if carrier != none {
		e.aboard.add(i)
		e.World.Emit(physics.FrameEntered, i).Other = e.World.Search.Thing(ownerThing(carrier))
	}
}

// placed notes that the game has put a body somewhere, which may be in another frame.
func (e *Engine) placed(i int32) {
	e.takeAlong(i)
	e.reseat = e.reseat || len(e.frames) > 0 && !e.teleporting && e.poses[i].kind != physics.KinematicBody
}

// takeAlong follows a carrier that has been teleported: what is in it keeps its place and its motion there.
func (e *Engine) takeAlong(carrier int32) {
	w, f := e.World, e.Frame(carrier)
	to := w.Owners.At(carrier)
	if f == nil || f.pos == to.Pos && f.rot == to.Rot {
		return
	}
	if !e.teleporting {
		if e.reseat && !e.lifting {
			e.board()
		}
		e.teleporting = true
		defer func() { e.teleporting = false }()
	}
	from, turn, common := f.pos, to.Rot.Mul(f.rot.Inverse()).Unit(), w.Bodies[carrier].Vel
	f.pos, f.rot = to.Pos, to.Rot
	place := func(p vec) vec { return to.Pos.Add(turn.Rotate(p.Sub(from))) }
	e.eachRider(carrier, func(i int32) {
		o, shared := w.Owners.At(i), &w.Bodies[i]
		pos, rot := place(o.Pos), o.Rot
		if shared.Kind == physics.DynamicBody {
			rot = turn.Mul(rot).Unit()
		}
		bounds := shadow.BoundsOf(o.Pieces, pos, rot)
		switch {
		case !w.Owners.Holds(bounds):
		case shared.Kind == physics.CharacterBody:
			kept, vel := *w.Character(i), shared.Vel
			w.Teleport(i, pos, rot, bounds)
			kept.Ground.Point, kept.Recheck, kept.Over, kept.Under = place(kept.Ground.Point), true, false, false
			*w.Character(i), shared.Vel = kept, vel
		case !e.lifting: // which raises dynamic riders itself
			shared.Vel, shared.Spin = common.Add(turn.Rotate(shared.Vel.Sub(common))), turn.Rotate(shared.Spin)
			w.Teleport(i, pos, rot, bounds)
		}
	})
}

// measure notes how a carrier's motion has changed since the last tick.
func (e *Engine) measure(f *Frame) {
	shared, was := &e.World.Bodies[f.body], *f
	f.Acceleration, f.SpinRate = shared.Vel.Sub(f.vel).Scale(physics.TickRate), shared.Spin.Sub(f.spin).Scale(physics.TickRate)
	if f.vel, f.spin = shared.Vel, shared.Spin; *f != was {
		e.World.Owners.Touch(f.body)
	}
}

// AccelerationAt returns the acceleration of the point of a frame that is at p.
func (e *Engine) AccelerationAt(f *Frame, p geom.Vec3) geom.Vec3 {
	if e.World.Bodies[f.body].State == physics.Parked {
		return vec{}
	}
	arm := p.Sub(e.middle(f.body))
	return f.Acceleration.Add(f.SpinRate.Cross(arm)).Add(f.spin.Cross(f.spin.Cross(arm)))
}

// openFrames starts a tick. A kinematic carrier's velocity is already that of the tick.
func (e *Engine) openFrames() {
	if e.reseat {
		e.board()
	}
	for k := range e.frames {
		if f := &e.frames[k]; e.World.Kind(f.body) == physics.KinematicBody {
			e.measure(f)
		}
	}
}

// Board ends a tick, when everything has moved.
func (e *Engine) Board() {
	if len(e.frames) == 0 {
		return
	}
	for k := range e.frames {
		f := &e.frames[k]
		f.pos, f.rot = e.World.Owners.At(f.body).Pos, e.World.Owners.At(f.body).Rot
	}
	e.board()
}

// ramp gives the kinematic carriers their velocity for a sub-step. A game changes it once a tick, and friction
// cannot follow such a jump, so props would creep under the gentlest braking. Spreading the change evenly about
// the tick's own velocity makes it a steady push, and leaves the distance the same.
func (e *Engine) ramp(subStep int) {
	lead := float64((float64(subStep) - float64(float64(e.subSteps*e.ticks-1)/2)) * e.h)
	for k := range e.frames {
		f := &e.frames[k]
		if e.poses[f.body].kind != physics.KinematicBody || e.slot[f.body] == none {
			continue
		}
		if f.Acceleration.Len()+float64(f.SpinRate.Len()*e.bodies[f.body].reach) < shock*physics.TickRate {
			m := &e.step.Motions[e.slot[f.body]]
			m.Vel.Set(f.vel.AddScaled(f.Acceleration, lead))
			m.Spin.Set(f.spin.AddScaled(f.SpinRate, lead))
		}
	}
}

// air returns the velocity and spin that damping and drag bring a body to: its frame's, as of the last tick.
func (e *Engine) air(i int32) (vel, spin vec) {
	carrier := e.World.Carrier(i)
	if carrier == none || e.World.Bodies[carrier].State == physics.Parked {
		return vec{}, vec{}
	}
	f := e.Frame(carrier)
	return f.vel.Add(f.spin.Cross(e.poses[i].centre.Sub(e.middle(carrier)))), f.spin
}

// dampedGains is gains, with what keeps damping from slowing a body against its frame.
func (e *Engine) dampedGains(i int32) (linear, angular vec) {
	linear, angular = e.gains(i, e.ticks)
	if b := &e.bodies[i]; e.World.Bodies[i].Aboard != 0 && b.LinearDamping+b.AngularDamping > 0 {
		vel, spin := e.air(i)
		return linear.AddScaled(vel, float64(b.LinearDamping*e.lapse)), angular.AddScaled(spin, float64(b.AngularDamping*e.lapse))
	}
	return linear, angular
}

// sheltered reports whether a body may go on where the static world is absent. Nothing stops a kinematic carrier,
// so a rider that was parked would be left behind, or run through by a wall.
func (e *Engine) sheltered(i int32) bool {
	if e.bodies[i].ground.first != none {
		return false
	}
	for i = e.World.Carrier(i); i != none; i = e.World.Carrier(i) {
		if e.World.Kind(i) == physics.KinematicBody && e.World.InMotion(i) {
			return true
		}
	}
	return false
}

// holdInside returns as much of a rider's motion as keeps its heart from passing through its carrier. It is
// holdBack for the walls of a frame.
func (e *Engine) holdInside(w *worker, i int32, heart, motion vec) vec {
	b, carrier := &e.bodies[i], e.World.Carrier(i)
	o, common := e.World.Owners.At(carrier), e.poses[carrier].travel
	if (e.awake.has(carrier) || e.poses[carrier].kind == physics.KinematicBody) && e.slot[carrier] != none {
		m := &e.step.Motions[e.slot[carrier]]
		common = m.DeltaPos.Vec().Add(m.DeltaRot.Vec().Cross(heart.Sub(e.middle(carrier))))
	}
	own := motion.Sub(common)
	if own.LenSq() < b.inner*b.inner/16 || o.Kind == shadow.Sensor || b.Kinds == 0 || !e.mayCollide(i, carrier) {
		return motion
	}
	for at := b.joints; at != none; at = e.joints[at].after(i) {
		if j := &e.joints[at]; j.other(i) == carrier && !j.Collide {
			return motion
		}
	}
	axes := o.Rot.Matrix()
	w.finder.Reset()
	for k := range o.Pieces {
		place(&w.finder.Add(0, k).Collider, &o.Pieces[k], &axes, o.Pos.Sub(heart))
	}
	if kept := w.slide(own, float64(b.inner/4)); kept != own {
		return common.Add(kept)
	}
	return motion
}
