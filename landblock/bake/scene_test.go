package bake

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

const village = `landblock_size = 16

[terrain]
file = "a.asc"
height_offset = 100
material = 7

[[instance]]
file = "a.obj"
position = [5, 0.5, 3.0]
on_ground = true
yaw_degrees = 90
scale = 2
collider = "hull"
layer = [1, 4]
tag = 42
friction = 0

[[instance]]
file = "rooms.gltf"
name = "crypt"
position = [20, 0, 4]

[[hole]]
min = [2, 2]
max = [6, 4]

[[cell]]
name = "porch"
key = 5
position = [15, 0, 4]
box = [4, 1, 1]

[[portal]]
between = ["porch", "crypt/hall"]
position = [19, 0, 4]
box = [0, 1, 1]
`

func villageFolder(t testing.TB, scene string) string {
	return folder(t, "s.toml", scene, "a.asc", asc(17, 9, 2, slope), "a.obj", tetraOBJ, "rooms.gltf", tetraGLTF("0,1,2,3",
		`{"name":"CELL_hall"},{"name":"CELL_vault","mesh":0,"translation":[1,0,0]},
{"name":"PORTAL_hall_TO_vault.001","translation":[1,0,0],"scale":[0.1,1,1]},{"name":"PORTAL_outside_TO_hall"}`, ""))
}

func TestASceneFilePlacesAllThatItLists(t *testing.T) {
	w := bakeFile(t, villageFolder(t, village))
	home := w.blocks[landblock.ID{}]
	require.Len(t, home.Statics, 1)
	rock := home.Statics[0]
	assert.Equal(t, shape.KindHull, rock.Shape.Kind())
	assert.Equal(t, geom.V(5, 100+2.5+3+0.5, 3), rock.Position)
	assert.InDelta(t, -2, rock.Rotation.Rotate(rock.Scale.Mul(geom.V(1, 0, 0))).Z, 1e-6)
	assert.Equal(t, landblock.Surface{Tag: 42, Layers: 1<<1 | 1<<4, Friction: landblock.None}, rock.Surface)
	assert.Equal(t, uint16(7), home.Terrain.Material)
	for i, q := range home.Terrain.Quads {
		assert.Equal(t, i == 9 || i == 10, q.Hole, i)
	}
	assert.Len(t, home.Terrain.Quads, 64)

	crypt := w.blocks[landblock.ID{I: 1}]
	require.Len(t, crypt.Cells, 3, "joined cells share one home")
	assert.Len(t, crypt.Portals, 3)
	assert.Equal(t, landblock.Key(5), crypt.Cells[2].Key)
	require.Len(t, home.Visitors, 1)
	assert.InDelta(t, 11, home.Visitors[0].Bounds.Min.X, 0.01)
	assert.Equal(t, []landblock.ID{{I: 1}, {}}, w.Landmarks())
}

func TestASceneReadsTheSameHoweverItIsSaved(t *testing.T) {
	want, err := parseScene("s.toml", strings.NewReader(village), Reading{})
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(village)
	require.NoError(t, err)
	for _, text := range []string{"\ufeff" + village, wide, strings.ReplaceAll(village, "\n", "\r\n"), strings.ReplaceAll(village, `"a.obj"`, `'.\a.obj'`)} {
		got, err := parseScene("s.toml", strings.NewReader(text), Reading{})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAFaultInASceneIsNamedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"on_ground", "on_gruond", `line 11: unknown key "instance.on_gruond"`},
		{"[[hole]]", "[[holes]]", "line 24: unknown key"},
		{"tag = 42", "tag = -1", "line 16"},
		{"tag = 42", `tag = "42"`, "line 16, column 7: a TOML string is the wrong type"},
		{"material = 7", "material = 70000", "line 6"},
		{"[5, 0.5, 3.0]", "[5, 0,5, 3]", "line 8: instance: position must be a list of 3"},
		{"[5, 0.5, 3.0]", "[5, nan, 3]", "line 8: instance: its position"},
		{"[5, 0.5, 3.0]", "[500, 0, 3]", "line 8: instance: it is on the ground, but there is no terrain"},
		{"yaw_degrees = 90", "rotation = [0, 1, 0, 90]", "line 8: instance: rotation must be a quaternion"},
		{"scale = 2", "scale = 0", "line 8: instance: scale must not be 0"},
		{"scale = 2", "scale = 1e9", "check its units"},
		{"position = [20, 0, 4]", "scale = [1, 1, 1e-60]", "flat"},
		{"scale = 2\ncollider = \"hull\"", "scale = [1e7, 1, 1e7]", "over the limit"},
		{"[1, 4]", "32", "0 to 31"},
		{`"a.obj"`, `"b.obj"`, "line 8: instance: open"},
		{"height_offset = 100", "spacing = 1e6", "line 3: terrain:"},
		{"height_offset = 100", "spacing = 0.001", "--landblock-size 2.048"},
		{"height_offset = 100", "height_scale = 1e9", "check --height-scale"},
		{"crypt/hall", "hall", `line 34: portal: no cell is named "hall"`},
		{"[19, 0, 4]", "[19, 9, 4]", "line 34: portal: it is over 1 m from"},
		{"landblock_size = 16", "version = 2\nnew = 1", "version 2"},
		{"landblock_size = 16", "a = " + strings.Repeat("[", 1<<22), "line 1"},
	} {
		path := villageFolder(t, strings.Replace(village, c[0], c[1], 1))
		scene, err := Gather([]string{path}, Reading{})
		if err == nil {
			_, err = scene.Bake(t.Context(), path+".pack", Config{})
		}
		assert.ErrorContains(t, err, "s.toml: ")
		assert.ErrorContains(t, err, c[2])
	}
}

// FuzzScene also bakes the scenes that are small and use only its own files, and verifies their packs.
func FuzzScene(f *testing.F) {
	path := villageFolder(f, "")
	stripes := picture(f, image.NewGray(image.Rect(0, 0, 5, 7)), func(x, y int) color.Color { return color.Gray{Y: uint8(x * y * 8)} })
	for name, text := range map[string]string{"a.png": stripes, "street.obj": street(2, "ice", "stone"), "inn.gltf": inn()} {
		require.NoError(f, os.WriteFile(filepath.Join(filepath.Dir(path), name), []byte(text), 0o600))
	}
	f.Add(village)
	f.Add("name='v'\n[terrain]\nfile='a.asc'\nmaterial_map='a.png'\n[[instance]]\nfile='street.obj'\nscale=9\n" + materialTables)
	f.Add("[[instance]]\nfile='inn.gltf'\nname='inn'\nbuilding=true\n[[cell]]\nname='a'\nbox=[1,2,3]\nbuilding='inn'\n[[instance]]\nfile='street.obj'\nwalls_of='a'")
	f.Add("up='z'\ninstance=[{file='a.obj',scale=[1,-2,3],rotation=[0,0,0,1],source_up='z'}]\n[[cell]]\nname='a'\nhull=[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]")
	f.Add("[terrain]\nfile='a.asc'\nspacing=7\nposition=[-3,1,9]\n[[hole]]\nposition=[1,12]\nradius=3")
	f.Fuzz(func(t *testing.T, text string) {
		scene, err := parseScene(path, strings.NewReader(text), Reading{})
		if err != nil {
			require.ErrorContains(t, err, path)
			return
		}
		small := scene.Terrain == nil || filepath.Dir(scene.Terrain.File) == filepath.Dir(path) && scene.Terrain.Spacing < 20
		if t := scene.Terrain; t != nil && t.MaterialMap != "" {
			small = small && filepath.Dir(t.MaterialMap) == filepath.Dir(path)
		}
		for _, in := range scene.Instances {
			small = small && filepath.Dir(in.File) == filepath.Dir(path) && in.Scale.Within(50)
		}
		if !small || scene.Grid.Side() > 200 {
			return
		}
		file, err := os.Create(path + ".pack")
		require.NoError(t, err)
		defer file.Close()
		if report, err := scene.write(file, Config{Workers: 1}, func(b *baker) error { return b.bake(t.Context()) }); err == nil {
			p, err := pack.New(t.Context(), "w.pack", file, report.Bytes)
			require.NoError(t, err)
			_, err = p.Verify(t.Context())
			require.NoError(t, err)
		}
	})
}

func TestTheDecodersFaultsAreInTheWordsOfAScene(t *testing.T) {
	for text, want := range map[string]string{
		"[[terrain]]":                     "line 1, column 3: a scene has at most one",
		"[[instance]]\nmaterial = 70000":  "70000 is not from 0 to 65535",
		"[[instance]]\ntag = -1":          "-1 must not be negative",
		`terrain.file = "C:\Users\a.png"`: "'single quotes'",
		`terrain.file = "maps\a.png"`:     "'single quotes'",
	} {
		_, err := Gather([]string{folder(t, "a.toml", text)}, Reading{})
		assert.ErrorContains(t, err, want)
	}
}
