package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/soak"
)

func TestSoakRefusesBadInputBeforeItRuns(t *testing.T) {
	missing, file := filepath.Join(t.TempDir(), "missing"), filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, []byte("{}"), 0o666))
	for _, c := range []struct {
		args   []string
		status int
		cause  string
	}{
		{[]string{"empty"}, 1, "no source"},
		{[]string{missing}, 1, missing},
		{[]string{"--baseline", missing}, 1, missing},
		{[]string{"--work", file}, 1, "0 checkpoints"},
		{[]string{"--report", file}, 1, file},
		{[]string{"--profile", "disk"}, 2, "cpu"},
	} {
		var out, errs strings.Builder
		assert.Equal(t, c.status, execute(append([]string{"soak"}, c.args...), &streams{t.Context(), nil, &out, &errs}), c.args)
		assert.Contains(t, errs.String(), c.cause)
		assert.Empty(t, out.String())
	}
}

func TestAReportNamesItsWorldWithoutFoldersOrSecrets(t *testing.T) {
	for _, world := range []string{"isle.pack", filepath.Join("some", "where", "isle.pack"), "https://me:secret@example.com/a/isle.pack?key=b/c"} {
		assert.Equal(t, "isle.pack", inspectorOf(world).Name)
	}
}

func TestAFailedSoakIsReportedAndIsNoBaseline(t *testing.T) {
	var out strings.Builder
	dir := t.TempDir()
	command := soakCmd{Report: dir, SaveWork: filepath.Join(dir, "work.json")}
	assert.ErrorContains(t, command.deliver(&soak.Report{Failures: []string{"too slow"}}, &streams{out: &out}), "too slow")
	assert.Contains(t, out.String(), "FAILED")
	assert.FileExists(t, filepath.Join(dir, "report.json"))
	assert.NoFileExists(t, command.SaveWork)

	require.NoError(t, command.deliver(&soak.Report{Passed: true}, &streams{out: &out}))
	assert.FileExists(t, command.SaveWork)
}
