// Package solver runs the sub-steps of a step, and moves the bodies to where they end.
//
// It is a soft-step solver. Each sub-step integrates velocities, applies the last one's impulses, solves the constraints
// as soft springs, integrates positions, and then relaxes: it solves again without the springs, so that undoing an
// overlap gives no energy. Restitution comes after the last. Packages wide, joint and vehicle derive the constraints.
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

	subSteps  int
	h         float64 // a sub-step, in seconds
	jointSoft wide.Softness

	colouring
	rotatingFrames
	// members lists the bodies with a contact, a joint or a wheel, the movable first. The step's motions and gains have
	// the same order. One more motion, the last, is the static world's.
	members []int32
	step    wide.Step
	gains   []gain
	bundles []wide.Bundle
	// shifted and results have the order of the table's Moving. A body that a worker has shifted has no result.
	shifted []bool
	results []result
	// slides says, for each listed contact, which of its two bodies would pass into the other.
	slides [][2]bool

	// stage and pass are the arguments of the solving job.
	stage []wide.Bundle
	pass  func(*wide.Bundle, *wide.Step)
	jobs  struct{ load, prepare, wheels, accelerate, solve, move, store, sweep, advance pool.Job }
}

// New returns a solver that takes some sub-steps in each tick.
func New(in Inputs, subSteps int) *Solver {
	rate := float64(subSteps * physics.TickRate)
	s := &Solver{Inputs: in, world: in.Bodies.World, subSteps: subSteps, h: 1 / rate}
	s.jointSoft = wide.NewSoftness(float64(jointShare*rate), jointDamping, s.h)
	s.step = wide.Step{
		Dynamic: wide.NewSoftness(float64(contactShare*rate), contactDamping, s.h),
		Static:  wide.NewSoftness(float64(groundShare*rate), contactDamping, s.h),
		InvH:    float32(rate), MaxPushSpeed: maxPush, RestitutionThreshold: minBounce,
	}
	j := &s.jobs
	j.load, j.prepare, j.wheels, j.accelerate = s.loadJob, s.prepareJob, s.wheelsJob, s.accelerateJob
	j.solve, j.move, j.store, j.advance = s.solveJob, s.moveJob, s.storeJob, s.advanceJob
	j.sweep = s.sweepJob
	return s
}

// Fit sizes the scratch for the bodies that there are.
func (s *Solver) Fit() { s.taken = index.Resize(s.taken, len(s.Bodies.Bodies)) }

// SubSteps returns the number of sub-steps in a tick.
func (s *Solver) SubSteps() int { return s.subSteps }

// Counts returns how many contacts and how many bodies this step solved.
func (s *Solver) Counts() (contacts, bodies int) { return len(s.order), len(s.members) }

// Unreported lists the contacts of this step that the game has not been told of.
func (s *Solver) Unreported() []int32 { return s.unreported }

// Solve runs the sub-steps.
func (s *Solver) Solve() {
	s.colour()
	s.assignSlots()
	if len(s.members) == 0 {
		return
	}
	s.Bodies.Pool.Run(s.jobs.load, len(s.members), 128)
	s.bundles = index.Resize(s.bundles, len(s.lanes))
	s.Bodies.Pool.Run(s.jobs.prepare, len(s.bundles), 16)
	s.Joints.Prepare(&s.step, s.h, s.jointSoft)
	s.Bodies.Pool.Run(s.jobs.wheels, len(s.Vehicles.Active), 16)
	s.enterRotatingFrames()

	count := s.subSteps * s.Bodies.Ticks
	for subStep := range count {
		s.Bodies.Pool.Run(s.jobs.accelerate, int(s.step.Movable), 512)
		s.Carriers.Ramp(s.step.Motions, float64((float64(subStep)-float64(float64(count-1)/2))*s.h))
		s.runPass((*vehicle.Solver).WarmStart, (*joint.Solver).WarmStart, (*wide.Bundle).WarmStart)
		s.runPass((*vehicle.Solver).Solve, (*joint.Solver).Solve, (*wide.Bundle).Solve)
		s.Bodies.Pool.Run(s.jobs.move, len(s.members), 512)
		s.runPass((*vehicle.Solver).Relax, (*joint.Solver).Relax, (*wide.Bundle).Relax)
	}
	for k := range s.bundles {
		if s.bundles[k].HasRestitution() {
			for range bouncePasses {
				s.runContacts((*wide.Bundle).ApplyRestitution)
			}
			break
		}
	}
	s.leaveRotatingFrames()
	s.Bodies.Pool.Run(s.jobs.store, len(s.bundles), 64)
}

// assignSlots numbers the bodies that have a constraint.
func (s *Solver) assignSlots() {
	s.Joints.Begin(s.taken)
	s.Vehicles.Begin(s.taken)
	s.members = s.members[:0]
	number := func(bodies []int32) {
		for _, i := range bodies {
			if s.Bodies.Slots[i] = none; s.taken[i] != 0 {
				s.Bodies.Slots[i], s.taken[i], s.members = int32(len(s.members)), 0, append(s.members, i)
			}
		}
	}
	number(s.Bodies.Moving)
	if len(s.members) == 0 {
		return
	}
	number(s.world.Characters)
	s.step.Movable = int32(len(s.members))
	number(s.world.Kinematics)

	n := len(s.members)
	s.step.Motions, s.step.Frames, s.gains = index.Resize(s.step.Motions, n+1), index.Resize(s.step.Frames, n+1), index.Resize(s.gains, n)
	s.seats = index.Resize(s.seats, n)
	s.step.Motions[n], s.step.Frames[n] = wide.Motion{}, wide.Frame{X: wide.Quad{X: 1}, Y: wide.Quad{Y: 1}, Z: wide.Quad{Z: 1}}
}

func (s *Solver) loadJob(_, first, end int) {
	share := 1 / float64(s.subSteps*s.Bodies.Ticks)
	for k := first; k < end; k++ {
		i := s.members[k]
		b, axes, shared := s.Bodies.At(i), &s.Bodies.Pose(i).Axes, &s.world.Bodies[i]
		inverse := b.InvInertia
		if !b.Isotropic {
			inverse = b.InvInertia.Rotated(axes)
		}
		f, m := &s.step.Frames[k], &s.step.Motions[k]
		f.X, f.Y, f.Z = wide.Pack(axes.X, inverse.XY), wide.Pack(axes.Y, inverse.XZ), wide.Pack(axes.Z, inverse.YZ)
		f.InvInertia = wide.Pack(vec{X: inverse.XX, Y: inverse.YY, Z: inverse.ZZ}, b.InvMass)
		*m = wide.Motion{}
		if shared.State == physics.Awake {
			m.Vel.Set(shared.Vel)
			m.Spin.Set(shared.Spin)
		}
		s.seats[k] = s.seatOf(i)
		linear, angular := s.Carriers.Gains(i)
		s.gains[k] = gain{wide.Pack(linear.Scale(share), 1/(1+float64(s.h*b.LinearDamping))), wide.Pack(angular.Scale(share), 1/(1+float64(s.h*b.AngularDamping)))}
	}
}

func (s *Solver) prepareJob(_, first, end int) {
	still := int32(len(s.members))
	for k := first; k < end; k++ {
		bundle := &s.bundles[k]
		bundle.Reset(still)
		for _, at := range s.order[s.lanes[k].First:s.lanes[k].End] {
			l, c := s.Contacts.Link(at), s.Contacts.At(at)
			if l.A == none {
				c.Offset.Set(s.Bodies.Pose(l.B).Centre.Sub(s.Bodies.At(l.B).Ground.Origin))
				bundle.Add(&c.Contact, still, s.Bodies.Slots[l.B])
			} else {
				c.Offset.Set(s.Bodies.Pose(l.B).Centre.Sub(s.Bodies.Pose(l.A).Centre))
				bundle.Add(&c.Contact, s.Bodies.Slots[l.A], s.Bodies.Slots[l.B])
			}
		}
		bundle.Prepare(&s.step)
	}
}

func (s *Solver) wheelsJob(_, first, end int) {
	for k := first; k < end; k++ {
		air, _ := s.Carriers.Medium(s.Vehicles.Active[k])
		s.Vehicles.Prepare(k, &s.step, air, s.h)
	}
}

func (s *Solver) accelerateJob(_, first, end int) {
	motions, gains := s.step.Motions[first:end], s.gains[first:end]
	for k := range motions {
		m, b := &motions[k], &gains[k]
		m.Vel.X, m.Vel.Y, m.Vel.Z = float32((m.Vel.X+b.vel.X)*b.vel.W), float32((m.Vel.Y+b.vel.Y)*b.vel.W), float32((m.Vel.Z+b.vel.Z)*b.vel.W)
		m.Spin.X, m.Spin.Y, m.Spin.Z = float32((m.Spin.X+b.spin.X)*b.spin.W), float32((m.Spin.Y+b.spin.Y)*b.spin.W), float32((m.Spin.Z+b.spin.Z)*b.spin.W)
	}
}

func (s *Solver) moveJob(_, first, end int) {
	h, motions := float32(s.h), s.step.Motions[first:end]
	for k := range motions {
		m := &motions[k]
		m.DeltaPos.X, m.DeltaPos.Y, m.DeltaPos.Z = m.DeltaPos.X+float32(m.Vel.X*h), m.DeltaPos.Y+float32(m.Vel.Y*h), m.DeltaPos.Z+float32(m.Vel.Z*h)
		m.DeltaRot.X, m.DeltaRot.Y, m.DeltaRot.Z = m.DeltaRot.X+float32(m.Spin.X*h), m.DeltaRot.Y+float32(m.Spin.Y*h), m.DeltaRot.Z+float32(m.Spin.Z*h)
	}
}

// runPass solves the wheels, the joints and the contacts once each.
func (s *Solver) runPass(wheels func(*vehicle.Solver), joints func(*joint.Solver), contacts func(*wide.Bundle, *wide.Step)) {
	s.Vehicles.Run(wheels)
	s.Joints.Run(joints)
	s.runContacts(contacts)
}

// runContacts solves the contacts, a colour at a time.
func (s *Solver) runContacts(pass func(*wide.Bundle, *wide.Step)) {
	s.pass = pass
	for _, stage := range s.stages {
		s.stage = s.bundles[stage.First:stage.End]
		s.Bodies.Pool.Run(s.jobs.solve, len(s.stage), 16)
	}
}

func (s *Solver) solveJob(_, first, end int) {
	for k := first; k < end; k++ {
		s.pass(&s.stage[k], &s.step)
	}
}

func (s *Solver) storeJob(_, first, end int) {
	for k := first; k < end; k++ {
		s.bundles[k].Store()
	}
}
