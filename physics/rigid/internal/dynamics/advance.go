package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/shadow"
)

const (
	// A body is quiet while no point of it is faster than restSpeed, in m/s. One that touches nothing must be
	// slower than driftSpeed, or a slow drift would end in mid-air.
	restSpeed, driftSpeed = 0.05, 1e-4
	// slides is how many surfaces a body that is held back may slide along in one step.
	slides = 3
)

// arrival is where a body has gone.
type arrival struct {
	pos    vec
	bounds geom.Box
}

// advance moves the awake bodies, and tells the simulation.
func (e *Engine) advance() {
	e.keepOutOfBodies()
	e.arrivals = resize(e.arrivals, len(e.moving))
	e.pool.Run(e.jobs.advance, len(e.moving), 64)
	for k, i := range e.moving {
		if e.bodies[i].failed {
			e.readPose(i)
			e.stop(i)
		} else {
			e.World.Move(i, e.arrivals[k].pos, e.poses[i].rot, e.arrivals[k].bounds)
		}
	}
}

func (e *Engine) advanceJob(worker, first, end int) {
	sc := e.World
	for k := first; k < end; k++ {
		i := e.moving[k]
		b, p, shared := &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
		var vel, spin, moved, turned vec
		still := float64(restSpeed)
		if slot := e.slot[i]; slot == none {
			vel, spin, moved, turned = e.fly(i)
			still = driftSpeed
		} else {
			m := &e.step.Motions[slot]
			vel, spin, moved, turned = m.Vel.Vec(), m.Spin.Vec(), m.DeltaPos.Vec(), m.DeltaRot.Vec()
		}
		b.force, b.torque = vec{}, vec{}
		if b.failed = !computable(vel, spin) || !computable(moved, turned); b.failed {
			continue
		}
		vel, spin, moved, turned = capped(vel, MaxSpeed), capped(spin, b.maxSpin), capped(moved, float64(MaxSpeed*e.lapse)), capped(turned, MaxSpin*dt)

		heart := p.axes.Apply(b.heart)
		if turned != (vec{}) {
			spin = b.turn(p, spin, turned, e.lapse, e.slot[i] == none)
		}
		if shared.Aboard != 0 && e.slot[i] != none {
			moved = e.holdInside(&e.workers[worker], i, p.centre.Add(heart), moved)
		}
		// The heart is at least twice this far from anything static.
		if room := float64((b.inner + float64(b.ground.gap)) / 2); (e.slot[i] != none || b.ground.gap < 0) && (room <= 0 || moved.LenSq() > room*room) {
			swing := p.axes.Apply(b.heart).Sub(heart)
			moved = e.holdBack(&e.workers[worker], i, p.centre.Add(heart), moved.Add(swing)).Sub(swing)
		}
		p.centre = p.centre.Add(moved)
		a := &e.arrivals[k]
		a.pos = p.centre.Sub(p.axes.Apply(shared.Centre))
		a.bounds = boundsOf(sc.Owners.At(i).Pieces, &p.axes, a.pos)
		if b.failed = !sc.Owners.Padded(i).Contains(a.bounds) && !sc.Owners.Holds(a.bounds); b.failed {
			continue
		}
		shared.Vel, shared.Spin = vel, spin

		// Being pushed out of an overlap moves a body and leaves it no speed.
		if b.NeverSleep || max(vel.Len()+float64(spin.Len()*b.reach), (moved.Len()+float64(turned.Len()*b.reach))*(0.5/e.lapse)) > still {
			b.quiet = 0
		} else {
			b.quiet = min(b.quiet+int32(e.ticks), sleepTicks)
		}
	}
}

// turn rotates a pose, and returns the spin after the precession of a step. A free body turns by the mean of its
// spins before and after, which keeps its angular momentum to second order. Any other turns as the solver said.
func (b *body) turn(p *pose, spin, turned vec, lapse float64, free bool) vec {
	var own vec
	if free && !b.even {
		before := p.axes.ApplyTransposed(spin)
		own = precess(&b.inertia, before, lapse)
		turned = capped(turned.AddScaled(p.axes.Apply(own.Sub(before)), float64(lapse/2)), MaxSpin*dt)
	}
	p.rot = geom.RotationVector(turned).Mul(p.rot).Unit()
	p.axes = p.rot.Matrix()
	if b.even {
		return spin
	}
	if !free {
		own = precess(&b.inertia, p.axes.ApplyTransposed(spin), lapse)
	}
	return capped(p.axes.Apply(own), MaxSpin)
}

func boundsOf(pieces []shadow.Piece, axes *geom.Mat3, pos vec) geom.Box {
	frame := shape.Frame{Rot: *axes, Scale: pieces[0].Frame.Scale, Pos: pos}
	if f := &pieces[0].Frame; f.Pos != (vec{}) || f.Rot != identity {
		frame = pieces[0].Placed(axes, pos)
	}
	bounds := pieces[0].Shape.BoundsIn(&frame)
	for k := 1; k < len(pieces); k++ {
		frame = pieces[k].Placed(axes, pos)
		bounds = bounds.Union(pieces[k].Shape.BoundsIn(&frame))
	}
	return bounds
}

// fly advances a body that touches nothing, in double precision. Without damping it follows its parabola exactly.
func (e *Engine) fly(i int32) (vel, spin, moved, turned vec) {
	b, shared := &e.bodies[i], &e.World.Bodies[i]
	linear, angular := e.dampedGains(i)
	n, half := float64(e.ticks), float64(e.lapse/2)
	vel, spin = damp(shared.Vel, linear, float64(b.LinearDamping*n)), damp(shared.Spin, angular, float64(b.AngularDamping*n))
	return vel, spin, shared.Vel.Add(vel).Scale(half), shared.Spin.Add(spin).Scale(half)
}

// damp solves v' = gain/dt - rate·v over a step. With x = rate·dt, e^-x is taken as 1/(1 + x + x²/2), which never
// overshoots, and the speed at which gain and damping balance is exact.
func damp(v, gain vec, rate float64) vec {
	if rate == 0 {
		return v.Add(gain)
	}
	x := float64(rate * dt)
	return v.AddScaled(gain, 1+float64(x/2)).Scale(1 / (1 + float64(x*(1+float64(x/2)))))
}

// holdBack returns as much of a motion as keeps a body's heart from passing through anything static, or into
// what is not known. Contacts are found along the path that a body was on before the step, so this is for one that
// was struck or deflected during it, or is being crushed into a sheet. Its velocity is left for its next contacts.
func (e *Engine) holdBack(w *worker, i int32, heart, motion vec) vec {
	b, sc := &e.bodies[i], e.World
	keep := float64(b.inner / 4)
	box := stretch(geom.Box{}, motion).Grow(keep)
	if !sc.Search.Known(box.Shift(heart), b.Kinds) && !e.sheltered(i) {
		return vec{}
	}
	e.gather(w, i, collision.Fixed, heart, box)
	w.placeFeatures()
	return w.slide(motion, keep)
}

// slide returns as much of a point's motion from the origin as stays about keep from the finder's features.
func (w *worker) slide(motion vec, keep float64) (done vec) {
	for range slides {
		w.piece.SetSphere(done, 0)
		share, normal := w.finder.Cast(&w.piece, motion, keep)
		if done = done.AddScaled(motion, share); share == 1 {
			break
		}
		// Sliding on may leave what was gathered, so only a slide that stays well inside it is taken.
		motion = motion.Scale(1 - share)
		motion = capped(motion.AddScaled(normal, -normal.Dot(motion)), float64(keep/slides))
	}
	return done
}
