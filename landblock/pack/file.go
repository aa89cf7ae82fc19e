package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

// file reads and checks the blobs of a pack.
type file struct {
	r io.ReaderAt
	// cache is r if that is one, or nil.
	cache    cache
	header   packfile.Header
	expander packfile.Expander
}

func (f *file) open(ctx context.Context, size int64) error {
	f.cache, _ = f.r.(cache)
	data := make([]byte, max(0, min(size, packfile.HeaderSize)))
	err := f.readAt(ctx, data, 0)
	if err != nil {
		return err
	}
	if f.header, err = packfile.DecodeHeader(data); err != nil {
		return err
	}
	if size < f.header.Size {
		return fmt.Errorf("%w: truncated to %d bytes of %d", ErrDamaged, size, f.header.Size)
	} else if size > f.header.Size {
		return fmt.Errorf("%w: it has %d bytes, and its header says %d", ErrDamaged, size, f.header.Size)
	}
	f.expander, err = packfile.NewExpander()
	return err
}

func (f *file) readAt(ctx context.Context, data []byte, offset int64) error {
	return readAt(ctx, f.r, data, offset)
}

func readAt(ctx context.Context, r io.ReaderAt, data []byte, offset int64) error {
	if err := ctx.Err(); err != nil || len(data) == 0 {
		return err
	}
	var n int
	var err error
	if slow, ok := r.(ContextReaderAt); ok {
		n, err = slow.ReadAtContext(ctx, data, offset)
	} else {
		n, err = r.ReadAt(data, offset)
	}
	switch {
	case n == len(data):
		return nil
	case err == io.EOF: //nolint:errorlint // a wrapped EOF is a dropped connection, not the end of the file
		return fmt.Errorf("%w: truncated before offset %d", ErrDamaged, offset+int64(len(data)))
	}
	return cmp.Or(err, io.ErrUnexpectedEOF)
}

// run is a stretch of the file, which may hold several blobs.
type run struct {
	offset int64
	bytes  []byte
}

// read returns the stretch from the start of first to the end of last, unchecked.
func (f *file) read(ctx context.Context, first, last packfile.Ref) (run, error) {
	if err := cmp.Or(first.Within(f.header.Size), last.Within(f.header.Size)); err != nil {
		return run{}, err
	}
	r := run{first.Offset, make([]byte, last.End()-first.Offset)}
	return r, f.readAt(ctx, r.bytes, r.offset)
}

// expand returns the data of a blob that lies in r.
func (f *file) expand(r run, ref packfile.Ref) ([]byte, error) {
	data, err := f.expander.Expand(ref, r.bytes[ref.Offset-r.offset:][:ref.Size])
	if err != nil && f.cache != nil {
		f.cache.Forget(ref)
	}
	return data, err
}

// fetch returns the data of one blob. A cache that had it wrong has forgotten it, and is asked once more.
func (f *file) fetch(ctx context.Context, ref packfile.Ref) ([]byte, error) {
	for retry := f.cache != nil; ; retry = false {
		r, err := f.read(ctx, ref, ref)
		if err != nil {
			return nil, err
		}
		if data, err := f.expand(r, ref); err == nil || !retry {
			return data, err
		}
	}
}

// explain reads the header again, to tell a pack that was overwritten from one that is damaged.
func (f *file) explain(ctx context.Context, err error) error {
	if errors.Is(err, ErrDamaged) {
		now := make([]byte, packfile.HeaderSize)
		if readAt(ctx, f.origin(), now, 0) == nil && !bytes.Equal(now, f.header.Encode()) {
			return fmt.Errorf("%w: open it again", ErrChanged)
		}
	}
	return err
}

// origin returns the file itself, and not a cache of it.
func (f *file) origin() io.ReaderAt {
	if f.cache != nil {
		return f.cache.Origin()
	}
	return f.r
}

func (f *file) markIndex(ref packfile.Ref) {
	if f.cache != nil && ref.Within(f.header.Size) == nil {
		f.cache.MarkIndex(ref)
	}
}
