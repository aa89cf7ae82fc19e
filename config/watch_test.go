package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/internal/fixture"
)

const capped = "# Ours.\nversion = 1\n[streaming]\nbudget_ms = 3\nresident_mib = 512\n\n[governor]\nmax_debris = 700\n"

// watched is a world and a watcher whose polls the test makes.
type watched struct {
	*testing.T
	*Watcher
	world *terrane.World
}

func watch(t *testing.T, path string) watched {
	w := watched{t, fixture.Must(newWatcher(path)), fixture.Must(terrane.New(nil, terrane.Config{}))}
	t.Cleanup(func() { assert.NoError(t, w.world.Close()) })
	require.True(t, fixture.Must(w.Apply(w.world)))
	return w
}

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

// wait polls for as long as any text is doubted, and returns the complaints.
func (w watched) wait() (errs []error) {
	for range 2 * doubtfulPolls {
		w.poll()
		if _, err := w.Apply(w.world); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

func (w watched) has(budget time.Duration, mib int64) {
	w.Helper()
	b, maxBytes := w.world.Streamer().Budget()
	assert.Equal(w, [2]int64{int64(budget), mib}, [2]int64{int64(b.Time / time.Millisecond), maxBytes >> 20})
}

func TestAWriterThatStallsAtAnyByteDropsNoSetting(t *testing.T) {
	for _, text := range []string{capped, strings.ReplaceAll(capped, "\n", "\r\n"), "\xff\xfe" + strings.Join(strings.Split(capped, ""), "\x00") + "\x00"} {
		path := filepath.Join(t.TempDir(), "terrane.toml")
		write(t, path, text)
		w := watch(t, path)
		for size := range len(text) {
			write(t, path, text[:size])
			assert.LessOrEqual(t, len(w.wait()), 1)
			w.has(3, 512)
			require.Equal(t, 700, w.world.Governor().Levers().Debris, "%q", text[:size])
			write(t, path, text)
			require.Empty(t, w.wait())
		}
	}
}

func TestHalfOfAnEditIsNotTakenAndTheWholeIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terrane.toml")
	write(t, path, capped)
	w := watch(t, path)
	write(t, path, "[streaming]\ncompletions = 9\nbudget_ms = 5\n")
	assert.ErrorContains(t, w.wait()[0], "half written, since resident_mib is gone")
	w.has(3, 512)
	require.NoError(t, os.Remove(path))
	assert.ErrorIs(t, w.wait()[0], os.ErrNotExist)
	write(t, path, capped[:strings.Index(capped, "resident")])
	assert.Len(t, w.wait(), 1)
	w.has(3, 512)
	write(t, path, strings.Replace(capped, "= 3", "= 5", 1))
	assert.Empty(t, w.wait())
	w.has(5, 512)
}

func TestAKeyCanBeGivenItsDefaultAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terrane.toml")
	write(t, path, capped)
	w := watch(t, path)
	write(t, path, strings.Replace(capped, "budget_ms = 3\n", "", 1))
	assert.Empty(t, w.wait())
	w.has(2, 512)
	write(t, path, strings.Replace(capped, "resident", "# resident", 1))
	assert.Empty(t, w.wait())
	w.has(3, 0)
	write(t, path+"~", "version = 1\n")
	require.NoError(t, os.Rename(path+"~", path))
	assert.Empty(t, w.wait())
	w.has(2, 0)
}

func TestThePathIsFollowedThroughNewFoldersAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	edit := func(folder, ms string) { write(t, folder+"/terrane.toml", strings.Replace(capped, "= 3", "= "+ms, 1)) }
	edit("a", "3")
	if err := os.Symlink("a", "current"); err != nil {
		t.Skip(err)
	}
	w := watch(t, "current/terrane.toml")

	require.NoError(t, os.Rename("a", "old"))
	assert.Len(t, w.wait(), 1)
	edit("a", "4")
	assert.Empty(t, w.wait())
	w.has(4, 512)

	edit("b", "5")
	require.NoError(t, os.Symlink("b", "next"))
	require.NoError(t, os.Rename("next", "current"))
	assert.Empty(t, w.wait())
	w.has(5, 512)
	edit("b", "6")
	assert.Empty(t, w.wait())
	w.has(6, 512)
}
