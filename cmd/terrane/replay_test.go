package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func invoke(t *testing.T, line, input string) (status int, out, complaint string) {
	var stdout, stderr strings.Builder
	status = execute(strings.Fields(line), &streams{t.Context(), strings.NewReader(input), &stdout, &stderr})
	return status, stdout.String(), stderr.String()
}

func TestRunEndsWithAStatusThatSaysWhatWentWrong(t *testing.T) {
	status, out, complaint := invoke(t, "run empty", `{"op":"get","id":"x"}`+"\n"+`{"op":"settle"}`)
	assert.Equal(t, 1, status)
	assert.Equal(t, `{"error":"get: nothing has the id \"x\""}`+"\n"+`{"frames":1}`+"\n", out)
	assert.Equal(t, "terrane: standard input: line 1: get: nothing has the id \"x\"\n", complaint)
	for line, want := range map[string]int{"run": 0, "--help": 0, "run --wat": 2, "": 2, "run missing.pack": 1, "run --script missing": 1} {
		status, _, _ := invoke(t, line, "")
		assert.Equal(t, want, status, line)
	}
}

func TestReplayVerifiesSeeksComparesAndChecksItsWorld(t *testing.T) {
	t.Chdir(t.TempDir())
	bake := func(height int, pack string) {
		require.NoError(t, os.WriteFile("a.obj", fmt.Appendf(nil, "v 0 %d 0\nv 90 0 0\nv 0 0 90\nf 1 2 3\n", height), 0o600))
		status, _, _ := invoke(t, "bake a.obj -o "+pack, "")
		require.Zero(t, status)
	}
	bake(0, "w.pack")
	bake(1, "other.pack")
	var last string
	for _, speed := range []int{2, 1} {
		status, out, _ := invoke(t, fmt.Sprintf("run w.pack --record %d.rec", speed), fmt.Sprintf(`
			{"op":"observer","id":"eye","pos":[9,0,9],"far":1}
			{"op":"body","id":"ball","shape":{"sphere":1},"pos":[9,3,9]}
			{"op":"step","ticks":40}
			{"op":"set","id":"ball","vel":[%d,0,0]}
			{"op":"step","ticks":40}
			{"op":"hash"}`, speed))
		require.Zero(t, status)
		last = out
	}
	replay := func(flags string, wantStatus int) (report replayReport) {
		status, out, complaint := invoke(t, "replay "+flags, "")
		require.Equal(t, wantStatus, status, complaint)
		require.NoError(t, json.Unmarshal([]byte(out), &report))
		return report
	}
	whole := replay("1.rec", 0)
	assert.Equal(t, replayReport{Ticks: 80, Hash: whole.Hash, Verified: true}, whole)
	assert.Contains(t, last, whole.Hash)
	assert.Equal(t, replay("1.rec --seek 40", 0), replay("2.rec --seek 40", 0))
	assert.Equal(t, "tick 41: ball: body.velocity.X is 1, against 2", replay("1.rec --against 2.rec", 1).Difference.String())

	status, _, complaint := invoke(t, "replay 1.rec --world other.pack", "")
	assert.Equal(t, 1, status)
	assert.Regexp(t, `wrong world: it was made on ".*w\.pack"`, complaint)

	file, err := os.ReadFile("1.rec")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("cut.rec", file[:len(file)-60], 0o600))
	cut := replay("cut.rec", 0)
	assert.True(t, cut.CutShort && cut.Ticks > 0 && cut.Ticks < 80, "%+v", cut)
}
