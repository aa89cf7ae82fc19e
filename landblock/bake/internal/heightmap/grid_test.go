package heightmap

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	gridHeader  = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -1\n"
	grassHeader = "north: 4000005\nsouth: 4000000\neast: 500007.5\nwest: 500000\nrows: 2\ncols: 3\n"
	gridBody    = "1.5 -1 3\n4 5.125 -6\n"
	grid        = gridHeader + gridBody
)

func TestEveryWayToWriteAGridGivesTheSameMap(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(grid)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":             grid,
		"upper case":        strings.ToUpper(grid),
		"any order":         "nodata_value -1.0\nCellSize 2.5\nyllcenter 4e6\nnrows 2.0\nxllcenter 5e5\nncols 3\n" + gridBody,
		"dx and dy":         strings.Replace(grid, "cellsize 2.5", "dx 2.5\ndy 2.5", 1),
		"CRLF and mark":     "\ufeff" + strings.ReplaceAll(grid, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(grid, "\n", "\r"),
		"UTF-16":            utf16,
		"tabs and blanks":   strings.ReplaceAll(strings.ReplaceAll(grid, " ", "\t "), "\n", " \n\n "),
		"no last line end":  strings.TrimSpace(grid),
		"wrapped":           gridHeader + "1.5\n-1 3 4\n5.125 -6\n",
		"one line":          gridHeader + "1.5 -1 3 4 5.125 -6",
		"decimal commas":    strings.ReplaceAll(grid, ".", ","),
		"nan":               strings.ReplaceAll(grid, "-1", "-nan"),
		"Windows nan":       strings.ReplaceAll(grid, "-1", "1.#QNAN"),
		"default no-data":   strings.NewReplacer("NODATA_value -1\n", "", "-1", "-9999").Replace(grid),
		"lowest float":      strings.NewReplacer("value -1", "value -3.4028234663852886e+38", "-1", "-3.40282e+38").Replace(grid),
		"colons":            strings.Replace(grid, " ", ": ", 6),
		"equals signs":      strings.Replace(grid, " ", " = ", 6),
		"GRASS":             grassHeader + "null: -1\n" + gridBody,
		"GRASS, star":       grassHeader + "type: float\n" + strings.ReplaceAll(gridBody, "-1", "*"),
		"GRASS, own null":   strings.ReplaceAll(grassHeader, " ", "") + "null: void\n" + strings.ReplaceAll(gridBody, "-1", "void"),
		"GRASS, multiplier": grassHeader + "multiplier: 0.5\n3 * 6\n8 10.25 -12\n",
		"rounded no-data":   strings.NewReplacer("value -1", "value -9999.9", "-1", "-9999.900390625").Replace(grid),
	} {
		m, values, err := load("a.asc", []byte(text), Options{})
		require.NoError(t, err, name)
		assert.Equal(t, []float64{1.5, hole, 3, 4, 5.125, -6}, values, name)
		assert.Equal(t, []float64{3, 2.5, 2.5}, []float64{float64(m.Width), m.Spacing.Column, m.Spacing.Row}, name)
	}
}

func TestGridSpacingSaysWhatItAssumed(t *testing.T) {
	const feet = `PROJCS["x",GEOGCS["y",UNIT["Degree",0.01745]],UNIT["Foot_US",0.3048006]]`
	for _, c := range []struct {
		header, prj string
		column, row float64
		note        string
	}{
		{"xllcorner 500000\nyllcorner 10\ndx 0.01\ndy 3", "", 0.01, 3, "in metres"},
		{"xllcorner 0\nyllcorner 0\ncellsize 0.05", "", 0.05, 0.05, "in metres"},
		{"xllcorner -72\nyllcenter 44.5\ncellsize 0.001", "", 79.53, 111.122, "in degrees"},
		{"xllcorner -72\nyllcenter 44.5\ncellsize 0.5", `GEOGCS["WGS 84"]`, 39765.1, 55561.0, "in degrees"},
		{"xllcorner -72\nyllcenter 44.5\ncellsize 0.01", `PROJCS["x",UNIT["metre",1]]`, 0.01, 0.01, ""},
		{"xllcorner 500000\nyllcorner 10\ncellsize 10", feet, 3.048, 3.048, "in feet"},
		{"xllcorner 500000\nyllcorner 10\ncellsize 10", `GEOGCS["WGS 84"]`, 0, 0, "give --spacing"},
		{"xllcorner 500000\nyllcorner 10\ncellsize 10", `COMPD_CS["c",` + feet + `,VERT_CS["v",UNIT["metre",1]]]`, 3.048, 3.048, "in feet"},
		{"xllcorner 500000\nyllcorner 10\ncellsize 10", `PROJCS["x",UNIT["Meter",1.0]],VERTCS["v",UNIT["Foot",0.3048]]`, 10, 10, ""},
		{"xllcorner -72\nyllcenter 44.5\ncellsize 0.5", `COMPOUNDCRS["c",GEOGCRS["g"],VERTCRS["v",LENGTHUNIT["metre",1]]]`, 39765.1, 55561.0, "in degrees"},
		{"", "", 0, 0, "no cellsize"},
	} {
		m, _ := mustOpen(t, "dem.asc", fmt.Sprintf("ncols 2\nnrows 1\n%s\n1 2\n", c.header), "dem.prj", c.prj)
		assert.InDeltaSlice(t, []float64{c.column, c.row}, []float64{m.Spacing.Column, m.Spacing.Row}, 1e-4*c.row, c.header)
		assert.Contains(t, m.Spacing.Note, c.note)
		assert.Equal(t, c.prj == feet || strings.Contains(c.prj, `"Foot",`), math.Abs(m.Unit-0.3048) < 1e-6, c.prj)
	}
}

func TestAGRASSGridMayBeInDegreesMinutesAndSeconds(t *testing.T) {
	m, _ := mustOpen(t, "dem.txt", "north: 45N\nsouth: 44:00:00N\neast: 179:30W\nwest: 179:30E\nrows: 1\ncols: 2\n1 2\n")
	assert.InDeltaSlice(t, []float64{39765, 111122}, []float64{m.Spacing.Column, m.Spacing.Row}, 1)
}

func TestAPrjFileIsReadAsPeopleSaveIt(t *testing.T) {
	const prj = "Projection STATEPLANE\r\nUnits FEET\r\nZunits METERS\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(prj)
	require.NoError(t, err)
	for name, text := range map[string]string{"a.prj": "\ufeff" + prj, "a.PRJ": utf16, "a.asc.prj": strings.ReplaceAll(prj, "\n", "")} {
		m, _ := mustOpen(t, "a.asc", grid, name, text)
		assert.InDeltaSlice(t, []float64{0.762, 1}, []float64{m.Spacing.Column, m.Unit}, 1e-5, name)
	}
	m, _ := mustOpen(t, "a.asc", grid, "a.prj", "{B286C06B-0879}")
	assert.Contains(t, m.Notes[0], "a.prj names no coordinate system")
}

func TestTheLowestDoubleIsNoDataEvenIfItsDigitsOverflow(t *testing.T) {
	m, _ := mustLoad(t, "a.asc", []byte("ncols 2\nnrows 1\nNODATA_value -1.79769313486232e+308\n-1.79769313486232e+308 5\n"), Options{})
	summary, err := m.Summary(t.Context())
	require.NoError(t, err)
	assert.Equal(t, int64(1), summary.NoData)
	assert.InDelta(t, 5, summary.Min, 0)
}

func TestSwappedGridSizeIsNoted(t *testing.T) {
	m, _ := mustLoad(t, "a.asc", []byte(gridHeader+"1 2\n3 4\n5 6\n"), Options{})
	require.Len(t, m.Notes, 1)
	assert.Contains(t, m.Notes[0], "swapped")
}

func TestGridErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"1 2 3\n", "line 1: no ncols"},
		{strings.Replace(grid, "NODATA_value", "NODATA_val", 1), `line 6: "NODATA_val" is not a key`},
		{"ncols 4\n" + grid, "line 2: ncols is given twice"},
		{"ncols\nnrows 2\n", "ncols, before this, has no value"},
		{"ncols 2.5\nnrows 2\n1", "ncols is 2.5"},
		{"ncols 1e6\nnrows 1e6\n1", "over the limit"},
		{"ncols 9000\nnrows 9000\n1", "truncated"},
		{strings.Replace(grid, "2.5", "-2", 1), "cellsize is -2"},
		{gridHeader + "1 2 3\n4 5", "line 8: truncated: the samples end at row 1, column 2"},
		{grid + "7\n", `line 9: "7" follows the last`},
		{gridHeader + "1 2 3\n4 x 6\n", `line 8: "x" is not a number`},
		{gridHeader + "1 2 3\n4 5 6\x00\x00", "line 8: a NUL byte"},
		{gridHeader + "1,234 2 3\n4 5 6\n", `line 7: the comma in "1,234" may mark decimals or thousands`},
		{gridHeader + "1,2,3\n4,5,6\n", "not commas"},
		{gridHeader + "1, 2, 3\n4, 5, 6\n", "not commas"},
		{strings.Replace(grassHeader, "4000005", "3999995", 1) + gridBody, "from south to north is -2.5"},
		{"x,y,z\n1,2,3\n", "not a key of an ESRI or GRASS"},
		{"ncols 3\nnrows 3\n1 2 3\n4 5\n6 7 8 9\n", "line 4: row 1 does not have the 3 samples"},
	} {
		_, _, err := load("a.asc", []byte(c.text), Options{})
		assert.ErrorContains(t, err, "a.asc: ")
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzASC(f *testing.F) {
	f.Add([]byte(grid))
	f.Add([]byte("north:44:30N\nsouth: 44N\neast: 179W\nwest: 179E\nrows: 1\ncols: 2\nnull: x\nmultiplier: 2\n* x"))
	f.Add([]byte("NCOLS 2\rNROWS 1\rxllcenter 1\ryllcenter 89\rdx ,001\rdy 1e-3\rnodata nan\r1,5 NaN"))
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, "a.asc", data, Options{}) })
}
