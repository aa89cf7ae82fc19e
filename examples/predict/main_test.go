package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheBlastIsMispredictedAndOneCorrectionMendsIt(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out))
	assert.Equal(t, `tick 100 was mispredicted: replayed 12 ticks, and moved the player 1.5 m
after tick 300 the client is 0.000000 m from the server
`, out.String())
}
