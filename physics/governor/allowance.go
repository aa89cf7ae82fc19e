package governor

import (
	"cmp"
	"slices"
	"time"

	"github.com/terrane/terrane/physics"
)

// The allowance is the work that a step of the rigid bodies may do under load. What a unit of work costs depends on the
// machine and on the scene, so each step is asked how much it could have done in its time.

const (
	// A step should take aimShare of its budget, which leaves room for noise. In each window, all but spikeSteps should.
	aimShare, spikeSteps = 0.75, 2
	// After overruns, the allowance is the best of the last recentSteps, so that no spike decides it.
	recentSteps = 3
	// It grows by at most one part in growthParts in a window.
	growthParts = 4
	// Whatever else overloads a step, contacts may have one part in leastParts of it.
	leastParts = 6
	// noLimit is more work than any step does.
	noLimit = 1 << 27
)

// allowance is what has been learnt of it.
type allowance struct {
	// work is 0 for no limit.
	work int `wire:"work"`
	// afforded is what each of the last steps could have done.
	afforded [Window]int32 `wire:"afforded"`
	// contacts is the time that each of the last few spent on those.
	contacts [recentSteps]time.Duration `wire:"contacts"`
	// effort is this window's so far, and lastEffort the last one's.
	effort     physics.Effort `wire:"effort"`
	lastEffort physics.Effort `wire:"lastEffort"`
}

// noteEffort is for a step that has some load: its cost over its budget.
func (g *Governor) noteEffort(sample *Sample, load float64) {
	a, budget, done := &g.state.allowance, g.budgets[physics.SolverLine].Time, max(0, min(sample.Effort.Done, noLimit))
	a.effort.Done, a.effort.Wanted = a.effort.Done+done/Window, a.effort.Wanted+max(0, min(sample.Effort.Wanted, noLimit))/Window
	a.contacts[g.state.steps%recentSteps] = sample.Spent[Colliding] + sample.Spent[Solving]
	contacts := float64(max(1, slices.Min(a.contacts[:]))) / float64(budget)
	scale := max(aimShare/max(load, 1e-6), 1/float64(leastParts*contacts))
	// What a step does beyond its allowance comes with it, as when a player stirs up a heap. But if that is most of
	// it, a lower allowance would save nothing.
	afforded := max(int(min(float64(float64(min(done, cmp.Or(a.work, noLimit)))*scale), noLimit)), int(float64(float64(done/4)*min(scale, 1))), 1)
	if scale >= 1 || done == 0 {
		// Little work says little of what more would cost.
		afforded = max(afforded, cmp.Or(a.work, noLimit))
	}
	a.afforded[g.state.steps%Window] = int32(afforded)
}

// lower is for when steps keep overrunning. The last of them was step.
func (a *allowance) lower(step uint64) {
	best := 0
	for k := range uint64(recentSteps) {
		best = max(best, int(a.afforded[(step+Window-k)%Window]))
	}
	a.set(min(best, cmp.Or(a.work, noLimit)))
}

// review ends a window.
func (a *allowance) review(loaded bool) {
	a.effort, a.lastEffort = physics.Effort{}, a.effort
	if !loaded {
		a.work = 0
		return
	}
	sorted, was := a.afforded, cmp.Or(a.work, noLimit)
	slices.Sort(sorted[:])
	a.set(min(int(sorted[spikeSteps]), was+was/growthParts+1))
}

func (a *allowance) set(work int) {
	if a.work = work; work >= noLimit {
		a.work = 0
	}
}

// binds reports whether the last window's steps were held back by it.
func (a *allowance) binds() bool {
	return a.work > 0 && a.lastEffort.Wanted > a.work && 2*a.lastEffort.Done > a.work
}
