package destruction

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/atomicfile"
	"github.com/terrane/terrane/internal/wire"
)

var (
	// ErrFormat is wrapped by the error for bytes that are not an overlay or a delta, or are damaged.
	ErrFormat = errors.New("not a whole overlay")
	// ErrVersion is wrapped by the error for one that a later release wrote.
	ErrVersion = errors.New("unknown version")
)

const (
	magic         = "terrane overlay\n"
	formatVersion = 1
	// headerSize counts the magic, the version and the checksum.
	headerSize = len(magic) + 4 + 8
	// maxPlain bounds what a file may expand to.
	maxPlain = 1 << 30
)

// These fail only for bad options. Used only for whole buffers, they start no goroutine.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
		return e
	})
	expander = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxPlain))
		return d
	})
)

func (d *delta) encode() []byte { return seal(d) }

// seal encodes a value, compresses it, and gives it the header.
func seal[T any](value *T) []byte {
	body := compressor().EncodeAll(new(wire.Codec).Append(nil, value), nil)
	header := binary.LittleEndian.AppendUint32([]byte(magic), formatVersion)
	return append(binary.LittleEndian.AppendUint64(header, xxh3.Hash(body)), body...)
}

func decodeDelta(data []byte) (*delta, error) {
	d, err := unseal[delta](data)
	if err != nil {
		return nil, err
	}
	if err := d.check(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFormat, err)
	}
	return d, nil
}

func unseal[T any](data []byte) (*T, error) {
	if len(data) < headerSize || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, fmt.Errorf("%w: it does not begin as one", ErrFormat)
	}
	if version := binary.LittleEndian.Uint32(data[len(magic):]); version != formatVersion {
		return nil, fmt.Errorf("%w: the overlay is version %d, and this terrane reads version %d", ErrVersion, version, formatVersion)
	}
	if binary.LittleEndian.Uint64(data[headerSize-8:]) != xxh3.Hash(data[headerSize:]) {
		return nil, fmt.Errorf("%w: it is damaged or cut short", ErrFormat)
	}
	plain, err := expander().DecodeAll(data[headerSize:], nil)
	var d *T
	if err == nil {
		r := new(wire.Codec).Reader(plain)
		if r.Read(&d); r.Err() != nil || d == nil {
			err = cmp.Or(r.Err(), wire.ErrCorrupt)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFormat, err)
	}
	return d, nil
}

// Since returns what has changed from an earlier overlay, for [System.Apply]. Its size follows from that alone. It
// leaves out the pieces that are moving, which a game sends as it does any other bodies, and all that has yet to take
// effect. If damage cannot be read from a store, it returns nil, which Apply refuses.
func (o Overlay) Since(earlier Overlay) []byte {
	d, err := between(earlier.damage, o.damage)
	if err != nil {
		return nil
	}
	d.Grid = o.grid
	return d.encode()
}

// MarshalBinary returns the bytes of the overlay's file.
func (o Overlay) MarshalBinary() ([]byte, error) {
	d, err := between(damage{}, o.damage)
	if err != nil {
		return nil, err
	}
	d.Grid, d.Loose, d.UnderWay = o.grid, o.loose, o.underWay.encode()
	return d.encode(), nil
}

// UnmarshalBinary undoes MarshalBinary, and keeps none of data. An error wraps [ErrFormat] or [ErrVersion], and leaves
// the overlay as it was.
func (o *Overlay) UnmarshalBinary(data []byte) error {
	d, err := decodeDelta(data)
	if err != nil {
		return err
	}
	read := Overlay{loose: d.Loose, grid: d.Grid}
	if d.From != 0 {
		return fmt.Errorf("%w: it is a delta from other damage", ErrFormat)
	}
	if read.underWay, err = decodeUnderWay(d.UnderWay); err != nil {
		return err
	}
	if err = d.applyTo(&read.damage); err == nil {
		*o = read
	}
	return err
}

// WriteFile writes the overlay atomically: after an error or a crash, whatever was at path is still there.
func (o Overlay) WriteFile(path string) error {
	return atomicfile.Replace(path, func(file io.WriterAt) error {
		data, err := o.MarshalBinary()
		if err == nil {
			_, err = file.WriteAt(data, 0)
		}
		return err
	})
}

// ReadFile reads an overlay, for [System.Load]. Any goroutine may call it. An error is the file system's, or as for
// [Overlay.UnmarshalBinary].
func ReadFile(path string) (o Overlay, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		if err = o.UnmarshalBinary(data); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	return o, err
}
