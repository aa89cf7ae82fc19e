package governor

import (
	"cmp"
	"time"

	"github.com/terrane/terrane/physics"
)

// A line that is over its budget in a window leaves out more of its work, up to maxCut. One that is under takes back cutStep of it.
const maxCut, cutStep = 0.75, 0.125

// Budget is the time that a line may take of a tick, and the memory that it may hold.
type Budget = physics.Usage

// Budgets returns the budget of each physics.Line. A time that the tier leaves 0 is a share of its StepBudget. Bytes of 0 are no cap.
func (t Tier) Budgets() [physics.Lines]Budget {
	or := func(b Budget, parts time.Duration) Budget {
		return Budget{Time: cmp.Or(b.Time, t.StepBudget/parts), Bytes: b.Bytes}
	}
	return [...]Budget{
		physics.StreamingLine:   {Time: t.StreamBudget, Bytes: t.StreamBytes},
		physics.SolverLine:      or(t.Solver, 1),
		physics.CharacterLine:   or(t.Characters, 2),
		physics.DestructionLine: or(t.Destruction, 1),
		physics.NavigationLine:  or(t.Navigation, 2),
		physics.EntityLine:      or(t.Entities, 3),
	}
}

// Spending is how one line of the budget table stands.
type Spending struct {
	// Used has the mean time of the last whole window, and the bytes of the last tick.
	Used, Budget Budget
	physics.Limit
}

// line is what has been learnt of one.
type line struct {
	// spending is this window's time so far.
	spending time.Duration `wire:"spending"`
	used     Budget        `wire:"used"`
	cut      float64       `wire:"cut"`
}

func (g *Governor) noteLines(sample *Sample) {
	g.state.streaming = sample.Streaming
	for k, used := range sample.Used {
		l := &g.state.lines[k]
		l.spending, l.used.Bytes = l.spending+max(0, min(used.Time, time.Hour)), used.Bytes
	}
}

// closeLines ends a window. Streaming keeps to its own budget, and the solver has its allowance, so neither is cut.
func (g *Governor) closeLines() {
	for k, budget := range g.budgets {
		which, l := physics.Line(k), &g.state.lines[k]
		l.used.Time, l.spending = l.spending/Window, 0
		load := float64(l.used.Time) / float64(budget.Time)
		if which == physics.DestructionLine && budget.Bytes > 0 {
			load = max(load, float64(l.used.Bytes)/float64(budget.Bytes))
		}
		// Unless they have a time of their own, characters may have as much of the step as the solver leaves.
		spare := which == physics.CharacterLine && g.config.Tier.Characters.Time == 0 && g.loadFactor() == 1
		switch {
		case g.config.Off || spare || which == physics.StreamingLine || which == physics.SolverLine:
			l.cut = 0
		case load > 1:
			l.cut = min(maxCut, 1-(1-l.cut)/load)
		case load < underShare:
			l.cut = max(0, l.cut-cutStep)
		}
	}
}

func (g *Governor) limit(which physics.Line) physics.Limit {
	if g.config.Off || which == physics.StreamingLine {
		return physics.Limit{}
	}
	l, most := &g.state.lines[which], g.budgets[which].Bytes
	return physics.Limit{Cut: l.cut, Full: most > 0 && l.used.Bytes >= most}
}

func (g *Governor) table() (table [physics.Lines]Spending) {
	for k := range table {
		table[k] = Spending{g.state.lines[k].used, g.budgets[k], g.limit(physics.Line(k))}
	}
	if g.state.streaming != (Budget{}) {
		table[physics.StreamingLine].Budget = g.state.streaming
	}
	return table
}
