package governor

import (
	"fmt"
	"strings"
	"time"

	"github.com/terrane/terrane/physics"
)

const (
	// boundSeconds is how long the signs must last before the report names a bound. Dropped ticks count as rising
	// if they have in the last risingWindows.
	boundSeconds  = 60
	risingWindows = 10
)

// accounts is what the report is made from.
type accounts struct {
	// spending is this window's so far, and spent the last one's.
	spending [Phases]time.Duration `wire:"spending"`
	spent    [Phases]time.Duration `wire:"spent"`
	dropped  uint64                `wire:"dropped"`
	// rising counts down the windows since a tick was dropped.
	rising int `wire:"rising"`
	// bound is the real seconds for which the tick has been integrate-bound.
	bound float64 `wire:"bound"`
}

func (g *Governor) closeAccounts(dropped uint64) {
	s := &g.state
	lost := dropped - min(dropped, s.dropped)
	s.spent, s.spending, s.dropped = s.spending, [Phases]time.Duration{}, dropped
	if s.rising = max(0, s.rising-1); lost > 0 {
		s.rising = risingWindows
	}
	if g.loadFactor() <= g.config.Floor && s.rising > 0 && 2*s.spent[Integrating] > s.sum {
		s.bound += float64(Window+lost) / float64(physics.TickRate*g.TimeScale())
	} else {
		s.bound = 0
	}
}

// Report is how a governor stands.
type Report struct {
	Levers
	// Level is the number of rules in force.
	Level int
	// Mean is that of the last 30 steps, and Spent that of each Phase in the last whole window.
	Mean, Budget time.Duration
	Spent        [Phases]time.Duration
	TimeScale    float64
	DroppedTicks uint64
	// IntegrateBound says that for a minute the load factor has been at its floor, ticks have been dropped, and
	// integration has been over half of the tick. There are too many free bodies, or too few are eligible.
	IntegrateBound bool
}

// Report returns how the governor stands.
func (g *Governor) Report() Report {
	s := &g.state
	r := Report{
		Levers: g.Levers(), Level: s.inForce(), Mean: s.mean(), Budget: g.config.Tier.StepBudget,
		TimeScale: g.TimeScale(), DroppedTicks: s.dropped, IntegrateBound: s.bound >= boundSeconds,
	}
	for phase, spent := range s.spent {
		r.Spent[phase] = spent / Window
	}
	return r
}

// String returns one line, for a log.
func (r Report) String() string {
	var line strings.Builder
	fmt.Fprintf(&line, "step %.2f of %.2f ms (", milliseconds(r.Mean), milliseconds(r.Budget))
	for phase, spent := range r.Spent {
		if phase > 0 {
			line.WriteString(", ")
		}
		fmt.Fprintf(&line, "%v %.2f", Phase(phase), milliseconds(spent))
	}
	fmt.Fprintf(&line, "); load factor %.2f, stride %d, level %d, time ×%.2f, %d ticks dropped", r.LoadFactor, r.PhysicsStride, r.Level, r.TimeScale, r.DroppedTicks)
	if r.IntegrateBound {
		line.WriteString("; integrate-bound")
	}
	return line.String()
}
