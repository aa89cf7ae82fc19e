package tiff

import (
	"bytes"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

var compressions = []int{tifftest.None, tifftest.LZW, tifftest.Deflate, tifftest.PackBits, tifftest.Zstd}

func open(file []byte) (*Image, error) {
	return Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
}

// scan calls visit with each row, as it is numbered in the file.
func scan(m *Image, reading Reading, visit func(row int, bands [][]float64)) error {
	rows, err := m.Rows(reading)
	if err != nil {
		return err
	}
	var bands [][]float64
	for range reading.Bands {
		bands = append(bands, make([]float64, m.Width))
	}
	for row := range m.Height {
		if err := rows.Next(bands); err != nil {
			return err
		}
		if reading.Backward {
			row = m.Height - 1 - row
		}
		visit(row, bands)
	}
	return nil
}

func firstBand(file []byte) (values []float64, err error) {
	m, err := open(file)
	if err != nil {
		return nil, err
	}
	err = scan(m, Reading{Bands: []int{0}, Absent: -7}, func(_ int, bands [][]float64) { values = append(values, bands[0]...) })
	return values, err
}

func ramp(col, row, _ int) float64 { return float64(col + 10*row) }

// noise returns values from all over the range of a type of sample, or of 40 bits.
func noise(s Sample) func(col, row, band int) float64 {
	return func(col, row, band int) float64 {
		bits := uint64(col/2+1000*row+77777*band+1) * 0x9e3779b97f4a7c15
		switch unused := 64 - min(s.Bits, 40); s.Format {
		case Unsigned:
			return float64(bits >> unused)
		case Signed:
			return float64(int64(bits) >> unused)
		case Float:
		}
		return float64(int64(bits)>>44) / 64
	}
}

func TestEveryLayoutGivesBackWhatWasWritten(t *testing.T) {
	samples := []Sample{
		{Unsigned, 1}, {Unsigned, 8}, {Unsigned, 12}, {Unsigned, 16}, {Unsigned, 31}, {Unsigned, 32}, {Unsigned, 64},
		{Signed, 8}, {Signed, 16}, {Signed, 32}, {Signed, 64}, {Float, 32}, {Float, 64},
	}
	rapid.Check(t, func(t *rapid.T) {
		sample := rapid.SampledFrom(samples).Draw(t, "sample")
		image := tifftest.Image{
			Width: rapid.IntRange(1, 60).Draw(t, "width"), Height: rapid.IntRange(1, 40).Draw(t, "height"), Bands: rapid.IntRange(1, 3).Draw(t, "bands"),
			Format: int(sample.Format), Bits: sample.Bits, Compression: rapid.SampledFrom(compressions).Draw(t, "compression"),
			TileWidth: 16 * rapid.IntRange(0, 2).Draw(t, "tile"), BlockHeight: 5 * rapid.IntRange(0, 9).Draw(t, "block"),
			Planar: rapid.Bool().Draw(t, "planar"), Value: noise(sample),
		}
		if image.Compression != tifftest.None && sample.Bits%8 == 0 {
			image.Predictor = rapid.IntRange(1, max(2, int(sample.Format))).Draw(t, "predictor")
		}
		m, err := open(tifftest.File{BigEndian: rapid.Bool().Draw(t, "big-endian"), BigTIFF: rapid.Bool().Draw(t, "BigTIFF")}.Bytes(image))
		require.NoError(t, err)
		reading := Reading{Bands: []int{image.Bands - 1, 0}, Backward: rapid.Bool().Draw(t, "backward")}
		require.NoError(t, scan(m, reading, func(row int, bands [][]float64) {
			for i, band := range reading.Bands {
				for col, got := range bands[i] {
					if want := image.Value(col, row, band); got != want {
						t.Fatalf("column %d, row %d, band %d is %v, not %v", col, row, band, got, want)
					}
				}
			}
		}))
	})
}

func TestLargeBlocksAreReadWithoutBeingHeld(t *testing.T) {
	if testing.Short() {
		t.Skip("blocks that dwarf the buffers are slow under the race detector")
	}
	const side = 760 // of 8-byte samples, for blocks of over maxHeldBlock
	for i, compression := range compressions {
		image := tifftest.Image{Width: side + 9, Height: side + 9, Bits: 64, Compression: compression, Value: func(col, row, _ int) float64 { return float64(col/64 + row) }}
		if compression != tifftest.None {
			image.Predictor = floatPredictor
		}
		if i == 0 {
			image.TileWidth, image.BlockHeight = side, side
		}
		m, err := open(image.Bytes())
		require.NoError(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wrong := 0
		require.NoError(t, scan(m, Reading{Bands: []int{0}}, func(row int, bands [][]float64) {
			for col, got := range bands[0] {
				if got != image.Value(col, row, 0) {
					wrong++
				}
			}
		}))
		runtime.ReadMemStats(&after)
		assert.Zero(t, wrong, compression)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), compression)
	}
}

func TestHalfFloats(t *testing.T) {
	for bits, want := range map[uint16]float64{0: 0, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 1: 0x1p-24, 0x0400: 0x1p-14, 0xfc00: math.Inf(-1)} {
		assert.Equal(t, want, halfFloat(bits))
	}
	assert.True(t, math.IsNaN(halfFloat(0x7e00)))
}

func TestOverviewsAreSkippedAndTheMaskIsFound(t *testing.T) {
	kind := func(side int, subfile uint64) tifftest.Image {
		return tifftest.Image{Width: side, Height: side, Fields: map[uint16]tifftest.Field{254: tifftest.Integers(subfile)}}
	}
	m, err := open(tifftest.File{}.Bytes(kind(1, subfileOverview), kind(4, 0), kind(2, subfileOverview|subfileMask), kind(4, subfileMask)))
	require.NoError(t, err)
	assert.Equal(t, []int{4, 4}, []int{m.Width, m.Mask.Width})

	m, err = open(tifftest.File{}.Bytes(kind(4, 0), kind(5, 0), kind(5, subfileMask)))
	require.NoError(t, err)
	assert.Nil(t, m.Mask, "it is the second page's")

	_, err = open(tifftest.File{}.Bytes(kind(4, 0), kind(3, subfileMask)))
	assert.ErrorContains(t, err, "its mask is 3 x 3")
}

func TestBlocksThatAreLeftOutHaveTheAbsentValue(t *testing.T) {
	values, err := firstBand(tifftest.Image{Width: 2, Height: 3, BlockHeight: 1, Value: ramp, Absent: []int{1}}.Bytes())
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 1, -7, -7, 20, 21}, values)
}

func TestRefusalsNameTheCauseAndAllocateLittle(t *testing.T) {
	const million = 1 << 20
	for want, fields := range map[string]map[uint16][]uint64{
		"holds no samples":                      {256: {0}},
		"over the limit of 1048576 a side":      {257: {million + 1}},
		"65 bands":                              {277: {65}},
		"LERC compression is not read":          {259: {34887}},
		"type 9 compression":                    {259: {9}},
		"24 bits in format 3":                   {258: {24}},
		"32 bits in format 6":                   {339: {6}},
		"different types":                       {258: {32, 8}},
		"predictor 3 is not valid":              {259: {8}, 317: {3}, 339: {2}},
		"neither grey nor RGB":                  {262: {6}},
		"orientation 6":                         {274: {6}},
		"reverse order":                         {266: {2}},
		"no image at full resolution":           {254: {1}},
		"tiles of 0 x 0":                        {322: {0}},
		"tiles are over the limit of 4194304":   {256: {million}, 257: {million}, 322: {16}, 323: {16}},
		"nearly all empty":                      {256: {million}, 257: {million}, 278: {million}},
		"MiB, over the limit of 256":            {256: {million}, 322: {1024}, 323: {128}},
		"says where only 1 are":                 {278: {2}},
		"strip 0, of 99999 bytes at byte 8":     {279: {99999}},
		"row 0, strip 0: truncated":             {279: {5}},
		"row 0, strip 0: the data is damaged":   {259: {8}},
		"strip 0: the data is damaged: invalid": {259: {50000}},
	} {
		image := tifftest.Image{Width: 4, Height: 4, Value: ramp, Fields: map[uint16]tifftest.Field{}}
		for tag, values := range fields {
			image.Fields[tag] = tifftest.Integers(values...)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := firstBand(image.Bytes())
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(million), want)
	}
	_, err := open([]byte("<html>Not found</html>"))
	assert.ErrorContains(t, err, `not a TIFF: it starts with "<html>`)
}

func TestADirectoryThatLeadsToItselfEnds(t *testing.T) {
	file := tifftest.Image{Width: 1, Height: 1, Fields: map[uint16]tifftest.Field{254: tifftest.Integers(subfileOverview)}}.Bytes()
	copy(file[len(file)-4:], file[4:8])
	_, err := open(file)
	assert.ErrorContains(t, err, "no image")
}

func TestEveryTruncationIsRefusedAndChecksumsCatchDamage(t *testing.T) {
	for _, compression := range []int{tifftest.Deflate, tifftest.Zstd} {
		file := tifftest.Image{Width: 9, Height: 9, TileWidth: 16, BlockHeight: 16, Compression: compression, Value: ramp}.Bytes()
		want, err := firstBand(file)
		require.NoError(t, err)
		for size := range len(file) {
			_, err := firstBand(file[:size])
			require.Error(t, err, size)
		}
		directory := int(file[4]) | int(file[5])<<8
		for at := 8; at < directory; at++ {
			damaged := slices.Clone(file)
			damaged[at] ^= 0x10
			if got, err := firstBand(damaged); err == nil {
				require.Equal(t, want, got, "byte %d", at)
			}
		}
	}
}

func FuzzTIFF(f *testing.F) {
	for i, compression := range compressions {
		image := tifftest.Image{Width: 5, Height: 4, Bands: 1 + i%3, Compression: compression, Predictor: 1 + i%3, TileWidth: i % 2 * 4, BlockHeight: 3, Planar: i > 2, Value: ramp}
		mask := tifftest.Image{Width: 5, Height: 4, Format: 1, Bits: 1, Fields: map[uint16]tifftest.Field{254: tifftest.Integers(subfileMask)}}
		f.Add(tifftest.File{BigEndian: i%2 == 0, BigTIFF: i > 2}.Bytes(image, mask))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := open(file)
		if err == nil && int64(m.Width)*int64(m.Height) <= 1<<14 && m.blockBytes() <= 1<<20 { // larger ones are only slower
			var sums [2]uint64
			var errs [2]error
			for i := range sums {
				errs[i] = scan(m, Reading{Bands: []int{0, m.Bands - 1}, Backward: i == 1}, func(row int, bands [][]float64) {
					for col, x := range bands[1] {
						sums[i] += math.Float64bits(x) * uint64(2*(row*m.Width+col)+1)
					}
				})
			}
			require.Equal(t, errs[0] == nil, errs[1] == nil)
			require.True(t, errs[0] != nil || sums[0] == sums[1], "both directions give the same samples")
			err = errs[0]
		}
		if err != nil {
			require.False(t, strings.ContainsAny(err.Error(), "\r\n"), "%q", err)
			require.NotErrorIs(t, err, io.EOF)
		}
	})
}
