package heightmap

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// zipped takes names and contents in turn.
func zipped(t testing.TB, files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		member, err := w.Create(files[i])
		require.NoError(t, err)
		_, err = member.Write([]byte(files[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func gzipped(t testing.TB, data string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(data))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func TestAPackedMapReadsLikeThePlainOneAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for name, data := range ramps(t, 4) {
		plain, want := mustLoad(t, name, data, Options{})
		for packedName, packed := range map[string]string{
			name + ".GZ":   gzipped(t, string(data)),
			"download.zip": zipped(t, "readme.txt", "Hello", "__MACOSX/dem/._"+name, "junk", "dem/"+name, string(data)),
		} {
			m, got := mustOpen(t, packedName, packed)
			assert.Equal(t, want, got, packedName)
			assert.Equal(t, plain.Spacing, m.Spacing, packedName)
			require.NoError(t, m.Close())
			again, err := readAll(m)
			require.NoError(t, err)
			assert.Equal(t, want, again)
			require.NoError(t, m.Close())
		}
	}
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAPackedGridFindsItsPrjFile(t *testing.T) {
	const prj = "EPSG:2913"
	for _, files := range [][]string{
		{"a.asc.gz", gzipped(t, grid), "a.prj", prj}, {"b.zip", zipped(t, "in/a.asc", grid, "in/a.prj", prj)}, {"b.zip", zipped(t, "a.asc", grid), "a.prj", prj},
	} {
		m, _ := mustOpen(t, files...)
		assert.InDelta(t, 0.762, m.Spacing.Column, 1e-9)
	}
}

func TestTheTilesInAZipAreOneMap(t *testing.T) {
	tile := string(ramps(t, 3)["N10E020.HGT"])
	m, _ := mustOpen(t, "L32.zip", zipped(t, "L32/N10E020.hgt", tile, "preview.png", "", "L32/N10E021.hgt", tile))
	assert.Equal(t, []int{5, 3}, []int{m.Width, m.Height})
}

func TestBadArchivesAreNamed(t *testing.T) {
	whole, image := gzipped(t, grid), string(with(nil).Bytes())
	damaged := []byte(zipped(t, "a.asc", grid))
	damaged[50] ^= 1
	for want, files := range map[string][]string{
		"a.asc.gz: it cannot be unpacked: unexpected EOF": {"a.asc.gz", whole[:len(whole)-3]},
		"a.asc.gz: it cannot be unpacked: gzip: invalid":  {"a.asc.gz", grid},
		"a.zip: not a zip":                   {"a.zip", grid},
		"a.zip: it holds no height map":      {"a.zip", zipped(t, "a.obj", "")},
		"a.zip/a.asc: it cannot be unpacked": {"a.zip", string(damaged)},
		"num.tif: it covers the same ground": {"a.zip", zipped(t, "dem.tif", image, "num.tif", image)},
	} {
		assert.ErrorContains(t, refusal(t, files...), want)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add([]byte(zipped(f, "a/N10E020.hgt", "\x00\x01\x00\x02\x00\x03\x00\x04", "b.asc", grid, "b.prj", "EPSG:4326")), true)
	f.Add([]byte(gzipped(f, grid)), false)
	f.Fuzz(func(t *testing.T, data []byte, isZip bool) {
		sources := make([]source, 1)
		var err error
		if isZip {
			sources, err = zipMembers(memory("a.zip", data))
		} else {
			sources[0], err = gunzipped(memory("a.asc", data))
		}
		for i := 0; err == nil && i < len(sources); i++ {
			if _, err = open(t.Context(), sources[i], Options{}); err == nil {
				err = sources[i].Close()
			}
		}
		require.False(t, err != nil && strings.ContainsAny(err.Error(), "\r\n"), "%q", err)
	})
}
