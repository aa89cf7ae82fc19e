package chaos

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	seed  = flag.Uint64("seed", 0, "the first seed")
	seeds = flag.Uint64("seeds", 4, "how many seeds to run, each in a world of its own")
	ticks = flag.Int("ticks", 200, "the least ticks for each seed")
)

func TestChaos(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs whole worlds for some seconds")
	}
	for i := range *seeds {
		s := settingOf(*seed + i)
		t.Run(s.String(), func(t *testing.T) {
			done, err := abuse(s, *ticks, t.TempDir(), nil)
			require.NoError(t, err)
			t.Log(done)
			for _, what := range []string{"loaded", "unloaded", "awake", "parked", "restore", "replay", "blast", "teleport", "water entered", "water left", "entity arrived", "entity left", "tile compared", "walker walking"} {
				assert.Positive(t, done[what], what)
			}
		})
	}
}
