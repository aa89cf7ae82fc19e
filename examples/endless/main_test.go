package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// At x the ground is 6·sin(x/50) high, the wall's face is at 54.5, and a crater is 5 m deep.
func TestEditsStopAndDropThePlayerAndTheCraterOutlivesItsLandblocks(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out))
	assert.Equal(t, `spawned: at {50.0 0.0 5.1} in [0,0]
walked into a wall: at {54.1 0.0 5.3} in [0,0]
walked on without it: at {64.1 0.0 5.8} in [1,0]
fell into a crater: at {64.1 0.0 0.8} in [1,0]
went far away: at {10000000.0 0.0 -0.4} in [156250,0]
from there the ground at home is unknown, and the sky over it is clear
came back to the crater: at {64.1 0.0 0.8} in [1,0]
`, out.String())
}
