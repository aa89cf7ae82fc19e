package heightmap

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// openRaw reads headerless samples: unsigned 16-bit integers, or 32-bit floats.
func openRaw(src source, opts Options) (*Map, error) {
	sampleBytes, err := rawSampleBytes(src, opts)
	if err != nil {
		return nil, err
	}
	width, height, err := rawSize(src.size, sampleBytes, int64(opts.Width), int64(opts.Height))
	if err != nil {
		return nil, err
	}
	m, err := newMap(width, height)
	if err != nil {
		return nil, err
	}
	m.Unitless, m.bare, m.Spacing.Note = true, sampleBytes == 2, "a headerless file has no spacing of its own: give --spacing"
	if opts.Width == 0 && opts.Height == 0 {
		m.note("assumed %d x %d %s samples; --raw-size gives another size", width, height, sampleName(sampleBytes))
	}
	if opts.ByteOrder == "" {
		m.note("assumed little-endian samples; --byte-order big reads the other kind")
		if err := checkRawOrder(src, sampleBytes); err != nil {
			return nil, err
		}
	}
	order := byteOrder(opts.ByteOrder, binary.LittleEndian)
	m.start = packedRows(src, int(sampleBytes)*m.Width, func(dst []float64, words []byte) {
		for i := range dst {
			if sampleBytes == 2 {
				dst[i] = float64(order.Uint16(words[2*i:]))
			} else {
				dst[i] = float64(math.Float32frombits(order.Uint32(words[4*i:])))
			}
		}
	})
	return m, nil
}

func sampleName(sampleBytes int64) string {
	if sampleBytes == 2 {
		return "16-bit"
	}
	return "32-bit float"
}

// rawSampleBytes goes by the file's ending, or else by a size that was given in full, or else by the samples.
func rawSampleBytes(src source, opts Options) (int64, error) {
	width, height := int64(opts.Width), int64(opts.Height)
	switch ending := extension(src.base); {
	case ending == ".r32":
		return 4, nil
	case ending == ".r16" || src.size%4 != 0:
		return 2, nil
	case width > 0 && height > 0 && src.size/4%width == 0 && src.size/4/width == height:
		return 4, nil
	case width > 0 && height > 0:
		return 2, nil
	}
	data, err := excerpt(src)
	// A few samples prove nothing, so they are floats only if no square of integers has their size.
	if _, square := squareSide(src.size, 2); looksLikeFloats(data) && (len(data) >= 4*enoughSamples || !square && width+height == 0) {
		return 4, err
	}
	return 2, err
}

func rawSize(size, sampleBytes, width, height int64) (int64, int64, error) {
	samples, name := size/sampleBytes, sampleName(sampleBytes)
	switch {
	case size%sampleBytes != 0:
		return 0, 0, fmt.Errorf("%d bytes is not whole %s samples: the file is truncated, or 8-bit and must be exported as 16-bit", size, name)
	case width == 0 && height == 0:
		side, square := squareSide(size, sampleBytes)
		if !square {
			return 0, 0, fmt.Errorf("%d %s samples are not a square: give --raw-size WIDTHxHEIGHT, unless the file is truncated", samples, name)
		}
		return side, side, nil
	case width == 0:
		width = samples / height
	case height == 0:
		height = samples / width
	}
	if width < 1 || height < 1 || samples%width != 0 || samples/width != height {
		return 0, 0, fmt.Errorf("the file holds %d %s samples, not the %d x %d of --raw-size", samples, name, width, height)
	}
	return width, height, nil
}

// squareSide returns the side of the square of samples that fills size bytes, if there is one.
func squareSide(size, sampleBytes int64) (int64, bool) {
	side := int64(math.Sqrt(float64(size / sampleBytes)))
	return side, sampleBytes*side*side == size
}

// packedRows reads rows of a fixed size from the start of the file.
func packedRows(src source, rowBytes int, convert func(dst []float64, words []byte)) func() (rowReader, error) {
	return func() (rowReader, error) {
		in, words := src.whole(), make([]byte, rowBytes)
		return func(row int, dst []float64) error {
			if _, err := io.ReadFull(in, words); err != nil {
				return fmt.Errorf("row %d: the file is truncated or unreadable: %v", row, err) //nolint:errorlint // io.EOF must not pass for the last row.
			}
			convert(dst, words)
			return nil
		}, nil
	}
}
