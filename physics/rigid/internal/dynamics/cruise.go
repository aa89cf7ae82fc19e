package dynamics

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
)

// A body that has a corridor is cruising. It is out of the ordinary steps, and is only integrated: in every tick, with
// the same arithmetic as any free body, or in long steps if it is at the reduced rate. When it cannot have another
// corridor, or something enters the one it has, it takes the ticks that it owes and goes back.

const (
	// A body is looked at in one tick of every so many to see if it can cruise, but not for patience after it has been
	// woken or has failed to. One that the game pushes in every tick never cruises.
	cruiseTicks, patience = 8, 16
)

// cruise is the state of a cruising body.
type cruise struct {
	// stepped is the tick that its pose is of, and until the last of its corridor.
	stepped uint64 `wire:"stepped"`
	until   uint64 `wire:"until"`
	// A coasting body does not turn, and feels only gravity, which takes fall from its upward speed in each tick. It
	// is too fast to sleep and too slow to be capped. lever is from its position to its centre.
	coasting bool `wire:"coasting"`
	// spoilt is true once a commit has put something in its corridor, and straying if its next step may leave that.
	spoilt   bool    `wire:"spoilt"`
	straying bool    `wire:"straying"`
	fall     float64 `wire:"fall"`
	lever    vec     `wire:"lever"`
	// half is that of the cube about its centre that stands for its bounds, however it turns.
	half float64 `wire:"half"`
}

func (c *cruise) bound(bounds *geom.Box, centre vec) {
	half := vec{X: c.half, Y: c.half, Z: c.half}
	bounds.Min, bounds.Max = centre.Sub(half), centre.Add(half)
}

// cruise takes the steps that are due. It comes when all other dynamic bodies are at this tick.
func (e *Engine) cruise() {
	stride, was := uint64(max(1, e.World.Savings.Stride)), uint64(e.stride)
	if max(e.pace, e.ticks) > 1 {
		stride = 1 // every step is a long one
	}
	e.paced, e.stride = e.World.Tick, int32(stride)
	for word, set := range e.cruising.eachWord {
		nextDue := word + 1
		if reduced := e.reduced.word(word); reduced != 0 {
			set &^= reduced &^ e.due(word, stride, stride != was)
			nextDue = word + int(stride)
		}
		for ; set != 0; set &= set - 1 {
			i := int32(word<<6 | bits.TrailingZeros64(set))
			if c := &e.cruises[i]; c.coasting && c.until >= e.paced+physics.MaxStride {
				e.coast(i, c)
			} else {
				e.fetchAfter(int(i), nextDue)
				e.steer(i)
			}
		}
	}
	if stride == 1 && was > 1 {
		e.reduced.each(e.restoreRate)
	}
}

// fetchAfter starts to fetch the records of a body that is likely to be steered soon after another. The CPU does not
// foresee the jump from one word of the set to the next that is due.
func (e *Engine) fetchAfter(i, nextWord int) {
	const ahead = 6
	if i += ahead; i&63 < ahead {
		i = nextWord<<6 | i&63
	}
	if i >= len(e.cruises) {
		return
	}
	bvh.Prefetch(&e.bodies[i])
	bvh.Prefetch(&e.bodies[i].vehicle)
	bvh.Prefetch(&e.poses[i])
	bvh.Prefetch(&e.cruises[i])
	bvh.Prefetch(&e.courses[i])
	bvh.Prefetch(&e.World.Bodies[i])
	bvh.Prefetch(e.World.Owners.At(int32(i)))
	if i < len(e.options) {
		bvh.Prefetch(&e.options[i])
	}
}

// coast is longStep for a coasting body. It gives the same bits, and reads a third as much memory.
func (e *Engine) coast(i int32, c *cruise) {
	p, shared := &e.poses[i], &e.World.Bodies[i]
	ticks := e.paced - c.stepped
	c.stepped = e.paced
	e.Work.Cruised++
	vel, centre := shared.Vel.Add(vec{Y: float64(c.fall * float64(ticks))}), p.centre
	moved := shared.Vel.Add(vel).Scale(dt / 2)
	for range ticks {
		centre = centre.Add(moved)
	}
	shared.Vel, p.centre = vel, centre
	o := e.World.Moving(i)
	o.Pos = centre.Sub(c.lever)
	c.bound(&o.Bounds, centre)
}

// steer steps any cruising body, and sees to its corridor.
func (e *Engine) steer(i int32) {
	c := &e.cruises[i]
	if !e.longStep(i) || !e.lively(i) {
		e.rouse(i)
		return
	}
	if c.until < e.paced+physics.MaxStride || c.straying {
		if !e.setOut(i, e.nextCorridor(i)) {
			e.rouse(i)
			return
		}
	}
	if e.reduced.has(i) && !e.turnsSlowly(i) {
		e.restoreRate(i)
	}
}

// nextCorridor returns the ticks to ask for, from how long a body's last corridor lasted and how far it strayed, which
// goes as the cube of the time. Bodies that fly alike would stray in the same tick, so corridors should end first.
func (e *Engine) nextCorridor(i int32) uint64 {
	c, course := &e.cruises[i], &e.courses[i]
	lasted, most := e.paced-course.since+physics.MaxStride, uint64(corridorSteps)
	if e.reduced.has(i) {
		most *= uint64(e.stride)
	}
	place, _ := course.after(e.paced - course.since)
	switch share := e.poses[i].centre.Sub(place).Len() / (course.radius - c.half); {
	case c.straying:
		lasted = lasted * (16 + e.lot(i)>>8%48) / 64
	case share < 1.0/200:
		lasted *= 4
	case share < 1.0/25:
		lasted *= 2
	case share < 1.0/5:
		lasted += lasted / 3
	}
	return min(most, lasted)
}

// lively reports whether a body is not so still that it may fall asleep.
func (e *Engine) lively(i int32) bool {
	shared := &e.World.Bodies[i]
	return shared.Vel.LenSq() > driftSpeed*driftSpeed || shared.Spin.Len()*e.bodies[i].reach > driftSpeed || e.bodies[i].NeverSleep
}

// launch starts the free bodies whose turn it is cruising.
func (e *Engine) launch() {
	for _, i := range e.moving {
		if e.every(cruiseTicks, uint64(i>>4)) && e.bodies[i].roused+patience <= e.paced {
			e.startCruise(i)
		}
	}
}

// startCruise takes a body out of the ordinary steps, if it is free and has room to cruise.
func (e *Engine) startCruise(i int32) {
	b := &e.bodies[i]
	if b.pairs != none || b.joints != none || b.ground.first != none || b.quiet != 0 || b.leaf == 0 || b.buried ||
		!e.awake.has(i) || e.World.Bodies[i].State != physics.Awake || !e.plain(i) || !e.lively(i) {
		return
	}
	if !e.setOut(i, 4*minCorridor) {
		b.roused = e.paced
		return
	}
	e.awake.remove(i)
	e.cruising.add(i)
}

// setOut gives a body a new corridor, and notes whether it can coast along it.
func (e *Engine) setOut(i int32, ticks uint64) bool {
	steered := e.blown.has(i) && e.reduced.has(i)
	if !(steered && e.newCorridor(i, ticks, roomy)) && !e.newCorridor(i, ticks, tight) {
		return false
	}
	c, b, p, shared := &e.cruises[i], &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
	const fastest = (MaxSpeed - 1) * (MaxSpeed - 1)
	c.stepped, c.spoilt, c.half = e.paced, false, b.reach+margin
	_, end := e.courses[i].after(c.until - e.paced)
	if c.coasting = shared.Spin == (vec{}) && b.LinearDamping == 0 && !e.blown.has(i) && max(shared.Vel.LenSq(), end.LenSq()) < fastest; c.coasting {
		gain, _ := e.gains(i, 1)
		c.fall, c.lever = gain.Y, p.axes.Apply(shared.Centre)
	}
	return true
}

// longStep takes a cruising body through the ticks that it owes, and reports whether its way was clear. Forces are
// found once. The motion of one tick is then added once for each, as fly would, so that a steady body comes to
// the same bits at any stride.
func (e *Engine) longStep(i int32) bool {
	c, b, p, shared := &e.cruises[i], &e.bodies[i], &e.poses[i], &e.World.Bodies[i]
	ticks := int(e.paced - c.stepped)
	if ticks == 0 {
		return true
	}
	c.stepped = e.paced
	e.Work.Cruised++
	if e.blown.has(i) {
		e.blow(i, ticks, 1, e.reduced.has(i))
	}
	if !computable(b.force.Scale(b.light), e.torqueRate(i)) {
		e.stop(i)
		return false
	}
	linear, angular := e.gains(i, 1)
	b.force, b.torque = vec{}, vec{}
	n := float64(ticks)
	vel := damp(shared.Vel, linear.Scale(n), float64(b.LinearDamping*n))
	moved := capped(shared.Vel.Add(vel).Scale(dt/2), MaxSpeed*dt)
	from, spin := p.centre, shared.Spin
	for range ticks {
		p.centre = p.centre.Add(moved)
		if spin != (vec{}) || angular != (vec{}) {
			after := damp(spin, angular, b.AngularDamping)
			spin = b.turn(p, capped(after, b.maxSpin), capped(spin.Add(after).Scale(dt/2), MaxSpin*dt), dt, true)
		}
	}

	shared.Vel, shared.Spin = capped(vel, MaxSpeed), spin

	course := &e.courses[i]
	place, pace := course.after(e.paced - course.since)
	off, leeway := p.centre.Sub(place), course.radius-c.half
	c.straying = max(off.LenSq(), off.AddScaled(vel.Sub(pace), physics.MaxStride*dt).LenSq()) > leeway*leeway/4
	if c.spoilt || off.LenSq() > leeway*leeway {
		return e.stray(i, from)
	}
	o := e.World.Moving(i)
	o.Pos, o.Rot = p.centre.Sub(p.axes.Apply(shared.Centre)), p.rot
	c.bound(&o.Bounds, p.centre)
	return true
}

// stray ends a step that has taken a body from a place to outside its corridor, and reports whether its way was clear.
func (e *Engine) stray(i int32, from vec) bool {
	b, p, sc := &e.bodies[i], &e.poses[i], e.World
	unhindered := e.open(i, geom.Box{Min: from, Max: from}.Include(p.centre).Grow(b.reach))
	if !unhindered {
		p.centre = from.Add(e.holdBack(&e.workers[0], i, from.Add(p.axes.Apply(b.heart)), p.centre.Sub(from)))
	}
	pos := p.centre.Sub(p.axes.Apply(e.World.Bodies[i].Centre))
	bounds := boundsOf(sc.Owners.At(i).Pieces, &p.axes, pos)
	if !sc.Owners.Holds(bounds) {
		e.readPose(i)
		e.stop(i)
		return false
	}
	e.World.Move(i, pos, p.rot, bounds)
	return unhindered
}

// endCruise is for a body that is being roused. Without its leaf, it searches for neighbours again.
func (e *Engine) endCruise(i int32) {
	e.longStep(i)
	e.cruising.remove(i)
	e.reduced.remove(i)
	b, p, o := &e.bodies[i], &e.poses[i], e.World.Owners.At(i)
	e.tree.Remove(b.leaf)
	b.leaf, o.Bounds = 0, boundsOf(o.Pieces, &p.axes, o.Pos)
	p.aim(vec{}, vec{}, &o.Bounds)
	e.World.Owners.Pad(i, o.Bounds)
}

// recheckCorridor follows a commit near a cruising body.
func (e *Engine) recheckCorridor(i int32) {
	if !e.open(i, *e.tree.Box(e.bodies[i].leaf)) {
		e.cruises[i].spoilt = true
		e.rouse(i)
	}
}

// interrupt brings into this step the cruising bodies that others have come too near.
func (e *Engine) interrupt() {
	for len(e.met) > 0 {
		e.moving = e.moving[:0]
		for _, i := range e.met {
			if e.cruising.has(i) {
				e.rejoin(i)
				e.moving = append(e.moving, i)
			}
		}
		// Those that have searched already need not again.
		searched := len(e.searching)
		e.aimMoving()
		e.moving = e.awake.list(e.moving)
		e.findPairs(searched)
	}
}

// rejoin rouses a cruising body in the course of a step, after the others have had their forces.
func (e *Engine) rejoin(i int32) {
	if e.rouse(i); e.blown.has(i) {
		e.blowStep(i)
	}
}
