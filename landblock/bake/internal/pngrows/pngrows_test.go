package pngrows

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func appendChunk(file []byte, kind string, body []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	body = append([]byte(kind), body...)
	return binary.BigEndian.AppendUint32(append(file, body...), crc32.ChecksumIEEE(body))
}

type header struct {
	width, height                uint32
	depth, colourType, interlace byte
}

// assemble wraps scan lines as a PNG, with a full palette, a transparent colour and many small IDAT chunks.
func assemble(h header, lines []byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, h.width), h.height)
	file := appendChunk([]byte(signature), "IHDR", append(size, h.depth, h.colourType, 0, 0, h.interlace))
	file = appendChunk(file, "tEXt", []byte("a\x00b"))
	switch h.colourType {
	case indexed:
		palette := make([]byte, 3<<min(h.depth, 8))
		for i := range palette {
			palette[i] = byte(7 * i)
		}
		file = appendChunk(appendChunk(file, "PLTE", palette), "tRNS", []byte{9, 0})
	case grey:
		file = appendChunk(file, "tRNS", []byte{0, 1})
	}
	var deflated bytes.Buffer
	w, _ := zlib.NewWriterLevel(&deflated, zlib.HuffmanOnly)
	_, _ = w.Write(lines)
	_ = w.Close()
	for part := range slices.Chunk(deflated.Bytes(), 50) {
		file = appendChunk(file, "IDAT", part)
	}
	return appendChunk(file, "IEND", nil)
}

// randomLines are valid whatever their bytes, so long as each starts with a known filter.
func randomLines(rng *rand.Rand, h header) (lines []byte) {
	for _, l := range [][]lattice{{{0, 0, 1, 1}}, adam7}[h.interlace] {
		bits := 0
		for x := l.x; x < int(h.width); x += l.dx {
			bits += colourTypes[h.colourType].channels * int(h.depth)
		}
		for y := l.y; y < int(h.height) && bits > 0; y += l.dy {
			lines = append(lines, byte(rng.IntN(5)))
			for range (bits + 7) / 8 {
				lines = append(lines, byte(rng.IntN(256)>>rng.IntN(9)))
			}
		}
	}
	return lines
}

func readAll(file []byte) (*Image, []Pixel, error) {
	m, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return nil, nil, err
	}
	rows, err := m.Rows()
	pixels := make([]Pixel, m.Width*m.Height)
	for y := 0; y < m.Height && err == nil; y++ {
		err = rows.Next(pixels[y*m.Width:][:m.Width])
	}
	return m, pixels, err
}

func requireSameAsImagePNG(t *testing.T, file []byte, m *Image, got []Pixel) {
	t.Helper()
	reference, err := png.Decode(bytes.NewReader(file))
	require.NoError(t, err)
	step := uint16(0xffff / (1<<m.Bits() - 1))
	want := make([]Pixel, len(got))
	for i := range want {
		at := reference.At(i%m.Width, i/m.Width)
		c := color.NRGBA64Model.Convert(at).(color.NRGBA64)
		if n, ok := at.(color.NRGBA); ok {
			c = color.NRGBA64{257 * uint16(n.R), 257 * uint16(n.G), 257 * uint16(n.B), uint16(n.A)}
		}
		want[i] = Pixel{c.R / step, c.G / step, c.B / step, c.A == 0}
	}
	require.Equal(t, want, got)
}

func TestEveryLayoutAgreesWithImagePNG(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, colourType := range []byte{grey, rgb, indexed, greyAlpha, rgba} {
		for _, depth := range colourTypes[colourType].depths {
			for trial := range 16 {
				h := header{1 + rng.Uint32N(19), 1 + rng.Uint32N(19), depth, colourType, byte(trial % 2)}
				file := assemble(h, randomLines(rng, h))
				m, got, err := readAll(file)
				require.NoError(t, err, "%+v", h)
				requireSameAsImagePNG(t, file, m, got)
			}
		}
	}
}

func TestDamageIsRefusedOrChangesNothing(t *testing.T) {
	h := header{7, 9, 16, grey, 1}
	file := assemble(h, randomLines(rand.New(rand.NewPCG(3, 4)), h))
	_, want, err := readAll(file)
	require.NoError(t, err)
	for i := range file {
		_, _, err := readAll(file[:i])
		require.Error(t, err, "cut at %d", i)
		if i >= len(signature) {
			require.ErrorContains(t, err, "truncated")
		}
		flipped := slices.Clone(file)
		flipped[i] ^= 4
		if _, got, err := readAll(flipped); err == nil {
			require.Equal(t, want, got, "byte %d", i)
		}
	}
}

func TestBadImagesAreRefused(t *testing.T) {
	for want, file := range map[string][]byte{
		"not a PNG":                    []byte("GIF89a......"),
		"cannot hold 100000 x 100000":  assemble(header{100000, 100000, 8, grey, 0}, nil),
		"colour type 2 at 4 bits":      assemble(header{1, 1, 4, rgb, 0}, nil),
		"filter 5 is unknown":          assemble(header{1, 1, 8, grey, 0}, []byte{5, 0}),
		"row 1: truncated":             assemble(header{1, 2, 8, grey, 0}, []byte{0, 0}),
		"more than the header says":    assemble(header{1, 1, 8, grey, 0}, []byte{0, 0, 0, 0}),
		"a size of 0 x 1 is not valid": assemble(header{0, 1, 8, grey, 0}, nil),
	} {
		_, _, err := readAll(file)
		assert.ErrorContains(t, err, want)
	}
}

// FuzzScanLines gets past the checksums, which stop most changes to a whole file.
func FuzzScanLines(f *testing.F) {
	for _, h := range []header{{3, 3, 2, indexed, 1}, {2, 2, 16, rgba, 0}, {9, 2, 1, grey, 0}} {
		f.Add(byte(h.width), byte(h.height), h.depth, h.colourType, h.interlace, randomLines(rand.New(rand.NewPCG(5, 6)), h))
	}
	f.Fuzz(func(t *testing.T, width, height, depth, colourType, interlace byte, lines []byte) {
		file := assemble(header{uint32(width), uint32(height), depth, colourType, interlace}, lines)
		if m, got, err := readAll(file); err == nil {
			requireSameAsImagePNG(t, file, m, got)
		}
	})
}
