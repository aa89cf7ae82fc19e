package heightmap

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
)

// openRaw reads headerless unsigned 16-bit samples.
func openRaw(src source, opts Options) (*Map, error) {
	width, height, err := rawSize(src.size, int64(opts.Width), int64(opts.Height))
	if err != nil {
		return nil, err
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	m := &Map{Width: int(width), Height: int(height), Unitless: true}
	m.Spacing.Note = "a headerless file has no spacing of its own: give --spacing"
	if opts.Width == 0 && opts.Height == 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("assumed %d x %d unsigned 16-bit samples; --raw-size gives another size", width, height))
	}
	var order binary.ByteOrder = binary.LittleEndian
	switch opts.ByteOrder {
	case "little":
	case "big":
		order = binary.BigEndian
	case "":
		if err := checkLittleEndian(src); err != nil {
			return nil, err
		}
		m.Notes = append(m.Notes, "assumed little-endian samples; --byte-order big reads the other kind")
	default:
		return nil, fmt.Errorf("unknown byte order %q: use little or big", opts.ByteOrder)
	}
	m.start = wordRows(src, m.Width, func(dst []float64, words []byte) {
		for i := range dst {
			dst[i] = float64(order.Uint16(words[2*i:]))
		}
	})
	return m, nil
}

func rawSize(size, width, height int64) (int64, int64, error) {
	samples := size / 2
	switch {
	case size%2 != 0:
		return 0, 0, fmt.Errorf("%d bytes is not whole 16-bit samples: the file is truncated, or 8-bit and must be exported as 16-bit", size)
	case width == 0 && height == 0:
		side, square := squareSide(size)
		if !square {
			return 0, 0, fmt.Errorf("%d 16-bit samples are not a square: give --raw-size WIDTHxHEIGHT, unless the file is truncated", samples)
		}
		return side, side, nil
	case width == 0:
		width = samples / height
	case height == 0:
		height = samples / width
	}
	if width < 1 || height < 1 || samples%width != 0 || samples/width != height {
		return 0, 0, fmt.Errorf("the file holds %d 16-bit samples, not the %d x %d of --raw-size", samples, width, height)
	}
	return width, height, nil
}

// squareSide returns the side of the square of 16-bit samples that fills size bytes, if there is one.
func squareSide(size int64) (int64, bool) {
	side := int64(math.Sqrt(float64(size / 2)))
	return side, 2*side*side == size
}

// checkLittleEndian refuses samples that are noise as little-endian and smooth ground as big-endian.
func checkLittleEndian(src source) error {
	const (
		window = 1 << 20 // bytes judged, from the middle of the file
		// Fewer samples prove nothing. Noise steps by 21,845 on average, and swapping the bytes of a
		// step of one makes it 256.
		enough, roughStep, ratio = 256, 256, 8
	)
	words := make([]byte, min(src.size, window))
	if _, err := io.ReadFull(src.from((src.size-int64(len(words)))/4*2), words); err != nil {
		return err
	}
	var little, big, steps, lowBits int64
	for i := 2; i < len(words); i += 2 {
		a, b := binary.LittleEndian.Uint16(words[i-2:]), binary.LittleEndian.Uint16(words[i:])
		if a != b {
			steps++
		}
		lowBits |= int64(b & 0xff)
		little += int64(max(a, b) - min(a, b))
		a, b = bits.ReverseBytes16(a), bits.ReverseBytes16(b)
		big += int64(max(a, b) - min(a, b))
	}
	// With every low byte zero, this is 8-bit ground widened by a shift.
	if lowBits != 0 && steps >= enough && little > roughStep*steps && little > ratio*big {
		return fmt.Errorf("the samples look big-endian (neighbours differ by %d on average, against %d as little-endian): "+
			"give --byte-order big, or little to insist", big/steps, little/steps)
	}
	return nil
}

// wordRows reads rows of width 16-bit words from the start of the file.
func wordRows(src source, width int, convert func(dst []float64, words []byte)) func() (rowReader, error) {
	return func() (rowReader, error) {
		in, words := src.from(0), make([]byte, 2*width)
		return func(row int, dst []float64) error {
			if _, err := io.ReadFull(in, words); err != nil {
				return fmt.Errorf("row %d: the file is truncated or unreadable: %v", row, err) //nolint:errorlint // io.EOF must not pass for the last row.
			}
			convert(dst, words)
			return nil
		}, nil
	}
}
