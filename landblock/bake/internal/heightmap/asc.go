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

// defaultNoData is the format's no-data value when the header gives none.
const defaultNoData = -9999

// ascKeys maps each spelling of a header key to the one that is stored.
var ascKeys = map[string]string{
	"ncols": "ncols", "nrows": "nrows",
	"xllcorner": "xll", "xllcenter": "xll", "xllcentre": "xll",
	"yllcorner": "yll", "yllcenter": "yll", "yllcentre": "yll",
	"cellsize": "cellsize", "dx": "dx", "dy": "dy", "xcellsize": "dx", "ycellsize": "dy", "xdim": "dx", "ydim": "dy",
	"nodata_value": "nodata", "nodata": "nodata",
}

// ascReader makes one pass over an ESRI ASCII grid.
type ascReader struct {
	in     *words.Scanner
	header map[string]float64
	noData float64
	// word is the next word, or empty at the end of the file, and opensLine is set if it is the first on its line.
	word      []byte
	opensLine bool
	// decimalComma is set once a number has shown that commas are decimal marks.
	decimalComma bool
	// rowPerLine is set if the first row filled exactly one line.
	rowPerLine    bool
	width, height int
}

func openASC(src source, _ Options) (*Map, error) {
	r, err := newASCReader(src)
	if err != nil {
		return nil, err
	}
	if samples := int64(r.width) * int64(r.height); src.size < 2*samples {
		return nil, fmt.Errorf("truncated: %d bytes cannot hold the %d x %d samples of the header", src.size, r.width, r.height)
	}
	m := &Map{Width: r.width, Height: r.height}
	prj := readProjection(src.path)
	if m.Spacing, err = gridSpacing(r.header, prj); err != nil {
		return nil, err
	}
	if unit := prj.metresPerHeight; unit != 0 && unit != 1 {
		m.Notes = append(m.Notes, fmt.Sprintf("the .prj file says that its heights are not in metres: --height-scale %.6g converts them", unit))
	}
	if _, given := r.header["nodata"]; !given {
		m.Notes = append(m.Notes, fmt.Sprintf("the header has no NODATA_value, so %d is taken for no data", defaultNoData))
	}
	if r.width != r.height && r.height > 1 && r.wordsOnLine() == r.height {
		m.Notes = append(m.Notes, fmt.Sprintf("the first line of samples has %d, as nrows says rather than ncols: check that the two are not swapped", r.height))
	}
	m.start = func() (rowReader, error) {
		r, err := newASCReader(src)
		if err != nil {
			return nil, err
		}
		return r.readRow, nil
	}
	return m, nil
}

// newASCReader reads the header.
func newASCReader(src source) (*ascReader, error) {
	r := &ascReader{in: words.NewScanner(src.from(0)), header: map[string]float64{}, noData: defaultNoData, rowPerLine: true}
	for r.advance(); len(r.word) > 0 && isHeaderWord(r.word); r.advance() {
		if err := r.readHeaderEntry(); err != nil {
			return nil, r.fail(err)
		}
	}
	var size [2]int64
	for i, key := range [...]string{"ncols", "nrows"} {
		n, given := r.header[key]
		switch {
		case !given:
			return nil, r.fail(fmt.Errorf("no %s comes before the samples: not an ESRI ASCII grid", key))
		case n != math.Trunc(n) || n < 1 || n > MaxSide:
			return nil, fmt.Errorf("header: %s is %v, not a whole number from 1 to the limit of %d", key, n, MaxSide)
		}
		size[i] = int64(n)
	}
	r.width, r.height = int(size[0]), int(size[1])
	if v, given := r.header["nodata"]; given {
		r.noData = v
	}
	return r, checkSize(size[0], size[1])
}

func isHeaderWord(word []byte) bool {
	first := word[0] | 0x20
	return first >= 'a' && first <= 'z' && !notANumber.Match(word)
}

func (r *ascReader) readHeaderEntry() error {
	spelling := string(r.word)
	key, known := ascKeys[strings.ToLower(spelling)]
	if !known {
		return fmt.Errorf("%.40q is not a key of an ESRI ASCII grid, whose header has lines such as \"ncols 100\"", spelling)
	}
	if r.advance(); len(r.word) == 0 || r.opensLine {
		return fmt.Errorf("%s, before this, has no value", spelling)
	}
	value, err := r.number()
	if err != nil {
		return fmt.Errorf("%s: %w", spelling, err)
	}
	if earlier, repeated := r.header[key]; repeated && earlier != value {
		return fmt.Errorf("%s is given twice, as %v and %v", spelling, earlier, value)
	}
	r.header[key] = value
	return nil
}

func (r *ascReader) advance() {
	r.opensLine = false
	for r.word = r.in.Word(); len(r.word) == 0 && r.in.NextLine(); r.word = r.in.Word() {
		r.opensLine = true
	}
}

// wordsOnLine consumes and counts the rest of the line.
func (r *ascReader) wordsOnLine() int {
	n := 0
	for ; len(r.word) > 0 && n <= MaxSide; r.word = r.in.Word() {
		n++
	}
	return n
}

// fail places an error, unless the scanner has a better one.
func (r *ascReader) fail(err error) error {
	if cause := r.in.Err(); cause != nil {
		return cause
	}
	return fmt.Errorf("line %d: %w", r.in.Line(), err)
}

var (
	notANumber = regexp.MustCompile(`(?i)^([+-]?nan(\(\w*\))?|na|null|-?1\.#(qnan|ind)0*)$`)
	// thousands matches a number whose comma may as well group digits as mark decimals.
	thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)
)

// number parses the current word.
func (r *ascReader) number() (float64, error) {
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

func (r *ascReader) readRow(row int, dst []float64) error {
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

func (r *ascReader) sample() (float64, error) {
	x, err := r.number()
	switch {
	case err != nil:
		return 0, err
	case math.IsNaN(x) || isNoData(x, r.noData):
		return math.NaN(), nil
	case math.Abs(x) > MaxHeight:
		return 0, fmt.Errorf("%g is over the limit of %g for a height: if it means no data, make it the NODATA_value", x, MaxHeight)
	}
	return x, nil
}

// isNoData allows for a header and samples that print the same single-precision value to different
// lengths, as with -9999.9 or the lowest float.
func isNoData(x, noData float64) bool {
	if math.Abs(noData) > MaxHeight {
		return x == noData || math.Abs(x/noData-1) < 1e-3
	}
	return math.Abs(x) <= MaxHeight && float32(x) == float32(noData)
}
