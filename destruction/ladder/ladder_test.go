package ladder_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/ladder"
)

var saving = ladder.Savings{Detail: true, Cap: true, Vaporise: true}

func TestAnOfficeHasOverAThousandParts(t *testing.T) {
	assert.Len(t, ladder.Office().Parts(), 1079)
}

func TestOverHalfOfAnOfficeComesDown(t *testing.T) {
	if testing.Short() {
		t.Skip("it steps 400 bodies for eight seconds")
	}
	rung, err := ladder.Measure(t.Context(), ladder.Config{Buildings: 1, Whole: true, Savings: ladder.Savings{Vaporise: true}})
	require.NoError(t, err)
	assert.Greater(t, rung.LeastDown, 0.5)
	assert.Positive(t, rung.Impacts)
	assert.Positive(t, rung.Rubble)
}

func TestABadRungIsRefused(t *testing.T) {
	for _, config := range []ladder.Config{{}, {Buildings: 101}, {Buildings: 1, Ticks: -1}, {Buildings: 1, Ticks: math.MaxInt}, {Buildings: 1, Workers: -1}} {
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
