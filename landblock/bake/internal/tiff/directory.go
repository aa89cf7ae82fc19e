package tiff

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// Tag names a field of an image.
type Tag uint16

const (
	tagSubfileType     Tag = 254
	tagWidth           Tag = 256
	tagHeight          Tag = 257
	tagBitsPerSample   Tag = 258
	tagCompression     Tag = 259
	tagPhotometric     Tag = 262
	tagFillOrder       Tag = 266
	tagStripOffsets    Tag = 273
	tagOrientation     Tag = 274
	tagSamplesPerPixel Tag = 277
	tagRowsPerStrip    Tag = 278
	tagStripSizes      Tag = 279
	tagPlanar          Tag = 284
	tagPredictor       Tag = 317
	tagTileWidth       Tag = 322
	tagTileHeight      Tag = 323
	tagTileOffsets     Tag = 324
	tagTileSizes       Tag = 325
	tagExtraSamples    Tag = 338
	tagSampleFormat    Tag = 339
)

// fieldTypes has the types that a field's values may have, but for fractions, which nothing here reads.
var fieldTypes = map[uint16]Sample{
	1: {Unsigned, 8}, 2: {Unsigned, 8}, 3: {Unsigned, 16}, 4: {Unsigned, 32}, 6: {Signed, 8}, 7: {Unsigned, 8}, 8: {Signed, 16},
	9: {Signed, 32}, 11: {Float, 32}, 12: {Float, 64}, 13: {Unsigned, 32}, 16: {Unsigned, 64}, 17: {Signed, 64}, 18: {Unsigned, 64},
}

// file is a TIFF file whose header has been read.
type file struct {
	*io.SectionReader
	bigEndian bool
	// offsetBytes is 4, or 8 in a BigTIFF.
	offsetBytes int
}

// readHeader also returns where the first directory is.
func readHeader(in *io.SectionReader) (file, uint64, error) {
	f := file{SectionReader: in}
	header, err := f.read(0, 16)
	if err != nil {
		return f, 0, errors.New("not a TIFF: it is too short")
	}
	switch string(header[:4]) {
	case "II*\x00", "MM\x00*":
		f.offsetBytes = 4
	case "II+\x00", "MM\x00+":
		f.offsetBytes = 8
	default:
		return f, 0, fmt.Errorf("not a TIFF: it starts with %q", header)
	}
	f.bigEndian = header[0] == 'M'
	return f, f.word(header[f.offsetBytes:], f.offsetBytes), nil
}

func (f file) holds(at, size uint64) bool {
	return at <= uint64(f.Size()) && size <= uint64(f.Size())-at
}

func (f file) read(at, size uint64) ([]byte, error) {
	if !f.holds(at, size) {
		return nil, fmt.Errorf("truncated: %d bytes at byte %d are past the end of the file", size, at)
	}
	data := make([]byte, size)
	if n, err := f.ReadAt(data, int64(at)); n < len(data) {
		return nil, fmt.Errorf("byte %d: %w", at, damaged(err))
	}
	return data, nil
}

// word returns the unsigned integer in the first size bytes of data.
func (f file) word(data []byte, size int) uint64 {
	switch {
	case size == 2 && !f.bigEndian:
		return uint64(binary.LittleEndian.Uint16(data))
	case size == 4 && !f.bigEndian:
		return uint64(binary.LittleEndian.Uint32(data))
	}
	var w uint64
	for i, b := range data[:size] {
		if f.bigEndian {
			w = w<<8 | uint64(b)
		} else {
			w |= uint64(b) << (8 * i)
		}
	}
	return w
}

// field is an entry of a directory. Its value holds the values if they fit, and otherwise their offset.
type field struct {
	kind  uint16
	count uint64
	value []byte
}

// Directory is the fields of one image. Its methods return nothing for a field that cannot be read, and Err says why.
type Directory struct {
	file   file
	fields map[Tag]field
	err    error
}

// readDirectory also returns where the next directory is, or 0.
func (f file) readDirectory(at uint64) (*Directory, uint64, error) {
	countBytes, entryBytes := 2, 4+2*f.offsetBytes
	if f.offsetBytes == 8 {
		countBytes = 8
	}
	data, err := f.read(at, uint64(countBytes))
	if err != nil {
		return nil, 0, err
	}
	count := f.word(data, countBytes)
	if count > maxFields {
		return nil, 0, fmt.Errorf("byte %d: %d fields are over the limit of %d: the file is damaged", at, count, maxFields)
	}
	size := int(count) * entryBytes
	if data, err = f.read(at+uint64(countBytes), uint64(size+f.offsetBytes)); err != nil {
		return nil, 0, err
	}
	d := &Directory{file: f, fields: map[Tag]field{}}
	for entry := range slices.Chunk(data[:size], entryBytes) {
		d.fields[Tag(f.word(entry, 2))] = field{uint16(f.word(entry[2:], 2)), f.word(entry[4:], f.offsetBytes), entry[4+f.offsetBytes:]}
	}
	return d, f.word(data[size:], f.offsetBytes), nil
}

// Err returns the first fault in a field that was asked for.
func (d *Directory) Err() error { return d.err }

func (d *Directory) fail(tag Tag, err error) {
	if d.err == nil {
		d.err = fmt.Errorf("tag %d: %w", tag, err)
	}
}

// values returns the bytes of a field's values, and their type.
func (d *Directory) values(tag Tag, limit uint64) ([]byte, Sample) {
	f, found := d.fields[tag]
	kind, known := fieldTypes[f.kind]
	size := f.count * uint64(kind.Bits/8)
	switch {
	case !found:
	case !known:
		d.fail(tag, fmt.Errorf("its type, %d, is not one of numbers or text", f.kind))
	case f.count > limit:
		d.fail(tag, fmt.Errorf("%d values are over the limit of %d", f.count, limit))
	case size <= uint64(len(f.value)):
		return f.value[:size], kind
	default:
		data, err := d.file.read(d.file.word(f.value, len(f.value)), size)
		if err != nil {
			d.fail(tag, err)
		}
		return data, kind
	}
	return nil, Sample{Unsigned, 8}
}

func (d *Directory) words(tag Tag, limit uint64) ([]uint64, Sample) {
	data, kind := d.values(tag, limit)
	size := kind.Bits / 8
	words := make([]uint64, len(data)/size)
	for i := range words {
		words[i] = d.file.word(data[i*size:], size)
	}
	return words, kind
}

// integer returns the first value of a field, held to the range of an int32, or otherwise if there is none.
func (d *Directory) integer(tag Tag, otherwise int) int {
	if words, _ := d.words(tag, maxValues); len(words) > 0 {
		return int(min(words[0], math.MaxInt32))
	}
	return otherwise
}

// Numbers returns the values of a field.
func (d *Directory) Numbers(tag Tag) []float64 {
	words, kind := d.words(tag, maxValues)
	numbers := make([]float64, len(words))
	kind.convert(numbers, words)
	return numbers
}

// Text returns the text of a field.
func (d *Directory) Text(tag Tag) string {
	data, _ := d.values(tag, maxValues)
	return strings.TrimRight(string(data), "\x00")
}
