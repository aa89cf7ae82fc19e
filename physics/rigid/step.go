package rigid

import (
	"time"

	"github.com/terrane/terrane/physics"
)

// What work is taken to cost where there is no clock. These are about what it does cost on a slow CPU.
const (
	bodyCost      = 200 * time.Nanosecond
	collisionCost = 300 * time.Nanosecond
	contactCost   = 50 * time.Nanosecond // in each sub-step
	turnCost      = 100 * time.Nanosecond
)

// Step advances the dynamic bodies to this tick, unless they skip it.
func (s *stepper) Step() {
	s.work, s.ballistic.Steps = work{examined: s.parking.BeginTick()}, 0
	s.world.Used[physics.SolverLine].Bytes = s.bytes()
	s.carriers.BeginTick()
	if s.pacer.Skip() {
		return
	}
	s.world.Skipped = uint8(s.bodies.Ticks - 1)
	defer s.endStep()

	// Predict where everything is going, and find what it may meet.
	s.admitArrivals()
	s.parking.LiftBuried()
	s.pairs.PredictDriven()
	s.vehicles.WakeUnsupported()
	s.carriers.PredictRiders()
	s.turns.Begin()
	s.air.ApplyAll()
	s.bodies.ListAwake()
	s.contacts.CollideGround()
	for s.ballistic.Interrupt(s.pairs.Find()) || s.turns.Interrupt(s.arrivals.list) {
		s.contacts.CollideGround()
		s.bodies.ListAwake()
	}
	predicting := s.world.Lap(0)

	// Find the contacts, and hold back what would reach absent content.
	s.contacts.Collide()
	s.vehicles.CastWheels()
	s.floats.BlockUnknown()
	s.restArrivals()
	s.turns.ReleaseBlocked()
	s.parking.ParkBlocked()
	s.carriers.ApplyWeight()
	s.work.collided = s.contacts.TakeTestCount()
	s.charge(physics.Colliding, s.work.collided, collisionCost)

	// Solve, and move.
	s.turns.Anchor()
	s.solver.Solve()
	s.unanchor()
	s.chargeSolving(predicting)
	s.solver.Advance()
	s.turns.Finish()
	s.parking.WatchHeld(s.resolver.Held())
	s.vehicles.Finish()
	s.floats.Finish()
	s.charge(physics.Integrating, len(s.bodies.Moving), bodyCost)
	s.contacts.ReportHits(s.solver.Grounded())
	s.contacts.ReportBegun(s.solver.Unreported())
	s.joints.Finish(s.removeJoint)
	s.charge(physics.Other, 0, 0)

	// Move the bodies in free flight, and decide which bodies the next step can do without.
	s.ballistic.Advance(s.pacer.Skipping())
	s.charge(physics.Integrating, s.ballistic.Steps, bodyCost)
	s.parking.NoteCaves()
	s.turns.Sleep()
	s.ballistic.Launch()
	s.checkArrivals()
	s.turns.End()
	s.charge(physics.Other, s.turns.Visits, turnCost)
}

func (s *stepper) unanchor() {
	contacts, _, subSteps := s.solver.Counts()
	s.turns.Unanchor(contacts, subSteps/(s.solver.SubSteps()*s.bodies.Ticks))
}

// bytes returns about what the bodies take, with their pairs, contacts and joints, and a step's scratch for each.
func (s *stepper) bytes() int64 {
	const bodyBytes, pairBytes, contactBytes, jointBytes = 3072, 192, 1024, 2048
	return int64(s.bodies.Dynamic)*bodyBytes + int64(s.pairs.Count())*pairBytes + int64(s.contacts.Count())*contactBytes + int64(s.joints.Count)*jointBytes
}

func (s *stepper) endStep() {
	s.world.Skipped = 0
	s.bodies.Pool.Rest()
}

// Carry and Board are the rest of the tick, after the kinematic bodies and then the characters have moved.
func (s *stepper) Carry() { s.carriers.Carry() }
func (s *stepper) Board() { s.carriers.EndTick() }

// charge charges a phase with the time since the last charge or, without a clock, with some items of work.
func (s *stepper) charge(phase physics.Phase, items int, each time.Duration) {
	s.world.Spent[phase] += s.world.Lap(time.Duration(items) * each)
}

// chargeSolving also shares out the time that prediction took. For a body that touches nothing, it is part of integrating.
func (s *stepper) chargeSolving(predicting time.Duration) {
	contacts, constrained, work := s.solver.Counts()
	s.work.contacts, s.work.refined = contacts, s.solver.Refined()
	s.charge(physics.Solving, work, contactCost)
	free := predicting
	if n := len(s.bodies.Moving); n > 0 {
		free = predicting * time.Duration(max(0, n-constrained)) / time.Duration(n)
	}
	s.world.Spent[physics.Integrating] += free
	s.world.Spent[physics.Colliding] += predicting - free
}
