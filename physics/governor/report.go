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
	// Lines is the budget table, indexed by physics.Line.
	Lines [physics.Lines]Spending
	// MaxWork is the allowance of the rigid bodies, or 0 if they have no limit. See physics.Savings.
	MaxWork      int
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
		Lines: g.table(), MaxWork: g.Savings().MaxWork,
		TimeScale: g.TimeScale(), DroppedTicks: s.dropped, IntegrateBound: s.bound >= boundSeconds,
	}
	for phase, spent := range s.spent {
		r.Spent[phase] = spent / Window
	}
	return r
}

// Table returns the budget table as text, with a row for each line.
func (r Report) Table() string {
	var text strings.Builder
	for k, l := range r.Lines {
		fmt.Fprintf(&text, "%-11v %6.2f of %5.2f ms %8.1f", physics.Line(k), milliseconds(l.Used.Time), milliseconds(l.Budget.Time), mebibytes(l.Used.Bytes))
		if l.Budget.Bytes > 0 {
			fmt.Fprintf(&text, " of %.0f", mebibytes(l.Budget.Bytes))
		}
		if text.WriteString(" MiB"); l.Cut > 0 {
			fmt.Fprintf(&text, ", cut by %.0f%%", float64(100*l.Cut))
		}
		if l.Full {
			text.WriteString(", full")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func mebibytes(bytes int64) float64 { return float64(float64(bytes) / (1 << 20)) }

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
