package governor_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics/governor"
)

const ms = time.Millisecond

var tenMs = governor.Tier{StepBudget: 10 * ms}

func withRules(rules ...governor.Rule) *governor.Governor {
	return fixture.Must(governor.New(governor.Config{Tier: tenMs, Rules: rules}))
}

func feed(g *governor.Governor, steps int, cost time.Duration) {
	for range steps {
		g.Observe(governor.Sample{Spent: [governor.Phases]time.Duration{governor.Solving: cost}})
	}
}

func moved(g *governor.Governor) (names []string) {
	for _, m := range g.TakeMoves() {
		names = append(names, m.Rule)
	}
	return names
}

func off(names ...string) governor.Rule { return governor.Rule{Name: "no " + names[0], Off: names} }

func TestTheLoadFactorIsCutByAFactorAndRestoredBySteps(t *testing.T) {
	g := fixture.Must(governor.New(governor.Config{Tier: tenMs, Rules: []governor.Rule{}}))
	for _, want := range []float64{0.75, 0.5625, 0.421875, 0.31640625, 0.25, 0.25} {
		feed(g, 3, 11*ms)
		assert.Equal(t, want, g.Levers().LoadFactor)
	}
	feed(g, 12+10*governor.Window, 8*ms)
	assert.Equal(t, 0.25, g.Levers().LoadFactor, "inside the budget, with no room to spare")
	for k := range 14 {
		feed(g, governor.Window, 5*ms)
		assert.Equal(t, min(1, 0.25+0.0625*float64(k+1)), g.Levers().LoadFactor)
	}
}

func TestRareSpikesCostNothing(t *testing.T) {
	g := withRules()
	healthy := g.Savings()
	for range 100 {
		feed(g, 1, 100*ms)
		feed(g, 29, 2*ms)
		require.Equal(t, healthy, g.Savings())
	}
	assert.Equal(t, 1.0, g.TimeScale())
}

func TestLeversFollowTheLoadFactor(t *testing.T) {
	g := fixture.Must(governor.New(governor.Config{MaxStride: 4, Floor: 0.1}))
	for factor, stride := range map[float64]int{1: 1, 0.7: 1, 0.66: 2, 0.41: 2, 0.39: 3, 0.28: 4, 0.01: 4} {
		require.NoError(t, g.Pin(factor))
		assert.Equal(t, stride, g.Levers().PhysicsStride, "at %g", factor)
	}
	g = withRules()
	require.NoError(t, g.Pin(0.1))
	assert.Equal(t, governor.Levers{
		LoadFactor: 0.25, SendRate: 7.5, ByteBudget: 16384, AIStride: 4, InterestRadius: 384, Debris: 1500, Awake: 3000, PhysicsStride: 2, StreamShare: 1,
	}, g.Levers())
	assert.Equal(t, []float64{1152, 960, 1000}, []float64{g.Savings().Leave, g.Savings().Return, g.Savings().Altitude})
	for _, bad := range []float64{0, -1, 1.01, math.NaN()} {
		assert.ErrorIs(t, g.Pin(bad), collision.ErrArgument)
	}
	g.Unpin()
	assert.Equal(t, 1.0, g.Levers().LoadFactor)
}

func TestTwoWindowsOverApplyARuleAndFourUnderRevertIt(t *testing.T) {
	g := withRules(governor.Rule{Name: "fewer", Set: map[string]float64{"birds": 10}}, governor.Rule{Name: "none", Set: map[string]float64{"birds": 0}})
	birds := fixture.Must(g.AddValue("birds", 50))
	for range 3 {
		feed(g, 30, 11*ms)
		feed(g, 30, 10*ms)
	}
	feed(g, 59, 11*ms)
	require.Empty(t, g.TakeMoves())
	feed(g, 1, 11*ms)
	assert.Equal(t, []governor.Move{{Level: 1, Rule: "fewer", MeanMs: 11, BudgetMs: 10}}, g.TakeMoves())
	assert.Equal(t, 10.0, birds.Get())
	feed(g, 600, 11*ms)
	assert.Equal(t, []string{"none"}, moved(g))
	assert.Zero(t, birds.Get())

	feed(g, 600, 6*ms)
	feed(g, 119, 5*ms)
	require.Empty(t, g.TakeMoves())
	feed(g, 1, 5*ms)
	assert.Equal(t, []governor.Move{{Level: 1, Rule: "back: none", MeanMs: 5, BudgetMs: 10}}, g.TakeMoves())
	assert.Equal(t, 0.25, g.Levers().LoadFactor, "what went first comes back last")
	feed(g, 120, 5*ms)
	assert.Equal(t, []string{"back: fewer"}, moved(g))
	assert.Equal(t, 50.0, birds.Get())
}

func TestARuleThatNamesSomethingAbsentIsSkipped(t *testing.T) {
	g := withRules(off("cloth", "smoke"), off("smoke"), governor.Rule{Name: "typo", Set: map[string]float64{"brids": 1}})
	smoke := fixture.Must(g.AddCapability("smoke"))
	feed(g, 60, 11*ms)
	assert.Equal(t, []governor.Move{{Level: 1, Rule: "no smoke", MeanMs: 11, BudgetMs: 10}}, g.TakeMoves())
	assert.False(t, smoke.On())
	feed(g, 600, 11*ms)
	feed(g, 900, ms)
	assert.Equal(t, []string{"back: no smoke"}, moved(g))
	assert.True(t, smoke.On())
	assert.Equal(t, 1.0, g.Levers().LoadFactor)
}

func TestACapabilityThatAnotherNeedsStaysOn(t *testing.T) {
	g := withRules(off("joints"), off("ragdolls"), off("gore"))
	joints := fixture.Must(g.AddCapability("joints"))
	ragdolls := fixture.Must(g.AddCapability("ragdolls", "joints"))
	gore := fixture.Must(g.AddCapability("gore", "ragdolls"))
	for _, want := range []bool{true, true, false} {
		feed(g, 60, 11*ms)
		assert.Equal(t, []bool{want, want, want}, []bool{joints.On(), ragdolls.On(), gore.On()})
	}
	_, err := g.AddCapability("gore")
	assert.ErrorIs(t, err, collision.ErrArgument)
	_, err = g.AddCapability("hair", "cloth")
	assert.ErrorContains(t, err, "cloth")
}

func TestARuleThatAloneMakesTheDifferenceDoesNotFlap(t *testing.T) {
	g := withRules(off("smoke"))
	smoke := fixture.Must(g.AddCapability("smoke"))
	run := func(steps int, usual, extra time.Duration) {
		for range steps {
			feed(g, 1, usual+map[bool]time.Duration{true: extra}[smoke.On()])
		}
	}
	run(1800, 5*ms, 15*ms)
	assert.Equal(t, []string{"no smoke", "back: no smoke", "no smoke"}, moved(g))
	run(60, 2*ms, ms)
	assert.Equal(t, []string{"back: no smoke"}, moved(g), "as soon as the load goes")
}

func TestTheClockSlowsInProportionToAQuarter(t *testing.T) {
	for cost, scale := range map[time.Duration]float64{11 * ms: 1, 12 * ms: 1, 24 * ms: 0.5, 48 * ms: 0.25, 500 * ms: 0.25} {
		g := withRules()
		feed(g, governor.Window, cost)
		assert.Equal(t, scale, g.TimeScale(), cost)
	}
}

func TestTheReportSaysIntegrateBoundOnlyAfterAMinuteOfAllThreeSigns(t *testing.T) {
	// At 10 ms a step the clock is not slowed, so a step and a dropped tick are a thirtieth of a second.
	after := func(steps int, budget, integrating time.Duration, drops uint64) governor.Report {
		g := fixture.Must(governor.New(governor.Config{Tier: governor.Tier{StepBudget: budget}}))
		for k := range uint64(steps) {
			g.Observe(governor.Sample{Spent: [governor.Phases]time.Duration{governor.Integrating: integrating, governor.Solving: 10*ms - integrating}, Dropped: k * drops})
		}
		return g.Report()
	}
	bound := after(1860, 5*ms, 6*ms, 1)
	assert.Contains(t, bound.String(), "step 10.00 of 5.00 ms (integrate 6.00, collide 0.00, solve 4.00")
	assert.Contains(t, bound.String(), "integrate-bound")
	assert.NotContains(t, after(1740, 5*ms, 6*ms, 1).String(), "bound", "too soon")
	assert.False(t, after(9000, 11*ms, 6*ms, 1).IntegrateBound, "not at the floor")
	assert.False(t, after(9000, 5*ms, 5*ms, 1).IntegrateBound, "only half")
	assert.False(t, after(9000, 5*ms, 6*ms, 0).IntegrateBound, "nothing dropped")
}

func TestConfiguringKeepsTheRulesThatStandAndOffGivesAllBack(t *testing.T) {
	g := withRules()
	healthy := g.Savings()
	feed(g, 180, 30*ms)
	assert.Equal(t, []string{"still air", "half the debris", "shorter ranges"}, moved(g))
	loaded := g.Savings()
	assert.ErrorContains(t, g.Configure(governor.Config{MaxStride: 5}), "MaxStride must be from 1 to 4, not 5")
	assert.ErrorIs(t, g.Configure(governor.Config{Rules: []governor.Rule{{Name: "empty"}}}), collision.ErrArgument)
	assert.Equal(t, loaded, g.Savings())

	require.NoError(t, g.Configure(governor.Config{Rules: governor.DefaultRules()[:3]}))
	assert.Equal(t, []string{"back: shorter ranges"}, moved(g))
	assert.Equal(t, 750, g.Levers().Debris)
	require.NoError(t, g.Configure(governor.Config{Off: true}))
	feed(g, 600, 30*ms)
	assert.Equal(t, []string{"back: half the debris", "back: still air"}, moved(g))
	assert.Equal(t, healthy, g.Savings())
	assert.Equal(t, 1.0, g.TimeScale())
}

func TestOnlyARuleOfTheGamesOwnSlowsTheSolversPace(t *testing.T) {
	slower := func(ticks float64) governor.Rule {
		return governor.Rule{Name: "slower", Set: map[string]float64{governor.StepTicks: ticks}}
	}
	usual, asked := withRules(governor.DefaultRules()...), withRules(slower(3))
	feed(usual, 1000, time.Second)
	feed(asked, 60, time.Second)
	assert.Equal(t, 1, usual.Savings().StepTicks)
	assert.Equal(t, 3, asked.Savings().StepTicks)
	feed(asked, 120, 0)
	assert.Equal(t, 1, asked.Savings().StepTicks)
	for _, ticks := range []float64{0, 2.5, 5} {
		assert.ErrorContains(t, governor.Config{Rules: []governor.Rule{slower(ticks)}}.Err(), "step_ticks must be")
	}
}
