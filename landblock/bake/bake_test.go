package bake

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

var bothAxes = []landblock.Axis{landblock.YUp, landblock.ZUp}

func TestSamplesAreExactAndAllBeyondThemIsAHole(t *testing.T) {
	value := func(col, row int) float64 {
		if col == 5 && row == 2 {
			return -9999
		}
		return float64((col*37+row*91)%53) + 0.1
	}
	for _, up := range bothAxes {
		file := folder(t, "a.asc", asc(11, 9, 2, value))
		w := bakeScene(t, &Scene{Grid: landblock.Grid{Size: 8, Up: up}, Terrain: &Terrain{File: file, Position: geom.V(-8, 0, 0)}})
		assert.Len(t, w.blocks, 3*2, "the last row of samples lies on a border, and makes no landblock")
		for row := range 9 {
			for col := range 13 {
				heights := w.sample(4, col-4, row*(1-2*int(up)))
				require.NotEmpty(t, heights)
				for _, h := range heights {
					if col > 10 || value(col, row) < 0 {
						assert.True(t, isNaN(h))
					} else {
						assert.Equal(t, float32(value(col, row)), h)
					}
				}
			}
		}
		for id, c := range w.blocks {
			assert.Equal(t, up == landblock.ZUp, c.Terrain.Quads != nil && c.Terrain.Quads[0].Flip)
			assert.Greater(t, w.Manifest(id).High, 52.1)
		}
	}
}

func TestResamplingKeepsPlanesAndBordersAndSaysSo(t *testing.T) {
	w := bakeScene(t, &Scene{Grid: landblock.Grid{Size: 16}, Terrain: &Terrain{File: folder(t, "a.asc", asc(12, 12, 5.01, slope))}})
	assert.Contains(t, strings.Join(w.Notes, "\n"), "resampled")
	const n = 7
	for b := range 3*n + 1 {
		for a := range 3*n + 1 {
			heights := slices.Compact(w.sample(n, a, b))
			require.Len(t, heights, 1)
			assert.InDelta(t, slope(a, b)*16/n/5.01, heights[0], 1e-5)
		}
	}
}

func TestASpacingThatSharesAGridWithTheLandblockKeepsPeaksAndTheRim(t *testing.T) {
	value := func(col, row int) float64 { return float64((col*37 + row*91) % 53) }
	for _, c := range []struct {
		spacing, shift float64
		quads, parts   int
	}{{5, 0, 192, 5}, {30, 0, 32, 5}, {1000, 0, 24, 125}, {3, 1, 192, 3}} {
		file := folder(t, "a.asc", asc(3, 2, c.spacing, value))
		w := bakeScene(t, &Scene{Terrain: &Terrain{File: file, Position: geom.V(c.shift, 0, 0)}})
		assert.NotContains(t, strings.Join(w.Notes, "\n"), "resampled")
		assert.Equal(t, geom.V(c.shift+2*c.spacing, 38, c.spacing), w.Bounds.Max)
		for i := range 6 {
			col, row := i%3, i/3
			assert.Equal(t, []float32{float32(value(col, row))}, slices.Compact(w.sample(c.quads, col*c.parts+int(c.shift), row*c.parts)))
		}
	}
}

func TestALongThinMeshSplitsIntoTrianglesInStepWithItsLength(t *testing.T) {
	const length = 400
	for _, scale := range []geom.Vec3{{X: length, Y: 1, Z: 0.3}, {X: length, Y: 50, Z: 2}} {
		w := bakeScene(t, &Scene{Grid: landblock.Grid{Size: 1}, Instances: []Instance{{File: folder(t, "a.obj", tetraOBJ), Scale: scale}}})
		edges, count := map[[2]geom.Vec3]int{}, 0
		w.triangles(func(_ landblock.ID, c [3]geom.Vec3) {
			for i := range 3 {
				edges[[2]geom.Vec3{c[i], c[(i+1)%3]}]++
			}
			count++
		})
		assert.Less(t, count, 20*length, "halving alone makes over 100 for each metre")
		for e, n := range edges {
			require.Equal(t, n, edges[[2]geom.Vec3{e[1], e[0]}], "the surface stays closed")
		}
	}
}

func TestSplitMeshesHaveNoSeam(t *testing.T) {
	file := folder(t, "a.obj", tetraOBJ)
	for _, up := range bothAxes {
		for copies := 1; copies <= 2; copies++ {
			scene := &Scene{Grid: landblock.Grid{Size: 16, Up: up}}
			for i := range copies {
				scene.Instances = append(scene.Instances, Instance{
					File: file, Position: geom.V(4e5+0.123, 5e5+0.7, 6e5).Add(geom.V(300.3, 0, 0).Scale(float64(i))),
					Rotation: geom.AxisAngle(geom.V(1, 2, 3), 1), Scale: geom.V(150, 150, -150),
				})
			}
			w := bakeScene(t, scene)
			edges, area := map[[2]geom.Vec3]int{}, 0.0
			w.triangles(func(home landblock.ID, c [3]geom.Vec3) {
				area += c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len() / 2
				for i := range 3 {
					edges[[2]geom.Vec3{c[i], c[(i+1)%3]}]++
					at := w.grid.At(c[i])
					require.LessOrEqual(t, max(at.I-home.I, home.I-at.I, at.J-home.J, home.J-at.J), int32(2), "streaming stays local")
				}
			})
			for e, count := range edges {
				require.Equal(t, count, edges[[2]geom.Vec3{e[1], e[0]}], "a closed surface has each edge both ways, bit for bit")
			}
			assert.InEpsilon(t, float64(copies)*150*150*(1.5+math.Sqrt(3)/2), area, 1e-6)
			assert.Greater(t, w.Statics, 20)
			assert.LessOrEqual(t, copies*w.Shapes, w.Statics, "the copies share their pieces")
		}
	}
}

func randomScene(t *testing.T, up landblock.Axis) *Scene {
	r := rand.New(rand.NewPCG(1, uint64(up)))
	vector := func(k float64) geom.Vec3 { return geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Scale(k) }
	files := []string{folder(t, "a.obj", tetraOBJ), folder(t, "b.gltf", tetraGLTF("0", `{"mesh":0,"rotation":[0,0.6,0,0.8]}`, ""))}
	scene := &Scene{Grid: landblock.Grid{Size: 10, Up: up}}
	for i := range 120 {
		scene.Instances = append(scene.Instances, Instance{
			File: files[i%2], Hull: i%3 == 0, Position: vector(60), Rotation: geom.AxisAngle(vector(1), r.Float64()*7), Scale: vector(float64(1 + i%5*4)),
		})
	}
	return scene
}

func TestEveryPointIsInItsManifestAndAtHomeOrListedAsAVisitor(t *testing.T) {
	for _, up := range bothAxes {
		w, r := bakeScene(t, randomScene(t, up)), rand.New(rand.NewPCG(2, 2))
		w.triangles(func(home landblock.ID, c [3]geom.Vec3) {
			for range 10 {
				p := c[0].AddScaled(c[1].AddScaled(c[2].Sub(c[1]), r.Float64()).Sub(c[0]), r.Float64())
				id, dot := w.grid.At(p), geom.Box{Min: p, Max: p}
				_, _, height := w.grid.Split(p)
				m := w.Manifest(id)
				require.True(t, !m.Empty && m.Low <= height && height <= m.High && w.Layout().Bounds.Contains(dot))
				require.True(t, id == home || slices.ContainsFunc(w.blocks[id].Visitors, func(v landblock.Visitor) bool {
					return v.Home == home && v.Bounds.Shift(w.grid.Origin(id)).Contains(dot)
				}))
			}
		})
		for id, near := range w.blocks {
			far, err := w.Load(t.Context(), id, landblock.Far)
			require.NoError(t, err)
			require.Equal(t, landblock.Content{Visitors: near.Visitors, Bare: len(near.Statics) == 0}, far)
		}
	}
}

func TestADiagonalBeamLeavesTheColumnsBesideItEmpty(t *testing.T) {
	file := folder(t, "a.obj", tetraOBJ)
	w := bakeScene(t, &Scene{Grid: landblock.Grid{Size: 10}, Instances: []Instance{
		{File: file, Hull: true, Position: geom.V(5, 0, 1), Rotation: geom.AxisAngle(geom.V(0, 1, 0), -math.Pi/4), Scale: geom.V(99, 1, 1)},
	}})
	assert.Len(t, w.blocks, 15)
}

func TestInstancesLandWhereTheirTransformsPutThem(t *testing.T) {
	turn := geom.Quat{Y: 0.6, W: 0.8}
	for i, in := range randomScene(t, landblock.YUp).Instances[:30] {
		in.Position, in.Reading = in.Position.Add(geom.V(5e6, 0, -7e6)), MeshReading{Scale: 0.5, Up: landblock.ZUp}
		w := bakeScene(t, &Scene{Instances: []Instance{in}})
		for _, v := range []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}} {
			if i%2 == 1 {
				v = turn.Rotate(v) // which the instance's scale then shears
			}
			want, miss := in.Rotation.Rotate(geom.V(v.X, v.Z, -v.Y).Scale(0.5).Mul(in.Scale)).Add(in.Position), math.Inf(1)
			w.triangles(func(_ landblock.ID, c [3]geom.Vec3) {
				miss = min(miss, c[0].Sub(want).Len(), c[1].Sub(want).Len(), c[2].Sub(want).Len())
			})
			require.Less(t, miss, 5e-5)
		}
	}
}

func TestAnAuthoredCapsuleStandsUprightOnEitherAxis(t *testing.T) {
	file := folder(t, "a.gltf", tetraGLTF("0", `{"translation":[9,9,9],"extensions":{"OMI_physics_body":{"collider":{"shape":0}}}}`,
		`"extensions":{"OMI_physics_shape":{"shapes":[{"type":"capsule","capsule":{"radius":0.5,"height":4}}]}},`))
	for _, up := range bothAxes {
		w := bakeScene(t, &Scene{Grid: landblock.Grid{Up: up}, Instances: []Instance{{File: file}}})
		require.Len(t, w.blocks, 1)
		for id, c := range w.blocks {
			require.Equal(t, shape.KindCapsule, c.Statics[0].Shape.Kind())
			record, err := landblock.Prepare(w.grid, id, c)
			require.NoError(t, err)
			assert.InDelta(t, 0, record.Bounds().Half().Sub(w.Bounds.Half()).Len(), 1e-3)
			a, _, height := w.grid.Split(w.Bounds.Half())
			assert.True(t, a < 0.501 && height > 1.9)
		}
	}
}

func TestACylinderStandsUprightOnEitherAxis(t *testing.T) {
	file := folder(t, "a.gltf", tetraGLTF("0", `{"extensions":{"OMI_physics_body":{"collider":{"shape":0}}}}`,
		`"extensions":{"OMI_physics_shape":{"shapes":[{"type":"cylinder","cylinder":{"radius":0.5,"height":4}}]}},`))
	for _, up := range bothAxes {
		grid := landblock.Grid{Up: up}
		for _, in := range []Instance{{File: file}, {Cylinder: [2]float64{0.5, 2}}} {
			in.Position, in.Scale = grid.Point(9, 9, 9), grid.Point(3, 1, 2)
			w := bakeScene(t, &Scene{Grid: grid, Instances: []Instance{in}})
			c := w.blocks[landblock.ID{}]
			require.Equal(t, shape.Cylinder(0.5, 2).Hash(), c.Statics[0].Shape.Hash())
			record, err := landblock.Prepare(grid, landblock.ID{}, c)
			require.NoError(t, err)
			assert.InDelta(t, 0, record.Bounds().Half().Sub(grid.Point(1.5, 0.5, 4)).Len(), 1e-3)
			assert.InDelta(t, 0, w.Bounds.Half().Sub(grid.Point(1.5, 0.5, 4)).Len(), 1e-3)
		}
	}
}

func TestACylinderThatIsDestructibleBecomesAHull(t *testing.T) {
	w := bakeFile(t, folder(t, "a.toml", "[[instance]]\ncylinder = [1, 2]\nposition = [9, 9, 9]\ndestructible = \"concrete\"\n"))
	assert.Equal(t, shape.KindHull, w.blocks[landblock.ID{}].Statics[0].Shape.Kind())
	assert.Equal(t, geom.V(1, 2, 1), w.Bounds.Half())
}

func TestAMeshThatIsDestructibleIsSolid(t *testing.T) {
	const tetrahedron = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
	const instance = "[[instance]]\nfile = \"a.obj\"\n"
	w := bakeFile(t, folder(t, "a.toml", instance+"position = [9, 9, 9]\nid = 1\n"+instance+"position = [29, 9, 9]\nid = 2\ndestructible = \"stone\"\n", "a.obj", tetrahedron))
	statics := w.blocks[landblock.ID{}].Statics
	require.Len(t, statics, 2)
	for _, static := range statics {
		assert.Equal(t, static.Key == 2, static.Shape.IsSolidMesh())
	}
}

func TestTheBytesDoNotDependOnTheWorkers(t *testing.T) {
	scene := randomScene(t, landblock.YUp)
	scene.Terrain = &Terrain{File: folder(t, "a.asc", asc(60, 60, 7, slope))}
	var packs []string
	for _, workers := range []int{1, 2, 7} {
		path, stages := filepath.Join(t.TempDir(), "w.pack"), map[string]bool{}
		_, err := scene.Bake(t.Context(), path, Config{workers, func(stage string, done, total int) { stages[stage] = done == total }})
		require.NoError(t, err)
		assert.Equal(t, map[string]bool{"reading meshes": true, "writing statics": true, "writing landblocks": true}, stages)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		packs = append(packs, string(data))
	}
	assert.Len(t, slices.Compact(packs), 1)
}

func TestAFailedBakeLeavesTheOldPackAndNoDraft(t *testing.T) {
	whole := asc(40, 40, 24, slope)
	path := folder(t, "w.pack", "old", "cut.asc", whole[:len(whole)-30], "a.asc", whole)
	dir := filepath.Dir(path)
	_, err := (&Scene{Terrain: &Terrain{File: filepath.Join(dir, "cut.asc")}}).Bake(t.Context(), path, Config{})
	require.ErrorContains(t, err, "cut.asc")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scene := &Scene{Terrain: &Terrain{File: filepath.Join(dir, "a.asc")}}
	_, err = scene.Bake(ctx, path, Config{Progress: func(string, int, int) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	_, err = scene.Bake(t.Context(), scene.Terrain.File, Config{})
	require.ErrorIs(t, err, ErrUsage)

	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	assert.Equal(t, "old", string(data))
	assert.Len(t, entries, 3)
}
