package heightmap

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/words"
)

// gridReader makes one pass over an ESRI or a GRASS ASCII grid, which differ in their headers.
type gridReader struct {
	in *words.Scanner
	header
	// word is the next word, or empty at the end of the file, and opensLine is set if it is the first on its line.
	word      []byte
	opensLine bool
	// decimalComma is set once a number has shown that commas are decimal marks.
	decimalComma bool
	// rowPerLine is set if the first row filled exactly one line.
	rowPerLine bool
}

func openGrid(src source, _ Options) (*Map, error) {
	r, err := newGridReader(src)
	if err != nil {
		return nil, err
	}
	m, err := newMap(int64(r.width), int64(r.height))
	if err != nil {
		return nil, err
	}
	if samples := int64(r.width) * int64(r.height); src.size < 2*samples {
		return nil, fmt.Errorf("truncated: %d bytes cannot hold the %d x %d samples of the header", src.size, r.width, r.height)
	}
	if err := r.describe(m); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	if r.width != r.height && r.height > 1 && r.wordsOnLine() == r.height {
		m.note("the first line of samples has %d, as nrows says rather than ncols: check that the two are not swapped", r.height)
	}
	m.start = func() (rowReader, error) {
		r, err := newGridReader(src)
		if err != nil {
			return nil, err
		}
		return r.readRow, nil
	}
	return m, m.readPrj(src)
}

// newGridReader reads the header.
func newGridReader(src source) (*gridReader, error) {
	r := &gridReader{in: words.NewScanner(src.whole()), header: header{numbers: map[string]float64{}}, rowPerLine: true}
	return r, r.readHeader()
}

func (r *gridReader) advance() {
	r.opensLine = false
	for r.word = r.in.Word(); len(r.word) == 0 && r.in.NextLine(); r.word = r.in.Word() {
		r.opensLine = true
	}
}

// wordsOnLine consumes and counts the rest of the line.
func (r *gridReader) wordsOnLine() int {
	n := 0
	for ; len(r.word) > 0 && n <= MaxSide; r.word = r.in.Word() {
		n++
	}
	return n
}

// fail places an error, unless the scanner has a better one.
func (r *gridReader) fail(err error) error {
	if cause := r.in.Err(); cause != nil {
		return cause
	}
	return fmt.Errorf("line %d: %w", r.in.Line(), err)
}

var (
	notANumber = regexp.MustCompile(`(?i)^([+-]?nan(\(\w*\))?|na|null|-?1\.#(qnan|ind|inf)0*)$`)
	// thousands matches a number whose comma may as well group digits as mark decimals.
	thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)
)

// number parses the current word.
func (r *gridReader) number() (float64, error) {
	x, err := strconv.ParseFloat(string(r.word), 64)
	if err == nil {
		return x, nil
	} else if errors.Is(err, strconv.ErrRange) { // the lowest double, a common no-data value, overflows if printed short
		return math.Copysign(math.MaxFloat64, x), nil
	}
	comma := bytes.IndexByte(r.word, ',')
	switch {
	case comma < 0 && notANumber.Match(r.word):
		return math.NaN(), nil
	case comma < 0:
		return 0, fmt.Errorf("%.40q is not a number", r.word)
	case !r.decimalComma && thousands.Match(r.word):
		return 0, fmt.Errorf("the comma in %q may mark decimals or thousands: write numbers with a decimal point", r.word)
	}
	x, err = strconv.ParseFloat(strings.Replace(string(r.word), ",", ".", 1), 64)
	if err != nil || comma == len(r.word)-1 {
		return 0, fmt.Errorf("%.40q is not a number: put spaces between samples, not commas, and do not group digits", r.word)
	}
	r.decimalComma = true
	return x, nil
}

func (r *gridReader) readRow(row int, dst []float64) error {
	line, wrapped := r.in.Line(), false
	for col := range dst {
		if len(r.word) == 0 {
			return r.fail(fmt.Errorf("truncated: the samples end at row %d, column %d of %d x %d", row, col, r.width, r.height))
		}
		wrapped = wrapped || col > 0 && r.opensLine
		x, err := r.sample()
		if err != nil {
			return r.fail(err)
		}
		dst[col] = x
		r.advance()
	}
	// Samples may wrap anywhere, but in a grid that starts with a line for each row, a row that ends
	// mid-line has lost or gained some, and all after it would be shifted.
	endsLine := r.opensLine || len(r.word) == 0
	if row == 0 {
		r.rowPerLine = endsLine && !wrapped
	} else if r.rowPerLine && !endsLine {
		return fmt.Errorf("line %d: row %d does not have the %d samples of ncols", line, row, r.width)
	}
	if row == r.height-1 && (len(r.word) > 0 || r.in.Err() != nil) {
		return r.fail(fmt.Errorf("%.40q follows the last of the %d x %d samples: ncols or nrows is too small", r.word, r.width, r.height))
	}
	return nil
}

func (r *gridReader) sample() (float64, error) {
	if string(r.word) == r.null || string(r.word) == "*" {
		return math.NaN(), nil
	}
	return r.number()
}
