// Package solver runs the sub-steps of a step, and moves the bodies to where they end.
//
// It is a soft-step solver. Each sub-step integrates velocities, applies the last one's impulses, solves the constraints
// as soft springs, integrates positions, and then relaxes: it solves again without the springs, so that undoing an
// overlap gives no energy. Restitution comes after the last. Packages wide, joint and vehicle derive the constraints.
//
// Islands that bear heavy loads take more sub-steps than the rest: see refine.go. Small ones go to one worker each: see batch.go.
//
// Bodies with a constraint are copied into compact single-precision arrays. The rest fly free, in double precision.
package solver

import (
	"slices"
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/buoyancy"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

type vec = geom.Vec3

const (
	dt   = physics.TickSeconds
	none = body.None
	// Contacts and joints are springs whose frequencies are these shares of the sub-steps'. Stiffer ones ring
	// under a heavy load, and softer ones let a tall stack sag.
	contactShare, groundShare, jointShare = 0.17, 0.25, 0.25
	contactDamping, jointDamping          = 10, 2
	// maxPush is the greatest speed at which overlap is undone, and minBounce the least that rebounds.
	maxPush, minBounce = 3, 1
	// bouncePasses lets a body that lands on two things at once leave both.
	bouncePasses = 2
	// heavyLoad is the acceleration, in m/s², from which a contact's force counts as heavy for a body.
	heavyLoad = 20
)

// Inputs is the stages that a solver reads.
type Inputs struct {
	Bodies   *body.Table
	Probes   []probe.Probe
	Pairs    *broadphase.Pairs
	Contacts *contact.Store
	Joints   *joint.Store
	Vehicles *vehicle.Store
	Carriers *carrier.Frames
	Floats   *buoyancy.Floats
	Sweeper  *ccd.Sweeper
	Resolver *ccd.Resolver
}

// Solver is the scratch of the sub-steps. Nothing in it lasts from one step to the next.
type Solver struct {
	Inputs
	world *physics.BodyTable

	subSteps int
	rate     float64 // the sub-steps in a second, at level 0

	refining
	batching
	rotatingFrames
	characterScratch
	// members lists the bodies with a contact, a joint or a wheel: the dynamic ones batch by batch, and from driven on the
	// characters and then the kinematic bodies. The step's motions, gains and taken colours have the same order. One more
	// motion, the last, is the static world's.
	members []int32
	driven  int32
	// firstPress is where the members of press.go begin.
	firstPress int
	step       wide.Step
	gains      []struct{ vel, spin gain }
	taken      index.Taken
	// rolling is set as a member with rolling resistance is loaded.
	rolling atomic.Bool
	// common solves the common batches, and runners has one for each worker.
	common  *runner
	runners []*runner
	// struck lists, for each worker, the elastic contacts between dynamic bodies that bore a blow.
	struck [][]int32
	row    row
	// shifted and results have the order of the table's Moving. A body that a worker has shifted has no result, and
	// unshifted lists the places of the others.
	shifted   []bool
	unshifted []int32
	results   []result

	jobs struct{ strain, support, load, batch, sweep, advance pool.Job }
}

// New returns a solver that takes at least some sub-steps in each tick.
func New(in Inputs, subSteps int) *Solver {
	s := &Solver{Inputs: in, world: in.Bodies.World, subSteps: subSteps, rate: float64(subSteps * physics.TickRate)}
	s.step = wide.Step{MaxPushSpeed: maxPush, RestitutionThreshold: minBounce}
	s.Joints.Touches = s.appendTouches
	s.common, s.struck = newRunner(s, in.Bodies.Pool, 0), make([][]int32, in.Bodies.Pool.Size())
	for worker := range s.struck {
		s.runners = append(s.runners, newRunner(s, pool.New(1), worker))
	}
	j := &s.jobs
	j.strain, j.support = s.strainJob, s.supportJob
	j.load, j.batch, j.sweep, j.advance = s.loadJob, s.batchJob, s.sweepJob, s.advanceJob
	return s
}

// Fit sizes the scratch for the bodies that there are.
func (s *Solver) Fit() {
	n := len(s.Bodies.Bodies)
	s.constrained, s.linked, s.islands = index.Resize(s.constrained, n), index.Resize(s.linked, n), index.Resize(s.islands, n)
	s.level, s.invMass = index.Resize(s.level, n), index.Resize(s.invMass, n)
	s.wanted, s.forest, s.loads = index.Resize(s.wanted, n), index.Resize(s.forest, n), index.Resize(s.loads, n)
}

// SubSteps returns the least number of sub-steps in a tick.
func (s *Solver) SubSteps() int { return s.subSteps }

// Counts returns how many contacts and how many bodies this step solved, and the sum of its constraints' sub-steps.
func (s *Solver) Counts() (contacts, bodies, work int) {
	for _, r := range s.runners {
		work += r.work
	}
	return len(s.listed), len(s.members), work + s.common.work
}

// Refined returns how many bodies took more sub-steps than the least in this step.
func (s *Solver) Refined() (bodies int) {
	for _, b := range s.batches {
		if b.level > 0 {
			bodies += int(b.members.End - b.members.First)
		}
	}
	return bodies
}

// Grounded lists this step's contacts with the static world.
func (s *Solver) Grounded() []int32 { return s.grounded }

// Unreported lists the contacts of this step that the game has not been told of.
func (s *Solver) Unreported() []int32 { return s.unreported }

// Solve runs the sub-steps.
func (s *Solver) Solve() {
	s.common.work = 0
	for _, r := range s.runners {
		r.work = 0
	}
	s.findIslands()
	s.listCharacters()
	s.refine()
	s.makeBatches()
	if s.driven == 0 {
		return
	}
	s.numberDriven()
	s.load()
	s.enterRotatingFrames()
	for _, b := range s.batches[:levels] {
		if b.members.End > b.members.First {
			s.common.solve(b)
		}
	}
	s.Bodies.Pool.Run(s.jobs.batch, len(s.batches)-levels, 1)
	s.passBlows(s.takeStruck())
	s.leaveRotatingFrames()
	s.strikeCharacters()
}

func (s *Solver) batchJob(worker, first, end int) {
	for _, b := range s.batches[levels:][first:end] {
		s.runners[worker].solve(b)
	}
}

// takeStruck returns the workers' struck contacts in order. They last until the next step.
func (s *Solver) takeStruck() []int32 {
	all := s.struck[0]
	for k := 1; k < len(s.struck); k++ {
		all, s.struck[k] = append(all, s.struck[k]...), s.struck[k][:0]
	}
	slices.Sort(all)
	s.struck[0] = all[:0]
	return all
}

// load copies the members into the step.
func (s *Solver) load() {
	n := len(s.members)
	s.step.Motions, s.step.Frames, s.gains = index.Resize(s.step.Motions, n+1), index.Resize(s.step.Frames, n+1), index.Resize(s.gains, n)
	s.seats, s.riders, s.taken = index.Resize(s.seats, n), index.Resize(s.riders, n), index.Resize(s.taken, n)
	s.step.Motions[n], s.step.Frames[n] = wide.Motion{}, wide.Frame{X: wide.Quad{X: 1}, Y: wide.Quad{Y: 1}, Z: wide.Quad{Z: 1}}
	s.rolling.Store(false)
	s.Bodies.Pool.Run(s.jobs.load, n, 128)
	s.step.NoRolling = !s.rolling.Load()
}

// rateAt returns how many sub-steps a level takes in a second.
func (s *Solver) rateAt(level uint8) float64 { return float64(s.rate * float64(int(1)<<level)) }

// subStepOf returns the length of a dynamic body's sub-steps, in seconds.
func (s *Solver) subStepOf(i int32) float64 { return 1 / s.rateAt(s.level[i]) }

// prefetchLoad starts to fetch what loadJob reads of a body.
func (s *Solver) prefetchLoad(i int32) {
	b, p := s.Bodies.At(i), s.Bodies.Pose(i)
	bvh.PrefetchLines(&[8]uintptr{
		bvh.Address(b), bvh.Address(&b.GravityScale), bvh.Address(&b.Torque), bvh.Address(&b.Ground.Cache), bvh.Address(&b.InvInertia.XY),
		bvh.Address(p), bvh.Address(&p.Axes), bvh.Address(&p.Axes.Z),
	})
	shared := &s.world.Bodies[i]
	bvh.PrefetchTwoLines(bvh.Address(&shared.Spin), bvh.Address(&shared.State))
}

func (s *Solver) loadJob(_, first, end int) {
	level, h, perSecond := uint8(0), 1/s.rate, 1/s.Bodies.Seconds
	for k := first; k < end; k++ {
		i := s.members[k]
		b, axes := s.Bodies.At(i), &s.Bodies.Pose(i).Axes
		if k+2 < end {
			s.prefetchLoad(s.members[k+2])
		}
		inverse := &b.InvInertia
		if !b.Isotropic {
			rotated := b.InvInertia.Rotated(axes)
			inverse = &rotated
		}
		f, m := &s.step.Frames[k], &s.step.Motions[k]
		f.X, f.Y, f.Z = wide.Pack(axes.X, inverse.XY), wide.Pack(axes.Y, inverse.XZ), wide.Pack(axes.Z, inverse.YZ)
		f.InvInertia = wide.Pack(vec{X: inverse.XX, Y: inverse.YY, Z: inverse.ZZ}, b.InvMass)
		s.loadMotion(k)
		if s.setSeat(k, i, b); b.FirstJoint != none {
			s.Joints.Place(k, s.Bodies.Pose(i))
		}
		if k >= int(s.driven) {
			continue
		}
		if s.Bodies.Held.Has(i) {
			f.X.W, f.Y.W, f.Z.W, f.InvInertia, *m = 0, 0, 0, wide.Quad{}, wide.Motion{}
			s.gains[k].vel, s.gains[k].spin = gain{}, gain{}
			continue
		}
		linear, angular := s.Carriers.Gains(i)
		if b.RollingResistance > 0 && !s.rolling.Load() {
			s.rolling.Store(true)
		}
		if level != s.level[i] {
			level, h = s.level[i], s.subStepOf(i)
		}
		share := float64(h * perSecond)
		m.DeltaPos.W, m.DeltaRot.W = float32(linear.Len()*perSecond), float32(b.RollingResistance)
		s.gains[k].vel.add = wide.Pack(linear.Scale(share), 1/(1+float64(h*b.LinearDamping)))
		s.gains[k].spin.add = wide.Pack(angular.Scale(share), 1/(1+float64(h*b.AngularDamping)))
	}
}

// loadMotion gives a member the motion that it has at the start of the step.
func (s *Solver) loadMotion(k int) {
	m, shared := &s.step.Motions[k], &s.world.Bodies[s.members[k]]
	if *m = (wide.Motion{}); shared.State == physics.Awake {
		m.Vel.Set(shared.Vel)
		m.Spin.Set(shared.Spin)
	}
	if k >= s.firstPress {
		m.Vel.Set(m.Vel.Vec().Add(s.Bodies.GiveRate(&s.Bodies.Squeezes[k-s.firstPress])))
	}
}
