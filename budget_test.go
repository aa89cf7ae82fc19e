package terrane_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/governor"
	"github.com/terrane/terrane/physics/rigid"
)

func (a *airshow) step(ticks int) {
	for range ticks {
		fixture.Must(0, a.Step())
	}
}

func (a *airshow) setTier(tier governor.Tier) {
	config := a.Config()
	config.Governor.Tier = tier
	fixture.Must(0, a.Configure(config))
}

func TestANearHeapIsWithinItsCountedBudgetInTwoSeconds(t *testing.T) {
	fixture.SkipUnderRace(t)
	const budget = 400 * time.Microsecond
	a := newAirshow(t, governor.Config{Tier: governor.Tier{StepBudget: budget, Awake: 100}}, false)
	a.heap(1200, 0, rigid.BodyDef{NeverSleep: true})
	a.step(120)
	var costs []time.Duration
	for range 240 {
		a.step(1)
		cost := time.Duration(0)
		for _, spent := range a.Physics().Table().Spent {
			cost += spent
		}
		costs = append(costs, cost)
	}
	assert.InDelta(t, 0.8, p95(costs)/float64(budget), 0.2)
	assert.Greater(t, a.Physics().Table().Effort.Wanted, 2*a.Governor().Report().MaxWork)
	assert.Equal(t, 1.0, a.Governor().TimeScale())
}

func TestCharactersOverTheirLineTakeLongStepsUnlessNear(t *testing.T) {
	const count, line = 40, 100 * time.Microsecond
	a := newAirshow(t, governor.Config{Near: 10, Mid: 100, Tier: governor.Tier{Characters: governor.Budget{Time: line}}}, false)
	require.NoError(t, a.Settle(t.Context()))
	var walkers []physics.Character
	for k := range count {
		walkers = append(walkers, fixture.Must(a.AddCharacter(physics.CharacterDef{Position: geom.V(0, 0, float64(min(k, 1)*(30+k)))})))
		require.NoError(t, walkers[k].Move(geom.V(1, 0, 0)))
	}
	a.step(120)
	moves := make([]int, count)
	for range 60 {
		for k, walker := range walkers {
			if a.Physics().Table().Bodies[walker.Owner().Index].Moved == a.Physics().Tick() {
				moves[k]++
			}
		}
		a.step(1)
	}
	assert.Equal(t, []int{60, 30, 30}, moves[:3])
	assert.InDelta(t, 3, fixture.Must(walkers[1].Position()).X, 0.04, "it has lost no time")
	assert.LessOrEqual(t, a.Governor().Report().Lines[physics.CharacterLine].Used.Time, line)
}

func TestTheHashOfCharactersThatTakeLongStepsDoesNotDependOnHowOftenItIsAsked(t *testing.T) {
	play := func(everyTick bool) uint64 {
		a := newAirshow(t, governor.Config{Near: 10, Mid: 100, Tier: governor.Tier{Characters: governor.Budget{Time: 10 * time.Microsecond}}}, false)
		require.NoError(t, a.Settle(t.Context()))
		// The solver looks at characters only if it has a body.
		fixture.Must(a.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(50, 100, 0)}))
		// Those on the ground fill the line. The others fall from heights that have one land in nearly every tick.
		for k := range 120 {
			walker := fixture.Must(a.AddCharacter(physics.CharacterDef{Position: geom.V(0, float64(k%2)*(15+float64(k)/12), 30+float64(k)/2)}))
			require.NoError(t, walker.Move(geom.V(float64(1-k%2), 0, 0)))
		}
		for range 125 {
			if a.step(1); everyTick {
				fixture.Must(a.Hash())
			}
		}
		return fixture.Must(a.Hash())
	}
	assert.Equal(t, play(false), play(true))
}

func TestALineThatIsFullTakesOnNothingMore(t *testing.T) {
	a := newAirshow(t, governor.Config{}, false)
	entities := fixture.Must(entity.Attach(a.World, a.solver, entity.Config{}))
	ways := fixture.Must(nav.Attach(a.World, nav.Config{}))
	fixture.Must(destruction.Attach(a.World, a.solver, destruction.Config{}))
	keep := func(x float64) {
		crate := fixture.Must(a.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(0.5), Position: geom.V(x, 0.5, 50)}))
		fixture.Must(entities.Keep(entity.Def{Bodies: []physics.Body{crate}, Data: make([]byte, 5000)}))
	}
	keep(50)
	keep(-150)
	player := fixture.Must(a.AddCharacter(physics.CharacterDef{Position: geom.V(60, 0, 60)}))
	require.NoError(t, a.eye.MoveTo(geom.V(480-192, 0, 50)))
	require.NoError(t, a.Settle(t.Context()))
	require.Equal(t, 1, entities.Stats().Live)
	fixture.Must(ways.AddMap(nav.MapDef{}))
	a.step(31)

	lines := a.Governor().Report().Lines
	for _, line := range []physics.Line{physics.StreamingLine, physics.SolverLine, physics.CharacterLine, physics.NavigationLine, physics.EntityLine} {
		assert.Positive(t, lines[line].Used.Bytes, "%v", line)
	}
	assert.InDelta(t, 5000, lines[physics.EntityLine].Used.Bytes, 500)
	small := governor.Budget{Bytes: 1000}
	a.setTier(governor.Tier{Solver: small, Characters: small, Navigation: small, Entities: small})
	a.step(20)
	_, err := a.solver.AddBody(rigid.BodyDef{Shape: shape.Sphere(1)})
	assert.ErrorIs(t, err, physics.ErrFull)
	_, err = a.AddCharacter(physics.CharacterDef{})
	assert.ErrorIs(t, err, physics.ErrFull)
	built := ways.Stats().Published
	require.NoError(t, a.eye.MoveTo(geom.V(50, 0, 50)))
	a.step(40)
	assert.Equal(t, built, ways.Stats().Published)
	assert.Equal(t, 1, entities.Stats().Live)

	require.NoError(t, player.Remove())
	a.step(2)
	fixture.Must(a.AddCharacter(physics.CharacterDef{}))
	a.setTier(governor.Tier{})
	a.step(20)
	assert.Greater(t, ways.Stats().Published, built)
	assert.Equal(t, 2, entities.Stats().Live)
}
