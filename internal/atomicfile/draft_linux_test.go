package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAWriteUnderWayHasNoFileToLeaveBehind(t *testing.T) {
	dir := t.TempDir()
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY, 0o600)
	if err != nil {
		t.Skip("this file system has no unnamed files:", err)
	}
	require.NoError(t, unix.Close(fd))

	path := filepath.Join(dir, "w.pack")
	require.NoError(t, Replace(path, func(file io.WriterAt) error {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, entries)
		_, err = file.WriteAt([]byte("new"), 0)
		return err
	}))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))
}
