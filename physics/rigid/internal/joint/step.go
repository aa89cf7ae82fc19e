package joint

import (
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Pass is one of the passes of a sub-step.
type Pass struct {
	bundle    func(*wide.JointBundle, *wide.JointStep)
	mechanism func(*mechanism, *Store)
	// backward takes the colours from last to first, so that it starts on what the pass before left in the cache.
	backward bool
}

// The passes. WarmStart applies the impulses of the previous sub-step. Solve holds the joints and draws them back to where
// they should be. Relax follows the bodies, which have moved, and takes back the speed that Solve added.
var (
	WarmStart = Pass{(*wide.JointBundle).WarmStart, (*mechanism).warmStart, true}
	Solve     = Pass{(*wide.JointBundle).Solve, (*mechanism).solve, false}
	Relax     = Pass{(*wide.JointBundle).Relax, (*mechanism).relax, false}
)

// stepping is the scratch of the sub-steps.
type stepping struct {
	plan
	step wide.JointStep
	// step is for the direct solver. The iterated joints have softStep or firmStep, and stepOf says which for each bundle.
	softStep, firmStep wide.JointStep
	stepOf             []*wide.JointStep
	h                  float64
	places             []wide.Place
	// A bundle keeps its joints from step to step, until the plan or one of them changes.
	bundles []wide.JointBundle
	// records has a bundle's worth for each worker, and outcomes is by joint.
	records  [][wide.Lanes]wide.Joint
	outcomes []outcome
	// borrowed is an iterated mechanism while it is corrected.
	borrowed   mechanism
	anyOverrun atomic.Bool

	// These are the parts of the plan that are at the level being solved.
	direct []int32
	// levelGroups is groups at level 0, and otherwise none. stages are those of the other iterated joints, and span has the bundles of all.
	levelGroups int
	stages      []index.Span
	span        index.Span

	// stage and pass are the arguments of the jobs.
	stage index.Span
	pass  Pass
	jobs  struct{ prepare, solve, solveGroups, finish, prepareDirect, solveDirect, finishDirect pool.Job }
}

func (s *Store) initJobs() {
	j := &s.jobs
	j.prepare, j.solve, j.solveGroups, j.finish = s.prepareJob, s.solveJob, s.groupsJob, s.finishJob
	j.prepareDirect = s.eachMechanism(func(m *mechanism, worker int) { m.prepare(s, &s.records[worker][0]) })
	j.solveDirect = s.eachMechanism(func(m *mechanism, _ int) { s.pass.mechanism(m, s) })
	j.finishDirect = s.eachMechanism(func(m *mechanism, worker int) { m.finish(s, &s.records[worker][0]) })
}

func (s *Store) eachMechanism(do func(m *mechanism, worker int)) pool.Job {
	return func(worker, first, end int) {
		for _, k := range s.direct[first:end] {
			do(&s.mechanisms[k], worker)
		}
	}
}

// runDirect runs a job on the mechanisms. A worker takes about 16 joints at a time.
func (s *Store) runDirect(job pool.Job) {
	s.bodies.Pool.Run(job, len(s.direct), 1+16*len(s.mechanisms)/(1+len(s.solving)-len(s.iterated)))
}

// Fit sizes the scratch for the bodies that there are.
func (s *Store) Fit() {
	s.nodeOf, s.taken = index.Resize(s.nodeOf, len(s.bodies.Bodies)), index.Resize(s.taken, len(s.bodies.Bodies))
	s.places = index.Resize(s.places, len(s.bodies.Bodies)+1)
}

// Place notes where a body with a joint is, by its index in the step.
func (s *Store) Place(slot int, p *body.Pose) { s.places[slot] = wide.NewPlace(p.Centre, p.Rot) }

// Begin lists the joints that this step solves, and sets the entries of their bodies in constrained. levels has each body's
// level of refinement, which is the same throughout a mechanism.
func (s *Store) Begin(constrained []uint64, levels []uint8) {
	s.replan(levels)
	for _, i := range s.members {
		constrained[i] = 1
	}
}

// Prepare works out the rows of the joints at one level, for sub-steps of h seconds, and returns how many there are.
// Run and Store then act on those.
func (s *Store) Prepare(level uint8, step *wide.Step, h float64, soft wide.Softness) (joints int) {
	s.h, s.step = h, wide.JointStep{Motions: step.Motions, Frames: step.Frames, Movable: step.Movable, InvH: step.InvH, Places: s.places, Softness: soft}
	s.softStep, s.firmStep, s.stepOf = s.step, s.step, index.Resize(s.stepOf, len(s.colouring.Lanes))
	s.firmStep.Softness = soft.Stiffer(firmness)
	// A refined mechanism bears a load through contacts, which follow it a pass late. Were it also to close its gaps faster,
	// the load would rock on it for ever.
	s.step.Softness = soft.Slower(float32(int(1) << level))
	if len(s.solving) > 0 {
		s.places[s.slot(none)] = wide.NewPlace(vec{}, geom.Identity())
	}
	s.bundles, s.records = index.Resize(s.bundles, len(s.colouring.Lanes)), index.Resize(s.records, s.bodies.Pool.Size())
	section := s.groups + int(level)
	if s.levelGroups = 0; level == 0 {
		s.levelGroups = s.groups
	}
	s.stages, _ = s.colouring.Sections(section, section+1)
	_, s.span = s.colouring.Sections(section-s.levelGroups, section+1)
	s.direct = s.direct[:0]
	for k := range s.mechanisms {
		if m := &s.mechanisms[k]; s.levels[m.member] == level {
			s.direct, joints = append(s.direct, int32(k)), joints+len(m.links)
		}
	}
	s.runDirect(s.jobs.prepareDirect)
	s.bodies.Pool.Run(s.jobs.prepare, int(s.span.End-s.span.First), 8)
	return joints + s.colouring.Count(s.span)
}

func (s *Store) lanesOf(bundle int) []int32 {
	lanes := s.colouring.Lanes[bundle]
	return s.colouring.Order[lanes.First:lanes.End]
}

func (s *Store) prepareJob(worker, first, end int) {
	for k := int(s.span.First) + first; k < int(s.span.First)+end; k++ {
		bundle, lanes, outcomes := &s.bundles[k], s.lanesOf(k), outcome(0)
		for l, at := range lanes {
			a, b := s.edges[at].bodies()
			bundle.Join(l, s.slot(a), s.slot(b))
			outcomes |= s.outcomes[at]
		}
		if outcomes&changed != 0 {
			s.fill(bundle, lanes, s.records[worker][:len(lanes)])
		}
		if s.stepOf[k] = &s.softStep; s.firm[lanes[0]] {
			s.stepOf[k] = &s.firmStep
		}
		bundle.Prepare(&s.step)
	}
}

// fill has a bundle read its joints.
func (s *Store) fill(bundle *wide.JointBundle, lanes []int32, records []wide.Joint) {
	for _, at := range lanes {
		bvh.Prefetch(&s.joints[at])
		bvh.Prefetch(&s.joints[at].A.Rot.Z)
	}
	form := s.formOf(&s.joints[lanes[0]])
	form.Preloads = s.firm[lanes[0]]
	for _, at := range lanes[1:] {
		own := s.formOf(&s.joints[at])
		form.Acting, form.Driven = form.Acting|own.Acting, form.Driven|own.Driven
	}
	for l, at := range lanes {
		s.write(&s.joints[at], &records[l], form.Acting)
	}
	bundle.Read(form, records)
}

// Run makes one pass over the joints. Mechanisms share no movable body, and nor do groups, or the bundles of a stage.
func (s *Store) Run(pass Pass) {
	s.pass = pass
	s.runDirect(s.jobs.solveDirect)
	s.bodies.Pool.Run(s.jobs.solveGroups, s.levelGroups, 1)
	for k := range s.stages {
		s.stage = pass.stage(s.stages, k)
		s.bodies.Pool.Run(s.jobs.solve, int(s.stage.End-s.stage.First), 16)
	}
}

// stage returns the one of some stages that the pass takes after k others.
func (p *Pass) stage(stages []index.Span, k int) index.Span {
	if p.backward {
		k = len(stages) - 1 - k
	}
	return stages[k]
}

func (s *Store) groupsJob(_, first, end int) {
	for group := first; group < end; group++ {
		stages, _ := s.colouring.Sections(group, group+1)
		for k := range stages {
			stage := s.pass.stage(stages, k)
			s.solveBundles(int(stage.First), int(stage.End))
		}
	}
}

func (s *Store) solveJob(_, first, end int) {
	s.solveBundles(int(s.stage.First)+first, int(s.stage.First)+end)
}

func (s *Store) solveBundles(first, end int) {
	for k := first; k < end; k++ {
		s.pass.bundle(&s.bundles[k], s.stepOf[k])
	}
}

// Store records each joint's position and load, after the last sub-step.
func (s *Store) Store() {
	s.runDirect(s.jobs.finishDirect)
	s.bodies.Pool.Run(s.jobs.finish, int(s.span.End-s.span.First), 8)
	s.correctOverruns()
}

func (s *Store) finishJob(worker, first, end int) {
	for k := int(s.span.First) + first; k < int(s.span.First)+end; k++ {
		s.bundles[k].Finish(&s.step, &s.records[worker])
		next := s.lanesOf(min(k+1, len(s.bundles)-1))
		for l, at := range s.lanesOf(k) {
			bvh.Prefetch(&s.joints[next[min(l, len(next)-1)]]) // what a step writes of a joint comes first
			s.outcomes[at] = s.read(at, &s.records[worker][l], s.bundles[k].Driven())
		}
	}
}

// Finish reports, and passes to remove, the joints that bore too much. It also keeps a motor's
// bodies awake while it turns, however slowly.
func (s *Store) Finish(remove func(at int32)) {
	for _, at := range s.solving {
		outcome := s.outcomes[at]
		if outcome&driving != 0 {
			s.WakeBodies(at)
		}
		if s.stale = s.stale || outcome&rerouted != 0; outcome&broken != 0 {
			j := &s.joints[at]
			event := s.world.Emit(physics.JointBroke, j.Bodies[0])
			if event.Joint, event.Impulse = s.id(at), float64(j.Force.Len()*physics.TickSeconds); j.Bodies[1] != none {
				event.Other = s.world.Search.Thing(body.Ref(j.Bodies[1]))
			}
			remove(at)
		}
	}
}
