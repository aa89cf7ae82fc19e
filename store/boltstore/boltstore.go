//go:build !wasm

// Package boltstore keeps a world's records in one file, with nothing to set up. It is the [store.Store] for a save game,
// or for a world on one server.
package boltstore

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/terrane/terrane/store"
)

var (
	// ErrInUse is wrapped by the error for a file that is open already, in this process or another.
	ErrInUse = errors.New("the store is in use")
	// ErrNotStore is wrapped by the error for a file that is something else. It is left as it was.
	ErrNotStore = errors.New("not a terrane store")
)

// Version is that of the files which this release writes.
const Version = 1

// lockWait lets a process that is ending give up the file.
const lockWait = 500 * time.Millisecond

// Store is an open file. Any number of goroutines may use it.
type Store struct {
	db   *bolt.DB
	path string
}

// Open opens the store at a path, and makes it if there is no file.
func Open(path string) (*Store, error) { return open(path, false) }

// OpenReadOnly opens a store that exists, and never changes it. Any number may, while none has it open to write.
func OpenReadOnly(path string) (*Store, error) { return open(path, true) }

// Is reports whether a file begins as a store does.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const pageHeader, magic = 16, 0xED0CDAED
	var start [pageHeader + 4]byte
	_, err = file.ReadAt(start[:], 0)
	return err == nil && binary.NativeEndian.Uint32(start[pageHeader:]) == magic
}

func open(path string, readOnly bool) (*Store, error) {
	s := &Store{path: path}
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || readOnly) && !Is(path) {
		return nil, fmt.Errorf("%s: %w", path, ErrNotStore)
	}
	// The free pages are read only once the file is known to be whole, which takes a read-only look first.
	if !readOnly && Is(path) {
		look, err := open(path, true)
		if err != nil {
			return nil, err
		}
		if err := look.Close(); err != nil {
			return nil, err
		}
	}
	err := s.guarded(context.Background(), func() (err error) {
		s.db, err = bolt.Open(path, 0o666, &bolt.Options{Timeout: lockWait, ReadOnly: readOnly, FreelistType: bolt.FreelistMapType})
		if err != nil {
			return err
		}
		return s.prepare()
	})
	if err != nil {
		if s.db != nil {
			_ = s.db.Close() // the first error says more
		}
		return nil, err
	}
	return s, nil
}

// prepare checks the file's size and version, and gives a new one its buckets.
func (s *Store) prepare() error {
	info, err := os.Stat(s.path)
	if err != nil {
		return err
	}
	fresh := false
	err = s.db.View(func(tx *bolt.Tx) error {
		if info.Size() < tx.Size() {
			return fmt.Errorf("%w: it is cut short, at %d bytes of %d", store.ErrDamaged, info.Size(), tx.Size())
		}
		first, _ := tx.Cursor().First()
		if fresh = first == nil; fresh {
			return nil
		}
		return checkVersion(tx)
	})
	if err != nil || !fresh || s.db.IsReadOnly() {
		return err
	}
	if err := s.db.Update(createBuckets); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(s.path)); err == nil {
		_ = dir.Sync() // so that the new name survives a power cut, where the system can promise that
		_ = dir.Close()
	}
	return nil
}

func checkVersion(tx *bolt.Tx) error {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return ErrNotStore
	}
	if version := meta.Get(versionKey); !bytes.Equal(version, []byte{Version}) {
		return fmt.Errorf("%w: the store is version %d, and this terrane reads version %d", store.ErrVersion, version, Version)
	}
	return nil
}

// guarded runs a call of bbolt's, which panics or faults on a damaged page, and gives its errors the store's names.
func (s *Store) guarded(ctx context.Context, do func() error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s: %w: %v", s.path, store.ErrDamaged, fault)
		}
	}()
	switch err = do(); {
	case err == nil || errors.As(err, new(*os.PathError)):
		return err
	case errors.Is(err, bolterrors.ErrTimeout):
		err = fmt.Errorf("%w: another process has it open, or this one does", ErrInUse)
	case errors.Is(err, bolterrors.ErrDatabaseNotOpen):
		err = store.ErrClosed
	case errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrChecksum):
		err = fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// Close implements [store.Store].
func (s *Store) Close() error { return s.db.Close() }
