// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// draftMode is not that of os.CreateTemp, whose files a web server could not read.
const draftMode = 0o666

// Replace has write fill a new file beside path, and renames it to path once it is safely on disk.
func Replace(path string, write func(io.WriterAt) error) error {
	target := path
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s: the output must be a regular file", path)
	} else if err == nil {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(target), ".terrane-"+rand.Text()+".tmp")
	file, link, err := openDraft(draft)
	if err != nil {
		return asOutput(err, draft, path)
	}
	defer os.Remove(draft)

	if err = write(file); err == nil && old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = link()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(draft, target)
	}
	return asOutput(err, draft, path)
}

func openNamedDraft(name string) (file *os.File, link func() error, err error) {
	file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, draftMode)
	return file, func() error { return nil }, err
}

// asOutput makes an error about the draft name the file that the user asked for.
func asOutput(err error, draft, path string) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Path == draft {
		return &fs.PathError{Op: "write", Path: path, Err: fault.Err}
	}
	return err
}
