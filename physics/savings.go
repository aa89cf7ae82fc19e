package physics

import (
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/sim"
)

// MaxStride is the most ticks that a body takes in one long step.
const MaxStride = sim.MaxStride

// maxRange bounds the distances of a Savings, in metres.
const maxRange = 1e9

// Relevance says how near the observers something is.
type Relevance uint8

// The degrees of relevance, most first.
const (
	Near    = Relevance(sim.Near)
	Mid     = Relevance(sim.Mid)
	Far     = Relevance(sim.Far)
	Dormant = Relevance(sim.Dormant)
)

// String returns "near", "mid", "far" or "dormant".
func (r Relevance) String() string {
	return [...]string{"near", "mid", "far", "dormant"}[min(r, Dormant)]
}

// Savings says what a simulation gives up. The zero value gives up nothing. A governor decides it, and a
// terrane.World sets it before each tick.
type Savings struct {
	// Near, Mid and Far are the distances from the nearest observer within which a body has that relevance. It
	// loses one a tenth farther out. If all are 0, bodies are not graded.
	Near, Mid, Far float64

	// Stride is the ticks in each step of a reduced-rate body, up to MaxStride. 0 means 1.
	Stride int
	// A decimatable body may go at that rate from when it is over Leave from every observer until it is within
	// Return of one, and while it is over Altitude above the ground.
	Leave, Return, Altitude float64

	// Shed makes expendable bodies sleep sooner when far, and freeze when dormant. While over MaxAwake bodies are
	// awake or frozen, if that is not 0, they freeze when far too.
	Shed     bool
	MaxAwake int
	// Calm turns turbulence off.
	Calm bool

	// StepTicks is the most ticks, up to MaxStride, that the rigid-body solver takes in one step of all its bodies.
	// 0 means 1.
	StepTicks int
}

// Savings returns what is being given up.
func (w *World) Savings() Savings { return Savings(w.sim().Detail) }

// SetSavings says what to give up, from the next tick.
func (w *World) SetSavings(d Savings) error {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Change); err != nil {
		return err
	}
	defer s.Scene.Guard.Leave()
	switch {
	case !(0 <= d.Near && d.Near <= d.Mid && d.Mid <= d.Far && d.Far <= maxRange):
		return fmt.Errorf("%w: Near, Mid and Far must rise from 0 to %g, not %g, %g and %g", collision.ErrArgument, maxRange, d.Near, d.Mid, d.Far)
	case !(0 <= d.Return && d.Return <= d.Leave && d.Leave <= maxRange && 0 <= d.Altitude && d.Altitude <= maxRange):
		return fmt.Errorf("%w: Return, Leave and Altitude must be from 0 to %g, and Return at most Leave", collision.ErrArgument, maxRange)
	case d.Stride < 0 || d.Stride > MaxStride || d.MaxAwake < 0:
		return fmt.Errorf("%w: Stride must be from 0 to %d and MaxAwake not negative, not %d and %d", collision.ErrArgument, MaxStride, d.Stride, d.MaxAwake)
	case d.StepTicks < 0 || d.StepTicks > MaxStride:
		return fmt.Errorf("%w: StepTicks must be from 0 to %d, not %d", collision.ErrArgument, MaxStride, d.StepTicks)
	}
	s.Detail = sim.Detail(d)
	if j := s.Scene.Journal(); j != nil {
		j.Called("physics.World.SetSavings", w, d)
	}
	return nil
}

// SetObservers gives the places that relevance and eligibility are measured from. They are looked at in every 30th
// tick. A terrane.World sets those of its own observers just before.
func (w *World) SetObservers(positions []geom.Vec3) error {
	s := w.sim()
	if err := s.Scene.Guard.Enter(guard.Change); err != nil {
		return err
	}
	defer s.Scene.Guard.Leave()
	space := s.Scene.Space
	if slices.EqualFunc(positions, s.Observers, func(p, q geom.Vec3) bool { return space.In(p) == q }) {
		return nil
	}
	for _, p := range positions {
		if !space.Holds(space.In(p)) {
			return fmt.Errorf("%w: an observer's position is not finite, or is outside the world: %v", collision.ErrArgument, p)
		}
	}
	s.Observers = s.Observers[:0]
	for _, p := range positions {
		s.Observers = append(s.Observers, space.In(p))
	}
	if j := s.Scene.Journal(); j != nil {
		j.Called("physics.World.SetObservers", w, positions)
	}
	return nil
}

// Relevance returns how near the observers the body was when they were last looked at. A new body is Near.
func (b Body) Relevance() (Relevance, error) {
	s, i, err := b.find()
	if err != nil {
		return Near, err
	}
	return Relevance(s.Bodies[i].Relevance), nil
}

// RelevanceAt grades something of the game's own that is not a body, given the relevance that it had before.
func (w *World) RelevanceAt(position geom.Vec3, was Relevance) Relevance {
	s, nearest := w.sim(), math.MaxFloat64
	for _, eye := range s.Observers {
		nearest = min(nearest, s.Scene.Space.In(position).Sub(eye).LenSq())
	}
	return Relevance(s.Detail.Grade(math.Sqrt(nearest), sim.Relevance(was)))
}

// governedTick runs a tick between the governor's decision and its measurement.
func (w *World) governedTick() error {
	pacer := w.sim().Pacer
	if pacer == nil {
		return w.tick()
	}
	err := pacer.BeforeTick()
	if err == nil {
		err = w.tick()
	}
	if err == nil {
		pacer.AfterTick()
	}
	return err
}
