package packpatch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"
)

// Errors of this package wrap one of these, one of package pack's, or that of the read or write that failed.
var (
	// ErrNotPatch means that the file is something else.
	ErrNotPatch = errors.New("not a terrane patch")
	// ErrVersion means that the patch was made by a terrane that this one cannot follow.
	ErrVersion = errors.New("unsupported patch version")
	// ErrDamaged means that the patch is truncated or corrupt.
	ErrDamaged = errors.New("the patch is damaged")
	// ErrOtherPack means that the patch was made for another pack.
	ErrOtherPack = errors.New("the patch is for another pack")
	// ErrApplied means that the pack is already the one that the patch gives. Its error wraps ErrOtherPack too.
	ErrApplied = errors.New("this one has it already")
)

// File is a pack or a patch. A bytes.Reader and an io.SectionReader are Files.
type File interface {
	io.ReaderAt
	Size() int64
}

const (
	magic   = "\x89TRNPT\r\n"
	version = 1
	// window is that of the Zstandard stream which holds the instructions.
	window = 1 << 20
	// maxPack is the size of the largest pack, and maxRebuilt that of the largest blob, stored or expanded, that is rebuilt.
	maxPack    = 1 << 40
	maxRebuilt = 64 << 20
	// sumSize is the length of the checksum that ends a patch.
	sumSize = 8
)

// op starts an instruction, which appends to the new pack.
type op byte

const (
	// opLiteral appends bytes of the patch, and opCopy bytes of the old pack.
	opLiteral op = iota
	opCopy
	// The others rebuild a blob from one of the old pack. They differ in where that has references to other blobs.
	opLeaf
	opNear
	opIndex
	opDirectory
)

// identity tells a file from any other.
type identity struct {
	Size int64
	Hash [sha256.Size]byte
}

// header starts a patch.
type header struct {
	Magic    [len(magic)]byte
	Version  uint32
	Old, New identity
}

var headerSize = int64(binary.Size(header{}))

func identify(ctx context.Context, file File) (identity, error) {
	hash := sha256.New()
	err := copyRange(ctx, hash, file, 0, file.Size())
	return identity{file.Size(), [sha256.Size]byte(hash.Sum(nil))}, err
}

// readHeader also checks the whole patch against its checksum.
func readHeader(ctx context.Context, patch File) (h header, _ error) {
	start, err := readRange(patch, 0, min(patch.Size(), headerSize))
	if err != nil {
		return h, err
	}
	if len(start) == 0 || !bytes.HasPrefix([]byte(magic), start[:min(len(start), len(magic))]) {
		return h, fmt.Errorf("%w: make one with terrane diff", ErrNotPatch)
	}
	if len(start) >= len(magic)+4 {
		if v := binary.LittleEndian.Uint32(start[len(magic):]); v != version {
			return h, fmt.Errorf("%w: the file is version %d, and this terrane reads version %d", ErrVersion, v, version)
		}
	}
	end := patch.Size() - sumSize
	if _, err := binary.Decode(start, binary.LittleEndian, &h); err != nil || end < headerSize {
		return h, fmt.Errorf("%w: it is truncated to %d bytes", ErrDamaged, patch.Size())
	}
	sum := xxh3.New()
	if err := copyRange(ctx, sum, patch, 0, end); err != nil {
		return h, err
	}
	stated, err := readRange(patch, end, sumSize)
	switch {
	case err != nil:
		return h, err
	case binary.LittleEndian.Uint64(stated) != sum.Sum64():
		return h, fmt.Errorf("%w: it fails its checksum, so it is truncated or corrupt", ErrDamaged)
	case h.New.Size < 0 || h.New.Size > maxPack:
		return h, fmt.Errorf("%w: it gives a pack of %d bytes, and the limit is 1 TiB", ErrDamaged, h.New.Size)
	}
	return h, nil
}

func readRange(file io.ReaderAt, offset, size int64) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(file, offset, size), data)
	return data, err
}

// copyRange writes a stretch of a file, and gives up when ctx ends.
func copyRange(ctx context.Context, to io.Writer, file io.ReaderAt, offset, size int64) error {
	const step = 16 << 20
	for from := io.NewSectionReader(file, offset, size); size > 0; size -= step {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := io.CopyN(to, from, min(size, step)); err != nil {
			return err
		}
	}
	return nil
}
