package obj

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

const (
	corners = "v 0 0 0\nv 2 0 0\nv 2 1.5 0\nv 0 1.5 0\n"
	clean   = corners + "f 1 2 3 4\n"
)

func parse(t *testing.T, text string) *model.Model {
	t.Helper()
	m, err := decode(strings.NewReader(text), false)
	require.NoError(t, err)
	return m
}

func utf16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy) string {
	text, err := unicode.UTF16(order, mark).NewEncoder().String(clean)
	require.NoError(t, err)
	return text
}

func TestEveryWayToWriteAQuadGivesTheSameMesh(t *testing.T) {
	want := &model.Model{
		Meshes: []model.Mesh{{
			Vertices:  []geom.Vec3{geom.V(0, 0, 0), geom.V(2, 0, 0), geom.V(2, 1.5, 0), geom.V(0, 1.5, 0)},
			Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		}},
		Instances: []model.Instance{{Transform: model.Identity()}},
	}
	for name, text := range map[string]string{
		"clean":             clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":  strings.TrimSpace(clean),
		"UTF-8 mark":        "\ufeff" + clean,
		"marks inside":      strings.ReplaceAll(clean, "\n", "\n\ufeff"),
		"UTF-16LE":          utf16(t, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          utf16(t, unicode.BigEndian, unicode.UseBOM),
		"odd spaces":        strings.ReplaceAll(clean, " ", "\t\u00a0 ") + "\x1a",
		"upper case":        strings.ToUpper(clean),
		"Latin-1 name":      "o caf\xe9\n" + clean,
		"comments":          "# C:\\models\\\n" + strings.ReplaceAll(clean, "\n", "# v 9 9 9\n"),
		"folder name":       "mtllib C:\\models\\\n" + clean,
		"continued":         strings.ReplaceAll(corners, "2 0", "2 \\\r\n0") + "f 1 2\\\n3 \\ \n 4\nl 1 \\\n2 3\n",
		"extra fields":      strings.ReplaceAll(corners, "\n", " 0.5 0.5 1\n") + "f 1/1 2//1 3/1/1 4/",
		"number forms":      strings.ReplaceAll(strings.ReplaceAll(clean, "1.5", "+.15E+1"), "v 2", "v 2."),
		"negative indices":  corners + "f -4/-1 -3 -2 -1\nv 9 9 9\n",
		"face first":        "f 1 2 3 4\n" + corners,
		"lines and points":  "v 7 7 7\n" + corners + "p 1\nl 1 2\nvn 0 0 1\nvt 0 0\ng a b\ns off\nmtllib x\nf 2 3 4 5\n",
		"blank and indents": strings.ReplaceAll(clean, "\n", " \n\n  "),
	} {
		assert.Equal(t, want, parse(t, text), name)
	}
}

func TestConcavePolygonsKeepTheirTrueArea(t *testing.T) {
	ell := parse(t, "v 3 0 0\nv 3 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\nv 0 0 0\nf 1 2 3 4 5 6\n").Summary()
	assert.Equal(t, int64(4), ell.Triangles)
	assert.InDelta(t, 5, ell.SurfaceArea, 1e-12)
	dart := parse(t, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4\n").Summary()
	assert.InDelta(t, 6, dart.SurfaceArea, 1e-12)
}

func TestEachTriangleHasTheMaterialLastNamed(t *testing.T) {
	m := parse(t, clean+"usemtl Material #25 # oak\r\nf 1 2 3\nusemtl unused\nUSEMTL\tcaf\xe9 \nf 1 2 3 4\nusemtl Material #25\nf 1 2 3")
	var got []string
	for i := range m.Meshes[0].Triangles {
		got = append(got, m.MaterialOf(&m.Instances[0], i))
	}
	assert.Equal(t, []string{"", "", "Material #25", "café", "café", "Material #25"}, got)
	assert.Equal(t, "stone", parse(t, "usemtl stone\n"+clean).Instances[0].Material)
}

func TestProxiesAndLevelsReplaceOnlyTheirOwnFaces(t *testing.T) {
	for _, names := range [][4]string{
		{"o Tree", "o UCX_Tree_00", "o Rock_LOD0", "o Rock_LOD1"},
		{"g Old Tree", "g UCX_Old Tree_00", "g Big Rock LOD0", "g Big Rock LOD1"},
		{"g Tree park", "g UCX_Tree_00 park", "g Rock_LOD0 park", "g Rock_LOD1 park"},
		{"g Tree park", "g park UCX_Tree_00", "g park Rock_LOD0", "g park Rock_LOD1"},
		{"o Tree\ng bark", "o UCX_Tree\ng default", "o Rocks\ng LOD0", "g LOD1"},
		{"o Tree", "o UCX_Tree", "o Rock_LOD0\ng a", "o Rock_LOD1\ng a"},
	} {
		text := clean
		for i, name := range names {
			text += fmt.Sprintf("%s\nv 0 0 %d\nf 1 2 -1\n", name, i+1)
		}
		m := parse(t, text)
		require.Len(t, m.Instances, 2, names)
		assert.Equal(t, []geom.Vec3{geom.V(0, 0, 3)}, m.Meshes[0].Vertices[4:], names)
		assert.Equal(t, model.KindHull, m.Instances[1].Kind)
		assert.Equal(t, []geom.Vec3{{}, geom.V(2, 0, 0), geom.V(0, 0, 2)}, m.Meshes[m.Instances[1].Mesh].Vertices, names)
		assert.Len(t, m.Notes, 3)

		all, err := decode(strings.NewReader(text), true)
		require.NoError(t, err)
		assert.Len(t, all.Meshes[0].Triangles, 6)
	}
}

func TestWhatIsLeftOutIsNoted(t *testing.T) {
	assert.Equal(t, []string{
		"left out unknown statements: 2, the first on line 6",
		"left out faces with fewer than 3 corners: 1, the first on line 8",
		"left out free-form surfaces, which must be exported as polygons: 1, the first on line 9",
	}, parse(t, clean+"ext 1\next 2\nf 1 2\nsurf 0 1 0 1 1 2 3 4\n").Notes)
	assert.True(t, parse(t, corners+"l 1 2\n").Summary().Bounds.Empty())
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "no vertices"},
		{"<html>\n", `line 1: "<html>" is not an OBJ statement`},
		{"v1 2 3\n", `line 1: "v1" is not an OBJ statement`},
		{"\r\n\r\rv 1,5 2 3\n", `line 4: "1,5" has a comma`},
		{"v 1 2 x\n", `line 1: "x" is not a number`},
		{"v 1 2 1.#QNAN\n", `line 1: "1.#QNAN" is not a number`},
		{"v 1 2 nan\n", "line 1: vertex [1 2 NaN] is not finite"},
		{"v 1 2 1e300\n", "over the limit"},
		{"v 1 2 3 v 4 5 6\n", "a line break is missing"},
		{"v 1 2", "line 1: a vertex needs 3 coordinates and has 2: the file is truncated"},
		{corners + "f 1 2", "line 5: a face needs 3 corners and has 2: the file is truncated"},
		{corners + "f 0 1 2\n", "line 5: a face names vertex 0"},
		{corners + "f 1 2 5\nf 1 2 3\n", "line 5: a face names vertex 5, but the file has 4"},
		{corners + "f 1 2 -5\n", "line 5: a face names vertex -5"},
		{corners + "f 1 2 4294967297\n", "is not a vertex number"},
		{corners + "surf 0 1\n", "line 5: free-form surfaces"},
		{corners + "f" + strings.Repeat(" 1", maxCorners+1), "line 5: a polygon is over the limit"},
		{"v " + strings.Repeat("1", 1<<17), "line 1: a word is over the limit"},
		{utf16(t, unicode.LittleEndian, unicode.IgnoreBOM), "line 1: a NUL byte"},
	} {
		path := filepath.Join(t.TempDir(), "level.obj")
		require.NoError(t, os.WriteFile(path, []byte(c.text), 0o600))
		_, err := Read(path, false)
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("\xff\xfev\x00 \x001\x00"))
	f.Add([]byte(corners + "v 1 .5 0 1\r\nf 1/1 2//2 \\\n3 -1 4 1 5 2 # x\nl 1 2\n"))
	f.Add([]byte(clean + "o a\nusemtl b\nf 1 2 3\ng UCP_a c_LOD1\nf 1 2 4\no c_LOD0\nf 2 3 4\no USP_c\nf 1 3 4\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decode(bytes.NewReader(data), false)
		if err != nil {
			require.NotContains(t, err.Error(), "\n")
			return
		}
		require.GreaterOrEqual(t, m.Summary().SurfaceArea, 0.0)
	})
}

// BenchmarkDecode reads a grid of quads at two sizes. Bytes a second, and bytes allocated a byte, should not worsen.
func BenchmarkDecode(b *testing.B) {
	for _, side := range []int{170, 540} {
		var text []byte
		for i := range side * side {
			text = fmt.Appendf(text, "v %d.25 %d.125 %d.5\n", i%side, i%7, i/side)
			if i%side > 0 && i > side {
				text = fmt.Appendf(text, "f %d %d %d %d\n", i+1, i, i-side, i-side+1)
			}
		}
		b.Run(fmt.Sprint(2*side*side, "triangles"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := decode(bytes.NewReader(text), false)
				require.NoError(b, err)
			}
		})
	}
}
