package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openDraft returns a file that has no name until link is called, so that a killed program leaves nothing behind.
// Where the file system has no such files, it is named from the start.
func openDraft(name string) (file *os.File, link func() error, err error) {
	fd, err := unix.Open(filepath.Dir(name), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, draftMode)
	if err != nil {
		return openNamedDraft(name)
	}
	file, self := os.NewFile(uintptr(fd), name), fmt.Sprint("/proc/self/fd/", fd)
	if _, err := os.Stat(self); err != nil {
		_ = file.Close() // nothing was written
		return openNamedDraft(name)
	}
	return file, func() error {
		if err := unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &fs.PathError{Op: "link", Path: name, Err: err}
		}
		return nil
	}, nil
}
