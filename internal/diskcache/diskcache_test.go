package diskcache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const maxBytes = 64 * sector

func open(t *testing.T, folder string) *Cache {
	c, err := Open(folder, maxBytes)
	require.NoError(t, err)
	return c
}

func value(n byte) []byte { return bytes.Repeat([]byte{n}, 1000) }

func size(t *testing.T, folder string) int64 {
	entries, err := os.ReadDir(folder)
	assert.NoError(t, err)
	return int64(len(entries)) * sector
}

func TestWhatIsInUseOutlastsTheRestUnderTheCap(t *testing.T) {
	folder := t.TempDir()
	c, other := open(t, folder), open(t, folder)
	c.Pin(Key{0})
	for n := range byte(200) {
		require.NoError(t, c.Put(Key{n}, value(n)))
		if n%4 == 0 {
			require.NoError(t, other.Put(Key{n, 1}, value(n)))
		}
		c.Get(Key{1})
		require.LessOrEqual(t, size(t, folder), int64(maxBytes))
	}
	for _, n := range []byte{0, 1, 170, 199} {
		assert.Equal(t, value(n), c.Get(Key{n}))
	}
	assert.Nil(t, c.Get(Key{2}))
}

func TestWhatAKillLeavesIsNeverRead(t *testing.T) {
	folder := t.TempDir()
	c := open(t, folder)
	require.NoError(t, c.Put(Key{1}, value(1)))
	whole, err := os.ReadFile(c.path(Key{1}))
	require.NoError(t, err)
	for _, torn := range [][]byte{nil, whole[:500], make([]byte, len(whole)), whole} {
		require.NoError(t, os.WriteFile(c.path(Key{2}), torn, 0o600))
		assert.Nil(t, c.Get(Key{2}))
	}

	draft, foreign, old := c.path(Key{3})+".ABC", filepath.Join(folder, "save.dat"), time.Now().Add(-time.Hour)
	for _, path := range []string{draft, foreign} {
		require.NoError(t, os.WriteFile(path, make([]byte, maxBytes/2), 0o600))
		require.NoError(t, os.Chtimes(path, old, old))
	}
	assert.Equal(t, value(1), open(t, folder).Get(Key{1}))
	assert.NoFileExists(t, draft)
	assert.FileExists(t, foreign)
}

func TestTrimmingSparesADraftThatIsBeingWritten(t *testing.T) {
	c := open(t, t.TempDir())
	draft := c.path(Key{200}) + ".ABC"
	require.NoError(t, os.WriteFile(draft, value(200), 0o600))
	for n := range byte(200) {
		require.NoError(t, c.Put(Key{n}, value(n)))
	}
	require.Nil(t, c.Get(Key{0}), "later values have been dropped")
	assert.FileExists(t, draft)
}

func TestUsersOfOneFolderNeverSeeHalfAValue(t *testing.T) {
	folder := t.TempDir()
	var users sync.WaitGroup
	for range 2 {
		c := open(t, folder)
		users.Go(func() {
			for i := range 400 {
				n := byte(i * 7 % 90)
				if got := c.Get(Key{n}); got != nil {
					assert.Equal(t, value(n), got)
				}
				assert.NoError(t, c.Put(Key{n}, value(n)))
			}
		})
	}
	users.Wait()
	assert.LessOrEqual(t, size(t, folder), int64(maxBytes))
}
