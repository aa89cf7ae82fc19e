// Package pngrows decodes a PNG a row at a time. image/png holds the whole image, which for the
// height map of a large world is gigabytes.
package pngrows

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const signature = "\x89PNG\r\n\x1a\n"

// Colour types.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgba      = 6
)

var colourTypes = map[byte]struct {
	channels int
	depths   []byte
}{
	grey: {1, []byte{1, 2, 4, 8, 16}}, rgb: {3, []byte{8, 16}}, indexed: {1, []byte{1, 2, 4, 8}},
	greyAlpha: {2, []byte{8, 16}}, rgba: {4, []byte{8, 16}},
}

// Pixel holds samples as they are stored: not scaled, corrected or multiplied by alpha.
type Pixel struct {
	R, G, B uint16
	// Clear is set if the pixel is fully transparent.
	Clear bool
}

// Image is the header of a PNG file.
type Image struct {
	Width, Height int

	file       *io.SectionReader
	depth      int
	colourType byte
	channels   int
	interlaced bool
	palette    []Pixel
	// key is the one colour that is transparent, if there is one.
	key *Pixel
	// dataAt is the offset of the first IDAT chunk.
	dataAt int64
}

// Bits returns the width of a Pixel's samples.
func (m *Image) Bits() int {
	if m.colourType == indexed {
		return 8
	}
	return m.depth
}

// HasColour reports whether R, G and B can differ.
func (m *Image) HasColour() bool { return m.colourType != grey && m.colourType != greyAlpha }

// HasTransparency reports whether a pixel can be clear.
func (m *Image) HasTransparency() bool {
	return m.colourType == greyAlpha || m.colourType == rgba || m.key != nil ||
		slices.ContainsFunc(m.palette, func(p Pixel) bool { return p.Clear })
}

// Open reads the chunks that come before the pixels. Check Width before calling Rows, which allocates by it.
func Open(file *io.SectionReader) (*Image, error) {
	start := make([]byte, len(signature))
	if _, err := file.ReadAt(start, 0); err != nil || string(start) != signature {
		return nil, errors.New("not a PNG: the signature is missing")
	}
	m := &Image{file: file}
	for at := int64(len(signature)); ; {
		c, err := readChunk(file, at)
		if err != nil {
			return nil, err
		}
		switch {
		case (c.kind == "IHDR") != (m.Width == 0):
			err = errors.New("IHDR must be the first chunk, and only the first")
		case c.kind == "IDAT":
			m.dataAt = at
			return m, m.checkRoom()
		case c.kind == "IEND":
			err = errors.New("the image ends before any pixels")
		case c.kind == "IHDR":
			err = c.parse(m.parseHeader)
		case c.kind == "PLTE":
			err = c.parse(m.parsePalette)
		case c.kind == "tRNS":
			err = c.parse(m.parseTransparency)
		}
		if err != nil {
			return nil, fmt.Errorf("byte %d: %w", at, err)
		}
		at = c.end
	}
}

func (m *Image) parseHeader(data []byte) error {
	if len(data) != 13 {
		return fmt.Errorf("IHDR has %d bytes, not 13", len(data))
	}
	width, height := int32(binary.BigEndian.Uint32(data)), int32(binary.BigEndian.Uint32(data[4:]))
	layout := colourTypes[data[9]]
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("a size of %d x %d is not valid", uint32(width), uint32(height))
	case !slices.Contains(layout.depths, data[8]):
		return fmt.Errorf("colour type %d at %d bits is not valid", data[9], data[8])
	case data[10] != 0 || data[11] != 0 || data[12] > 1:
		return errors.New("the compression, filter or interlace method is unknown")
	}
	m.Width, m.Height, m.depth = int(width), int(height), int(data[8])
	m.colourType, m.channels, m.interlaced = data[9], layout.channels, data[12] == 1
	return nil
}

func (m *Image) parsePalette(data []byte) error {
	if len(data)%3 != 0 {
		return errors.New("the palette is not whole colours")
	}
	m.palette = nil
	for c := range slices.Chunk(data, 3) {
		m.palette = append(m.palette, Pixel{R: uint16(c[0]), G: uint16(c[1]), B: uint16(c[2])})
	}
	return nil
}

func (m *Image) parseTransparency(data []byte) error {
	switch {
	case m.colourType == indexed:
		for i := range min(len(data), len(m.palette)) {
			m.palette[i].Clear = data[i] == 0
		}
	case m.colourType == grey && len(data) == 2:
		v := binary.BigEndian.Uint16(data)
		m.key = &Pixel{R: v, G: v, B: v}
	case m.colourType == rgb && len(data) == 6:
		m.key = &Pixel{R: binary.BigEndian.Uint16(data), G: binary.BigEndian.Uint16(data[2:]), B: binary.BigEndian.Uint16(data[4:])}
	case m.colourType == grey || m.colourType == rgb:
		return fmt.Errorf("tRNS has %d bytes, which is not one colour", len(data))
	}
	return nil
}

// checkRoom refuses a size that the rest of the file cannot hold.
func (m *Image) checkRoom() error {
	const deflateBestRatio = 1032
	room := m.file.Size() - m.dataAt
	if m.rowBytes(m.Width) > room*deflateBestRatio/int64(m.Height) {
		return fmt.Errorf("truncated: %d bytes cannot hold %d x %d pixels", room, m.Width, m.Height)
	}
	return nil
}

func (m *Image) rowBytes(pixels int) int64 { return (int64(pixels)*int64(m.channels*m.depth) + 7) / 8 }
