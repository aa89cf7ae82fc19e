package physics

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
)

// MaxStride is the most ticks that a body takes in one long step.
const MaxStride = 4

// maxRange bounds the distances of a Savings, in metres.
const maxRange = 1e9

// maxWork bounds [Savings].MaxWork.
const maxWork = 1 << 27

// Relevance says how near the observers something is.
type Relevance uint8

// The degrees of relevance, most first.
const (
	Near Relevance = iota
	Mid
	Far
	Dormant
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

	// Shed makes expendable bodies cheaper, the more so the less relevant they are. It also puts the next two in force, for
	// bodies of any kind, unless they are 0. While over MaxAwake are awake, slow ones freeze where they lie. While a step would do
	// over MaxWork, those in contact take turns. A body is 2 of that, and so is a contact or a joint.
	Shed              bool
	MaxAwake, MaxWork int
	// Calm turns turbulence off.
	Calm bool

	// StepTicks is the most ticks, up to MaxStride, that the rigid-body solver takes in one step of all its bodies.
	// 0 means 1.
	StepTicks int

	// Limits is indexed by [Line].
	Limits [Lines]Limit
}

// Savings returns what is being given up.
func (w *World) Savings() Savings { return w.table.Savings }

// SetSavings says what to give up, from the next tick.
func (w *World) SetSavings(d Savings) error { return collision.Apply(w.root, setSavings{w, d}) }

type setSavings struct {
	world   *World  `wire:"world"`
	savings Savings `wire:"savings"`
}

func (setSavings) Name() string { return "physics.World.SetSavings" }

func (c setSavings) Run() error {
	d := &c.savings
	switch {
	case !(0 <= d.Near && d.Near <= d.Mid && d.Mid <= d.Far && d.Far <= maxRange):
		return fmt.Errorf("%w: Near, Mid and Far must rise from 0 to %g, not %g, %g and %g", collision.ErrArgument, maxRange, d.Near, d.Mid, d.Far)
	case !(0 <= d.Return && d.Return <= d.Leave && d.Leave <= maxRange && 0 <= d.Altitude && d.Altitude <= maxRange):
		return fmt.Errorf("%w: Return, Leave and Altitude must be from 0 to %g, and Return at most Leave", collision.ErrArgument, maxRange)
	case d.Stride < 0 || d.Stride > MaxStride:
		return fmt.Errorf("%w: Stride must be from 0 to %d, not %d", collision.ErrArgument, MaxStride, d.Stride)
	case d.MaxAwake < 0 || d.MaxWork < 0 || d.MaxWork > maxWork:
		return fmt.Errorf("%w: MaxAwake must not be negative, and MaxWork from 0 to %d, not %d and %d", collision.ErrArgument, maxWork, d.MaxAwake, d.MaxWork)
	case d.StepTicks < 0 || d.StepTicks > MaxStride:
		return fmt.Errorf("%w: StepTicks must be from 0 to %d, not %d", collision.ErrArgument, MaxStride, d.StepTicks)
	case slices.ContainsFunc(d.Limits[:], func(l Limit) bool { return !(l.Cut >= 0 && l.Cut < 1) }):
		return fmt.Errorf("%w: each Cut must be from 0 to under 1, not %v", collision.ErrArgument, d.Limits)
	}
	c.world.table.Savings = *d
	return nil
}

// SetObservers gives the places that relevance and eligibility are measured from. They are looked at in every 30th
// tick. A terrane.World sets those of its own observers just before.
func (w *World) SetObservers(positions []geom.Vec3) error {
	return collision.Apply(w.root, setObservers{w, positions})
}

type setObservers struct {
	world     *World      `wire:"world"`
	positions []geom.Vec3 `wire:"positions"`
}

func (setObservers) Name() string { return "physics.World.SetObservers" }

func (c setObservers) Run() error {
	t := &c.world.table
	for _, p := range c.positions {
		if !t.Space.Holds(t.Space.In(p)) {
			return fmt.Errorf("%w: an observer's position is not finite, or is outside the world: %v", collision.ErrArgument, p)
		}
	}
	t.Observers = t.Observers[:0]
	for _, p := range c.positions {
		t.Observers = append(t.Observers, t.Space.In(p))
	}
	return nil
}

// Relevance returns how near the observers the body was when they were last looked at. A new body is Near.
func (b Body) Relevance() (Relevance, error) {
	s, i, err := b.find()
	if err != nil {
		return Near, err
	}
	return s.Bodies[i].Relevance, nil
}

// RelevanceAt grades something of the game's own that is not a body, given the relevance that it had before.
func (w *World) RelevanceAt(position geom.Vec3, was Relevance) Relevance {
	return w.table.Savings.grade(w.distanceTo(w.table.Space.In(position)), was)
}

// hysteresis is how far beyond a range a body goes before it is less relevant.
const hysteresis = 1.1

// grade returns the relevance of something at a distance from the nearest observer.
func (d *Savings) grade(distance float64, was Relevance) Relevance {
	if d.Far == 0 {
		return Near
	}
	for r, limit := range [...]float64{d.Near, d.Mid, d.Far} {
		if was <= Relevance(r) {
			limit = float64(limit * hysteresis)
		}
		if distance <= limit {
			return Relevance(r)
		}
	}
	return Dormant
}
