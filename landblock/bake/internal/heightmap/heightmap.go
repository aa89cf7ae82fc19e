// Package heightmap reads SRTM .hgt, ESRI .asc, PNG and headerless 16-bit height maps, a row at a time.
//
// Column 0, row 0 is the first sample in the file: the top left of an image, the north-west of a
// DEM. Values are the file's own, with no scale or offset, and NaN where there is no data.
package heightmap

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Limits on one height map.
const (
	MaxSide    = 1 << 20
	MaxSamples = 1 << 34
	// MaxHeight bounds the magnitude of a sample.
	MaxHeight = 1e9
)

// Encoding says how the pixels of a PNG hold heights.
type Encoding string

// With no Encoding, a PNG is read as Grey if every pixel is grey, and is refused otherwise.
const (
	Grey       Encoding = "grey"        // raw integers; the red channel of a colour image
	TerrainRGB Encoding = "terrain-rgb" // -10000 + 0.1 (65536 R + 256 G + B) metres
	Terrarium  Encoding = "terrarium"   // 256 R + G + B/256 - 32768 metres
)

// Options supply what a file cannot tell. Messages call them by their flags:
// --encoding, --raw-size and --byte-order.
type Options struct {
	Encoding Encoding
	// Width and Height are those of a .raw or .r16 file. One implies the other; with neither it is square.
	Width, Height int
	// ByteOrder of a .raw or .r16 file is "little" or "big". If empty, little is assumed, and a file
	// that is plainly big-endian is refused.
	ByteOrder string
}

// Spacing is the distance between samples that a file states.
type Spacing struct {
	// Column and Row are the metres from one column, or row, to the next. Both are 0 if the file does not say.
	Column, Row float64
	// Note says how they were found, or why they were not. Show it unless the user gave a spacing.
	Note string
}

// Map is an open height map. It is not safe for concurrent use.
type Map struct {
	Width, Height int
	Spacing       Spacing
	// Unitless is set when values are bare integers rather than metres.
	Unitless bool
	// Notes tell the user what was assumed. Each is one line, without the file's name.
	Notes []string

	name string
	file io.Closer
	// start begins a pass over the rows.
	start func() (rowReader, error)
	next  rowReader
	row   int
}

// rowReader fills dst with the given row. Rows are asked for in order, from 0.
type rowReader func(row int, dst []float64) error

// source is the file being read.
type source struct {
	io.ReaderAt
	size int64
	path string
}

func (s source) from(offset int64) io.Reader { return io.NewSectionReader(s, offset, s.size-offset) }

type opener func(source, Options) (*Map, error)

func openerFor(path string) opener {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".hgt":
		return openHGT
	case ".asc":
		return openASC
	case ".png":
		return openPNG
	case ".raw", ".r16":
		return openRaw
	}
	return nil
}

// Handles reports whether path has the extension of a height map.
func Handles(path string) bool { return openerFor(path) != nil }

// Open reads the header of the height map at path, whose extension gives its format.
// Every error from this package names the file.
func Open(path string, opts Options) (*Map, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	m, err := open(source{file, info.Size(), path}, opts)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	m.file = file
	return m, nil
}

func open(src source, opts Options) (*Map, error) {
	m, err := openFormat(src, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.path, err)
	}
	m.name = src.path
	return m, nil
}

func openFormat(src source, opts Options) (*Map, error) {
	switch opts.Encoding {
	case "", Grey, TerrainRGB, Terrarium:
	default:
		return nil, fmt.Errorf("unknown encoding %q: use grey, terrain-rgb or terrarium", opts.Encoding)
	}
	format := openerFor(src.path)
	switch {
	case format == nil:
		return nil, errors.New("not a height map: the name must end in .hgt, .asc, .png, .raw or .r16")
	case src.size == 0:
		return nil, errors.New("the file is empty")
	case opts.Encoding != "" && opts.Encoding != Grey && !strings.EqualFold(filepath.Ext(src.path), ".png"):
		return nil, fmt.Errorf("--encoding %s applies only to a PNG", opts.Encoding)
	}
	return format(src, opts)
}

func checkSize(width, height int64) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("a size of %d x %d holds no samples", width, height)
	case width > MaxSide || height > MaxSide:
		return fmt.Errorf("%d x %d samples is over the limit of %d a side", width, height, MaxSide)
	case width*height > MaxSamples:
		return fmt.Errorf("%d x %d samples is over the limit of %d in all", width, height, int64(MaxSamples))
	}
	return nil
}

// ReadRows fills dst, whose length is a multiple of Width, with the next rows, and returns how many
// it read: fewer than fit only at the last row. After that it returns 0 and io.EOF. Damage may show
// only when its row, or the last row, is read, so read them all. After an error, the next call starts at row 0.
func (m *Map) ReadRows(dst []float64) (int, error) {
	if len(dst) == 0 || len(dst)%m.Width != 0 {
		return 0, fmt.Errorf("%s: a buffer of %d samples is not whole rows of %d", m.name, len(dst), m.Width)
	}
	rows := min(len(dst)/m.Width, m.Height-m.row)
	if rows == 0 {
		return 0, io.EOF
	}
	if err := m.read(dst, rows); err != nil {
		m.Rewind()
		return 0, fmt.Errorf("%s: %w", m.name, err)
	}
	return rows, nil
}

func (m *Map) read(dst []float64, rows int) (err error) {
	if m.next == nil {
		if m.next, err = m.start(); err != nil {
			return err
		}
	}
	for i := range rows {
		if err := m.next(m.row, dst[i*m.Width:][:m.Width]); err != nil {
			return err
		}
		m.row++
	}
	return nil
}

// Rewind makes the next ReadRows start at row 0.
func (m *Map) Rewind() { m.next, m.row = nil, 0 }

// Close releases the file.
func (m *Map) Close() error { return m.file.Close() }

// Summary describes all the samples of a map.
type Summary struct {
	// Min and Max leave out no-data samples, and are 0 if there are no others.
	Min, Max float64
	NoData   int64
}

// Summary reads every row, from the first, and rewinds.
func (m *Map) Summary() (Summary, error) {
	m.Rewind()
	defer m.Rewind()
	var s Summary
	lo, hi := math.Inf(1), math.Inf(-1)
	row := make([]float64, m.Width)
	for range m.Height {
		if _, err := m.ReadRows(row); err != nil {
			return Summary{}, err
		}
		for _, v := range row {
			if math.IsNaN(v) {
				s.NoData++
			} else {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
	}
	if lo <= hi {
		s.Min, s.Max = lo, hi
	}
	return s, nil
}
