package edit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/terrane/terrane/internal/atomicfile"
	"github.com/terrane/terrane/landblock"
)

var (
	// ErrFormat is wrapped by the error for bytes that are not edits, or are damaged.
	ErrFormat = errors.New("not whole edits")
	// ErrVersion is wrapped by the error for edits that a later release wrote.
	ErrVersion = errors.New("unknown version")
	// ErrOutOfStep is wrapped by the error for a delta that was not made from the edits that a world has.
	ErrOutOfStep = errors.New("the edits do not follow from this world's")
)

// A delta is the magic, the version in one byte, the CRC-32 of the rest, and the body that format.go describes. A file is
// the delta from no edits. One that changes no layer, and puts no mesh that is solid or has materials, is written as version 1.
const (
	magic         = "terrane edits\n"
	formatVersion = 2
	headerSize    = len(magic) + 1 + 4
)

// Since returns what has changed from an earlier set of the same world, for [Batch.Apply]. Its size and its cost follow
// from that alone. If edits cannot be read from a store, Apply refuses the delta.
func (s Set) Since(earlier Set) []byte {
	delta, _ := s.since(earlier)
	return delta
}

func (s Set) since(earlier Set) ([]byte, error) {
	body, version, err := s.encode(earlier)
	header := binary.LittleEndian.AppendUint32(append([]byte(magic), version), crc32.ChecksumIEEE(body))
	return append(header, body...), err
}

// Apply makes the changes in a delta from [Set.Since]. The batch must have the edits that the delta was made from, or the
// error wraps [ErrOutOfStep]. It keeps none of the bytes.
func (b *Batch) Apply(delta []byte) {
	if b.err == nil {
		b.set, b.err = b.set.apply(delta)
	}
}

func (s Set) apply(delta []byte) (Set, error) {
	switch {
	case len(delta) < headerSize || !bytes.HasPrefix(delta, []byte(magic)):
		return s, fmt.Errorf("%w: it does not begin as they do", ErrFormat)
	case delta[len(magic)] < 1 || delta[len(magic)] > formatVersion:
		return s, fmt.Errorf("%w: the edits are version %d, and this terrane reads up to version %d", ErrVersion, delta[len(magic)], formatVersion)
	case binary.LittleEndian.Uint32(delta[headerSize-4:]) != crc32.ChecksumIEEE(delta[headerSize:]):
		return s, fmt.Errorf("%w: they are damaged or cut short", ErrFormat)
	}
	return s.decode(delta[headerSize:], delta[len(magic)])
}

// MarshalBinary returns the bytes of the set's file.
func (s Set) MarshalBinary() ([]byte, error) { return s.since(Set{}) }

// UnmarshalBinary undoes MarshalBinary, and keeps none of data. An error wraps [ErrFormat] or [ErrVersion], or
// [ErrOutOfStep] for a delta from other edits, and leaves the set as it was.
func (s *Set) UnmarshalBinary(data []byte) error {
	read, err := Set{}.apply(data)
	if err == nil {
		*s = read
	}
	return err
}

// WriteFile writes the set atomically: after an error or a crash, whatever was at path is still there.
func (s Set) WriteFile(path string) error {
	return atomicfile.Replace(path, func(file io.WriterAt) error {
		data, err := s.MarshalBinary()
		if err == nil {
			_, err = file.WriteAt(data, 0)
		}
		return err
	})
}

// ReadFile reads a set, for [Batch.Load]. An error is the file system's, or as for [Set.UnmarshalBinary].
func ReadFile(path string) (s Set, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		if err = s.UnmarshalBinary(data); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	return s, err
}

// change is the delta of one landblock.
type change struct {
	id landblock.ID
	landblock.Delta
}

// changes lists how the landblocks' own edits differ. The visits between them follow from those.
func (s Set) changes(earlier Set, space landblock.Space) (all []change, err error) {
	ids := s.AppendChanged(nil, earlier)
	slices.SortFunc(ids, func(a, b landblock.ID) int { return cmp.Compare(placeOf(a), placeOf(b)) })
	for _, id := range ids {
		was, err1 := earlier.Read(context.Background(), id)
		now, err2 := s.Read(context.Background(), id)
		if err = cmp.Or(err1, err2); err != nil {
			break
		}
		if d := now.Since(space, was); len(d.Statics)+len(d.Dropped)+len(d.Lattice)+len(d.Layers)+len(d.DroppedLayers) > 0 {
			all = append(all, change{id, d})
		}
	}
	return all, err
}
