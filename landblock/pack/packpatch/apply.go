package packpatch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Apply writes the pack that a patch makes of an old one. It checks both before it writes anything. After any other error,
// discard what was written.
func Apply(ctx context.Context, out io.Writer, old, patch File) error {
	h, err := readHeader(ctx, patch)
	if err != nil {
		return err
	}
	if err := checkOld(ctx, old, &h); err != nil {
		return err
	}
	stream, err := zstd.NewReader(io.NewSectionReader(patch, headerSize, patch.Size()-headerSize-sumSize),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecoderMaxMemory(window))
	if err != nil {
		return err
	}
	defer stream.Close()
	hash := sha256.New()
	a := applier{in: newInstructions(stream), out: bufio.NewWriterSize(io.MultiWriter(out, hash), 1<<18), size: h.New.Size}
	if a.builder, err = newBuilder(old); err != nil {
		return err
	}
	for a.written < a.size && err == nil && a.in.err == nil {
		err = cmp.Or(ctx.Err(), a.step(ctx))
	}
	if err = cmp.Or(err, a.out.Flush()); err != nil {
		return err
	}
	if a.in.err == nil && a.written == a.size && [sha256.Size]byte(hash.Sum(nil)) == h.New.Hash {
		return nil
	} else if a.compressed {
		return fmt.Errorf("%w: it does not give the pack that it was made from, most likely as this program has another version of "+
			"the compressor: make it with the same terrane, or as a portable patch", ErrVersion)
	}
	return fmt.Errorf("%w: %w", ErrDamaged, cmp.Or(a.in.err, errors.New("it does not give the pack that it was made from")))
}

func checkOld(ctx context.Context, old File, h *header) error {
	if _, err := readPackHeader(old); err != nil {
		return err
	}
	if old.Size() != h.Old.Size && old.Size() != h.New.Size {
		return fmt.Errorf("%w: that had %d bytes, and this one has %d", ErrOtherPack, h.Old.Size, old.Size())
	}
	switch given, err := identify(ctx, old); {
	case err != nil || given == h.Old:
		return err
	case given == h.New:
		return fmt.Errorf("%w: %w", ErrOtherPack, ErrApplied)
	default:
		return fmt.Errorf("%w, or this one is damaged: its SHA-256 starts with %x, not %x", ErrOtherPack, given.Hash[:6], h.Old.Hash[:6])
	}
}

// builder is the state that making a patch and applying it keep alike.
type builder struct {
	old        File
	expander   packfile.Expander
	compressor packfile.Compressor
	moves      *moves
	// written is the size of the new pack so far, and cursor the end of what was last taken from the old.
	written, cursor int64
}

func newBuilder(old File) (builder, error) {
	expander, failed := packfile.NewExpander()
	compressor, err := packfile.NewCompressor(1)
	return builder{old: old, expander: expander, compressor: compressor, moves: newMoves()}, cmp.Or(failed, err)
}

// expand returns a blob's data, or nil if it is no blob or is too large to rebuild.
func (b *builder) expand(blob []byte) []byte {
	if size, _ := binary.Uvarint(blob); size > maxRebuilt {
		return nil
	}
	data, err := b.expander.Expand(packfile.Ref{Sum: xxh3.Hash(blob)}, blob)
	if err != nil {
		return nil
	}
	return data
}

// base returns what a delta starts from: the data of an old blob, with its references followed.
func (b *builder) base(kind op, was packfile.Ref) ([]byte, error) {
	blob, err := readRange(b.old, was.Offset, int64(was.Size))
	return b.moves.relocate(kind, b.expand(blob)), err
}

func (b *builder) copied(offset, size int64) {
	b.moves.copied(offset, size, b.written)
	b.written, b.cursor = b.written+size, offset+size
}

func (b *builder) rebuilt(was packfile.Ref, blob []byte) {
	b.moves.rebuilt(was, packfile.Ref{Offset: b.written, Size: len(blob), Sum: xxh3.Hash(blob)})
	b.written, b.cursor = b.written+int64(len(blob)), was.End()
}

type applier struct {
	builder
	in   instructions
	out  *bufio.Writer
	size int64
	// compressed is true once the result depends on the compressor.
	compressed bool
}

// step follows one instruction. A fault of the patch is left in a.in.
func (a *applier) step(ctx context.Context) error {
	kind, room := op(a.in.number(0, int64(opDirectory))), a.size-a.written
	if kind == opLiteral {
		n, err := io.CopyN(a.out, &a.in, a.in.number(1, min(room, maxRebuilt)))
		a.written += n
		a.in.fail(err) // a failure to write stays in a.out, and is reported first
		return nil
	}
	offset := a.cursor + a.in.signed(-a.cursor, a.old.Size()-a.cursor)
	if kind != opCopy {
		room = maxRebuilt
	}
	size := a.in.number(1, min(room, a.old.Size()-offset))
	if a.in.err != nil {
		return nil //nolint:nilerr // Apply reports it
	} else if kind == opCopy {
		a.copied(offset, size)
		return copyRange(ctx, a.out, a.old, offset, size)
	}
	return a.rebuild(kind, packfile.Ref{Offset: offset, Size: int(size)})
}

func (a *applier) rebuild(kind op, was packfile.Ref) error {
	base, err := a.base(kind, was)
	if err != nil {
		return err
	}
	data := a.in.delta(base)
	if a.in.err != nil {
		return nil //nolint:nilerr // Apply reports it
	}
	blob, err := a.compressor.Blob(data)
	if err == nil {
		a.compressed = true
		a.rebuilt(was, blob)
		_, err = a.out.Write(blob)
	}
	return err
}

// instructions reads a patch's numbers, and keeps the first fault. After one, each number is 0.
type instructions struct {
	*bufio.Reader
	err error
}

func newInstructions(r io.Reader) instructions { return instructions{Reader: bufio.NewReader(r)} }

var errRange = errors.New("an instruction is out of range")

// fail keeps an error, and reports whether there has been one.
func (in *instructions) fail(err error) bool {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	in.err = cmp.Or(in.err, err)
	return in.err != nil
}

func (in *instructions) number(low, high int64) int64 {
	n, err := binary.ReadUvarint(in)
	return in.within(int64(n), low, high, err)
}

func (in *instructions) signed(low, high int64) int64 {
	n, err := binary.ReadVarint(in)
	return in.within(n, low, high, err)
}

func (in *instructions) within(n, low, high int64, err error) int64 {
	if err == nil && (n < low || n > high) {
		err = errRange
	}
	if in.fail(err) {
		return 0
	}
	return n
}
