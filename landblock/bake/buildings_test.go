package bake

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

// inn is a building with two cells that no portal joins, and beside it a shed that is in none.
func inn() string {
	return tetraGLTF("0,1,2,3,4,5,6,7", `
{"name":"BUILDING_inn","mesh":0,"scale":[30,9,30]},
{"name":"CELL_hall","translation":[3,1,3],"scale":[2,1,3],"rotation":[0,0.6,0,0.8]},
{"name":"CELL_hall_2","mesh":0,"translation":[20,-4,3],"scale":[2,2,2]},
{"name":"CELL_shed","translation":[-6,1,3]},
{"name":"WALLS_hall","mesh":0,"translation":[2,0,2],"scale":[3,2,3]},
{"name":"WALLS_hall.001","mesh":0,"translation":[4,0,4],"scale":[-1,1,1]},
{"name":"WALLS_hall_2","mesh":0,"translation":[20,-4,3],"scale":[2,2,2]},
{"name":"WALLS_of_the_town","mesh":0,"translation":[-9,0,9]}`, "")
}

func TestNodesBecomeBuildingsAndWallsThatCollideWhereTheyDidAsStatics(t *testing.T) {
	file := folder(t, "inn.gltf", inn())
	for _, up := range bothAxes {
		grid := landblock.Grid{Size: 40, Up: up}
		scene := func(allMeshes bool) *Scene {
			s := &Scene{Grid: grid}
			for i := range 4 {
				s.Instances = append(s.Instances, Instance{
					File: file, Reading: MeshReading{AllMeshes: allMeshes}, Position: grid.Point(31+77.7*float64(i), 5, 0),
					Rotation: geom.AxisAngle(grid.Point(0, 0, 1), float64(i)), Scale: grid.Point(1, 1+float64(i/3)/2, 1), // the last shears a cell
				})
			}
			return s
		}
		w := bakeScene(t, scene(false))
		requirePromisesKept(t, w.Pack)
		require.Equal(t, []int{4, 12}, []int{w.Statics, w.Cells})
		walls, inBuildings := map[uint64]bool{}, 0
		for _, c := range w.blocks {
			for _, cell := range c.Cells {
				require.Equal(t, cell.Building != 0, cell.Walls != nil, "the shed has neither")
				if cell.Walls != nil {
					walls[cell.Walls.Hash()], inBuildings = true, inBuildings+1
				}
			}
		}
		assert.Equal(t, 8, inBuildings)
		assert.Len(t, walls, 3, "instances share their walls, unless they are sheared")

		plain, kinds := bakeScene(t, scene(true)), collision.Kind(0)
		assert.Zero(t, plain.Buildings)
		root, plainRoot := w.root(t), plain.root(t)
		plain.triangles(func(_ landblock.ID, corners [3]geom.Vec3) {
			dir := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Unit()
			from := corners[0].Add(corners[1]).Add(corners[2]).Scale(1.0/3).AddScaled(dir, -0.1)
			got, want := root.Raycast(from, dir, 1, collision.Filter{}), plainRoot.Raycast(from, dir, 1, collision.Filter{})
			require.Equal(t, collision.Hit, got.Status)
			require.InDelta(t, want.Distance, got.Distance, 1e-4)
			kinds |= got.Thing.Kind
		})
		assert.Equal(t, collision.Parts, kinds)
	}
}

func TestASceneGivesCellsTheirBuildingAndTheirWalls(t *testing.T) {
	cell := func(name string, x int, more string) string {
		return fmt.Sprintf("[[cell]]\nname = %q\nkey = %d\nposition = [%[2]d, 2, 8]\nbox = [2, 2, 2]\n%s\n", name, x, more)
	}
	w := bakeFile(t, folder(t, "a.toml", "landblock_size = 16\n"+materialTables+
		cell("tunnel", 4, "")+cell("cellar", 8, "building = 'inn'")+cell("attic", 40, "building = 'inn'\ntag = 6\nmaterial = 9")+`
[[portal]]
between = ["tunnel", "cellar"]
position = [6, 2, 8]
box = [0, 1, 1]

[[instance]]
name = "inn"
id = 77
building = true
box = [3, 1, 3]
position = [40, -5, 8]

[[instance]]
walls_of = "attic"
file = "floor.obj"
position = [38, 0, 7]

[[instance]]
walls_of = "attic"
cylinder = [0.5, 1]
position = [33, 1, 8]
material = 3
`, "floor.obj", street(2, "ice", "moss")))
	c := w.blocks[landblock.ID{}]
	require.Len(t, c.Cells, 3, "a building's cells are in one landblock, with it")
	assert.Equal(t, []landblock.Key{0, 77, 77, 77}, []landblock.Key{c.Cells[0].Building, c.Cells[1].Building, c.Cells[2].Building, c.Buildings[0].Key})
	assert.Equal(t, []int{0, 1}, []int{w.Statics, w.Buildings})
	requirePromisesKept(t, w.Pack)
	root := w.root(t)
	for x, want := range map[float64]feel{39: {5, 0}, 41: {9, 2}, 33: {3, 0.5}} {
		assert.Equal(t, want, feelAt(t, root, w.grid, x, 8))
		hit := root.Raycast(geom.V(x, 3, 8), geom.V(0, -1, 0), 9, collision.Filter{})
		assert.Equal(t, []uint64{uint64(collision.Cell), 40, 6}, []uint64{uint64(hit.Thing.Kind), uint64(hit.Thing.Key), hit.Tag})
	}
	shell := root.Raycast(geom.V(40, -1, 8), geom.V(0, -1, 0), 9, collision.Filter{})
	assert.Equal(t, collision.Building, shell.Thing.Kind)
	assert.InDelta(t, 3, shell.Distance, 1e-6)
	assert.Equal(t, int64(1), fixture.Must(w.Verify(t.Context())).Buildings)
}

func TestNamesCountThroughAnUnnamedChildAndOnlyInAFileWithCells(t *testing.T) {
	const nodes = `{"name":"BUILDING_inn","children":[2]},{"name":"WALLS_hall","children":[3]},{"mesh":0,"scale":[9,9,9]},{"mesh":0},{"name":"CELL_hall","translation":[2,2,2]}`
	with, without := bakeFile(t, folder(t, "a.gltf", tetraGLTF("0,1,4", nodes, ""))), bakeFile(t, folder(t, "a.gltf", tetraGLTF("0,1", nodes, "")))
	assert.Equal(t, []int{0, 1, 2, 0}, []int{with.Statics, with.Buildings, without.Statics, without.Buildings})
	cell := with.blocks[landblock.ID{}].Cells[0]
	assert.True(t, cell.Walls != nil && cell.Building != 0)
}

func TestWallsAndBuildingsCollideBesideAuthoredColliders(t *testing.T) {
	const hall = `{"name":"CELL_hall","translation":[2,2,2]},{"name":"Table-col","mesh":0},{"name":"WALLS_of_the_town","mesh":0},`
	for nodes, want := range map[string][]int{
		`{"name":"BUILDING_inn","mesh":0,"scale":[9,9,9]},{"name":"WALLS_hall","mesh":0}`: {1, 1, 1},
		`{"name":"BUILDING_inn","mesh":0},{"name":"BUILDING_inn-colonly","mesh":0}`:       {1, 1, 0},
		`{"name":"BUILDING_inn_LOD0","mesh":0},{"name":"BUILDING_inn_LOD1","mesh":0}`:     {1, 1, 0},
		`{"name":"WALLS_hall","mesh":0},{"name":"UCX_WALLS_hall_00","mesh":0}`:            {1, 0, 1},
	} {
		w, walls := bakeFile(t, folder(t, "a.gltf", tetraGLTF("0,1,2,3,4", hall+nodes, ""))), 0
		if w.blocks[landblock.ID{}].Cells[0].Walls != nil {
			walls++
		}
		assert.Equal(t, want, []int{w.Statics, w.Buildings, walls}, nodes)
	}
}
