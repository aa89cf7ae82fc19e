package heightmap

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// everyFormat returns a square of four values in each format that can hold them, by file name.
func everyFormat(values ...float64) map[string][]byte {
	files := map[string][]byte{
		"a.asc": fmt.Appendf(nil, "ncols 2\nnrows 2\ncellsize 5\nNODATA_value -5\n%v %v\n%v %v\n", values[0], values[1], values[2], values[3]),
		"a.txt": fmt.Appendf(nil, "north: 9\nsouth: 0\neast: 9\nwest: 0\nrows: 2\ncols: 2\n%v %v\n%v %v\n", values[0], values[1], values[2], values[3]),
		"a.tif": placed(0, 9, 5, utm(32), 2, 2, func(col, row, _ int) float64 { return values[2*row+col] }).Bytes(),
		"a.r32": floats(binary.LittleEndian, values...),
	}
	var words []int16
	for _, v := range values {
		if math.Abs(v+0.5) < 32768 {
			words = append(words, int16(v))
		}
	}
	if len(words) == len(values) {
		files["a.hgt"] = pack(binary.BigEndian, words...)
	}
	return files
}

func floats(order binary.AppendByteOrder, values ...float64) (data []byte) {
	for _, v := range values {
		data = order.AppendUint32(data, math.Float32bits(float32(v)))
	}
	return data
}

func TestUndeclaredVoidsAreHolesInEveryFormat(t *testing.T) {
	for _, void := range []float64{-32768, -32767, -9999, -9999.9, -999, -999999, 32767, 65535, -math.MaxFloat32, 1.70141e38, math.MinInt32, math.Inf(-1)} {
		for name, data := range everyFormat(700, void, 900, 1100) {
			m, values := mustLoad(t, name, data, Options{})
			assert.Equal(t, []float64{700, hole, 900, 1100}, values, "%v in %s", void, name)
			assert.Equal(t, Summary{700, 1100, 1}, *m.summary)
			assert.Equal(t, name != "a.hgt" || void != hgtVoid, strings.Contains(strings.Join(m.Notes, "\n"), "is taken for no data, though"))
		}
	}
	_, values := mustLoad(t, "a.png", colourRow(t, 1, 134, 160, 255, 0, 0, 0, 255), Options{Encoding: TerrainRGB})
	assert.Equal(t, []float64{0, hole}, values)
	_, values = mustLoad(t, "a.png", colourRow(t, 128, 0, 0, 255, 0, 0, 0, 255), Options{Encoding: Terrarium})
	assert.Equal(t, []float64{0, hole}, values)
}

func TestAMarkAmongOtherHeightsIsAHeight(t *testing.T) {
	for _, want := range [][]float64{{-9999, -9700, -8000, -20}, {-999, 3, -2000, 4}, {0, 32767, 61000, 65535}} {
		for name, data := range everyFormat(want...) {
			m, values := mustLoad(t, name, data, Options{})
			assert.Equal(t, want, values, name)
			assert.Zero(t, m.summary.NoData)
		}
	}
	_, values := mustLoad(t, "a.r16", pack[uint16](binary.LittleEndian, 0, 0, 0, 65535), Options{})
	assert.Equal(t, []float64{0, 0, 0, 65535}, values, "every value of a bare integer is a height")
}

func TestANoDataValueCanBeGiven(t *testing.T) {
	files := everyFormat(1, 2, 77, 4)
	files["a.r16"] = pack[uint16](binary.LittleEndian, 1, 2, 77, 4)
	for name, data := range files {
		_, values := mustLoad(t, name, data, Options{NoData: new(77.0)})
		assert.Equal(t, []float64{1, 2, hole, 4}, values, name)
	}
}

func TestHeightsThatNoGroundHasGetTheirLikelyCause(t *testing.T) {
	for want, values := range map[string][]float64{
		"may be in feet":             {9000, 14000, 12000, 13000},
		"give --no-data -20000":      {300, -20000, 310, 320},
		"in a small unit":            {120000, 121000, 122000, 123000},
		"its samples may be swapped": {-32000, 31000, 256, -512},
	} {
		for _, name := range []string{"a.asc", "a.txt", "a.tif"} {
			m, _ := mustLoad(t, name, everyFormat(values...)[name], Options{})
			err := m.CheckHeights(1, 0)
			assert.ErrorContains(t, err, name+": its heights run from")
			assert.ErrorContains(t, err, want)
			assert.NoError(t, m.CheckHeights(0.01, 0))
		}
	}
	m, _ := mustLoad(t, "a.asc", everyFormat(-10900, 0, 8848, 1)["a.asc"], Options{})
	assert.NoError(t, m.CheckHeights(10, 0), "real ground may be exaggerated")
	m, _ = mustLoad(t, "a.asc", everyFormat(32700, 32800, 33000, 34000)["a.asc"], Options{})
	assert.NoError(t, m.CheckHeights(1, -32768))
}

func TestASwappedHGTIsRefusedUntilItsOrderIsGiven(t *testing.T) {
	for name, height := range map[string]func(i int) int{
		"mountains": func(i int) int { return 900 + 7*(i%40) + i/40 },
		"a plateau": func(int) int { return 100 },
		"a coast":   func(i int) int { return i % 40 / 2 },
		"voids":     func(i int) int { return map[bool]int{true: hgtVoid, false: i % 40 / 2}[i%7 == 0] },
	} {
		var heights []int16
		for i := range 40 * 40 {
			heights = append(heights, int16(height(i)))
		}
		_, want := mustLoad(t, "a.hgt", pack(binary.BigEndian, heights...), Options{})
		swapped := pack(binary.LittleEndian, heights...)
		_, _, err := load("a.hgt", swapped, Options{})
		assert.ErrorContains(t, err, "bytes look swapped", name)
		_, got := mustLoad(t, "a.hgt", swapped, Options{ByteOrder: "little"})
		assert.Equal(t, want, got, name)
	}
}

func TestSwappedBytesAreFoundWhereverAnIslandLies(t *testing.T) {
	const side = 1201
	sea := func(row, radius, slope int) []int16 {
		heights := make([]int16, side*side)
		for i := range heights {
			heights[i] = int16(max(0, slope*(radius-max(i%side-600, 600-i%side, i/side-row, row-i/side))))
		}
		return heights
	}
	for _, row := range []int{20, 1185} {
		_, _, err := load("a.hgt", pack(binary.LittleEndian, sea(row, 3, 1)...), Options{})
		assert.ErrorContains(t, err, "bytes look swapped")
		_, _, err = load("a.r16", pack(binary.BigEndian, sea(row, 14, 25)...), Options{})
		assert.ErrorContains(t, err, "look big-endian")
	}
	mustLoad(t, "a.hgt", pack(binary.BigEndian, sea(20, 3, 100)...), Options{})
}

func TestTheWrongEncodingIsRefusedWithTheRightOne(t *testing.T) {
	_, _, err := load("a.png", colourRow(t, 2, 25, 38, 255), Options{Encoding: Terrarium})
	assert.ErrorContains(t, err, "give --encoding terrain-rgb")
	_, _, err = load("a.png", colourRow(t, 130, 9, 0, 255), Options{Encoding: TerrainRGB})
	assert.ErrorContains(t, err, "give --encoding terrarium")
}

func TestRawFloatsAreToldFromIntegers(t *testing.T) {
	ground := func(count, width int, low, step float64) (values []float64) {
		for i := range count {
			values = append(values, float64(float32(low+step*float64(i%width+i/width))))
		}
		return values
	}
	for _, want := range [][]float64{ground(33*33, 33, 0, 1.0/64), ground(33*33, 33, -20, 0.731), ground(33*33, 33, 100, 0), ground(9, 3, 500, 1)} {
		m, values := mustLoad(t, "a.raw", floats(binary.LittleEndian, want...), Options{})
		assert.Equal(t, want, values)
		assert.Contains(t, m.Notes[0], "32-bit float")
		_, _, err := load("a.raw", floats(binary.BigEndian, want...), Options{})
		assert.ErrorContains(t, err, "--byte-order big")
		_, values = mustLoad(t, "a.raw", floats(binary.BigEndian, want...), Options{ByteOrder: "big"})
		assert.Equal(t, want, values)
	}

	oblong := ground(64*32, 64, 3, 0.37) // as many bytes as 64 x 64 integers
	_, _, err := load("a.raw", floats(binary.LittleEndian, oblong...), Options{})
	assert.ErrorContains(t, err, "2048 32-bit float samples are not a square")
	for _, opts := range []Options{{Width: 64}, {Width: 64, Height: 32}} {
		_, values := mustLoad(t, "a.raw", floats(binary.LittleEndian, oblong...), opts)
		assert.Equal(t, oblong, values)
	}

	for _, low := range []float64{0, 16000} { // the second's pairs are ordinary floats
		var integers []uint16
		for _, v := range ground(64*32, 64, low, 9) {
			integers = append(integers, uint16(v))
		}
		_, _, err = load("a.raw", pack(binary.LittleEndian, integers...), Options{})
		assert.ErrorContains(t, err, "2048 16-bit samples are not a square")
	}
	_, _, err = load("a.r32", pack[uint16](binary.LittleEndian, 1, 0, 2, 0, 3, 0, 4, 0), Options{})
	assert.ErrorContains(t, err, "not heights as 32-bit floats")
}

func TestOpeningStopsWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Open(ctx, folder(t, "a.asc", grid), Options{})
	require.ErrorIs(t, err, context.Canceled)
}
