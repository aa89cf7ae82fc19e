package solver

import (
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// runner takes batches through their sub-steps, one at a time. The common one has all the workers, and each worker has
// another to itself.
type runner struct {
	*Solver
	pool *pool.Pool
	// worker is the first of its own.
	worker int

	batch   batch
	h       float64 // a sub-step, in seconds
	tuned   wide.Step
	colours index.Colouring
	bundles []wide.Bundle
	wheels  []int32
	// elastic lists the bundles in which something may rebound.
	elastic []int32
	// work counts the sub-steps of the constraints that it has solved in this step.
	work int

	// span is the members or the bundles that a job's items count from.
	span index.Span
	pass func(*wide.Bundle, *wide.Step)
	// repeats has the next accelerateJob do the warm start too.
	repeats bool
	jobs    struct{ prepare, wheels, accelerate, solve, move, approach, store pool.Job }
	_       [64]byte // keeps workers out of each other's cache lines
}

func newRunner(s *Solver, workers *pool.Pool, first int) *runner {
	r := &runner{Solver: s, pool: workers, worker: first}
	j := &r.jobs
	j.prepare, j.wheels, j.accelerate, j.solve = r.prepareJob, r.wheelsJob, r.accelerateJob, r.solveJob
	j.move, j.approach, j.store = r.moveJob, r.approachJob, r.storeJob
	return r
}

// solve runs the sub-steps of a batch.
func (r *runner) solve(b batch) {
	r.batch = b
	r.tune()
	constraints, others := r.prepareContacts(), 0
	if r == r.common {
		others = r.prepareCommon() + r.Floats.Select(b.level)
	}
	count := r.subSteps * r.Bodies.Ticks << r.batch.level
	r.work += (constraints + others) * count

	// Without these, the contacts' impulses are all that has changed a velocity since the last warm start. See accelerateJob.
	mayRepeat := !r.tuned.Releases && (r != r.common || others+len(r.wheels) == 0 && r.tuned.Movable == r.driven)
	for subStep := range count {
		r.repeats = mayRepeat && subStep > 0
		r.runOn(r.jobs.accelerate, r.batch.members, 512)
		if r == r.common {
			r.weighCharacters()
			r.Carriers.Ramp(r.tuned.Motions, float64((float64(subStep)-float64(float64(count-1)/2))*r.h))
		}
		if !r.repeats {
			r.runPass((*vehicle.Solver).WarmStart, joint.WarmStart, (*wide.Bundle).WarmStart)
		}
		if subStep == 0 {
			r.pool.Run(r.jobs.approach, len(r.elastic), 32)
		}
		if r == r.common {
			r.Floats.Apply(r.tuned.Motions, r.h)
		}
		r.runPass((*vehicle.Solver).Solve, joint.Solve, (*wide.Bundle).Solve)
		r.runOn(r.jobs.move, r.batch.members, 512)
		if r == r.common {
			r.runOn(r.jobs.move, index.Span{First: r.driven, End: int32(len(r.members))}, 512)
		}
		r.runPass((*vehicle.Solver).Relax, joint.Relax, (*wide.Bundle).Relax)
	}
	for pass := 0; pass < bouncePasses && len(r.elastic) > 0; pass++ {
		r.runContacts((*wide.Bundle).ApplyRestitution)
	}
	r.pool.Run(r.jobs.store, len(r.bundles), 32)
	if r == r.common {
		r.Joints.Store()
		r.Floats.EndLevel()
		r.storeCharacters()
	}
}

// tune tunes the springs to the batch's sub-steps.
func (r *runner) tune() {
	rate := r.rateAt(r.batch.level)
	r.h, r.tuned = 1/rate, r.step
	r.tuned.Dynamic = wide.NewSoftness(float64(contactShare*rate), contactDamping, r.h)
	r.tuned.Static = wide.NewSoftness(float64(groundShare*rate), contactDamping, r.h)
	r.tuned.InvH, r.tuned.HeavyLoad, r.tuned.Releases = float32(rate), float32(heavyLoad*r.h), r.batch.level > 0
}

// prepareCommon readies what only a common batch has: driven bodies, wheels and joints. It returns the number of joints.
func (r *runner) prepareCommon() (joints int) {
	for k := int(r.driven); k < len(r.members); k++ {
		r.loadMotion(k) // another level may have moved it
	}
	r.wheels = r.Vehicles.Select(r.batch.level)
	r.pool.Run(r.jobs.wheels, len(r.wheels), 16)
	return r.Joints.Prepare(r.batch.level, &r.tuned, r.h, wide.NewSoftness(float64(jointShare*r.rateAt(r.batch.level)), jointDamping, r.h))
}

// runOn runs a job on a part of the members or of the bundles.
func (r *runner) runOn(job pool.Job, span index.Span, grain int) {
	r.span = span
	r.pool.Run(job, int(span.End-span.First), grain)
}

func (r *runner) wheelsJob(_, first, end int) {
	for _, k := range r.wheels[first:end] {
		air, _ := r.Carriers.Medium(r.Vehicles.Active[k])
		r.Vehicles.Prepare(int(k), &r.tuned, air, r.h)
	}
}

// accelerateJob integrates the velocities.
//
// A contact's J is fixed for the step. So a sub-step's three passes together add M⁻¹ Jᵀ λ to the velocities, where λ is the
// impulses that it ends with, and that is just what the next warm start adds. It need not go through the contacts: each body
// repeats its own change.
func (r *runner) accelerateJob(_, first, end int) {
	motions, gains := r.tuned.Motions[r.span.First:][first:end], r.gains[r.span.First:][first:end]
	if r.repeats {
		for k := range motions {
			m, g := &motions[k], &gains[k]
			vel := g.vel.since(&m.Vel)
			g.vel.apply(&m.Vel)
			m.Vel.X, m.Vel.Y, m.Vel.Z = m.Vel.X+vel.X, m.Vel.Y+vel.Y, m.Vel.Z+vel.Z
			spin := g.spin.since(&m.Spin)
			g.spin.apply(&m.Spin)
			m.Spin.X, m.Spin.Y, m.Spin.Z = m.Spin.X+spin.X, m.Spin.Y+spin.Y, m.Spin.Z+spin.Z
		}
		return
	}
	for k := range motions {
		gains[k].vel.apply(&motions[k].Vel)
		gains[k].spin.apply(&motions[k].Spin)
	}
}

// gain is what one sub-step does to a body's velocity or its spin.
type gain struct {
	// It adds this vector, and then scales by its W, which is 1/(1 + h·c): an implicit Euler step of damping at the rate c.
	add wide.Quad
	// free is what that last gave, before any constraint.
	free wide.Quad
}

func (g *gain) apply(v *wide.Quad) {
	x, y, z := float32((v.X+g.add.X)*g.add.W), float32((v.Y+g.add.Y)*g.add.W), float32((v.Z+g.add.Z)*g.add.W)
	v.X, v.Y, v.Z, g.free.X, g.free.Y, g.free.Z = x, y, z, x, y, z
}

// since returns what the constraints have added since the last apply.
func (g *gain) since(v *wide.Quad) wide.Quad {
	return wide.Quad{X: v.X - g.free.X, Y: v.Y - g.free.Y, Z: v.Z - g.free.Z}
}

func (r *runner) moveJob(_, first, end int) {
	h, motions := float32(r.h), r.tuned.Motions[r.span.First:][first:end]
	for k := range motions {
		m := &motions[k]
		m.DeltaPos.X, m.DeltaPos.Y, m.DeltaPos.Z = m.DeltaPos.X+float32(m.Vel.X*h), m.DeltaPos.Y+float32(m.Vel.Y*h), m.DeltaPos.Z+float32(m.Vel.Z*h)
		m.DeltaRot.X, m.DeltaRot.Y, m.DeltaRot.Z = m.DeltaRot.X+float32(m.Spin.X*h), m.DeltaRot.Y+float32(m.Spin.Y*h), m.DeltaRot.Z+float32(m.Spin.Z*h)
	}
}

// runPass solves the wheels, the joints and the contacts once each.
func (r *runner) runPass(wheels func(*vehicle.Solver), joints joint.Pass, contacts func(*wide.Bundle, *wide.Step)) {
	if r == r.common {
		r.Vehicles.Run(wheels)
		r.Joints.Run(joints)
	}
	r.runContacts(contacts)
}
