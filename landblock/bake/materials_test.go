package bake

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/staging"
)

const materialTables = `
[[material]]
id = 3
names = ["stone", "Cobble*"]
colour = "#808080"

[[material]]
id = 5
names = ["ice"]
color = "00ffff"
friction = 0

[[material]]
id = 9
friction = 2
`

// street has squares of a side, along x, with these materials in turn.
func street(side float64, names ...string) string {
	var text strings.Builder
	for i, name := range names {
		x := float64(i) * side
		fmt.Fprintf(&text, "usemtl %s\nv %g 0 0\nv %[2]g 0 %[4]g\nv %[3]g 0 %[4]g\nv %[3]g 0 0\nf -4 -3 -2 -1\n", name, x, x+side, side)
	}
	return text.String()
}

// root returns one in which the whole pack is resident.
func (w baked) root(t *testing.T) *collision.Root {
	t.Helper()
	root := fixture.Must(collision.NewRoot(w.Layout(), w.Pack))
	for id, c := range w.blocks {
		fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(w.grid, id, c))))
	}
	return root
}

// feel is the material and the friction that a ray finds under a place.
type feel struct {
	material uint16
	friction float32
}

func feelAt(t *testing.T, root *collision.Root, grid landblock.Grid, a, b float64) feel {
	t.Helper()
	hit := root.Raycast(grid.Point(a, b, 500), grid.Point(0, 0, -1), 1000, collision.Filter{})
	require.Equal(t, collision.Hit, hit.Status, "at %g, %g", a, b)
	return feel{hit.Material, hit.Friction}
}

func TestEachTriangleKeepsTheMaterialOfItsNameHoweverItsMeshIsPlaced(t *testing.T) {
	for name, c := range map[string]struct {
		side float64
		more string
	}{
		"whole":                 {2, ""},
		"split":                 {40, ""},
		"split, and repeated":   {40, "[[instance]]\nfile = 'a.obj'\nposition = [0, -9, 0]\nfriction = 7"},
		"whole, and repeated":   {2, "[[instance]]\nfile = 'a.obj'\nposition = [0, -9, 0]\nfriction = 7"},
		"flattened":             {2, "scale = [1, 1e-9, 1]"},
		"mirrored, and split":   {40, "scale = [1, -1, 1]"},
		"a hull that is a mesh": {2, "collider = 'hull'"},
	} {
		scene := "landblock_size = 16\n" + materialTables + "[[instance]]\nfile = 'a.obj'\nmaterial = 9\n" + c.more
		w := bakeFile(t, folder(t, "a.toml", scene, "a.obj", street(c.side, "STONE.001", "ice", "Moss", "cobbles_old", "iceberg")))
		root := w.root(t)
		for i, want := range []feel{{3, 0.5}, {5, 0}, {9, 2}, {3, 0.5}, {9, 2}} {
			for _, share := range []float64{0.01, 0.3, 0.99} {
				assert.Equal(t, want, feelAt(t, root, w.grid, (float64(i)+share)*c.side, c.side*0.6), name)
			}
		}
		assert.Contains(t, strings.Join(w.Notes, "\n"), `take the instance's: 2, such as ["Moss" "iceberg"]`)
		if strings.Contains(name, "repeated") {
			below := root.Raycast(geom.V(1.5*c.side, -5, 1), geom.V(0, -1, 0), 9, collision.Filter{})
			assert.Equal(t, feel{5, 7}, feel{below.Material, below.Friction}, "an instance's friction comes first")
		}
	}
}

func TestAMeshOfOneMaterialOrWithNoTableIsStoredAsBefore(t *testing.T) {
	files := []string{"one.obj", street(2, "ice", "ice"), "two.obj", street(2, "ice", "stone")}
	one := bakeFile(t, folder(t, append([]string{"a.toml", materialTables + "[[instance]]\nfile = 'one.obj'"}, files...)...))
	two := bakeFile(t, folder(t, append([]string{"a.toml", "[[instance]]\nfile = 'two.obj'"}, files...)...))
	a, b := one.blocks[landblock.ID{}].Statics[0], two.blocks[landblock.ID{}].Statics[0]
	assert.Equal(t, landblock.Surface{Material: 5, Friction: landblock.None}, a.Surface)
	assert.False(t, a.Shape.HasMaterials())
	assert.Equal(t, a.Shape.Hash(), b.Shape.Hash())
	assert.Empty(t, two.Notes)
}

func picture(t testing.TB, canvas interface {
	image.Image
	Set(x, y int, c color.Color)
}, at func(x, y int) color.Color,
) string {
	for i := range canvas.Bounds().Dx() * canvas.Bounds().Dy() {
		x, y := i%canvas.Bounds().Dx(), i/canvas.Bounds().Dx()
		canvas.Set(x, y, at(x, y))
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, canvas))
	return file.String()
}

func TestAnImageOfAnySizePaintsEachQuadOfTheTerrain(t *testing.T) {
	inks := []color.Color{color.NRGBA{128, 128, 128, 255}, color.NRGBA{9, 250, 244, 255}, color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 255, 0}}
	feels := []feel{{3, 0.5}, {5, 0}, {9, 2}, {9, 2}}
	const wide, long = 24, 20 // quads of 2 m
	for _, up := range []string{"y", "z"} {
		for _, size := range []image.Point{{wide, long}, {5, 3}, {101, 67}} {
			ink := func(x, y int) int { return (x + 3*y + x*y/5) % len(inks) }
			scene := fmt.Sprintf("landblock_size = 16\nup = %q\n[terrain]\nfile = 'a.asc'\nmaterial_map = 'a.png'\nmaterial = 9\nposition = [-6, 4, 4]\n%s", up, materialTables)
			w := bakeFile(t, folder(t, "a.toml", scene, "a.asc", asc(wide+1, long+1, 2, slope),
				"a.png", picture(t, image.NewNRGBA(image.Rectangle{Max: size}), func(x, y int) color.Color { return inks[ink(x, y)] })))
			root, southward := w.root(t), map[string]float64{"y": 1, "z": -1}[up]
			for i := range wide * long {
				col, row := i%wide, i/wide
				want := feels[ink((2*col+1)*size.X/(2*wide), (2*row+1)*size.Y/(2*long))]
				require.Equal(t, want, feelAt(t, root, w.grid, float64(2*col+1)-6, 4+southward*float64(2*row+1)), "%s up, %v: quad %d, %d", up, size, col, row)
			}
			assert.Regexp(t, `a\.png: pixels whose colour .* such as #ff0000`, w.Notes[len(w.Notes)-1])
		}
	}
}

func TestTheValuesOfAGreyImageAreMaterials(t *testing.T) {
	grey := picture(t, image.NewGray16(image.Rect(0, 0, 3, 1)), func(x, _ int) color.Color { return color.Gray16{Y: uint16(300 * x)} })
	scene := "[terrain]\nfile = 'a.asc'\nmaterial_map = 'a.png'\n[[material]]\nid = 600\nfriction = 0.25"
	w := bakeFile(t, folder(t, "a.toml", scene, "a.asc", asc(4, 2, 2, slope), "a.png", grey))
	for i, want := range []feel{{0, 0.5}, {300, 0.5}, {600, 0.25}} {
		assert.Equal(t, want, feelAt(t, w.root(t), w.grid, float64(2*i+1), 1))
	}
}

func TestAFaultInMaterialsBuildingsOrWallsIsNamedWithItsLine(t *testing.T) {
	red := picture(t, image.NewNRGBA(image.Rect(0, 0, 9, 9)), func(x, y int) color.Color { return color.NRGBA{255, uint8(x * y), 0, 255} })
	const box, terrain = "[[instance]]\nbox = [1, 1, 1]\n", "[terrain]\nfile = 'a.asc'\nmaterial_map = "
	for scene, want := range map[string]string{
		box + "[[material]]\nnames = ['a']":                                           "line 3: material: it needs an id",
		box + "[[material]]\nid = 1\n[[material]]\nid = 1":                            "line 5: material: another material has the id 1",
		box + "[[material]]\nid = 1\ncolour = 'red'":                                  `line 3: material: a colour is written "#rrggbb", not "red"`,
		box + "[[material]]\nid = 1\nfriction = -1":                                   "line 3: material: friction must be 0 or more",
		box + "[[material]]\nid = 1\nfriction = nan":                                  "line 3: material: its friction must be from 0",
		box + "[[material]]\nid = 1\nnames = ['']":                                    "cannot be the name of a material",
		box + materialTables + "colour = '#00FFFF'":                                   "another material has the colour #00ffff",
		terrain + "'a.png'":                                                           "a.png: row 0: the image is not grey",
		terrain + "'cut.png'\n" + materialTables:                                      "cut.png: byte 33: truncated",
		terrain + "'a.asc'":                                                           "a.asc: not a PNG",
		terrain + "'none.png'":                                                        "none.png",
		box + "walls_of = 'hall'":                                                     `line 1: instance: no cell is named "hall"`,
		box + "walls_of = 'hall'\ntag = 1":                                            "give those to the cell",
		box + "building = true\ndestructible = 'brick'":                               "a building cannot be destructible",
		box + "name = 'inn'\n[[cell]]\nname = 'a'\nbox = [1, 1, 1]\nbuilding = 'inn'": `line 4: cell: no instance named "inn" is a building`,
		"name = \"a\\nb\"\n" + box:                                                    "the world's name must be one line",
	} {
		path := folder(t, "a.toml", scene, "a.asc", asc(3, 3, 2, slope), "a.png", red, "cut.png", red[:len(red)-30])
		s, err := Gather([]string{path}, Reading{})
		if err == nil {
			_, err = s.Bake(t.Context(), path+".pack", Config{})
		}
		assert.ErrorContains(t, err, want)
	}
}

func TestTheFrictionOfAPhysicsMaterialGivesWayOnlyToOneThatTheSceneStates(t *testing.T) {
	p := fixture.Must((&Scene{Materials: []Material{{ID: 3, Names: []string{"stone"}}, {ID: 5, Names: []string{"ice"}, Friction: landblock.None}}}).palette())
	materials, _ := p.lookUp(&model.Model{Meshes: []model.Mesh{{MaterialNames: []string{"stone", "ice"}}}})
	c := place.Collider{Instance: model.Instance{Friction: 0.9, HasFriction: true}}
	assert.Equal(t, landblock.Surface{Friction: 0.9}, materials.apply(&c, landblock.Surface{}))
	assert.Equal(t, []shape.Friction{{Material: 5}}, c.Palette.Frictions)
}
