package dynamics

import (
	"math/bits"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/sim"
)

// A body at the reduced rate is cruising. Its box in the tree is then a corridor that holds its next long steps,
// and that has nothing in it, static, absent or moving. When it cannot have one, or another body's box enters it,
// the body takes the ticks that it owes and goes back into the ordinary steps until the next survey.

const (
	// maxCruiseSpin is the spin, in rad/s, from which a body is not eligible.
	maxCruiseSpin = 1
	// corridorSteps is how many long steps a new corridor holds.
	corridorSteps = 6
)

// cruise takes the long steps that are due, and surveys. It comes last in a step, when all else is at this tick.
func (e *Engine) cruise() {
	w := e.World
	stride := int32(max(1, w.Detail.Stride))
	if e.paced = w.Tick; stride == 1 && e.stride <= 1 {
		return
	}
	changed := stride != e.stride
	e.stride = stride
	// A body is due when (tick + index) % stride is 0, which is every stride-th bit of a word.
	comb := [...]uint64{0, 1<<64 - 1, 0x5555555555555555, 0x9249249249249249, 0x1111111111111111}[stride]
	for word := range e.cruising {
		due := comb << ((uint64(stride) - (w.Tick+uint64(word<<6))%uint64(stride)) % uint64(stride))
		for set := e.cruising[word]; set != 0 && (changed || set&due != 0); set &= set - 1 {
			if !changed {
				set &= due
			}
			bit := bits.TrailingZeros64(set)
			i := int32(word<<6 | bit)
			if due>>bit&1 == 0 {
				// Under the new stride its turn may be too far off.
				wait := uint64(stride) - (w.Tick+uint64(i))%uint64(stride)
				if w.Tick+wait-e.options[i].stepped <= sim.MaxStride {
					continue
				}
			}
			if !e.longStep(i) || stride == 1 || !e.steady(i) || !e.keepCorridor(i) {
				e.rouse(i)
			}
		}
	}
	if w.Surveying() && stride > 1 {
		e.enlist()
	}
}

// enlist puts the bodies that are eligible on the reduced rate, and takes the rest off it.
func (e *Engine) enlist() {
	e.stack = e.decimatable.list(e.stack)
	for _, i := range e.stack {
		b, shared := &e.bodies[i], &e.World.Bodies[i]
		switch {
		case e.cruising.has(i):
			if !shared.Distant || !e.high(i) {
				e.rouse(i)
			}
		case shared.Distant && shared.State == sim.Awake && e.awake.has(i) && b.quiet == 0 && b.leaf != 0 && !b.buried &&
			b.pairs == none && b.joints == none && b.ground.first == none && e.steady(i) && e.high(i) && e.newCorridor(i):
			e.awake.remove(i)
			e.cruising.add(i)
			e.options[i].stepped = e.paced
			e.World.Scene.Touched.Add(i)
		}
	}
}

// steady reports whether a body is plain, turns slowly, and is not so still that it may fall asleep.
func (e *Engine) steady(i int32) bool {
	shared := &e.World.Bodies[i]
	spin := shared.Spin.LenSq()
	return spin < maxCruiseSpin*maxCruiseSpin && e.plain(i) &&
		(shared.Vel.LenSq() > driftSpeed*driftSpeed || shared.Spin.Len()*e.bodies[i].reach > driftSpeed || e.bodies[i].NeverSleep)
}

// high reports whether a body is far enough above the terrain or, where there is none, above whatever there may be.
func (e *Engine) high(i int32) bool {
	sc, centre := e.World.Scene, e.poses[i].centre
	id := sc.Space.At(centre)
	low, top := sc.Heights(id)
	if b := sc.Block(id); b != nil {
		if hit, ok := sc.TerrainAt(centre); ok {
			return hit.Distance > e.World.Detail.Altitude
		}
		if b.Complete {
			low, top = b.Bounds.Min.Y, b.Bounds.Max.Y
		}
	}
	return low > top || centre.Y-top > e.World.Detail.Altitude
}

// ahead returns a box that holds a body for some ticks, however it turns, if it goes on as it is going.
func (e *Engine) ahead(i int32, ticks int32) geom.Box {
	b, p := &e.bodies[i], &e.poses[i]
	span := float64(float64(ticks) * dt)
	pull := e.options[i].pull
	pull.Y -= float64(e.World.Gravity * b.GravityScale)
	box := geom.Box{Min: p.centre, Max: p.centre}.Grow(b.reach + margin)
	return stretch(stretch(box, e.World.Bodies[i].Vel.Scale(span)), pull.Scale(float64(span*span)/2))
}

func (e *Engine) keepCorridor(i int32) bool {
	corridor, o := e.tree.Box(e.bodies[i].leaf), &e.options[i]
	if !corridor.Contains(e.ahead(i, sim.MaxStride)) {
		return e.newCorridor(i)
	}
	if now := e.World.Scene.Residency; o.residency != now {
		o.residency = now
		return e.open(i, *corridor)
	}
	return true
}

func (e *Engine) newCorridor(i int32) bool {
	w, box := &e.workers[0], e.ahead(i, corridorSteps*sim.MaxStride).Grow(maxPad)
	if !e.open(i, box) {
		return false
	}
	w.hits = e.tree.Query(&box, w.hits[:0])
	for _, j := range w.hits {
		if j != i && e.mayCollide(i, j) {
			return false
		}
	}
	e.tree.Move(e.bodies[i].leaf, box)
	e.options[i].residency = e.World.Scene.Residency
	return true
}

// open reports whether a box is known to hold nothing static that a body collides with.
func (e *Engine) open(i int32, box geom.Box) bool {
	w, sc, centre := &e.workers[0], e.World.Scene, box.Centre()
	if !sc.Shadows.Holds(box) || !sc.Known(box, e.bodies[i].Kinds) {
		return false
	}
	e.gather(w, i, scene.FixedKinds, centre, box.Shift(centre.Neg()))
	return len(w.patch.Triangles)+len(w.patch.Convexes) == 0
}

// longStep takes a cruising body through the ticks that it owes, and reports whether its way was clear. Forces are
// found once. The motion of one tick is then added once for each, as fly would, so that a steady body comes to
// the same bits at any stride.
func (e *Engine) longStep(i int32) bool {
	o, b, p, shared, sc := &e.options[i], &e.bodies[i], &e.poses[i], &e.World.Bodies[i], e.World.Scene
	ticks := int(e.paced - o.stepped)
	if ticks == 0 {
		return true
	}
	o.stepped = e.paced
	e.Work.LongSteps++
	if e.blown.has(i) {
		e.blow(i, ticks, true)
	}
	sound := computable(b.force.Scale(b.light), e.torqueRate(i))
	linear, angular := e.gains(i)
	b.force, b.torque = vec{}, vec{}
	if !sound {
		e.stop(i)
		return false
	}
	n := float64(ticks)
	vel := damp(shared.Vel, linear.Scale(n), float64(b.LinearDamping*n))
	moved := capped(shared.Vel.Add(vel).Scale(dt/2), MaxSpeed*dt)
	from, spin := p.centre, shared.Spin
	for range ticks {
		p.centre = p.centre.Add(moved)
		if spin != (vec{}) || angular != (vec{}) {
			after := damp(spin, angular, b.AngularDamping)
			spin = b.turn(p, capped(after, MaxSpin), capped(spin.Add(after).Scale(dt/2), MaxSpin*dt), true)
		}
	}

	path := geom.Box{Min: from, Max: from}.Include(p.centre).Grow(b.reach)
	unhindered := o.residency == sc.Residency && e.tree.Box(b.leaf).Contains(path) || e.open(i, path)
	if !unhindered {
		p.centre = from.Add(e.holdBack(&e.workers[0], i, from.Add(p.axes.Apply(b.heart)), p.centre.Sub(from)))
	}
	pos := p.centre.Sub(p.axes.Apply(shared.Centre))
	bounds := boundsOf(sc.Owners[i].Pieces, &p.axes, pos)
	if !unhindered && !sc.Shadows.Holds(bounds) {
		e.readPose(i)
		e.stop(i)
		return false
	}
	shared.Vel, shared.Spin = capped(vel, MaxSpeed), spin
	e.World.Move(i, pos, p.rot, bounds)
	return unhindered
}

func (e *Engine) endCruise(i int32) {
	e.cruising.remove(i)
	e.options[i].stepped = 0
	e.poses[i].aim(vec{}, vec{}, &e.World.Scene.Owners[i].Bounds)
	e.World.Scene.Touched.Add(i)
}

// interrupt brings into this step the cruising bodies whose corridors others have entered.
func (e *Engine) interrupt() {
	for e.stride > 1 {
		e.stack = e.stack[:0]
		for _, both := range e.found {
			for _, i := range [...]int32{int32(both >> 32), int32(both)} {
				if e.cruising.has(i) {
					e.rouse(i)
					if e.stack = append(e.stack, i); e.blown.has(i) {
						e.blow(i, 1, false)
					}
				}
			}
		}
		if len(e.stack) == 0 {
			return
		}
		e.moving = append(e.moving[:0], e.stack...)
		e.aimMoving()
		e.moving = e.awake.list(e.moving)
		e.findPairs()
	}
}
