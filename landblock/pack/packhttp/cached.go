package packhttp

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/terrane/terrane/internal/diskcache"
	"github.com/terrane/terrane/internal/keylock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// chunkSize is how much of a pack one file of the cache holds. With its checksum that fills 32 KiB.
const chunkSize = 32<<10 - 8

// cached is a remote file whose chunks are kept on disk. They are filed under the pack's header, which differs for any other
// content, so versions never mix and a pack is found again under another URL.
type cached struct {
	remote *remote
	disk   *diskcache.Cache
	header []byte
	// fetching has the chunks that are being asked for.
	fetching keylock.Locks[int64]
	// indexes has the numbers of the chunks without which others cannot be found. It is filled while the pack opens.
	indexes map[int64]bool
}

func (c *cached) key(chunk int64) diskcache.Key {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(slices.Clip(c.header), uint64(chunk)))
	return diskcache.Key(sum[:])
}

// chunksOf yields the numbers of the chunks that hold a stretch of the file.
func chunksOf(offset int64, size int) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for chunk := offset / chunkSize; chunk*chunkSize < offset+int64(size) && yield(chunk); chunk++ {
		}
	}
}

func (c *cached) Close() error {
	c.disk.Close()
	return c.remote.Close()
}

func (c *cached) ReadAt(p []byte, offset int64) (int, error) {
	return c.ReadAtContext(context.Background(), p, offset)
}

// ReadAtContext plays on if the cache cannot be written, as on a full disk.
func (c *cached) ReadAtContext(ctx context.Context, p []byte, offset int64) (int, error) {
	return c.read(ctx, p, offset, func(error) error { return nil })
}

// read fills p from the disk, and from the server in one request for each run of missing chunks. unkept is told why a chunk
// could not be stored, and returns the read's error.
func (c *cached) read(ctx context.Context, p []byte, offset int64, unkept func(error) error) (int, error) {
	if offset+int64(len(p)) > c.remote.size {
		return 0, io.EOF
	}
	if offset == 0 && len(p) <= len(c.header) {
		return copy(p, c.header), nil
	}
	deliver := func(first int64, data []byte) {
		start := first*chunkSize - offset
		copy(p[max(0, start):], data[max(0, -start):])
	}
	// Every goroutine locks chunks in the order of the file, so there can be no deadlock.
	var runs [][2]int64
	for chunk := range chunksOf(offset, len(p)) {
		if c.indexes[chunk] {
			c.disk.Pin(c.key(chunk))
		}
		if err := c.fetching.Lock(ctx, chunk); err != nil {
			return 0, err
		}
		if data := c.disk.Get(c.key(chunk)); int64(len(data)) == min(chunkSize, c.remote.size-chunk*chunkSize) {
			c.fetching.Unlock(chunk)
			deliver(chunk, data)
			continue
		}
		defer c.fetching.Unlock(chunk)
		if last := len(runs) - 1; last >= 0 && runs[last][1] == chunk {
			runs[last][1]++
		} else {
			runs = append(runs, [2]int64{chunk, chunk + 1})
		}
	}
	for _, run := range runs {
		data := make([]byte, min(run[1]*chunkSize, c.remote.size)-run[0]*chunkSize)
		if _, err := c.remote.ReadAtContext(ctx, data, run[0]*chunkSize); err != nil {
			return 0, fmt.Errorf("it is not in the cache, and %w", err)
		}
		deliver(run[0], data)
		if err := unkept(c.keep(run[0], data)); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (c *cached) keep(chunk int64, data []byte) error {
	for part := range slices.Chunk(data, chunkSize) {
		if err := c.disk.Put(c.key(chunk), part); err != nil {
			return fmt.Errorf("the cache cannot be written: %w", err)
		}
		chunk++
	}
	return nil
}

// Origin returns the file behind the cache.
func (c *cached) Origin() io.ReaderAt { return c.remote }

// Forget drops a blob that has failed its checksum.
func (c *cached) Forget(blob packfile.Ref) {
	for chunk := range chunksOf(blob.Offset, blob.Size) {
		c.disk.Delete(c.key(chunk))
	}
}

// MarkIndex says that a blob is read once and then relied on for as long as the pack is open.
func (c *cached) MarkIndex(blob packfile.Ref) {
	for chunk := range chunksOf(blob.Offset, blob.Size) {
		c.indexes[chunk] = true
	}
}

// Keeper returns a reader that fails unless all that it has read is kept.
func (c *cached) Keeper() io.ReaderAt { return &keeper{cache: c, chunks: map[int64]bool{}} }

type keeper struct {
	cache  *cached
	mu     sync.Mutex
	chunks map[int64]bool
}

func (k *keeper) ReadAt(p []byte, offset int64) (int, error) {
	return k.ReadAtContext(context.Background(), p, offset)
}

func (k *keeper) ReadAtContext(ctx context.Context, p []byte, offset int64) (int, error) {
	k.mu.Lock()
	for chunk := range chunksOf(offset, len(p)) {
		k.chunks[chunk] = true
	}
	needed := int64(len(k.chunks))*diskcache.Cost(chunkSize) + diskcache.Cost(len(k.cache.header))
	k.mu.Unlock()
	if needed > k.cache.disk.Room() {
		return 0, fmt.Errorf("%w, which is %g MiB", ErrCacheFull, float64(k.cache.remote.CacheBytes)/(1<<20))
	}
	return k.cache.read(ctx, p, offset, func(err error) error { return err })
}
