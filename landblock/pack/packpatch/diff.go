package packpatch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Config adjusts how a patch is made. The zero value works.
type Config struct {
	// Portable has the patch carry each changed blob whole. It is much larger, and can be applied by a program whose version
	// of the Zstandard library compresses in another way.
	Portable bool
}

// Diff writes the patch that turns one pack into another. A large pack's list of blobs is sorted in temporary files.
func Diff(ctx context.Context, out io.Writer, old, next File, config Config) (err error) {
	list := &sorter{compare: inFileOrder}
	defer func() { err = errors.Join(err, list.close()) }()
	if err := survey(ctx, old, next, list); err != nil {
		return err
	}
	h := header{Magic: [len(magic)]byte([]byte(magic)), Version: version}
	if h.Old, err = identify(ctx, old); err != nil {
		return err
	}
	if h.New, err = identify(ctx, next); err != nil {
		return err
	}
	sum := xxh3.New()
	summed := io.MultiWriter(out, sum)
	if err := binary.Write(summed, binary.LittleEndian, &h); err != nil {
		return err
	}
	stream, err := zstd.NewWriter(summed, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return err
	}
	d := differ{Config: config, next: bufio.NewReaderSize(io.NewSectionReader(next, 0, next.Size()), 1<<18), out: bufio.NewWriter(stream)}
	if d.builder, err = newBuilder(old); err == nil {
		err = d.run(ctx, list, next.Size())
	}
	if err = cmp.Or(err, d.out.Flush(), stream.Close()); err != nil {
		return err
	}
	return binary.Write(out, binary.LittleEndian, sum.Sum64())
}

// differ writes instructions for the new pack, from its start to its end. It takes the survey only as advice, and checks
// that each instruction gives the right bytes.
type differ struct {
	Config
	builder
	next *bufio.Reader
	out  *bufio.Writer // it keeps its first error
	// pending is a copy that may yet grow.
	pending struct{ offset, size int64 }
}

func (d *differ) position() int64 { return d.written + d.pending.size }

func (d *differ) run(ctx context.Context, list *sorter, size int64) error {
	err := list.each(func(b pairing) error {
		if b.Ref.Offset < d.position() {
			return nil // it is listed for each blob that refers to it
		}
		if err := d.unlisted(ctx, b.Ref.Offset, d.pending.offset+d.pending.size); err != nil {
			return err
		}
		if b.Ref.Size > maxRebuilt {
			return d.unlisted(ctx, b.Ref.End(), b.Base.Offset)
		}
		return cmp.Or(ctx.Err(), d.blob(b))
	})
	if err == nil {
		err = d.unlisted(ctx, size, d.pending.offset+d.pending.size)
	}
	d.flushCopy()
	return err
}

// unlisted covers bytes of no known form, up to an end. They are copied where the old pack has them from a guessed offset on.
func (d *differ) unlisted(ctx context.Context, end, guess int64) error {
	const pieceSize = 4 << 10
	for ; d.position() < end; guess += pieceSize {
		piece := make([]byte, min(pieceSize, end-d.position()))
		if _, err := io.ReadFull(d.next, piece); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if copied, err := d.tryCopy(piece, guess); err != nil {
			return err
		} else if !copied {
			d.literal(piece)
		}
	}
	return nil
}

func (d *differ) blob(b pairing) error {
	blob := make([]byte, b.Ref.Size)
	if _, err := io.ReadFull(d.next, blob); err != nil {
		return err
	}
	if xxh3.Hash(blob) != b.Ref.Sum {
		return fmt.Errorf("the new pack: %w: the %d bytes at offset %d fail their checksum", packfile.ErrDamaged, b.Ref.Size, b.Ref.Offset)
	}
	var done bool
	var err error
	if b.same() {
		if done, err = d.tryCopy(blob, b.Base.Offset); err == nil && !done {
			return fmt.Errorf("the old pack: %w: the %d bytes at offset %d fail their checksum", packfile.ErrDamaged, b.Base.Size, b.Base.Offset)
		}
	} else if b.Base.Size > 0 && b.Base.Size <= maxRebuilt && !d.Portable {
		done, err = d.tryRebuild(blob, b)
	}
	if !done {
		d.literal(blob)
	}
	return err
}

func (d *differ) tryCopy(data []byte, offset int64) (bool, error) {
	size := int64(len(data))
	if offset+size > d.old.Size() {
		return false, nil
	}
	if there, err := readRange(d.old, offset, size); err != nil || !bytes.Equal(there, data) {
		return false, err
	}
	if offset != d.pending.offset+d.pending.size {
		d.flushCopy()
		d.pending.offset = offset
	}
	d.pending.size += size
	return true, nil
}

func (d *differ) flushCopy() {
	if p := d.pending; p.size > 0 {
		_, _ = d.out.Write(d.taking(opCopy, p.offset, p.size))
		d.copied(p.offset, p.size)
	}
	d.pending.offset, d.pending.size = d.cursor, 0
}

// taking returns the start of an instruction that reads the old pack.
func (d *differ) taking(kind op, offset, size int64) []byte {
	return binary.AppendUvarint(binary.AppendVarint([]byte{byte(kind)}, offset-d.cursor), uint64(size))
}

// tryRebuild reports false for a blob that this compressor would not have made.
func (d *differ) tryRebuild(blob []byte, b pairing) (bool, error) {
	data := d.expand(blob)
	if again, err := d.compressor.Blob(data); err != nil || !bytes.Equal(again, blob) {
		return false, err
	}
	d.flushCopy()
	base, err := d.base(b.Kind, b.Base)
	if err != nil {
		return false, err
	}
	_, err = d.out.Write(appendDelta(d.taking(b.Kind, b.Base.Offset, int64(b.Base.Size)), base, data))
	d.rebuilt(b.Base, blob)
	d.pending.offset = d.cursor
	return true, err
}

func (d *differ) literal(data []byte) {
	d.flushCopy()
	_, _ = d.out.Write(binary.AppendUvarint([]byte{byte(opLiteral)}, uint64(len(data))))
	_, _ = d.out.Write(data)
	d.written += int64(len(data))
}
