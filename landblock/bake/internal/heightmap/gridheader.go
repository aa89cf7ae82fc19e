package heightmap

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// defaultNoData is an ESRI grid's no-data value when the header gives none.
const defaultNoData = -9999

// gridKeys maps each spelling of a header key to the one that is stored, which is empty for a key that is skipped.
var gridKeys = map[string]string{
	"ncols": "ncols", "nrows": "nrows",
	"xllcorner": "west", "xllcenter": "xllcenter", "xllcentre": "xllcenter",
	"yllcorner": "south", "yllcenter": "yllcenter", "yllcentre": "yllcenter",
	"cellsize": "cellsize", "dx": "dx", "dy": "dy", "xcellsize": "dx", "ycellsize": "dy", "xdim": "dx", "ydim": "dy",
	"nodata_value": "nodata", "nodata": "nodata",
	// GRASS
	"cols": "ncols", "rows": "nrows", "north": "north", "south": "south", "east": "east", "west": "west",
	"null": "nodata", "multiplier": "multiplier", "type": "", "proj": "", "zone": "",
}

// header is what comes before the samples of an ASCII grid.
type header struct {
	numbers       map[string]float64
	width, height int
	// null is a word, other than a number, that means no data.
	null string
	// degrees is set if a corner was written as a latitude or a longitude.
	degrees bool
}

func (r *gridReader) readHeader() error {
	for r.advance(); r.atHeaderKey(); r.advance() {
		if err := r.readHeaderEntry(); err != nil {
			return r.fail(err)
		}
	}
	var size [2]int
	for i, key := range [...]string{"ncols", "nrows"} {
		n, given := r.numbers[key]
		switch {
		case !given:
			return r.fail(fmt.Errorf("no %s comes before the samples: not an ESRI or GRASS ASCII grid", key))
		case n != math.Trunc(n) || n < 1 || n > MaxSide:
			return fmt.Errorf("header: %s is %v, not a whole number from 1 to the limit of %d", key, n, MaxSide)
		}
		size[i] = int(n)
	}
	r.width, r.height = size[0], size[1]
	return nil
}

func (r *gridReader) atHeaderKey() bool {
	if len(r.word) == 0 || r.word[0]|0x20 < 'a' || r.word[0]|0x20 > 'z' {
		return false
	}
	_, err := r.sample()
	return err != nil
}

// readHeaderEntry reads a key and its value, which may have a colon or an equals sign between them.
func (r *gridReader) readHeaderEntry() error {
	const separators = ":="
	end := bytes.IndexAny(r.word, separators)
	if end < 0 {
		end = len(r.word)
	}
	spelling := string(r.word[:end])
	key, known := gridKeys[strings.ToLower(spelling)]
	if !known {
		return fmt.Errorf(`%.40q is not a key of an ESRI or GRASS ASCII grid, whose header has lines such as "ncols 100" or "cols: 100"`, spelling)
	}
	for r.word = bytes.TrimLeft(r.word[end:], separators); len(r.word) == 0; r.word = bytes.TrimLeft(r.word, separators) {
		if r.advance(); len(r.word) == 0 || r.opensLine {
			return fmt.Errorf("%s, before this, has no value", spelling)
		}
	}
	value, err := r.number()
	switch angle, isAngle := parseAngle(string(r.word)); {
	case key == "":
		return nil
	case isAngle:
		value, r.degrees = angle, true
	case err != nil && strings.EqualFold(spelling, "null"):
		value, r.null = math.NaN(), string(r.word)
	case err != nil:
		return fmt.Errorf("%s: %w", spelling, err)
	}
	if earlier, repeated := r.numbers[key]; repeated && earlier != value {
		return fmt.Errorf("%s is given twice, as %v and %v", spelling, earlier, value)
	}
	r.numbers[key] = value
	return nil
}

var anglePattern = regexp.MustCompile(`(?i)^(\d+\.?\d*)(?::(\d+\.?\d*))?(?::(\d+\.?\d*))?([NSEW])$`)

// parseAngle reads GRASS's degrees, minutes and seconds, as in 44:30:15N.
func parseAngle(word string) (degrees float64, ok bool) {
	match := anglePattern.FindStringSubmatch(word)
	if match == nil {
		return 0, false
	}
	for i, perDegree := range [...]float64{1, 60, 3600} {
		part, _ := strconv.ParseFloat(cmp.Or(match[1+i], "0"), 64)
		degrees += part / perDegree
	}
	if strings.ContainsAny(match[4], "SsWw") {
		degrees = -degrees
	}
	return degrees, true
}

func (h *header) has(key string) bool {
	_, given := h.numbers[key]
	return given
}

// describe gives the map what the header says of its values and its place.
func (h *header) describe(m *Map) (err error) {
	if h.has("nodata") {
		m.voids = []float64{h.numbers["nodata"]}
	} else if !h.has("north") {
		m.voids = []float64{defaultNoData}
		m.note("the header has no NODATA_value, so %d is taken for no data", defaultNoData)
	}
	if h.degrees {
		m.system = georef.System{Unit: 1, Degrees: true}
	}
	m.Spacing.Note = "the header has no cellsize: give --spacing"
	m.grid, err = h.grid()
	return cmp.Or(err, m.setScale(cmp.Or(h.numbers["multiplier"], 1), 0))
}

// grid returns the zero value if the header gives no cell size.
func (h *header) grid() (georef.Grid, error) {
	g := georef.Grid{Placed: true, Cells: !h.has("xllcenter")}
	for i, keys := range [...]struct{ step, low, high, centre string }{{"dx", "west", "east", "xllcenter"}, {"dy", "south", "north", "yllcenter"}} {
		a := georef.Axis{Count: [...]int{h.width, h.height}[i]}
		from := keys.step
		switch extent := h.numbers[keys.high] - h.numbers[keys.low]; {
		case h.has(keys.step):
			a.Step = h.numbers[keys.step]
		case h.has("cellsize"):
			a.Step, from = h.numbers["cellsize"], "cellsize"
		case h.has(keys.high) && h.has(keys.low):
			if h.degrees && i == 0 && extent <= 0 { // it crosses the 180th meridian
				extent += 360
			}
			a.Step, from = extent/float64(a.Count), fmt.Sprintf("the cell size from %s to %s", keys.low, keys.high)
		default:
			return georef.Grid{}, nil
		}
		if !(a.Step > 0) {
			return georef.Grid{}, fmt.Errorf("%s is %v, not a usable positive length", from, a.Step)
		}
		if a.First = h.numbers[keys.low] + float64(a.Step/2); h.has(keys.centre) {
			a.First = h.numbers[keys.centre]
		}
		g.Axes[i], g.Placed = a, g.Placed && (h.has(keys.low) || h.has(keys.centre))
	}
	g.Axes[1].First = -g.Axes[1].Last()
	return g, g.Err()
}
