// Package tifftest writes TIFF files for tests, in every layout that package tiff reads. It is slow and plain.
package tifftest

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
)

// The compressions.
const (
	None     = 1
	LZW      = 5
	Deflate  = 8
	PackBits = 32773
	Zstd     = 50000
)

// Field is the values of a tag: one of integers, doubles and text.
type Field struct {
	Integers []uint64
	Doubles  []float64
	Text     string
}

// Integers returns a field that holds them.
func Integers(values ...uint64) Field { return Field{Integers: values} }

// Doubles returns a field that holds them.
func Doubles(values ...float64) Field { return Field{Doubles: values} }

// Image is one image of a file. The zero values give one band of 32-bit floats, in one uncompressed strip.
type Image struct {
	Width, Height, Bands int
	// Format is 1 for unsigned integers, 2 for signed ones and 3 for floats.
	Format, Bits           int
	Compression, Predictor int
	// TileWidth is 0 for strips. BlockHeight is the rows in a strip or a tile.
	TileWidth, BlockHeight int
	Planar                 bool
	Value                  func(col, row, band int) float64
	// Absent lists the strips or tiles that are left out.
	Absent []int
	// Fields are added to those that describe the above, or take their place.
	Fields map[uint16]Field
}

// File says how to write images.
type File struct{ BigEndian, BigTIFF bool }

// Bytes returns a little-endian TIFF of the image alone.
func (m Image) Bytes() []byte { return File{}.Bytes(m) }

// Bytes returns a file that holds the images.
func (f File) Bytes(images ...Image) []byte {
	out, offsetBytes := []byte("II"), 4
	if f.BigEndian {
		out = []byte("MM")
	}
	if f.BigTIFF {
		out, offsetBytes = f.word(f.word(f.word(out, 43, 2), 8, 2), 0, 2), 8
	} else {
		out = f.word(out, 42, 2)
	}
	out = f.word(out, 0, offsetBytes)
	for _, m := range images {
		link := len(out) - offsetBytes
		var fields map[uint16]Field
		out, fields = f.appendBlocks(out, m)
		var directory []byte
		out, directory = f.appendFields(out, fields, offsetBytes)
		f.word(out[link:link], uint64(len(out)), offsetBytes)
		out = f.word(append(out, directory...), 0, offsetBytes)
	}
	return out
}

func (f File) word(out []byte, value uint64, size int) []byte {
	word := binary.LittleEndian.AppendUint64(nil, value)[:size]
	if f.BigEndian {
		slices.Reverse(word)
	}
	return append(out, word...)
}

// appendFields writes the values that are too large for the directory, and also returns the directory.
func (f File) appendFields(out []byte, fields map[uint16]Field, offsetBytes int) (_, directory []byte) {
	directory = f.word(nil, uint64(len(fields)), map[int]int{4: 2, 8: 8}[offsetBytes])
	for _, tag := range slices.Sorted(maps.Keys(fields)) {
		kind, count, data := f.encode(fields[tag], offsetBytes)
		directory = f.word(f.word(f.word(directory, uint64(tag), 2), kind, 2), uint64(count), offsetBytes)
		if len(data) > offsetBytes {
			data, out = f.word(nil, uint64(len(out)), offsetBytes), append(out, data...)
		}
		directory = append(append(directory, data...), make([]byte, offsetBytes-len(data))...)
	}
	return out, directory
}

func (f File) encode(field Field, offsetBytes int) (kind uint64, count int, data []byte) {
	switch {
	case field.Doubles != nil:
		for _, x := range field.Doubles {
			data = f.word(data, math.Float64bits(x), 8)
		}
		return 12, len(field.Doubles), data
	case field.Integers != nil:
		size := offsetBytes
		if slices.Max(field.Integers) <= math.MaxUint16 {
			size = 2
		}
		for _, n := range field.Integers {
			data = f.word(data, n, size)
		}
		return map[int]uint64{2: 3, 4: 4, 8: 16}[size], len(field.Integers), data
	}
	return 2, len(field.Text) + 1, append([]byte(field.Text), 0)
}

// appendBlocks writes an image's strips or tiles, and also returns its fields.
func (f File) appendBlocks(out []byte, m Image) ([]byte, map[uint16]Field) {
	m.Bands, m.Format, m.Bits, m.BlockHeight = cmp.Or(m.Bands, 1), cmp.Or(m.Format, 3), cmp.Or(m.Bits, 32), cmp.Or(m.BlockHeight, m.Height)
	planes, blockWidth := 1, cmp.Or(m.TileWidth, m.Width)
	if m.Planar {
		planes = m.Bands
	}
	var offsets, sizes []uint64
	for plane := range planes {
		for top := 0; top < m.Height; top += m.BlockHeight {
			for left := 0; left < m.Width; left += blockWidth {
				var block []byte
				for row := top; row < top+m.BlockHeight && (m.TileWidth > 0 || row < m.Height); row++ {
					block = append(block, f.line(m, m.samples(left, blockWidth, row, plane, m.Bands/planes), m.Bands/planes)...)
				}
				if block = compress(block, m.Compression); slices.Contains(m.Absent, len(sizes)) {
					block = nil
				}
				offsets, sizes, out = append(offsets, uint64(len(out))), append(sizes, uint64(len(block))), append(out, block...)
			}
		}
	}
	one := func(n int) Field { return Integers(uint64(n)) }
	each := func(n int) Field { return Integers(slices.Repeat([]uint64{uint64(n)}, m.Bands)...) }
	fields := map[uint16]Field{
		256: one(m.Width), 257: one(m.Height), 258: each(m.Bits), 259: one(cmp.Or(m.Compression, None)), 262: one(1), 277: one(m.Bands),
		284: one(min(planes, 2)), 317: one(cmp.Or(m.Predictor, 1)), 339: each(m.Format),
	}
	if m.TileWidth > 0 {
		fields[322], fields[323], fields[324], fields[325] = one(m.TileWidth), one(m.BlockHeight), Integers(offsets...), Integers(sizes...)
	} else {
		fields[278], fields[273], fields[279] = one(m.BlockHeight), Integers(offsets...), Integers(sizes...)
	}
	maps.Copy(fields, m.Fields)
	return out, fields
}

// samples returns the bits of each sample in a block's line.
func (m Image) samples(left, width, row, firstBand, bands int) (words []uint64) {
	for i := range width * bands {
		var x float64
		if col := left + i/bands; col < m.Width && row < m.Height && m.Value != nil {
			x = m.Value(col, row, firstBand+i%bands)
		}
		switch {
		case m.Format != 3:
			words = append(words, uint64(int64(x)))
		case m.Bits == 32:
			words = append(words, uint64(math.Float32bits(float32(x))))
		default:
			words = append(words, math.Float64bits(x))
		}
	}
	return words
}

func (f File) line(m Image, words []uint64, stride int) (line []byte) {
	switch size := m.Bits / 8; {
	case m.Predictor == 3:
		for place := size - 1; place >= 0; place-- {
			for _, w := range words {
				line = append(line, byte(w>>(8*place)))
			}
		}
		difference(line, stride)
	case m.Bits%8 == 0:
		if m.Predictor == 2 {
			difference(words, stride)
		}
		for _, w := range words {
			line = f.word(line, w, size)
		}
	default:
		var packed bitWriter
		for _, w := range words {
			packed.write(w, m.Bits)
		}
		line = packed.bytes
	}
	return line
}

func difference[T byte | uint64](values []T, stride int) {
	for i := len(values) - 1; i >= stride; i-- {
		values[i] -= values[i-stride]
	}
}
