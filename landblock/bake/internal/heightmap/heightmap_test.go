package heightmap

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock/bake/internal/tifftest"
)

// hole stands for NaN in expected values, which must compare equal.
const hole = -1e99

func memory(name string, data []byte) source {
	return source{readerAtCloser: unclosed{bytes.NewReader(data)}, size: int64(len(data)), name: name, base: name}
}

type unclosed struct{ io.ReaderAt }

func (unclosed) Close() error { return nil }

// zeros is a file of any size that holds nothing else.
type zeros struct{}

func (zeros) ReadAt(dst []byte, _ int64) (int, error) {
	clear(dst)
	return len(dst), nil
}

func blank(name string, size int64) source {
	return source{readerAtCloser: unclosed{zeros{}}, size: size, name: name, base: name}
}

// folder writes files, given as names and contents in turn, and returns the paths of the height maps among them.
func folder(t testing.TB, files ...string) (paths []string) {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
		if Handles(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// mustOpen opens and reads the maps that folder writes.
func mustOpen(t *testing.T, files ...string) (*Map, []float64) {
	t.Helper()
	m, err := Open(t.Context(), folder(t, files...), Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	values, err := readAll(m)
	require.NoError(t, err)
	return m, values
}

func refusal(t *testing.T, files ...string) error {
	_, err := Open(t.Context(), folder(t, files...), Options{})
	return err
}

func load(name string, data []byte, opts Options) (*Map, []float64, error) {
	m, err := open(context.Background(), memory(name, data), opts)
	if err != nil {
		return nil, nil, err
	}
	values, err := readAll(m)
	return m, values, err
}

func readAll(m *Map) ([]float64, error) {
	values := make([]float64, m.Width*m.Height)
	_, err := m.ReadRows(values)
	for i, v := range values {
		if math.IsNaN(v) {
			values[i] = hole
		}
	}
	return values, err
}

func mustLoad(t *testing.T, name string, data []byte, opts Options) (*Map, []float64) {
	t.Helper()
	m, values, err := load(name, data, opts)
	require.NoError(t, err)
	return m, values
}

func pack[T int16 | uint16](order binary.AppendByteOrder, values ...T) (data []byte) {
	for _, v := range values {
		data = order.AppendUint16(data, uint16(v))
	}
	return data
}

// ramps returns the same square of ground in every format, by file name.
func ramps(t testing.TB, side int) map[string][]byte {
	values := make([]uint16, side*side)
	text := fmt.Appendf(nil, "ncols %d\nnrows %d\ncellsize 2\n", side, side)
	for i := range values {
		values[i] = uint16(i%side + 3*(i/side))
		text = fmt.Appendln(text, values[i])
	}
	big := pack(binary.BigEndian, values...)
	return map[string][]byte{
		"N10E020.HGT": big, "a.r16": pack(binary.LittleEndian, values...), "a.asc": text,
		"a.tif": tifftest.Image{Width: side, Height: side, BlockHeight: 2, Compression: tifftest.Deflate, Predictor: 3, Value: func(col, row, _ int) float64 {
			return float64(values[row*side+col])
		}}.Bytes(),
		"a.png": encodePNG(t, &image.Gray16{Pix: big, Stride: 2 * side, Rect: image.Rect(0, 0, side, side)}),
	}
}

func encodePNG(t testing.TB, m image.Image) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, m))
	return file.Bytes()
}

func TestEveryFormatReadsInBandsAndRewinds(t *testing.T) {
	for name, data := range ramps(t, 3) {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		require.True(t, Handles(path))
		m, err := Open(t.Context(), []string{path}, Options{})
		require.NoError(t, err)
		for range 2 {
			band := make([]float64, 6)
			for _, want := range [][]float64{{0, 1, 2, 3, 4, 5}, {6, 7, 8}} {
				rows, err := m.ReadRows(band)
				require.NoError(t, err)
				assert.Equal(t, want, band[:3*rows], name)
			}
			_, err = m.ReadRows(band)
			assert.Equal(t, io.EOF, err)
			m.Rewind()
		}
		s, err := m.Summary(t.Context())
		require.NoError(t, err)
		assert.Equal(t, Summary{Min: 0, Max: 8}, s)
		_, err = m.ReadRows(make([]float64, 4))
		assert.ErrorContains(t, err, "not whole rows")
		assert.NoError(t, m.Close())
	}
}

func TestReadingAllocatesFarLessThanTheMap(t *testing.T) {
	if testing.Short() {
		t.Skip("a map that dwarfs the buffers is slow under the race detector")
	}
	const side = 600
	for name, data := range ramps(t, side) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := open(t.Context(), memory(name, data), Options{ByteOrder: map[bool]string{true: "big", false: "little"}[extension(name) == ".hgt"]})
		require.NoError(t, err)
		_, err = m.Summary(t.Context())
		require.NoError(t, err)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(side*side/2), name)
	}
}

func TestHGTHasSignedHeightsAndVoids(t *testing.T) {
	m, values := mustLoad(t, "tile.hgt", pack[int16](binary.BigEndian, -400, 8848, -32768, 0), Options{})
	assert.Equal(t, []float64{-400, 8848, hole, 0}, values)
	assert.Contains(t, m.Notes[0], "2 samples a side")
	assert.Zero(t, m.Spacing.Column)
	assert.Contains(t, m.Spacing.Note, "--spacing")
}

func TestHGTNameGivesMetresPerColumnAndRow(t *testing.T) {
	// One degree of longitude and of latitude on WGS 84, at 44.5 north and 0.5 south.
	for name, want := range map[string][]float64{"N44W072.hgt": {79530, 111122}, "s01e036.SRTMGL1.hgt": {111315, 110574}} {
		m, _ := mustLoad(t, name, make([]byte, 8), Options{})
		assert.InDeltaSlice(t, want, []float64{m.Spacing.Column, m.Spacing.Row}, 1)
	}
	narrow, err := openHGT(blank("N59E010.hgt", 2*1801*3601), Options{})
	require.NoError(t, err)
	narrow.measure()
	assert.InDelta(t, 31.47, narrow.Spacing.Column, 0.01)
}

func TestRawTakesSizeAndByteOrder(t *testing.T) {
	data := pack[uint16](binary.BigEndian, 1, 2, 3, 4, 5, 65535)
	for _, opts := range []Options{{Width: 3, Height: 2}, {Width: 3}, {Height: 2}} {
		opts.ByteOrder = "big"
		m, values := mustLoad(t, "a.raw", data, opts)
		assert.Equal(t, []float64{1, 2, 3, 4, 5, 65535}, values)
		assert.Equal(t, 3, m.Width)
		assert.Empty(t, m.Notes)
	}
	m, _ := mustLoad(t, "a.raw", data[:8], Options{})
	assert.Len(t, m.Notes, 2)
	assert.True(t, m.Unitless)
}

func TestRawThatIsPlainlyBigEndianAsksForTheFlag(t *testing.T) {
	var smooth, shifted []uint16
	for i := range 64 * 64 {
		smooth, shifted = append(smooth, uint16(20*(i%64+i/64))), append(shifted, uint16(i%64+i/64)<<8)
	}
	_, _, err := load("a.raw", pack(binary.BigEndian, smooth...), Options{})
	assert.ErrorContains(t, err, "--byte-order big")
	mustLoad(t, "a.raw", pack(binary.BigEndian, smooth...), Options{ByteOrder: "little"})
	mustLoad(t, "a.raw", pack(binary.LittleEndian, smooth...), Options{})
	mustLoad(t, "a.raw", pack(binary.LittleEndian, shifted...), Options{})
}

func TestBadFilesAndOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		name string
		size int64
		opts Options
		want string
	}{
		{"a.jpg", 8, Options{}, "not a height map"},
		{"a.hgt", 0, Options{}, "empty"},
		{"a.hgt", 2884800, Options{}, "truncated"},
		{"a.hgt", 8, Options{Encoding: Terrarium}, "only to a PNG"},
		{"a.png", 8, Options{Encoding: "rgb"}, "grey, terrain-rgb or terrarium"},
		{"a.raw", 9, Options{}, "not whole 16-bit samples"},
		{"a.raw", 12, Options{}, "--raw-size"},
		{"a.raw", 12, Options{Width: 4}, "holds 6 16-bit samples"},
		{"a.raw", 8, Options{ByteOrder: "mac"}, "little or big"},
		{"a.raw", 4 * MaxSide, Options{Height: 1}, "over the limit"},
		{"a.raw", 8 * MaxSamples, Options{}, "over the limit"},
	} {
		_, err := open(t.Context(), blank(c.name, c.size), c.opts)
		assert.ErrorContains(t, err, c.name+": ")
		assert.ErrorContains(t, err, c.want)
	}
	_, err := Open(t.Context(), []string{t.TempDir()}, Options{})
	assert.ErrorContains(t, err, "not a regular file")
}

func checkAnyInput(t *testing.T, name string, data []byte, opts Options) {
	m, err := open(t.Context(), memory(name, data), opts)
	var s Summary
	if err == nil {
		s, err = m.Summary(t.Context())
	}
	if err != nil {
		require.False(t, strings.ContainsAny(err.Error(), "\r\n"), "%q", err)
		require.NotErrorIs(t, err, io.EOF)
		return
	}
	require.True(t, m.Spacing.Column >= 0 && m.Spacing.Row >= 0 && !math.IsInf(m.Spacing.Column+m.Spacing.Row, 0))
	require.LessOrEqual(t, max(-s.Min, s.Max), 1e7*MaxHeight)
	require.Positive(t, m.Unit)
	require.Equal(t, m.Unitless || isGround(s.Min*m.Unit, s.Max*m.Unit), m.CheckHeights(m.Unit, 0) == nil)
}

func FuzzHGTAndRaw(f *testing.F) {
	f.Add("N44W072", make([]byte, 18), 3, 0)
	f.Fuzz(func(t *testing.T, name string, data []byte, width, height int) {
		name = strings.NewReplacer("\n", "", "\r", "").Replace(name)
		checkAnyInput(t, name+".hgt", data, Options{})
		checkAnyInput(t, name+".raw", data, Options{Width: width, Height: height})
		checkAnyInput(t, name+".r32", data, Options{Width: width})
	})
}

// BenchmarkSummary reads each format at two sizes. Time should follow the samples, and memory only the width.
func BenchmarkSummary(b *testing.B) {
	for _, side := range []int{1201, 3801} {
		for name, data := range ramps(b, side) {
			b.Run(fmt.Sprint(filepath.Ext(name)[1:], "/", side), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					m, err := open(b.Context(), memory(name, data), Options{})
					require.NoError(b, err)
					_, err = m.Summary(b.Context())
					require.NoError(b, err)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*side*side), "ns/sample")
			})
		}
	}
}

func TestAQuadIsTwoPlanesAndAHoleIfAnyCornerIs(t *testing.T) {
	assert.InDelta(t, 2, Interpolate(0.0, 4, 8, 0, 0.75, 0.25), 0)
	assert.InDelta(t, 4, Interpolate(0.0, 4, 8, 0, 0.25, 0.75), 0)
	for hole := range 4 {
		var c [4]float32
		c[hole] = float32(math.NaN())
		for _, u := range []float64{0, 1} {
			assert.True(t, math.IsNaN(Interpolate(c[0], c[1], c[2], c[3], u, 1-u)), "corner %d", hole)
		}
	}
}
