package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

func TestNoOutputWritesOverAPackOrAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("floor.obj", []byte("v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n"), 0o666))
	require.NoError(t, os.WriteFile("script", []byte(`{"op":"settle"}`), 0o666))
	require.NoError(t, os.WriteFile("settings", []byte("# defaults\n"), 0o666))
	output(t, 0, "bake", "floor.obj", "-o", "world.pack")
	output(t, 0, "bake", "floor.obj", "-o", "world")
	for line, file := range map[string]string{
		"export world --at 1,1 -o ./world":        "world",
		"export --at 1,1 -o world.pack":           "world.pack",
		"run --record world.pack":                 "world.pack",
		"run world --record world":                "world",
		"run --script script --record script":     "script",
		"run --config settings --record settings": "settings",
		"soak --record world.pack":                "world.pack",
		"soak world --record world":               "world",
		"soak world --save-work world":            "world",
	} {
		before := fixture.Must(os.ReadFile(file))
		status, _, complaint := invoke(t, line, "")
		assert.Equal(t, 2, status, line)
		assert.Contains(t, complaint, "name another file", line)
		require.Equal(t, before, fixture.Must(os.ReadFile(file)), line)
	}
	for range 2 {
		output(t, 0, "run", "world", "--script", "script", "--record", "again.rec")
	}
}
