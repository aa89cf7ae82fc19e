package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePlayerWalksAndItsRayHitsTheGroundAhead(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	require.Len(t, lines, 4)
	var x, y, z, distance float64
	_, err := fmt.Sscanf(lines[3], "at {%f %f %f}: hit, terrain after %f m", &x, &y, &z, &distance)
	require.NoError(t, err, lines[3])
	assert.Greater(t, x, 96.0)
	assert.Greater(t, y, 5.0, "it was put on top of the ground")
	assert.InDelta(t, 3.6, distance, 1.5)
}

func TestTheWholeLoopIsUnderSixtyLines(t *testing.T) {
	source, err := os.ReadFile("main.go")
	require.NoError(t, err)
	assert.Less(t, strings.Count(string(source), "\n"), 60)
}
