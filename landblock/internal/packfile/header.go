// Package packfile encodes and decodes the parts of a pack. docs/pack-format.md describes the bytes.
package packfile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Version is the version of the format that is written. Each has only added to the one before, so a part decodes the same
// whichever version its pack is.
const Version = 4

// Magic starts every pack. The high bit and the line end show a transfer that took the file for text.
const Magic = "\x89TRNPK\r\n"

// HeaderSize is the length of the header, in bytes.
const HeaderSize = 112

// The causes of a refusal.
var (
	ErrNotPack = errors.New("not a terrane pack")
	ErrVersion = errors.New("unsupported pack version")
	ErrDamaged = errors.New("damaged")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Header is the start of a pack. Since every reference carries a checksum, it identifies all the rest.
type Header struct {
	Version uint32
	Grid    landblock.Grid
	// Size is that of the whole file.
	Size int64
	// Bounds is the least box that holds the content. It is empty if there is none.
	Bounds    geom.Box
	Directory Ref
}

// Encode returns the header's bytes.
func (h *Header) Encode() []byte {
	e := encoder(Magic)
	e.u32(h.Version)
	e.u32(uint32(h.Grid.Up))
	e.f64(h.Grid.Side())
	e.u64(uint64(h.Size))
	e.box(h.Bounds)
	e.u64(uint64(h.Directory.Offset))
	e.u64(uint64(h.Directory.Size))
	e.u64(h.Directory.Sum)
	e.u64(xxh3.Hash(e))
	return e
}

// DecodeHeader reads the first HeaderSize bytes of a file, or all of a shorter one.
func DecodeHeader(data []byte) (Header, error) {
	if len(data) == 0 {
		return Header{}, fmt.Errorf("%w: the file is empty", ErrNotPack)
	}
	if !bytes.HasPrefix([]byte(Magic), data[:min(len(data), len(Magic))]) {
		return Header{}, fmt.Errorf("%w: make one with terrane bake", ErrNotPack)
	}
	d := decoder{data: data}
	d.take(len(Magic))
	version := d.u32()
	if d.err == nil && (version < 1 || version > Version) {
		return Header{}, fmt.Errorf("%w: the file is version %d, and this terrane reads up to version %d: use a newer terrane, or bake again",
			ErrVersion, version, Version)
	}
	up := d.u32()
	h := Header{Version: version, Grid: landblock.Grid{Size: d.f64(), Up: landblock.Axis(min(up, 2))}, Size: int64(d.u64()), Bounds: d.box()}
	h.Directory = Ref{Offset: int64(d.u64()), Size: int(min(d.u64(), maxStored+1)), Sum: d.u64()}
	switch sum := d.u64(); {
	case d.err != nil:
		return Header{}, damaged("truncated within its header, at %d bytes", len(data))
	case sum != xxh3.Hash(data[:HeaderSize-8]):
		return Header{}, damaged("the header fails its checksum")
	case h.Grid.Err() != nil || h.Grid.Size == 0 || !h.Bounds.Min.Finite() || !h.Bounds.Max.Finite():
		return Header{}, damaged("the header's grid or bounds are out of range")
	}
	return h, nil
}
