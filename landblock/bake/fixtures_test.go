package bake

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack"
)

const tetraOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

// tetraGLTF returns a file whose mesh 0 is that tetrahedron, and whose scene holds the given roots.
func tetraGLTF(roots, nodes, extra string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1})
	data = append(data, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3)
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[%s]}],"nodes":[%s],%s
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},{"bufferView":0,"byteOffset":48,"componentType":5121,"count":12,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":60}],"buffers":[{"byteLength":60,"uri":"data:application/octet-stream;base64,%s"}]}`,
		roots, nodes, extra, base64.StdEncoding.EncodeToString(data))
}

func asc(width, height int, spacing float64, value func(col, row int) float64) string {
	var text strings.Builder
	fmt.Fprintf(&text, "ncols %d\nnrows %d\nxllcorner 500000\nyllcorner 4000000\ncellsize %g\nNODATA_value -9999\n", width, height, spacing)
	for row := range height {
		for col := range width {
			fmt.Fprint(&text, value(col, row), " ")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func slope(col, row int) float64 { return float64(col + 2*row) }

// folder writes files, given as names and texts in turn, and returns the path of the first.
func folder(t testing.TB, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600))
	}
	return filepath.Join(dir, files[0])
}

// baked is a verified pack, and all that is in it.
type baked struct {
	*pack.Pack
	Report
	grid   landblock.Grid
	blocks map[landblock.ID]landblock.Content
}

func bakeFile(t *testing.T, path string) baked {
	scene, err := Gather([]string{path}, Reading{})
	require.NoError(t, err)
	return bakeScene(t, scene)
}

func bakeScene(t *testing.T, scene *Scene) baked {
	path := filepath.Join(t.TempDir(), "world.pack")
	report, err := scene.Bake(t.Context(), path, Config{})
	require.NoError(t, err)
	p, err := pack.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	summary, err := p.Verify(t.Context())
	require.NoError(t, err)

	w := baked{p, report, scene.Grid, map[landblock.ID]landblock.Content{}}
	first, last := w.grid.At(p.Layout().Bounds.Min), w.grid.At(p.Layout().Bounds.Max)
	for j := first.J - 1; j <= last.J+1; j++ {
		for i := first.I - 1; i <= last.I+1; i++ {
			id := landblock.ID{I: i, J: j}
			c, err := p.Load(t.Context(), id, landblock.Near)
			require.NoError(t, err)
			empty := c.Terrain == nil && len(c.Statics)+len(c.Buildings)+len(c.Cells)+len(c.Visitors)+len(c.DataLayers) == 0
			require.Equal(t, empty, p.Manifest(id).Empty, id)
			if !empty {
				w.blocks[id] = c
			}
		}
	}
	require.Len(t, w.blocks, int(summary.Landblocks))
	require.Len(t, w.blocks, report.Landblocks)
	return w
}

// triangles calls visit with every triangle of every mesh and hull, in the world.
func (w baked) triangles(visit func(home landblock.ID, corners [3]geom.Vec3)) {
	for id, c := range w.blocks {
		for _, s := range c.Statics {
			vertices, triangles := s.Shape.Triangles()
			for _, t := range triangles {
				var corners [3]geom.Vec3
				for i, v := range t {
					corners[i] = s.Rotation.Rotate(vertices[v].Wide().Mul(s.Scale)).Add(s.Position.Add(w.grid.Origin(id)))
				}
				visit(id, corners)
			}
		}
	}
}

// sample returns a terrain sample, numbered from the world's origin, as each landblock that has it says.
func (w baked) sample(n, a, b int) (heights []float32) {
	for id, c := range w.blocks {
		col, row := a-int(id.I)*n, b-int(id.J)*n
		if c.Terrain != nil && col >= 0 && row >= 0 && col <= n && row <= n {
			heights = append(heights, c.Terrain.Heights[row*(n+1)+col])
		}
	}
	return heights
}

func isNaN(h float32) bool { return math.IsNaN(float64(h)) }
