// Package paint reads an image of the terrain's materials, a band of rows at a time.
package paint

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/pngrows"
)

// Colour is red, green and blue.
type Colour [3]byte

// ParseColour reads "#rrggbb", with or without its #.
func ParseColour(text string) (Colour, error) {
	bytes, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(bytes) != len(Colour{}) {
		return Colour{}, fmt.Errorf(`a colour is written "#rrggbb", not %.40q`, text)
	}
	return Colour(bytes), nil
}

// String returns "#rrggbb".
func (c Colour) String() string { return "#" + hex.EncodeToString(c[:]) }

const (
	// maxSide is the most pixels along a side, and maxHeld the most in the rows that are held at once.
	maxSide, maxHeld = 1 << 20, 1 << 28
	// reach is how far a pixel's colour may be from a material's, as a distance among colours of 8 bits a channel. It
	// forgives dithering and a change of colour profile.
	reach = 48
)

// Map is an image whose pixels stand for materials. Its rows are read from the top, once.
type Map struct {
	Width, Height int
	// Strays counts the pixels that have been read whose colour is near no material's, and Stray is the first such colour.
	Strays int
	Stray  Colour

	colours map[Colour]uint16
	most    int // the greatest value of a sample
	rows    *pngrows.Rows
	pixels  []pngrows.Pixel
	// held has the materials of the rows before next.
	held [][]uint16
	next int
}

// Open reads the header of a PNG. Without colours the image must be grey, and its values are the materials.
func Open(file *io.SectionReader, colours map[Colour]uint16) (*Map, error) {
	image, err := pngrows.Open(file)
	if err != nil {
		return nil, err
	}
	if max(image.Width, image.Height) > maxSide {
		return nil, fmt.Errorf("%d x %d pixels is over the limit of %d a side", image.Width, image.Height, maxSide)
	}
	m := &Map{Width: image.Width, Height: image.Height, colours: colours, most: 1<<image.Bits() - 1, pixels: make([]pngrows.Pixel, image.Width)}
	m.rows, err = image.Rows()
	return m, err
}

// Hold reads as far as the row last, and lets go of those before first. Neither may be less than it was.
func (m *Map) Hold(first, last int) error {
	if (last-first+1)*m.Width > maxHeld {
		return fmt.Errorf("a row of landblocks covers over %d of its pixels: use a smaller image", maxHeld)
	}
	for ; m.next <= last; m.next++ {
		row, err := m.readRow()
		if err != nil {
			return fmt.Errorf("row %d: %w", m.next, err)
		}
		m.held = append(m.held, row)
		for len(m.held) > 1 && m.next+1-len(m.held) < first {
			m.held[0], m.held = nil, m.held[1:]
		}
	}
	return nil
}

// At returns the material of a pixel in a row that is held, or 0 if it has none. Several goroutines may call it
// between calls to Hold.
func (m *Map) At(col, row int) uint16 { return m.held[row-m.next+len(m.held)][col] }

var errNotGrey = errors.New("the image is not grey, so each [[material]] that it paints needs its colour")

func (m *Map) readRow() ([]uint16, error) {
	if err := m.rows.Next(m.pixels); err != nil {
		return nil, err
	}
	row := make([]uint16, m.Width)
	for i, p := range m.pixels {
		switch {
		case p.Clear:
		case len(m.colours) == 0 && (p.R != p.G || p.G != p.B):
			return nil, errNotGrey
		case len(m.colours) == 0:
			row[i] = p.R
		case i > 0 && p == m.pixels[i-1] && row[i-1] != 0:
			row[i] = row[i-1]
		default:
			row[i] = m.nearest(Colour{m.narrow(p.R), m.narrow(p.G), m.narrow(p.B)})
		}
	}
	return row, nil
}

func (m *Map) narrow(sample uint16) byte { return byte((255*int(sample) + m.most/2) / m.most) }

// nearest returns the material whose colour is nearest and within reach, or 0. Of two as near, it is the lesser.
func (m *Map) nearest(to Colour) (material uint16) {
	least := reach*reach + 1
	for colour, id := range m.colours {
		distance := 0
		for i := range colour {
			distance += (int(colour[i]) - int(to[i])) * (int(colour[i]) - int(to[i]))
		}
		if distance < least || distance == least && id < material {
			material, least = id, distance
		}
	}
	if material == 0 {
		if m.Strays++; m.Strays == 1 {
			m.Stray = to
		}
	}
	return material
}
