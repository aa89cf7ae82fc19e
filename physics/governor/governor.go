package governor

import (
	"fmt"
	"math"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
)

const (
	// Window is the number of steps whose mean the rules go by.
	Window = 30
	// A window is under if its mean is below this share of the budget.
	underShare = 0.6
	// So many windows over in a row apply a rule, and so many under revert one.
	windowsOver, windowsUnder = 2, 4

	// A step over the budget adds overrunWeight to the strain, and any other takes 1 off, so it grows only if more
	// than one in twenty are over. At maxStrain the load factor is cut. A lone spike never does that.
	overrunWeight, maxStrain = 19, 3 * 19
	cut, restoration         = 0.75, 0.0625

	// If something must be given up again within relapseWindows of getting it back, the next try waits until the
	// mean has fallen to relapseShare of what it was, or for patienceWindows.
	relapseWindows, patienceWindows = 6, 60
	relapseShare                    = 0.8

	// Nothing is given back if a step is then expected to take over fitShare of the budget.
	fitShare = 0.85

	minTimeScale = 0.25
)

// Sample is what one tick cost.
type Sample struct {
	// Spent is indexed by Phase.
	Spent [Phases]time.Duration
	// Dropped is the number of ticks that have ever been dropped.
	Dropped uint64
	// Effort is the rigid bodies', and Used is indexed by physics.Line.
	Effort physics.Effort
	Used   [physics.Lines]Budget
	// Streaming is the budget that the streamer has, if that is not the tier's.
	Streaming Budget
}

// Snapshot is all that a governor has learnt. It is flat, and may be copied.
type Snapshot struct {
	// shed is 1 less the load factor, and pinned is the load factor if it is not 0.
	shed   float64 `wire:"shed"`
	pinned float64 `wire:"pinned"`
	strain int     `wire:"strain"`
	// level is the number of rules that have been applied or skipped, and skipped has a bit for each of the latter.
	level   int    `wire:"level"`
	skipped uint64 `wire:"skipped"`

	// costs is the last steps', and sum their sum.
	costs [Window]time.Duration `wire:"costs"`
	sum   time.Duration         `wire:"sum"`
	steps uint64                `wire:"steps"`
	over  int                   `wire:"over"`
	under int                   `wire:"under"`

	// gaveBack is the step at which something was last given back, when the mean was gaveBackAt. Until step
	// waryUntil, nothing more is while the mean is near that.
	gaveBack   uint64        `wire:"gaveBack"`
	waryUntil  uint64        `wire:"waryUntil"`
	gaveBackAt time.Duration `wire:"gaveBackAt"`

	// overloaded is true while the stride is OverloadStride.
	overloaded bool                `wire:"overloaded"`
	allowance  allowance           `wire:"allowance"`
	lines      [physics.Lines]line `wire:"lines"`
	streaming  Budget              `wire:"streaming"`

	accounts `wire:"accounts"`
}

// Governor decides what to give up.
type Governor struct {
	config Config
	// budgets are those of the tier.
	budgets [physics.Lines]Budget
	state   Snapshot
	registry
	moves, taken []Move
	// recent has the last moves, whether or not they have been taken, and moved counts them all.
	recent [16]Move
	moved  uint64
}

// New returns a healthy governor.
func New(config Config) (*Governor, error) {
	g := &Governor{registry: newRegistry()}
	if err := g.Configure(config); err != nil {
		return nil, err
	}
	return g, nil
}

// Configure changes the settings, or on an error changes nothing. Rules in force stay so as far as the new list
// starts with the same ones.
func (g *Governor) Configure(config Config) error {
	config, err := config.filled()
	if err != nil {
		return err
	}
	s, keep := &g.state, 0
	for !config.Off && keep < min(s.level, len(config.Rules)) && config.Rules[keep].equal(&g.config.Rules[keep]) {
		keep++
	}
	for s.level > keep {
		if s.level--; s.skipped>>s.level&1 == 0 {
			g.emit("back: " + g.config.Rules[s.level].Name)
		}
	}
	if g.config, s.shed, s.waryUntil = config, min(s.shed, 1-config.Floor), 0; config.Off {
		s.shed, s.strain, s.overloaded = 0, 0, false
	}
	g.budgets = config.Tier.Budgets()
	g.resolve()
	return nil
}

// Save fills a snapshot. It is for a game that drives its own governor: a terrane.World saves its own.
func (g *Governor) Save(into *Snapshot) { *into = g.state }

// Restore puts the governor back as it was. It emits no move.
func (g *Governor) Restore(from *Snapshot) {
	s := *from
	if g.config.Off {
		s.shed, s.level, s.overloaded = 0, 0, false
	}
	s.level = min(s.level, len(g.config.Rules))
	g.state = s
	g.resolve()
}

// Pin holds the load factor, which is never below the floor, until Unpin. Rules and time go on as before.
func (g *Governor) Pin(factor float64) error {
	if !(factor > 0 && factor <= 1) {
		return fmt.Errorf("%w: a load factor must be above 0 and at most 1, not %g", collision.ErrArgument, factor)
	}
	g.state.pinned = factor
	return nil
}

// Unpin lets the load factor follow the load again, from where it was before Pin.
func (g *Governor) Unpin() { g.state.pinned = 0 }

// loadFactor returns 1 at full health, and down to the floor under load.
func (g *Governor) loadFactor() float64 {
	switch {
	case g.config.Off:
		return 1
	case g.state.pinned != 0:
		return max(g.config.Floor, g.state.pinned)
	case g.state.shed >= 1-g.config.Floor:
		return g.config.Floor
	}
	return 1 - g.state.shed
}

// Observe takes in one tick, and decides for the next.
func (g *Governor) Observe(sample Sample) {
	s, cost := &g.state, time.Duration(0)
	for phase, spent := range sample.Spent {
		spent = max(0, min(spent, time.Hour))
		cost, s.spending[phase] = cost+spent, s.spending[phase]+spent
	}
	oldest := &s.costs[s.steps%Window]
	s.sum, *oldest = s.sum+cost-*oldest, cost
	load := max(float64(cost)/float64(g.config.Tier.StepBudget), float64(sample.Used[physics.SolverLine].Time)/float64(g.budgets[physics.SolverLine].Time))
	g.noteEffort(&sample, load)
	g.noteLines(&sample)
	s.steps++
	if !g.config.Off && s.pinned == 0 {
		g.bear(load > 1, 3*sample.Spent[Integrating] > cost)
	}
	if s.steps%Window == 0 {
		g.closeAccounts(sample.Dropped)
		s.allowance.review(g.loadFactor() < 1)
		g.closeLines()
		if !g.config.Off {
			g.judge()
		}
	}
}

func (s *Snapshot) mean() time.Duration { return s.sum / Window }

// bear cuts the load factor and the allowance if steps keep overrunning. inFlight says that bodies in flight may be why.
func (g *Governor) bear(overran, inFlight bool) {
	s := &g.state
	if !overran {
		s.strain = max(0, s.strain-1)
	} else if s.strain += overrunWeight; s.strain >= maxStrain {
		s.overloaded = s.overloaded || inFlight && g.loadFactor() <= g.config.Floor && g.stride(g.config.Floor, true) > g.stride(g.config.Floor, false)
		s.strain, s.shed = 0, 1-max(g.config.Floor, float64(g.loadFactor()*cut))
		s.allowance.lower(s.steps - 1)
		s.gaveUp()
	}
}

// judge ends a window. The rules come back before the load factor does, since they went after it.
func (g *Governor) judge() {
	s, budget := &g.state, g.config.Tier.StepBudget
	switch mean := s.mean(); {
	case mean > budget:
		if s.over, s.under = s.over+1, 0; s.over >= windowsOver {
			s.over = 0
			g.applyRule()
			s.gaveUp()
		}
	case float64(mean) < float64(underShare*float64(budget)):
		s.over, s.under = 0, s.under+1
		if s.steps < s.waryUntil && float64(mean) > float64(relapseShare*float64(s.gaveBackAt)) {
			return
		}
		switch {
		case s.level > 0 && s.under >= windowsUnder:
			s.under = 0
			g.revertRule()
		case s.level == 0 && s.shed > 0 && s.pinned == 0 && g.mayRestore():
			if !s.overloaded {
				s.shed = max(0, s.shed-restoration)
			}
			s.overloaded = false
		default:
			return
		}
		s.gaveBack, s.gaveBackAt, s.waryUntil = s.steps, mean, 0
	default:
		s.over, s.under = 0, 0
	}
}

// mayRestore reports whether a step is expected to fit once the stride or the load factor has come back by one notch. A shorter
// stride adds to integration. With the last notch, the solver does all the work that it has been spared.
func (g *Governor) mayRestore() bool {
	s, factor := &g.state, g.loadFactor()
	if !s.overloaded {
		factor = min(1, factor+restoration)
	}
	more := float64(float64(s.spent[Integrating]) * (float64(g.Levers().PhysicsStride)/float64(g.stride(factor, false)) - 1))
	if effort := s.allowance.lastEffort; factor == 1 {
		more += float64(float64(s.spent[Colliding]+s.spent[Solving]) * (float64(effort.Wanted+1)/float64(effort.Done+1) - 1))
	}
	return !s.allowance.binds() && float64(s.sum)+more < float64(fitShare*Window*float64(g.config.Tier.StepBudget))
}

// stride returns that of reduced-rate bodies at a load factor.
func (g *Governor) stride(factor float64, overloaded bool) int {
	c := &g.config
	if overloaded && c.MaxStride > 1 {
		return max(c.MaxStride, c.OverloadStride)
	}
	return min(int(math.Round(1/factor)), c.MaxStride)
}

func (s *Snapshot) gaveUp() {
	if s.gaveBack != 0 && s.steps-s.gaveBack <= relapseWindows*Window {
		s.waryUntil = s.steps + patienceWindows*Window
	}
}

// TimeScale returns how fast the clock should run: 1 until the mean step costs SlowAfter, then less in proportion,
// down to a quarter.
func (g *Governor) TimeScale() float64 {
	if mean := g.state.mean(); !g.config.Off && mean > g.config.SlowAfter {
		return max(minTimeScale, float64(g.config.SlowAfter)/float64(mean))
	}
	return 1
}

// Levers are what follows from the load factor and the rules. The game reads and obeys all but the last two.
type Levers struct {
	// LoadFactor is 1 at full health, and down to the floor under load.
	LoadFactor float64
	// SendRate is in Hz, and ByteBudget in bytes a second. Both fall in proportion to the load factor.
	SendRate   float64
	ByteBudget int
	// AIStride is the ticks from one thought to the next.
	AIStride int
	// InterestRadius falls so that the area within it is in proportion to the load factor.
	InterestRadius float64
	// Debris and Awake are the tier's caps.
	Debris, Awake int
	// PhysicsStride is the ticks in a step of a reduced-rate body.
	PhysicsStride int
	// StreamShare is the share of its budget of time that streaming may use.
	StreamShare float64
}

// Levers returns the levers for this tick.
func (g *Governor) Levers() Levers {
	c, factor := &g.config, g.loadFactor()
	thinking := min(factor, 1-g.limit(physics.CharacterLine).Cut)
	share := func(n int, of float64) int { return max(1, int(float64(float64(n)*of))) }
	return Levers{
		LoadFactor: factor, SendRate: float64(c.SendRate * factor), ByteBudget: share(c.ByteBudget, factor),
		AIStride: min(int(math.Round(1/thinking)), c.MaxAIStride), InterestRadius: float64(c.InterestRadius * math.Sqrt(factor)),
		Debris: g.limit(physics.DestructionLine).Of(share(c.Tier.Debris, g.values[debrisValue].now)), Awake: share(c.Tier.Awake, g.values[awakeValue].now),
		PhysicsStride: g.stride(factor, g.state.overloaded && g.state.pinned == 0), StreamShare: g.values[streamValue].now,
	}
}

// Savings returns what the simulation should give up in this tick.
func (g *Governor) Savings() physics.Savings {
	c, levers, reach := &g.config, g.Levers(), g.values[rangeValue].now
	savings := physics.Savings{
		Near: float64(c.Near * reach), Mid: float64(c.Mid * reach), Far: float64(c.Far * reach),
		Stride: levers.PhysicsStride, Altitude: c.MinAltitude,
		Leave: float64(c.InterestRadius * c.RadiusScale), Return: float64(c.InterestRadius * float64((1+c.RadiusScale)/2)),
		Shed: levers.LoadFactor < 1, MaxAwake: levers.Awake, Calm: !g.capabilities[turbulenceCapability].on,
		StepTicks: int(g.values[stepValue].now),
	}
	if savings.Shed {
		savings.MaxWork = g.state.allowance.work
	}
	for which := range physics.Lines {
		savings.Limits[which] = g.limit(which)
	}
	return savings
}

// Phase is a part of a tick. Package physics describes each.
type Phase = physics.Phase

// The phases.
const (
	Integrating = physics.Integrating
	Colliding   = physics.Colliding
	Solving     = physics.Solving
	Walking     = physics.Walking
	Other       = physics.Other
	Phases      = physics.Phases
)
