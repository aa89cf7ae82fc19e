package main

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction/ladder"
	"github.com/terrane/terrane/internal/fixture"
)

func TestTheLadderReportsEachRungWithAndWithoutSavings(t *testing.T) {
	fixture.SkipUnderRace(t)
	var out, errs bytes.Buffer
	climb := func(args ...string) int {
		out.Reset()
		return execute(append([]string{"ladder", "--ticks", "8", "--whole"}, args...), &streams{t.Context(), nil, &out, &errs})
	}
	require.Zero(t, climb("--json", "--buildings", "2,1"), errs.String())
	var report ladderReport
	require.NoError(t, json.Unmarshal(out.Bytes(), &report))
	require.Len(t, report.Rungs, 2)
	assert.Equal(t, 2, report.Rungs[1].Buildings)
	assert.Positive(t, report.Rungs[1].StepMs.P95)
	assert.Positive(t, report.WithoutSavings[0].Pieces)
	assert.Greater(t, 2*report.WithoutSavings[1].Down, report.WithoutSavings[0].Down, "more comes down of two offices than of one")
	require.Zero(t, climb("--buildings", "1", "--only-on", "--each"))
	assert.Contains(t, out.String(), "vaporise")
	assert.Equal(t, 2, climb("--buildings", "0"))

	require.Zero(t, climb("--spree", "--json", "--buildings", "1"), errs.String())
	var spree struct{ Spree ladder.Rung }
	require.NoError(t, json.Unmarshal(out.Bytes(), &spree))
	assert.Equal(t, 2, spree.Spree.Charges)
	assert.Positive(t, spree.Spree.Pieces)
	assert.Positive(t, spree.Spree.Vaporised)
	assert.Equal(t, 2, climb("--spree", "--each"))
}
