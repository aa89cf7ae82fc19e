package pack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Errors of this package wrap one of these, or that of the read that failed.
var (
	// ErrNotPack means that the file is something else.
	ErrNotPack = packfile.ErrNotPack
	// ErrVersion means that a newer terrane wrote the pack.
	ErrVersion = packfile.ErrVersion
	// ErrDamaged means that the pack is truncated or corrupt.
	ErrDamaged = packfile.ErrDamaged
	// ErrChanged means that the pack was overwritten while it was open.
	ErrChanged = errors.New("the pack has changed since it was opened")
)

// ContextReaderAt may be implemented by a slow io.ReaderAt, so that a load can give up when its context ends.
type ContextReaderAt interface {
	ReadAtContext(ctx context.Context, p []byte, offset int64) (int, error)
}

// Open opens the pack at a path.
func Open(path string) (*Pack, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return openFile(path, file)
}

// OpenFS opens a pack in a file system whose files are io.ReaderAt, as those of embed.FS and os.DirFS are.
func OpenFS(fsys fs.FS, name string) (*Pack, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	return openFile(name, file)
}

func openFile(name string, file fs.File) (p *Pack, err error) {
	defer func() {
		if err != nil {
			_ = file.Close() // nothing was written
		}
	}()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, ok := file.(io.ReaderAt)
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w: it is not a regular file", name, ErrNotPack)
	} else if !ok {
		return nil, fmt.Errorf("%s: its file system cannot read part of a file: unpack it, or read it into a bytes.Reader", name)
	}
	return New(context.Background(), name, r, info.Size())
}

// New opens the pack in the first size bytes of r, and calls it name in errors. ctx covers only the opening.
// If New succeeds and r is an io.Closer, closing the pack closes r.
func New(ctx context.Context, name string, r io.ReaderAt, size int64) (*Pack, error) {
	p := &Pack{name: name, file: file{r: r}}
	if err := p.open(ctx, size); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func (p *Pack) open(ctx context.Context, size int64) error {
	if err := p.file.open(ctx, size); err != nil {
		return err
	}
	p.file.markIndex(p.file.header.Directory)
	data, err := p.file.fetch(ctx, p.file.header.Directory)
	if err == nil {
		p.directory, err = packfile.DecodeDirectory(data)
	}
	if err != nil {
		return fmt.Errorf("the directory: %w", err)
	}
	for i := range p.directory.Pages {
		p.keys = append(p.keys, p.directory.Pages[i].Key)
		p.file.markIndex(p.directory.Pages[i].Index)
	}
	return nil
}

// Close releases the file. Loads fail after it, and shapes that were loaded stay valid. As with a file, closing
// a nil pack is an error.
func (p *Pack) Close() error {
	if p == nil {
		return fs.ErrInvalid
	}
	if closer, ok := p.file.r.(io.Closer); !p.closed.Swap(true) && ok {
		return closer.Close()
	}
	return nil
}
