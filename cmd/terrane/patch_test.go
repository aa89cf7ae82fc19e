package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

func TestPatchGivesTheNewPackAndRefusesAnother(t *testing.T) {
	packs := os.DirFS(fixture.Must(os.Getwd()) + "/../../testdata/v1")
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", packs))
	succeed(t, "diff hill.pack everything.pack -o a.patch", "")
	succeed(t, "patch hill.pack a.patch -o made.pack", "")
	assert.Equal(t, fixture.Must(os.ReadFile("everything.pack")), fixture.Must(os.ReadFile("made.pack")))
	for line, want := range map[string]int{
		"patch made.pack a.patch -o b.pack": 1, "patch a.patch hill.pack -o b.pack": 1, "diff hill.pack none.pack -o b.patch": 1,
		"patch hill.pack a.patch -o a.patch": 2, "diff hill.pack made.pack -o made.pack": 2,
	} {
		status, _, _ := invoke(t, line, "")
		assert.Equal(t, want, status, line)
	}
	assert.NoFileExists(t, "b.pack")
}
