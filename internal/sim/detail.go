package sim

import (
	"math"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

const (
	// SurveyTicks is the ticks from one look at the bodies' distances to the next.
	SurveyTicks = 30
	// MaxStride is the most ticks in one long step.
	MaxStride = 4
	// lingering is how far beyond a range a body goes before it is less relevant.
	lingering = 1.1
)

// Relevance says how near the observers a body is. Its values are those of physics.Relevance.
type Relevance uint8

// The degrees of relevance.
const (
	Near Relevance = iota
	Mid
	Far
	Dormant
)

// Detail has the fields of physics.Savings, which describes them.
type Detail struct {
	Near      float64 `wire:"Near"`
	Mid       float64 `wire:"Mid"`
	Far       float64 `wire:"Far"`
	Stride    int     `wire:"Stride"`
	Leave     float64 `wire:"Leave"`
	Return    float64 `wire:"Return"`
	Altitude  float64 `wire:"Altitude"`
	Shed      bool    `wire:"Shed"`
	MaxAwake  int     `wire:"MaxAwake"`
	Calm      bool    `wire:"Calm"`
	StepTicks int     `wire:"StepTicks"`
}

// Grade returns the relevance of something at a distance from the nearest observer.
func (d *Detail) Grade(distance float64, was Relevance) Relevance {
	if d.Far == 0 {
		return Near
	}
	for r, limit := range [...]float64{d.Near, d.Mid, d.Far} {
		if was <= Relevance(r) {
			limit = float64(limit * lingering)
		}
		if distance <= limit {
			return Relevance(r)
		}
	}
	return Dormant
}

// Phase is a part of a tick. Its values are those of governor.Phase.
type Phase uint8

// The phases.
const (
	Integrating Phase = iota
	Colliding
	Solving
	Walking
	Other
	Phases
)

// What work is taken to cost where there is no clock.
const (
	characterCost = 4 * time.Microsecond
	kinematicCost = 200 * time.Nanosecond
	sensorCost    = time.Microsecond
)

// Pacer is what governs a world. It is called around each tick, outside the guard.
type Pacer interface {
	BeforeTick() error
	AfterTick()
}

// Cost is what some ticks took.
type Cost struct {
	Ticks uint64
	Spent [Phases]time.Duration
}

// governed is what a governor tells a world, and what it learns from it.
type governed struct {
	Detail    Detail
	Observers []geom.Vec3

	Pacer Pacer // or nil
	// CatchUp, if it is set, brings a dynamic body that skips ticks or is frozen back into the steps.
	CatchUp func(body int32)
	// Clock times the phases. Without one, work is counted.
	Clock func() time.Duration
	// Spent is what each phase of the last tick cost. It never reaches state except through a Pacer.
	Spent [Phases]time.Duration
	// Lifetime counts every tick that has run, even those that a restore has undone.
	Lifetime Cost

	lapped time.Duration
	surveying
}

// Lap returns the time since the last lap or, without a clock, work.
func (w *World) Lap(work time.Duration) time.Duration {
	if w.Clock == nil {
		return work
	}
	before := w.lapped
	w.lapped = w.Clock()
	return max(0, w.lapped-before)
}

// Surveying reports whether the distances are looked at in this tick.
func (w *World) Surveying() bool { return w.Tick%SurveyTicks == 0 }

// beginTick starts the tick's accounts, and grades the bodies if that is due.
func (w *World) beginTick() {
	w.Lap(0)
	w.Spent = [Phases]time.Duration{}
	if w.Surveying() && (w.Detail.Far > 0 || w.Detail.Stride > 1) {
		w.survey()
	}
}

// endTick closes the tick's accounts.
func (w *World) endTick() {
	w.Lifetime.Ticks++
	for phase, spent := range w.Spent {
		w.Lifetime.Spent[phase] += spent
	}
}

// catchUp is for before the game changes a body.
func (w *World) catchUp(i int32) {
	if w.CatchUp != nil && w.Kind(i) == Dynamic {
		w.CatchUp(i)
	}
}

// SetVelocity gives a dynamic or kinematic body a velocity and a spin, from now on and not for ticks that it owes.
func (w *World) SetVelocity(i int32, vel, spin geom.Vec3) {
	w.catchUp(i)
	w.Bodies[i].Vel, w.Bodies[i].Spin = vel, spin
}

// DetailHash covers what is being given up, and is 0 if nothing is.
func (w *World) DetailHash() (sum uint64) {
	d, bits := &w.Detail, math.Float64bits
	if d.Calm {
		sum = 1
	}
	if d.StepTicks > 1 {
		sum = rng.Hash(sum, uint64(d.StepTicks))
	}
	if d.Stride > 1 {
		sum = rng.Hash(sum, uint64(d.Stride), bits(d.Leave), bits(d.Return), bits(d.Altitude))
	}
	if d.Shed {
		sum = rng.Hash(sum, uint64(d.MaxAwake), bits(d.Near), bits(d.Mid), bits(d.Far))
	}
	if d.Stride > 1 || d.Shed {
		for _, p := range w.Observers {
			sum += rng.Hash(bits(p.X), bits(p.Y), bits(p.Z))
		}
	}
	return sum
}
