package packfile

import (
	"encoding/binary"
	"fmt"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// MaxBlob is the most bytes that one part of a pack may decode to.
const MaxBlob = 1 << 30

const (
	maxStored = MaxBlob + 1
	// minCompressed is the size below which zstd's own framing outweighs what it saves.
	minCompressed = 256
	// maxRatio is the most that zstd can expand: four bytes to a block of 128 KiB.
	maxRatio = 1 << 15
)

// Ref locates a blob and vouches for its bytes. The zero value refers to nothing.
type Ref struct {
	Offset int64
	Size   int
	Sum    uint64
}

// End returns the offset just past the blob.
func (r Ref) End() int64 { return r.Offset + int64(r.Size) }

// Within returns an error unless r lies in the body of a file of the given size.
func (r Ref) Within(size int64) error {
	if r.Size < 1 || r.Size > maxStored || r.Offset < HeaderSize || r.Offset > size || r.End() > size {
		return damaged("a reference to %d bytes at %d lies outside the file", r.Size, r.Offset)
	}
	return nil
}

// Blob is one part of a pack, as it is stored.
type Blob []byte

// Compressor makes blobs, on any number of goroutines.
type Compressor struct{ zstd *zstd.Encoder }

// NewCompressor returns a Compressor that works on up to workers blobs at once.
func NewCompressor(workers int) (Compressor, error) {
	e, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(workers), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
	return Compressor{e}, err
}

// Blob compresses data, unless that saves under a sixteenth.
func (c Compressor) Blob(data []byte) (Blob, error) {
	if len(data) > MaxBlob {
		return nil, fmt.Errorf("%d bytes is over the limit of %d for one part of a pack: use smaller landblocks", len(data), MaxBlob)
	}
	if len(data) >= minCompressed {
		blob := c.zstd.EncodeAll(data, binary.AppendUvarint(nil, uint64(len(data))))
		if len(blob) < len(data)-len(data)/16 {
			return blob, nil
		}
	}
	return append(append(make(Blob, 0, 1+len(data)), 0), data...), nil
}

// Expander undoes a Compressor, on any number of goroutines. It starts none, and needs no closing.
type Expander struct{ zstd *zstd.Decoder }

// NewExpander returns an Expander.
func NewExpander() (Expander, error) {
	d, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(MaxBlob))
	return Expander{d}, err
}

// Expand checks a blob against its reference and returns its data, which may share the blob's memory.
func (x Expander) Expand(ref Ref, blob Blob) ([]byte, error) {
	if xxh3.Hash(blob) != ref.Sum {
		return nil, damaged("the %d bytes at offset %d fail their checksum", ref.Size, ref.Offset)
	}
	d := decoder{data: blob}
	size := int(d.upTo(min(MaxBlob, uint64(len(blob))*maxRatio)))
	if size == 0 {
		return d.data, d.err
	}
	data, err := x.zstd.DecodeAll(d.data, make([]byte, 0, size))
	if err != nil || len(data) != size {
		return nil, damaged("the %d bytes at offset %d do not decompress", ref.Size, ref.Offset)
	}
	return data, nil
}
