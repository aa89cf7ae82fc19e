package replay_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
)

var (
	update     = flag.Bool("update", false, "write the golden hashes of a new version of the simulation")
	resume     = flag.String("resume", "", "a snapshot of the golden scene to go on from, in place of the start")
	emulated   = flag.Bool("emulated", false, "the test binary runs under an emulator, and so cannot start itself again")
	goldenFile = filepath.Join("..", "testdata", "golden", fmt.Sprintf("golden-%d.txt", physics.SimulationVersion))
)

// listing has a line for each hundredth tick.
func listing(first int, hashes []uint64) (text string) {
	for i := 99; i < len(hashes); i += 100 {
		text += fmt.Sprintf("%d %016x\n", first+i+1, hashes[i])
	}
	return text
}

// readText undoes the line ends of a checkout on Windows.
func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(bytes.ReplaceAll(text, []byte("\r"), nil))
}

const hint = "if the simulation was meant to change, see docs/replay.md"

// goOn restores the golden scene from a file into another world, and checks the rest of the run.
func goOn(t *testing.T, file []byte) {
	g := newGame(t, lockstep, 4)
	require.NoError(t, g.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), bytes.NewReader(file), g.World))))
	g.follow()
	assert.Contains(t, readText(t, goldenFile), listing(1500, g.run(1500)), hint)
}

// CI runs this on each kernel and CPU, against the one file of hashes.
func TestGoldenSceneGivesTheSameBits(t *testing.T) {
	if *resume != "" {
		goOn(t, fixture.Must(os.ReadFile(*resume)))
		return
	}
	if testing.Short() {
		t.Skip("it runs 9,000 ticks")
	}
	g := newGame(t, lockstep, 1)
	var middle terrane.Snapshot
	first := g.run(1500)
	require.NoError(t, g.Save(&middle))
	second := g.run(1500)
	if *update {
		require.NoError(t, os.WriteFile(goldenFile, []byte(listing(0, append(first, second...))), 0o666))
	}
	require.Equal(t, readText(t, goldenFile), listing(0, append(first, second...)), hint)

	// The scene must do what it is for.
	assert.Greater(t, fixture.Must(g.car.Motion()).Position.Z, 10*grid.Side())
	assert.Greater(t, g.Streamer().Stats().Commits, uint64(200))
	assert.Less(t, fixture.Must(g.boxes[55].Motion()).Position.Y, 3.0)

	assert.Greater(t, g.ruin.Stats().Made, uint64(10))
	assert.True(t, g.froze)
	require.NoError(t, g.Restore(&middle))
	assert.Equal(t, second, g.run(1500), "restored")
	assert.Equal(t, append(first, second...), newGame(t, lockstep, 4).run(3000), "with 4 workers")

	var file bytes.Buffer
	require.NoError(t, replay.WriteSnapshot(&file, &middle, g.World, "downs"))
	if runtime.GOARCH == "wasm" || *emulated {
		goOn(t, file.Bytes())
		return
	}
	path := filepath.Join(t.TempDir(), "middle.snapshot")
	require.NoError(t, os.WriteFile(path, file.Bytes(), 0o666))
	out, err := exec.Command(os.Args[0], "-test.run", t.Name(), "-resume", path).CombinedOutput()
	assert.NoError(t, err, "in a fresh process: %s", out)
}
