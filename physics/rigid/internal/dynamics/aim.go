package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// drive notes that a kinematic body or a character is moving, so that its pairs are looked at.
func (e *Engine) drive(i int32) {
	e.activate(i)
	for at := e.bodies[i].joints; at != none; at = e.joints[at].after(i) {
		// What is joined to its own carrier may sleep there.
		if j := e.joints[at].other(i); e.World.Carrier(j) != i || !e.awake.has(j) && !e.stowed.has(j) {
			e.Wake(j)
		}
	}
}

func (e *Engine) activate(i int32) {
	if !e.driving.has(i) {
		e.driving.add(i)
		for at := e.bodies[i].pairs; at != none; at = e.pairs[at].after(i) {
			e.active.add(at)
		}
	}
}

// followDriven finds the kinematic bodies and characters that have moved or are about to.
func (e *Engine) followDriven() {
	e.searching = e.searching[:0]
	w := e.World
	for _, list := range [...][]int32{w.Kinematics, w.Characters} {
		for _, i := range list {
			shared, p, o := &w.Bodies[i], &e.poses[i], w.Owners.At(i)
			if o.Kind == shadow.Sensor && e.bodies[i].joints == none {
				continue
			}
			if shared.Kind == physics.CharacterBody {
				w.Anticipate(i)
			}
			if shared.Vel != (vec{}) || shared.Spin != (vec{}) || o.Pos != p.centre || o.Rot != p.rot {
				e.drive(i)
			}
			if !e.driving.has(i) {
				continue
			}
			e.readPose(i)
			if shared.State == physics.Awake {
				p.aim(shared.Vel.Scale(e.lapse), shared.Spin.Scale(e.lapse), &o.Bounds)
			}
			if e.checkFit(i); p.refitted {
				e.searching = append(e.searching, i)
			}
		}
	}
}

// restDriven takes those that have stopped out of the next step.
func (e *Engine) restDriven() {
	e.stack = e.driving.list(e.stack)
	for _, i := range e.stack {
		if shared := &e.World.Bodies[i]; shared.Vel == (vec{}) && shared.Spin == (vec{}) {
			e.driving.remove(i)
			e.deactivate(i)
		}
	}
}

func (p *pose) aim(travel, turn vec, bounds *geom.Box) {
	p.travel, p.sway = travel, float64(min(turn.Len(), 1)*p.core)
	p.sweep = stretch(bounds.Grow(margin/2+p.sway), travel)
}

// stretch returns the box that b covers as it moves.
func stretch(b geom.Box, by vec) geom.Box {
	return geom.Box{Min: b.Min.Add(by.Min(vec{})), Max: b.Max.Add(by.Max(vec{}))}
}

// aim works out where each awake body is going, whether that is known, and what static things it meets there.
func (e *Engine) aim() {
	e.moving = e.awake.list(e.moving)
	e.aimMoving()
}

func (e *Engine) aimMoving() {
	e.pool.Run(e.jobs.aim, len(e.moving), 64)
	for _, c := range e.takeChanges() {
		e.replaceContacts(&e.bodies[c.id].ground.first, none, c.id, none, e.drafts(c))
	}
	for _, i := range e.moving {
		if e.bodies[i].failed {
			e.stop(i)
		}
		if e.poses[i].refitted {
			e.searching = append(e.searching, i)
		}
	}
}

func (e *Engine) aimJob(worker, first, end int) {
	w, sc := &e.workers[worker], e.World
	for _, i := range e.moving[first:end] {
		b, p, shared, o := &e.bodies[i], &e.poses[i], &e.World.Bodies[i], sc.Owners.At(i)
		if b.failed = !computable(shared.Vel, shared.Spin) || !computable(b.force.Scale(b.light), e.torqueRate(i)); b.failed {
			shared.Vel, shared.Spin, b.force, b.torque = vec{}, vec{}, vec{}, vec{}
		}
		shared.Vel, shared.Spin = capped(shared.Vel, MaxSpeed), capped(shared.Spin, b.maxSpin)
		linear, angular := e.gains(i, e.ticks)
		p.aim(capped(shared.Vel.AddScaled(linear, 0.625), MaxSpeed).Scale(e.lapse), shared.Spin.Add(angular).Scale(e.lapse), &o.Bounds)
		e.checkFit(i)
		if !e.groundHolds(i) {
			if b.blocked = !e.known(i); !b.blocked {
				e.collideGround(w, i)
			}
		}
	}
}

func (e *Engine) torqueRate(i int32) vec {
	if torque := e.bodies[i].torque; torque != (vec{}) {
		return e.turnBy(i, torque)
	}
	return vec{}
}

// gains returns what gravity and the forces add to a body's velocity and spin in a step of some ticks. Each force
// that has been added lasts one.
func (e *Engine) gains(i int32, ticks int) (linear, angular vec) {
	b := &e.bodies[i]
	linear = b.force.Scale(b.light * dt)
	linear.Y -= float64(e.World.Gravity * b.GravityScale * dt * float64(ticks))
	return capped(linear, 2*MaxSpeed), capped(e.torqueRate(i).Scale(dt), 2*MaxSpin)
}

// needs returns the box in which a body must know the static world to take its step.
func (e *Engine) needs(i int32) geom.Box { return e.withRays(i, e.poses[i].sweep.Grow(margin/2)) }

func (e *Engine) known(i int32) bool {
	sc := e.World
	return sc.Search.Known(e.needs(i), e.bodies[i].Kinds) && !sc.Search.Beneath(e.poses[i].centre) || e.sheltered(i)
}
