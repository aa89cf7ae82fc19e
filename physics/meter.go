package physics

import "time"

// Phase is a part of a tick.
type Phase uint8

// The phases.
const (
	// Integrating is moving dynamic bodies, and for those that touch nothing all the rest too.
	Integrating Phase = iota
	// Colliding is finding contacts, and Solving is solving them and the joints.
	Colliding
	Solving
	// Walking is characters and kinematic bodies.
	Walking
	// Other is sensors, sleep, events and surveys.
	Other
	// Phases is how many there are.
	Phases
)

func (p Phase) String() string {
	return [...]string{"integrate", "collide", "solve", "characters", "other"}[min(p, Other)]
}

// What work is taken to cost where there is no clock.
const (
	characterCost = 4 * time.Microsecond
	kinematicCost = 200 * time.Nanosecond
	sensorCost    = time.Microsecond
	sensingCost   = 200 * time.Nanosecond // for a pair, or a step of its sweep
)

// characterBytes is about what a character takes.
const characterBytes = 5120

// Cost is what some ticks took.
type Cost struct {
	Ticks uint64
	Spent [Phases]time.Duration
}

// Effort is the work of a step of the rigid bodies, in the units of [Savings].MaxWork.
type Effort struct {
	// Done is what the step did, and Wanted about what it would have done with no savings.
	Done, Wanted int
}

// Meter measures what each phase of a tick costs. That never reaches state, except through a [Pacer].
type Meter struct {
	// Clock times the phases. Without one, work is counted.
	Clock func() time.Duration
	// Spent is for the last tick. Lifetime covers every tick that has run, even those that a restore has undone.
	Spent    [Phases]time.Duration
	Lifetime Cost
	// Effort and Used are the last tick's too. Streaming's line is left to a [Pacer].
	Effort Effort
	Used   [Lines]Usage

	lapped time.Duration
}

// Lap returns the time since the last lap or, without a clock, work.
func (m *Meter) Lap(work time.Duration) time.Duration {
	if m.Clock == nil {
		return work
	}
	before := m.lapped
	m.lapped = m.Clock()
	return max(0, m.lapped-before)
}

func (m *Meter) beginTick() {
	m.Lap(0)
	m.Spent, m.Effort, m.Used = [Phases]time.Duration{}, Effort{}, [Lines]Usage{}
}

func (m *Meter) endTick() {
	m.Used[SolverLine].Time = m.Spent[Integrating] + m.Spent[Colliding] + m.Spent[Solving]
	m.Used[CharacterLine].Time = m.Spent[Walking]
	m.Lifetime.Ticks++
	for phase, spent := range m.Spent {
		m.Lifetime.Spent[phase] += spent
	}
}
