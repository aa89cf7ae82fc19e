package ladder_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/ladder"
	"github.com/terrane/terrane/physics/governor"
)

var saving = ladder.Savings{Detail: true, Cap: true, Vaporise: true}

func TestAnOfficeHasOverAThousandParts(t *testing.T) {
	assert.Len(t, ladder.Office().Parts(), 1079)
}

// The work is counted, so these gates are the same on every machine.
func TestASmallSpreeKeepsItsMassWithinTheStepsGate(t *testing.T) {
	if testing.Short() {
		t.Skip("it fells two offices")
	}
	config := ladder.Spree()
	config.Buildings, config.Charges, config.Ticks, config.Workers, config.Counted = 2, 5, 240, 1, true
	rung, err := ladder.Measure(t.Context(), config)
	require.NoError(t, err)
	assert.Greater(t, rung.LeastDown, 0.9)
	assert.GreaterOrEqual(t, rung.Pieces, 2*800, "as many for each office as the whole spree needs")
	assert.Greater(t, rung.Settled, 100)
	assert.Positive(t, rung.StandIns)
	assert.LessOrEqual(t, rung.Vaporised, 0.25)
	assert.LessOrEqual(t, rung.StepMs.P95, ladder.StepGate.Seconds()*1000)
	assert.InDelta(t, governor.Desktop().Debris, rung.Awake, 200, "the cap is filled, and kept")
	assert.Positive(t, rung.Impacts)
}

func TestMoreOfficesMakeMoreRubble(t *testing.T) {
	if testing.Short() {
		t.Skip("it fells five offices")
	}
	var rubble []int
	for _, offices := range []int{2, 3} {
		rung, err := ladder.Measure(t.Context(), ladder.Config{Buildings: offices, Savings: saving, Ticks: 70, Whole: true, Counted: true})
		require.NoError(t, err)
		assert.Greater(t, rung.LeastDown, 0.5)
		assert.LessOrEqual(t, rung.Vaporised, 0.25)
		rubble = append(rubble, rung.Rubble)
	}
	assert.Greater(t, rubble[1], rubble[0]+300)
}

func TestABadRungIsRefused(t *testing.T) {
	for _, config := range []ladder.Config{{}, {Buildings: 101}, {Buildings: 1, Ticks: -1}, {Buildings: 1, Ticks: math.MaxInt}, {Buildings: 1, Workers: -1}, {Buildings: 1, Charges: 11}} {
		_, err := ladder.Measure(t.Context(), config)
		assert.ErrorIs(t, err, collision.ErrArgument, config)
	}
}

func BenchmarkTopRung(b *testing.B) {
	for b.Loop() {
		rung, err := ladder.Measure(b.Context(), ladder.Config{Buildings: 25, Savings: saving})
		require.NoError(b, err)
		b.Logf("%+v", rung)
	}
}

func BenchmarkSpree(b *testing.B) {
	for b.Loop() {
		rung, err := ladder.Measure(b.Context(), ladder.Spree())
		require.NoError(b, err)
		b.Logf("%+v", rung)
	}
}
