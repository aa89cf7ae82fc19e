// Package diskcache keeps small values in a folder, under a cap on their size, and drops the least recently used first.
//
// Any number of processes may share a folder, and any may be killed. There is no lock and no list to fall out of step: each value
// is one file with a checksum, which gets its name only once it is whole, and whose time says when it was last used.
package diskcache

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// Key names a value. It is its file's name, so it should be a hash.
type Key [16]byte

const (
	sumSize = 8
	// sector is what a file's size is rounded up to, as on most disks.
	sector = 4 << 10
	// A process looks at the folder each time that it has written one share of the cap, and trims it to leave two shares free.
	// So two processes that write at once stay under the cap.
	shares = 16
	// abandonedAfter is the age at which a draft is taken to be that of a process that was killed.
	abandonedAfter = time.Minute
)

// ownFile matches the names of values and of their drafts. Nothing else in the folder is counted or removed.
var ownFile = regexp.MustCompile(`^[0-9a-f]{32}\.terrane(\.\w+)?$`)

// Cache is one process's way to a folder. Any number of goroutines may use it at once.
type Cache struct {
	folder   string
	maxBytes int64

	mu sync.Mutex
	// written is the bytes that this process has added since it last trimmed the folder.
	written int64
	pinned  map[Key]bool
}

// Open makes the folder if it is new, and trims it to the cap.
func Open(folder string, maxBytes int64) (*Cache, error) {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, err
	}
	c := &Cache{folder: folder, maxBytes: maxBytes, pinned: map[Key]bool{}}
	_ = c.trim() // a folder that cannot be changed can still be read
	return c, nil
}

// Room returns how much the cache is sure to keep, counted by [Cost].
func (c *Cache) Room() int64 { return c.maxBytes - 2*(c.maxBytes/shares) }

// Cost returns what a value of some size counts for against the cap.
func Cost(size int) int64 { return onDisk(int64(size) + sumSize) }

func onDisk(size int64) int64 { return max(1, (size+sector-1)/sector) * sector }

func (c *Cache) path(key Key) string {
	return filepath.Join(c.folder, hex.EncodeToString(key[:])+".terrane")
}

func checksum(key Key, value []byte) uint64 { return xxh3.HashSeed(value, xxh3.Hash(key[:])) }

// Get returns a value, or nil if it is missing or damaged.
func (c *Cache) Get(key Key) []byte {
	data, err := os.ReadFile(c.path(key))
	size := len(data) - sumSize
	if err != nil || size < 0 || binary.LittleEndian.Uint64(data[size:]) != checksum(key, data[:size]) {
		return nil
	}
	c.touch(key)
	return data[:size]
}

func (c *Cache) touch(key Key) {
	now := time.Now()
	_ = os.Chtimes(c.path(key), now, now) // at worst the value is dropped too soon
}

// Put stores a value, which should cost at most a sixteenth of the cap. It does not wait for the disk: what a power cut tears
// fails its checksum.
func (c *Cache) Put(key Key, value []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.written+Cost(len(value)) > c.maxBytes/shares {
		if err := c.trim(); err != nil {
			return err
		}
	}
	c.written += Cost(len(value))
	draft := c.path(key) + "." + rand.Text()
	err := os.WriteFile(draft, binary.LittleEndian.AppendUint64(slices.Clip(value), checksum(key, value)), 0o600)
	if err == nil {
		err = os.Rename(draft, c.path(key))
	}
	if err != nil {
		_ = os.Remove(draft) // it may not have been made
		return err
	}
	c.touch(key) // the file system's own clock is too coarse to order values
	return nil
}

// Delete removes a value, if it can.
func (c *Cache) Delete(key Key) { _ = os.Remove(c.path(key)) }

// Pin says that a value is in use until Close, though it is not read again.
func (c *Cache) Pin(key Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pinned[key] = true
}

// Close marks the pinned values as used just now.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.touchPinned()
}

func (c *Cache) touchPinned() {
	for key := range c.pinned {
		c.touch(key)
	}
}

// trim removes abandoned drafts, and then the oldest values until the rest fit in Room.
func (c *Cache) trim() error {
	c.touchPinned()
	if err := os.MkdirAll(c.folder, 0o700); err != nil { // the user may have cleared the cache meanwhile
		return err
	}
	entries, err := os.ReadDir(c.folder)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	var total int64
	for _, entry := range entries {
		name := ownFile.FindStringSubmatch(entry.Name())
		if name == nil {
			continue
		}
		info, err := entry.Info()
		if err != nil || name[1] != "" && time.Since(info.ModTime()) > abandonedAfter && c.remove(info) == nil {
			continue
		}
		total += onDisk(info.Size())
		if name[1] == "" { // another process may be about to name its draft
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for ; total > c.Room() && len(files) > 0; files = files[1:] {
		if failed := c.remove(files[0]); failed == nil {
			total -= onDisk(files[0].Size())
		} else {
			err = cmp.Or(err, failed)
		}
	}
	if total > c.Room() {
		return err
	}
	c.written = 0
	return nil
}

// remove deletes a file, unless another process already has.
func (c *Cache) remove(file fs.FileInfo) error {
	if err := os.Remove(filepath.Join(c.folder, file.Name())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
