package bake

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

// victim names the folder to bake in, in the process that is to be killed.
const victim = "TERRANE_TEST_VICTIM"

func TestABakeThatIsKilledMidwayLeavesTheOldPackWhole(t *testing.T) {
	bake := func(dir, input string, opts Config) []byte {
		output := filepath.Join(dir, "w.pack")
		fixture.Must(fixture.Must(Gather([]string{filepath.Join(dir, input)}, Reading{})).Bake(t.Context(), output, opts))
		return fixture.Must(os.ReadFile(output))
	}
	if dir := os.Getenv(victim); dir != "" {
		bake(dir, "new.asc", Config{Progress: func(stage string, done, total int) {
			if stage == "writing landblocks" && done > 1 && done < total {
				fmt.Println("midway")
				_, _ = io.Copy(io.Discard, os.Stdin)
			}
		}})
		return
	}
	dir := filepath.Dir(folder(t, "old.obj", tetraOBJ, "new.asc", asc(40, 200, 24, slope)))
	old := bake(dir, "old.obj", Config{})

	baker := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), "-test.run=^"+t.Name()+"$")
	baker.Env = append(os.Environ(), victim+"="+dir)
	fixture.Must(baker.StdinPipe())
	said := bufio.NewReader(fixture.Must(baker.StdoutPipe()))
	require.NoError(t, baker.Start())
	require.Equal(t, "midway\n", fixture.Must(said.ReadString('\n')))
	require.NoError(t, baker.Process.Kill())
	require.Error(t, baker.Wait())

	assert.Equal(t, old, fixture.Must(os.ReadFile(filepath.Join(dir, "w.pack"))))
	assert.NotEqual(t, old, bake(dir, "new.asc", Config{}), "the next bake is not hindered")
}
