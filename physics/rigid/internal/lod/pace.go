package lod

import (
	"math"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/shadow"
)

// PacerState is the saved part of a [Pacer].
type PacerState struct {
	// owed is the ticks that the solver has skipped, and pace the most that the last step was allowed to take.
	owed int `wire:"owed"`
	pace int `wire:"pace"`
}

// Pacer has the solver skip some ticks under load, and then take them in one step. That step has the sub-steps of all of
// them, so contacts and joints are as stiff as ever, and what is saved is everything else.
type Pacer struct {
	PacerState
	world    *physics.BodyTable
	bodies   *body.Table
	pairs    *broadphase.Pairs
	vehicles *vehicle.Store
	carriers *carrier.Frames
	hits     []int32
}

// NewPacer returns a pacer that owes no ticks.
func NewPacer(bodies *body.Table, pairs *broadphase.Pairs, vehicles *vehicle.Store, carriers *carrier.Frames) *Pacer {
	return &Pacer{world: bodies.World, bodies: bodies, pairs: pairs, vehicles: vehicles, carriers: carriers}
}

// Skip reports whether the solver skips this tick. If not, it sets the table's step to take all the ticks that are owed.
func (s *Pacer) Skip() bool {
	if s.bodies.Dynamic == 0 {
		s.owed = 0
		return true
	}
	// The first step of a slower pace is a short one, in which the bodies at the reduced rate catch up.
	if s.owed++; s.owed < min(s.pace, s.world.Savings.StepTicks) && !s.needsEveryTick() {
		return true
	}
	s.bodies.Ticks, s.bodies.Seconds = s.owed, float64(float64(s.owed)*dt)
	s.owed, s.pace = 0, s.world.Savings.StepTicks
	return false
}

// Skipping reports whether this step covers several ticks, or the next may.
func (s *Pacer) Skipping() bool { return max(s.pace, s.bodies.Ticks) > 1 }

// needsEveryTick reports whether a dynamic body is steered, or may meet something that moves in every tick.
func (s *Pacer) needsEveryTick() bool {
	w := s.world
	if s.vehicles.AnyAwake() || s.carriers.AnyMoving() {
		return true
	}
	fastest := -1.0 // not yet known
	for _, list := range [...][]int32{w.Kinematics, w.Characters} {
		for _, i := range list {
			sensed := len(w.Sensors) > 0 && w.InMotion(i)
			if sensed && fastest < 0 {
				fastest = s.fastest()
			}
			if s.nearsBodies(i) || sensed && w.SensesSoon(i, float64(float64(s.owed)*dt), fastest) {
				return true
			}
		}
	}
	return false
}

// fastest returns the greatest speed of the bodies that take the ordinary steps.
func (s *Pacer) fastest() float64 {
	most := 0.0
	s.bodies.Awake.Each(func(i int32) { most = max(most, s.world.Bodies[i].Vel.LenSq()) })
	return math.Sqrt(most)
}

// nearsBodies reports whether a kinematic body or a character may meet a dynamic body before the next long step ends.
func (s *Pacer) nearsBodies(i int32) bool {
	shared, o := &s.world.Bodies[i], s.world.Owners.At(i)
	moving := s.world.InMotion(i)
	if moving && s.bodies.At(i).FirstJoint != none {
		return true
	}
	if o.Kind == shadow.Sensor || !moving && shared.Kind == physics.KinematicBody {
		return false
	}
	const ahead = physics.MaxStride * dt
	turnTravel := float64(min(shared.Spin.Len()*ahead, 1) * s.bodies.At(i).Radius)
	box := body.Sweep(o.Bounds.Grow(broadphase.MaxPad+turnTravel), shared.Vel.Scale(ahead))
	s.hits = s.pairs.Tree.Query(&box, s.hits[:0])
	for _, j := range s.hits {
		if s.bodies.MayCollide(i, j) && (moving || s.world.Bodies[j].State == physics.Awake) {
			return true
		}
	}
	return false
}
