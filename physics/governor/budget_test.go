package governor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
)

// solve feeds steps of a solver that does as much of the work that it wants as it is allowed, and returns how many overran 10 ms.
func solve(g *governor.Governor, steps, wanted int, each, besides time.Duration) (overruns int) {
	for range steps {
		done := wanted
		if allowed := g.Savings().MaxWork; allowed > 0 {
			done = min(done, allowed)
		}
		sample := governor.Sample{Effort: physics.Effort{Done: done, Wanted: wanted}}
		sample.Spent[governor.Solving], sample.Spent[governor.Other] = time.Duration(done)*each, besides
		sample.Used[physics.SolverLine].Time = sample.Spent[governor.Solving]
		if g.Observe(sample); sample.Spent[governor.Solving]+besides > 10*ms {
			overruns++
		}
	}
	return overruns
}

func TestTheAllowanceFindsWhatFitsAndHoldsUntilAllWouldFit(t *testing.T) {
	for _, each := range []time.Duration{300, 2000, 50_000} {
		g := withRules()
		assert.LessOrEqual(t, solve(g, 120, 100_000, each, ms), 6)
		assert.Zero(t, solve(g, 3600, 100_000, each, ms))
		assert.InEpsilon(t, float64(6500*time.Microsecond/each), g.Report().MaxWork, 0.02)
		assert.Empty(t, g.TakeMoves())

		assert.Zero(t, solve(g, 600, int(5*ms/each), each, 0))
		assert.Equal(t, withRules().Savings(), g.Savings())
	}
}

func TestTheSolverKeepsASixthOfAStepThatSomethingElseOverloads(t *testing.T) {
	g := withRules()
	solve(g, 600, 1000, time.Microsecond, 20*ms)
	assert.Zero(t, g.Report().MaxWork)
	solve(g, 600, 100_000, time.Microsecond, 20*ms)
	assert.InEpsilon(t, 10_000/6, g.Report().MaxWork, 0.02)
}

func TestTheSolverKeepsToALineOfItsOwn(t *testing.T) {
	g := fixture.Must(governor.New(governor.Config{Tier: governor.Tier{StepBudget: 10 * ms, Solver: governor.Budget{Time: 2 * ms}}}))
	solve(g, 600, 5000, time.Microsecond, 0)
	assert.Equal(t, 1500*time.Microsecond, g.Report().Lines[physics.SolverLine].Used.Time)
}

func TestTheStrideGoesPastItsCapOnlyWhenTheFloorIsNotEnough(t *testing.T) {
	settle := func(config governor.Config, flying time.Duration) (stride, changes int) {
		config.Tier = tenMs
		g := fixture.Must(governor.New(config))
		for step := range 3600 {
			stride = g.Levers().PhysicsStride
			g.Observe(governor.Sample{Spent: [governor.Phases]time.Duration{governor.Integrating: flying / time.Duration(stride)}})
			if step > 60 && g.Levers().PhysicsStride != stride {
				changes++
			}
		}
		return stride, changes
	}
	for _, c := range []struct {
		config governor.Config
		flying time.Duration
		stride int
	}{
		{governor.Config{}, 11 * ms, 2}, {governor.Config{}, 22 * ms, 4}, {governor.Config{MaxStride: 2}, 22 * ms, 2},
		{governor.Config{MaxStride: 2, OverloadStride: 3}, 22 * ms, 3}, {governor.Config{MaxStride: 1, OverloadStride: 4}, 22 * ms, 1},
	} {
		stride, changes := settle(c.config, c.flying)
		assert.Equal(t, c.stride, stride, "%+v", c)
		assert.Zero(t, changes, "%+v", c)
	}
}

func TestALineIsCutUntilItFitsAndIsFullAtItsCap(t *testing.T) {
	budget := governor.Budget{Time: ms, Bytes: 1 << 20}
	tier := governor.Tier{Characters: budget, Destruction: budget, Navigation: budget, Entities: budget}
	for line := physics.CharacterLine; line < physics.Lines; line++ {
		g := fixture.Must(governor.New(governor.Config{Tier: tier}))
		healthy := g.Savings()
		use := func(wanted time.Duration, bytes int64) governor.Spending {
			for range 10 * governor.Window {
				var sample governor.Sample
				sample.Used[line] = physics.Usage{Time: time.Duration(g.Savings().Limits[line].Of(int(wanted))), Bytes: bytes}
				g.Observe(sample)
			}
			return g.Report().Lines[line]
		}
		assert.Equal(t, governor.Spending{Used: physics.Usage{Time: ms, Bytes: 100}, Budget: budget}, use(ms, 100))
		assert.Equal(t, physics.Limit{Cut: 0.5}, use(2*ms, 100).Limit)
		assert.Equal(t, line == physics.DestructionLine, g.Levers().Debris == 750)
		assert.Equal(t, line == physics.CharacterLine, g.Levers().AIStride == 2)
		assert.Contains(t, g.Report().Table(), "1.00 of  1.00 ms      0.0 of 1 MiB, cut by 50%\n")
		assert.True(t, use(0, 2<<20).Full)
		use(0, 0)
		require.Equal(t, healthy, g.Savings())

		require.NoError(t, g.Configure(governor.Config{Off: true, Tier: tier}))
		assert.Zero(t, use(2*ms, 2<<20).Limit)
	}
	assert.ErrorContains(t, governor.Config{Tier: governor.Tier{Entities: governor.Budget{Bytes: -1}}}.Err(), "Tier.Entities.Bytes")
}
