//go:build !wasm

package boltstore_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/store"
)

func TestAFileThatCannotGrowKeepsItsLastSaveAndCatchesUpWhenItCan(t *testing.T) {
	// The limit on files is the whole process's, and would stop the go command's log of the test.
	const limited = "TERRANE_TEST_LIMITED"
	if os.Getenv(limited) == "" {
		alone := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), limited+"=1")
		out, err := alone.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return
	}
	file := open(t, filepath.Join(t.TempDir(), "world.store"))
	saver := store.NewSaver(file)
	save := func(id uint64, bytes int) error {
		require.NoError(t, saver.Put(store.Record{Kind: "a", ID: id, Data: make([]byte, bytes)}))
		return saver.Save().Wait(t.Context())
	}
	require.NoError(t, save(1, 10))

	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 18, Max: limit.Max}))
	require.ErrorContains(t, save(2, 1<<20), "file too large")
	require.NoError(t, file.Check(t.Context()))
	assert.Len(t, fixture.Must(file.Find(t.Context(), "a", 1, 2)), 1)
	assert.Len(t, fixture.Must(saver.View().Find(t.Context(), "a", 1, 2)), 2)

	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, save(3, 10))
	assert.Len(t, fixture.Must(file.Find(t.Context(), "a", 1, 2, 3)), 3)
}
