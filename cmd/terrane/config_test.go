package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunTakesItsGovernorFromAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terrane.toml")
	run := func(settings, script string) (int, []string, string) {
		require.NoError(t, os.WriteFile(path, []byte(settings), 0o666))
		var out, faults strings.Builder
		status := execute([]string{"run", "empty", "--config", path}, &streams{t.Context(), strings.NewReader(script), &out, &faults})
		return status, strings.Split(out.String(), "\n"), faults.String()
	}
	status, replies, _ := run("[governor]\nmax_physics_stride = 4", `{"op":"load","factor":0.25}
		{"op":"stats"}
		{"op":"load"}
		{"op":"load","factor":2}
		{"op":"load","factor":null}
		{"op":"stats"}`)
	assert.Equal(t, 1, status)
	assert.Contains(t, replies[1], `"loadFactor":0.25,"physicsStride":4`)
	assert.Contains(t, replies[2], "must be a number, or null")
	assert.Contains(t, replies[3], "at most 1")
	assert.Contains(t, replies[5], `"loadFactor":1,"physicsStride":1`)

	status, _, faults := run("[governor]\nmax_physics_stride = 5", "")
	assert.Equal(t, 1, status)
	assert.Equal(t, "terrane: "+path+": governor.max_physics_stride must be from 1 to 4, not 5\n", faults)
}
