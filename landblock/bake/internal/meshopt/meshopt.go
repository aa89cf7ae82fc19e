// Package meshopt decodes the buffer views of EXT_meshopt_compression and KHR_meshopt_compression.
package meshopt

import (
	"errors"
	"fmt"
)

var (
	errTruncated = errors.New("the data ends early")
	errLeftOver  = errors.New("bytes are left over after the last element")
)

// Layout describes a compressed view, in the words of the extension.
type Layout struct {
	// Mode is ATTRIBUTES, TRIANGLES or INDICES.
	Mode string
	// Filter is empty, NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR.
	Filter string
	// Count elements of Stride bytes are decoded.
	Count, Stride int
}

// maxExpansion is the most that any stream expands: a control byte stands for 4 bytes of 256 elements.
const maxExpansion = 1024

// Decode returns the Count·Stride bytes that src holds.
func Decode(src []byte, l Layout) ([]byte, error) {
	decode, err := l.decoder()
	if err != nil {
		return nil, err
	}
	filter, err := l.filter()
	if err != nil {
		return nil, err
	}
	if len(src) == 0 || l.Count < 0 || int64(l.Count) > maxExpansion*int64(len(src))/int64(l.Stride) {
		return nil, fmt.Errorf("%d bytes cannot hold %d elements", len(src), l.Count)
	}
	dst := make([]byte, l.Count*l.Stride)
	if err := decode(dst, src, l.Stride); err != nil {
		return nil, err
	}
	if filter != nil {
		for at := 0; at < len(dst); at += l.Stride {
			filter(dst[at : at+l.Stride])
		}
	}
	return dst, nil
}

func (l Layout) decoder() (func(dst, src []byte, stride int) error, error) {
	indexSized := l.Stride == 2 || l.Stride == 4
	switch {
	case l.Mode == "ATTRIBUTES" && l.Stride > 0 && l.Stride <= maxStride && l.Stride%channelBytes == 0:
		return decodeAttributes, nil
	case l.Mode == "TRIANGLES" && indexSized && l.Count%3 == 0:
		return decodeTriangles, nil
	case l.Mode == "INDICES" && indexSized:
		return decodeIndices, nil
	}
	return nil, fmt.Errorf("mode %.40q with %d elements of %d bytes is not valid", l.Mode, l.Count, l.Stride)
}

func (l Layout) filter() (func(element []byte), error) {
	switch {
	case l.Filter == "" || l.Filter == "NONE":
		return nil, nil
	case l.Mode != "ATTRIBUTES":
	case l.Filter == "OCTAHEDRAL" && (l.Stride == 4 || l.Stride == 8):
		return octahedral, nil
	case l.Filter == "QUATERNION" && l.Stride == 8:
		return quaternion, nil
	case l.Filter == "EXPONENTIAL":
		return exponential, nil
	case l.Filter == "COLOR" && (l.Stride == 4 || l.Stride == 8):
		return colour, nil
	}
	return nil, fmt.Errorf("filter %.40q is not valid for %s of %d bytes", l.Filter, l.Mode, l.Stride)
}

// stream hands out bytes, and zeros once they run out, so that decoders need check only at the end.
type stream struct {
	rest    []byte
	overrun bool
}

func (s *stream) fill(dst []byte) {
	n := copy(dst, s.rest)
	s.rest = s.rest[n:]
	if n < len(dst) {
		clear(dst[n:])
		s.overrun = true
	}
}

func (s *stream) next() byte {
	if len(s.rest) == 0 {
		s.overrun = true
		return 0
	}
	b := s.rest[0]
	s.rest = s.rest[1:]
	return b
}

func (s *stream) varint() uint32 {
	var v uint32
	for shift := 0; shift < 32; shift += 7 {
		b := s.next()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v
}

func (s *stream) finish() error {
	switch {
	case s.overrun:
		return errTruncated
	case len(s.rest) > 0:
		return errLeftOver
	}
	return nil
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }

func headerError(b byte) error {
	return fmt.Errorf("the header byte is %#x: the data is damaged, or of a newer version", b)
}
