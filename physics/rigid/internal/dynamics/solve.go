package dynamics

import (
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/wheel"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// Contacts and joints are springs whose frequencies are these shares of the sub-steps'. Stiffer ones ring
	// under a heavy load, and softer ones let a tall stack sag.
	contactShare, groundShare, jointShare = 0.17, 0.25, 0.25
	contactDamping, jointDamping          = 10, 2
	// maxPush is the greatest speed at which overlap is undone, and minBounce the least that rebounds.
	maxPush, minBounce = 3, 1
	// bouncePasses lets a body that lands on two things at once leave both.
	bouncePasses = 2
)

// boost is what one sub-step does to a body's velocity and spin: it adds each vector, and then scales by its W.
type boost struct{ vel, spin wide.Quad }

// solving is the scratch of the sub-steps.
type solving struct {
	subSteps  int
	h         float64
	jointSoft wide.Softness

	step wide.Step
	// held lists the bodies with a contact, a joint or a wheel, the movable first. Its order is that of the step's motions
	// and of boosts, and slot is each body's place in it. One more motion, the last, is the static world's.
	held     []int32
	slot     []int32
	boosts   []boost
	whirling []whirled

	bundles []wide.Bundle
	stage   []wide.Bundle
	pass    func(*wide.Bundle, *wide.Step)

	// pulling lists the taut joints, and runs in step with solvers. Each of machines is the part of it that holds one
	// set of dynamic bodies together.
	pulling   []int32
	solvers   []joint.Solver
	machines  []span
	jointPass func(*joint.Solver)
}

func (e *Engine) tune(subSteps int) {
	rate := float64(subSteps * physics.TickRate)
	e.subSteps, e.h = subSteps, 1/rate
	e.jointSoft = wide.NewSoftness(float64(jointShare*rate), jointDamping, e.h)
	e.step = wide.Step{
		Dynamic: wide.NewSoftness(float64(contactShare*rate), contactDamping, e.h), Static: wide.NewSoftness(float64(groundShare*rate), contactDamping, e.h),
		InvH: float32(rate), MaxPushSpeed: maxPush, RestitutionThreshold: minBounce,
	}
}

// solve runs the sub-steps. Each pushes the bodies apart with soft springs, moves them, and then takes back the
// speed that the springs added, so that undoing an overlap gives no energy.
func (e *Engine) solve() {
	e.hold()
	if len(e.held) == 0 {
		return
	}
	e.pool.Run(e.jobs.load, len(e.held), 128)
	e.bundles = resize(e.bundles, len(e.lanes))
	e.pool.Run(e.jobs.prepare, len(e.bundles), 16)
	e.prepareJoints()
	e.prepareWheels()
	e.whirl()

	for subStep := range e.subSteps * e.ticks {
		e.pool.Run(e.jobs.accelerate, int(e.step.Movable), 512)
		e.ramp(subStep)
		e.runWheels((*wheel.Solver).WarmStart)
		e.runPass((*joint.Solver).WarmStart, (*wide.Bundle).WarmStart)
		e.runWheels((*wheel.Solver).Solve)
		e.runPass((*joint.Solver).Solve, (*wide.Bundle).Solve)
		e.pool.Run(e.jobs.move, len(e.held), 512)
		e.runWheels((*wheel.Solver).Relax)
		e.runPass((*joint.Solver).Relax, (*wide.Bundle).Relax)
	}
	for k := range e.bundles {
		if e.bundles[k].HasRestitution() {
			for range bouncePasses {
				e.runPass(nil, (*wide.Bundle).ApplyRestitution)
			}
			break
		}
	}
	e.unwhirl()
	e.pool.Run(e.jobs.store, len(e.bundles), 64)
}

// hold numbers the bodies that the sub-steps need. The others fly free.
func (e *Engine) hold() {
	e.pulling = e.taut.list(e.pulling)
	for _, at := range e.pulling {
		for _, i := range e.joints[at].body {
			if i != none {
				e.taken[i] = 1
			}
		}
	}
	e.holdWheels()
	e.held = e.held[:0]
	number := func(bodies []int32) {
		for _, i := range bodies {
			if e.slot[i] = none; e.taken[i] != 0 {
				e.slot[i], e.taken[i], e.held = int32(len(e.held)), 0, append(e.held, i)
			}
		}
	}
	if number(e.moving); len(e.held) == 0 {
		return
	}
	number(e.World.Characters)
	e.step.Movable = int32(len(e.held))
	number(e.World.Kinematics)

	n := len(e.held)
	e.step.Motions, e.step.Frames, e.boosts = resize(e.step.Motions, n+1), resize(e.step.Frames, n+1), resize(e.boosts, n)
	e.step.Motions[n], e.step.Frames[n] = wide.Motion{}, wide.Frame{X: wide.Quad{X: 1}, Y: wide.Quad{Y: 1}, Z: wide.Quad{Z: 1}}
}

func (e *Engine) slotOf(i int32) int32 {
	if i == none {
		return int32(len(e.held))
	}
	return e.slot[i]
}

func (e *Engine) loadJob(_, first, end int) {
	share := 1 / float64(e.subSteps*e.ticks)
	for k := first; k < end; k++ {
		i := e.held[k]
		b, axes, shared := &e.bodies[i], &e.poses[i].axes, &e.World.Bodies[i]
		inverse := b.inverse
		if !b.even {
			inverse = b.inverse.Rotated(axes)
		}
		f, m := &e.step.Frames[k], &e.step.Motions[k]
		f.X, f.Y, f.Z = wide.Pack(axes.X, inverse.XY), wide.Pack(axes.Y, inverse.XZ), wide.Pack(axes.Z, inverse.YZ)
		f.InvInertia = wide.Pack(vec{X: inverse.XX, Y: inverse.YY, Z: inverse.ZZ}, b.light)
		*m = wide.Motion{}
		if shared.State == physics.Awake {
			m.Vel.Set(shared.Vel)
			m.Spin.Set(shared.Spin)
		}
		linear, angular := e.dampedGains(i)
		e.boosts[k] = boost{wide.Pack(linear.Scale(share), 1/(1+float64(e.h*b.LinearDamping))), wide.Pack(angular.Scale(share), 1/(1+float64(e.h*b.AngularDamping)))}
	}
}

func (e *Engine) prepareJob(_, first, end int) {
	still := e.slotOf(none)
	for k := first; k < end; k++ {
		bundle := &e.bundles[k]
		bundle.Reset(still)
		for _, at := range e.order[e.lanes[k].first:e.lanes[k].end] {
			l, c := &e.links[at], &e.contacts[at]
			if l.a == none {
				c.Offset.Set(e.poses[l.b].centre.Sub(e.bodies[l.b].ground.origin))
				bundle.Add(&c.Contact, still, e.slot[l.b])
			} else {
				c.Offset.Set(e.poses[l.b].centre.Sub(e.poses[l.a].centre))
				bundle.Add(&c.Contact, e.slot[l.a], e.slot[l.b])
			}
		}
		bundle.Prepare(&e.step)
	}
}

func (e *Engine) accelerateJob(_, first, end int) {
	motions, boosts := e.step.Motions[first:end], e.boosts[first:end]
	for k := range motions {
		m, b := &motions[k], &boosts[k]
		m.Vel.X, m.Vel.Y, m.Vel.Z = float32((m.Vel.X+b.vel.X)*b.vel.W), float32((m.Vel.Y+b.vel.Y)*b.vel.W), float32((m.Vel.Z+b.vel.Z)*b.vel.W)
		m.Spin.X, m.Spin.Y, m.Spin.Z = float32((m.Spin.X+b.spin.X)*b.spin.W), float32((m.Spin.Y+b.spin.Y)*b.spin.W), float32((m.Spin.Z+b.spin.Z)*b.spin.W)
	}
}

func (e *Engine) moveJob(_, first, end int) {
	h, motions := float32(e.h), e.step.Motions[first:end]
	for k := range motions {
		m := &motions[k]
		m.DeltaPos.X, m.DeltaPos.Y, m.DeltaPos.Z = m.DeltaPos.X+float32(m.Vel.X*h), m.DeltaPos.Y+float32(m.Vel.Y*h), m.DeltaPos.Z+float32(m.Vel.Z*h)
		m.DeltaRot.X, m.DeltaRot.Y, m.DeltaRot.Z = m.DeltaRot.X+float32(m.Spin.X*h), m.DeltaRot.Y+float32(m.Spin.Y*h), m.DeltaRot.Z+float32(m.Spin.Z*h)
	}
}

// runPass solves the joints, and then the contacts a colour at a time.
func (e *Engine) runPass(joints func(*joint.Solver), contacts func(*wide.Bundle, *wide.Step)) {
	if e.jointPass = joints; joints != nil {
		e.pool.Run(e.jobs.pull, len(e.machines), e.machineGrain())
	}
	e.pass = contacts
	for _, s := range e.stages {
		e.stage = e.bundles[s.first:s.end]
		e.pool.Run(e.jobs.solve, len(e.stage), 16)
	}
}

func (e *Engine) solveJob(_, first, end int) {
	for k := first; k < end; k++ {
		e.pass(&e.stage[k], &e.step)
	}
}

func (e *Engine) storeJob(_, first, end int) {
	for k := first; k < end; k++ {
		e.bundles[k].Store()
	}
}
