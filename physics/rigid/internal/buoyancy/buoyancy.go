// Package buoyancy has water hold up, slow and carry the bodies that are in it.
//
// The forces on a light body are stiff: a sheet of foam displaces its own weight in a fraction of a millimetre. So they are
// not applied once in a step, as the air's are. A body near water takes part in the solver's sub-steps, and the water acts
// on it in each, implicitly. See force.go.
package buoyancy

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/pool"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

type vec = geom.Vec3

const (
	dt = physics.TickSeconds
	// grain is how many bodies a worker takes at once.
	grain = 32
	// settledShare is the share of its sleep speed under which a body that is clear of the ground must rise, sink and
	// rock before it sleeps. Water slows it so much that it is often slow while still far from rest.
	settledShare = 0.1
)

// Floats is the bodies that are in or near water in this step. Nothing in it lasts from one step to the next.
type Floats struct {
	world  *physics.BodyTable
	bodies *body.Table
	floats []float
	// ashore lists the bodies that no water acts on, but that were wet, or would be if they came outdoors in this step.
	ashore []int32

	// These are the arguments of the jobs.
	motions            []wide.Motion
	selected           []*float
	h                  float64
	applyJob, crossJob pool.Job
}

// New returns the stage of a table's bodies. It does nothing while their world has no Liquid.
func New(bodies *body.Table) *Floats {
	s := &Floats{world: bodies.World, bodies: bodies}
	s.applyJob = func(_, first, end int) { s.each(first, end, (*Floats).apply) }
	s.crossJob = func(_, first, end int) { s.each(first, end, (*Floats).cross) }
	return s
}

// Count returns how many bodies were in or near water in the last step.
func (s *Floats) Count() int { return len(s.floats) }

// BlockUnknown marks as blocked the bodies that need only terrain, if water may reach them from an absent
// neighbour. Any other body already waits for all that is near it.
func (s *Floats) BlockUnknown() {
	if s.world.Liquid == nil {
		return
	}
	for _, i := range s.bodies.Moving {
		if s.bodies.At(i).Kinds == collision.Terrain && !s.world.Search.PlacedLayersKnown(s.bodies.Pose(i).Swept) && !s.bodies.Sheltered(i) {
			s.bodies.At(i).Blocked, s.bodies.MayBeBlocked = true, true
		}
	}
}

// Begin finds the bodies whose step meets water, and marks them as having a constraint.
func (s *Floats) Begin(linked []uint64) {
	s.floats, s.ashore = s.floats[:0], s.ashore[:0]
	liquid := s.world.Liquid
	if liquid == nil {
		return
	}
	none := liquid.None()
	for _, i := range s.bodies.Moving {
		if s.bodies.Held.Has(i) {
			continue
		}
		near := !none && s.world.Floats(i) && liquid.MayTouch(s.bodies.Pose(i).Swept)
		switch shared := &s.world.Bodies[i]; {
		case near && liquid.Touches(s.bodies.Pose(i).Swept, s.world.Owners.At(i).Bounds):
			s.floats = append(s.floats, float{body: i, entryVel: shared.Vel, vel: shared.Vel, age: math.Inf(1)})
			linked[i] |= 1
		case near || shared.Wet:
			s.ashore = append(s.ashore, i)
		}
	}
}

// Select chooses the bodies at a level of refinement, for Apply and EndLevel, and returns how many they are.
func (s *Floats) Select(level uint8) int {
	s.selected = s.selected[:0]
	for k := range s.floats {
		if f := &s.floats[k]; s.bodies.At(f.body).Refinement == level {
			s.selected = append(s.selected, f)
		}
	}
	return len(s.selected)
}

// Apply has the water act for one sub-step of h seconds. The bodies' other constraints must have been warm started.
func (s *Floats) Apply(motions []wide.Motion, h float64) {
	s.motions, s.h = motions, h
	s.bodies.Pool.Run(s.applyJob, len(s.selected), grain)
}

// EndLevel follows the last sub-step.
func (s *Floats) EndLevel() { s.bodies.Pool.Run(s.crossJob, len(s.selected), grain) }

func (s *Floats) each(first, end int, do func(*Floats, *float, *wide.Motion)) {
	for _, f := range s.selected[first:end] {
		do(s, f, &s.motions[s.bodies.Slots[f.body]])
	}
}

// Finish is for when the bodies have moved. It emits their events, and keeps awake those that the water is still moving.
func (s *Floats) Finish() {
	for k := range s.floats {
		f := &s.floats[k]
		// One that is still in the water, as of its last sub-step, need not be measured again.
		if !s.world.Bodies[f.body].Wet || f.water.Mass == 0 {
			s.world.TrackWater(f.body, f.entryVel)
		}
		if f.water.Mass > 0 && s.adrift(f) {
			s.bodies.At(f.body).StillTicks = 0
		}
	}
	for _, i := range s.ashore {
		s.world.TrackWater(i, s.world.Bodies[i].Vel)
	}
}

// adrift reports whether a wet body is going with a current, however slow, or has yet to settle.
func (s *Floats) adrift(f *float) bool {
	b, shared := s.bodies.At(f.body), &s.world.Bodies[f.body]
	if current := f.current(); shared.Vel.Dot(current) > current.LenSq()/2 {
		return true
	}
	rocking := vec{X: shared.Spin.X, Z: shared.Spin.Z}.Len()
	return b.Ground.FirstContact == body.None && math.Abs(shared.Vel.Y)+float64(rocking*b.Radius) > settledShare*b.StillSpeed(true)
}
