package destruction_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/internal/fixture"
)

// victim names the file to save, in the process that is to be killed.
const victim = "TERRANE_TEST_VICTIM"

// dieOnWriting has the kernel kill this process when a file that it writes would pass some size.
func dieOnWriting(t *testing.T, size int) {
	var byDefault [4]uint64 // a sigaction. Go's own handler would turn the signal into an error.
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGXFSZ), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
	require.Zero(t, errno)
	must(syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}))
	must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: uint64(size)}))
}

func TestASaveThatIsKilledMidwayLeavesTheOldFileWhole(t *testing.T) {
	next := fixture.Must(destruction.ReadFile("../testdata/v1/small.overlay"))
	if path := os.Getenv(victim); path != "" {
		dieOnWriting(t, len(fixture.Must(next.MarshalBinary()))/2)
		must(next.WriteFile(path))
		return
	}
	s, path := furnished(t), filepath.Join(t.TempDir(), "damage")
	s.blast(v(45, 3, 50), 1)
	must(s.Overlay().WriteFile(path))

	saver := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), "-test.run=^"+t.Name()+"$")
	saver.Env = append(os.Environ(), victim+"="+path)
	require.ErrorContains(t, saver.Run(), "signal: "+syscall.SIGXFSZ.String())

	assert.Equal(t, s.Overlay().Hash(), fixture.Must(destruction.ReadFile(path)).Hash())
	require.NoError(t, next.WriteFile(path), "the next save is not hindered")
	assert.Equal(t, next.Hash(), fixture.Must(destruction.ReadFile(path)).Hash())
}
