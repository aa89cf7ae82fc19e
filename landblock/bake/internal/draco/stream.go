package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var errTruncated = errors.New("the data is truncated or damaged: it ends too soon")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the data is damaged: "+format, args...)
}

// stream reads little-endian fields. After its first error it reads only zeros, so callers need not check each field.
type stream struct {
	rest    []byte
	err     error
	reserve func(bytes int64) error
}

func (s *stream) fail(err error) {
	if s.err == nil {
		s.err, s.rest = err, nil
	}
}

// afford reserves memory for count items of a size. It is false if that, or anything before it, failed.
func (s *stream) afford(count, size int) bool {
	if s.err != nil {
		return false
	}
	if err := s.reserve(int64(count) * int64(size)); err != nil {
		s.fail(err)
	}
	return s.err == nil
}

func (s *stream) bytes(n int) []byte { return s.table(n, 1) }

// table reads count entries of a size, or returns nil.
func (s *stream) table(count, size int) []byte {
	if int64(count)*int64(size) > int64(len(s.rest)) {
		s.fail(errTruncated)
		return nil
	}
	n := count * size
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *stream) byte() byte { return byte(s.fixed(1)) }

// fixed reads an unsigned integer of up to four bytes.
func (s *stream) fixed(size int) uint32 { return littleEndian(s.bytes(size)) }

func littleEndian(data []byte) (value uint32) {
	for i, b := range data {
		value |= uint32(b) << (8 * i)
	}
	return value
}

func (s *stream) float() float32 { return math.Float32frombits(s.fixed(4)) }

func (s *stream) varint() uint32 {
	value, size := binary.Uvarint(s.rest)
	switch {
	case size == 0:
		s.fail(errTruncated)
	case size < 0 || value > math.MaxUint32:
		s.fail(damaged("a number has over 32 bits"))
	default:
		s.rest = s.rest[size:]
		return uint32(value)
	}
	return 0
}

// count reads a number of things, of which there may be no more than limit.
func (s *stream) count(limit int, what string) int {
	n := s.varint()
	if int64(n) > int64(limit) {
		s.fail(fmt.Errorf("a count of %d %s is over the limit of %d", n, what, limit))
		return 0
	}
	return int(n)
}

// length reads a number of things that follow, each of at least a byte.
func (s *stream) length() int {
	n := s.varint()
	if int64(n) > int64(len(s.rest)) {
		s.fail(errTruncated)
		return 0
	}
	return int(n)
}

// bitReader reads plain bits, from the lowest of each byte. Past its end it reads zeros.
type bitReader struct {
	data []byte
	used int64
}

// bits reads up to 32 bits.
func (r *bitReader) bits(n uint32) uint32 {
	var window [8]byte
	copy(window[:], r.data[min(r.used/8, int64(len(r.data))):])
	value := binary.LittleEndian.Uint64(window[:]) >> (r.used % 8) & (1<<n - 1)
	r.used += int64(n)
	return uint32(value)
}

// skipBits passes over the bytes used by a bitReader that started where the stream stands.
func (s *stream) skipBits(r *bitReader) {
	s.bytes(int(min((r.used+7)/8, int64(len(s.rest))+1)))
}
