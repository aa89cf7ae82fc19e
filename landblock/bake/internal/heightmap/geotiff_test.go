package heightmap

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
	"github.com/terrane/terrane/landblock/bake/internal/tiff"
	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

type fields = map[uint16]tifftest.Field

// geoKeys returns a key directory, given keys and their values in turn.
func geoKeys(pairs ...uint64) tifftest.Field {
	keys := []uint64{1, 1, 0, uint64(len(pairs) / 2)}
	for i := 0; i < len(pairs); i += 2 {
		keys = append(keys, pairs[i], 0, 1, pairs[i+1])
	}
	return tifftest.Integers(keys...)
}

func utm(zone uint64) tifftest.Field { return geoKeys(1024, 1, 3072, 32600+zone) }

// placed returns a GeoTIFF whose top left corner is at west, north.
func placed(west, north, step float64, keys tifftest.Field, width, height int, value func(col, row, band int) float64) tifftest.Image {
	return tifftest.Image{Width: width, Height: height, Value: value, Fields: fields{
		33550: tifftest.Doubles(step, step, 0), 33922: tifftest.Doubles(0, 0, 0, west, north, 0), 34735: keys,
	}}
}

func counting(col, row, band int) float64 { return float64(1 + col + 2*row + 10*band) }

// with returns a 2 x 2 GeoTIFF of 1, 2, 3 and 4, with some of its fields changed.
func with(changed fields) tifftest.Image {
	image := placed(500000, 4000000, 10, utm(32), 2, 2, counting)
	maps.Copy(image.Fields, changed)
	return image
}

func metadata(roles ...string) tifftest.Field {
	text := `<GDALMetadata><Item name="SCALE" sample="1" role="scale">9</Item>`
	for i := 0; i < len(roles); i += 2 {
		text += `<Item sample="0" role="` + roles[i] + `">` + roles[i+1] + "</Item>\n"
	}
	return tifftest.Field{Text: text + "</GDALMetadata>"}
}

func TestAGeoTIFFGivesItsUnits(t *testing.T) {
	const usFoot = 1200.0 / 3937
	for name, c := range map[string]struct {
		fields        fields
		spacing, unit float64
	}{
		"metres":                 {nil, 10, 1},
		"feet by codes alone":    {fields{34735: geoKeys(1024, 1, 3072, 2264, 4096, 6360)}, 10 * usFoot, usFoot},
		"feet across, metres up": {fields{34735: geoKeys(1024, 1, 3072, 2264, 4096, 5703)}, 10 * usFoot, 1},
		"feet, and nothing up":   {fields{34735: geoKeys(1024, 1, 3072, 2913)}, 3.048, 0.3048},
		"units over codes":       {fields{34735: geoKeys(1024, 1, 3072, 32632, 3076, 9002, 4096, 5703, 4099, 9003)}, 3.048, usFoot},
		"the band's unit":        {fields{42112: metadata("unittype", "ft")}, 10, 0.3048},
		"centimetres":            {fields{42112: metadata("unittype", "cm")}, 10, 0.01},
		"Web Mercator at 60":     {fields{34735: geoKeys(1024, 1, 3072, 3857), 33922: tifftest.Doubles(0, 0, 0, 0, 8399748, 0)}, 5.0126, 1},
		"ESRI's text": {fields{34735: geoKeys(1024, 1, 3072, 32767), 34737: {
			Text: `PCS Name = x|ESRI PE String = PROJCS["x",UNIT["Foot",0.3048]],VERTCS["y",UNIT["Meter",1.0]]|`,
		}}, 3.048, 1},
	} {
		m, _ := mustLoad(t, "a.tif", with(c.fields).Bytes(), Options{})
		assert.InDeltaSlice(t, []float64{c.spacing, c.unit}, []float64{m.Spacing.Column, m.Unit}, 1e-4, name)
		assert.False(t, m.Unitless)
	}
	m, _ := mustLoad(t, "a.tif", tifftest.Image{Width: 2, Height: 2}.Bytes(), Options{})
	assert.True(t, m.Unitless)
	assert.Zero(t, m.Spacing.Column)
}

func TestAGeoTIFFIsScaledAfterItsVoidsAreFound(t *testing.T) {
	m, values := mustLoad(t, "a.tif", with(fields{42113: {Text: "2"}, 42112: metadata("scale", "-0.5", "offset", "100")}).Bytes(), Options{})
	assert.Equal(t, []float64{99.5, hole, 98.5, 98}, values)
	assert.Equal(t, Summary{98, 99.5, 1}, *m.summary)

	vertical := fields{33550: tifftest.Doubles(10, 10, 2), 33922: tifftest.Doubles(0, 0, 0, 0, 0, 50)}
	_, values = mustLoad(t, "a.tif", with(vertical).Bytes(), Options{})
	assert.Equal(t, []float64{1, 2, 3, 4}, values, "those fields count only with a vertical system")
	vertical[34735] = geoKeys(1024, 1, 4096, 5703)
	_, values = mustLoad(t, "a.tif", with(vertical).Bytes(), Options{})
	assert.Equal(t, []float64{52, 54, 56, 58}, values)
}

func TestEveryWayThatATIFFMarksNoData(t *testing.T) {
	opaque := func(col, row, _ int) float64 { return float64(1 - col*row) }
	mask := tifftest.Image{Width: 2, Height: 2, Format: 1, Bits: 1, Value: opaque, Fields: fields{254: tifftest.Integers(4)}}
	alpha := with(fields{338: tifftest.Integers(2)})
	alpha.Bands, alpha.Value = 2, func(col, row, band int) float64 { return []float64{counting(col, row, 0), opaque(col, row, 0)}[band] }
	sparse := with(fields{42113: {Text: "nan"}})
	sparse.TileWidth, sparse.BlockHeight, sparse.Absent = 1, 1, []int{3}
	for name, file := range map[string][]byte{
		"value": with(fields{42113: {Text: " 4,0"}}).Bytes(), "mask": tifftest.File{}.Bytes(with(nil), mask), "alpha": alpha.Bytes(), "sparse": sparse.Bytes(),
	} {
		m, values := mustLoad(t, "a.tif", file, Options{})
		assert.Equal(t, []float64{1, 2, 3, hole}, values, name)
		assert.Empty(t, m.Notes, name)
	}
	delete(sparse.Fields, 42113)
	_, values := mustLoad(t, "a.tif", sparse.Bytes(), Options{})
	assert.Equal(t, []float64{1, 2, 3, 0}, values, "without a no-data value, what is left out is 0")
}

func TestATIFFIsNeverMirrored(t *testing.T) {
	matrix := func(a, b, west, d, e, north float64) fields {
		return fields{33550: tifftest.Doubles(0), 34264: tifftest.Doubles(a, b, 0, west, d, e, 0, north, 0, 0, 0, 0, 0, 0, 0, 1)}
	}
	upright, _ := mustLoad(t, "a.tif", with(nil).Bytes(), Options{})
	for name, c := range map[string]struct {
		fields fields
		want   []float64
	}{
		"north first":    {matrix(10, 0, 500000, 0, -10, 4000000), []float64{1, 2, 3, 4}},
		"south first":    {matrix(10, 0, 500000, 0, 10, 3999980), []float64{3, 4, 1, 2}},
		"east first":     {matrix(-10, 0, 500020, 0, -10, 4000000), []float64{2, 1, 4, 3}},
		"negative scale": {fields{33550: tifftest.Doubles(10, -10, 0)}, []float64{1, 2, 3, 4}},
		"tied further":   {fields{33922: tifftest.Doubles(1, 2, 0, 500010, 3999980, 0)}, []float64{1, 2, 3, 4}},
	} {
		m, values := mustLoad(t, "a.tif", with(c.fields).Bytes(), Options{})
		assert.Equal(t, c.want, values, name)
		assert.Equal(t, upright.grid, m.grid, name)
	}
	turned, values := mustLoad(t, "a.tif", with(matrix(8, 6, 0, 6, -8, 0)).Bytes(), Options{})
	assert.Equal(t, []float64{1, 2, 3, 4}, values)
	assert.Equal(t, georef.Spacing{Column: 10, Row: 10}, turned.Spacing)
	assert.False(t, turned.grid.Placed)
	_, _, err := load("a.tif", with(matrix(10, 5, 0, 0, -10, 0)).Bytes(), Options{})
	assert.ErrorContains(t, err, "not square to its columns")

	_, values = mustLoad(t, "a.tif", tifftest.Image{Width: 2, Height: 2, Value: counting, Fields: fields{274: tifftest.Integers(4)}}.Bytes(), Options{})
	assert.Equal(t, []float64{3, 4, 1, 2}, values)
}

func TestAColourTIFFNeedsAnEncoding(t *testing.T) {
	image := with(fields{262: tifftest.Integers(2)})
	image.Bands, image.Format, image.Bits = 3, 1, 8
	image.Value = func(col, _, band int) float64 { return []float64{128, float64(col), 64}[band] }
	_, _, err := load("a.tif", image.Bytes(), Options{})
	assert.ErrorContains(t, err, "is not grey")
	_, values := mustLoad(t, "a.tif", image.Bytes(), Options{Encoding: Terrarium})
	assert.Equal(t, []float64{0.25, 1.25, 0.25, 1.25}, values)

	image = with(nil)
	image.Bands = 3
	m, values := mustLoad(t, "a.tif", image.Bytes(), Options{})
	assert.Equal(t, []float64{1, 2, 3, 4}, values)
	assert.Contains(t, m.Notes[0], "first of its 3 bands")
}

func TestAWorldFileAndAPrjFilePlaceAnImage(t *testing.T) {
	const world = "10\r\n0\r\n0\r\n-10,0\r\n500005\r\n3999995\r\n"
	want, _ := mustLoad(t, "a.tif", with(nil).Bytes(), Options{})
	for _, files := range [][]string{
		{"a.tif", string(tifftest.Image{Width: 2, Height: 2}.Bytes()), "a.tfw", world}, {"a.png", string(ramps(t, 2)["a.png"]), "a.pgw", world},
	} {
		m, _ := mustOpen(t, append(files, "a.prj", "EPSG:2913")...)
		assert.Equal(t, want.grid, m.grid)
		assert.InDelta(t, 3.048, m.Spacing.Row, 1e-9)
		files[3] = "10 0 0"
		assert.ErrorContains(t, refusal(t, files...), files[2]+": it has 3 words")
	}
}

func TestBadGeoTIFFFieldsAreNamed(t *testing.T) {
	for want, changed := range map[string]fields{
		`no-data value, "none"`: {42113: {Text: "none"}},
		"metadata is damaged":   {42112: metadata("scale", "x")},
		"multiplied by 0":       {42112: metadata("scale", "0")},
		"not a usable":          {33550: tifftest.Doubles(1e300, 1)},
		"not 16 numbers":        {33550: tifftest.Doubles(0), 34264: tifftest.Doubles(1)},
	} {
		_, _, err := load("a.tif", with(changed).Bytes(), Options{})
		assert.ErrorContains(t, err, want)
	}
}

func FuzzGeoTIFF(f *testing.F) {
	f.Add(with(fields{42113: {Text: "2"}, 42112: metadata("scale", "2", "unittype", "ft"), 34735: geoKeys(1024, 1, 3072, 3857, 4096, 6360)}).Bytes(), false)
	f.Add(with(fields{34735: tifftest.Integers(1, 1, 0, 3, 1024, 0, 1, 1, 3075, 0, 1, 7, 3078, 34736, 1, 0), 34736: tifftest.Doubles(40)}).Bytes(), false)
	f.Add(tifftest.Image{Width: 2, Height: 2, Bands: 4, Format: 1, Bits: 8, Value: counting, Fields: fields{338: tifftest.Integers(2)}}.Bytes(), true)
	f.Fuzz(func(t *testing.T, data []byte, packed bool) {
		src := memory("a.tif", data)
		if image, err := tiff.Open(src.whole()); err == nil && int64(image.Width)*int64(image.Height) > 1<<14 { // larger ones are only slower
			return
		}
		checkAnyInput(t, "a.tif", data, Options{Encoding: map[bool]Encoding{true: Terrarium}[packed]})
	})
}
