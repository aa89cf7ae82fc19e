// Package heightmap reads height maps a row at a time, and lays several out as one.
//
// Column 0, row 0 is the top left of an image, or the north-west of a DEM. Values are in the file's own unit, and NaN
// where there is no data.
package heightmap

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// Limits on one height map, or on several that are laid out as one.
const (
	MaxSide    = 1 << 20
	MaxSamples = 1 << 34
	// MaxHeight bounds the magnitude of a sample. Any beyond it is no data.
	MaxHeight = 1e9
)

// Encoding says how the pixels of an image hold heights.
type Encoding string

// With no Encoding, an image is read as Grey if every pixel is grey, and is refused otherwise.
const (
	Grey       Encoding = "grey"        // the stored numbers; the red channel of a colour image
	TerrainRGB Encoding = "terrain-rgb" // -10000 + 0.1 (65536 R + 256 G + B) metres
	Terrarium  Encoding = "terrarium"   // 256 R + G + B/256 - 32768 metres
)

// Options supply what a file cannot tell. Messages call them by their flags:
// --encoding, --raw-size, --byte-order and --no-data.
type Options struct {
	Encoding Encoding
	// Width and Height are those of a headerless file. One implies the other; with neither it is square.
	Width, Height int
	// ByteOrder of a headerless or .hgt file is "little" or "big". If it is empty the format's usual order is
	// assumed, and a file that is plainly in the other is refused.
	ByteOrder string
	// NoData, unless it is nil, is one more stored value that means no data.
	NoData *float64
}

// Map is an open height map. It is not safe for concurrent use.
type Map struct {
	// Name is that of its file, or of the first of several and their number.
	Name          string
	Width, Height int
	Spacing       georef.Spacing
	// Unitless is set when values are bare numbers rather than lengths.
	Unitless bool
	// Unit is the metres in a value of 1. If that is not a metre, UnitNote says how it is known.
	Unit     float64
	UnitNote string
	// Notes tell the user what was assumed. Each is one line, which names the file.
	Notes []string

	grid   georef.Grid
	system georef.System
	values
	// parts are the maps that this one is laid out from, if there are several.
	parts []*Map

	// start begins a pass over the stored rows, and release closes whatever a pass has opened.
	start   func() (rowReader, error)
	release func() error
	next    rowReader
	row     int
}

// rowReader fills dst with the given row. Rows are asked for in order, from 0.
type rowReader func(row int, dst []float64) error

func newMap(width, height int64) (*Map, error) {
	switch {
	case width < 1 || height < 1:
		return nil, fmt.Errorf("a size of %d x %d holds no samples", width, height)
	case width > MaxSide || height > MaxSide:
		return nil, fmt.Errorf("%d x %d samples is over the limit of %d a side", width, height, MaxSide)
	case width*height > MaxSamples:
		return nil, fmt.Errorf("%d x %d samples is over the limit of %d in all", width, height, int64(MaxSamples))
	}
	return &Map{Width: int(width), Height: int(height), values: values{gain: 1}}, nil
}

func (m *Map) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// ReadRows fills dst, whose length is a multiple of Width, with the next rows, and returns how many
// it read: fewer than fit only at the last row. After that it returns 0 and io.EOF. Damage may show
// only when its row, or the last row, is read, so read them all. After an error, the next call starts at row 0.
func (m *Map) ReadRows(dst []float64) (int, error) {
	if len(dst) == 0 || len(dst)%m.Width != 0 {
		return 0, fmt.Errorf("%s: a buffer of %d samples is not whole rows of %d", m.Name, len(dst), m.Width)
	}
	rows := min(len(dst)/m.Width, m.Height-m.row)
	if rows == 0 {
		return 0, io.EOF
	}
	for i := range rows {
		row := dst[i*m.Width:][:m.Width]
		if err := m.readStored(row); err != nil {
			return 0, err
		}
		m.toHeights(row)
	}
	return rows, nil
}

func (m *Map) readStored(dst []float64) (err error) {
	if m.next == nil {
		m.next, err = m.start()
	}
	if err == nil {
		err = m.next(m.row, dst)
	}
	if m.row++; err == nil {
		return nil
	}
	if m.Rewind(); m.parts != nil { // the part has named itself
		return err
	}
	return fmt.Errorf("%s: %w", m.Name, err)
}

// Rewind makes the next ReadRows start at row 0.
func (m *Map) Rewind() { m.next, m.row = nil, 0 }

// Close releases the files and buffers. A later ReadRows opens them again, and starts at row 0.
func (m *Map) Close() (err error) {
	if m.Rewind(); m.release != nil {
		err = m.release()
	}
	for _, part := range m.parts {
		err = errors.Join(err, part.Close())
	}
	return err
}

// Interpolate returns the height within a quad that is split from its first corner to its last. It is NaN if any
// corner is.
func Interpolate[T float32 | float64](c00, c10, c01, c11 T, u, v float64) float64 {
	h00, h10, h01, h11 := float64(c00), float64(c10), float64(c01), float64(c11)
	if math.IsNaN(h10 + h01) {
		return math.NaN()
	}
	if u >= v {
		return h00 + float64(u*(h10-h00)) + float64(v*(h11-h10))
	}
	return h00 + float64(v*(h01-h00)) + float64(u*(h11-h01))
}
