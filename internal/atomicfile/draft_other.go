//go:build !linux

package atomicfile

import "os"

func openDraft(name string) (file *os.File, link func() error, err error) {
	return openNamedDraft(name)
}
