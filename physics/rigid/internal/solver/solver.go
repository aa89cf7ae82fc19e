// Package solver runs the sub-steps of a step, and moves the bodies to where they end.
//
// It is a soft-step solver. Each sub-step integrates velocities, applies the last one's impulses, solves the constraints
// as soft springs, integrates positions, and then relaxes: it solves again without the springs, so that undoing an
// overlap gives no energy. Restitution comes after the last. Packages wide, joint and vehicle derive the constraints.
//
// Islands that bear heavy loads take more sub-steps than the rest: see refine.go.
//
// Bodies with a constraint are copied into compact single-precision arrays. The rest fly free, in double precision.
package solver

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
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

// gain is what one sub-step does to a body's velocity and spin. It adds each vector, and then scales by its W, which is
// 1/(1 + h·c): an implicit Euler step of damping at the rate c.
type gain struct{ vel, spin wide.Quad }

// Inputs is the stages that a solver reads.
type Inputs struct {
	Bodies   *body.Table
	Probes   []probe.Probe
	Pairs    *broadphase.Pairs
	Contacts *contact.Store
	Joints   *joint.Store
	Vehicles *vehicle.Store
	Carriers *carrier.Frames
	Sweeper  *ccd.Sweeper
}

// Solver is the scratch of the sub-steps. Nothing in it lasts from one step to the next.
type Solver struct {
	Inputs
	world *physics.BodyTable

	subSteps int
	rate     float64 // the sub-steps in a second, at level 0

	refining
	colouring
	rotatingFrames
	// members lists the bodies with a contact, a joint or a wheel: the dynamic ones level by level, and from driven on the
	// characters and then the kinematic bodies. The step's motions and gains have the same order. One more motion, the
	// last, is the static world's.
	members      []int32
	levelMembers [levels]index.Span
	driven       int32
	step         wide.Step
	gains        []gain
	bundles      []wide.Bundle
	row          row
	work         int
	// shifted and results have the order of the table's Moving. A body that a worker has shifted has no result.
	shifted []bool
	results []result
	// slides says, for each listed contact, which of its two bodies would pass into the other.
	slides [][2]bool
	// anyMesh says that some kinematic body has a mesh.
	anyMesh bool

	subStepping
	jobs struct{ strain, load, prepare, wheels, accelerate, solve, move, approach, store, sweep, advance pool.Job }
}

// New returns a solver that takes at least some sub-steps in each tick.
func New(in Inputs, subSteps int) *Solver {
	s := &Solver{Inputs: in, world: in.Bodies.World, subSteps: subSteps, rate: float64(subSteps * physics.TickRate)}
	s.step = wide.Step{MaxPushSpeed: maxPush, RestitutionThreshold: minBounce}
	s.Joints.Touches = s.appendTouches
	j := &s.jobs
	j.load, j.prepare, j.wheels, j.accelerate = s.loadJob, s.prepareJob, s.wheelsJob, s.accelerateJob
	j.solve, j.move, j.approach, j.store = s.solveJob, s.moveJob, s.approachJob, s.storeJob
	j.strain, j.sweep, j.advance = s.strainJob, s.sweepJob, s.advanceJob
	return s
}

// Fit sizes the scratch for the bodies that there are.
func (s *Solver) Fit() {
	n := len(s.Bodies.Bodies)
	s.taken, s.level, s.invMass = index.Resize(s.taken, n), index.Resize(s.level, n), index.Resize(s.invMass, n)
	s.wanted, s.forest, s.loads = index.Resize(s.wanted, n), index.Resize(s.forest, n), index.Resize(s.loads, n)
}

// SubSteps returns the least number of sub-steps in a tick.
func (s *Solver) SubSteps() int { return s.subSteps }

// Counts returns how many contacts and how many bodies this step solved, and the sum of its constraints' sub-steps.
func (s *Solver) Counts() (contacts, bodies, work int) {
	return len(s.colours.Order), len(s.members), s.work
}

// Refined returns how many bodies took more sub-steps than the least in this step.
func (s *Solver) Refined() int { return int(s.driven - s.levelMembers[0].End) }

// Unreported lists the contacts of this step that the game has not been told of.
func (s *Solver) Unreported() []int32 { return s.unreported }

// Solve runs the sub-steps.
func (s *Solver) Solve() {
	s.listed, s.work = s.Contacts.Awake.List(s.listed), 0
	s.refine()
	s.colour()
	s.assignSlots()
	if len(s.members) == 0 {
		return
	}
	s.bundles, s.elastic = index.Resize(s.bundles, len(s.colours.Lanes)), s.elastic[:0]
	s.Bodies.Pool.Run(s.jobs.load, len(s.members), 128)
	s.enterRotatingFrames()
	for level := range uint8(levels) {
		if members := s.levelMembers[level]; members.End > members.First {
			s.solveLevel(level)
		}
	}
	s.passBlows(s.elastic)
	s.leaveRotatingFrames()
}

// assignSlots numbers the bodies that have a constraint.
func (s *Solver) assignSlots() {
	s.Joints.Begin(s.taken, s.level)
	s.Vehicles.Begin(s.taken)
	s.members = s.members[:0]
	number := func(i int32) {
		if s.Bodies.Slots[i] = none; s.taken[i] != 0 {
			s.Bodies.Slots[i], s.taken[i], s.members = int32(len(s.members)), 0, append(s.members, i)
		}
	}
	for level := range uint8(levels) {
		first := int32(len(s.members))
		if s.present>>level&1 != 0 {
			for _, i := range s.Bodies.Moving {
				if s.level[i] == level {
					number(i)
				}
			}
		}
		s.levelMembers[level] = index.Span{First: first, End: int32(len(s.members))}
	}
	if s.driven = int32(len(s.members)); s.driven == 0 {
		return
	}
	for _, i := range s.world.Characters {
		number(i)
	}
	s.step.Movable = int32(len(s.members))
	for _, i := range s.world.Kinematics {
		number(i)
	}

	n := len(s.members)
	s.step.Motions, s.step.Frames, s.gains = index.Resize(s.step.Motions, n+1), index.Resize(s.step.Frames, n+1), index.Resize(s.gains, n)
	s.seats = index.Resize(s.seats, n)
	s.step.Motions[n], s.step.Frames[n] = wide.Motion{}, wide.Frame{X: wide.Quad{X: 1}, Y: wide.Quad{Y: 1}, Z: wide.Quad{Z: 1}}
}

// rateAt returns how many sub-steps a level takes in a second.
func (s *Solver) rateAt(level uint8) float64 { return float64(s.rate * float64(int(1)<<level)) }

// subStepOf returns the length of a dynamic body's sub-steps, in seconds.
func (s *Solver) subStepOf(i int32) float64 { return 1 / s.rateAt(s.level[i]) }

func (s *Solver) loadJob(_, first, end int) {
	for k := first; k < end; k++ {
		i := s.members[k]
		b, axes := s.Bodies.At(i), &s.Bodies.Pose(i).Axes
		inverse := b.InvInertia
		if !b.Isotropic {
			inverse = b.InvInertia.Rotated(axes)
		}
		f, m := &s.step.Frames[k], &s.step.Motions[k]
		f.X, f.Y, f.Z = wide.Pack(axes.X, inverse.XY), wide.Pack(axes.Y, inverse.XZ), wide.Pack(axes.Z, inverse.YZ)
		f.InvInertia = wide.Pack(vec{X: inverse.XX, Y: inverse.YY, Z: inverse.ZZ}, b.InvMass)
		s.loadMotion(k)
		if s.seats[k] = s.seatOf(i); b.FirstJoint != none {
			s.Joints.Place(k, s.Bodies.Pose(i))
		}
		if k >= int(s.driven) {
			continue
		}
		linear, angular := s.Carriers.Gains(i)
		h := s.subStepOf(i)
		share := h / s.Bodies.Seconds
		m.DeltaPos.W, m.DeltaRot.W = float32(linear.Len()/s.Bodies.Seconds), float32(b.RollingResistance)
		s.gains[k] = gain{wide.Pack(linear.Scale(share), 1/(1+float64(h*b.LinearDamping))), wide.Pack(angular.Scale(share), 1/(1+float64(h*b.AngularDamping)))}
	}
}

// loadMotion gives a member the motion that it has at the start of the step.
func (s *Solver) loadMotion(k int) {
	m, shared := &s.step.Motions[k], &s.world.Bodies[s.members[k]]
	if *m = (wide.Motion{}); shared.State == physics.Awake {
		m.Vel.Set(shared.Vel)
		m.Spin.Set(shared.Spin)
	}
}
