package heightmap

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

// The maps of these tests lie this far east and north of their system's origin.
const east, north = 500000, 4000000

// tile is a rectangle of ground: its corner, in metres east and south, its step, and its size in samples.
type tile struct {
	x, z, step    float64
	width, height int
	// points is set if the corner is that of its samples, and not of their cells.
	points bool
}

func (p tile) image(ground func(x, z float64) float64) tifftest.Image {
	keys, inset := utm(32), 0.5
	if p.points {
		keys, inset = geoKeys(1024, 1, 1025, 2, 3072, 32632), 0
	}
	image := placed(east+p.x, north-p.z, p.step, keys, p.width, p.height, func(col, row, _ int) float64 {
		return ground(p.x+(float64(col)+inset)*p.step, p.z+(float64(row)+inset)*p.step)
	})
	image.Bits = 64
	return image
}

func join(t require.TestingT, images ...tifftest.Image) (*Map, []float64) {
	var parts []*Map
	for i, image := range images {
		m, _, err := load(fmt.Sprintf("%d.tif", i), image.Bytes(), Options{})
		require.NoError(t, err)
		parts = append(parts, m)
	}
	m, err := layOut(parts)
	require.NoError(t, err)
	values, err := readAll(m)
	require.NoError(t, err)
	return m, values
}

func rough(x, z float64) float64 { return math.Mod(x*x*7+z*z*13+x*z, 101) }

func plane(x, z float64) float64 { return 100 + x/4 - z/8 }

func flat(height float64) func(x, z float64) float64 {
	return func(_, _ float64) float64 { return height }
}

// quarters cuts a tile in four, which may overlap, and shuffles them.
func quarters(t *rapid.T, whole tile, ground func(x, z float64) float64) (images []tifftest.Image) {
	col, row := rapid.IntRange(1, whole.width-1).Draw(t, "column"), rapid.IntRange(1, whole.height-1).Draw(t, "row")
	shared := rapid.IntRange(0, 1).Draw(t, "shared")
	for _, cols := range [][2]int{{0, col + shared}, {col, whole.width}} {
		for _, rows := range [][2]int{{0, row + shared}, {row, whole.height}} {
			x, z := whole.x+float64(cols[0])*whole.step, whole.z+float64(rows[0])*whole.step
			images = append(images, tile{x, z, whole.step, cols[1] - cols[0], rows[1] - rows[0], whole.points}.image(ground))
		}
	}
	return rapid.Permutation(images).Draw(t, "order")
}

func TestAMapThatIsCutUpAndLaidOutIsTheSameMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := tile{0, 0, 12, rapid.IntRange(3, 9).Draw(t, "width"), rapid.IntRange(3, 9).Draw(t, "height"), rapid.Bool().Draw(t, "points")}
		var inset []tifftest.Image
		if step := float64(rapid.IntRange(0, 7).Draw(t, "step of an inset")); step > 0 {
			inset = append(inset, tile{5, 3, step, 2, 2, whole.points}.image(flat(-40)))
		}
		want, wantValues := join(t, append(inset, whole.image(rough))...)
		got, gotValues := join(t, append(quarters(t, whole, rough), inset...)...)
		require.Equal(t, []int{want.Width, want.Height}, []int{got.Width, got.Height})
		require.Equal(t, want.Spacing, got.Spacing)
		require.InDeltaSlice(t, wantValues, gotValues, 1e-6)
		require.NotContains(t, gotValues, hole)
		if inset == nil {
			_, plain, err := load("a.tif", whole.image(rough).Bytes(), Options{})
			require.NoError(t, err)
			require.Equal(t, plain, gotValues)
		}
	})
}

func TestAPlaneAtMixedResolutionsIsAPlaneWithNoGap(t *testing.T) {
	const side = 60
	rapid.Check(t, func(t *rapid.T) {
		// Points may share their edges, as SRTM's do, or stop a step short of the next tile, as Copernicus's do.
		points, shared := rapid.Bool().Draw(t, "points"), rapid.IntRange(0, 1).Draw(t, "shared")
		var images []tifftest.Image
		finest := math.Inf(1)
		for i := range 4 {
			step := rapid.SampledFrom([]float64{4, 5, 10, 12, 20, 30}).Draw(t, "step")
			p := tile{float64(i % 2 * side), float64(i / 2 * side), step, int(side / step), int(side / step), points}
			if points {
				p.width, p.height = p.width+max(shared, i%2), p.height+max(shared, i/2)
			}
			images, finest = append(images, p.image(plane)), min(finest, step)
		}
		m, values := join(t, images...)
		inset, extra := finest/2, 0
		if points {
			inset, extra = 0, 1
		}
		count := int(2*side/finest) + extra
		require.Equal(t, []int{count, count}, []int{m.Width, m.Height})
		require.Equal(t, finest, m.Spacing.Column)
		for i, h := range values {
			require.InDelta(t, plane(inset+float64(i%count)*finest, inset+float64(i/count)*finest), h, 1e-6, "column %d, row %d", i%count, i/count)
		}
	})
}

func TestPointsWhoseCellsLineUpLeaveNoNotchInTheRim(t *testing.T) {
	m, values := join(t, tile{15, 15, 30, 2, 2, true}.image(plane), tile{65, 5, 10, 6, 6, true}.image(plane))
	assert.Equal(t, 6, m.Height)
	assert.NotContains(t, values, hole)
}

func TestTheFinerAndThenTheLaterCountsUnlessItHasNoData(t *testing.T) {
	pierced := func(x, _ float64) float64 { return map[bool]float64{true: math.NaN(), false: 3}[x == 1] }
	_, values := join(t, tile{0, 0, 1, 3, 1, true}.image(flat(1)), tile{0, 0, 1, 2, 1, true}.image(pierced), tile{0, 0, 2, 3, 1, true}.image(flat(9)))
	assert.Equal(t, []float64{3, 1, 1, 9, 9}, values)
}

func TestWhatNoMapCoversAndWhatIsVoidStayHoles(t *testing.T) {
	_, values := join(t, tile{0, 0, 1, 2, 1, false}.image(flat(1)), tile{3, 1, 1, 1, 1, false}.image(flat(2)))
	assert.Equal(t, []float64{1, 1, hole, hole, hole, hole, hole, 2}, values)

	pierced := func(x, _ float64) float64 { return map[bool]float64{true: -32768, false: 3}[x == 4] }
	_, values = join(t, tile{0, 0, 1, 2, 1, true}.image(flat(1)), tile{2, 0, 2, 3, 1, true}.image(pierced))
	assert.Equal(t, []float64{1, 1, 3, hole, hole, hole, 3}, values)
}

func TestFormatsAndUnitsOfHeightMix(t *testing.T) {
	inFeet := placed(east+7.5, north+5, 2.5, geoKeys(1024, 1, 3072, 32632, 4099, 9002), 1, 2, func(_, _, _ int) float64 { return 100 })
	m, values := mustOpen(t, "b.tif", string(inFeet.Bytes()), "a.asc", grid, "a.prj", `PROJCS["ETRS_1989_UTM_Zone_32N",UNIT["Meter",1]]`)
	assert.InDeltaSlice(t, []float64{1.5, hole, 3, 30.48, 4, 5.125, -6, 30.48}, values, 1e-9)
	assert.InDelta(t, 1, m.Unit, 0)
	m.Rewind()
	again, err := readAll(m)
	require.NoError(t, err)
	assert.Equal(t, values, again)
}

func TestSRTMTilesJoinAcrossTheDateLineAndTheEquator(t *testing.T) {
	tileOf := func(height int16, side int) string {
		return string(pack(binary.BigEndian, slices.Repeat([]int16{height}, side*side)...))
	}
	m, values := mustOpen(t, "N00E179.hgt", tileOf(1, 2), "S01W180.hgt", tileOf(2, 3))
	assert.Equal(t, []float64{1, 1, 1, hole, hole, 1, 1, 1, hole, hole, 1, 1, 2, 2, 2, hole, hole, 2, 2, 2, hole, hole, 2, 2, 2}, values)
	assert.InDelta(t, 55660, m.Spacing.Column, 1)
}

func TestMapsThatCannotBeLaidOutAreRefused(t *testing.T) {
	at := func(west float64, keys tifftest.Field) string {
		return string(placed(west, north, 1, keys, 2, 2, counting).Bytes())
	}
	files := ramps(t, 2)
	for want, other := range map[string][]string{
		"b.r16: it does not say where it lies":   {"b.r16", string(files["a.r16"])},
		"b.asc: it does not say where it lies":   {"b.asc", string(files["a.asc"])},
		"are in degrees, and those of":           {"N10E020.hgt", string(files["N10E020.HGT"])},
		"b.tif: its coordinates are in UTM zone": {"b.tif", at(east, utm(33))},
		"are in EPSG:2056":                       {"b.tif", at(east, geoKeys(1024, 1, 3072, 2056))},
		"check that they are neighbours":         {"b.tif", at(east+2e6, utm(32))},
		"only one has a unit of height":          {"b.png", string(files["a.png"]), "b.pgw", "1 0 0 -1 500002.5 3999999.5"},
	} {
		assert.ErrorContains(t, refusal(t, append([]string{"a.tif", at(east, utm(32))}, other...)...), want)
	}
}

func TestOnlyTheMapsOfOneRowAreOpenAndTheirNotesShareALine(t *testing.T) {
	var files []string
	for i := range 12 {
		files = append(files, fmt.Sprintf("%d.asc", i), fmt.Sprintf("ncols 2 nrows 2 xllcorner %d yllcorner %d cellsize 1\n1 2\n3 4", 1000+i%3*2, i/3*2))
	}
	m, _ := mustOpen(t, files...)
	require.Len(t, m.Notes, 1)
	assert.Contains(t, m.Notes[0], "0.asc and 11 more: the header has no NODATA_value")
	m.Rewind()
	for row := range m.Height {
		_, err := m.ReadRows(make([]float64, m.Width))
		require.NoError(t, err)
		open := slices.DeleteFunc(slices.Clone(m.parts), func(part *Map) bool { return part.next == nil })
		assert.Len(t, open, []int{3, 0}[row%2]*min(1, max(0, m.Height-2-row)), "row %d", row)
	}
}

func FuzzLayOut(f *testing.F) {
	f.Add(20.0, 0.0, 3.0, -7.5, 11.0, 0.7, byte(0x35))
	f.Fuzz(func(t *testing.T, x1, z1, step1, x2, z2, step2 float64, shape byte) {
		var parts []*Map
		for i, p := range []tile{{0, 0, 5, 4, 4, shape&1 != 0}, {x1, z1, step1, 1 + int(shape>>6), 3, shape&2 != 0}, {x2, z2, step2, 2, 1 + int(shape>>4&3), shape&4 != 0}} {
			m, _, err := load(fmt.Sprint(i, ".tif"), p.image(flat(7)).Bytes(), Options{})
			if err != nil {
				return
			}
			parts = append(parts, m)
		}
		m, err := layOut(parts)
		if err != nil {
			require.False(t, strings.ContainsAny(err.Error(), "\r\n"), "%q", err)
		} else if int64(m.Width)*int64(m.Height) <= 1<<14 {
			s, err := m.Summary(t.Context())
			require.NoError(t, err)
			require.Equal(t, []float64{7, 7}, []float64{s.Min, s.Max})
		}
	})
}
